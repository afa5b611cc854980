//! Torque2D's two-dimensional vectors. Components are formatted with five digits, and angles are in degrees.

use glam::Vec2;
use tscript_engines::FloatWidth;
use tscript_sim::math::acosf;
use tscript_sim::units::{WORDS, split};
use tscript_sim::{Text, number};

use super::geometry::{to_degrees, to_radians};
use super::list;
use crate::DiagnosticKind;
use crate::library::Library;
use crate::runtime::{Budget, Env};

pub(super) fn register(lib: &mut Library) {
    lib.function("Vector2Add(a, b)", "Returns the sum of two 2D vectors.", binary(|a, b| write(a + b)));
    lib.function("Vector2Sub(a, b)", "Returns the 2D vector `a` minus the 2D vector `b`.", binary(|a, b| write(a - b)));
    lib.function(
        "Vector2Abs(a, b)",
        "Returns the absolute difference of two 2D vectors, component by component.",
        binary(|a, b| write((a - b).abs())),
    );
    lib.function("Vector2Mult(a, b)", "Multiplies two 2D vectors component by component.", binary(|a, b| write(a * b)));
    lib.function(
        "Vector2Scale(vector, factor)",
        "Multiplies a 2D vector by a number.",
        |env: &mut Env<Budget>, vector: Text, factor: f32| read(env, &vector).map(|vector| write(vector * factor)),
    );
    lib.function(
        "Vector2Normalize(vector)",
        "Returns a 2D vector scaled to length 1. A vector of almost zero length is returned unchanged.",
        unary(|vector| write(normalize(vector))),
    );
    lib.function(
        "Vector2Inverse(vector)",
        "Returns a 2D vector with both components negated.",
        unary(|vector| write(-vector)),
    );
    lib.function(
        "Vector2InverseX(vector)",
        "Returns a 2D vector with its x component negated.",
        unary(|vector| write(vector.with_x(-vector.x))),
    );
    lib.function(
        "Vector2InverseY(vector)",
        "Returns a 2D vector with its y component negated.",
        unary(|vector| write(vector.with_y(-vector.y))),
    );
    lib.function("Vector2Length(vector)", "Returns the length of a 2D vector.", unary(Vec2::length));
    lib.function("Vector2Dot(a, b)", "Returns the dot product of two 2D vectors.", binary(Vec2::dot));
    lib.function("Vector2Distance(a, b)", "Returns the distance between two 2D points.", binary(Vec2::distance));
    lib.function(
        "Vector2Compare(a, b, tolerance)",
        "Returns whether two 2D points are at most `tolerance` apart (about 0.0000001 by default).",
        |env: &mut Env<Budget>, a: Text, b: Text, tolerance: Option<f32>| {
            binary(|a, b| a.distance(b) <= tolerance.unwrap_or(f32::EPSILON))(env, a, b)
        },
    );
    lib.function(
        "Vector2AngleBetween(a, b)",
        "Returns the angle between two 2D vectors, in degrees.",
        binary(|a, b| to_degrees(acosf(normalize(a).dot(normalize(b))), FloatWidth::Double)),
    );
    lib.function(
        "Vector2AngleToPoint(from, to)",
        "Returns the direction from one 2D point to another, in degrees anticlockwise from the +x axis.",
        binary(|from, to| to_degrees((to - from).to_angle(), FloatWidth::Double)),
    );
    lib.function(
        "Vector2Direction(degrees, length)",
        "Returns the 2D vector with this length and this direction, in degrees anticlockwise from the +x axis.",
        |degrees: f32, length: f32| write(Vec2::from_angle(to_radians(degrees, FloatWidth::Double)) * length),
    );
    lib.function(
        "Vector2AreaNormalize(a, b)",
        "Returns the rectangle with the opposite corners `a` and `b`, as \"minX minY maxX maxY\".",
        binary(|a, b| list::write(&[a.min(b).to_array(), a.max(b).to_array()].concat())),
    );
}

fn read(env: &mut Env<Budget>, text: &[u8]) -> Option<Vec2> {
    let mut parts = split(text, WORDS).map(|word| number::parse_float(word) as f32);
    let vector = parts.next().zip(parts.next()).map(Vec2::from);
    if vector.is_none() {
        env.warn(DiagnosticKind::Arguments, "a two-dimensional vector needs two numbers, \"x y\"");
    }
    vector
}

fn write(vector: Vec2) -> list::Numbers {
    list::write_with(&vector.to_array(), 5)
}

fn normalize(vector: Vec2) -> Vec2 {
    if vector.length() < f32::EPSILON { vector } else { vector * vector.length_recip() }
}

/// Builds a function of one vector, which warns and returns empty text or zero if its argument has fewer than two
/// components.
fn unary<R: Default>(operation: impl Fn(Vec2) -> R) -> impl Fn(&mut Env<Budget>, Text) -> R {
    move |env, vector| read(env, &vector).map(&operation).unwrap_or_default()
}

fn binary<R: Default>(operation: impl Fn(Vec2, Vec2) -> R) -> impl Fn(&mut Env<Budget>, Text, Text) -> R {
    move |env, a, b| {
        let result = read(env, &a).and_then(|a| Some(operation(a, read(env, &b)?)));
        result.unwrap_or_default()
    }
}
