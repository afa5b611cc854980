//! How a call ended, and why.

use std::ffi::{CString, c_char};

use tscript::{Error, ErrorKind};

use crate::text::to_c;

/// How a call ended. Errors are negative, and leave the interpreter usable.
pub type tscript_status = i32;

/// It succeeded.
pub const TSCRIPT_OK: tscript_status = 0;
/// The steps ran out. tscript_resume goes on.
pub const TSCRIPT_PAUSED: tscript_status = 1;
/// A script is not well formed.
pub const TSCRIPT_ERROR_SYNTAX: tscript_status = -1;
/// A file or a folder could not be read.
pub const TSCRIPT_ERROR_FILE: tscript_status = -2;
/// A limit of steps, memory, depth or length was reached.
pub const TSCRIPT_ERROR_LIMIT: tscript_status = -3;
/// tscript_interrupt stopped the run.
pub const TSCRIPT_ERROR_INTERRUPTED: tscript_status = -4;
/// There is no such function, class or object.
pub const TSCRIPT_ERROR_NOT_FOUND: tscript_status = -5;
/// A script uses something that the options forbid.
pub const TSCRIPT_ERROR_FORBIDDEN: tscript_status = -6;
/// One of your callbacks failed.
pub const TSCRIPT_ERROR_HOST: tscript_status = -7;
/// A fault in tscript, which was caught.
pub const TSCRIPT_ERROR_INTERNAL: tscript_status = -8;
/// The call was wrong, or cannot be made now.
pub const TSCRIPT_ERROR_USAGE: tscript_status = -9;

/// What went wrong. No pointer in it is NULL.
#[repr(C)]
pub struct tscript_error {
    /// What the call returned.
    pub status: tscript_status,
    /// The cause, in one line.
    pub message: *const c_char,
    /// The script's file, or "".
    pub file: *const c_char,
    /// The line in it, from 1; or 0.
    pub line: u32,
    /// The script calls that were running, one a line, innermost first.
    pub backtrace: *const c_char,
}

pub(crate) type Outcome<T> = Result<T, Failure>;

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

/// A failure, and the form in which C reads it.
pub(crate) struct Report {
    pub(crate) error: Error,
    pub(crate) view: tscript_error,
    _texts: [CString; 3],
}

impl From<Failure> for Report {
    fn from(Failure { status, error }: Failure) -> Report {
        let diagnostic = error.diagnostic();
        let (file, line) = diagnostic.location().map_or(("", 0), |place| (place.file(), place.line()));
        let backtrace: String = diagnostic.backtrace().iter().map(|frame| format!("{frame}\n")).collect();
        let texts = [diagnostic.message(), file, &backtrace].map(to_c);
        let [message, file, backtrace] = texts.each_ref().map(|text| text.as_ptr());
        Report { view: tscript_error { status, message, file, line, backtrace }, error, _texts: texts }
    }
}
