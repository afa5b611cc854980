//! Reading operands as floats and integers, and the operators on those.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, Type as MachineType, Value};
use tscript_sim::convert::result_int;
use tscript_sim::operators::{Arithmetic, BitOperator};
use tscript_sim::{IntWidth, Number};

use super::Translator;
use super::guards::INTEGERS;
use super::known::{Bounds, Known, Type};
use super::values::Operand;
use crate::seen::Classes;
use crate::{Input, Seen};

/// A 64-bit float holds every integer within these bounds.
const EXACT: Bounds = Bounds { min: -(1 << 53), max: 1 << 53 };

/// Returns the bounds of an operator's result, if that is exact.
fn bounds_of(operator: Arithmetic, left: Bounds, right: Bounds) -> Option<Bounds> {
    let apply = |left: i64, right: i64| match operator {
        Arithmetic::Add => left.checked_add(right),
        Arithmetic::Subtract => left.checked_sub(right),
        Arithmetic::Multiply => left.checked_mul(right),
        Arithmetic::Negate => left.checked_neg(),
        Arithmetic::Divide => None,
    };
    let corners = [(left.min, right.min), (left.min, right.max), (left.max, right.min), (left.max, right.max)];
    let results = corners.into_iter().map(|(left, right)| apply(left, right)).collect::<Option<Vec<_>>>()?;
    Some(Bounds { min: *results.iter().min()?, max: *results.iter().max()? }).filter(|bounds| bounds.within(EXACT))
}

