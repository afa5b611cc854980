//! The conversions that narrow a value or change its type. The compiler's `precision.rs` chooses among them.
//!
//! The engines lose precision when they store or pass a value, and scripts can observe the loss, so each instruction
//! carries the conversion that reproduces it.

use crate::number::truncate;
use crate::{Form, Number, NumberRules, TextToInt, Value};

/// A conversion that an instruction applies to a value.
///
/// The order of the variants matters, because it lets one or two comparisons select the common cases. Their names
/// appear in disassembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Convert {
    /// Reads a variable as a float. Most numbers can be read that way already, and stay unchanged.
    VariableFloat,
    /// Leaves the value of a variable unchanged. If the variable does not exist, the destination keeps its own value.
    Existing,
    /// Leaves the value unchanged.
    Keep,
    /// Stores into a variable: a number is narrowed to 32 bits, and arithmetic then reads an integer as unsigned.
    Variable,
    /// Passes an argument or a result: a number is narrowed to 32 bits, and an integer stays signed.
    Narrow,
    /// Converts to text, which may be lazily formatted.
    Text,
    /// Reads a field, or other text that is not in a variable, as a 64-bit float.
    FieldDouble,
    /// Reads a variable as an integer.
    VariableInt,
    /// Reads any value other than a variable as an integer.
    Int,
    /// Converts to an integer by way of a 32-bit float.
    IntThroughFloat,
    /// Reads text as a signed integer of 32 bits.
    SignedInt,
    /// Reads text as a signed integer of 64 bits.
    Long,
    /// Truncates the integer in a 64-bit local to its low 32 bits.
    Low32,
    /// Converts to a float.
    Float,
    /// Converts to text that is formatted at once, never lazily.
    Spell,
}

/// Some engines read a variable as 0 if its text has this many bytes or more.
const LONG_TEXT: usize = 256;

impl Convert {
    /// Converts a number on the fast path, where only its form changes or it is rounded. Returns `None` if the
    /// conversion needs [`apply_to_any`](Self::apply_to_any).
    #[inline(always)]
    pub fn number(self, number: Number, rules: &NumberRules) -> Option<Number> {
        if self <= Convert::Keep {
            return Some(number);
        }
        if self >= Convert::Text && number.is_small() {
            return self.small(number);
        }
        if number.form == Form::Float {
            return self.float(number.float, rules);
        }
        match (self, number.form) {
            (Convert::Variable | Convert::Narrow, _) => Some(number),
            (Convert::Text, Form::Int) => Some(Number::digits(number.int)),
            (Convert::Text, _) => Some(number).filter(|number| number.is_text()),
            (Convert::FieldDouble, _) => Some(Number::float(number.double())),
            _ => None,
        }
    }

    /// Converts a float on the fast path. Returns `None` if the conversion needs [`apply_to_any`](Self::apply_to_any).
    #[inline(always)]
    pub fn float(self, float: f64, rules: &NumberRules) -> Option<Number> {
        if self <= Convert::Narrow {
            return Some(Number::float(self.narrow(float)));
        }
        if self == Convert::Text {
            return Number::lazy_float_fast(float, rules.precision);
        }
        self.small(Number::lazy_whole(float, rules.precision)?)
    }

    /// Rounds a float to 32 bits if the conversion does so. It is valid only for the variants up to `Narrow`.
    #[inline(always)]
    pub fn narrow(self, float: f64) -> f64 {
        if self <= Convert::Keep { float } else { f64::from(float as f32) }
    }

    /// Converts a small whole number by changing its form. It is valid only for the variants from `Text` on.
    #[inline(always)]
    fn small(self, number: Number) -> Option<Number> {
        let form = if self == Convert::Text { Form::Digits } else { Form::Int };
        if number.is_small() && self < Convert::Float { Some(Number { form, exponent: 0, ..number }) } else { None }
    }

    /// Returns whether the conversion leaves text unchanged.
    #[inline(always)]
    pub fn keeps_text(self) -> bool {
        self >= Convert::Existing && self <= Convert::Text
    }

