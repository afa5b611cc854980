//! Objects that ride on others.

use tscript::{Object, Result, Value};

use super::bodies::{self, Body};
use super::kinds::Kind;
use super::{contacts, datablocks, process};
use crate::emulator::call::{count, id_or, ok};
use crate::emulator::geometry::Transform;
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::{Call, Models, scan};
use crate::paid::{heap_size, spend};

pub(super) const MODELS: Models = &[
    ("SceneObject::mountObject", mount),
    ("SceneObject::unmountObject", |c| match scene_object(c) {
        Some(rider) if carrier(c, rider) == Some(c.this) => unmount(&mut c.on(rider)).and(ok(true)),
        rider => ok(rider.is_some()),
    }),
    ("SceneObject::unmount", |c| unmount(c).and(ok(()))),
    ("SceneObject::isMounted", |c| ok(carrier(c, c.this).is_some())),
    ("SceneObject::getObjectMount", |c| id_or(carrier(c, c.this), 0)),
    ("SceneObject::getMountedObjectCount", |c| count(c.own(|riders: &Riders| riders.0.len()))),
    ("SceneObject::getMountedObject", |c| id_or(rider(c), 0)),
    ("SceneObject::getMountedObjectNode", |c| ok(rider(c).map_or(-1, |rider| c.get::<Ride>(rider).node))),
    ("SceneObject::getMountNodeObject", |c| {
        let (node, riders) = (c.arg(0).as_i32(), c.own(|riders: &Riders| riders.0.copied(c.meter()))?);
        id_or(riders.iter().copied().rfind(|rider| c.get::<Ride>(*rider).node == node), 0)
    }),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Ride {
    carrier: Option<Object>,
    node: i32,
    offset: Transform,
}

/// The riders of an object, the oldest first. Scripts count from the newest.
#[derive(Default)]
struct Riders(IndexedList<Object>);
heap_size!(Riders(_));

pub(super) fn carrier(call: &Call, rider: Object) -> Option<Object> {
    call.get::<Ride>(rider).carrier
}

/// Returns where a rider belongs. The nodes of shapes are not read, so every node is at its carrier's origin.
pub(super) fn seat(call: &Call, rider: Object) -> Option<Transform> {
    let ride = call.get::<Ride>(rider);
    Some(on(&call.get(ride.carrier?), ride.offset))
}

/// Places an offset from a carrier.
pub(super) fn on(carrier: &Body, offset: Transform) -> Transform {
    carrier.transform.then(Transform { position: offset.position * carrier.scale, ..offset })
}

fn scene_object(call: &Call) -> Option<Object> {
    call.object(0).filter(|object| call.get::<Body>(*object).is_added)
}

fn rider(call: &Call) -> Option<Object> {
    let index = call.index(0)?;
    call.own(|riders: &Riders| riders.0.get(riders.0.len().checked_sub(index + 1)?).copied())
}

fn mount(call: &mut Call) -> Result<Value> {
    let (object, Some(rider)) = (call.this, scene_object(call)) else { return ok(false) };
    let offset = Transform::of_numbers(scan::floats_or(&call.arg(2).as_bytes(), [0.0; 7]));
    let ride = Ride { carrier: Some(object), node: call.arg(1).as_i32(), offset };
    if carrier(call, rider) == Some(object) && call.emulator.rules.game.play.remounting_is_silent {
        return process::update(call, rider, |own| *own = ride).and(ok(true));
    }
    unmount(&mut call.on(rider))?;
    for below in std::iter::successors(Some(object), |above| carrier(call, *above)) {
        spend(call.meter(), 1, 0)?;
        if below == rider {
            return call.fail("an object cannot ride on itself, or on one of its riders");
        }
    }
    // The callback may have deleted either object, or mounted the rider elsewhere.
    if carrier(call, rider).is_some() || [object, rider].iter().any(|each| !call.get::<Body>(*each).is_added) {
        return ok(false);
    }
    // Scenery, such as a lamp, only ticks in order to follow its carrier.
    if matches!(call.get::<Body>(rider).kind, Kind::Model | Kind::Scenery) {
        process::enlist(call, rider)?;
    }
    process::update(call, rider, |own| *own = ride)?;
    call.change_own(|riders: &mut Riders| riders.0.push(rider, &[Key::of(rider)]))?;
    process::follow(call, rider, object)?;
    datablocks::notify(&mut call.on(rider), "onMount", &[object.into(), ride.node.into()]).and(ok(true))
}

/// Takes `this` off its carrier.
pub(super) fn unmount(call: &mut Call) -> Result<()> {
    let (rider, ride, body) = (call.this, call.get::<Ride>(call.this), bodies::own(call));
    let Some(carrier) = ride.carrier else { return Ok(()) };
    process::update(call, rider, |own| *own = Ride::default())?;
    call.change(carrier, |riders: &mut Riders| riders.0.remove(call.meter(), Key::of(rider)))??;
    contacts::moved(call, rider, &body)?;
    match body.kind {
        Kind::StaticShape => return Ok(()),
        Kind::Player | Kind::Bot => bodies::place(call, rider, body.transform)?,
        _ => {}
    }
    datablocks::notify(call, "onUnmount", &[carrier.into(), ride.node.into()])
}

/// Unmounts the riders of an object that is being deleted.
pub(super) fn drop_riders(call: &mut Call) -> Result<()> {
    while let Some(rider) = call.own(|riders: &Riders| riders.0.get(riders.0.len().checked_sub(1)?).copied()) {
        spend(call.meter(), 1, 0)?;
        call.change_own(|riders: &mut Riders| riders.0.pop())?;
        unmount(&mut call.on(rider))?;
    }
    Ok(())
}

pub(super) fn wake_riders(call: &mut Call, object: Object) -> Result<()> {
    if call.read(object, |riders: &Riders| riders.0.len()) == 0 {
        return Ok(());
    }
    let riders = call.read(object, |riders: &Riders| riders.0.copied(call.meter()))?;
    riders.iter().try_for_each(|rider| process::wake(call, *rider))
}

pub(super) fn tick(call: &mut Call) -> Result<()> {
    match seat(call, call.this).filter(|seat| *seat != bodies::own(call).transform) {
        Some(seat) => bodies::put(call, call.this, seat),
        None => Ok(()),
    }
}
