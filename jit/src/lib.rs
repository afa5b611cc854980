//! The third tier: compiles hot code to x86-64 machine code, with Cranelift.
//!
//! The interpreter describes a block of code and what it has seen there as a [`Plan`]. A [`Compiler`] turns the plan
//! into a [`Function`], which runs on the interpreter's own value stack. Whatever machine code does not do itself, it
//! asks of the [`Runtime`].
//!
//! | Module | Its job |
//! |---|---|
//! | `plan`, `seen`, `graph` | Describe the code, its type feedback and its control flow |
//! | `translate` | Turns a plan into Cranelift's instructions |
//! | `backend`, `compiler` | Produce executable memory, on another thread or at once |
//! | `run` | Enters machine code, and has the helpers that it calls |
//! | `layout` | Says where machine code finds the parts of Rust's values |
//!
//! Only `layout` and `run` contain `unsafe` code. This crate is internal to `tscript` and makes no promise of
//! stability. It is memory-safe only for a plan and a runtime that keep the rules which their types state.

mod backend;
mod compiler;
mod graph;
#[allow(unsafe_code)]
mod layout;
mod plan;
#[allow(unsafe_code)]
mod run;
mod seen;
mod translate;

pub use compiler::{Compiler, Failure, Pending};
pub use graph::{Edges, Graph, SlotSet};
pub use plan::{
    Access, Call, Callee, Constant, Input, Instruction, Intrinsic, Lookup, OnMiss, Op, Owner, PinnedName, Pins, Plan,
    Receiver, Source, Stem, Test,
};
pub use run::{Function, Runtime, View};
pub use seen::Seen;
