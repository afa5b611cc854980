//! The natives of mounted images, such as weapons.

use tscript::{Object, Result, Value};

use super::image_states::{self, Flag, ImageState};
use super::weapons::{self, Slot};
use super::{bodies, mounts};
use crate::emulator::call::{count, id_or, ok};
use crate::emulator::geometry::{Rotation, Transform, Vector};
use crate::emulator::ticks::TICK_SECONDS;
use crate::emulator::{Call, Models};

pub(super) const MODELS: Models = &[
    ("ShapeBase::mountImage", |c| match (image(c), slot(c, 1)) {
        (Some(image), Some(slot)) => slot.mount(c, image, c.flag(2, true)).and(ok(true)),
        _ => ok(false),
    }),
    ("ShapeBase::unmountImage", |c| match slot(c, 0).filter(|slot| slot.held(c).is_some()) {
        Some(slot) => slot.unmount(c).and(ok(true)),
        None => ok(false),
    }),
    ("ShapeBase::getMountedImage", |c| id_or(slot(c, 0).and_then(|slot| Some(slot.held(c)?.image)), 0)),
    ("ShapeBase::getPendingImage", |c| id_or(slot(c, 0).and_then(|slot| Some(slot.held(c)?.pending?.0)), 0)),
    ("ShapeBase::isImageMounted", |c| ok(slot_with_image(c).is_some())),
    ("ShapeBase::getMountSlot", |c| slot_with_image(c).map_or(ok(-1), |slot| count(slot.number()))),
    ("ShapeBase::getImageState", |c| match slot(c, 0) {
        Some(_) => ok(in_state(c, |state| state.name.clone())),
        None => ok("Error"),
    }),
    ("ShapeBase::isImageFiring", |c| ok(in_state(c, |state| state.fires).unwrap_or(false))),
    ("ShapeBase::hasImageState", |c| {
        let (name, held) = (c.arg(1), slot(c, 0).and_then(|slot| slot.with_machine(c)));
        let is_named = |state: &ImageState| state.name.as_bytes().eq_ignore_ascii_case(&name.as_bytes());
        ok(!name.is_empty() && held.is_some_and(|(_, machine)| machine.states().any(is_named)))
    }),
    ("ShapeBase::getImageTrigger", |c| get(c, Flag::Trigger)),
    ("ShapeBase::setImageTrigger", |c| set(c, Flag::Trigger, 1).and_then(|_| get(c, Flag::Trigger))),
    ("ShapeBase::getImageAltTrigger", |c| get(c, Flag::AltTrigger)),
    ("ShapeBase::setImageAltTrigger", |c| set(c, Flag::AltTrigger, 1).and_then(|_| get(c, Flag::AltTrigger))),
    ("ShapeBase::getImageGenericTrigger", |c| generic(c).map_or(ok(false), |flag| get(c, flag))),
    ("ShapeBase::setImageGenericTrigger", |c| match generic(c).filter(|_| slot(c, 0).is_some()) {
        Some(flag) => set(c, flag, 2).and_then(|_| get(c, flag)),
        None => ok(-1),
    }),
    ("ShapeBase::getImageAmmo", |c| get(c, Flag::Ammo)),
    ("ShapeBase::setImageAmmo", |c| match slot(c, 0).and_then(|slot| slot.held(c)) {
        Some(held) if weapons::uses_energy(c, held.image) => ok(c.flag(1, false)),
        _ => set(c, Flag::Ammo, 1),
    }),
    ("ShapeBase::getImageLoaded", |c| get(c, Flag::Loaded)),
    ("ShapeBase::setImageLoaded", |c| set(c, Flag::Loaded, 1)),
    ("ShapeBase::getImageTarget", |c| get(c, Flag::Target)),
    ("ShapeBase::setImageTarget", |c| set(c, Flag::Target, 1)),
    ("ShapeBase::getMuzzlePoint", |c| ok(muzzle(c).position)),
    ("ShapeBase::getMuzzleVector", |c| ok(muzzle(c).rotation.forward())),
    ("ShapeBase::getSlotTransform", |c| ok(slot(c, 0).map_or(Transform::default(), |_| bodies::own(c).transform))),
];

fn image(call: &Call) -> Option<Object> {
    call.object(0).filter(|image| image_states::of(call, *image).is_some())
}

fn slot(call: &Call, argument: usize) -> Option<Slot> {
    Slot::numbered(call, call.index(argument)?)
}

fn slot_with_image(call: &Call) -> Option<Slot> {
    let image = image(call)?;
    Slot::all(call).find(|slot| slot.held(call).is_some_and(|held| held.image == image))
}

fn in_state<T>(call: &Call, read: impl FnOnce(&ImageState) -> T) -> Option<T> {
    slot(call, 0)?.with_machine(call).map(|(held, machine)| read(machine.state(held.state)))
}

fn generic(call: &Call) -> Option<Flag> {
    [Flag::Generic0, Flag::Generic1, Flag::Generic2, Flag::Generic3].get(call.index(1)?).copied()
}

fn get(call: &Call, flag: Flag) -> Result<Value> {
    ok(slot(call, 0).is_some_and(|slot| slot.has(call, flag)))
}

/// Sets a flag to an argument. Returns that argument if the slot exists, even if it is empty.
fn set(call: &mut Call, flag: Flag, argument: usize) -> Result<Value> {
    let is_on = call.flag(argument, false);
    slot(call, 0).map_or(ok(false), |slot| slot.set(call, flag, is_on).and(ok(is_on)))
}

/// The nodes of shapes are not read, so an image is at its `offset` from its holder's origin.
fn muzzle(call: &Call) -> Transform {
    let Some(slot) = slot(call, 0) else { return Transform::default() };
    let offset = slot.held(call).map(|held| Transform {
        position: Vector::of(&call.vm.field(held.image, "offset")),
        rotation: Rotation::of_field(&call.vm.field(held.image, "rotation").as_bytes()),
    });
    mounts::on(&bodies::own(call), offset.unwrap_or_default())
}

pub(super) fn tick(call: &mut Call, is_moving: bool) -> Result<()> {
    for slot in Slot::all(call) {
        if slot.held(call).is_some() {
            slot.set(call, Flag::Motion, is_moving)?;
            slot.advance(call, TICK_SECONDS)?;
        }
    }
    Ok(())
}
