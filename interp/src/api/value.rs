//! Script values as the host sees them.

use std::borrow::Cow;
use std::fmt;

use tscript_engines::Rules;
use tscript_grammar::lossy_text;
use tscript_sim::{Form, Notation, Number, NumberRules, Precision, Text, Value as Raw};

use crate::runtime::id_value;
use crate::vm::overwrite;
use crate::{Engine, Interpreter, Object};

/// A script value. To scripts every value is text, so any value can be read as any type.
///
/// When the host converts a number to a `Value`, an integer keeps all its digits, and a float is shown with six
/// significant digits. A value that comes from an interpreter is shown with the precision of that interpreter's engine.
#[derive(Clone)]
pub struct Value {
    raw: Raw,
    rules: &'static NumberRules,
}

impl Value {
    /// Wraps a value that the host created, which follows the default engine's rules for numbers.
    #[inline]
    fn of(raw: Raw) -> Value {
        Value { raw, rules: &Rules::of(Engine::default()).numbers }
    }

    #[inline]
    pub(crate) fn new(raw: Raw, rules: &'static NumberRules) -> Value {
        Value { raw: if raw.is_set() { raw } else { Raw::EMPTY }, rules }
    }

    /// Wraps a value that is not [`Raw::Unset`].
    #[inline(always)]
    pub(super) fn of_set(raw: Raw, rules: &'static NumberRules) -> Value {
        Value { raw, rules }
    }

    /// Returns a value that must be [filled](Self::fill) before the host sees it.
    #[inline(always)]
    pub(super) fn blank(rules: &'static NumberRules) -> Value {
        Value { raw: Raw::Unset, rules }
    }

    /// Turns a blank value into a copy of another. Numbers and short text are copied in the pieces in which they were
    /// written, as in `vm::slots`. `on_other` is called for the other kinds.
    #[inline(always)]
    pub(super) fn fill(&mut self, from: &Raw, on_other: impl FnOnce()) {
        #[cold]
        #[inline(never)]
        fn fill_any(blank: &mut Raw, from: &Raw) {
            overwrite(blank, if from.is_set() { from.clone() } else { Raw::EMPTY });
        }

        if let Some(number) = from.number() {
            return overwrite(&mut self.raw, number.into());
        }
        tscript_sim::unlikely();
        if let Raw::Short(text) = from {
            return overwrite(&mut self.raw, Raw::Short(text.copied()));
        }
        on_other();
        fill_any(&mut self.raw, from);
    }

    #[inline(always)]
    pub(crate) fn into_raw(self) -> Raw {
        self.raw
    }

    /// Returns the value's text, which need not be UTF-8.
    #[inline]
    pub fn as_bytes(&self) -> Cow<'_, [u8]> {
        #[cold]
        #[inline(never)]
        fn format(value: &Value) -> Vec<u8> {
            value.raw.to_text(value.rules).to_vec()
        }

        match self.raw.existing_text() {
            Some(text) => Cow::Borrowed(text),
            None => Cow::Owned(format(self)),
        }
    }

    /// Converts a small whole number as an integer would be converted, without waiting for the processor to do that.
    #[doc(hidden)]
    #[inline(always)]
    pub fn of_small_whole(number: f64) -> Option<Value> {
        Some(Value::of(Number::lazy_whole(number, Precision::Nine)?.into()))
    }

    /// Returns the value's text followed by at least one NUL, if the value holds those bytes itself.
    #[doc(hidden)]
    #[inline]
    pub fn as_padded_bytes(&self) -> Option<&[u8; 14]> {
        if let Raw::Short(text) = &self.raw { text.padded() } else { None }
    }

    /// Returns whether the value's text is empty, as it is for a variable that was never set.
    pub fn is_empty(&self) -> bool {
        self.raw.is_empty()
    }

    /// Returns the number at the start of the value without its fraction, or 0 if there is none. A number that is
    /// outside the range of `i32` but within that of `i64` wraps.
    #[inline]
    pub fn as_i32(&self) -> i32 {
        self.as_f64() as i64 as i32
    }

    /// Returns the number at the start of the value as an `f32`, or 0 if there is none.
    #[inline]
    pub fn as_f32(&self) -> f32 {
        self.as_f64() as f32
    }

    /// Returns the number at the start of the value, or 0 if there is none.
    #[inline]
    pub fn as_f64(&self) -> f64 {
        to_f64(&self.raw, self.rules)
    }

    /// Returns whether the value is `true`, in any letter case, or starts with a number other than 0. A value from
    /// a `t3d4-dev` interpreter is true unless it is empty, `0`, `0.0`, `0.0f`, `null` or `false`.
    pub fn as_bool(&self) -> bool {
        self.raw.is_true(self.rules)
    }

    /// Returns the value's first three numbers. Missing numbers are 0.
    pub fn as_vector(&self) -> [f32; 3] {
        self.raw.to_vector(self.rules)
    }
}

