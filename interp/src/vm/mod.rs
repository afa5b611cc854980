//! The virtual machine, which has up to three tiers.
//!
//! The baseline interpreter (`execute`) runs one instruction at a time, and defines what each instruction does. Hot
//! code is also compiled to threaded code (`threaded`), the fast tier, which covers the common cases. The dispatch loop
//! (`dispatch`) chooses between the two. With the feature `jit`, threaded code enters machine code (`threaded::jit`).
//!
//! Every script call has a frame on the world's call stack, so a run can pause at any instruction.

mod cached_slot;
mod calls;
mod debug;
mod dispatch;
mod execute;
mod foreach;
mod foreign;
mod host_closure;
mod jobs;
mod keys;
mod places;
mod reader;
mod slots;
mod tasks;
mod text;
mod threaded;
mod unknown;

use std::rc::Rc;

use tscript_sim::Value;

pub use debug::{Breakpoint, Debugger, FrameSource, Proceed, StopReason};
pub(crate) use dispatch::Stop;
pub use foreign::{ForeignCode, ForeignFile, Language};
pub(crate) use host_closure::{HostCall, HostFailure, hook_closure, host_closure};
pub(crate) use jobs::ActiveJob;
pub(crate) use slots::{ArgumentSlots, overwrite};
pub(crate) use unknown::{Fallbacks, MissingCall};

use crate::bytecode::Code;
use crate::runtime::{Builtin, CodeBlock, RunningTask, World};

/// A TorqueScript interpreter, with its variables, objects, functions and events.
///
/// Interpreters share nothing, so any number of them can exist side by side. Each stays on the thread that created it.
pub struct Interpreter {
    pub(crate) world: World,
    /// The value stack, which holds the slots of all frames.
    pub(crate) stack: Vec<Value>,
    /// The tasks of the frames that run one, innermost last.
    tasks: Vec<RunningTask>,
    /// The placeholder code that every task's frame points to.
    task_stub: Rc<CodeBlock>,
    /// A second reference to the world's built-ins, so that one can be called while the world is borrowed mutably.
    builtins: Rc<[Builtin]>,
    /// The job that is paused, or is running in slices.
    pub(crate) active_job: Option<ActiveJob>,
    /// How many jobs are running on the Rust stack.
    pub(crate) depth: usize,
    /// Whether the outermost job, or a job inside it, has been stopped by an interrupt.
    was_interrupted: bool,
    pub(crate) fallbacks: Fallbacks,
    /// The foreign languages, in the order in which the world lists them.
    languages: Vec<Rc<dyn Language>>,
    pub(crate) debugging: Option<Box<debug::Debugging>>,
    /// Changes whenever the debugger, its breakpoints or the profiler do, which outdates the traps of all code.
    traps_version: u64,
    traced_lines: debug::LineTracker,
    /// An allocation whose address tells this interpreter from every other, as long as a reference to it is left.
    pub(crate) identity: Rc<()>,
}

impl Interpreter {
    pub(crate) fn with_world(world: World) -> Interpreter {
        Interpreter {
            builtins: world.definitions.builtins.clone(),
            world,
            stack: Vec::new(),
            tasks: Vec::new(),
            task_stub: CodeBlock::new(Rc::new(Code::task_stub())),
            active_job: None,
            depth: 0,
            was_interrupted: false,
            fallbacks: Fallbacks::default(),
            languages: Vec::new(),
            debugging: None,
            traps_version: 0,
            traced_lines: debug::LineTracker::default(),
            identity: Rc::new(()),
        }
    }
}
