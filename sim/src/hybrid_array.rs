//! The elements of an array, stored as in a Lua table: a dense vector for low indices, and a hash map for the rest.

use foldhash::HashMap;

use crate::meter::Meter;
use crate::value::Value;

/// An element type whose default value means that the element is absent.
pub(crate) trait Element: Default {
    fn is_present(&self) -> bool;
    fn heap_bytes(&self, of_value: fn(&Value) -> usize) -> usize;
}

impl Element for Value {
    #[inline(always)]
    fn is_present(&self) -> bool {
        self.is_set()
    }

    fn heap_bytes(&self, of_value: fn(&Value) -> usize) -> usize {
        of_value(self)
    }
}

impl<T: Element> Element for HybridArray<T> {
    #[inline(always)]
    fn is_present(&self) -> bool {
        self.count > 0
    }

    fn heap_bytes(&self, of_value: fn(&Value) -> usize) -> usize {
        // A map that grows exists twice for a moment, and the larger estimate keeps that within bounds.
        let sparse = self.sparse.as_ref().map_or(0, |sparse| 96 + sparse.capacity() * size_of::<(u64, T)>() * 3 / 2);
        let items = self.dense.iter().chain(self.sparse.iter().flat_map(|sparse| sparse.values()));
        self.dense.capacity() * size_of::<T>() + sparse + items.map(|item| item.heap_bytes(of_value)).sum::<usize>()
    }
}

/// A map from integer indices to elements.
#[derive(Clone, Default)]
pub(crate) struct HybridArray<T> {
    dense: Vec<T>,
    /// The elements past the end of `dense`. The map is boxed because few arrays need it.
    #[allow(clippy::box_collection)]
    sparse: Option<Box<HashMap<u32, T>>>,
    /// The number of elements that are present.
    count: usize,
}

/// Returns whether `count` elements use at least about a quarter of a vector that ends with index `last`.
fn is_worth_a_vector(last: u32, count: usize) -> bool {
    (last as usize) < 4 * count + 8
}

/// Returns whether so little of a vector or a map is in use that its memory should be given back.
fn is_mostly_empty(size: usize, count: usize) -> bool {
    size > 16 * count + 256
}

impl<T: Element> HybridArray<T> {
    #[inline(always)]
    pub(crate) fn get(&self, number: u32) -> Option<&T> {
        match self.dense.get(number as usize) {
            Some(item) => item.is_present().then_some(item),
            None => self.get_sparse(number),
        }
    }

    /// Looks up an element without hashing. Returns `None` if the sparse map would have to be searched. An element that
    /// is returned may be absent.
    #[inline(always)]
    pub(crate) fn probe(&self, number: u32) -> Option<Option<&T>> {
        match self.dense.get(number as usize) {
            None if self.sparse.is_some() => None,
            place => Some(place),
        }
    }

    /// Returns an element of the dense vector, which may be absent.
    #[inline(always)]
    pub(crate) fn dense_mut(&mut self, number: u32) -> Option<&mut T> {
        self.dense.get_mut(number as usize)
    }

    #[inline(never)]
    fn get_sparse(&self, number: u32) -> Option<&T> {
        self.sparse.as_ref()?.get(&number)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, number: u32) -> Option<&mut T> {
        if number as usize >= self.dense.len() {
            return self.get_sparse_mut(number);
        }
        Some(&mut self.dense[number as usize]).filter(|item| item.is_present())
    }

    #[inline(never)]
    fn get_sparse_mut(&mut self, number: u32) -> Option<&mut T> {
        self.sparse.as_mut()?.get_mut(&number)
    }

    /// Returns an element for writing, and adds it if it is absent. The caller must leave it present.
    #[inline]
    pub(crate) fn entry(&mut self, number: u32) -> &mut T {
        let index = number as usize;
        if self.get(number).is_none() {
            self.count += 1;
            if index == self.dense.len() && self.sparse.is_none() {
                self.dense.push(T::default());
            } else if index >= self.dense.len() {
                self.make_room(number);
            }
        }
        match self.dense.get_mut(index) {
            Some(item) => item,
            None => self.sparse.get_or_insert_default().entry(number).or_default(),
        }
    }

    /// Grows the dense vector if enough of it would be in use.
    fn make_room(&mut self, number: u32) {
        let worth_it = |number: u32| is_worth_a_vector(number, self.count);
        let last = match &self.sparse {
            _ if worth_it(number) => number,
            // An array that is filled from the top, or by object id, may have become dense by now. Looking costs
            // less than the rehashing that a full map is about to do.
            Some(sparse) if sparse.len() == sparse.capacity() && sparse.len() * 2 >= self.count => {
                match sparse.keys().max() {
                    Some(&highest) if worth_it(highest) => highest,
                    _ => return,
                }
            }
            _ => return,
        };
        for next in self.dense.len() as u32..=last {
            let item = self.sparse.as_mut().and_then(|sparse| sparse.remove(&next));
            self.dense.push(item.unwrap_or_default());
        }
        self.sparse.take_if(|sparse| sparse.is_empty());
    }

    /// Removes an element that is present, or that the caller has just emptied.
    pub(crate) fn discard(&mut self, number: u32) {
        match (self.dense.get_mut(number as usize), &mut self.sparse) {
            (Some(item), _) => *item = T::default(),
            (None, Some(sparse)) => drop(sparse.remove(&number)),
            (None, None) => return,
        }
        self.count -= 1;
        if is_mostly_empty(self.dense.len(), self.count) {
            self.shrink_dense();
        }
        self.sparse.take_if(|sparse| sparse.is_empty());
        if let Some(sparse) = self.sparse.as_mut().filter(|sparse| is_mostly_empty(sparse.capacity(), sparse.len())) {
            sparse.shrink_to_fit();
        }
    }

    /// Keeps the longest start of the dense vector that is worth it, and moves the later elements to the map. An array
    /// that is used as a queue would otherwise grow for ever.
    #[cold]
    fn shrink_dense(&mut self) {
        let present = (0..).zip(&self.dense).filter(|(_, item)| item.is_present()).map(|(number, _)| number);
        let last = present.zip(1..).filter(|&(number, count)| is_worth_a_vector(number, count)).last();
        let kept = last.map_or(0, |(number, _)| number + 1);
        for (number, item) in (kept..).zip(self.dense.drain(kept as usize..)).filter(|(_, item)| item.is_present()) {
            self.sparse.get_or_insert_default().insert(number, item);
        }
        self.dense.shrink_to_fit();
    }

    /// Removes every element, and keeps a small vector for reuse.
    pub(crate) fn clear(&mut self) {
        const KEPT: usize = 64;
        self.dense.clear();
        self.dense.shrink_to(KEPT);
        (self.sparse, self.count) = (None, 0);
    }

    /// Returns the elements in the order of their indices, and charges a step for each.
    pub(crate) fn iter<'a>(&'a self, meter: &'a Meter) -> impl Iterator<Item = (u32, &'a T)> {
        let mut sparse: Vec<u32> = meter.each(self.sparse.iter().flat_map(|sparse| sparse.keys().copied())).collect();
        sparse.sort_unstable();
        let dense = meter.each((0..).zip(&self.dense).filter(|(_, item)| item.is_present()));
        dense.chain(sparse.into_iter().filter_map(|number| Some((number, self.get_sparse(number)?))))
    }
}
