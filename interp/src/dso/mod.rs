//! Compiled scripts (`.dso` files) back to syntax trees.
//!
//! An engine's compiler writes each tree in postfix order and does not optimise, so one pass over
//! the code finds the tree again. [`format`] says what the numbers of each version mean, [`code`]
//! takes a file apart, and [`tree`] runs the instructions on pieces of syntax instead of values.
//!
//! There is no source for a span to point into: both of its ends are the line that the file
//! records, or 0 where it records none.

mod code;
mod error;
mod format;
mod literals;
mod names;
#[cfg(test)]
mod tests;
mod tidy;
mod tree;

use tscript_grammar::ast::Block;

pub(crate) use error::DsoError;
pub(crate) use format::Format;

/// What an engine adds to the name of a script that it compiles.
pub(crate) const ENDING: &str = ".dso";

/// Starts the copy of a source that `compile` leaves in place of bytecode. It adds no line.
pub(crate) const COPY_MARK: &[u8] = b"/* copied by tscript */ ";

/// `a.cs` for `a.cs.dso`.
pub(crate) fn source_path(path: &str) -> Option<&str> {
    let (source, ending) = path.split_at_checked(path.len().checked_sub(ENDING.len())?)?;
    ending.eq_ignore_ascii_case(ENDING).then_some(source)
}

/// Whether a file is meant to hold an engine's bytecode. No script starts as a known format does.
pub(crate) fn is_compiled(path: &str, bytes: &[u8]) -> bool {
    source_path(path).is_some() && !bytes.starts_with(COPY_MARK) || format(bytes).is_ok()
}

/// The format number that `bytes` start with, if they start as a DSO does.
fn version(bytes: &[u8]) -> Option<u32> {
    let version = u32::from_le_bytes(*bytes.first_chunk()?);
    (1..=u16::MAX.into()).contains(&version).then_some(version)
}

/// The format of a DSO, if it is one that can be read.
pub(crate) fn format(bytes: &[u8]) -> Result<&'static Format, DsoError> {
    match version(bytes) {
        Some(version) => Format::of(version).ok_or(DsoError::UnknownVersion(version)),
        None if bytes.is_empty() => Err(DsoError::Empty),
        None => Err(DsoError::NotCompiled),
    }
}

/// The statements of a DSO, as a tree of at most `max_nesting` levels.
pub(crate) fn read(bytes: &[u8], max_nesting: usize) -> Result<Block<'_>, DsoError> {
    let format = format(bytes)?;
    code::Code::read(bytes, format)
        .and_then(|code| tree::build(&code, max_nesting))
        .map_err(|fault| DsoError::Unreadable(format.version, fault))
}
