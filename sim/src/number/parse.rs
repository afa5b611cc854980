//! Parsing numbers, with the same results as C's `atof`, `scanf` and `atoi`.

use super::Notation;
use super::decimal::POWERS;

/// Returns whether a byte is white space, as C's `isspace` does.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub(super) fn count_digits(text: &[u8]) -> usize {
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
#[inline]
pub fn scan_float(text: &[u8]) -> Option<(f64, usize)> {
    let (negative, unsigned) = split_sign(text);
    let (size, used) = scan_short_decimal(unsigned).or_else(|| scan_unsigned(unsigned))?;
    Some((if negative { -size } else { size }, text.len() - unsigned.len() + used))
}

/// The fast path for digits with or without a point, before white space or the end. With so few digits, both operands
/// of the division are exact, so it rounds correctly.
#[inline(always)]
fn scan_short_decimal(text: &[u8]) -> Option<(f64, usize)> {
    const MAX_BYTES: usize = 15;
    let (mut mantissa, mut used, mut point) = (0_i64, 0, None);
    for &byte in text {
        match byte {
            _ if used == MAX_BYTES => return None,
            b'0'..=b'9' => mantissa = mantissa * 10 + i64::from(byte - b'0'),
            b'.' if used > 0 && point.is_none() => point = Some(used),
            ..=b' ' => break,
            _ => return None,
        }
        used += 1;
    }
    match point {
        None => (used > 0).then_some((mantissa as f64, used)),
        Some(point) => Some((mantissa as f64 / POWERS[used - point - 1], used)),
    }
}

#[inline(never)]
fn scan_unsigned(text: &[u8]) -> Option<(f64, usize)> {
    Some(match text {
        [b'0', b'x' | b'X', rest @ ..] => scan_hex(rest).map_or((0.0, 1), |(size, used)| (size, used + 2)),
        [b'0'..=b'9' | b'.' | b'i' | b'I' | b'n' | b'N', ..] => fast_float2::parse_partial(text).ok()?,
        _ => return None,
    })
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
    any_digit.then(|| (libm::scalbn(size, exponent), used))
}

/// Parses a float as C's `atof` does.
#[inline]
pub fn parse_float(text: &[u8]) -> f64 {
    scan_float(text).map_or(0.0, |(x, _)| x)
}

/// Returns the number that `text` starts with and the offset of its end, if that number is decimal.
fn scan_decimal(text: &[u8]) -> Option<(f64, usize)> {
    match split_sign(text).1 {
        unsigned @ [b'0', b'x' | b'X', ..] => scan_float(&text[..text.len() - unsigned.len() + 1]),
        [b'0'..=b'9' | b'.', ..] => scan_float(text),
        _ => None,
    }
}

/// Parses a float as `atof` does in [`Notation::Microsoft`].
pub(crate) fn parse_decimal(text: &[u8]) -> f64 {
    let Some((x, used)) = scan_decimal(text) else { return 0.0 };
    let (number, [b'd' | b'D', power @ ..]) = text.split_at(used) else { return x };
    let sign = usize::from(matches!(power.first(), Some(b'+' | b'-')));
    parse_float(&[number, b"e", &power[..sign + count_digits(&power[sign..])]].concat())
}

/// Returns whether a byte can be part of a list of decimal numbers.
#[inline]
pub(crate) fn is_numeric_byte(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E' | b' ' | b'\t')
}

/// Returns whether the integer that `text` starts with is negative, and the values of its digits.
#[inline]
fn signed_digits(text: &[u8]) -> (bool, impl Iterator<Item = u8>) {
    let (negative, unsigned) = split_sign(text);
    (negative, unsigned.iter().take_while(|byte| byte.is_ascii_digit()).map(|digit| digit - b'0'))
}

/// Parses an integer as C's `atol` does where `long` has 64 bits. It saturates.
#[inline]
pub fn parse_long(text: &[u8]) -> i64 {
    let (negative, digits) = signed_digits(text);
    let size = digits.fold(0u64, |n, digit| n.saturating_mul(10).saturating_add(digit.into()));
    if negative { 0i64.saturating_sub_unsigned(size) } else { 0i64.saturating_add_unsigned(size) }
}

/// Parses an integer as C's `atoi` does where `long` has 64 bits: it keeps the low 32.
#[inline]
pub fn parse_int(text: &[u8]) -> i32 {
    parse_long(text) as i32
}

/// Parses an integer modulo 2^32, however long it is.
#[inline]
pub(crate) fn parse_wrapping_int(text: &[u8]) -> i32 {
    let (negative, digits) = signed_digits(text);
    let size = digits.fold(0i32, |n, digit| n.wrapping_mul(10).wrapping_add(digit.into()));
    if negative { size.wrapping_neg() } else { size }
}

/// Parses up to three numbers that are separated by white space, and stops at anything that is not a number.
pub(crate) fn parse_vector(mut text: &[u8], notation: Notation) -> [f32; 3] {
    let mut vector = [0.0; 3];
    for component in &mut vector {
        let scanned = match notation {
            Notation::Standard => scan_float(text),
            Notation::Microsoft => scan_decimal(text),
        };
        let Some((x, used)) = scanned else { break };
        *component = x as f32;
        text = &text[used..];
    }
    vector
}

/// Returns the integer that is formatted as exactly this text, if it has at most nine digits.
#[inline(always)]
pub fn scan_int(text: &[u8]) -> Option<i32> {
    let (sign, digits) = match text {
        [b'0'] => return Some(0),
        [b'1'..=b'9', ..] => (1, text),
        [b'-', digits @ ..] if matches!(digits, [b'1'..=b'9', ..]) => (-1, digits),
        _ => return None,
    };
    if digits.len() > 9 {
        return None;
    }
    let append = |size: i32, digit: &u8| digit.is_ascii_digit().then(|| size * 10 + i32::from(digit - b'0'));
    Some(sign * digits.iter().try_fold(0, append)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn the_fast_path_agrees_with_the_full_parser(text in "[0-9]{0,16}[.]?[0-9]{0,16}[ .e\t]?[0-9]?") {
            if let fast @ Some(_) = scan_short_decimal(text.as_bytes()) {
                proptest::prop_assert_eq!(fast, scan_unsigned(text.as_bytes()));
            }
        }
    }

    proptest::proptest! {
        #[test]
        fn text_is_an_integer_only_if_it_formats_back(text in "[-+]?[0-9]{0,11}[ .e]?") {
            let is_exact = |int: &i32| int.to_string() == text && int.unsigned_abs() < 1_000_000_000;
            proptest::prop_assert_eq!(scan_int(text.as_bytes()), text.parse().ok().filter(is_exact));
        }
    }
}
