//! The virtual machine.
//!
//! `execute` says what each instruction does. Hot code also gets `links`, which do the common
//! cases faster, and `dispatch` chooses between the two.
//! Every call of script has its frame in the world, so a run can pause at any instruction.

mod cached_slot;
mod calls;
mod debug;
mod dispatch;
mod execute;
mod host_closure;
mod jobs;
mod keys;
mod places;
mod reader;
mod tasks;
mod text;
mod threaded;
mod unknown;

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tscript_sim::Value;

pub use debug::{Breakpoint, Debugger, Proceed, StopReason};
pub(crate) use dispatch::Stop;
pub(crate) use host_closure::{HostFailure, host_closure};
pub(crate) use jobs::Started;
pub(crate) use unknown::{Fallbacks, MissingCall};

use crate::bytecode::Code;
use crate::runtime::World;
use crate::runtime::{Builtin, CodeBlock, RunningTask};

/// One TorqueScript world: its variables, objects, functions and events.
///
/// Interpreters share nothing, so any number can live side by side. Each stays on its thread.
pub struct Interpreter {
    pub(crate) world: World,
    /// The slots of all frames.
    pub(crate) stack: Vec<Value>,
    /// The task of each frame that runs one.
    tasks: Vec<RunningTask>,
    task_stub: Rc<CodeBlock>,
    /// The world's, held here too so that one can run while the world is borrowed.
    builtins: Rc<[Builtin]>,
    /// The job that is paused, or is running in slices.
    pub(crate) started: Option<Started>,
    /// How many jobs are running on the Rust stack.
    pub(crate) depth: usize,
    /// The step at which the outermost running job reaches its limit.
    step_limit: Option<u64>,
    pub(crate) interrupt: Arc<AtomicBool>,
    /// The outermost job, or one inside it, has met that request.
    was_interrupted: bool,
    pub(crate) fallbacks: Fallbacks,
    pub(crate) debugging: Option<Box<debug::Debugging>>,
}

impl Interpreter {
    pub(crate) fn with_world(world: World) -> Interpreter {
        Interpreter {
            builtins: world.definitions.builtins.clone(),
            world,
            stack: Vec::new(),
            tasks: Vec::new(),
            task_stub: CodeBlock::new(Rc::new(Code::task_stub())),
            started: None,
            depth: 0,
            step_limit: None,
            interrupt: Arc::default(),
            was_interrupted: false,
            fallbacks: Fallbacks::default(),
            debugging: None,
        }
    }
}
