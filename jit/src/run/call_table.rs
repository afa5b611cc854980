//! The cache in which machine code finds the callee of each call.

use std::cell::{Cell, RefCell};
use std::ptr;

use tscript_sim::NamespaceId;

/// A compiled function, as its caller needs it.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Target {
    pub(crate) entry: *const u8,
    pub(crate) code: *const (),
    pub(crate) frame_bytes: usize,
}

impl Target {
    /// The target of an intrinsic's call, which needs none.
    pub(super) const NONE: Target = Target { entry: ptr::null(), code: ptr::null(), frame_bytes: 0 };
}

/// The callee of one call site, for lookups that begin at one namespace.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Line {
    /// The key of the call site, or 0 if the line is empty.
    pub(crate) site: u64,
    /// The version of the namespace's link, which also identifies the namespace.
    pub(crate) link: u64,
    pub(crate) target: Target,
}

const EMPTY: Line = Line { site: 0, link: 0, target: Target::NONE };

/// A direct-mapped table of lines. It is cleared whenever a line may be wrong for another reason than its link.
pub(crate) struct CallTable {
    lines: Box<[Cell<Line>]>,
    /// The positions of the lines that are not empty.
    used: RefCell<Vec<usize>>,
}

impl CallTable {
    /// The number of lines, which is a power of two.
    pub(crate) const LINES: usize = 1024;
    pub(super) const BYTES: usize = CallTable::LINES * size_of::<Line>();

    pub(super) fn new() -> CallTable {
        CallTable { lines: vec![Cell::new(EMPTY); CallTable::LINES].into(), used: RefCell::default() }
    }

    pub(super) fn address(&self) -> usize {
        self.lines.as_ptr().expose_provenance()
    }

    /// Returns a site's position for the global namespace. That for another namespace is its index further on.
    pub(crate) fn first_position(site: u64) -> usize {
        // Multiplying by the golden ratio spreads nearby sites evenly.
        (site.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - CallTable::LINES.ilog2())) as usize
    }

    pub(super) fn insert(&self, namespace: NamespaceId, line: Line) {
        let position = (CallTable::first_position(line.site) + namespace.index()) % CallTable::LINES;
        if self.lines[position].replace(line).site == EMPTY.site {
            self.used.borrow_mut().push(position);
        }
    }

    pub(super) fn clear(&self) {
        self.used.borrow_mut().drain(..).for_each(|position| self.lines[position].set(EMPTY));
    }
}
