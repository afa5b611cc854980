//! Lookups in the [`KeyCache`], so that an element such as `$a[%name]` seldom has to build its name.

use std::cell::Cell;
use std::rc::Rc;

use tscript_sim::{Index, Key, LongText, Meter, Name, Names, NumberRules, Value};

use super::places;
use crate::bytecode::{Place, Shape};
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

/// What fills the unused part of a list of indices.
pub(super) const NO_INDEX: &Value = &Value::Unset;

/// The most memory of an index that is cached. A longer one is read, and charged for, on each access.
const MAX_TEXT_BYTES: usize = 512;

/// What the cache knows an element by: the start of its name, and the `N` or fewer indices that follow.
pub(super) struct Query<'p, const N: usize> {
    start: &'p Name,
    /// The number of all the indices.
    count: u16,
    /// The indices before the trailing ones.
    leading: &'p [&'p Value],
    identities: [u128; N],
    has_shared_text: bool,
    hash: u32,
    /// The last one or two indices, if they are integers and follow another. The stem does not depend on those
    /// numbers, so one line serves a whole row or plane of elements.
    trailing: Index,
}

impl<'p, const N: usize> Query<'p, N> {
    /// Returns `None` if the element cannot be cached.
    #[inline(always)]
    pub(super) fn new(start: &'p Name, indices: &'p [&'p Value], rules: &NumberRules) -> Option<Self> {
        let count = indices.len();
        if let [_, .., last] = indices
            && let Some(last) = last.whole(rules)
        {
            if let [_, .., first, _] = indices
                && let Some(first) = first.whole(rules)
            {
                return Self::of_parts(start, indices, count - 2, Index::Two(first, last), rules);
            }
            return Self::of_parts(start, indices, count - 1, Index::One(last), rules);
        }
        Self::of_parts(start, indices, count, Index::None, rules)
    }

    #[inline(always)]
    fn of_parts(
        start: &'p Name,
        indices: &'p [&'p Value],
        leading: usize,
        trailing: Index,
        rules: &NumberRules,
    ) -> Option<Self> {
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        // The top byte of a value's identity is below 64.
        const INTEGER: u128 = 64 << 120;
        let (count, leading) = (indices.len() as u16, indices.get(..leading)?);
        let (mut identities, mut hash, mut has_shared_text) =
            ([0; N], start.table_hash() ^ u64::from(count) << 32, false);
        for (identity, &value) in identities.get_mut(..leading.len())?.iter_mut().zip(leading) {
            *identity = if let Value::Short(_) = value {
                value.identity()
            } else if let Some(int) = value.whole(rules) {
                INTEGER | u128::from(int as u32)
            } else {
                if let Value::Shared(text) = value {
                    has_shared_text = (text.capacity() <= MAX_TEXT_BYTES).then_some(true)?;
                }
                value.identity()
            };
            let folded = (*identity as u64).wrapping_add((*identity >> 64) as u64);
            hash = (hash.rotate_left(23) ^ folded).wrapping_mul(SPREAD);
        }
        let hash = (hash >> 48 ^ hash >> 32) as u32;
        Some(Query { start, count, leading, identities, has_shared_text, hash, trailing })
    }

    #[inline(always)]
    fn counts(&self) -> [u16; 2] {
        [self.count, self.leading.len() as u16]
    }

    /// Returns the cached key, or `Some(None)` if its stem is known not to be interned.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn probe<'c>(&self, cache: &'c KeyCache, names: &Names) -> Option<Option<HintedKey<'c>>> {
        let line = cache.line(self.hash)?;
        let is_same = |(a, b): (&u128, &u128)| a == b;
        let is_hit = line.start == *self.start
            && line.counts == self.counts()
            && self.identities.iter().zip(&line.first).all(is_same)
            && self.identities.iter().skip(2).zip(&line.others).all(is_same)
            && (!self.has_shared_text || self.has_texts(&line.texts));
        match line.key {
            _ if !is_hit => None,
            Ok(ref key) => Some(Some((&key.stem, key.index.ending_in(self.trailing), &line.hint))),
            Err(version) => (version == names.version()).then_some(None),
        }
    }

    #[inline(always)]
    fn has_texts(&self, mut texts: &[Rc<LongText>]) -> bool {
        for index in self.leading {
            if let Value::Shared(own) = index
                && !texts.split_off_first().is_some_and(|text| Rc::ptr_eq(own, text) || own[..] == text[..])
            {
                return false;
            }
        }
        true
    }

    fn line(&self, key: Result<Key, u64>, meter: &Meter) -> KeyLine {
        let shared = |index: &&Value| if let Value::Shared(text) = index { Some(text.clone()) } else { None };
        let texts: Box<[_]> = self.leading.iter().filter_map(shared).collect();
        meter.charge_memory(texts.iter().map(|text| LongText::OVERHEAD + text.capacity()).sum());
        KeyLine {
            start: self.start.clone(),
            hint: key.as_ref().map(|key| key.stem.hint().clone()).unwrap_or_default(),
            key,
            counts: self.counts(),
            first: [self.identities[0], self.identities[1]],
            others: self.identities.get(2..self.leading.len()).unwrap_or_default().into(),
            texts,
        }
    }
}

/// Collects the values of the indices that follow a place's stem, and returns their number, unless there are too many.
#[inline(always)]
pub(super) fn open_indices<'v>(place: &'v Place, slots: &'v [Value], values: &mut [&'v Value]) -> Option<usize> {
    let count = Some(place.open_index_count()).filter(|_| !matches!(place.shape, Shape::Fixed(_)))?;
    let indices = place.indices.get(place.indices.len().checked_sub(count)?..)?;
    values.get_mut(..count)?.iter_mut().zip(indices).for_each(|(value, index)| *value = index.get(slots));
    Some(count)
}

/// Finds a place's key, and caches it. Returns `Some(None)` if a read finds that its stem is not interned, and `None`
/// if its name would exceed the limit on strings.
#[inline(never)]
pub(super) fn find(place: &Place, intent: Intent, slots: &[Value], world: &mut World) -> Option<Option<Key>> {
    let mut values = [NO_INDEX; MAX_INDICES];
    let query = open_indices(place, slots, &mut values)
        .and_then(|count| Query::<MAX_INDICES>::new(&place.stem, &values[..count], &world.rules.numbers));
    let Some(query) = query else { return build_key(place, intent, slots, world) };
    match query.probe(&world.caches.keys, &world.heap.names) {
        Some(Some((stem, index, _))) => return Some(Some(Key { stem: stem.clone(), index })),
        Some(None) if intent == Intent::Read => return Some(None),
        _ => {}
    }
    let version = world.heap.names.version();
    let key = build_key(place, intent, slots, world)?;
    // A key that has just been created may never be used again.
    if world.heap.names.version() == version {
        let meter = &world.budget.meter;
        world.caches.keys.offer(query.hash, meter, || query.line(key.clone().ok_or(version), meter));
    }
    Some(key)
}

/// Builds a place's name and returns its key, or `Some(None)` if a read finds that its stem is not interned.
#[inline(never)]
fn build_key(place: &Place, intent: Intent, slots: &[Value], world: &mut World) -> Option<Option<Key>> {
    places::spell(place, slots, world).ok()?;
    Some(match intent {
        Intent::Read => Key::find(&world.caches.scratch, &world.heap.names),
        Intent::Write => Some(places::new_key(world)),
    })
}
