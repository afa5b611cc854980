//! Reaching variables and fields that a table holds, seldom building their names. Each function
//! gives `None` where that will not do, and [`places`] must.

use std::cell::Cell;

use tscript_sim::{Index, Name, Table, Value};

use super::keys::{self, Intent, Lookup};
use super::places::{self, object_number};
use crate::bytecode::{Convert, Owner, Place, Slot};
use crate::world::{TableId, World};

/// What a new variable or field is charged.
const ENTRY_BYTES: usize = 96;

/// Where any place is, or would be.
struct Spot<'w> {
    table: &'w mut Table,
    stem: &'w Name,
    index: Index,
    hint: &'w Cell<u32>,
    may_have_slot: bool,
}

impl<'w> Spot<'w> {
    /// The inner `None` is for a name that nothing has.
    #[inline(always)]
    fn of(place: &'w Place, intent: Intent, slots: &[Value], world: &'w mut World) -> Option<Option<Spot<'w>>> {
        let object = match place.owner {
            _ if world.plain => return None,
            Owner::Globals | Owner::Locals => 0,
            _ if place.name.names_a_builtin_field() => return None,
            Owner::Object(slot) => object_number(&slots[slot], world)?,
            Owner::Named(ref name) => name.object()?.get(),
            Owner::Declared => return None,
        };
        let (stem, index, hint, may_have_slot) = match places::index(place, slots, world) {
            Some(index) => (&place.stem, index, &place.hint, place.may_have_slot),
            None => {
                if !is_variable(place) {
                    world.objects.numbered(object)?;
                }
                let Lookup::Line(at) = keys::find(place, intent, slots, world)? else { return Some(None) };
                let line = world.keys.line(at)?;
                (&line.key.stem, line.key.index, &line.hint, matches!(place.owner, Owner::Locals))
            }
        };
        let table = match place.owner {
            Owner::Globals => &mut world.globals,
            Owner::Locals => world.tables.get_mut(world.frames.last()?.table.index())?,
            _ => &mut world.objects.numbered_mut(object)?.fields,
        };
        Some(Some(Spot { table, stem, index, hint, may_have_slot }))
    }

    /// Whether a value that the table lacks is nowhere else: not in a slot, and not the host's.
    #[inline(always)]
    fn is_only_home(&self) -> bool {
        !self.may_have_slot && !self.stem.names_a_builtin_field()
    }
}

#[inline(always)]
fn is_variable(place: &Place) -> bool {
    matches!(place.owner, Owner::Globals | Owner::Locals)
}

/// The value of a place that has one.
pub(super) fn value_mut<'w>(place: &'w Place, slots: &[Value], world: &'w mut World) -> Option<&'w mut Value> {
    let spot = Spot::of(place, Intent::Read, slots, world)??;
    spot.table.at_mut(spot.stem, spot.index, spot.hint)
}

#[inline(always)]
pub(super) fn get(place: &Place, dst: Slot, convert: Convert, slots: &mut [Value], world: &mut World) -> Option<()> {
    const EMPTY: &Value = &Value::EMPTY;
    let rules = &world.rules.numbers;
    let spot = Spot::of(place, Intent::Read, slots, world)?;
    let value = match spot.as_ref().and_then(|spot| spot.table.at(spot.stem, spot.index, spot.hint)) {
        Some(value) => value,
        None if spot.as_ref().is_none_or(Spot::is_only_home) => EMPTY,
        None => return None,
    };
    convert.store(value, &mut slots[dst], rules);
    Some(())
}

#[inline(always)]
pub(super) fn set(place: &Place, value: &Value, convert: Convert, slots: &[Value], world: &mut World) -> Option<()> {
    let rules = &world.rules.numbers;
    // Empty text removes a field.
    if value.is_empty() && !is_variable(place) {
        return None;
    }
    change(place, slots, world, |old| convert.store(value, old, rules))
}

/// Changes the value of a place, which is empty if it is new. A field must not be left empty.
#[inline(always)]
pub(super) fn change(place: &Place, slots: &[Value], world: &mut World, how: impl Fn(&mut Value)) -> Option<()> {
    let has_table = !matches!(place.owner, Owner::Locals) || world.frames.last()?.table != TableId::NONE;
    let spot = Spot::of(place, Intent::Write, slots, world)??;
    if let Some(old) = spot.table.at_mut(spot.stem, spot.index, spot.hint) {
        how(old);
    } else if has_table && spot.is_only_home() {
        let mut new = Value::EMPTY;
        how(&mut new);
        spot.table.put(spot.stem, spot.index, spot.hint, new);
        world.charge(ENTRY_BYTES);
    } else {
        return None;
    }
    Some(())
}
