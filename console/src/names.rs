//! The names and values of a live interpreter.

pub(crate) use tscript_inspect::names::*;
