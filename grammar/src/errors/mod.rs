//! Syntax errors. The grammar and the builder record each as a compact [`Fault`]. `messages`
//! writes the text, and `cascade` suppresses the faults that an earlier fault causes.

mod cascade;
mod messages;

use std::fmt;

use crate::ast::Span;
use crate::layout::Layout;
use crate::matcher::Rule;

pub(crate) const LOOKS_LIKE_CSHARP: &str = "this looks like C#, not TorqueScript";

/// What is wrong with a script, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The cause, worded for the author of the script.
    pub message: String,
    /// The place to point at. The span is empty where something is missing.
    pub span: Span,
    /// The kind of error.
    pub kind: SyntaxErrorKind,
}

/// The kinds of [`SyntaxError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    /// The script is wrong.
    Invalid,
    /// The source ended inside a bracket or a comment, or before a body or an operand.
    /// More lines could complete the source. A last statement that only lacks its `;` is `Invalid`.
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

/// A syntax error before it has a message.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault {
    pub(crate) problem: Problem,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Problem {
    /// An error rule of the grammar matched inside `parent`.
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
    /// pest ran out of stack in the statement that follows the fault's position.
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

    /// Ranks the faults at one token. Only the least vague is reported.
    fn vagueness(&self) -> u8 {
        match (self.problem, self.rule()) {
            (Problem::NoEffect | Problem::NoBody, _) => 2,
            (_, Some(Rule::stray | Rule::stray_brace)) => 3,
            _ => 1,
        }
    }

    /// Returns the offset at which a left-to-right parser would detect the fault.
    fn detected_at(&self) -> u32 {
        match self.problem {
            Problem::NoEffect => self.span.end,
            _ => self.span.start,
        }
    }
}

/// Returns the errors worth reporting, in order. The first fault is always reported.
pub(crate) fn explain(source: &[u8], mut faults: Vec<Fault>) -> impl Iterator<Item = SyntaxError> {
    // The text before a NUL is truncated or binary, so its other faults mean nothing.
    if let Some(nul) = faults.iter().position(|fault| matches!(fault.problem, Problem::Nul)) {
        faults = vec![faults.swap_remove(nul)];
    }
    let layout = Layout::new(&source[..memchr::memchr(0, source).unwrap_or(source.len())]);
    faults.sort_by_cached_key(|fault| (layout.index_at(fault.detected_at()), fault.vagueness()));
    let csharp_error = messages::csharp(&layout);
    if csharp_error.is_some() {
        faults.clear();
    }
    let mut filter = cascade::Filter::default();
    faults.retain(|fault| filter.should_report(fault, &layout));
    let explain = move |fault| messages::explain(&fault, &layout);
    csharp_error.into_iter().chain(faults.into_iter().map(explain))
}
