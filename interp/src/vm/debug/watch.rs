//! Running under a debugger: the dispatch loop knows nothing of it, and is given one step at a time.

use super::lines::{Arrival, Trail};
use super::{Breakpoint, Debugger, Proceed, StopReason, Trigger};
use crate::bytecode::{Code, Role};
use crate::runtime::{Frame, is_true};
use crate::vm::Stop;
use crate::{Error, ErrorKind, Interpreter, Result};

const STEPS_BETWEEN_POLLS: u64 = 10_000;

pub(crate) struct Debugging {
    /// `None` while script must not stop: the host is being called, or is evaluating.
    host: Option<Box<dyn Debugger>>,
    pub(super) breakpoints: Vec<Breakpoint>,
    pub(super) is_stop_requested: bool,
    step: Option<Stepping>,
    trail: Trail,
    next_poll: u64,
    /// An error passes through each job that it ends, and stops only in the innermost.
    is_unwinding: bool,
}

/// A step ends at the next line that has no more than this many frames.
#[derive(Clone, Copy)]
struct Stepping {
    frames: usize,
    /// It ends in the middle of a line too.
    is_leaving: bool,
}

impl Stepping {
    const ANYWHERE: Stepping = Stepping { frames: usize::MAX, is_leaving: false };

    /// Into the innermost file among these frames. With none, the next event will do.
    fn within(frames: &[Frame], is_leaving: bool) -> Stepping {
        let innermost = frames.iter().rposition(|frame| frame.code.source.is_file());
        innermost.map_or(Stepping::ANYWHERE, |at| Stepping { frames: at + 1, is_leaving })
    }
}

/// Whether the innermost instruction is yet to run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    Before,
    After,
}

impl Debugging {
    pub(super) fn new(host: Box<dyn Debugger>) -> Debugging {
        Debugging {
            host: Some(host),
            breakpoints: Vec::new(),
            is_stop_requested: false,
            step: None,
            trail: Trail::default(),
            next_poll: 0,
            is_unwinding: false,
        }
    }

    fn watches_each_step(&self) -> bool {
        let is_needed = |breakpoint: &Breakpoint| breakpoint.trigger != Trigger::Errors;
        self.is_stop_requested || self.step.is_some() || self.breakpoints.iter().any(is_needed)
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
        self.debugging.as_ref().is_some_and(|debugging| debugging.host.is_some())
    }

