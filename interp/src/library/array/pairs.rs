//! The contents of an array object: pairs in order, and a cursor. An operation that stops at a limit changes nothing.

use std::collections::{HashSet, VecDeque};
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;

use tscript_sim::{Meter, MeteredVec, NativeData, Object, Text};

use super::index::{self, Index};
use crate::Result;
use crate::library::text::{Case, int};
use crate::runtime::{Definitions, Env, Uses};

/// A shorter array is always scanned.
const MIN_INDEXED_PAIRS: usize = 32;
/// Building an index costs about this many scans, so it waits until that many have been made. An array that keeps
/// losing its index is then at most twice as slow as one that never has any.
const SCANS_PER_INDEX: usize = 16;

#[derive(Clone)]
pub(super) struct Pair {
    pub(super) key: Text,
    pub(super) value: Text,
}

/// Selects the key or the value of each pair for an operation.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Key,
    Value,
}

impl Side {
    const BOTH: [Side; 2] = [Side::Key, Side::Value];

    #[inline]
    pub(super) fn of(self, pair: &Pair) -> &Text {
        match self {
            Side::Key => &pair.key,
            Side::Value => &pair.value,
        }
    }
}

/// How one side of the pairs is searched.
#[derive(Default)]
struct Search {
    index: Option<Box<Index>>,
    /// The pairs that scans have visited since the last index.
    scanned: usize,
}

#[derive(Default)]
pub(in crate::library) struct Pairs {
    list: VecDeque<Pair>,
    /// The current index. It can be out of range: popping the only pair leaves it at -1.
    pub(in crate::library) cursor: i32,
    searches: [Search; 2],
}

impl NativeData for Pairs {
    fn heap_bytes(&self) -> usize {
        let texts = self.list.iter().map(|pair| pair.key.heap_bytes() + pair.value.heap_bytes());
        let indices = self.searches.iter().filter_map(|search| Some(search.index.as_ref()?.heap_bytes()));
        self.list.capacity() * size_of::<Pair>() + texts.chain(indices).sum::<usize>()
    }
}

