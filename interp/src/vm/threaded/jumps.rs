//! Handlers for jumps and conditional branches.

use tscript_sim::{NumberRules, Value, number};

use super::integers::whole;
use super::operands::{Constant, float, unlikely};
use super::{Handler, Machine, Next, Run, branch, handler, slow_path, specialise, within_limits};
use crate::bytecode::{Comparison, Op, Operand};
use crate::runtime::numeric_id;
use crate::vm::reader::Reader;
use crate::vm::{foreach, text};

pub(super) fn select(op: &Op) -> Option<Run> {
    Some(match *op {
        Op::Jump { .. } => handler!(branch(slow_path, |_, _, _| Some(true))),
        Op::JumpFloat { when, .. } | Op::JumpBool { when, .. } => {
            specialise!(WHEN = when => handler!(branch(any_test, |this, slots, _| {
                Some((float(slots, this.left)? != 0.0) == WHEN)
            })))
        }
        Op::JumpInt { when, .. } => specialise!(WHEN = when => handler!(branch(any_test, |this, slots, _| {
            let is_true = whole(slots, this.left).map(|int| int != 0);
            Some(is_true.or_else(|| false_if_empty(this, slots))? == WHEN)
        }))),
        Op::JumpSet { when, .. } => specialise!(WHEN = when => handler!(branch(slow_path, |this, slots, _| {
            Some(slots.get(this.left.index())?.is_set() == WHEN)
        }))),
        Op::JumpObject { when, .. } => specialise!(WHEN = when => handler!(branch(slow_path, |this, slots, world| {
            world.heap.objects.probe(numeric_id(slots.get(this.left.index())?)?).map(|_| WHEN)
        }))),
        Op::Compare { comparison: Comparison::Same, when, ref left, ref right, .. } => same_text(when, left, right)?,
        Op::Compare { comparison, when, ref left, ref right, .. } => specialise!(
            COMPARISON: Comparison = comparison, [Less, LessEqual, Equal, LessOrGreater] => specialise!(
            CONSTANT: Constant = Constant::among(left, right)?, [Neither, Left, Right] => specialise!(
            WHEN = when => handler!(branch(any_test, |this, slots, _| {
                let (left, right) = CONSTANT.floats(this, slots)?;
                Some(COMPARISON.of_floats(left, right) == WHEN)
            })))),
            else slow_path
        ),
        Op::NextMember { .. } => {
            handler!(branch(slow_path, |this, slots, world| Some(foreach::next_member(
                slots, this.left, this.dst, world
            ))))
        }
        Op::NextWord { .. } => handler!(branch(slow_path, |this, slots, world| {
            Some(foreach::next_word(slots, this.left, this.dst, within_limits(world)?))
        })),
        _ => return None,
    })
}

#[inline(always)]
fn false_if_empty(this: &Handler, slots: &[Value]) -> Option<bool> {
    slots.get(this.left.index())?.is_empty().then_some(false)
}

/// Selects the function for `$=` or `!$=`.
fn same_text(when: bool, left: &Operand, right: &Operand) -> Option<Run> {
    Some(match (left, right) {
        (Operand::Constant(_), Operand::Constant(_)) => return None,
        (Operand::Slot(_), Operand::Constant(constant)) if constant.is_empty() => {
            specialise!(WHEN = when => handler!(branch(slow_path, |this, slots, _| {
                Some(slots.get(this.left.index())?.is_empty() == WHEN)
            })))
        }
        (Operand::Slot(_), Operand::Constant(Value::Short(_))) => {
            specialise!(WHEN = when => handler!(branch(any_same, |this, slots, _| {
                let Value::Short(text) = slots.get(this.left.index())? else { return None };
                let Value::Short(constant) = &this.constant else { return None };
                Some(text.eq_ignore_case(constant) == WHEN)
            })))
        }
        _ => any_same,
    })
}

#[inline(never)]
fn any_same(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    branch(sequence, slots, machine, any_test, |this, slots, world| {
        let Op::Compare { when, .. } = *this.op else { return None };
        Some(same(this.value(this.left, slots), this.value(this.right, slots), &world.rules.numbers)? == when)
    })
}

/// Evaluates `left $= right`. Returns `None` if that would need formatting or a comparison of long text.
#[inline(always)]
fn same(left: &Value, right: &Value, rules: &NumberRules) -> Option<bool> {
    if let (Value::Short(left), Value::Short(right)) = (left, right) {
        return Some(left.eq_ignore_case(right));
    }
    unlikely();
    match (left.existing_text(), right.existing_text()) {
        (Some(left), Some(right)) => (left.len() != right.len()).then_some(false),
        (None, None) => Some(left.small_whole(rules.precision)? == right.small_whole(rules.precision)?),
        (Some(text), None) | (None, Some(text)) => {
            text.first().is_none_or(|&first| !number::may_start_number(first)).then_some(false)
        }
    }
}

/// The generic function of every conditional jump that reads numbers or text.
#[inline(never)]
fn any_test(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    branch(sequence, slots, machine, slow_path, |this, slots, world| {
        let reader = Reader::new(this.local_count, &world.rules.numbers);
        Some(match *this.op {
            Op::Compare { comparison: Comparison::Same, when, ref left, ref right, .. } => {
                text::same(left.get(slots), right.get(slots), within_limits(world)?) == when
            }
            Op::Compare { comparison, when, ref left, ref right, .. } => {
                comparison.of_floats(reader.float(left, slots), reader.float(right, slots)) == when
            }
            Op::JumpFloat { when, src, .. } => (reader.float(&Operand::Slot(src), slots) != 0.0) == when,
            Op::JumpInt { when, src, .. } => (reader.int(&Operand::Slot(src), slots) != 0) == when,
            _ => return None,
        })
    })
}
