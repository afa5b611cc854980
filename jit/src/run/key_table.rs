//! The cache in which machine code finds the key of an element whose indices are text.

use std::cell::Cell;

use tscript_sim::Name;

/// A stem, and the position in a table at which it was found last.
#[derive(Default)]
#[repr(C)]
pub(crate) struct HintedStem {
    pub(crate) name: Cell<Option<Name>>,
    pub(crate) position: Cell<u32>,
    /// In a [`KeyLine`], the number that the text of the indices ends in, if any.
    pub(crate) number: Cell<i32>,
}

/// The key that one instruction gets from some indices. That never changes, so a line is only ever replaced.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct KeyLine {
    /// The key of the instruction, or 0 if the line is empty. Machine code writes it, and the words.
    pub(crate) site: Cell<u64>,
    /// The heads and the payloads of the indices.
    pub(crate) words: [Cell<u64>; 2 * KeyLine::MAX_INDICES],
    pub(crate) stem: HintedStem,
}

impl KeyLine {
    pub(crate) const MAX_INDICES: usize = 2;
    /// The number of lines in the table, which is a power of two.
    pub(crate) const COUNT: usize = 2048;

    pub(super) fn new_table() -> Box<[KeyLine]> {
        std::iter::repeat_with(KeyLine::default).take(KeyLine::COUNT).collect()
    }
}
