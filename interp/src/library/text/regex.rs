//! Marble Blast Ultra's regular expressions.
//!
//! The matcher takes time in proportion to the text and the pattern, so that a search can be paid for in advance. That
//! rules out back-references and look-ahead. It matches characters, so each byte is given to it as a Latin-1 character.

use regex_lite::{Captures, Regex, RegexBuilder};
use tscript_sim::{Reservation, Text, TextBuf};

use super::recode::{latin1_to_utf8, utf8_to_latin1};
use crate::diagnostic::abbreviated;
use crate::library::Library;
use crate::library::array::add_entry;
use crate::runtime::{Budget, Env, Heap, Parts, Reference};
use crate::{DiagnosticKind, Result};

/// The bounds on a compiled pattern's size that are tried in turn. The first that fits sets the price of a search.
const COMPILED_BYTES: [usize; 5] = [1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18];
/// How much of a compiled pattern can be run on one byte of text for a step.
const COMPILED_BYTES_PER_STEP: usize = 512;
/// The memory that parsing takes for each byte of a pattern.
const PARSED_BYTES: usize = 128;

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "regexMatch(text, pattern, groups)",
        "Returns whether the whole text matches a regular expression, which cannot use back-references or \
         look-ahead. Adds the match and each of its groups as entries to the ArrayObject `groups`.",
        is_match,
    );
    lib.function(
        "regexReplace(text, pattern, replacement)",
        "Returns the text with each match of a regular expression replaced. In `replacement`, `$&` stands for \
         the match, `$1` to `$99` for its groups, and `$$` for `$`.",
        replace,
    );
}

struct Pattern {
    regex: Regex,
    steps_per_byte: u64,
    _memory: Reservation,
}

impl Pattern {
    /// Compiles a pattern. Warns and returns `None` if it is invalid or too large.
    fn compile(env: &mut Env<impl Parts>, pattern: &[u8]) -> Result<Option<Pattern>> {
        let source = latin1_to_utf8(env, pattern)?;
        let mut problem = String::new();
        for size in COMPILED_BYTES {
            let mut memory = env.reserve(size.saturating_add(PARSED_BYTES.saturating_mul(source.len())))?;
            match RegexBuilder::new(as_str(&source)).size_limit(size).build() {
                Ok(regex) => {
                    // A search keeps the offsets of every group for every state.
                    let size = size.saturating_mul(regex.captures_len());
                    memory.resize(size.saturating_mul(2))?;
                    let steps_per_byte = (size / COMPILED_BYTES_PER_STEP) as u64;
                    return Ok(Some(Pattern { regex, steps_per_byte, _memory: memory }));
                }
                Err(error) => problem = error.to_string(),
            }
        }
        let message = format!("cannot use the regular expression `{}`: {problem}", abbreviated(pattern));
        env.warn(DiagnosticKind::Arguments, message);
        Ok(None)
    }

    /// Finds the first match at or after an offset. Even an early match may need a look at all the remaining text.
    fn search<'t>(&self, env: &Env<impl Parts>, text: &'t str, from: usize) -> Result<Option<Captures<'t>>> {
        env.meter().spend(self.steps_per_byte.saturating_mul((text.len() - from + 1) as u64))?;
        Ok(self.regex.captures_at(text, from))
    }
}

/// Views the result of [`latin1_to_utf8`], which is always valid, as a `str`.
fn as_str(utf8: &[u8]) -> &str {
    str::from_utf8(utf8).unwrap_or_default()
}

fn is_match(env: &mut Env<Heap>, text: Text, pattern: Text, groups: Option<Reference>) -> Result<bool> {
    // The pattern is checked alone first, because the brackets around it could complete an unbalanced one.
    if Pattern::compile(env, &pattern)?.is_none() {
        return Ok(false);
    }
    let Some(whole) = Pattern::compile(env, &[b"^(?:", &pattern[..], b")$"].concat())? else { return Ok(false) };
    let text = latin1_to_utf8(env, &text)?;
    let Some(captures) = whole.search(env, as_str(&text), 0)? else { return Ok(false) };
    if let Some(Reference(Some(array))) = groups {
        for group in captures.iter().map(|group| group.map_or("", |group| group.as_str())) {
            env.make_room(group.len())?;
            add_entry(env, array, utf8_to_latin1(group.as_bytes()))?;
        }
    }
    Ok(true)
}

fn replace(env: &mut Env<Budget>, original: Text, pattern: Text, replacement: Text) -> Result<Text> {
    let Some(pattern) = Pattern::compile(env, &pattern)? else { return Ok(original) };
    let (text, replacement) = (latin1_to_utf8(env, &original)?, latin1_to_utf8(env, &replacement)?);
    let (text, mut replaced) = (as_str(&text), TextBuf::new(env.meter()));
    let (mut copied, mut from) = (0, 0);
    while let Some(captures) = pattern.search(env, text, from)? {
        let Some(found) = captures.get(0) else { break };
        replaced.put(&text.as_bytes()[copied..found.start()])?;
        env.meter().spend(replacement.len() as u64 / 4)?;
        expand(&mut replaced, &replacement, &captures, [&text[..found.start()], &text[found.end()..]])?;
        (copied, from) = (found.end(), found.end());
        if found.is_empty() {
            let Some(next) = text[from..].chars().next() else { break };
            from += next.len_utf8();
        }
    }
    replaced.put(&text.as_bytes()[copied..])?;
    let _copy = env.reserve(replaced.len())?;
    Ok(utf8_to_latin1(&replaced))
}

/// Appends a replacement with its `$` sequences expanded, as ECMAScript defines them.
fn expand(out: &mut TextBuf, mut replacement: &[u8], captures: &Captures, [before, after]: [&str; 2]) -> Result<()> {
    let group = |index: u8| captures.get(index.into()).map_or("", |group| group.as_str()).as_bytes();
    loop {
        let (piece, length): (&[u8], _) = match replacement {
            [] => return Ok(()),
            [b'$', b'$', ..] => (b"$", 2),
            [b'$', b'&', ..] => (group(0), 2),
            [b'$', b'`', ..] => (before.as_bytes(), 2),
            [b'$', b'\'', ..] => (after.as_bytes(), 2),
            [b'$', tens @ b'0'..=b'9', ones @ b'0'..=b'9', ..] => (group((tens - b'0') * 10 + (ones - b'0')), 3),
            [b'$', digit @ b'0'..=b'9', ..] => (group(digit - b'0'), 2),
            _ => (&replacement[..1], 1),
        };
        out.put(piece)?;
        replacement = &replacement[length..];
    }
}
