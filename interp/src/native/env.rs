//! What a built-in can reach.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use tscript_sim::{Key, ObjectId, Value};

use super::task::Holding;
use super::{Running, Step, Task, This};
use crate::Result;
use crate::bytecode::Role;
use crate::world::{Stack, World};

pub(crate) struct Env<'v> {
    pub(crate) world: &'v mut World,
    /// The stack below the arguments: from the caller's frame on at least, and all beneath that.
    pub(crate) slots: &'v mut [Value],
    pub(crate) beneath: &'v Stack<'v>,
    /// The object of a method call.
    pub(crate) this: Option<ObjectId>,
}

impl Deref for Env<'_> {
    type Target = World;

    #[inline(always)]
    fn deref(&self) -> &World {
        self.world
    }
}

impl DerefMut for Env<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut World {
        self.world
    }
}

/// The data of a method whose object is gone, which lasts for that call.
#[derive(Default)]
struct Stray<T>(T);

impl Env<'_> {
    /// Checks the limits before text of this length is made, and pays for it.
    #[inline]
    pub(crate) fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.world.check_length(bytes)?;
        self.reserve_for_work(bytes)
    }

    /// The same, for memory that is not one text.
    #[inline]
    pub(crate) fn reserve_for_work(&mut self, bytes: usize) -> Result<()> {
        self.world.charge_steps(bytes);
        self.admit(bytes)
    }

    /// Pays for memory before it is taken, if the limit allows it.
    #[inline]
    pub(crate) fn admit(&mut self, bytes: usize) -> Result<()> {
        self.world.admit(bytes, &self.beneath.with(self.slots))
    }

    /// Checks that this much more memory is within the limit.
    pub(crate) fn measure(&mut self, wanted: usize) -> Result<()> {
        self.world.measure(wanted, &self.beneath.with(self.slots))
    }

    /// A value as a built-in's float argument reads it.
    #[inline]
    pub(crate) fn float_argument(&self, value: &Value) -> f32 {
        value.to_float(&self.rules.numbers) as f32
    }

    /// An object's native data of this type, made when it is first used.
    pub(crate) fn data<T: Any + Default>(&mut self, This(id): This) -> &mut T {
        if self.world.objects.get(id).is_none() {
            let stray = self.world.state::<Stray<T>>();
            stray.0 = T::default();
            return &mut stray.0;
        }
        self.world.data_of(id).expect("the object exists")
    }

    /// Ends a built-in with a task, whose result is the built-in's. Return what this gives.
    /// A task that needs no step costs no frame.
    #[inline]
    pub(crate) fn finish_with(&mut self, mut task: impl Task + 'static) -> Result<Value> {
        match task.resume(self, Value::EMPTY)? {
            Step::Done(value) => Ok(value),
            step => {
                self.world.handed_over = Some(Running { task: Box::new(task), step: Some(step) });
                self.world.checkpoint = 0;
                Ok(Value::EMPTY)
            }
        }
    }

    /// As [`finish_with`](Self::finish_with), for a task that owns this much memory. That counts
    /// toward the limit until it ends, since the script that it calls may start another like it.
    #[inline]
    pub(crate) fn finish_holding(&mut self, bytes: usize, task: impl Task + 'static) -> Result<Value> {
        // The limit of frames bounds this much.
        const TRIFLE: usize = 256;
        if bytes <= TRIFLE {
            return self.finish_with(task);
        }
        self.admit(bytes)?;
        let task = Holding::new(task, bytes, self.held_by_tasks.clone());
        self.finish_with(task)
    }

    /// Where a slot of the whole stack is in `slots`.
    fn position(&self, on_stack: usize) -> Option<usize> {
        on_stack.checked_sub(self.beneath.parts().map(<[Value]>::len).sum())
    }

    /// The caller's local of this name, which has no `%`.
    pub(crate) fn caller_local(&self, name: &[u8]) -> Option<&Value> {
        let (frame, key) = (&self.frames[self.caller()?], Key::find(&[b"%", name].concat(), &self.names)?);
        match frame.code.locals.slot(&key) {
            Some(slot) => self.slots.get(self.position(frame.base + slot.index())?).filter(|value| value.is_set()),
            None => self.tables[frame.table.index()].get(&key),
        }
    }

    pub(crate) fn set_caller_local(&mut self, name: &[u8], value: Value) {
        let Some(caller) = self.caller() else { return };
        let key = self.intern_key(&[b"%", name].concat());
        let frame = &self.world.frames[caller];
        match frame.code.locals.slot(&key) {
            Some(slot) => {
                if let Some(local) = self.position(frame.base + slot.index()).and_then(|at| self.slots.get_mut(at)) {
                    *local = value;
                }
            }
            None => {
                let table = self.own_table(caller);
                self.tables[table.index()].set(&key, value);
            }
        }
    }

    /// Sets a local of the calling function, or a global if no function is calling.
    pub(crate) fn set_caller_variable(&mut self, name: &[u8], value: Value) -> Result<()> {
        let mut scripts = self.frames[self.floor..].iter().rev().map(|frame| &frame.code.role);
        if let Some(Role::Function(_)) = scripts.find(|role| matches!(role, Role::Function(_) | Role::File)) {
            self.set_caller_local(name.strip_prefix(b"%").unwrap_or(name), value);
            return Ok(());
        }
        self.policy.require(crate::Feature::GlobalWrites)?;
        self.set_global(name, value)
    }
}
