//! Running under a debugger. Code runs at full speed up to a trap, which is an instruction that may reach a breakpoint.
//! From there, and during a step, the frame is *watched*: this module calls the dispatch loop for one instruction at a
//! time, and checks for breakpoints in between. The calls that a watched frame makes run at full speed again.
//!
//! [`Mode::Plain`](crate::Mode::Plain) watches every frame while there are breakpoints, and so defines where a run
//! stops.

use super::decompiled::Decompiled;
use super::lines::LineTracker;
use super::traps::ReturnTrap;
use super::{Breakpoint, Debugger, Proceed, StopReason, Trigger};
use crate::runtime::Frame;
use crate::vm::Stop;
use crate::{Error, ErrorKind, Interpreter, Result};

const STEPS_BETWEEN_POLLS: u64 = 10_000;

/// The state of an attached debugger.
pub(crate) struct Debugging {
    /// The host's debugger. It is taken out while it is being called or is evaluating, so that script cannot stop then.
    debugger: Option<Box<dyn Debugger>>,
    pub(super) breakpoints: Vec<Breakpoint>,
    pub(super) is_stop_requested: bool,
    /// The compiled scripts, if the debugger goes by the lines of their decompiled text.
    pub(super) decompiled: Option<Decompiled>,
    step: Option<Stepping>,
    lines: LineTracker,
    pub(super) return_trap: Option<ReturnTrap>,
    next_poll: u64,
    /// Whether the current error has been offered to the debugger. An error passes through each job that it ends, and
    /// stops only in the innermost.
    is_unwinding: bool,
}

/// A step in progress. It ends at the next line that runs with no more than `frames` frames on the call stack.
#[derive(Clone, Copy)]
struct Stepping {
    frames: usize,
    /// Whether the step may also end in the middle of a line, as a step out does.
    is_leaving: bool,
}

impl Stepping {
    const ANYWHERE: Stepping = Stepping { frames: usize::MAX, is_leaving: false };

    /// Returns a step that ends in the innermost of these frames that runs a file. If none does, the step ends at any
    /// next line, such as that of the next event.
    fn within(frames: &[Frame], is_leaving: bool) -> Stepping {
        let innermost = frames.iter().rposition(|frame| frame.code.source.is_file());
        innermost.map_or(Stepping::ANYWHERE, |at| Stepping { frames: at + 1, is_leaving })
    }
}

/// Whether a stop comes before or after the innermost frame's instruction has run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    Before,
    After,
}

impl Debugging {
    pub(super) fn new(debugger: Box<dyn Debugger>) -> Debugging {
        Debugging {
            debugger: Some(debugger),
            breakpoints: Vec::new(),
            is_stop_requested: false,
            decompiled: None,
            step: None,
            lines: LineTracker::default(),
            return_trap: None,
            next_poll: 0,
            is_unwinding: false,
        }
    }

    /// Returns how many frames, from the outermost on, must be checked before each of their instructions.
    #[inline]
    fn watched_frames(&self, is_plain: bool) -> usize {
        let is_needed = |breakpoint: &Breakpoint| breakpoint.trigger != Trigger::Errors;
        if self.is_stop_requested || (is_plain && self.breakpoints.iter().any(is_needed)) {
            return usize::MAX;
        }
        self.lines.watched_frames().max(self.step.map_or(0, |step| step.frames))
    }

    /// Forgets the frames of a job that is ending, since the next job's frames take their places. `frames` are those
    /// below the job.
    pub(in crate::vm) fn leave_job(&mut self, frames: &[Frame]) {
        self.lines.forget_from(frames.len());
        self.has_finished_step(frames, false);
    }

    fn has_finished_step(&mut self, frames: &[Frame], is_at_line: bool) -> bool {
        let Some(step) = &mut self.step else { return false };
        if frames.len() < step.frames && step.frames != usize::MAX {
            *step = Stepping::within(frames, step.is_leaving);
        }
        let is_in_file = frames.last().is_some_and(|frame| frame.code.source.is_file());
        is_in_file && frames.len() <= step.frames && (is_at_line || step.is_leaving)
    }
}

impl Interpreter {
    pub(crate) fn is_debugged(&self) -> bool {
        self.debugging.as_ref().is_some_and(|debugging| debugging.debugger.is_some())
    }

