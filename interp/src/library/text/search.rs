//! Measuring text and finding one text in another.

use memchr::{memchr, memmem, memrchr};
use tscript_grammar::lossy_text;
use tscript_sim::Text;

use super::borrowed::TextRef;
use super::{Case, int, position};
use crate::library::Library;
use crate::runtime::{Budget, Env, Unscanned};
use crate::{DiagnosticKind, Result, wildcard};

pub(super) fn register(lib: &mut Library) {
    measures(lib);
    substrings(lib);
    single_bytes(lib);
    patterns(lib);
}

fn measures(lib: &mut Library) {
    lib.function(
        "strlen(text)",
        "Returns the length of the text in bytes.",
        |_: &mut Env<Budget>, Unscanned(text): Unscanned<TextRef>| int(text.len()),
    );
    lib.function(
        "strlenskip(text, open, close)",
        "Returns the length of the text, not counting any part from an `open` character through the next \
         `close` character.",
        |text: Text, open: Text, close: Text| {
            let mut hidden = false;
            let shown = text.iter().filter(|&byte| {
                let was_hidden = hidden;
                hidden = if hidden { Some(byte) != close.first() } else { Some(byte) == open.first() };
                !was_hidden && !hidden
            });
            int(shown.count())
        },
    );
    lib.function(
        "strasc(text)",
        "Returns the code point of the first character of UTF-8 text. A character beyond U+FFFF counts as 65533.",
        |text: Text| {
            let start = lossy_text(&text[..text.len().min(4)]);
            // The engine supports only the Basic Multilingual Plane.
            let known = |first: char| if first.len_utf16() == 1 { first } else { char::REPLACEMENT_CHARACTER };
            start.chars().next().map_or(0, |first| known(first) as i32)
        },
    );
}

fn substrings(lib: &mut Library) {
    let rules = &lib.rules().text;
    lib.function(
        "getSubStr(text, start, length)",
        "Returns up to `length` bytes of the text from offset `start`. If `length` is omitted, or is -1 in \
         t3d3 and t3d4, returns the rest of the text.",
        move |env: &mut Env<Budget>, Unscanned(text): Unscanned<TextRef>, start: i32, length: Option<i32>| {
            let length =
                length.filter(|&length| length != -1 || !rules.substring_length_may_be_open).unwrap_or(i32::MAX);
            let (start, length) = if start < 0 || length < 0 {
                negative_substring(env);
                (0, 0)
            } else {
                (text.len().min(start as usize), length as usize)
            };
            text.part(start..text.len().min(start.saturating_add(length)), env)
        },
    );
    lib.function(
        "strstr(text, needle)",
        "Returns the offset of the first occurrence of `needle`, or -1. The search is case-sensitive.",
        |_: &mut Env<Budget>, text: TextRef, needle: TextRef| position(find(&text, &needle)),
    );
    lib.function(
        "strpos(text, needle, offset)",
        "Returns the offset of the first occurrence of `needle` at or after `offset`, or -1. The search is \
         case-sensitive.",
        |env: &mut Env<Budget>, Unscanned(text): Unscanned<TextRef>, needle: TextRef, offset: Option<i32>| {
            position(from_offset(&text, offset, |rest| forward(env, rest, find(rest, &needle))))
        },
    );
    lib.function(
        "strposr(text, needle, offset)",
        "Returns the offset of the last occurrence of `needle` that starts at least `offset` bytes before \
         the end, or -1. The search is case-sensitive.",
        |text: Text, needle: Text, offset: Option<i32>| {
            let latest = text.len().checked_sub(offset.unwrap_or(0) as usize);
            position(latest.and_then(|latest| memmem::rfind(&text[..text.len().min(latest + needle.len())], &needle)))
        },
    );
    lib.function(
        "startsWith(text, prefix, caseSensitive)",
        "Returns whether the text starts with `prefix`. Ignores case unless `caseSensitive` is true.",
        |_: &mut Env<Budget>, text: TextRef, prefix: TextRef, exact: Option<bool>| {
            text.get(..prefix.len()).is_some_and(|start| Case::from_flag(exact).same(start, &prefix))
        },
    );
    lib.function(
        "endsWith(text, suffix, caseSensitive)",
        "Returns whether the text ends with `suffix`. Ignores case unless `caseSensitive` is true.",
        |_: &mut Env<Budget>, text: TextRef, suffix: TextRef, exact: Option<bool>| {
            text.len().checked_sub(suffix.len()).is_some_and(|from| Case::from_flag(exact).same(&text[from..], &suffix))
        },
    );
}

#[cold]
fn negative_substring(env: &mut Env<Budget>) {
    env.warn(DiagnosticKind::Arguments, "the start and the length of getSubStr must not be negative");
}

