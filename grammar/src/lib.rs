//! Parses TorqueScript source into a syntax tree, prints a tree as source, and formats source.
//!
//! `torquescript.pest` matches one top-level statement at a time, `build` turns the match into
//! the [`ast`], and `errors` writes the error messages. For a script with errors, `recovery` builds
//! a tree in which each error affects only its own function or statement.
//!
//! This crate is internal to `tscript` and makes no promise of stability.

pub mod ast;
pub mod escape;
pub mod visit;

mod build;
mod comments;
mod encoding;
mod errors;
mod format;
mod layout;
mod matcher;
mod operators;
mod options;
mod parse;
mod print;
mod reader;
mod recovery;
mod scan;
mod shapes;
mod source;
mod words;

pub use comments::{Comment, CommentKind};
pub use encoding::{Encoding, decode, encode_like, lossy_text};
pub use errors::{SyntaxError, SyntaxErrorKind};
pub use format::{FormatError, format};
pub use options::{ColorCodes, DocComments, Keywords, Options};
pub use parse::{Parsed, ValidPrefix, all_errors, parse, parse_expression, parse_until_error};
pub use print::{print, print_expression};
pub use scan::{Token, TokenKind, tokens};
pub use shapes::ShapeCache;
pub use source::LineIndex;
pub use words::{is_identifier, is_keyword, is_variable_name};

/// Runs one level of a recursion over a tree, on a new stack if the current stack is nearly used up.
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, level)
}
