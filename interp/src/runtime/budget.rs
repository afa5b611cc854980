//! The limits of a run, and the meter that enforces them. [`Meter`] explains how steps and memory are counted.

use tscript_sim::{Deadline, Exceeded, Meter};

use crate::{Error, ErrorKind, Limits};

/// The limits on steps and memory, and the counters that enforce them.
pub(crate) struct Budget {
    pub(crate) limits: Limits,
    pub(crate) meter: Meter,
    /// The step at which threaded code returns to the dispatch loop, which checks limits and interrupts.
    pub(crate) checkpoint: u64,
    /// While threaded code runs, the instructions that it may still run plus the index of the running instruction.
    /// Including the index means that only jumps, calls and returns have to update the fuel.
    pub(crate) fuel: isize,
}

impl Budget {
    pub(super) fn new(limits: Limits, meter: Meter) -> Budget {
        meter.set_limits(limits.memory, limits.string_bytes);
        // Nothing is in use yet, so this cannot fail.
        let _ = meter.renew_allowance(0, 0);
        Budget { limits, meter, checkpoint: 0, fuel: 0 }
    }

    /// Replaces the limits. A new memory limit causes a measurement at the next allocation.
    pub(crate) fn set_limits(&mut self, limits: Limits) {
        self.meter.set_limits(limits.memory, limits.string_bytes);
        self.limits = limits;
        self.request_dispatcher();
    }

    /// Returns the deadline of a job that has this many steps left of its own limit.
    pub(crate) fn deadline(&self, steps_left: Option<u64>) -> Deadline {
        let own = |left: u64| (self.meter.steps().saturating_add(left), self.limits.steps.unwrap_or(left));
        let own = steps_left.map(own).map(|(step, most)| (step, Exceeded::Steps(most)));
        let total = self.limits.total_steps.map(|most| (most, Exceeded::TotalSteps(most)));
        own.into_iter().chain(total).min_by_key(|&(step, _)| step)
    }

    /// Returns whether the allowance is spent, so that the live memory must be measured.
    #[inline(always)]
    pub(crate) fn must_measure(&self) -> bool {
        !self.meter.has_allowance(0)
    }

    /// Charges for text that grows by `added` bytes to `length`. Returns `None`, and charges nothing, if the text would
    /// be too long or the allowance is too small.
    #[inline(always)]
    pub(crate) fn try_charge_text(&self, added: usize, length: usize) -> Option<()> {
        let meter = &self.meter;
        (length <= self.limits.string_bytes && meter.has_allowance(added)).then(|| {
            meter.charge_memory(added);
            meter.charge_bytes(added);
        })
    }

    /// Returns whether threaded code must return to the dispatch loop.
    #[inline(always)]
    pub(crate) fn needs_dispatcher(&self) -> bool {
        self.must_measure() || self.meter.steps() >= self.checkpoint
    }

    /// Makes threaded code return to the dispatch loop after the running instruction.
    #[inline(always)]
    pub(crate) fn request_dispatcher(&mut self) {
        self.checkpoint = 0;
    }
}

impl From<Exceeded> for Error {
    #[cold]
    fn from(exceeded: Exceeded) -> Error {
        let message = match exceeded {
            Exceeded::Interrupted => return Error::of(ErrorKind::Interrupted, "the script was interrupted"),
            Exceeded::Steps(most) => format!("the script ran for more than the limit of {most} steps"),
            Exceeded::TotalSteps(most) => {
                format!("the script and its events ran for more than the limit of {most} steps")
            }
            Exceeded::Memory(most) => format!("the script needs more than the memory limit of {}", size(most)),
            Exceeded::Length(most) => format!("a string would be longer than the limit of {}", size(most)),
        };
        let mut error = Error::of(ErrorKind::Limit, message);
        if matches!(exceeded, Exceeded::Steps(_) | Exceeded::TotalSteps(_)) {
            error.diagnostic_mut().help = Some("is there a loop that never ends?".into());
        }
        error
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
