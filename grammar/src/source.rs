//! From the bytes of a file to source, and from offsets to lines.

use std::borrow::Cow;

const CTRL_Z: u8 = 0x1A;

/// The source in a file: without a byte order mark or trailing Ctrl-Z and NUL padding, and as
/// UTF-8 if it was UTF-16. Any other bytes are kept as they are.
pub fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes).into(),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes).into(),
        // No script holds a NUL, so these are two characters of UTF-16 without a mark.
        [1..0x80, 0, 1..0x80, 0, ..] => from_utf16(bytes, u16::from_le_bytes).into(),
        [0, 1..0x80, 0, 1..0x80, ..] => from_utf16(bytes, u16::from_be_bytes).into(),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => without_padding(rest).into(),
    }
}

/// Shows bytes as text. Whatever is not UTF-8 becomes U+FFFD.
pub fn lossy_text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text: String = char::decode_utf16(pairs.iter().map(|&pair| unit(pair)))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect();
    if !without_padding(odd).is_empty() {
        text.push(char::REPLACEMENT_CHARACTER);
    }
    without_padding(text.as_bytes()).to_vec()
}

/// An editor may have added a line ending after the padding.
fn without_padding(mut bytes: &[u8]) -> &[u8] {
    while let [rest @ .., 0 | CTRL_Z] = bytes.trim_ascii_end() {
        bytes = rest;
    }
    bytes
}

/// Where the lines of a source start. A line ends at LF, CRLF or a lone CR.
#[derive(Clone, Debug)]
pub struct LineIndex {
    /// The start of each line after the first.
    starts: Vec<u32>,
    length: u32,
}

impl LineIndex {
    /// Finds the lines of `source`.
    pub fn new(source: &[u8]) -> Self {
        let starts = memchr::memchr2_iter(b'\n', b'\r', source)
            .filter(|&at| !source[at..].starts_with(b"\r\n"))
            .map(|at| offset(at + 1))
            .collect();
        let length = offset(source.len());
        Self { starts, length }
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 + 1
    }

    /// The offset at which `line` starts; past the last line, the length of the source.
    pub fn line_start(&self, line: u32) -> u32 {
        match (line as usize).checked_sub(2) {
            None => 0,
            Some(index) => self.starts.get(index).copied().unwrap_or(self.length),
        }
    }
}

/// A position as a span holds it.
pub(crate) fn offset(position: usize) -> u32 {
    u32::try_from(position).unwrap_or(u32::MAX)
}
