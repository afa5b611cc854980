//! The limits of a run, and how much of them has been spent.
//!
//! Time is counted in *steps*. An instruction costs one step, and work on long text costs more.
//!
//! Memory is not tracked exactly. Each allocation is charged a rough size against an *allowance*, and freeing refunds
//! nothing. When the allowance is spent, the live memory is measured, and the next allowance is a share of what remains
//! under the limit.

use std::cell::Cell;
use std::rc::Rc;

use super::World;
use crate::{Error, ErrorKind, Limits, Result};

/// Work on text costs one step for this many bytes.
const BYTES_PER_STEP: usize = 64;
/// The bytes that a script may allocate after it has reached the limit, so that it can still clean up.
const GRACE_BYTES: isize = 64 << 10;

/// The limits on steps and memory, and the counters that enforce them.
pub(crate) struct Budget {
    pub(crate) limits: Limits,
    /// The steps of all runs so far.
    pub(crate) steps: u64,
    /// The step at which threaded code returns to the dispatch loop, which checks limits and interrupts.
    pub(crate) checkpoint: u64,
    /// While threaded code runs, the steps that it has left plus the index of the running instruction. Including the
    /// index means that only jumps, calls and returns have to update the fuel.
    pub(crate) fuel: isize,
    /// The number of frames at which a call must leave threaded code, to bound the depth of the Rust stack.
    pub(crate) frame_ceiling: usize,
    /// How many more bytes may be allocated before memory is measured again.
    allowance: isize,
    /// The functions that measure the memory which built-ins keep for themselves.
    pub(crate) memory_gauges: Vec<fn(&World) -> usize>,
    /// The bytes that running tasks own.
    pub(super) held_by_tasks: Rc<Cell<usize>>,
}

impl Budget {
    pub(super) fn new(limits: Limits) -> Budget {
        Budget {
            limits,
            steps: 0,
            checkpoint: 0,
            fuel: 0,
            frame_ceiling: 0,
            allowance: limits.memory.map_or(isize::MAX, |limit| (limit / 2) as isize),
            memory_gauges: Vec::new(),
            held_by_tasks: Rc::default(),
        }
    }

    /// Charges memory that has been allocated.
    #[inline(always)]
    pub(crate) fn charge(&mut self, bytes: usize) {
        self.allowance = self.allowance.saturating_sub_unsigned(bytes);
    }

    /// Charges steps for work on this many bytes.
    #[inline(always)]
    pub(crate) fn charge_steps(&mut self, bytes: usize) {
        self.steps = self.steps.saturating_add((bytes / BYTES_PER_STEP) as u64);
    }

    /// Returns whether the allowance is spent, so that the live memory must be measured.
    #[inline(always)]
    pub(crate) fn must_measure(&self) -> bool {
        self.allowance < 0
    }

    /// Charges for text that grows by `added` bytes to `length`. Returns `None`, and charges nothing, if the text would
    /// be too long or the allowance is too small.
    #[inline(always)]
    pub(crate) fn try_charge_text(&mut self, added: usize, length: usize) -> Option<()> {
        (length <= self.limits.string_bytes && self.allowance >= added as isize).then(|| {
            self.allowance -= added as isize;
            self.charge_steps(added);
        })
    }

    /// Replaces the limits. A new memory limit causes a measurement at the next allocation.
    pub(crate) fn set_limits(&mut self, limits: Limits) {
        if limits.memory != self.limits.memory {
            self.allowance = 0;
        }
        self.limits = limits;
    }

    /// Fails if a string of this length would exceed the limit.
    #[inline]
    pub(crate) fn check_length(&self, bytes: usize) -> Result<()> {
        if bytes > self.limits.string_bytes { Err(self.too_long()) } else { Ok(()) }
    }

    #[cold]
    fn too_long(&self) -> Error {
        Error::of(
            ErrorKind::Limit,
            format!("a string would be longer than the limit of {}", size(self.limits.string_bytes)),
        )
    }

    /// Returns whether threaded code must return to the dispatch loop.
    #[inline(always)]
    pub(crate) fn needs_dispatcher(&self) -> bool {
        self.must_measure() || self.steps >= self.checkpoint
    }

    /// Makes threaded code return to the dispatch loop after the running instruction.
    #[inline(always)]
    pub(crate) fn request_dispatcher(&mut self) {
        self.checkpoint = 0;
    }

    /// Sets the next allowance from the bytes in use. Fails unless `wanted` more bytes are within the limit.
    pub(super) fn renew_allowance(&mut self, used: usize, wanted: usize) -> Result<()> {
        let Some(limit) = self.limits.memory else {
            self.allowance = isize::MAX;
            return Ok(());
        };
        let Some(left) = limit.checked_sub(used.saturating_add(wanted)) else {
            self.allowance = if used / 2 < limit { GRACE_BYTES } else { 0 };
            let message = format!("the script needs more than the memory limit of {}", size(limit));
            return Err(Error::of(ErrorKind::Limit, message));
        };
        // Measuring takes time in proportion to the memory, so it must not happen too often.
        self.allowance = isize::try_from((left / 2).max(limit / 16)).unwrap_or(isize::MAX);
        Ok(())
    }
}

/// Formats a size in the largest unit that divides it exactly.
fn size(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        20.. => format!("{} MB", bytes >> 20),
        10.. => format!("{} KB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}
