//! Numbers as values: floats, integers, and the lazily formatted text of either.

use crate::number::{self, Decimal, Notation, Sink, exact_int};
use crate::number_rules::{NumberRules, Precision};

/// What a [`Number`] is to a script. The order of the variants matters, since comparisons select ranges of them. `Int`
/// and `Digits` read as their `int` in every context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Form {
    /// The integer `int`.
    Int,
    /// The lazily formatted text of `int`, whose magnitude is at most [`Number::SMALL`].
    Digits,
    /// A float.
    Float,
    /// The integer `int`, which is formatted as unsigned.
    Unsigned,
    /// The lazily formatted text of a larger `int`.
    LongDigits,
    /// The lazily formatted `%g` text of `int * 10^exponent`.
    Decimal6,
    /// The lazily formatted `%.9g` text of `int * 10^exponent`.
    Decimal9,
}

/// A float, an integer or the lazily formatted text of a number. Every form also stores its value as a float, so that
/// arithmetic checks only one tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// What the number is to a script.
    pub form: Form,
    /// The power of ten, for [`Form::Decimal6`] and [`Form::Decimal9`].
    pub exponent: i16,
    /// The integer or the decimal mantissa, depending on the form.
    pub int: i32,
    /// The value that arithmetic reads.
    pub float: f64,
}

impl Number {
    /// Every engine reads the integers from 0 to this limit alike, both as results and in variables.
    pub const SMALL: u32 = 1 << 24;

    /// Creates a float.
    #[inline(always)]
    pub fn float(float: f64) -> Number {
        Number { form: Form::Float, exponent: 0, int: 0, float }
    }

    /// Creates an integer that reads as its exact, signed value.
    #[inline(always)]
    pub fn int(int: i32) -> Number {
        Number { form: Form::Int, exponent: 0, int, float: f64::from(int) }
    }

    /// Creates the lazily formatted text of an integer.
    #[inline(always)]
    pub fn digits(int: i32) -> Number {
        let form = if int.unsigned_abs() <= Number::SMALL { Form::Digits } else { Form::LongDigits };
        Number { form, exponent: 0, int, float: f64::from(int as f32) }
    }

    /// Returns the lazily formatted text of a float, if the float is a small whole number.
    #[inline(always)]
    pub fn lazy_whole(float: f64, precision: Precision) -> Option<Number> {
        let int = exact_int(float)?;
        // Most numbers are small enough for either precision, so `precision` is seldom read.
        if int as u32 >= Precision::Six.whole_limit() && int.unsigned_abs() >= precision.whole_limit() {
            return None;
        }
        Some(Number { form: Form::Digits, exponent: 0, int, float })
    }

    /// Returns the lazily formatted text of a float, unless the float is out of the range of a [`Decimal`].
    #[inline]
    pub fn lazy_float(float: f64, precision: Precision, notation: Notation) -> Option<Number> {
        Number::lazy_float_fast(float, precision)
            .or_else(|| Some(Number::from_decimal(Decimal::round(float, precision as u8, notation)?, precision)))
    }

    /// The fast path of [`lazy_float`](Self::lazy_float), which makes no call and covers nearly all floats.
    #[inline(always)]
    pub fn lazy_float_fast(float: f64, precision: Precision) -> Option<Number> {
        if let whole @ Some(_) = Number::lazy_whole(float, precision) {
            return whole;
        }
        let (decimal, single) = Decimal::round_quickly(float, precision as u8)?;
        Some(Number::from_decimal_as(decimal, precision, single))
    }

    /// Reads the number as a float, without rounding text to 32 bits.
    #[inline(always)]
    pub fn double(self) -> f64 {
        if self.form >= Form::LongDigits { self.decimal().to_f64() } else { self.float }
    }

    #[inline(always)]
    pub(crate) fn from_decimal(decimal: Decimal, precision: Precision) -> Number {
        Number::from_decimal_as(decimal, precision, decimal.to_f64() as f32)
    }

    #[inline(always)]
    fn from_decimal_as(decimal: Decimal, precision: Precision, single: f32) -> Number {
        let form = match precision {
            Precision::Six => Form::Decimal6,
            Precision::Nine => Form::Decimal9,
        };
        let float = single.into();
        Number { form, exponent: decimal.exponent.into(), int: decimal.mantissa, float }
    }

    /// Returns whether the number is an integer from 0 to [`Number::SMALL`], or the text of one.
    #[inline(always)]
    pub fn is_small(self) -> bool {
        self.form <= Form::Digits && self.int as u32 <= Number::SMALL
    }

    /// Returns whether a script sees the number as text.
    #[inline(always)]
    pub fn is_text(self) -> bool {
        self.form == Form::Digits || self.form >= Form::LongDigits
    }

    #[inline(always)]
    pub(crate) fn decimal(self) -> Decimal {
        Decimal { mantissa: self.int, exponent: self.exponent as i8 }
    }

    #[inline]
    pub(crate) fn write(self, out: &mut impl Sink, rules: &NumberRules) {
        match self.form {
            Form::Int | Form::Digits | Form::LongDigits => number::write_int(out, self.int),
            Form::Unsigned => number::write_int(out, self.int as u32),
            Form::Float => number::write_general(out, self.float, rules.precision as u8, rules.notation),
            Form::Decimal6 => self.decimal().write(out, 6, rules.notation),
            Form::Decimal9 => self.decimal().write(out, 9, rules.notation),
        }
    }
}
