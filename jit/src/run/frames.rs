//! The helpers that hand work to the interpreter. They push the frames that machine code has left out, and catch any
//! panic, because none may unwind through machine code.
//!
//! Machine code passes each of them its own first three arguments: the context, its slots and its activation.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use tscript_sim::{ObjectId, Value};

use super::call_table::{Line, Target};
use super::{Activation, Code, Context, KeyLine, Registers, STOPPED};
use crate::Runtime;

/// The state that a helper works on.
struct Frame<'f, 'c, 'm, R: Runtime> {
    context: &'f mut Context<'c, 'm, R>,
    /// The value stack from the entered frame on.
    stack: &'f mut [Value],
    /// The position in `stack` of the running function's slots.
    base: usize,
    /// The activations, of which the running function's is the last.
    activations: &'f mut [Activation],
}

impl Activation {
    #[inline(always)]
    fn code<'c, R>(&self) -> &'c Code<R> {
        // SAFETY: An activation names code that is running, which is not freed until machine code has been left.
        unsafe { &*self.code.cast() }
    }
}

impl Registers {
    #[inline(always)]
    fn pushed_depth(&self) -> usize {
        self.pushed.addr().saturating_sub(self.first.addr()) / size_of::<Activation>()
    }

    #[inline(always)]
    fn set_pushed_depth(&mut self, depth: usize) {
        self.pushed = if depth == 0 { std::ptr::null_mut() } else { self.first.wrapping_add(depth) };
    }
}

impl<'f, R: Runtime + 'f> Frame<'f, '_, '_, R> {
    #[inline(always)]
    fn depth(&self) -> usize {
        self.activations.len() - 1
    }

    #[inline(always)]
    fn code(&self) -> &'f Code<R> {
        self.activations[self.depth()].code()
    }

    /// Gives a frame to each activation that has none.
    #[inline(always)]
    fn push_frames(&mut self) {
        let (pushed, depth) = (self.context.registers.pushed_depth(), self.depth());
        if pushed == depth {
            return;
        }
        for [caller, callee] in self.activations[pushed..].array_windows() {
            let (runtime, this) = (&caller.code::<R>().runtime, ObjectId::new(callee.this));
            runtime.push_frame(self.context.machine, callee.call, &callee.code::<R>().runtime, this);
        }
        self.context.registers.set_pushed_depth(depth);
    }

    /// Runs a stretch with every frame pushed. The interpreter must have the fuel.
    #[inline(always)]
    fn interpret(&mut self, stretch: &R::Stretch, progress: Option<R::Exit>) -> Result<i64, R::Exit> {
        self.push_frames();
        let next = self.code().runtime.interpret(stretch, progress, self.context.machine, self.stack, self.base)?;
        self.context.registers.next = next.into();
        self.activations[self.depth()].table = R::frame_table(self.context.machine);
        Ok(*R::fuel(self.context.machine) as i64)
    }

    /// Pops the running function's frame, and returns the fuel.
    #[inline(always)]
    fn pop(&mut self) -> i64 {
        let depth = self.depth();
        self.context.registers.set_pushed_depth(depth - 1);
        R::pop_frame(self.context.machine);
        *R::fuel(self.context.machine) as i64
    }

    /// Enters the callee of a call in the table of calls, if machine code can make that call itself.
    #[inline(always)]
    fn remember_callee(&self, stretch: &R::Stretch) {
        let (code, Context { machine, shared, registers, .. }) = (self.code(), &*self.context);
        code.runtime.find_callee(stretch, machine, &self.stack[self.base..], |pc, namespace, function| {
            // SAFETY: The versions are in the machine, which is borrowed.
            let link = unsafe { &*registers.link_versions }[namespace.index()];
            let target = function.map_or(Target::NONE, |function| function.target());
            shared.calls.insert(namespace, Line { site: code.shape.first_site + u64::from(pc), link, target });
        });
    }
}

/// Runs the body of a helper. Returns the fuel that it returns, or [`STOPPED`] if it exits or panics.
///
/// # Safety
///
/// The pointers must be the arguments of the compiled function that is running.
#[inline(always)]
unsafe fn with_frame<R: Runtime>(
    context: *mut Context<R>,
    slots: *mut Value,
    activation: *mut Activation,
    body: impl FnOnce(&mut Frame<R>) -> Result<i64, R::Exit>,
) -> i64 {
    // SAFETY: `Function::enter` has lent the context and the stack to machine code, which is waiting for this helper.
    // Every activation up to the running one has been filled in.
    let mut frame = unsafe {
        let context = &mut *context;
        let (start, first) = (context.stack_start, context.registers.first);
        Frame {
            stack: std::slice::from_raw_parts_mut(start, context.registers.stack_end.offset_from_unsigned(start)),
            base: slots.offset_from_unsigned(start),
            activations: std::slice::from_raw_parts_mut(first, activation.offset_from_unsigned(first) + 1),
            context,
        }
    };
    frame.context.stop = Some(match catch_unwind(AssertUnwindSafe(|| body(&mut frame))) {
        Ok(Ok(fuel)) => return fuel,
        Ok(Err(exit)) => Ok(exit),
        Err(panic) => Err(panic),
    });
    STOPPED
}

