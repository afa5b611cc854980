//! A TorqueScript interpreter that gives the results of four Torque engines.
//!
//! ```
//! use tscript::Interpreter;
//!
//! let mut vm = Interpreter::new();
//! vm.register_function("twice(number)", "Doubles a number.", |number: f32| number * 2.0)?;
//! vm.eval("function greet(%name) { return \"Hello,\" SPC %name SPC twice(21); }")?;
//! assert_eq!(vm.call("greet", ("Torque",))?.to_string(), "Hello, Torque 42");
//! # Ok::<(), tscript::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Choose an engine, files, output and a clock | [`Builder`], [`Engine`], [`FileSystem`], [`Output`], [`Clock`] |
//! | Run script, whole or in slices | [`Interpreter::eval`], [`Interpreter::call`], [`Job`] |
//! | Give scripts functions and classes | [`Interpreter::register_function`], [`Class`] |
//! | Give scripts globals | [`Interpreter::bind_global`] |
//! | Make and hold objects | [`NewObject`], [`Object`] |
//! | Contain a script | [`Limits`], [`Policy`], [`Interrupter`] |
//! | Change code while it runs | [`Interpreter::reload`] |
//! | Show what went wrong | [`Error`], [`Diagnostic`] |

mod api;
mod bytecode;
mod compiler;
mod diagnostic;
mod error;
mod host;
mod library;
mod loader;
mod mode;
mod runtime;
mod sandbox;
mod source;
mod vm;
mod wildcard;

pub use api::*;
pub use diagnostic::{Diagnostic, DiagnosticKind, Location, Severity, StackFrame};
pub use error::{Error, ErrorKind, Result};
pub use host::{Capture, Clock, Level, Output, SystemClock};
pub use mode::Mode;
pub use runtime::FunctionProfile;
pub use sandbox::{Feature, FileAccess, Limits, Policy};
pub use tscript_engines::{Engine, UnknownEngine};
pub use tscript_files::{FileEntry, FileMetadata, FileSystem, Folder, MemoryFiles, Overlay};
pub use vm::{Breakpoint, Debugger, Interpreter, Proceed, StopReason};

/// Compiles the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;
