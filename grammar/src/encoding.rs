//! Text encodings: the one place that tells them apart, and that shows bytes as text.

use std::borrow::Cow;

const CTRL_Z: u8 = 0x1A;

/// The encoding of a text file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8, which includes ASCII.
    Utf8,
    /// Little-endian UTF-16.
    Utf16Le,
    /// Big-endian UTF-16.
    Utf16Be,
    /// Windows-1252, in which any bytes are valid.
    Windows1252,
}

impl Encoding {
    /// Detects the encoding of a file. A byte order mark decides, and so do two ASCII characters
    /// in UTF-16 at the start. Any other file is UTF-8 if it is valid as such, or else Windows-1252.
    ///
    /// The caller's decoder must still remove the byte order mark.
    pub fn of(bytes: &[u8]) -> Self {
        match Self::from_prefix(bytes) {
            Some((encoding, _)) => encoding,
            None if str::from_utf8(bytes).is_ok() => Self::Utf8,
            None => Self::Windows1252,
        }
    }

    /// Shows part of what [`decode`] returns for a file in this encoding.
    pub fn text(self, bytes: &[u8]) -> Cow<'_, str> {
        match self {
            Self::Windows1252 => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
            _ => lossy_text(bytes),
        }
    }

    /// Returns the encoding that the first bytes show, if any, and the text without its byte order mark.
    fn from_prefix(bytes: &[u8]) -> Option<(Self, &[u8])> {
        Some(match bytes {
            [0xEF, 0xBB, 0xBF, text @ ..] => (Self::Utf8, text),
            [0xFF, 0xFE, text @ ..] => (Self::Utf16Le, text),
            [0xFE, 0xFF, text @ ..] => (Self::Utf16Be, text),
            // Text never contains a NUL, so these bytes are two characters of UTF-16.
            [1..0x80, 0, 1..0x80, 0, ..] => (Self::Utf16Le, bytes),
            [0, 1..0x80, 0, 1..0x80, ..] => (Self::Utf16Be, bytes),
            _ => return None,
        })
    }
}

/// Returns the source code in a script file, without a byte order mark or trailing Ctrl-Z and NUL
/// padding. UTF-16 is converted to UTF-8. Any other encoding keeps its bytes.
pub fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::from_prefix(bytes) {
        Some((Encoding::Utf16Le, text)) => from_utf16(text, u16::from_le_bytes).into(),
        Some((Encoding::Utf16Be, text)) => from_utf16(text, u16::from_be_bytes).into(),
        Some((_, text)) => without_padding(text).into(),
        None => without_padding(bytes).into(),
    }
}

/// Returns the file `original` with `code` in place of what [`decode`] finds in it. The encoding, the byte order mark
/// and the padding stay. Returns `None` if `original` is malformed UTF-16, which cannot be written back as it was.
pub fn encode_like(original: &[u8], code: &[u8]) -> Option<Vec<u8>> {
    let (encoding, text) = Encoding::from_prefix(original).unwrap_or((Encoding::Utf8, original));
    let encode = |code: &[u8]| match encoding {
        Encoding::Utf16Le => lossy_text(code).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16Be => lossy_text(code).encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Encoding::Utf8 | Encoding::Windows1252 => code.to_vec(),
    };
    let mark = &original[..original.len() - text.len()];
    let padding = text.strip_prefix(&*encode(&decode(original)))?;
    Some([mark, &encode(code), padding].concat())
}

/// Shows bytes as text. Whatever is not UTF-8 becomes U+FFFD.
#[allow(clippy::disallowed_methods)]
pub fn lossy_text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

fn from_utf16(bytes: &[u8], code_unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let code_units: Vec<u16> = pairs.iter().copied().map(code_unit).collect();
    let mut text = String::from_utf16_lossy(&code_units);
    if !without_padding(odd_byte).is_empty() {
        text.push(char::REPLACEMENT_CHARACTER);
    }
    without_padding(text.as_bytes()).to_vec()
}

/// Removes trailing padding, and the line ending that an editor may have added after the padding.
fn without_padding(mut bytes: &[u8]) -> &[u8] {
    while let [rest @ .., 0 | CTRL_Z] = bytes.trim_ascii_end() {
        bytes = rest;
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_code_keeps_the_encoding_the_mark_and_the_padding() {
        for (original, code, expected) in [
            (&b"a\xE9"[..], &b"\xE9b"[..], &b"\xE9b"[..]),
            (b"\xEF\xBB\xBFa\x1A\r\n", b"b", b"\xEF\xBB\xBFb\x1A\r\n"),
            (b"\xFF\xFEa\0\0\0", "é".as_bytes(), b"\xFF\xFE\xE9\0\0\0"),
            (b"\0a\0b", b"cd", b"\0c\0d"),
        ] {
            assert_eq!(encode_like(original, code).as_deref(), Some(expected));
        }
        assert_eq!(encode_like(b"\xFF\xFE\0\xD8a\0", b"a"), None);
    }
}
