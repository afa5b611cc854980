//! Rewriting text for another use: as part of a URL, as a variable's name, or in another encoding.

use tscript_sim::{Text, TextBuf};

use super::without;
use crate::Result;
use crate::library::Library;
use crate::runtime::{Budget, Env, Parts};

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "urlEnc(text)",
        "Returns the text with each byte other than a letter, a digit or one of `-._~` written as `%XX`.",
        |env: &mut Env<Budget>, text: Text| {
            rewrite(env, &text, |out, byte| match byte {
                _ if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => Ok(out.put(&[byte])?),
                _ => Ok(out.put(format!("%{byte:02X}").as_bytes())?),
            })
        },
    );
    lib.function(
        "getSafeVariableName(text)",
        "Turns text into part of a variable's name: `-` becomes `DASH`, `'` becomes `APOS`, and any other \
         byte that is not a letter or a digit becomes `_`.",
        |env: &mut Env<Budget>, text: Text| {
            rewrite(env, &text, |out, byte| {
                Ok(out.put(match &byte {
                    b'-' => b"DASH",
                    b'\'' => b"APOS",
                    kept if kept.is_ascii_alphanumeric() => std::slice::from_ref(kept),
                    _ => b"_",
                })?)
            })
        },
    );
    lib.function(
        "alphaOnlyWhiteListFilter(text)",
        "Returns only the ASCII letters and the underscores of the text.",
        |text: Text| without(&text, |byte| !byte.is_ascii_alphabetic() && byte != b'_'),
    );
    lib.function("getUTF8String(text)", "Converts Latin-1 text to UTF-8.", |env: &mut Env<Budget>, text: Text| {
        latin1_to_utf8(env, &text)
    });
    lib.function(
        "getASCIIString(text)",
        "Converts UTF-8 text to Latin-1. A character that Latin-1 lacks becomes `?`.",
        |env: &mut Env<Budget>, text: Text| {
            env.meter().charge(text.len() as u64 / BYTES_PER_STEP);
            utf8_to_latin1(&text)
        },
    );
    lib.function(
        "strswiz(text, length)",
        "Returns up to `length` bytes of the text, taken in turn from its end and from its start.",
        |text: Text, length: i32| {
            let bytes = text.iter().rev().zip(text.iter()).flat_map(|(&back, &front)| [back, front]);
            bytes.take(text.len().min(length.max(0) as usize)).collect::<Vec<_>>()
        },
    );
}

/// How many bytes can be rewritten one at a time for a step.
const BYTES_PER_STEP: u64 = 4;

/// Builds a text from what `put` appends for each byte of another.
fn rewrite(env: &mut Env<impl Parts>, text: &[u8], put: impl Fn(&mut TextBuf, u8) -> Result<()>) -> Result<TextBuf> {
    env.meter().spend(text.len() as u64 / BYTES_PER_STEP)?;
    let mut rewritten = env.text_buffer(text.len())?;
    text.iter().try_for_each(|&byte| put(&mut rewritten, byte))?;
    Ok(rewritten)
}

pub(super) fn latin1_to_utf8(env: &mut Env<impl Parts>, text: &[u8]) -> Result<TextBuf> {
    rewrite(env, text, |out, byte| Ok(out.put(char::from(byte).encode_utf8(&mut [0; 2]).as_bytes())?))
}

/// Converts UTF-8 to Latin-1. A byte that is not valid UTF-8 is taken to be Latin-1 already.
pub(in crate::library) fn utf8_to_latin1(text: &[u8]) -> Text {
    let bytes = text.utf8_chunks().flat_map(|chunk| {
        let converted = chunk.valid().chars().map(|character| u8::try_from(character).unwrap_or(b'?'));
        converted.chain(chunk.invalid().iter().copied())
    });
    bytes.collect::<Vec<_>>().into()
}
