//! Projectiles. They stay where they were fired until their lifetime ends, and hit only what a test makes them touch.

use tscript::{Object, Result};

use super::bodies::{self, Body};
use super::{datablocks, process};
use crate::emulator::Call;
use crate::emulator::geometry::{Transform, Vector};
use crate::emulator::part::ModelPart;
use crate::emulator::ticks::TICK_MS;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Flight {
    /// The ticks since the projectile was fired.
    age: i32,
    has_exploded: bool,
}

pub(super) fn launch(call: &mut Call) -> Result<()> {
    let position = Vector::of(&call.vm.field(call.this, "initialPosition"));
    bodies::put(call, call.this, Transform { position, ..Transform::default() })?;
    match call.vm.object(call.vm.field(call.this, "sourceObject").as_i32() as u32) {
        Some(source) => process::follow(call, call.this, source),
        None => Ok(()),
    }
}

/// Reads a time of the datablock in ticks. Tribes 2 has the same names with `MS` after them.
fn ticks(call: &Call, name: &str) -> i32 {
    let times = [name, &format!("{name}MS")].map(|name| datablocks::field(call, call.this, name));
    times.iter().find(|time| !time.is_empty()).map_or(0, |time| time.as_i32() / TICK_MS as i32)
}

pub(super) fn tick(call: &mut Call) -> Result<()> {
    if !call.emulator.models(ModelPart::Projectiles) {
        return Ok(());
    }
    process::update(call, call.this, |flight: &mut Flight| flight.age += 1)?;
    if call.get::<Flight>(call.this).age >= ticks(call, "lifetime") { call.delete(call.this) } else { Ok(()) }
}

/// Makes `this` hit the middle of a target, and explode if it is armed. Returns false if it has exploded before.
pub(super) fn hit(call: &mut Call, target: Object) -> Result<bool> {
    let (flight, own) = (call.get::<Flight>(call.this), bodies::own(call).transform);
    if flight.has_exploded {
        return Ok(false);
    }
    let position = call.get::<Body>(target).world_box().center();
    let normal = Some((own.position - position).unit()).filter(|normal| *normal != Vector::ZERO).unwrap_or(Vector::UP);
    let is_armed = ticks(call, "armingDelay") == 0 || flight.age > ticks(call, "armingDelay");
    call.change_own(|flight: &mut Flight| flight.has_exploded = is_armed)?;
    bodies::put(call, call.this, Transform { position, ..own })?;
    let fade = 1;
    datablocks::notify(call, "onCollision", &[target.into(), fade.into(), position.into(), normal.into()])?;
    if is_armed {
        datablocks::notify(call, "onExplode", &[position.into(), fade.into()])?;
    }
    Ok(true)
}
