//! The ordered members of a set or a group.
//!
//! Each member has a *ticket*: a sequence number that increases along the list, so that a member's position is found by
//! binary search and not by a scan. Removing a member leaves a hole, and holes are compacted in bulk.

use std::cell::Cell;
use std::collections::VecDeque;

use crate::object::ObjectId;

/// What happens to the order when a member leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// The remaining members keep their order.
    KeepsOrder,
    /// The last member moves into the gap.
    LastFillsGap,
}

/// A member's sequence number in one list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ticket(u32);

/// The members of a set or a group.
#[derive(Default)]
pub struct Members {
    /// The list, in which `None` is a hole. Neither end is ever a hole.
    entries: VecDeque<(Ticket, Option<ObjectId>)>,
    holes: usize,
    /// Where the last indexed lookup ended: a position in `entries`, and the number of members before it.
    cursor: Cell<(usize, usize)>,
}

impl Members {
    /// Returns the number of members.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len() - self.holes
    }

    /// Returns whether there are no members.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns the member at this index.
    #[inline]
    pub fn get(&self, index: usize) -> Option<ObjectId> {
        if self.holes == 0 { self.entries.get(index)?.1 } else { self.walk_to(index) }
    }

    /// Finds a member in a list with holes, by walking from the cursor or from an end, whichever is nearest.
    fn walk_to(&self, index: usize) -> Option<ObjectId> {
        let last = self.len().checked_sub(1).filter(|&last| index <= last)?;
        let starts = [self.cursor.get(), (0, 0), (self.entries.len() - 1, last)];
        let (mut position, mut before) = starts.into_iter().min_by_key(|start| start.1.abs_diff(index))?;
        while before > index {
            position -= 1;
            before -= usize::from(self.entries[position].1.is_some());
        }
        while before < index || self.entries[position].1.is_none() {
            before += usize::from(self.entries[position].1.is_some());
            position += 1;
        }
        self.cursor.set((position, before));
        self.entries[position].1
    }

    /// Returns the members in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = ObjectId> {
        self.entries.iter().filter_map(|entry| entry.1)
    }

    /// Appends a member and returns its ticket. Returns `None` if the tickets have run out and the list must be
    /// rebuilt.
    #[inline]
    pub(crate) fn push(&mut self, member: ObjectId) -> Option<Ticket> {
        let ticket = match self.entries.back() {
            Some((last, _)) => Ticket(last.0.checked_add(1)?),
            None => Ticket(0),
        };
        self.entries.push_back((ticket, Some(member)));
        Some(ticket)
    }

    #[inline]
    fn position_of(&self, ticket: Ticket) -> Option<usize> {
        // Tickets are mostly consecutive near the end.
        let from_end = self.entries.back()?.0.0.checked_sub(ticket.0)? as usize;
        let estimate = (self.entries.len() - 1).saturating_sub(from_end);
        if self.entries[estimate].0 == ticket {
            return Some(estimate);
        }
        self.entries.binary_search_by_key(&ticket.0, |entry| entry.0.0).ok()
    }

    /// Removes the member with this ticket. If another member moves into the gap, it takes over the ticket and is
    /// returned.
    #[inline]
    pub(crate) fn remove(&mut self, ticket: Ticket, removal: Removal) -> Option<ObjectId> {
        let position = self.position_of(ticket)?;
        if removal == Removal::LastFillsGap {
            let (_, last) = self.entries.pop_back()?;
            self.entries.get_mut(position)?.1 = last;
            return last;
        }
        self.entries[position].1 = None;
        self.holes += 1;
        let (mut at, mut before) = self.cursor.get();
        before -= usize::from(position < at);
        while let Some((_, None)) = self.entries.back() {
            self.entries.pop_back();
            self.holes -= 1;
        }
        while let Some((_, None)) = self.entries.front() {
            self.entries.pop_front();
            self.holes -= 1;
            at = at.saturating_sub(1);
        }
        if self.holes > 32 + self.entries.len() / 2 {
            self.entries.retain(|entry| entry.1.is_some());
            self.holes = 0;
        }
        self.cursor.set(if self.holes > 0 && at < self.entries.len() { (at, before) } else { (0, 0) });
        None
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.entries.capacity() * size_of::<(Ticket, Option<ObjectId>)>()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(64)
        })]

        #[test]
        fn behaves_as_a_list(first in 0..200u32, steps in prop::collection::vec((0..5u8, any::<usize>()), 0..600)) {
            let (mut members, mut model) = (Members::default(), Vec::new());
            let steps = (0..first).map(|_| (0, 0)).chain(steps);
            for (id, (action, pick)) in (1..).filter_map(ObjectId::new).zip(steps) {
                let index = pick % (model.len() + 1);
                match action {
                    0 => model.push((members.push(id).unwrap(), id)),
                    1 | 2 if index < model.len() => _ = members.remove(model.remove(index).0, Removal::KeepsOrder),
                    _ => prop_assert_eq!(members.get(index), model.get(index).map(|entry| entry.1)),
                }
                prop_assert_eq!(members.len(), model.len());
            }
            prop_assert!(members.iter().eq(model.iter().map(|entry| entry.1)));
        }
    }
}
