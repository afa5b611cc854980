//! Converting between floats, integers and text, with the same results as the engines' C libraries.

mod decimal;
mod format;
mod parse;

pub(crate) use decimal::through_six_digits;
pub use decimal::{Decimal, INTEGER_SHIFT, exact_int};
pub use format::{Buffer, Sink, write_fixed, write_general, write_int};
pub use parse::{is_blank, parse_float, parse_int, parse_long, scan_float, scan_int};
pub(crate) use parse::{is_numeric_byte, parse_decimal, parse_vector, parse_wrapping_int};

/// How a C library writes and reads floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// As C99 says: `1e+06`, `-0`, `inf` and `nan`. A tie rounds to even, and hexadecimal text is a number.
    Standard,
    /// As Visual C++ did before 2015: `1e+006`, `0`, `1.#INF` and `-1.#IND`. A float is first cut to 17 digits, and a
    /// tie rounds away from zero. Only decimal text is a number, and `d` may start its exponent.
    Microsoft,
}

/// The bit that marks a NaN as negated. The sign bit cannot, because processors disagree on the sign of a new NaN. The
/// mark survives narrowing to 32 bits.
const NEGATED_NAN: u64 = 1 << 50;

/// Negates a float, so that [`Notation::Microsoft`] can tell a negated NaN from a new one.
#[inline(always)]
pub fn negate(x: f64) -> f64 {
    if x.is_nan() { f64::from_bits(x.to_bits() ^ NEGATED_NAN) } else { -x }
}

/// Returns whether the text of a number or a vector can start with this byte, in either case.
#[inline(always)]
pub fn may_start_number(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'-' | b'i' | b'I' | b'n' | b'N')
}

/// Cuts a float toward zero as an x86 processor does, which gives the lowest integer for anything out of range.
#[inline(always)]
pub fn truncate(x: f64) -> i64 {
    if x < i64::MAX as f64 { x as i64 } else { i64::MIN }
}
