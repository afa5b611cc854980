//! The counters of an interpreter's steps and memory, which everything that works for a script charges.
//!
//! Time is counted in *steps*: one for an instruction, for an item of a collection, or for 64 bytes of text.
//!
//! Memory is not tracked exactly. Each allocation is charged a rough size against an *allowance*, and freeing refunds
//! nothing. When the allowance is spent, the interpreter measures the live memory and grants a new allowance. Memory
//! that a measurement cannot find, because a native function holds it, is covered by a [`Reservation`].

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Work on text costs one step for this many bytes.
const BYTES_PER_STEP: usize = 64;
/// The bytes that a script may allocate after it has reached the limit, so that it can still clean up.
const GRACE_BYTES: usize = 64 << 10;

/// The reason that a script must stop. Each limit carries its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exceeded {
    /// The steps of one job.
    Steps(u64),
    /// The steps of all jobs together.
    TotalSteps(u64),
    /// The bytes of memory.
    Memory(usize),
    /// The bytes of one text.
    Length(usize),
    /// The host has asked the script to stop.
    Interrupted,
}

/// The step at which the running job must stop, and the limit that demands it.
pub type Deadline = Option<(u64, Exceeded)>;

/// A handle to the counters of one interpreter. Clones share the counters.
#[derive(Clone, Default)]
pub struct Meter(Rc<Counters>);

struct Counters {
    steps: Cell<u64>,
    /// How many more bytes may be allocated before memory is measured again.
    allowance: Cell<isize>,
    /// The sum of all allowances, from which the bytes charged so far follow.
    granted: Cell<u64>,
    /// The bytes of all live reservations.
    reserved: Cell<usize>,
    /// The most that `reserved` may reach before the next measurement.
    max_reserved: Cell<usize>,
    max_memory: Cell<usize>,
    max_length: Cell<usize>,
    deadline: Cell<Deadline>,
    interrupt: Arc<AtomicBool>,
}

impl Default for Counters {
    fn default() -> Counters {
        Counters {
            steps: Cell::new(0),
            allowance: Cell::new(0),
            granted: Cell::new(0),
            reserved: Cell::new(0),
            max_reserved: Cell::new(usize::MAX),
            max_memory: Cell::new(usize::MAX),
            max_length: Cell::new(usize::MAX),
            deadline: Cell::new(None),
            interrupt: Arc::default(),
        }
    }
}

impl Meter {
    /// Returns the steps that have been charged so far.
    #[inline(always)]
    pub fn steps(&self) -> u64 {
        self.0.steps.get()
    }

    /// Charges steps without checking the limits, which the VM does after the running instruction. Work that is more
    /// than linear in its input uses [`spend`](Self::spend) instead.
    #[inline(always)]
    pub fn charge(&self, steps: u64) {
        self.0.steps.set(self.steps().saturating_add(steps));
    }

    /// Takes back the steps of work that will be done again.
    pub fn rewind_to(&self, steps: u64) {
        self.0.steps.set(steps);
    }

    /// Charges steps for work on this many bytes, without checking the limits.
    #[inline(always)]
    pub fn charge_bytes(&self, bytes: usize) {
        if bytes >= BYTES_PER_STEP {
            self.charge((bytes / BYTES_PER_STEP) as u64);
        }
    }

    /// Charges a step for each item that is taken from an iterator, without checking the limits.
    #[inline]
    pub fn each<I: Iterator>(&self, items: I) -> std::iter::Inspect<I, impl FnMut(&I::Item) + Clone> {
        items.inspect(|_| self.charge(1))
    }

