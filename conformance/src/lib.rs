//! Runs conformance cases. A case is a script together with the output that the real engines printed for it.
//!
//! A [`Suite`] finds the [`Case`]s in files and folders, a [`Runner`] runs a case on an engine, and a [`Report`] holds
//! the outcomes. `docs/conformance.md` describes the format. A suite also runs the tests that `docs/testing.md`
//! describes.
//!
//! ```
//! use tscript::Dialect;
//! use tscript_conformance::{Case, Runner};
//!
//! let case = Case::parse("sum.cs", b"echo(1 + 2);\n//--- tge t3d4\n//> 3\n")?;
//! assert!(Runner::new().check(&case, Dialect::Tge).is_ok());
//! # Ok::<(), tscript_conformance::Error>(())
//! ```

mod bless;
mod case;
mod departures;
mod entry;
mod error;
mod failure;
mod find;
mod junit;
mod program;
mod report;
mod runner;
mod suite;

pub use case::Case;
pub use error::Error;
pub use failure::Failure;
pub use program::Program;
pub use report::Report;
pub use runner::Runner;
pub use suite::Suite;
