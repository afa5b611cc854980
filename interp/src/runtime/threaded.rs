//! The form of threaded code. A [`CodeBlock`](super::CodeBlock) stores handlers, and `vm::threaded` builds and runs
//! them.
//!
//! Each handler ends by tail-calling a later one. A *sequence* is one unbroken run of such calls. Rust does not
//! guarantee that a tail call becomes a jump, so a sequence only goes forward, and its length is bounded.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use tscript_sim::{FunctionId, Name, Value, Version};

use super::{Builtin, CodeBlock, Stack, World};
use crate::bytecode::{Convert, Op, Slot};

/// The function of a handler. It takes the handlers that the sequence may still run, starting with its own, and the
/// value stack from the frame upward.
pub(crate) type Run = fn(&[Handler], &mut [Value], &mut Machine) -> Next;

/// What a handler can reach besides its slots.
pub(crate) struct Machine<'m> {
    pub(crate) world: &'m mut World,
    /// The value stack below the frame.
    pub(crate) lower_stack: Stack<'m>,
    pub(crate) builtins: &'m Rc<[Builtin]>,
}

/// An instruction in threaded code: a function that is specialised for it, and its decoded operands.
///
/// Every handler has every field, so that a function reads its operands without a test or an indirection. Most
/// functions need only the fields up to `distance`, which share a cache line.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Handler {
    /// A handler may replace its own function, if another suits the values that it meets.
    pub(crate) run: Cell<Run>,
    /// The slot that is written, or for a write to a place the slot that is read.
    pub(crate) dst: Slot,
    /// The first operand, the first index of a place, or the first argument of a call.
    pub(crate) left: Slot,
    /// The second operand, or the second index of a place.
    pub(crate) right: Slot,
    /// The slot that refers to the object of a place, or the third word of a vector. A call has no slot here if its
    /// receiver is a bare word.
    pub(crate) object: Slot,
    /// A constant operand, as a float.
    pub(crate) float: f64,
    /// A constant operand or index as an integer, the slot of a third index, the number of a call's arguments, or the
    /// class of a new object.
    pub(crate) int: i64,
    /// The name of a function, or that of a place as it was written.
    pub(crate) name: Name,
    /// The stem of a place's key.
    pub(crate) stem: Name,
    /// The inline cache of a place: the position in a table at which it was found last. An intrinsic counts its
    /// misses here.
    pub(crate) hint: Cell<u32>,
    /// The number of instructions that a jump skips, which is negative for a backward jump. An intrinsic keeps the
    /// index of its built-in here.
    pub(crate) distance: i32,

    pub(crate) pc: u32,
    /// The number of locals in the frame, which tells them from temporaries.
    pub(crate) local_count: u32,
    pub(crate) constant: Value,
    /// The name of the object or the namespace, if the instruction has it as a bare word.
    pub(crate) owner: Name,
    /// The inline cache of a call: the version of the namespace where the last lookup began, and the function found.
    pub(crate) version: Cell<Version>,
    pub(crate) function: Cell<FunctionId>,
    pub(crate) convert: Convert,
    /// A copy of [`CallSite::narrows_ints`](crate::bytecode::CallSite::narrows_ints).
    pub(crate) narrows_ints: bool,
    /// The instruction itself, for the cases that the decoded operands do not cover.
    pub(crate) op: Box<Op>,
}

const _: () = assert!(size_of::<Handler>() == 128);

/// The reason that threaded code has stopped. The number is the index of the innermost frame's next instruction.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    /// The innermost frame has ended, and has left its result in its first slot. It is still on the call stack.
    Returned,
    /// The instruction needs the whole interpreter, so the baseline interpreter must run it.
    Baseline(u32),
    /// The instruction calls the host function in [`CallStack::callee`](super::CallStack::callee).
    Host(u32),
    /// The dispatch loop has work: an error, a task to start, a limit to check, or a frame with no threaded code.
    Dispatcher(u32),
}

/// The result of a sequence: either the instruction at which the next one starts, or an [`Exit`].
///
/// This type is not an enum, because the Rust compiler turns no call into a jump if an enum is returned in two
/// registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Next(u64);

impl Next {
    pub(crate) const RETURN: Next = Next(1 << 32);

    #[inline(always)]
    pub(crate) fn go_to(pc: u32) -> Next {
        Next(pc.into())
    }

    #[inline(always)]
    pub(crate) fn baseline(pc: u32) -> Next {
        Next(2 << 32 | u64::from(pc))
    }

    #[inline(always)]
    pub(crate) fn host(pc: u32) -> Next {
        Next(3 << 32 | u64::from(pc))
    }

    #[inline(always)]
    pub(crate) fn dispatcher(pc: u32) -> Next {
        Next(4 << 32 | u64::from(pc))
    }

    /// Returns the instruction at which the next sequence starts, unless this is an exit.
    #[inline(always)]
    pub(crate) fn target(self) -> Option<u32> {
        self.0.try_into().ok()
    }

    /// Returns the instruction that needs the baseline interpreter, if that is the reason for this exit.
    #[cfg(feature = "jit")]
    #[inline(always)]
    pub(crate) fn baseline_instruction(self) -> Option<u32> {
        (self == Next::baseline(self.0 as u32)).then_some(self.0 as u32)
    }

    /// Returns the instruction that calls the host, if that is the reason for this exit.
    #[inline(always)]
    pub(crate) fn host_call(self) -> Option<u32> {
        (self == Next::host(self.0 as u32)).then_some(self.0 as u32)
    }

    #[inline(always)]
    pub(crate) fn exit(self) -> Exit {
        match (self.0 >> 32, self.0 as u32) {
            (1, _) => Exit::Returned,
            (2, pc) => Exit::Baseline(pc),
            (3, pc) => Exit::Host(pc),
            (_, pc) => Exit::Dispatcher(pc),
        }
    }
}

/// The instructions of one block of code at which threaded code must exit for a debugger or the profiler.
#[derive(Default)]
pub(crate) struct Traps {
    /// The interpreter's version of traps at the time when these were chosen.
    pub(crate) version: u64,
    /// The instructions at which a run may reach a breakpoint, in order.
    pub(crate) stops: Vec<u32>,
    /// Whether the baseline interpreter must enter and leave each script function, so that the profiler sees it.
    pub(crate) watches_calls: bool,
    /// The instruction to which a call returns in a frame that the debugger is watching.
    pub(crate) return_point: Option<u32>,
    /// The functions that the patched handlers had, in the order of patching.
    pub(crate) replaced: Vec<(u32, Run)>,
}

/// Every block that has threaded code. Threaded code enters such a block without the dispatch loop, so a debugger must
/// set the block's traps in advance.
#[derive(Default)]
pub(crate) struct ThreadedBlocks {
    blocks: Vec<Weak<CodeBlock>>,
    /// How many of the blocks have been taken since they were last rewound.
    taken: usize,
}

impl ThreadedBlocks {
    pub(crate) fn add(&mut self, code: &Rc<CodeBlock>) {
        if self.blocks.len() == self.blocks.capacity() {
            self.blocks.retain(|block| block.strong_count() > 0);
            self.blocks.reserve(self.blocks.len());
            self.rewind();
        }
        self.blocks.push(Rc::downgrade(code));
    }

    /// Returns the next block that has not been taken.
    #[inline]
    pub(crate) fn take_next(&mut self) -> Option<Rc<CodeBlock>> {
        self.blocks.get(self.taken..)?.iter().inspect(|_| self.taken += 1).find_map(Weak::upgrade)
    }

    /// Lets every block be taken again.
    pub(crate) fn rewind(&mut self) {
        self.taken = 0;
    }
}
