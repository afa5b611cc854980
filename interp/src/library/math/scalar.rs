//! Functions of single numbers: rounding, powers, trigonometry and ranges.

use std::f32::consts::{PI, TAU};

use tscript_engines::{AngleUnit, FloatWidth};
use tscript_sim::math::{acosf, asinf, atan2f, cosf, logf, powf, sinf, tanf};
use tscript_sim::{Text, Value, number};

use super::geometry::{to_degrees, to_radians};
use super::list;
use crate::DiagnosticKind;
use crate::library::Library;
use crate::runtime::{Argument, Budget, Env, World};

pub(super) fn register(lib: &mut Library) {
    rounding(lib);
    powers(lib);
    trigonometry(lib);
    ranges(lib);
}

/// A float argument, read with the engine's [`scalar_width`](tscript_engines::MathRules::scalar_width).
struct Scalar(f64);

impl Argument for Scalar {
    fn read(value: &Value, env: &Env<World>) -> Scalar {
        match env.rules().math.scalar_width {
            FloatWidth::Single => Scalar(f32::read(value, env).into()),
            FloatWidth::Double => Scalar(f64::read(value, env)),
        }
    }
}

/// Declares a function of one number, in the form for the engine's precision.
fn unary(
    lib: &mut Library,
    signature: &'static str,
    help: &'static str,
    single: impl Fn(f32) -> f32 + 'static,
    double: fn(f64) -> f64,
) {
    match lib.rules().math.scalar_width {
        FloatWidth::Single => lib.function(signature, help, single),
        FloatWidth::Double => lib.function(signature, help, double),
    }
}

fn rounding(lib: &mut Library) {
    let math = &lib.rules().math;
    let (floor_help, ceil_help) = (
        "Returns the largest integer that is not greater than `x`.",
        "Returns the smallest integer that is not less than `x`.",
    );
    if math.rounding_wraps {
        lib.function("mFloor(x)", floor_help, |Scalar(x): Scalar| number::truncate(x.floor()) as i32);
        lib.function("mCeil(x)", ceil_help, |Scalar(x): Scalar| number::truncate(x.ceil()) as i32);
    } else {
        lib.function("mFloor(x)", floor_help, floor);
        lib.function("mCeil(x)", ceil_help, |x: f32| floor(-x).wrapping_neg());
    }
    let notation = lib.rules().numbers.notation;
    let (round, help) = (
        "mRound(x)",
        "Returns the integer nearest to `x`. Halves round up, except in t2d, where they round away from zero.",
    );
    if math.rounds_away_from_zero {
        lib.function(round, help, |x: f32| if x > 0.0 { (x + 0.5).floor() } else { (x - 0.5).ceil() });
    } else {
        lib.function(round, help, |x: f32| floor(x + 0.5));
    }
    lib.function(
        "mRoundColour(x, places)",
        "Rounds `x` to a number of decimal places (0 by default).",
        |x: f32, places: Option<i32>| match places.unwrap_or(0) {
            ..=0 => floor(x + 0.5) as f32,
            places => {
                let scale = 10_i32.pow(places.min(9) as u32) as f32;
                (f64::from(x * scale) + 0.5).floor() as f32 / scale
            }
        },
    );
    lib.function(
        "mRoundDelta(x, step)",
        "Rounds `x` to the nearest multiple of the integer `step` (1 by default).",
        |x: Option<f32>, step: Option<i32>| {
            let step = step.unwrap_or(1);
            let steps = (f64::from(x.unwrap_or(0.0) / step as f32) + 0.5).floor();
            floor((steps * f64::from(step)) as f32)
        },
    );
    lib.function(
        "mFloatLength(x, places)",
        "Formats `x` with a fixed number of decimal places, at most nine.",
        move |Scalar(x): Scalar, places: i32| {
            let mut text = Vec::new();
            number::write_fixed(&mut text, x, (places as u32).min(9) as u8, notation);
            text
        },
    );
    unary(lib, "mAbs(x)", "Returns the absolute value of `x`.", f32::abs, f64::abs);
    lib.function(
        "mFMod(x, divisor)",
        "Returns the remainder of `x` divided by `divisor`, with the sign of `x`.",
        |x: f32, divisor: f32| x % divisor,
    );
}

fn powers(lib: &mut Library) {
    unary(lib, "mSqrt(x)", "Returns the square root of `x`.", f32::sqrt, f64::sqrt);
    let (signature, help) = ("mPow(x, power)", "Returns `x` raised to `power`.");
    match lib.rules().math.scalar_width {
        FloatWidth::Single => lib.function(signature, help, powf),
        FloatWidth::Double => lib.function(signature, help, libm::pow),
    }
    unary(lib, "mLog(x)", "Returns the natural logarithm of `x`.", logf, libm::log);
}

