//! Creating, finding and changing objects from the host.

use std::any::Any;
use std::fmt;

use tscript_grammar::ast::ObjectKeyword;
use tscript_grammar::lossy_text;
use tscript_sim::{ClassId, Name, NativeData, ObjectId, Value as Raw};

use crate::runtime::{Container, DeclarationStart, Deletion, HostData, Registration, Subject, split_element};
use crate::{Error, ErrorKind, Interpreter, Result, Value};

/// A handle to an object. Ids are never reused, so the handle of a deleted object refers to nothing. See
/// [`Interpreter::exists`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Object(pub(crate) ObjectId);

impl Object {
    /// Returns the id by which scripts refer to the object.
    pub fn id(self) -> u32 {
        self.0.get()
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id().fmt(f)
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Object({self})")
    }
}

/// A description of an object, which [`Interpreter::create`] creates as a script's `new` would.
///
/// ```
/// use tscript::{Interpreter, NewObject};
///
/// let mut vm = Interpreter::new();
/// let chest = vm.create(NewObject::new("ScriptObject").name("Chest").field("gold", 12))?;
/// assert_eq!(vm.eval("Chest.gold")?, "12");
/// vm.eval("Chest.delete();")?;
/// assert!(!vm.exists(chest));
/// # Ok::<(), tscript::Error>(())
/// ```
#[must_use]
pub struct NewObject {
    class: String,
    name: String,
    fields: Vec<(String, Value)>,
    data: Vec<Box<dyn NativeData>>,
    group: Option<Object>,
}

impl NewObject {
    /// Describes an object of the native class `class`.
    pub fn new(class: &str) -> NewObject {
        NewObject { class: class.to_owned(), name: String::new(), fields: Vec::new(), data: Vec::new(), group: None }
    }

    /// Sets the object's name.
    pub fn name(self, name: &str) -> NewObject {
        NewObject { name: name.to_owned(), ..self }
    }

    /// Sets a field before `onAdd` runs. An array element is named as in `slot[2]`.
    pub fn field(mut self, name: &str, value: impl Into<Value>) -> NewObject {
        self.fields.push((name.to_owned(), value.into()));
        self
    }

    /// Supplies data for the object. It replaces any data of the same type that the class would create.
    pub fn data(mut self, data: impl Any) -> NewObject {
        self.data.push(Box::new(HostData(data)));
        self
    }

    /// Adds the object to a group or a set when it is created.
    pub fn group(self, group: Object) -> NewObject {
        NewObject { group: Some(group), ..self }
    }
}

impl Interpreter {
    /// Creates an object, and runs its hooks and its `onAdd` callback.
    pub fn create(&mut self, new: NewObject) -> Result<Object> {
        let class = self.class_or_fallback(new.class.as_bytes())?;
        let class =
            class.ok_or_else(|| Error::of(ErrorKind::NotFound, format!("there is no class `{}`", new.class)))?;
        let name = self.world.optional_name(new.name.as_bytes());
        if !self.begin_declaration(ObjectKeyword::New, class, name, None)? {
            return Err(Error::of(ErrorKind::Usage, format!("a {} cannot be named `{}`", new.class, new.name)));
        }
        let (outer, class_name) = (self.world.calls.declared.len() - 1, new.class.clone());
        let registration = self.initialize(new).inspect_err(|_| self.world.calls.declared.truncate(outer))?;
        let object = Object(registration.id());
        self.run_task(Box::new(registration))?;
        if self.world.calls.refused == Some(object.0) {
            return Err(Error::of(ErrorKind::Usage, format!("the class `{class_name}` has refused the new object")));
        }
        Ok(object)
    }

    /// Opens a declaration, after deleting the objects that it replaces. Returns false if the engine refuses it.
    pub(super) fn begin_declaration(
        &mut self,
        keyword: ObjectKeyword,
        class: ClassId,
        name: Option<Name>,
        source: Option<&Name>,
    ) -> Result<bool> {
        loop {
            match self.world.open_declaration(keyword, class, name.clone(), source)? {
                DeclarationStart::Begun => return Ok(true),
                DeclarationStart::Replaces(old) => self.delete(Object(old))?,
                DeclarationStart::Refused => return Ok(false),
            }
        }
    }

