//! Entries from a pipe or a file, with no prompt.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use tscript::Limits;
use tscript_grammar::{TokenKind, decode, tokens};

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
    let mut entries = Entries { lines, ahead: Vec::new() };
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
    /// The line that was read to see whether the last entry goes on.
    ahead: Vec<u8>,
}

impl Entries {
    fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut entry = std::mem::take(&mut self.ahead);
        if entry.is_empty() {
            let Ok(line) = self.lines.recv() else { return Ok(None) };
            entry = line?;
        }
        let mut braces = Braces::default();
        loop {
            // Parsing a long function anew for each of its lines would take quadratic time.
            let is_inside = braces.are_open(&entry);
            let next = match is_inside || entry::is_incomplete(&entry) {
                true => self.lines.recv().ok().transpose()?,
                false => self.continuation(&entry)?,
            };
            let Some(next) = next else { return Ok(Some(entry)) };
            braces.is_followed = true;
            entry.push(b'\n');
            entry.extend(next);
            if entry.len() > Limits::default().file_bytes {
                return Err(too_long());
            }
        }
    }

    /// The next line of code, if it can only be more of an entry that is complete without it.
    fn continuation(&mut self, entry: &[u8]) -> io::Result<Option<Vec<u8>>> {
        let code: Vec<_> = code_tokens(entry).collect();
        let is_open_ended = code.last().is_some_and(|last| *last != b";");
        if code.first().is_some_and(|first| *first == b":") || !(is_open_ended || code.contains(&&b"if"[..])) {
            return Ok(None);
        }
        let mut skipped = Vec::new();
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
            let line = line?;
            let goes_on = code_tokens(&line).next().map(|first| match first {
                b"else" => true,
                b"{" | b";" | b"." | b"@" | b"SPC" | b"TAB" | b"NL" | b"+" | b"*" | b"/" | b"?" | b"&&" | b"||" => {
                    is_open_ended
                }
                _ => false,
            });
            match goes_on {
                Some(true) => return Ok(Some([skipped, line].concat())),
                Some(false) => {
                    self.ahead = line;
                    break;
                }
                None => skipped.push(b'\n'),
            }
        }
        Ok(None)
    }
}

fn code_tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let code = tokens(text).filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment));
    code.map(|token| token.text(text))
}

/// Counts the braces of a text that grows.
#[derive(Default)]
struct Braces {
    open: usize,
    counted: usize,
    /// The text has more than one line. A mistake in the first is reported at once.
    is_followed: bool,
}

impl Braces {
    fn are_open(&mut self, text: &[u8]) -> bool {
        let rest = &text[self.counted..];
        let mut length = rest.len();
        for token in tokens(rest) {
            match token.text(rest) {
                b"{" => self.open += 1,
                b"}" => self.open = self.open.saturating_sub(1),
                _ if token.kind == TokenKind::UnclosedComment => length = token.span.start as usize,
                _ => {}
            }
        }
        self.counted += length;
        self.is_followed && self.open > 0
    }
}
