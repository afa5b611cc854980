//! The elements that share one stem in a table, by their one, two or three indices.

use crate::hybrid_array::{Element, HybridArray, Reach};
use crate::meter::Meter;
use crate::table::Index;
use crate::value::Value;

pub(crate) type Row = HybridArray<Value>;
pub(crate) type Grid = HybridArray<Row>;

/// The elements of one stem. None of them has [`Index::None`].
#[derive(Clone, Default)]
pub(crate) struct Array {
    pub(crate) row: Row,
    pub(crate) grid: Grid,
    pub(crate) cube: HybridArray<Grid>,
}

impl Array {
    #[inline(always)]
    pub(crate) fn get(&self, index: Index) -> Option<&Value> {
        match index {
            Index::None => None,
            Index::One(x) => self.row.get(x),
            Index::Two(x, y) => self.grid.get(x)?.get(y),
            Index::Three(x, y, z) => self.cube.get(x)?.get(y)?.get(z),
        }
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, index: Index) -> Option<&mut Value> {
        match index {
            Index::None => None,
            Index::One(x) => self.row.get_mut(x),
            Index::Two(x, y) => self.grid.get_mut(x)?.get_mut(y),
            Index::Three(x, y, z) => self.cube.get_mut(x)?.get_mut(y)?.get_mut(z),
        }
    }

    /// Looks up an element as [`HybridArray::probe`] does.
    #[inline(always)]
    pub(crate) fn probe(&self, index: Index, reach: Reach) -> Option<Option<&Value>> {
        let (row, last) = match index {
            Index::None => return Some(None),
            Index::One(x) => (Some(&self.row), x),
            Index::Two(x, y) => (self.grid.probe(x, reach)?, y),
            Index::Three(x, y, z) => match self.cube.probe(x, reach)? {
                Some(grid) => (grid.probe(y, reach)?, z),
                None => return Some(None),
            },
        };
        match row {
            Some(row) => row.probe(last, reach),
            None => Some(None),
        }
    }

    #[inline(always)]
    pub(crate) fn probe_mut(&mut self, index: Index, reach: Reach) -> Option<&mut Value> {
        match index {
            Index::None => None,
            Index::One(x) => self.row.probe_mut(x, reach),
            Index::Two(x, y) => self.grid.probe_mut(x, reach)?.probe_mut(y, reach),
            Index::Three(x, y, z) => self.cube.probe_mut(x, reach)?.probe_mut(y, reach)?.probe_mut(z, reach),
        }
    }

    /// Returns an element for writing, and adds it if it is absent. The caller must leave it set.
    #[inline]
    pub(crate) fn entry(&mut self, index: Index) -> Option<&mut Value> {
        let (row, last) = match index {
            Index::None => return None,
            Index::One(x) => (&mut self.row, x),
            Index::Two(x, y) => (self.grid.entry(x), y),
            Index::Three(x, y, z) => (self.cube.entry(x).entry(y), z),
        };
        Some(row.entry(last))
    }

    /// Removes an element that is present, and with it any row or grid that has no other.
    pub(crate) fn discard(&mut self, index: Index) {
        fn discard_within<T: Element>(outer: &mut HybridArray<T>, at: i32, discard: impl FnOnce(&mut T)) {
            let inner = outer.entry(at);
            discard(inner);
            if !inner.is_present() {
                outer.discard(at);
            }
        }

        match index {
            Index::None => {}
            Index::One(x) => self.row.discard(x),
            Index::Two(x, y) => discard_within(&mut self.grid, x, |row| row.discard(y)),
            Index::Three(x, y, z) => {
                discard_within(&mut self.cube, x, |grid| discard_within(grid, y, |row| row.discard(z)))
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        !(self.row.is_present() || self.grid.is_present() || self.cube.is_present())
    }

    /// Removes every element, and keeps small vectors for reuse.
    pub(crate) fn clear(&mut self) {
        self.row.clear();
        self.grid.clear();
        self.cube.clear();
    }

    /// Returns the elements in the order of their indices, and charges a step for each.
    pub(crate) fn iter<'a>(&'a self, meter: &'a Meter) -> impl Iterator<Item = (Index, &'a Value)> {
        let cells = move |grid: &'a Grid| {
            grid.iter(meter).flat_map(move |(x, row)| row.iter(meter).map(move |(y, value)| (x, y, value)))
        };
        let row = self.row.iter(meter).map(|(x, value)| (Index::One(x), value));
        let grid = cells(&self.grid).map(|(x, y, value)| (Index::Two(x, y), value));
        let cube = self.cube.iter(meter);
        row.chain(grid)
            .chain(cube.flat_map(move |(x, grid)| cells(grid).map(move |(y, z, value)| (Index::Three(x, y, z), value))))
    }

    pub(crate) fn heap_bytes(&self, of_value: fn(&Value) -> usize) -> usize {
        self.row.heap_bytes(of_value) + self.grid.heap_bytes(of_value) + self.cube.heap_bytes(of_value)
    }
}