impl Pairs {
    /// Returns the name of the class whose methods an array has.
    pub(in crate::library) fn class_of(env: &Env<impl Uses<Definitions>>, array: &Object) -> &'static str {
        let classes = &env.definitions().classes;
        let is_array =
            classes.chain(array.class).any(|class| classes[class].name.text().eq_ignore_ascii_case(b"Array"));
        if is_array { "Array" } else { "ArrayObject" }
    }

    pub(in crate::library) fn iter(&self) -> impl Iterator<Item = (&Text, &Text)> {
        self.list.iter().map(|pair| (&pair.key, &pair.value))
    }

    pub(super) fn list(&self) -> &VecDeque<Pair> {
        &self.list
    }

    pub(in crate::library) fn last_index(&self) -> i32 {
        int(self.list.len()) - 1
    }

    pub(super) fn get(&self, index: usize, side: Side) -> Option<Text> {
        self.list.get(index).map(|pair| side.of(pair).clone())
    }

    pub(super) fn set(&mut self, meter: &Meter, at: usize, side: Side, text: Text) {
        let Some(pair) = self.list.get_mut(at) else { return };
        if let Some(index) = &mut self.searches[side as usize].index {
            index.replace(meter, at, &text);
        }
        match side {
            Side::Key => pair.key = text,
            Side::Value => pair.value = text,
        }
    }

    /// Appends a pair where there is no meter to pay for indexing it. The caller has paid for its memory.
    pub(super) fn push_unindexed(&mut self, pair: Pair) {
        self.searches = Default::default();
        self.list.push_back(pair);
    }

    /// Inserts a pair at a position, or at the end if the position is past it.
    pub(super) fn insert(&mut self, meter: &Meter, at: usize, pair: Pair) -> Result<()> {
        self.make_room(meter, 1)?;
        let at = at.min(self.list.len());
        self.charge_for_moving(meter, at);
        for (search, side) in self.searches.iter_mut().zip(Side::BOTH) {
            search.index.take_if(|index| !index.insert(meter, at, side.of(&pair)));
        }
        self.list.insert(at, pair);
        Ok(())
    }

    pub(super) fn append(&mut self, meter: &Meter, added: MeteredVec<Pair>) -> Result<()> {
        self.make_room(meter, added.len())?;
        // Indexing long texts cannot stop halfway, so that is left to the next search.
        if added.iter().any(|pair| pair.key.len() + pair.value.len() > 1 << 10) {
            self.searches = Default::default();
        }
        added.into_iter().try_for_each(|pair| self.insert(meter, usize::MAX, pair))
    }

    fn make_room(&mut self, meter: &Meter, added: usize) -> Result<()> {
        let needed = self.list.len() + added;
        if needed > self.list.capacity() {
            let capacity = needed.max(2 * self.list.capacity()).max(4);
            let _memory = meter.reserve(capacity * size_of::<Pair>())?;
            self.list.reserve_exact(capacity - self.list.len());
        }
        Ok(())
    }

    /// Charges for moving the pairs between a position and the nearer end.
    fn charge_for_moving(&self, meter: &Meter, at: usize) {
        meter.charge_bytes(at.min(self.list.len() - at) * size_of::<Pair>());
    }

    /// Removes the pair at a position, and returns whether there was one.
    pub(super) fn remove(&mut self, meter: &Meter, at: usize) -> bool {
        if at < self.list.len() {
            self.charge_for_moving(meter, at);
            self.searches.iter_mut().filter_map(|search| search.index.as_mut()).for_each(|index| index.remove(at));
        }
        self.list.remove(at).is_some()
    }

    /// Removes a pair, and keeps the cursor within the array.
    pub(super) fn pop(&mut self, meter: &Meter, at: usize) {
        if self.remove(meter, at) {
            self.cursor = self.cursor.min(self.last_index());
        }
    }

    /// Replaces all pairs, and keeps the cursor.
    pub(super) fn replace(&mut self, meter: &Meter, pairs: Vec<Pair>) {
        meter.charge_bytes(self.list.len() * size_of::<Pair>());
        (self.list, self.searches) = (pairs.into(), Default::default());
    }

    /// Returns the position of the first match, searching from the cursor and wrapping around.
    pub(super) fn find(&mut self, meter: &Meter, side: Side, wanted: &[u8], case: Case) -> Result<Option<usize>> {
        self.search(meter, side, wanted, case, ControlFlow::Break)
    }

    pub(super) fn count(&mut self, meter: &Meter, side: Side, wanted: &[u8], case: Case) -> Result<usize> {
        let mut count = 0;
        self.search(meter, side, wanted, case, |_| {
            count += 1;
            ControlFlow::Continue(())
        })?;
        Ok(count)
    }

    /// Visits the position of each match from the cursor on, wrapping around, until `visit` breaks with a result.
    fn search(
        &mut self,
        meter: &Meter,
        side: Side,
        wanted: &[u8],
        case: Case,
        mut visit: impl FnMut(usize) -> ControlFlow<usize>,
    ) -> Result<Option<usize>> {
        self.update_index(meter, side, case)?;
        let (list, search) = (&self.list, &mut self.searches[side as usize]);
        let (start, mut visited) = ((self.cursor.max(0) as usize).min(list.len()), 0);
        let mut check = |at: usize| {
            visited += 1;
            let text = side.of(&list[at]);
            if text.len() != wanted.len() {
                return ControlFlow::Continue(());
            }
            match meter.spend_bytes(text.len()) {
                Ok(()) if case.same(text, wanted) => visit(at).map_break(Ok),
                Ok(()) => ControlFlow::Continue(()),
                Err(exceeded) => ControlFlow::Break(Err(exceeded)),
            }
        };
        let found = match &search.index {
            Some(index) => index.positions(index::hash(meter, wanted, case), start).try_for_each(&mut check),
            None => (start..list.len()).chain(0..start).try_for_each(&mut check),
        };
        meter.charge(visited as u64);
        search.scanned += if search.index.is_none() { visited } else { 0 };
        Ok(found.break_value().transpose()?)
    }

    /// Builds the index of a side once enough scans have been made, unless memory is short.
    fn update_index(&mut self, meter: &Meter, side: Side, case: Case) -> Result<()> {
        let (count, search) = (self.list.len(), &mut self.searches[side as usize]);
        search.index.take_if(|index| index.case != case);
        if count >= MIN_INDEXED_PAIRS
            && search.scanned >= SCANS_PER_INDEX * count
            && meter.has_allowance(count * index::ENTRY_BYTES)
        {
            let index = Index::new(meter, self.list.iter().map(|pair| &**side.of(pair)), case)?;
            *search = Search { index: Some(Box::new(index)), scanned: 0 };
        }
        Ok(())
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
    pub(super) fn drop_repeats<const N: usize>(&mut self, meter: &Meter, sides: [Side; N], case: Case) -> Result<()> {
        let _memory = meter.reserve(set_bytes::<[Folded; N]>(self.list.len()))?;
        let mut seen = Set::with_capacity_and_hasher(self.list.len(), Default::default());
        let kept = self.kept(meter, |pair| seen.insert(sides.map(|side| Folded::new(meter, side.of(pair), case))))?;
        drop(seen);
        self.replace(meter, kept.into_vec());
        Ok(())
    }

    pub(super) fn drop_keys_of(&mut self, meter: &Meter, other: &[Pair], case: Case) -> Result<()> {
        let _memory = meter.reserve(set_bytes::<Folded>(other.len()))?;
        let mut unwanted = Set::with_capacity_and_hasher(other.len(), Default::default());
        for pair in other {
            meter.spend(1)?;
            unwanted.insert(Folded::new(meter, &pair.key, case));
        }
        let kept = self.kept(meter, |pair| !unwanted.contains(&Folded::new(meter, &pair.key, case)))?;
        drop(unwanted);
        self.replace(meter, kept.into_vec());
        Ok(())
    }

    /// Returns a copy of the pairs that pass a test.
    fn kept<'p>(&'p self, meter: &Meter, mut keeps: impl FnMut(&'p Pair) -> bool) -> Result<MeteredVec<Pair>> {
        let mut kept = MeteredVec::new(meter);
        for pair in &self.list {
            meter.spend(1)?;
            if keeps(pair) {
                kept.push(pair.clone())?;
            }
        }
        Ok(kept)
    }
}

type Set<T> = HashSet<T, foldhash::fast::RandomState>;

/// Estimates the memory of a [`Set`], about half of which may be spare.
fn set_bytes<T>(count: usize) -> usize {
    2 * count * (size_of::<T>() + 1)
}

/// A text that is hashed and compared with the given case sensitivity.
struct Folded<'t> {
    text: &'t [u8],
    hash: u64,
    case: Case,
}

impl<'t> Folded<'t> {
    fn new(meter: &Meter, text: &'t [u8], case: Case) -> Folded<'t> {
        Folded { text, hash: index::hash(meter, text, case), case }
    }
}

impl PartialEq for Folded<'_> {
    fn eq(&self, other: &Folded) -> bool {
        self.hash == other.hash && self.case.same(self.text, other.text)
    }
}

impl Eq for Folded<'_> {}

impl Hash for Folded<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}
