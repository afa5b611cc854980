//! Functions that split and clean up names, and that name months and weekdays.

use std::ops::Range;

use memchr::memmem;
use tscript_engines::TextRules;
use tscript_sim::number::{is_blank, parse_int};
use tscript_sim::units::{ByteSet, Separators};
use tscript_sim::{Text, TextBuf};

use super::{is_digit, leading, part, trim_end, trim_start};
use crate::Result;
use crate::library::Library;
use crate::runtime::{Budget, Env, Rest};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const PLAYER_NAME_BYTES: usize = 16;

pub(super) fn register(lib: &mut Library) {
    let rules = &lib.rules().text;
    lib.function(
        "getTrailingNumber(name)",
        "Returns the number at the end of a name, or -1 if there is none. A `-` or `_` before the digits \
         makes the number negative.",
        move |name: Text| split_number(&name, rules).map_or(-1, |(_, number)| number),
    );
    lib.function("stripTrailingNumber(name)", "Returns a name without the number at its end.", move |name: Text| {
        part(&name, split_number(&name, rules).map_or(&name, |(stem, _)| stem))
    });
    lib.function(
        "addCaseSensitiveStrings(text, more)",
        "Does nothing, because text always keeps its case in tscript.",
        |_: Text, _: Rest| {},
    );
    lib.function(
        "getFirstNumber(text)",
        "Returns the first number in the text, including its sign and fraction.",
        |text: Text| first_number(&text).map(|span| Text::from(&text[span])),
    );
    lib.function(
        "sanitizeString(text)",
        "Turns text into a name by removing a leading number and most punctuation, and replacing spaces with `_`.",
        sanitize,
    );
    lib.function(
        "strToPlayerName(text)",
        "Turns text into a player name of at most 16 bytes by removing commas, dots, apostrophes, \
         backticks, control bytes, and leading or repeated spaces and underscores, and then any markup.",
        player_name,
    );
    lib.function(
        "strToggleCaseToWords(text)",
        "Returns the text with a space inserted before each capital letter, except at the start.",
        split_at_capitals,
    );
    lib.function(
        "monthNumToStr(month, abbreviate)",
        "Returns the English name of a month from 1 to 12, cut to three letters if `abbreviate` is true.",
        |month: i32, short: Option<bool>| calendar_name(&MONTHS, month.wrapping_sub(1), short),
    );
    lib.function(
        "weekdayNumToStr(day, abbreviate)",
        "Returns the English name of a day from 0 (Sunday) to 6, cut to three letters if `abbreviate` is true.",
        |day: i32, short: Option<bool>| calendar_name(&WEEKDAYS, day, short),
    );
}

fn calendar_name(names: &[&'static str], index: i32, short: Option<bool>) -> Option<&'static str> {
    names.get(index as usize).map(|name| if short == Some(true) { &name[..3] } else { name })
}

fn is_minus(byte: u8) -> bool {
    matches!(byte, b'-' | b'_')
}

/// Splits a name into its stem and its trailing number.
pub(in crate::library) fn split_number<'a>(name: &'a [u8], rules: &TextRules) -> Option<(&'a [u8], i32)> {
    let name = trim_end(name, is_blank);
    let stem = trim_end(name, is_digit);
    let number = parse_int(Some(&name[stem.len()..]).filter(|digits| !digits.is_empty())?);
    let (stem, number) = match stem {
        [stem @ .., sign] if is_minus(*sign) => (stem, number.wrapping_neg()),
        [_] if rules.trailing_number_eats_short_stem => (&[][..], parse_int(name)),
        _ => (stem, number),
    };
    Some((trim_end(stem, is_blank), number))
}

fn first_number(text: &[u8]) -> Option<Range<usize>> {
    let digits = text.iter().position(|&byte| is_digit(byte))?;
    let mut start = trim_end(&text[..digits], |byte| byte == b'.').len();
    let mut end = digits + leading(&text[digits..], is_digit);
    if start == digits {
        end += leading(&text[end..], |byte| byte == b'.');
        end += leading(&text[end..], is_digit);
    }
    if text[..start].last().is_some_and(|&byte| is_minus(byte)) {
        start -= 1;
    }
    Some(start..end)
}

fn sanitize(env: &mut Env<Budget>, text: Text) -> Result<Vec<u8>> {
    const PUNCTUATION: ByteSet = ByteSet::new(br##"!"#$%&()*+,-./:;<=>?[\]^{|}~"##);
    // The text is scanned a few times.
    env.meter().spend_bytes(text.len())?;
    let mut name = Vec::with_capacity(text.len());
    let mut copied = 0;
    // As in the engine, every occurrence of the leading number is removed, not only the first.
    if let Some(number) = first_number(&text).filter(|span| span.start == 0) {
        for found in memmem::find_iter(&text, &text[..number.end]) {
            env.meter().spend(1)?;
            name.extend_from_slice(&text[copied..found]);
            copied = found + number.end;
        }
    }
    name.extend_from_slice(&text[copied..]);
    name.retain(|&byte| !PUNCTUATION.contains(byte));
    Ok(name.into_iter().map(|byte| if byte == b' ' { b'_' } else { byte }).collect())
}

fn player_name(env: &mut Env<Budget>, text: Text) -> Result<Vec<u8>> {
    let is_gap = |byte: u8| matches!(byte, b' ' | b'_');
    let mut after_gap = false;
    let legal = trim_start(&text, is_gap).iter().copied().filter(|byte| *byte >= b' ' && !b",.'`".contains(byte));
    let single = legal.filter(|&byte| !(std::mem::replace(&mut after_gap, is_gap(byte)) && after_gap));
    super::markup::strip_tags(env, &single.take(PLAYER_NAME_BYTES).collect::<Vec<_>>())
}

fn split_at_capitals(env: &mut Env<Budget>, text: Text) -> Result<TextBuf> {
    let mut spaced = env.text_buffer(text.len())?;
    spaced.join(text.chunk_by(|_, next| !next.is_ascii_uppercase()), b' ')?;
    Ok(spaced)
}
