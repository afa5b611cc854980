//! Calling a script function from threaded code, and passing its result back.

use std::rc::Rc;

use tscript_sim::{Form, Number, NumberRules, ObjectId, Value};

use super::natives::call_native;
use super::operands::{copy_within, move_within, put, unlikely};
use super::trampoline::{handlers_of, run_rest_of_frame, run_sequence};
use super::{Handler, Machine, Next, restart};
use crate::bytecode::Convert;
use crate::runtime::{CodeBlock, Ending, Frame, Function, World};
use crate::vm::calls::{LOCALS_PER_STEP, clear_locals, narrow_ints};

/// Calls the function in [`CallStack::callee`](crate::runtime::CallStack::callee), which may be of any kind.
#[inline(never)]
pub(super) fn call_script(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let ([call, next, ..], (function, this)) = (sequence, machine.world.calls.callee) else {
        return restart(sequence);
    };
    let Function::Script(callee) = &machine.world.definitions.namespaces.definition(function).function else {
        return call_native(sequence, slots, machine);
    };
    let entry =
        Entry { this, start: call.left.index(), count: call.int as u32, convert: call.convert, ending: Ending::Plain };
    if !entry.fits(callee, slots, machine.world) || machine.world.lacks_frame() {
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
    /// `IS_PLAIN` gives plain calls a copy of this function to themselves, into which the compiler then inlines
    /// `extend`.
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
        if callee.groups.first > count.min(callee.parameter_count) {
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
pub(super) fn pass_result(
    slots: &mut [Value],
    [dst, src]: [usize; 2],
    ending: Ending,
    convert: Convert,
    rules: &NumberRules,
) {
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
