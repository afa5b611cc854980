//! Running a task as a frame.

use tscript_sim::{FunctionId, ObjectId, Value};

use super::Interpreter;
use super::calls::Invocation;
use super::unknown::Missing;
use crate::Result;
use crate::bytecode::{Convert, GroupSet, Role};
use crate::runtime::{
    Arguments, Callable, Env, Frame, RunningTask, SharedLocals, Stack, Step, TableId, Task, id_value,
};

impl Invocation {
    /// Describes a call by the task whose frame starts at `base`.
    fn of_task(base: usize, count: usize) -> Invocation {
        let (this, result, convert) = (None, base, Convert::Keep);
        Invocation { this, base: base + 1, count, result, convert, prefers_running_object: false, is_from_host: false }
    }
}

impl Interpreter {
    /// Pushes a task's frame on top of the stack. `step` is a step that the task has already returned, if any.
    #[inline(always)]
    pub(super) fn push_task(
        &mut self,
        mut task: Box<dyn Task>,
        step: Option<Step>,
        result: usize,
        convert: Convert,
    ) -> Result<()> {
        let base = self.world.calls.stack_top();
        if let Err(error) = self.push_frame(Frame::new(self.task_stub.clone(), base, result, convert, None)) {
            task.abandon(&mut self.world);
            return Err(error);
        }
        self.stack[base] = Value::EMPTY;
        self.tasks.push(RunningTask { task, step });
        Ok(())
    }

    /// Takes the next step of the task whose frame starts at `base`. The slot at `base` receives each step's result.
    #[inline(never)]
    pub(super) fn resume_task(&mut self, base: usize) -> Result<()> {
        self.world.meter().charge(1);
        let Some(running) = self.tasks.last_mut() else { return Ok(()) };
        let step = match running.step.take() {
            Some(step) => step,
            None => {
                let result = std::mem::replace(&mut self.stack[base], Value::EMPTY);
                running.task.resume(&mut Env::new(&mut self.world, &mut self.stack, Stack::EMPTY, None), result)?
            }
        };
        match step {
            Step::Done(value) => {
                self.tasks.pop();
                self.leave(value);
                Ok(())
            }
            Step::Call(callable, arguments) => self.call_for_task(callable, arguments, base),
            Step::Notify(function, id) => self.notify(function, id, base),
            Step::Run(code, sharing) => {
                if let Role::Foreign(language, run) = code.role {
                    let has_run = self.run_foreign_file(language, &code.source, run)?;
                    self.stack[base] = if has_run { Value::EMPTY } else { Value::from_int(0) };
                    return Ok(());
                }
                let mut frame = Frame::new(code, base + 1, base, Convert::Keep, None);
                match sharing {
                    Some(SharedLocals::Frame(owner)) => {
                        frame.table = self.world.calls.own_table(owner);
                        let owner = &mut self.world.calls.frames[owner];
                        frame.base = owner.base;
                        owner.prepare(GroupSet::ALL, &mut self.stack[frame.base..]);
                    }
                    Some(SharedLocals::Console) => frame.table = TableId::CONSOLE,
                    None => {
                        let locals = frame.base..frame.base + frame.code.local_count as usize;
                        self.grow_stack(locals.end)?;
                        self.stack[locals].fill(Value::Unset);
                    }
                }
                self.push_frame(frame)
            }
            Step::Task(task) => self.push_task(task, None, base, Convert::Keep),
            Step::Hook(hook, id) => self.run_hook(&hook, id),
        }
    }

    /// Calls `onAdd` or `onRemove` for the task whose frame starts at `base`.
    #[inline(always)]
    fn notify(&mut self, function: FunctionId, id: ObjectId, base: usize) -> Result<()> {
        let count = self.world.arguments_of_lifecycle_callback();
        let call = Invocation { this: Some(id), ..Invocation::of_task(base, count) };
        self.grow_stack(call.base + count)?;
        self.stack[call.base..call.base + count].iter_mut().for_each(|argument| *argument = id_value(id));
        self.invoke(function, call)
    }

    #[inline(never)]
    fn call_for_task(&mut self, callable: Callable, arguments: Arguments, base: usize) -> Result<()> {
        let mut call = Invocation {
            is_from_host: self.world.calls.frames.len() == self.world.calls.first_frame + 1
                && !matches!(callable, Callable::Known(..)),
            ..Invocation::of_task(base, arguments.len())
        };
        self.world.meter().charge_bytes(size_of_val(&*arguments));
        self.grow_stack(call.base + call.count)?;
        for (slot, argument) in self.stack[call.base..].iter_mut().zip(arguments) {
            *slot = argument;
        }
        let (found, missing, name) = match callable {
            Callable::Known(function, this) => return self.invoke(function, Invocation { this, ..call }),
            Callable::Function(namespace, name) => {
                (self.world.function(namespace.as_deref(), &name), Missing::Function(namespace), name)
            }
            Callable::Method(id, name) => {
                call.this = Some(id);
                (self.world.method_named(id, &name), Missing::Method(id), name)
            }
        };
        match found {
            Some(function) => self.invoke(function, call),
            None => self.call_missing(missing, &name, call),
        }
    }
}
