//! The classes, fields, functions and callbacks of a game's engine, as the caller describes them.

use std::collections::BTreeMap;

use super::{key, strip_prefix};

/// The class from which every object's class derives.
pub(super) const ROOT_CLASS: &str = "SimObject";
/// The most ancestors that are followed, in case the caller's classes form a cycle.
const MAX_ANCESTORS: usize = 64;

/// What an engine supplies. Where two entries have one name, the first counts.
#[derive(Debug, Default)]
pub struct Catalog {
    /// The members of each namespace by its key. Functions are in the namespace whose key is empty.
    namespaces: BTreeMap<String, Members>,
    classes: BTreeMap<String, Class>,
    /// The name and the class of each object that exists before the main script runs.
    objects: BTreeMap<String, (String, String)>,
    globals: BTreeMap<String, String>,
}

#[derive(Debug)]
struct Class {
    name: String,
    parent: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Members {
    pub(super) functions: BTreeMap<String, NativeFunction>,
    pub(super) fields: BTreeMap<String, NativeField>,
    pub(super) callbacks: BTreeMap<String, Callback>,
}

/// A built-in, or a function or method of an engine.
#[derive(Debug)]
pub struct NativeFunction {
    /// The class of a method or a static method.
    pub class: Option<String>,
    /// The name without its class.
    pub name: String,
    /// How each parameter is shown, without `%this`. The last may stand for any number of arguments.
    pub parameters: Vec<String>,
    /// The type of the result, which may be a class.
    pub returns: Option<String>,
    /// What the function does.
    pub help: String,
}

/// A field that a class declares.
#[derive(Debug)]
pub struct NativeField {
    /// The class.
    pub class: String,
    /// The field's name.
    pub name: String,
    /// The engine's name for the field's type, such as `TypeF32`.
    pub type_name: String,
    /// The value in a new object, if it is known.
    pub default: Option<String>,
}

/// A function that scripts define for the engine to call.
#[derive(Debug)]
pub struct Callback {
    /// The class on whose objects the engine makes the call, or `None` for a function.
    pub class: Option<String>,
    /// The name without its class.
    pub name: String,
    /// The names of the arguments, without `%this`.
    pub arguments: Vec<String>,
}

impl Catalog {
    /// Adds a class.
    pub fn add_class(&mut self, name: &str, parent: Option<&str>) {
        self.classes.entry(key(name)).or_insert(Class { name: name.to_owned(), parent: parent.map(key) });
    }

    /// Adds a function or a method.
    pub fn add_function(&mut self, function: NativeFunction) {
        self.members_mut(function.class.as_deref()).functions.entry(key(&function.name)).or_insert(function);
    }

    /// Adds a field.
    pub fn add_field(&mut self, field: NativeField) {
        self.members_mut(Some(&field.class)).fields.entry(key(&field.name)).or_insert(field);
    }

    /// Adds a callback.
    pub fn add_callback(&mut self, callback: Callback) {
        self.members_mut(callback.class.as_deref()).callbacks.entry(key(&callback.name)).or_insert(callback);
    }

    /// Adds an object that the engine creates.
    pub fn add_object(&mut self, name: &str, class: &str) {
        self.objects.entry(key(name)).or_insert((name.to_owned(), class.to_owned()));
    }

    /// Adds a global that the engine sets. The name has no `$`.
    pub fn add_global(&mut self, name: &str) {
        self.globals.entry(key(name)).or_insert(name.to_owned());
    }

    fn members_mut(&mut self, class: Option<&str>) -> &mut Members {
        self.namespaces.entry(key(class.unwrap_or_default())).or_default()
    }

    /// Returns what a class itself declares, or the functions for an empty name.
    pub(super) fn members(&self, namespace: &str) -> Option<&Members> {
        self.namespaces.get(&key(namespace))
    }

    /// Returns the members of every class, in the order of the classes' names.
    pub(super) fn all_members(&self) -> impl ExactSizeIterator<Item = &Members> {
        self.namespaces.values().skip(usize::from(self.namespaces.contains_key("")))
    }

    pub(super) fn function(&self, namespace: &str, name: &str) -> Option<&NativeFunction> {
        self.members(namespace)?.functions.get(&key(name))
    }

    pub(super) fn methods_named(&self, name: &str) -> Vec<&NativeFunction> {
        let name = key(name);
        self.all_members().filter_map(|members| members.functions.get(&name)).collect()
    }

    pub(super) fn fields_named(&self, name: &str) -> Vec<&NativeField> {
        let name = key(name);
        self.all_members().filter_map(|members| members.fields.get(&name)).collect()
    }

    /// Returns the engine's spelling of a class.
    pub(super) fn class(&self, name: &str) -> Option<&str> {
        Some(&self.classes.get(&key(name))?.name)
    }

    pub(super) fn classes(&self) -> impl Iterator<Item = &str> {
        self.classes.values().map(|class| &*class.name)
    }

    /// Returns a class and then its ancestors, or nothing for an unknown class.
    pub(super) fn lineage(&self, class: &str) -> impl Iterator<Item = &str> + use<'_> {
        let all = std::iter::successors(self.classes.get(&key(class)), |own| self.classes.get(own.parent.as_ref()?));
        all.take(MAX_ANCESTORS).map(|class| &*class.name)
    }

    /// Returns the class of the objects that a field holds, from a type such as `TypeSFXTrackName` or `TypeDataPtr`.
    pub(super) fn class_held_by(&self, field: &NativeField) -> Option<&str> {
        let name = strip_prefix(&field.type_name, "Type").unwrap_or(&field.type_name);
        let stem = ["Name", "Ptr"].into_iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
        // The older engines shorten this one class in the name of its type.
        self.class(if stem == "GuiProfile" { "GuiControlProfile" } else { stem })
    }

    /// Returns the name and the class of each object that the engine creates.
    pub(super) fn objects(&self) -> impl Iterator<Item = (&str, &str)> {
        self.objects.values().map(|(name, class)| (&**name, &**class))
    }

    pub(super) fn class_of_object(&self, name: &str) -> Option<&str> {
        Some(&self.objects.get(&key(name))?.1)
    }

    pub(super) fn globals(&self) -> impl Iterator<Item = &str> {
        self.globals.values().map(String::as_str)
    }

    pub(super) fn has_global(&self, name: &str) -> bool {
        self.globals.contains_key(&key(name))
    }
}
