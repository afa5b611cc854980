//! Reads and writes lists of numbers, such as the two of a point.

use glam::Vec2;
use tscript::Value;
use tscript_sim::units::{WORDS, split};
use tscript_sim::{Notation, number};

/// How each number of a list is written.
#[derive(Clone, Copy)]
pub(in crate::emulator) enum Format {
    /// With at most this many significant digits, as C's `%g` does.
    Digits(u8),
    /// With exactly this many decimal places, as C's `%f` does.
    Places(u8),
}

impl Format {
    pub(in crate::emulator) fn list(self, numbers: &[f32]) -> Value {
        let mut text = Vec::new();
        for &value in numbers {
            // Adding zero turns minus zero into zero.
            let value = f64::from(value + 0.0);
            match self {
                Format::Digits(digits) => number::write_general(&mut text, value, digits, Notation::Standard),
                Format::Places(places) => number::write_fixed(&mut text, value, places, Notation::Standard),
            }
            text.push(b' ');
        }
        text.pop();
        text.into()
    }

    pub(in crate::emulator) fn point(self, point: Vec2) -> Value {
        self.list(&point.to_array())
    }

    pub(in crate::emulator) fn corners(self, min: Vec2, max: Vec2) -> Value {
        self.list(&[min.x, min.y, max.x, max.y])
    }
}

/// Returns the number that each word of a text starts with.
pub(in crate::emulator) fn words(text: &[u8]) -> impl Iterator<Item = f32> {
    split(text, WORDS).filter(|word| !word.is_empty()).map(|word| number::parse_float(word) as f32)
}

/// Reads the first `N` words of a value. Those that it lacks are zero.
pub(in crate::emulator) fn first<const N: usize>(value: &Value) -> [f32; N] {
    let text = value.as_bytes();
    let mut words = words(&text);
    std::array::from_fn(|_| words.next().unwrap_or_default())
}
