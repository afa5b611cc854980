//! Where an object is, how large it is and how fast it goes. Its fields show the same values with fewer digits.

use glam::Vec2;
use tscript::{Object, Result, Value};
use tscript_sim::math::atan2f;

use super::arguments::{Arguments, with_point, with_two_points};
use super::rectangle::{Rectangle, turned};
use super::{Flavor, mounts, steps};
use crate::emulator::call::ok;
use crate::emulator::computed::numbers::{Format, first};
use crate::emulator::{Call, Models};
use crate::paid::{owns_nothing, spend};

pub(super) const MODELS: Models = &[
    ("SceneObject::setPosition", |c| with_point(c, |c, point, _| change(c, |body| body.position = point))),
    ("SceneObject::setPositionX", |c| set(c, |body, x| body.position.x = x)),
    ("SceneObject::setPositionY", |c| set(c, |body, y| body.position.y = y)),
    ("SceneObject::getPosition", |c| point(c, own(c).position)),
    ("SceneObject::getRenderPosition", |c| point(c, own(c).position)),
    ("SceneObject::getPositionX", |c| ok(own(c).position.x)),
    ("SceneObject::getPositionY", |c| ok(own(c).position.y)),
    ("SceneObject::setSize", |c| {
        let size = Arguments::from(c, 0).point().unwrap_or(Vec2::splat(c.arg(0).as_f32()));
        change(c, |body| body.size = size).and(ok(()))
    }),
    ("SceneObject::setSizeX", |c| set(c, |body, width| body.size.x = width)),
    ("SceneObject::setSizeY", |c| set(c, |body, height| body.size.y = height)),
    ("SceneObject::setWidth", |c| set(c, |body, width| body.size.x = width)),
    ("SceneObject::setHeight", |c| set(c, |body, height| body.size.y = height)),
    ("SceneObject::getSize", |c| point(c, own(c).size)),
    ("SceneObject::getSizeX", |c| ok(own(c).size.x)),
    ("SceneObject::getSizeY", |c| ok(own(c).size.y)),
    ("SceneObject::getWidth", |c| ok(own(c).size.x)),
    ("SceneObject::getHeight", |c| ok(own(c).size.y)),
    ("SceneObject::setAngle", |c| set(c, |body, angle| body.angle = angle)),
    ("SceneObject::getAngle", |c| ok(own(c).angle)),
    ("t2dSceneObject::setRotation", |c| set(c, |body, angle| body.angle = angle)),
    ("t2dSceneObject::getRotation", |c| ok(own(c).angle)),
    ("SceneObject::setArea", |c| {
        with_two_points(c, |c, a, b, _| {
            change(c, |body| (body.position, body.size, body.angle) = (a.midpoint(b), (b - a).abs(), 0.0))
        })
    }),
    ("SceneObject::getArea", |c| corners(c, own(c).rectangle())),
    ("SceneObject::getAABB", |c| corners(c, own(c).rectangle().bounds())),
    ("SceneObject::getAreaMin", |c| ok(Flavor::own(c).list_format().point(own(c).rectangle().min()))),
    ("SceneObject::getAreaMax", |c| ok(Flavor::own(c).list_format().point(own(c).rectangle().max()))),
    ("SceneObject::getWorldPoint", |c| with_point(c, |c, local, _| point(c, world_point(c, c.this, local)))),
    ("SceneObject::getLocalPoint", |c| {
        with_point(c, |c, world, _| point(c, own(c).rectangle().local_point(world) / local_unit(c, c.this)))
    }),
    ("SceneObject::getWorldVector", |c| with_point(c, |c, local, _| point(c, turned(own(c).angle).rotate(local)))),
    ("SceneObject::getLocalVector", |c| with_point(c, |c, world, _| point(c, turned(-own(c).angle).rotate(world)))),
    ("SceneObject::getIsPointInOOBB", contains_point),
    ("t2dSceneObject::getIsPointInObject", contains_point),
    ("SceneObject::setLinearVelocity", |c| with_point(c, |c, velocity, _| change(c, |body| body.velocity = velocity))),
    ("SceneObject::setLinearVelocityX", |c| set(c, |body, x| body.velocity.x = x)),
    ("SceneObject::setLinearVelocityY", |c| set(c, |body, y| body.velocity.y = y)),
    ("SceneObject::setLinearVelocityPolar", |c| {
        let velocity = turned(c.arg(0).as_f32()).rotate(Flavor::own(c).heading()) * c.arg(1).as_f32();
        change(c, |body| body.velocity = velocity).and(ok(()))
    }),
    ("SceneObject::getLinearVelocity", |c| point(c, own(c).velocity)),
    ("SceneObject::getLinearVelocityX", |c| ok(own(c).velocity.x)),
    ("SceneObject::getLinearVelocityY", |c| ok(own(c).velocity.y)),
    ("SceneObject::getLinearVelocityPolar", |c| {
        let (flavor, velocity) = (Flavor::own(c), own(c).velocity);
        let angle = atan2f(flavor.heading().perp_dot(velocity), flavor.heading().dot(velocity) + 0.0);
        ok(flavor.list_format().list(&[angle.to_degrees(), velocity.length()]))
    }),
    ("SceneObject::setAngularVelocity", |c| set(c, |body, speed| body.angular_velocity = speed)),
    ("SceneObject::getAngularVelocity", |c| ok(own(c).angular_velocity)),
    ("t2dSceneObject::setAutoRotation", |c| set(c, |body, speed| body.angular_velocity = speed)),
    ("t2dSceneObject::setAtRest", |c| change(c, Body::stop).and(ok(()))),
    ("t2dSceneObject::getAtRest", |c| ok(!own(c).is_moving())),
    ("SceneObject::setLifetime", |c| set(c, |body, seconds| body.lifetime = seconds)),
    ("SceneObject::getLifetime", |c| ok(own(c).lifetime)),
];

