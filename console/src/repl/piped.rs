//! Entries from a pipe or a file, with no prompt.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use tscript::Limits;
use tscript_grammar::{Token, TokenKind, decode, tokens};

use super::{Link, Message, entry};
use crate::exit::{Outcome, Stop};

/// How long a line that could go on, as with `else`, waits for the next.
const PATIENCE: Duration = Duration::from_millis(100);
const LINES_READ_AHEAD: usize = 256;

type Line = io::Result<Vec<u8>>;

pub(super) fn read(link: &Link) -> Outcome {
    let unreadable = |cause| Stop::Failed(format!("cannot read the input: {cause}"));
    let (sender, lines) = mpsc::sync_channel(LINES_READ_AHEAD);
    let reader = move || send_lines(&sender).or_else(|cause| sender.send(Err(cause)).map_err(drop));
    std::thread::Builder::new().spawn(reader).map_err(unreadable)?;
    let mut entries = Entries { lines, ahead: None };
    while link.turns.recv().is_ok()
        && let Some(entry) = entries.next().map_err(unreadable)?
    {
        let _ = link.messages.send(Message::Entry(entry));
    }
    Ok(())
}

fn too_long() -> io::Error {
    io::Error::other(format!("an entry is longer than the limit of {} MB", Limits::default().file_bytes >> 20))
}

fn send_lines(lines: &SyncSender<Line>) -> io::Result<()> {
    let (mut stdin, limit) = (io::stdin().lock(), Limits::default().file_bytes);
    let is_utf16 = matches!(stdin.fill_buf()?, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    loop {
        let (mut bytes, mut rest) = (Vec::new(), stdin.by_ref().take(limit as u64 + 1));
        match if is_utf16 { rest.read_to_end(&mut bytes) } else { rest.read_until(b'\n', &mut bytes) }? {
            0 => return Ok(()),
            length if length > limit => return Err(too_long()),
            _ => {}
        }
        let text = decode(&bytes);
        let text = text.strip_suffix(b"\n").unwrap_or(&text).split(|&byte| byte == b'\n');
        for line in text.flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r')) {
            if lines.send(Ok(line.to_vec())).is_err() {
                return Ok(());
            }
        }
    }
}

struct Entries {
    lines: Receiver<Line>,
    /// The line that was read to see whether an entry goes on.
    ahead: Option<Vec<u8>>,
}

impl Entries {
    fn line(&mut self) -> io::Result<Option<Vec<u8>>> {
        self.ahead.take().map(Ok).or_else(|| self.lines.recv().ok()).transpose()
    }

    fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Some(mut entry) = self.line()? else { return Ok(None) };
        let (mut outline, mut is_first_line) = (Outline::default(), true);
        loop {
            outline.extend(&entry);
            // Parsing a long entry anew for each line would take quadratic time, so that comes
            // last. But a mistake in the first line must not take the next ones with it.
            let next = if outline.is_in_comment || (outline.is_unfinished() && !is_first_line) {
                self.line()?
            } else if let Some(line) = self.continuation(&outline)? {
                Some(line)
            } else if entry::is_incomplete(&entry) {
                self.line()?
            } else {
                None
            };
            let Some(next) = next else { return Ok(Some(entry)) };
            is_first_line = false;
            entry.push(b'\n');
            entry.extend(next);
            if entry.len() > Limits::default().file_bytes {
                return Err(too_long());
            }
        }
    }

    /// The next line of code, if it can only be more of the entry.
    fn continuation(&mut self, entry: &Outline) -> io::Result<Option<Vec<u8>>> {
        let is_open_ended = !matches!(&*entry.last, b"" | b";");
        let mut skipped = Vec::new();
        while (is_open_ended || entry.has_if)
            && !entry.is_command
            && let Ok(line) = self.lines.recv_timeout(PATIENCE)
        {
            let line = line?;
            let goes_on = code_tokens(&line).next().map(|first| match first.text(&line) {
                b"else" => true,
                first => is_open_ended && (matches!(first, b"{" | b";") || is_infix(first)),
            });
            match goes_on {
                Some(true) => return Ok(Some([skipped, line].concat())),
                Some(false) => {
                    self.ahead = Some(line);
                    break;
                }
                None => skipped.push(b'\n'),
            }
        }
        Ok(None)
    }
}

fn code_tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    tokens(text).filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment))
}

/// Whether a token can neither start nor end an entry.
fn is_infix(token: &[u8]) -> bool {
    matches!(token, b"." | b"," | b"@" | b"SPC" | b"TAB" | b"NL" | b"+" | b"*" | b"/" | b"?" | b"&&" | b"||")
}

/// What the tokens of an entry say about it, as it grows.
#[derive(Default)]
struct Outline {
    scanned: usize,
    open_braces: usize,
    last: Vec<u8>,
    has_if: bool,
    is_command: bool,
    is_in_comment: bool,
}

impl Outline {
    fn extend(&mut self, entry: &[u8]) {
        let (start, rest) = (self.scanned, &entry[self.scanned..]);
        (self.scanned, self.is_in_comment) = (entry.len(), false);
        self.is_command = entry.trim_ascii_start().starts_with(b":");
        for token in code_tokens(rest) {
            match token.text(rest) {
                _ if token.kind == TokenKind::UnclosedComment => {
                    (self.scanned, self.is_in_comment) = (start + token.span.start as usize, !self.is_command);
                    return;
                }
                b"{" => self.open_braces += 1,
                b"}" => self.open_braces = self.open_braces.saturating_sub(1),
                text => self.has_if |= text == b"if",
            }
            token.text(rest).clone_into(&mut self.last);
        }
    }

    fn is_unfinished(&self) -> bool {
        self.open_braces > 0 || is_infix(&self.last)
    }
}
