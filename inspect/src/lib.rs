//! Shows a running interpreter to its user: its values, its names and its files. The REPL, the debugger, the language
//! server and the playground share this.
//!
//! This crate is internal to `tscript` and makes no promise of stability.

pub mod describe;
pub mod entry;
pub mod library;
pub mod names;
mod sources;

pub use sources::Sources;
