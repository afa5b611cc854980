//! Lookups in the [`KeyCache`], so that an element such as `$a[%name]` seldom has to build its name.

use std::cell::Cell;
use std::rc::Rc;

use tscript_sim::{Index, Key, Name, Names, NumberRules, Value};

use super::places;
use crate::bytecode::{Operand, Place};
use crate::runtime::{KeyCache, KeyLine, World};

/// The purpose of a lookup. Only a write interns a name, because the first spelling of a name is the one that stays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intent {
    Read,
    Write,
}

/// The stem and the index of a key, and the position at which the stem was found last.
pub(super) type HintedKey<'k> = (&'k Name, Index, &'k Cell<u32>);

/// The most indices that a cached element has.
pub(super) const MAX_INDICES: usize = 8;

/// What the cache knows an element by. `N` is at least the number of its indices.
pub(super) struct Query<'p, const N: usize> {
    name: &'p Name,
    identities: [u128; N],
    count: usize,
    hash: u32,
    /// The magnitude of a last index that is an integer, unless its digits could run into those before it. The stem does
    /// not depend on that number, so one line serves every element of a row.
    last: Option<u32>,
}

impl<'p, const N: usize> Query<'p, N> {
    /// Returns `None` if the element cannot be cached.
    #[inline(always)]
    pub(super) fn new(name: &'p Name, indices: &[Operand], slots: &[Value], rules: &NumberRules) -> Option<Self> {
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        // The top byte of a value's identity is below 64.
        const INTEGER: u128 = 64 << 120;
        const LAST_INTEGER: u128 = 65 << 120;
        let (mut identities, mut hash, mut last) = ([0; N], name.table_hash(), None);
        for (at, identity) in identities.get_mut(..indices.len())?.iter_mut().enumerate() {
            let value = indices[at].get(slots);
            *identity = match (value, value.whole(rules)) {
                (_, Some(int))
                    if at + 1 == indices.len() && int.unsigned_abs() <= Index::MAX && (int < 0 || at > 0) =>
                {
                    last = Some(int.unsigned_abs());
                    LAST_INTEGER | u128::from(int < 0)
                }
                (_, Some(int)) => INTEGER | u128::from(int as u32),
                // A text that only a slot refers to has probably been built for this one access.
                (Value::Shared(text), _) if Rc::strong_count(text) == 1 && matches!(indices[at], Operand::Slot(_)) => {
                    return None;
                }
                _ => value.identity(),
            };
            hash = (hash ^ *identity as u64).wrapping_mul(SPREAD);
            hash = (hash.rotate_left(32) ^ (*identity >> 64) as u64).wrapping_mul(SPREAD);
        }
        Some(Query { name, identities, count: indices.len(), hash: (hash >> 48) as u32, last })
    }

    /// Returns the cached key, or `Some(None)` if its stem is known not to be interned.
    #[inline(always)]
    pub(super) fn probe<'c>(&self, cache: &'c KeyCache, names: &Names) -> Option<Option<HintedKey<'c>>> {
        let line = cache.line(self.hash)?;
        let is_same = |(a, b): (&u128, &u128)| a == b;
        let is_hit = line.name == *self.name
            && line.count as usize == self.count
            && self.identities.iter().zip(&line.first).all(is_same)
            && self.identities.iter().skip(2).zip(&line.others).all(is_same);
        match line.key {
            _ if !is_hit => None,
            Ok(ref key) => {
                Some(Some((&key.stem, self.last.map_or(key.index, |last| key.index.with_last(last)), &line.hint)))
            }
            Err(version) => (version == names.version()).then_some(None),
        }
    }
}

/// Finds a place's key, and caches it. Returns `Some(None)` if a read finds that its stem is not interned, and `None` if
/// its name would exceed the limit on strings.
#[inline(never)]
pub(super) fn find(place: &Place, intent: Intent, slots: &[Value], world: &mut World) -> Option<Option<Key>> {
    let Some(query) = Query::<MAX_INDICES>::new(&place.name, &place.indices, slots, &world.rules.numbers) else {
        return build_key(place, intent, slots, world);
    };
    match query.probe(&world.caches.keys, &world.heap.names) {
        Some(Some((stem, index, _))) => return Some(Some(Key { stem: stem.clone(), index })),
        Some(None) if intent == Intent::Read => return Some(None),
        _ => {}
    }
    let key = build_key(place, intent, slots, world)?;
    let weak =
        |index: &Operand| if let Value::Shared(text) = index.get(slots) { Some(Rc::downgrade(text)) } else { None };
    let line = KeyLine {
        name: place.name.clone(),
        key: key.clone().ok_or(world.heap.names.version()),
        hint: key.as_ref().map(|key| key.stem.hint().clone()).unwrap_or_default(),
        count: query.count as u32,
        first: [query.identities[0], query.identities[1]],
        others: query.identities.get(2..query.count).unwrap_or_default().into(),
        _texts: place.indices.iter().filter_map(weak).collect(),
    };
    world.caches.keys.set_line(query.hash, line, &world.budget.meter);
    Some(key)
}

/// Builds a place's name and returns its key, or `Some(None)` if a read finds that its stem is not interned.
fn build_key(place: &Place, intent: Intent, slots: &[Value], world: &mut World) -> Option<Option<Key>> {
    places::spell(place, slots, world).ok()?;
    Some(match intent {
        Intent::Read => Key::find(&world.caches.scratch, &world.heap.names),
        Intent::Write => Some(places::new_key(world)),
    })
}
