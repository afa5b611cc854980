//! The error that ends a job or fails a request from the host.

use std::fmt;

use crate::{Diagnostic, DiagnosticKind, Location, Severity};

/// The result type of this crate's fallible operations.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The reason that a job or a request failed. The interpreter is still usable afterwards.
#[derive(Clone, Debug)]
pub struct Error(Box<(ErrorKind, Diagnostic)>);

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A script has a syntax error, or a `.dso` file is corrupt or of an unknown format.
    Syntax,
    /// A file could not be read, or a path is invalid. Any [`std::io::Error`] also converts to this kind.
    File,
    /// A script exceeded one of the [`Limits`](crate::Limits), or a fixed limit such as the number of object ids.
    Limit,
    /// An [`Interrupter`](crate::Interrupter) stopped the job.
    Interrupted,
    /// The host named a function, a method, a class, an object or a stack frame that does not exist.
    NotFound,
    /// The host called a native function with the wrong number or type of arguments. A script that does so gets a
    /// warning instead.
    Argument,
    /// A script uses something that the [`Policy`](crate::Policy) forbids.
    Forbidden,
    /// The host's own code created this error with [`Error::new`].
    Host,
    /// Native code panicked, such as a function, a hook or an [`Output`](crate::Output) of the host.
    Panic,
    /// The host made a request that is invalid, or is not valid in the interpreter's current state.
    Usage,
    /// The code of a foreign [`Language`](crate::Language) raised an error, and did not catch it.
    Script,
}

impl Error {
    /// Creates an error of kind [`ErrorKind::Host`]. A native function can return it to end the running job.
    pub fn new(message: impl Into<String>) -> Error {
        Error::of(ErrorKind::Host, message)
    }

    /// Creates an error of any kind.
    pub fn with_kind(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::of(kind, message)
    }

    /// Sets the location that the error points to.
    #[must_use]
    pub fn at(mut self, location: Location) -> Error {
        self.diagnostic_mut().location = Some(location);
        self
    }

    #[cold]
    pub(crate) fn of(kind: ErrorKind, message: impl Into<String>) -> Error {
        let diagnostic_kind = match kind {
            ErrorKind::Syntax | ErrorKind::Forbidden => DiagnosticKind::Syntax,
            ErrorKind::Argument => DiagnosticKind::Arguments,
            _ => DiagnosticKind::Fatal,
        };
        Error::from_diagnostic(kind, Diagnostic::new(diagnostic_kind, message))
    }

    pub(crate) fn from_diagnostic(kind: ErrorKind, mut diagnostic: Diagnostic) -> Error {
        diagnostic.severity = Severity::Error;
        Error(Box::new((kind, diagnostic)))
    }

    pub(crate) fn of_dso(error: tscript_dso::DsoError) -> Error {
        let kind = if error.is_limit() { ErrorKind::Limit } else { ErrorKind::Syntax };
        Error::from_diagnostic(kind, Diagnostic::new(DiagnosticKind::Syntax, error.to_string()))
    }

    /// Returns the kind of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// Returns the error's message, its location and the script's backtrace.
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
