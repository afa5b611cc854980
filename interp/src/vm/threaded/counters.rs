//! Handlers for `%i++`, `%i--` and `%i += step`. If the next instruction is a loop's test of that counter, the two are
//! fused into one superinstruction.

use tscript_sim::{Form, Number, Value, number};

use super::numbers::any_arithmetic;
use super::operands::{Constant, float, put, unlikely};
use super::{Handler, Machine, Next, Run, handler, jump, restart, specialise, step};
use crate::bytecode::{Arithmetic, Comparison, Convert, Op, Operand};

/// How a counter changes.
#[derive(Clone, Copy)]
enum Change {
    Increment,
    Decrement,
    AddConstant,
    AddSlot,
}

/// The test that continues a loop. `NotLess` and `NotLessEqual` are `>=` and `>` in an engine where they hold for a
/// NaN.
#[derive(Clone, Copy)]
enum Test {
    Less,
    LessEqual,
    NotLess,
    NotLessEqual,
}

/// Selects the function for a counter, which is fused with `next` if possible.
pub(super) fn select(this: &Handler, next: Option<&Op>) -> Option<Run> {
    let Op::Arithmetic { operator, convert: Convert::Keep | Convert::Variable, ref right, .. } = *this.op else {
        return None;
    };
    let change = match (operator, right) {
        _ if this.left != this.dst || this.dst.0 >= this.local_count => return None,
        (Arithmetic::Add, Operand::Constant(_)) if this.float == 1.0 => Change::Increment,
        (Arithmetic::Subtract, Operand::Constant(_)) if this.float == 1.0 => Change::Decrement,
        (Arithmetic::Add, Operand::Constant(_)) => Change::AddConstant,
        (Arithmetic::Add, Operand::Slot(_)) => Change::AddSlot,
        _ => return None,
    };
    next.and_then(|next| fuse(change, next)).or_else(|| {
        specialise!(
            CHANGE: Change = change, [Increment, Decrement] =>
            Some(handler!(step(any_arithmetic, |this, slots, _| CHANGE.apply(this, slots)))),
            else None
        )
    })
}

/// Selects the fused function, if the next instruction is the test of a loop.
fn fuse(change: Change, next: &Op) -> Option<Run> {
    let Op::Compare { comparison, when, ref left, ref right, .. } = *next else { return None };
    let test = match (comparison, when) {
        (Comparison::Less, true) => Test::Less,
        (Comparison::LessEqual, true) => Test::LessEqual,
        (Comparison::Less, false) => Test::NotLess,
        (Comparison::LessEqual, false) => Test::NotLessEqual,
        _ => return None,
    };
    Some(specialise!(
        CHANGE: Change = change, [Increment, Decrement, AddConstant, AddSlot] => specialise!(
        TEST: Test = test, [Less, LessEqual, NotLess, NotLessEqual] => specialise!(
        CONSTANT: Constant = Constant::among(left, right)?, [Neither, Left, Right] =>
        handler!(count_and_test(CHANGE, TEST, CONSTANT))
    ))))
}

#[inline(always)]
fn count_and_test(
    sequence: &[Handler],
    slots: &mut [Value],
    machine: &mut Machine,
    change: Change,
    test: Test,
    constant: Constant,
) -> Next {
    let [counter, comparison, next, ..] = sequence else { return restart(sequence) };
    if change.apply(counter, slots).is_none() {
        return any_arithmetic(sequence, slots, machine);
    }
    let Some((left, right)) = constant.floats(comparison, slots) else {
        return comparison.run.get()(&sequence[1..], slots, machine);
    };
    let continues = match test {
        Test::Less => Comparison::Less.of_floats(left, right),
        Test::LessEqual => Comparison::LessEqual.of_floats(left, right),
        Test::NotLess => !Comparison::Less.of_floats(left, right),
        Test::NotLessEqual => !Comparison::LessEqual.of_floats(left, right),
    };
    if continues {
        jump(comparison, &sequence[2..], slots, machine)
    } else {
        next.run.get()(&sequence[2..], slots, machine)
    }
}

impl Change {
    /// Changes the counter. A small whole counter that goes up or down by 1 is stored as an integer, which scripts
    /// cannot tell from the float and which is faster to index with.
    #[inline(always)]
    fn apply(self, this: &Handler, slots: &mut [Value]) -> Option<()> {
        const PRINTS_IN_FULL: u32 = 999_999;
        let step = match self {
            Change::Increment => 1,
            Change::Decrement => -1,
            Change::AddConstant => return add(this, this.float, slots),
            Change::AddSlot => return add(this, float(slots, this.right)?, slots),
        };
        let counter = slots.get_mut(this.dst.index())?;
        let Value::Number { form, int, float, .. } = counter else { return None };
        // The integer -1 may read as unsigned, so the old value must be in range too.
        if *form == Form::Int && (int.wrapping_add(step.min(0)) as u32) < PRINTS_IN_FULL {
            *int += step;
            *float = f64::from(*int);
            return Some(());
        }
        unlikely();
        let sum = this.convert.narrow(*float + f64::from(step));
        let whole = number::exact_int(sum).filter(|&whole| whole as u32 <= PRINTS_IN_FULL);
        put(counter, || whole.map_or(Number::float(sum), Number::int).into())
    }
}

#[inline(always)]
fn add(this: &Handler, step: f64, slots: &mut [Value]) -> Option<()> {
    let sum = this.convert.narrow(float(slots, this.dst)? + step);
    put(slots.get_mut(this.dst.index())?, || Value::from_float(sum))
}
