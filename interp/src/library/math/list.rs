//! Space-separated lists of numbers, which is how scripts represent vectors, transforms and colours.

use smallvec::SmallVec;
use tscript_sim::{Value, number};

use crate::Result;
use crate::runtime::{Env, ReturnValue, World};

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

/// A built-in's result that is a list of numbers, which are formatted in the engine's notation.
#[derive(Default)]
pub(super) struct Numbers {
    numbers: SmallVec<[f32; 8]>,
    digits: u8,
}

/// Returns numbers to be formatted with spaces between them.
pub(super) fn write(numbers: &[f32]) -> Numbers {
    write_with(numbers, DIGITS)
}

pub(super) fn write_with(numbers: &[f32], digits: u8) -> Numbers {
    Numbers { numbers: numbers.into(), digits }
}

impl ReturnValue for Numbers {
    fn into_value(self, env: &mut Env<World>) -> Result<Value> {
        let mut text = Vec::with_capacity(self.numbers.len() * 10);
        for (index, &value) in self.numbers.iter().enumerate() {
            if index > 0 {
                text.push(b' ');
            }
            number::write_general(&mut text, value.into(), self.digits, env.rules().numbers.notation);
        }
        text.into_value(env)
    }
}
