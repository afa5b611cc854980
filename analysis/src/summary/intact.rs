//! Tells which statements are as their author wrote them, in a function that has a syntax error elsewhere.

use std::collections::HashSet;

use tscript_grammar::ast::Span;
use tscript_grammar::{Options, TokenKind, parse_until_error, tokens};

/// How many times over a source may be parsed again. Each damaged statement around an error takes one parse.
const MAX_PASSES: usize = 4;

pub(super) struct IntactTest<'s> {
    source: &'s [u8],
    /// The offsets of the tokens that follow `;`, `{` or `}`. A statement that starts elsewhere may be a fragment.
    boundaries: HashSet<u32>,
    /// How many more bytes may be parsed.
    budget: usize,
}

impl<'s> IntactTest<'s> {
    pub(super) fn new(source: &'s [u8]) -> Self {
        let code = tokens(source).filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment));
        let mut follows_end = true;
        let starts =
            code.filter(|token| std::mem::replace(&mut follows_end, matches!(token.text(source), b";" | b"{" | b"}")));
        Self { source, boundaries: starts.map(|token| token.span.start).collect(), budget: MAX_PASSES * source.len() }
    }

    /// Returns whether the text of a statement is whole, and valid on its own.
    pub(super) fn passes(&mut self, statement: Span) -> bool {
        let text = self.source.get(statement.start as usize..statement.end as usize);
        let Some(text) = text.filter(|text| self.boundaries.contains(&statement.start) && text.len() <= self.budget)
        else {
            return false;
        };
        self.budget -= text.len();
        parse_until_error(text, Options::default()).error.is_none()
    }
}
