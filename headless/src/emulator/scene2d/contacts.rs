//! Which objects may collide, and the callbacks of a collision. Only a test makes one happen.

use glam::Vec2;
use tscript::{Object, Result, Value};

use super::arguments::Arguments;
use super::callbacks::{notify, notify_first};
use super::{Flavor, body, scene, steps};
use crate::emulator::call::{count, ok};
use crate::emulator::computed::numbers::{Format, words};
use crate::emulator::{Call, Models};
use crate::paid::{heap_size, spend};

const GROUPS: &str = "CollisionGroups";
const LAYERS: &str = "CollisionLayers";

pub(super) const MODELS: Models = &[
    ("SceneObject::setCollisionGroups", |c| set_mask(c, GROUPS, listed_mask(c, c.args)?).and(ok(()))),
    ("SceneObject::setCollisionLayers", |c| set_mask(c, LAYERS, listed_mask(c, c.args)?).and(ok(()))),
    ("SceneObject::setCollisionMasks", |c| {
        let mut masks = Arguments::from(c, 0);
        set_mask(c, GROUPS, masks.mask())?;
        set_mask(c, LAYERS, masks.mask()).and(ok(()))
    }),
    ("SceneObject::setCollisionAgainst", |c| {
        let Some(other) = c.object(0) else { return c.fail("there is no such object to collide with").and(ok(())) };
        for (field, bit) in [GROUPS, LAYERS].into_iter().zip(bits(c, other)) {
            let kept = if c.flag(1, false) { 0 } else { mask(c, c.this, field)? };
            set_mask(c, field, kept | bit)?;
        }
        ok(())
    }),
    ("t2dSceneObject::setCollisionActive", |c| {
        c.store(c.this, "CollisionActiveSend", c.flag(0, false))?;
        c.store(c.this, "CollisionActiveReceive", c.flag(1, false)).and(ok(()))
    }),
    ("SceneObject::createChainCollisionShape", add_shape),
    ("SceneObject::createCircleCollisionShape", add_shape),
    ("SceneObject::createEdgeCollisionShape", add_shape),
    ("SceneObject::createPolygonBoxCollisionShape", add_shape),
    ("SceneObject::createPolygonCollisionShape", add_shape),
    ("SceneObject::getCollisionShapeCount", |c| count(shape_count(c, c.this))),
    ("SceneObject::clearCollisionShapes", |c| c.change_own(|shapes: &mut ShapeCount| shapes.0 = 0).and(ok(()))),
    ("SceneObject::deleteCollisionShape", |c| match c.index(0).filter(|index| *index < shape_count(c, c.this)) {
        Some(_) => c.change_own(|shapes: &mut ShapeCount| shapes.0 -= 1).and(ok(true)),
        None => c.fail(&format!("the object has no collision shape {}", c.arg(0).as_i32())),
    }),
];

pub(super) const TESTING: Models = &[("Test::touch", touch)];

#[derive(Default)]
struct ShapeCount(usize);
heap_size!(ShapeCount(_));

pub(super) fn shape_count(call: &Call, object: Object) -> usize {
    call.read(object, |shapes: &ShapeCount| shapes.0)
}

fn add_shape(call: &mut Call) -> Result<Value> {
    let index = shape_count(call, call.this);
    call.change_own(|shapes: &mut ShapeCount| shapes.0 += 1).and(count(index))
}

/// Returns the bit of an object's group, and that of its layer.
fn bits(call: &Call, object: Object) -> [u32; 2] {
    let fields = Flavor::of(call, object).pick(["SceneGroup", "SceneLayer"], ["GraphGroup", "Layer"]);
    fields.map(|field| 1_u32.checked_shl(call.vm.field(object, field).as_i32().cast_unsigned()).unwrap_or(1))
}

pub(super) fn is_in_masks(call: &Call, object: Object, groups: u32, layers: u32) -> bool {
    let [group, layer] = bits(call, object);
    group & groups != 0 && layer & layers != 0
}

/// Reads lists of the numbers of bits, or one of the words `all`, `none` and `off`.
fn listed_mask(call: &Call, lists: &[Value]) -> Result<u32> {
    let mut mask = if lists.is_empty() { u32::MAX } else { 0 };
    for list in lists {
        let text = call.string(list)?.map(|text| text.to_ascii_lowercase());
        spend(call.meter(), text.len() / 16, 0)?;
        mask |= match text.as_str() {
            "" | "all" => u32::MAX,
            "none" | "off" => 0,
            bits => {
                words(bits.as_bytes()).filter_map(|bit| 1_u32.checked_shl(bit as u32)).fold(0, |all, bit| all | bit)
            }
        };
    }
    Ok(mask)
}

/// Reads the field of a mask, which is a list in Torque2D and a number in Torque Game Builder.
fn mask(call: &Call, object: Object, field: &str) -> Result<u32> {
    let value = call.vm.field(object, field);
    match Flavor::of(call, object) {
        Flavor::Torque2d => listed_mask(call, &[value]),
        Flavor::Builder => Ok(value.as_i32().cast_unsigned()),
    }
}

