//! Measuring the memory that a world takes, for its [`Budget`](super::Budget).

use tscript_sim::Table;

use super::{Action, Function, PendingObject, Stack, World};
use crate::Result;

impl World {
    /// Charges memory that is about to be allocated. Fails if it would exceed the limit.
    #[inline]
    pub(crate) fn reserve_memory(&mut self, bytes: usize, stack: &Stack) -> Result<()> {
        self.budget.charge(bytes);
        if self.budget.must_measure() { self.measure(bytes, stack) } else { Ok(()) }
    }

    /// Measures the live memory. Fails unless `wanted` more bytes are within the limit.
    #[cold]
    pub(crate) fn measure(&mut self, wanted: usize, stack: &Stack) -> Result<()> {
        let used = if self.budget.limits.memory.is_some() { self.memory_used(stack) } else { 0 };
        self.budget.renew_allowance(used, wanted)
    }

    /// Drops what is only cached, and estimates the bytes that remain in use.
    fn memory_used(&mut self, stack: &Stack) -> usize {
        self.caches.evals.clear();
        self.caches.scratch.shrink_to(4096);
        let of_function = |function: &Function| match function {
            Function::Script(code) => code.heap_bytes(),
            _ => 0,
        };
        let of_declared = |declared: &PendingObject| match declared {
            PendingObject::New { object, .. } => 160 + object.fields.heap_bytes(),
            PendingObject::Redeclared(_) => 0,
        };
        let parts = [
            stack.parts().flatten().map(|slot| size_of_val(slot) + slot.heap_bytes()).sum(),
            self.calls.frames.iter().map(|frame| size_of_val(frame) + frame.code.heap_bytes()).sum(),
            self.calls.tables.iter().chain([&self.heap.globals]).map(Table::heap_bytes).sum(),
            self.calls.declared.iter().map(of_declared).sum(),
            self.heap.objects.heap_bytes(),
            self.scheduler.events.heap_bytes(&self.heap.objects, Action::heap_bytes),
            self.definitions.namespaces.heap_bytes(),
            self.definitions.namespaces.definitions().map(|definition| of_function(&definition.function)).sum(),
            self.heap.names.sweep(),
            self.heap.origins.iter().map(|(file, _)| 64 + file.len()).sum(),
            self.host.files.memory_used(),
            self.budget.held_by_tasks.get(),
            self.budget.memory_gauges.iter().map(|gauge| gauge(self)).sum(),
        ];
        parts.into_iter().fold(0, usize::saturating_add)
    }
}
