//! Handlers for jumps and conditional branches.

use tscript_sim::{NumberRules, Value};

use super::window::{Reg, Source};
use super::{Handler, JumpOffset, Rules, within_limits};
use crate::bytecode::Operand::{Constant, Slot};
use crate::bytecode::{Comparison, Op};
use crate::runtime::numeric_id;
use crate::vm::foreach;

pub(super) fn handler(op: &Op, pc: usize, rules: Rules) -> Option<Handler> {
    Some(match *op {
        Op::Jump { target } => Handler::branch(true, JumpOffset::new(pc, target), |_, _| Some(true)),
        Op::JumpFloat { when, src, target } => is_not_zero::<f64>(when, JumpOffset::new(pc, target), Reg::of(src)),
        Op::JumpInt { when, src, target } => is_not_zero::<i64>(when, JumpOffset::new(pc, target), Reg::of(src)),
        Op::JumpBool { when, src, target } => {
            let src = Reg::of(src);
            Handler::branch(when, JumpOffset::new(pc, target), move |slots, _| match slots[src] {
                Value::Number { float, .. } => Some(float != 0.0),
                ref other => other.is_empty().then_some(false),
            })
        }
        Op::JumpSet { when, src, target } => {
            let src = Reg::of(src);
            Handler::branch(when, JumpOffset::new(pc, target), move |slots, _| Some(slots[src].is_set()))
        }
        Op::JumpObject { when, src, target } => {
            let src = Reg::of(src);
            Handler::branch(when, JumpOffset::new(pc, target), move |slots, world| {
                world.heap.objects.probe(numeric_id(&slots[src])?).map(|_| true)
            })
        }
        Op::Compare { comparison: Comparison::Same, when, target, ref left, ref right } => match (left, right) {
            (&Slot(left), &Slot(right)) => {
                let (left, right) = (Reg::of(left), Reg::of(right));
                Handler::branch(when, JumpOffset::new(pc, target), move |slots, _| {
                    same(&slots[left], &slots[right], rules)
                })
            }
            (&Slot(slot), Constant(k)) | (Constant(k), &Slot(slot)) => {
                same_as(when, JumpOffset::new(pc, target), Reg::of(slot), k.clone(), rules)
            }
            (Constant(_), Constant(_)) => return None,
        },
        Op::Compare { comparison, when, target, ref left, ref right } => match (left, right) {
            (Slot(left), Slot(right)) => {
                compare(when, JumpOffset::new(pc, target), comparison, Reg::of(*left), Reg::of(*right))
            }
            (Slot(left), Constant(right)) => {
                compare(when, JumpOffset::new(pc, target), comparison, Reg::of(*left), right.to_float(rules))
            }
            (Constant(left), Slot(right)) => {
                compare(when, JumpOffset::new(pc, target), comparison, left.to_float(rules), Reg::of(*right))
            }
            (Constant(_), Constant(_)) => return None,
        },
        Op::NextMember { dst, list, target } => {
            Handler::branch(true, JumpOffset::new(pc, target), move |slots, world| {
                Some(foreach::next_member(slots, list, dst, world))
            })
        }
        Op::NextWord { dst, list, target } => {
            Handler::branch(true, JumpOffset::new(pc, target), move |slots, world| {
                Some(foreach::next_word(slots, list, dst, within_limits(world)?))
            })
        }
        _ => return None,
    })
}

fn is_not_zero<T: Default + PartialEq>(when: bool, offset: JumpOffset, src: Reg) -> Handler
where
    Reg: Source<T>,
{
    Handler::branch(when, offset, move |slots, _| match src.read(slots) {
        Some(number) => Some(number != T::default()),
        None => slots[src].is_empty().then_some(false),
    })
}

fn compare(
    when: bool,
    offset: JumpOffset,
    comparison: Comparison,
    left: impl Source<f64>,
    right: impl Source<f64>,
) -> Handler {
    match comparison {
        Comparison::Less => Handler::branch(when, offset, move |slots, _| Some(left.read(slots)? < right.read(slots)?)),
        Comparison::LessEqual => {
            Handler::branch(when, offset, move |slots, _| Some(left.read(slots)? <= right.read(slots)?))
        }
        Comparison::LessOrGreater => Handler::branch(when, offset, move |slots, _| {
            Some(Comparison::LessOrGreater.of_floats(left.read(slots)?, right.read(slots)?))
        }),
        Comparison::Equal | Comparison::Same => {
            Handler::branch(when, offset, move |slots, _| Some(left.read(slots)? == right.read(slots)?))
        }
    }
}

fn same_as(when: bool, offset: JumpOffset, src: Reg, constant: Value, rules: Rules) -> Handler {
    match constant {
        _ if constant.is_empty() => Handler::branch(when, offset, move |slots, _| Some(slots[src].is_empty())),
        _ => Handler::branch(when, offset, move |slots, _| same(&slots[src], &constant, rules)),
    }
}

/// Evaluates `left $= right`. Returns `None` if that would need formatting or a comparison of long text.
#[inline(always)]
fn same(left: &Value, right: &Value, rules: &NumberRules) -> Option<bool> {
    if let (Value::Short(left), Value::Short(right)) = (left, right) {
        return Some(left.eq_ignore_case(right));
    }
    match (left.existing_text(), right.existing_text()) {
        (Some(left), Some(right)) => (left.len() != right.len()).then_some(false),
        _ => Some(left.small_whole(rules.precision)? == right.small_whole(rules.precision)?),
    }
}
