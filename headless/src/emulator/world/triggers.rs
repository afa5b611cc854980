//! Triggers, and the objects that are in them.

use tscript::{Object, Result, Value};

use super::bodies::{self, Body};
use super::boxes::{Bounds, Volume};
use super::{contacts, datablocks, process};
use crate::emulator::call::{count, id_or, ok};
use crate::emulator::geometry::Vector;
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::part::FieldReactions;
use crate::emulator::ticks::TICK_MS;
use crate::emulator::{Call, Models, scan};
use crate::paid::{heap_size, spend};

pub(super) const MODELS: Models = &[
    ("Trigger::getNumObjects", |c| count(member_count(c))),
    ("Trigger::getObject", |c| id_or(c.own(|members: &Members| members.0.get(c.index(0)?).copied()), -1)),
    // The callbacks of Torque Game Engine have these defaults, which tell the other members of the trigger's group.
    ("TriggerData::onEnterTrigger", |c| tell_group(c, "onTrigger", &[true.into()])),
    ("TriggerData::onTickTrigger", |c| tell_group(c, "onTriggerTick", &[])),
    ("TriggerData::onLeaveTrigger", |c| match c.object(0).map(|trigger| member_count(&c.on(trigger))) {
        Some(0) => tell_group(c, "onTrigger", &[false.into()]),
        _ => ok(()),
    }),
];

pub(super) const FIELD_REACTIONS: FieldReactions = &[("Trigger", "polyhedron", read_polyhedron)];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Area {
    /// The polyhedron in the trigger's own space. Nothing enters a trigger without one.
    volume: Option<Volume>,
    /// The milliseconds with members since the trigger last looked for leavers.
    waited: u32,
}

/// The objects in a trigger, in the order in which they entered.
#[derive(Default)]
struct Members(IndexedList<Object>);

/// The triggers that an object is in.
#[derive(Default)]
struct Entered(IndexedList<Object>);

heap_size!(Members(_), Entered(_));

pub(super) fn read_polyhedron(call: &mut Call) -> Result<()> {
    let mut numbers = [[0.0; 3]; 4];
    let is_whole = scan::floats(&call.vm.field(call.this, "polyhedron").as_bytes(), numbers.as_flattened_mut()) == 12;
    let [corner, edges @ ..] = numbers.map(Vector);
    let volume = is_whole.then(|| Volume::from_corner(corner, edges));
    call.change_own(|area: &mut Area| area.volume = volume)?;
    bodies::change(call, call.this, |body| body.bounds = volume.map_or(Bounds::UNIT, Volume::bounds))?;
    contacts::moved(call, call.this, &bodies::own(call))
}

fn member_count(call: &Call) -> usize {
    call.own(|members: &Members| members.0.len())
}

/// Returns whether any part of an object's box is in the trigger `this`.
pub(super) fn overlaps(call: &Call, object: Object) -> bool {
    let (trigger, volume) = (bodies::own(call), call.get::<Area>(call.this).volume);
    volume.is_some_and(|own| own.placed(trigger.transform, trigger.scale).overlaps(call.get::<Body>(object).volume()))
}

/// Makes an object a member of the trigger `this`. Returns false if it is one already, or cannot be one.
pub(super) fn enter(call: &mut Call, object: Object) -> Result<bool> {
    let (trigger, is_member) = (call.this, call.own(|members: &Members| members.0.find(Key::of(object)).is_some()));
    let is_on_server =
        datablocks::of(call, trigger).is_some() && !datablocks::field(call, trigger, "clientSide").as_bool();
    if is_member || !is_on_server || [trigger, object].iter().any(|each| !call.get::<Body>(*each).is_added) {
        return Ok(false);
    }
    call.change_own(|members: &mut Members| members.0.push(object, &[Key::of(object)]))?;
    call.change(object, |entered: &mut Entered| entered.0.push(trigger, &[Key::of(trigger)]))?;
    process::wake(call, trigger)?;
    run_command(call, "enterCommand", Some(object))?;
    datablocks::notify(call, "onEnterTrigger", &[object.into()]).and(Ok(true))
}

/// Ends a membership, and returns whether there was one.
fn part(call: &Call, trigger: Object, object: Object) -> Result<bool> {
    call.change(object, |entered: &mut Entered| entered.0.remove(call.meter(), Key::of(trigger)))??;
    Ok(call.change(trigger, |members: &mut Members| members.0.remove(call.meter(), Key::of(object)))??.is_some())
}

/// Takes an object that is being deleted out of its triggers, or empties a trigger that is being deleted.
pub(super) fn removed(call: &mut Call) -> Result<()> {
    let object = call.this;
    for &member in call.own(|members: &Members| members.0.copied(call.meter()))?.iter().rev() {
        part(call, object, member)?;
    }
    for &trigger in call.own(|entered: &Entered| entered.0.copied(call.meter()))?.iter().rev() {
        if part(call, trigger, object)? {
            datablocks::notify(&mut call.on(trigger), "onLeaveTrigger", &[object.into()])?;
        }
    }
    Ok(())
}

/// Calls a method of each object in the group of the trigger that is the first argument.
fn tell_group(call: &mut Call, callback: &str, args: &[Value]) -> Result<Value> {
    let Some((trigger, group)) = call.object(0).and_then(|trigger| Some((trigger, call.vm.group(trigger)?))) else {
        return ok(());
    };
    let args = [&[trigger.into()], args].concat();
    call.members(group)?.iter().try_for_each(|member| call.callback(*member, callback, &args).map(drop)).and(ok(()))
}

/// Runs the code in one of the fields that Torque3D's triggers have.
fn run_command(call: &mut Call, field: &str, object: Option<Object>) -> Result<()> {
    let command = call.vm.field(call.this, field);
    if command.is_empty() || call.emulator.stock.field("Trigger", field).is_none() {
        return Ok(());
    }
    let start = object.map(|object| format!("%obj = {object};")).unwrap_or_default();
    let _copy = call.meter().reserve(command.as_bytes().len())?;
    call.vm.call("eval", (Value::from([start.as_bytes(), &command.as_bytes()].concat()),)).map(drop)
}

pub(super) fn tick(call: &mut Call) -> Result<()> {
    let trigger = call.this;
    if member_count(call) == 0 {
        return Ok(());
    }
    let period = datablocks::field(call, trigger, "tickPeriodMS").as_i32() as u32;
    let is_due = call.get::<Area>(trigger).waited > period;
    call.change_own(|area: &mut Area| area.waited = if is_due { 0 } else { area.waited.saturating_add(TICK_MS) })?;
    process::wake(call, trigger)?;
    if !is_due {
        return Ok(());
    }
    for &member in call.own(|members: &Members| members.0.copied(call.meter()))?.iter().rev() {
        spend(call.meter(), 1, 0)?;
        if !overlaps(call, member) && part(call, trigger, member)? {
            run_command(call, "leaveCommand", Some(member))?;
            datablocks::notify(call, "onLeaveTrigger", &[member.into()])?;
        }
    }
    run_command(call, "tickCommand", None)?;
    if member_count(call) > 0 { datablocks::notify(call, "onTickTrigger", &[]) } else { Ok(()) }
}
