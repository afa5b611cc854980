//! Links for `%i++`, together with the test of its loop if that comes next.

use tscript_sim::{Form, Number, Value, number};

use super::window::{Reg, Source, put};
use super::{Exit, Leap, Link, Rules};
use crate::bytecode::Operand::{Constant, Slot};
use crate::bytecode::{Arithmetic, Comparison, Convert, Op, Target};

pub(super) fn link(op: &Op, next: Option<&Op>, pc: usize, rules: Rules) -> Option<Link> {
    let &Op::Arithmetic { operator: Arithmetic::Add, convert, dst, left: Slot(left), right: Constant(ref step) } = op
    else {
        return None;
    };
    if dst != left || step.to_float(rules) != 1.0 || !matches!(convert, Convert::Keep | Convert::Variable) {
        return None;
    }
    let counter = Counter { slot: Reg::of(dst), convert };
    let Some(&Op::Compare { comparison, when: true, target, left: Slot(left), ref right }) = next else {
        return Some(counter.alone());
    };
    let leaps = [target, Target(pc as u32 + 2)].map(|target| Leap::new(pc, target));
    Some(match (comparison, right) {
        _ if left != dst => counter.alone(),
        (Comparison::Less, Constant(limit)) => counter.looping(leaps, limit.to_float(rules), |a, b| a < b),
        (Comparison::LessEqual, Constant(limit)) => counter.looping(leaps, limit.to_float(rules), |a, b| a <= b),
        (Comparison::Less, &Slot(limit)) if limit != dst => counter.looping(leaps, Reg::of(limit), |a, b| a < b),
        (Comparison::LessEqual, &Slot(limit)) if limit != dst => counter.looping(leaps, Reg::of(limit), |a, b| a <= b),
        _ => counter.alone(),
    })
}

#[derive(Clone, Copy)]
struct Counter {
    slot: Reg,
    convert: Convert,
}

impl Counter {
    fn alone(self) -> Link {
        Link::doing(move |slots, _| self.count(&mut slots[self.slot]).map(drop))
    }

    fn looping(
        self,
        [again, end]: [Leap; 2],
        limit: impl Source<f64>,
        goes_on: impl Fn(f64, f64) -> bool + 'static,
    ) -> Link {
        Link::new(move |pc, slots, machine| {
            if let Some(window) = slots.first_chunk_mut()
                && let Some(limit) = limit.read(window)
                && let Some(count) = self.count(&mut window[self.slot])
            {
                // The test is a step too.
                machine.world.fuel -= 1;
                return if goes_on(count, limit) {
                    again.take(pc, slots, machine)
                } else {
                    end.take(pc, slots, machine)
                };
            }
            Exit::GiveUp(pc as u32)
        })
    }

    /// Adds 1, and gives the sum. A small whole counter becomes an integer, which reads the same
    /// and is quicker to index with.
    #[inline(always)]
    fn count(self, counter: &mut Value) -> Option<f64> {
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
