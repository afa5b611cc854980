//! Handlers for loads, moves and arithmetic.

use tscript_sim::{Form, Number, Value};

use super::operands::{Constant, copy, copy_within, put_at};
use super::{Handler, Machine, Next, Run, change_to, handler, slow_path, specialise, step};
use crate::bytecode::{Arithmetic, Convert, Op};
use crate::vm::reader::Reader;

pub(super) fn select(op: &Op) -> Option<Run> {
    Some(match *op {
        Op::Load { value: Value::Number { .. }, .. } => handler!(step(any_load, |this, slots, _| {
            let number = this.constant.number()?;
            put_at(slots, this.dst, || number.into())
        })),
        Op::Load { value: Value::Short(_), .. } => handler!(step(any_load, |this, slots, _| {
            let Value::Short(text) = &this.constant else { return None };
            put_at(slots, this.dst, || Value::Short(text.copied()))
        })),
        Op::Load { .. } => handler!(step(any_load, |this, slots, world| {
            copy(slots.get_mut(this.dst.index())?, &this.constant, Convert::Keep, &world.rules.numbers)
        })),
        // Most arguments are ids and small counts.
        Op::Move { convert: Convert::Text, .. } => handler!(step(change_to_any_text, |this, slots, _| {
            let number = slots.get(this.left.index())?.number().filter(|number| number.is_small())?;
            put_at(slots, this.dst, || Number { form: Form::Digits, exponent: 0, ..number }.into())
        })),
        Op::Move { convert, .. } => select_move(convert),
        Op::Arithmetic { operator, convert, ref left, ref right, .. } => specialise!(
            OPERATOR: Arithmetic = operator, [Add, Subtract, Multiply, Divide, Negate] => specialise!(
            CONSTANT: Constant = Constant::among(left, right)?, [Neither, Left, Right] => specialise!(
            CONVERT: Convert = convert.for_floats(), [Keep, Variable, Text] =>
            handler!(step(any_arithmetic, |this, slots, world| {
                let (left, right) = CONSTANT.floats(this, slots)?;
                let number = CONVERT.float(OPERATOR.apply(left, right), &world.rules.numbers)?;
                put_at(slots, this.dst, || number.into())
            })),
            else any_arithmetic
        ))),
        _ => return None,
    })
}

pub(super) fn select_move(convert: Convert) -> Run {
    specialise!(
        CONVERT: Convert = convert, [VariableFloat, Existing, Keep, Variable, Narrow, Text, VariableInt, Int] =>
        handler!(step(any_move, |this, slots, world| {
            copy_within(slots, this.dst.index(), this.left.index(), CONVERT, &world.rules.numbers)
        })),
        else any_move
    )
}

/// Changes a move to its function for any value that becomes text, and runs that.
#[cold]
#[inline(never)]
fn change_to_any_text(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    change_to(select_move(Convert::Text), sequence, slots, machine)
}

#[inline(never)]
fn any_load(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, slow_path, |this, slots, _| {
        slots[this.dst] = this.constant.clone();
        Some(())
    })
}

#[inline(never)]
fn any_move(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, slow_path, |this, slots, world| {
        if this.convert == Convert::Existing && !slots[this.left].is_set() {
            Reader::new(this.local_count, &world.rules.numbers).keep(this.dst, slots);
            return Some(());
        }
        match slots.get_disjoint_mut([this.dst.index(), this.left.index()]) {
            Ok([dst, src]) => this.convert.store(src, dst, &world.rules.numbers),
            Err(_) => slots[this.dst] = this.convert.apply(&slots[this.left], &world.rules.numbers),
        }
        Some(())
    })
}

#[inline(never)]
pub(super) fn any_arithmetic(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, slow_path, |this, slots, world| {
        let Op::Arithmetic { operator, convert, dst, ref left, ref right } = *this.op else { return None };
        let reader = Reader::new(this.local_count, &world.rules.numbers);
        slots[dst] = reader.arithmetic(operator, convert, [left, right], slots);
        Some(())
    })
}
