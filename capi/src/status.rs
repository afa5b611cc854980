//! Status codes and error details.

use std::ffi::{CString, c_char};

use tscript::{Error, ErrorKind};

use crate::diagnostic::{backtrace_text, file_and_line};
use crate::text::to_c;

/// The result of a call. Errors are negative, and leave the interpreter usable.
pub type tscript_status = i32;

/// The call succeeded.
pub const TSCRIPT_OK: tscript_status = 0;
/// The job used up its steps and is paused. Call tscript_resume to continue it.
pub const TSCRIPT_PAUSED: tscript_status = 1;
/// A script has a syntax error.
pub const TSCRIPT_ERROR_SYNTAX: tscript_status = -1;
/// A file or a folder could not be read.
pub const TSCRIPT_ERROR_FILE: tscript_status = -2;
/// A script reached a limit on steps, memory, depth or length.
pub const TSCRIPT_ERROR_LIMIT: tscript_status = -3;
/// tscript_interrupt stopped the run.
pub const TSCRIPT_ERROR_INTERRUPTED: tscript_status = -4;
/// There is no such function, class or object.
pub const TSCRIPT_ERROR_NOT_FOUND: tscript_status = -5;
/// A script uses something that the options forbid.
pub const TSCRIPT_ERROR_FORBIDDEN: tscript_status = -6;
/// One of your callbacks failed.
pub const TSCRIPT_ERROR_HOST: tscript_status = -7;
/// A bug in tscript caused a panic, which was caught.
pub const TSCRIPT_ERROR_INTERNAL: tscript_status = -8;
/// The call had invalid arguments, or is not allowed at this time.
pub const TSCRIPT_ERROR_USAGE: tscript_status = -9;

/// The details of an error. None of the pointers is NULL.
#[repr(C)]
pub struct tscript_error {
    /// The status that the call returned.
    pub status: tscript_status,
    /// The cause, in one line.
    pub message: *const c_char,
    /// The path of the script in which the error occurred, or "".
    pub file: *const c_char,
    /// The line in that script, counted from 1, or 0 if it is unknown.
    pub line: u32,
    /// The script's call stack, with one call on each line, innermost first.
    pub backtrace: *const c_char,
}

pub(crate) type Outcome<T> = Result<T, Failure>;

#[derive(Clone)]
pub(crate) struct Failure {
    pub(crate) status: tscript_status,
    pub(crate) error: Error,
}

impl Failure {
    pub(crate) fn new(status: tscript_status, message: impl Into<String>) -> Failure {
        Failure { status, error: Error::new(message) }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Failure {
        Failure::new(TSCRIPT_ERROR_USAGE, message)
    }

    #[cold]
    pub(crate) fn null(what: &str) -> Failure {
        Failure::usage(format!("{what} is NULL"))
    }

    /// Converts an error from opening a game. `tscript-headless` is a host of the interpreter, so its errors
    /// about files have the kind that C knows as a failed callback.
    pub(crate) fn of_input(error: Error) -> Failure {
        match error.kind() {
            ErrorKind::Host => Failure { status: TSCRIPT_ERROR_FILE, error },
            _ => error.into(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let status = match error.kind() {
            ErrorKind::Syntax => TSCRIPT_ERROR_SYNTAX,
            ErrorKind::File => TSCRIPT_ERROR_FILE,
            ErrorKind::Limit => TSCRIPT_ERROR_LIMIT,
            ErrorKind::Interrupted => TSCRIPT_ERROR_INTERRUPTED,
            ErrorKind::NotFound => TSCRIPT_ERROR_NOT_FOUND,
            ErrorKind::Forbidden => TSCRIPT_ERROR_FORBIDDEN,
            ErrorKind::Host => TSCRIPT_ERROR_HOST,
            ErrorKind::Panic => TSCRIPT_ERROR_INTERNAL,
            _ => TSCRIPT_ERROR_USAGE,
        };
        Failure { status, error }
    }
}

/// The `tscript_error` that C reads, which points into `_texts`.
pub(crate) struct LastError {
    pub(crate) view: tscript_error,
    _texts: [CString; 3],
}

impl From<Failure> for LastError {
    fn from(Failure { status, error }: Failure) -> LastError {
        let diagnostic = error.diagnostic();
        let (file, line) = file_and_line(diagnostic);
        let texts = [diagnostic.message(), file, &backtrace_text(diagnostic.backtrace())].map(to_c);
        let [message, file, backtrace] = texts.each_ref().map(|text| text.as_ptr());
        LastError { view: tscript_error { status, message, file, line, backtrace }, _texts: texts }
    }
}
