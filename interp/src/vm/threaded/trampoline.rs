//! The loop that starts each sequence of handlers, and that makes their calls and returns.

use std::rc::Rc;

use tscript_sim::{NumberRules, ObjectId, Value};

use super::Handler;
use super::operands::{copy, copy_within, unlikely};
use super::shortcuts::{self, Shortcut};
use crate::bytecode::Convert;
use crate::runtime::{Builtin, CodeBlock, Ending, Env, Frame, Function, Stack, World};
use crate::vm::calls::{LOCALS_PER_STEP, clear_locals, narrow_ints};
use crate::vm::execute::{Flow, execute_in_frame};

/// How many instructions past its start one sequence of handlers may reach. This limit bounds the Rust stack that
/// handlers use, which is far larger without optimisation.
const MAX_SEQUENCE_LENGTH: usize = if cfg!(debug_assertions) { 16 } else { 64 };

/// The reason that threaded code has stopped. The number is the index of the innermost frame's next instruction.
#[derive(Clone, Copy)]
pub(in crate::vm) enum Exit {
    /// The innermost frame has ended, and has left its result in its first slot. It is still on the call stack.
    Returned,
    /// The instruction needs the whole interpreter, so the baseline interpreter must run it.
    Baseline(u32),
    /// The instruction calls the host function in [`CallStack::host_callee`](crate::runtime::CallStack::host_callee).
    Host(u32),
    /// The dispatch loop has work: an error, a task to start, a limit to check, or a frame with no threaded code.
    Dispatcher(u32),
}

/// Runs the innermost frame, and the frames that it calls or returns to, until the fuel is spent or the dispatch loop is
/// needed.
#[inline(never)]
pub(in crate::vm) fn run(world: &mut World, stack: &mut [Value], builtins: &[Builtin]) -> Exit {
    let Some(frame) = world.calls.frames.last() else { return Exit::Returned };
    let (mut code, mut base, mut pc) = (frame.code.clone(), frame.base, frame.pc);
    world.budget.fuel += pc as isize;
    loop {
        let Some(handlers) = code.handlers.get().map(|handlers| &**handlers) else { return Exit::Dispatcher(pc) };
        let (lower_stack, slots) = stack.split_at_mut(base);
        (code, base, pc) = loop {
            if world.budget.fuel <= pc as isize {
                return Exit::Dispatcher(pc);
            }
            let first = &handlers[pc as usize];
            let sequence = &handlers[pc as usize..];
            let next = first.run.get()(&sequence[..sequence.len().min(MAX_SEQUENCE_LENGTH)], slots, world);
            pc = next.pc();
            if next.is_go_to() {
                continue;
            }
            if next.is_return() {
                match leave(stack, world) {
                    Some(caller) => break caller,
                    None => return Exit::Returned,
                }
            }
            let outcome = if next.is_call() {
                let (call, (function, this)) = (&handlers[pc as usize], world.calls.host_callee);
                world.calls.save_pc(pc as usize + 1);
                let function = &world.definitions.namespaces.definition(function).function;
                if let Function::Script(callee) = function {
                    let (callee, start) = (callee.clone(), call.left.index());
                    let frame = |code| Frame::new(code, base + start, base + call.dst.index(), call.convert, this);
                    match enter(&callee, frame, call, (start, call.int as u32), slots, world) {
                        Some(()) => break (callee, base + start, 0),
                        None => return Exit::Baseline(pc),
                    }
                }
                let &Function::Builtin(index) = function else {
                    return if matches!(function, Function::Host(_)) { Exit::Host(pc) } else { Exit::Baseline(pc) };
                };
                match shortcuts::shortcut(&builtins[index], call, this, base, slots, world) {
                    None => call_builtin(&builtins[index], call, this, lower_stack, slots, world),
                    Some(Shortcut::Done) => Ok(pc + 1),
                    Some(Shortcut::Entered(callee, base)) => break (callee, base, 0),
                }
            } else {
                unlikely();
                if next.is_slow_path() {
                    slow_path(&code, pc, lower_stack, slots, world)
                } else {
                    Err(Exit::Baseline(pc))
                }
            };
            match outcome {
                Ok(next) => pc = next,
                Err(exit) => return exit,
            }
        };
    }
}

/// Pushes the frame of a script function, whose `count` arguments are at slot `start`. Returns `None`, with nothing
/// changed, if the stack must grow or a limit is near.
#[inline(always)]
pub(super) fn enter(
    callee: &Rc<CodeBlock>,
    frame: impl FnOnce(Rc<CodeBlock>) -> Frame,
    call: &Handler,
    (start, count): (usize, u32),
    slots: &mut [Value],
    world: &mut World,
) -> Option<()> {
    if slots.len() < start + callee.slot_count as usize || world.calls.frames.len() >= world.budget.limits.frames {
        return None;
    }
    if call.narrows_ints || callee.local_count > count.min(callee.parameter_count) {
        prepare_locals(callee, call, count, slots.get_mut(start..)?, world);
    }
    world.budget.fuel -= call.pc as isize + 1;
    // Unlike `push`, `extend` constructs the frame in place.
    world.calls.frames.extend(std::iter::once_with(|| frame(callee.clone())));
    Some(())
}

