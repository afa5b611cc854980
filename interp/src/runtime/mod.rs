//! The state of one interpreter, apart from its value stack, and the operations on that state.
//!
//! Nothing here runs script. An operation that must call script, such as deleting an object, is a [`Task`] that
//! asks the VM for each call.

mod backtrace;
mod budget;
mod builtin;
mod caches;
mod call_stack;
mod classes;
mod code_block;
mod copying;
mod declare;
mod definitions;
mod env;
mod fields;
mod foreign;
mod globals;
mod heap;
mod host;
#[cfg(feature = "jit")]
pub(crate) mod jit;
mod lifecycle;
mod linking;
mod lookup;
mod membership;
mod memory;
mod native;
mod report;
mod scheduler;
mod task;
pub(crate) mod threaded;
mod tracing;

use tscript_engines::Rules;
use tscript_sim::{Meter, Text, Value};

pub(crate) use budget::Budget;
pub(crate) use builtin::{Argument, Body, Builtin, Intrinsic, Reference, Rest, ReturnValue, This, Unscanned};
pub(crate) use caches::{Caches, KeyCache, KeyLine};
pub(crate) use call_stack::{CallStack, Ending, Frame, ParentStart, Stack, TableId, unset_all};
pub(crate) use classes::{Classes, Container, Converter, Field, Hook, HostData, HostField, Storage};
pub(crate) use code_block::CodeBlock;
pub(crate) use copying::FieldSelection;
pub(crate) use declare::{DeclarationStart, PendingObject};
pub(crate) use definitions::{Definitions, Function};
pub(crate) use env::{Env, Parts, Uses};
pub(crate) use fields::{Subject, split_element};
pub use foreign::ForeignStack;
pub(crate) use foreign::{Foreign, ForeignCall, ForeignFunction};
pub(crate) use globals::BoundGlobal;
pub(crate) use heap::Heap;
pub(crate) use host::{FILE_STEPS, Host, lookup_steps};
pub(crate) use lifecycle::{Deletion, Leaving, Placement, Registration};
pub(crate) use lookup::{id_value, numeric_id};
pub(crate) use membership::MemberCallbacks;
pub(crate) use native::{Arity, CalledByVm, HostClosure, HostFunction, Receiver, Signature, catch_panic};
pub(crate) use scheduler::{Action, Advance, Scheduler, bytes_of_arguments};
pub(crate) use task::{Arguments, Callable, RunningTask, SharedLocals, Step, Task, call_once};
pub use tracing::FunctionProfile;

use crate::bytecode::Slot;
use crate::{Limits, Mode};

/// The state of one interpreter, divided into parts that have one job each.
///
/// An operation on one part is a method of that part. Only an operation that spans several parts is a method of
/// `World`. A built-in reaches the parts that it names in its [`Env`].
pub(crate) struct World {
    pub(crate) rules: &'static Rules,
    pub(crate) mode: Mode,
    pub(crate) heap: Heap,
    pub(crate) definitions: Definitions,
    pub(crate) scheduler: Scheduler,
    pub(crate) calls: CallStack,
    pub(crate) budget: Budget,
    pub(crate) host: Host,
    pub(crate) caches: Caches,
    #[cfg(feature = "jit")]
    pub(crate) jit: jit::Jit,
}

impl World {
    /// Creates a world with no classes, functions or objects.
    pub(crate) fn new(rules: &'static Rules, mode: Mode, limits: Limits, host: Host) -> World {
        let meter = Meter::default();
        let mut heap = Heap::new(rules, &meter);
        World {
            rules,
            mode,
            definitions: Definitions::new(&mut heap.names, &meter),
            heap,
            scheduler: Scheduler::new(rules.events.ties, &meter),
            calls: CallStack::new(&meter),
            budget: Budget::new(limits, meter),
            host,
            caches: Caches::default(),
            #[cfg(feature = "jit")]
            jit: jit::Jit::new(mode),
        }
    }

    #[inline(always)]
    pub(crate) fn meter(&self) -> &Meter {
        &self.budget.meter
    }

    /// Returns whether the interpreter runs in [`Mode::Plain`], which uses no caches and no lazily formatted text.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.mode == Mode::Plain
    }

    /// Returns whether machine code is having handlers run for a function whose frame it has not pushed. A handler that
    /// needs the frame must then exit to the baseline interpreter, and is run again with the frame.
    #[inline(always)]
    pub(crate) fn lacks_frame(&self) -> bool {
        #[cfg(feature = "jit")]
        return self.jit.frame != jit::FrameState::Present;
        #[cfg(not(feature = "jit"))]
        false
    }

    /// Returns [`lacks_frame`](Self::lacks_frame) for a built-in that has no effects. If that is true, the built-in's
    /// result is ignored, and it is called again with the frame.
    #[inline]
    pub(crate) fn must_wait_for_frame(&mut self) -> bool {
        #[cfg(feature = "jit")]
        if self.lacks_frame() {
            self.jit.frame = jit::FrameState::Wanted;
        }
        self.lacks_frame()
    }

    /// Discards all machine code, which assumes that no name becomes that of a built-in field or a bound global.
    pub(crate) fn outdate_machine_code(&mut self) {
        #[cfg(feature = "jit")]
        (self.jit.epoch += 1);
    }

    /// Sets a local of a running frame by its name, which machine code cannot foresee. `slots` starts at the frame.
    pub(crate) fn set_named_local(&mut self, frame: usize, local: Slot, value: Value, slots: &mut [Value]) {
        #[cfg(feature = "jit")]
        (self.jit.named_writes += 1);
        self.calls.frames[frame].set_local(local, value, slots);
    }

    /// Formats a value as text.
    #[inline]
    pub(crate) fn text(&self, value: &Value) -> Text {
        value.to_text(&self.rules.numbers)
    }

    /// Converts a value to text. The result may be lazily formatted, except in the plain mode.
    pub(crate) fn to_lazy_text(&self, value: &Value) -> Value {
        if self.is_plain() { self.text(value).into() } else { value.to_lazy_text(&self.rules.numbers) }
    }
}
