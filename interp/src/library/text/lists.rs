//! Functions on lists of words, fields, records and tokens, which differ only in their separators.

use std::rc::Rc;

use tscript_engines::TextRules;
use tscript_sim::{Text, Value};

use super::units::{self, FIELDS, PositionCache, RECORDS, Separators, WORDS};
use super::{ByteSet, int, leading, part, trim_start};
use crate::library::Library;
use crate::runtime::{Budget, Env, World};
use crate::{DiagnosticKind, Feature, Result};

pub(super) fn register(lib: &mut Library) {
    words(lib);
    readers(
        lib,
        FIELDS,
        [
            (
                "getField(text, index)",
                "Returns the field at `index`, counting from 0. Each tab or newline ends a field.",
            ),
            ("getFieldCount(text)", "Returns the number of fields in the text. Each tab or newline ends a field."),
        ],
    );
    editors(
        lib,
        FIELDS,
        [
            (
                "getFields(text, first, last)",
                "Returns the fields from index `first` through `last`, or to the end if `last` is omitted.",
            ),
            (
                "setField(text, index, field)",
                "Returns the text with the field at `index` replaced, adding empty fields if there are too few.",
            ),
            ("removeField(text, index)", "Returns the text without the field at `index` and its separator."),
        ],
    );
    readers(
        lib,
        RECORDS,
        [
            ("getRecord(text, index)", "Returns the line at `index`, counting from 0."),
            ("getRecordCount(text)", "Returns the number of lines in the text."),
        ],
    );
    editors(
        lib,
        RECORDS,
        [
            (
                "getRecords(text, first, last)",
                "Returns the lines from index `first` through `last`, or to the end if `last` is omitted.",
            ),
            (
                "setRecord(text, index, line)",
                "Returns the text with the line at `index` replaced, adding empty lines if there are too few.",
            ),
            ("removeRecord(text, index)", "Returns the text without the line at `index` and its newline."),
        ],
    );
    tokens(lib);
}

/// A signature and its help.
type Declaration = (&'static str, &'static str);

fn words(lib: &mut Library) {
    let shared = Rc::new(PositionCache::default());
    let cache = shared.clone();
    lib.function(
        "getWord(text, index)",
        "Returns the word at `index`, counting from 0. Each space, tab or newline ends a word.",
        move |env: &mut Env<Budget>, list: Value, index: i32| {
            // A vector's component is read without formatting the whole vector.
            list.component(index as usize).unwrap_or_else(|| get(&cache, &env.text(&list), index, WORDS).into())
        },
    );
    lib.function(
        "getWordCount(text)",
        "Returns the number of words in the text. Each space, tab or newline ends a word.",
        move |env: &mut Env<Budget>, list: Value| match list {
            Value::Vector(parts) => int(parts.len()),
            _ => int(shared.count(&env.text(&list), WORDS)),
        },
    );
    editors(
        lib,
        WORDS,
        [
            (
                "getWords(text, first, last)",
                "Returns the words from index `first` through `last`, or to the end if `last` is omitted.",
            ),
            (
                "setWord(text, index, word)",
                "Returns the text with the word at `index` replaced, adding empty words if there are too few.",
            ),
            ("removeWord(text, index)", "Returns the text without the word at `index` and its separator."),
        ],
    );
    let rules = &lib.rules().text;
    let first_length = move |text: &[u8]| match rules.first_word_ends_at_space_only {
        true => leading(text, |byte| byte != b' '),
        false => leading(text, |byte| !WORDS.contains(byte)),
    };
    lib.function(
        "firstWord(text)",
        "Returns the first word of the text. In tge and t2d, only a space ends that word.",
        move |text: Text| part(&text, &text[..first_length(&text)]),
    );
    lib.function(
        "restWords(text)",
        "Returns the text after the word that `firstWord` returns and its separator.",
        move |text: Text| text.get(first_length(&text) + 1..).map(Text::from),
    );
    lib.function(
        "t2dGetCommonElements(a, b)",
        "Returns the words of `a` that also occur in `b`, each repeated as often as it occurs in `b`.",
        common_words,
    );
}

/// Declares the functions that get one unit of a list and that count its units.
fn readers(lib: &mut Library, separators: impl Separators, [one, count]: [Declaration; 2]) {
    let shared = Rc::new(PositionCache::default());
    let cache = shared.clone();
    lib.function(one.0, one.1, move |text: Text, index: i32| get(&cache, &text, index, separators));
    lib.function(count.0, count.1, move |text: Text| int(shared.count(&text, separators)));
}

/// Declares the functions that get a range of a list, replace a unit and remove a unit.
fn editors(lib: &mut Library, separators: impl Separators, [several, setter, remover]: [Declaration; 3]) {
    let rules = &lib.rules().text;
    lib.function(several.0, several.1, move |text: Text, first: i32, last: Option<i32>| {
        range(&text, first, last, separators, rules)
    });
    lib.function(setter.0, setter.1, move |env: &mut Env<Budget>, list: Value, index: i32, unit: Value| {
        match list.with_component(index as usize, &unit, env.rules().numbers.precision) {
            Some(vector) if separators.contains(b' ') => Ok(vector),
            _ => set(env, &env.text(&list), index, &env.text(&unit), separators).map(Value::from),
        }
    });
    lib.function(remover.0, remover.1, move |text: Text, index: i32| remove(&text, index, separators, rules));
}

