//! Running a frame's sequences of handlers one after another, and entering and leaving the frames of script functions.

use std::rc::Rc;

use tscript_sim::{Form, Number, NumberRules, ObjectId, Value};

use super::natives::call_native;
use super::operands::{copy_within, move_within, put, unlikely};
use super::{Exit, Handler, Machine, Next, restart};
use crate::bytecode::Convert;
use crate::runtime::{Builtin, CodeBlock, Ending, Frame, Function, Stack, World};
use crate::vm::calls::{LOCALS_PER_STEP, clear_locals, narrow_ints};
use crate::{Interpreter, Result};

// These limits bound the Rust stack that handlers use, which is far larger without optimisation.
/// How many instructions past its start one sequence of handlers may reach.
const MAX_SEQUENCE_LENGTH: usize = if cfg!(debug_assertions) { 16 } else { 64 };
/// How many script calls may nest on the Rust stack before the dispatch loop takes over their frames.
const MAX_NESTED_CALLS: usize = if cfg!(debug_assertions) { 4 } else { 16 };

/// Runs the innermost frame, and the frames that it calls or returns to, until the fuel is spent or the dispatch loop is
/// needed.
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
    /// Calls the host function for which threaded code has exited at instruction `pc`, and then continues as [`run`] does.
    /// Further calls of the host by the same frame are made here too, which saves finding that frame again.
    ///
    /// The instructions before each call are charged, and `charged_fuel` follows that. Returns `None` if a host function has
    /// left work for the dispatch loop.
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
fn handlers_of(code: &CodeBlock) -> &[Handler] {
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
fn run_rest_of_frame(handlers: &[Handler], pc: u32, slots: &mut [Value], machine: &mut Machine) -> Next {
    run_frame(handlers, pc, slots, machine)
}

/// Runs the sequence that starts at instruction `pc`, if any fuel is left.
#[inline(always)]
fn run_sequence(handlers: &[Handler], pc: u32, slots: &mut [Value], machine: &mut Machine) -> Next {
    match handlers.get(pc as usize) {
        Some(first) if machine.world.budget.fuel > pc as isize => {
            let sequence = &handlers[pc as usize..];
            first.run.get()(&sequence[..sequence.len().min(MAX_SEQUENCE_LENGTH)], slots, machine)
        }
        _ => Next::dispatcher(pc),
    }
}

/// Pops a frame that has returned with no handler waiting for it, and passes on its result. Returns `None`, with nothing
/// changed, unless its caller is threaded code of the same job.
#[inline(always)]
fn leave(stack: &mut [Value], world: &mut World) -> Option<()> {
    let [.., caller, frame] = world.calls.frames.get(world.calls.first_frame..)? else { return None };
    caller.code.handlers.get()?;
    pass_result(stack, [frame.result, frame.base], frame.ending, frame.convert, &world.rules.numbers);
    world.pop_frame();
    Some(())
}

/// Calls the function in [`CallStack::host_callee`](crate::runtime::CallStack::host_callee), which may be of any kind.
#[inline(never)]
pub(super) fn call_script(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let ([call, next, ..], (function, this)) = (sequence, machine.world.calls.host_callee) else {
        return restart(sequence);
    };
    let Function::Script(callee) = &machine.world.definitions.namespaces.definition(function).function else {
        return call_native(sequence, slots, machine);
    };
    let entry =
        Entry { this, start: call.left.index(), count: call.int as u32, convert: call.convert, ending: Ending::Plain };
    if !entry.fits(callee, slots, machine.world) {
        return Next::baseline(call.pc);
    }
    match entry.run::<true>(callee.clone(), call, slots, machine) {
        Ok(()) => next.run.get()(&sequence[1..], slots, machine),
        Err(exit) => exit,
    }
}

/// How a handler enters a script function.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) this: Option<ObjectId>,
    /// The slot of the first argument, where the callee's frame starts.
    pub(super) start: usize,
    /// The number of arguments.
    pub(super) count: u32,
    pub(super) convert: Convert,
    pub(super) ending: Ending,
}

impl Entry {
    /// Returns false if the value stack must grow first, or if calls may nest no deeper.
    #[inline(always)]
    pub(super) fn fits(self, callee: &CodeBlock, slots: &[Value], world: &World) -> bool {
        self.start + callee.slot_count as usize <= slots.len() && world.calls.frames.len() < world.calls.frame_ceiling
    }