/// Returns the number at the start of a value, or 0 if there is none.
#[inline(always)]
pub(super) fn to_f64(raw: &Raw, rules: &NumberRules) -> f64 {
    #[cold]
    #[inline(never)]
    fn parse(raw: &Raw, rules: &NumberRules) -> f64 {
        raw.to_double(rules)
    }

    match *raw {
        Raw::Number { form: Form::Digits | Form::Float, float, .. } => float,
        Raw::Number { form: Form::Int, int, .. } => int.into(),
        _ => parse(raw, rules),
    }
}

impl Interpreter {
    /// Copies the argument of a native for the host, and charges for that.
    pub(super) fn read_argument(&self, argument: &Raw) -> Value {
        self.world.charge_for_reading(argument);
        self.host_value(argument.clone())
    }

    /// Wraps a VM value for the host, with this interpreter's rules for numbers.
    #[inline]
    pub(crate) fn host_value(&self, raw: Raw) -> Value {
        Value::new(raw, &self.world.rules.numbers)
    }
}

impl Default for Value {
    #[inline]
    fn default() -> Value {
        Value::of(Raw::EMPTY)
    }
}

/// Shows the value's text. Bytes that are not UTF-8 become U+FFFD.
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

/// Two values are equal if their texts are, including letter case.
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
            #[inline(always)]
            fn from(given: $kind) -> Value {
                let convert: fn($kind) -> Raw = $convert;
                Value::of(convert(given))
            }
        }
    )*};
}

/// Converts an integer to its exact decimal text.
#[inline(always)]
fn integer(number: impl TryInto<i32> + ToString + Copy) -> Raw {
    #[cold]
    fn long(number: impl ToString) -> Text {
        number.to_string().as_str().into()
    }

    let Ok(int) = number.try_into() else { return long(number).into() };
    // A small integer needs no rounding to 32 bits, which would take most of the time here.
    if int as u32 <= Number::SMALL {
        return Number { form: Form::Digits, ..Number::int(int) }.into();
    }
    tscript_sim::unlikely();
    Number::digits(int).into()
}

value_from! {
    (): |()| Raw::EMPTY;
    bool: |truth| Raw::from_int(truth.into());
    i32: integer;
    u32: integer;
    i64: integer;
    usize: integer;
    f32: |float| Raw::from_float(float.into());
    f64: Raw::from_float;
    &str: |text| text.as_bytes().into();
    &String: |text| text.as_str().into();
    String: |text| Text::from(text).into();
    &[u8]: |text| text.into();
    Vec<u8>: |text| Text::from(text).into();
    Object: |object| id_value(object.0);
}

/// Joins the numbers with spaces, which is how scripts write positions and colours.
impl<const N: usize> From<[f32; N]> for Value {
    fn from(numbers: [f32; N]) -> Value {
        if let [x, y, z] = numbers[..] {
            return Value::of(Raw::from_vector([x, y, z], Notation::Standard));
        }
        numbers.map(|number| Value::from(number).to_string()).join(" ").into()
    }
}

impl From<&Value> for Value {
    #[inline]
    fn from(value: &Value) -> Value {
        value.clone()
    }
}

/// Converts `None` to empty text.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or_else(Value::default, Into::into)
    }
}