fn tokens(lib: &mut Library) {
    let rules = &lib.rules().text;
    let get = |text: Text, separators: Text, index: i32| {
        let span = units::find(&text, index.try_into().ok()?, ByteSet::new(&separators))?;
        Some(part(&text, &text[span]))
    };
    let help = "Returns the token at `index`, counting from 0. Each byte of `separators` ends a token.";
    lib.function("getToken(text, separators, index)", help, get);
    lib.function("getUnit(text, index, separators)", help, move |text: Text, index: i32, separators: Text| {
        get(text, separators, index)
    });
    for signature in ["getTokenCount(text, separators)", "getUnitCount(text, separators)"] {
        lib.function(
            signature,
            "Returns the number of tokens in the text. Each byte of `separators` ends a token.",
            |text: Text, separators: Text| int(units::count(&text, ByteSet::new(&separators))),
        );
    }
    lib.function(
        "getTokens(text, separators, first, last)",
        "Returns the tokens from index `first` through `last`, or to the end if `last` is omitted.",
        move |text: Text, separators: Text, first: i32, last: Option<i32>| {
            range(&text, first, last, ByteSet::new(&separators), rules)
        },
    );
    let help = "Returns the text with the token at `index` replaced. If there are too few tokens, pads the text \
        with the first byte of `separators`.";
    lib.function(
        "setToken(text, separators, index, token)",
        help,
        |env: &mut Env<Budget>, text: Text, separators: Text, index: i32, token: Text| {
            set(env, &text, index, &token, ByteSet::new(&separators))
        },
    );
    lib.function(
        "setUnit(text, index, token, separators)",
        help,
        |env: &mut Env<Budget>, text: Text, index: i32, token: Text, separators: Text| {
            set(env, &text, index, &token, ByteSet::new(&separators))
        },
    );
    lib.function(
        "removeToken(text, separators, index)",
        "Returns the text without the token at `index` and its separator.",
        move |text: Text, separators: Text, index: i32| remove(&text, index, ByteSet::new(&separators), rules),
    );
    lib.function(
        "nextToken(text, variable, separators)",
        "Stores the first token in the named variable, and returns the remaining text. The variable is a \
         local of the calling function, or a global in t3d4 and outside functions.",
        move |env: &mut Env<World>, text: Text, variable: Text, separators: Text| {
            let separators = ByteSet::new(&separators);
            let is_separator = |byte| separators.has(byte);
            let rest = trim_start(&text, is_separator);
            let (token, rest) = rest.split_at(leading(rest, |byte| !is_separator(byte)));
            if text.is_empty() && !rules.next_token_clears {
                return Ok(text);
            } else if rules.next_token_is_global {
                env.require(Feature::GlobalWrites)?;
                env.set_global(&variable, token.into())?;
            } else {
                env.set_caller_variable(&variable, token.into())?;
            }
            Ok(Text::from(trim_start(rest, is_separator)))
        },
    );
}

#[inline]
fn get(cache: &PositionCache, text: &Text, index: i32, separators: impl Separators) -> Text {
    let span = usize::try_from(index).ok().and_then(|index| cache.find(text, index, separators));
    span.map_or_else(Text::default, |span| part(text, &text[span]))
}

fn range(text: &Text, first: i32, last: Option<i32>, separators: impl Separators, rules: &TextRules) -> Option<Text> {
    let last = last.filter(|&last| last >= 0 || !rules.negative_range_end_is_open);
    let first = usize::try_from(first).ok()?;
    let count = usize::try_from(last.unwrap_or(i32::MAX)).ok()?.checked_sub(first)? + 1;
    let mut span = units::span(text, units::start(text, first, separators).ok()?, count, separators);
    if rules.range_keeps_final_separator && span.end + 1 == text.len() {
        span.end += 1;
    }
    Some(part(text, &text[span]))
}

fn set(env: &mut Env<Budget>, text: &Text, index: i32, unit: &[u8], separators: impl Separators) -> Result<Text> {
    let Ok(index) = usize::try_from(index) else {
        env.warn(DiagnosticKind::Arguments, format!("cannot set item {index} of a list: the first is 0"));
        return Ok(text.clone());
    };
    let (span, missing) = units::find_or_end(text, index, separators);
    let Some(padding) = separators.padding().or((missing == 0).then_some(0)) else {
        return Ok(text.clone());
    };
    env.reserve(text.len() - span.len() + missing + unit.len())?;
    Ok(units::splice(text, (span, missing), padding, unit).into())
}

fn remove(text: &Text, index: i32, separators: impl Separators, rules: &TextRules) -> Text {
    match usize::try_from(index).ok().and_then(|index| units::find(text, index, separators)) {
        Some(span) if span.end < text.len() => [&text[..span.start], &text[span.end + 1..]].concat().into(),
        Some(span) if !span.is_empty() || rules.removes_final_separator => text[..span.start.saturating_sub(1)].into(),
        _ => text.clone(),
    }
}

fn common_words(env: &mut Env<Budget>, a: Text, b: Text) -> Result<Vec<u8>> {
    env.reserve(units::word_count(&b) * size_of::<&[u8]>())?;
    let mut others: Vec<_> = units::words(&b).collect();
    others.sort_unstable();
    let times =
        |word: &[u8]| others.partition_point(|&other| other <= word) - others.partition_point(|&other| other < word);
    let sizes = units::words(&a).map(|word| (word.len() + 1).saturating_mul(times(word)));
    env.reserve(sizes.fold(0, usize::saturating_add))?;
    let mut common = Vec::new();
    for word in units::words(&a).flat_map(|word| std::iter::repeat_n(word, times(word))) {
        common.extend_from_slice(word);
        common.push(b' ');
    }
    common.pop();
    Ok(common)
}
