//! Reaching variables and fields that a table holds, seldom building their names. Each function
//! gives `None` where that will not do, and [`places`] must.

use std::cell::Cell;

use tscript_sim::{Index, Name, Table, Value};

use super::keys::{self, Intent, Lookup};
use super::places::{self, object_number};
use crate::bytecode::{Convert, Owner, Place, Slot};
use crate::runtime::{TableId, World};

/// What a new variable or field is charged.
const ENTRY_BYTES: usize = 96;

/// A place, and the position in a table at which its instruction found it last.
pub(super) type Site<'p> = (&'p Place, &'p Cell<u32>);

/// Where any place is, or would be.
struct CachedSlot<'w> {
    table: &'w mut Table,
    stem: &'w Name,
    index: Index,
    hint: &'w Cell<u32>,
    may_have_slot: bool,
}

impl<'w> CachedSlot<'w> {
    /// The inner `None` is for a name that nothing has.
    #[inline(always)]
    fn of(
        (place, hint): Site<'w>,
        intent: Intent,
        slots: &[Value],
        world: &'w mut World,
    ) -> Option<Option<CachedSlot<'w>>> {
        let object = match place.owner {
            _ if world.is_plain() => return None,
            Owner::Globals | Owner::Locals => 0,
            _ if place.name.names_a_builtin_field() => return None,
            Owner::Object(slot) => object_number(&slots[slot], world)?,
            Owner::Named(ref name) => name.object()?.get(),
            Owner::Declared => return None,
        };
        let (stem, index, hint, may_have_slot) = match places::index(place, slots, world) {
            Some(index) => (&place.stem, index, hint, place.may_have_slot),
            None => {
                if !is_variable(place) {
                    world.heap.objects.numbered(object)?;
                }
                let Lookup::Line(at) = keys::find(place, intent, slots, world)? else { return Some(None) };
                let line = world.caches.keys.line(at)?;
                (&line.key.stem, line.key.index, &line.hint, matches!(place.owner, Owner::Locals))
            }
        };
        let table = match place.owner {
            Owner::Globals => &mut world.heap.globals,
            Owner::Locals => world.calls.tables.get_mut(world.calls.frames.last()?.table.index())?,
            _ => &mut world.heap.objects.numbered_mut(object)?.fields,
        };
        Some(Some(CachedSlot { table, stem, index, hint, may_have_slot }))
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
    let cached = CachedSlot::of((place, place.stem.hint()), Intent::Read, slots, world)??;
    cached.table.at_mut(cached.stem, cached.index, cached.hint)
}

#[inline(always)]
pub(super) fn get(site: Site, dst: Slot, convert: Convert, slots: &mut [Value], world: &mut World) -> Option<()> {
    const EMPTY: &Value = &Value::EMPTY;
    let rules = &world.rules.numbers;
    let cached = CachedSlot::of(site, Intent::Read, slots, world)?;
    let value = match cached.as_ref().and_then(|cached| cached.table.at(cached.stem, cached.index, cached.hint)) {
        Some(value) => value,
        None if cached.as_ref().is_none_or(CachedSlot::is_only_home) => EMPTY,
        None => return None,
    };
    convert.store(value, &mut slots[dst], rules);
    Some(())
}

#[inline(always)]
pub(super) fn set(site: Site, value: &Value, convert: Convert, slots: &[Value], world: &mut World) -> Option<()> {
    let rules = &world.rules.numbers;
    // Empty text removes a field.
    if value.is_empty() && !is_variable(site.0) {
        return None;
    }
    change(site, slots, world, |old| convert.store(value, old, rules))
}

/// Changes the value of a place, which is empty if it is new. A field must not be left empty.
#[inline(always)]
pub(super) fn change(site: Site, slots: &[Value], world: &mut World, how: impl Fn(&mut Value)) -> Option<()> {
    let has_table = !matches!(site.0.owner, Owner::Locals) || world.calls.frames.last()?.table != TableId::NONE;
    let cached = CachedSlot::of(site, Intent::Write, slots, world)??;
    if let Some(old) = cached.table.at_mut(cached.stem, cached.index, cached.hint) {
        how(old);
    } else if has_table && cached.is_only_home() && !cached.stem.is_provisional() {
        let mut new = Value::EMPTY;
        how(&mut new);
        cached.table.put(cached.stem, cached.index, cached.hint, new);
        world.budget.charge(ENTRY_BYTES);
    } else {
        return None;
    }
    Some(())
}
