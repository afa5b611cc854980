//! A map keyed by names. A small map is a list that is searched linearly, and a larger one adds a hash index.

use std::cell::Cell;

use hashbrown::HashTable;

use crate::name::Name;

/// Up to this many entries, a linear search by pointer is faster than hashing.
const MAX_LINEAR: usize = 8;

#[derive(Clone)]
pub(crate) struct NameMap<T> {
    pub(crate) entries: Vec<(Name, T)>,
    /// The hash index into `entries`, once the map has outgrown a linear search.
    positions: Option<Box<HashTable<u32>>>,
}

impl<T> Default for NameMap<T> {
    #[inline]
    fn default() -> Self {
        NameMap { entries: Vec::new(), positions: None }
    }
}

impl<T> NameMap<T> {
    /// Looks up a name, trying the position in `hint` first. The hint is checked against the key, so a stale hint is
    /// harmless, and a successful search updates it.
    #[inline(always)]
    pub(crate) fn get(&self, name: &Name, hint: &Cell<u32>) -> Option<&T> {
        match self.entries.get(hint.get() as usize) {
            Some((key, item)) if key == name => Some(item),
            _ => self.search(name, hint).map(|position| &self.entries[position].1),
        }
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, name: &Name, hint: &Cell<u32>) -> Option<&mut T> {
        let hinted = hint.get() as usize;
        if self.entries.get(hinted).is_some_and(|(key, _)| key == name) {
            return Some(&mut self.entries[hinted].1);
        }
        self.search(name, hint).map(|position| &mut self.entries[position].1)
    }

    /// Looks up a name without hashing. Returns `None` if hashing is needed, and `Some(None)` if the name is absent.
    #[inline(always)]
    pub(crate) fn probe(&self, name: &Name, hint: &Cell<u32>) -> Option<Option<&T>> {
        if let Some((key, item)) = self.entries.get(hint.get() as usize)
            && key == name
        {
            return Some(Some(item));
        }
        if self.positions.is_some() {
            return None;
        }
        let Some((position, (_, item))) = (0..).zip(&self.entries).find(|(_, (key, _))| key == name) else {
            return Some(None);
        };
        hint.set(position);
        Some(Some(item))
    }

    /// Returns the item of a name, only if the hint is right.
    #[inline(always)]
    pub(crate) fn hinted_mut(&mut self, name: &Name, hint: &Cell<u32>) -> Option<&mut T> {
        let (key, item) = self.entries.get_mut(hint.get() as usize)?;
        if key == name { Some(item) } else { None }
    }

    #[inline(never)]
    fn search(&self, name: &Name, hint: &Cell<u32>) -> Option<usize> {
        let position = match &self.positions {
            None => self.entries.iter().position(|(key, _)| key == name)?,
            Some(positions) => *positions.find(name.table_hash(), |&at| self.entries[at as usize].0 == *name)? as usize,
        };
        hint.set(position as u32);
        Some(position)
    }

    /// Adds an entry for a name that has none.
    #[inline]
    pub(crate) fn push(&mut self, name: &Name, item: T) -> &mut T {
        let position = self.entries.len();
        if position == self.entries.capacity() {
            // Most objects have few fields, and there may be millions of them.
            self.entries.reserve_exact(position.max(2));
        }
        self.entries.push((name.clone(), item));
        if position >= MAX_LINEAR || self.positions.is_some() {
            self.index_new_entries();
        }
        &mut self.entries[position].1
    }

    fn index_new_entries(&mut self) {
        let positions = self.positions.get_or_insert_default();
        let hash_at = |at: &u32| self.entries[*at as usize].0.table_hash();
        for at in positions.len() as u32..self.entries.len() as u32 {
            positions.insert_unique(hash_at(&at), at, hash_at);
        }
    }

    pub(crate) fn remove(&mut self, name: &Name) -> Option<T> {
        let position = self.search(name, name.hint())?;
        let (_, item) = self.entries.swap_remove(position);
        if let Some(positions) = &mut self.positions {
            if let Ok(entry) = positions.find_entry(name.table_hash(), |&at| at as usize == position) {
                entry.remove();
            }
            let last = self.entries.len();
            if let Some((moved, _)) = self.entries.get(position)
                && let Some(at) = positions.find_mut(moved.table_hash(), |&at| at as usize == last)
            {
                *at = position as u32;
            }
            if self.entries.capacity() > 8 * last.max(MAX_LINEAR) {
                self.entries.shrink_to(2 * last);
                positions.shrink_to(2 * last, |&at| self.entries[at as usize].0.table_hash());
            }
        }
        Some(item)
    }

    #[inline]
    pub(crate) fn entries(&self) -> &[(Name, T)] {
        &self.entries
    }

    pub(crate) fn items_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().map(|(_, item)| item)
    }

    /// Empties the map, and keeps a small allocation for reuse.
    #[inline]
    pub(crate) fn clear(&mut self) {
        if self.positions.take().is_some() {
            self.entries = Vec::new();
        }
        self.entries.clear();
    }

    pub(crate) fn heap_bytes(&self, of_item: impl Fn(&T) -> usize) -> usize {
        self.entries.capacity() * size_of::<(Name, T)>()
            + self.positions.as_ref().map_or(0, |positions| positions.allocation_size())
            + self.entries.iter().map(|(_, item)| of_item(item)).sum::<usize>()
    }
}
