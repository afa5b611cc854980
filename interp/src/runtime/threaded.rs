//! The calling convention of threaded code. A [`CodeBlock`](super::CodeBlock) stores handlers, and the VM builds and
//! runs them.

use std::rc::Rc;

use tscript_sim::Value;

use super::{Builtin, Stack, World};

/// A handler takes the index of its instruction, the stack from its frame on, and everything else. The index is an
/// argument because finding each handler through the previous one would stall the processor.
type Run = dyn Fn(usize, &mut [Value], &mut Machine) -> Exit;

/// A closure that runs one instruction and then calls the next handler.
pub(crate) struct Handler(pub(crate) Box<Run>);

/// What a handler can reach besides its slots.
pub(crate) struct Machine<'m> {
    pub(crate) world: &'m mut World,
    /// The frame's handlers, as far as the running sequence of tail calls may go.
    pub(crate) handlers: &'m [Handler],
    /// The sequence ends when no more steps than these are left.
    pub(crate) reserve: isize,
    pub(crate) beneath: Stack<'m>,
    pub(crate) builtins: &'m Rc<[Builtin]>,
}

/// Why a sequence of handlers ended. The number is the next instruction of the innermost frame.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(crate) enum Exit {
    /// The sequence continues there. A handler that cannot tail-call the next one returns this instead.
    Next(u32),
    /// A new sequence starts there, if steps are left.
    GoTo(u32),
    /// The function has ended, and has left its result in its first slot.
    Returned,
    /// The instruction is not in its common case, and must take the slow path within its frame.
    SlowPath(u32),
    /// The instruction needs the whole interpreter, so the baseline interpreter must run it.
    Baseline(u32),
    /// The dispatch loop has work: an error, a task to start, a limit to check, or a frame with no threaded code.
    Dispatcher(u32),
}
