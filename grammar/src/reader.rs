//! Feeds the grammar's matches to the builder.

use std::borrow::Cow;

use crate::ast::{Block, Expr, Span};
use crate::build::Builder;
use crate::errors::{self, Fault, Problem};
use crate::matcher::{Input, Matcher, Rule};
use crate::source::offset;
use crate::{Options, SyntaxError};

/// Reads one top-level statement at a time, so that pest's token queue stays small.
pub(crate) struct Reader<'s> {
    source: &'s [u8],
    /// The [`Input::text`] of the part of the source that is read.
    text: Cow<'s, str>,
    position: usize,
    max_nesting: usize,
    pub(crate) matcher: Matcher,
    pub(crate) builder: Builder<'s>,
}

impl<'s> Reader<'s> {
    /// Returns a reader that stops at the first NUL.
    pub(crate) fn new(source: &'s [u8], options: Options) -> Self {
        Self::with_length(source, memchr::memchr(0, source).unwrap_or(source.len()), options)
    }

    /// Returns a reader that treats a NUL like any other unknown character.
    pub(crate) fn including_nuls(source: &'s [u8], options: Options) -> Self {
        Self::with_length(source, source.len(), options)
    }

    fn with_length(source: &'s [u8], length: usize, options: Options) -> Self {
        let Input { text, valid } = Input::new(&source[..length]);
        Self {
            source,
            text,
            position: 0,
            max_nesting: options.max_nesting,
            matcher: Matcher::default(),
            builder: Builder::new(source, valid, options),
        }
    }

    /// Returns the part of the source that is read.
    pub(crate) fn readable(&self) -> &'s [u8] {
        &self.source[..self.text.len()]
    }

    /// Reads the next statement into `out`. Returns whether there may be more.
    pub(crate) fn statement(&mut self, out: &mut Block<'s>) -> bool {
        if self.text[self.position..].trim_ascii_start().is_empty() {
            self.check_end();
            return false;
        }
        let (input, faults) = ((&*self.text, self.position), &mut self.builder.faults);
        let Some(unit) = self.matcher.run(Rule::unit, input, self.max_nesting, faults) else {
            self.report_too_deep();
            return false;
        };
        self.position = unit.span.end as usize;
        self.builder.statements(unit.children, out);
        true
    }

    /// Reads the first statement in `span` into `out`, as if the source ended where the span does.
    /// Returns the statement's end and whether it has faults, or `None` if it is too deep to match.
    pub(crate) fn statement_within(&mut self, span: Span, out: &mut Block<'s>) -> Option<(u32, bool)> {
        let input = (&self.text[..span.end as usize], span.start as usize);
        self.builder.faults.clear();
        let unit = self.matcher.run(Rule::unit, input, self.max_nesting, &mut self.builder.faults)?;
        self.builder.statements(unit.children, out);
        Some((unit.span.end, !self.builder.faults.is_empty()))
    }

    pub(crate) fn expression(&mut self) -> Expr<'s> {
        let (input, faults) = ((&*self.text, 0), &mut self.builder.faults);
        let rule = Rule::only_expression;
        let expression = match self.matcher.run(rule, input, self.max_nesting, faults) {
            Some(mut only) => self.builder.value(&mut only.children),
            None => {
                self.report_too_deep();
                Builder::placeholder(Span::default())
            }
        };
        self.check_end();
        expression
    }

    fn report_too_deep(&mut self) {
        let problem = Problem::TooDeepToMatch(self.max_nesting);
        self.fault_at(self.position, problem);
    }

    /// Records a fault if a NUL or the size limit cut the source short.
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

    pub(crate) fn first_error(&mut self) -> Option<SyntaxError> {
        if self.builder.faults.is_empty() {
            return None;
        }
        self.check_end();
        let faults = std::mem::take(&mut self.builder.faults);
        errors::explain(self.source, faults).next()
    }
}
