//! The cached path for variables and fields that are stored in a table, which both tiers use. It finds an entry through
//! a position hint and the key cache, so it seldom builds a name. Each function returns `None` for a case that it does
//! not cover, and the caller then falls back to [`places`].

use std::cell::Cell;

use tscript_sim::{Index, Key, Meter, Name, Table, Value};

use super::keys::{self, Intent};
use super::places::{self, object_number};
use crate::bytecode::{Convert, Owner, Place};
use crate::runtime::{Frame, World};

/// The memory that is charged for a new variable or field.
const ENTRY_BYTES: usize = 96;

/// A place, and the position in a table at which its instruction found it last.
pub(super) type Site<'p> = (&'p Place, &'p Cell<u32>);

/// The table and the key of a place, which may not have an entry yet.
pub(super) struct CachedSlot<'w> {
    pub(super) table: &'w mut Table,
    pub(super) stem: &'w Name,
    pub(super) index: Index,
    pub(super) hint: &'w Cell<u32>,
    /// The frame, if the name may be that of one of its slots.
    pub(super) frame: Option<&'w Frame>,
    pub(super) meter: &'w Meter,
}

impl<'w> CachedSlot<'w> {
    /// Resolves a place. Returns `None` if the slow path is needed, and `Some(None)` if the name is not interned, so
    /// that no table can have it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn of(
        (place, hint): Site<'w>,
        intent: Intent,
        slots: &[Value],
        world: &'w mut World,
    ) -> Option<Option<CachedSlot<'w>>> {
        let object = match place.owner {
            _ if world.is_plain() => return None,
            Owner::Globals | Owner::Locals => None,
            Owner::Object(slot) => Some(object_number(&slots[slot], world)?),
            Owner::Named(ref name) => Some(name.object()?.get()),
            Owner::Declared => return None,
        };
        if let Some(id) = object
            && !place.name.is_dynamic_in(world.heap.objects.by_number(id)?.class)
        {
            return None;
        }
        let is_local = matches!(place.owner, Owner::Locals);
        if is_local && intent == Intent::Write {
            world.calls.own_table(world.calls.frames.len().checked_sub(1)?);
        }
        let ((stem, index, hint), may_have_slot) = match places::index(place, slots, world) {
            Some(index) => ((&place.stem, index, hint), place.may_have_slot),
            None => {
                let Some(key) = keys::find(place, intent, slots, world)? else { return Some(None) };
                let key = &*world.caches.keys.latest.insert(key);
                ((&key.stem, key.index, key.stem.hint()), is_local)
            }
        };
        let frame = world.calls.frames.last()?;
        let table = match object {
            Some(id) => &mut world.heap.objects.by_number_mut(id)?.fields,
            None if is_local => world.calls.tables.get_mut(frame.table.index())?,
            None => &mut world.heap.globals,
        };
        let (frame, meter) = (may_have_slot.then_some(frame), &world.budget.meter);
        Some(Some(CachedSlot { table, stem, index, hint, frame, meter }))
    }

    /// Returns the value, which is unset if there is no entry. `cached` is `None` if no table can have one.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn read(cached: Option<Self>) -> Option<&'w Value> {
        const UNSET: &Value = &Value::Unset;
        let Some(CachedSlot { table, stem, index, hint, frame, .. }) = cached else { return Some(UNSET) };
        match table.at(stem, index, hint) {
            None => is_only_in_table(stem, index, frame).then_some(UNSET),
            found => found,
        }
    }

    /// Updates the value in place. A new entry starts as empty text. `how` must not leave a field empty.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn change(self, how: impl Fn(&mut Value)) -> Option<()> {
        if let Some(old) = self.table.at_mut(self.stem, self.index, self.hint) {
            how(old);
        } else if is_only_in_table(self.stem, self.index, self.frame) && !self.stem.is_provisional() {
            let mut new = Value::EMPTY;
            how(&mut new);
            self.table.put(self.stem, self.index, self.hint, new);
            self.meter.charge_memory(ENTRY_BYTES);
        } else {
            return None;
        }
        Some(())
    }

    /// Removes a field, as assigning empty text does.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn remove(self) -> Option<()> {
        (!self.stem.is_provisional()).then(|| self.table.remove(&Key { stem: self.stem.clone(), index: self.index }))
    }
}

/// Returns whether a missing entry means that the place has no value. Otherwise the value may be in a slot of the
/// frame, or in a global that the host has bound.
#[inline(always)]
fn is_only_in_table(stem: &Name, index: Index, frame: Option<&Frame>) -> bool {
    !stem.is_bound() && frame.is_none_or(|frame| frame.code.locals.slot(&Key { stem: stem.clone(), index }).is_none())
}

/// Returns the value of a place, if it has one.
pub(super) fn value_mut<'w>(place: &'w Place, slots: &[Value], world: &'w mut World) -> Option<&'w mut Value> {
    let cached = CachedSlot::of((place, place.stem.hint()), Intent::Read, slots, world)??;
    cached.table.at_mut(cached.stem, cached.index, cached.hint)
}

/// Returns the value of a place, which is unset if it has none.
#[inline(always)]
pub(super) fn get<'w>(site: Site<'w>, slots: &[Value], world: &'w mut World) -> Option<&'w Value> {
    CachedSlot::read(CachedSlot::of(site, Intent::Read, slots, world)?)
}

/// Writes a value to a place.
#[inline(always)]
pub(super) fn set(site: Site, value: &Value, convert: Convert, slots: &[Value], world: &mut World) -> Option<()> {
    let rules = &world.rules.numbers;
    // A missing variable may not be copied, which is left to the slow path.
    if convert == Convert::Existing && !value.is_set() {
        return None;
    }
    let cached = CachedSlot::of(site, Intent::Write, slots, world)??;
    match site.0.owner {
        Owner::Object(_) | Owner::Named(_) if value.is_empty() => cached.remove(),
        _ => cached.change(|old| convert.store(value, old, rules)),
    }
}

/// Updates the value of a place in place, as [`CachedSlot::change`] does.
#[inline(always)]
pub(super) fn change(site: Site, slots: &[Value], world: &mut World, how: impl Fn(&mut Value)) -> Option<()> {
    CachedSlot::of(site, Intent::Write, slots, world)??.change(how)
}
