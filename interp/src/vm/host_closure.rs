//! Calling the closures that the host has registered as functions, methods and hooks.

use std::ops::Range;
use std::rc::Rc;

use tscript_sim::{ObjectId, Value};

use super::calls::Invocation;
use super::{Interpreter, overwrite};
use crate::bytecode::Convert;
use crate::diagnostic::abbreviated;
use crate::runtime::threaded::Handler;
use crate::runtime::{
    CalledByVm, Function, Hook, HostClosure, HostFunction, Receiver, Signature, Step, call_once, catch_panic, id_value,
};
use crate::{Error, Result};

impl CalledByVm for HostFunction {
    /// The closure of a function ends with [`HostCall::finish`], unless it fails.
    type Closure = Box<dyn Fn(&mut Interpreter, &HostCall) -> Result<(), HostFailure>>;
}

/// A call of a host function, whose arguments are still on the value stack. The function must read them, and charge for
/// that, before it runs any script, which reuses the stack.
pub(crate) struct HostCall {
    /// The receiver of a method.
    pub(crate) this: Option<ObjectId>,
    /// The positions of the arguments, without `%this`.
    arguments: Range<usize>,
    /// The position of `%this` if the call passes it, and otherwise of the first argument.
    base: usize,
    /// The position that receives the result.
    result: usize,
    convert: Convert,
    is_from_host: bool,
}

impl HostCall {
    #[inline(always)]
    pub(super) fn new(call: &Invocation, this: Option<ObjectId>, arguments: Range<usize>) -> HostCall {
        let Invocation { base, result, convert, is_from_host, .. } = *call;
        HostCall { this, arguments, base, result, convert, is_from_host }
    }

    /// Describes the call of a hook, which has neither arguments nor a result.
    fn of_hook(id: ObjectId) -> HostCall {
        HostCall { this: Some(id), arguments: 0..0, base: 0, result: 0, convert: Convert::Keep, is_from_host: false }
    }

    #[inline(always)]
    pub(crate) fn arguments<'v>(&self, vm: &'v Interpreter) -> &'v [Value] {
        &vm.stack[self.arguments.clone()]
    }

    /// Stores the function's result.
    #[inline(always)]
    pub(crate) fn finish(&self, vm: &mut Interpreter, result: Value) {
        vm.set_slot(self.result, result);
    }

    /// Returns this call with the id of its receiver, if it has one, as the first argument.
    #[inline(always)]
    pub(crate) fn with_receiver_first(&self, vm: &mut Interpreter) -> Result<HostCall, HostFailure> {
        let mut arguments = self.arguments.clone();
        if let Some(id) = self.this {
            arguments = self.base..arguments.end.max(self.base + 1);
            vm.grow_stack(arguments.end)?;
            vm.set_slot(self.base, id_value(id));
        }
        Ok(HostCall { arguments, ..*self })
    }
}

/// The ways in which a host closure can fail.
pub(crate) enum HostFailure {
    /// An argument could not be converted. The function did not run, and the script continues.
    Argument {
        index: usize,
        expected: &'static str,
    },
    Error(Error),
}

impl From<Error> for HostFailure {
    fn from(error: Error) -> HostFailure {
        HostFailure::Error(error)
    }
}

/// Wraps a function's closure, so that the runtime can store it.
pub(crate) fn host_closure(
    body: impl Fn(&mut Interpreter, &HostCall) -> Result<(), HostFailure> + 'static,
) -> HostClosure {
    Rc::new(Box::new(body))
}

/// Wraps a hook's closure, so that the runtime can store it.
pub(crate) fn hook_closure(body: impl Fn(&mut Interpreter, ObjectId) -> Result<()> + 'static) -> Hook {
    Hook::Host(host_closure(move |vm, call| Ok(call.this.map_or(Ok(()), |id| body(vm, id))?)))
}

