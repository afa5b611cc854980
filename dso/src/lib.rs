//! Reads compiled scripts (`.dso` files) into syntax trees.
//!
//! An engine's compiler writes each tree in postfix order and hardly optimises, so a pass over the code recovers the
//! tree. `format` describes each version of the format, `code` parses a file into instructions and tables, and `tree`
//! executes the instructions symbolically, on syntax nodes instead of values.
//!
//! A span has no source to point into, so both of its ends hold the line number that the file records, or 0 if the file
//! records none.
//!
//! This crate is internal to `tscript` and makes no promise of stability.

mod code;
mod error;
mod folding;
mod format;
mod input;
mod literals;
mod names;
mod resugar;
#[cfg(test)]
mod tests;
mod tree;

use tscript_engines::dso_version;
use tscript_grammar::ast::Block;

pub use error::{DsoError, Fault};
use format::Format;

/// The suffix that an engine adds to the name of a script that it compiles.
const ENDING: &str = ".dso";

/// The prefix of the copy of the source that the `compile` built-in writes in place of bytecode. The prefix has no
/// newline, so line numbers are unchanged.
pub const COPY_MARK: &[u8] = b"/* copied by tscript */ ";

/// Returns the path of a DSO's source, such as `a.cs` for `a.cs.dso`, or `None` for any other path.
pub fn source_path(path: &str) -> Option<&str> {
    let (source, ending) = path.split_at_checked(path.len().checked_sub(ENDING.len())?)?;
    ending.eq_ignore_ascii_case(ENDING).then_some(source)
}

/// Returns the paths that `exec` tries for `path`, in order: the path itself, then the path with each of the
/// `extensions` added, and then the compiled copy of each of those.
pub fn script_candidates<'e>(
    path: &str,
    extensions: impl Iterator<Item = &'e str> + Clone,
) -> impl Iterator<Item = String> {
    let extended = extensions.map(move |extension| format!("{path}.{extension}"));
    let sources = std::iter::once(path.to_owned()).chain(extended);
    sources.clone().chain(sources.map(|source| source + ENDING))
}

/// Returns whether a file is meant to hold an engine's bytecode, judging by its name and its first bytes. No valid
/// script starts with the number of a known format.
pub fn is_compiled(path: &str, bytes: &[u8]) -> bool {
    source_path(path).is_some() && !bytes.starts_with(COPY_MARK) || format(bytes).is_ok()
}

/// Returns the format of a DSO, if that format is supported.
fn format(bytes: &[u8]) -> Result<&'static Format, DsoError> {
    match dso_version(bytes) {
        Some(version) => Format::of(version).ok_or(DsoError::UnknownVersion(version)),
        None if bytes.is_empty() => Err(DsoError::Empty),
        None => Err(DsoError::NotCompiled),
    }
}

/// Returns the statements of a DSO, as a tree of at most `max_nesting` levels.
pub fn read(bytes: &[u8], max_nesting: usize) -> Result<Block<'_>, DsoError> {
    let format = format(bytes)?;
    code::Code::read(bytes, format)
        .and_then(|code| tree::build(&code, max_nesting))
        .map_err(|fault| DsoError::Unreadable(format.version, fault))
}

/// Returns the source of a compiled script, written for the engine that compiled it.
pub fn decompile(compiled: &[u8]) -> Result<Vec<u8>, DsoError> {
    if let Some(source) = compiled.strip_prefix(COPY_MARK) {
        return Ok(source.to_vec());
    }
    let options = format(compiled)?.rules().syntax.options();
    Ok(tscript_grammar::print(&read(compiled, options.max_nesting)?, options.colors))
}
