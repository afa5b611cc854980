//! A list of objects that does not keep its deleted members for ever.

use tscript::{Meter, Object, Result};

use super::Call;
use super::indexed_list::{IndexedList, Key};
use crate::paid::{Paid, heap_size};

/// A list of objects that may be deleted without notice. Deleted objects are dropped each time the list has doubled.
#[derive(Default)]
pub(super) struct WeakObjects {
    objects: IndexedList<Object>,
    len_after_pruning: usize,
}
heap_size!(WeakObjects { objects, len_after_pruning });

impl WeakObjects {
    pub(super) fn push(&mut self, call: &Call, object: Object) -> Result<()> {
        if self.objects.len() >= 2 * self.len_after_pruning {
            self.prune(call)?;
        }
        self.objects.push(object, &[Key::of(object)]);
        Ok(())
    }

    /// Removes every occurrence of an object, and returns whether there was one.
    pub(super) fn remove(&mut self, meter: &Meter, object: Object) -> Result<bool> {
        let before = self.objects.len();
        while self.objects.remove(meter, Key::of(object))?.is_some() {}
        Ok(self.objects.len() < before)
    }

    /// Drops the deleted objects, and returns the others.
    pub(super) fn living(&mut self, call: &Call) -> Result<Paid<Vec<Object>>> {
        self.prune(call)?;
        Paid::collect(call.meter(), self.objects.scan(call.meter())?.copied())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.len() == 0
    }

    fn prune(&mut self, call: &Call) -> Result<()> {
        self.objects.retain(call.meter(), |object| call.vm.exists(*object))?;
        self.len_after_pruning = self.objects.len();
        Ok(())
    }
}
