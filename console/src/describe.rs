//! Formats values and objects.

pub(crate) use tscript_inspect::describe::*;
