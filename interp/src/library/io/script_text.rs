//! Formatting of names and values as script source that parses back to the same bytes.

use tscript_grammar::{ColorCodes, escape, is_identifier, is_keyword, is_variable_name};

use crate::Result;
use crate::runtime::{Env, Parts};

pub(super) fn quoted(text: &[u8], colors: ColorCodes) -> Vec<u8> {
    [b"\"", &*escape::encode(text, colors), b"\""].concat()
}

pub(super) fn is_word(name: &[u8]) -> bool {
    is_identifier(name) && !is_keyword(name)
}

/// Formats an object's name for a declaration, quoting it unless it is a plain identifier.
pub(super) fn word_or_quoted(name: &[u8], colors: ColorCodes) -> Vec<u8> {
    if name.is_empty() || is_word(name) { name.to_vec() } else { quoted(name, colors) }
}

/// Formats a variable's name without its `$`. Returns `None` if the name cannot be written in source.
pub(super) fn variable(name: &[u8], colors: ColorCodes) -> Option<Vec<u8>> {
    let readable = name.iter().take_while(|&&byte| is_name_byte(byte) || byte == b':').count();
    stem_and_index(name, readable, is_variable_name, colors)
}

/// Formats the name of a dynamic field. `is_builtin` identifies the names that would refer to a built-in field instead.
pub(super) fn field(name: &[u8], colors: ColorCodes, is_builtin: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
    let readable = name.iter().take_while(|&&byte| is_name_byte(byte)).count();
    stem_and_index(name, readable, |stem| is_word(stem) && !is_builtin(stem), colors)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Writes a name as a stem and, if needed, a quoted index. An index is only a suffix of the name, so `$a["b c"]` is the
/// variable `$ab c`. Returns `None` for a name that does not start as an identifier does.
fn stem_and_index(
    name: &[u8],
    readable: usize,
    is_stem: impl Fn(&[u8]) -> bool,
    colors: ColorCodes,
) -> Option<Vec<u8>> {
    if !is_identifier(name.get(..1)?) {
        return None;
    }
    // If 64 tries fail, only a long run of colons remains to skip, and a one-letter stem works.
    let length = (1..=readable).rev().take(64).chain([1]).find(|&length| is_stem(&name[..length]))?;
    Some(match name.split_at(length) {
        (stem, []) => stem.to_vec(),
        (stem, index) => [stem, b"[", &quoted(index, colors), b"]"].concat(),
    })
}

/// Charges the budget for adding `piece` bytes to a generated script, which then has `total` bytes.
pub(super) fn reserve_more(env: &mut Env<impl Parts>, piece: usize, total: usize) -> Result<()> {
    env.budget().check_length(total)?;
    env.budget().charge_steps(piece);
    env.budget().charge(piece);
    // The unfinished script is not stored in a value, so measuring memory would not count it.
    if env.budget().must_measure() { env.measure(total) } else { Ok(()) }
}

/// Checks the limits before these texts are quoted and added to a script of `so_far` bytes.
pub(super) fn reserve_quoted(env: &mut Env<impl Parts>, texts: &[&[u8]], so_far: usize) -> Result<()> {
    const COPIES: usize = 2;
    const LONGEST_ESCAPE: usize = 4;
    let width = |&byte: &u8| if byte.is_ascii_control() || b"\\\"'".contains(&byte) { LONGEST_ESCAPE } else { 1 };
    let bytes = texts.iter().copied().flatten().map(width).sum::<usize>().saturating_mul(COPIES);
    reserve_more(env, bytes, so_far.saturating_add(bytes))
}
