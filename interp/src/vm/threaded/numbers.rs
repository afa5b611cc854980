//! Handlers for loads, moves, arithmetic and integer operators.

use tscript_sim::{Form, Number, Value, number};

use super::window::{Conversion, Existing, Reg, Source, copy, copy_within, put, with_conversion};
use super::{Handler, Rules};
use crate::bytecode::Operand::{Constant, Slot};
use crate::bytecode::{Arithmetic, BitOperator, Convert, Op, result_int};
use crate::vm::reader::Reader;

pub(super) fn handler(op: &Op, reader: Reader, rules: Rules) -> Option<Handler> {
    Some(match *op {
        Op::Load { dst, ref value } => load(Reg::of(dst), value.clone(), rules),
        Op::Move { convert: Convert::Existing, dst, src } => moving(Reg::of(dst), Reg::of(src), Existing, rules),
        Op::Move { convert, dst, src } => {
            let (dst, src) = (Reg::of(dst), Reg::of(src));
            let generic = with_conversion!(convert => moving(dst, src, convert, rules));
            if convert != Convert::Text {
                return Some(generic);
            }
            // Most arguments are ids and small counts.
            generic.with_fast_path(move |slots, _| match slots[src] {
                Value::Number { form: Form::Int | Form::Digits, int, float, .. } if int as u32 <= Number::SMALL => {
                    put(&mut slots[dst], || Value::Number { form: Form::Digits, exponent: 0, int, float })
                }
                _ => None,
            })
        }
        Op::Arithmetic { operator, convert, dst, ref left, ref right } => {
            let (dst, operands) = (Reg::of(dst), [left.clone(), right.clone()]);
            let generic = Handler::from_action(move |slots, _| {
                slots[dst] = reader.arithmetic(operator, convert, operands.each_ref(), slots);
                Some(())
            });
            let operation = Operation { dst, convert, rules, generic };
            match (left, right) {
                (Slot(left), Slot(right)) => operation.arithmetic(operator, Reg::of(*left), Reg::of(*right)),
                (Slot(left), Constant(right)) => operation.arithmetic(operator, Reg::of(*left), right.to_float(rules)),
                (Constant(left), Slot(right)) => operation.arithmetic(operator, left.to_float(rules), Reg::of(*right)),
                (Constant(_), Constant(_)) => return None,
            }
        }
        Op::Bits { operator, convert, dst, ref left, ref right } => {
            let (dst, operands) = (Reg::of(dst), [left.clone(), right.clone()]);
            let generic = Handler::from_action(move |slots, _| {
                slots[dst] = reader.bits(operator, convert, operands.each_ref(), slots);
                Some(())
            });
            let operation = Operation { dst, convert, rules, generic };
            match (left, right) {
                _ if convert > Convert::Text => operation.generic,
                (Slot(left), Slot(right)) => operation.bits(operator, Reg::of(*left), Reg::of(*right)),
                (Slot(left), Constant(right)) => operation.bits(operator, Reg::of(*left), result_int(right, rules)),
                (Constant(left), Slot(right)) => operation.bits(operator, result_int(left, rules), Reg::of(*right)),
                (Constant(_), Constant(_)) => return None,
            }
        }
        _ => return None,
    })
}

fn moving(dst: Reg, src: Reg, convert: impl Conversion, rules: Rules) -> Handler {
    Handler::from_action(move |slots, _| copy_within(slots, dst.index(), src.index(), convert.get(), rules))
}

fn load(dst: Reg, value: Value, rules: Rules) -> Handler {
    match (value.number(), value) {
        (Some(number), _) => Handler::from_action(move |slots, _| put(&mut slots[dst], || number.into())),
        (_, Value::Short(text)) => Handler::from_action(move |slots, _| put(&mut slots[dst], || Value::Short(text))),
        (_, value) => Handler::from_action(move |slots, _| copy(&mut slots[dst], &value, Convert::Keep, rules)),
    }
}

/// What the handlers of an operator share: where and how the result is stored, and the fallback.
struct Operation {
    dst: Reg,
    convert: Convert,
    rules: Rules,
    /// The generic handler, for operands of any type.
    generic: Handler,
}

impl Operation {
    fn arithmetic(self, operator: Arithmetic, left: impl Source<f64>, right: impl Source<f64>) -> Handler {
        match operator {
            Arithmetic::Add => self.float(left, right, |a, b| a + b),
            Arithmetic::Subtract => self.float(left, right, |a, b| a - b),
            Arithmetic::Multiply => self.float(left, right, |a, b| a * b),
            Arithmetic::Divide => self.float(left, right, |a, b| a / b),
            Arithmetic::Negate => self.float(left, right, |a, _| number::negate(a)),
        }
    }

    fn float(
        self,
        left: impl Source<f64>,
        right: impl Source<f64>,
        apply: impl Fn(f64, f64) -> f64 + 'static,
    ) -> Handler {
        let Operation { dst, convert, rules, generic } = self;
        with_conversion!(convert => generic.with_fast_path(move |slots, _| {
            let number = convert.get().float(apply(left.read(slots)?, right.read(slots)?), rules)?;
            put(&mut slots[dst], || number.into())
        }))
    }

    fn bits(self, operator: BitOperator, left: impl Source<i64>, right: impl Source<i64>) -> Handler {
        let width = self.rules.width;
        match operator {
            BitOperator::Remainder => {
                self.int(left, right, |a, b| Some(u32::try_from(a).ok()?.checked_rem(b.try_into().ok()?)?.into()))
            }
            BitOperator::And => self.int(left, right, |a, b| Some(a & b)),
            BitOperator::Or => self.int(left, right, |a, b| Some(a | b)),
            BitOperator::Xor => self.int(left, right, |a, b| Some(a ^ b)),
            BitOperator::ShiftLeft => {
                self.int(left, right, move |a, b| Some(BitOperator::ShiftLeft.apply(a, b, width)))
            }
            BitOperator::ShiftRight => {
                self.int(left, right, move |a, b| Some(BitOperator::ShiftRight.apply(a, b, width)))
            }
        }
    }

    fn int(
        self,
        left: impl Source<i64>,
        right: impl Source<i64>,
        apply: impl Fn(i64, i64) -> Option<i64> + 'static,
    ) -> Handler {
        let Operation { dst, convert, rules, generic } = self;
        let form = if convert == Convert::Text { Form::Digits } else { Form::Int };
        generic.with_fast_path(move |slots, _| match apply(left.read(slots)?, right.read(slots)?)? {
            int if int as u64 <= Number::SMALL.into() => {
                put(&mut slots[dst], || Number { form, ..Number::int(int as i32) }.into())
            }
            int if convert == Convert::Keep => put(&mut slots[dst], || Value::from_int_result(int, rules)),
            _ => None,
        })
    }
}
