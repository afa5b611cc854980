//! The limits on memory and on the length of text.
//!
//! Whatever allocates pays a rough price out of an allowance, and nothing is paid back. When the
//! allowance is spent, the live memory is measured, and the next one is what the limit leaves.

use tscript_sim::Table;

use super::{Action, Declared, Function, Stack, World};
use crate::{Error, ErrorKind, Limits, Result};

/// A built-in pays one step for this many bytes.
const BYTES_PER_STEP: usize = 64;
/// What may be taken after the limit was reached, so that a script can still clean up.
const GRACE: isize = 64 << 10;

pub(super) fn first_allowance(limits: &Limits) -> isize {
    limits.memory.map_or(isize::MAX, |limit| (limit / 2) as isize)
}

/// A size as people write it.
fn size(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        20.. => format!("{} MB", bytes >> 20),
        10.. => format!("{} KB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}

impl World {
    /// Pays for memory that has been taken.
    #[inline(always)]
    pub(crate) fn charge(&mut self, bytes: usize) {
        self.allowance = self.allowance.saturating_sub_unsigned(bytes);
    }

    /// Pays steps for work on this many bytes.
    #[inline(always)]
    pub(crate) fn charge_steps(&mut self, bytes: usize) {
        self.steps = self.steps.saturating_add((bytes / BYTES_PER_STEP) as u64);
    }

    #[inline(always)]
    pub(crate) fn must_measure(&self) -> bool {
        self.allowance < 0
    }

    /// Pays for text that grows by `added` bytes to `length`, if no limit is near.
    #[inline(always)]
    pub(crate) fn afford(&mut self, added: usize, length: usize) -> Option<()> {
        (length <= self.limits.string_bytes && self.allowance >= added as isize).then(|| {
            self.allowance -= added as isize;
            self.charge_steps(added);
        })
    }

    pub(crate) fn set_limits(&mut self, limits: Limits) {
        if limits.memory != self.limits.memory {
            self.allowance = 0;
        }
        self.limits = limits;
    }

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

    /// Pays for memory before it is taken, if the limit allows it.
    #[inline]
    pub(crate) fn admit(&mut self, bytes: usize, stack: &Stack) -> Result<()> {
        self.charge(bytes);
        if self.must_measure() { self.measure(bytes, stack) } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn measure(&mut self, wanted: usize, stack: &Stack) -> Result<()> {
        let Some(limit) = self.limits.memory else {
            self.allowance = isize::MAX;
            return Ok(());
        };
        let used = self.memory_used(stack);
        match limit.checked_sub(used.saturating_add(wanted)) {
            // Measuring takes time in step with the memory, so it must not come too often.
            Some(left) => self.allowance = isize::try_from((left / 2).max(limit / 16)).unwrap_or(isize::MAX),
            None => {
                self.allowance = if used / 2 < limit { GRACE } else { 0 };
                return Err(Error::of(
                    ErrorKind::Limit,
                    format!("the script needs more than the memory limit of {}", size(limit)),
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn memory_used(&mut self, stack: &Stack) -> usize {
        self.evals.clear();
        self.scratch.shrink_to(4096);
        let of_function = |function: &Function| match function {
            Function::Script(code) => code.heap_bytes(),
            _ => 0,
        };
        let of_declared = |declared: &Declared| match declared {
            Declared::New { object, .. } => 160 + object.fields.heap_bytes(),
            Declared::Again(_) => 0,
        };
        let parts = [
            stack.parts().flatten().map(|slot| size_of_val(slot) + slot.heap_bytes()).sum(),
            self.frames.iter().map(|frame| size_of_val(frame) + frame.code.heap_bytes()).sum(),
            self.tables.iter().chain([&self.globals]).map(Table::heap_bytes).sum(),
            self.declared.iter().map(of_declared).sum(),
            self.objects.heap_bytes(),
            self.events.heap_bytes(&self.objects, Action::heap_bytes),
            self.namespaces.heap_bytes(),
            self.namespaces.definitions().map(|definition| of_function(&definition.function)).sum(),
            self.names.sweep(),
            self.origins.iter().map(|(file, _)| 64 + file.len()).sum(),
            self.files.memory_used(),
            self.held_by_tasks.get(),
            self.gauges.iter().map(|gauge| gauge(self)).sum(),
        ];
        parts.into_iter().fold(0, usize::saturating_add)
    }
}
