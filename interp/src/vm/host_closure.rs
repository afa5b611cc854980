//! Calling the closures that the host has registered as functions, methods and hooks.

use std::rc::Rc;

use tscript_sim::{ObjectId, Value};

use super::Interpreter;
use crate::runtime::{Hook, HostClosure, Step, call_once, catch_panic};
use crate::{Error, Result};

/// What a [`HostClosure`] holds. The object is the receiver of a method, or the subject of a hook.
type Body = Box<dyn Fn(&mut Interpreter, Option<ObjectId>, &[Value]) -> Result<Value, HostFailure>>;

/// The ways in which a host closure can fail.
pub(crate) enum HostFailure {
    /// An argument could not be converted. The function did not run, and the script continues.
    Argument {
        index: usize,
        expected: &'static str,
    },
    Error(Error),
}

/// Erases the type of a closure, so that the runtime can store it.
pub(crate) fn host_closure(
    body: impl Fn(&mut Interpreter, Option<ObjectId>, &[Value]) -> Result<Value, HostFailure> + 'static,
) -> HostClosure {
    Rc::new(Box::new(body) as Body)
}

impl Interpreter {
    /// Calls a host closure. A panic in the closure becomes an error.
    #[inline]
    pub(super) fn call_closure(
        &mut self,
        closure: &HostClosure,
        this: Option<ObjectId>,
        arguments: &[Value],
    ) -> Result<Value, HostFailure> {
        let body = closure.downcast_ref::<Body>().expect("only `host_closure` creates host closures");
        catch_panic(|| Ok(body(self, this, arguments))).map_err(HostFailure::Error)?
    }

    /// Runs the hooks of the fields that have been written, if there are any.
    #[inline(always)]
    pub(crate) fn run_field_hooks(&mut self) -> Result<()> {
        if self.world.calls.field_hooks.is_empty() { Ok(()) } else { self.run_queued_field_hooks() }
    }

    #[cold]
    fn run_queued_field_hooks(&mut self) -> Result<()> {
        for (hook, id) in std::mem::take(&mut self.world.calls.field_hooks) {
            if self.world.heap.objects.get(id).is_some() {
                // As a task, a hook that writes its own field counts toward the limit on nesting.
                self.run_task(Box::new(call_once(Step::Hook(hook, id))))?;
            }
        }
        Ok(())
    }

    pub(super) fn run_hook(&mut self, hook: &Hook, id: ObjectId) -> Result<()> {
        match hook {
            Hook::Builtin(hook) => hook(&mut self.world, id),
            Hook::Host(closure) => {
                // A hook takes no arguments, so it can only fail with an error of its own.
                if let Err(HostFailure::Error(error)) = self.call_closure(closure, Some(id), &[]) {
                    return Err(error);
                }
            }
        }
        Ok(())
    }
}
