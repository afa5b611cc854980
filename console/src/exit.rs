//! The ways in which a command ends, and their exit codes.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use path_slash::PathExt;
use tscript::Interrupter;

use crate::ctrl_c;
use crate::notice::Notice;

/// The exit codes that a shell reports for a process ended by SIGINT and by SIGPIPE.
pub(crate) const INTERRUPTED: u8 = 130;
const CLOSED_PIPE: u8 = 141;

pub(crate) type Outcome<T = ()> = Result<T, Stop>;

/// Any way to end other than plain success.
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
    /// The reader of the output has closed the pipe, which needs no message.
    ClosedPipe,
}

impl Stop {
    /// Returns the error for a file that cannot be read. A wrong path counts as a usage error.
    pub(crate) fn unreadable(path: &Path, cause: &io::Error) -> Self {
        let message = format!("cannot read `{}`: {cause}", path.to_slash_lossy());
        match cause.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory | io::ErrorKind::IsADirectory => {
                Self::Usage(message)
            }
            _ => Self::Failed(message),
        }
    }

    pub(crate) fn unwritable(path: &Path, cause: &io::Error) -> Self {
        Self::Failed(format!("cannot write `{}`: {cause}", path.to_slash_lossy()))
    }

    /// Returns the error for a failed write to standard output.
    pub(crate) fn output(cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Failed(format!("cannot write the output: {cause}")),
        }
    }
}

/// Makes Ctrl-C interrupt the script and then call `wake`. The process ends at once on a second Ctrl-C, and soon after
/// the first if the script does not stop.
pub(crate) fn on_ctrl_c(interrupter: Interrupter, wake: impl Fn() + Send + 'static) {
    let mut was_pressed = false;
    ctrl_c::stop_or_exit(move || {
        if std::mem::replace(&mut was_pressed, true) {
            ctrl_c::exit();
        }
        interrupter.interrupt();
        wake();
    });
}

/// Prints an outcome's error message, if it has one, and returns its exit code.
pub(crate) fn code(outcome: Outcome) -> ExitCode {
    if let Err(Stop::Usage(message) | Stop::Failed(message)) = &outcome {
        Notice::error(message).print();
    }
    ExitCode::from(match outcome {
        Ok(()) | Err(Stop::Status(0)) => 0,
        Err(Stop::Failed(_) | Stop::Reported) => 1,
        Err(Stop::Usage(_)) => 2,
        // An exit status has eight bits, and 256 must not look like success.
        Err(Stop::Status(status)) => (status as u8).max(1),
        Err(Stop::Interrupted) => INTERRUPTED,
        Err(Stop::ClosedPipe) => CLOSED_PIPE,
    })
}
