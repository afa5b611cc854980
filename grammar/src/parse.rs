//! The parser's entry points.

use std::borrow::Cow;

use crate::ast::{Block, Expr, Span};
use crate::build::Builder;
use crate::errors::{self, Fault, Problem};
use crate::matcher::{Matcher, Rule};
use crate::source::offset;
use crate::{Options, SyntaxError};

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
    }
}

/// The result of [`parse`].
#[derive(Clone, Debug, PartialEq)]
pub struct Parsed<'s> {
    /// The tree. Where an expression is missing or malformed, it has an [`ExprKind::Error`](crate::ast::ExprKind::Error).
    pub statements: Block<'s>,
    /// Every syntax error, in order, without those that only follow from an earlier one.
    pub errors: Vec<SyntaxError>,
}

/// Parses a whole script. Parsing never fails: a script with errors still gives a tree.
pub fn parse(source: &[u8], options: Options) -> Parsed<'_> {
    let mut reader = Reader::new(source, options);
    let mut statements = Vec::new();
    while reader.statement(&mut statements) {}
    let faults = reader.builder.faults;
    let errors = if faults.is_empty() { Vec::new() } else { errors::explain(source, faults).collect() };
    Parsed { statements, errors }
}

/// Parses a source that is one expression, without a `;`.
pub fn parse_expression(source: &[u8], options: Options) -> Result<Expr<'_>, SyntaxError> {
    let mut reader = Reader::new(source, options);
    let expression = reader.expression();
    reader.first_error().map_or(Ok(expression), Err)
}

/// Reads one top-level statement at a time, so that pest's token queue stays small.
struct Reader<'s> {
    source: &'s [u8],
    /// What pest reads: the source up to any NUL, with the same offsets, as valid UTF-8 with no lone CR.
    text: Cow<'s, str>,
    position: usize,
    max_nesting: usize,
    matcher: Matcher,
    builder: Builder<'s>,
}

impl<'s> Reader<'s> {
    fn new(source: &'s [u8], options: Options) -> Self {
        let addressable = &source[..source.len().min(u32::MAX as usize)];
        let readable = &source[..memchr::memchr(0, addressable).unwrap_or(addressable.len())];
        let valid = str::from_utf8(readable).ok();
        // Like the byte that it hides, a `#` can only stand in a literal or a comment.
        let mask = |&byte: &u8| if byte.is_ascii() { byte as char } else { '#' };
        let mut text = valid.map_or_else(|| readable.iter().map(mask).collect(), Cow::Borrowed);
        if memchr::memchr_iter(b'\r', readable).any(|at| readable.get(at + 1) != Some(&b'\n')) {
            text = text.replace('\r', "\n").into();
        }
        Self {
            source,
            text,
            position: 0,
            max_nesting: options.max_nesting,
            matcher: Matcher::default(),
            builder: Builder::new(source, valid, options),
        }
    }

    /// Reads the next statement into `out`. Returns whether there may be more.
    fn statement(&mut self, out: &mut Block<'s>) -> bool {
        if self.text[self.position..].trim_ascii_start().is_empty() {
            self.check_end();
            return false;
        }
        let (input, faults) = ((&*self.text, self.position), &mut self.builder.faults);
        let Some(unit) = self.matcher.run(Rule::unit, input, self.max_nesting, faults) else {
            self.too_deep();
            return false;
        };
        self.position = unit.span.end as usize;
        self.builder.statements(unit.children, out);
        true
    }

    fn expression(&mut self) -> Expr<'s> {
        let (input, faults) = ((&*self.text, 0), &mut self.builder.faults);
        let rule = Rule::only_expression;
        let expression = match self.matcher.run(rule, input, self.max_nesting, faults) {
            Some(mut only) => self.builder.value(&mut only.children),
            None => {
                self.too_deep();
                Builder::placeholder(Span::default())
            }
        };
        self.check_end();
        expression
    }

    fn too_deep(&mut self) {
        let problem = Problem::TooDeepToMatch(self.max_nesting);
        self.fault_at(self.position, problem);
    }

    fn check_end(&mut self) {
        match self.source.get(self.text.len()) {
            None => {}
            Some(0) => self.fault_at(self.text.len(), Problem::Nul),
            Some(_) => self.fault_at(0, Problem::TooLong),
        }
    }

    fn fault_at(&mut self, position: usize, problem: Problem) {
        let (start, end) = (offset(position), offset(position + 1));
        let span = Span { start, end };
        self.builder.faults.push(Fault { problem, span });
    }

    fn first_error(&mut self) -> Option<SyntaxError> {
        if self.builder.faults.is_empty() {
            return None;
        }
        self.check_end();
        let faults = std::mem::take(&mut self.builder.faults);
        errors::explain(self.source, faults).next()
    }
}
