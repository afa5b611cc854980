//! The ways in which a value is narrowed or changes type. `compiler/precision.rs` chooses them.

use tscript_sim::{Form, IntWidth, Number, NumberRules, Value};

/// They are in an order that lets the common cases be told by a comparison or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Convert {
    /// A variable that will be read as a float.
    VariableFloat,
    Keep,
    /// Into a variable: 32 bits, and an integer reads as unsigned.
    Variable,
    /// An argument or a result in 32 bits, where an integer stays signed.
    Narrow,
    /// To text, which may stay unprinted.
    Text,
    /// A field that will be read as a 64-bit float.
    FieldDouble,
    /// A variable, to an integer.
    VariableInt,
    /// Any other value, to an integer.
    Int,
    /// To an integer by way of a 32-bit float.
    IntThroughFloat,
    /// A 64-bit local's integer, to its low 32 bits.
    Low32,
    /// To a float.
    Float,
    /// To text that is printed now.
    Spell,
}

/// Text of this length in a variable is 0 to some dialects.
const LONG_TEXT: usize = 256;

impl Convert {
    /// Converts the numbers that need no more than a new form or a rounding.
    #[inline(always)]
    pub(crate) fn number(self, number: Number, rules: &NumberRules) -> Option<Number> {
        if self <= Convert::Keep {
            return Some(number);
        }
        if self >= Convert::Text && number.is_small() {
            return self.small(number);
        }
        if number.form == Form::Float {
            return self.float(number.float, rules);
        }
        if self == Convert::FieldDouble {
            return Some(Number::float(number.double()));
        }
        if self <= Convert::Narrow || (self == Convert::Text && number.is_text()) { Some(number) } else { None }
    }

    #[inline(always)]
    pub(crate) fn float(self, float: f64, rules: &NumberRules) -> Option<Number> {
        if self <= Convert::Narrow {
            return Some(Number::float(self.narrow(float)));
        }
        if self == Convert::Text {
            return Number::print_quickly(float, rules.precision);
        }
        self.small(Number::print_whole(float, rules.precision)?)
    }

    /// For those up to `Narrow`.
    #[inline(always)]
    pub(crate) fn narrow(self, float: f64) -> f64 {
        if self <= Convert::Keep { float } else { f64::from(float as f32) }
    }

    /// For those from `Text` on.
    #[inline(always)]
    fn small(self, number: Number) -> Option<Number> {
        let form = if self == Convert::Text { Form::Digits } else { Form::Int };
        if number.is_small() && self < Convert::Float { Some(Number { form, exponent: 0, ..number }) } else { None }
    }

    /// Whether it leaves text as it is.
    #[inline(always)]
    pub(crate) fn keeps_text(self) -> bool {
        self >= Convert::Keep && self <= Convert::Text
    }

    /// `dst = convert(src)`, with the common cases inline.
    #[inline(always)]
    pub(crate) fn apply(self, src: &Value, rules: &NumberRules) -> Value {
        match src.number().and_then(|number| self.number(number, rules)) {
            Some(number) => number.into(),
            None => self.apply_to_any(src, rules),
        }
    }

    /// Converts the result of arithmetic.
    #[inline(always)]
    pub(crate) fn apply_to_float(self, float: f64, rules: &NumberRules) -> Value {
        match self.float(float, rules) {
            Some(number) => number.into(),
            None => self.apply_to_any(&Value::from_float(float), rules),
        }
    }

    /// Converts the result of an integer operator.
    #[inline(always)]
    pub(crate) fn apply_to_int(self, int: i64, rules: &NumberRules) -> Value {
        match (self, Value::from_int_result(int, rules)) {
            (Convert::Keep, value) => value,
            (Convert::Variable, Value::Wide(wide)) => wide_variable(wide, rules).into(),
            (_, value) => self.apply(&value, rules),
        }
    }

    /// `*dst = convert(src)`, without a value in between.
    #[inline(never)]
    pub(crate) fn store(self, src: &Value, dst: &mut Value, rules: &NumberRules) {
        match *src {
            Value::Number { form: Form::Float, float, .. } if self == Convert::Text => {
                *dst = Value::print_float(float, rules.precision)
            }
            Value::Short(text) if self.keeps_text() => *dst = Value::Short(text),
            Value::Vector(vector) if self.keeps_text() => *dst = Value::Vector(vector),
            Value::Shared(ref text) if self.keeps_text() => *dst = Value::Shared(text.clone()),
            _ => *dst = self.apply(src, rules),
        }
    }

