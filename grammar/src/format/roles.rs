//! Gives each token the role that it has in the grammar's match. The syntax tree would not do, since it has no
//! parentheses and no braces.

use super::INDENT;
use super::pieces::Pieces;
use crate::matcher::{Input, Matcher, Node, Rule};
use crate::{Options, TokenKind};

/// The most fields of an object that may stay on one line.
const MAX_INLINE_FIELDS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    /// A unary operator.
    Prefix,
    /// A token that touches the one before it: the `(` of a call, the `:` of a label or the `?` of a parameter.
    Suffix,
    Structure(Structure),
}

/// A token whose indentation follows from the structure of the script.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Structure {
    pub(super) part: Part,
    pub(super) line_break: Break,
    /// An earlier token, from whose line the indentation is counted. A top-level statement has none.
    pub(super) owner: Option<usize>,
    pub(super) levels: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// The first token of a statement, a field, a label or a clause such as `else`.
    Start,
    OpenBrace,
    CloseBrace,
}

/// Whether a token starts a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Break {
    Always,
    AsWritten,
    /// Only if a comment or an empty line comes before it.
    Avoided,
}

/// Returns the role of each piece of a script that has no errors.
pub(super) fn find(source: &[u8], pieces: &Pieces<'_>, options: Options) -> Vec<Role> {
    let mut finder = Finder { pieces, roles: vec![Role::Plain; pieces.len()] };
    let (text, mut matcher, mut position) = (Input::new(source).text, Matcher::default(), 0);
    while position < text.len()
        && let Some(unit) = matcher.run(Rule::unit, (&text, position), options.max_nesting, &mut Vec::new())
    {
        position = unit.span.end as usize;
        if let Some(statement) = unit.children.peek().filter(|node| node.rule != Rule::EOI) {
            let top_level = Structure { part: Part::Start, line_break: Break::Always, owner: None, levels: 0 };
            finder.set(finder.first(statement), Role::Structure(top_level));
        }
        let mut pending = vec![unit.children];
        while let Some(siblings) = pending.last_mut() {
            match siblings.next() {
                Some(node) => {
                    finder.visit(node);
                    pending.push(node.children);
                }
                None => drop(pending.pop()),
            }
        }
    }
    finder.roles
}

struct Finder<'p, 's> {
    pieces: &'p Pieces<'s>,
    roles: Vec<Role>,
}

impl Finder<'_, '_> {
    fn first(&self, node: Node<'_>) -> usize {
        self.pieces.index_at(node.span.start)
    }

    fn last(&self, node: Node<'_>) -> usize {
        self.pieces.index_at(node.span.end.saturating_sub(1))
    }

    fn is_on_one_line(&self, first: usize, last: usize) -> bool {
        self.pieces[first].line == self.pieces[last].line
    }

    fn set(&mut self, token: usize, role: Role) {
        self.roles[token] = role;
    }

    fn place(&mut self, token: usize, part: Part, line_break: Break, owner: usize, levels: u8) {
        self.set(token, Role::Structure(Structure { part, line_break, owner: Some(owner), levels }));
    }

    fn start(&mut self, node: Node<'_>, line_break: Break, owner: usize, levels: u8) {
        self.place(self.first(node), Part::Start, line_break, owner, levels);
    }

    /// Gives roles to the tokens that `node` arranges.
    fn visit(&mut self, node: Node<'_>) {
        match node.rule {
            Rule::prefix => self.set(self.first(node), Role::Prefix),
            Rule::arguments | Rule::parameters | Rule::object_header | Rule::optional => {
                self.set(self.first(node), Role::Suffix)
            }
            Rule::case_label | Rule::default_label => self.set(self.last(node), Role::Suffix),
            Rule::if_else => self.else_clauses(node),
            Rule::do_loop => self.do_loop(node),
            Rule::arm | Rule::while_loop | Rule::for_loop | Rule::foreach | Rule::function => {
                node.children.last().into_iter().for_each(|body| self.body(body, self.first(node)))
            }
            Rule::switch => node.children.last().into_iter().for_each(|cases| self.cases(cases, self.first(node))),
            Rule::package => node.children.last().into_iter().for_each(|body| self.package(body, self.first(node))),
            Rule::object | Rule::late_object | Rule::datablock | Rule::lambda => self.value_with_body(node),
            _ => {}
        }
    }

    /// Arranges the body of a function, a branch or a loop, which may have no braces.
    fn body(&mut self, body: Node<'_>, owner: usize) {
        match body.rule {
            Rule::block => self.block(body, Break::Always, owner, 1),
            Rule::no_body => {}
            _ => self.start(body, Break::Always, owner, 1),
        }
    }

    fn block(&mut self, block: Node<'_>, line_break: Break, owner: usize, levels: u8) {
        let (open, close) = (self.first(block), self.last(block));
        if close == open + 1 && self.is_on_one_line(open, close) {
            return self.inline_block(block, owner);
        }
        self.place(open, Part::OpenBrace, line_break, owner, 0);
        block.children.for_each(|item| self.start(item, Break::Always, owner, levels));
        self.place(close, Part::CloseBrace, Break::Always, owner, 0);
    }

