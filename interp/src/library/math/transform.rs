//! Transforms: a position, an axis and an angle in radians, as seven numbers.

use glam::{Mat3, Vec3};
use tscript_engines::AngleUnit;
use tscript_sim::Text;

use super::geometry::{AxisAngle, euler_quaternion, to_radians};
use super::list;
use crate::library::Library;

pub(super) fn register(lib: &mut Library) {
    let rules = &lib.rules().math;
    let in_radians = move |turn: AxisAngle| turn.map_angle(|degrees| to_radians(degrees, rules.angle_conversion));
    lib.function(
        "MatrixCreate(position, rotation)",
        "Returns the transform for a position and a rotation \"x y z degrees\". A transform is seven \
         numbers: a position, an axis and an angle in radians.",
        move |position: [f32; 3], rotation: Text| write(position.into(), in_radians(AxisAngle::read(&rotation))),
    );
    lib.function(
        "MatrixCreateFromEuler(angles)",
        "Returns the transform that rotates by three Euler angles in radians. tge and t2d rotate in the \
         opposite direction to t3d3 and t3d4.",
        move |angles: [f32; 3]| {
            write(
                Vec3::ZERO,
                AxisAngle::from_quaternion(euler_quaternion(angles.into(), rules.euler_turn), rules.axis_method),
            )
        },
    );
    lib.function(
        "MatrixMultiply(left, right)",
        "Returns the transform that applies `right` and then `left`.",
        move |left: Text, right: Text| {
            let (left, right) = (Transform::read(&left), Transform::read(&right));
            // The engines multiply 4×4 matrices, whose last term turns each -0 into 0.
            let rotation = left.rotation * right.rotation + Mat3::ZERO;
            write(left.point(right.position), AxisAngle::from_matrix(rotation, rules.axis_method))
        },
    );
    lib.function(
        "MatrixMulVector(transform, vector)",
        "Rotates a vector by a transform, ignoring the transform's position.",
        |transform: Text, vector: [f32; 3]| (Transform::read(&transform).rotation * Vec3::from(vector)).to_array(),
    );
    lib.function(
        "MatrixMulPoint(transform, point)",
        "Rotates a point by a transform, and then adds the transform's position.",
        |transform: Text, point: [f32; 3]| Transform::read(&transform).point(point.into()).to_array(),
    );
    lib.function(
        "VectorOrthoBasis(rotation)",
        "Returns the three axes of a rotation \"x y z angle\" as nine numbers. The angle is in degrees \
         (radians in tge and t2d).",
        move |rotation: Text| {
            let turn = match rules.basis_angles {
                AngleUnit::Radians => AxisAngle::read(&rotation),
                AngleUnit::Degrees => in_radians(AxisAngle::read(&rotation)),
            };
            list::write(&turn.matrix().to_cols_array())
        },
    );
}

struct Transform {
    position: Vec3,
    rotation: Mat3,
}

impl Transform {
    fn read(text: &[u8]) -> Self {
        let parts = list::read(text, [0.0; 7]);
        let turn = AxisAngle::new(Vec3::from_slice(&parts[3..]), parts[6]);
        Self { position: Vec3::from_slice(&parts), rotation: turn.matrix() }
    }

    fn point(&self, point: Vec3) -> Vec3 {
        self.rotation * point + self.position
    }
}

fn write(position: Vec3, turn: AxisAngle) -> list::Numbers {
    let [x, y, z, angle] = turn.to_array();
    list::write(&[position.x, position.y, position.z, x, y, z, angle])
}
