//! Calling the closures that the host has registered as functions, methods and hooks.

use std::rc::Rc;

use tscript_sim::{ObjectId, Value};

use super::Interpreter;
use crate::runtime::{Hook, HostClosure, catch_panic};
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
