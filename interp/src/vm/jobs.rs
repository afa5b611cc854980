//! Running what the host asks for, to its end or in slices, and cleaning up after an error.

use std::sync::atomic::Ordering;

use tscript_sim::Value;

use super::Interpreter;
use super::dispatch::Stop;
use super::threaded::STACK_BYTES;
use crate::bytecode::Convert;
use crate::runtime::{Task, guarded};
use crate::{DiagnosticKind, Error, ErrorKind, Result};

/// A job that is on the stack.
#[derive(Clone, Copy)]
pub(crate) struct Started {
    /// The index of its first frame.
    pub(crate) first_frame: usize,
    /// How many objects were being declared before it.
    declared: usize,
    /// The slot of its result.
    result: usize,
    /// The steps that its limit leaves it.
    steps_left: Option<u64>,
}

/// A stack of more slots is given back when the interpreter falls idle.
const KEPT_SLOTS: usize = 4096;

impl Interpreter {
    pub(crate) fn is_running(&self) -> bool {
        self.depth > 0
    }

    pub(crate) fn begin_job(&mut self, task: Box<dyn Task>) -> Result<Started> {
        let world = &self.world;
        let job = Started {
            first_frame: world.calls.frames.len(),
            declared: world.calls.declared.len(),
            result: world.calls.stack_top(),
            steps_left: world.budget.limits.steps,
        };
        self.push_task(task, None, job.result, Convert::Keep)?;
        Ok(job)
    }

    pub(crate) fn run_task(&mut self, task: Box<dyn Task>) -> Result<Value> {
        let mut job = self.begin_job(task)?;
        Ok(self.continue_job(&mut job, None)?.unwrap_or(Value::EMPTY))
    }

    /// Runs the innermost job for a slice of steps, or to its end. Gives its result if it ended.
    pub(crate) fn continue_job(&mut self, job: &mut Started, slice: Option<u64>) -> Result<Option<Value>> {
        let outer = (self.world.calls.first_frame, self.step_limit);
        if self.depth == 0 {
            self.step_limit = job.steps_left.map(|left| self.world.budget.steps.saturating_add(left));
        }
        self.world.calls.first_frame = job.first_frame;
        self.depth += 1;
        // A panic here is in the host's output, clock or files, or a fault of ours.
        let outcome = guarded(|| stacker::maybe_grow(STACK_BYTES, 8 * STACK_BYTES, || self.drive(slice)));
        self.depth -= 1;
        job.steps_left = self.step_limit.map(|limit| limit.saturating_sub(self.world.budget.steps));
        (self.world.calls.first_frame, self.step_limit) = outer;
        let outcome = match outcome {
            Ok(Stop::OutOfSteps) => Ok(None),
            Ok(Stop::Finished) => Ok(Some(std::mem::take(&mut self.stack[job.result]))),
            Err(mut error) => {
                self.world.calls.locate(error.diagnostic_mut());
                self.unwind(job);
                Err(error)
            }
        };
        if self.depth == 0 && !matches!(outcome, Ok(None)) && std::mem::take(&mut self.was_interrupted) {
            self.interrupt.store(false, Ordering::Relaxed);
        }
        self.tidy();
        outcome
    }

    fn drive(&mut self, slice: Option<u64>) -> Result<Stop> {
        if self.depth > self.world.budget.limits.host_depth {
            let message = format!(
                "the host and script call each other deeper than the limit of {}",
                self.world.budget.limits.host_depth
            );
            return Err(Error::of(ErrorKind::Limit, message));
        }
        let limit = self.step_limit.unwrap_or(u64::MAX);
        let stop_at = slice.map_or(limit, |slice| limit.min(self.world.budget.steps.saturating_add(slice)));
        let stop = if self.is_debugged() { self.dispatch_debugged(stop_at)? } else { self.dispatch(stop_at)? };
        if matches!(stop, Stop::OutOfSteps) && self.world.budget.steps >= limit {
            let most = self.world.budget.limits.steps.unwrap_or(limit);
            let mut error =
                Error::of(ErrorKind::Limit, format!("the script ran for more than the limit of {most} steps"));
            error.diagnostic_mut().help = Some("is there a loop that never ends?".into());
            return Err(error);
        }
        Ok(stop)
    }

    /// The request stands until the outermost job has ended, whatever the host does in between.
    #[cold]
    pub(super) fn interrupted(&mut self) -> Error {
        self.was_interrupted = true;
        Error::of(ErrorKind::Interrupted, "the script was interrupted")
    }

    /// Drops the frames of a job.
    pub(crate) fn unwind(&mut self, job: &Started) {
        if let Some(mut running) = self.world.calls.pending_task.take() {
            running.task.abandon(&mut self.world);
        }
        if let Some(profiler) = &mut self.world.calls.tracers.profiler {
            profiler.leave(job.first_frame);
        }
        while let Some(frame) = self.world.calls.frames.get(job.first_frame..).and_then(<[_]>::last) {
            let running = if frame.is_script() { None } else { self.tasks.pop() };
            self.world.calls.pop_frame();
            if let Some(mut running) = running {
                running.task.abandon(&mut self.world);
            }
        }
        self.world.calls.declared.truncate(job.declared);
        if let Some(unused) = self.stack.get_mut(job.result..) {
            unused.fill(Value::Unset);
        }
    }

    fn tidy(&mut self) {
        if let Err(failure) = self.world.host.files.flush() {
            self.world.warn(DiagnosticKind::File, failure.to_string());
        }
        if self.world.calls.frames.is_empty() && self.stack.len() > KEPT_SLOTS {
            self.stack = Vec::new();
        }
    }
}
