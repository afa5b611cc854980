//! Conversions between angles, axes and matrices. In Torque's convention a positive angle rotates clockwise, so a
//! quarter turn about +z takes +x to -y.

use glam::{Mat3, Quat, Vec3};
use tscript_engines::{AxisMethod, EulerTurn, FloatWidth};
use tscript_sim::math::{acosf, sincosf};

use super::list;

/// Torque3D treats a vector component as zero if its square is at most this value.
pub(super) const NEGLIGIBLE: f32 = 1e-4;

pub(super) fn to_radians(degrees: f32, width: FloatWidth) -> f32 {
    match width {
        FloatWidth::Double => (f64::from(degrees) * std::f64::consts::PI / 180.0) as f32,
        FloatWidth::Single => degrees * std::f32::consts::PI / 180.0,
    }
}

pub(super) fn to_degrees(radians: f32, width: FloatWidth) -> f32 {
    match width {
        FloatWidth::Double => (f64::from(radians) * 180.0 / std::f64::consts::PI) as f32,
        FloatWidth::Single => radians * 180.0 / std::f32::consts::PI,
    }
}

pub(super) fn is_negligible(vector: Vec3) -> bool {
    (vector * vector).cmple(Vec3::splat(NEGLIGIBLE)).all()
}

pub(super) fn normalize_or_up(vector: Vec3) -> Vec3 {
    if vector.length_squared() == 0.0 { Vec3::Z } else { vector * vector.length_recip() }
}

/// A rotation in radians about an axis. The axis comes from a script, so it may not be normalised.
#[derive(Clone, Copy)]
pub(super) struct AxisAngle {
    pub(super) axis: Vec3,
    pub(super) angle: f32,
}

impl AxisAngle {
    pub(super) fn new(axis: Vec3, angle: f32) -> Self {
        Self { axis, angle }
    }

    /// Reads "x y z angle", leaving the angle in the unit that the text uses.
    pub(super) fn read(text: &[u8]) -> Self {
        let [x, y, z, angle] = list::read(text, [0.0; 4]);
        Self::new(Vec3::new(x, y, z), angle)
    }

    pub(super) fn map_angle(self, convert: impl FnOnce(f32) -> f32) -> Self {
        Self::new(self.axis, convert(self.angle))
    }

    pub(super) fn from_quaternion(turn: Quat, method: AxisMethod) -> Self {
        // Rounding can take w past 1, where the engines return NaN.
        let cosine = turn.w.clamp(-1.0, 1.0);
        let sine = match method {
            AxisMethod::FromCosine => (1.0 - cosine * cosine).sqrt(),
            AxisMethod::FromLength => turn.xyz().length(),
        };
        let axis = if sine == 0.0 { Vec3::X } else { turn.xyz() / sine };
        Self::new(axis, 2.0 * acosf(cosine))
    }

    pub(super) fn from_matrix(matrix: Mat3, method: AxisMethod) -> Self {
        let turn = matrix_quaternion(matrix);
        match method {
            AxisMethod::FromCosine => {
                let turn = Self::from_quaternion(turn, method);
                Self::new(normalize_or_up(turn.axis), turn.angle)
            }
            AxisMethod::FromLength => {
                let length = (turn.xyz().length_squared() + turn.w * turn.w).sqrt();
                Self::from_quaternion(turn / length, method)
            }
        }
    }

    pub(super) fn quaternion(self) -> Quat {
        let (sine, cosine) = sincosf(self.angle * 0.5);
        Quat::from_vec4((self.axis * sine).extend(cosine))
    }

    pub(super) fn matrix(self) -> Mat3 {
        let turn = self.quaternion();
        if turn.xyz().length_squared() < 1e-19 { Mat3::IDENTITY } else { Mat3::from_quat(turn).transpose() }
    }

    pub(super) fn to_array(self) -> [f32; 4] {
        self.axis.extend(self.angle).to_array()
    }
}

/// Converts Euler angles to a quaternion as `MatrixCreateFromEuler` does.
pub(super) fn euler_quaternion(angles: Vec3, turn: EulerTurn) -> Quat {
    let (half, handedness) = match turn {
        EulerTurn::Clockwise => (-0.5, -1.0),
        EulerTurn::Anticlockwise => (0.5, 1.0),
    };
    let [(sx, cx), (sy, cy), (sz, cz)] = (angles * half).to_array().map(sincosf);
    Quat::from_xyzw(
        cy * cz * sx + sy * sz * cx,
        sy * cz * cx + handedness * (cy * sz * sx),
        cy * sz * cx - sy * cz * sx,
        cy * cz * cx - handedness * (sy * sz * sx),
    )
}

/// Converts a matrix to a quaternion by Shoemake's method. glam's version takes different branches, which changes the
/// sign of the axis.
fn matrix_quaternion(matrix: Mat3) -> Quat {
    let at = |row: usize, column: usize| matrix.col(column)[row];
    let skew = Vec3::new(at(1, 2) - at(2, 1), at(2, 0) - at(0, 2), at(0, 1) - at(1, 0));
    let trace = at(0, 0) + at(1, 1) + at(2, 2);
    if trace > 0.0 {
        let root = (trace + 1.0).sqrt();
        return Quat::from_vec4((skew * (0.5 / root)).extend(root * 0.5));
    }
    let larger = |best: usize, other: usize| if at(other, other) > at(best, best) { other } else { best };
    let main = larger(larger(0, 1), 2);
    let (next, last) = ((main + 1) % 3, (main + 2) % 3);
    let root = (at(main, main) - (at(next, next) + at(last, last)) + 1.0).sqrt();
    let scale = 0.5 / root;
    let mut axis = (matrix.row(main) + matrix.col(main)) * scale;
    axis[main] = root * 0.5;
    Quat::from_vec4(axis.extend(skew[main] * scale))
}
