//! Torque2D's easing curves.

use std::f32::consts::{PI, TAU};

use libm::sin;
use tscript_sim::Text;
use tscript_sim::math::{cosf, exp2f, sinf};

use super::scalar::clamp;
use crate::library::Library;

type Curve = fn(f32) -> f32;

const CURVES: [(&str, Curve); 12] = [
    ("easeIn", |t| 1.0 - cosf(t * PI / 2.0)),
    ("easeOut", |t| sinf(t * PI / 2.0)),
    ("easeInOut", |t| -(cosf(PI * t) - 1.0) / 2.0),
    ("easeInBack", |t| overshoot(t, 2.70158, -1.70158) as f32),
    ("easeOutBack", |t| (1.0 + overshoot(t - 1.0, 2.70158, 1.70158)) as f32),
    ("easeInOutBack", |t| match t {
        ..0.5 => (2.0 * overshoot(t, 7.0, -2.5)) as f32,
        _ => (1.0 + 2.0 * overshoot(t - 1.0, 7.0, 2.5)) as f32,
    }),
    ("easeInElastic", |t| -spring(10.0 * t - 10.0, t * 10.0, 10.75, 3.0) as f32),
    ("easeOutElastic", |t| (spring(-10.0 * t, t * 10.0, 0.75, 3.0) + 1.0) as f32),
    ("easeInOutElastic", |t| match t {
        ..0.5 => (-spring(20.0 * t - 10.0, t * 20.0, 11.125, 4.5) / 2.0) as f32,
        _ => (spring(10.0 - 20.0 * t, t * 20.0, 11.125, 4.5) / 2.0 + 1.0) as f32,
    }),
    ("easeInBounce", |t| exp2f(6.0 * (t - 1.0)) * sinf(t * PI * 3.5).abs()),
    ("easeOutBounce", |t| 1.0 - exp2f(-6.0 * t) * cosf(t * PI * 3.5).abs()),
    ("easeInOutBounce", |t| {
        let bounce = |decay: f32| 8.0 * exp2f(8.0 * decay) * sinf(t * PI * 7.0).abs();
        if t < 0.5 { bounce(t - 1.0) } else { 1.0 - bounce(-t) }
    }),
];

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "mEase(curve, progress)",
        "Applies an easing curve to a `progress` from 0 to 1. `curve` is `easeIn`, `easeOut` or \
         `easeInOut`, optionally followed by `Back`, `Elastic` or `Bounce`; any other name is linear.",
        |name: Text, progress: f32| {
            let progress = clamp(progress, 0.0, 1.0);
            let curve = CURVES.iter().find(|(known, _)| name.eq_ignore_ascii_case(known.as_bytes()));
            curve.map_or(progress, |(_, curve)| curve(progress))
        },
    );
}

/// Evaluates the cubic polynomial of the `Back` curves.
fn overshoot(t: f32, cubic: f64, square: f64) -> f64 {
    f64::from(t * t) * (cubic * f64::from(t) + square)
}

/// Evaluates a sine wave of the given period, scaled by two to the power of `growth`.
fn spring(growth: f32, time: f32, delay: f64, period: f32) -> f64 {
    f64::from(exp2f(growth)) * sin((f64::from(time) - delay) * f64::from(TAU / period))
}
