//! Values as the host holds them.

use std::borrow::Cow;
use std::fmt;

use tscript_grammar::lossy_text;
use tscript_sim::{NumberRules, Text, Value as Raw};

use crate::{Engine, Interpreter, Object};
use tscript_engines::Rules;

/// A script's value. To scripts every value is text, so each can be read as any type.
///
/// A number that the host makes prints with six digits, until it has been through a script.
#[derive(Clone)]
pub struct Value {
    raw: Raw,
    rules: &'static NumberRules,
}

impl Value {
    fn of(raw: Raw) -> Value {
        Value { raw, rules: &Rules::of(Engine::default()).numbers }
    }

    pub(crate) fn new(raw: Raw, rules: &'static NumberRules) -> Value {
        Value { raw: if raw.is_set() { raw } else { Raw::EMPTY }, rules }
    }

    pub(crate) fn into_raw(self) -> Raw {
        self.raw
    }

    /// Its text, which need not be UTF-8.
    pub fn as_bytes(&self) -> Cow<'_, [u8]> {
        self.raw.spelled().map_or_else(|| self.raw.to_text(self.rules).to_vec().into(), Cow::Borrowed)
    }

    /// Whether its text is empty, as that of a variable that was never set.
    pub fn is_empty(&self) -> bool {
        self.raw.is_empty()
    }

    /// Its leading number without the fraction, or 0.
    pub fn as_i32(&self) -> i32 {
        self.as_f64() as i64 as i32
    }

    /// Its leading number, or 0.
    pub fn as_f32(&self) -> f32 {
        self.as_f64() as f32
    }

    /// Its leading number, or 0.
    pub fn as_f64(&self) -> f64 {
        match self.raw.number() {
            Some(number) if number.form == tscript_sim::Form::Int => number.int.into(),
            _ => self.raw.to_double(self.rules),
        }
    }

    /// Whether it is "true" or a number that is not 0.
    pub fn as_bool(&self) -> bool {
        crate::runtime::is_true(&self.raw, self.rules)
    }

    /// Its first three numbers. Those that are missing are 0.
    pub fn as_vector(&self) -> [f32; 3] {
        self.raw.to_vector(self.rules)
    }
}

impl Interpreter {
    pub(crate) fn export(&self, raw: Raw) -> Value {
        Value::new(raw, &self.world.rules.numbers)
    }
}

impl Default for Value {
    fn default() -> Value {
        Value::of(Raw::EMPTY)
    }
}

/// Bytes that are not UTF-8 are replaced.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&lossy_text(&self.as_bytes()))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.as_bytes().escape_ascii())
    }
}

/// Values are equal if their text is, in the same case.
impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl PartialEq<&str> for Value {
    fn eq(&self, other: &&str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

macro_rules! value_from {
    ($($kind:ty: $convert:expr;)*) => {$(
        impl From<$kind> for Value {
            fn from(given: $kind) -> Value {
                let convert: fn($kind) -> Raw = $convert;
                Value::of(convert(given))
            }
        }
    )*};
}

fn whole(number: impl TryInto<i32> + ToString + Copy) -> Raw {
    number.try_into().map_or_else(|_| number.to_string().as_str().into(), |int| tscript_sim::Number::digits(int).into())
}

value_from! {
    (): |()| Raw::EMPTY;
    bool: |truth| Raw::from_int(truth.into());
    i32: whole;
    u32: whole;
    i64: whole;
    usize: whole;
    f32: |float| Raw::from_float(float.into());
    f64: Raw::from_float;
    &str: |text| text.into();
    &String: |text| text.as_str().into();
    String: |text| Text::from(text).into();
    &[u8]: |text| text.into();
    Vec<u8>: |text| Text::from(text).into();
    Object: |object| crate::runtime::id_value(object.0);
}

/// Numbers with a space between them, as positions and colours are.
impl<const N: usize> From<[f32; N]> for Value {
    fn from(numbers: [f32; N]) -> Value {
        if let [x, y, z] = numbers[..] {
            return Value::of(Raw::from_vector([x, y, z]));
        }
        numbers.map(|number| Value::from(number).to_string()).join(" ").into()
    }
}

impl From<&Value> for Value {
    fn from(value: &Value) -> Value {
        value.clone()
    }
}

/// `None` is empty text.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or_else(Value::default, Into::into)
    }
}
