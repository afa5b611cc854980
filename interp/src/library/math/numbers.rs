//! Reading numbers from text, writing them without an exponent, and rounding and limiting floats.

use tscript_sim::{Text, Value, number};

use super::list;
use super::scalar::clamp;
use crate::library::Library;
use crate::runtime::{Budget, Env};

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "mRoundF(x, step)",
        "Rounds `x` to the nearest multiple of `step`, with halves toward zero. A `step` of 0 returns `x`.",
        |x: f32, step: f32| match x % step {
            _ if step == 0.0 => x,
            excess if excess.abs() > step / 2.0 => (if x < 0.0 { x - step } else { x + step }) - excess,
            excess => x - excess,
        },
    );
    lib.function("mClampF(x, low, high)", "Returns the float `x` limited to the range from `low` to `high`.", clamp);
    lib.function(
        "atoi(text)",
        "Returns the decimal integer that the text starts with, or 0.",
        |env: &mut Env<Budget>, text: Value| env.to_lazy_text(&text).prefix_int(&env.rules().numbers),
    );
    lib.function("atof(text)", "Returns the number that the text starts with, or 0.", |x: f32| x);
    lib.function(
        "unscientific(x)",
        "Formats `x` without an exponent, with up to six decimal places. Returns empty text if `x` is not a number.",
        |text: Text| {
            let [x] = list::read(&text, [f32::NAN]);
            let mut text = six_places(Some(x).filter(|x| x.is_finite())?.into());
            while text.pop_if(|last| *last == b'0').is_some() {}
            text.pop_if(|last| *last == b'.');
            Some(text)
        },
    );
}

/// Formats a number as C's `%f` does. A number beyond the range of a 32-bit float gets an exponent instead.
pub(in crate::library) fn six_places(x: f64) -> Vec<u8> {
    const MILLION: u32 = 1_000_000;
    let mut text = Vec::new();
    if !(x as f32).is_finite() {
        number::write_general(&mut text, x, 17);
        return text;
    }
    let millionths = (x.abs().fract() * f64::from(MILLION)).round_ties_even() as u32;
    text.extend(x.is_sign_negative().then_some(b'-'));
    number::write_int(&mut text, x.abs() as u128 + u128::from(millionths / MILLION));
    text.extend(format!(".{:06}", millionths % MILLION).bytes());
    text
}
