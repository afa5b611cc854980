//! What the converter of a typed field sees.

use std::fmt;

use tscript_sim::Value as Raw;

use crate::runtime::World;
use crate::{Object, Result, Value};

/// A write to a field that [`Class::convert_field`](crate::Class::convert_field) has given a type. It happens in the
/// middle of an instruction, so it can look at the interpreter but cannot change it.
pub struct FieldWrite<'w> {
    pub(super) world: &'w World,
    pub(super) old: &'w Raw,
    pub(super) value: &'w Raw,
}

impl FieldWrite<'_> {
    /// Returns the value that is being written.
    pub fn value(&self) -> Value {
        Value::new(self.value.clone(), &self.world.rules.numbers)
    }

    /// Returns the value that the field has had so far.
    pub fn old_value(&self) -> Value {
        Value::new(self.old.clone(), &self.world.rules.numbers)
    }

    /// Returns the object that the written value refers to, if its native class is `class` or derives from it.
    pub fn object(&self, class: &str) -> Option<Object> {
        self.world.find(self.value).filter(|&id| self.world.is_of_class(id, class)).map(Object)
    }

    /// Returns the name of an object, or its id if it has none.
    pub fn name_or_id(&self, object: Object) -> Value {
        let name = self.world.heap.objects.get(object.0).and_then(|object| object.name());
        name.map_or(object.into(), |name| Value::new(name.text().clone().into(), &self.world.rules.numbers))
    }

    /// Resolves the written value as a path of the running script, and returns it relative to the game root.
    pub fn path(&self) -> Result<String> {
        self.world.resolve_path(&self.world.text(self.value))
    }
}

impl fmt::Debug for FieldWrite<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FieldWrite").field("value", &self.value()).finish_non_exhaustive()
    }
}
