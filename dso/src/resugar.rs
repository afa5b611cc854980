//! Restores the syntactic sugar that compilation removes, such as `switch` and `++`, so that the output reads as a
//! person would have written it.

use tscript_grammar::ast::*;
use tscript_grammar::{ColorCodes, print_expression};

/// The fewest comparisons for which an `if` chain becomes a `switch`. A shorter chain reads as well with `if`.
const MIN_LABELS: usize = 3;

/// Returns whether two expressions are equal apart from their line numbers.
pub(super) fn same_ignoring_spans(a: &Expr<'_>, b: &Expr<'_>) -> bool {
    let colors = ColorCodes::default();
    print_expression(a, colors) == print_expression(b, colors)
}

/// Builds `left op right`. If `left` is an operator chain of the same precedence, the operand is appended to it.
pub(super) fn binary<'b>(mut left: Expr<'b>, op: BinaryOp, right: Expr<'b>) -> Expr<'b> {
    let span = left.span;
    if extends_chain(&left, op)
        && let ExprKind::Chain(chain) = &mut left.kind
    {
        chain.rest.push((op, right));
        return left;
    }
    let rest = vec![(op, right)];
    let kind = ExprKind::Chain(Box::new(Chain { first: left, rest }));
    Expr { kind, span }
}

/// Returns whether [`binary`] appends to `left` instead of nesting it.
pub(super) fn extends_chain(left: &Expr<'_>, op: BinaryOp) -> bool {
    matches!(&left.kind, ExprKind::Chain(chain) if chain.rest[0].0.level() == op.level())
}

/// Builds `op= value`, or `++` or `--` if that is equivalent.
pub(super) fn update(op: BinaryOp, value: Expr<'_>) -> Change<'_> {
    match (op, &value.kind) {
        (BinaryOp::Add, ExprKind::Decimal(1)) => Change::Increment,
        (BinaryOp::Sub, ExprKind::Decimal(1)) => Change::Decrement,
        _ => Change::Update(op, value),
    }
}

/// Builds an `if`, or a `switch` if every test compares the same subject. The engines compile both to the same code.
pub(super) fn if_or_switch<'b>(arms: Vec<Arm<'b>>, otherwise: Option<Block<'b>>) -> StmtKind<'b> {
    let Some((kind, subject)) = common_subject(&arms) else {
        return StmtKind::If { arms, otherwise };
    };
    let case = |Arm { test, body }| {
        let labels = alternatives(&test).filter_map(comparison);
        let labels = labels.map(|(_, _, label)| label.clone()).collect();
        Case { labels, body }
    };
    StmtKind::Switch(Box::new(Switch {
        kind,
        subject,
        cases: arms.into_iter().map(case).collect(),
        default: otherwise,
    }))
}

fn common_subject<'b>(arms: &[Arm<'b>]) -> Option<(SwitchKind, Expr<'b>)> {
    let tests = || arms.iter().flat_map(|arm| alternatives(&arm.test));
    let (kind, subject, _) = comparison(tests().next()?)?;
    if arms.len() < 2 || tests().count() < MIN_LABELS {
        return None;
    }
    let fits = |test| {
        comparison(test).is_some_and(|(other_kind, other, label)| {
            other_kind == kind && is_small(label) && same_ignoring_spans(subject, other)
        })
    };
    tests().all(fits).then(|| (kind, subject.clone()))
}

/// Returns the operands of `a || b || c`, or else the test itself.
fn alternatives<'t, 'b>(test: &'t Expr<'b>) -> impl Iterator<Item = &'t Expr<'b>> {
    let (first, rest) = match &test.kind {
        ExprKind::Chain(chain) if extends_chain(test, BinaryOp::Or) => (&chain.first, &*chain.rest),
        _ => (test, &[][..]),
    };
    std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand))
}

/// Splits `subject == label` or `subject $= label` into its kind, subject and label.
fn comparison<'t, 'b>(test: &'t Expr<'b>) -> Option<(SwitchKind, &'t Expr<'b>, &'t Expr<'b>)> {
    let ExprKind::Chain(chain) = &test.kind else {
        return None;
    };
    let (kind, label) = match &*chain.rest {
        [(BinaryOp::Eq, label)] => (SwitchKind::Number, label),
        [(BinaryOp::TextEq, label)] => (SwitchKind::Text, label),
        _ => return None,
    };
    is_small(&chain.first).then_some((kind, &chain.first, label))
}

/// Returns whether `expression` is small enough to be a plausible subject or label, and so is safe to clone.
fn is_small(expression: &Expr<'_>) -> bool {
    use tscript_grammar::visit::{Visitor, walk_expression};

    const MAX_NODES: usize = 32;
    struct NodeCount(usize);
    impl<'t> Visitor<'t> for NodeCount {
        fn expression(&mut self, expression: &'t Expr<'t>) {
            self.0 += 1;
            if self.0 <= MAX_NODES {
                walk_expression(self, expression);
            }
        }
    }
    let mut nodes = NodeCount(0);
    nodes.expression(expression);
    nodes.0 <= MAX_NODES
}

pub(super) fn is_datablock(expression: &Expr<'_>) -> bool {
    matches!(&expression.kind, ExprKind::Object(object) if object.keyword == ObjectKeyword::Datablock)
}

/// Returns whether `a` and `b` assign the same variable, as the initialiser and the step of a `for` usually do.
pub(super) fn assign_one_variable(a: &Expr<'_>, b: &Expr<'_>) -> bool {
    fn target<'t>(expression: &'t Expr<'_>) -> Option<(Scope, &'t str)> {
        match &expression.kind {
            ExprKind::Assign(assign) => match &assign.place {
                Place::Variable(variable) => Some((variable.scope, &variable.name.text)),
                _ => None,
            },
            _ => None,
        }
    }
    target(a).is_some() && target(a) == target(b)
}
