//! The Debug Adapter Protocol, as a transport for the library's debugger.
//!
//! Requests are answered on the interpreter's thread: before the program starts, between its steps
//! (`poll`), while it is stopped, and while it waits for an event.

mod breakpoints;
mod client;
mod inbox;
mod inspect;
mod launch;
mod requests;
mod variables;
mod wire;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use tscript::{Debugger, Diagnostic, ErrorKind, Interpreter, Job, Proceed, StopReason};

use crate::exit::{Outcome, Stop};
use crate::program::with_lua;
use breakpoints::Breakpoints;
use client::Client;
use inbox::{Canceller, Incoming};
use launch::Launched;
use variables::Variables;

/// The id of the only thread. Scripts are single-threaded.
const THREAD: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// The adapter waits for `launch` and `configurationDone`, which come in either order.
    Preparing {
        is_configured: bool,
    },
    Running,
    Stopped,
    /// The program has ended, or has been told to end.
    Over,
}

struct Adapter {
    client: Rc<Client>,
    inbox: Receiver<Incoming>,
    canceller: Canceller,
    phase: Phase,
    /// The program, between the `launch` request and its start.
    launched: Option<Launched>,
    has_breakpoints: bool,
    breakpoints: Breakpoints,
    variables: Variables,
    /// The protocol's `reason` for a stop that has been requested and has not happened yet.
    requested_stop: Option<&'static str>,
    /// The warning or error at which the program is stopped, if any.
    exception: Option<Diagnostic>,
    /// How the editor last told the program to resume.
    proceed: Proceed,
    /// The adapter's exit outcome, once the editor has disconnected or the connection has failed.
    exit_outcome: Option<Outcome>,
}

pub(crate) fn serve() -> Outcome {
    let canceller = Canceller::default();
    let mut adapter = Adapter {
        client: Client::new(),
        inbox: inbox::open(canceller.clone())
            .map_err(|cause| Stop::Failed(format!("cannot read requests: {cause}")))?,
        canceller,
        phase: Phase::Preparing { is_configured: false },
        launched: None,
        has_breakpoints: true,
        breakpoints: Breakpoints::default(),
        variables: Variables::default(),
        requested_stop: None,
        exception: None,
        proceed: Proceed::Continue,
        exit_outcome: None,
    };
    // Until the program starts, an empty interpreter resolves the lines of breakpoints.
    let mut empty_vm = with_lua(Interpreter::builder()).build();
    adapter.canceller.attach(empty_vm.interrupter());
    let mut launched = loop {
        adapter.answer_next(&mut empty_vm, Duration::MAX);
        match adapter.phase {
            Phase::Preparing { is_configured } => match adapter.launched.take_if(|_| is_configured) {
                Some(launched) => break launched,
                None => continue,
            },
            _ => return adapter.finish(&mut empty_vm),
        }
    };
    let shared = SharedAdapter(Rc::new(RefCell::new(adapter)));
    let status = shared.run(&mut launched);
    let adapter = &mut *shared.0.borrow_mut();
    if let Some(status) = status {
        adapter.client.event("exited", json!({"exitCode": status}));
    }
    let outcome = adapter.finish(launched.program.vm());
    // Freeing every object one by one would only delay the exit.
    std::mem::forget(launched);
    outcome
}

