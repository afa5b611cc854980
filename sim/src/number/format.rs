//! Formatting numbers, with the same results as C's `%g` and `%f`.

use super::decimal::{Decimal, POWERS, exact_int};
use super::{NEGATED_NAN, Notation};

/// A destination for formatted text.
pub trait Sink {
    /// Appends bytes.
    fn put(&mut self, bytes: &[u8]);
}

impl Sink for Vec<u8> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

/// A buffer on the stack that is large enough for the text of any number or vector.
pub struct Buffer {
    len: usize,
    bytes: [u8; 48],
}

impl Default for Buffer {
    #[inline]
    fn default() -> Buffer {
        Buffer { len: 0, bytes: [0; 48] }
    }
}

impl Buffer {
    /// Replaces the contents with what `write` appends, and returns them.
    #[inline]
    pub fn fill(&mut self, write: impl FnOnce(&mut Buffer)) -> &[u8] {
        self.len = 0;
        write(self);
        &self.bytes[..self.len]
    }
}

impl Sink for Buffer {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        for (place, &byte) in self.bytes[self.len..].iter_mut().zip(bytes) {
            *place = byte;
            self.len += 1;
        }
    }
}

/// Formats an integer.
#[inline]
pub fn write_int(out: &mut impl Sink, int: impl itoa::Integer) {
    out.put(itoa::Buffer::new().format(int).as_bytes());
}

/// Formats `x` as C's `%.{digits}g` does.
pub fn write_general(out: &mut impl Sink, x: f64, digits: u8, notation: Notation) {
    let digits = digits.max(1);
    if digits <= 9 {
        match exact_int(x) {
            Some(int) if x.abs() < POWERS[usize::from(digits)] => return write_int(out, int),
            _ => {}
        }
        if let Some(decimal) = Decimal::round(x, digits, notation) {
            return decimal.write(out, digits, notation);
        }
    }
    write_sign(out, x, notation);
    let figures = match notation {
        Notation::Standard if !x.is_finite() => return out.put(if x.is_nan() { b"nan" } else { b"inf" }),
        Notation::Standard => Figures::exact(x, digits.into()),
        Notation::Microsoft => Figures::of_microsoft(x).rounded(digits.into()),
    };
    write_figures(out, &figures.digits, figures.magnitude, digits, notation);
}

/// Formats `x` as C's `%.{places}f` does.
pub fn write_fixed(out: &mut impl Sink, x: f64, places: u8, notation: Notation) {
    write_sign(out, x, notation);
    match round_to_places(x.abs(), places) {
        Some(scaled) => write_scaled(out, scaled, places),
        None => write_fixed_exactly(out, x, places, notation),
    }
}

/// Returns `size * 10^places` as the nearest integer, unless the rounding of that product could change it.
fn round_to_places(size: f64, places: u8) -> Option<u64> {
    // Below this limit, the error of the product is under 0.0001.
    const LIMIT: f64 = 1e12;
    let scaled = size * POWERS.get(usize::from(places))?;
    let nearest = (scaled + 0.5) as u64;
    (scaled < LIMIT && (scaled - nearest as f64).abs() < 0.499).then_some(nearest)
}

/// Writes `scaled / 10^places` with that many places.
fn write_scaled(out: &mut impl Sink, scaled: u64, places: u8) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(scaled).as_bytes();
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places.into()));
    out.put(if whole.is_empty() { b"0" } else { whole });
    if places > 0 {
        out.put(b".");
        (fraction.len()..places.into()).for_each(|_| out.put(b"0"));
        out.put(fraction);
    }
}

/// Writes any number, without its sign.
fn write_fixed_exactly(out: &mut impl Sink, x: f64, places: u8, notation: Notation) {
    if notation == Notation::Standard {
        return out.put(format!("{:.*}", places.into(), x.abs()).to_lowercase().as_bytes());
    }
    let all = Figures::of_microsoft(x);
    let count = all.magnitude + 1 + i32::from(places);
    let Figures { digits, magnitude } = all.rounded(count);
    for weight in (-i32::from(places)..=magnitude.max(0)).rev() {
        if weight == -1 {
            out.put(b".");
        }
        out.put(&[usize::try_from(magnitude - weight).ok().and_then(|at| digits.get(at).copied()).unwrap_or(b'0')]);
    }
}

