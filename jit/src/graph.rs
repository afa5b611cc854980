//! The control flow of a block of code, whose nodes are single instructions.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range};

/// A set of a frame's slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SlotSet(u128);

impl SlotSet {
    /// The most slots that the frame of a compiled function has.
    pub const CAPACITY: u32 = u128::BITS;

    /// Returns the set of a range of slots.
    pub fn range(slots: Range<u32>) -> SlotSet {
        slots.collect()
    }

    /// Returns whether a slot is in the set.
    pub fn contains(self, slot: u32) -> bool {
        self.0 >> slot & 1 == 1
    }

    pub(crate) fn without(self, other: SlotSet) -> SlotSet {
        SlotSet(self.0 & !other.0)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = u32> {
        let remainders = std::iter::successors(Some(self.0), |&bits| Some(bits & bits.wrapping_sub(1)));
        remainders.take_while(|&bits| bits != 0).map(u128::trailing_zeros)
    }
}

impl FromIterator<u32> for SlotSet {
    fn from_iter<I: IntoIterator<Item = u32>>(slots: I) -> SlotSet {
        SlotSet(slots.into_iter().fold(0, |bits, slot| bits | 1 << slot))
    }
}

impl BitOr for SlotSet {
    type Output = SlotSet;

    fn bitor(self, other: SlotSet) -> SlotSet {
        SlotSet(self.0 | other.0)
    }
}

impl BitOrAssign for SlotSet {
    fn bitor_assign(&mut self, other: SlotSet) {
        self.0 |= other.0;
    }
}

impl BitAnd for SlotSet {
    type Output = SlotSet;

    fn bitand(self, other: SlotSet) -> SlotSet {
        SlotSet(self.0 & other.0)
    }
}

/// The instructions that may run after one instruction.
#[derive(Clone, Copy)]
pub struct Edges {
    /// The next instruction, unless this one always jumps or returns.
    pub next: Option<u32>,
    /// The target of a jump.
    pub target: Option<u32>,
}

impl Edges {
    pub(crate) fn iter(self) -> impl Iterator<Item = u32> {
        self.target.into_iter().chain(self.next)
    }
}

/// A control-flow graph.
#[derive(Clone)]
pub struct Graph {
    pub(crate) edges: Box<[Edges]>,
    /// The reachable instructions in reverse postorder, so that only the edge that repeats a loop goes backward.
    pub(crate) order: Box<[u32]>,
    /// The edges that repeat a loop, from their source to the loop's head.
    back_edges: Box<[(u32, u32)]>,
    is_loop_head: Box<[bool]>,
    entry_counts: Box<[u32]>,
}

impl Graph {
    /// Creates the graph of code that starts at instruction 0. Every edge must lead to an instruction.
    pub fn new(edges: Box<[Edges]>) -> Graph {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            NotYet,
            Open,
            Done,
        }

        let (mut visits, mut entry_counts) = (vec![Visit::NotYet; edges.len()], vec![0; edges.len()]);
        let (mut order, mut back_edges, mut is_loop_head) = (Vec::new(), Vec::new(), vec![false; edges.len()]);
        let mut path = vec![(0, edges[0].iter())];
        visits[0] = Visit::Open;
        while let Some((pc, successors)) = path.last_mut() {
            let Some(next) = successors.next() else {
                visits[*pc as usize] = Visit::Done;
                order.extend(path.pop().map(|(pc, _)| pc));
                continue;
            };
            entry_counts[next as usize] += 1;
            match visits[next as usize] {
                Visit::NotYet => {
                    visits[next as usize] = Visit::Open;
                    path.push((next, edges[next as usize].iter()));
                }
                Visit::Open => {
                    back_edges.push((*pc, next));
                    is_loop_head[next as usize] = true;
                }
                Visit::Done => {}
            }
        }
        order.reverse();
        let (back_edges, is_loop_head) = (back_edges.into(), is_loop_head.into());
        Graph { edges, order: order.into(), back_edges, is_loop_head, entry_counts: entry_counts.into() }
    }

    /// Returns whether every turn of some loop starts at this instruction. Machine code can be entered there.
    pub fn is_loop_head(&self, pc: u32) -> bool {
        self.is_loop_head[pc as usize]
    }

    /// Returns the target of an instruction that may jump.
    pub fn target(&self, pc: u32) -> Option<u32> {
        self.edges[pc as usize].target
    }

    /// Returns whether an instruction is reached from the one before it, and from no other.
    pub fn only_follows(&self, pc: u32) -> bool {
        let is_reachable = |pc: u32| pc == 0 || self.entry_counts[pc as usize] > 0;
        let falls_in = pc
            .checked_sub(1)
            .is_some_and(|before| is_reachable(before) && self.edges[before as usize].next == Some(pc));
        falls_in && self.entry_counts[pc as usize] == 1
    }

    /// Returns the instructions of the loop with this head.
    pub(crate) fn loop_body(&self, head: u32) -> Vec<u32> {
        let rank = |pc: u32| self.order.iter().position(|&own| own == pc).unwrap_or(0);
        let mut is_inside = vec![false; self.edges.len()];
        self.back_edges.iter().filter(|&&(_, to)| to == head).for_each(|&(from, _)| is_inside[from as usize] = true);
        // An inner loop is complete only on a later pass, because its end leads back to its head.
        let (candidates, mut has_grown) = (&self.order[rank(head)..], true);
        while std::mem::take(&mut has_grown) {
            for &pc in candidates.iter().rev() {
                let leads_inside = self.edges[pc as usize].iter().any(|next| next != head && is_inside[next as usize]);
                has_grown |= leads_inside && !std::mem::replace(&mut is_inside[pc as usize], true);
            }
        }
        candidates.iter().copied().filter(|&pc| is_inside[pc as usize]).collect()
    }

    /// Returns the slots that are live before each instruction. `effects` gives the slots that an instruction reads,
    /// and those that it always overwrites.
    pub(crate) fn liveness(&self, effects: impl Fn(u32) -> (SlotSet, SlotSet)) -> Vec<SlotSet> {
        let (mut live, mut has_grown) = (vec![SlotSet::default(); self.edges.len()], true);
        while std::mem::take(&mut has_grown) {
            for &pc in self.order.iter().rev() {
                let after =
                    self.edges[pc as usize].iter().fold(SlotSet::default(), |all, next| all | live[next as usize]);
                let (reads, overwrites) = effects(pc);
                let before = after.without(overwrites) | reads;
                has_grown |= std::mem::replace(&mut live[pc as usize], before) != before;
            }
        }
        live
    }

    /// Estimates the memory that the graph points to.
    pub fn heap_bytes(&self) -> usize {
        self.edges.len() * (size_of::<Edges>() + 9) + size_of_val(&*self.back_edges)
    }
}
