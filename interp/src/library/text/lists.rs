//! Functions on lists of words, fields, records and tokens, which differ only in their separators.

use tscript_sim::units::{ByteSet, FIELDS, List, RECORDS, Separators, WORDS};
use tscript_sim::{Text, TextBuf, Value};

use super::borrowed::{Finished, TextRef};
use super::{int, leading, trim_start};
use crate::library::Library;
use crate::runtime::{Budget, Env, Unscanned, World};
use crate::{DiagnosticKind, Feature, Result};

/// A parameter that is read as a [`List`], which charges for the part that it scans.
type ListText<'a> = Unscanned<TextRef<'a>>;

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
    lib.function(
        "getWord(text, index)",
        "Returns the word at `index`, counting from 0. Each space, tab or newline ends a word.",
        |env: &mut Env<Budget>, Unscanned(list): Unscanned<&Value>, index: i32| {
            // A vector's component is read without formatting the whole vector.
            match list {
                Value::Vector(_) => Finished::of(list.component(index as usize, env.rules().numbers.notation), env),
                _ => {
                    let mut buffer = None;
                    let text = TextRef::new(list, &mut buffer, env);
                    get(env, text, index, WORDS)
                }
            }
        },
    );
    lib.function(
        "getWordCount(text)",
        "Returns the number of words in the text. Each space, tab or newline ends a word.",
        |env: &mut Env<Budget>, Unscanned(list): Unscanned<&Value>| match list {
            Value::Vector(parts) => int(parts.len()),
            _ => count(env, TextRef::new(list, &mut None, env), WORDS),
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
        move |env: &mut Env<Budget>, Unscanned(list): Unscanned<&Value>| {
            if let Value::Vector(_) = list {
                return Finished::of(list.component(0, env.rules().numbers.notation), env);
            }
            let mut buffer = None;
            let text = TextRef::new(list, &mut buffer, env);
            let length = first_length(&text);
            env.meter().charge_bytes(length);
            text.unit(0..length, env)
        },
    );
    lib.function(
        "restWords(text)",
        "Returns the text after the word that `firstWord` returns and its separator.",
        move |env: &mut Env<Budget>, text: TextRef| text.unit(text.len().min(first_length(&text) + 1)..text.len(), env),
    );
    lib.function(
        "t2dGetCommonElements(a, b)",
        "Returns the words of `a` that also occur in `b`, each repeated as often as it occurs in `b`.",
        common_words,
    );
}

/// Declares the functions that get one unit of a list and that count its units.
fn readers(lib: &mut Library, separators: impl Separators, [one, counter]: [Declaration; 2]) {
    lib.function(one.0, one.1, move |env: &mut Env<Budget>, Unscanned(text): ListText, index: i32| {
        get(env, text, index, separators)
    });
    lib.function(counter.0, counter.1, move |env: &mut Env<Budget>, Unscanned(text): ListText| {
        count(env, text, separators)
    });
}

/// Declares the functions that get a range of a list, replace a unit and remove a unit.
fn editors(lib: &mut Library, separators: impl Separators, [several, setter, remover]: [Declaration; 3]) {
    lib.function(
        several.0,
        several.1,
        move |env: &mut Env<Budget>, Unscanned(text): ListText, first: i32, last: Option<i32>| {
            range(env, text, first, last, separators)
        },
    );
    lib.function(
        setter.0,
        setter.1,
        move |env: &mut Env<Budget>,
              Unscanned(list): Unscanned<&Value>,
              index: i32,
              Unscanned(unit): Unscanned<&Value>| {
            match list.with_component(index as usize, unit, env.rules().numbers.precision) {
                Some(vector) if separators.contains(b' ') => Finished::of(vector, env),
                _ => {
                    let (mut first, mut second) = (None, None);
                    let (text, unit) = (TextRef::new(list, &mut first, env), TextRef::new(unit, &mut second, env));
                    env.meter().charge_bytes(text.len() + unit.len());
                    set(env, text, index, &unit, separators)
                }
            }
        },
    );
    lib.function(remover.0, remover.1, move |env: &mut Env<Budget>, text: TextRef, index: i32| {
        remove(env, text, index, separators)
    });
}

