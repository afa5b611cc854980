//! Vectors, transforms and boxes in Torque's space: X is right, Y is forward and Z is up. Angles turn clockwise.

use std::ops::{Add, Mul, Sub};

use tscript::Value;
use tscript_sim::math::{asinf, atan2f, sincosf};

use super::fields::float_words;
use super::scan;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Vector(pub(super) [f32; 3]);

impl Vector {
    pub(super) const ZERO: Self = Self([0.0; 3]);
    pub(super) const UP: Self = Self([0.0, 0.0, 1.0]);
    const AXES: [Self; 3] = [Self([1.0, 0.0, 0.0]), Self([0.0, 1.0, 0.0]), Self::UP];

    pub(super) fn of(value: &Value) -> Self {
        Self(scan::floats_or(&value.as_bytes(), [0.0; 3]))
    }

    pub(super) fn zip(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self(std::array::from_fn(|axis| combine(self.0[axis], other.0[axis])))
    }

    pub(super) fn dot(self, other: Self) -> f32 {
        (self * other).0.iter().sum()
    }

    pub(super) fn cross(self, other: Self) -> Self {
        let (Self([x, y, z]), Self([a, b, c])) = (self, other);
        Self([y * c - z * b, z * a - x * c, x * b - y * a])
    }

    pub(super) fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// Returns the direction, or the vector itself if it has no length.
    pub(super) fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { Self(self.0.map(|part| part / length)) } else { self }
    }

    pub(super) fn abs(self) -> Self {
        Self(self.0.map(f32::abs))
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, f32::add)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, f32::sub)
    }
}

/// Multiplies component by component.
impl Mul for Vector {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.zip(other, f32::mul)
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(self.0.map(|part| part * factor))
    }
}

impl From<Vector> for Value {
    fn from(vector: Vector) -> Self {
        words(&[&vector.0])
    }
}

/// Joins lists of computed numbers. Adding zero turns minus zero, which rounding may have left, into zero.
pub(super) fn words(lists: &[&[f32]]) -> Value {
    float_words(&lists.concat().iter().map(|number| number + 0.0).collect::<Vec<_>>())
}

/// An orientation, as the directions of an object's right, front and top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rotation(pub(super) [Vector; 3]);

impl Default for Rotation {
    fn default() -> Self {
        Self(Vector::AXES)
    }
}

impl Rotation {
    /// Like the engines, this does not normalise the axis.
    pub(super) fn around(axis: Vector, radians: f32) -> Self {
        let (sine, cosine) = sincosf(radians / 2.0);
        let part = axis * sine;
        Self(Vector::AXES.map(|unit| unit + part.cross(part.cross(unit) - unit * cosine) * 2.0))
    }

    /// Reads a `rotation` field, whose angle is in degrees.
    pub(super) fn of_field(text: &[u8]) -> Self {
        let [x, y, z, degrees] = scan::floats_or(text, [0.0; 4]);
        Self::around(Vector([x, y, z]), degrees.to_radians())
    }

    pub(super) fn to_field(self) -> [f32; 4] {
        let (Vector([x, y, z]), radians) = self.axis_and_angle();
        [x, y, z, radians.to_degrees()].map(|number| number + 0.0)
    }

    /// Returns the upright orientation that faces in a direction, also if that is above or below the horizon.
    pub(super) fn facing(direction: Vector) -> Self {
        let Vector([x, y, z]) = direction.unit();
        let (sine, cosine) = sincosf(atan2f(x, y));
        let level = (1.0 - z * z).max(0.0).sqrt();
        let (right, forward) = (Vector([cosine, -sine, 0.0]), Vector([sine * level, cosine * level, z]));
        Self([right, forward, right.cross(forward)])
    }

    /// Returns the orientation with only the heading of this one.
    pub(super) fn level(self) -> Self {
        Self::facing(self.forward() * Vector([1.0, 1.0, 0.0]))
    }

    pub(super) fn forward(self) -> Vector {
        self.0[1]
    }

    /// Goes through a quaternion, taken from its largest component, which is positive. So an angle that is a little
    /// above a half turn stays so, and a negative angle flips the axis instead.
    pub(super) fn axis_and_angle(self) -> (Vector, f32) {
        let [Vector(x), Vector(y), Vector(z)] = self.0;
        let (diagonal, skew) = ([x[0], y[1], z[2]], [z[1] - y[2], x[2] - z[0], y[0] - x[1]]);
        let trace: f32 = diagonal.iter().sum();
        let (part, whole) = if trace > 0.0 {
            (Vector(skew), trace + 1.0)
        } else {
            let largest = (1..3).fold(0, |best, axis| if diagonal[axis] > diagonal[best] { axis } else { best });
            let mut part = std::array::from_fn(|axis| self.0[axis].0[largest] + self.0[largest].0[axis]);
            part[largest] = 2.0 * diagonal[largest] - trace + 1.0;
            (Vector(part), skew[largest])
        };
        match part.length() {
            0.0 => (Vector::AXES[0], 0.0),
            sine => (part.unit(), 2.0 * atan2f(sine, whole)),
        }
    }

    /// Returns the pitch, the roll and the heading, in radians.
    pub(super) fn euler_angles(self) -> Vector {
        let [Vector(right), Vector(forward), Vector(up)] = self.0;
        Vector([asinf(up[1].clamp(-1.0, 1.0)), atan2f(-up[0], up[2]), atan2f(-right[1], forward[1])])
    }

    pub(super) fn apply(self, Vector([x, y, z]): Vector) -> Vector {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    pub(super) fn undo(self, vector: Vector) -> Vector {
        Vector(self.0.map(|axis| axis.dot(vector)))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Transform {
    pub(super) position: Vector,
    pub(super) rotation: Rotation,
}

impl Transform {
    /// Takes a position, an axis and an angle in radians.
    pub(super) fn of_numbers([x, y, z, a, b, c, angle]: [f32; 7]) -> Self {
        Self { position: Vector([x, y, z]), rotation: Rotation::around(Vector([a, b, c]), angle) }
    }

    pub(super) fn to_numbers(self) -> [f32; 7] {
        let (Vector([x, y, z]), (Vector([a, b, c]), angle)) = (self.position, self.rotation.axis_and_angle());
        [x, y, z, a, b, c, angle]
    }

    pub(super) fn apply(self, point: Vector) -> Vector {
        self.position + self.rotation.apply(point)
    }

    pub(super) fn undo(self, point: Vector) -> Vector {
        self.rotation.undo(point - self.position)
    }

    /// Places a transform that is relative to this one.
    pub(super) fn then(self, inner: Self) -> Self {
        let rotation = Rotation(inner.rotation.0.map(|axis| self.rotation.apply(axis)));
        Self { position: self.apply(inner.position), rotation }
    }

    pub(super) fn inverse(self) -> Self {
        let rotation = Rotation(Vector::AXES.map(|axis| self.rotation.undo(axis)));
        Self { position: self.undo(Vector::ZERO), rotation }
    }
}

impl From<Transform> for Value {
    fn from(transform: Transform) -> Self {
        words(&[&transform.to_numbers()])
    }
}
