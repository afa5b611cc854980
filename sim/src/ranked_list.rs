//! A list from which any item can be removed, and in which any item can be found by its index, in logarithmic time.
//!
//! Each item has a *slot*, which does not change when other items are removed, and a *rank*, which is its index among
//! the remaining items. Removing an item leaves a hole. A Fenwick tree of the occupied slots converts between slots and
//! ranks.

use std::cell::OnceCell;
use std::ops::Range;

#[derive(Clone)]
pub(crate) struct RankedList<T> {
    /// The items, among which `None` is a hole. The last slot is never a hole.
    slots: Vec<Option<T>>,
    /// The first slot that is not a hole.
    start: usize,
    len: usize,
    /// The Fenwick tree, in which node `n` counts the items in the `lowest_bit(n)` slots before slot `n`. It is built
    /// when a list with holes between its items is first indexed.
    counts: OnceCell<Vec<u32>>,
}

fn lowest_bit(node: usize) -> usize {
    node & node.wrapping_neg()
}

/// Appends the node for the next slot to a Fenwick tree.
fn push_count(counts: &mut Vec<u32>, is_occupied: bool) {
    let node = counts.len();
    let children = (0..node.trailing_zeros()).map(|level| counts[node - (1 << level)]);
    counts.push(u32::from(is_occupied) + children.sum::<u32>());
}

impl<T> Default for RankedList<T> {
    fn default() -> Self {
        RankedList::new(0, [])
    }
}

impl<T> RankedList<T> {
    /// Creates a list whose items take consecutive slots from `start` on.
    pub(crate) fn new(start: usize, items: impl IntoIterator<Item = T>) -> Self {
        let holes = std::iter::repeat_with(|| None).take(start);
        RankedList::of_slots(start, holes.chain(items.into_iter().map(Some)).collect())
    }

