//! Tables of variables and dynamic fields.
//!
//! An array element is only a name: `$a[1]` is `$a1`, and `$a[1, 2]` is `$a1_2`. Every name is split in the same way
//! into a *stem* and up to three trailing integers. All spellings of a name therefore have the same key, and an access
//! with integer indices need not build the name.

use std::cell::{Cell, OnceCell};

use foldhash::HashMap;

use crate::array::Array;
use crate::hybrid_array::Reach;
use crate::meter::{Exceeded, Meter};
use crate::name::{Name, Names};
use crate::name_map::NameMap;
use crate::number::write_int;
use crate::ranked_list::RankedList;
use crate::value::Value;

/// The integers that a name ends in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Index {
    /// No integer, as in `a`.
    None,
    /// One integer, as in `a1`.
    One(i32),
    /// Two integers, as in `a1_-2`.
    Two(i32, i32),
    /// Three integers, as in `a1_2_3`.
    Three(i32, i32, i32),
}

impl Index {
    /// Replaces as many of the last integers as `end` has.
    #[inline(always)]
    pub fn ending_in(self, end: Index) -> Index {
        match (self, end) {
            (_, Index::None) => self,
            (Index::Two(first, _), Index::One(last)) => Index::Two(first, last),
            (Index::Three(first, second, _), Index::One(last)) => Index::Three(first, second, last),
            (Index::Three(first, ..), Index::Two(second, last)) => Index::Three(first, second, last),
            _ => end,
        }
    }

    /// Splits a name into its stem and its index. Leading zeros stay in the stem.
    #[inline]
    pub fn split(name: &[u8]) -> (&[u8], Index) {
        let Some((stem, last)) = split_integer(name) else {
            return (name, Index::None);
        };
        let previous = |stem| <[u8]>::strip_suffix(stem, b"_").and_then(split_integer);
        let Some((stem, before_last)) = previous(stem) else { return (stem, Index::One(last)) };
        match previous(stem) {
            Some((stem, first)) => (stem, Index::Three(first, before_last, last)),
            None => (stem, Index::Two(before_last, last)),
        }
    }

    /// Returns whether this name remains the stem when integer indices are appended to it.
    pub fn is_stem(name: &[u8]) -> bool {
        !name.ends_with(b"-") && !name.strip_suffix(b"_").unwrap_or(name).last().is_some_and(u8::is_ascii_digit)
    }
}

/// Splits off a trailing integer of 32 bits. A minus sign is part of it unless a zero follows the sign.
#[inline]
fn split_integer(name: &[u8]) -> Option<(&[u8], i32)> {
    const MAX_FIGURES: usize = 10;
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let run = &name[name.len() - digits..];
    let zeros = run.split_last()?.1.iter().take_while(|&&digit| digit == b'0').count();
    let (stem, figures) = name.split_at(name.len() - digits + zeros);
    if figures.len() > MAX_FIGURES {
        return None;
    }
    let magnitude = figures.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0'));
    let (stem, number) = match stem.strip_suffix(b"-") {
        Some(stem) if magnitude > 0 => (stem, -magnitude),
        _ => (stem, magnitude),
    };
    Some((stem, number.try_into().ok()?))
}

/// The full name of a variable or a dynamic field.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// The name without its trailing integers.
    pub stem: Name,
    /// The trailing integers.
    pub index: Index,
}

impl Key {
    /// Returns the key of a name, and interns its stem.
    #[inline]
    pub fn intern(name: &[u8], names: &mut Names) -> Key {
        let (stem, index) = Index::split(name);
        Key { stem: names.intern(stem), index }
    }

    /// Returns the key of a name, or `None` if its stem is not interned, so that no table can have it.
    #[inline]
    pub fn find(name: &[u8], names: &Names) -> Option<Key> {
        let (stem, index) = Index::split(name);
        Some(Key { stem: names.get(stem)?.clone(), index })
    }

    /// Returns the full name as text.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut name = self.stem.text().to_vec();
        let numbers: &[i32] = match self.index {
            Index::None => &[],
            Index::One(only) => &[only],
            Index::Two(first, second) => &[first, second],
            Index::Three(first, second, third) => &[first, second, third],
        };
        for (at, &number) in numbers.iter().enumerate() {
            name.extend((at > 0).then_some(b'_'));
            write_int(&mut name, number);
        }
        name
    }
}

/// The arrays of a table.
#[derive(Clone, Default)]
pub(crate) struct Arrays {
    pub(crate) by_stem: NameMap<Array>,
    /// The number of elements in all of the arrays.
    count: usize,
    /// The keys of the elements, for [`Table::nth`].
    listing: OnceCell<Box<Listing>>,
}