    /// Charges steps, and fails if the job has none left or has been interrupted.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<(), Exceeded> {
        self.charge(steps);
        match self.0.deadline.get() {
            _ if self.is_interrupted() => Err(Exceeded::Interrupted),
            Some((deadline, limit)) if self.steps() > deadline => Err(limit),
            _ => Ok(()),
        }
    }

    /// Charges steps for work on this many bytes, and fails as [`spend`](Self::spend) does.
    #[inline]
    pub fn spend_bytes(&self, bytes: usize) -> Result<(), Exceeded> {
        self.spend((bytes / BYTES_PER_STEP) as u64)
    }

    /// Returns the deadline of the running job.
    pub fn deadline(&self) -> Deadline {
        self.0.deadline.get()
    }

    /// Sets the deadline of the running job.
    pub fn set_deadline(&self, deadline: Deadline) {
        self.0.deadline.set(deadline);
    }

    /// Returns the flag with which another thread interrupts the running job.
    pub fn interrupt_flag(&self) -> &Arc<AtomicBool> {
        &self.0.interrupt
    }

    /// Returns whether the running job should stop at the host's request.
    #[inline(always)]
    pub fn is_interrupted(&self) -> bool {
        self.0.interrupt.load(Ordering::Relaxed)
    }

    /// Charges memory that has been stored where a measurement will find it.
    #[inline(always)]
    pub fn charge_memory(&self, bytes: usize) {
        self.0.allowance.set(self.0.allowance.get().saturating_sub_unsigned(bytes));
    }

    /// Returns the bytes that have been charged so far. The count wraps around.
    pub fn bytes_charged(&self) -> u64 {
        self.0.granted.get().wrapping_sub(self.0.allowance.get() as u64)
    }

    /// Returns whether this many bytes can be charged without making a measurement necessary.
    #[inline(always)]
    pub fn has_allowance(&self, bytes: usize) -> bool {
        isize::try_from(bytes).is_ok_and(|bytes| self.0.allowance.get() >= bytes)
    }

    /// Fails if a text of this length would exceed the limit on texts.
    #[inline(always)]
    pub fn check_length(&self, bytes: usize) -> Result<(), Exceeded> {
        if bytes > self.max_length() { Err(Exceeded::Length(self.max_length())) } else { Ok(()) }
    }

    #[inline(always)]
    pub(crate) fn max_length(&self) -> usize {
        self.0.max_length.get()
    }

    /// Returns how many more bytes may be reserved before the next measurement.
    #[inline]
    pub(crate) fn room(&self) -> usize {
        self.0.max_reserved.get().saturating_sub(self.reserved())
    }

    /// Fails unless this many more bytes could be reserved.
    #[inline]
    pub fn check_room(&self, bytes: usize) -> Result<(), Exceeded> {
        if bytes > self.room() { Err(Exceeded::Memory(self.0.max_memory.get())) } else { Ok(()) }
    }

    /// Returns the bytes of all live reservations.
    #[inline]
    pub fn reserved(&self) -> usize {
        self.0.reserved.get()
    }

    /// Reserves memory that is about to be allocated, and charges steps for filling it.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Exceeded> {
        let mut reservation = Reservation::new(self);
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// Sets the limits on memory and on the length of a text. A new limit on memory ends the allowance.
    pub fn set_limits(&self, max_memory: Option<usize>, max_length: usize) {
        let max_memory = max_memory.unwrap_or(usize::MAX);
        self.0.max_length.set(max_length);
        if self.0.max_memory.replace(max_memory) != max_memory {
            self.0.max_reserved.set(max_memory);
            self.grant(0);
        }
    }

    /// Grants the next allowance after a measurement, which found `used` bytes apart from the reservations. Fails
    /// unless `wanted` more bytes are within the limit.
    pub fn renew_allowance(&self, used: usize, wanted: usize) -> Result<(), Exceeded> {
        let limit = self.0.max_memory.get();
        // The script may free memory before the next measurement, so reservations may always take half of the limit.
        self.0.max_reserved.set(limit - used.min(limit / 2));
        let used = used.saturating_add(self.reserved());
        let Some(left) = limit.checked_sub(used.saturating_add(wanted)) else {
            self.grant(if used / 2 < limit { GRACE_BYTES } else { 0 });
            return Err(Exceeded::Memory(limit));
        };
        // Measuring takes time in proportion to the memory, so it must not happen too often.
        let spare = (left / 2).max(limit / 16);
        // A larger allocation is measured as soon as it has been made, so that later reservations leave room for it.
        self.grant(if wanted > spare { 0 } else { wanted.saturating_add(spare) });
        Ok(())
    }

    fn grant(&self, allowance: usize) {
        let allowance = isize::try_from(allowance).unwrap_or(isize::MAX);
        self.0.granted.set(self.bytes_charged().wrapping_add(allowance as u64));
        self.0.allowance.set(allowance);
    }
}

/// Bytes that count toward the memory limit until the reservation is dropped.
#[must_use = "the bytes count only while the reservation lives"]
pub struct Reservation {
    meter: Meter,
    bytes: usize,
}

impl Reservation {
    /// Creates a reservation of no bytes.
    #[inline]
    pub fn new(meter: &Meter) -> Reservation {
        Reservation { meter: meter.clone(), bytes: 0 }
    }

    /// Returns the reserved bytes.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline]
    pub(crate) fn meter(&self) -> &Meter {
        &self.meter
    }

    /// Changes the reserved bytes. Growth costs steps, and fails without effect if it would exceed a limit. Shrinking
    /// never fails.
    #[inline]
    pub fn resize(&mut self, bytes: usize) -> Result<(), Exceeded> {
        if let Some(added @ 1..) = bytes.checked_sub(self.bytes) {
            self.meter.check_room(added)?;
            self.meter.spend_bytes(added)?;
            self.meter.charge_memory(added);
        }
        self.meter.0.reserved.set(self.meter.reserved() - self.bytes + bytes);
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    #[inline]
    fn drop(&mut self) {
        self.meter.0.reserved.set(self.meter.reserved() - self.bytes);
    }
}
