//! The virtual machine.
//!
//! `execute` says what each instruction does. Hot code also gets `links`, which do the common
//! cases faster, and `dispatch` chooses between the two.
//! Every call of script has its frame in the world, so a run can pause at any instruction.

mod calls;
mod dispatch;
mod execute;
mod jobs;
mod keys;
mod links;
mod places;
mod reader;
mod spot;
mod tasks;
mod text;
mod unknown;

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tscript_sim::Value;

pub(crate) use dispatch::Stop;
pub(crate) use jobs::Started;
pub(crate) use keys::KeyCache;
pub(crate) use links::Link;
pub(crate) use unknown::Fallbacks;

use crate::bytecode::Code;
use crate::native::{Builtin, Running};
use crate::world::World;

/// One TorqueScript world: its variables, objects, functions and events.
///
/// Interpreters share nothing, so any number can live side by side. Each stays on its thread.
pub struct Interpreter {
    pub(crate) world: World,
    /// The slots of all frames.
    pub(crate) stack: Vec<Value>,
    /// The task of each frame that runs one.
    tasks: Vec<Running>,
    task_stub: Rc<Code>,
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
    pub(crate) debugging: Option<Box<crate::api::Debugging>>,
}

impl Interpreter {
    pub(crate) fn with_world(world: World) -> Interpreter {
        Interpreter {
            builtins: world.builtins.clone(),
            world,
            stack: Vec::new(),
            tasks: Vec::new(),
            task_stub: Rc::new(Code::task_stub()),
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
