//! Native work that calls script, one call at a time.

use std::cell::Cell;
use std::rc::Rc;

use smallvec::SmallVec;
use tscript_sim::{FunctionId, ObjectId, Text, Value};

use super::{CodeBlock, Env, Hook};
use crate::Result;
use crate::runtime::{TableId, World};

/// It runs as a frame of the VM. A closure is one.
pub(crate) trait Task {
    /// Goes on, given the result of the step that it asked for last.
    fn resume(&mut self, env: &mut Env<World>, result: Value) -> Result<Step>;

    /// Leaves the world consistent when the run ends early.
    fn abandon(&mut self, _world: &mut World) {}
}

impl<F: FnMut(&mut Env<World>, Value) -> Result<Step>> Task for F {
    fn resume(&mut self, env: &mut Env<World>, result: Value) -> Result<Step> {
        self(env, result)
    }
}

/// Those of a method start with `%this`.
pub(crate) type Arguments = SmallVec<[Value; 3]>;

/// What a task wants next.
pub(crate) enum Step {
    Done(Value),
    Call(Callable, Arguments),
    /// Calls `onAdd` or `onRemove`, whose only argument is the object.
    Notify(FunctionId, ObjectId),
    Run(Rc<CodeBlock>, Option<Sharing>),
    Task(Box<dyn Task>),
    Hook(Hook, ObjectId),
}

/// One that does not exist gets the host's fallback or a warning, and gives "".
pub(crate) enum Callable {
    Known(FunctionId, Option<ObjectId>),
    /// A namespace and a name.
    Function(Option<Text>, Text),
    Method(ObjectId, Text),
}

impl Callable {
    /// `name` or `Namespace::name`.
    pub(crate) fn qualified(name: Text) -> Callable {
        match name.windows(2).position(|pair| pair == b"::") {
            Some(at) => Callable::Function(Some(name[..at].into()), name[at + 2..].into()),
            None => Callable::Function(None, name),
        }
    }
}

/// The locals of another frame, for code that was compiled to share them.
#[derive(Clone, Copy)]
pub(crate) struct Sharing {
    pub(crate) base: usize,
    pub(crate) table: TableId,
}

/// A task, and the step that it has asked for if that is yet to be taken.
pub(crate) struct RunningTask {
    pub(crate) task: Box<dyn Task>,
    pub(crate) step: Option<Step>,
}

/// The task that takes one step and gives its result, as text.
pub(crate) fn call_once(step: Step) -> impl Task {
    let mut step = Some(step);
    move |env: &mut Env<World>, result: Value| Ok(step.take().unwrap_or_else(|| Step::Done(env.printed(&result))))
}

/// A task whose memory is part of a total for as long as it lives.
pub(super) struct Holding<T> {
    task: T,
    bytes: usize,
    total: Rc<Cell<usize>>,
}

impl<T> Holding<T> {
    pub(super) fn new(task: T, bytes: usize, total: Rc<Cell<usize>>) -> Holding<T> {
        total.set(total.get() + bytes);
        Holding { task, bytes, total }
    }
}

impl<T> Drop for Holding<T> {
    fn drop(&mut self) {
        self.total.set(self.total.get() - self.bytes);
    }
}

impl<T: Task> Task for Holding<T> {
    fn resume(&mut self, env: &mut Env<World>, result: Value) -> Result<Step> {
        self.task.resume(env, result)
    }

    fn abandon(&mut self, world: &mut World) {
        self.task.abandon(world);
    }
}