    /// Creates a list from slots whose only holes are the first `start`.
    pub(crate) fn of_slots(start: usize, slots: Vec<Option<T>>) -> Self {
        let mut list = RankedList { len: slots.len() - start, slots, start, counts: OnceCell::new() };
        list.trim();
        list
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Returns whether so much of the list is holes that it should be built anew.
    #[inline]
    pub(crate) fn is_sparse(&self) -> bool {
        self.slots.len() > 64 + 3 * self.len
    }

    #[inline]
    fn has_inner_holes(&self) -> bool {
        self.start + self.len < self.slots.len()
    }

    fn counts(&self) -> &[u32] {
        self.counts.get_or_init(|| {
            let mut counts = Vec::with_capacity(self.slots.len() + 1);
            counts.push(0);
            self.slots.iter().for_each(|slot| push_count(&mut counts, slot.is_some()));
            counts
        })
    }

    #[inline]
    fn change_count(&mut self, slot: usize, by: i32) {
        let Some(counts) = self.counts.get_mut() else { return };
        let mut node = slot + 1;
        while let Some(count) = counts.get_mut(node) {
            *count = count.wrapping_add_signed(by);
            node += lowest_bit(node);
        }
    }

    /// Returns the slot of the item with this rank. If there is no such item, the slot is past the end.
    #[inline]
    pub(crate) fn slot_of(&self, rank: usize) -> usize {
        if self.has_inner_holes() { self.search(rank) } else { self.start.saturating_add(rank) }
    }

    fn search(&self, mut rank: usize) -> usize {
        let (counts, mut slot) = (self.counts(), 0);
        for level in (0..=counts.len().ilog2()).rev() {
            if let Some(left) = counts.get(slot + (1 << level)).and_then(|&count| rank.checked_sub(count as usize)) {
                (slot, rank) = (slot + (1 << level), left);
            }
        }
        slot
    }

    /// Returns the rank of the item in this slot.
    pub(crate) fn rank_of(&self, slot: usize) -> usize {
        if !self.has_inner_holes() {
            return slot - self.start;
        }
        let nodes = std::iter::successors(Some(slot), |&node| (node > 0).then(|| node - lowest_bit(node)));
        nodes.map(|node| self.counts()[node] as usize).sum()
    }

    #[inline]
    pub(crate) fn at(&self, slot: usize) -> Option<&T> {
        self.slots.get(slot)?.as_ref()
    }

    #[inline]
    pub(crate) fn at_mut(&mut self, slot: usize) -> Option<&mut T> {
        self.slots.get_mut(slot)?.as_mut()
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.slots[self.start..].iter().flatten()
    }

    /// Appends an item, and returns its slot.
    #[inline]
    pub(crate) fn push(&mut self, item: T) -> usize {
        self.push_slot(Some(item));
        self.slots.len() - 1
    }

    /// Returns whether [`push_front`](Self::push_front) has a hole to fill.
    pub(crate) fn has_room_in_front(&self) -> bool {
        self.start > 0
    }

    /// Puts an item before all others, and returns its slot. There must be room in front.
    pub(crate) fn push_front(&mut self, item: T) -> usize {
        self.fill(self.start - 1, item);
        self.start
    }

    /// Puts an item before the one in slot `next`, and returns the slots whose items are new or have moved.
    ///
    /// As in a packed-memory array, this spreads the items evenly over the smallest window around `next` that is empty
    /// enough. A larger window must be emptier, so it takes many more insertions to fill it again.
    pub(crate) fn insert(&mut self, next: usize, item: T) -> Range<usize> {
        let height = self.slots.len().max(1).ilog2() as usize + 1;
        let mut level = 0;
        let (from, count) = loop {
            level += 1;
            let (from, size) = (next >> level << level, 1 << level);
            let count = 1 + self.slots[from..].iter().take(size).flatten().count();
            if count <= size - size * level.min(height) / (2 * height) {
                break (from, count);
            }
        };
        let to = (from + (1 << level)).min(self.slots.len().max(from + 2 * count));
        while self.slots.len() < to {
            self.push_slot(None);
        }
        let (mut items, mut item) = (Vec::with_capacity(count), Some(item));
        for slot in from..to {
            items.extend(item.take_if(|_| slot == next));
            items.extend(self.take(slot));
        }
        for (at, item) in items.into_iter().enumerate() {
            self.fill(from + (at as u64 * (to - from) as u64 / count as u64) as usize, item);
        }
        self.trim();
        from..to
    }

    #[inline]
    fn push_slot(&mut self, slot: Option<T>) {
        if let Some(counts) = self.counts.get_mut() {
            push_count(counts, slot.is_some());
        }
        self.len += usize::from(slot.is_some());
        self.slots.push(slot);
    }

    fn fill(&mut self, hole: usize, item: T) {
        self.slots[hole] = Some(item);
        self.len += 1;
        self.start = self.start.min(hole);
        self.change_count(hole, 1);
    }

    #[inline]
    fn take(&mut self, slot: usize) -> Option<T> {
        let item = self.slots.get_mut(slot)?.take()?;
        self.len -= 1;
        self.change_count(slot, -1);
        Some(item)
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: usize) -> Option<T> {
        let item = self.take(slot)?;
        self.trim();
        Some(item)
    }

    pub(crate) fn pop(&mut self) -> Option<T> {
        self.remove(self.slots.len().checked_sub(1)?)
    }

    /// Drops the holes at the end, and moves `start` past those at the front.
    #[inline]
    fn trim(&mut self) {
        while let Some(None) = self.slots.last() {
            self.slots.pop();
        }
        if let Some(counts) = self.counts.get_mut() {
            counts.truncate(self.slots.len() + 1);
        }
        self.start = self.start.min(self.slots.len());
        while let Some(None) = self.slots.get(self.start) {
            self.start += 1;
        }
    }

    /// Estimates the list's memory, including a Fenwick tree that may not have been built yet.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.slots.capacity() * size_of::<Option<T>>() + self.slots.len() * size_of::<u32>()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn behaves_as_a_vector(first in 0..100_usize, steps in prop::collection::vec((0..6_u8, any::<usize>()), 0..300)) {
            let mut list = RankedList::new(3, 0..first);
            let mut model: Vec<_> = (0..first).map(|item| (3 + item, item)).collect();
            for (item, (action, pick)) in (first..).zip(steps) {
                let rank = pick % (model.len() + 1);
                match action {
                    0 => model.push((list.push(item), item)),
                    1 if list.has_room_in_front() => model.insert(0, (list.push_front(item), item)),
                    2 | 3 if rank < model.len() => {
                        let (slot, item) = model.remove(rank);
                        prop_assert_eq!(list.remove(slot), Some(item));
                    }
                    4 if rank < model.len() => prop_assert_eq!(list.rank_of(model[rank].0), rank),
                    _ => prop_assert_eq!(list.at(list.slot_of(rank)), model.get(rank).map(|(_, item)| item)),
                }
                prop_assert_eq!(list.len(), model.len());
            }
            prop_assert!(list.iter().eq(model.iter().map(|(_, item)| item)));
        }
    }
}
