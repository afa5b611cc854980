//! The formatter, which changes only the white space between tokens.
//!
//! `pieces` measures the author's layout, `roles` adds what the grammar knows about each token, `lines` decides where
//! lines start and what their indentation follows, `alignment` finds the author's tables, `columns` places every token,
//! and `write` produces the text.

mod alignment;
mod columns;
mod comment_lines;
mod lines;
mod pieces;
mod roles;
mod statement;
mod write;

use std::fmt;

use crate::{LineIndex, Options, SyntaxError, Token, all_errors, errors, tokens};
use pieces::Pieces;

/// The width of one level of indentation.
const INDENT: usize = 3;

/// The most times that a script is laid out. The formatter keeps alignment, and a new layout can align lines by
/// chance, so it lays out its own result until nothing changes.
const MAX_PASSES: usize = 8;

/// Why a script was not formatted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FormatError {
    /// The script has a syntax error.
    Syntax {
        /// The first error.
        error: SyntaxError,
        /// The error's line, counted from 1.
        line: u32,
    },
    /// The source is C#, which shares the extension `.cs`.
    CSharp,
    /// The result would not have the script's tokens and comments. This is a fault of the formatter.
    WouldChangeCode {
        /// The line of the first difference, counted from 1.
        line: u32,
    },
}

impl fmt::Display for FormatError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax { error, line } => write!(formatter, "syntax error on line {line}: {error}"),
            Self::CSharp => formatter.write_str(errors::LOOKS_LIKE_CSHARP),
            Self::WouldChangeCode { line } => {
                write!(formatter, "formatting would change the code on line {line}, which is a bug in tscript")
            }
        }
    }
}

impl std::error::Error for FormatError {}

/// Formats [decoded](crate::decode) source in the style of Torque's own scripts. Every token and comment keeps its
/// bytes and its order. `options` decide only what is a syntax error.
pub fn format(source: &[u8], options: Options) -> Result<Vec<u8>, FormatError> {
    if let Some(error) = all_errors(source, options).into_iter().next() {
        return Err(match error.message.as_str() {
            errors::LOOKS_LIKE_CSHARP => FormatError::CSharp,
            _ => FormatError::Syntax { line: LineIndex::new(source).line(error.span.start), error },
        });
    }
    let mut code = source.to_vec();
    for _ in 0..MAX_PASSES {
        let next = lay_out(&code, options);
        if next == code {
            break;
        }
        verify(source, &next)?;
        code = next;
    }
    Ok(code)
}

fn lay_out(source: &[u8], options: Options) -> Vec<u8> {
    let pieces = Pieces::new(source);
    let roles = roles::find(source, &pieces, options);
    let lines = lines::plan(&pieces, &roles);
    let spaces = columns::spaces(&pieces, &roles, &lines);
    write::write(&pieces, &lines, &spaces)
}

/// Checks that `formatted` has the tokens and comments of `source`.
fn verify(source: &[u8], formatted: &[u8]) -> Result<(), FormatError> {
    let mut after = tokens(formatted).map(|token| token.text(formatted));
    let differs = |token: &Token| after.next() != Some(token.text(source));
    let at = tokens(source).find(differs).map(|token| token.span.start);
    match at.or_else(|| after.next().map(|_| u32::MAX)) {
        Some(at) => Err(FormatError::WouldChangeCode { line: LineIndex::new(source).line(at) }),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_with_other_tokens_or_comments_is_refused() {
        let source = b"a();\n%b = - -1; // c\nd();";
        assert_eq!(verify(source, b"a ( ) ; %b=- -1;// c\r\n d();\n"), Ok(()));
        for (formatted, line) in [
            ("a(); %b = --1; // c\nd();", 2),
            ("a(); %b = - -1; // c d();", 2),
            ("a(); %b = - -1;\nd();", 2),
            ("a(); %b = - -1; // c\nd()", 3),
            ("a(); %b = - -1; // c\nd();;", 3),
        ] {
            assert_eq!(verify(source, formatted.as_bytes()), Err(FormatError::WouldChangeCode { line }), "{formatted}");
        }
    }
}
