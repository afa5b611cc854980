//! Syntax errors. The grammar and the builder record terse [`Fault`]s; `messages` words them, and
//! `noise` leaves out those that only follow from an earlier one.

mod messages;
mod noise;

use std::fmt;

use crate::ast::Span;
use crate::layout::Layout;
use crate::matcher::Rule;

/// What is wrong with a script, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The cause, in a scripter's words.
    pub message: String,
    /// The place to point at. It is empty where something is missing.
    pub span: Span,
    /// What sort of error it is.
    pub kind: SyntaxErrorKind,
}

/// The sorts of [`SyntaxError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    /// The script is wrong.
    Invalid,
    /// The source ended inside a bracket or a comment, or before a body or an operand.
    /// More lines could complete it. A last statement that only lacks its `;` is `Invalid`.
    Incomplete,
    /// The script nests deeper than [`Options::max_nesting`](crate::Options::max_nesting).
    TooDeep,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for SyntaxError {}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault {
    pub(crate) problem: Problem,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Problem {
    /// One of the grammar's rules for mistakes matched inside `parent`.
    Grammar {
        rule: Rule,
        parent: Rule,
        parent_start: u32,
    },
    AssignsToWord,
    BadEscape,
    ChildOfDatablock,
    EmptyPackage,
    FieldAfterChild,
    FieldTypeAsValue,
    LabelAfterDefault,
    MisplacedList,
    NoBody,
    NoEffect,
    NoFirstCase,
    NotAssignable,
    NotOneClass,
    Nul,
    SecondSource,
    TooDeep(usize),
    /// pest ran out of stack in the statement after this place.
    TooDeepToMatch(usize),
    TooLong,
    UnnamedFunction,
}

impl Fault {
    fn rule(&self) -> Option<Rule> {
        match self.problem {
            Problem::Grammar { rule, .. } => Some(rule),
            _ => None,
        }
    }

    /// Of the faults at one token, the least vague is reported.
    fn vagueness(&self) -> u8 {
        match (self.problem, self.rule()) {
            (Problem::NoEffect | Problem::NoBody, _) => 2,
            (_, Some(Rule::stray | Rule::stray_brace)) => 3,
            _ => 1,
        }
    }

    /// Where a reader going from left to right would know of the fault.
    fn noticed_at(&self) -> u32 {
        match self.problem {
            Problem::NoEffect => self.span.end,
            _ => self.span.start,
        }
    }
}

/// The errors worth reporting, in order. The first fault is always one.
pub(crate) fn explain(source: &[u8], mut faults: Vec<Fault>) -> impl Iterator<Item = SyntaxError> {
    // What comes before a NUL is cut short, or is no text at all.
    if let Some(nul) = faults.iter().position(|fault| matches!(fault.problem, Problem::Nul)) {
        faults = vec![faults.swap_remove(nul)];
    }
    let layout = Layout::new(&source[..memchr::memchr(0, source).unwrap_or(source.len())]);
    faults.sort_by_cached_key(|fault| (layout.index_at(fault.noticed_at()), fault.vagueness()));
    let foreign = messages::csharp(&layout);
    if foreign.is_some() {
        faults.clear();
    }
    let mut filter = noise::Filter::default();
    faults.retain(|fault| filter.admits(fault, &layout));
    let explain = move |fault| messages::explain(&fault, &layout);
    foreign.into_iter().chain(faults.into_iter().map(explain))
}
