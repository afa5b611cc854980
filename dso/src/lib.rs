//! Compiled scripts (`.dso` files) back to syntax trees.
//!
//! An engine's compiler writes each tree in postfix order and does not optimise, so one pass over
//! the code finds the tree again. `format` says what the numbers of each version mean, `code`
//! takes a file apart, and `tree` runs the instructions on pieces of syntax instead of values.
//!
//! There is no source for a span to point into: both of its ends are the line that the file
//! records, or 0 where it records none.
//!
//! This crate is internal to `tscript` and makes no promise of stability.

mod code;
mod error;
mod format;
mod literals;
mod names;
#[cfg(test)]
mod tests;
mod tidy;
mod tree;

use tscript_engines::{Engine, Rules, dso_version};
use tscript_grammar::ast::Block;

pub use error::{DsoError, Fault};
use format::Format;

/// What an engine adds to the name of a script that it compiles.
pub const ENDING: &str = ".dso";

/// Starts the copy of a source that `compile` leaves in place of bytecode. It adds no line.
pub const COPY_MARK: &[u8] = b"/* copied by tscript */ ";

/// `a.cs` for `a.cs.dso`.
pub fn source_path(path: &str) -> Option<&str> {
    let (source, ending) = path.split_at_checked(path.len().checked_sub(ENDING.len())?)?;
    ending.eq_ignore_ascii_case(ENDING).then_some(source)
}

/// Whether a file is meant to hold an engine's bytecode. No script starts as a known format does.
pub fn is_compiled(path: &str, bytes: &[u8]) -> bool {
    source_path(path).is_some() && !bytes.starts_with(COPY_MARK) || format(bytes).is_ok()
}

/// The format of a DSO, if it is one that can be read.
fn format(bytes: &[u8]) -> Result<&'static Format, DsoError> {
    match dso_version(bytes) {
        Some(version) => Format::of(version).ok_or(DsoError::UnknownVersion(version)),
        None if bytes.is_empty() => Err(DsoError::Empty),
        None => Err(DsoError::NotCompiled),
    }
}

/// The statements of a DSO, as a tree of at most `max_nesting` levels.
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
    let options = Rules::of(Engine::of_dso(compiled).unwrap_or_default()).syntax.options();
    Ok(tscript_grammar::print(&read(compiled, options.max_nesting)?, options.colors))
}
