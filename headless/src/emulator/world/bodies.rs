//! Where each object is: its transform, its box, and whether it is hidden.
//!
//! The fields `position`, `rotation` and `scale` mirror the body, so a script or a host can move an object either way.

use tscript::{Object, Result, Value};

use super::boxes::{Bounds, Volume};
use super::kinds::Kind;
use super::{contacts, mounts, process, searches};
use crate::emulator::call::ok;
use crate::emulator::fields::float_words;
use crate::emulator::geometry::{Rotation, Transform, Vector};
use crate::emulator::part::FieldReactions;
use crate::emulator::{Call, Models, scan};

pub(super) const MODELS: Models = &[
    ("SceneObject::getTransform", |c| ok(own(c).transform)),
    ("SceneObject::getInverseTransform", |c| ok(own(c).transform.inverse())),
    ("SceneObject::setTransform", set_transform),
    ("SceneObject::getPosition", |c| ok(own(c).transform.position)),
    ("SceneObject::setPosition", |c| {
        place(c, c.this, Transform { position: Vector::of(&c.arg(0)), ..own(c).transform }).and(ok(()))
    }),
    ("SceneObject::getRightVector", |c| ok(own(c).transform.rotation.0[0])),
    ("SceneObject::getForwardVector", |c| ok(own(c).transform.rotation.0[1])),
    ("SceneObject::getUpVector", |c| ok(own(c).transform.rotation.0[2])),
    ("SceneObject::getEulerRotation", |c| ok(Vector(own(c).transform.rotation.euler_angles().0.map(f32::to_degrees)))),
    ("SceneObject::getScale", |c| ok(own(c).scale)),
    ("SceneObject::setScale", |c| {
        c.store(c.this, "scale", c.arg(0))?;
        scale_set(c).and(ok(()))
    }),
    ("SceneObject::getObjectBox", |c| ok(own(c).bounds)),
    ("SceneObject::getWorldBox", |c| ok(own(c).world_box())),
    ("SceneObject::getWorldBoxCenter", |c| ok(own(c).world_box().center())),
    ("SceneObject::isGlobalBounds", |c| ok(own(c).bounds == Bounds::GLOBAL)),
    ("SimObject::getType", |c| ok(own(c).mask as i32)),
    ("SceneObject::isHidden", |c| ok(own(c).is_hidden)),
    ("SceneObject::setHidden", set_hidden),
    ("SceneObject::hide", set_hidden),
];

/// The library's `setHidden` knows nothing of the world.
pub(super) const UNLISTED: Models = &[("SceneObject::setHidden", set_hidden)];

