//! Handlers for `%i++` and `%i += step`. If the next instruction is a loop's test of that counter, the two are fused
//! into one superinstruction.

use tscript_sim::{Form, Number, Value, number};

use super::window::{Reg, Source, Window, put};
use super::{Exit, Handler, JumpOffset, Rules};
use crate::bytecode::Operand::{Constant, Slot};
use crate::bytecode::{self, Arithmetic, Comparison, Convert, Op};

pub(super) fn handler(op: &Op, next: &Op, pc: usize, rules: Rules) -> Option<Handler> {
    let &Op::Arithmetic {
        operator,
        convert: convert @ (Convert::Keep | Convert::Variable),
        dst,
        left: Slot(left),
        ref right,
    } = op
    else {
        return None;
    };
    let counter = Counter { slot: Reg::of(Some(dst).filter(|&dst| dst == left)?), convert };
    let test = Test { op: next, counter: dst, pc, rules };
    match (operator, right) {
        (Arithmetic::Add, Constant(step)) if step.to_float(rules) == 1.0 => {
            let increment = move |slots: &mut Window| counter.increment(&mut slots[counter.slot]);
            Some(
                test.fuse(increment)
                    .unwrap_or_else(|| Handler::from_action(move |slots, _| increment(slots).map(drop))),
            )
        }
        (Arithmetic::Add, &Slot(step)) => test.fuse(counter.adding(Reg::of(step))),
        (Arithmetic::Add, Constant(step)) => test.fuse(counter.adding(step.to_float(rules))),
        (Arithmetic::Subtract, Constant(step)) => test.fuse(counter.adding(-step.to_float(rules))),
        _ => None,
    }
}

/// The instruction that follows a counter's update, which may be the test of a loop.
struct Test<'o> {
    op: &'o Op,
    counter: bytecode::Slot,
    /// The index of the instruction that updates the counter.
    pc: usize,
    rules: Rules,
}

/// A closure that updates a counter and returns its new value.
trait Change: Fn(&mut Window) -> Option<f64> + 'static {}

impl<F: Fn(&mut Window) -> Option<f64> + 'static> Change for F {}

impl Test<'_> {
    /// Builds the fused handler, if this instruction compares the counter with a limit.
    fn fuse(&self, change: impl Change) -> Option<Handler> {
        let &Op::Compare { comparison, when, target, ref left, ref right } = self.op else { return None };
        let is_counter = |operand| matches!(operand, &Slot(slot) if slot == self.counter);
        let (limit, counter_is_left) = match (is_counter(left), is_counter(right)) {
            (true, false) => (right, true),
            (false, true) => (left, false),
            _ => return None,
        };
        let offset = JumpOffset::new(self.pc + 1, target);
        match limit {
            &Slot(limit) => by_comparison(change, offset, Reg::of(limit), (comparison, when), counter_is_left),
            Constant(limit) => {
                by_comparison(change, offset, limit.to_float(self.rules), (comparison, when), counter_is_left)
            }
        }
    }
}

fn by_comparison(
    change: impl Change,
    offset: JumpOffset,
    limit: impl Source<f64>,
    (comparison, when): (Comparison, bool),
    counter_is_left: bool,
) -> Option<Handler> {
    let (less, at_most) = (|a, b| Comparison::Less.of_floats(a, b), |a, b| Comparison::LessEqual.of_floats(a, b));
    Some(match (comparison, when, counter_is_left) {
        (Comparison::Less, true, true) => loop_handler(change, offset, limit, less),
        (Comparison::LessEqual, true, true) => loop_handler(change, offset, limit, at_most),
        (Comparison::Less, true, false) => loop_handler(change, offset, limit, move |count, limit| less(limit, count)),
        (Comparison::LessEqual, true, false) => {
            loop_handler(change, offset, limit, move |count, limit| at_most(limit, count))
        }
        // These two are `<` and `<=` in an engine where they hold for a NaN.
        (Comparison::LessEqual, false, false) => {
            loop_handler(change, offset, limit, move |count, limit| !at_most(limit, count))
        }
        (Comparison::Less, false, false) => {
            loop_handler(change, offset, limit, move |count, limit| !less(limit, count))
        }
        _ => return None,
    })
}

fn loop_handler(
    change: impl Change,
    offset: JumpOffset,
    limit: impl Source<f64>,
    continues: impl Fn(f64, f64) -> bool + 'static,
) -> Handler {
    Handler::new(move |pc, slots, machine| {
        if let Some(window) = slots.first_chunk_mut()
            && let Some(limit) = limit.read(window)
            && let Some(count) = change(window)
        {
            return if continues(count, limit) {
                offset.take(pc + 1, slots, machine)
            } else {
                machine.go_to(pc + 2, slots)
            };
        }
        Exit::SlowPath(pc as u32)
    })
}

#[derive(Clone, Copy)]
struct Counter {
    slot: Reg,
    convert: Convert,
}

impl Counter {
    fn adding(self, step: impl Source<f64>) -> impl Change {
        move |slots: &mut Window| {
            let old: f64 = self.slot.read(slots)?;
            let sum = self.convert.narrow(old + step.read(slots)?);
            put(&mut slots[self.slot], || Value::from_float(sum)).and(Some(sum))
        }
    }

    /// Adds 1, and returns the sum. A small whole counter is stored as an integer, which scripts cannot tell from the
    /// float and which is faster to index with.
    #[inline(always)]
    fn increment(self, counter: &mut Value) -> Option<f64> {
        const PRINTS_IN_FULL: u32 = 999_999;
        let Value::Number { form, int, float, .. } = counter else { return None };
        if *form == Form::Int && (*int as u32) < PRINTS_IN_FULL {
            *int += 1;
            *float = f64::from(*int);
            return Some(*float);
        }
        let sum = self.convert.narrow(*float + 1.0);
        let whole = number::exact_int(sum).filter(|&whole| whole as u32 <= PRINTS_IN_FULL);
        put(counter, || whole.map_or(Number::float(sum), Number::int).into())?;
        Some(sum)
    }
}
