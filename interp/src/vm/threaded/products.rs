//! Superinstructions that fuse a multiplication with the addition or subtraction that uses its product.

use super::window::{Conversion, Keep, Reg, Single, Source, put};
use super::{Exit, Handler, Rules};
use crate::bytecode::Operand::{Constant, Slot};
use crate::bytecode::{Arithmetic, Code, Convert, Op};

pub(super) fn handler(op: &Op, next: &Op, code: &Code, rules: Rules) -> Option<Handler> {
    let (
        &Op::Arithmetic {
            operator: Arithmetic::Multiply,
            convert: Convert::Keep,
            dst: product,
            left: ref a,
            right: ref b,
        },
        &Op::Arithmetic { operator, convert, dst, left: Slot(left), right: Slot(right) },
    ) = (op, next)
    else {
        return None;
    };
    // A temporary that an operator reads is not read again, so it need not be stored.
    let other = match (left == product, right == product) {
        _ if product.0 < code.local_count => return None,
        (true, false) => right,
        (false, true) => left,
        _ => return None,
    };
    let sum =
        Sum { operator, product_is_first: left == product, other: Reg::of(other), dst: Reg::of(dst), convert, rules };
    match (a, b) {
        (&Slot(a), &Slot(b)) => sum.of(Reg::of(a), Reg::of(b)),
        (&Slot(a), Constant(b)) | (Constant(b), &Slot(a)) => sum.of(Reg::of(a), b.to_float(rules)),
        (Constant(_), Constant(_)) => None,
    }
}

/// The addition or subtraction that uses the product. `other` is its other operand.
struct Sum {
    operator: Arithmetic,
    product_is_first: bool,
    other: Reg,
    dst: Reg,
    convert: Convert,
    rules: Rules,
}

impl Sum {
    fn of(self, a: Reg, b: impl Source<f64>) -> Option<Handler> {
        match (self.operator, self.product_is_first) {
            (Arithmetic::Add, _) => self.converted(a, b, |product, other| product + other),
            (Arithmetic::Subtract, true) => self.converted(a, b, |product, other| product - other),
            (Arithmetic::Subtract, false) => self.converted(a, b, |product, other| other - product),
            _ => None,
        }
    }

    fn converted(self, a: Reg, b: impl Source<f64>, combine: impl Fn(f64, f64) -> f64 + 'static) -> Option<Handler> {
        match self.convert {
            Convert::Keep => Some(self.handler(a, b, combine, Keep)),
            Convert::Variable | Convert::Narrow => Some(self.handler(a, b, combine, Single)),
            _ => None,
        }
    }

    fn handler(
        self,
        a: Reg,
        b: impl Source<f64>,
        combine: impl Fn(f64, f64) -> f64 + 'static,
        convert: impl Conversion,
    ) -> Handler {
        let Sum { other, dst, rules, .. } = self;
        Handler::new(move |pc, slots, machine| {
            let done = slots.first_chunk_mut().and_then(|slots| {
                let a: f64 = a.read(slots)?;
                let result = convert.get().float(combine(a * b.read(slots)?, other.read(slots)?), rules)?;
                put(&mut slots[dst], || result.into())
            });
            if done.is_some() { machine.go_to(pc + 2, slots) } else { Exit::SlowPath(pc as u32) }
        })
    }
}
