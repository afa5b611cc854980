//! Turns the grammar's match into the syntax tree, and checks the rules that the grammar does not.
//!
//! The builder never stops. Where a part is missing, a fault has been recorded, and the builder
//! uses a placeholder or omits the statement.

mod expressions;
mod literals;
mod objects;
mod statements;

use std::borrow::Cow;

use crate::ast::{Block, Expr, ExprKind, Name, Scope, Span, Variable};
use crate::errors::{Fault, Problem};
use crate::matcher::{Nodes, Rule};
use crate::{Options, lossy_text, with_stack};

pub(crate) struct Builder<'s> {
    source: &'s [u8],
    /// The source, if it is valid UTF-8, so that names need no further check.
    text: Option<&'s str>,
    options: Options,
    pub(crate) faults: Vec<Fault>,
    /// The nesting level of the node being built.
    depth: usize,
    /// The deepest level in the operand being built, which grows when the operand is wrapped in another node.
    peak: usize,
    /// Statements that a `///` displaced from a body, to be placed after the statement being built.
    displaced: Block<'s>,
}

impl<'s> Builder<'s> {
    pub(crate) fn new(source: &'s [u8], text: Option<&'s str>, options: Options) -> Self {
        Self { source, text, options, faults: Vec::new(), depth: 0, peak: 0, displaced: Vec::new() }
    }

    pub(crate) fn placeholder(span: Span) -> Expr<'s> {
        let kind = ExprKind::Error;
        Expr { kind, span }
    }

    fn fault(&mut self, problem: Problem, span: Span) {
        self.faults.push(Fault { problem, span });
    }

    /// Runs `build` one level deeper, or returns `None` if that exceeds the nesting limit.
    fn nested<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.check_depth(self.depth + 1, span) {
            return None;
        }
        self.depth += 1;
        // Each stack check leaves room for several levels.
        let built = if self.depth % 4 == 1 { with_stack(|| build(self)) } else { build(self) };
        self.depth -= 1;
        Some(built)
    }

    /// Moves the operand built so far one level deeper. Returns whether it is still within the limit.
    fn wrap(&mut self, span: Span) -> bool {
        self.check_depth(self.peak + 1, span)
    }

    fn check_depth(&mut self, level: usize, span: Span) -> bool {
        let limit = self.options.max_nesting;
        if level > limit {
            self.fault(Problem::TooDeep(limit), span);
            return false;
        }
        self.peak = self.peak.max(level);
        true
    }

    fn bytes(&self, span: Span) -> &'s [u8] {
        &self.source[span.start as usize..span.end as usize]
    }

    fn word(&self, span: Span) -> Cow<'s, str> {
        match self.text {
            Some(text) => text[span.start as usize..span.end as usize].into(),
            None => lossy_text(self.bytes(span)),
        }
    }

    pub(crate) fn name_at(&self, span: Span) -> Name<'s> {
        let text = self.word(span);
        Name { text, span }
    }

    fn optional_name(&self, nodes: &mut Nodes<'_>, rule: Rule) -> Option<Name<'s>> {
        nodes.accept(rule).map(|node| self.name_at(node.span))
    }

    fn name(&self, nodes: &mut Nodes<'_>, rule: Rule) -> Name<'s> {
        self.name_at(nodes.accept(rule).map(|node| node.span).unwrap_or_default())
    }

    pub(crate) fn variable_at(&self, span: Span) -> Variable<'s> {
        let scope = match self.bytes(span) {
            [b'$', ..] => Scope::Global,
            _ => Scope::Local,
        };
        let start = span.start + 1;
        let text = self.word(Span { start, ..span });
        let name = Name { text, span };
        Variable { scope, name }
    }
}

/// Returns the span from the start of `first` to the end of `last`.
fn across(first: Span, last: Span) -> Span {
    let (start, end) = (first.start, last.end);
    Span { start, end }
}