    /// Runs the callee on the Rust stack, and stores its result. If it exits before it returns, its frame stays.
    ///
    /// `IS_PLAIN` gives plain calls a copy of this function to themselves, into which the compiler then inlines `extend`.
    #[inline(always)]
    pub(super) fn run<const IS_PLAIN: bool>(
        self,
        callee: Rc<CodeBlock>,
        call: &Handler,
        slots: &mut [Value],
        machine: &mut Machine,
    ) -> Result<(), Next> {
        let Entry { this, start, count, convert, ending } = self;
        let world = &mut *machine.world;
        let frames = &mut world.calls.frames;
        let ([.., caller], Some((below, above))) = (&mut frames[..], slots.split_at_mut_checked(start)) else {
            return Err(Next::baseline(call.pc));
        };
        caller.pc = call.pc + 1;
        let (base, result, code) = (caller.base + start, caller.base + call.dst.index(), &callee);
        // Unlike `push`, `extend` constructs the frame in place.
        frames.extend(std::iter::once_with(move || Frame {
            ending,
            ..Frame::new(code.clone(), base, result, convert, this)
        }));
        world.budget.fuel -= call.pc as isize + 1;
        if callee.local_count > count || callee.local_count > callee.parameter_count {
            clear_locals(above, &callee, count as usize);
            world.budget.fuel -= (callee.local_count / LOCALS_PER_STEP) as isize;
        }
        if call.narrows_ints {
            narrow_ints(above, callee.parameter_count.min(count));
        }
        let (handlers, lower_stack) = (handlers_of(&callee), machine.lower_stack.with(below));
        let inner = &mut Machine { world, lower_stack, builtins: machine.builtins };
        // Most calls take one sequence, whose start is known.
        let mut next = run_sequence(handlers, 0, above, inner);
        if next != Next::RETURN
            && let Some(pc) = next.target()
        {
            next = run_rest_of_frame(handlers, pc, above, inner);
        }
        if next != Next::RETURN {
            return Err(next);
        }
        let world = &mut *machine.world;
        world.budget.fuel += call.pc as isize + 1;
        drop(callee);
        pass_result(slots, [call.dst.index(), start], ending, convert, &world.rules.numbers);
        world.pop_frame();
        Ok(())
    }
}

/// Converts the result of a frame, and moves it from the frame's first slot to where the caller wants it.
#[inline(always)]
fn pass_result(slots: &mut [Value], [dst, src]: [usize; 2], ending: Ending, convert: Convert, rules: &NumberRules) {
    let is_passed = match (ending, convert) {
        (Ending::Plain, Convert::Keep) if dst == src => true,
        (Ending::Plain, Convert::Text) | (Ending::ResultAsText, Convert::Keep | Convert::Text) => {
            pass_as_text(slots, dst, src, rules).is_some()
        }
        _ => false,
    };
    if !is_passed {
        pass_any_result(slots, dst, src, ending, convert, rules);
    }
}

/// The fast path for a result that the caller wants as text: a small whole number, or short or lazily formatted text.
#[inline(always)]
fn pass_as_text(slots: &mut [Value], dst: usize, src: usize, rules: &NumberRules) -> Option<()> {
    let Some(result) = slots.get(src)?.number() else {
        unlikely();
        let Value::Short(text) = &slots[src] else { return None };
        let text = text.copied();
        return put(slots.get_mut(dst)?, || Value::Short(text));
    };
    let digits = match result.form {
        Form::Float => Number::lazy_whole(result.float, rules.precision)?,
        Form::Int => Convert::Text.number(Some(result).filter(|result| result.is_small())?, rules)?,
        _ => Some(result).filter(|result| result.is_text())?,
    };
    put(slots.get_mut(dst)?, || digits.into())
}

#[inline(never)]
fn pass_any_result(slots: &mut [Value], dst: usize, src: usize, ending: Ending, convert: Convert, rules: &NumberRules) {
    match ending {
        Ending::Plain => {}
        Ending::ResultAsText => move_within(slots, src, src, Convert::Text, rules),
        Ending::Destroy => slots[src] = Value::EMPTY,
    }
    if copy_within(slots, dst, src, convert, rules).is_none() {
        move_within(slots, dst, src, convert, rules);
    }
}
