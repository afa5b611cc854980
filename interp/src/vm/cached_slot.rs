//! The cached path for variables and fields that are stored in a table, which both tiers use. It finds an entry through
//! a position hint and the key cache, so it seldom builds a name. Each function returns `None` for a case that it does
//! not cover, and the caller then falls back to [`places`].

use std::cell::Cell;

use tscript_sim::{Index, Name, Table, Value};

use super::keys::{self, Intent, Lookup};
use super::places::{self, object_number};
use crate::bytecode::{Convert, Owner, Place, Slot};
use crate::runtime::{TableId, World};

/// The memory that is charged for a new variable or field.
const ENTRY_BYTES: usize = 96;

/// A place, and the position in a table at which its instruction found it last.
pub(super) type Site<'p> = (&'p Place, &'p Cell<u32>);

/// The table and the key of a place, which may not have an entry yet.
struct CachedSlot<'w> {
    table: &'w mut Table,
    stem: &'w Name,
    index: Index,
    hint: &'w Cell<u32>,
    may_have_slot: bool,
}

impl<'w> CachedSlot<'w> {
    /// Resolves a place. Returns `None` if the slow path is needed, and `Some(None)` if the name is not interned, so
    /// that no table can have it.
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
                    world.heap.objects.by_number(object)?;
                }
                let Lookup::Line(at) = keys::find(place, intent, slots, world)? else { return Some(None) };
                let line = world.caches.keys.line(at)?;
                (&line.key.stem, line.key.index, &line.hint, matches!(place.owner, Owner::Locals))
            }
        };
        let table = match place.owner {
            Owner::Globals => &mut world.heap.globals,
            Owner::Locals => world.calls.tables.get_mut(world.calls.frames.last()?.table.index())?,
            _ => &mut world.heap.objects.by_number_mut(object)?.fields,
        };
        Some(Some(CachedSlot { table, stem, index, hint, may_have_slot }))
    }

    /// Returns whether a missing entry means that the place has no value. Otherwise the value may be in a slot of the
    /// frame, or in a global that the host has bound.
    #[inline(always)]
    fn is_only_in_table(&self) -> bool {
        !self.may_have_slot && !self.stem.names_a_builtin_field()
    }
}

#[inline(always)]
fn is_variable(place: &Place) -> bool {
    matches!(place.owner, Owner::Globals | Owner::Locals)
}

/// Returns the value of a place, if it has one.
pub(super) fn value_mut<'w>(place: &'w Place, slots: &[Value], world: &'w mut World) -> Option<&'w mut Value> {
    let cached = CachedSlot::of((place, place.stem.hint()), Intent::Read, slots, world)??;
    cached.table.at_mut(cached.stem, cached.index, cached.hint)
}

/// Reads a place into `dst`.
#[inline(always)]
pub(super) fn get(site: Site, dst: Slot, convert: Convert, slots: &mut [Value], world: &mut World) -> Option<()> {
    const EMPTY: &Value = &Value::EMPTY;
    let rules = &world.rules.numbers;
    let cached = CachedSlot::of(site, Intent::Read, slots, world)?;
    let value = match cached.as_ref().and_then(|cached| cached.table.at(cached.stem, cached.index, cached.hint)) {
        Some(value) => value,
        None if convert == Convert::Existing => return None,
        None if cached.as_ref().is_none_or(CachedSlot::is_only_in_table) => EMPTY,
        None => return None,
    };
    convert.store(value, &mut slots[dst], rules);
    Some(())
}

/// Writes a value to a place.
#[inline(always)]
pub(super) fn set(site: Site, value: &Value, convert: Convert, slots: &[Value], world: &mut World) -> Option<()> {
    let rules = &world.rules.numbers;
    // Empty text removes a field, and a missing variable may not be copied. Both are left to the slow path.
    if value.is_empty() && (!is_variable(site.0) || convert == Convert::Existing && !value.is_set()) {
        return None;
    }
    change(site, slots, world, |old| convert.store(value, old, rules))
}

/// Updates the value of a place in place. A new entry starts as empty text. `how` must not leave a field empty.
#[inline(always)]
pub(super) fn change(site: Site, slots: &[Value], world: &mut World, how: impl Fn(&mut Value)) -> Option<()> {
    let has_table = !matches!(site.0.owner, Owner::Locals) || world.calls.frames.last()?.table != TableId::NONE;
    let cached = CachedSlot::of(site, Intent::Write, slots, world)??;
    if let Some(old) = cached.table.at_mut(cached.stem, cached.index, cached.hint) {
        how(old);
    } else if has_table && cached.is_only_in_table() && !cached.stem.is_provisional() {
        let mut new = Value::EMPTY;
        how(&mut new);
        cached.table.put(cached.stem, cached.index, cached.hint, new);
        world.meter().charge_memory(ENTRY_BYTES);
    } else {
        return None;
    }
    Some(())
}