impl Translator<'_> {
    fn read_by_helper(&mut self, helper: usize, known: Known, is_variable: bool, result: MachineType) -> Value {
        let arguments = [self.address_of(known), self.code.int(is_variable.into()), self.rules()];
        self.code.call(helper, &arguments, result)
    }

    /// Reads an operand as a float.
    pub(super) fn read_float(&mut self, operand: &mut Operand) -> Value {
        let (is_variable, Operand { known, seen, .. }) = (self.is_variable(operand), &mut *operand);
        let float = match known.kind {
            Type::IntResult(_) => {
                let int = self.int(known);
                match self.plan.rules.int_result_reads_as_single {
                    true => self.code.single_of_int(int),
                    false => self.code.ins().fcvt_from_sint(F64, int),
                }
            }
            kind if kind.classes().within(Classes::NUMBERS) || seen.is_number() => {
                self.guard_classes(known, Classes::NUMBERS);
                self.float(known)
            }
            _ if seen.is_number_or_empty() => {
                let (is_number, is_empty) = (self.is_among(known, Classes::NUMBERS), self.is_empty(known));
                let is_either = self.code.ins().bor(is_number, is_empty);
                self.guard(is_either);
                let payload = self.payload(known);
                let bits = self.code.select_ints(is_empty, 0, payload);
                self.code.float_with_bits(bits)
            }
            _ => self.read_by_helper(self.helpers.read_float, *known, is_variable, F64),
        };
        self.remember(operand);
        float
    }

    /// Truncates an integer to the engine's width.
    pub(super) fn truncate(&mut self, int: Value, bounds: Bounds) -> (Value, Bounds) {
        match self.plan.rules.width {
            IntWidth::Unsigned32 if !bounds.within(Bounds::U32) => (self.code.low_half(int, false), Bounds::U32),
            _ => (int, bounds),
        }
    }

    /// Reads an operand as an integer of the engine's width.
    pub(super) fn read_int(&mut self, input: Input) -> (Value, Bounds) {
        let mut operand = self.operand(input);
        let is_variable = self.is_variable(&operand);
        self.read_int_as(&mut operand, is_variable)
    }

    /// Reads an operand as an integer, by the rules for variables or for results.
    pub(super) fn read_int_as(&mut self, operand: &mut Operand, is_variable: bool) -> (Value, Bounds) {
        let rules = self.plan.rules;
        let text_keeps_sign = is_variable || result_int(&Number::digits(-1).into(), rules) == rules.width.truncate(-1);
        let has_int_field = operand.known.classes().within(INTEGERS | Classes::UNSIGNED) && is_variable;
        if operand.seen.is_whole() && !has_int_field && !matches!(operand.known.kind, Type::IntResult(_)) {
            self.whole(operand);
        }
        let Operand { known, seen, .. } = &mut *operand;
        let likely = Some(known.classes().and(seen.classes)).filter(|&likely| likely != Classes::NONE);
        let likely = likely.unwrap_or(known.classes());
        // The classes whose integer is their `int` field.
        let plain = match is_variable {
            true => INTEGERS | Classes::UNSIGNED,
            false if text_keeps_sign => INTEGERS,
            false => Classes::INT,
        };
        // A variable's integer has 32 bits, and the rules for a larger float are left to the interpreter.
        let limits = if is_variable { Bounds::I32 } else { Bounds { min: -(1 << 62), max: 1 << 62 } };
        let (int, bounds) = match known.kind {
            Type::Whole(classes, bounds) if text_keeps_sign || bounds.min >= 0 || !classes.meets(Classes::DIGITS) => {
                (self.int(known), bounds)
            }
            Type::Whole(..) => {
                let (int, is_text) = (self.int(known), self.is_among(known, Classes::DIGITS));
                let unsigned = self.code.low_half(int, false);
                (self.code.ins().select(is_text, unsigned, int), Bounds::ANY)
            }
            Type::IntResult(bounds) if bounds.within(limits) || !is_variable => (self.int(known), bounds),
            Type::IntResult(_) => {
                let int = self.int(known);
                (self.code.low_half(int, true), Bounds::I32)
            }
            Type::Of(_) if likely == Classes::FLOAT => {
                self.guard_classes(known, Classes::FLOAT);
                let (float, limit) = (self.float(known), self.code.ins().f64const(limits.max as f64));
                let size = self.code.ins().fabs(float);
                let fits = self.code.ins().fcmp(FloatCC::LessThanOrEqual, size, limit);
                self.guard(fits);
                (self.code.ins().fcvt_to_sint_sat(I64, float), limits)
            }
            Type::Of(_) if likely.within(plain) => {
                self.guard_classes(known, plain);
                (self.int(known), Bounds::I32)
            }
            Type::Of(_) if likely.within(plain | Classes::WIDE) => {
                self.guard_classes(known, plain | Classes::WIDE);
                let (is_wide, wide) = (self.is_among(known, Classes::WIDE), self.payload(known));
                let field = self.int(&mut { *known });
                let int = self.code.ins().select(is_wide, wide, field);
                if is_variable { (self.code.low_half(int, true), Bounds::I32) } else { (int, Bounds::ANY) }
            }
            Type::Of(_) => {
                let int = self.read_by_helper(self.helpers.read_int, *known, is_variable, I64);
                (int, if rules.width == IntWidth::Unsigned32 { Bounds::U32 } else { Bounds::ANY })
            }
        };
        self.remember(operand);
        self.truncate(int, bounds)
    }

    /// Applies an operator on floats. It works on integers instead if the result is sure to be the same.
    pub(super) fn arithmetic(&mut self, operator: Arithmetic, operands: [Operand; 2], result: Seen) -> Known {
        let [mut left, mut right] = operands;
        if operator == Arithmetic::Negate {
            right = Operand::new(Known::whole(Classes::FLOAT, self.code.int(-1), Bounds::exactly(-1)), Seen::SMALL);
        }
        let is_exact =
            matches!(operator, Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply | Arithmetic::Negate);
        if is_exact && Self::is_likely_whole(&left) && Self::is_likely_whole(&right) {
            self.whole(&mut left);
            self.refresh(&mut right);
            self.whole(&mut right);
            if let Some(known) = self.whole_arithmetic(operator, [left.known, right.known], result) {
                return known;
            }
        }
        let a = self.read_float(&mut left);
        self.refresh(&mut right);
        let b = self.read_float(&mut right);
        Known::of_float(match operator {
            Arithmetic::Add => self.code.ins().fadd(a, b),
            Arithmetic::Subtract => self.code.ins().fsub(a, b),
            Arithmetic::Multiply => self.code.ins().fmul(a, b),
            Arithmetic::Divide => self.code.ins().fdiv(a, b),
            Arithmetic::Negate => {
                // A NaN is negated by a rule of its own.
                let is_number = self.code.ins().fcmp(FloatCC::Ordered, a, a);
                self.guard(is_number);
                self.code.ins().fneg(a)
            }
        })
    }

    /// Takes up what has been learned about an operand's slot since the operand was made.
    pub(super) fn refresh(&self, operand: &mut Operand) {
        operand.known = operand.slot.map_or(operand.known, |slot| self.state.slots[slot as usize]);
    }

    fn whole_arithmetic(&mut self, operator: Arithmetic, operands: [Known; 2], result: Seen) -> Option<Known> {
        let [mut left, mut right] = operands;
        let bounds = bounds_of(operator, left.bounds(), right.bounds())?;
        let is_product = matches!(operator, Arithmetic::Multiply | Arithmetic::Negate);
        let gives_minus_zero = |a: Bounds, b: Bounds| a.min < 0 && Bounds::exactly(0).within(b);
        let may_be_minus_zero = is_product
            && (gives_minus_zero(left.bounds(), right.bounds()) || gives_minus_zero(right.bounds(), left.bounds()));
        if may_be_minus_zero && !result.is_whole() {
            return None;
        }
        let (a, b) = (self.int(&mut left), self.int(&mut right));
        let int = match operator {
            Arithmetic::Add => self.code.ins().iadd(a, b),
            Arithmetic::Subtract => self.code.ins().isub(a, b),
            _ => self.code.ins().imul(a, b),
        };
        if may_be_minus_zero {
            let signs = self.code.ins().bor(a, b);
            let has_no_sign = self.code.compare(IntCC::SignedGreaterThanOrEqual, signs, 0);
            let is_not_zero = self.code.compare(IntCC::NotEqual, int, 0);
            let is_exact = self.code.ins().bor(has_no_sign, is_not_zero);
            self.guard(is_exact);
        }
        Some(Known::whole(Classes::FLOAT, int, bounds))
    }

    /// Applies an operator on integers.
    pub(super) fn bits(&mut self, operator: BitOperator, left: Input, right: Input) -> Known {
        let ((a, a_bounds), (b, b_bounds)) = (self.read_int(left), self.read_int(right));
        let unsigned_max = |bounds: Bounds| (bounds.min >= 0).then_some(bounds.max);
        let maxima = [a_bounds, b_bounds].map(unsigned_max);
        let up_to = |max: Option<i64>| max.map_or(Bounds::ANY, Bounds::up_to);
        let all_bits = maxima[0].zip(maxima[1]).map(|(a, b)| i64::MAX >> (a | b | 1).leading_zeros().saturating_sub(1));
        // The operator shows how it limits the count of a shift.
        let width = self.plan.rules.width;
        let most_places = i64::from(BitOperator::ShiftLeft.apply(1, -1, width).trailing_zeros());
        let places = b_bounds.constant().map(|count| count & most_places);
        let (int, bounds) = match operator {
            BitOperator::And => (self.code.ins().band(a, b), up_to(maxima.into_iter().flatten().min())),
            BitOperator::Or => (self.code.ins().bor(a, b), up_to(all_bits)),
            BitOperator::Xor => (self.code.ins().bxor(a, b), up_to(all_bits)),
            BitOperator::Remainder => self.remainder((a, a_bounds, left.seen), b, b_bounds),
            BitOperator::ShiftLeft | BitOperator::ShiftRight => {
                let count = match places {
                    Some(places) => self.code.int(places),
                    None => self.code.and(b, most_places),
                };
                if operator == BitOperator::ShiftRight {
                    (self.code.ins().sshr(a, count), up_to(maxima[0].map(|max| max >> places.unwrap_or(0))))
                } else {
                    let shifted = |(max, places): (i64, i64)| (i128::from(max) << places).try_into().ok();
                    (self.code.ins().ishl(a, count), up_to(maxima[0].zip(places).and_then(shifted)))
                }
            }
        };
        let (int, bounds) = self.truncate(int, bounds);
        Known::int_result(int, bounds)
    }

    fn remainder(&mut self, dividend: (Value, Bounds, Seen), divisor: Value, divisors: Bounds) -> (Value, Bounds) {
        let (dividend, mut bounds, seen) = dividend;
        if divisors.min <= 0 {
            let is_positive = self.code.compare(IntCC::SignedGreaterThan, divisor, 0);
            self.guard(is_positive);
        }
        if !bounds.within(Bounds::U32) && seen.is_whole() && !seen.has_negative() {
            let is_unsigned = self.code.is_between(dividend, 0, Bounds::U32.max);
            self.guard(is_unsigned);
            bounds = Bounds::U32;
        }
        let largest = divisors.max.max(1) - 1;
        let int = match divisors.constant().and_then(|constant| u32::try_from(constant).ok()) {
            // The fractional part of the quotient, with 64 bits, is exact enough for every dividend of 32.
            Some(constant @ 1..) if bounds.within(Bounds::U32) => {
                let reciprocal = (u64::MAX / u64::from(constant)).wrapping_add(1);
                let fraction = self.code.ins().imul_imm_s(dividend, reciprocal as i64);
                self.code.ins().umulhi(fraction, divisor)
            }
            _ if bounds.min >= 0 => self.code.ins().urem(dividend, divisor),
            _ => self.code.ins().srem(dividend, divisor),
        };
        (int, Bounds { min: if bounds.min >= 0 { 0 } else { -largest }, max: largest })
    }
}
