//! The two families of classes, which differ in their names, their axes and how they write numbers.

use std::time::Duration;

use glam::Vec2;
use tscript::{Object, Result};

use crate::emulator::Call;
use crate::emulator::computed::numbers::Format;
use crate::paid::owns_nothing;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Flavor {
    /// Torque2D's classes. The y axis points up, and angles are anticlockwise from the x axis.
    #[default]
    Torque2d,
    /// Torque Game Builder's classes. The y axis points down, and angles are clockwise from straight up.
    Builder,
}
owns_nothing!(Flavor);

impl Flavor {
    /// Notes the flavor of a new object.
    pub(super) fn assign(call: &Call) -> Result<()> {
        if ["t2dSceneObject", "t2dSceneGraph", "t2dSceneWindow"].iter().any(|class| call.vm.is_a(call.this, class)) {
            call.change_own(|flavor: &mut Flavor| *flavor = Flavor::Builder)?;
        }
        Ok(())
    }

    pub(super) fn of(call: &Call, object: Object) -> Self {
        call.get::<Flavor>(object)
    }

    /// Returns the flavor of the call's `this`.
    pub(super) fn own(call: &Call) -> Self {
        Self::of(call, call.this)
    }

    pub(super) fn pick<T>(self, torque2d: T, builder: T) -> T {
        match self {
            Flavor::Torque2d => torque2d,
            Flavor::Builder => builder,
        }
    }

    /// Returns the time between two steps of a scene.
    pub(super) fn step(self) -> Duration {
        Duration::from_millis(self.pick(16, 32))
    }

    /// Returns the format in which methods return a point or a size.
    pub(super) fn point_format(self) -> Format {
        self.pick(Format::Digits(5), Format::Places(6))
    }

    /// Returns the format of other lists of numbers, such as an area.
    pub(super) fn list_format(self) -> Format {
        self.pick(Format::Digits(6), Format::Places(6))
    }

    /// Returns the direction whose angle is zero. In both flavors, angles grow from the x axis toward the y axis.
    pub(super) fn heading(self) -> Vec2 {
        self.pick(Vec2::X, Vec2::NEG_Y)
    }
}
