//! What is particular to players and cameras: their states, their eyes, and the mission's area.

use tscript::{Object, Result, Value};
use tscript_sim::math::{atan2f, cosf, hypotf, sinf};

use super::bodies::{self, Body};
use super::{damage, datablocks, mounts, process, searches};
use crate::emulator::call::ok;
use crate::emulator::geometry::{Rotation, Transform, Vector};
use crate::emulator::{Call, Models, scan};

pub(super) const MODELS: Models = &[
    ("Player::getState", |c| match (damage::is_enabled(c, c.this), mounts::carrier(c, c.this)) {
        (false, _) => ok("Dead"),
        (true, Some(_)) => ok("Mounted"),
        (true, None) => ok("Move"),
    }),
    ("Player::getPose", |_| ok("Stand")),
    ("Player::getDamageLocation", damage_location),
    ("ShapeBase::getEyeTransform", |c| ok(eye(c))),
    ("ShapeBase::getEyePoint", |c| ok(eye(c).position)),
    ("ShapeBase::getEyeVector", |c| ok(eye(c).rotation.forward())),
    ("Camera::getMode", |c| ok(c.vm.field(c.this, "controlMode"))),
    ("Camera::setFlyMode", |c| set_mode(c, "Fly")),
    ("Camera::setOrbitMode", |c| {
        let around = Transform::of_numbers(scan::floats_or(&c.arg(1).as_bytes(), [0.0; 7]));
        let target = c.object(0).map(|target| c.get::<Body>(target)).filter(|target| target.is_added);
        let position = target.map_or(around.position, |target| target.world_box().center());
        bodies::place(c, c.this, Transform { position, ..around })?;
        set_mode(c, if target.is_some() { "OrbitObject" } else { "OrbitPoint" })
    }),
    ("Camera::getRotation", |c| {
        let Vector([x, y, z]) = bodies::own(c).transform.rotation.forward();
        ok(Vector([-atan2f(z, hypotf(x, y)), 0.0, atan2f(x, y)]))
    }),
    ("Camera::setRotation", |c| {
        let Vector([pitch, _, heading]) = Vector::of(&c.arg(0));
        let forward = Vector([sinf(heading) * cosf(pitch), cosf(heading) * cosf(pitch), -sinf(pitch)]);
        bodies::place(c, c.this, Transform { rotation: Rotation::facing(forward), ..bodies::own(c).transform })
            .and(ok(()))
    }),
    ("Camera::lookAt", |c| {
        let own = bodies::own(c).transform;
        let rotation = Rotation::facing(Vector::of(&c.arg(0)) - own.position);
        bodies::place(c, c.this, Transform { rotation, ..own }).and(ok(()))
    }),
];

/// The newest `MissionArea`.
#[derive(Clone, Copy, Default)]
pub(super) struct MissionArea(Option<Object>);

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct OutOfArea(bool);

fn set_mode(call: &mut Call, mode: &str) -> Result<Value> {
    if call.emulator.stock.field("Camera", "controlMode").is_some() {
        call.store(call.this, "controlMode", mode)?;
    }
    ok(())
}

/// The nodes of shapes are not read, so a player's eye is in the middle of its box, and any other at the origin.
pub(super) fn eye(call: &Call) -> Transform {
    let body = bodies::own(call);
    let position = if body.kind.is_player() { body.bounds.center() } else { Vector::ZERO };
    mounts::on(&body, Transform { position, ..Transform::default() })
}

/// Names the part of a player that a point is in. The head has nine parts, and the rest four.
fn damage_location(call: &mut Call) -> Result<Value> {
    let body = bodies::own(call);
    let (Vector([x, y, z]), Vector([width, depth, height])) =
        (body.transform.undo(Vector::of(&call.arg(0))), body.bounds.size());
    let share = |part: &str| datablocks::field(call, call.this, &format!("box{part}Percentage")).as_f32();
    let quarter = format!("{}_{}", if y >= 0.0 { "front" } else { "back" }, if x <= 0.0 { "left" } else { "right" });
    if z <= height * share("Torso") {
        return ok(format!("legs {quarter}"));
    }
    if z <= height * share("Head") {
        return ok(format!("torso {quarter}"));
    }
    // Torque3D names what lies beyond the upper limit "middle", and what lies between the limits as if it were beyond.
    let third = |at: f32, [low, high]: [f32; 2], [below, between]: [&'static str; 2]| match at {
        _ if at < low => below,
        _ if at >= high => "middle",
        _ => between,
    };
    let side = third(x, ["HeadLeft", "HeadRight"].map(|part| depth * share(part)), ["left", "right"]);
    let end = third(y, ["HeadBack", "HeadFront"].map(|part| width * share(part)), ["back", "front"]);
    ok(format!("head {side}_{end}"))
}

/// Does to a new `PlayerData` what the engine does when it loads one.
pub(super) fn prepare_datablock(call: &mut Call) -> Result<()> {
    let datablock = call.this;
    let Vector([width, depth, _]) = Vector::of(&call.vm.field(datablock, "boundingBox"));
    let (least, radius) = (width.max(depth), call.vm.field(datablock, "pickupRadius").as_f32());
    datablocks::note_placeholder(call)?;
    call.store(datablock, "pickupRadius", radius.min(2.0 * least).max(least))
}

pub(super) fn area_set(call: &mut Call) -> Result<()> {
    call.change(call.engine(), |area: &mut MissionArea| area.0 = Some(call.this))?;
    searches::wake_all(call)
}

pub(super) fn tick(call: &mut Call) -> Result<()> {
    let Some(area) = call.get::<MissionArea>(call.engine()).0.filter(|area| call.vm.exists(*area)) else {
        return Ok(());
    };
    let [left, top, width, depth] = scan::floats_or(&call.vm.field(area, "area").as_bytes(), [0.0; 4]);
    let Vector([x, y, _]) = bodies::own(call).transform.position;
    let is_out = !(left..=left + width).contains(&x) || !(top..=top + depth).contains(&y);
    if process::update(call, call.this, |own: &mut OutOfArea| own.0 = is_out)? {
        datablocks::notify(call, if is_out { "onLeaveMissionArea" } else { "onEnterMissionArea" }, &[])?;
    }
    Ok(())
}
