//! Reads requests on a separate thread, while the main thread runs script.

use std::io;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use tscript::Interrupter;

use super::wire::{self, Request};

/// How long the adapter gets to finish pending requests and exit, before a running script is interrupted.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);
const REQUESTS_READ_AHEAD: usize = 32;

pub(super) enum Incoming {
    Request(Request),
    /// A message that is not a valid request, with the reason.
    Malformed(String),
    /// The input has ended, or cannot be read any further.
    End(io::Result<()>),
}

/// Lets the reading thread interrupt a script. The adapter handles no requests while it evaluates code for the editor,
/// so nothing else could stop that code.
#[derive(Clone, Default)]
pub(super) struct Canceller(Arc<Mutex<CancellerState>>);

#[derive(Default)]
struct CancellerState {
    interrupter: Option<Interrupter>,
    is_evaluating: bool,
}

impl Canceller {
    fn with(&self, action: impl FnOnce(&mut CancellerState)) {
        action(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub(super) fn attach(&self, interrupter: Interrupter) {
        self.with(|state| state.interrupter = Some(interrupter));
    }

    /// Runs an evaluation that a `pause` request can interrupt. The program itself can continue afterwards.
    pub(super) fn during<T>(&self, evaluation: impl FnOnce() -> T) -> T {
        self.with(|state| state.is_evaluating = true);
        let result = evaluation();
        self.with(|state| {
            state.is_evaluating = false;
            state.interrupter.iter().for_each(Interrupter::reset);
        });
        result
    }

    fn stop_evaluation(&self) {
        self.with(|state| state.interrupter.iter().filter(|_| state.is_evaluating).for_each(Interrupter::interrupt));
    }

    fn interrupt_after_grace(&self) {
        let canceller = self.clone();
        let _ = thread::Builder::new().spawn(move || {
            thread::sleep(SHUTDOWN_GRACE);
            canceller.with(|state| state.interrupter.iter().for_each(Interrupter::interrupt));
        });
    }
}

/// Starts the thread that reads requests from standard input.
pub(super) fn open(canceller: Canceller) -> io::Result<Receiver<Incoming>> {
    let (sender, inbox) = mpsc::sync_channel(REQUESTS_READ_AHEAD);
    thread::Builder::new().spawn(move || {
        let mut stdin = io::stdin().lock();
        let end = loop {
            let request = match wire::read_body(&mut stdin) {
                Ok(Some(body)) => Request::parse(&body),
                end => break end.map(drop),
            };
            match request.as_ref().map(|request| &*request.command) {
                Ok("pause") => canceller.stop_evaluation(),
                Ok("disconnect" | "terminate") => canceller.interrupt_after_grace(),
                _ => {}
            }
            let _ = sender.send(request.map_or_else(Incoming::Malformed, Incoming::Request));
        };
        canceller.interrupt_after_grace();
        let _ = sender.send(Incoming::End(end));
    })?;
    Ok(inbox)
}
