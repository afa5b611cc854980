//! Escape sequences in string literals.

use std::borrow::Cow;

use crate::ColorCodes;

/// The characters that can follow `\c`.
const COLOR_NAMES: &[u8; 13] = b"0123456789rpo";

/// The bytes of a leading `\c0`. Byte 1 alone would mark the text as a tagged string.
const LEADING_COLOR_ZERO: [u8; 2] = [2, 1];

fn color_bytes(colors: ColorCodes) -> &'static [u8; 13] {
    match colors {
        ColorCodes::FromByte2 => &[2, 3, 4, 5, 6, 7, 8, 11, 12, 14, 15, 16, 17],
        ColorCodes::FromByte1 => &[1, 2, 3, 4, 5, 6, 7, 11, 12, 14, 15, 16, 17],
    }
}

/// Decodes the escapes in the body of a literal. From the first malformed `\x` or `\c` onward, the
/// text is left unchanged.
pub fn decode(body: &[u8], colors: ColorCodes) -> Cow<'_, [u8]> {
    let (mut text, rest) = decode_prefix(body, colors);
    if !rest.is_empty() {
        text.to_mut().extend_from_slice(rest);
    }
    text
}

/// Decodes up to the first malformed escape, and returns the decoded text and the remaining input.
pub(crate) fn decode_prefix(body: &[u8], colors: ColorCodes) -> (Cow<'_, [u8]>, &[u8]) {
    if !body.contains(&b'\\') {
        return (body.into(), &[]);
    }
    let mut text = Vec::with_capacity(body.len());
    let mut rest = body;
    if colors == ColorCodes::FromByte1
        && let Some(after) = body.strip_prefix(br"\c0")
    {
        text.extend(LEADING_COLOR_ZERO);
        rest = after;
    }
    while let Some((byte, length)) = decode_one(rest, colors) {
        text.push(byte);
        rest = &rest[length..];
    }
    (text.into(), if rest == br"\" { &[] } else { rest })
}

fn decode_one(text: &[u8], colors: ColorCodes) -> Option<(u8, usize)> {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    Some(match *text {
        [b'\\', b'x', high, low, ..] => (digit(high)? << 4 | digit(low)?, 4),
        [b'\\', b'c', name, ..] => (translate(name, COLOR_NAMES, color_bytes(colors))?, 3),
        [] | [b'\\'] | [b'\\', b'x' | b'c', ..] => return None,
        [b'\\', name, ..] => (translate(name, b"nrt", b"\n\r\t").unwrap_or(name), 2),
        [byte, ..] => (byte, 1),
    })
}

fn translate<const N: usize>(byte: u8, from: &[u8; N], to: &[u8; N]) -> Option<u8> {
    Some(to[from.iter().position(|&known| known == byte)?])
}

/// Returns a literal body that [`decode`] turns back into `text`, valid in either kind of quotes.
pub fn encode(text: &[u8], colors: ColorCodes) -> Vec<u8> {
    let mut body = Vec::with_capacity(text.len());
    encode_into(&mut body, text, colors, b"\"'");
    body
}

/// Appends the body of a literal, in which only the given `quotes` are escaped.
pub(crate) fn encode_into(out: &mut Vec<u8>, mut text: &[u8], colors: ColorCodes, quotes: &[u8]) {
    if colors == ColorCodes::FromByte1 {
        if let Some(rest) = text.strip_prefix(&LEADING_COLOR_ZERO) {
            out.extend(br"\c0");
            text = rest;
        } else if let [1, rest @ ..] = text {
            out.extend(br"\x01");
            text = rest;
        }
    }
    for &byte in text {
        if byte == b'\\' || quotes.contains(&byte) {
            out.extend([b'\\', byte]);
        } else if !byte.is_ascii_control() {
            out.push(byte);
        } else if let Some(name) = translate(byte, b"\n\r\t", b"nrt") {
            out.extend([b'\\', name]);
        } else if let Some(name) = translate(byte, color_bytes(colors), COLOR_NAMES) {
            out.extend([b'\\', b'c', name]);
        } else {
            out.extend(format!("\\x{byte:02X}").bytes());
        }
    }
}
