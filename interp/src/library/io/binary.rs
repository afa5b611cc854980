//! The engines' binary encoding of text: a length, and then that many bytes.

use tscript_sim::Text;

/// The length of the longest text that can follow a length of one byte.
pub(super) const MAX_SHORT_TEXT: usize = u8::MAX as usize;

/// Encodes a text with a length of one byte, cutting it to fit.
pub(super) fn short_text(text: &[u8]) -> Vec<u8> {
    let text = text.get(..MAX_SHORT_TEXT).unwrap_or(text);
    [&[text.len() as u8], text].concat()
}

/// Converts bytes from a file to script text, which ends at the first NUL.
pub(super) fn to_text(bytes: &[u8]) -> Text {
    bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())].into()
}

/// Takes a text with a length of one byte from the front of `bytes`. Returns `None` if they end too soon.
pub(super) fn take_short_text(bytes: &mut &[u8]) -> Option<Text> {
    let length = *bytes.split_off_first()?;
    bytes.split_off(..usize::from(length)).map(to_text)
}

/// Takes a 32-bit number from the front of `bytes`. Returns `None` if they end too soon.
pub(super) fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    let (number, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u32::from_le_bytes(*number))
}
