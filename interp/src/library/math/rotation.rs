//! Torque3D 4's rotations: three Euler angles or an axis and an angle, all in degrees.
//!
//! Several of these functions do not do what their names say. They reproduce the engine's results, because games were
//! tuned against those results.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Mat3, Quat, Vec3};
use libm::{acos, sin};
use tscript_engines::{AxisMethod, EulerTurn, FloatWidth};
use tscript_sim::Text;
use tscript_sim::math::{asinf, atan2f, sincosf};
use tscript_sim::units::{WORDS, split};

use super::geometry::{self, AxisAngle, NEGLIGIBLE, normalize_or_up};
use super::list;
use crate::library::Library;

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "AddRotation(a, b, form)",
        "Combines two rotations and returns Euler angles in degrees. If `form` is given and is not \
         \"Euler\", returns an axis and the angle in radians times pi / 180, as the engine does.",
        |a: Text, b: Text, form: Option<Text>| {
            let sum = Rotation::read(&a).combine(Rotation::read(&b), Rotation::matrix);
            if form.is_none_or(|form| *form == *b"Euler") {
                Rotation::Euler(sum).write()
            } else {
                // The engine mistakes its radians for degrees here, and converts them a second time.
                Rotation::Axis(euler_to_axis(sum).map_angle(radians)).write()
            }
        },
    );
    lib.function(
        "SubtractRotation(a, b)",
        "Returns the Euler angles of the axis-angle rotation `a` with `b` undone. If `a` is Euler angles, \
         adds `b` instead, as the engine does.",
        |a: Text, b: Text| {
            Rotation::Euler(Rotation::read(&a).combine(Rotation::read(&b), |b| b.matrix().inverse())).write()
        },
    );
    lib.function(
        "InterpolateRotation(from, to, fraction)",
        "Returns the rotation that lies `fraction` of the way between two rotations, as \"x y z radians\".",
        |from: Text, to: Text, fraction: f32| interpolate(&from, &to, fraction).write(),
    );
    if lib.rules().math.has_rotation_namespace {
        lib.function(
            "rotation::interpolate(from, to, fraction)",
            "Interpolates like `InterpolateRotation`, but returns Euler angles in degrees.",
            |from: Text, to: Text, fraction: f32| Rotation::Euler(interpolate(&from, &to, fraction).euler()).write(),
        );
    }
    lib.function(
        "RotationLookAt(origin, target, up)",
        "Returns the Euler angles, in degrees, that face `target` from `origin`.",
        |origin: Option<[f32; 3]>, target: Option<[f32; 3]>, up: Option<[f32; 3]>| {
            let [origin, target, up] = [origin, target, up].map(|point| Vec3::from(point.unwrap_or_default()));
            Rotation::Euler(matrix_to_euler(look_along(target - origin, up))).write()
        },
    );
    for signature in ["setRotationRightVector(rotation, vector)", "setRotationUpVector(rotation, vector)"] {
        lib.function(
            signature,
            "Returns the rotation unchanged and ignores the vector, as the engine does.",
            |rotation: Text, _: Text| Rotation::read(&rotation).write(),
        );
    }
    for (signature, help, column) in [
        ("getRotationRightVector(rotation)", "Returns the direction of the x axis after a rotation.", 0),
        ("getRotationForwardVector(rotation)", "Returns the direction of the y axis after a rotation.", 1),
        ("getRotationUpVector(rotation)", "Returns the direction of the z axis after a rotation.", 2),
    ] {
        lib.function(signature, help, move |rotation: Text| Rotation::read(&rotation).matrix().col(column).to_array());
    }
    lib.function(
        "getRotationDirection(rotation)",
        "Returns the direction vector for a rotation's pitch and yaw.",
        |rotation: Text| {
            let angles = Rotation::read(&rotation).euler();
            (Mat3::from_rotation_z(-angles.z) * (Mat3::from_rotation_x(angles.x) * Vec3::Y) + 0.0).to_array()
        },
    );
    lib.function(
        "mEulDegToAng(angles)",
        "Converts Euler angles to \"x y z angle\", all in degrees.",
        |angles: [f32; 3]| {
            list::write(&euler_to_axis(Vec3::from(angles) * PI * (1.0 / 180.0)).map_angle(degrees).to_array())
        },
    );
    lib.function(
        "mAngToEul(rotation)",
        "Converts \"x y z angle\" to Euler angles, all in degrees.",
        |rotation: Text| (axis_to_euler(AxisAngle::read(&rotation).map_angle(radians)) * (180.0 / PI)).to_array(),
    );
    lib.function(
        "toEuler(axes)",
        "Returns the fourth to sixth of nine numbers, which are a matrix's forward axis. As in the engine, \
         they are not converted to Euler angles.",
        |axes: Text| {
            let [_, _, _, x, y, z] = list::read(&axes, [0.0; 6]);
            [x, y, z]
        },
    );
}

fn interpolate(from: &[u8], to: &[u8], fraction: f32) -> Rotation {
    let turn = slerp(Rotation::read(from).quaternion(), Rotation::read(to).quaternion(), fraction);
    Rotation::Axis(AxisAngle::from_quaternion(turn, AxisMethod::FromLength))
}

