//! The C interface of [`tscript`]. `include/tscript.h` is generated from this crate, and starts with
//! the rules for pointers that every function here relies on.

#![allow(non_camel_case_types)]
// The contract is the same for every function, so the header states it once.
#![allow(clippy::missing_safety_doc)]

mod class;
mod function;
mod handle;
mod object;
mod options;
mod run;
mod status;
mod text;

pub use class::*;
pub use function::*;
pub use handle::*;
pub use object::*;
pub use options::*;
pub use run::*;
pub use status::*;
