//! Converts the place of an object to glTF's space, where Y is up and angles turn anticlockwise.

use glam::{Quat, Vec3};
use tscript::{Interpreter, Object};

use crate::emulator::Emulator;

#[derive(Debug)]
pub(super) struct Pose {
    pub(super) translation: Vec3,
    pub(super) rotation: Quat,
    pub(super) scale: Vec3,
    /// The fields that hold something other than finite numbers, and so count as unset.
    pub(super) invalid_fields: Vec<&'static str>,
}

impl Pose {
    /// Returns the pose of an object, or `None` if the object has no place.
    pub(super) fn of(emulator: &Emulator, vm: &Interpreter, object: Object, class: &str) -> Option<Self> {
        let is_group = vm.is_a(object, "SimSet") && emulator.api.has_class(class);
        if !vm.is_a(object, "SceneObject") && (is_group || vm.field(object, "position").is_empty()) {
            return None;
        }
        let mut fields = Fields { vm, object, invalid: Vec::new() };
        let (translation, rotation, scale) = if vm.is_a(object, "t2dSceneObject") {
            // The Y axis of Torque Game Builder points down, so its angles turn the other way.
            fields.in_plane("rotation", -1.0)
        } else if emulator.stock.field("SceneObject", "Angle").is_some() {
            fields.in_plane("angle", 1.0)
        } else {
            fields.in_space()
        };
        Some(Self { translation, rotation, scale, invalid_fields: fields.invalid })
    }
}

struct Fields<'v> {
    vm: &'v Interpreter,
    object: Object,
    invalid: Vec<&'static str>,
}

impl Fields<'_> {
    fn in_space(&mut self) -> (Vec3, Quat, Vec3) {
        let y_up = |[x, y, z]: [f32; 3]| Vec3::new(x, z, -y);
        let [x, y, z, degrees] = self.numbers("rotation", [0.0; 4]);
        // Torque turns clockwise about the axis. An axis of no length turns nothing.
        // `Quat::normalize` would add in an order that depends on the processor.
        let turn = |axis| Quat::from_axis_angle(axis, -degrees.to_radians()).as_dquat().normalize().as_quat();
        let rotation = y_up([x, y, z]).try_normalize().map_or(Quat::IDENTITY, turn);
        let [width, depth, height] = self.numbers("scale", [1.0; 3]);
        (y_up(self.numbers("position", [0.0; 3])), rotation, Vec3::new(width, height, depth))
    }

    /// Puts a two-dimensional object upright in the XY plane, as a square of one unit that is scaled to its size.
    fn in_plane(&mut self, angle: &'static str, up: f32) -> (Vec3, Quat, Vec3) {
        let ([x, y], [degrees]) = (self.numbers("position", [0.0; 2]), self.numbers(angle, [0.0]));
        let [width, height] = self.numbers("size", [1.0; 2]);
        (Vec3::new(x, up * y, 0.0), Quat::from_rotation_z(up * degrees.to_radians()), Vec3::new(width, height, 1.0))
    }

    /// Reads a field's numbers over `defaults`.
    fn numbers<const N: usize>(&mut self, field: &'static str, defaults: [f32; N]) -> [f32; N] {
        let (text, mut numbers) = (self.vm.field(self.object, field).to_string(), defaults);
        for (number, word) in numbers.iter_mut().zip(text.split_whitespace()) {
            *number = word.parse().unwrap_or(f32::NAN);
        }
        if numbers.iter().all(|number| number.is_finite()) {
            return numbers;
        }
        self.invalid.push(field);
        defaults
    }
}