/// Angles are in degrees, and times in seconds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Body {
    pub(super) position: Vec2,
    pub(super) size: Vec2,
    pub(super) angle: f32,
    pub(super) velocity: Vec2,
    pub(super) angular_velocity: f32,
    /// The time until the object is deleted, or zero if it stays.
    pub(super) lifetime: f32,
}
owns_nothing!(Body);

impl Body {
    pub(super) fn rectangle(self) -> Rectangle {
        Rectangle { center: self.position, half_size: self.size.abs() / 2.0, axis: turned(self.angle) }
    }

    pub(super) fn is_moving(self) -> bool {
        self.velocity != Vec2::ZERO || self.angular_velocity != 0.0
    }

    pub(super) fn stop(&mut self) {
        (self.velocity, self.angular_velocity) = (Vec2::ZERO, 0.0);
    }
}

pub(super) fn of(call: &Call, object: Object) -> Body {
    call.get(object)
}

pub(super) fn own(call: &Call) -> Body {
    of(call, call.this)
}

/// Changes the body of `this`, and brings along its fields and whatever is mounted on it. No script runs.
pub(super) fn change(call: &mut Call, edit: impl FnOnce(&mut Body)) -> Result<()> {
    change_alone(call, edit)?;
    mounts::carry_riders(call)?;
    steps::wake(call, call.this)
}

/// Changes the body of `this` and its fields.
pub(super) fn change_alone(call: &mut Call, edit: impl FnOnce(&mut Body)) -> Result<()> {
    let (flavor, old) = (Flavor::own(call), own(call));
    let mut new = old;
    edit(&mut new);
    new.lifetime = new.lifetime.max(0.0);
    if flavor == Flavor::Builder {
        new.angle %= 360.0;
    }
    if new.is_moving() && is_static(call, call.this) {
        new.stop();
    }
    call.change_own(|body: &mut Body| *body = new)?;
    show(call, Some(old))
}

/// Writes the fields whose values differ from those of `shown`, or all of them.
fn show(call: &mut Call, shown: Option<Body>) -> Result<()> {
    let (flavor, body) = (Flavor::own(call), own(call));
    let format = flavor.pick(Format::Digits(5), Format::Places(3));
    let vectors = |body: Body| [body.position, body.size, body.velocity];
    let scalars = |body: Body| [body.angle, body.angular_velocity, body.lifetime];
    for (index, field) in ["Position", "Size", "LinearVelocity"].into_iter().enumerate() {
        if shown.is_none_or(|shown| vectors(shown)[index] != vectors(body)[index]) {
            store(call, field, format.point(vectors(body)[index]))?;
        }
    }
    for (index, field) in [angle_field(call), "AngularVelocity", "Lifetime"].into_iter().enumerate() {
        if shown.is_none_or(|shown| scalars(shown)[index] != scalars(body)[index]) {
            store(call, field, Format::Digits(6).list(&[scalars(body)[index]]))?;
        }
    }
    Ok(())
}