    fn inline_block(&mut self, block: Node<'_>, owner: usize) {
        self.place(self.first(block), Part::OpenBrace, Break::AsWritten, owner, 0);
        self.place(self.last(block), Part::CloseBrace, Break::AsWritten, owner, 0);
    }

    fn else_clauses(&mut self, node: Node<'_>) {
        let (mut parts, mut arm) = (node.children.skip(1), self.first(node));
        while let (Some(keyword), Some(next)) = (parts.next(), parts.next()) {
            self.start(keyword, Break::Always, arm, 0);
            let keyword = self.first(keyword);
            if next.rule != Rule::arm {
                return self.body(next, keyword);
            }
            arm = self.first(next);
            // An `if` that the author indented below its `else` stays there.
            match self.pieces[arm].starts_line && self.pieces[arm].column > self.pieces[keyword].column {
                true => self.start(next, Break::Always, keyword, 1),
                false => self.start(next, Break::Avoided, keyword, 0),
            }
        }
    }

    fn do_loop(&mut self, node: Node<'_>) {
        let (mut parts, owner) = (node.children, self.first(node));
        let (Some(body), Some(test)) = (parts.next(), parts.next()) else { return };
        self.body(body, owner);
        if let Some(keyword) = self.pieces[..self.first(test)].iter().rposition(|piece| !piece.is_comment()) {
            let line_break = if body.rule == Rule::block { Break::AsWritten } else { Break::Always };
            self.place(keyword, Part::Start, line_break, owner, 0);
        }
    }

    fn cases(&mut self, cases: Node<'_>, owner: usize) {
        self.block(cases, Break::Always, owner, 1);
        let items: Vec<_> = cases.children.collect();
        let is_label = |node: &Node<'_>| matches!(node.rule, Rule::case_label | Rule::default_label);
        for case in items.chunk_by(|_, next| !is_label(next)) {
            let statements = case.get(1..).unwrap_or_default();
            // A short case may stay on the line of its label, as a row of a table.
            let is_short = match statements {
                [only] => is_simple(only),
                [first, last] => is_simple(first) && last.rule == Rule::break_loop,
                _ => false,
            };
            let is_row = is_short && statements.iter().all(|&item| !self.pieces[self.first(item)].starts_line);
            let line_break = if is_row { Break::AsWritten } else { Break::Always };
            statements.iter().for_each(|&statement| self.start(statement, line_break, owner, 2));
        }
    }

    /// Arranges the functions of a package, which stay at the margin if the author put the first one there.
    fn package(&mut self, functions: Node<'_>, owner: usize) {
        let is_flush = functions.children.peek().is_some_and(|first| self.pieces[self.first(first)].column == 0);
        self.block(functions, Break::Always, owner, u8::from(!is_flush));
    }

    /// Arranges an object or an anonymous function.
    fn value_with_body(&mut self, node: Node<'_>) {
        let Some(body) = node.children.last().filter(|last| matches!(last.rule, Rule::object_body | Rule::block))
        else {
            return;
        };
        let (owner, mut items) = (self.first(node), body.children);
        let most = if node.rule == Rule::lambda { 1 } else { MAX_INLINE_FIELDS };
        let is_short = items.count() <= most && items.all(|item| item.rule == Rule::field || is_simple(&item));
        if is_short && self.is_on_one_line(self.first(body), self.last(body)) {
            return self.inline_block(body, owner);
        }
        // The engine writes the brace of a `new` on the line of its header, and programmers mostly write it below.
        let is_declaration = matches!(self.pieces[owner].text, b"datablock" | b"singleton");
        self.block(body, if is_declaration { Break::Always } else { Break::AsWritten }, owner, 1);
        if !is_declaration && self.is_on_one_line(owner, self.first(body)) {
            self.dynamic_fields(body, owner);
        }
    }

    /// Keeps the further level by which the engine indents dynamic fields, if the object is as the engine wrote it.
    fn dynamic_fields(&mut self, body: Node<'_>, owner: usize) {
        let (pieces, close) = (self.pieces, self.last(body));
        let fields: Vec<_> = body.children.filter(|item| item.rule == Rule::field).collect();
        let is_saved_at = |field: &Node<'_>, levels: usize| {
            let name = &pieces[self.first(*field)];
            let value = &pieces[self.last(*field).saturating_sub(2)..];
            name.starts_line
                && name.column == pieces[close].column + levels * INDENT
                && matches!(value, [equals, text, ..] if equals.text == b"=" && text.kind == TokenKind::Text)
        };
        if fields.iter().all(|field| is_saved_at(field, 1) || is_saved_at(field, 2)) {
            let dynamic: Vec<_> = fields.into_iter().filter(|field| is_saved_at(field, 2)).collect();
            dynamic.into_iter().for_each(|field| self.start(field, Break::Always, owner, 2));
        }
    }
}

fn is_simple(statement: &Node<'_>) -> bool {
    matches!(statement.rule, Rule::simple | Rule::return_value | Rule::break_loop | Rule::continue_loop)
}
