//! Handlers for the integer operators.
//!
//! A handler starts with a function for integers from 0 to [`Number::SMALL`], which every engine treats alike. Once it
//! meets any other, it changes to a function that applies the engine's rules for signs and widths.

use tscript_sim::{Form, IntWidth, Number, NumberRules, Value, number};

use super::operands::{Constant, put_at, unlikely};
use super::{Handler, Machine, Next, Run, change_to, handler, slow_path, specialise, step};
use crate::bytecode::{BitOperator, Convert, Op, Slot, quick_result_int, quick_variable_int};
use crate::vm::reader::Reader;

pub(super) fn select(this: &mut Handler, op: &Op) -> Option<Run> {
    let Op::Bits { operator, convert, ref left, ref right, .. } = *op else { return None };
    if convert > Convert::Text {
        return Some(any_bits);
    }
    if let (BitOperator::Remainder, Some(Constant::Right), Ok(divisor @ 1..)) =
        (operator, Constant::among(left, right), u32::try_from(this.int))
    {
        return Some(select_remainder(this, divisor, convert));
    }
    Some(specialise!(
        OPERATOR: BitOperator = operator, [Remainder, And, Or, Xor, ShiftLeft, ShiftRight] => specialise!(
        CONSTANT: Constant = Constant::among(left, right)?, [Neither, Left, Right] => specialise!(
        AS_TEXT = convert == Convert::Text =>
        handler!(step(widen, |this, slots, world| {
            let (left, right) = CONSTANT.operands(this, this.int, #[inline(always)] |slot| whole(slots, slot))?;
            if left | right < 0 {
                return None;
            }
            let int = match OPERATOR {
                // Dividing 32 bits is much faster on many processors.
                BitOperator::Remainder => u32::try_from(left).ok()?.checked_rem(right.try_into().ok()?)?.into(),
                _ => OPERATOR.apply(left, right, world.rules.numbers.width),
            };
            store_small(this, slots, int, AS_TEXT)
        }))
    ))))
}

/// Selects the function for `%` by a constant, which multiplies instead of dividing. The fractional part of the
/// quotient, with 64 bits, is exact enough for every dividend of 32.
fn select_remainder(this: &mut Handler, divisor: u32, convert: Convert) -> Run {
    // The handler has no use for its constant as a float, so the reciprocal takes that place.
    this.float = f64::from_bits((u64::MAX / u64::from(divisor)).wrapping_add(1));
    specialise!(AS_TEXT = convert == Convert::Text => handler!(step(widen, |this, slots, _| {
        let fraction = this.float.to_bits().wrapping_mul(u32::try_from(whole(slots, this.left)?).ok()?.into());
        store_small(this, slots, ((u128::from(fraction) * u128::from(this.int as u32)) >> 64) as i64, AS_TEXT)
    })))
}

/// Stores a result from 0 to [`Number::SMALL`].
#[inline(always)]
fn store_small(this: &Handler, slots: &mut [Value], int: i64, is_text: bool) -> Option<()> {
    let small = (int as u64 <= Number::SMALL.into()).then_some(int as i32)?;
    put_at(slots, this.dst, || {
        Number { form: if is_text { Form::Digits } else { Form::Int }, ..Number::int(small) }.into()
    })
}

/// Reads a whole number of 32 bits. Unless it is negative, every engine reads it alike, whether or not it is in a
/// local.
#[inline(always)]
pub(super) fn whole(slots: &[Value], slot: Slot) -> Option<i64> {
    let Number { form, int, float, .. } = slots.get(slot.index())?.number()?;
    let int = if form <= Form::Digits {
        int
    } else {
        unlikely();
        number::exact_int(float).filter(|_| form == Form::Float)?
    };
    Some(int.into())
}

/// Reads any number as an integer, by the rules for a variable or for a result.
#[inline(always)]
fn integer(this: &Handler, slots: &[Value], slot: Slot, width: IntWidth, rules: &NumberRules) -> Option<i64> {
    let (value, is_local) = (slots.get(slot.index())?, slot.0 < this.local_count);
    if let Value::Number { form: Form::Int, int, .. } = *value {
        return Some(width.truncate(int.into()));
    }
    unlikely();
    if let Value::Wide(int) = *value {
        return Some(width.truncate(if is_local { (int as i32).into() } else { int }));
    }
    unlikely();
    if is_local { quick_variable_int(value, rules) } else { quick_result_int(value, rules) }
}

/// Changes a handler to its function for integers of any size, and runs that.
#[cold]
#[inline(never)]
fn widen(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let wide = sequence.first().and_then(|this| select_wide(&this.op, machine.world.rules.numbers.width));
    change_to(wide.unwrap_or(any_bits), sequence, slots, machine)
}

fn select_wide(op: &Op, width: IntWidth) -> Option<Run> {
    let Op::Bits { operator, convert, ref left, ref right, .. } = *op else { return None };
    Some(specialise!(
        OPERATOR: BitOperator = operator, [Remainder, And, Or, Xor, ShiftLeft, ShiftRight] => specialise!(
        CONSTANT: Constant = Constant::among(left, right)?, [Neither, Left, Right] => specialise!(
        WIDTH: IntWidth = width, [Unsigned32, Signed64] => specialise!(
        IS_KEPT = convert == Convert::Keep =>
        handler!(step(any_bits, |this, slots, world| {
            let rules = &world.rules.numbers;
            let (left, right) = CONSTANT.operands(this, this.int, #[inline(always)] |slot| {
                integer(this, slots, slot, WIDTH, rules)
            })?;
            let int = WIDTH.truncate(OPERATOR.apply(left, right, WIDTH));
            let number = match int as u64 <= Number::SMALL.into() {
                true if !IS_KEPT && this.convert == Convert::Text => Number::digits(int as i32),
                true => Number::int(int as i32),
                false if IS_KEPT => return put_at(slots, this.dst, || Value::Wide(int)),
                false => this.convert.wide(int, rules)?,
            };
            put_at(slots, this.dst, || number.into())
        }))
    )))))
}

#[inline(never)]
fn any_bits(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, slow_path, |this, slots, world| {
        let Op::Bits { operator, convert, dst, ref left, ref right } = *this.op else { return None };
        slots[dst] = Reader::new(this.local_count, &world.rules.numbers).bits(operator, convert, [left, right], slots);
        Some(())
    })
}
