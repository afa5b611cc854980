//! Handlers for loads, moves and arithmetic.

use tscript_sim::Value;

use super::operands::{Constant, copy, copy_within, put_at};
use super::{Handler, Next, Run, handler, slow_path, specialise, step};
use crate::bytecode::{Arithmetic, Convert, Op};
use crate::runtime::World;
use crate::vm::reader::Reader;

pub(super) fn select(op: &Op) -> Option<Run> {
    Some(match *op {
        Op::Load { .. } => handler!(step(any_load, |this, slots, world| {
            copy(slots.get_mut(this.dst.index())?, &this.constant, Convert::Keep, &world.rules.numbers)
        })),
        Op::Move { convert, .. } => specialise!(
            CONVERT: Convert = convert, [VariableFloat, Existing, Keep, Variable, Narrow, Text, VariableInt, Int] =>
            handler!(step(any_move, |this, slots, world| {
                copy_within(slots, this.dst.index(), this.left.index(), CONVERT, &world.rules.numbers)
            })),
            else any_move
        ),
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

#[inline(never)]
fn any_load(sequence: &[Handler], slots: &mut [Value], world: &mut World) -> Next {
    step(sequence, slots, world, slow_path, |this, slots, _| {
        slots[this.dst] = this.constant.clone();
        Some(())
    })
}

#[inline(never)]
fn any_move(sequence: &[Handler], slots: &mut [Value], world: &mut World) -> Next {
    step(sequence, slots, world, slow_path, |this, slots, world| {
        if this.convert == Convert::Existing && !slots[this.left].is_set() {
            return None;
        }
        match slots.get_disjoint_mut([this.dst.index(), this.left.index()]) {
            Ok([dst, src]) => this.convert.store(src, dst, &world.rules.numbers),
            Err(_) => slots[this.dst] = this.convert.apply(&slots[this.left], &world.rules.numbers),
        }
        Some(())
    })
}

#[inline(never)]
pub(super) fn any_arithmetic(sequence: &[Handler], slots: &mut [Value], world: &mut World) -> Next {
    step(sequence, slots, world, slow_path, |this, slots, world| {
        let Op::Arithmetic { operator, convert, dst, ref left, ref right } = *this.op else { return None };
        let reader = Reader::new(this.local_count, &world.rules.numbers);
        slots[dst] = reader.arithmetic(operator, convert, [left, right], slots);
        Some(())
    })
}