/// Defines a helper that gives the interpreter the fuel, and then runs its body.
macro_rules! helper {
    ($(#[$doc:meta])* fn $name:ident($frame:ident, $argument:ident: $Argument:ty) $body:block) => {
        $(#[$doc])*
        pub(super) unsafe extern "C" fn $name<R: Runtime>(
            context: *mut Context<R>,
            slots: *mut Value,
            activation: *mut Activation,
            fuel: i64,
            $argument: $Argument,
        ) -> i64 {
            let body = |$frame: &mut Frame<R>| {
                *R::fuel($frame.context.machine) = fuel as isize;
                $body
            };
            // SAFETY: Machine code passes its own arguments on.
            unsafe { with_frame(context, slots, activation, body) }
        }
    };
}

/// Has the interpreter run a stretch, with no frame if that is possible.
pub(super) unsafe extern "C" fn attempt<R: Runtime>(
    context: *mut Context<R>,
    slots: *mut Value,
    activation: *mut Activation,
    fuel: i64,
    stretch: &R::Stretch,
) -> i64 {
    #[cold]
    #[inline(never)]
    unsafe fn go_on<R: Runtime>(
        (context, slots, activation): (*mut Context<R>, *mut Value, *mut Activation),
        stretch: &R::Stretch,
        progress: std::thread::Result<R::Exit>,
    ) -> i64 {
        let body = |frame: &mut Frame<R>| {
            frame.interpret(stretch, Some(progress.unwrap_or_else(|panic| resume_unwind(panic))))
        };
        // SAFETY: These are the arguments of the compiled function, as `attempt` got them.
        unsafe { with_frame(context, slots, activation, body) }
    }

    // SAFETY: As in `with_frame`. These references end before `go_on` makes its own.
    let (Context { machine, registers, .. }, own_slots) = unsafe {
        let length = (*context).registers.stack_end.offset_from_unsigned(slots);
        (&mut *context, std::slice::from_raw_parts_mut(slots, length))
    };
    *R::fuel(machine) = fuel as isize;
    let progress = match catch_unwind(AssertUnwindSafe(|| R::interpret_without_frame(stretch, machine, own_slots))) {
        Ok(Ok(next)) => {
            registers.next = next.into();
            return *R::fuel(machine) as i64;
        }
        Ok(Err(progress)) => Ok(progress),
        Err(panic) => Err(panic),
    };
    // SAFETY: Machine code passes its own arguments on.
    unsafe { go_on((context, slots, activation), stretch, progress) }
}

/// Puts the key of a place into a line of the table of keys. Returns 0, with nothing changed, if there is none.
pub(super) unsafe extern "C" fn find_key<R: Runtime>(
    context: &Context<R>,
    slots: *const Value,
    stretch: &R::Stretch,
    line: &KeyLine,
) -> u64 {
    // SAFETY: Machine code passes its own slots, which reach to the end of the stack.
    let slots = unsafe { std::slice::from_raw_parts(slots, context.registers.stack_end.offset_from_unsigned(slots)) };
    let Some((stem, number)) = R::find_key(stretch, context.machine, slots) else { return 0 };
    // The line is empty until machine code has written the rest of it.
    line.site.set(0);
    line.stem.position.set(stem.hint().get());
    line.stem.number.set(number);
    line.stem.name.set(Some(stem));
    1
}

helper! {
    /// Has the interpreter run a stretch.
    fn interpret(frame, stretch: &R::Stretch) {
        frame.interpret(stretch, None)
    }
}

helper! {
    /// Has the interpreter make a call, and remembers the callee for the next time.
    fn call(frame, stretch: &R::Stretch) {
        frame.remember_callee(stretch);
        frame.interpret(stretch, None)
    }
}

helper! {
    /// Leaves the rest of the running function to the interpreter. `exit` is the next instruction, or its bitwise
    /// complement if a guard has failed there.
    fn leave(frame, exit: i32) {
        let (pc, runtime) = (if exit < 0 { !exit } else { exit } as u32, &frame.code().runtime);
        frame.push_frames();
        if exit < 0 {
            runtime.note_miss(pc);
            frame.remember_callee(runtime.stretch(pc));
        }
        if frame.depth() == 0 {
            return Err(R::continue_at(pc));
        }
        R::finish_frame(frame.context.machine, pc, frame.stack, frame.base)?;
        Ok(frame.pop())
    }
}

helper! {
    /// Pops the frame that a returning function has been given.
    fn pop_frame(frame, _unused: i64) {
        Ok(frame.pop())
    }
}
