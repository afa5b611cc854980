//! Statements and declarations.

use super::{Builder, across};
use crate::ast::*;
use crate::comments::comments;
use crate::errors::Problem;
use crate::matcher::{Node, Nodes, Rule};
use crate::{CommentKind, DocComments};

/// Whether the rest of a statement follows a body, as `else` or the `while` of a `do` does.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Inner,
    Last,
}

impl<'s> Builder<'s> {
    pub(crate) fn statements(&mut self, nodes: Nodes<'_>, out: &mut Block<'s>) {
        for node in nodes {
            self.statement_into(node, out);
        }
    }

    fn statement_into(&mut self, node: Node<'_>, out: &mut Block<'s>) {
        let earlier = self.displaced.len();
        out.extend(self.statement(node));
        if self.displaced.len() > earlier {
            out.extend(self.displaced.drain(earlier..));
        }
    }

    fn block(&mut self, node: Option<Node<'_>>) -> Block<'s> {
        let Some(node) = node else { return Vec::new() };
        let mut block = Vec::with_capacity(node.children.count());
        self.nested(node.span, |this| this.statements(node.children, &mut block));
        block
    }

    fn statement(&mut self, node: Node<'_>) -> Option<Stmt<'s>> {
        let Node { span, children: mut parts, .. } = node;
        let kind = match node.rule {
            Rule::simple => StmtKind::Expr(self.effect(parts.next()?)),
            Rule::if_else => return self.if_else(node),
            Rule::return_value => StmtKind::Return(parts.next().map(|value| self.expression(value))),
            Rule::break_loop => StmtKind::Break,
            Rule::continue_loop => StmtKind::Continue,
            Rule::while_loop => {
                let Arm { test, body } = self.arm(parts, Position::Last)?;
                StmtKind::While { test, body }
            }
            Rule::do_loop => {
                let keyword = Span { end: span.start + 2, ..span };
                let body = self.body(parts.next()?, keyword, Position::Inner);
                let test = self.value(&mut parts.children_of(Rule::group));
                StmtKind::DoWhile { body, test }
            }
            Rule::for_loop => StmtKind::For(self.for_loop(parts)?),
            Rule::foreach => StmtKind::Foreach(self.foreach(parts)?),
            Rule::switch => StmtKind::Switch(self.switch(parts)?),
            Rule::datablock => {
                let kind = self.nested(span, |this| this.object(node))?;
                StmtKind::Expr(Expr { kind, span })
            }
            Rule::function => StmtKind::Function(Box::new(self.function(node))),
            Rule::package => {
                let name = self.name(&mut parts, Rule::name);
                let body = parts.accept(Rule::functions)?;
                let functions: Vec<_> = body.children.map(|node| self.function(node)).collect();
                if functions.is_empty() {
                    self.fault(Problem::EmptyPackage, self.closing_brace(body.span));
                }
                StmtKind::Package { name, functions }
            }
            _ => return None,
        };
        Some(Stmt { kind, span })
    }

    fn function(&mut self, node: Node<'_>) -> Function<'s> {
        let mut parts = node.children;
        let first = self.name(&mut parts, Rule::name);
        let (namespace, name) = match self.optional_name(&mut parts, Rule::in_namespace) {
            Some(second) => (Some(first), second),
            None => (None, first),
        };
        let (parameters, body) = self.definition(parts);
        let span = node.span;
        Function { namespace, name, parameters, body, span }
    }

    pub(super) fn definition(&mut self, mut parts: Nodes<'_>) -> (Vec<Parameter<'s>>, Block<'s>) {
        let (mut list, mut parameters) = (parts.children_of(Rule::parameters), Vec::new());
        while let Some(name) = list.next() {
            let is_optional = list.accept(Rule::optional).is_some();
            let default = list.accept(Rule::default).map(|mut default| self.value(&mut default.children));
            parameters.push(Parameter { variable: self.variable_at(name.span), is_optional, default });
        }
        (parameters, self.block(parts.accept(Rule::block)))
    }

    fn has_doc_comment(&self, after: Span, before: Span) -> bool {
        let (start, end) = (after.end, before.start);
        let gap = self.bytes(Span { start, end });
        // Almost no gap has three slashes, and counting them is much cheaper than running the grammar.
        let slashes = gap.iter().filter(|&&byte| byte == b'/').count();
        slashes >= 3 && comments(gap).iter().any(|comment| comment.kind == CommentKind::Doc)
    }

    fn doc_comment_is_body(&self, header: Span, next: Span) -> bool {
        self.options.doc_comments == DocComments::Statements && self.has_doc_comment(header, next)
    }

    /// Builds the body that follows `header`. A `///` replaces the body only where the engines would
    /// accept the result. Anywhere else the `///` is an ordinary comment.
    fn body(&mut self, node: Node<'_>, header: Span, position: Position) -> Block<'s> {
        if node.rule == Rule::block {
            return self.block(Some(node));
        }
        if node.rule == Rule::no_body && !self.has_doc_comment(header, node.span) {
            self.fault(Problem::NoBody, node.span);
        }
        let earlier = self.displaced.len();
        let statement = self.nested(node.span, |this| this.statement(node)).flatten();
        if position == Position::Last && self.doc_comment_is_body(header, node.span) {
            self.displaced.splice(earlier..earlier, statement);
            return Vec::new();
        }
        statement.map_or_else(Vec::new, |statement| vec![statement])
    }

    fn arm(&mut self, mut parts: Nodes<'_>, position: Position) -> Option<Arm<'s>> {
        let mut header = parts.accept(Rule::group)?;
        let test = self.value(&mut header.children);
        let body = self.body(parts.next()?, header.span, position);
        Some(Arm { test, body })
    }

    fn if_else(&mut self, mut node: Node<'_>) -> Option<Stmt<'s>> {
        let earlier = self.displaced.len();
        let mut chains = Vec::new();
        while node.children.peek().is_some() {
            chains.push(self.if_chain(&mut node.children)?);
        }
        let mut chains = chains.into_iter();
        let first = chains.next();
        self.displaced.splice(earlier..earlier, chains);
        first
    }

    /// Builds an `if` from its arms, stopping early where a `///` is the body of an `else`.
    fn if_chain(&mut self, parts: &mut Nodes<'_>) -> Option<Stmt<'s>> {
        let mut span = parts.peek()?.span;
        let mut arms = Vec::with_capacity(1);
        let mut otherwise = None;
        while let Some(arm) = parts.accept(Rule::arm) {
            let keyword = parts.accept(Rule::else_word);
            let position = keyword.map_or(Position::Last, |_| Position::Inner);
            arms.extend(self.arm(arm.children, position));
            span = across(span, arm.span);
            let (Some(keyword), Some(next)) = (keyword, parts.peek()) else {
                break;
            };
            if next.rule != Rule::arm {
                otherwise = Some(self.body(parts.next()?, keyword.span, Position::Last));
                span = across(span, next.span);
            } else if self.doc_comment_is_body(keyword.span, next.span) {
                break;
            }
        }
        let kind = StmtKind::If { arms, otherwise };
        (span.start < span.end).then_some(Stmt { kind, span })
    }

    fn for_loop(&mut self, mut parts: Nodes<'_>) -> Option<Box<For<'s>>> {
        let mut header = parts.accept(Rule::for_header)?;
        let mut part = || header.children.children_of(Rule::for_part).next();
        let [init, test, step] = [part(), part(), part()].map(|node| Some(self.expression(node?)));
        let body = self.body(parts.next()?, header.span, Position::Last);
        Some(Box::new(For { init, test, step, body }))
    }

    fn foreach(&mut self, mut parts: Nodes<'_>) -> Option<Box<Foreach<'s>>> {
        let dollar = parts.accept(Rule::dollar);
        let mut header = parts.accept(Rule::foreach_header)?;
        Some(Box::new(Foreach {
            kind: dollar.map_or(ForeachKind::Members, |_| ForeachKind::Words),
            variable: self.variable_at(header.children.accept(Rule::variable)?.span),
            source: self.value(&mut header.children),
            body: self.body(parts.next()?, header.span, Position::Last),
        }))
    }

    fn switch(&mut self, mut parts: Nodes<'_>) -> Option<Box<Switch<'s>>> {
        let dollar = parts.accept(Rule::dollar);
        let mut switch = Box::new(Switch {
            kind: dollar.map_or(SwitchKind::Number, |_| SwitchKind::Text),
            subject: self.value(&mut parts.children_of(Rule::group)),
            cases: Vec::new(),
            default: None,
        });
        let body = parts.accept(Rule::cases)?;
        match body.children.peek() {
            Some(first) if first.rule == Rule::case_label => {}
            first => {
                let span = first.map_or(self.closing_brace(body.span), |first| first.span);
                self.fault(Problem::NoFirstCase, span);
            }
        }
        self.nested(body.span, |this| this.cases(body.children, &mut switch));
        Some(switch)
    }

    fn cases(&mut self, items: Nodes<'_>, switch: &mut Switch<'s>) {
        for item in items {
            match (item.rule, &mut switch.default, switch.cases.last_mut()) {
                (Rule::case_label | Rule::default_label, Some(_), _) => {
                    self.fault(Problem::LabelAfterDefault, item.span);
                }
                (Rule::case_label, ..) => {
                    switch.cases.push(Case { labels: self.values(item.children), body: Vec::new() })
                }
                (Rule::default_label, ..) => switch.default = Some(Vec::new()),
                (_, Some(body), _) | (_, _, Some(Case { body, .. })) => self.statement_into(item, body),
                _ => {}
            }
        }
    }

    /// Returns the span of the `}` of a body, or the place where it is missing.
    fn closing_brace(&self, body: Span) -> Span {
        let start = body.end - u32::from(self.bytes(body).ends_with(b"}"));
        Span { start, ..body }
    }
}
