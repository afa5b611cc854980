//! Text functions. Text is bytes: offsets count bytes, and only ASCII letters have a case.

mod bad_words;
mod borrowed;
mod classify;
mod compare;
mod digests;
mod edit;
mod escapes;
mod format;
mod hash;
mod lists;
mod markup;
mod matching;
mod names;
mod recode;
mod regex;
mod search;

use tscript_sim::Text;

use super::Library;

pub(super) use compare::{Case, natural_order, plain_order};
pub(super) use escapes::expand as expand_escapes;
pub(super) use names::split_number;
pub(super) use recode::utf8_to_latin1;

pub(super) fn register(lib: &mut Library) {
    lib.section("Searching and comparing text");
    search::register(lib);
    compare::register(lib);
    matching::register(lib);
    classify::register(lib);
    hash::register(lib);
    digests::register(lib);
    lib.section("Changing text");
    edit::register(lib);
    escapes::register(lib);
    format::register(lib);
    markup::register(lib);
    names::register(lib);
    recode::register(lib);
    bad_words::register(lib);
    lib.section("Regular expressions");
    regex::register(lib);
    lib.section("Words, fields, records and tokens");
    lists::register(lib);
}

/// Converts `piece`, a slice of `text`, to a `Text`. If the slice is the whole text, it is shared instead of copied.
#[inline]
fn part(text: &Text, piece: &[u8]) -> Text {
    if piece.len() == text.len() { text.clone() } else { piece.into() }
}

/// Converts a length or an offset to a script integer, saturating at `i32::MAX`.
#[inline]
pub(super) fn int(count: usize) -> i32 {
    i32::try_from(count).unwrap_or(i32::MAX)
}

/// Converts an offset to a script integer, with -1 for `None`.
#[inline]
pub(super) fn position(found: Option<usize>) -> i32 {
    found.map_or(-1, int)
}

/// Returns how many bytes at the start of `text` pass a test.
#[inline]
fn leading(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| test(byte)).count()
}

#[inline]
fn trim_start(text: &[u8], unwanted: impl Fn(u8) -> bool) -> &[u8] {
    &text[leading(text, unwanted)..]
}

#[inline]
fn trim_end(text: &[u8], unwanted: impl Fn(u8) -> bool) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !unwanted(byte)).map_or(0, |last| last + 1)]
}

fn without(text: &[u8], unwanted: impl Fn(u8) -> bool) -> Vec<u8> {
    let mut kept = text.to_vec();
    kept.retain(|&byte| !unwanted(byte));
    kept
}

fn is_digit(byte: u8) -> bool {
    byte.is_ascii_digit()
}