/// Unsets the callee's locals that have no argument, and narrows the integer arguments if the call needs it.
#[inline(always)]
fn prepare_locals(callee: &CodeBlock, call: &Handler, count: u32, slots: &mut [Value], world: &mut World) {
    clear_locals(slots, callee, count as usize);
    world.budget.fuel -= (callee.local_count / LOCALS_PER_STEP) as isize;
    if call.narrows_ints {
        narrow_ints(slots, callee.parameter_count.min(count));
    }
}

/// Pops the frame that has returned, and passes on its result. Returns the code, the base and the next instruction of the
/// caller, or `None`, with nothing changed, if that is not threaded code of the same job.
#[inline(always)]
fn leave(stack: &mut [Value], world: &mut World) -> Option<(Rc<CodeBlock>, usize, u32)> {
    let [.., caller, frame] = world.calls.frames.get(world.calls.first_frame..)? else { return None };
    caller.code.handlers.get()?;
    if frame.ending != Ending::Plain || frame.convert != Convert::Keep || frame.result != frame.base {
        pass_result(frame, stack, &world.rules.numbers);
    }
    let caller = (caller.code.clone(), caller.base, caller.pc);
    world.pop_frame();
    world.budget.fuel += caller.2 as isize;
    Some(caller)
}

/// Converts the result of a frame, and moves it to where the caller wants it.
#[inline(never)]
fn pass_result(frame: &Frame, stack: &mut [Value], rules: &NumberRules) {
    let is_text = frame.convert == Convert::Text && frame.ending != Ending::Destroy;
    if !is_text || copy_within(stack, frame.result, frame.base, Convert::Text, rules).is_none() {
        pass_any_result(frame, stack, rules);
    }
}

#[inline(never)]
fn pass_any_result(frame: &Frame, stack: &mut [Value], rules: &NumberRules) {
    if frame.ending != Ending::Plain || copy_within(stack, frame.result, frame.base, frame.convert, rules).is_none() {
        stack[frame.result] = frame.convert_result(std::mem::take(&mut stack[frame.base]), rules);
    }
}

/// Calls a built-in. A call with wrong arguments is left to the baseline interpreter, which reports it.
#[inline(always)]
fn call_builtin(
    builtin: &Builtin,
    call: &Handler,
    this: Option<ObjectId>,
    lower_stack: &[Value],
    slots: &mut [Value],
    world: &mut World,
) -> Result<u32, Exit> {
    let (below, above) = slots.split_at_mut(call.left.index());
    let arguments = match above.get(usize::from(this.is_some())..call.int as usize) {
        Some(own) if builtin.arity.allows(own.len()) && (this.is_some() || !builtin.is_method) => own,
        _ => return Err(Exit::Baseline(call.pc)),
    };
    let result = (builtin.body)(&mut Env::new(world, below, &Stack::of(lower_stack), this), arguments);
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
    if world.budget.needs_dispatcher() { Err(Exit::Dispatcher(call.pc + 1)) } else { Ok(call.pc + 1) }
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

/// Runs an instruction whose handler does not cover the case, with the baseline interpreter's code.
#[inline(never)]
fn slow_path(
    code: &CodeBlock,
    pc: u32,
    lower_stack: &[Value],
    slots: &mut [Value],
    world: &mut World,
) -> Result<u32, Exit> {
    if world.budget.needs_dispatcher() {
        return Err(Exit::Baseline(pc));
    }
    world.calls.save_pc(pc as usize + 1);
    let next = match execute_in_frame(code, pc as usize, &Stack::of(lower_stack), slots, world) {
        Ok(Flow::Next | Flow::TaskPending(_)) => pc + 1,
        Ok(Flow::Jump(target)) => {
            world.budget.fuel += target.0 as isize - pc as isize - 1;
            target.0
        }
        Ok(Flow::NeedsInterpreter) => return Err(Exit::Baseline(pc)),
        Err(error) => {
            world.fail(error);
            pc + 1
        }
    };
    if world.budget.needs_dispatcher() { Err(Exit::Dispatcher(next)) } else { Ok(next) }
}

impl World {
    /// Stores an error for the dispatch loop to raise.
    fn fail(&mut self, error: crate::Error) {
        self.calls.failure = Some(error);
        self.budget.request_dispatcher();
    }
}
