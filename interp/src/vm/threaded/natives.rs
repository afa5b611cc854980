//! Calling a built-in or a host function from threaded code.

use tscript_sim::{ObjectId, Value};

use super::operands::{copy, unlikely};
use super::scripts::call_script;
use super::{Handler, Machine, Next, restart, shortcuts};
use crate::bytecode::Convert;
use crate::runtime::{Builtin, Env, Function, World};

/// Calls the function in [`CallStack::callee`](crate::runtime::CallStack::callee), which may be of any kind.
#[inline(never)]
pub(super) fn call_native(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let [call, next, ..] = sequence else { return restart(sequence) };
    let (function, this) = machine.world.calls.callee;
    let function = &machine.world.definitions.namespaces.definition(function).function;
    let &Function::Builtin(index) = function else {
        unlikely();
        return match function {
            Function::Script(_) => call_script(sequence, slots, machine),
            Function::Host(_) => Next::host(call.pc),
            Function::Builtin(_) | Function::Foreign(_) => Next::baseline(call.pc),
        };
    };
    let builtin = &machine.builtins[index];
    if machine.world.lacks_frame() && !builtin.is_pure {
        return Next::baseline(call.pc);
    }
    if let Some(intrinsic) = builtin.intrinsic
        && builtin.is_method == this.is_some()
        && let Some(next) = shortcuts::shortcut(intrinsic, this, sequence, slots, machine)
    {
        return next;
    }
    if call_builtin(builtin, call, this, slots, machine).is_none() {
        return Next::baseline(call.pc);
    }
    if machine.world.budget.needs_dispatcher() {
        return Next::dispatcher(call.pc + 1);
    }
    next.run.get()(&sequence[1..], slots, machine)
}

/// Calls a built-in. Returns `None` for wrong arguments, which the baseline interpreter reports, or if the call needs a
/// frame that machine code has not pushed.
#[inline(always)]
fn call_builtin(
    builtin: &Builtin,
    call: &Handler,
    this: Option<ObjectId>,
    slots: &mut [Value],
    machine: &mut Machine,
) -> Option<()> {
    let ((below, above), world) = (slots.split_at_mut_checked(call.left.index())?, &mut *machine.world);
    let arguments = above.get(usize::from(this.is_some())..call.int as usize)?;
    if !builtin.arity.allows(arguments.len()) || builtin.is_method && this.is_none() {
        return None;
    }
    if !world.lacks_frame() {
        world.calls.save_pc(call.pc as usize + 1);
    }
    #[cfg(feature = "jit")]
    let steps = world.meter().steps();
    let result = (builtin.body)(&mut Env::new(world, below, &machine.lower_stack, this), arguments);
    #[cfg(feature = "jit")]
    if world.jit.frame == crate::runtime::jit::FrameState::Wanted {
        world.meter().rewind_to(steps);
        return None;
    }
    let (dst, rules) = (&mut slots[call.dst], &world.rules.numbers);
    let is_stored = match result {
        Ok(Value::Shared(_)) | Err(_) => None,
        Ok(ref value) if call.convert == Convert::Keep => copy(dst, value, Convert::Keep, rules),
        Ok(ref value) if call.convert == Convert::Text => copy(dst, value, Convert::Text, rules),
        Ok(_) => None,
    };
    match is_stored {
        // The result owns no memory, so its drop code can be skipped.
        Some(()) => std::mem::forget(result),
        None => store_result(result, dst, call.convert.for_native(), world),
    }
    Some(())
}

/// The slow path for a built-in's result: stores any value, or records the error.
#[inline(never)]
fn store_result(result: crate::Result<Value>, dst: &mut Value, convert: Convert, world: &mut World) {
    match result {
        Ok(Value::Shared(text)) if convert.keeps_text() => *dst = Value::Shared(text),
        Ok(ref value) => convert.store(value, dst, &world.rules.numbers),
        Err(error) => world.fail(error),
    }
}