    /// Runs as [`dispatch`](Self::dispatch) does, but stops where the debugger asks.
    #[cold]
    pub(crate) fn dispatch_debugged(&mut self, stop_at: u64) -> Result<Stop> {
        self.world.host.keeps_last_warning = true;
        if self.depth == 1 {
            self.world.host.last_warning = None;
        }
        let outcome = self.dispatch_watched(stop_at);
        if let (Some(debugging), Ok(Stop::Finished)) = (&mut self.debugging, &outcome) {
            debugging.leave_job(&self.world.calls.frames[..self.world.calls.first_frame]);
        }
        outcome
    }

    fn dispatch_watched(&mut self, stop_at: u64) -> Result<Stop> {
        while self.world.meter().steps() < stop_at {
            self.poll_if_due();
            let is_watched = self.needs_watching();
            if is_watched {
                self.before_step();
            }
            let Some(debugging) = &mut self.debugging else { return self.dispatch(stop_at) };
            debugging.is_unwinding = false;
            let next_step = self.world.meter().steps() + 1;
            let next_poll = debugging.next_poll.clamp(next_step, stop_at.max(next_step));
            let must_pause = |vm: &mut Interpreter| vm.world.host.last_warning.is_some() || vm.needs_watching();
            match if is_watched { self.dispatch(next_step) } else { self.dispatch_until(next_poll, must_pause) } {
                Ok(Stop::OutOfSteps) => self.stop_for_warning(),
                Ok(Stop::Finished) => return Ok(Stop::Finished),
                Err(mut error) => {
                    self.stop_for_error(&mut error);
                    return Err(error);
                }
            }
        }
        Ok(Stop::OutOfSteps)
    }

    #[inline]
    fn poll_if_due(&mut self) {
        let steps = self.world.meter().steps();
        if let Some(debugging) = self.debugging.as_mut().filter(|debugging| steps >= debugging.next_poll) {
            debugging.next_poll = steps + STEPS_BETWEEN_POLLS;
            self.with_debugger(Moment::Before, |debugger, vm| debugger.poll(vm));
        }
    }

    /// Returns whether the next instruction must be checked. If not, makes sure that threaded code exits before the
    /// first instruction that must.
    fn needs_watching(&mut self) -> bool {
        let Some(debugging) = &mut self.debugging else { return false };
        // The run goes on, so the host has ignored any error of a job inside this one.
        debugging.is_unwinding = false;
        let watched = debugging.watched_frames(self.world.is_plain());
        if self.world.calls.frames.len() <= watched {
            return true;
        }
        debugging.lines.forget_from(watched);
        self.trap_return_to(watched);
        self.trap_new_threaded_code();
        self.is_at_trap()
    }

    /// Stops if a breakpoint, a step or a request applies to the next instruction.
    fn before_step(&mut self) {
        let is_at_trap = self.is_at_trap();
        let (Some(debugging), Some(frame)) = (&mut self.debugging, self.world.calls.frames.last()) else { return };
        let code = frame.code.clone();
        let twin = debugging.decompiled.as_mut().and_then(|decompiled| decompiled.twin(&mut self.world, &code));
        let (shown, frames) = (twin.as_ref().unwrap_or(&code), &self.world.calls.frames);
        let arrival = debugging.lines.record(frames, Some(shown));
        let is_at_line = debugging.step.is_some()
            && arrival.as_ref().is_some_and(|arrival| !debugging.lines.has_missed(arrival.line, shown));
        let reason = match debugging.has_finished_step(frames, is_at_line) {
            true => Some(StopReason::Step),
            false => (debugging.is_stop_requested && arrival.is_some()).then_some(StopReason::Requested),
        };
        let is_triggered = |breakpoint: &Breakpoint| {
            let is_reached = arrival.as_ref().is_some_and(|arrival| {
                breakpoint.trigger.line_in(&code) == Some(arrival.line)
                    || (arrival.is_entry && breakpoint.trigger.names_function(&code))
            });
            is_reached && breakpoint.applies_to_text_of(shown)
        };
        let has_breakpoint = arrival.is_some() && debugging.breakpoints.iter().any(is_triggered);
        if is_at_trap || has_breakpoint || reason.is_some() {
            debugging.lines.watch_innermost();
        }
        let breakpoint = has_breakpoint.then(|| self.reach_breakpoints(is_triggered)).flatten();
        if let Some(reason) = breakpoint.map(StopReason::Breakpoint).or(reason) {
            self.stop(Moment::Before, reason);
        }
    }

    fn stop_for_warning(&mut self) {
        if let Some(warning) = self.world.host.last_warning.take()
            && self.world.calls.frames.iter().any(Frame::is_script)
            && self.stops_after(&Trigger::Warnings)
        {
            self.stop(Moment::After, StopReason::Warning(warning));
        }
    }

