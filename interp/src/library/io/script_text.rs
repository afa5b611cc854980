//! Names and values as script source that reads back the same, whatever bytes they hold.

use tscript_grammar::{ColorCodes, escape, is_identifier, is_keyword, is_variable_name};

use crate::Result;
use crate::runtime::{Env, Parts};

pub(super) fn quoted(text: &[u8], colors: ColorCodes) -> Vec<u8> {
    [b"\"", &*escape::encode(text, colors), b"\""].concat()
}

pub(super) fn is_word(name: &[u8]) -> bool {
    is_identifier(name) && !is_keyword(name)
}

/// An object's name, where a declaration takes an expression.
pub(super) fn word_or_quoted(name: &[u8], colors: ColorCodes) -> Vec<u8> {
    if name.is_empty() || is_word(name) { name.to_vec() } else { quoted(name, colors) }
}

/// What follows the `$` of a variable.
pub(super) fn variable(name: &[u8], colors: ColorCodes) -> Option<Vec<u8>> {
    let readable = name.iter().take_while(|&&byte| is_tail(byte) || byte == b':').count();
    split(name, readable, is_variable_name, colors)
}

/// A dynamic field. `is_builtin` tells the names that would reach a built-in field instead.
pub(super) fn field(name: &[u8], colors: ColorCodes, is_builtin: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
    let readable = name.iter().take_while(|&&byte| is_tail(byte)).count();
    split(name, readable, |stem| is_word(stem) && !is_builtin(stem), colors)
}

fn is_tail(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Arrays are names, so what cannot be written as a name can be an index: `$a["b c"]` is `$ab c`.
/// Only a name that does not start with a letter has no such form.
fn split(name: &[u8], readable: usize, is_stem: impl Fn(&[u8]) -> bool, colors: ColorCodes) -> Option<Vec<u8>> {
    if !is_identifier(name.get(..1)?) {
        return None;
    }
    // Past a few tries only a long run of colons is left to skip, and one letter will do.
    let length = (1..=readable).rev().take(64).chain([1]).find(|&length| is_stem(&name[..length]))?;
    Some(match name.split_at(length) {
        (stem, []) => stem.to_vec(),
        (stem, index) => [stem, b"[", &quoted(index, colors), b"]"].concat(),
    })
}

/// Pays for a piece of a script that is being written, which has `total` bytes with it.
pub(super) fn reserve_more(env: &mut Env<impl Parts>, piece: usize, total: usize) -> Result<()> {
    env.budget().check_length(total)?;
    env.budget().charge_steps(piece);
    env.budget().charge(piece);
    // The script so far is in no value, where measuring would find it.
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
