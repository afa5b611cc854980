//! Space-separated lists of numbers, which is how scripts represent vectors, transforms and colours.

use tscript_sim::number;

/// The number of significant digits with which the engines print vector components.
const DIGITS: u8 = 6;

/// Parses numbers from the start of `text` until one is invalid. `numbers` supplies the defaults for the rest.
pub(super) fn read<const N: usize>(mut text: &[u8], mut numbers: [f32; N]) -> [f32; N] {
    for slot in &mut numbers {
        let Some((value, length)) = number::scan_float(text) else {
            break;
        };
        *slot = value as f32;
        text = &text[length..];
    }
    numbers
}

/// Parses integers as [`read`] parses floats. A decimal point ends the list.
pub(super) fn read_integers<const N: usize>(mut text: &[u8], mut numbers: [i32; N]) -> [i32; N] {
    for slot in &mut numbers {
        text = text.trim_ascii_start();
        let sign = usize::from(matches!(text.first(), Some(b'+' | b'-')));
        let digits = text[sign..].iter().take_while(|byte| byte.is_ascii_digit());
        let length = sign + digits.count();
        if length == sign {
            break;
        }
        *slot = number::parse_int(text);
        text = &text[length..];
    }
    numbers
}

/// Formats numbers with spaces between them.
pub(super) fn write(numbers: &[f32]) -> Vec<u8> {
    write_with(numbers, DIGITS)
}

pub(super) fn write_with(numbers: &[f32], digits: u8) -> Vec<u8> {
    let mut text = Vec::with_capacity(numbers.len() * 10);
    for (index, &value) in numbers.iter().enumerate() {
        if index > 0 {
            text.push(b' ');
        }
        number::write_general(&mut text, f64::from(value), digits);
    }
    text
}
