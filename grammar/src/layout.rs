//! The tokens of a source with their lines, indentation and brackets.

use std::ops::Range;

use crate::ast::Span;
use crate::source::offset;
use crate::{LineIndex, TokenKind, tokens};

const TAB_WIDTH: usize = 4;

/// A token other than a comment, or the end of the source.
#[derive(Clone, Copy)]
pub(crate) struct Item<'s> {
    /// `None` at the end of the source.
    pub(crate) kind: Option<TokenKind>,
    pub(crate) text: &'s [u8],
    pub(crate) span: Span,
    pub(crate) starts_line: bool,
    /// The white space at the start of the token's line.
    pub(crate) indent: &'s [u8],
    /// The width of `indent`.
    pub(crate) indent_width: usize,
    /// For a bracket, the index of the matching bracket.
    pub(crate) partner: Option<usize>,
}

impl Item<'_> {
    /// Whether a declaration starts here, at the left margin.
    pub(crate) fn starts_declaration(&self) -> bool {
        self.starts_line
            && self.indent.is_empty()
            && matches!(self.text, b"function" | b"package" | b"datablock" | b"singleton")
    }

    /// Whether the token starts a line that is indented no further than `margin`.
    pub(crate) fn is_at_margin(&self, margin: usize) -> bool {
        self.starts_line && self.indent_width <= margin
    }

    /// Whether a new statement can follow the token.
    pub(crate) fn is_statement_boundary(&self) -> bool {
        matches!(self.text, b";" | b"{" | b"}")
    }

    /// Whether the token is a likely start of a statement, rather than the continuation of one.
    pub(crate) fn can_start_statement(&self) -> bool {
        match self.kind {
            Some(TokenKind::Keyword) => !matches!(self.text, b"else" | b"case" | b"default" | b"SPC" | b"TAB" | b"NL"),
            kind => matches!(kind, Some(TokenKind::Word | TokenKind::Variable)),
        }
    }
}

pub(crate) struct Layout<'s> {
    pub(crate) source: &'s [u8],
    /// The tokens, then one item for the end of the source, so the list is never empty.
    items: Vec<Item<'s>>,
}

