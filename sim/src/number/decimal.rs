//! Rounding a float to decimal digits, without producing text.

use super::Notation;
use super::format::{Buffer, Sink, rounds_up_from_17_digits, write_figures, write_general};
use super::parse::{count_digits, parse_float};

/// Every power of ten that an `f64` holds exactly.
pub(super) const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

const MIN_MAGNITUDE: i32 = -22;
/// The nearest floats to the powers of ten, from 10^`MIN_MAGNITUDE` on.
const MAGNITUDES: [f64; 45] = {
    let (mut magnitudes, mut power) = ([1.0; 45], 0);
    while power < POWERS.len() {
        (magnitudes[22 - power], magnitudes[22 + power]) = (1.0 / POWERS[power], POWERS[power]);
        power += 1;
    }
    magnitudes
};

/// Adding this constant to a number below 2^51 rounds it to an integer, which is then in the low bits of the sum.
pub const INTEGER_SHIFT: f64 = (3u64 << 51) as f64;

/// Returns the integer that equals `x` exactly, if there is one in range. Returns `None` for `-0`.
#[inline(always)]
pub fn exact_int(x: f64) -> Option<i32> {
    let int = (x + INTEGER_SHIFT).to_bits() as i32;
    (f64::from(int).to_bits() == x.to_bits()).then_some(int)
}

/// The number `mantissa * 10^exponent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    /// The significant digits: at most nine of them, or exactly 10^9.
    pub mantissa: i32,
    /// The power of ten, from -22 to 22.
    pub exponent: i8,
}

impl Decimal {
    /// Rounds `x` to `digits` significant digits (1 to 9) as formatting would, without producing text. Returns `None`
    /// for zero, and for a number that is too small, too large or not finite.
    #[inline]
    pub(crate) fn round(x: f64, digits: u8, notation: Notation) -> Option<Decimal> {
        let size = x.abs();
        let exponent = magnitude(size)? + 1 - i32::from(digits);
        let scaled = scale(size, -exponent)?;
        let mut rounded = (scaled + INTEGER_SHIFT) - INTEGER_SHIFT;
        if (scaled - rounded).abs() == 0.5 {
            rounded = break_tie(size, scaled, exponent, digits, notation).unwrap_or(rounded);
        }
        let mantissa = (rounded.copysign(x) + INTEGER_SHIFT).to_bits() as i32;
        Some(Decimal { mantissa, exponent: exponent as i8 })
    }

    /// The fast path of [`round`](Self::round), with no call and no division. It also returns the 32-bit float that the
    /// text would parse to, in either notation. Returns `None` in two more cases: the number has more than `digits` digits before the
    /// point, or either rounding is too near a tie to decide.
    #[inline(always)]
    pub(crate) fn round_quickly(x: f64, digits: u8) -> Option<(Decimal, f32)> {
        /// The midpoint of the mantissa bits that a 64-bit float has beyond a 32-bit one.
        const HALF: u64 = 1 << 28;
        let places = i32::from(digits) - 1 - magnitude(x.abs())?;
        let scaled = x * POWERS.get(places as usize)?;
        let shifted = scaled + INTEGER_SHIFT;
        let rounded = shifted - INTEGER_SHIFT;
        // The product is within two ulps of the exact quotient.
        let back = rounded * MAGNITUDES[(-places - MIN_MAGNITUDE) as usize];
        if (scaled - rounded).abs() == 0.5 || back.to_bits().wrapping_sub(HALF - 4) % (2 * HALF) <= 8 {
            return None;
        }
        Some((Decimal { mantissa: shifted.to_bits() as i32, exponent: -places as i8 }, back as f32))
    }

    /// Returns what `atof` reads from the formatted number. A single operation on exact operands rounds correctly.
    #[inline(always)]
    pub(crate) fn to_f64(self) -> f64 {
        scale(f64::from(self.mantissa), i32::from(self.exponent)).unwrap_or(f64::NAN)
    }

    /// Formats the number as `%g` would with this many digits.
    pub(crate) fn write(self, out: &mut impl Sink, digits: u8, notation: Notation) {
        if self.mantissa < 0 {
            out.put(b"-");
        }
        let mut buffer = itoa::Buffer::new();
        let figures = buffer.format(self.mantissa.unsigned_abs()).as_bytes();
        write_figures(out, figures, figures.len() as i32 - 1 + i32::from(self.exponent), digits, notation);
    }