fn radians(degrees: f32) -> f32 {
    geometry::to_radians(degrees, FloatWidth::Single)
}

fn degrees(radians: f32) -> f32 {
    geometry::to_degrees(radians, FloatWidth::Single)
}

/// A rotation in radians.
#[derive(Clone, Copy)]
enum Rotation {
    Euler(Vec3),
    Axis(AxisAngle),
}

impl Rotation {
    fn read(text: &[u8]) -> Self {
        let turn = AxisAngle::read(text);
        match split(text, WORDS).take(4).count() {
            3 => Self::Euler(turn.axis.map(radians)),
            _ => Self::Axis(turn.map_angle(radians)),
        }
    }

    /// Returns Euler angles in degrees, or an axis and an angle in radians, as the engine does.
    fn write(self) -> list::Numbers {
        match self {
            Self::Euler(angles) => list::write(&angles.map(degrees).to_array()),
            Self::Axis(turn) => list::write(&turn.to_array()),
        }
    }

    fn euler(self) -> Vec3 {
        match self {
            Self::Euler(angles) => angles,
            Self::Axis(_) => matrix_to_euler(self.matrix()),
        }
    }

    fn matrix(self) -> Mat3 {
        let angles = -match self {
            Self::Euler(angles) => angles,
            Self::Axis(turn) => matrix_to_euler(turn.matrix()),
        };
        // Adding zero turns each -0 into 0, as the last term of a 4×4 product does.
        Mat3::from_rotation_z(angles.z) * Mat3::from_rotation_x(angles.x) * Mat3::from_rotation_y(angles.y) + Mat3::ZERO
    }

    fn quaternion(self) -> Quat {
        match self {
            Self::Euler(angles) => geometry::euler_quaternion(angles, EulerTurn::Anticlockwise),
            Self::Axis(turn) => turn.quaternion(),
        }
    }

    /// Returns the Euler angles of both rotations combined. Adds the angles if `self` is Euler angles, and otherwise
    /// multiplies the matrices.
    fn combine(self, other: Self, matrix_of_other: fn(Self) -> Mat3) -> Vec3 {
        match (self, other) {
            (Self::Euler(angles), Self::Euler(more) | Self::Axis(AxisAngle { axis: more, .. })) => angles + more,
            (Self::Axis(_), _) => matrix_to_euler(self.matrix() * matrix_of_other(other) + Mat3::ZERO),
        }
    }
}

fn matrix_to_euler(matrix: Mat3) -> Vec3 {
    let Mat3 { x_axis, y_axis, z_axis } = matrix;
    Vec3::new(asinf(z_axis.y.clamp(-1.0, 1.0)), atan2f(-z_axis.x, z_axis.z), atan2f(-x_axis.y, y_axis.y))
}

fn euler_to_axis(angles: Vec3) -> AxisAngle {
    let turn = geometry::euler_quaternion(angles, EulerTurn::Anticlockwise);
    let normalized = AxisAngle::from_quaternion(turn, AxisMethod::FromLength);
    if turn.xyz().length_squared() < NEGLIGIBLE { AxisAngle::new(turn.xyz(), normalized.angle) } else { normalized }
}

fn axis_to_euler(AxisAngle { axis, angle }: AxisAngle) -> Vec3 {
    let Vec3 { x, y, z } = axis;
    let (sine, cosine) = sincosf(angle);
    let versine = 1.0 - cosine;
    let tilt = x * y * versine + z * sine;
    if tilt.abs() > 1.0 - NEGLIGIBLE {
        // Gimbal lock: only the sum of the other two angles is known.
        let (sine, cosine) = sincosf(angle / 2.0);
        return Vec3::new(0.0, 2.0 * tilt.signum() * atan2f(x * sine, cosine), -FRAC_PI_2);
    }
    let about = |own: f32, other: f32| atan2f(own * sine - other * z * versine, 1.0 - (own * own + z * z) * versine);
    Vec3::new(about(x, y), about(y, x), asinf(tilt))
}

fn look_along(direction: Vec3, up: Vec3) -> Mat3 {
    let forward = normalize_or_up(direction).normalize();
    let mut up = if up.length_squared() < 1e-6 { Vec3::Z } else { up.normalize() };
    if up.dot(forward).abs() > 0.9999 {
        up = Vec3::new(-up.y, up.z, up.x);
    }
    let right = forward.cross(up);
    Mat3::from_cols(right, forward, right.cross(forward))
}

/// Interpolates along the shorter arc in 64-bit floats. glam's `slerp` is a 32-bit approximation.
fn slerp(from: Quat, to: Quat, fraction: f32) -> Quat {
    // `dot` would add in an order that depends on the processor.
    let cosine = f64::from(from.xyz().dot(to.xyz()) + from.w * to.w);
    let arc = acos(cosine.abs());
    let weight = |share: f64| if 1.0 - cosine.abs() > 1e-5 { sin(share * arc) / sin(arc) } else { share };
    let near = weight(1.0 - f64::from(fraction));
    let far = weight(f64::from(fraction)) * if cosine < 0.0 { -1.0 } else { 1.0 };
    let (from, to) = (from.to_array(), to.to_array());
    Quat::from_array([0, 1, 2, 3].map(|part| (near * f64::from(from[part]) + far * f64::from(to[part])) as f32))
}
