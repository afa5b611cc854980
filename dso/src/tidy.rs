//! Forms that compile to the same code as plainer ones, and that a person would have written.

use tscript_grammar::ast::*;
use tscript_grammar::{ColorCodes, print_expression};

/// A chain with fewer comparisons reads as well with `if`.
const MIN_LABELS: usize = 3;

/// Whether two expressions are the same but for their lines.
pub(super) fn same(a: &Expr<'_>, b: &Expr<'_>) -> bool {
    let colors = ColorCodes::default();
    print_expression(a, colors) == print_expression(b, colors)
}

/// `left op right`, as one more link of `left` if that is a chain of the same level.
pub(super) fn link<'b>(mut left: Expr<'b>, op: BinaryOp, right: Expr<'b>) -> Expr<'b> {
    let span = left.span;
    if continues(&left, op)
        && let ExprKind::Chain(chain) = &mut left.kind
    {
        chain.rest.push((op, right));
        return left;
    }
    let rest = vec![(op, right)];
    let kind = ExprKind::Chain(Box::new(Chain { first: left, rest }));
    Expr { kind, span }
}

/// Whether [`link`] adds to `left` rather than nesting it.
pub(super) fn continues(left: &Expr<'_>, op: BinaryOp) -> bool {
    matches!(&left.kind, ExprKind::Chain(chain) if chain.rest[0].0.level() == op.level())
}

/// `op= value`, or `++` or `--` where that says the same.
pub(super) fn update(op: BinaryOp, value: Expr<'_>) -> Change<'_> {
    match (op, &value.kind) {
        (BinaryOp::Add, ExprKind::Decimal(1)) => Change::Increment,
        (BinaryOp::Sub, ExprKind::Decimal(1)) => Change::Decrement,
        _ => Change::Update(op, value),
    }
}

/// An `if`, or a `switch` if every test compares one subject: the engines compile both alike.
pub(super) fn choice<'b>(arms: Vec<Arm<'b>>, otherwise: Option<Block<'b>>) -> StmtKind<'b> {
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
        comparison(test)
            .is_some_and(|(other_kind, other, label)| other_kind == kind && is_small(label) && same(subject, other))
    };
    tests().all(fits).then(|| (kind, subject.clone()))
}

/// The operands of `a || b || c`, or the test itself.
fn alternatives<'t, 'b>(test: &'t Expr<'b>) -> impl Iterator<Item = &'t Expr<'b>> {
    let (first, rest) = match &test.kind {
        ExprKind::Chain(chain) if continues(test, BinaryOp::Or) => (&chain.first, &*chain.rest),
        _ => (test, &[][..]),
    };
    std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand))
}

/// The parts of `subject == label` or `subject $= label`.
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

/// Whether `expression` has as few parts as a subject or a label would, and is safe to clone.
fn is_small(expression: &Expr<'_>) -> bool {
    use tscript_grammar::visit::{Visitor, walk_expression};

    const MAX_PARTS: usize = 32;
    struct Parts(usize);
    impl<'t> Visitor<'t> for Parts {
        fn expression(&mut self, expression: &'t Expr<'t>) {
            self.0 += 1;
            if self.0 <= MAX_PARTS {
                walk_expression(self, expression);
            }
        }
    }
    let mut parts = Parts(0);
    parts.expression(expression);
    parts.0 <= MAX_PARTS
}

pub(super) fn is_datablock(expression: &Expr<'_>) -> bool {
    matches!(&expression.kind, ExprKind::Object(object) if object.keyword == ObjectKeyword::Datablock)
}

/// Whether `a` and `b` both assign the same variable, as the start and step of a `for` do.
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
