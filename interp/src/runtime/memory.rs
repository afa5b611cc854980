//! Measuring the memory that a world takes, for its [`Budget`](super::Budget).

use tscript_sim::{Exceeded, Reservation, Table};

use super::{Action, Function, PendingObject, Stack, World};
use crate::Result;

impl World {
    /// Reserves memory that is about to be allocated. Near the limit, this measures the live memory first, so that it
    /// fails only if the memory really does not fit.
    #[inline]
    pub(crate) fn reserve(&mut self, bytes: usize, stack: &Stack) -> Result<Reservation> {
        self.make_room(bytes, stack)?;
        Ok(self.meter().reserve(bytes)?)
    }

    /// Fails unless this many more bytes are within the limit.
    #[inline]
    pub(crate) fn make_room(&mut self, bytes: usize, stack: &Stack) -> Result<()> {
        if self.meter().has_allowance(bytes) { Ok(()) } else { self.measure(bytes, stack) }
    }

    /// Fails unless there is room for a name of this length. A name is interned as a copy, and the host may read it as
    /// Unicode text, which can be three times as long.
    pub(crate) fn check_room_for_name(&self, length: usize) -> Result<()> {
        Ok(self.meter().check_room(length.saturating_mul(4))?)
    }

    /// Measures the live memory. Fails unless `wanted` more bytes are within the limit.
    #[cold]
    pub(crate) fn measure(&mut self, wanted: usize, stack: &Stack) -> Result<()> {
        if self.must_wait_for_frame() {
            return Err(Exceeded::Interrupted.into());
        }
        let used = if self.budget.limits.memory.is_some() { self.memory_used(stack) } else { 0 };
        Ok(self.meter().renew_allowance(used, wanted)?)
    }

    /// Drops what is only cached, and estimates the bytes that remain in use, apart from reservations.
    pub(crate) fn memory_used(&mut self, stack: &Stack) -> usize {
        self.caches.clear();
        let of_function = |function: &Function| match function {
            Function::Script(code) => code.heap_bytes(),
            Function::Foreign(function) => size_of_val(&**function) + function.signature.len(),
            _ => 0,
        };
        let of_declared = |declared: &PendingObject| match declared {
            PendingObject::New { object, .. } => object.heap_bytes(),
            PendingObject::Redeclared(_) => 0,
        };
        let parts = [
            stack.parts().flatten().map(|slot| size_of_val(slot) + slot.heap_bytes()).sum(),
            self.calls.frames.iter().map(|frame| size_of_val(frame) + frame.code.heap_bytes()).sum(),
            self.calls
                .tables
                .iter()
                .chain([&self.heap.globals])
                .map(|table| size_of::<Table>() + table.heap_bytes())
                .sum(),
            self.calls.declared.iter().map(of_declared).sum(),
            self.calls.foreign.heap_bytes(),
            self.heap.objects.heap_bytes(),
            self.scheduler.events.heap_bytes(&self.heap.objects, Action::heap_bytes),
            self.definitions.namespaces.heap_bytes(),
            self.definitions.namespaces.definitions().map(|definition| of_function(&definition.function)).sum(),
            self.heap.names.sweep(),
            self.heap.bytes_of_states(),
            self.host.files.memory_used(),
            #[cfg(feature = "jit")]
            self.jit.heap_bytes(),
        ];
        let used = parts.into_iter().fold(0, usize::saturating_add);
        self.meter().charge((self.heap.objects.count() + self.heap.globals.count()) as u64);
        used
    }
}