fn trigonometry(lib: &mut Library) {
    let rules = &lib.rules().math;
    let width = rules.angle_conversion;
    let angle_in = move |angle: f32| match rules.angles {
        AngleUnit::Radians => angle,
        AngleUnit::Degrees => to_radians(angle, width),
    };
    let angle_out = move |radians: f32| match rules.angles {
        AngleUnit::Radians => radians,
        AngleUnit::Degrees => to_degrees(radians, width),
    };
    let help = "Returns the sine of an angle in radians (degrees in t2d).";
    unary(lib, "mSin(angle)", help, move |angle| sinf(angle_in(angle)), libm::sin);
    let help = "Returns the cosine of an angle in radians (degrees in t2d).";
    unary(lib, "mCos(angle)", help, move |angle| cosf(angle_in(angle)), libm::cos);
    let help = "Returns the tangent of an angle in radians (degrees in t2d).";
    unary(lib, "mTan(angle)", help, move |angle| tanf(angle_in(angle)), libm::tan);
    let help = "Returns the angle whose sine is `x`, in radians (degrees in t2d).";
    unary(lib, "mAsin(x)", help, move |x| angle_out(asinf(x)), libm::asin);
    let help = "Returns the angle whose cosine is `x`, in radians (degrees in t2d).";
    unary(lib, "mAcos(x)", help, move |x| angle_out(acosf(x)), libm::acos);
    lib.function(
        "mAtan(y, x)",
        "Returns the angle in radians of a direction, given as `y` and `x` or as one vector \"x y\". In \
         t2d, `x` comes before `y` and the result is in degrees.",
        move |env: &mut Env<Budget>, first: Value, second: Option<f32>| {
            let (y, x) = match second {
                Some(second) if rules.atan_takes_x_first => (second, env.float_argument(&first)),
                Some(second) => (env.float_argument(&first), second),
                None => {
                    let text: Text = env.text(&first);
                    let [x, y, extra] = list::read(&text, [f32::NAN; 3]);
                    if y.is_nan() || !extra.is_nan() {
                        env.warn(DiagnosticKind::Arguments, "mAtan needs two numbers, or one vector \"x y\"");
                        return 0.0;
                    }
                    (y, x)
                }
            };
            angle_out(atan2f(y, x))
        },
    );
    lib.function("mDegToRad(degrees)", "Converts degrees to radians.", move |degrees: f32| to_radians(degrees, width));
    lib.function("mRadToDeg(radians)", "Converts radians to degrees.", move |radians: f32| to_degrees(radians, width));
    lib.function("mPi()", "Returns pi.", || PI);
    lib.function("m2Pi()", "Returns two times pi.", || TAU);
}

fn ranges(lib: &mut Library) {
    for signature in ["getMin(a, b)", "mGetMin(a, b)"] {
        lib.function(signature, "Returns the smaller of two numbers.", min);
    }
    for signature in ["getMax(a, b)", "mGetMax(a, b)"] {
        lib.function(signature, "Returns the larger of two numbers.", max);
    }
    lib.function("mClamp(x, low, high)", "Returns `x` limited to the range from `low` to `high`.", clamp);
    lib.function("mSaturate(x)", "Returns `x` limited to the range from 0 to 1.", |x: f32| clamp(x, 0.0, 1.0));
    lib.function(
        "mLerp(from, to, fraction)",
        "Interpolates linearly between two numbers. A `fraction` of 0 returns `from`, and 1 returns `to`.",
        |from: f32, to: f32, fraction: f32| from * (1.0 - fraction) + to * fraction,
    );
    lib.function(
        "mInvLerp(from, to, x)",
        "Returns how far `x` lies between two numbers, as a fraction that is 0 at `from` and 1 at `to`.",
        |from: f32, to: f32, x: f32| (x - from) / (to - from),
    );
    lib.function(
        "mWrap(x, low, high)",
        "Returns `low` plus the remainder of the integer `x` divided by `high - low`. A negative remainder \
         is first increased by `high - low`.",
        |x: i32, low: i32, high: i32| {
            let length = high.wrapping_sub(low);
            let rest = x.checked_rem(length).unwrap_or(0);
            low.wrapping_add(if rest < 0 { rest.wrapping_add(length) } else { rest })
        },
    );
    lib.function(
        "mWrapF(x, low, high)",
        "Wraps `x` around into the range from `low` up to, but not including, `high`.",
        |x: f32, low: f32, high: f32| {
            let offset = (x - low) % (high - low);
            offset + if offset < 0.0 { high } else { low }
        },
    );
}

/// Rounds down. A value that does not fit in an `i32` becomes `i32::MIN`, as it does in the engines on x86.
fn floor(x: f32) -> i32 {
    if x.abs() < 2_147_483_648.0 {
        // `f32::floor` would be a library call on baseline x86-64.
        let truncated = x as i32;
        truncated - i32::from(truncated as f32 > x)
    } else {
        i32::MIN
    }
}

// `f32::min` and `f32::max` treat NaN and the two zeros differently from the engines.
fn min(a: f32, b: f32) -> f32 {
    if a > b { b } else { a }
}

fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

pub(super) fn clamp(x: f32, low: f32, high: f32) -> f32 {
    max(min(x, high), low)
}
