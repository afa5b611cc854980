//! The collection in which models keep their state. It tracks its own size, and a scan of it costs steps.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use tscript::{Meter, Result};

use crate::paid::{HeapSize, Paid, spend};

/// The memory of a key, in its entry and in the index.
const KEY_BYTES: usize = 48;
/// The entries for which a B-tree allocates room at once.
const NODE_ENTRIES: usize = 12;

/// Something by which items are looked up. It is a 64-bit hash, so that an index holds no copies of texts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u64);

impl Key {
    pub(super) fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }

    /// Returns the key of a text, ignoring ASCII letter case. `property` keeps apart the texts of one item.
    pub(super) fn text(property: &str, text: impl AsRef<[u8]>) -> Self {
        let mut hasher = DefaultHasher::new();
        property.hash(&mut hasher);
        text.as_ref().chunks(4096).for_each(|chunk| hasher.write(&chunk.to_ascii_lowercase()));
        Self(hasher.finish())
    }

    /// Combines the key with a further value.
    pub(super) fn and(self, value: impl Hash) -> Self {
        Self::of((self.0, value))
    }
}

/// A list whose items can be found by position or by [`Key`] in logarithmic time. Several items may share a key.
pub(super) struct IndexedList<T> {
    /// The serial number of each item, in ascending order.
    serials: VecDeque<u64>,
    entries: BTreeMap<u64, Entry<T>>,
    index: BTreeSet<(Key, u64)>,
    /// The sum of the entries' `bytes`.
    bytes: usize,
}

struct Entry<T> {
    item: T,
    keys: Box<[Key]>,
    bytes: usize,
}

impl<T> Default for IndexedList<T> {
    fn default() -> Self {
        Self { serials: VecDeque::new(), entries: BTreeMap::new(), index: BTreeSet::new(), bytes: 0 }
    }
}

impl<T> HeapSize for IndexedList<T> {
    fn heap_bytes(&self) -> usize {
        match self.serials.capacity() {
            0 => 0,
            capacity => self.bytes + capacity * size_of::<u64>() + NODE_ENTRIES * (size_of::<Entry<T>>() + KEY_BYTES),
        }
    }
}

impl<T: HeapSize> IndexedList<T> {
    pub(super) fn len(&self) -> usize {
        self.serials.len()
    }

    pub(super) fn get(&self, position: usize) -> Option<&T> {
        Some(&self.entries.get(self.serials.get(position)?)?.item)
    }

    /// Returns the first item with a key.
    pub(super) fn find(&self, key: Key) -> Option<&T> {
        Some(&self.entries.get(&self.serials_with(key).next()?)?.item)
    }

    /// Returns the position of the first item with a key.
    pub(super) fn position(&self, key: Key) -> Option<usize> {
        self.serials.binary_search(&self.serials_with(key).next()?).ok()
    }

