//! Builds expression trees from the flat list of operands and operators, by precedence climbing.

use super::{Builder, across};
use crate::Keywords;
use crate::ast::*;
use crate::errors::Problem;
use crate::matcher::{Node, Nodes, Rule};

/// The precedence of `?:`, below that of every binary operator.
const CONDITIONAL: u8 = 0;

/// An expression with its span as written, parentheses included.
struct Operand<'s> {
    expr: Expr<'s>,
    written: Span,
}

impl<'s> Operand<'s> {
    fn new(kind: ExprKind<'s>, span: Span) -> Self {
        Expr { kind, span }.into()
    }
}

impl<'s> From<Expr<'s>> for Operand<'s> {
    fn from(expr: Expr<'s>) -> Self {
        let written = expr.span;
        Self { expr, written }
    }
}

impl<'s> Builder<'s> {
    /// Takes the next node as an expression, one nesting level deeper.
    pub(crate) fn value(&mut self, nodes: &mut Nodes<'_>) -> Expr<'s> {
        match nodes.next() {
            Some(node) => self.expression(node),
            None => Self::placeholder(Span::default()),
        }
    }

    pub(super) fn values(&mut self, nodes: Nodes<'_>) -> Vec<Expr<'s>> {
        let mut values = Vec::with_capacity(nodes.count());
        values.extend(nodes.map(|node| self.expression(node)));
        values
    }

    pub(super) fn expression(&mut self, mut node: Node<'_>) -> Expr<'s> {
        self.right_side(&mut node.children, CONDITIONAL, node.span).expr
    }

    /// Builds the expression of a statement, which must have an effect.
    pub(super) fn effect(&mut self, mut node: Node<'_>) -> Expr<'s> {
        let Operand { expr, written } = self.right_side(&mut node.children, CONDITIONAL, node.span);
        if matches!(expr.kind, ExprKind::Lambda { .. }) {
            self.fault(Problem::UnnamedFunction, written);
        } else if !expr.has_effect() || written != expr.span {
            self.fault(Problem::NoEffect, node.span);
        }
        expr
    }

    /// Builds the operand that follows the operator at `after`, taking operators of precedence `level` or higher.
    fn right_side(&mut self, nodes: &mut Nodes<'_>, level: u8, after: Span) -> Operand<'s> {
        self.nested_operand(nodes, after, |this, nodes| this.binary(nodes, level))
    }

    fn nested_operand<'t>(
        &mut self,
        nodes: &mut Nodes<'t>,
        at: Span,
        build: impl FnOnce(&mut Self, &mut Nodes<'t>) -> Operand<'s>,
    ) -> Operand<'s> {
        let built = self.nested(at, |this| {
            let outer = std::mem::replace(&mut this.peak, this.depth);
            let operand = build(this, nodes);
            this.peak = this.peak.max(outer);
            operand
        });
        built.unwrap_or_else(|| Self::abandon(nodes, at))
    }

    /// Replaces the rest of an expression that is too deep with a placeholder.
    fn abandon(nodes: &mut Nodes<'_>, at: Span) -> Operand<'s> {
        *nodes = Nodes::default();
        Self::placeholder(at).into()
    }

    fn binary(&mut self, nodes: &mut Nodes<'_>, min_level: u8) -> Operand<'s> {
        let mut left = self.unary(nodes);
        while let Some(next) = nodes.peek() {
            let level = match self.binary_operator(next) {
                Some(op) => op.level(),
                None if next.rule == Rule::branch => CONDITIONAL,
                None => break,
            };
            if level < min_level {
                break;
            }
            if !self.wrap(next.span) {
                return Self::abandon(nodes, next.span);
            }
            left = match level {
                CONDITIONAL => self.conditional(left, nodes, next.span),
                _ => self.chain(left, nodes, level),
            };
        }
        left
    }

    fn binary_operator(&self, node: Node<'_>) -> Option<BinaryOp> {
        (node.rule == Rule::operator).then(|| BinaryOp::from_symbol(self.bytes(node.span)))?
    }

    fn chain(&mut self, first: Operand<'s>, nodes: &mut Nodes<'_>, level: u8) -> Operand<'s> {
        let mut span = first.written;
        let mut rest = Vec::new();
        while let Some(next) = nodes.peek()
            && let Some(op) = self.binary_operator(next).filter(|op| op.level() == level)
        {
            nodes.next();
            let right = self.right_side(nodes, level + 1, next.span);
            span.end = right.written.end;
            rest.push((op, right.expr));
        }
        let first = first.expr;
        Operand::new(ExprKind::Chain(Box::new(Chain { first, rest })), span)
    }

    fn conditional(&mut self, test: Operand<'s>, nodes: &mut Nodes<'_>, at: Span) -> Operand<'s> {
        let then = self.value(&mut nodes.children_of(Rule::branch));
        let otherwise = self.right_side(nodes, CONDITIONAL + 1, at);
        let span = across(test.written, otherwise.written);
        let conditional = Conditional { test: test.expr, then, otherwise: otherwise.expr };
        Operand::new(ExprKind::Conditional(Box::new(conditional)), span)
    }

    fn unary(&mut self, nodes: &mut Nodes<'_>) -> Operand<'s> {
        let Some(prefix) = nodes.accept(Rule::prefix) else {
            return self.term(nodes);
        };
        let op = match self.bytes(prefix.span) {
            b"-" => UnaryOp::Negate,
            b"!" => UnaryOp::Not,
            _ => UnaryOp::Complement,
        };
        let operand = self.nested_operand(nodes, prefix.span, Self::unary);
        let span = across(prefix.span, operand.written);
        Operand::new(ExprKind::Unary(op, Box::new(operand.expr)), span)
    }

    /// Builds a primary and its suffixes. An assignment counts as a suffix that takes everything to its right.
    fn term(&mut self, nodes: &mut Nodes<'_>) -> Operand<'s> {
        let mut left = self.primary(nodes);
        while let Some(next) = nodes.peek() {
            let suffix = match next.rule {
                Rule::member => Self::member,
                Rule::arrow => Self::child,
                Rule::step => Self::assignment,
                Rule::operator if self.binary_operator(next).is_none() => Self::assignment,
                _ => break,
            };
            if !self.wrap(next.span) {
                return Self::abandon(nodes, next.span);
            }
            nodes.next();
            left = suffix(self, left, next.span, nodes);
        }
        left
    }

    fn member(&mut self, object: Operand<'s>, at: Span, nodes: &mut Nodes<'_>) -> Operand<'s> {
        let name = self.name_at(at);
        if let Some(arguments) = nodes.accept(Rule::arguments) {
            let call = self.call(Callee::Method(object.expr), name, arguments.children);
            return Operand::new(call, across(object.written, arguments.span));
        }
        let indices = nodes.accept(Rule::indices);
        let span = across(object.written, indices.map_or(at, |node| node.span));
        let field = Field {
            object: object.expr,
            name,
            indices: indices.map_or_else(Vec::new, |node| self.values(node.children)),
        };
        Operand::new(ExprKind::Read(Place::Field(Box::new(field))), span)
    }

    fn child(&mut self, object: Operand<'s>, at: Span, nodes: &mut Nodes<'_>) -> Operand<'s> {
        let search = match self.bytes(at) {
            b"->" => Search::Members,
            _ => Search::Descendants,
        };
        let span = across(object.written, nodes.peek().map_or(at, |node| node.span));
        let child = Child { object: object.expr, name: self.word_or_group(nodes), search };
        Operand::new(ExprKind::Child(Box::new(child)), span)
    }

    /// Builds a class, or the name after an arrow.
    pub(super) fn word_or_group(&mut self, nodes: &mut Nodes<'_>) -> Expr<'s> {
        match nodes.accept(Rule::name) {
            Some(Node { span, .. }) => Operand::new(ExprKind::Word(self.word(span)), span).expr,
            None => self.value(&mut nodes.children_of(Rule::group)),
        }
    }

    fn assignment(&mut self, target: Operand<'s>, at: Span, nodes: &mut Nodes<'_>) -> Operand<'s> {
        let is_plain_field = matches!(&target.expr.kind,
            ExprKind::Read(Place::Field(field)) if field.indices.is_empty());
        let symbol = self.bytes(at);
        let list = (is_plain_field && symbol == b"=").then(|| nodes.accept(Rule::list));
        let (change, last) = match (symbol, list.flatten()) {
            (b"++", _) => (Change::Increment, at),
            (b"--", _) => (Change::Decrement, at),
            (_, Some(list)) => (Change::SetList(self.values(list.children)), list.span),
            (_, None) => {
                let value = self.right_side(nodes, CONDITIONAL, at);
                match symbol.strip_suffix(b"=").and_then(BinaryOp::from_symbol) {
                    Some(op) => (Change::Update(op, value.expr), value.written),
                    None => (Change::Set(value.expr), value.written),
                }
            }
        };
        let span = across(target.written, last);
        match target.expr.kind {
            ExprKind::Read(place) if target.written == target.expr.span => {
                Operand::new(ExprKind::Assign(Box::new(Assign { place, change })), span)
            }
            other => {
                let problem = match other {
                    ExprKind::Word(_) => Problem::AssignsToWord,
                    _ => Problem::NotAssignable,
                };
                self.fault(problem, at);
                Self::placeholder(span).into()
            }
        }
    }

    fn primary(&mut self, nodes: &mut Nodes<'_>) -> Operand<'s> {
        let Some(mut node) = nodes.next() else {
            return Self::placeholder(Span::default()).into();
        };
        let mut span = node.span;
        let kind = match node.rule {
            Rule::text => self.text(span),
            Rule::number => self.number(span),
            Rule::boolean => ExprKind::Bool(self.bytes(span) == b"true"),
            Rule::break_word => ExprKind::Word(self.word(span)),
            Rule::variable => {
                let array = self.variable_at(span);
                ExprKind::Read(match nodes.accept(Rule::indices) {
                    None => Place::Variable(array),
                    Some(indices) => {
                        span.end = indices.span.end;
                        let indices = self.values(indices.children);
                        Place::Element(Box::new(Element { array, indices }))
                    }
                })
            }
            Rule::name => match (nodes.accept(Rule::in_namespace), nodes.accept(Rule::arguments)) {
                (name, Some(arguments)) => {
                    span.end = arguments.span.end;
                    let name = name.map(|name| self.name_at(name.span));
                    self.function_call(self.name_at(node.span), name, arguments.children)
                }
                (_, None) => self.bare_word(span),
            },
            Rule::group => {
                let expr = self.value(&mut node.children);
                return Operand { expr, written: span };
            }
            Rule::object | Rule::late_object => self.object(node),
            Rule::lambda => {
                let (parameters, body) = self.definition(node.children);
                ExprKind::Lambda { parameters, body }
            }
            rule => {
                if rule == Rule::list {
                    self.fault(Problem::MisplacedList, span);
                }
                return Self::placeholder(span).into();
            }
        };
        Operand::new(kind, span)
    }

    /// Builds `first(arguments)` or `first::second(arguments)`.
    pub(super) fn function_call(
        &mut self,
        first: Name<'s>,
        second: Option<Name<'s>>,
        arguments: Nodes<'_>,
    ) -> ExprKind<'s> {
        match second {
            Some(name) if first.text.eq_ignore_ascii_case("parent") => self.call(Callee::Parent, name, arguments),
            Some(name) => self.call(Callee::Namespace(first), name, arguments),
            None if first.text == "assert" && self.options.keywords == Keywords::WithAssertAndTypes => {
                assertion(first, self.values(arguments))
            }
            None => self.call(Callee::Function, first, arguments),
        }
    }

    fn call(&mut self, callee: Callee<'s>, name: Name<'s>, arguments: Nodes<'_>) -> ExprKind<'s> {
        let arguments = self.values(arguments);
        ExprKind::Call(Box::new(Call { callee, name, arguments }))
    }
}

/// Builds an assertion, or an ordinary call if the arguments do not fit an assertion.
fn assertion<'s>(name: Name<'s>, mut arguments: Vec<Expr<'s>>) -> ExprKind<'s> {
    let message = match arguments.as_mut_slice() {
        [_] => None,
        [_, Expr { kind: ExprKind::Text(message), .. }] => Some(std::mem::take(message)),
        _ => {
            let callee = Callee::Function;
            return ExprKind::Call(Box::new(Call { callee, name, arguments }));
        }
    };
    let test = Box::new(arguments.swap_remove(0));
    ExprKind::Assert { test, message }
}
