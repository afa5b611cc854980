//! Functions that convert to and from escape sequences at run time.

use tscript_grammar::{ColorCodes, escape};
use tscript_sim::{Text, TextBuf};

use crate::Result;
use crate::library::Library;
use crate::runtime::{Budget, Env, Parts};

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "expandEscape(text)",
        "Returns the text with quotes, backslashes and control bytes written as escape sequences.",
        |env: &mut Env<Budget>, text: Text| expand(env, text),
    );
    lib.function(
        "collapseEscape(text)",
        "Returns the text with each escape sequence replaced by the byte that it stands for.",
        |env: &mut Env<Budget>, text: Text| escape::decode(&text, env.rules().syntax.colors).into_owned(),
    );
}

pub(in crate::library) fn expand(env: &mut Env<impl Parts>, text: Text) -> Result<TextBuf> {
    let colors = env.rules().syntax.colors;
    let length = text.iter().map(|&byte| escape_byte(byte, colors).1).sum();
    let mut expanded = env.text_buffer(length)?;
    for &byte in text.iter() {
        let (sequence, length) = escape_byte(byte, colors);
        expanded.put(&sequence[..length])?;
    }
    Ok(expanded)
}

/// Returns a byte's escape sequence and the length of that sequence. The engines never write `\cp` or `\co`.
fn escape_byte(byte: u8, colors: ColorCodes) -> ([u8; 4], usize) {
    let color_zero = match colors {
        ColorCodes::FromByte2 => 2,
        ColorCodes::FromByte1 => 1,
    };
    let named = |name| ([b'\\', name, 0, 0], 2);
    let color = |name| ([b'\\', b'c', name, 0], 3);
    let hex = |digit: u8| b"0123456789ABCDEF"[usize::from(digit)];
    match byte {
        b'"' | b'\'' | b'\\' => named(byte),
        b' '.. => ([byte, 0, 0, 0], 1),
        b'\t' => named(b't'),
        b'\n' => named(b'n'),
        b'\r' => named(b'r'),
        11 => color(b'7'),
        12 => color(b'8'),
        14 => color(b'9'),
        15 => color(b'r'),
        _ if (color_zero..color_zero + 7).contains(&byte) => color(b'0' + byte - color_zero),
        _ => ([b'\\', b'x', hex(byte >> 4), hex(byte & 15)], 4),
    }
}
