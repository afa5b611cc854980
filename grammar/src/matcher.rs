//! Runs the pest grammar, and flattens its match into a list that is cheap to walk.

use std::borrow::Cow;

use pest::{Parser, Token};

use crate::ast::Span;
use crate::errors::{Fault, Problem};
use crate::source::offset;

mod generated {
    #![allow(unreachable_pub)]

    #[derive(pest_derive::Parser)]
    #[grammar = "torquescript.pest"]
    pub(super) struct Grammar;
}

pub(crate) use generated::Rule;

/// An upper bound on the stack that the generated parser uses for one level of nesting.
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 48 << 10 } else { 8 << 10 };
const SPARE_STACK: usize = 1 << 20;
const MAX_STACK: usize = 1 << 30;
/// The parser's stack in WebAssembly. Calls there also fill a second stack, which no code can measure and whose overflow
/// is a trap. With this size, the parser gives up before it has taken 300 KB of that one.
const WASM_STACK: usize = 232 << 10;

/// A source in the form that pest can read.
pub(crate) struct Input<'s> {
    /// The source as valid UTF-8 with no lone CR, and with the same offsets. It ends where a
    /// [`Span`] can address no more.
    pub(crate) text: Cow<'s, str>,
    /// The unchanged source, if it is valid UTF-8.
    pub(crate) valid: Option<&'s str>,
}

impl<'s> Input<'s> {
    pub(crate) fn new(source: &'s [u8]) -> Self {
        let source = &source[..source.len().min(u32::MAX as usize)];
        let valid = str::from_utf8(source).ok();
        // A `#` is valid only in a literal or a comment, like the non-ASCII byte that it replaces.
        let mask = |&byte: &u8| if byte.is_ascii() { byte as char } else { '#' };
        let mut text = valid.map_or_else(|| source.iter().map(mask).collect(), Cow::Borrowed);
        if memchr::memchr_iter(b'\r', source).any(|at| source.get(at + 1) != Some(&b'\n')) {
            text = text.replace('\r', "\n").into();
        }
        Self { text, valid }
    }
}

/// A matched rule. Its descendants follow it in the list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    rule: Rule,
    span: Span,
    descendants: usize,
}

/// A matched rule with its children.
#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    pub(crate) rule: Rule,
    pub(crate) span: Span,
    pub(crate) children: Nodes<'t>,
}

/// Sibling nodes, in source order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nodes<'t>(&'t [Entry]);

impl<'t> Nodes<'t> {
    pub(crate) fn new(entries: &'t [Entry]) -> Self {
        Self(entries)
    }

    pub(crate) fn peek(&self) -> Option<Node<'t>> {
        let (entry, rest) = self.0.split_first()?;
        Some(Node { rule: entry.rule, span: entry.span, children: Nodes(&rest[..entry.descendants]) })
    }

    /// Takes the next node if it is a `rule`.
    pub(crate) fn accept(&mut self, rule: Rule) -> Option<Node<'t>> {
        if self.0.first()?.rule == rule { self.next() } else { None }
    }

    /// Takes the children of the next node if it is a `rule`.
    pub(crate) fn children_of(&mut self, rule: Rule) -> Self {
        self.accept(rule).map(|node| node.children).unwrap_or_default()
    }
}

impl<'t> Iterator for Nodes<'t> {
    type Item = Node<'t>;

    fn next(&mut self) -> Option<Node<'t>> {
        let node = self.peek()?;
        self.0 = &self.0[1 + node.children.0.len()..];
        Some(node)
    }
}

/// Holds the latest match. The buffers are reused for each statement.
#[derive(Default)]
pub(crate) struct Matcher {
    entries: Vec<Entry>,
    open: Vec<usize>,
}

impl Matcher {
    /// Matches `rule` at `start`, and adds a fault for each error rule that matched.
    /// The grammar matches any text, so `None` means that the text nests too deeply.
    pub(crate) fn run(
        &mut self,
        rule: Rule,
        (text, start): (&str, usize),
        max_nesting: usize,
        faults: &mut Vec<Fault>,
    ) -> Option<Node<'_>> {
        let pairs = with_stack_for(max_nesting, || generated::Grammar::parse(rule, &text[start..]).ok())?;

        self.entries.clear();
        let tokens = pairs.tokens();
        self.entries.reserve(tokens.len() / 2);
        for token in tokens {
            match token {
                Token::Start { rule, pos } => self.begin(rule, offset(start + pos.pos())),
                Token::End { pos, .. } => self.end(offset(start + pos.pos()), faults),
            }
        }
        Nodes(&self.entries).next()
    }

    /// Returns the latest match.
    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    fn begin(&mut self, rule: Rule, start: u32) {
        self.open.push(self.entries.len());
        self.entries.push(Entry { rule, span: Span { start, end: start }, descendants: 0 });
    }

    fn end(&mut self, end: u32, faults: &mut Vec<Fault>) {
        let Some(index) = self.open.pop() else { return };
        let descendants = self.entries.len() - index - 1;
        let entry = &mut self.entries[index];
        entry.span.end = end;
        entry.descendants = descendants;
        let Entry { rule, span, .. } = *entry;

        if is_error_rule(rule)
            && let Some(&parent) = self.open.last()
        {
            let problem = Problem::Grammar {
                rule,
                parent: self.entries[parent].rule,
                parent_start: self.entries[parent].span.start,
            };
            faults.push(Fault { problem, span });
            if !replaces_operand(rule) {
                self.entries.truncate(index);
            }
        }
    }
}

/// Runs the generated parser, which gives up when its stack is nearly full, with room for `max_nesting` levels.
fn with_stack_for<T>(max_nesting: usize, attempt: impl Fn() -> Option<T>) -> Option<T> {
    if cfg!(target_family = "wasm") {
        return stacker::grow(WASM_STACK, attempt);
    }
    let needed = max_nesting.saturating_mul(STACK_PER_LEVEL).min(MAX_STACK);
    attempt().or_else(|| stacker::grow(needed + SPARE_STACK, &attempt))
}

/// Whether `rule` matches a syntax error. `no_body` is not always an error, so the builder decides that case.
fn is_error_rule(rule: Rule) -> bool {
    use Rule::*;
    replaces_operand(rule)
        || matches!(
            rule,
            no_arguments
                | no_close_brace
                | no_close_bracket
                | no_close_paren
                | no_colon
                | no_end
                | no_equals
                | no_for_separator
                | no_in
                | no_name
                | no_open_brace
                | no_open_paren
                | no_semicolon
                | no_variable
                | no_while
                | not_a_field
                | not_a_function
                | stray
                | stray_brace
        )
}

/// Whether `rule` is an error rule that stays in the list in place of an operand.
fn replaces_operand(rule: Rule) -> bool {
    matches!(rule, Rule::no_value | Rule::unclosed_text)
}
