//! Trimming, replacing and repeating.

use tscript_sim::units::{ByteSet, Separators, WORDS};
use tscript_sim::{Short, Text, TextBuf};

use super::borrowed::{Finished, TextRef};
use super::search::find;
use super::{leading, part, trim_end, without};
use crate::Result;
use crate::library::Library;
use crate::runtime::{Budget, Env};

pub(super) fn register(lib: &mut Library) {
    let blank = |byte| WORDS.contains(byte);
    lib.function(
        "trim(text)",
        "Returns the text without leading and trailing spaces, tabs and newlines.",
        move |env: &mut Env<Budget>, text: TextRef| {
            let kept = trim_end(&text, blank);
            text.part(leading(kept, blank)..kept.len(), env)
        },
    );
    lib.function(
        "ltrim(text)",
        "Returns the text without leading spaces, tabs and newlines.",
        move |env: &mut Env<Budget>, text: TextRef| text.part(leading(&text, blank)..text.len(), env),
    );
    lib.function(
        "rtrim(text)",
        "Returns the text without trailing spaces, tabs and newlines.",
        move |env: &mut Env<Budget>, text: TextRef| text.part(0..trim_end(&text, blank).len(), env),
    );
    lib.function(
        "stripTrailingSpaces(text)",
        "Returns the text without trailing spaces and underscores.",
        |text: Text| part(&text, trim_end(&text, |byte| matches!(byte, b' ' | b'_'))),
    );
    lib.function(
        "stripChars(text, characters)",
        "Returns the text without any of the bytes that occur in `characters`.",
        |_: &mut Env<Budget>, text: TextRef, characters: TextRef| {
            let unwanted = ByteSet::new(&characters);
            without(&text, |byte| unwanted.contains(byte))
        },
    );
    lib.function(
        "strlwr(text)",
        "Returns the text with its ASCII letters in lower case.",
        |_: &mut Env<Budget>, text: TextRef| change_case(&text, u8::to_ascii_lowercase),
    );
    lib.function(
        "strupr(text)",
        "Returns the text with its ASCII letters in upper case.",
        |_: &mut Env<Budget>, text: TextRef| change_case(&text, u8::to_ascii_uppercase),
    );
    lib.function(
        "strreplace(text, from, to)",
        "Returns the text with every occurrence of `from` replaced by `to`. The search is case-sensitive.",
        replace,
    );
    lib.function(
        "strrepeat(text, count, prefix)",
        "Returns the text repeated `count` times, with `prefix` before every copy, including the first.",
        |env: &mut Env<Budget>, text: Text, count: i32, prefix: Option<Text>| -> Result<TextBuf> {
            let (prefix, count) = (prefix.unwrap_or_default(), count.max(0) as usize);
            let mut result = env.text_buffer((prefix.len() + text.len()).saturating_mul(count))?;
            match prefix.is_empty() || count == 0 {
                true => result.repeat(&text, count)?,
                false => result.repeat(&[&*prefix, &*text].concat(), count)?,
            }
            Ok(result)
        },
    );
}

/// Maps each byte of a text, without allocating if the text is short.
#[inline]
fn change_case(text: &[u8], change: impl Fn(&u8) -> u8) -> Text {
    let mut buffer = [0; Short::CAPACITY];
    let Some(short) = buffer.get_mut(..text.len()) else {
        return text.iter().map(change).collect::<Vec<_>>().into();
    };
    for (place, byte) in short.iter_mut().zip(text) {
        *place = change(byte);
    }
    Text::from(&*short)
}

fn replace(env: &mut Env<Budget>, text: TextRef, from: TextRef, to: TextRef) -> Finished {
    match find(&text, &from).filter(|_| !from.is_empty()) {
        Some(first) => Finished::of(replace_from(first, env, &text, &from, &to), env),
        None => text.part(0..text.len(), env),
    }
}

/// Replaces the occurrence at offset `first`, and those after it.
fn replace_from(first: usize, env: &mut Env<Budget>, text: &[u8], from: &[u8], to: &[u8]) -> Result<Text> {
    let matches = std::iter::successors(Some(first), |last| {
        let after = last + from.len();
        Some(after + find(&text[after..], from)?)
    });
    // Counting the matches takes an extra pass, so count only if the result can be longer than the text.
    let growth = match to.len().saturating_sub(from.len()) {
        0 => 0,
        each => matches.clone().try_fold(0_usize, |sum, _| env.meter().spend(1).map(|()| sum.saturating_add(each)))?,
    };
    let mut result = env.text_buffer(text.len().saturating_add(growth))?;
    let mut copied = 0;
    for found in matches {
        env.meter().spend(1)?;
        result.put_all([&text[copied..found], to])?;
        copied = found + from.len();
    }
    result.put(&text[copied..])?;
    Ok(result.into())
}
