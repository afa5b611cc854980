//! The trampoline, which runs a frame's sequences of handlers one after another, and resumes frames after an exit.

use std::rc::Rc;

use tscript_sim::Value;

use super::scripts::pass_result;
use super::{Exit, Handler, Machine, Next};
use crate::runtime::{Builtin, CodeBlock, Stack, World};
use crate::{Interpreter, Result};

// These limits bound the Rust stack that handlers use, which is far larger without optimisation.
/// How many instructions past its start one sequence of handlers may reach.
const MAX_SEQUENCE_LENGTH: usize = if cfg!(debug_assertions) { 16 } else { 64 };
/// How many script calls may nest on the Rust stack before the dispatch loop takes over their frames.
const MAX_NESTED_CALLS: usize = if cfg!(debug_assertions) { 4 } else { 16 };

/// Runs the innermost frame, and the frames that it calls or returns to, until the fuel is spent or the dispatch loop
/// is needed.
#[inline(never)]
pub(in crate::vm) fn run(world: &mut World, stack: &mut [Value], builtins: &Rc<[Builtin]>) -> Exit {
    loop {
        let Some(frame) = world.calls.frames.last() else { return Exit::Returned };
        let (code, pc) = (frame.code.clone(), frame.pc);
        let base = frame.base;
        world.budget.fuel += pc as isize;
        allow_nested_calls(world);
        let next = resume_frame(handlers_of(&code), pc, base, world, stack, builtins);
        if next != Next::RETURN || leave(stack, world).is_none() {
            return next.exit();
        }
    }
}

impl Interpreter {
    /// Calls the host function for which threaded code has exited at instruction `pc`, and then continues as [`run`]
    /// does. Further calls of the host by the same frame are made here too, which saves finding that frame again.
    ///
    /// The instructions before each call are charged, and `charged_fuel` follows that. Returns `None` if a host
    /// function has left work for the dispatch loop.
    #[inline(always)]
    pub(in crate::vm) fn run_host_calls(&mut self, mut pc: u32, charged_fuel: &mut isize) -> Result<Option<Exit>> {
        let Some(frame) = self.world.calls.frames.last() else { return Ok(None) };
        let (code, base, depth) = (frame.code.clone(), frame.base, self.world.calls.frames.len());
        let handlers = handlers_of(&code);
        allow_nested_calls(&mut self.world);
        let next = loop {
            let World { budget, calls, .. } = &mut self.world;
            let fuel = budget.fuel - (pc as isize + 1);
            budget.meter.charge((std::mem::replace(charged_fuel, fuel) - fuel) as u64);
            calls.frames[depth - 1].pc = pc + 1;
            self.call_host_at(&handlers[pc as usize], base)?;
            // A host function that has run a job has requested the dispatch loop, so otherwise the fuel is valid.
            if self.world.budget.needs_dispatcher() || self.world.meter().is_interrupted() {
                return Ok(None);
            }
            let next = resume_frame(handlers, pc + 1, base, &mut self.world, &mut self.stack, &self.builtins);
            match next.host_call() {
                Some(call) if self.world.calls.frames.len() == depth && !self.world.budget.needs_dispatcher() => {
                    pc = call
                }
                _ => break next,
            }
        };
        if next != Next::RETURN || leave(&mut self.stack, &mut self.world).is_none() {
            return Ok(Some(next.exit()));
        }
        Ok(Some(run(&mut self.world, &mut self.stack, &self.builtins)))
    }
}

#[inline(always)]
pub(super) fn handlers_of(code: &CodeBlock) -> &[Handler] {
    code.handlers.get().map_or(&[], |handlers| handlers)
}

/// Sets how deep the calls of the innermost frame may nest on the Rust stack.
#[inline(always)]
fn allow_nested_calls(world: &mut World) {
    world.calls.frame_ceiling = world.budget.limits.frames.min(world.calls.frames.len() + MAX_NESTED_CALLS);
}

/// Runs the innermost frame, which starts at `base` and has no handler waiting for it, as [`run_frame`] does.
#[inline(always)]
fn resume_frame(
    handlers: &[Handler],
    pc: u32,
    base: usize,
    world: &mut World,
    stack: &mut [Value],
    builtins: &Rc<[Builtin]>,
) -> Next {
    let (lower_stack, slots) = stack.split_at_mut(base);
    run_frame(handlers, pc, slots, &mut Machine { world, lower_stack: Stack::of(lower_stack), builtins })
}

/// Runs the innermost frame from instruction `pc` until it exits.
#[inline(always)]
fn run_frame(handlers: &[Handler], mut pc: u32, slots: &mut [Value], machine: &mut Machine) -> Next {
    loop {
        let next = run_sequence(handlers, pc, slots, machine);
        let Some(target) = next.target() else { return next };
        pc = target;
    }
}

#[inline(never)]
pub(super) fn run_rest_of_frame(handlers: &[Handler], pc: u32, slots: &mut [Value], machine: &mut Machine) -> Next {
    run_frame(handlers, pc, slots, machine)
}

/// Runs the sequence that starts at instruction `pc`, if any fuel is left.
#[inline(always)]
pub(super) fn run_sequence(handlers: &[Handler], pc: u32, slots: &mut [Value], machine: &mut Machine) -> Next {
    match handlers.get(pc as usize) {
        Some(first) if machine.world.budget.fuel > pc as isize => {
            let sequence = &handlers[pc as usize..];
            first.run.get()(&sequence[..sequence.len().min(MAX_SEQUENCE_LENGTH)], slots, machine)
        }
        _ => Next::dispatcher(pc),
    }
}

/// Pops a frame that has returned with no handler waiting for it, and passes on its result. Returns `None`, with
/// nothing changed, unless its caller is threaded code of the same job.
#[inline(always)]
fn leave(stack: &mut [Value], world: &mut World) -> Option<()> {
    let [.., caller, frame] = world.calls.frames.get(world.calls.first_frame..)? else { return None };
    caller.code.handlers.get()?;
    pass_result(stack, [frame.result, frame.base], frame.ending, frame.convert, &world.rules.numbers);
    world.pop_frame();
    Some(())
}
