//! What ends a run, or a request of the host.

use std::fmt;

use crate::{Diagnostic, DiagnosticKind, Severity};

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run or a request failed. The interpreter is still usable afterwards.
#[derive(Clone, Debug)]
pub struct Error(Box<(ErrorKind, Diagnostic)>);

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A script is not well formed.
    Syntax,
    /// A file could not be read.
    File,
    /// One of the [`Limits`](crate::Limits) was reached.
    Limit,
    /// An [`Interrupter`](crate::Interrupter) stopped the run.
    Interrupted,
    /// The host named a function, a class or an object that does not exist.
    NotFound,
    /// A native function got the wrong number or type of arguments.
    Argument,
    /// A script uses something that the [`Policy`](crate::Policy) forbids.
    Forbidden,
    /// The host's own code returned this error.
    Host,
    /// The host's own code panicked.
    Panic,
    /// The host asked for something that cannot be done, or not now.
    Usage,
}

impl Error {
    /// An error of the host's own. Returned from a native function, it ends the run.
    pub fn new(message: impl Into<String>) -> Error {
        Error::of(ErrorKind::Host, message)
    }

    #[cold]
    pub(crate) fn of(kind: ErrorKind, message: impl Into<String>) -> Error {
        let sort = match kind {
            ErrorKind::Syntax | ErrorKind::Forbidden => DiagnosticKind::Syntax,
            ErrorKind::Argument => DiagnosticKind::Arguments,
            _ => DiagnosticKind::Fatal,
        };
        Error::from_diagnostic(kind, Diagnostic::new(sort, message))
    }

    pub(crate) fn from_diagnostic(kind: ErrorKind, mut diagnostic: Diagnostic) -> Error {
        diagnostic.severity = Severity::Error;
        Error(Box::new((kind, diagnostic)))
    }

    pub(crate) fn of_dso(error: tscript_dso::DsoError) -> Error {
        let kind = if error.is_limit() { ErrorKind::Limit } else { ErrorKind::Syntax };
        Error::from_diagnostic(kind, Diagnostic::new(DiagnosticKind::Syntax, error.to_string()))
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// Its message, its place in the script and the script's backtrace.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0.1
    }

    pub(crate) fn diagnostic_mut(&mut self) -> &mut Diagnostic {
        &mut self.0.1
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic().fmt(f)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::of(ErrorKind::File, error.to_string())
    }
}

impl From<tscript_files::FileError> for Error {
    fn from(error: tscript_files::FileError) -> Error {
        Error::of(ErrorKind::File, error.to_string())
    }
}
