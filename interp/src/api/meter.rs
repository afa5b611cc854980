//! Charging the work and the memory of the host's natives against the interpreter's limits.

use std::fmt;

use crate::{Interpreter, Result};

/// A handle with which the host's natives charge their own work and memory against the [`Limits`](crate::Limits).
///
/// The interpreter charges a native for its arguments, its result and its calls of the interpreter. A native needs the
/// meter only if a script can make it run long or keep much memory.
///
/// ```
/// use tscript::{ErrorKind, Interpreter, Limits, Result};
///
/// let mut limits = Limits::default();
/// limits.steps = Some(10_000);
/// let mut vm = Interpreter::builder().limits(limits).build();
/// let meter = vm.meter();
/// vm.register_function("simulate(rounds)", "Runs the physics.", move |rounds: i32| -> Result<()> {
///     (0..rounds).try_for_each(|_| meter.spend(1))
/// })?;
/// assert_eq!(vm.eval("simulate(1e9);").unwrap_err().kind(), ErrorKind::Limit);
/// # Ok::<(), tscript::Error>(())
/// ```
#[derive(Clone)]
pub struct Meter(tscript_sim::Meter);

impl Meter {
    /// Charges steps. A step stands for one item of a collection, or for 64 bytes of text. This fails if the running
    /// job has exceeded its steps or has been interrupted, and the native should then return the error.
    pub fn spend(&self, steps: u64) -> Result<()> {
        Ok(self.0.spend(steps)?)
    }

    /// Reserves memory that the host is about to allocate for a script. This fails as [`Reservation::resize`] does, so
    /// reserving no bytes always succeeds.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        Ok(Reservation(self.0.reserve(bytes)?))
    }

    /// Fails if a string of this many bytes would exceed [`Limits::string_bytes`](crate::Limits::string_bytes).
    pub fn check_length(&self, bytes: usize) -> Result<()> {
        Ok(self.0.check_length(bytes)?)
    }

    /// Returns the total of all charges for memory so far. Each charge is an estimate, and freeing refunds nothing.
    pub fn bytes_charged(&self) -> u64 {
        self.0.bytes_charged()
    }
}

impl fmt::Debug for Meter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Meter").field("steps", &self.0.steps()).finish_non_exhaustive()
    }
}

/// Bytes of the host's memory that count toward the interpreter's memory limit until this value is dropped. Keep it
/// beside the data that it stands for.
#[must_use = "the bytes count only while the reservation lives"]
pub struct Reservation(tscript_sim::Reservation);

impl Reservation {
    /// Returns the reserved bytes.
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// Changes the reserved bytes. Shrinking never fails. Growth costs a step for every 64 bytes, and fails without
    /// effect as [`Meter::spend`] does, or if the reservations are clearly too large for the limit. A smaller excess
    /// ends the job once the native has returned.
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        Ok(self.0.resize(bytes)?)
    }
}

impl fmt::Debug for Reservation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reservation").field("bytes", &self.bytes()).finish()
    }
}

impl Interpreter {
    /// Returns the handle with which natives charge their work and their memory.
    pub fn meter(&self) -> Meter {
        Meter(self.world.meter().clone())
    }

    /// Estimates the bytes that count toward [`Limits::memory`](crate::Limits::memory). This drops the interpreter's
    /// caches, and takes time and steps in proportion to the memory.
    pub fn memory_used(&mut self) -> usize {
        self.drop_stale_slots();
        self.world.memory_used(&crate::runtime::Stack::of(&self.stack)) + self.world.meter().reserved()
    }
}
