//! The adapter that an editor starts. It launches a program of its own, or relays to a host's [`Listener`].
//!
//! [`Listener`]: crate::Listener

use std::cell::RefCell;
use std::io::{self, BufReader, Read, Write};
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::json;
use tscript::{Debugger, ErrorKind, Interpreter, Job, Proceed, StopReason};
use tscript_inspect::Sources;

pub use crate::client::ScriptOutput;
use crate::finder::Finder;
use crate::inbox::{self, Canceller, Incoming, SHUTDOWN_GRACE};
use crate::outbox::Outbox;
use crate::relay::{Preamble, Relay};
use crate::session::{Ending, Phase, Role, Session};

/// What holds the interpreter of a launched program.
pub trait Program {
    /// Returns the interpreter.
    fn vm(&mut self) -> &mut Interpreter;

    /// Runs what the program does after its last event.
    fn shut_down(&mut self) -> tscript::Result<()>;
}

/// A program that is ready to run, and how to run it.
pub struct Launched {
    /// The program.
    pub program: Box<dyn Program>,
    /// The job that starts it.
    pub main: Option<Job>,
    /// Its folders.
    pub sources: Sources,
    /// Whether to skip the waits between events.
    pub is_fast: bool,
    /// The simulated time at which it ends.
    pub end: Duration,
    /// Whether it stops at its first line.
    pub stops_on_entry: bool,
    /// Whether breakpoints apply.
    pub has_breakpoints: bool,
    /// Turns a game's warnings of unknown names on or off. They are on only for the code that the user enters.
    pub warn_of_typos: Rc<dyn Fn(bool)>,
}

/// The stream that has failed.
pub enum Failure {
    /// A request could not be read.
    Input(io::Error),
    /// A message could not be written.
    Output(io::Error),
}

/// Serves one editor. `launch` prepares the program from the arguments of the request of that name. Until then,
/// `empty_vm` resolves the lines of breakpoints.
pub fn serve<C: DeserializeOwned>(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    mut empty_vm: Interpreter,
    launch: impl Fn(C, ScriptOutput) -> Result<Launched, String>,
) -> Result<(), Failure> {
    let mut session = open(input, output).map_err(Failure::Input)?;
    session.canceller.attach(empty_vm.interrupter(), true);
    let mut preamble = Preamble::default();
    let mut launched = loop {
        match session.receive(Duration::MAX) {
            Some(Incoming::Request(request)) if request.command == "launch" => {
                match request.arguments().and_then(|arguments| launch(arguments, ScriptOutput(session.client.clone())))
                {
                    Ok(launched) => {
                        session.client.outbox.respond(&request, Ok(json!({})));
                        break launched;
                    }
                    Err(cause) => session.client.outbox.respond(&request, Err(cause)),
                }
            }
            Some(Incoming::Request(request)) if request.command == "attach" => {
                match Relay::connect(&request, &preamble, &session.client.outbox) {
                    Ok(relay) => return outcome(relay.run(&session.inbox)),
                    Err(cause) => session.client.outbox.respond(&request, Err(cause)),
                }
            }
            incoming => {
                preamble.record(incoming.as_ref());
                session.handle(incoming, &mut empty_vm);
            }
        }
        if session.phase == Phase::Over {
            return session.finish(&mut empty_vm);
        }
    };
    session.prepare(&mut launched);
    let shared = SharedSession(Rc::new(RefCell::new(session)));
    let status = shared.run(&mut launched);
    let session = &mut *shared.0.borrow_mut();
    if let Some(status) = status {
        session.client.outbox.event("exited", json!({"exitCode": status}));
    }
    let outcome = session.finish(launched.program.vm());
    // Freeing every object one by one would only delay the exit.
    std::mem::forget(launched);
    outcome
}

fn open(input: impl Read + Send + 'static, output: impl Write + Send + 'static) -> io::Result<Session> {
    let ((sender, inbox), canceller) = (inbox::channel(), Canceller::default());
    let session = Session::new(Role::Launcher, Outbox::new(output), inbox, canceller.clone());
    let mut input = BufReader::new(input);
    thread::Builder::new().spawn(move || {
        loop {
            let incoming = inbox::read(&mut input, &canceller);
            if incoming.is_farewell() {
                let canceller = canceller.clone();
                let _ = thread::Builder::new().spawn(move || {
                    thread::sleep(SHUTDOWN_GRACE);
                    canceller.give_up();
                });
            }
            let is_last = matches!(incoming, Incoming::End(_));
            if sender.send(incoming).is_err() || is_last {
                break;
            }
        }
    })?;
    Ok(session)
}

