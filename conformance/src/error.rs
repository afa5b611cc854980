use std::io;
use std::path::PathBuf;

use path_slash::PathExt;

/// The reason that a case, a folder of cases or a list of departures cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system could not read a file or a folder.
    #[error("cannot read `{}`: {cause}", path.to_slash_lossy())]
    Unreadable {
        /// The path of the file or folder.
        path: PathBuf,
        /// The operating system's error.
        cause: io::Error,
    },
    /// A file does not follow its format.
    #[error("{}:{line}: {cause}", path.to_slash_lossy())]
    Malformed {
        /// The path of the file.
        path: PathBuf,
        /// The line of the problem, counted from 1.
        line: usize,
        /// A description of the problem.
        cause: String,
    },
}