fn single_bytes(lib: &mut Library) {
    // An empty argument stands for C's NUL terminator, which is found at the end of the text.
    let first = |text: &[u8], wanted: &[u8]| wanted.first().map_or(Some(text.len()), |&byte| memchr(byte, text));
    let last = |text: &[u8], wanted: &[u8]| wanted.first().map_or(Some(text.len()), |&byte| memrchr(byte, text));
    lib.function(
        "strchr(text, character)",
        "Returns the text from the first occurrence of a character onward, or empty text if there is none.",
        move |env: &mut Env<Budget>, text: TextRef, wanted: TextRef| {
            text.part(first(&text, &wanted).unwrap_or(text.len())..text.len(), env)
        },
    );
    lib.function(
        "strrchr(text, character)",
        "Returns the text from the last occurrence of a character onward, or empty text if there is none.",
        move |env: &mut Env<Budget>, text: TextRef, wanted: TextRef| {
            text.part(last(&text, &wanted).unwrap_or(text.len())..text.len(), env)
        },
    );
    lib.function(
        "strchrpos(text, character, offset)",
        "Returns the offset of the first occurrence of a character at or after `offset`, or -1.",
        move |env: &mut Env<Budget>, Unscanned(text): Unscanned<TextRef>, wanted: TextRef, offset: Option<i32>| {
            position(from_offset(&text, offset, |rest| forward(env, rest, first(rest, &wanted))))
        },
    );
    lib.function(
        "strrchrpos(text, character, offset)",
        "Returns the offset of the last occurrence of a character at or after `offset`, or -1.",
        move |text: Text, wanted: Text, offset: Option<i32>| {
            position(from_offset(&text, offset, |rest| last(rest, &wanted)))
        },
    );
}

fn patterns(lib: &mut Library) {
    lib.function(
        "strIsMatchExpr(pattern, text, caseSensitive)",
        "Returns whether the whole text matches a pattern with the wildcards `*` and `?`. Always ignores \
         case, even if `caseSensitive` is true.",
        |env: &mut Env<Budget>, pattern: Text, text: Text, _: Option<bool>| -> Result<bool> {
            Ok(wildcard::is_match(&pattern, &text, env.meter())?)
        },
    );
    lib.function(
        "strIsMatchMultipleExpr(patterns, text, caseSensitive)",
        "Returns whether the whole text matches any of several tab-separated wildcard patterns. Always \
         ignores case, even if `caseSensitive` is true.",
        |env: &mut Env<Budget>, patterns: Text, text: Text, _: Option<bool>| -> Result<bool> {
            for pattern in patterns.split(|&byte| byte == b'\t').filter(|pattern| !pattern.is_empty()) {
                if wildcard::is_match(pattern, &text, env.meter())? {
                    return Ok(true);
                }
            }
            Ok(false)
        },
    );
}

/// Charges for a search from the start of `text`, which has read only as far as what it found.
#[inline]
fn forward(env: &Env<Budget>, text: &[u8], found: Option<usize>) -> Option<usize> {
    env.meter().charge_bytes(found.unwrap_or(text.len()));
    found
}

#[inline]
pub(super) fn from_offset(
    text: &[u8],
    offset: Option<i32>,
    search: impl FnOnce(&[u8]) -> Option<usize>,
) -> Option<usize> {
    let offset = usize::try_from(offset.unwrap_or(0)).ok()?;
    Some(offset + search(text.get(offset..)?)?)
}

/// Returns the offset of the first occurrence of `needle`.
#[inline(always)]
pub(super) fn find(text: &[u8], needle: &[u8]) -> Option<usize> {
    match needle {
        [] => Some(0),
        &[only] => memchr(only, text),
        _ => find_longer(text, needle),
    }
}

fn find_longer(text: &[u8], needle: &[u8]) -> Option<usize> {
    /// The number of failed candidates after which building a `memmem` searcher is faster.
    const FALSE_STARTS: usize = 6;
    let (&first, rest) = needle.split_first()?;
    let starts = text.get(..text.len().checked_sub(rest.len())?)?;
    let mut from = 0;
    for _ in 0..FALSE_STARTS {
        let at = from + memchr(first, &starts[from..])?;
        if text[at + 1..].iter().zip(rest).all(|(a, b)| a == b) {
            return Some(at);
        }
        from = at + 1;
    }
    Some(from + memmem::find(&text[from..], needle)?)
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn finds_what_the_standard_library_does(text in "[ab]{0,150}", needle in "[ab]{0,7}") {
            proptest::prop_assert_eq!(super::find(text.as_bytes(), needle.as_bytes()), text.find(&needle));
        }
    }
}
