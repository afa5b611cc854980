//! TorqueScript source bytes to a syntax tree, and back.
//!
//! This crate is internal to `tscript` and makes no promise of stability.

pub mod ast;