pub(super) const FIELD_REACTIONS: FieldReactions = &[
    ("SceneObject", "position", |c| place(c, c.this, Transform { position: read(c).position, ..own(c).transform })),
    ("SceneObject", "rotation", |c| place(c, c.this, Transform { rotation: read(c).rotation, ..own(c).transform })),
    ("SceneObject", "scale", scale_set),
    ("SceneObject", "hidden", |c| hide(c, c.vm.field(c.this, "hidden").as_bool())),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Body {
    pub(super) kind: Kind,
    /// The object's types, as bits of `$TypeMasks`.
    pub(super) mask: u32,
    pub(super) transform: Transform,
    pub(super) scale: Vector,
    /// The box in the object's own space, before scaling.
    pub(super) bounds: Bounds,
    pub(super) is_hidden: bool,
    /// Whether the object has finished entering the world, and has not begun to leave it.
    pub(super) is_added: bool,
}

impl Body {
    pub(super) fn volume(&self) -> Volume {
        Volume::of(self.bounds).placed(self.transform, self.scale)
    }

    pub(super) fn world_box(&self) -> Bounds {
        if self.bounds == Bounds::GLOBAL { Bounds::GLOBAL } else { self.volume().bounds() }
    }

    /// Returns whether searches, rays and movers can find the object.
    pub(super) fn is_in_scene(&self) -> bool {
        self.is_added && !self.is_hidden && !matches!(self.kind, Kind::Marker | Kind::MissionMarker)
    }

    /// Converts a point of the world to the space of [`bounds`](Self::bounds).
    pub(super) fn local(&self, point: Vector) -> Vector {
        self.transform.undo(point).zip(self.scale, |part, scale| part / scale)
    }
}

pub(super) fn own(call: &Call) -> Body {
    call.get(call.this)
}

/// Gives a new object the body that its fields describe.
pub(super) fn create(call: &mut Call, kind: Kind) -> Result<()> {
    let (object, declared) = (call.this, read(call));
    let body = Body {
        kind,
        mask: call.emulator.type_masks.of(call, object),
        transform: declared,
        scale: read_scale(call),
        bounds: if matches!(kind, Kind::Backdrop | Kind::Ground) { Bounds::GLOBAL } else { Bounds::default() },
        is_hidden: call.vm.field(object, "hidden").as_bool() && has_hidden_field(call),
        is_added: false,
    };
    call.change_own(|own: &mut Body| *own = body)?;
    // Missions set `rotate` after `rotation`, so even an item that spins starts with its heading.
    match upright(kind, declared.rotation) {
        rotation if rotation == declared.rotation => Ok(()),
        rotation => put_turned(call, object, Transform { rotation, ..declared }),
    }
}

/// Changes a body, and tells the rest of the world.
pub(super) fn change(call: &mut Call, object: Object, work: impl FnOnce(&mut Body)) -> Result<()> {
    if process::update(call, object, work)? {
        let body = call.get(object);
        searches::file(call, object, &body)?;
        contacts::moved(call, object, &body)?;
        mounts::wake_riders(call, object)?;
    }
    Ok(())
}

/// Moves an object as far as its class allows.
pub(super) fn place(call: &mut Call, object: Object, wanted: Transform) -> Result<()> {
    let kind = call.get::<Body>(object).kind;
    let rotation = match kind {
        Kind::Item if call.vm.field(object, "rotate").as_bool() => Rotation::default(),
        _ => upright(kind, wanted.rotation),
    };
    let seat = mounts::seat(call, object).filter(|_| kind.is_player());
    put(call, object, seat.unwrap_or(Transform { rotation, ..wanted }))
}

/// Gives an object exactly this transform.
pub(super) fn put(call: &mut Call, object: Object, transform: Transform) -> Result<()> {
    call.store(object, "position", transform.position)?;
    put_turned(call, object, transform)
}

/// Does what [`put`] does for an object that keeps its position, whose field then keeps all its digits.
fn put_turned(call: &mut Call, object: Object, transform: Transform) -> Result<()> {
    call.store(object, "rotation", float_words(&transform.rotation.to_field()))?;
    change(call, object, |body| body.transform = transform)
}

/// Players and items keep only a heading, and cameras a heading and a pitch.
fn upright(kind: Kind, rotation: Rotation) -> Rotation {
    match kind {
        Kind::Player | Kind::Bot | Kind::Item => rotation.level(),
        Kind::Camera => Rotation::facing(rotation.forward()),
        _ => rotation,
    }
}

fn read(call: &Call) -> Transform {
    let rotation = Rotation::of_field(&call.vm.field(call.this, "rotation").as_bytes());
    Transform { position: Vector::of(&call.vm.field(call.this, "position")), rotation }
}

fn read_scale(call: &Call) -> Vector {
    Vector(scan::floats_or(&call.vm.field(call.this, "scale").as_bytes(), [1.0; 3]))
}

fn scale_set(call: &mut Call) -> Result<()> {
    let scale = read_scale(call);
    change(call, call.this, |body| body.scale = scale)
}

pub(super) fn set_transform(call: &mut Call) -> Result<Value> {
    let (old, keeps_missing) = (own(call).transform, call.emulator.rules.game.play.transforms_keep_missing_words);
    let mut numbers = if keeps_missing { old.to_numbers() } else { [0.0; 7] };
    let count = scan::floats(&call.arg(0).as_bytes(), &mut numbers);
    let new = Transform::of_numbers(numbers);
    let is_turned = count == numbers.len() || keeps_missing && count > 3;
    place(call, call.this, if is_turned { new } else { Transform { position: new.position, ..old } }).and(ok(()))
}

/// In the oldest engines, `hidden` is a dynamic field that means nothing.
fn has_hidden_field(call: &Call) -> bool {
    call.emulator.stock.field("SceneObject", "hidden").is_some()
}

fn set_hidden(call: &mut Call) -> Result<Value> {
    let is_hidden = call.flag(0, true);
    if has_hidden_field(call) {
        call.store(call.this, "hidden", is_hidden)?;
    }
    hide(call, is_hidden).and(ok(()))
}

fn hide(call: &mut Call, is_hidden: bool) -> Result<()> {
    let old = own(call);
    if old.is_hidden && !is_hidden && old.kind.is_shape() {
        process::enlist(call, call.this)?;
    }
    change(call, call.this, |body| body.is_hidden = is_hidden)
}
