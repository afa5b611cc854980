//! Three-dimensional vectors. They are lazily formatted, so passing one between functions does not convert it to text.

use glam::Vec3;
use tscript_sim::math::{acosf, sincosf};
use tscript_sim::{Precision, Text, Value};

use super::geometry::{is_negligible, normalize_or_up};
use super::list;
use crate::DiagnosticKind;
use crate::library::Library;
use crate::runtime::{Budget, Env};

type Vector = [f32; 3];

pub(super) fn register(lib: &mut Library) {
    let rules = &lib.rules().math;
    lib.function("VectorAdd(a, b)", "Returns the sum of two vectors.", vector_operation(|a, b| a + b));
    lib.function("VectorSub(a, b)", "Returns the vector `a` minus the vector `b`.", vector_operation(|a, b| a - b));
    lib.function("VectorMul(a, b)", "Multiplies two vectors component by component.", vector_operation(|a, b| a * b));
    lib.function(
        "VectorDiv(a, b)",
        "Divides `a` by `b` component by component. A divisor of 0 is treated as 0.000001.",
        vector_operation(|a, b| a / b.map(|part| if part == 0.0 { 1e-6 } else { part })),
    );
    lib.function("VectorScale(vector, factor)", "Multiplies a vector by a number.", |vector: Vector, factor: f32| {
        vector.map(|part| part * factor)
    });
    lib.function("VectorCross(a, b)", "Returns the cross product of two vectors.", vector_operation(Vec3::cross));
    lib.function("VectorDot(a, b)", "Returns the dot product of two vectors.", scalar_operation(Vec3::dot));
    lib.function("VectorDist(a, b)", "Returns the distance between two points.", scalar_operation(Vec3::distance));
    let (signature, help) = ("VectorLen(vector)", "Returns the length of a vector.");
    let length = |vector: Vector| Vec3::from(vector).length();
    if rules.vector_length_is_text {
        let notation = lib.rules().numbers.notation;
        lib.function(signature, help, move |vector: Vector| {
            Value::lazy_float(length(vector).into(), Precision::Six, notation)
        });
    } else {
        lib.function(signature, help, length);
    }
    lib.function(
        "VectorNormalize(vector)",
        "Returns the vector scaled to length 1. A zero vector is returned unchanged, and in t3d3 and t3d4 \
         so is one whose components are all within 0.01 of zero.",
        move |parts: Vector| {
            let vector = Vec3::from(parts);
            let too_short = match rules.normalizes_tiny_vectors {
                true => vector.length_squared() == 0.0,
                false => is_negligible(vector),
            };
            if too_short { parts } else { normalize_or_up(vector).to_array() }
        },
    );
    lib.function(
        "VectorMidPoint(a, b)",
        "Returns the point halfway between two points.",
        vector_operation(|a, b| (a + b) * 0.5),
    );
    lib.function(
        "VectorLerp(from, to, fraction)",
        "Interpolates linearly between two points. A `fraction` of 0 returns `from`, and 1 returns `to`.",
        |from: Vector, to: Vector, fraction: f32| {
            (Vec3::from(from) * (1.0 - fraction) + Vec3::from(to) * fraction).to_array()
        },
    );
    lib.function(
        "VectorRot(vector, radians)",
        "Rotates a vector anticlockwise about the z axis.",
        |[x, y, z]: Vector, radians: f32| {
            let (sine, cosine) = sincosf(radians);
            [x * cosine - y * sine, x * sine + y * cosine, z]
        },
    );
    lib.function(
        "VectorReflect(vector, normal)",
        "Reflects a vector off the plane with the given normal.",
        vector_operation(|vector, normal| vector.reflect(normalize_or_up(normal))),
    );
    lib.function(
        "mGetAngleBetweenVectors(a, b)",
        "Returns the angle between two vectors, in radians.",
        scalar_operation(angle_between),
    );
    lib.function(
        "mGetSignedAngleBetweenVectors(a, b, normal)",
        "Returns the angle from `a` to `b` in radians, negative if the rotation is clockwise about `normal`.",
        |env: &mut Env<Budget>, a: Option<Vector>, b: Option<Vector>, normal: Option<Vector>| {
            let [a, b, normal] = [a, b, normal].map(|vector| Vec3::from(vector.unwrap_or_default()));
            if [a, b, normal].into_iter().any(is_negligible) {
                env.warn(
                    DiagnosticKind::Arguments,
                    "mGetSignedAngleBetweenVectors needs three vectors that are not zero",
                );
                return 0.0;
            }
            let side = normal.dot(a.cross(b));
            if side == 0.0 { 0.0 } else { angle_between(a, b) * side.signum() }
        },
    );
    lib.function(
        "getBoxCenter(box)",
        "Returns the centre of a box, which is given as the six coordinates of two opposite corners.",
        |corners: Text| {
            let corners = list::read(&corners, [0.0; 6]);
            [0, 1, 2].map(|axis| (corners[axis] + corners[axis + 3]) * 0.5)
        },
    );
}

fn vector_operation(operation: impl Fn(Vec3, Vec3) -> Vec3) -> impl Fn(Vector, Vector) -> Vector {
    move |a, b| operation(a.into(), b.into()).to_array()
}

fn scalar_operation(operation: impl Fn(Vec3, Vec3) -> f32) -> impl Fn(Vector, Vector) -> f32 {
    move |a, b| operation(a.into(), b.into())
}

fn angle_between(a: Vec3, b: Vec3) -> f32 {
    acosf(a.dot(b) / (a.length_squared() * b.length_squared()).sqrt())
}