fn outcome(ending: Ending) -> Result<(), Failure> {
    match ending {
        Ending::Disconnected => Ok(()),
        Ending::Input(cause) => Err(Failure::Input(cause)),
        Ending::Output(cause) => Err(Failure::Output(cause)),
    }
}

impl Session {
    /// Takes on a launched program, and handles requests until the editor has finished configuring it.
    fn prepare(&mut self, launched: &mut Launched) {
        let vm = launched.program.vm();
        if let Phase::Preparing { has_program, .. } = &mut self.phase {
            *has_program = true;
        }
        (self.has_breakpoints, self.stops_on_entry) = (launched.has_breakpoints, launched.stops_on_entry);
        self.evaluator.warn_of_typos = launched.warn_of_typos.clone();
        self.client.disk.borrow_mut().sources = launched.sources.clone();
        self.canceller.attach(vm.interrupter(), true);
        self.breakpoints.place_again(&mut Finder { vm, client: &self.client, served: &self.served, has_program: true });
        while !matches!(self.phase, Phase::READY | Phase::Over) {
            self.answer_next(vm, Duration::MAX);
        }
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
                self.pause_between_events(vm);
                if self.requested_stop.is_some() {
                    return;
                }
            }
            // A request may have scheduled an earlier event.
            if !had_request || vm.next_event().is_some_and(|delay| delay < time) {
                return;
            }
        }
    }

    /// Reports that the program has ended, and handles requests until the editor disconnects. The editor may still
    /// inspect the final state.
    fn finish(&mut self, vm: &mut Interpreter) -> Result<(), Failure> {
        self.phase = Phase::Over;
        vm.interrupter().reset();
        if self.ending.is_none() {
            self.client.outbox.event("terminated", json!({}));
        }
        loop {
            match self.ending.take() {
                Some(ending) => return outcome(ending),
                None => self.answer_next(vm, Duration::MAX),
            };
        }
    }
}

/// The session in its role as the interpreter's [`Debugger`]. A script that runs while the session is borrowed does not
/// stop. An example is the setter of a field that the editor changes between events.
#[derive(Clone)]
struct SharedSession(Rc<RefCell<Session>>);

impl SharedSession {
    /// Runs the program and its events. Returns the exit status, or `None` if the editor ended the program.
    fn run(&self, launched: &mut Launched) -> Option<i32> {
        if self.0.borrow().phase == Phase::Over {
            return None;
        }
        launched.program.vm().attach_debugger(self.clone());
        self.0.borrow_mut().start(launched.program.vm());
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
        let mut next = launched.main.take();
        let vm = launched.program.vm();
        while let Some(job) = next {
            vm.run(job)?;
            let left = launched.end.saturating_sub(vm.time());
            let continues = vm.quit_status().is_none() && !left.is_zero();
            let Some(delay) = vm.next_event().filter(|_| continues).map(|delay| delay.min(left)) else { break };
            let session = &mut *self.0.borrow_mut();
            session.wait(vm, if launched.is_fast { Duration::ZERO } else { delay });
            let delay = vm.next_event().map_or(delay, |earliest| earliest.min(delay));
            next = (session.phase == Phase::Running).then(|| Job::advance(delay));
        }
        launched.program.shut_down()
    }

    /// Lends the session out, and ends the program if the editor has finished with it meanwhile.
    fn with<T>(&self, vm: &mut Interpreter, work: impl FnOnce(&mut Session, &mut Interpreter) -> T) -> Option<T> {
        let mut session = self.0.try_borrow_mut().ok()?;
        let result = work(&mut session, vm);
        if session.phase == Phase::Over {
            vm.interrupter().interrupt();
        }
        Some(result)
    }
}

impl Debugger for SharedSession {
    fn stopped(&mut self, vm: &mut Interpreter, reason: StopReason) -> Proceed {
        self.with(vm, |session, vm| session.stopped(vm, reason)).unwrap_or(Proceed::Continue)
    }

    fn should_stop(&mut self, vm: &mut Interpreter, breakpoint: usize) -> bool {
        self.with(vm, |session, vm| session.should_stop(vm, breakpoint)).unwrap_or(false)
    }

    fn poll(&mut self, vm: &mut Interpreter) {
        self.with(vm, Session::poll);
    }
}
