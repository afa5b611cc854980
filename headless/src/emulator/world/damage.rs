//! Damage, repair and energy.

use tscript::{Object, Result, Value};

use super::bodies::{self, Body};
use super::{datablocks, mounts, process, searches};
use crate::emulator::call::ok;
use crate::emulator::part::FieldReactions;
use crate::emulator::{Call, Models};
use crate::paid::spend;

pub(super) const MODELS: Models = &[
    ("ShapeBase::applyDamage", |c| match c.arg(0).as_f32() {
        amount if amount > 0.0 => set_level(c, own(c).damage + amount).and(ok(())),
        _ => ok(()),
    }),
    ("ShapeBase::setDamageLevel", |c| set_level(c, c.arg(0).as_f32()).and(ok(()))),
    ("ShapeBase::getDamageLevel", |c| ok(own(c).damage)),
    ("ShapeBase::getDamagePercent", |c| ok(own(c).damage / setting(c, c.this, "maxDamage"))),
    ("ShapeBase::getMaxDamage", |c| ok(setting(c, c.this, "maxDamage"))),
    ("ShapeBase::setDamageState", |c| {
        let name = c.arg(0);
        let state = STATES.into_iter().find(|state| state.name().as_bytes().eq_ignore_ascii_case(&name.as_bytes()));
        state.map_or(ok(false), |state| set_state(c, state).and(ok(true)))
    }),
    ("ShapeBase::getDamageState", |c| ok(own(c).state.name())),
    ("ShapeBase::isEnabled", |c| ok(is_enabled(c, c.this))),
    ("ShapeBase::isDisabled", |c| ok(!is_enabled(c, c.this))),
    ("ShapeBase::isDestroyed", |c| ok(own(c).state == DamageState::Destroyed)),
    ("ShapeBase::applyRepair", |c| {
        set(c, |own, amount| own.repair_reserve = (own.repair_reserve + amount.max(0.0)).min(own.damage))
    }),
    ("ShapeBase::setRepairRate", |c| set(c, |own, rate| own.repair_rate = rate.max(0.0))),
    ("ShapeBase::getRepairRate", |c| ok(own(c).repair_rate)),
    ("ShapeBase::setRechargeRate", |c| set(c, |own, rate| own.recharge_rate = rate)),
    ("ShapeBase::getRechargeRate", |c| ok(own(c).recharge_rate)),
    ("ShapeBase::setEnergyLevel", |c| set_energy(c, c.arg(0).as_f32()).and(ok(()))),
    ("ShapeBase::getEnergyLevel", |c| ok(energy(c)?)),
    ("ShapeBase::getEnergyPercent", |c| {
        let most = setting(c, supplier(c)?, "maxEnergy");
        ok(if most > 0.0 { energy(c)? / most } else { 0.0 })
    }),
    ("ShapeBase::setDamageFlash", |c| set(c, |own, level| own.flash = level.clamp(0.0, 1.0))),
    ("ShapeBase::getDamageFlash", |c| ok(own(c).flash)),
    ("ShapeBase::setWhiteOut", |c| set(c, |own, level| own.white_out = level.clamp(0.0, 1.5))),
    ("ShapeBase::getWhiteOut", |c| ok(own(c).white_out)),
];

/// A sleeping shape may have work again when its limits change.
pub(super) const FIELD_REACTIONS: FieldReactions = &[
    ("ShapeBaseData", "maxDamage", searches::wake_all),
    ("ShapeBaseData", "maxEnergy", searches::wake_all),
    ("ShapeBaseData", "repairRate", searches::wake_all),
    ("ShapeBaseData", "isInvincible", searches::wake_all),
    ("ShapeBaseImageData", "minEnergy", searches::wake_all),
];

const FLASH_FADE_PER_TICK: f32 = 0.02;
const WHITE_OUT_FADE_PER_TICK: f32 = 0.007;

#[derive(Clone, Copy, Default, PartialEq)]
enum DamageState {
    #[default]
    Enabled,
    Disabled,
    Destroyed,
}

const STATES: [DamageState; 3] = [DamageState::Enabled, DamageState::Disabled, DamageState::Destroyed];