    /// Converts a value, with the common cases inline.
    #[inline(always)]
    pub fn apply(self, src: &Value, rules: &NumberRules) -> Value {
        match src.number().and_then(|number| self.number(number, rules)) {
            Some(number) => number.into(),
            None => self.apply_to_any(src, rules),
        }
    }

    /// Converts the result of arithmetic.
    #[inline(always)]
    pub fn apply_to_float(self, float: f64, rules: &NumberRules) -> Value {
        match self.float(float, rules) {
            Some(number) => number.into(),
            None => self.apply_to_any(&Value::from_float(float), rules),
        }
    }

    /// Converts the result of an integer operator.
    #[inline(always)]
    pub fn apply_to_int(self, int: i64, rules: &NumberRules) -> Value {
        let value = Value::from_int_result(int, rules);
        if self == Convert::Keep { value } else { self.apply(&value, rules) }
    }

    /// Converts a wide integer on the fast path. Returns `None` unless the conversion makes it a [`Number`] without a
    /// call.
    #[inline(always)]
    pub fn wide(self, wide: i64, rules: &NumberRules) -> Option<Number> {
        let int = Number::int(wide as i32);
        match self {
            Convert::Variable => {
                let form = if rules.ints_print_wide { Form::Unsigned } else { Form::Int };
                Some(Number { form, float: f64::from(wide as u32 as f32), ..int })
            }
            Convert::Narrow => Some(Number { float: f64::from(wide as i32 as f32), ..int }),
            Convert::Text => Value::Wide(wide).whole(rules).map(Number::digits),
            _ => None,
        }
    }

    /// Converts `src` straight into `dst`, without an intermediate value.
    #[inline(never)]
    pub fn store(self, src: &Value, dst: &mut Value, rules: &NumberRules) {
        if let Some(number) = src.number().and_then(|number| self.number(number, rules)) {
            return *dst = number.into();
        }
        match *src {
            Value::Number { form: Form::Float, float, .. } if self == Convert::Text => {
                *dst = Value::lazy_float(float, rules.precision, rules.notation)
            }
            Value::Short(ref text) if self.keeps_text() => *dst = Value::Short(text.copied()),
            Value::Vector([x, y, z]) if self.keeps_text() => *dst = Value::Vector([x, y, z]),
            Value::Shared(ref text) if self.keeps_text() => *dst = Value::Shared(text.clone()),
            _ => *dst = self.apply_to_any(src, rules),
        }
    }

    /// Converts a value as [`apply`](Self::apply) does, but moves text instead of cloning it.
    #[inline(always)]
    pub fn apply_owned(self, value: Value, rules: &NumberRules) -> Value {
        match value {
            Value::Short(_) | Value::Vector(_) | Value::Shared(_) if self.keeps_text() => value,
            _ => self.apply(&value, rules),
        }
    }

    /// Converts any value. This is the slow path, and it defines what each conversion means.
    #[inline(never)]
    pub fn apply_to_any(self, value: &Value, rules: &NumberRules) -> Value {
        let int = |int: i64| Value::from_int_result(int, rules);
        match (self, value) {
            (Convert::Text, _) => value.to_lazy_text(rules),
            (Convert::Spell, _) => value.to_text(rules).into(),
            (Convert::VariableFloat, _) => Value::from_float(variable_float(value, rules)),
            (Convert::FieldDouble, _) => Value::from_float(value.to_double(rules)),
            (Convert::Float, _) => Value::from_float(value.to_float(rules)),
            (Convert::VariableInt, _) => int(variable_int(value, rules)),
            (Convert::Int, _) => int(result_int(value, rules)),
            (Convert::IntThroughFloat, _) => int((truncate((value.to_float(rules) as f32).into()) as u32).into()),
            (Convert::SignedInt, _) => int(value.prefix_int(rules).into()),
            (Convert::Long, _) => int(value.prefix_long(rules)),
            (Convert::Low32, &Value::Wide(wide)) => int((wide as i32).into()),
            (Convert::Variable | Convert::Narrow, &Value::Wide(wide)) => {
                self.wide(wide, rules).map_or(Value::Wide(wide), Value::from)
            }
            (Convert::Variable | Convert::Narrow, &Value::Number { form: Form::Float, float, .. }) => {
                Value::from_float(f64::from(float as f32))
            }
            (_, Value::Unset) => Value::EMPTY,
            _ => value.clone(),
        }
    }

