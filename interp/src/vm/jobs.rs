//! Running jobs, either to their end or in slices, and unwinding after an error.
//!
//! A *job* is one request of the host, such as running a file or calling a function. Jobs nest when a host function
//! runs script.

use std::rc::Rc;
use std::sync::atomic::Ordering;

use tscript_sim::{ObjectId, Value};

use super::calls::Invocation;
use super::dispatch::Stop;
use super::threaded::STACK_BYTES;
use super::{ArgumentSlots, Interpreter};
use crate::bytecode::Convert;
use crate::runtime::{CodeBlock, Task, World, catch_panic};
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

/// What a running job has to restore.
struct Outer {
    first_frame: usize,
    /// Whether the job has set the meter's deadline. A job inside another keeps the deadline that it finds.
    sets_deadline: bool,
}

/// A value stack with more slots than this is freed when the interpreter becomes idle.
const KEPT_SLOTS: usize = 4096;
/// The steps for entering and leaving a function that the host calls, as a task that made the call would take.
const CALL_STEPS: u64 = 2;
/// Passing this many arguments costs one more step.
const ARGUMENTS_PER_STEP: u64 = 4;

impl Interpreter {
    pub(crate) fn is_running(&self) -> bool {
        self.depth > 0
    }

    /// Describes a job whose first frame is about to be pushed.
    #[inline(always)]
    fn next_job(&self, result: usize) -> ActiveJob {
        let World { calls, budget, .. } = &self.world;
        ActiveJob {
            first_frame: calls.frames.len(),
            declared: calls.declared.len(),
            result,
            steps_left: budget.limits.steps,
        }
    }

    /// Pushes a task as the first frame of a new job, without running it.
    pub(crate) fn begin_job(&mut self, task: Box<dyn Task>) -> Result<ActiveJob> {
        let job = self.next_job(self.world.calls.stack_top());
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
        let start = self.world.meter().steps();
        let outer = self.enter_job(job);
        let stop = catch_panic(|| self.check_host_depth().and_then(|()| self.dispatch_within_limits(slice)));
        job.steps_left = job.steps_left.map(|left| left.saturating_sub(self.world.meter().steps() - start));
        let stop = self.leave_job(job, outer, stop)?;
        Ok((stop == Stop::Finished).then(|| std::mem::take(&mut self.stack[job.result])))
    }

    /// Calls a script function as a new job, whose first frame is the function's own. The arguments, including `%this`,
    /// are in `slots`, and the result takes the place of the first of them.
    pub(crate) fn run_function(
        &mut self,
        code: Rc<CodeBlock>,
        this: Option<ObjectId>,
        slots: ArgumentSlots,
    ) -> Result<()> {
        let (job, count) = (self.next_job(slots.base()), slots.count());
        let outer = self.enter_job(&job);
        let outcome = catch_panic(
            #[inline(always)]
            || self.call_first_frame(code, this, job.result, count),
        );
        self.leave_job(&job, outer, outcome).map(drop)
    }

    #[inline(always)]
    fn call_first_frame(
        &mut self,
        code: Rc<CodeBlock>,
        this: Option<ObjectId>,
        base: usize,
        count: usize,
    ) -> Result<Stop> {
        self.check_host_depth()?;
        self.world.meter().spend(CALL_STEPS + count as u64 / ARGUMENTS_PER_STEP)?;
        let (result, convert) = (base, Convert::Keep);
        let call = Invocation { this, base, count, result, convert, prefers_running_object: false, is_from_host: true };
        self.enter_function(code, &call)?;
        let has_stack = stacker::remaining_stack().is_some_and(|bytes| bytes >= STACK_BYTES);
        if has_stack && self.debugging.is_none() && self.run_first_frame()? {
            return Ok(Stop::Finished);
        }
        self.dispatch_within_limits(None)
    }

    /// Makes a job the innermost running one. The caller must then catch any panic, which comes from the host's output,
    /// clock or files, or from a bug in the interpreter.
    #[inline(always)]
    fn enter_job(&mut self, job: &ActiveJob) -> Outer {
        let has_limit = job.steps_left.is_some() || self.world.budget.limits.total_steps.is_some();
        let sets_deadline = has_limit && self.depth == 0;
        if sets_deadline {
            self.world.meter().set_deadline(self.world.budget.deadline(job.steps_left));
        }
        self.depth += 1;
        Outer { first_frame: std::mem::replace(&mut self.world.calls.first_frame, job.first_frame), sets_deadline }
    }

