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
        |env: &mut Env<Budget>, text: Text| {
            let [x] = list::read(&text, [f32::NAN]);
            let (x, mut text) = (Some(x).filter(|x| x.is_finite())?, Vec::new());
            number::write_fixed(&mut text, x.into(), 6, env.rules().numbers.notation);
            while text.pop_if(|last| *last == b'0').is_some() {}
            text.pop_if(|last| *last == b'.');
            Some(text)
        },
    );
}
