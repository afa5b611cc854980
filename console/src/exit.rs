//! The ways in which a command ends, and their exit codes.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use tscript::Interrupter;

use crate::notice::Notice;

/// What a shell reports for a process that SIGINT or SIGPIPE ended.
pub(crate) const INTERRUPTED: u8 = 130;
const CLOSED_PIPE: u8 = 141;

pub(crate) type Outcome<T = ()> = Result<T, Stop>;

/// Any end other than plain success.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The command line asks for something impossible.
    Usage(String),
    /// The work failed, for this reason.
    Failed(String),
    /// The work failed, and the user has been told why.
    Reported,
    /// The script chose this status.
    Status(i32),
    Interrupted,
    /// Nobody reads the output any more, which needs no message.
    ClosedPipe,
}

impl Stop {
    pub(crate) fn unreadable(path: &Path, cause: &io::Error) -> Self {
        let message = format!("cannot read `{}`: {cause}", path.display());
        match cause.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory | io::ErrorKind::IsADirectory => {
                Self::Usage(message)
            }
            _ => Self::Failed(message),
        }
    }

    pub(crate) fn unwritable(path: &Path, cause: &io::Error) -> Self {
        Self::Failed(format!("cannot write `{}`: {cause}", path.display()))
    }

    /// A write to standard output failed.
    pub(crate) fn output(cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Failed(format!("cannot write the output: {cause}")),
        }
    }
}

/// Has Ctrl-C interrupt the script, and then call `wake`.
pub(crate) fn on_ctrl_c(interrupter: Interrupter, wake: impl Fn() + Send + 'static) {
    let mut was_pressed = false;
    // Without the handler Ctrl-C still ends the process, only without a backtrace.
    let _ = ctrlc::try_set_handler(move || {
        // A second Ctrl-C is for a process that is stuck outside the script, as on a full pipe.
        if std::mem::replace(&mut was_pressed, true) {
            std::process::exit(INTERRUPTED.into());
        }
        interrupter.interrupt();
        wake();
    });
}

/// Says what is left to say about an outcome, and gives its exit code.
pub(crate) fn code(outcome: Outcome) -> ExitCode {
    if let Err(Stop::Usage(message) | Stop::Failed(message)) = &outcome {
        Notice::error(message).print();
    }
    ExitCode::from(match outcome {
        Ok(()) | Err(Stop::Status(0)) => 0,
        Err(Stop::Failed(_) | Stop::Reported) => 1,
        Err(Stop::Usage(_)) => 2,
        // A status has eight bits, and 256 must not look like success.
        Err(Stop::Status(status)) => (status as u8).max(1),
        Err(Stop::Interrupted) => INTERRUPTED,
        Err(Stop::ClosedPipe) => CLOSED_PIPE,
    })
}
