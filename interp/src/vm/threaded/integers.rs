//! Handlers for the integer operators.
//!
//! A handler starts with a function for integers from 0 to [`Number::SMALL`], which every engine treats alike. Once it
//! meets any other, it changes to a function that applies the engine's rules for signs and widths.

use tscript_sim::{Form, Number, NumberRules, Value, number};

use super::operands::{Constant, put_at, unlikely};
use super::{Handler, Next, Run, handler, slow_path, specialise, step};
use crate::bytecode::{BitOperator, Convert, Op, Slot, quick_result_int, quick_variable_int};
use crate::runtime::World;
use crate::vm::reader::Reader;

pub(super) fn select(op: &Op) -> Option<Run> {
    let Op::Bits { operator, convert, ref left, ref right, .. } = *op else { return None };
    if convert > Convert::Text {
        return Some(any_bits);
    }
    Some(specialise!(
        OPERATOR: BitOperator = operator, [Remainder, And, Or, Xor, ShiftLeft, ShiftRight] => specialise!(
        CONSTANT: Constant = Constant::among(left, right)?, [Neither, Left, Right] => specialise!(
        AS_TEXT = convert == Convert::Text =>
        handler!(step(widen, |this, slots, world| {
            let (left, right) = CONSTANT.operands(this, this.int, #[inline(always)] |slot| natural(slots, slot))?;
            let int = match OPERATOR {
                // Dividing 32 bits is much faster on many processors.
                BitOperator::Remainder => u32::try_from(left).ok()?.checked_rem(right.try_into().ok()?)?.into(),
                _ => OPERATOR.apply(left, right, world.rules.numbers.width),
            };
            let form = if AS_TEXT { Form::Digits } else { Form::Int };
            let small = (int as u64 <= Number::SMALL.into()).then_some(int as i32)?;
            put_at(slots, this.dst, || Number { form, ..Number::int(small) }.into())
        }))
    ))))
}

/// Reads an integer from 0 to 2^31 - 1, which every engine reads alike, whether or not it is in a local.
#[inline(always)]
pub(super) fn natural(slots: &[Value], slot: Slot) -> Option<i64> {
    let Number { form, int, float, .. } = slots.get(slot.index())?.number()?;
    let int = match form {
        Form::Int | Form::Digits => int,
        Form::Float => number::exact_int(float)?,
        _ => return None,
    };
    u32::try_from(int).ok().map(i64::from)
}

/// Reads any number as an integer, by the rules for a variable or for a result.
#[inline(always)]
fn integer(this: &Handler, slots: &[Value], slot: Slot, rules: &NumberRules) -> Option<i64> {
    match *slots.get(slot.index())? {
        Value::Number { form: Form::Int | Form::Digits, int: int @ 0.., .. } => Some(int.into()),
        ref value if slot.0 < this.local_count => quick_variable_int(value, rules),
        Value::Wide(int) => Some(int),
        ref value => {
            unlikely();
            quick_result_int(value, rules)
        }
    }
}

/// Changes a handler to its function for integers of any size, and runs that.
#[cold]
#[inline(never)]
fn widen(sequence: &[Handler], slots: &mut [Value], world: &mut World) -> Next {
    let Some((this, run)) = sequence.first().and_then(|this| Some((this, select_wide(&this.op)?))) else {
        return any_bits(sequence, slots, world);
    };
    this.run.set(run);
    run(sequence, slots, world)
}

fn select_wide(op: &Op) -> Option<Run> {
    let Op::Bits { operator, convert, ref left, ref right, .. } = *op else { return None };
    Some(specialise!(
        OPERATOR: BitOperator = operator, [Remainder, And, Or, Xor, ShiftLeft, ShiftRight] => specialise!(
        CONSTANT: Constant = Constant::among(left, right)?, [Neither, Left, Right] => specialise!(
        CONVERT: Convert = convert, [Keep, Variable, Narrow, Text] =>
        handler!(step(any_bits, |this, slots, world| {
            let rules = &world.rules.numbers;
            let (left, right) = CONSTANT.operands(this, this.int, #[inline(always)] |slot| integer(this, slots, slot, rules))?;
            let int = rules.in_width(OPERATOR.apply(left, right, rules.width));
            let number = match int as u64 <= Number::SMALL.into() {
                true => CONVERT.number(Number::int(int as i32), rules)?,
                false if CONVERT == Convert::Keep => return put_at(slots, this.dst, || Value::Wide(int)),
                false => CONVERT.wide(int, rules)?,
            };
            put_at(slots, this.dst, || number.into())
        })),
        else any_bits
    ))))
}

#[inline(never)]
fn any_bits(sequence: &[Handler], slots: &mut [Value], world: &mut World) -> Next {
    step(sequence, slots, world, slow_path, |this, slots, world| {
        let Op::Bits { operator, convert, dst, ref left, ref right } = *this.op else { return None };
        slots[dst] = Reader::new(this.local_count, &world.rules.numbers).bits(operator, convert, [left, right], slots);
        Some(())
    })
}
