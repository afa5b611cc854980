//! What evaluating an expression may change, which decides whether operands must be copied.

use tscript_grammar::ast::*;
use tscript_grammar::visit::{self, Visitor};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    None,
    /// Anything but the plain locals of the running function.
    World,
    Locals,
}

/// The built-ins that reach their caller's locals.
const LOCAL_WRITERS: [&str; 7] = ["eval", "exec", "execPrefs", "setVariable", "call", "nextToken", "isDefined"];

/// A larger expression is taken to do anything, which keeps compiling linear.
const MOST_NODES: u32 = 64;

struct Survey {
    effect: Effect,
    nodes: u32,
}

impl<'t> Visitor<'t> for Survey {
    fn expression(&mut self, expression: &'t Expr<'t>) {
        self.nodes += 1;
        let writes_locals = |call: &Call| LOCAL_WRITERS.iter().any(|name| name.eq_ignore_ascii_case(&call.name.text));
        self.effect = self.effect.max(match &expression.kind {
            _ if self.nodes > MOST_NODES => Effect::Locals,
            ExprKind::Assign(_) | ExprKind::Lambda { .. } => Effect::Locals,
            ExprKind::Call(call) if writes_locals(call) => Effect::Locals,
            ExprKind::Call(_) | ExprKind::Object(_) | ExprKind::Tagged(_) => Effect::World,
            _ => Effect::None,
        });
        if self.effect < Effect::Locals {
            visit::walk_expression(self, expression);
        }
    }
}

pub(super) fn of(expression: &Expr) -> Effect {
    let mut survey = Survey { effect: Effect::None, nodes: 0 };
    survey.expression(expression);
    survey.effect
}

/// The effect of a place's object and indices.
pub(super) fn of_place(place: &Place) -> Effect {
    let mut survey = Survey { effect: Effect::None, nodes: 0 };
    visit::walk_place(&mut survey, place);
    survey.effect
}

/// How many of these, from the start, come before one that may change a local.
pub(super) fn threatened<'t>(in_order: impl IntoIterator<Item = &'t Expr<'t>>) -> usize {
    let later = in_order.into_iter().enumerate().skip(1);
    later.filter(|(_, expression)| of(expression) == Effect::Locals).last().map_or(0, |(at, _)| at)
}
