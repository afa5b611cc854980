//! A conservative analysis of side effects.
//!
//! An instruction normally reads a local straight from its slot. If a later operand may assign to that local first, as
//! in `%a @ %a++`, the local is *clobbered*, and the compiler must copy it to a temporary.

use tscript_grammar::ast::*;
use tscript_grammar::visit::{self, Visitor};

/// What evaluating an expression may change. Each variant includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    None,
    /// The expression may change anything except the running function's locals that have slots.
    World,
    /// The expression may change the locals too.
    Locals,
}

/// The built-ins that can write to their caller's locals.
const LOCAL_WRITERS: [&str; 7] = ["eval", "exec", "execPrefs", "setVariable", "call", "nextToken", "isDefined"];

/// An expression with more nodes than this is assumed to change anything, which keeps compile time linear.
const MAX_NODES: u32 = 64;

struct EffectFinder {
    effect: Effect,
    nodes: u32,
}

impl<'t> Visitor<'t> for EffectFinder {
    fn expression(&mut self, expression: &'t Expr<'t>) {
        self.nodes += 1;
        let writes_locals = |call: &Call| LOCAL_WRITERS.iter().any(|name| name.eq_ignore_ascii_case(&call.name.text));
        self.effect = self.effect.max(match &expression.kind {
            _ if self.nodes > MAX_NODES => Effect::Locals,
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

/// Returns the effect of evaluating an expression.
pub(super) fn of(expression: &Expr) -> Effect {
    let mut finder = EffectFinder { effect: Effect::None, nodes: 0 };
    finder.expression(expression);
    finder.effect
}

/// Returns the effect of evaluating a place's object and indices.
pub(super) fn of_place(place: &Place) -> Effect {
    let mut finder = EffectFinder { effect: Effect::None, nodes: 0 };
    visit::walk_place(&mut finder, place);
    finder.effect
}

/// Returns how many of the expressions come before the last one that may change a local. The values of those
/// expressions may be clobbered.
pub(super) fn clobbered_count<'t>(in_order: impl IntoIterator<Item = &'t Expr<'t>>) -> usize {
    let later = in_order.into_iter().enumerate().skip(1);
    later.filter(|(_, expression)| of(expression) == Effect::Locals).last().map_or(0, |(at, _)| at)
}
