//! Why a DSO cannot be read.

use std::fmt;

use super::format::{FORMATS, engine_of};
use crate::{DiagnosticKind, Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DsoError {
    Empty,
    NotCompiled,
    UnknownVersion(u32),
    /// The version is known, and the rest does not fit it.
    Unreadable(u32, Fault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The file ends inside the named part.
    Truncated(&'static str),
    /// What is wrong with the tables around the code.
    Tables(&'static str),
    /// What is wrong at a word of the code.
    Code(usize, &'static str),
    TooDeep(usize),
    TooMuchText,
}

pub(super) type Read<T> = Result<T, Fault>;

impl From<DsoError> for Error {
    fn from(error: DsoError) -> Error {
        let is_limit = matches!(error, DsoError::Unreadable(_, Fault::TooDeep(_) | Fault::TooMuchText));
        let mut error = Error::of(if is_limit { ErrorKind::Limit } else { ErrorKind::Syntax }, error.to_string());
        error.diagnostic_mut().kind = DiagnosticKind::Syntax;
        error
    }
}

impl fmt::Display for DsoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => write!(f, "not a DSO: the file is empty"),
            Self::NotCompiled => write!(f, "not a DSO: it does not start with a format number"),
            Self::UnknownVersion(version) => {
                let engine = engine_of(version);
                let known = FORMATS.map(|format| format.version.to_string()).join(", ");
                write!(f, "DSO format {version}, probably from {engine}, is not supported")?;
                write!(f, " (supported: {known})")
            }
            Self::Unreadable(version, fault) => {
                let engine = engine_of(version);
                let state = match fault {
                    Fault::Truncated(_) => "truncated",
                    Fault::Tables(_) | Fault::Code(..) => "corrupt",
                    Fault::TooDeep(_) | Fault::TooMuchText => "oversized",
                };
                write!(f, "{state} DSO of format {version} ({engine}): {fault}")
            }
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated(part) => write!(f, "the file ends inside its {part}"),
            Self::Tables(problem) => write!(f, "{problem}"),
            Self::Code(at, problem) => write!(f, "{problem} at word {at} of the code"),
            Self::TooDeep(limit) => write!(f, "it nests more than {limit} levels deep"),
            Self::TooMuchText => write!(f, "it stands for far more text than the file holds"),
        }
    }
}