    /// As [`apply`](Self::apply), without a copy of text.
    #[inline(always)]
    pub(crate) fn apply_owned(self, value: Value, rules: &NumberRules) -> Value {
        match value {
            Value::Short(_) | Value::Vector(_) | Value::Shared(_) if self.keeps_text() => value,
            _ => self.apply(&value, rules),
        }
    }

    #[inline(never)]
    pub(crate) fn apply_to_any(self, value: &Value, rules: &NumberRules) -> Value {
        let int = |int: i64| Value::from_int_result(int, rules);
        match (self, value) {
            (Convert::Text, _) => value.printed(rules),
            (Convert::Spell, _) => value.to_text(rules).into(),
            (Convert::VariableFloat, _) => Value::from_float(variable_float(value, rules)),
            (Convert::FieldDouble, _) => Value::from_float(value.to_double(rules)),
            (Convert::Float, _) => Value::from_float(value.to_float(rules)),
            (Convert::VariableInt, _) => int(variable_int(value, rules)),
            (Convert::Int, _) => int(result_int(value, rules)),
            (Convert::IntThroughFloat, _) => int((value.to_float(rules) as f32 as i64 as u32).into()),
            (Convert::Low32, &Value::Wide(wide)) => int((wide as i32).into()),
            (Convert::Variable, &Value::Wide(wide)) => wide_variable(wide, rules).into(),
            (Convert::Narrow, &Value::Wide(wide)) => {
                Number { float: f64::from(wide as i32 as f32), ..Number::int(wide as i32) }.into()
            }
            (Convert::Variable | Convert::Narrow, &Value::Number { form: Form::Float, float, .. }) => {
                Value::from_float(f64::from(float as f32))
            }
            (_, Value::Unset) => Value::EMPTY,
            _ => value.clone(),
        }
    }

    /// What to use in its place on the result of a native function, whose integers are exact.
    #[inline(always)]
    pub(crate) fn for_native(self) -> Convert {
        match self {
            Convert::IntThroughFloat => Convert::Int,
            other => other,
        }
    }
}

/// What a 32-bit variable keeps of an integer.
#[inline(always)]
fn wide_variable(wide: i64, rules: &NumberRules) -> Number {
    let form = if rules.ints_print_wide { Form::Unsigned } else { Form::Int };
    Number { form, float: f64::from(wide as u32 as f32), ..Number::int(wide as i32) }
}

fn is_too_long(value: &Value, rules: &NumberRules) -> bool {
    rules.long_variable_is_zero && value.spelled().is_some_and(|text| text.len() >= LONG_TEXT)
}

/// A variable as a float.
pub(crate) fn variable_float(value: &Value, rules: &NumberRules) -> f64 {
    if is_too_long(value, rules) { 0.0 } else { value.to_float(rules) }
}

/// A variable as an integer of the dialect's width.
#[inline(always)]
pub(crate) fn variable_int(value: &Value, rules: &NumberRules) -> i64 {
    let int = match *value {
        Value::Wide(int) => int as i32,
        Value::Number { form: Form::Int | Form::Unsigned, int, .. } => int,
        Value::Number { form: Form::Float, float, .. } => float as i64 as i32,
        _ => variable_text_int(value, rules),
    };
    in_width(int.into(), rules)
}

fn variable_text_int(text: &Value, rules: &NumberRules) -> i32 {
    match rules.variable_text_int_through_float {
        _ if is_too_long(text, rules) => 0,
        true => text.to_float(rules) as i64 as i32,
        false => text.prefix_int(rules),
    }
}

fn in_width(int: i64, rules: &NumberRules) -> i64 {
    match rules.width {
        IntWidth::Unsigned32 => (int as u32).into(),
        IntWidth::Signed64 => int,
    }
}

/// Any other value as an integer of the dialect's width.
#[inline(always)]
pub(crate) fn result_int(value: &Value, rules: &NumberRules) -> i64 {
    let int = match *value {
        Value::Wide(int) => int,
        Value::Number { form: Form::Int, int, .. } => int.into(),
        Value::Number { form: Form::Float, float, .. } => float as i64,
        _ if value.is_text() && rules.result_text_int_is_unsigned => (value.prefix_int(rules) as u32).into(),
        _ => value.prefix_int(rules).into(),
    };
    in_width(int, rules)
}
