//! Lookups in the [`KeyCache`], so that an element such as `$a[%name]` seldom has to build its name.

use tscript_sim::{Key, Value};

use super::places;
use crate::bytecode::Place;
use crate::runtime::{KeyCache, KeyLine, SPARE_LINE, World};

/// The [identity](Value::identity) of each index of a place.
type IndexIdentities = [u128; KeyCache::MAX_INDICES];

/// The purpose of a lookup. Only a write interns a name, because the first spelling of a name is the one that stays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intent {
    Read,
    Write,
}

pub(super) enum Lookup {
    /// The index of the cache line that holds the key.
    Line(usize),
    /// The stem is not interned, so no table can have the key.
    Unknown,
}

/// Finds a place's key. Returns `None` if its name would exceed the limit on strings.
#[inline(always)]
pub(super) fn find(place: &Place, intent: Intent, slots: &[Value], world: &mut World) -> Option<Lookup> {
    let mut indices = [u128::MAX; KeyCache::MAX_INDICES];
    let at = identify(place, slots, &mut indices).unwrap_or(SPARE_LINE);
    match world.caches.keys.line(at) {
        Some(line) if line.name == place.name && same(&line.indices, &indices) && at != SPARE_LINE => {
            Some(Lookup::Line(at))
        }
        _ => fill(at, indices, place, intent, slots, world),
    }
}

/// Fills in the identities of a place's indices, and returns the cache line that they hash to. Returns `None` if the
/// indices cannot be cached.
#[inline(always)]
fn identify(place: &Place, slots: &[Value], identities: &mut IndexIdentities) -> Option<usize> {
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut hash = place.name.table_hash();
    for (identity, index) in identities.get_mut(..place.indices.len())?.iter_mut().zip(&place.indices) {
        *identity = index.get(slots).identity()?;
        hash =
            (hash.rotate_left(26) ^ *identity as u64 ^ ((*identity >> 64) as u64).rotate_left(13)).wrapping_mul(SPREAD);
    }
    Some((hash >> (u64::BITS - KeyCache::LINES.ilog2())) as usize)
}

/// Compares identities inline, where `==` would call `memcmp`.
#[inline(always)]
fn same(a: &IndexIdentities, b: &IndexIdentities) -> bool {
    a.iter().zip(b).fold(0, |differing, (a, b)| differing | (a ^ b)) == 0
}

/// Handles a cache miss: builds the name, and stores its key in line `at`.
#[inline(never)]
fn fill(
    at: usize,
    indices: IndexIdentities,
    place: &Place,
    intent: Intent,
    slots: &[Value],
    world: &mut World,
) -> Option<Lookup> {
    places::spell(place, slots, world).ok()?;
    let key = match Key::find(&world.caches.scratch, &world.heap.names) {
        Some(key) => key,
        None if intent == Intent::Write => places::new_key(world),
        None => return Some(Lookup::Unknown),
    };
    world.caches.keys.set_line(at, KeyLine { name: place.name.clone(), indices, hint: key.stem.hint().clone(), key });
    Some(Lookup::Line(at))
}
