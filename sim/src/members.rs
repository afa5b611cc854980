//! The ordered members of a set or a group.
//!
//! Each member holds a ticket, and tickets rise along the list, so a member is found by its
//! ticket without a scan. Removing one leaves a hole, and holes are swept out in bulk.

use std::cell::Cell;
use std::collections::VecDeque;

use crate::object::ObjectId;

/// What happens to the order when a member leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// The others close up.
    KeepsOrder,
    /// The last member takes its place.
    LastFillsGap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ticket(u32);

/// The members of a set or a group.
#[derive(Default)]
pub struct Members {
    /// Neither end is a hole.
    seats: VecDeque<(Ticket, Option<ObjectId>)>,
    holes: usize,
    /// A seat and the number of members before it: where the last walk over holes ended.
    cursor: Cell<(usize, usize)>,
}

impl Members {
    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.seats.len() - self.holes
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    /// The member at this index.
    #[inline]
    pub fn get(&self, index: usize) -> Option<ObjectId> {
        if self.holes == 0 { self.seats.get(index)?.1 } else { self.walk_to(index) }
    }

    fn walk_to(&self, index: usize) -> Option<ObjectId> {
        let last = self.len().checked_sub(1).filter(|&last| index <= last)?;
        let starts = [self.cursor.get(), (0, 0), (self.seats.len() - 1, last)];
        let (mut seat, mut before) = starts.into_iter().min_by_key(|start| start.1.abs_diff(index))?;
        while before > index {
            seat -= 1;
            before -= usize::from(self.seats[seat].1.is_some());
        }
        while before < index || self.seats[seat].1.is_none() {
            before += usize::from(self.seats[seat].1.is_some());
            seat += 1;
        }
        self.cursor.set((seat, before));
        self.seats[seat].1
    }

    /// The members in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = ObjectId> {
        self.seats.iter().filter_map(|seat| seat.1)
    }

    /// `None` when the tickets have run out, and the members must be seated anew.
    #[inline]
    pub(crate) fn push(&mut self, member: ObjectId) -> Option<Ticket> {
        let ticket = match self.seats.back() {
            Some((last, _)) => Ticket(last.0.checked_add(1)?),
            None => Ticket(0),
        };
        self.seats.push_back((ticket, Some(member)));
        Some(ticket)
    }

    #[inline]
    fn seat_of(&self, ticket: Ticket) -> Option<usize> {
        // Tickets are mostly consecutive near the end.
        let from_end = self.seats.back()?.0.0.checked_sub(ticket.0)? as usize;
        let guess = (self.seats.len() - 1).saturating_sub(from_end);
        if self.seats[guess].0 == ticket {
            return Some(guess);
        }
        self.seats.binary_search_by_key(&ticket.0, |seat| seat.0.0).ok()
    }

    /// Gives the member that has taken over the ticket, if one has.
    #[inline]
    pub(crate) fn remove(&mut self, ticket: Ticket, removal: Removal) -> Option<ObjectId> {
        let seat = self.seat_of(ticket)?;
        if removal == Removal::LastFillsGap {
            let (_, last) = self.seats.pop_back()?;
            self.seats.get_mut(seat)?.1 = last;
            return last;
        }
        self.seats[seat].1 = None;
        self.holes += 1;
        let (mut at, mut before) = self.cursor.get();
        before -= usize::from(seat < at);
        while let Some((_, None)) = self.seats.back() {
            self.seats.pop_back();
            self.holes -= 1;
        }
        while let Some((_, None)) = self.seats.front() {
            self.seats.pop_front();
            self.holes -= 1;
            at = at.saturating_sub(1);
        }
        if self.holes > 32 + self.seats.len() / 2 {
            self.seats.retain(|seat| seat.1.is_some());
            self.holes = 0;
        }
        self.cursor.set(if self.holes > 0 && at < self.seats.len() { (at, before) } else { (0, 0) });
        None
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.seats.capacity() * size_of::<(Ticket, Option<ObjectId>)>()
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
                    _ => prop_assert_eq!(members.get(index), model.get(index).map(|seat| seat.1)),
                }
                prop_assert_eq!(members.len(), model.len());
            }
            prop_assert!(members.iter().eq(model.iter().map(|seat| seat.1)));
        }
    }
}
