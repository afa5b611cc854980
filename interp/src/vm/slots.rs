//! Moving values between the host and the value stack.
//!
//! A number is written field by field, and copying it as a whole soon afterwards stalls the processor for longer than a
//! call takes otherwise. The functions here therefore move a number by its fields, and are always inlined.

use std::mem::ManuallyDrop;

use tscript_sim::Value;

use super::Interpreter;

impl Interpreter {
    /// Stores a value on the value stack.
    #[inline(always)]
    pub(super) fn set_slot(&mut self, position: usize, value: Value) {
        // If a panic had to drop the value, the value would be built in memory first.
        let value = ManuallyDrop::new(value);
        store(&mut self.stack[position], value);
    }

    /// Takes a value from the value stack. An unset slot gives empty text.
    #[inline(always)]
    pub(crate) fn take_slot(&mut self, position: usize) -> Value {
        match &mut self.stack[position] {
            &mut Value::Number { form, exponent, int, float } => Value::Number { form, exponent, int, float },
            Value::Unset => Value::EMPTY,
            slot => std::mem::take(slot),
        }
    }
}

/// Replaces a value, with no call unless it is shared text.
#[inline(always)]
fn store(slot: &mut Value, value: ManuallyDrop<Value>) {
    if let Value::Shared(_) = slot {
        unset(slot);
    }
    match *value {
        Value::Number { form, exponent, int, float } => overwrite(slot, Value::Number { form, exponent, int, float }),
        _ => overwrite(slot, ManuallyDrop::into_inner(value)),
    }
}

#[cold]
#[inline(never)]
fn unset(slot: &mut Value) {
    *slot = Value::Unset;
}

/// Replaces a value that owns no memory.
#[inline(always)]
pub(crate) fn overwrite(slot: &mut Value, value: Value) {
    std::mem::forget(std::mem::replace(slot, value));
}

/// The slots above the innermost frame, into which the host writes the arguments of a call.
#[derive(Clone, Copy)]
pub(crate) struct ArgumentSlots {
    base: usize,
    count: usize,
}

impl ArgumentSlots {
    #[inline(always)]
    pub(crate) fn new(vm: &Interpreter) -> ArgumentSlots {
        ArgumentSlots { base: vm.world.calls.stack_top(), count: 0 }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, vm: &mut Interpreter, argument: Value) {
        let (argument, position) = (ManuallyDrop::new(argument), self.base + self.count);
        store(if position < vm.stack.len() { &mut vm.stack[position] } else { add_slot(vm, position) }, argument);
        self.count += 1;
    }

    /// Returns the position of the first argument, which later receives the result.
    #[inline(always)]
    pub(crate) fn base(&self) -> usize {
        self.base
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.count
    }
}

#[cold]
fn add_slot(vm: &mut Interpreter, position: usize) -> &mut Value {
    vm.world.meter().charge_memory(size_of::<Value>());
    vm.stack.resize(position + 1, Value::Unset);
    &mut vm.stack[position]
}
