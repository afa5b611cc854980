//! Running under a debugger. The dispatch loop knows nothing of debugging: this module calls it for one step at a time,
//! and checks for breakpoints in between.

use super::decompiled::Decompiled;
use super::lines::{Arrival, LineTracker};
use super::{Breakpoint, Debugger, Proceed, StopReason, Trigger};
use crate::bytecode::{Code, Role};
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
            next_poll: 0,
            is_unwinding: false,
        }
    }

    /// Returns whether the run must be checked before every instruction.
    fn watches_each_step(&self) -> bool {
        let is_needed = |breakpoint: &Breakpoint| breakpoint.trigger != Trigger::Errors;
        self.is_stop_requested || self.step.is_some() || self.breakpoints.iter().any(is_needed)
    }

    /// Forgets the frames of a job that is ending, since the next job's frames take their places. `frames` are those
    /// below the job.
    fn leave_job(&mut self, frames: &[Frame]) {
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

impl Trigger {
    fn is_reached(&self, code: &Code, arrival: &Arrival) -> bool {
        match (self, &code.role) {
            (Trigger::Line { line, file }, _) => *line == arrival.line && file.eq_ignore_ascii_case(&code.source.name),
            (Trigger::Function { namespace, name }, Role::Function(header)) if arrival.is_entry => {
                let is = |wanted: &str, name: &tscript_sim::Name| name.text().eq_ignore_ascii_case(wanted.as_bytes());
                let is_in = |wanted: &String| header.namespace.as_ref().is_some_and(|space| is(wanted, space));
                is(name, &header.name) && namespace.as_ref().is_none_or(is_in)
            }
            _ => false,
        }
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
        if let (Some(debugging), Ok(Stop::Finished) | Err(_)) = (&mut self.debugging, &outcome) {
            debugging.leave_job(&self.world.calls.frames[..self.world.calls.first_frame]);
        }
        outcome
    }

    fn dispatch_watched(&mut self, stop_at: u64) -> Result<Stop> {
        while self.world.meter().steps() < stop_at {
            self.before_step();
            let Some(debugging) = &mut self.debugging else { return self.dispatch(stop_at) };
            debugging.is_unwinding = false;
            let mut until = self.world.meter().steps() + 1;
            if !debugging.watches_each_step() {
                debugging.lines.reset();
                until = debugging.next_poll.clamp(until, stop_at.max(until));
            }
            match self.dispatch(until) {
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

    /// Polls the debugger if that is due, and stops if a breakpoint, a step or a request applies to the next
    /// instruction.
    fn before_step(&mut self) {
        let steps = self.world.meter().steps();
        if let Some(debugging) = self.debugging.as_mut().filter(|debugging| steps >= debugging.next_poll) {
            debugging.next_poll = steps + STEPS_BETWEEN_POLLS;
            self.with_debugger(Moment::Before, |debugger, vm| debugger.poll(vm));
        }
        let Some(debugging) = self.debugging.as_mut().filter(|debugging| debugging.watches_each_step()) else {
            return;
        };
        let Some(code) = self.world.calls.frames.last().map(|frame| frame.code.clone()) else { return };
        let twin = debugging.decompiled.as_mut().and_then(|decompiled| decompiled.twin(&mut self.world, &code));
        let arrival = debugging.lines.record(&self.world.calls.frames, twin.as_ref().map(|twin| &***twin));
        let reason = match debugging.has_finished_step(&self.world.calls.frames, arrival.is_some()) {
            true => Some(StopReason::Step),
            false => (debugging.is_stop_requested && arrival.is_some()).then_some(StopReason::Requested),
        };
        let breakpoint = arrival.and_then(|arrival| {
            let text = twin.as_ref().unwrap_or(&code).source.text().map(|text| &text[..]);
            self.reach_breakpoints(|breakpoint| {
                breakpoint.trigger.is_reached(&code, &arrival)
                    && breakpoint.text.as_deref().is_none_or(|wanted| Some(wanted) == text)
            })
        });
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