fn set_mask(call: &mut Call, field: &str, mask: u32) -> Result<()> {
    let bits = (0..u32::BITS).filter(|bit| mask >> bit & 1 == 1).map(|bit| bit.to_string());
    let value = match Flavor::own(call) {
        Flavor::Torque2d if mask == 0 => Value::from("off"),
        Flavor::Torque2d => bits.collect::<Vec<_>>().join(" ").into(),
        Flavor::Builder => mask.cast_signed().into(),
    };
    call.store(call.this, field, value)
}

/// Returns whether the masks of one object let it collide with another.
fn looks_for(call: &Call, object: Object, other: Object) -> Result<bool> {
    Ok(is_in_masks(call, other, mask(call, object, GROUPS)?, mask(call, object, LAYERS)?))
}

/// Makes the callbacks of two objects that meet, and returns whether the engine would let them collide.
fn touch(call: &mut Call) -> Result<Value> {
    let objects = [0, 1].map(|index| call.object_of(index, "SceneObject"));
    let [Some(a), Some(b)] = objects else { return call.fail("`Test::touch` needs two scene objects") };
    let scenes = (scene::own(&mut call.on(a))?, scene::own(&mut call.on(b))?);
    let Some(scene) = scenes.0.filter(|_| scenes.0 == scenes.1 && a != b) else {
        return call.fail("`Test::touch` needs two different objects in the same scene");
    };
    let is_out = |object| {
        let is_suppressed = call.vm.field(object, "CollisionSuppress").as_bool();
        is_suppressed
            || scene::is_doomed(call, object)
            || !steps::is_enabled(call, object)
            || !steps::is_active(call, object)
    };
    if is_out(a) || is_out(b) {
        return ok(false);
    }
    match Flavor::of(call, scene) {
        Flavor::Torque2d => ok(begin_contact(call, scene, a, b)?),
        Flavor::Builder => ok(send_collision(call, a, b)? || send_collision(call, b, a)?),
    }
}

/// Returns the direction in which an object is pushed away from another, and the point where they touch.
fn contact(call: &Call, object: Object, other: Object) -> (Vec2, Vec2) {
    let (own, others) = (body::of(call, object).rectangle(), body::of(call, other).rectangle());
    let point = own.nearest(others.center).midpoint(others.nearest(own.center));
    ((own.center - others.center).normalize_or(Vec2::Y), point)
}

fn enter_trigger(call: &mut Call, trigger: Object, object: Object) -> Result<()> {
    let class = Flavor::of(call, trigger).pick("Trigger", "t2dTrigger");
    if call.vm.is_a(trigger, class) && call.vm.field(trigger, "EnterCallback").as_bool() && call.vm.exists(object) {
        notify(call, trigger, "onEnter", &[object.into()])?;
    }
    Ok(())
}

fn wants_collisions(call: &Call, object: Object) -> bool {
    call.vm.field(object, "CollisionCallback").as_bool()
}

/// Makes Torque2D's callbacks. One object that wants them is enough for both to get them.
fn begin_contact(call: &mut Call, scene: Object, a: Object, b: Object) -> Result<bool> {
    let is_dynamic = |object| call.vm.field(object, "BodyType").as_bytes().eq_ignore_ascii_case(b"dynamic");
    let sides = [(a, b, looks_for(call, a, b)?), (b, a, looks_for(call, b, a)?)];
    if !sides.iter().any(|side| side.2) || !is_dynamic(a) && !is_dynamic(b) {
        return Ok(false);
    }
    enter_trigger(call, a, b)?;
    enter_trigger(call, b, a)?;
    let is_gone = |object| !call.vm.exists(object) || scene::is_doomed(call, object);
    if is_gone(a) || is_gone(b) || !wants_collisions(call, a) && !wants_collisions(call, b) {
        return Ok(true);
    }
    // The details are the indices of the two shapes, the normal, the point and two impulses.
    let details = |(object, other, _)| {
        let (normal, point) = contact(call, object, other);
        Value::from(format!("0 0 {}", Format::Places(4).list(&[normal.x, normal.y, point.x, point.y, 0.0, 0.0])))
    };
    let details = sides.map(details);
    notify_first(call, scene, "onSceneCollision", &[a.into(), b.into(), details[0].clone()])?;
    for ((object, other, is_looking), details) in sides.into_iter().zip(details) {
        if is_looking {
            notify_first(call, object, "onCollision", &[other.into(), details])?;
        }
    }
    Ok(true)
}

/// Makes Torque Game Builder's callbacks, if one object sends collisions and the other receives them.
fn send_collision(call: &mut Call, sender: Object, receiver: Object) -> Result<bool> {
    let sends = call.vm.field(sender, "CollisionActiveSend").as_bool() && looks_for(call, sender, receiver)?;
    if !sends || !call.vm.field(receiver, "CollisionActiveReceive").as_bool() {
        return Ok(false);
    }
    for (object, other) in [(sender, receiver), (receiver, sender)] {
        if wants_collisions(call, object) && call.vm.exists(other) {
            let (normal, point) = contact(call, object, other);
            let [normal, point] = [normal, point].map(|vector| Flavor::Builder.point_format().point(vector));
            // After the other object come two references to tiles, the time, the normal and the points of contact.
            notify(
                call,
                object,
                "onCollision",
                &[other.into(), ().into(), ().into(), 0.into(), normal, 1.into(), point],
            )?;
        }
        enter_trigger(call, object, other)?;
    }
    Ok(true)
}
