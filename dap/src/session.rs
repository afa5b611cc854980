//! One editor's session, as a transport for the library's debugger.
//!
//! Requests are answered on the interpreter's thread: before the program starts, between its steps (`poll`), while it
//! is stopped, and while no script runs.

use std::io;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::{Value as Json, json};
use tscript::{Diagnostic, Interpreter, Proceed, StopReason};

use crate::breakpoints::Breakpoints;
use crate::client::Client;
use crate::evaluator::Evaluator;
use crate::inbox::{Canceller, Incoming};
use crate::outbox::Outbox;
use crate::served::Served;
use crate::variables::Variables;

/// The id of the only thread. Scripts are single-threaded.
pub(crate) const THREAD: u32 = 1;

/// Whose program a session debugs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The session has launched the program, which ends with it.
    Launcher,
    /// The program is a host's, and outlives the session.
    Guest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// The session waits for `launch` or `attach` and for `configurationDone`, which come in either order.
    Preparing {
        has_program: bool,
        is_configured: bool,
    },
    Running,
    Stopped,
    /// The program has ended, or the editor has finished with it.
    Over,
}

impl Phase {
    pub(crate) const READY: Phase = Phase::Preparing { has_program: true, is_configured: true };
}

/// The reason that a session has lost its editor.
pub(crate) enum Ending {
    Disconnected,
    Input(io::Error),
    Output(io::Error),
}

pub(crate) struct Session {
    pub(crate) role: Role,
    pub(crate) client: Rc<Client>,
    pub(crate) inbox: Receiver<Incoming>,
    pub(crate) evaluator: Evaluator,
    pub(crate) canceller: Canceller,
    pub(crate) phase: Phase,
    pub(crate) has_breakpoints: bool,
    pub(crate) stops_on_entry: bool,
    pub(crate) breakpoints: Breakpoints,
    pub(crate) variables: Variables,
    pub(crate) served: Served,
    /// The protocol's `reason` for a stop that has been requested and has not happened yet.
    pub(crate) requested_stop: Option<&'static str>,
    /// The warning or error at which the program is stopped, if any.
    pub(crate) exception: Option<Diagnostic>,
    /// How the editor last told the program to resume.
    pub(crate) proceed: Proceed,
    pub(crate) ending: Option<Ending>,
}

impl Session {
    pub(crate) fn new(role: Role, outbox: Outbox, inbox: Receiver<Incoming>, canceller: Canceller) -> Session {
        Session {
            role,
            client: Client::new(outbox),
            inbox,
            evaluator: Evaluator::new(canceller.clone()),
            canceller,
            phase: Phase::Preparing { has_program: false, is_configured: false },
            has_breakpoints: true,
            stops_on_entry: false,
            breakpoints: Breakpoints::default(),
            variables: Variables::default(),
            served: Served::default(),
            requested_stop: None,
            exception: None,
            proceed: Proceed::Continue,
            ending: None,
        }
    }

    /// Returns the next message, if one arrives within `timeout`.
    pub(crate) fn receive(&self, timeout: Duration) -> Option<Incoming> {
        match self.inbox.recv_timeout(timeout) {
            Ok(incoming) => Some(incoming),
            Err(RecvTimeoutError::Disconnected) => Some(Incoming::End(Ok(()))),
            Err(RecvTimeoutError::Timeout) => None,
        }
    }

    pub(crate) fn handle(&mut self, incoming: Option<Incoming>, vm: &mut Interpreter) {
        match incoming {
            Some(Incoming::Request(request)) => self.answer(&request, vm),
            Some(Incoming::Malformed(cause)) => {
                self.client.outbox.output("console", &format!("a message was ignored: {cause}"))
            }
            Some(Incoming::End(Err(cause))) => {
                self.client.outbox.output("console", &cause.to_string());
                self.ending = Some(Ending::Input(cause));
            }
            Some(Incoming::End(Ok(()))) => self.ending = Some(Ending::Disconnected),
            None => {}
        }
        if let Some(cause) = self.client.outbox.take_failure() {
            self.ending = Some(Ending::Output(cause));
        }
        if self.ending.is_some() {
            self.phase = Phase::Over;
        }
    }

    /// Handles one message, if one arrives within `timeout`. Returns whether one did.
    pub(crate) fn answer_next(&mut self, vm: &mut Interpreter, timeout: Duration) -> bool {
        let incoming = self.receive(timeout);
        let has_arrived = incoming.is_some();
        self.handle(incoming, vm);
        has_arrived
    }

