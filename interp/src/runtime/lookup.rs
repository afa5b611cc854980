//! Resolving the references and names that scripts use to objects and functions.

use tscript_grammar::lossy_text;
use tscript_sim::{Form, FunctionId, Name, NamespaceId, Number, ObjectId, Value};

use super::World;
use crate::Result;
use crate::diagnostic::abbreviated;

/// Returns an object's id as text. RootGroup's id is written unsigned, because negative text would be read as a name.
#[inline(always)]
pub(crate) fn id_value(id: ObjectId) -> Value {
    match i32::try_from(id.get()) {
        Ok(id) => Number::digits(id).into(),
        Err(_) => long_id(id),
    }
}

#[cold]
#[inline(never)]
fn long_id(id: ObjectId) -> Value {
    id.to_string().as_str().into()
}

/// Returns the id in a value, if it can be read without formatting or parsing. The object may not exist.
#[inline(always)]
pub(crate) fn numeric_id(value: &Value) -> Option<u32> {
    match *value {
        Value::Number { form: Form::Int | Form::Digits, int, .. } => u32::try_from(int).ok(),
        _ => None,
    }
}

impl World {
    /// Returns the object that a value refers to.
    #[inline]
    pub(crate) fn find(&self, reference: &Value) -> Option<ObjectId> {
        self.heap.find(reference, &self.rules.numbers)
    }

    /// Returns the object that a value refers to, or warns. `purpose` ends the sentence "there is no object X ...".
    pub(crate) fn find_or_warn(&mut self, reference: &Value, purpose: &str) -> Option<ObjectId> {
        let found = self.find(reference);
        if found.is_none() {
            self.warn_of_missing_object(&self.text(reference), purpose);
        }
        found
    }

    /// Returns the object for a field access. In some engines a list such as "1 2 3" is not read as an id here.
    #[inline(never)]
    pub(crate) fn find_for_field(&self, reference: &Value) -> Option<ObjectId> {
        let is_word_list = match reference.existing_text() {
            Some(text @ [b'0'..=b'9', ..]) => {
                let space = memchr::memchr(b' ', text);
                self.meter().charge_bytes(space.unwrap_or(text.len()));
                space.is_some()
            }
            Some(_) => false,
            None => matches!(reference, Value::Vector(_)),
        };
        if is_word_list && self.rules.objects.word_lists_have_no_fields { None } else { self.find(reference) }
    }

    /// Describes an object for a message, by its class and its name or id.
    pub(crate) fn describe(&self, id: ObjectId) -> String {
        let Some(object) = self.heap.objects.get(id) else { return format!("object {id}") };
        let class = &self.definitions.classes[object.class].name;
        match object.name() {
            Some(name) => format!("{} `{}`", lossy_text(class.text()), abbreviated(name.text())),
            None => format!("{} {id}", lossy_text(class.text())),
        }
    }

    /// Interns a name. Returns `None` for empty text.
    pub(crate) fn optional_name(&mut self, text: &[u8]) -> Option<Name> {
        (!text.is_empty()).then(|| self.heap.names.intern(text))
    }

    /// Interns the name, the class or the internal name of an object. Returns `None` for empty text.
    pub(crate) fn object_name(&mut self, text: &[u8]) -> Result<Option<Name>> {
        // `clone` makes a second name from this one.
        self.check_room_for_name(2 * text.len())?;
        Ok(self.optional_name(text))
    }

    #[inline]
    pub(crate) fn function_in(&self, namespace: NamespaceId, name: &Name) -> Option<FunctionId> {
        if self.is_plain() {
            self.definitions.namespaces.find_uncached(namespace, name)
        } else {
            self.definitions.namespaces.find(namespace, name)
        }
    }

    /// Finds a function by its name, and by its namespace if it has one.
    pub(crate) fn function(&self, namespace: Option<&[u8]>, name: &[u8]) -> Option<FunctionId> {
        let namespace = match namespace {
            Some(namespace) => self.heap.names.get(namespace)?.namespace()?,
            None => NamespaceId::GLOBAL,
        };
        self.function_in(namespace, self.heap.names.get(name)?)
    }

    #[inline]
    pub(crate) fn method(&self, id: ObjectId, name: &Name) -> Option<FunctionId> {
        self.function_in(self.heap.objects.get(id)?.namespace, name)
    }

    pub(crate) fn method_named(&self, id: ObjectId, name: &[u8]) -> Option<FunctionId> {
        self.method(id, self.heap.names.get(name)?)
    }
}
