//! Parses one section. After an error the grammar reads the rest of a function or statement as
//! separate statements, so this module joins those fragments together again.

use super::Recovery;
use super::outline::Section;
use crate::TokenKind;
use crate::ast::{Block, Expr, ExprKind, Function, Span, Stmt, StmtKind};

/// How many statements that are too deep to match are skipped one at a time. After that, each costs
/// the rest of its section. A failed match may have read the whole section, so the limit keeps the time linear.
const MAX_TOO_DEEP: usize = 4;

/// A function or a top-level statement, or a fragment of either.
struct Unit<'s> {
    /// The unit's tokens, as indices into the layout.
    tokens: Section,
    span: Span,
    statements: Block<'s>,
    /// The number of `{` minus the number of `}`.
    open_braces: isize,
    is_damaged: bool,
}

impl<'s> Unit<'s> {
    fn is_function(&self) -> bool {
        matches!(self.statements.first(), Some(Stmt { kind: StmtKind::Function(_), .. }))
    }

    /// Appends a fragment. Its statements are kept, since tools want the names that they mention.
    fn absorb(&mut self, fragment: Self) {
        self.tokens.end = fragment.tokens.end;
        self.span.end = fragment.span.end;
        self.open_braces = (self.open_braces + fragment.open_braces).max(0);
        self.is_damaged = true;
        let body = match self.statements.first_mut() {
            Some(Stmt { kind: StmtKind::Function(function), span }) => {
                (*span, function.span) = (self.span, self.span);
                &mut function.body
            }
            _ => &mut self.statements,
        };
        for statement in fragment.statements {
            match statement.kind {
                StmtKind::Function(function) => body.extend(function.body),
                StmtKind::Package { .. } | StmtKind::Expr(Expr { kind: ExprKind::Error, .. }) => {}
                _ => body.push(statement),
            }
        }
    }
}

