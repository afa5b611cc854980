//! The calling convention of threaded code. A [`CodeBlock`](super::CodeBlock) stores handlers, and `vm::threaded`
//! builds and runs them.
//!
//! Each handler ends by tail-calling the next. A *sequence* is one unbroken run of such calls. Rust does not guarantee
//! that a tail call becomes a jump, so the length of a sequence is bounded.

use std::rc::Rc;

use tscript_sim::Value;

use super::{Builtin, Stack, World};

/// The signature of a handler: the index of its instruction, the value stack from its frame upward, and the rest of the
/// machine. The index is an argument because finding each handler through the previous one would stall the processor.
type Run = dyn Fn(usize, &mut [Value], &mut Machine) -> Exit;

/// A closure that runs one instruction and then calls the next handler.
pub(crate) struct Handler(pub(crate) Box<Run>);

/// What a handler can reach besides its slots.
pub(crate) struct Machine<'m> {
    pub(crate) world: &'m mut World,
    /// The frame's handlers, cut off at the point that the running sequence may not pass.
    pub(crate) handlers: &'m [Handler],
    /// A backward jump ends the sequence if no more than this many steps are left.
    pub(crate) fuel_floor: isize,
    /// The value stack below the frame.
    pub(crate) lower_stack: Stack<'m>,
    pub(crate) builtins: &'m Rc<[Builtin]>,
}

/// The reason that a sequence of handlers ended. The number is the index of the innermost frame's next instruction.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(crate) enum Exit {
    /// The sequence continues at this instruction. A handler that cannot tail-call the next one returns this instead.
    Next(u32),
    /// A new sequence starts at this instruction, if any steps are left.
    GoTo(u32),
    /// The function has ended, and has left its result in its first slot.
    Returned,
    /// The handler does not cover this case. The slow path runs the instruction, without leaving the fast tier.
    SlowPath(u32),
    /// The instruction needs the whole interpreter, so the baseline interpreter must run it.
    Baseline(u32),
    /// The instruction calls the host function in [`CallStack::host_callee`](super::CallStack::host_callee), which needs
    /// the whole interpreter.
    Host(u32),
    /// The dispatch loop has work: an error, a task to start, a limit to check, or a frame with no threaded code.
    Dispatcher(u32),
}
