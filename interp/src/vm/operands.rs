//! Reading slots as numbers, and writing numbers to them.

use tscript_sim::{Form, Number, NumberRules, Value};

use crate::bytecode::{Code, Convert, Slot, result_int, variable_float, variable_int};

/// What an instruction needs to know to read and write its operands.
#[derive(Clone, Copy)]
pub(super) struct Operands<'c> {
    pub(super) code: &'c Code,
    pub(super) rules: &'c NumberRules,
}

impl Operands<'_> {
    #[inline(always)]
    pub(super) fn float(self, slots: &[Value], slot: Slot) -> f64 {
        match slots[slot] {
            Value::Number { float, .. } => float,
            ref other => self.any_float(other, slot),
        }
    }

    #[cold]
    #[inline(never)]
    fn any_float(self, value: &Value, slot: Slot) -> f64 {
        if slot.0 < self.code.local_count { variable_float(value, self.rules) } else { value.to_float(self.rules) }
    }

    #[inline(always)]
    pub(super) fn int(self, slots: &[Value], slot: Slot) -> i64 {
        match slots[slot] {
            Value::Number { form: Form::Int | Form::Digits, int, .. } if int >= 0 => int.into(),
            Value::Number { form: Form::Float, float, .. } if (0.0..2e9).contains(&float) => float as i64,
            ref other => self.any_int(other, slot),
        }
    }

    #[cold]
    #[inline(never)]
    fn any_int(self, value: &Value, slot: Slot) -> i64 {
        if slot.0 < self.code.local_count { variable_int(value, self.rules) } else { result_int(value, self.rules) }
    }

    #[inline(always)]
    pub(super) fn put_float(self, dst: &mut Value, float: f64, convert: Convert) {
        match convert.float(float, self.rules) {
            Some(number) => *dst = number.into(),
            None => self.put_any_float(dst, float, convert),
        }
    }

    #[inline(never)]
    fn put_any_float(self, dst: &mut Value, float: f64, convert: Convert) {
        *dst = convert.apply_to_any(&Value::from_float(float), self.rules);
    }

    #[inline(always)]
    pub(super) fn put_int(self, dst: &mut Value, int: i64, convert: Convert) {
        let small = (int as u64 <= Number::SMALL.into()).then(|| Number::int(int as i32));
        match small.and_then(|number| convert.number(number, self.rules)) {
            Some(number) => *dst = number.into(),
            None => self.put_any_int(dst, int, convert),
        }
    }

    #[inline(never)]
    fn put_any_int(self, dst: &mut Value, int: i64, convert: Convert) {
        *dst = convert.apply(&Value::from_int_result(int, self.rules), self.rules);
    }

    /// Adds 1 to a counter that is a number, and gives the sum. A small whole counter becomes an
    /// integer, which reads the same and is quicker to index with.
    #[inline(always)]
    pub(super) fn count(self, counter: &mut Value, convert: Convert) -> Option<f64> {
        const PRINTS_IN_FULL: u32 = 999_999;
        let Value::Number { form, int, float, .. } = counter else { return None };
        if *form == Form::Int && (*int as u32) < PRINTS_IN_FULL {
            *int += 1;
            *float = f64::from(*int);
            return Some(*float);
        }
        let sum = convert.float(*float + 1.0, self.rules)?;
        let whole = tscript_sim::number::exact_int(sum.float).filter(|&whole| whole as u32 <= PRINTS_IN_FULL);
        *counter = whole.map_or(sum, Number::int).into();
        Some(sum.float)
    }
}
