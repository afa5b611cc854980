//! The state of a Torque simulation: values, names, variables, objects, namespaces and events.
//! Nothing here runs script.
//!
//! This crate is internal to `tscript` and makes no promise of stability.

mod events;
mod hybrid_array;
mod members;
mod name;
mod name_map;
mod namespace;
pub mod number;
mod object;
mod object_table;
mod registry;
mod scalar;
mod table;
mod text;
mod value;

pub use events::{Event, EventId, Events, Ties};
pub use members::{Members, Removal};
pub use name::{Name, Names};
pub use namespace::{Definition, FunctionId, Layer, NamespaceId, Namespaces, PackageId, Version};
pub use object::{ClassId, Extras, Flag, Object, ObjectId, Stage};
pub use registry::{IdSyntax, Registry, RegistryRules};
pub use scalar::{Form, IntWidth, Number, NumberRules, Precision};
pub use table::{Index, Key, Table};
pub use text::{Packed, Short, Text};
pub use value::Value;
