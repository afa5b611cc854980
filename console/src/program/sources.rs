//! Finds the files of a program on disk.

pub(crate) use tscript_inspect::Sources;
