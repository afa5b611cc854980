//! The keys of elements with text in their indices, so that `$a[%name]` seldom builds its name.

use std::cell::Cell;

use tscript_sim::{Key, Name, Value};

use super::places;
use crate::bytecode::Place;
use crate::world::World;

const LINES: usize = 2048;
/// It holds a key whose indices are too long or too many to be known again.
const SPARE_LINE: usize = LINES;
const MOST_INDICES: usize = 3;

/// All ones where there is no index.
type Identities = [u128; MOST_INDICES];

/// A name and its indices always spell the same key, so no line ever goes stale.
#[derive(Default)]
pub(crate) struct KeyCache(Vec<Option<Line>>);

#[derive(Clone)]
pub(super) struct Line {
    name: Name,
    indices: Identities,
    pub(super) key: Key,
    pub(super) hint: Cell<u32>,
}

impl KeyCache {
    #[inline(always)]
    pub(super) fn line(&self, at: usize) -> Option<&Line> {
        self.0.get(at)?.as_ref()
    }
}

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
    let mut indices = [u128::MAX; MOST_INDICES];
    let at = identify(place, slots, &mut indices).unwrap_or(SPARE_LINE);
    match world.keys.line(at) {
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
    Some((hash >> (u64::BITS - LINES.ilog2())) as usize)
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
    let key = match Key::find(&world.scratch, &world.names) {
        Some(key) => key,
        None if intent == Intent::Write => places::new_key(world),
        None => return Some(Lookup::Unknown),
    };
    world.keys.0.resize(SPARE_LINE + 1, None);
    world.keys.0[at] = Some(Line { name: place.name.clone(), indices, hint: key.stem.hint().clone(), key });
    Some(Lookup::Line(at))
}
