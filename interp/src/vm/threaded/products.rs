//! Superinstructions that fuse a multiplication with the addition or subtraction that uses its product.

use tscript_sim::Value;

use super::numbers::any_arithmetic;
use super::operands::{Constant, float, put_at};
use super::{Handler, Machine, Next, Run, handler, restart, specialise};
use crate::bytecode::{Arithmetic, Convert, Op, Operand};

/// How the second instruction uses the product.
#[derive(Clone, Copy)]
enum Sum {
    PlusRight,
    MinusRight,
    PlusConstant,
    LeftPlus,
    LeftMinus,
}

pub(super) fn select(this: &Handler, next: &Op) -> Option<Run> {
    let Op::Arithmetic { operator: Arithmetic::Multiply, convert: Convert::Keep, dst, left: ref a, right: ref b } =
        *this.op
    else {
        return None;
    };
    let Op::Arithmetic { operator, convert, ref left, ref right, .. } = *next else { return None };
    // A temporary that an operator reads is not read again, so it need not be stored.
    let is_product =
        |operand: &Operand| matches!(*operand, Operand::Slot(slot) if slot == dst && dst.0 >= this.local_count);
    let sum = match (operator, left, right) {
        _ if is_product(left) == is_product(right) => return None,
        (Arithmetic::Add, Operand::Constant(_), _) | (Arithmetic::Add, _, Operand::Constant(_)) => Sum::PlusConstant,
        (_, Operand::Constant(_), _) | (_, _, Operand::Constant(_)) => return None,
        (Arithmetic::Add, ..) if is_product(left) => Sum::PlusRight,
        (Arithmetic::Subtract, ..) if is_product(left) => Sum::MinusRight,
        (Arithmetic::Add, ..) => Sum::LeftPlus,
        (Arithmetic::Subtract, ..) => Sum::LeftMinus,
        _ => return None,
    };
    specialise!(
        SUM: Sum = sum, [PlusRight, MinusRight, PlusConstant, LeftPlus, LeftMinus] => specialise!(
        CONSTANT: Constant = Constant::among(a, b)?, [Neither, Left, Right] => specialise!(
        CONVERT: Convert = convert.for_floats(), [Keep, Variable] =>
        Some(handler!(multiply_and_add(CONSTANT, SUM, CONVERT))),
        else None
    )))
}

#[inline(always)]
fn multiply_and_add(
    sequence: &[Handler],
    slots: &mut [Value],
    machine: &mut Machine,
    constant: Constant,
    sum: Sum,
    convert: Convert,
) -> Next {
    let [first, second, next, ..] = sequence else { return restart(sequence) };
    match sum.store(first, second, constant, convert, slots) {
        Some(()) => next.run.get()(&sequence[2..], slots, machine),
        None => any_arithmetic(sequence, slots, machine),
    }
}

impl Sum {
    #[inline(always)]
    fn store(
        self,
        first: &Handler,
        second: &Handler,
        constant: Constant,
        convert: Convert,
        slots: &mut [Value],
    ) -> Option<()> {
        let (a, b) = constant.floats(first, slots)?;
        let result = match self {
            Sum::PlusRight => a * b + float(slots, second.right)?,
            Sum::MinusRight => a * b - float(slots, second.right)?,
            Sum::PlusConstant => a * b + second.float,
            Sum::LeftPlus => float(slots, second.left)? + a * b,
            Sum::LeftMinus => float(slots, second.left)? - a * b,
        };
        put_at(slots, second.dst, || Value::from_float(convert.narrow(result)))
    }
}
