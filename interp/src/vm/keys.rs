//! The keys of elements with text in their indices, so that `$a[%name]` seldom builds its name.

use std::cell::Cell;

use tscript_sim::{Key, Name, Value};

use super::places;
use crate::bytecode::Place;
use crate::world::World;

const LINES: usize = 2048;
const MOST_INDICES: usize = 3;

/// A name and its indices always spell the same key, so no line ever goes stale.
#[derive(Default)]
pub(crate) struct KeyCache(Vec<Option<Line>>);

#[derive(Clone)]
pub(super) struct Line {
    name: Name,
    indices: [u128; MOST_INDICES],
    pub(super) key: Key,
    pub(super) hint: Cell<u32>,
}

impl KeyCache {
    #[inline(always)]
    pub(super) fn line(&self, at: usize) -> Option<&Line> {
        self.0.get(at)?.as_ref()
    }
}

/// The line that has a place's key, if the indices are short and some table may have that key.
#[inline(always)]
pub(super) fn find(place: &Place, slots: &[Value], world: &mut World) -> Option<usize> {
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    if place.indices.len() > MOST_INDICES {
        return None;
    }
    // No index is all ones.
    let (mut indices, mut hash) = ([u128::MAX; MOST_INDICES], place.name.table_hash());
    for (identity, index) in indices.iter_mut().zip(&place.indices) {
        *identity = index.get(slots).packed(world.rules.numbers.precision)?.identity();
        hash =
            (hash.rotate_left(26) ^ *identity as u64 ^ ((*identity >> 64) as u64).rotate_left(13)).wrapping_mul(SPREAD);
    }
    let at = (hash >> (u64::BITS - LINES.ilog2())) as usize;
    match world.keys.line(at) {
        Some(line) if line.name == place.name && line.indices == indices => Some(at),
        _ => fill(at, indices, place, slots, world),
    }
}

#[inline(never)]
fn fill(at: usize, indices: [u128; MOST_INDICES], place: &Place, slots: &[Value], world: &mut World) -> Option<usize> {
    places::spell(place, slots, world).ok()?;
    let key = Key::find(&world.scratch, &world.names)?;
    world.keys.0.resize(LINES, None);
    world.keys.0[at] = Some(Line { name: place.name.clone(), indices, hint: key.stem.hint().clone(), key });
    Some(at)
}