fn store(call: &mut Call, field: &str, value: Value) -> Result<()> {
    spend(call.meter(), 2, 0)?;
    call.store(call.this, field, value)
}

fn angle_field(call: &Call) -> &'static str {
    Flavor::own(call).pick("Angle", "Rotation")
}

/// Returns whether an object ignores velocities.
pub(super) fn is_static(call: &Call, object: Object) -> bool {
    match Flavor::of(call, object) {
        Flavor::Torque2d => call.vm.field(object, "BodyType").as_bytes().eq_ignore_ascii_case(b"static"),
        Flavor::Builder => call.vm.field(object, "Immovable").as_bool(),
    }
}

/// Reads the first `N` numbers of a field of `this`.
pub(super) fn numbers<const N: usize>(call: &Call, field: &str) -> Result<[f32; N]> {
    let value = call.vm.field(call.this, field);
    spend(call.meter(), 1, value.as_bytes().len())?;
    Ok(first(&value))
}

/// Takes the body of a new object from its fields.
pub(super) fn load_all(call: &mut Call) -> Result<()> {
    let ([angle], [angular_velocity]) = (numbers(call, angle_field(call))?, numbers(call, "AngularVelocity")?);
    let (position, velocity) = (numbers(call, "Position")?.into(), numbers(call, "LinearVelocity")?.into());
    let (size, [lifetime]) = (size_field(call)?, numbers(call, "Lifetime")?);
    load(call, |body| *body = Body { position, size, angle, velocity, angular_velocity, lifetime })
}

/// Reads the size, in which one number stands for a square.
fn size_field(call: &Call) -> Result<Vec2> {
    let [width, height] = numbers(call, "Size")?;
    let is_square = !call.vm.field(call.this, "Size").as_bytes().trim_ascii().iter().any(u8::is_ascii_whitespace);
    Ok(Vec2::new(width, if is_square { width } else { height }))
}

/// Changes the body after a script has written a field, whose text is replaced even if the body stays the same.
fn load(call: &mut Call, edit: impl FnOnce(&mut Body)) -> Result<()> {
    change(call, edit)?;
    show(call, None)
}

pub(super) fn load_position(call: &mut Call) -> Result<()> {
    let position = numbers(call, "Position")?.into();
    load(call, |body| body.position = position)
}

pub(super) fn load_size(call: &mut Call) -> Result<()> {
    let size = size_field(call)?;
    load(call, |body| body.size = size)
}

pub(super) fn load_angle(call: &mut Call) -> Result<()> {
    let [angle] = numbers(call, angle_field(call))?;
    load(call, |body| body.angle = angle)
}

pub(super) fn load_velocity(call: &mut Call) -> Result<()> {
    let velocity = numbers(call, "LinearVelocity")?.into();
    load(call, |body| body.velocity = velocity)
}

pub(super) fn load_angular_velocity(call: &mut Call) -> Result<()> {
    let [speed] = numbers(call, "AngularVelocity")?;
    load(call, |body| body.angular_velocity = speed)
}

pub(super) fn load_lifetime(call: &mut Call) -> Result<()> {
    let [seconds] = numbers(call, "Lifetime")?;
    load(call, |body| body.lifetime = seconds)
}

/// Returns the length of one unit of an object's local points. In Torque Game Builder, its edges are at -1 and 1.
fn local_unit(call: &Call, object: Object) -> Vec2 {
    Flavor::of(call, object).pick(Vec2::ONE, of(call, object).size / 2.0)
}

pub(super) fn world_point(call: &Call, object: Object, local: Vec2) -> Vec2 {
    of(call, object).rectangle().world_point(local * local_unit(call, object))
}

fn set(call: &mut Call, edit: fn(&mut Body, f32)) -> Result<Value> {
    let number = call.arg(0).as_f32();
    change(call, |body| edit(body, number)).and(ok(()))
}

/// Converts a point to the result of a method of `this`.
pub(super) fn point(call: &Call, point: Vec2) -> Result<Value> {
    ok(Flavor::own(call).point_format().point(point))
}

fn corners(call: &Call, rectangle: Rectangle) -> Result<Value> {
    ok(Flavor::own(call).list_format().corners(rectangle.min(), rectangle.max()))
}

fn contains_point(call: &mut Call) -> Result<Value> {
    with_point(call, |call, point, _| Ok(own(call).rectangle().contains(point)))
}
