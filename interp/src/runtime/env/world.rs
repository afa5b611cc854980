//! What a built-in can do with the whole world: start a task, and use the locals of its caller.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use tscript_sim::{Key, ObjectId, Value};

use super::Env;
use crate::Result;
use crate::bytecode::Role;
use crate::runtime::task::Holding;
use crate::runtime::{RunningTask, Stack, Step, Task, World};

impl Deref for Env<'_, World> {
    type Target = World;

    #[inline(always)]
    fn deref(&self) -> &World {
        self.world
    }
}

impl DerefMut for Env<'_, World> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut World {
        self.world
    }
}

impl<'v> Env<'v, World> {
    #[inline(always)]
    pub(crate) fn new(
        world: &'v mut World,
        slots: &'v mut [Value],
        lower_stack: &'v Stack<'v>,
        this: Option<ObjectId>,
    ) -> Self {
        Env { world, slots, lower_stack, this, parts: PhantomData }
    }

    /// Lends the parts that a built-in has named.
    #[inline(always)]
    pub(crate) fn restrict<P>(&mut self) -> Env<'_, P> {
        Env { world: self.world, slots: self.slots, lower_stack: self.lower_stack, this: self.this, parts: PhantomData }
    }

    /// Continues a built-in as a task, whose result becomes the built-in's. The built-in must return what this method
    /// returns. A task that finishes without a step needs no frame.
    #[inline]
    pub(crate) fn finish_with(&mut self, mut task: impl Task + 'static) -> Result<Value> {
        match task.resume(self, Value::EMPTY)? {
            Step::Done(value) => Ok(value),
            step => {
                self.world.calls.pending_task = Some(RunningTask { task: Box::new(task), step: Some(step) });
                self.world.budget.request_dispatcher();
                Ok(Value::EMPTY)
            }
        }
    }

    /// Continues a built-in as a task that owns `bytes` of memory outside of metered types. The memory counts toward
    /// the limit until the task ends, because the script that the task calls may start more such tasks.
    pub(crate) fn finish_holding(&mut self, bytes: usize, task: impl Task + 'static) -> Result<Value> {
        let reservation = self.reserve(bytes)?;
        self.finish_with(Holding { task, _reservation: reservation })
    }

    /// Converts a position on the whole value stack to an index into `slots`.
    fn position(&self, on_stack: usize) -> Option<usize> {
        on_stack.checked_sub(self.lower_stack.parts().map(<[Value]>::len).sum())
    }

    /// Returns the value of a local of the caller. `name` has no `%`.
    pub(crate) fn caller_local(&self, name: &[u8]) -> Option<&Value> {
        let (frame, key) =
            (&self.calls.frames[self.calls.caller()?], Key::find(&[b"%", name].concat(), &self.heap.names)?);
        match frame.code.locals.slot(&key) {
            Some(slot) => {
                Some(frame.local(slot, self.slots.get(self.position(frame.base)?..)?)).filter(|value| value.is_set())
            }
            None => self.calls.tables[frame.table.index()].get(&key),
        }
    }

    pub(crate) fn set_caller_local(&mut self, name: &[u8], value: Value) -> Result<()> {
        let Some(caller) = self.calls.caller() else { return Ok(()) };
        self.check_room_for_name(name.len())?;
        let key = self.intern_key(&[b"%", name].concat());
        let frame = &self.world.calls.frames[caller];
        match frame.code.locals.slot(&key) {
            Some(slot) => {
                if let Some(slots) = self.position(frame.base).and_then(|at| self.slots.get_mut(at..)) {
                    self.world.set_named_local(caller, slot, value, slots);
                }
            }
            None => {
                let table = self.calls.own_table(caller);
                self.calls.tables[table.index()].set(&key, value);
                self.meter().charge_memory(size_of::<(Key, Value)>());
            }
        }
        Ok(())
    }

    /// Sets a local of the calling function, or a global if no function is calling.
    pub(crate) fn set_caller_variable(&mut self, name: &[u8], value: Value) -> Result<()> {
        let roles = self.calls.frames[self.calls.first_frame..].iter().rev().map(|frame| &frame.code.role);
        let innermost = self.meter().each(roles).find(|role| matches!(role, Role::Function(_) | Role::File));
        if let Some(Role::Function(_)) = innermost {
            return self.set_caller_local(name.strip_prefix(b"%").unwrap_or(name), value);
        }
        self.host.policy.require(crate::Feature::GlobalWrites)?;
        self.set_global(name, value)
    }
}