    /// As the counting dispatch loop, but stops where the debugger wants.
    #[cold]
    pub(crate) fn dispatch_debugged(&mut self, stop_at: u64) -> Result<Stop> {
        if self.depth == 1 {
            self.world.host.last_warning = None;
        }
        while self.world.budget.steps < stop_at {
            self.before_step();
            let Some(debugging) = &mut self.debugging else { return self.dispatch(stop_at) };
            debugging.is_unwinding = false;
            let mut until = self.world.budget.steps + 1;
            if !debugging.watches_each_step() {
                debugging.trail.forget();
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

    fn before_step(&mut self) {
        let steps = self.world.budget.steps;
        if let Some(debugging) = self.debugging.as_mut().filter(|debugging| steps >= debugging.next_poll) {
            debugging.next_poll = steps + STEPS_BETWEEN_POLLS;
            self.with_host(Moment::Before, |host, vm| host.poll(vm));
        }
        let Some(debugging) = self.debugging.as_mut().filter(|debugging| debugging.watches_each_step()) else {
            return;
        };
        let arrival = debugging.trail.follow(&self.world.calls.frames);
        let reason = match debugging.has_finished_step(&self.world.calls.frames, arrival.is_some()) {
            true => Some(StopReason::Step),
            false => (debugging.is_stop_requested && arrival.is_some()).then_some(StopReason::Requested),
        };
        let breakpoint = arrival.and_then(|arrival| {
            let code = self.world.calls.frames.last()?.code.clone();
            self.first_breakpoint(Moment::Before, |trigger| trigger.is_reached(&code, &arrival))
        });
        if let Some(reason) = breakpoint.map(StopReason::Breakpoint).or(reason) {
            self.stop(Moment::Before, reason);
        }
    }

    fn stop_for_warning(&mut self) {
        if let Some(warning) = self.world.host.last_warning.take()
            && self.world.calls.frames.iter().any(Frame::is_script)
            && self.first_breakpoint(Moment::After, |trigger| *trigger == Trigger::Warnings).is_some()
        {
            self.stop(Moment::After, StopReason::Warning(warning));
        }
    }

    fn stop_for_error(&mut self, error: &mut Error) {
        let is_unreported = self.debugging.as_ref().is_some_and(|debugging| !debugging.is_unwinding);
        if is_unreported
            && error.kind() != ErrorKind::Interrupted
            && self.world.calls.caller().is_some()
            && self.first_breakpoint(Moment::After, |trigger| *trigger == Trigger::Errors).is_some()
        {
            self.world.calls.locate(error.diagnostic_mut());
            // It belongs to the call that failed, and script that the debugger runs must not start it.
            let pending_task = self.world.calls.pending_task.take();
            self.stop(Moment::After, StopReason::Error(error.diagnostic().clone()));
            self.world.calls.pending_task = pending_task;
        }
        if let Some(debugging) = &mut self.debugging {
            debugging.is_unwinding |= self.world.calls.caller().is_some();
        }
    }

    /// The index of the first breakpoint that is triggered and whose condition holds.
    fn first_breakpoint(&mut self, moment: Moment, is_triggered: impl Fn(&Trigger) -> bool) -> Option<usize> {
        let mut from = 0;
        loop {
            let mut rest = self.debugging.as_ref()?.breakpoints.iter().enumerate().skip(from);
            let (index, breakpoint) = rest.find(|(_, breakpoint)| is_triggered(&breakpoint.trigger))?;
            let Some(condition) = breakpoint.condition.clone() else { return Some(index) };
            let frame = self.world.calls.frames.iter().rposition(Frame::is_script);
            let result = self.with_host(moment, |_, vm| vm.run_in_frame(frame, condition.as_bytes()))?;
            if result.map_or(true, |value| is_true(&value, &self.world.rules.numbers)) {
                return Some(index);
            }
            from = index + 1;
        }
    }

    fn stop(&mut self, moment: Moment, reason: StopReason) {
        if let Some(debugging) = &mut self.debugging {
            debugging.is_stop_requested = false;
        }
        let proceed = self.with_host(moment, |host, vm| host.stopped(vm, reason));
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

    /// Calls the host. Meanwhile a frame's place is that of the instruction before its `pc`, as
    /// everywhere else, so the innermost is moved past the instruction that is yet to run.
    fn with_host<T>(&mut self, moment: Moment, call: impl FnOnce(&mut dyn Debugger, &mut Self) -> T) -> Option<T> {
        let ahead = u32::from(moment == Moment::Before);
        self.world.calls.frames.last_mut()?.pc += ahead;
        let result = self.without_debugger(|vm, host| host.map(|host| call(&mut **host, vm)));
        self.world.calls.frames.last_mut()?.pc -= ahead;
        result
    }

    /// Does something during which script does not stop.
    pub(crate) fn without_debugger<T>(
        &mut self,
        work: impl FnOnce(&mut Self, Option<&mut Box<dyn Debugger>>) -> T,
    ) -> T {
        let mut host = self.debugging.as_mut().and_then(|debugging| debugging.host.take());
        let last_warning = self.world.host.last_warning.take();
        let result = work(self, host.as_mut());
        // The host may have detached itself, or attached another.
        if let Some(debugging) = self.debugging.as_mut().filter(|debugging| debugging.host.is_none()) {
            debugging.host = host;
        }
        self.world.host.last_warning = last_warning;
        result
    }
}
