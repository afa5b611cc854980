//! Lookups in the [`KeyCache`], so that an element such as `$a[%name]` seldom has to build its name.

use std::cell::Cell;
use std::rc::Rc;

use tscript_sim::{Index, Key, LongText, Name, Names, NumberRules, Value};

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

/// The most memory of an index that is cached. A longer one is read, and charged for, on each access.
const MAX_TEXT_BYTES: usize = 512;

/// What the cache knows an element by. `N` is at least the number of its indices.
pub(super) struct Query<'p, const N: usize> {
    name: &'p Name,
    indices: &'p [Operand],
    slots: &'p [Value],
    identities: [u128; N],
    has_shared_text: bool,
    hash: u32,
    /// The magnitude of a last index that is an integer, unless its digits could run into those before it. The stem does
    /// not depend on that number, so one line serves every element of a row.
    last: Option<u32>,
}

impl<'p, const N: usize> Query<'p, N> {
    /// Returns `None` if the element cannot be cached.
    #[inline(always)]
    pub(super) fn new(name: &'p Name, indices: &'p [Operand], slots: &'p [Value], rules: &NumberRules) -> Option<Self> {
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        // The top byte of a value's identity is below 64.
        const INTEGER: u128 = 64 << 120;
        const LAST_INTEGER: u128 = 65 << 120;
        let (mut identities, mut hash, mut last, mut has_shared_text) = ([0; N], name.table_hash(), None, false);
        for (at, identity) in identities.get_mut(..indices.len())?.iter_mut().enumerate() {
            let value = indices[at].get(slots);
            *identity = if let Value::Short(_) = value {
                value.identity()
            } else if let Some(int) = value.whole(rules) {
                let is_split_off = at + 1 == indices.len() && int.unsigned_abs() <= Index::MAX && (int < 0 || at > 0);
                last = is_split_off.then_some(int.unsigned_abs());
                if is_split_off { LAST_INTEGER | u128::from(int < 0) } else { INTEGER | u128::from(int as u32) }
            } else {
                if let Value::Shared(text) = value {
                    has_shared_text = (text.capacity() <= MAX_TEXT_BYTES).then_some(true)?;
                }
                value.identity()
            };
            hash = (hash.rotate_left(32) ^ *identity as u64 ^ ((*identity >> 64) as u64).rotate_left(5))
                .wrapping_mul(SPREAD);
        }
        Some(Query {
            name,
            indices,
            slots,
            identities,
            has_shared_text,
            hash: ((hash ^ hash >> 32).wrapping_mul(SPREAD) >> 48) as u32,
            last,
        })
    }

    #[inline(always)]
    fn shared_texts(&self) -> impl Iterator<Item = &'p Rc<LongText>> {
        self.indices
            .iter()
            .filter_map(|index| if let Value::Shared(text) = index.get(self.slots) { Some(text) } else { None })
    }

    /// Returns the cached key, or `Some(None)` if its stem is known not to be interned.
    #[inline(always)]
    pub(super) fn probe<'c>(&self, cache: &'c KeyCache, names: &Names) -> Option<Option<HintedKey<'c>>> {
        let line = cache.line(self.hash)?;
        let is_same = |(a, b): (&u128, &u128)| a == b;
        let is_hit = line.name == *self.name
            && line.count as usize == self.indices.len()
            && self.identities.iter().zip(&line.first).all(is_same)
            && self.identities.iter().skip(2).zip(&line.others).all(is_same)
            && (!self.has_shared_text
                || self.shared_texts().zip(&line.texts).all(|(a, b)| Rc::ptr_eq(a, b) || a[..] == b[..]));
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
    match place.indices.len() {
        ..=2 => find_with::<2>(place, intent, slots, world),
        _ => find_with::<MAX_INDICES>(place, intent, slots, world),
    }
}

#[inline(always)]
fn find_with<const N: usize>(place: &Place, intent: Intent, slots: &[Value], world: &mut World) -> Option<Option<Key>> {
    let Some(query) = Query::<N>::new(&place.name, &place.indices, slots, &world.rules.numbers) else {
        return build_key(place, intent, slots, world);
    };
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
        world.caches.keys.offer(query.hash, meter, || {
            query.shared_texts().for_each(|text| meter.charge_memory(LongText::OVERHEAD + text.capacity()));
            KeyLine {
                name: place.name.clone(),
                key: key.clone().ok_or(version),
                hint: key.as_ref().map(|key| key.stem.hint().clone()).unwrap_or_default(),
                count: place.indices.len() as u32,
                first: [query.identities[0], query.identities[1]],
                others: query.identities.get(2..place.indices.len()).unwrap_or_default().into(),
                texts: query.shared_texts().cloned().collect(),
            }
        });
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
