//! Running jobs, either to their end or in slices, and unwinding after an error.
//!
//! A *job* is one request of the host, such as running a file or calling a function. Jobs nest when a host function
//! runs script.

use std::sync::atomic::Ordering;

use tscript_sim::Value;

use super::Interpreter;
use super::dispatch::Stop;
use super::threaded::STACK_BYTES;
use crate::bytecode::Convert;
use crate::runtime::{Task, catch_panic};
use crate::{DiagnosticKind, Error, ErrorKind, Result};

/// A job whose frames are on the call stack.
#[derive(Clone, Copy)]
pub(crate) struct ActiveJob {
    /// The index of the job's first frame.
    pub(crate) first_frame: usize,
    /// How many objects were being declared when the job began.
    declared: usize,
    /// The position on the value stack that receives the job's result.
    result: usize,
    /// The steps that the job has left, if there is a limit.
    steps_left: Option<u64>,
}

/// A value stack with more slots than this is freed when the interpreter becomes idle.
const KEPT_SLOTS: usize = 4096;

impl Interpreter {
    pub(crate) fn is_running(&self) -> bool {
        self.depth > 0
    }

    /// Pushes a task as the first frame of a new job, without running it.
    pub(crate) fn begin_job(&mut self, task: Box<dyn Task>) -> Result<ActiveJob> {
        let world = &self.world;
        let job = ActiveJob {
            first_frame: world.calls.frames.len(),
            declared: world.calls.declared.len(),
            result: world.calls.stack_top(),
            steps_left: world.budget.limits.steps,
        };
        self.push_task(task, None, job.result, Convert::Keep)?;
        Ok(job)
    }

    /// Runs a task to its end as a new job.
    pub(crate) fn run_task(&mut self, task: Box<dyn Task>) -> Result<Value> {
        let mut job = self.begin_job(task)?;
        Ok(self.continue_job(&mut job, None)?.unwrap_or(Value::EMPTY))
    }

    /// Runs the innermost job for a slice of steps, or to its end. Returns the job's result if it has ended.
    pub(crate) fn continue_job(&mut self, job: &mut ActiveJob, slice: Option<u64>) -> Result<Option<Value>> {
        if self.depth == 0 {
            self.world.meter().set_deadline(self.world.budget.deadline(job.steps_left));
        }
        let (outer_frame, start) = (self.world.calls.first_frame, self.world.meter().steps());
        self.world.calls.first_frame = job.first_frame;
        self.depth += 1;
        // A panic here comes from the host's output, clock or files, or from a bug in the interpreter.
        let outcome =
            catch_panic(|| stacker::maybe_grow(STACK_BYTES, 8 * STACK_BYTES, || self.dispatch_within_limits(slice)));
        self.depth -= 1;
        job.steps_left = job.steps_left.map(|left| left.saturating_sub(self.world.meter().steps() - start));
        self.world.calls.first_frame = outer_frame;
        if self.depth == 0 {
            self.world.meter().set_deadline(None);
        }
        let outcome = match outcome {
            Ok(Stop::OutOfSteps) => Ok(None),
            Ok(Stop::Finished) => Ok(Some(std::mem::take(&mut self.stack[job.result]))),
            Err(mut error) => {
                // The request stays set until the outermost job has ended, even if a host function in between ignores
                // the error.
                self.was_interrupted |= error.kind() == ErrorKind::Interrupted;
                self.world.calls.locate(error.diagnostic_mut());
                self.unwind(job);
                Err(error)
            }
        };
        if self.depth == 0 && !matches!(outcome, Ok(None)) && std::mem::take(&mut self.was_interrupted) {
            self.world.meter().interrupt_flag().store(false, Ordering::Relaxed);
        }
        self.clean_up_after_job();
        outcome
    }

    /// Runs the dispatch loop, and enforces the limits on steps and on the nesting of jobs.
    fn dispatch_within_limits(&mut self, slice: Option<u64>) -> Result<Stop> {
        if self.depth > self.world.budget.limits.host_depth {
            let message = format!(
                "the host and script call each other deeper than the limit of {}",
                self.world.budget.limits.host_depth
            );
            return Err(Error::of(ErrorKind::Limit, message));
        }
        let deadline = self.world.meter().deadline();
        let end_of_slice = slice.map_or(u64::MAX, |slice| self.world.meter().steps().saturating_add(slice));
        let stop_at = deadline.map_or(end_of_slice, |(step, _)| step.min(end_of_slice));
        let stop = if self.is_debugged() { self.dispatch_debugged(stop_at)? } else { self.dispatch(stop_at)? };
        match (stop, deadline) {
            (Stop::OutOfSteps, Some((step, limit))) if self.world.meter().steps() >= step => Err(limit.into()),
            (stop, _) => Ok(stop),
        }
    }

    /// Drops the frames of a job, and abandons its tasks and its pending objects.
    pub(crate) fn unwind(&mut self, job: &ActiveJob) {
        if let Some(mut running) = self.world.calls.pending_task.take() {
            running.task.abandon(&mut self.world);
        }
        if let Some(profiler) = &mut self.world.calls.tracers.profiler {
            profiler.leave(job.first_frame);
        }
        while let Some(frame) = self.world.calls.frames.get(job.first_frame..).and_then(<[_]>::last) {
            let running = if frame.is_script() { None } else { self.tasks.pop() };
            self.world.pop_frame();
            if let Some(mut running) = running {
                running.task.abandon(&mut self.world);
            }
        }
        self.world.calls.declared.truncate(job.declared);
        self.world.calls.field_hooks.clear();
        if let Some(unused) = self.stack.get_mut(job.result..) {
            unused.fill(Value::Unset);
        }
    }

    /// Flushes written files, and frees a large value stack if nothing is running.
    fn clean_up_after_job(&mut self) {
        if let Err(failure) = self.world.host.files.flush() {
            self.world.warn(DiagnosticKind::File, failure.to_string());
        }
        if self.world.calls.frames.is_empty() && self.stack.len() > KEPT_SLOTS {
            self.stack = Vec::new();
        }
    }
}