    fn stop_for_error(&mut self, error: &mut Error) {
        let should_report = self.debugging.as_ref().is_some_and(|debugging| !debugging.is_unwinding);
        if should_report
            && error.kind() != ErrorKind::Interrupted
            && self.world.calls.caller().is_some()
            && self.stops_after(&Trigger::Errors)
        {
            self.world.calls.locate(error.diagnostic_mut());
            // A pending task belongs to the call that failed, so script that the debugger runs must not start it.
            let pending_task = self.world.calls.pending_task.take();
            self.stop(Moment::After, StopReason::Error(error.diagnostic().clone()));
            self.world.calls.pending_task = pending_task;
        }
        if let Some(debugging) = &mut self.debugging {
            debugging.is_unwinding |= self.world.calls.caller().is_some();
        }
    }

    fn stops_after(&mut self, trigger: &Trigger) -> bool {
        self.next_breakpoint(0, Moment::After, |breakpoint| breakpoint.trigger == *trigger).is_some()
    }

    /// Offers the debugger every breakpoint that is triggered, so that each counts its hit. Returns the index of the
    /// first at which the debugger wants to stop.
    fn reach_breakpoints(&mut self, is_triggered: impl Fn(&Breakpoint) -> bool) -> Option<usize> {
        let (mut from, mut first) = (0, None);
        while let Some(index) = self.next_breakpoint(from, Moment::Before, &is_triggered) {
            let stops = self.with_debugger(Moment::Before, |debugger, vm| debugger.should_stop(vm, index));
            first = first.or((stops == Some(true)).then_some(index));
            from = index + 1;
        }
        first
    }

    /// Returns the first index, from `from` on, of a breakpoint that is triggered and whose condition holds.
    fn next_breakpoint(
        &mut self,
        mut from: usize,
        moment: Moment,
        is_triggered: impl Fn(&Breakpoint) -> bool,
    ) -> Option<usize> {
        loop {
            let mut rest = self.debugging.as_ref()?.breakpoints.iter().enumerate().skip(from);
            let (index, breakpoint) = rest.find(|(_, breakpoint)| is_triggered(breakpoint))?;
            let Some(condition) = breakpoint.condition.clone() else { return Some(index) };
            if self.with_debugger(moment, |_, vm| vm.evaluate_condition(&condition))?.unwrap_or(true) {
                return Some(index);
            }
            from = index + 1;
        }
    }

    fn stop(&mut self, moment: Moment, reason: StopReason) {
        if let Some(debugging) = &mut self.debugging {
            debugging.is_stop_requested = false;
        }
        let proceed = self.with_debugger(moment, |debugger, vm| debugger.stopped(vm, reason));
        let (Some(proceed), Some(debugging)) = (proceed, &mut self.debugging) else { return };
        let frames = &self.world.calls.frames[..];
        let callers = &frames[..frames.iter().rposition(Frame::is_script).unwrap_or(0)];
        debugging.step = match proceed {
            Proceed::Continue => None,
            Proceed::StepIn => Some(Stepping::ANYWHERE),
            Proceed::StepOver => Some(Stepping::within(frames, false)),
            Proceed::StepOut => Some(Stepping::within(callers, true)),
        };
    }

    /// Calls the debugger. A frame's location is always that of the instruction before its `pc`, so during the call the
    /// innermost `pc` is moved past an instruction that is yet to run.
    fn with_debugger<T>(&mut self, moment: Moment, call: impl FnOnce(&mut dyn Debugger, &mut Self) -> T) -> Option<T> {
        let ahead = u32::from(moment == Moment::Before);
        self.world.calls.frames.last_mut()?.pc += ahead;
        let result = self.without_debugger(|vm, debugger| debugger.map(|debugger| call(&mut **debugger, vm)));
        self.world.calls.frames.last_mut()?.pc -= ahead;
        result
    }

    /// Runs `work` with the debugger taken out, so that script does not stop.
    pub(crate) fn without_debugger<T>(
        &mut self,
        work: impl FnOnce(&mut Self, Option<&mut Box<dyn Debugger>>) -> T,
    ) -> T {
        let mut debugger = self.debugging.as_mut().and_then(|debugging| debugging.debugger.take());
        let last_warning = self.world.host.last_warning.take();
        let result = work(self, debugger.as_mut());
        // The debugger may have detached itself, or attached another.
        if let Some(debugging) = self.debugging.as_mut().filter(|debugging| debugging.debugger.is_none()) {
            debugging.debugger = debugger;
        }
        self.world.host.last_warning = last_warning;
        result
    }
}