impl<'s> Recovery<'_, 's> {
    /// Returns the statements of `section`, and records the damaged ones.
    pub(super) fn section(&mut self, section: Section) -> Block<'s> {
        let first = self.layout.item(section.start);
        let margin = first.indent_width;
        let mut units: Vec<Unit<'s>> = Vec::new();
        let mut has_unindented_function = false;
        let mut position = first.span.start;
        while self.layout.index_at(position) < section.end {
            let unit = self.unit(position, section.end);
            position = unit.span.end;
            if units.is_empty() {
                has_unindented_function = self.is_unindented_function(&unit, margin);
            }
            let is_extra_brace = unit.open_braces < 0 && units.last().is_some_and(|last| last.open_braces <= 0);
            let owner = match units.last() {
                _ if is_extra_brace && has_unindented_function => 0,
                _ if is_extra_brace => self.owner_of_extra_brace(&units, margin),
                Some(last) if self.continues(last, &unit, margin) => units.len() - 1,
                _ => units.len(),
            };
            units.push(unit);
            for fragment in units.split_off(owner + 1) {
                units[owner].absorb(fragment);
            }
        }

        let mut statements = Vec::new();
        for mut unit in units {
            if unit.is_damaged {
                self.damaged.push(unit.span);
                if let Some(Stmt { kind: StmtKind::Function(function), .. }) = unit.statements.first_mut() {
                    self.repair_header(function, unit.tokens);
                }
            }
            statements.append(&mut unit.statements);
        }
        statements
    }

    /// Parses the unit at byte `position`, reading no further than the token at index `limit`.
    fn unit(&mut self, position: u32, limit: usize) -> Unit<'s> {
        let index = self.layout.index_at(position);
        let first = self.layout.item(index);
        let start = first.span.start.max(position);
        let mut statements = Vec::new();
        let mut read_up_to = |limit| {
            let end = self.layout.item(limit).span.start;
            self.reader.statement_within(Span { start, end }, &mut statements)
        };
        let (end, has_faults) = if first.text == b"{" {
            // The grammar would discard the whole block, which is often the body after a broken header.
            (first.span.end, true)
        } else if let Some(read) = read_up_to(limit) {
            read
        } else {
            // The statement nests too deeply to match, so only a function's header is read.
            self.too_deep_count += 1;
            let after =
                if self.too_deep_count > MAX_TOO_DEEP { limit } else { self.layout.next_statement(index..limit) };
            if first.text == b"function" {
                let body = self.layout.range(index..after).find(|(_, item)| item.text == b"{");
                read_up_to(body.map_or(after, |(brace, _)| brace));
            }
            (self.layout.before(after).span.end, true)
        };

        let span = Span { start, end };
        if let Some(Stmt { kind: StmtKind::Function(function), span: outer }) = statements.first_mut() {
            (*outer, function.span) = (span, span);
        }
        let tokens = index..self.layout.index_at(end);
        let count = |brace| self.layout.range(tokens.clone()).filter(|(_, item)| item.text == [brace]).count() as isize;
        let open_braces = count(b'{') - count(b'}');
        let has_nul = self.layout.source[start as usize..end as usize].contains(&0);
        Unit { tokens, span, statements, open_braces, is_damaged: has_faults || has_nul }
    }

    fn starts_at_margin(&self, unit: &Unit<'_>, margin: usize) -> bool {
        let first = self.layout.item(unit.tokens.start);
        first.is_at_margin(margin) && first.can_start_statement() && first.span.start == unit.span.start
    }

    /// Whether `next` is a fragment of the `previous` unit.
    fn continues(&self, previous: &Unit<'_>, next: &Unit<'_>, margin: usize) -> bool {
        let looks_complete = match self.layout.before(previous.tokens.end).text {
            b"}" => true,
            b";" => !previous.is_function(),
            _ => false,
        };
        previous.is_damaged && (previous.open_braces > 0 || !looks_complete && !self.starts_at_margin(next, margin))
    }

    /// Whether `unit` is a function whose indentation says nothing about where its body ends.
    fn is_unindented_function(&self, unit: &Unit<'_>, margin: usize) -> bool {
        let lines = || self.layout.range(unit.tokens.start + 1..unit.tokens.end).filter(|(_, item)| item.starts_line);
        unit.is_function()
            && (unit.is_damaged || lines().next().is_some())
            && lines().all(|(_, item)| item.is_at_margin(margin))
    }

    /// Returns the index of the unit that a `}` without a `{` was meant to close.
    fn owner_of_extra_brace(&self, units: &[Unit<'_>], margin: usize) -> usize {
        let at_margin = |unit: &Unit<'_>| self.starts_at_margin(unit, margin);
        let can_have_body = |unit: &Unit<'_>| {
            unit.is_damaged
                || unit.is_function()
                || self.layout.item(unit.tokens.start).kind == Some(TokenKind::Keyword)
        };
        // A simple statement at the margin is often a debugging line in the middle of a body.
        let compound = units.iter().rposition(|unit| at_margin(unit) && can_have_body(unit));
        let with_indented_rest = compound.filter(|&index| !units.get(index + 1).is_some_and(at_margin));
        with_indented_rest.or_else(|| units.iter().rposition(at_margin)).unwrap_or(0)
    }

    /// Fills in the name and parameters that the grammar skipped in a broken header.
    fn repair_header(&self, function: &mut Function<'s>, tokens: Section) {
        let builder = &self.reader.builder;
        let header = || {
            let after_keyword = self.layout.range(tokens.start + 1..tokens.end);
            after_keyword.take_while(|(_, item)| !item.is_statement_boundary() && item.text != b")")
        };
        if function.name.text.is_empty() {
            let mut before_parameters = header().take_while(|(_, item)| item.text != b"(");
            let word =
                before_parameters.find(|(_, item)| matches!(item.kind, Some(TokenKind::Word | TokenKind::Keyword)));
            let missing = self.layout.item(tokens.start).span.after();
            function.name = builder.name_at(word.map_or(missing, |(_, item)| item.span));
        }
        let is_parameter = |index: usize| {
            let next = self.layout.item(index + 1);
            next.kind == Some(TokenKind::Variable) || matches!(next.text, b"," | b")" | b"{")
        };
        let variables = header().filter(|&(index, item)| item.kind == Some(TokenKind::Variable) && is_parameter(index));
        let parameters: Vec<_> = variables.map(|(_, item)| builder.variable_at(item.span).into()).collect();
        if parameters.len() > function.parameters.len() {
            function.parameters = parameters;
        }
    }
}