fn tokens(lib: &mut Library) {
    let rules = &lib.rules().text;
    let token = |env: &mut Env<Budget>, Unscanned(text): ListText, separators: TextRef, index: i32| {
        get(env, text, index, ByteSet::new(&separators))
    };
    let help = "Returns the token at `index`, counting from 0. Each byte of `separators` ends a token.";
    lib.function("getToken(text, separators, index)", help, token);
    lib.function(
        "getUnit(text, index, separators)",
        help,
        move |env: &mut Env<Budget>, text: ListText, index: i32, separators: TextRef| {
            token(env, text, separators, index)
        },
    );
    for signature in ["getTokenCount(text, separators)", "getUnitCount(text, separators)"] {
        lib.function(
            signature,
            "Returns the number of tokens in the text. Each byte of `separators` ends a token.",
            |env: &mut Env<Budget>, Unscanned(text): ListText, separators: TextRef| {
                count(env, text, ByteSet::new(&separators))
            },
        );
    }
    lib.function(
        "getTokens(text, separators, first, last)",
        "Returns the tokens from index `first` through `last`, or to the end if `last` is omitted.",
        |env: &mut Env<Budget>, Unscanned(text): ListText, separators: TextRef, first: i32, last: Option<i32>| {
            range(env, text, first, last, ByteSet::new(&separators))
        },
    );
    let help = "Returns the text with the token at `index` replaced. If there are too few tokens, pads the text \
        with the first byte of `separators`.";
    lib.function(
        "setToken(text, separators, index, token)",
        help,
        |env: &mut Env<Budget>, text: TextRef, separators: TextRef, index: i32, token: TextRef| {
            set(env, text, index, &token, ByteSet::new(&separators))
        },
    );
    lib.function(
        "setUnit(text, index, token, separators)",
        help,
        |env: &mut Env<Budget>, text: TextRef, index: i32, token: TextRef, separators: TextRef| {
            set(env, text, index, &token, ByteSet::new(&separators))
        },
    );
    lib.function(
        "removeToken(text, separators, index)",
        "Returns the text without the token at `index` and its separator.",
        |env: &mut Env<Budget>, text: TextRef, separators: TextRef, index: i32| {
            remove(env, text, index, ByteSet::new(&separators))
        },
    );
    lib.function(
        "nextToken(text, variable, separators)",
        "Stores the first token in the named variable, and returns the remaining text. The variable is a \
         local of the calling function, or a global in t3d4 and outside functions.",
        move |env: &mut Env<World>, text: Text, variable: Text, separators: Text| {
            let separators = ByteSet::new(&separators);
            let is_separator = |byte| separators.contains(byte);
            let rest = trim_start(&text, is_separator);
            let (token, rest) = rest.split_at(leading(rest, |byte| !is_separator(byte)));
            let token = env.charged(token.into());
            if text.is_empty() && !rules.next_token_clears {
                return Ok(Text::default());
            } else if rules.next_token_is_global {
                env.require(Feature::GlobalWrites)?;
                env.set_global(&variable, token)?;
            } else {
                env.set_caller_variable(&variable, token)?;
            }
            Ok(Text::from(trim_start(rest, is_separator)))
        },
    );
}

#[inline(always)]
fn get(env: &mut Env<Budget>, text: TextRef, index: i32, separators: impl Separators) -> Finished {
    let span = if index < 0 { None } else { text.list(separators, env.meter()).find(index as usize) };
    text.unit(span.unwrap_or_default(), env)
}

#[inline(always)]
fn count(env: &Env<Budget>, text: TextRef, separators: impl Separators) -> i32 {
    int(text.list(separators, env.meter()).count())
}

fn range(env: &mut Env<Budget>, text: TextRef, first: i32, last: Option<i32>, separators: impl Separators) -> Finished {
    let (list, rules) = (text.list(separators, env.meter()), &env.rules().text);
    let last = last.filter(|&last| last >= 0 || !rules.negative_range_end_is_open);
    let span = || {
        let first = usize::try_from(first).ok()?;
        let count = usize::try_from(last.unwrap_or(i32::MAX)).ok()?.checked_sub(first)? + 1;
        let mut span = list.span(list.start(first).ok()?, count);
        if rules.range_keeps_final_separator && span.end + 1 == text.len() {
            span.end += 1;
        }
        Some(span)
    };
    text.part(span().unwrap_or_default(), env)
}

fn set(env: &mut Env<Budget>, text: TextRef, index: i32, unit: &[u8], separators: impl Separators) -> Finished {
    /// A result of up to this length is built first and paid for afterwards, which is faster.
    const SMALL_BYTES: usize = 1024;
    let Ok(index) = usize::try_from(index) else {
        env.warn(DiagnosticKind::Arguments, format!("cannot set item {index} of a list: the first is 0"));
        return text.part(0..text.len(), env);
    };
    if text.len() + unit.len() <= SMALL_BYTES
        && let Some(span) = text.list(separators, env.meter()).find(index)
    {
        return Finished::joined([&text[..span.start], unit, &text[span.end..]], env);
    }
    let room = env.make_room(text.len() + unit.len());
    let replaced = room.and_then(|()| Ok(text.list(separators, env.meter()).replace(index, unit)?));
    Finished::of(replaced, env)
}

fn remove(env: &mut Env<Budget>, text: TextRef, index: i32, separators: impl Separators) -> Finished {
    let removes_final_separator = env.rules().text.removes_final_separator;
    match usize::try_from(index).ok().and_then(|index| text.list(separators, env.meter()).find(index)) {
        Some(span) if span.end < text.len() => Finished::joined([&text[..span.start], &text[span.end + 1..]], env),
        Some(span) if !span.is_empty() || removes_final_separator => text.part(0..span.start.saturating_sub(1), env),
        _ => text.part(0..text.len(), env),
    }
}

fn common_words(env: &mut Env<Budget>, a: Text, b: Text) -> Result<TextBuf> {
    /// The memory of a word in the map, which may have to grow.
    const WORD_BYTES: usize = 96;
    let [a, b] = [&a, &b].map(|text| List::new(text, WORDS, env.meter()));
    let (mut times, mut memory) = (foldhash::HashMap::<_, usize>::default(), env.meter().reserve(0)?);
    for word in b.iter() {
        *times.entry(word).or_default() += 1;
        memory.resize(times.len() * WORD_BYTES)?;
    }
    let common = a.iter().flat_map(|word| std::iter::repeat_n(word, times.get(word).copied().unwrap_or(0)));
    env.join(env.meter().each(common), b' ')
}
