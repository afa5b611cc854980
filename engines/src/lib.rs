//! What each Torque engine does, where the engines differ.
//!
//! An engine is one row of `table.rs`: a base engine, and the behaviours that differ from it. Other crates ask the
//! row about a behaviour and never ask which engine they run, so a new engine needs only its row.
//!
//! This crate is internal to `tscript` and makes no promise of stability, except for what `tscript` re-exports.

mod engine;
mod extensions;
mod rules;
mod table;

pub use engine::{Engine, UnknownEngine, dso_version, own_extensions};
pub use extensions::{ScriptKind, is_script, is_script_name};
pub use rules::*;
pub use table::{T2D, T3D3, T3D4, TGE};
