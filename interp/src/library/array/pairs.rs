//! The contents of an array object: pairs in order, and a cursor.

use std::cmp::Ordering;
use std::collections::{HashSet, VecDeque};
use std::hash::{Hash, Hasher};

use tscript_sim::{Text, number};

use super::sort::Direction;
use crate::library::text::{Case, int};

#[derive(Clone)]
pub(super) struct Pair {
    pub(super) key: Text,
    pub(super) value: Text,
}

impl Pair {
    pub(super) fn heap_bytes(&self) -> usize {
        self.key.heap_bytes() + self.value.heap_bytes()
    }
}

/// Selects the key or the value of each pair for an operation.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Key,
    Value,
}

impl Side {
    #[inline]
    pub(super) fn of(self, pair: &Pair) -> &Text {
        match self {
            Side::Key => &pair.key,
            Side::Value => &pair.value,
        }
    }

    pub(super) fn of_mut(self, pair: &mut Pair) -> &mut Text {
        match self {
            Side::Key => &mut pair.key,
            Side::Value => &mut pair.value,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Pairs {
    pub(super) list: VecDeque<Pair>,
    /// The current index. It can be out of range: popping the only pair leaves it at -1.
    pub(super) cursor: i32,
}

impl Pairs {
    pub(super) fn last_index(&self) -> i32 {
        int(self.list.len()) - 1
    }

    pub(super) fn get(&self, index: usize, side: Side) -> Option<Text> {
        self.list.get(index).map(|pair| side.of(pair).clone())
    }

    /// Returns the index of the first match, searching from the cursor and wrapping around.
    pub(super) fn find(&self, side: Side, wanted: &[u8], case: Case) -> Option<usize> {
        let start = (self.cursor.max(0) as usize).min(self.list.len());
        let matches = |pair: &Pair| case.same(side.of(pair), wanted);
        let later = self.list.range(start..).position(matches);
        later.map(|steps| start + steps).or_else(|| self.list.range(..start).position(matches))
    }

    pub(super) fn count(&self, side: Side, wanted: &[u8], case: Case) -> usize {
        self.list.iter().filter(|pair| case.same(side.of(pair), wanted)).count()
    }

    pub(super) fn pop(&mut self, end: fn(&mut VecDeque<Pair>) -> Option<Pair>) {
        if end(&mut self.list).is_some() {
            self.cursor = self.cursor.min(self.last_index());
        }
    }

    /// Moves the cursor by one and returns it, or returns -1 if the cursor is already at that end.
    pub(super) fn step(&mut self, by: i32) -> i32 {
        if by > 0 && self.cursor >= self.last_index() || by < 0 && self.cursor <= 0 {
            return -1;
        }
        self.cursor += by;
        self.cursor
    }

    /// Removes each pair that equals an earlier pair on the given sides.
    pub(super) fn drop_repeats<const N: usize>(&mut self, sides: [Side; N], case: Case) {
        let mut seen = Set::default();
        self.list.retain(|pair| seen.insert(sides.map(|side| Folded(side.of(pair).clone(), case))));
    }

    pub(super) fn drop_keys_of(&mut self, other: Pairs, case: Case) {
        let unwanted: Set<_> = other.list.into_iter().map(|pair| Folded(pair.key, case)).collect();
        self.list.retain(|pair| !unwanted.contains(&Folded(pair.key.clone(), case)));
    }

    pub(super) fn sort_as_text(&mut self, side: Side, order: impl Fn(&[u8], &[u8]) -> Ordering) {
        self.list.make_contiguous().sort_by(|a, b| order(side.of(a), side.of(b)));
    }

    pub(super) fn sort_as_numbers(&mut self, side: Side, direction: Direction) {
        self.list.make_contiguous().sort_by_cached_key(|pair| {
            // Ranking floats by sign and magnitude makes -0 equal to 0.
            let number = number::parse_float(side.of(pair)) as f32;
            let magnitude = number.abs().to_bits() as i32;
            let rank = if number.is_sign_negative() { -magnitude } else { magnitude };
            match direction {
                Direction::Ascending => rank,
                Direction::Descending => -rank,
            }
        });
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.list.capacity() * size_of::<Pair>() + self.list.iter().map(Pair::heap_bytes).sum::<usize>()
    }
}

type Set<T> = HashSet<T, foldhash::fast::RandomState>;

/// A text that is hashed and compared with the given case sensitivity.
struct Folded(Text, Case);

impl PartialEq for Folded {
    fn eq(&self, other: &Folded) -> bool {
        self.1.same(&self.0, &other.0)
    }
}

impl Eq for Folded {}

impl Hash for Folded {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&byte| state.write_u8(self.1.fold(byte)));
    }
}

impl tscript_sim::NativeData for Pairs {
    fn heap_bytes(&self) -> usize {
        0
    }
}