    /// Pays for a scan of all items and their texts, and returns the items.
    pub(super) fn scan(&self, meter: &Meter) -> Result<impl DoubleEndedIterator<Item = &T> + use<'_, T>> {
        spend(meter, 0, self.bytes)?;
        Ok(self.entries.values().map(|entry| &entry.item))
    }

    /// Pays for a scan of the items with a key, and returns them.
    pub(super) fn scan_key(&self, meter: &Meter, key: Key) -> Result<impl Iterator<Item = &T> + use<'_, T>> {
        let entries = move || self.serials_with(key).filter_map(|serial| self.entries.get(&serial));
        spend(meter, 0, entries().map(|entry| entry.bytes).sum())?;
        Ok(entries().map(|entry| &entry.item))
    }

    pub(super) fn push(&mut self, item: T, keys: &[Key]) {
        let serial = self.serials.back().map_or(0, |last| last + 1);
        self.serials.push_back(serial);
        self.insert(serial, item, keys.into());
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        let serial = self.serials.pop_back()?;
        Some(self.extract(serial)?.item)
    }

    /// Changes the first item with a key. The item keeps its keys.
    pub(super) fn update<R>(&mut self, key: Key, change: impl FnOnce(&mut T) -> R) -> Option<R> {
        let serial = self.serials_with(key).next()?;
        let Entry { mut item, keys, .. } = self.extract(serial)?;
        let result = change(&mut item);
        self.insert(serial, item, keys);
        Some(result)
    }

    /// Removes the item at a position, and pays for closing the gap from the nearer end.
    pub(super) fn remove_at(&mut self, meter: &Meter, position: usize) -> Result<Option<T>> {
        spend(meter, 1, position.min(self.len().saturating_sub(position)))?;
        Ok(self.serials.remove(position).and_then(|serial| self.extract(serial)).map(|entry| entry.item))
    }

    /// Removes the first item with a key.
    pub(super) fn remove(&mut self, meter: &Meter, key: Key) -> Result<Option<T>> {
        self.position(key).map_or(Ok(None), |position| self.remove_at(meter, position))
    }

    /// Removes the first item with a key, and puts the last item in its place.
    pub(super) fn swap_remove(&mut self, key: Key) {
        let Some(serial) = self.serials_with(key).next() else { return };
        self.extract(serial);
        if let Some(last) = self.serials.pop_back().and_then(|last| self.extract(last)) {
            self.insert(serial, last.item, last.keys);
        }
    }

    pub(super) fn retain(&mut self, meter: &Meter, keep: impl Fn(&T) -> bool) -> Result<()> {
        spend(meter, 0, self.bytes)?;
        let mut serials = std::mem::take(&mut self.serials);
        serials.retain(|serial| {
            self.entries.get(serial).is_some_and(|entry| keep(&entry.item)) || self.extract(*serial).is_none()
        });
        self.serials = serials;
        Ok(())
    }

    fn serials_with(&self, key: Key) -> impl Iterator<Item = u64> + use<'_, T> {
        self.index.range((key, 0)..=(key, u64::MAX)).map(|(_, serial)| *serial)
    }

    fn insert(&mut self, serial: u64, item: T, keys: Box<[Key]>) {
        // The nodes of a B-tree may be half empty.
        let bytes = 2 * size_of::<(u64, Entry<T>)>() + keys.len() * KEY_BYTES + item.heap_bytes();
        self.index.extend(keys.iter().map(|key| (*key, serial)));
        self.bytes += bytes;
        self.entries.insert(serial, Entry { item, keys, bytes });
    }

    fn extract(&mut self, serial: u64) -> Option<Entry<T>> {
        let entry = self.entries.remove(&serial)?;
        entry.keys.iter().for_each(|key| _ = self.index.remove(&(*key, serial)));
        self.bytes -= entry.bytes;
        Some(entry)
    }
}

impl<T: HeapSize + Clone> IndexedList<T> {
    /// Returns a copy of the items, for a loop that runs scripts, which may change the list.
    pub(super) fn copied(&self, meter: &Meter) -> Result<Paid<Vec<T>>> {
        Paid::new(meter, self.bytes, || self.entries.values().map(|entry| entry.item.clone()).collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_list_behaves_like_a_vector(operations in prop::collection::vec((0..8, 0..6_usize), 0..60)) {
            let meter = tscript::Interpreter::new().meter();
            let (mut list, mut vector) = (IndexedList::default(), Vec::new());
            for (operation, number) in operations {
                let (key, position) = (Key::of(number), vector.iter().position(|item| *item == number));
                prop_assert_eq!(list.position(key), position);
                prop_assert_eq!(list.get(number), vector.get(number));
                match operation {
                    0 => prop_assert_eq!(list.remove(&meter, key).unwrap(), position.map(|at| vector.remove(at))),
                    1 => prop_assert_eq!(list.pop(), vector.pop()),
                    2 => {
                        list.swap_remove(key);
                        position.map(|at| vector.swap_remove(at));
                    }
                    3 => {
                        list.retain(&meter, |item| *item != number).unwrap();
                        vector.retain(|item| *item != number);
                    }
                    _ => {
                        list.push(number, &[key]);
                        vector.push(number);
                    }
                }
                prop_assert!(list.scan(&meter).unwrap().eq(&vector));
            }
            while list.pop().is_some() {}
            prop_assert_eq!((list.bytes, list.index.len()), (0, 0));
        }
    }
}