impl Interpreter {
    /// Makes the call at which threaded code has exited. The calling frame starts at `base`.
    #[inline(always)]
    pub(super) fn call_host_at(&mut self, site: &Handler, base: usize) -> Result<()> {
        let (function, this) = self.world.calls.callee;
        let Function::Host(host) = &self.world.definitions.namespaces.definition(function).function else {
            unreachable!("threaded code exits for the host only at a call of a host function");
        };
        // The function may replace itself while it runs.
        let host = host.clone();
        let call = |vm: &Interpreter, this| Invocation::of_handler(site, base, this, vm.world.rules);
        if this.is_none() && host.receiver == Receiver::None && host.arity.allows(site.int as usize) {
            let call = call(self, None);
            self.call_checked(&host, &HostCall::new(&call, None, call.base..call.base + call.count))
        } else {
            tscript_sim::unlikely();
            self.call_host(&host, &call(self, this))
        }
    }

    /// Calls a host function, and stores its result.
    #[inline(never)]
    pub(super) fn call_host(&mut self, host: &HostFunction, call: &Invocation) -> Result<()> {
        match self.check_native_call(&host.signature, host.arity, host.receiver, call)? {
            Some((this, own)) => self.call_checked(host, &HostCall::new(call, this, own)),
            None => self.finish_native(Value::EMPTY, call.result, call.convert),
        }
    }

    #[inline(always)]
    fn call_checked(&mut self, host: &HostFunction, call: &HostCall) -> Result<()> {
        match self.call_closure(&host.body, call) {
            Ok(()) => self.convert_host_result(call.result, call.convert),
            Err(failure) => self.report_host_failure(failure, &host.signature, call),
        }
    }

    #[cold]
    fn report_host_failure(&mut self, failure: HostFailure, signature: &str, call: &HostCall) -> Result<()> {
        let (index, expected) = match failure {
            HostFailure::Argument { index, expected } => (index, expected),
            HostFailure::Error(error) => return Err(error),
        };
        let name = Signature::parse(signature).parameter(index).map_or(String::new(), |name| format!(" (`{name}`)"));
        let given = call.arguments(self).get(index).map_or(String::new(), |given| abbreviated(&self.world.text(given)));
        let problem = format!("needs {expected} as argument {}{name}, but got \"{given}\"", index + 1);
        self.refuse_arguments(signature, &problem, call.is_from_host)?;
        self.finish_native(Value::EMPTY, call.result, call.convert)
    }

    /// Calls the closure of a function. A panic in the closure becomes an error.
    #[inline(always)]
    pub(super) fn call_closure(&mut self, closure: &HostClosure, call: &HostCall) -> Result<(), HostFailure> {
        let mut failure = None;
        catch_panic(|| {
            if let Err(failed) = closure(self, call) {
                failure = Some(failed);
            }
            Ok(())
        })?;
        failure.map_or(Ok(()), Err)
    }

    /// Converts the result that a host closure has stored, and charges for it.
    #[inline(always)]
    pub(super) fn convert_host_result(&mut self, result: usize, convert: Convert) -> Result<()> {
        let (slot, rules) = (&mut self.stack[result], &self.world.rules.numbers);
        if self.world.is_plain() {
            return self.convert_any_host_result(result, convert);
        }
        if let Some(number) = slot.number() {
            if convert <= Convert::Keep {
                return Ok(());
            }
            // The most common conversion gets a copy of the code, which the compiler then specialises.
            let converted = match convert {
                Convert::Text if number.is_small() && number.is_text() => return Ok(()),
                Convert::Text => Convert::Text.number(number, rules),
                _ => convert.for_native().number(number, rules),
            };
            if let Some(number) = converted {
                overwrite(slot, number.into());
                return Ok(());
            }
        } else {
            tscript_sim::unlikely();
            if matches!(slot, Value::Short(_) | Value::Vector(_)) && convert.keeps_text() {
                return Ok(());
            }
        }
        self.convert_any_host_result(result, convert)
    }

    #[inline(never)]
    fn convert_any_host_result(&mut self, result: usize, convert: Convert) -> Result<()> {
        let value = self.world.charged_for_host(std::mem::take(&mut self.stack[result]));
        self.finish_native(value, result, convert)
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
            Hook::Builtin(hook) => {
                hook(&mut self.world, id);
                Ok(())
            }
            Hook::Host(closure) => match self.call_closure(closure, &HostCall::of_hook(id)) {
                Err(HostFailure::Error(error)) => Err(error),
                Ok(()) | Err(HostFailure::Argument { .. }) => Ok(()),
            },
        }
    }
}
