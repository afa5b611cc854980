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
        "The transform of a position and a rotation \"x y z degrees\".",
        move |position: [f32; 3], rotation: Text| write(position.into(), in_radians(AxisAngle::read(&rotation))),
    );
    lib.function(
        "MatrixCreateFromEuler(angles)",
        "The transform that turns by three angles in radians.",
        move |angles: [f32; 3]| {
            write(
                Vec3::ZERO,
                AxisAngle::from_quaternion(euler_quaternion(angles.into(), rules.euler_turn), rules.axis_method),
            )
        },
    );
    lib.function(
        "MatrixMultiply(left, right)",
        "The transform that applies `right` and then `left`.",
        move |left: Text, right: Text| {
            let (left, right) = (Transform::read(&left), Transform::read(&right));
            // The engines multiply 4×4 matrices, whose last term turns each -0 into 0.
            let rotation = left.rotation * right.rotation + Mat3::ZERO;
            write(left.point(right.position), AxisAngle::from_matrix(rotation, rules.axis_method))
        },
    );
    lib.function(
        "MatrixMulVector(transform, vector)",
        "Turns a vector by a transform.",
        |transform: Text, vector: [f32; 3]| (Transform::read(&transform).rotation * Vec3::from(vector)).to_array(),
    );
    lib.function(
        "MatrixMulPoint(transform, point)",
        "Turns and then moves a point by a transform.",
        |transform: Text, point: [f32; 3]| Transform::read(&transform).point(point.into()).to_array(),
    );
    lib.function(
        "VectorOrthoBasis(rotation)",
        "The three axes of a rotation \"x y z angle\", in degrees (tge and t2d: radians).",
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

fn write(position: Vec3, turn: AxisAngle) -> Vec<u8> {
    let [x, y, z, angle] = turn.to_array();
    list::write(&[position.x, position.y, position.z, x, y, z, angle])
}
