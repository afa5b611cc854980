//! A TorqueScript interpreter that reproduces the results of four Torque engines.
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
//! | Goal | See |
//! |---|---|
//! | Choose an engine, files, output and a clock | [`Builder`], [`Engine`], [`FileSystem`], [`Output`], [`Clock`] |
//! | Run scripts, to completion or in slices | [`Interpreter::eval`], [`Interpreter::call`], [`Job`] |
//! | Call a script function often | [`FunctionHandle`] |
//! | Provide functions and classes to scripts | [`Interpreter::register_function`], [`Class`] |
//! | Bind a global to the host's data | [`Interpreter::bind_global`] |
//! | Create objects and keep handles to them | [`NewObject`], [`Object`] |
//! | Restrict a script | [`Limits`], [`Policy`], [`Interrupter`], [`Meter`] |
//! | Change code while it runs | [`Interpreter::reload`] |
//! | Add a second script language | [`Language`] |
//! | Show what went wrong | [`Error`], [`Diagnostic`] |
//! | Debug and profile scripts | [`Debugger`], [`Interpreter::start_profile`] |
//!
//! The *host* is the program that embeds the interpreter. A *native* is a function or a class that is not written in
//! TorqueScript: either a *built-in*, which this crate provides, or one that the host registers.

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
pub use runtime::{ForeignStack, FunctionProfile};
pub use sandbox::{Feature, FileAccess, Limits, Policy};
pub use tscript_engines::{Engine, UnknownEngine};
pub use tscript_files::{FileEntry, FileMetadata, FileSystem, Folder, MemoryFiles, Overlay};
pub use vm::{Breakpoint, Debugger, ForeignCode, ForeignFile, FrameSource, Interpreter, Language, Proceed, StopReason};

/// Makes doctests of the examples in the embedding manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;