impl DamageState {
    fn name(self) -> &'static str {
        match self {
            Self::Enabled => "Enabled",
            Self::Disabled => "Disabled",
            Self::Destroyed => "Destroyed",
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Vitals {
    state: DamageState,
    damage: f32,
    /// The damage that heals in each tick.
    repair_rate: f32,
    /// The damage that is still to heal, at the rate of the datablock.
    repair_reserve: f32,
    energy: f32,
    recharge_rate: f32,
    flash: f32,
    white_out: f32,
}

fn own(call: &Call) -> Vitals {
    call.get(call.this)
}

pub(super) fn is_enabled(call: &Call, object: Object) -> bool {
    call.get::<Vitals>(object).state == DamageState::Enabled
}

fn setting(call: &Call, object: Object, name: &str) -> f32 {
    datablocks::field(call, object, name).as_f32()
}

fn is_invincible(call: &Call) -> bool {
    datablocks::field(call, call.this, "isInvincible").as_bool()
}

/// Limits a level to the range from 0 to `most`. What is no number becomes 0.
fn limited(level: f32, most: f32) -> f32 {
    level.max(0.0).min(most)
}

fn change(call: &mut Call, work: impl FnOnce(&mut Vitals)) -> Result<()> {
    // Riders may draw on the energy.
    if process::update(call, call.this, work)? { mounts::wake_riders(call, call.this) } else { Ok(()) }
}

/// Runs a setter whose argument is a number.
fn set(call: &mut Call, work: fn(&mut Vitals, f32)) -> Result<Value> {
    let number = Some(call.arg(0).as_f32()).filter(|number| !number.is_nan()).unwrap_or(0.0);
    change(call, |own| work(own, number)).and(ok(()))
}

/// Gives a shape with a new datablock no damage and no energy, without a callback. The rates stay.
pub(super) fn reset(call: &mut Call) -> Result<()> {
    change(call, |own| {
        *own = Vitals { state: DamageState::Enabled, damage: 0.0, repair_reserve: 0.0, energy: 0.0, ..*own }
    })?;
    sort_player(call)
}

fn set_level(call: &mut Call, level: f32) -> Result<()> {
    let (old, new) = (own(call).damage, limited(level, setting(call, call.this, "maxDamage")));
    if new == old || is_invincible(call) {
        return Ok(());
    }
    change(call, |own| own.damage = new)?;
    report_damage(call, old)
}

fn report_damage(call: &mut Call, old: f32) -> Result<()> {
    follow_damage(call)?;
    datablocks::notify(call, "onDamage", &[(own(call).damage - old).into()])
}

/// A player is disabled exactly while its damage is full. Other shapes leave their state to the scripts.
fn follow_damage(call: &mut Call) -> Result<()> {
    if !bodies::own(call).kind.is_player() || datablocks::of(call, call.this).is_none() {
        return Ok(());
    }
    let is_dead = own(call).damage >= setting(call, call.this, "maxDamage");
    set_state(call, if is_dead { DamageState::Disabled } else { DamageState::Enabled })
}

fn set_state(call: &mut Call, new: DamageState) -> Result<()> {
    let old = own(call).state;
    if new == old {
        return Ok(());
    }
    if (old, new) == (DamageState::Enabled, DamageState::Destroyed) {
        set_state(call, DamageState::Disabled)?;
        // The callback may have destroyed the shape already.
        if own(call).state == new {
            return Ok(());
        }
    }
    change(call, |own| {
        own.state = new;
        if new != DamageState::Enabled {
            (own.repair_reserve, own.energy) = (0.0, 0.0);
        }
    })?;
    if (old, new) != (DamageState::Destroyed, DamageState::Disabled) {
        datablocks::notify(call, &format!("on{}", new.name()), &[old.name().into()])?;
    }
    sort_player(call)?;
    follow_damage(call)
}

/// Gives a player the type of the living or of the dead.
fn sort_player(call: &mut Call) -> Result<()> {
    let masks = &call.emulator.type_masks;
    let now = if is_enabled(call, call.this) { masks.player } else { masks.corpse };
    let sort = |body: &mut Body| body.mask = body.mask & !(masks.player | masks.corpse) | now;
    if bodies::own(call).kind.is_player() { bodies::change(call, call.this, sort) } else { Ok(()) }
}

fn inherits_energy(call: &Call, object: Object) -> bool {
    datablocks::field(call, object, "inheritEnergyFromMount").as_bool()
}

/// Returns the shape whose energy `this` uses.
fn supplier(call: &Call) -> Result<Object> {
    let mut supplier = call.this;
    while let Some(carrier) = mounts::carrier(call, supplier)
        && inherits_energy(call, supplier)
        && call.get::<Body>(carrier).kind.is_shape()
    {
        spend(call.meter(), 1, 0)?;
        supplier = carrier;
    }
    Ok(supplier)
}

pub(super) fn energy(call: &Call) -> Result<f32> {
    Ok(call.get::<Vitals>(supplier(call)?).energy)
}

pub(super) fn set_energy(call: &mut Call, level: f32) -> Result<()> {
    let supplier = supplier(call)?;
    let level = limited(level, setting(call, supplier, "maxEnergy"));
    if is_enabled(call, supplier) { change(&mut call.on(supplier), |own| own.energy = level) } else { Ok(()) }
}

pub(super) fn tick(call: &mut Call) -> Result<()> {
    let (object, old) = (call.this, own(call));
    if old == Vitals::default() {
        return Ok(());
    }
    let mut new = old;
    if old.state == DamageState::Enabled && !inherits_energy(call, object) {
        new.energy = limited(old.energy + old.recharge_rate, setting(call, object, "maxEnergy"));
    }
    if old.damage > 0.0 && !is_invincible(call) {
        let healed = limited(old.damage - old.repair_rate, setting(call, object, "maxDamage"));
        let reserve = old.repair_reserve.min(healed);
        let paid = if reserve > 0.0 { setting(call, object, "repairRate").min(reserve) } else { 0.0 };
        (new.damage, new.repair_reserve) = (healed - paid, reserve - paid);
    }
    new.flash = (old.flash - FLASH_FADE_PER_TICK).max(0.0);
    new.white_out = (old.white_out - WHITE_OUT_FADE_PER_TICK).max(0.0);
    change(call, |own| *own = new)?;
    if new.damage == old.damage { Ok(()) } else { report_damage(call, old.damage) }
}
