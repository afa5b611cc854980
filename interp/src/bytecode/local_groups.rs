//! Unsetting the locals of a large function on demand.
//!
//! A new frame's slots hold whatever earlier calls left there. A call unsets only the first few locals, so that its
//! cost does not grow with locals that it never reaches. The others are divided into *groups*. The compiler puts an
//! [`Op::Prepare`](super::Op::Prepare) before the first use of a group, and the frame records which groups are ready.

use std::ops::{BitOr, Range};

use super::Slot;

/// How many locals a call unsets at once, if the function has no more parameters than that.
const FIRST_LOCALS: u32 = 24;
const SMALLEST_GROUP: u32 = 16;

/// How the locals of a function are divided.
#[derive(Clone, Copy, Default)]
pub(crate) struct LocalGroups {
    /// The number of locals that a call unsets. They belong to no group.
    pub(crate) first: u32,
    size: u32,
    local_count: u32,
}

impl LocalGroups {
    pub(crate) fn of_function(parameter_count: u32, local_count: u32) -> LocalGroups {
        let first = FIRST_LOCALS.max(parameter_count).min(local_count);
        LocalGroups { first, size: SMALLEST_GROUP.max((local_count - first).div_ceil(u64::BITS)), local_count }
    }

    /// Returns no groups, for code whose locals are all ready when it starts.
    pub(crate) fn none(local_count: u32) -> LocalGroups {
        LocalGroups { first: local_count, size: SMALLEST_GROUP, local_count }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.first == self.local_count
    }

    /// Returns the group of a slot, or the empty set if it belongs to none.
    pub(crate) fn of(self, slot: Slot) -> GroupSet {
        let is_grouped = (self.first..self.local_count).contains(&slot.0);
        GroupSet(if is_grouped { 1 << ((slot.0 - self.first) / self.size) } else { 0 })
    }

    /// Returns the slots of each group in a set.
    #[inline]
    pub(crate) fn slots(self, GroupSet(mut bits): GroupSet) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let start = self.first + (bits != 0).then(|| bits.trailing_zeros())? * self.size;
            bits &= bits - 1;
            (start < self.local_count).then(|| start as usize..(start + self.size).min(self.local_count) as usize)
        })
    }
}

/// A set of groups of locals.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct GroupSet(u64);

impl GroupSet {
    pub(crate) const EMPTY: GroupSet = GroupSet(0);
    pub(crate) const ALL: GroupSet = GroupSet(u64::MAX);

    #[inline(always)]
    pub(crate) fn without(self, other: GroupSet) -> GroupSet {
        GroupSet(self.0 & !other.0)
    }
}

impl BitOr for GroupSet {
    type Output = GroupSet;

    #[inline(always)]
    fn bitor(self, other: GroupSet) -> GroupSet {
        GroupSet(self.0 | other.0)
    }
}
