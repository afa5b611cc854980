//! The public API, in one module for each topic. Most of it consists of methods of [`Interpreter`](crate::Interpreter).

mod builder;
mod class;
mod convert;
mod data;
mod debug;
mod dialect;
mod dso;
mod field_write;
mod function;
mod inspect;
mod job;
mod language;
mod meter;
mod object;
mod outline;
mod profile;
mod results;
mod run;
mod value;

pub use builder::Builder;
pub use class::Class;
pub use convert::{FromValue, Rest, ScriptValue};
pub use debug::VariableSet;
pub use dialect::Dialect;
pub use dso::decompile;
pub use field_write::FieldWrite;
pub use function::{NativeFunction, NativeMethod, UnknownCall};
pub use inspect::{EventInfo, FieldInfo, FunctionInfo, PackageInfo};
pub use job::{Interrupter, Job, Progress};
pub use language::{Declaration, DeclarationKind};
pub use meter::{Meter, Reservation};
pub use object::{NewObject, Object};
pub use outline::{Symbol, SymbolKind, outline};
pub use results::{IntoArgs, IntoResult, Stub};
pub use value::Value;
