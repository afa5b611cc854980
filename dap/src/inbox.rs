//! Reads requests on a separate thread, while the interpreter's thread runs script.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tscript::Interrupter;

use crate::wire::{self, MAX_REQUEST_BYTES, Request};

/// How long the requests of an editor that has left may take, before the script that they run is interrupted.
pub(crate) const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);
const REQUESTS_READ_AHEAD: usize = 32;

pub(crate) enum Incoming {
    Request(Request),
    /// A message that is not a valid request, with the reason.
    Malformed(String),
    /// The input has ended, or cannot be read any further.
    End(io::Result<()>),
}

impl Incoming {
    /// Returns whether the editor has finished with the program.
    pub(crate) fn is_farewell(&self) -> bool {
        match self {
            Incoming::Request(request) => request.is_farewell(),
            Incoming::Malformed(_) => false,
            Incoming::End(_) => true,
        }
    }
}

pub(crate) fn channel() -> (SyncSender<Incoming>, Receiver<Incoming>) {
    mpsc::sync_channel(REQUESTS_READ_AHEAD)
}

/// Waits for the next message, and lets it interrupt a script if it asks for that.
pub(crate) fn read(input: &mut impl BufRead, canceller: &Canceller) -> Incoming {
    let incoming = match wire::read_body(input, MAX_REQUEST_BYTES) {
        Ok(Some(body)) => Request::parse(&body).map_or_else(Incoming::Malformed, Incoming::Request),
        end => Incoming::End(end.map(drop)),
    };
    if matches!(&incoming, Incoming::Request(request) if request.command == "pause") {
        canceller.with(State::stop_evaluation);
    }
    incoming
}

/// Lets the reading thread interrupt a script. A session handles no requests while it evaluates code for the editor,
/// so nothing else could stop that code.
#[derive(Clone, Default)]
pub(crate) struct Canceller(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    interrupter: Option<Interrupter>,
    /// Whether the program ends with the session. A host's own scripts are never interrupted.
    owns_program: bool,
    evaluation: Evaluation,
    /// Whether the editor has left, and its time of grace is over.
    has_left: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Evaluation {
    #[default]
    None,
    Running,
    Interrupted,
}

impl State {
    fn stop_evaluation(&mut self) {
        if self.evaluation == Evaluation::Running {
            self.evaluation = Evaluation::Interrupted;
            self.interrupter.iter().for_each(Interrupter::interrupt);
        }
    }
}

impl Canceller {
    fn with<T>(&self, action: impl FnOnce(&mut State) -> T) -> T {
        action(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn attach(&self, interrupter: Interrupter, owns_program: bool) {
        self.with(|state| (state.interrupter, state.owns_program) = (Some(interrupter), owns_program));
    }

    /// Runs an evaluation that a `pause` request can interrupt. The program itself can continue afterwards.
    pub(crate) fn during<T>(&self, evaluation: impl FnOnce() -> tscript::Result<T>) -> Result<T, String> {
        self.with(|state| {
            state.evaluation = Evaluation::Running;
            if state.has_left && !state.owns_program {
                state.stop_evaluation();
            }
        });
        let result = evaluation();
        self.with(|state| {
            if std::mem::take(&mut state.evaluation) == Evaluation::Interrupted {
                state.interrupter.iter().for_each(Interrupter::reset);
            }
        });
        result.map_err(|error| error.diagnostic().message().to_owned())
    }

    /// Interrupts what still runs for an editor that has left.
    pub(crate) fn give_up(&self) {
        self.with(|state| {
            state.has_left = true;
            state.stop_evaluation();
            state.interrupter.iter().filter(|_| state.owns_program).for_each(Interrupter::interrupt);
        });
    }
}