/// The keys of array elements, by index.
#[derive(Clone, Default)]
struct Listing {
    keys: RankedList<Key>,
    slots: HashMap<Key, usize>,
}

impl Listing {
    /// The memory for each key in both collections.
    const KEY_BYTES: usize = 96;

    fn push(&mut self, key: Key) {
        self.slots.insert(key.clone(), self.keys.push(key));
    }

    /// Adds a key if it continues the last array. Returns false if the listing must be built anew instead.
    #[cold]
    fn add(&mut self, key: Key) -> bool {
        let is_last = self.keys.iter().next_back().is_some_and(|last| last.stem == key.stem && last.index < key.index);
        if is_last {
            self.push(key);
        }
        is_last
    }

    /// Removes a key. Returns false if the listing must be built anew instead.
    fn remove(&mut self, key: &Key) -> bool {
        self.slots.remove(key).and_then(|slot| self.keys.remove(slot)).is_some() && !self.keys.is_sparse()
    }
}

impl Arrays {
    fn iter<'a>(&'a self, meter: &'a Meter) -> impl Iterator<Item = (Key, &'a Value)> {
        meter.each(self.by_stem.entries().iter()).flat_map(move |(stem, array)| {
            array.iter(meter).map(move |(index, value)| (Key { stem: stem.clone(), index }, value))
        })
    }

    /// Removes an element that is present.
    fn remove(&mut self, key: &Key) {
        let Some(array) = self.by_stem.get_mut(&key.stem, key.stem.hint()) else { return };
        array.discard(key.index);
        if array.is_empty() {
            self.by_stem.remove(&key.stem);
        }
        self.count -= 1;
        if self.listing.get_mut().is_some_and(|listing| !listing.remove(key)) {
            self.listing.take();
        }
    }
}

/// A map from keys to values.
///
/// A `hint` is an inline cache: the position at which the caller last found the stem. Each lookup checks the hint
/// against the stem, so a hint never needs to be invalidated.
#[derive(Clone, Default)]
pub struct Table {
    pub(crate) plain: NameMap<Value>,
    pub(crate) arrays: Option<Box<Arrays>>,
}

impl Table {
    /// Returns the value of a name, if it has one.
    #[inline(always)]
    pub fn at(&self, stem: &Name, index: Index, hint: &Cell<u32>) -> Option<&Value> {
        match index {
            Index::None => self.plain.get(stem, hint),
            _ => self.arrays.as_ref()?.by_stem.get(stem, hint)?.get(index),
        }
    }

    /// Returns the value of a name, if it has one. The caller must not make it [`Value::Unset`].
    #[inline(always)]
    pub fn at_mut(&mut self, stem: &Name, index: Index, hint: &Cell<u32>) -> Option<&mut Value> {
        match index {
            Index::None => self.plain.get_mut(stem, hint),
            _ => self.arrays.as_mut()?.by_stem.get_mut(stem, hint)?.get_mut(index),
        }
    }

    /// The fast path of [`at`](Self::at), which hashes no name. Returns [`Value::Unset`] if the name is known to
    /// have no value, and `None` if a full lookup is needed.
    #[inline(always)]
    pub fn probe(&self, stem: &Name, index: Index, hint: &Cell<u32>, reach: Reach) -> Option<&Value> {
        const UNSET: &Value = &Value::Unset;
        let found = match (index, &self.arrays) {
            (Index::None, _) => self.plain.probe(stem, hint)?,
            (_, None) => None,
            (_, Some(arrays)) => match arrays.by_stem.probe(stem, hint)? {
                Some(array) => array.probe(index, reach)?,
                None => None,
            },
        };
        Some(found.unwrap_or(UNSET))
    }

    /// The fast path of [`at_mut`](Self::at_mut). Succeeds only if the hint is right.
    #[inline(always)]
    pub fn probe_mut(&mut self, stem: &Name, index: Index, hint: &Cell<u32>, reach: Reach) -> Option<&mut Value> {
        let element = match index {
            Index::None => return self.plain.hinted_mut(stem, hint),
            _ => self.arrays.as_mut()?.by_stem.hinted_mut(stem, hint)?.probe_mut(index, reach)?,
        };
        if element.is_set() { Some(element) } else { None }
    }

    /// Returns whether only [`Reach::Sparse`] can tell if an element is present.
    #[inline(always)]
    pub fn is_sparse(&self, stem: &Name, index: Index, hint: &Cell<u32>) -> bool {
        let array = self.arrays.as_ref().and_then(|arrays| arrays.by_stem.get(stem, hint));
        array.is_some_and(|array| array.probe(index, Reach::Dense).is_none())
    }

