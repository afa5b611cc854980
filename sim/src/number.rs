//! Formatting and parsing numbers, with the same results as C's `%g`, `atof` and `atoi`.

/// Every power of ten that an `f64` holds exactly.
const POWERS: [f64; 23] = [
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
const INTEGER_SHIFT: f64 = (3u64 << 51) as f64;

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
    pub(crate) fn round(x: f64, digits: u8) -> Option<Decimal> {
        let size = x.abs();
        let exponent = magnitude(size)? + 1 - i32::from(digits);
        let scaled = scale(size, -exponent)?;
        let mut rounded = (scaled + INTEGER_SHIFT) - INTEGER_SHIFT;
        if (scaled - rounded).abs() == 0.5 {
            rounded = break_tie(size, scaled, exponent).unwrap_or(rounded);
        }
        let mantissa = (rounded.copysign(x) + INTEGER_SHIFT).to_bits() as i32;
        Some(Decimal { mantissa, exponent: exponent as i8 })
    }

    /// The fast path of [`round`](Self::round), with no call and no division. It also returns the 32-bit float that the
    /// text would parse to. Returns `None` in two more cases: the number has more than `digits` digits before the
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
    pub(crate) fn write(self, out: &mut impl Sink, digits: u8) {
        if self.mantissa < 0 {
            out.put(b"-");
        }
        let mut buffer = itoa::Buffer::new();
        let figures = buffer.format(self.mantissa.unsigned_abs()).as_bytes();
        write_figures(out, figures, figures.len() as i32 - 1 + i32::from(self.exponent), digits);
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
/// its error shows on which side the true number lies. Returns `None` for a true tie.
#[cold]
fn break_tie(size: f64, scaled: f64, exponent: i32) -> Option<f64> {
    let power = *POWERS.get(exponent.unsigned_abs() as usize)?;
    let error = if exponent <= 0 { size.mul_add(power, -scaled) } else { (-scaled).mul_add(power, size) };
    (error != 0.0).then(|| scaled + 0.5f64.copysign(error))
}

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
pub fn write_general(out: &mut impl Sink, x: f64, digits: u8) {
    let digits = digits.max(1);
    if digits <= 9 {
        match exact_int(x) {
            Some(int) if x.abs() < POWERS[usize::from(digits)] => return write_int(out, int),
            _ => {}
        }
        if let Some(decimal) = Decimal::round(x, digits) {
            return decimal.write(out, digits);
        }
    }
    if x.is_nan() {
        return out.put(b"nan");
    }
    if x.is_sign_negative() {
        out.put(b"-");
    }
    let scientific = format!("{:.*e}", usize::from(digits) - 1, x.abs());
    match scientific.split_once('e') {
        Some((figures, exponent)) => {
            let figures = figures.replace('.', "");
            write_figures(out, figures.as_bytes(), exponent.parse().unwrap_or(0), digits);
        }
        None => out.put(b"inf"),
    }
}

/// Writes significant figures in fixed or scientific notation. The first figure has the weight `10^magnitude`.
fn write_figures(out: &mut impl Sink, figures: &[u8], magnitude: i32, digits: u8) {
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
        if magnitude.abs() < 10 {
            out.put(b"0");
        }
        write_int(out, magnitude.abs());
    }
}

/// Returns whether a byte is white space, as C's `isspace` does.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn count_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Skips white space and a sign. Returns whether the sign was a minus, and the rest of the text.
#[inline]
fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match &text[text.iter().take_while(|&&byte| is_blank(byte)).count()..] {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    }
}

/// Returns the number that `text` starts with and the offset of its end, as C's `strtod` finds them.
pub fn scan_float(text: &[u8]) -> Option<(f64, usize)> {
    let (negative, unsigned) = split_sign(text);
    let (size, used) = match unsigned {
        [b'0', b'x' | b'X', rest @ ..] => scan_hex(rest).map_or((0.0, 1), |(size, used)| (size, used + 2)),
        [b'0'..=b'9' | b'.' | b'i' | b'I' | b'n' | b'N', ..] => fast_float2::parse_partial(unsigned).ok()?,
        _ => return None,
    };
    Some((if negative { -size } else { size }, text.len() - unsigned.len() + used))
}

/// Reads what follows `0x`: digits, a fraction and a binary exponent.
#[cold]
fn scan_hex(text: &[u8]) -> Option<(f64, usize)> {
    let (mut size, mut exponent, mut used) = (0.0, 0i32, 0);
    let (mut any_digit, mut in_fraction) = (false, false);
    for &byte in text {
        match char::from(byte).to_digit(16) {
            Some(digit) => {
                size = size * 16.0 + f64::from(digit);
                exponent = exponent.saturating_sub(if in_fraction { 4 } else { 0 });
                any_digit = true;
            }
            None if byte == b'.' && !in_fraction => in_fraction = true,
            None => break,
        }
        used += 1;
    }
    if let [b'p' | b'P', power @ ..] = &text[used..] {
        let sign = usize::from(matches!(power.first(), Some(b'+' | b'-')));
        let digits = count_digits(&power[sign..]);
        if digits > 0 {
            exponent = exponent.saturating_add(parse_int(power));
            used += 1 + sign + digits;
        }
    }
    any_digit.then(|| (size * 2f64.powi(exponent), used))
}

/// Parses a float as C's `atof` does.
#[inline]
pub fn parse_float(text: &[u8]) -> f64 {
    scan_float(text).map_or(0.0, |(x, _)| x)
}

/// Parses an integer as C's `atoi` does where `long` has 64 bits: it saturates at 64 bits, and keeps the low 32.
#[inline]
pub fn parse_int(text: &[u8]) -> i32 {
    let (negative, unsigned) = split_sign(text);
    let digits = unsigned.iter().take_while(|byte| byte.is_ascii_digit());
    let size = digits.fold(0u64, |n, digit| n.saturating_mul(10).saturating_add((digit - b'0').into()));
    (if negative { 0i64.saturating_sub_unsigned(size) } else { 0i64.saturating_add_unsigned(size) }) as i32
}

/// Parses up to three numbers that are separated by white space, and stops at anything that is not a number.
pub(crate) fn parse_vector(mut text: &[u8]) -> [f32; 3] {
    let mut vector = [0.0; 3];
    for component in &mut vector {
        let Some((x, used)) = scan_float(text) else {
            break;
        };
        *component = x as f32;
        text = &text[used..];
    }
    vector
}

/// Returns the float that results from formatting `x` with `%g` and parsing it again.
#[inline(always)]
pub(crate) fn through_six_digits(x: f32) -> f32 {
    #[inline(never)]
    fn slow_path(x: f64) -> f32 {
        match Decimal::round(x, 6) {
            Some(decimal) => decimal.to_f64() as f32,
            None => parse_float(Buffer::default().fill(|out| write_general(out, x, 6))) as f32,
        }
    }

    let wide = f64::from(x);
    // A multiple of a quarter below 10,000 has at most six digits.
    if x.abs() < 1e4 && (wide * 4.0 + INTEGER_SHIFT) - INTEGER_SHIFT == wide * 4.0 {
        return x;
    }
    Decimal::round_quickly(wide, 6).map_or_else(|| slow_path(wide), |(_, rounded)| rounded)
}
