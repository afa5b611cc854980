//! Reads entries from a pipe or a file, with no prompt.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use tscript::Limits;
use tscript_grammar::{Token, TokenKind, decode, tokens};

use super::{Connection, Message, entry};
use crate::exit::{Outcome, Stop};

/// How long to wait for a line that may continue a complete entry, such as one that starts with `else`.
const CONTINUATION_TIMEOUT: Duration = Duration::from_millis(100);
const LINES_READ_AHEAD: usize = 256;

type Line = io::Result<Vec<u8>>;

pub(super) fn read(connection: &Connection) -> Outcome {
    let unreadable = |cause| Stop::Failed(format!("cannot read the input: {cause}"));
    let (sender, lines) = mpsc::sync_channel(LINES_READ_AHEAD);
    let reader = move || send_lines(&sender).or_else(|cause| sender.send(Err(cause)).map_err(drop));
    std::thread::Builder::new().spawn(reader).map_err(unreadable)?;
    let mut entries = Entries { lines, ahead: None };
    while connection.ready.recv().is_ok()
        && let Some(entry) = entries.next().map_err(unreadable)?
    {
        let _ = connection.messages.send(Message::Entry(entry));
    }
    Ok(())
}

fn too_long() -> io::Error {
    io::Error::other(format!("an entry is longer than the limit of {} MB", Limits::default().file_bytes >> 20))
}

/// Splits standard input into lines, whatever its encoding and line endings, and sends them.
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

/// Groups input lines into entries.
struct Entries {
    lines: Receiver<Line>,
    /// A line that was read to see whether it continues the last entry, and did not.
    ahead: Option<Vec<u8>>,
}

impl Entries {
    fn line(&mut self) -> io::Result<Option<Vec<u8>>> {
        self.ahead.take().map(Ok).or_else(|| self.lines.recv().ok()).transpose()
    }

    fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Some(mut entry) = self.line()? else { return Ok(None) };
        let (mut summary, mut is_first_line) = (TokenSummary::default(), true);
        loop {
            summary.extend(&entry);
            // Parsing a long entry again for each line would take quadratic time, so the token checks come first. The
            // first line is always parsed, so that a syntax error in it does not swallow the lines after it.
            let next = if summary.is_in_comment || (summary.is_unfinished() && !is_first_line) {
                self.line()?
            } else if let Some(line) = self.continuation(&summary)? {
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

    /// Returns the next line of code if it can only be a continuation of the entry.
    fn continuation(&mut self, entry: &TokenSummary) -> io::Result<Option<Vec<u8>>> {
        let is_open_ended = !matches!(&*entry.last, b"" | b";");
        let mut skipped = Vec::new();
        while (is_open_ended || entry.has_if)
            && !entry.is_command
            && let Ok(line) = self.lines.recv_timeout(CONTINUATION_TIMEOUT)
        {
            let line = line?;
            let continues = code_tokens(&line).next().map(|first| match first.text(&line) {
                b"else" => true,
                first => is_open_ended && (matches!(first, b"{" | b";") || is_infix(first)),
            });
            match continues {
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

/// Returns whether a token can neither start nor end an entry.
fn is_infix(token: &[u8]) -> bool {
    matches!(token, b"." | b"," | b"@" | b"SPC" | b"TAB" | b"NL" | b"+" | b"*" | b"/" | b"?" | b"&&" | b"||")
}

/// A summary of an entry's tokens, which is updated as lines are added.
#[derive(Default)]
struct TokenSummary {
    scanned: usize,
    open_braces: usize,
    last: Vec<u8>,
    has_if: bool,
    is_command: bool,
    is_in_comment: bool,
}

impl TokenSummary {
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
