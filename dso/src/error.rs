//! The errors of reading a DSO.

use std::fmt;

use super::format::{FORMATS, engine_of};

/// The reason that a DSO cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DsoError {
    /// The file has no bytes.
    Empty,
    /// The file does not start with a format number.
    NotCompiled,
    /// The format number is not a supported one.
    UnknownVersion(u32),
    /// The format number is supported, but the rest of the file cannot be read in that format.
    Unreadable(u32, Fault),
}

/// The problem with a file whose format is supported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The file ends inside the named section.
    Truncated(&'static str),
    /// The tables around the code have the described problem.
    Tables(&'static str),
    /// The code has the described problem at the given word.
    Code(usize, &'static str),
    /// The file comes from a build that numbers its opcodes differently, under the same format number.
    OtherOpcodes,
    /// The tree would have more levels than this limit.
    TooDeep(usize),
    /// The tree would hold far more text than the file does.
    TooMuchText,
}

pub(super) type Read<T> = Result<T, Fault>;

impl DsoError {
    /// Returns whether the file was rejected because it exceeds a limit, and not because it is malformed.
    pub fn is_limit(self) -> bool {
        matches!(self, DsoError::Unreadable(_, Fault::TooDeep(_) | Fault::TooMuchText))
    }
}

impl std::error::Error for DsoError {}

/// Returns a format number as text. A large one is a magic number, which reads best in hexadecimal.
fn spelled(version: u32) -> String {
    if version > u16::MAX.into() { format!("0x{version:X}") } else { version.to_string() }
}

impl fmt::Display for DsoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => write!(f, "not a DSO: the file is empty"),
            Self::NotCompiled => write!(f, "not a DSO: it does not start with a format number"),
            Self::UnknownVersion(version) => {
                let engine = engine_of(version);
                let known = FORMATS.iter().map(|format| spelled(format.version)).collect::<Vec<_>>().join(", ");
                write!(f, "DSO format {version}, probably from {engine}, is not supported")?;
                write!(f, " (supported: {known})")
            }
            Self::Unreadable(version, fault) => {
                let (engine, version) = (engine_of(version), spelled(version));
                let state = match fault {
                    Fault::Truncated(_) => "truncated",
                    Fault::Tables(_) | Fault::Code(..) => "corrupt",
                    Fault::OtherOpcodes => "unsupported",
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
            Self::OtherOpcodes => write!(f, "it has the opcodes of a development build, not those of a release"),
            Self::TooDeep(limit) => write!(f, "it nests more than {limit} levels deep"),
            Self::TooMuchText => write!(f, "it stands for far more text than the file holds"),
        }
    }
}