fn write_sign(out: &mut impl Sink, x: f64, notation: Notation) {
    let is_negative = match notation {
        Notation::Standard => x.is_sign_negative() && !x.is_nan(),
        Notation::Microsoft => x < 0.0 || is_indefinite(x),
    };
    if is_negative {
        out.put(b"-");
    }
}

/// Returns whether `x` is a NaN as an invalid operation gives it, which Microsoft calls *indefinite*.
fn is_indefinite(x: f64) -> bool {
    x.is_nan() && x.to_bits() & NEGATED_NAN == 0
}

/// Returns whether [`Notation::Microsoft`] rounds a positive number up when it keeps this many digits.
pub(super) fn rounds_up_from_17_digits(size: f64, digits: u8) -> bool {
    Figures::of_microsoft(size).rounds_up(digits.into())
}

/// The significant digits of a number without its sign. The first has the weight `10^magnitude`.
struct Figures {
    digits: Vec<u8>,
    magnitude: i32,
}

impl Figures {
    /// Returns `count` correctly rounded digits of a finite number.
    fn exact(x: f64, count: usize) -> Figures {
        let scientific = format!("{:.*e}", count - 1, x.abs());
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        Figures {
            digits: digits.bytes().filter(u8::is_ascii_digit).collect(),
            magnitude: exponent.parse().unwrap_or(0),
        }
    }

    /// Returns the digits from which [`Notation::Microsoft`] rounds. It treats the name of a special value as digits
    /// too, so infinity with two places is `1.#J`.
    fn of_microsoft(x: f64) -> Figures {
        let name = match x {
            _ if x.is_finite() => return Figures::exact(x, 17),
            _ if x.is_infinite() => "1#INF",
            _ if is_indefinite(x) => "1#IND",
            _ => "1#QNAN",
        };
        Figures { digits: name.into(), magnitude: 0 }
    }

    fn rounds_up(&self, count: usize) -> bool {
        self.digits.get(count).is_some_and(|&next| next >= b'5')
    }

    /// Keeps `count` digits, and rounds a half up.
    fn rounded(mut self, count: i32) -> Figures {
        let rounds_up = usize::try_from(count).is_ok_and(|count| self.rounds_up(count));
        self.digits.truncate(count.max(0) as usize);
        if rounds_up {
            while self.digits.pop_if(|last| *last == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => self = Figures { digits: vec![b'1'], magnitude: self.magnitude + 1 },
            }
        }
        self
    }
}

/// Writes significant figures in fixed or scientific notation. The first figure has the weight `10^magnitude`.
pub(super) fn write_figures(out: &mut impl Sink, figures: &[u8], magnitude: i32, digits: u8, notation: Notation) {
    let kept = figures.iter().rposition(|&figure| figure != b'0').map_or(1, |last| last + 1);
    let figures = &figures[..kept];
    let scientific = magnitude < -4 || magnitude >= i32::from(digits);
    if !scientific && magnitude < 0 {
        out.put(&b"0.000"[..(1 - magnitude) as usize]);
        return out.put(figures);
    }
    let before_point = if scientific { 1 } else { magnitude as usize + 1 };
    let (whole, fraction) = figures.split_at(before_point.min(kept));
    out.put(whole);
    for _ in whole.len()..before_point {
        out.put(b"0");
    }
    if !fraction.is_empty() {
        out.put(b".");
        out.put(fraction);
    }
    if scientific {
        out.put(if magnitude < 0 { b"e-" } else { b"e+" });
        if notation == Notation::Microsoft && magnitude.abs() < 100 {
            out.put(b"0");
        }
        if magnitude.abs() < 10 {
            out.put(b"0");
        }
        write_int(out, magnitude.abs());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn fixed_places_agree_with_exact_formatting(digits in 0..200_000_u32, power in -12..9, places in 0..10_u8) {
            let x = f64::from(digits) * libm::exp10(f64::from(power));
            for notation in [Notation::Standard, Notation::Microsoft] {
                let (mut fast, mut exact) = (Vec::new(), Vec::new());
                write_fixed(&mut fast, x, places, notation);
                write_fixed_exactly(&mut exact, x, places, notation);
                proptest::prop_assert_eq!(fast, exact);
            }
        }
    }
}
