//! Numbers as values: floats, integers, and the text of either that is left unprinted.

use crate::number::{self, Decimal, Sink, exact_int};

/// How many significant digits a float is printed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Precision {
    /// `%g`
    Six = 6,
    /// `%.9g`
    Nine = 9,
}

impl Precision {
    /// The first whole float that prints with an exponent, or that a 32-bit float may not hold.
    #[inline(always)]
    pub(crate) fn whole_limit(self) -> u32 {
        match self {
            Precision::Six => 1_000_000,
            Precision::Nine => Number::SMALL,
        }
    }
}

/// What the integer operators work in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntWidth {
    /// `u32`
    Unsigned32,
    /// `i64`
    Signed64,
}

/// A dialect's rules for converting between floats, integers and text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberRules {
    /// Digits of a float as text.
    pub precision: Precision,
    /// What the integer operators work in.
    pub width: IntWidth,
    /// An integer result is read as a float through 32 bits.
    pub int_result_reads_as_single: bool,
    /// An integer result prints all 64 bits, and an integer in a 32-bit variable prints unsigned.
    pub ints_print_wide: bool,
    /// A variable's text is read as an integer through a 32-bit float.
    pub variable_text_int_through_float: bool,
    /// A variable's text of 256 bytes or more is 0 as a number.
    pub long_variable_is_zero: bool,
    /// Negative text from a field, join or call is an unsigned 32-bit integer.
    pub result_text_int_is_unsigned: bool,
}

/// What a [`Number`] is to a script. The first two read as their `int` everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Form {
    /// The integer `int`.
    Int,
    /// The text of `int`, whose size is at most [`Number::SMALL`].
    Digits,
    /// A float.
    Float,
    /// The integer `int`, which prints unsigned.
    Unsigned,
    /// The text of a larger `int`.
    LongDigits,
    /// The `%g` text of `int * 10^exponent`.
    Printed6,
    /// The `%.9g` text of `int * 10^exponent`.
    Printed9,
}

/// A value whose reading as a float is at hand, so that arithmetic checks one tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// What it is to a script.
    pub form: Form,
    /// See [`Form`].
    pub exponent: i16,
    /// See [`Form`].
    pub int: i32,
    /// Its reading as a float.
    pub float: f64,
}

impl Number {
    /// Integers from 0 to this read the same in every dialect, as a result or in a variable.
    pub const SMALL: u32 = 1 << 24;

    /// A float.
    #[inline(always)]
    pub fn float(float: f64) -> Number {
        Number { form: Form::Float, exponent: 0, int: 0, float }
    }

    /// An integer that reads as its exact, signed value.
    #[inline(always)]
    pub fn int(int: i32) -> Number {
        Number { form: Form::Int, exponent: 0, int, float: f64::from(int) }
    }

    /// The text of an integer.
    #[inline(always)]
    pub fn digits(int: i32) -> Number {
        let form = if int.unsigned_abs() <= Number::SMALL { Form::Digits } else { Form::LongDigits };
        Number { form, exponent: 0, int, float: f64::from(int as f32) }
    }

    /// The text of a float, if that is a small whole number.
    #[inline(always)]
    pub fn print_whole(float: f64, precision: Precision) -> Option<Number> {
        let int = exact_int(float)?;
        // Most are small enough for any precision, which then need not be looked at.
        if int as u32 >= Precision::Six.whole_limit() && int.unsigned_abs() >= precision.whole_limit() {
            return None;
        }
        Some(Number { form: Form::Digits, exponent: 0, int, float })
    }

    /// The text of a float, unless it is out of the range of a [`Decimal`].
    #[inline]
    pub fn print(float: f64, precision: Precision) -> Option<Number> {
        Number::print_quickly(float, precision)
            .or_else(|| Some(Number::printed(Decimal::round(float, precision as u8)?, precision)))
    }

    /// The same without any call, for nearly all floats.
    #[inline(always)]
    pub fn print_quickly(float: f64, precision: Precision) -> Option<Number> {
        if let whole @ Some(_) = Number::print_whole(float, precision) {
            return whole;
        }
        let (decimal, single) = Decimal::round_quickly(float, precision as u8)?;
        Some(Number::printed_as(decimal, precision, single))
    }

    /// Its reading as a float, without rounding text to 32 bits.
    #[inline(always)]
    pub fn double(self) -> f64 {
        if self.form >= Form::LongDigits { self.decimal().to_f64() } else { self.float }
    }

    #[inline(always)]
    pub(crate) fn printed(decimal: Decimal, precision: Precision) -> Number {
        Number::printed_as(decimal, precision, decimal.to_f64() as f32)
    }

    #[inline(always)]
    fn printed_as(decimal: Decimal, precision: Precision, single: f32) -> Number {
        let form = match precision {
            Precision::Six => Form::Printed6,
            Precision::Nine => Form::Printed9,
        };
        let float = single.into();
        Number { form, exponent: decimal.exponent.into(), int: decimal.mantissa, float }
    }

    /// Whether it is an integer, or the text of one, from 0 to [`Number::SMALL`].
    #[inline(always)]
    pub fn is_small(self) -> bool {
        self.form <= Form::Digits && self.int as u32 <= Number::SMALL
    }

    /// Whether a script takes it for text.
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
            Form::Float => number::write_general(out, self.float, rules.precision as u8),
            Form::Printed6 => self.decimal().write(out, 6),
            Form::Printed9 => self.decimal().write(out, 9),
        }
    }
}