    /// Parses a number that `%g` with `digits` digits would format as the same text, without an exponent. Returns the
    /// number and the text after it.
    pub(crate) fn scan_canonical(text: &[u8], digits: u8) -> Option<(Decimal, &[u8])> {
        let unsigned = text.strip_prefix(b"-").unwrap_or(text);
        let (whole, rest) = unsigned.split_at(count_digits(unsigned));
        let (fraction, rest) = match rest.strip_prefix(b".") {
            Some(after) => Some(after.split_at(count_digits(after)))
                .filter(|(fraction, _)| fraction.last().is_some_and(|&last| last != b'0'))?,
            None => (&[][..], rest),
        };
        let significant = match whole {
            [b'0'] => {
                let zeros = fraction.iter().take_while(|&&digit| digit == b'0').count();
                (zeros < 4).then_some(fraction.len() - zeros)?
            }
            [] | [b'0', ..] => return None,
            _ => whole.len() + fraction.len(),
        };
        let negative = unsigned.len() < text.len();
        if significant > usize::from(digits) || (negative && significant == 0) {
            return None;
        }
        let size = whole.iter().chain(fraction).fold(0, |n, digit| n * 10 + i32::from(digit - b'0'));
        let mantissa = if negative { -size } else { size };
        Some((Decimal { mantissa, exponent: -(fraction.len() as i8) }, rest))
    }
}

/// Returns the power of ten of a positive number's first digit. Next to a power of ten that a float cannot hold
/// exactly, the result may be either neighbour, and the number rounds to that power with both.
#[inline(always)]
fn magnitude(size: f64) -> Option<i32> {
    let binary_exponent = (size.to_bits() >> 52) as i32 - 1023;
    // 78913 / 2^18 is log10(2). The estimate is right or one too low.
    let estimate = (binary_exponent * 78913) >> 18;
    Some(estimate + i32::from(size >= *MAGNITUDES.get((estimate + 1 - MIN_MAGNITUDE) as usize)?))
}

/// Returns `x * 10^exponent`, if a float holds that power of ten exactly.
#[inline(always)]
fn scale(x: f64, exponent: i32) -> Option<f64> {
    let power = POWERS.get(exponent.unsigned_abs() as usize)?;
    Some(if exponent >= 0 { x * power } else { x / power })
}

/// Rounds a scaled number that ends in exactly one half. Scaling may itself have rounded to that half, and the sign of
/// its error shows on which side the true number lies. Returns `None` for a true tie that rounds to even.
#[cold]
fn break_tie(size: f64, scaled: f64, exponent: i32, digits: u8, notation: Notation) -> Option<f64> {
    if notation == Notation::Microsoft {
        return Some(scaled + if rounds_up_from_17_digits(size, digits) { 0.5 } else { -0.5 });
    }
    let power = *POWERS.get(exponent.unsigned_abs() as usize)?;
    let error = if exponent <= 0 { size.mul_add(power, -scaled) } else { (-scaled).mul_add(power, size) };
    (error != 0.0).then(|| scaled + 0.5f64.copysign(error))
}

/// Returns the float that results from formatting `x` with `%g` and parsing it again. A zero keeps its sign.
#[inline(always)]
pub(crate) fn through_six_digits(x: f32, notation: Notation) -> f32 {
    #[inline(never)]
    fn slow_path(x: f64, notation: Notation) -> f32 {
        match Decimal::round(x, 6, notation) {
            Some(decimal) => decimal.to_f64() as f32,
            None => parse_float(Buffer::default().fill(|out| write_general(out, x, 6, notation))) as f32,
        }
    }

    let wide = f64::from(x);
    // A multiple of a quarter below 10,000 has at most six digits.
    if x.abs() < 1e4 && (wide * 4.0 + INTEGER_SHIFT) - INTEGER_SHIFT == wide * 4.0 {
        return x;
    }
    Decimal::round_quickly(wide, 6).map_or_else(|| slow_path(wide, notation), |(_, rounded)| rounded)
}