    /// Returns one conversion for all those that treat a float alike.
    #[inline]
    pub fn for_floats(self) -> Convert {
        if self == Convert::Narrow { Convert::Variable } else { self }
    }

    /// Returns the conversion to use instead if the callee is native, because a native's integer results are exact.
    #[inline(always)]
    pub fn for_native(self) -> Convert {
        match self {
            Convert::IntThroughFloat => Convert::Int,
            other => other,
        }
    }
}

fn is_too_long(value: &Value, rules: &NumberRules) -> bool {
    rules.long_variable_is_zero && value.existing_text().is_some_and(|text| text.len() >= LONG_TEXT)
}

/// Reads a variable as a float.
pub fn variable_float(value: &Value, rules: &NumberRules) -> f64 {
    if is_too_long(value, rules) { 0.0 } else { value.to_float(rules) }
}

/// Reads a variable as an integer of the engine's width.
#[inline(always)]
pub fn variable_int(value: &Value, rules: &NumberRules) -> i64 {
    quick_variable_int(value, rules).unwrap_or_else(|| rules.width.truncate(variable_text_int(value, rules).into()))
}

/// The cases of [`variable_int`] that need neither formatting nor parsing.
#[inline(always)]
pub fn quick_variable_int(value: &Value, rules: &NumberRules) -> Option<i64> {
    let int = match *value {
        Value::Number { form: Form::Int | Form::Digits | Form::Unsigned, int, .. } => int,
        Value::Wide(int) => int as i32,
        Value::Number { form: Form::Float, float, .. } => match truncate(float) {
            int if rules.large_variable_is_lowest => int.try_into().unwrap_or(i32::MIN),
            int => int as i32,
        },
        Value::Number { form: Form::LongDigits, int, float, .. } => match rules.variable_text_int {
            TextToInt::Prefix | TextToInt::ThroughDouble => int,
            TextToInt::ThroughSingle => truncate(float) as i32,
        },
        _ => return None,
    };
    Some(rules.width.truncate(int.into()))
}

fn variable_text_int(text: &Value, rules: &NumberRules) -> i32 {
    match rules.variable_text_int {
        _ if is_too_long(text, rules) => 0,
        TextToInt::Prefix => text.prefix_int(rules),
        TextToInt::ThroughSingle => truncate(text.to_float(rules)) as i32,
        TextToInt::ThroughDouble => truncate(text.to_double(rules)) as i32,
    }
}

/// Reads any value other than a variable as an integer of the engine's width.
#[inline(always)]
pub fn result_int(value: &Value, rules: &NumberRules) -> i64 {
    quick_result_int(value, rules).unwrap_or_else(|| match value.prefix_int(rules) {
        int if value.is_text() => result_text_int(int, rules),
        int => rules.width.truncate(int.into()),
    })
}

/// The cases of [`result_int`] that need neither formatting nor parsing.
#[inline(always)]
pub fn quick_result_int(value: &Value, rules: &NumberRules) -> Option<i64> {
    let int = match *value {
        Value::Wide(int) => int,
        Value::Number { form: Form::Int, int, .. } => int.into(),
        Value::Number { form: Form::Digits | Form::LongDigits, int, .. } => result_text_int(int, rules),
        Value::Number { form: Form::Float, float, .. } => truncate(float),
        _ => return None,
    };
    Some(rules.width.truncate(int))
}

#[inline(always)]
fn result_text_int(int: i32, rules: &NumberRules) -> i64 {
    if rules.result_text_int_is_unsigned { (int as u32).into() } else { rules.width.truncate(int.into()) }
}
