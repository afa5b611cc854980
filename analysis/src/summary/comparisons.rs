//! Numeric comparisons that have text as an operand.

use tscript_grammar::ast::{BinaryOp, Chain, Expr, ExprKind, Span, Switch, SwitchKind};

use super::constants::is_non_numeric;

/// A literal that is not a number, in a numeric comparison.
#[derive(Debug)]
pub(crate) struct TextComparison {
    pub(crate) operator: Comparison,
    pub(crate) span: Span,
    /// What to change to compare text instead, unless that would change the meaning of something else.
    pub(crate) rewrite: Option<Rewrite>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Switch,
}

#[derive(Debug)]
pub(crate) enum Rewrite {
    /// The operator between two operands.
    Operator(Operands),
    /// The keyword `switch` at this offset.
    Keyword(u32),
}

/// The expressions on both sides of one operator in a chain.
#[derive(Debug)]
pub(crate) struct Operands {
    pub(crate) left: Operand,
    pub(crate) right: Operand,
    pub(crate) chain_start: u32,
    /// Whether the operator is not the chain's first, so that it compares the result of everything before it.
    pub(crate) follows_comparison: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    /// The expression, without any parentheses around it.
    pub(crate) span: Span,
    /// The precedence of the expression's outermost binary operator, if it has one.
    pub(crate) level: Option<u8>,
}

impl Operand {
    fn of(expression: &Expr) -> Self {
        let rest = if let ExprKind::Chain(chain) = &expression.kind { &chain.rest[..] } else { &[] };
        Self { span: expression.span, level: rest.first().map(|(operator, _)| operator.level()) }
    }
}

/// Returns each `==` and `!=` of a chain that compares text.
pub(super) fn in_chain(chain: &Chain, span: Span) -> impl Iterator<Item = TextComparison> {
    let lefts = std::iter::once(&chain.first).chain(chain.rest.iter().map(|(_, operand)| operand));
    lefts.zip(&chain.rest).enumerate().filter_map(move |(position, (left, (operator, right)))| {
        let operator = match operator {
            BinaryOp::Eq => Comparison::Equal,
            BinaryOp::Ne => Comparison::NotEqual,
            _ => return None,
        };
        let follows_comparison = position > 0;
        let text = [left, right].into_iter().skip(follows_comparison.into()).find(|side| is_non_numeric(side))?;
        let (left, right) = (Operand::of(left), Operand::of(right));
        let operands = Operands { left, right, chain_start: span.start, follows_comparison };
        Some(TextComparison { operator, span: text.span, rewrite: Some(Rewrite::Operator(operands)) })
    })
}

/// Returns the first label of a numeric `switch` that is text.
pub(super) fn in_switch(switch: &Switch, span: Span) -> Option<TextComparison> {
    let labels = || switch.cases.iter().flat_map(|case| &case.labels);
    let text = labels().find(|label| switch.kind == SwitchKind::Number && is_non_numeric(label))?;
    // As text, the label 1 would no longer match "1.0", and a computed label may be such a number.
    let is_all_text = labels().all(|label| is_non_numeric(label) || matches!(label.kind, ExprKind::Word(_)));
    let rewrite = is_all_text.then_some(Rewrite::Keyword(span.start));
    Some(TextComparison { operator: Comparison::Switch, span: text.span, rewrite })
}
