//! Torque Game Builder's functions of two-dimensional vectors, as its games use them. The y axis points down.

use glam::Vec2;
use tscript::{Result, Value};
use tscript_sim::math::atan2f;

use super::numbers::{Format, words};
use crate::emulator::call::ok;
use crate::emulator::{Call, Models};

const FORMAT: Format = Format::Places(6);

pub(super) const MODELS: Models = &[
    ("t2dVectorAdd", |c| with_vectors(c, |[a, b]| FORMAT.point(a + b))),
    ("t2dVectorSub", |c| with_vectors(c, |[a, b]| FORMAT.point(a - b))),
    ("t2dVectorMult", |c| with_vectors(c, |[a, b]| FORMAT.point(a * b))),
    ("t2dVectorScale", |c| {
        let factor = c.arg(1).as_f32();
        with_vectors(c, |[vector]| FORMAT.point(vector * factor))
    }),
    ("t2dVectorNormalise", normalize),
    ("t2dVectorNormalize", normalize),
    ("t2dVectorLength", |c| with_vectors(c, |[vector]| vector.length().into())),
    ("t2dVectorDot", |c| with_vectors(c, |[a, b]| a.dot(b).into())),
    ("t2dVectorDistance", |c| with_vectors(c, |[a, b]| a.distance(b).into())),
    ("t2dVectorCompare", |c| {
        let tolerance = c.args.get(2).map_or(0.0001, Value::as_f32);
        with_vectors(c, |[a, b]| (a.distance(b) <= tolerance).into())
    }),
    ("t2dAngleBetween", |c| with_vectors(c, |[a, b]| atan2f(a.perp_dot(b).abs(), a.dot(b)).to_degrees().into())),
    // The angle is clockwise from straight up, as an object's rotation is.
    ("t2dAngleToPoint", |c| with_vectors(c, |[from, to]| atan2f(to.x - from.x, from.y - to.y).to_degrees().into())),
    ("t2dRectNormalise", |c| with_vectors(c, |[a, b]| FORMAT.corners(a.min(b), a.max(b)))),
    ("t2dGetMin", |c| ok(c.arg(0).as_f32().min(c.arg(1).as_f32()))),
    ("t2dGetMax", |c| ok(c.arg(0).as_f32().max(c.arg(1).as_f32()))),
    ("getT2DVersion", |c| ok(c.emulator.rules.release.version)),
];

fn normalize(call: &mut Call) -> Result<Value> {
    with_vectors(call, |[vector]| FORMAT.point(vector.normalize_or_zero()))
}

/// Applies an operation to the first `N` arguments, or warns if one of them is no vector.
fn with_vectors<const N: usize>(call: &mut Call, operation: impl FnOnce([Vec2; N]) -> Value) -> Result<Value> {
    let mut vectors = [Vec2::ZERO; N];
    for (index, vector) in vectors.iter_mut().enumerate() {
        let argument = call.arg(index);
        let text = argument.as_bytes();
        let mut numbers = words(&text);
        match numbers.next().zip(numbers.next()) {
            Some(pair) => *vector = pair.into(),
            None => return call.fail("a two-dimensional vector needs two numbers, \"x y\"").and(ok(())),
        }
    }
    Ok(operation(vectors))
}
