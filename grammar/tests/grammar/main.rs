//! Tests of the parser, the printer and the formatter, through the crate's public API.

mod errors;
mod format;
mod format_comments;
mod lexical;
mod limits;
mod properties;
mod recovery;
mod syntax;

use tscript_grammar::ast::Stmt;
use tscript_grammar::{Options, parse_until_error};

/// Returns the tree as text, without its spans.
fn shape(statements: &[Stmt<'_>]) -> String {
    let text = format!("{statements:?}");
    let pieces = text.split("Span { start: ").enumerate();
    pieces
        .map(|(index, piece)| match piece.split_once('}') {
            Some((_, rest)) if index > 0 => rest,
            _ => piece,
        })
        .collect()
}

#[track_caller]
fn parsed(source: &str, options: Options) -> Vec<Stmt<'_>> {
    let parsed = parse_until_error(source.as_bytes(), options);
    assert_eq!(parsed.error, None, "{source}");
    parsed.statements
}
