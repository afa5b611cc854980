//! The keys of elements with text in their indices, so that `$a[%name]` seldom builds its name.

use tscript_sim::{Key, Value};

use super::places;
use crate::bytecode::Place;
use crate::runtime::{KeyCache, KeyLine, SPARE_LINE, World};

type Identities = [u128; KeyCache::MOST_INDICES];

/// Only writing makes a name, since its first spelling is the one that stays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intent {
    Read,
    Write,
}

pub(super) enum Lookup {
    /// The line that has the key.
    Line(usize),
    /// No table can have the key.
    Unknown,
}

/// Finds a place's key, unless its name is too long.
#[inline(always)]
pub(super) fn find(place: &Place, intent: Intent, slots: &[Value], world: &mut World) -> Option<Lookup> {
    let mut indices = [u128::MAX; KeyCache::MOST_INDICES];
    let at = identify(place, slots, &mut indices).unwrap_or(SPARE_LINE);
    match world.caches.keys.line(at) {
        Some(line) if line.name == place.name && same(&line.indices, &indices) && at != SPARE_LINE => {
            Some(Lookup::Line(at))
        }
        _ => fill(at, indices, place, intent, slots, world),
    }
}

/// Fills in the identities of a place's indices, and gives the line for them.
#[inline(always)]
fn identify(place: &Place, slots: &[Value], identities: &mut Identities) -> Option<usize> {
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut hash = place.name.table_hash();
    for (identity, index) in identities.get_mut(..place.indices.len())?.iter_mut().zip(&place.indices) {
        *identity = index.get(slots).identity()?;
        hash =
            (hash.rotate_left(26) ^ *identity as u64 ^ ((*identity >> 64) as u64).rotate_left(13)).wrapping_mul(SPREAD);
    }
    Some((hash >> (u64::BITS - KeyCache::LINES.ilog2())) as usize)
}

/// `==` would call `memcmp`.
#[inline(always)]
fn same(a: &Identities, b: &Identities) -> bool {
    a.iter().zip(b).fold(0, |differing, (a, b)| differing | (a ^ b)) == 0
}

#[inline(never)]
fn fill(
    at: usize,
    indices: Identities,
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
