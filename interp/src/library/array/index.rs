//! A hash index of the keys or the values of an array, so that an array can serve as a map.

use std::collections::{BTreeSet, VecDeque};
use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use tscript_sim::Meter;

use crate::Result;
use crate::library::text::Case;

/// An estimate of the memory that the index takes for one pair.
pub(super) const ENTRY_BYTES: usize = 56;

/// Each pair has a *ticket*: a number that increases along the array. The index refers to tickets instead of positions,
/// so that removing a pair or adding one at either end changes no other entry.
pub(super) struct Index {
    pub(super) case: Case,
    /// The ticket and the hash of each pair, in the order of the array.
    entries: VecDeque<(i64, u64)>,
    by_hash: BTreeSet<(u64, i64)>,
}

/// Hashes a text so that texts which are equal under `case` have the same hash.
pub(super) fn hash(meter: &Meter, text: &[u8], case: Case) -> u64 {
    meter.charge_bytes(text.len());
    let (mut hasher, mut folded) = (FixedState::default().build_hasher(), [0; 64]);
    for chunk in text.chunks(folded.len()) {
        folded.iter_mut().zip(chunk).for_each(|(folded, &byte)| *folded = case.fold(byte));
        hasher.write(&folded[..chunk.len()]);
    }
    hasher.finish()
}

impl Index {
    pub(super) fn new<'t>(meter: &Meter, texts: impl Iterator<Item = &'t [u8]>, case: Case) -> Result<Index> {
        let mut index = Index { case, entries: VecDeque::with_capacity(texts.size_hint().0), by_hash: BTreeSet::new() };
        for text in texts {
            meter.spend(1)?;
            index.insert(meter, index.entries.len(), text);
        }
        Ok(index)
    }

    /// Adds a text at a position. Returns false, and adds nothing, if there is no free ticket for that position.
    pub(super) fn insert(&mut self, meter: &Meter, at: usize, text: &[u8]) -> bool {
        let ticket_at = |at: usize| self.entries.get(at).map(|&(ticket, _)| ticket);
        let ticket = match (at.checked_sub(1).and_then(ticket_at), ticket_at(at)) {
            (Some(before), Some(after)) if before + 1 == after => return false,
            (Some(before), _) => before + 1,
            (None, after) => after.map_or(0, |after| after - 1),
        };
        let hash = hash(meter, text, self.case);
        meter.charge_memory(ENTRY_BYTES);
        self.entries.insert(at, (ticket, hash));
        self.by_hash.insert((hash, ticket))
    }

    pub(super) fn remove(&mut self, at: usize) {
        if let Some((ticket, hash)) = self.entries.remove(at) {
            self.by_hash.remove(&(hash, ticket));
        }
    }

    pub(super) fn replace(&mut self, meter: &Meter, at: usize, text: &[u8]) {
        if let Some((ticket, stored)) = self.entries.get_mut(at) {
            self.by_hash.remove(&(*stored, *ticket));
            *stored = hash(meter, text, self.case);
            self.by_hash.insert((*stored, *ticket));
        }
    }

    /// Returns the positions whose text has this hash, from `start` on and then from the beginning.
    pub(super) fn positions(&self, hash: u64, start: usize) -> impl Iterator<Item = usize> {
        let start = (hash, self.entries.get(start).map_or(i64::MAX, |&(ticket, _)| ticket));
        let found = self.by_hash.range(start..=(hash, i64::MAX)).chain(self.by_hash.range((hash, i64::MIN)..start));
        found.filter_map(|(_, ticket)| self.entries.binary_search_by_key(ticket, |&(ticket, _)| ticket).ok())
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let entry = size_of::<(i64, u64)>();
        self.entries.capacity() * entry + self.by_hash.len() * (ENTRY_BYTES - entry)
    }
}
