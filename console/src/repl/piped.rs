//! Reads entries from a pipe or a file, with no prompt.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use tscript::Limits;
use tscript_grammar::decode;

use super::draft::{Draft, code_tokens};
use super::{Connection, Message};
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
    let mut entries = Entries { lines, ahead: Vec::new() };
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
    /// What was read to see whether it continues the last entry, and did not, with the next line last. A run of lines
    /// without code counts as one.
    ahead: Vec<Vec<u8>>,
}

impl Entries {
    fn line(&mut self) -> io::Result<Option<Vec<u8>>> {
        self.ahead.pop().map(Ok).or_else(|| self.lines.recv().ok()).transpose()
    }

    fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (mut draft, mut next) = (Draft::default(), self.line()?);
        if next.is_none() {
            return Ok(None);
        }
        while let Some(line) = next {
            draft.push_line(&line);
            if draft.len() > Limits::default().file_bytes {
                return Err(too_long());
            }
            next = if draft.holds_next_line() {
                self.line()?
            } else if let Some(line) = self.continuation(&draft)? {
                Some(line)
            } else if draft.is_incomplete() {
                self.line()?
            } else {
                None
            };
        }
        Ok(Some(draft.into_text()))
    }

    /// Returns the next line of code if it can only be a continuation of the entry.
    fn continuation(&mut self, draft: &Draft) -> io::Result<Option<Vec<u8>>> {
        let mut skipped = Vec::new();
        while draft.can_continue()
            && let Some(line) = self.ahead.pop().map(Ok).or_else(|| self.lines.recv_timeout(CONTINUATION_TIMEOUT).ok())
        {
            let line = line?;
            let continues = code_tokens(&line).next().map(|first| draft.continues_with(first.text(&line)));
            match continues {
                Some(true) => return Ok(Some([skipped, line].concat())),
                Some(false) => {
                    self.ahead.push(line);
                    break;
                }
                None if skipped.len() > Limits::default().file_bytes => return Err(too_long()),
                None => skipped.extend(line.iter().chain(b"\n")),
            }
        }
        self.ahead.extend(skipped.strip_suffix(b"\n").map(<[u8]>::to_vec));
        Ok(None)
    }
}