    /// Returns to what ran before a job or a slice of it. An error unwinds the job.
    #[inline(always)]
    fn leave_job(&mut self, job: &ActiveJob, outer: Outer, outcome: Result<Stop>) -> Result<Stop> {
        self.depth -= 1;
        self.world.calls.first_frame = outer.first_frame;
        // This job has used up the fuel of any threaded code that called the host.
        self.world.budget.request_dispatcher();
        if outer.sets_deadline {
            self.world.meter().set_deadline(None);
        }
        match outcome {
            Ok(stop) if self.needs_clean_up() => self.clean_up(stop),
            Ok(_) => {}
            Err(error) => return Err(self.fail_job(*job, error)),
        }
        outcome
    }

    #[inline(always)]
    fn check_host_depth(&self) -> Result<()> {
        #[cold]
        fn too_deep(limit: usize) -> Error {
            Error::of(ErrorKind::Limit, format!("the host and script call each other deeper than the limit of {limit}"))
        }

        let limit = self.world.budget.limits.host_depth;
        if self.depth > limit { Err(too_deep(limit)) } else { Ok(()) }
    }

    /// Runs the dispatch loop with enough of the Rust stack, and enforces the limits on steps.
    #[inline(never)]
    fn dispatch_within_limits(&mut self, slice: Option<u64>) -> Result<Stop> {
        let meter = self.world.meter();
        let end_of_slice = slice.map_or(u64::MAX, |slice| meter.steps().saturating_add(slice));
        let stop_at = meter.deadline().map_or(end_of_slice, |(step, _)| step.min(end_of_slice));
        let dispatch = || if self.is_debugged() { self.dispatch_debugged(stop_at) } else { self.dispatch(stop_at) };
        if stacker::maybe_grow(STACK_BYTES, 8 * STACK_BYTES, dispatch)? == Stop::Finished {
            return Ok(Stop::Finished);
        }
        match self.world.meter().deadline() {
            Some((step, limit)) if self.world.meter().steps() >= step => Err(limit.into()),
            _ => Ok(Stop::OutOfSteps),
        }
    }

    /// Locates the error that ends a job, and unwinds the job.
    #[cold]
    fn fail_job(&mut self, job: ActiveJob, mut error: Error) -> Error {
        // The request stays set until the outermost job has ended, even if a host function in between ignores the
        // error.
        self.was_interrupted |= error.kind() == ErrorKind::Interrupted;
        self.world.calls.locate(error.diagnostic_mut());
        self.unwind(&job);
        self.clean_up(Stop::Finished);
        error
    }

    /// Drops the frames of a job, and abandons its tasks and its pending objects.
    pub(crate) fn unwind(&mut self, job: &ActiveJob) {
        #[cfg(feature = "jit")]
        (self.world.jit.frame = crate::runtime::jit::FrameState::Present);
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
        if let Some(debugging) = &mut self.debugging {
            debugging.leave_job(&self.world.calls.frames);
        }
        self.world.calls.declared.truncate(job.declared);
        self.world.calls.field_hooks.clear();
        if let Some(unused) = self.stack.get_mut(job.result..) {
            unused.fill(Value::Unset);
        }
    }

    #[inline(always)]
    fn needs_clean_up(&self) -> bool {
        self.was_interrupted
            || self.world.host.files.needs_flush()
            || (self.stack.len() > KEPT_SLOTS && self.depth == 0)
    }

    /// Flushes written files. If nothing is running, also withdraws an interrupt that has stopped a job, and frees a
    /// large value stack except for the slot of the result.
    #[cold]
    fn clean_up(&mut self, stop: Stop) {
        if self.depth == 0 && stop == Stop::Finished && std::mem::take(&mut self.was_interrupted) {
            self.world.meter().interrupt_flag().store(false, Ordering::Relaxed);
        }
        if let Err(failure) = self.world.host.files.flush() {
            self.world.warn(DiagnosticKind::File, failure.to_string());
        }
        if self.world.calls.frames.is_empty() && self.stack.len() > KEPT_SLOTS {
            self.stack = vec![std::mem::take(&mut self.stack[0])];
        }
    }
}
