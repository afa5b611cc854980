//! Reading slots as numbers, and writing to them.

use tscript_sim::{Form, Number, NumberRules, Value};

use crate::bytecode::{Code, Convert, Operand, result_int, variable_float, variable_int};

/// Reads any operand: a local by the rules for variables, and anything else as it stands.
#[derive(Clone, Copy)]
pub(super) struct Operands<'c> {
    pub(super) code: &'c Code,
    pub(super) rules: &'c NumberRules,
}

impl Operands<'_> {
    fn is_local(self, operand: &Operand) -> bool {
        matches!(operand, Operand::Slot(slot) if slot.0 < self.code.local_count)
    }

    pub(super) fn float(self, operand: &Operand, slots: &[Value]) -> f64 {
        let value = operand.get(slots);
        if self.is_local(operand) { variable_float(value, self.rules) } else { value.to_float(self.rules) }
    }

    pub(super) fn int(self, operand: &Operand, slots: &[Value]) -> i64 {
        let value = operand.get(slots);
        if self.is_local(operand) { variable_int(value, self.rules) } else { result_int(value, self.rules) }
    }
}

/// A value as a float, if that is at hand.
#[inline(always)]
pub(super) fn float(value: &Value) -> Option<f64> {
    Some(value.number()?.float)
}

/// A value as an integer, if that is the same in every dialect and for a local as for any other.
#[inline(always)]
pub(super) fn natural(value: &Value) -> Option<u32> {
    match *value {
        Value::Number { form: Form::Int | Form::Digits, int, .. } => int.try_into().ok(),
        Value::Number { form: Form::Float, float, .. } => (0.0..2e9).contains(&float).then_some(float as i32 as u32),
        Value::Wide(wide) => i32::try_from(wide).ok()?.try_into().ok(),
        _ => None,
    }
}

/// `*dst = value`. The old value is dropped last and out of line, so nothing is kept across a call.
#[inline(always)]
pub(super) fn put(dst: &mut Value, value: Value) {
    #[cold]
    #[inline(never)]
    fn release(_: std::rc::Rc<Vec<u8>>) {}

    if let Value::Shared(text) = std::mem::replace(dst, value) {
        release(text);
    }
}

#[inline(always)]
pub(super) fn put_float(dst: &mut Value, float: f64, convert: Convert, rules: &NumberRules) {
    #[inline(never)]
    fn put_any(dst: &mut Value, float: f64, convert: Convert, rules: &NumberRules) {
        match (convert, Number::print(float, rules.precision).filter(|_| convert == Convert::Text)) {
            (_, Some(number)) => put(dst, number.into()),
            _ => *dst = convert.apply_to_any(&Value::from_float(float), rules),
        }
    }

    if convert == Convert::Keep {
        return put(dst, Value::from_float(float));
    }
    match convert.float(float, rules) {
        Some(number) => put(dst, number.into()),
        None => put_any(dst, float, convert, rules),
    }
}

#[inline(always)]
pub(super) fn put_int(dst: &mut Value, int: i64, convert: Convert, rules: &NumberRules) {
    #[inline(never)]
    fn put_any(dst: &mut Value, int: i64, convert: Convert, rules: &NumberRules) {
        *dst = convert.apply(&Value::from_int_result(int, rules), rules);
    }

    if int as u64 > Number::SMALL.into() || convert > Convert::Text {
        return put_any(dst, int, convert, rules);
    }
    let form = if convert == Convert::Text { Form::Digits } else { Form::Int };
    put(dst, Number { form, ..Number::int(int as i32) }.into());
}

/// `*dst = convert(src)`
#[inline(always)]
pub(super) fn copy(dst: &mut Value, src: &Value, convert: Convert, rules: &NumberRules) {
    #[inline(never)]
    fn copy_any(dst: &mut Value, src: &Value, convert: Convert, rules: &NumberRules) {
        match src {
            Value::Short(_) | Value::Vector(_) | Value::Shared(_) if convert <= Convert::Text => put(dst, src.clone()),
            _ => put(dst, convert.apply_to_any(src, rules)),
        }
    }

    match src.number().and_then(|number| convert.number(number, rules)) {
        Some(number) => put(dst, number.into()),
        None => copy_any(dst, src, convert, rules),
    }
}

/// `slots[dst] = convert(slots[src])`
#[inline(always)]
pub(super) fn copy_within(slots: &mut [Value], dst: usize, src: usize, convert: Convert, rules: &NumberRules) {
    #[inline(never)]
    fn copy_any(slots: &mut [Value], dst: usize, src: usize, convert: Convert, rules: &NumberRules) {
        let value = match &slots[src] {
            text @ (Value::Short(_) | Value::Vector(_) | Value::Shared(_)) if convert <= Convert::Text => text.clone(),
            other => convert.apply_to_any(other, rules),
        };
        put(&mut slots[dst], value);
    }

    match slots[src].number().and_then(|number| convert.number(number, rules)) {
        Some(number) => put(&mut slots[dst], number.into()),
        None => copy_any(slots, dst, src, convert, rules),
    }
}

/// Adds 1 to a counter that is a number, and gives the sum. A small whole counter becomes an
/// integer, which reads the same and is quicker to index with.
#[inline(always)]
pub(super) fn count(counter: &mut Value, convert: Convert) -> Option<f64> {
    const PRINTS_IN_FULL: u32 = 999_999;
    let Value::Number { form, exponent, int, float } = counter else { return None };
    if *form == Form::Int && (*int as u32) < PRINTS_IN_FULL {
        *int += 1;
        *float = f64::from(*int);
        return Some(*float);
    }
    let sum = if convert == Convert::Keep { *float + 1.0 } else { f64::from((*float + 1.0) as f32) };
    let whole = tscript_sim::number::exact_int(sum).filter(|&whole| whole as u32 <= PRINTS_IN_FULL);
    Number { form: *form, exponent: *exponent, int: *int, float: *float } =
        whole.map_or(Number::float(sum), Number::int);
    Some(sum)
}
