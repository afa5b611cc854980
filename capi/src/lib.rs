//! The C interface of [`tscript`]. `include/tscript.h` is generated from this crate, and starts with
//! the rules for pointers that every function here relies on.

#![allow(non_camel_case_types)]
// The contract is the same for every function, so the header states it once.
#![allow(clippy::missing_safety_doc)]

mod argument;
mod callback;
mod class;
mod data;
mod debug;
mod diagnostic;
mod event;
mod export;
mod fallback;
mod files;
mod frame;
mod function;
mod function_handle;
mod game;
mod global;
mod handle;
mod inspect;
mod invocation;
mod meter;
mod object;
mod options;
mod passed;
mod property;
mod report;
mod result;
mod run;
mod settings;
mod short_texts;
mod sized;
mod status;
mod text;
mod version;

pub use argument::*;
pub use callback::*;
pub use class::*;
pub use debug::*;
pub use diagnostic::*;
pub use event::*;
pub use export::*;
pub use fallback::*;
pub use files::*;
pub use function::*;
pub use function_handle::*;
pub use game::*;
pub use global::*;
pub use handle::*;
pub use inspect::*;
pub use invocation::*;
pub use meter::*;
pub use object::*;
pub use options::*;
pub use property::*;
pub use report::*;
pub use result::*;
pub use run::*;
pub use settings::*;
pub use status::*;
pub use version::*;