impl Adapter {
    /// Handles one message, if one arrives within `timeout`. Returns whether one did.
    fn answer_next(&mut self, vm: &mut Interpreter, timeout: Duration) -> bool {
        let incoming = self.inbox.recv_timeout(timeout);
        match &incoming {
            Ok(Incoming::Request(request)) => self.answer(request, vm),
            Ok(Incoming::Malformed(cause)) => self.client.output("console", &format!("a message was ignored: {cause}")),
            Ok(Incoming::End(Err(cause))) => {
                self.client.output("console", &cause.to_string());
                self.exit_outcome = Some(Err(Stop::Failed(format!("cannot read a request: {cause}"))));
            }
            Ok(Incoming::End(Ok(()))) | Err(RecvTimeoutError::Disconnected) => self.exit_outcome = Some(Ok(())),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let lost @ Err(_) = self.client.check() {
            self.exit_outcome = Some(lost);
        }
        if self.exit_outcome.is_some() {
            self.phase = Phase::Over;
        }
        incoming.is_ok()
    }

    /// Sends a `stopped` event, and handles requests until the editor resumes the program.
    fn stop(&mut self, vm: &mut Interpreter, mut event: Json) -> Proceed {
        if self.phase == Phase::Running {
            (self.phase, self.requested_stop) = (Phase::Stopped, None);
            event["threadId"] = THREAD.into();
            event["allThreadsStopped"] = true.into();
            self.client.event("stopped", event);
        }
        while self.phase == Phase::Stopped {
            self.answer_next(vm, Duration::MAX);
        }
        self.variables.clear();
        self.exception = None;
        self.proceed
    }

    /// Handles requests until the next event is due. Simulated time does not pass while the program is stopped.
    fn wait(&mut self, vm: &mut Interpreter, time: Duration) {
        let mut left = time;
        while self.phase == Phase::Running {
            let start = Instant::now();
            let had_request = self.answer_next(vm, left);
            left = left.saturating_sub(start.elapsed());
            // No script line will run soon, so the program pauses between events.
            if self.requested_stop == Some("pause") && !left.is_zero() {
                vm.request_stop(false);
                if self.stop(vm, json!({"reason": "pause"})) != Proceed::Continue {
                    return self.request_stop(vm, "step");
                }
            }
            // A request may have scheduled an earlier event.
            if !had_request || vm.next_event().is_some_and(|delay| delay < time) {
                return;
            }
        }
    }

    fn request_stop(&mut self, vm: &mut Interpreter, reason: &'static str) {
        self.requested_stop = Some(reason);
        vm.request_stop(true);
    }

    fn apply_breakpoints(&self, vm: &mut Interpreter) {
        if self.has_breakpoints {
            vm.set_breakpoints(self.breakpoints.all(&self.client.sources.borrow()));
        }
    }

    /// Reports that the program has ended, and handles requests until the editor disconnects. The editor may still
    /// inspect the final state.
    fn finish(&mut self, vm: &mut Interpreter) -> Outcome {
        self.phase = Phase::Over;
        vm.interrupter().reset();
        if self.exit_outcome.is_none() {
            self.client.event("terminated", json!({}));
        }
        loop {
            match self.exit_outcome.take() {
                Some(outcome) => return outcome,
                None => self.answer_next(vm, Duration::MAX),
            };
        }
    }
}

/// The adapter in its role as the interpreter's [`Debugger`]. A script that runs while the adapter is borrowed does not
/// stop. An example is the setter of a field that the editor changes between events.
#[derive(Clone)]
struct SharedAdapter(Rc<RefCell<Adapter>>);

impl SharedAdapter {
    /// Runs the program and its events. Returns the exit status, or `None` if the editor ended the program.
    fn run(&self, launched: &mut Launched) -> Option<i32> {
        let vm = launched.program.vm();
        vm.attach_debugger(self.clone());
        {
            let mut adapter = self.0.borrow_mut();
            (adapter.phase, adapter.has_breakpoints) = (Phase::Running, launched.has_breakpoints);
            adapter.canceller.attach(vm.interrupter());
            adapter.apply_breakpoints(vm);
            if launched.stops_on_entry {
                adapter.request_stop(vm, "entry");
            }
        }
        match self.run_jobs(launched) {
            Err(error) if error.kind() == ErrorKind::Interrupted => None,
            Err(error) => {
                self.0.borrow().client.diagnostic(error.diagnostic());
                Some(1)
            }
            Ok(()) if self.0.borrow().phase == Phase::Over => None,
            Ok(()) => Some(launched.program.vm().quit_status().unwrap_or(0)),
        }
    }

    fn run_jobs(&self, launched: &mut Launched) -> tscript::Result<()> {
        let mut next = launched.program.main.take();
        let vm = launched.program.vm();
        while let Some(job) = next {
            vm.run(job)?;
            let left = launched.end.saturating_sub(vm.time());
            let continues = vm.quit_status().is_none() && !left.is_zero();
            let Some(delay) = vm.next_event().filter(|_| continues).map(|delay| delay.min(left)) else { break };
            let adapter = &mut *self.0.borrow_mut();
            adapter.wait(vm, if launched.is_fast { Duration::ZERO } else { delay });
            let delay = vm.next_event().map_or(delay, |earliest| earliest.min(delay));
            next = (adapter.phase == Phase::Running).then(|| Job::advance(delay));
        }
        launched.program.shut_down()
    }
}

impl Debugger for SharedAdapter {
    fn stopped(&mut self, vm: &mut Interpreter, reason: StopReason) -> Proceed {
        let Ok(mut adapter) = self.0.try_borrow_mut() else { return Proceed::Continue };
        let event = match reason {
            StopReason::Breakpoint(index) => adapter.breakpoints.hit(index),
            StopReason::Warning(found) | StopReason::Error(found) => {
                let description = format!("Paused on {}", found.severity());
                let event = json!({"reason": "exception", "description": description, "text": found.message()});
                adapter.exception = Some(found);
                event
            }
            _ => json!({"reason": adapter.requested_stop.unwrap_or("step")}),
        };
        let proceed = adapter.stop(vm, event);
        if adapter.phase == Phase::Over {
            vm.interrupter().interrupt();
        }
        proceed
    }

    fn poll(&mut self, vm: &mut Interpreter) {
        let Ok(mut adapter) = self.0.try_borrow_mut() else { return };
        // Requests that follow a `pause` are meant for the stopped program, so they wait.
        while adapter.phase == Phase::Running && adapter.requested_stop.is_none() {
            if !adapter.answer_next(vm, Duration::ZERO) {
                break;
            }
        }
        if adapter.phase == Phase::Over {
            vm.interrupter().interrupt();
        }
    }
}