    /// Lets the breakpoints take effect. The session must be the interpreter's debugger by now.
    pub(crate) fn start(&mut self, vm: &mut Interpreter) {
        self.phase = Phase::Running;
        vm.use_decompiled_lines();
        self.apply_breakpoints(vm);
        if self.stops_on_entry {
            self.request_stop(vm, "entry");
        }
    }

    pub(crate) fn apply_breakpoints(&mut self, vm: &mut Interpreter) {
        if self.has_breakpoints && matches!(self.phase, Phase::Running | Phase::Stopped) {
            self.breakpoints.apply(vm);
        }
    }

    pub(crate) fn request_stop(&mut self, vm: &mut Interpreter, reason: &'static str) {
        self.requested_stop = Some(reason);
        vm.request_stop(true);
    }

    /// Sends a `stopped` event, and handles requests until the editor resumes the program.
    fn stop(&mut self, vm: &mut Interpreter, mut event: Json) -> Proceed {
        if self.phase == Phase::Running {
            (self.phase, self.requested_stop) = (Phase::Stopped, None);
            event["threadId"] = THREAD.into();
            event["allThreadsStopped"] = true.into();
            self.client.outbox.event("stopped", event);
        }
        while self.phase == Phase::Stopped {
            self.answer_next(vm, Duration::MAX);
        }
        self.variables.clear();
        self.exception = None;
        if self.phase == Phase::Running { self.proceed } else { Proceed::Continue }
    }

    /// Honours a `pause` while no script runs. A step from there stops at the next line that runs.
    pub(crate) fn pause_between_events(&mut self, vm: &mut Interpreter) {
        vm.request_stop(false);
        if self.stop(vm, json!({"reason": "pause"})) != Proceed::Continue {
            self.request_stop(vm, "step");
        }
    }

    /// Does the work of [`Debugger::should_stop`](tscript::Debugger::should_stop): tests the condition, counts the hit,
    /// and prints the message of a logpoint.
    pub(crate) fn should_stop(&mut self, vm: &mut Interpreter, index: usize) -> bool {
        let Some(entry) = self.breakpoints.at(index) else { return false };
        if entry.confirm() {
            self.client.outbox.breakpoint_changed(&entry.state);
        }
        // A condition that fails counts as true, so that the user notices.
        if let Some(condition) = &entry.action.condition {
            match self.evaluator.run(|| vm.evaluate_condition(condition)) {
                Ok(true) => {}
                Ok(false) => return false,
                Err(cause) => {
                    self.client.outbox.output("stderr", &format!("error in the condition `{condition}`: {cause}"))
                }
            }
        }
        entry.hits += 1;
        if entry.action.hit_condition.is_some_and(|condition| !condition.holds(entry.hits)) {
            return false;
        }
        let Some(message) = &entry.action.log_message else { return true };
        let line = message.format(|code| self.evaluator.run(|| vm.evaluate(Some(0), code)));
        self.client.outbox.output("console", &line);
        false
    }

    /// Does the work of [`Debugger::stopped`](tscript::Debugger::stopped).
    pub(crate) fn stopped(&mut self, vm: &mut Interpreter, reason: StopReason) -> Proceed {
        let event = match reason {
            StopReason::Breakpoint(index) => {
                self.breakpoints.at(index).map_or(json!({"reason": "breakpoint"}), |entry| entry.stop_event())
            }
            StopReason::Warning(found) | StopReason::Error(found) => {
                let description = format!("Paused on {}", found.severity());
                let event = json!({"reason": "exception", "description": description, "text": found.message()});
                self.exception = Some(found);
                event
            }
            // The step was that of an earlier editor.
            StopReason::Step if self.proceed == Proceed::Continue && self.requested_stop.is_none() => {
                return Proceed::Continue;
            }
            _ => json!({"reason": self.requested_stop.unwrap_or("step")}),
        };
        self.stop(vm, event)
    }

    /// Handles the requests that have arrived.
    pub(crate) fn poll(&mut self, vm: &mut Interpreter) {
        while self.phase == Phase::Running && !self.is_about_to_stop() && self.answer_next(vm, Duration::ZERO) {}
    }

    /// Returns whether further requests are meant for the stopped program, and must wait. Only a pause is sure to stop
    /// a host soon, because the host may run no script for a long time.
    fn is_about_to_stop(&self) -> bool {
        self.requested_stop.is_some_and(|reason| reason == "pause" || self.role == Role::Launcher)
    }
}
