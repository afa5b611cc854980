//! Tasks: native operations that need to call script.
//!
//! A task does not call the VM. It returns a [`Step`] and is resumed with the result, so the Rust stack does not grow
//! and the run can be paused at any point.

use std::rc::Rc;

use smallvec::SmallVec;
use tscript_sim::{FunctionId, ObjectId, Reservation, Text, Value};

use super::{CodeBlock, Env, Hook, World};
use crate::Result;

/// A resumable native operation. The VM runs a task as a frame, so that it can call script and be paused. A closure
/// with the signature of `resume` is a task.
pub(crate) trait Task {
    /// Continues the task, and returns its next step. `result` is the result of its previous step.
    fn resume(&mut self, env: &mut Env<World>, result: Value) -> Result<Step>;

    /// Leaves the world consistent when the run ends early.
    fn abandon(&mut self, _world: &mut World) {}

    /// Estimates the memory that the task owns while it waits as an event. A running task holds a reservation instead.
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl<F: FnMut(&mut Env<World>, Value) -> Result<Step>> Task for F {
    fn resume(&mut self, env: &mut Env<World>, result: Value) -> Result<Step> {
        self(env, result)
    }
}

/// The arguments of a call. For a method, the first is `%this`.
pub(crate) type Arguments = SmallVec<[Value; 3]>;

/// What a task asks the VM to do next.
pub(crate) enum Step {
    /// Ends the task with this result.
    Done(Value),
    Call(Callable, Arguments),
    /// Calls `onAdd` or `onRemove`, whose only argument is the object.
    Notify(FunctionId, ObjectId),
    /// Runs a file or an `eval`, which may share the locals of another frame.
    Run(Rc<CodeBlock>, Option<SharedLocals>),
    /// Runs another task to its end.
    Task(Box<dyn Task>),
    /// Runs a native hook on an object.
    Hook(Hook, ObjectId),
}

/// The target of a [`Step::Call`]. A function that does not exist goes to the host's fallback, or else causes a warning
/// and returns empty text.
pub(crate) enum Callable {
    /// A function that has been looked up, and the receiver if it is called as a method.
    Known(FunctionId, Option<ObjectId>),
    /// An optional namespace and a name.
    Function(Option<Text>, Text),
    Method(ObjectId, Text),
}

impl Callable {
    /// Parses `name` or `Namespace::name`.
    pub(crate) fn qualified(name: Text) -> Callable {
        match name.windows(2).position(|pair| pair == b"::") {
            Some(at) => Callable::Function(Some(name[..at].into()), name[at + 2..].into()),
            None => Callable::Function(None, name),
        }
    }
}

/// The locals that code was compiled to share.
#[derive(Clone, Copy)]
pub(crate) enum SharedLocals {
    /// The slots and the table of the frame with this index.
    Frame(usize),
    /// The locals of code that the host evaluates, which have no slots.
    Console,
}

/// A task, and any step that it has returned but the VM has not yet taken.
pub(crate) struct RunningTask {
    pub(crate) task: Box<dyn Task>,
    pub(crate) step: Option<Step>,
}

/// Returns a task that takes one step, and ends with the result of that step as text.
pub(crate) fn call_once(step: Step) -> impl Task {
    let mut step = Some(step);
    move |env: &mut Env<World>, result: Value| Ok(step.take().unwrap_or_else(|| Step::Done(env.to_lazy_text(&result))))
}

/// A task together with the reservation for the memory that it owns.
pub(super) struct Holding<T> {
    pub(super) task: T,
    pub(super) _reservation: Reservation,
}

impl<T: Task> Task for Holding<T> {
    fn resume(&mut self, env: &mut Env<World>, result: Value) -> Result<Step> {
        self.task.resume(env, result)
    }

    fn abandon(&mut self, world: &mut World) {
        self.task.abandon(world);
    }
}
