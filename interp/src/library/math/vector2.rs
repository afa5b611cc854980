//! Torque2D's two-dimensional vectors. Components are formatted with five digits, and angles are in degrees.

use glam::Vec2;
use tscript_engines::FloatWidth;
use tscript_sim::{Text, number};

use super::geometry::{to_degrees, to_radians};
use super::list;
use crate::DiagnosticKind;
use crate::library::Library;
use crate::library::text::words;
use crate::runtime::{Budget, Env};

pub(super) fn register(lib: &mut Library) {
    lib.function("Vector2Add(a, b)", "The sum of two vectors.", binary(|a, b| write(a + b)));
    lib.function("Vector2Sub(a, b)", "The difference of two vectors.", binary(|a, b| write(a - b)));
    lib.function(
        "Vector2Abs(a, b)",
        "The absolute difference of two vectors, part by part.",
        binary(|a, b| write((a - b).abs())),
    );
    lib.function("Vector2Mult(a, b)", "Multiplies two vectors part by part.", binary(|a, b| write(a * b)));
    lib.function(
        "Vector2Scale(vector, factor)",
        "Multiplies a vector by a number.",
        |env: &mut Env<Budget>, vector: Text, factor: f32| read(env, &vector).map(|vector| write(vector * factor)),
    );
    lib.function("Vector2Normalize(vector)", "Scales a vector to length 1.", unary(|vector| write(normalize(vector))));
    lib.function("Vector2Inverse(vector)", "Negates a vector.", unary(|vector| write(-vector)));
    lib.function(
        "Vector2InverseX(vector)",
        "Negates the x of a vector.",
        unary(|vector| write(vector.with_x(-vector.x))),
    );
    lib.function(
        "Vector2InverseY(vector)",
        "Negates the y of a vector.",
        unary(|vector| write(vector.with_y(-vector.y))),
    );
    lib.function("Vector2Length(vector)", "The length of a vector.", unary(Vec2::length));
    lib.function("Vector2Dot(a, b)", "The dot product of two vectors.", binary(Vec2::dot));
    lib.function("Vector2Distance(a, b)", "The distance between two points.", binary(Vec2::distance));
    lib.function(
        "Vector2Compare(a, b, tolerance)",
        "Whether two points are no further apart than a tolerance.",
        |env: &mut Env<Budget>, a: Text, b: Text, tolerance: Option<f32>| {
            binary(|a, b| a.distance(b) <= tolerance.unwrap_or(f32::EPSILON))(env, a, b)
        },
    );
    lib.function(
        "Vector2AngleBetween(a, b)",
        "The angle between two vectors, in degrees.",
        binary(|a, b| to_degrees(normalize(a).dot(normalize(b)).acos(), FloatWidth::Double)),
    );
    lib.function(
        "Vector2AngleToPoint(from, to)",
        "The direction from one point to another, in degrees anticlockwise from +x.",
        binary(|from, to| to_degrees((to - from).to_angle(), FloatWidth::Double)),
    );
    lib.function(
        "Vector2Direction(degrees, length)",
        "The vector with a given direction and length.",
        |degrees: f32, length: f32| write(Vec2::from_angle(to_radians(degrees, FloatWidth::Double)) * length),
    );
    lib.function(
        "Vector2AreaNormalize(a, b)",
        "The lowest and the highest corner of the rectangle between two points.",
        binary(|a, b| list::write(&[a.min(b).to_array(), a.max(b).to_array()].concat())),
    );
}

fn read(env: &mut Env<Budget>, text: &[u8]) -> Option<Vec2> {
    let mut parts = words(text).map(|word| number::parse_float(word) as f32);
    let vector = parts.next().zip(parts.next()).map(Vec2::from);
    if vector.is_none() {
        env.warn(DiagnosticKind::Arguments, "a two-dimensional vector needs two numbers, \"x y\"");
    }
    vector
}

fn write(vector: Vec2) -> Vec<u8> {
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
