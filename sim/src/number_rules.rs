//! The ways in which the engines differ when they convert between floats, integers and text.

use crate::number::{self, Notation};
use crate::scalar::Number;

/// How many significant digits a float is formatted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Precision {
    /// Six digits, as in `%g`.
    Six = 6,
    /// Nine digits, as in `%.9g`.
    Nine = 9,
}

impl Precision {
    /// Returns the first whole float that is formatted with an exponent, or that a 32-bit float may not hold exactly.
    #[inline(always)]
    pub const fn whole_limit(self) -> u32 {
        match self {
            Precision::Six => 1_000_000,
            Precision::Nine => Number::SMALL,
        }
    }
}

/// The type in which the integer operators compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntWidth {
    /// `u32`
    Unsigned32,
    /// `i64`
    Signed64,
}

impl IntWidth {
    /// Truncates an integer to this type.
    #[inline(always)]
    pub fn truncate(self, int: i64) -> i64 {
        match self {
            IntWidth::Unsigned32 => (int as u32).into(),
            IntWidth::Signed64 => int,
        }
    }
}

/// What becomes of a decimal integer that does not fit in 32 bits, in text or as a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    /// The integer is clamped to the range of an `i32`.
    Saturates,
    /// The integer is clamped to the range of an `i64`, and keeps its low 32 bits.
    SaturatesAt64,
    /// The integer keeps its low 32 bits.
    Wraps,
}

impl Overflow {
    /// Narrows an integer to 32 bits.
    #[inline]
    pub fn narrow(self, int: i64) -> i32 {
        match self {
            Overflow::Saturates => int.clamp(i32::MIN.into(), i32::MAX.into()) as i32,
            Overflow::SaturatesAt64 | Overflow::Wraps => int as i32,
        }
    }
}

/// How text is read as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextToInt {
    /// By its decimal digits, so `"1e3"` is 1.
    Prefix,
    /// By way of a 32-bit float, so `"1e3"` is 1000 and `"16777217"` is 16777216.
    ThroughSingle,
    /// By way of a 64-bit float.
    ThroughDouble,
}

/// Which text is true as a boolean argument or field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    /// `true`, and text that starts with a number other than 0.
    Numbers,
    /// All but empty text, `0`, `0.0`, `0.0f`, `null` and `false`.
    AllButZeroWords,
}

/// An engine's rules for converting between floats, integers and text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberRules {
    /// The significant digits of a float as text.
    pub precision: Precision,
    /// How floats are written and read.
    pub notation: Notation,
    /// Whether text is 0 as a float if it has any byte but a digit, `+`, `-`, `.`, `e`, `E`, a space or a tab.
    pub other_text_is_zero: bool,
    /// Which text is true as a boolean.
    pub truth: Truth,
    /// What becomes of a decimal integer that is too large.
    pub overflow: Overflow,
    /// The type in which the integer operators compute.
    pub width: IntWidth,
    /// Whether an integer result is rounded to 32 bits when it is read as a float.
    pub int_result_reads_as_single: bool,
    /// Whether an integer result is formatted with all 64 bits, and an integer in a 32-bit variable as unsigned.
    pub ints_print_wide: bool,
    /// How a variable's text is read as an integer.
    pub variable_text_int: TextToInt,
    /// Whether a variable's float that does not fit in an `i32` reads as the lowest one. Otherwise it wraps.
    pub large_variable_is_lowest: bool,
    /// Whether a variable's text of 256 bytes or more is 0 as a number.
    pub long_variable_is_zero: bool,
    /// Whether negative text from a field, a concatenation or a call is read as an unsigned 32-bit integer.
    pub result_text_int_is_unsigned: bool,
}

impl NumberRules {
    /// Returns the float that a text starts with, as the engine reads it.
    #[inline]
    pub fn parse_float(&self, text: &[u8]) -> f64 {
        match self.notation {
            _ if self.other_text_is_zero && !text.iter().all(|&byte| number::is_numeric_byte(byte)) => 0.0,
            Notation::Standard => number::parse_float(text),
            Notation::Microsoft => number::parse_decimal(text),
        }
    }

    /// Returns the decimal integer that a text starts with, as the engine reads it.
    #[inline]
    pub fn parse_int(&self, text: &[u8]) -> i32 {
        match self.overflow {
            Overflow::Wraps => number::parse_wrapping_int(text),
            _ => self.overflow.narrow(number::parse_long(text)),
        }
    }
}