    /// Sets the data and the fields of the object that is being declared, and registers it. The returned task runs its
    /// hooks and callbacks.
    fn initialize(&mut self, new: NewObject) -> Result<Registration> {
        for data in new.data {
            super::data::attach(&mut self.world, Subject::New, data);
        }
        for (name, value) in new.fields {
            let (name, index) = split_element(name.as_bytes());
            self.world.set_field(Subject::New, name, index, &value.into_raw())?;
        }
        self.world.close_declaration(new.group.map(|group| group.0))
    }

    pub(super) fn require_object(&self, object: Object) -> Result<ObjectId> {
        self.exists(object)
            .then_some(object.0)
            .ok_or_else(|| Error::of(ErrorKind::NotFound, format!("object {object} has been deleted")))
    }

    /// Deletes an object and everything that it owns, as its `delete` method does. `RootGroup` is never deleted.
    pub fn delete(&mut self, object: Object) -> Result<()> {
        self.run_task(Box::new(Deletion::of(self.require_object(object)?))).map(drop)
    }

    /// Returns the object that an id, a name or a path refers to.
    pub fn find(&self, reference: &str) -> Option<Object> {
        self.world.find(&Raw::from(reference)).map(Object)
    }

    /// Returns the object that has this [`Object::id`], if it exists.
    #[inline]
    pub fn object(&self, id: u32) -> Option<Object> {
        ObjectId::new(id).map(Object).filter(|&object| self.exists(object))
    }

    /// Returns `RootGroup`, the root of the tree of groups.
    pub fn root(&self) -> Object {
        Object(ObjectId::ROOT)
    }

    /// Returns whether an object still exists.
    #[inline]
    pub fn exists(&self, object: Object) -> bool {
        self.world.heap.objects.get(object.0).is_some()
    }

    /// Returns the object's name, or `None` if it has no name or has been deleted.
    pub fn name(&self, object: Object) -> Option<String> {
        Some(lossy_text(self.world.heap.objects.get(object.0)?.name()?.text()).into_owned())
    }

    /// Returns the name of the object's native class, or `None` if the object has been deleted.
    pub fn class_name(&self, object: Object) -> Option<String> {
        Some(lossy_text(self.world.class_of(object.0)?.name.text()).into_owned())
    }

    /// Returns whether the object's native class is `class` or derives from it.
    pub fn is_a(&self, object: Object, class: &str) -> bool {
        // Most often the class is the object's own, which needs no lookup of the name.
        self.world.class_of(object.0).is_some_and(|own| **own.name.text() == *class.as_bytes())
            || self.world.is_of_class(object.0, class)
    }

    /// Returns the value of a field, or of an array element such as `slot[2]`. The value is empty if the field or the
    /// object does not exist.
    pub fn field(&self, object: Object, name: &str) -> Value {
        let (name, index) = split_element(name.as_bytes());
        self.host_value(self.world.field(Subject::Registered(object.0), name, index).unwrap_or_default())
    }

    /// Sets a field, or an array element such as `slot[2]`. This fails if the object has been deleted. A value of the
    /// wrong type for a native field causes a warning, not an error.
    pub fn set_field(&mut self, object: Object, name: &str, value: impl Into<Value>) -> Result<()> {
        let (name, index) = split_element(name.as_bytes());
        self.world.set_field(
            Subject::Registered(self.require_object(object)?),
            name,
            index,
            &value.into().into_raw(),
        )?;
        self.run_field_hooks()
    }

    /// Returns the group that owns the object, if there is one.
    pub fn group(&self, object: Object) -> Option<Object> {
        self.world.heap.objects.get(object.0)?.group().map(Object)
    }

    /// Returns the members of a set or a group, in order. The list is empty for any other object.
    pub fn members(&self, set: Object) -> Vec<Object> {
        self.world.heap.objects.members(set.0).map(Object).collect()
    }

    /// Adds an object to a set, or moves it to a group. This fails if either object has been deleted, or if `set` is
    /// neither a set nor a group. Moving a group into itself causes a warning, not an error.
    pub fn add(&mut self, set: Object, member: Object) -> Result<()> {
        let (set, member) = (self.require_object(set)?, self.require_object(member)?);
        if self.world.container(set) == Container::None {
            return Err(Error::of(ErrorKind::Usage, format!("{} is no set", self.world.describe(set))));
        }
        let callbacks = self.world.add_member(set, member);
        self.run_task(Box::new(callbacks)).map(drop)
    }
}