impl<'s> Layout<'s> {
    pub(crate) fn new(source: &'s [u8]) -> Self {
        let end = offset(source.len());
        let code = tokens(source)
            .filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment))
            .map(|token| (Some(token.kind), token.span))
            .chain([(None, Span { start: end, end })]);

        let mut items: Vec<Item<'s>> = Vec::new();
        let mut open = [Vec::new(), Vec::new(), Vec::new()];
        for (index, (kind, span)) in code.enumerate() {
            let previous = items.last();
            let gap = &source[previous.map_or(0, |item| item.span.end as usize)..span.start as usize];
            let line_end = memchr::memrchr2(b'\n', b'\r', gap);
            let indent = match (line_end, previous) {
                (Some(line_end), _) => &gap[line_end + 1..],
                (None, Some(previous)) => previous.indent,
                (None, None) => gap,
            };
            let starts_line = line_end.is_some() || previous.is_none();
            let indent_width = match previous {
                Some(previous) if !starts_line => previous.indent_width,
                _ => indent.iter().map(|&byte| if byte == b'\t' { TAB_WIDTH } else { 1 }).sum(),
            };
            let text = &source[span.start as usize..span.end as usize];
            let shape_in = |brackets: &[u8; 3]| brackets.iter().position(|&bracket| text == [bracket]);
            if let Some(shape) = shape_in(b"([{") {
                open[shape].push(index);
            }
            let partner = shape_in(b")]}").and_then(|shape| open[shape].pop());
            if let Some(opener) = partner {
                items[opener].partner = Some(index);
            }
            items.push(Item { kind, text, span, starts_line, indent, indent_width, partner });
        }
        Self { source, items }
    }

    /// Returns the index of the item at or after `position`.
    pub(crate) fn index_at(&self, position: u32) -> usize {
        let index = self.items.partition_point(|item| item.span.end <= position);
        index.min(self.items.len() - 1)
    }

    /// Returns the item at `index`, or the end of the source if there is none.
    pub(crate) fn item(&self, index: usize) -> Item<'s> {
        self.items[index.min(self.items.len() - 1)]
    }

    pub(crate) fn before(&self, index: usize) -> Item<'s> {
        self.item(index.wrapping_sub(1))
    }

    pub(crate) fn from(&self, index: usize) -> impl Iterator<Item = (usize, &Item<'s>)> {
        (index..).zip(self.items.get(index..).unwrap_or_default())
    }

    /// Returns the items in `range`, with their indices.
    pub(crate) fn range(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &Item<'s>)> {
        self.from(range.start).take(range.len())
    }

    /// Returns the index of the item that marks the end of the source.
    pub(crate) fn end(&self) -> usize {
        self.items.len() - 1
    }

    /// Whether a whole line without code comes before the item at `index`.
    pub(crate) fn follows_blank_line(&self, index: usize) -> bool {
        let gap = &self.source[self.before(index).span.end as usize..self.item(index).span.start as usize];
        LineIndex::new(gap).line(u32::MAX) > 2
    }

    /// Returns the index at which the second statement in `range` starts, judging by brackets
    /// alone, or else the end of the range.
    pub(crate) fn next_statement(&self, range: Range<usize>) -> usize {
        let mut depth = 0_usize;
        for (index, item) in self.range(range.clone()) {
            match item.text {
                b"(" | b"[" | b"{" => depth += 1,
                b")" | b"]" | b"}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 && item.is_statement_boundary() && self.item(index + 1).can_start_statement() {
                return index + 1;
            }
        }
        range.end
    }

    pub(crate) fn ends_in_brackets(&self) -> bool {
        let mut openers = self.items.iter().filter(|item| matches!(item.text, b"(" | b"[" | b"{"));
        openers.any(|item| item.partner.is_none())
    }

    /// Returns the `{` that lacks a `}`, given that the brace at `outer` is still open at `end`. An unclosed
    /// inner block takes the `}` of the enclosing block, which the indentation reveals.
    pub(crate) fn unclosed_brace(&self, outer: usize, end: usize) -> Item<'s> {
        let mut open: Vec<&Item<'s>> = Vec::new();
        for (_, item) in self.from(outer).take(end.saturating_sub(outer)) {
            if item.text == b"{" {
                open.push(item);
            } else if item.text == b"}"
                && let Some(opener) = open.pop()
                && item.starts_line
                && item.indent.len() < opener.indent.len()
                && open.last().is_some_and(|around| around.indent == item.indent)
            {
                return *opener;
            }
        }
        self.item(outer)
    }

    /// Returns the `}` that lacks a `{`, given that the brace at `extra` closes nothing. The real culprit
    /// may be an earlier `}` that closed the enclosing block.
    pub(crate) fn unopened_brace(&self, extra: usize) -> Item<'s> {
        let last = self.item(extra);
        let declaration = self.items[..extra].iter().rev().take_while(|item| !item.starts_declaration());
        let indented_further = |item: &&Item<'s>| {
            item.text == b"}"
                && item.starts_line
                && item.partner.is_some_and(|opener| self.item(opener).indent.len() < item.indent.len())
        };
        *declaration.filter(indented_further).last().unwrap_or(&last)
    }

    /// Returns the first bracket from `index` onward that is inside `limit` others, or else the item at `index`.
    pub(crate) fn too_deep(&self, index: usize, limit: usize) -> Item<'s> {
        let mut depth = 0_usize;
        for (_, item) in self.from(index) {
            match item.text {
                b"(" | b"[" | b"{" if depth == limit => return *item,
                b"(" | b"[" | b"{" => depth += 1,
                b")" | b"]" | b"}" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        self.item(index)
    }
}