    /// Sets the value of a name. An unset value is stored as empty text.
    #[inline]
    pub fn put(&mut self, stem: &Name, index: Index, hint: &Cell<u32>, value: Value) {
        let value = if value.is_set() { value } else { Value::EMPTY };
        if index == Index::None {
            return match self.plain.get_mut(stem, hint) {
                Some(old) => *old = value,
                None => _ = self.plain.push(stem, value),
            };
        }
        let arrays = self.arrays.get_or_insert_default();
        let array = match arrays.by_stem.get_mut(stem, hint) {
            Some(array) => array,
            None => arrays.by_stem.push(stem, Array::default()),
        };
        if array.entry(index).is_some_and(|element| !std::mem::replace(element, value).is_set()) {
            arrays.count += 1;
            if arrays.listing.get_mut().is_some_and(|listing| !listing.add(Key { stem: stem.clone(), index })) {
                arrays.listing.take();
            }
        }
    }

    /// Returns the value of a key, if it has one.
    pub fn get(&self, key: &Key) -> Option<&Value> {
        self.at(&key.stem, key.index, key.stem.hint())
    }

    /// Sets the value of a key.
    pub fn set(&mut self, key: &Key, value: Value) {
        self.put(&key.stem, key.index, key.stem.hint(), value);
    }

    /// Removes a key.
    pub fn remove(&mut self, key: &Key) {
        match (self.get(key).is_some(), key.index, &mut self.arrays) {
            (true, Index::None, _) => drop(self.plain.remove(&key.stem)),
            (true, _, Some(arrays)) => arrays.remove(key),
            _ => {}
        }
    }

    /// Returns how many names have a value.
    pub fn count(&self) -> usize {
        self.plain.entries().len() + self.arrays.as_ref().map_or(0, |arrays| arrays.count)
    }

    /// Returns every key with its value, first the names with no index and then the arrays, and charges a step for
    /// each.
    pub fn iter<'a>(&'a self, meter: &'a Meter) -> impl Iterator<Item = (Key, &'a Value)> {
        let plain = meter.each(self.plain.entries().iter());
        let plain = plain.map(|(stem, value)| (Key { stem: stem.clone(), index: Index::None }, value));
        plain.chain(self.arrays.iter().flat_map(|arrays| arrays.iter(meter)))
    }

    /// Returns the key at this index. Adding or removing a key may change the index of any other.
    pub fn nth(&self, index: usize, meter: &Meter) -> Result<Option<Key>, Exceeded> {
        let plain = self.plain.entries();
        if let Some((stem, _)) = plain.get(index) {
            return Ok(Some(Key { stem: stem.clone(), index: Index::None }));
        }
        let index = index - plain.len();
        let Some(arrays) = self.arrays.as_ref().filter(|arrays| index < arrays.count) else { return Ok(None) };
        if arrays.listing.get().is_none() {
            drop(meter.reserve(arrays.count * Listing::KEY_BYTES)?);
        }
        let listing = arrays.listing.get_or_init(|| {
            let mut listing = Box::<Listing>::default();
            listing.slots.reserve(arrays.count);
            arrays.iter(meter).for_each(|(key, _)| listing.push(key));
            listing
        });
        Ok(listing.keys.at(listing.keys.slot_of(index)).cloned())
    }

    /// Removes every key. A few small arrays keep their allocations, since the next call is likely to use them.
    pub fn recycle(&mut self) {
        const KEPT_ARRAYS: usize = 4;
        self.plain.clear();
        self.arrays.take_if(|arrays| arrays.by_stem.entries().len() > KEPT_ARRAYS || arrays.listing.get().is_some());
        let Some(arrays) = &mut self.arrays else { return };
        arrays.count = 0;
        arrays.by_stem.items_mut().for_each(Array::clear);
    }

    /// Removes every key.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.plain.clear();
        self.arrays = None;
    }

    /// Estimates the heap memory that the table points to.
    pub fn heap_bytes(&self) -> usize {
        self.bytes_with(Value::heap_bytes)
    }

    /// Estimates the memory that a copy of the table would take, since the copy shares the table's texts.
    pub fn bytes_of_copy(&self) -> usize {
        self.bytes_with(|_| 0)
    }

    fn bytes_with(&self, of_value: fn(&Value) -> usize) -> usize {
        let of_array = |array: &Array| array.heap_bytes(of_value);
        let of_arrays = |arrays: &Arrays| {
            let listing = arrays.listing.get().map_or(0, |listing| {
                size_of::<Listing>() + listing.keys.heap_bytes() + listing.slots.capacity() * size_of::<(Key, usize)>()
            });
            size_of::<Arrays>() + arrays.by_stem.heap_bytes(of_array) + listing
        };
        self.plain.heap_bytes(of_value) + self.arrays.as_deref().map_or(0, of_arrays)
    }
}
