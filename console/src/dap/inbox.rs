//! The thread that reads requests, while the main one runs script.

use std::io;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use tscript::Interrupter;

use super::wire::{self, Request};

/// The adapter is asked to end in its own time first: it may have requests to answer.
const TIME_TO_END: Duration = Duration::from_secs(2);
const REQUESTS_READ_AHEAD: usize = 32;

pub(super) enum Incoming {
    Request(Request),
    /// A message that is no request, and why.
    Malformed(String),
    /// The input has ended, or cannot be read any further.
    End(io::Result<()>),
}

/// Reaches script that the adapter itself runs, during which it hears no request.
#[derive(Clone, Default)]
pub(super) struct Brake(Arc<Mutex<Braked>>);

#[derive(Default)]
struct Braked {
    interrupter: Option<Interrupter>,
    is_evaluating: bool,
}

impl Brake {
    fn with(&self, action: impl FnOnce(&mut Braked)) {
        action(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub(super) fn attach(&self, interrupter: Interrupter) {
        self.with(|brake| brake.interrupter = Some(interrupter));
    }

    /// Runs an evaluation, which a `pause` interrupts. The program goes on afterwards.
    pub(super) fn during<T>(&self, evaluation: impl FnOnce() -> T) -> T {
        self.with(|brake| brake.is_evaluating = true);
        let result = evaluation();
        self.with(|brake| {
            brake.is_evaluating = false;
            brake.interrupter.iter().for_each(Interrupter::reset);
        });
        result
    }

    fn stop_evaluation(&self) {
        self.with(|brake| brake.interrupter.iter().filter(|_| brake.is_evaluating).for_each(Interrupter::interrupt));
    }

    fn stop_everything_soon(&self) {
        let brake = self.clone();
        let _ = thread::Builder::new().spawn(move || {
            thread::sleep(TIME_TO_END);
            brake.with(|brake| brake.interrupter.iter().for_each(Interrupter::interrupt));
        });
    }
}

pub(super) fn open(brake: Brake) -> io::Result<Receiver<Incoming>> {
    let (sender, inbox) = mpsc::sync_channel(REQUESTS_READ_AHEAD);
    thread::Builder::new().spawn(move || {
        let mut stdin = io::stdin().lock();
        let end = loop {
            let request = match wire::read_body(&mut stdin) {
                Ok(Some(body)) => Request::parse(&body),
                end => break end.map(drop),
            };
            match request.as_ref().map(|request| &*request.command) {
                Ok("pause") => brake.stop_evaluation(),
                Ok("disconnect" | "terminate") => brake.stop_everything_soon(),
                _ => {}
            }
            let _ = sender.send(request.map_or_else(Incoming::Malformed, Incoming::Request));
        };
        brake.stop_everything_soon();
        let _ = sender.send(Incoming::End(end));
    })?;
    Ok(inbox)
}
