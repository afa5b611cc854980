//! Torque Game Builder's mounts, which fix one object, the rider, to a point of another.

use glam::Vec2;
use tscript::{Object, Result, Value};

use super::arguments::Arguments;
use super::{body, scene, steps};
use crate::emulator::call::{id_or, ok};
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::{Call, Models};
use crate::paid::{Paid, heap_size, owns_nothing, spend};

pub(super) const MODELS: Models = &[
    ("t2dSceneObject::mount", |c| {
        let Some(parent) = c.object_of(0, "t2dSceneObject") else {
            return c.fail("an object can only be mounted on a scene object").and(ok(-1));
        };
        let mut rest = Arguments::from(c, 1);
        let (offset, _force) = (rest.point().unwrap_or_default(), rest.value());
        let (turns, _jumps, is_owned) = (rest.flag(true), rest.value(), rest.flag(true));
        mount(c, Mount { parent, offset, turns, is_owned })
    }),
    ("t2dSceneObject::dismount", |c| dismount(c).and(ok(()))),
    ("t2dSceneObject::getIsMounted", |c| ok(parent(c, c.this).is_some())),
    ("t2dSceneObject::getMountedParent", |c| id_or(parent(c, c.this), 0)),
    ("t2dSceneObject::getMountedChildren", |c| scene::id_list(c, riders(c, c.this)?.iter().copied())),
    ("t2dSceneGraph::performPostInit", |c| mount_declared(c).and(ok(()))),
];

#[derive(Clone, Copy)]
struct Mount {
    parent: Object,
    /// The local point of the parent at which the rider is.
    offset: Vec2,
    /// Whether the rider takes the parent's angle.
    turns: bool,
    /// Whether the rider is deleted with the parent.
    is_owned: bool,
}
owns_nothing!(Mount);

#[derive(Default)]
struct Riders(IndexedList<Object>);
heap_size!(Riders(_));

fn mount_of(call: &Call, rider: Object) -> Option<Mount> {
    call.get(rider)
}

pub(super) fn parent(call: &Call, rider: Object) -> Option<Object> {
    mount_of(call, rider).map(|mount| mount.parent)
}

fn riders(call: &Call, parent: Object) -> Result<Paid<Vec<Object>>> {
    call.read(parent, |riders: &Riders| riders.0.copied(call.meter()))
}

/// Mounts `this`, and returns the number of the mount, or -1.
fn mount(call: &mut Call, mount: Mount) -> Result<Value> {
    let rider = call.this;
    let mut ancestor = Some(mount.parent);
    while let Some(object) = ancestor {
        spend(call.meter(), 1, 0)?;
        if object == rider {
            return call.fail("an object cannot be mounted on itself, or on one that it carries").and(ok(-1));
        }
        ancestor = parent(call, object);
    }
    dismount(call)?;
    call.change_own(|own: &mut Option<Mount>| *own = Some(mount))?;
    call.change(mount.parent, |riders: &mut Riders| riders.0.push(rider, &[Key::of(rider)]))?;
    follow(call, mount)?;
    carry_riders(call)?;
    ok(call.read(mount.parent, |riders: &Riders| riders.0.len()))
}

fn dismount(call: &mut Call) -> Result<()> {
    let Some(mount) = *call.take::<Option<Mount>>(call.this) else { return Ok(()) };
    call.change(mount.parent, |riders: &mut Riders| riders.0.swap_remove(Key::of(call.this)))?;
    steps::wake(call, call.this)
}

/// Puts `this` where its mount is.
fn follow(call: &mut Call, mount: Mount) -> Result<()> {
    let position = body::world_point(call, mount.parent, mount.offset);
    let angle = body::of(call, if mount.turns { mount.parent } else { call.this }).angle;
    body::change_alone(call, |body| (body.position, body.angle) = (position, angle))
}

/// Moves everything that `this` carries, directly or not.
pub(super) fn carry_riders(call: &mut Call) -> Result<()> {
    let mut pending = riders(call, call.this)?;
    while let Some(rider) = pending.pop() {
        if let Some(mount) = mount_of(call, rider) {
            follow(&mut call.on(rider), mount)?;
        }
        riders(call, rider)?.iter().try_for_each(|rider| pending.push(call.meter(), *rider))?;
    }
    Ok(())
}

/// Undoes the mounts of `this`, which is being deleted, and dooms the riders that it owns.
pub(super) fn release(call: &mut Call) -> Result<()> {
    dismount(call)?;
    for &rider in riders(call, call.this)?.iter() {
        let is_owned = mount_of(call, rider).is_some_and(|mount| mount.is_owned);
        dismount(&mut call.on(rider))?;
        if is_owned {
            scene::safe_delete(&mut call.on(rider))?;
        }
    }
    Ok(())
}

/// Makes the mounts of a level in the scene `this`. A rider's `mountToID` is its parent's `mountID`.
fn mount_declared(call: &mut Call) -> Result<()> {
    let objects = scene::contents(call)?;
    let mut parents = Paid::<IndexedList<Object>>::default();
    for &object in objects.iter() {
        let id = call.vm.field(object, "mountID").as_i32();
        parents.change(call.meter(), |parents| parents.push(object, &[Key::of(id)]))?;
    }
    for &rider in objects.iter() {
        let id = call.vm.field(rider, "mountToID").as_i32();
        if let Some(&parent) = parents.find(Key::of(id)).filter(|_| id != 0 && mount_of(call, rider).is_none()) {
            let [turns, is_owned] =
                ["MountTrackRotation", "MountOwned"].map(|name| call.vm.field(rider, name).as_bool());
            let offset = body::numbers(&call.on(rider), "MountOffset")?.into();
            mount(&mut call.on(rider), Mount { parent, offset, turns, is_owned })?;
        }
    }
    Ok(())
}
