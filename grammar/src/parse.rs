//! The parser's entry points.

use crate::ast::{Block, Expr, Span};
use crate::comments::comments;
use crate::matcher::Entry;
use crate::reader::Reader;
use crate::recovery::{Damage, recover};
use crate::{Comment, Options, SyntaxError, errors};

/// The result of [`parse_until_error`].
#[derive(Clone, Debug, PartialEq)]
pub struct ValidPrefix<'s> {
    /// The complete top-level statements, up to the error if there is one.
    pub statements: Block<'s>,
    /// The first error.
    pub error: Option<SyntaxError>,
}

/// Parses a script as far as its first error.
pub fn parse_until_error(source: &[u8], options: Options) -> ValidPrefix<'_> {
    read_until_error(source, options, |_| {})
}

/// Parses a script as far as its first error, and passes the match of each statement before it to `matched`.
pub(crate) fn read_until_error(source: &[u8], options: Options, mut matched: impl FnMut(&[Entry])) -> ValidPrefix<'_> {
    let mut reader = Reader::new(source, options);
    let mut statements = Vec::new();
    loop {
        let complete = statements.len();
        let more = reader.statement(&mut statements);
        let error = reader.first_error();
        if error.is_some() {
            statements.truncate(complete);
        }
        if error.is_some() || !more {
            return ValidPrefix { statements, error };
        }
        matched(reader.matcher.entries());
    }
}

/// The result of [`parse`].
#[derive(Clone, Debug, PartialEq)]
pub struct Parsed<'s> {
    /// The tree. A missing or malformed expression is an [`ExprKind::Error`](crate::ast::ExprKind::Error).
    pub statements: Block<'s>,
    /// Every syntax error, in order, except those that an earlier error causes.
    pub errors: Vec<SyntaxError>,
    /// Every comment, in order.
    pub comments: Vec<Comment>,
    damage: Damage,
}

impl Parsed<'_> {
    /// Whether `span` overlaps code that a syntax error makes unreliable, which a tool should not
    /// lint or rewrite. The answer is always `false` for a script without errors.
    ///
    /// An error damages the whole function or top-level statement that contains it, even if
    /// [`errors`](Self::errors) omits the error or points elsewhere. The place that a reported
    /// error points at is damaged too. A package overlaps its functions, so ask about each function.
    pub fn is_damaged(&self, span: Span) -> bool {
        self.damage.overlaps(span)
    }
}

/// Parses a whole script. Parsing never fails: an error costs at most the function or top-level
/// statement that contains it, and a broken function keeps its name and parameters.
///
/// There are exceptions. An unclosed `/*` hides the rest of the script, and an unclosed quote
/// hides the rest of its line. Also, the end of a block with unbalanced braces is inferred from
/// indentation, so without indentation the top-level statements after it may count as part of it.
pub fn parse(source: &[u8], options: Options) -> Parsed<'_> {
    let comments = comments(source);
    // The errors come from the first pass, so that they agree with `parse_until_error`.
    let errors = match first_pass(source, options) {
        Ok(statements) => return Parsed { statements, errors: Vec::new(), comments, damage: Damage::default() },
        Err(errors) => errors,
    };
    let (statements, damaged) = recover(source, options);
    let damage = Damage::new(errors.iter().map(|error| error.span).chain(damaged));
    Parsed { statements, errors, comments, damage }
}

/// Returns the errors that [`parse`] reports, without the cost of collecting comments or of recovering a tree.
pub fn all_errors(source: &[u8], options: Options) -> Vec<SyntaxError> {
    first_pass(source, options).err().unwrap_or_default()
}

/// Reads a whole script once, and returns either its tree or its errors.
fn first_pass(source: &[u8], options: Options) -> Result<Block<'_>, Vec<SyntaxError>> {
    let mut reader = Reader::new(source, options);
    let mut statements = Vec::new();
    while reader.statement(&mut statements) {}
    let faults = reader.builder.faults;
    if faults.is_empty() {
        return Ok(statements);
    }
    drop(statements);
    Err(errors::explain(source, faults).collect())
}

/// Parses a source that is one expression, without a `;`.
pub fn parse_expression(source: &[u8], options: Options) -> Result<Expr<'_>, SyntaxError> {
    let mut reader = Reader::new(source, options);
    let expression = reader.expression();
    reader.first_error().map_or(Ok(expression), Err)
}
