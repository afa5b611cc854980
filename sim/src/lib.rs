//! The state of a Torque simulation: values, names, variables, objects, namespaces and events.
//! Nothing here runs script.
//!
//! This crate is internal to `tscript` and makes no promise of stability.

mod array;
pub mod convert;
mod events;
mod hybrid_array;
pub mod layout;
mod long_text;
pub mod math;
mod members;
mod meter;
mod metered;
mod name;
mod name_map;
mod namespace;
pub mod number;
mod number_rules;
mod numbering;
mod object;
mod object_table;
pub mod operators;
mod ranked_list;
mod registry;
mod scalar;
mod table;
mod text;
pub mod units;
mod value;

pub use events::{Event, EventId, Events, Ties};
pub use hybrid_array::Reach;
pub use long_text::LongText;
pub use members::Removal;
pub use meter::{Deadline, Exceeded, Meter, Reservation};
pub use metered::{MeteredIter, MeteredVec, TextBuf};
pub use name::{Name, Names};
pub use namespace::{Definition, FunctionId, Layer, NamespaceId, Namespaces, PackageId, Version};
pub use number::Notation;
pub use number_rules::{IntWidth, NumberRules, Overflow, Precision, TextToInt, Truth};
pub use object::{ClassId, Extras, Flag, NativeData, Object, ObjectId, Site, Stage};
pub use registry::{IdSyntax, Registry, RegistryRules};
pub use scalar::{Form, Number};
pub use table::{Index, Key, Table};
pub use text::{Packed, Short, Text};
pub use value::Value;

/// Marks a branch as unlikely. The compiler then lays the likely case out straight, and keeps its test out of any jump
/// table.
#[inline(always)]
pub fn unlikely() {
    #[cold]
    #[inline(always)]
    fn cold() {}

    cold();
    std::hint::black_box(());
}
