//! Models the gameplay of the three-dimensional engines: its logic, without its physics. An object stays where a script
//! has put it. `docs/gameplay.md` says what was recorded and what was read.
//!
//! This file has the order of what happens when an object enters and leaves the world, and `process` that of a tick.

mod appearance;
mod bodies;
mod bots;
mod boxes;
mod contacts;
mod control;
mod damage;
mod datablocks;
mod image_states;
mod images;
mod kinds;
mod marbles;
mod missions;
mod mounts;
mod players;
mod process;
mod projectiles;
mod searches;
mod shape_files;
mod triggers;
mod weapons;

use tscript::{NewObject, Result};
use tscript_engines::Dimensions;

use super::call::ok;
use super::{Call, Models, Part};
use crate::paid::{Paid, owns_nothing, spend};
use datablocks::Change;
use kinds::Kind;
pub(super) use kinds::TypeMasks;

/// The natives of the world that need none of its state.
pub(super) const IN_ANY_ENGINE: Models = &[
    ("deleteDataBlocks", |c| {
        let datablocks = c.vm.find("DataBlockGroup").map_or(Ok(Paid::default()), |group| c.members(group))?;
        datablocks.iter().rev().try_for_each(|datablock| c.delete(*datablock)).and(ok(()))
    }),
    ("sfxCreateSource", |c| ok(c.vm.create(NewObject::new("SFXSound"))?)),
];

const IN_SPACE: Part = Part { dimensions: Some(Dimensions::Three), ..Part::EMPTY };

/// The objects of the world, which the other parts act on.
pub(super) const OBJECTS: Part = Part {
    models: &[appearance::MODELS, bodies::MODELS, bots::MODELS, marbles::MODELS, players::MODELS],
    unlisted: &[bodies::UNLISTED, contacts::UNLISTED],
    field_reactions: bodies::FIELD_REACTIONS,
    admit,
    added,
    removed,
    tick: process::tick,
    ..IN_SPACE
};
pub(super) const DATABLOCKS: Part =
    Part { models: &[datablocks::MODELS], field_reactions: datablocks::FIELD_REACTIONS, ..IN_SPACE };
pub(super) const MISSIONS: Part = Part {
    models: &[missions::MODELS],
    field_reactions: missions::FIELD_REACTIONS,
    added: missions::added,
    removed: missions::removed,
    ..IN_SPACE
};
pub(super) const DAMAGE: Part =
    Part { models: &[damage::MODELS], field_reactions: damage::FIELD_REACTIONS, ..IN_SPACE };
pub(super) const IMAGES: Part = Part { models: &[images::MODELS], ..IN_SPACE };
pub(super) const MOUNTING: Part = Part { models: &[mounts::MODELS], ..IN_SPACE };
pub(super) const CONTACTS: Part =
    Part { models: &[contacts::MODELS, triggers::MODELS], field_reactions: triggers::FIELD_REACTIONS, ..IN_SPACE };
pub(super) const SEARCHES: Part = Part { models: &[searches::MODELS], ..IN_SPACE };
pub(super) const CONTROL: Part = Part { models: &[control::MODELS], ..IN_SPACE };

/// The steps for putting an object into the world, or taking it out.
const BODY_STEPS: usize = 48;

owns_nothing!(
    bodies::Body,
    bots::Aim,
    boxes::Bounds,
    contacts::NextLook,
    contacts::Thrown,
    control::Control,
    control::TriggerCounts,
    control::View,
    damage::Vitals,
    datablocks::Datablock,
    datablocks::Placeholder,
    marbles::Marble,
    mounts::Ride,
    players::MissionArea,
    players::OutOfArea,
    process::Turn,
    projectiles::Flight,
    super::geometry::Vector,
    triggers::Area,
    weapons::Slots
);

fn admit(call: &mut Call) -> Result<bool> {
    if !call.vm.is_a(call.this, "SceneObject") {
        return Ok(true);
    }
    spend(call.meter(), BODY_STEPS, 0)?;
    datablocks::admit(call, Kind::of(call, call.this))
}

fn added(call: &mut Call) -> Result<()> {
    let object = call.this;
    if call.vm.is_a(object, "SceneObject") {
        add_body(call)?;
    } else if call.vm.is_a(object, "ShapeBaseImageData") {
        image_states::build(call)?;
    } else if call.vm.is_a(object, "PlayerData") {
        players::prepare_datablock(call)?;
    } else if call.vm.is_a(object, "MissionArea") {
        players::area_set(call)?;
    }
    Ok(())
}

fn add_body(call: &mut Call) -> Result<()> {
    let (object, kind) = (call.this, Kind::of(call, call.this));
    bodies::create(call, kind)?;
    bodies::change(call, object, |body| body.is_added = true)?;
    if kind.is_shape() || matches!(kind, Kind::Trigger | Kind::Projectile) {
        process::enlist(call, object)?;
    }
    datablocks::apply(call)?;
    match kind {
        Kind::Model => read_model(call)?,
        Kind::Projectile => projectiles::launch(call)?,
        Kind::Trigger => {
            triggers::read_polyhedron(call)?;
            call.callback(object, "onAdd", &[object.into()])?;
        }
        _ => {}
    }
    if datablocks::is_told(call, kind, Change::Added) { datablocks::notify(call, "onAdd", &[]) } else { Ok(()) }
}

fn read_model(call: &mut Call) -> Result<()> {
    let bounds = datablocks::shape_bounds(call, call.this)?.unwrap_or_default();
    bodies::change(call, call.this, |body| body.bounds = bounds)
}

fn removed(call: &mut Call) -> Result<()> {
    let (object, body) = (call.this, bodies::own(call));
    if body.is_added {
        spend(call.meter(), BODY_STEPS, 0)?;
        control::steer(call, object, None)?;
        let told = match body.kind {
            Kind::Trigger => call.callback(object, "onRemove", &[object.into()]).map(drop),
            kind if datablocks::is_told(call, kind, Change::Removed) => datablocks::notify(call, "onRemove", &[]),
            _ => Ok(()),
        };
        // The object goes even if its callback has failed, and so must not stay in the world's lists.
        process::delist(call, object)?;
        bodies::change(call, object, |body| body.is_added = false)?;
        told?;
        mounts::unmount(call)?;
        mounts::drop_riders(call)?;
        triggers::removed(call)?;
    }
    control::removed(call)
}
