//! The elements of an array, stored as in a Lua table: a dense vector for low indices, and a hash map for the rest.

use foldhash::fast::RandomState;
use hashbrown::HashMap;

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

/// The elements of an array that a fast path looks among. Code that searches the sparse map needs more registers, and
/// so is slower for a dense element too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Only those in the dense vector.
    Dense,
    /// Those in the sparse map as well.
    Sparse,
}

/// A map from integer indices to elements.
#[derive(Clone, Default)]
pub(crate) struct HybridArray<T> {
    pub(crate) dense: Vec<T>,
    /// The elements that `dense` has no position for. The map is boxed because few arrays need it.
    #[allow(clippy::box_collection)]
    sparse: Option<Box<HashMap<i32, T, RandomState>>>,
    /// The number of elements that are present.
    count: usize,
}

/// Returns the position of an index in the dense vector. That of a negative index is past the end of any vector.
#[inline(always)]
fn position(number: i32) -> usize {
    number as usize
}

/// Returns whether `count` elements use at least about a quarter of a vector that ends with index `last`.
fn is_worth_a_vector(last: i32, count: usize) -> bool {
    position(last) < 4 * count + 8
}

/// Returns whether so little of a vector or a map is in use that its memory should be given back.
fn is_mostly_empty(size: usize, count: usize) -> bool {
    size > 16 * count + 256
}

impl<T: Element> HybridArray<T> {
    #[inline(always)]
    pub(crate) fn get(&self, number: i32) -> Option<&T> {
        match self.dense.get(position(number)) {
            Some(item) => item.is_present().then_some(item),
            None => self.get_sparse(number),
        }
    }

    /// Looks up an element. Returns `None` if it is out of reach. An element that is returned may be absent.
    #[inline(always)]
    pub(crate) fn probe(&self, number: i32, reach: Reach) -> Option<Option<&T>> {
        match (self.dense.get(position(number)), &self.sparse) {
            (None, Some(sparse)) => (reach == Reach::Sparse).then(
                #[inline(always)]
                || sparse.get(&number),
            ),
            (place, _) => Some(place),
        }
    }

    /// Returns an element as [`probe`](Self::probe) does.
    #[inline(always)]
    pub(crate) fn probe_mut(&mut self, number: i32, reach: Reach) -> Option<&mut T> {
        match self.dense.get_mut(position(number)) {
            None if reach == Reach::Sparse => self.sparse.as_mut()?.get_mut(&number),
            place => place,
        }
    }

    #[inline(never)]
    fn get_sparse(&self, number: i32) -> Option<&T> {
        self.sparse.as_ref()?.get(&number)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, number: i32) -> Option<&mut T> {
        if position(number) >= self.dense.len() {
            return self.get_sparse_mut(number);
        }
        Some(&mut self.dense[position(number)]).filter(|item| item.is_present())
    }

    #[inline(never)]
    fn get_sparse_mut(&mut self, number: i32) -> Option<&mut T> {
        self.sparse.as_mut()?.get_mut(&number)
    }

    /// Returns an element for writing, and adds it if it is absent. The caller must leave it present.
    #[inline]
    pub(crate) fn entry(&mut self, number: i32) -> &mut T {
        let index = position(number);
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
    fn make_room(&mut self, number: i32) {
        let worth_it = |number: i32| is_worth_a_vector(number, self.count);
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
        for next in self.dense.len() as i32..=last {
            let item = self.sparse.as_mut().and_then(|sparse| sparse.remove(&next));
            self.dense.push(item.unwrap_or_default());
        }
        self.sparse.take_if(|sparse| sparse.is_empty());
    }

    /// Removes an element that is present, or that the caller has just emptied.
    pub(crate) fn discard(&mut self, number: i32) {
        match (self.dense.get_mut(position(number)), &mut self.sparse) {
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
    pub(crate) fn iter<'a>(&'a self, meter: &'a Meter) -> impl Iterator<Item = (i32, &'a T)> {
        let sparse = meter.each(self.sparse.iter().flat_map(|sparse| sparse.iter()));
        let mut negative: Vec<_> = sparse.map(|(&number, item)| (number, item)).collect();
        negative.sort_unstable_by_key(|&(number, _)| number);
        let high = negative.split_off(negative.partition_point(|&(number, _)| number < 0));
        let dense = meter.each((0..).zip(&self.dense).filter(|(_, item)| item.is_present()));
        negative.into_iter().chain(dense).chain(high)
    }
}
