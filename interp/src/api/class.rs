//! Native classes that the host defines.

use std::marker::PhantomData;
use std::rc::Rc;

use tscript_engines::Linking;
use tscript_sim::{ClassId, Value as Raw};

use super::convert::read;
use super::data::{data_to_change, lacks_data, read_data};
use super::function::parse_signature;
use crate::runtime::{Converter, Hook, HostData, HostField, Receiver, Storage, World, catch_panic};
use crate::vm::{hook_closure, host_closure};
use crate::{
    DiagnosticKind, Error, ErrorKind, FieldWrite, FromValue, Interpreter, NativeMethod, Object, Result, Value,
};

/// A change that a method of [`Class`] has queued, to be applied once the class exists.
type Change = Box<dyn FnOnce(&mut Interpreter, ClassId) -> Result<()>>;

/// The definition of a native class, for [`Interpreter::register_class`].
///
/// Each object of the class holds a `T`, which is its *data*, in addition to the data of its base classes. Scripts can
/// add methods to the class, and can override its methods in packages.
///
/// ```
/// use tscript::{Class, Interpreter};
///
/// #[derive(Default)]
/// struct Door {
///     angle: f32,
/// }
///
/// let mut vm = Interpreter::new();
/// vm.register_class(
///     Class::new("Door", Door::default)
///         .field("angle", |door| door.angle, |door, angle| door.angle = angle)
///         .method("push(degrees)", "Swings it.", |door: &mut Door, degrees: f32| door.angle += degrees),
/// )?;
/// vm.eval("new Door(Gate) { angle = 10; }; Gate.push(35);")?;
/// let gate = vm.find("Gate").unwrap();
/// assert_eq!(vm.data::<Door>(gate).unwrap().angle, 45.0);
/// # Ok::<(), tscript::Error>(())
/// ```
#[must_use]
pub struct Class<T = ()> {
    name: String,
    parent: String,
    changes: Vec<Change>,
    /// The first error in the definition. It is found early so that a failed registration changes nothing.
    error: Option<Error>,
    is_stub: bool,
    data: PhantomData<T>,
}

impl Class {
    /// Defines a class whose objects hold no data of their own.
    pub fn plain(name: &str) -> Class {
        Class::inheriting(name)
    }

    /// Defines a plain class that has not been written yet, as a [`Stub`](crate::Stub) is for a function. Registering
    /// it does nothing if the class exists, or if there is a [fallback](Interpreter::on_unknown_class).
    pub fn stub(name: &str) -> Class {
        Class { is_stub: true, ..Class::plain(name) }
    }
}

impl<T: 'static> Class<T> {
    /// Defines a class whose objects each start with the data that `make` returns. That data replaces any `T` that a
    /// base class would create.
    pub fn new(name: &str, make: impl Fn() -> T + 'static) -> Class<T> {
        Class::inheriting(name)
            .with_change(|world, class| world.definitions.classes[class].attach_data(move || HostData(make())))
    }

    /// Defines a class whose fields and methods use the `T` that a base class creates, or that the host supplies with
    /// [`NewObject::data`](crate::NewObject::data). On an object that has no `T`, the fields read as empty and ignore
    /// writes, and the methods do not run. A write, a call or a script's `%object.field` causes a warning.
    pub fn inheriting(name: &str) -> Class<T> {
        Class {
            name: name.to_owned(),
            parent: "SimObject".into(),
            changes: Vec::new(),
            error: None,
            is_stub: false,
            data: PhantomData,
        }
    }

    fn with_change(mut self, change: impl FnOnce(&mut World, ClassId) + 'static) -> Class<T> {
        self.changes.push(Box::new(|vm, class| {
            change(&mut vm.world, class);
            Ok(())
        }));
        self
    }

    /// Sets the parent class, such as `SimGroup` or `SimDataBlock`. The default is `SimObject`.
    pub fn parent(self, parent: &str) -> Class<T> {
        Class { parent: parent.to_owned(), ..self }
    }

    /// Adds a field that is stored in the object's data, and that scripts access through `get` and `set`. It takes the
    /// place of any [stored field](Self::stored_field) of the same name, in subclasses too. A field that no script
    /// could reach, because its name has brackets or it has no elements, causes a warning.
    pub fn field<V: FromValue + Into<Value>>(
        self,
        name: &str,
        get: impl Fn(&T) -> V + 'static,
        set: impl Fn(&mut T, V) + 'static,
    ) -> Class<T> {
        self.array_field(name, 1, move |data, _| get(data), move |data, _, value| set(data, value))
    }

    /// Adds an array field of `count` elements. The index that the closures receive is always less than `count`.
    pub fn array_field<V: FromValue + Into<Value>>(
        self,
        name: &str,
        count: u32,
        get: impl Fn(&T, usize) -> V + 'static,
        set: impl Fn(&mut T, usize, V) + 'static,
    ) -> Class<T> {
        let member = format!("field `{name}`");
        let read_member = member.clone();
        let field = HostField {
            get: Box::new(move |world, subject, index| match read_data(world, subject, |data| get(data, index)) {
                Some(value) => Ok(value.into().into_raw()),
                None => Err(lacks_data::<T>(world, subject, &read_member)),
            }),
            set: Box::new(move |world, subject, index, value| {
                let value = read(value, world).ok_or(V::EXPECTED)?;
                if let Some(data) = data_to_change(world, subject, &member) {
                    set(data, index, value);
                }
                Ok(())
            }),
        };
        let (name, class_name) = (name.to_owned(), self.name.clone());
        self.with_change(move |world, class| {
            if name.is_empty() || name.contains(['[', ']']) || count == 0 {
                let cause = "it needs a name without brackets, and at least one element";
                world.warn(
                    DiagnosticKind::Object,
                    format!("no script can use the field `{name}` of `{class_name}`: {cause}"),
                );
            }
            world.add_field(class, &name, V::TYPE_NAME, count, Storage::Host(field));
        })
    }

    /// Adds a built-in field of `count` elements that the interpreter stores as text.
    ///
    /// `type_name` is what `getFieldType` returns, and a field of type `TypeBool` reads as 0 or 1. An inherited field
    /// that is not stored as text, such as `name` or one that [`field`](Self::field) added, is left unchanged.
    pub fn stored_field(self, name: &str, type_name: &str, count: u32, default: &str) -> Class<T> {
        let (name, type_name, default) = (name.to_owned(), type_name.to_owned(), Raw::from(default));
        self.with_change(move |world, class| {
            let inherited =
                world.heap.names.get(name.as_bytes()).and_then(|name| world.definitions.classes.field(class, name));
            if inherited.is_none_or(|field| matches!(field.storage, Storage::Text(_))) {
                world.add_field(class, &name, type_name, count, Storage::Text(default));
            }
        })
    }

    /// Gives a type to a [stored field](Self::stored_field) that the class declares or inherits. `convert` runs for
    /// each write, also in a declaration, and returns the value to store. Any other kind of field is left unchanged.
    ///
    /// ```
    /// use tscript::{Class, FieldWrite, Interpreter};
    ///
    /// let mut vm = Interpreter::new();
    /// let lamp = Class::plain("Lamp").stored_field("watts", "TypeS32", 1, "40");
    /// vm.register_class(lamp.convert_field("watts", |write: &FieldWrite| Ok(write.value().as_i32().min(100).into())))?;
    /// assert_eq!(vm.eval("return new Lamp() { watts = 250.5; }.watts;")?, "100");
    /// # Ok::<(), tscript::Error>(())
    /// ```
    pub fn convert_field(self, name: &str, convert: impl Fn(&FieldWrite) -> Result<Value> + 'static) -> Class<T> {
        let name = name.to_owned();
        let converter: Converter =
            Rc::new(move |world, old, value| convert(&FieldWrite { world, old, value }).map(Value::into_raw));
        self.with_change(move |world, class| world.set_converter(class, &name, converter))
    }

    /// Adds a hook that runs after a script or the host has written a built-in field of an existing object, even with
    /// the value that it had. The fields in the declaration of a new object run no hook. The hook of `parentGroup`
    /// runs whenever the object joins a group, in any dialect.
    pub fn on_field_set(self, name: &str, hook: impl Fn(&mut Interpreter, Object) -> Result<()> + 'static) -> Class<T> {
        let name = name.to_owned();
        self.with_change(move |world, class| {
            let name = world.definitions.intern(&mut world.heap.names, &name);
            world.definitions.classes[class].field_hooks.push((name, host_hook(hook)));
        })
    }

    /// Removes a built-in field that the class would inherit. Scripts can still set it as a dynamic field.
    pub fn without_field(self, name: &str) -> Class<T> {
        let name = name.to_owned();
        self.with_change(move |world, class| world.add_field(class, &name, "", 0, Storage::Withdrawn))
    }

    /// Adds a method that acts on the object's data. `signature` has the form `name(first, second)`. For a method that
    /// needs the interpreter, use [`Interpreter::register_method`] instead.
    pub fn method<M, F: NativeMethod<T, M>>(mut self, signature: &str, help: &str, body: F) -> Class<T> {
        let (signature, help) = (format!("{}::{signature}", self.name), help.to_owned());
        self.error = self.error.or(parse_signature(&signature).err());
        let body = host_closure(move |vm, call| body.call(vm, call));
        self.changes.push(Box::new(move |vm, class| {
            vm.define_native(&signature, &help, F::ARITY, Receiver::OfClass(class), body)
        }));
        self
    }

    /// Adds a hook that runs once a new object has its fields and its id, before the script's `onAdd`.
    pub fn on_add(self, hook: impl Fn(&mut Interpreter, Object) -> Result<()> + 'static) -> Class<T> {
        self.with_change(|world, class| world.definitions.classes[class].add_hooks.push(host_hook(hook)))
    }

    /// Adds a hook like that of [`on_add`](Self::on_add), which may refuse the new object by returning false. The
    /// object is then destroyed without further hooks or callbacks, `new` gives 0, and [`Interpreter::create`] fails.
    pub fn admit(self, hook: impl Fn(&mut Interpreter, Object) -> Result<bool> + 'static) -> Class<T> {
        self.on_add(move |vm, object| {
            if !hook(vm, object)? {
                vm.world.refuse_object(object.0);
            }
            Ok(())
        })
    }

    /// Adds a hook that runs when an object is deleted, after the script's `onRemove`.
    pub fn on_remove(self, hook: impl Fn(&mut Interpreter, Object) -> Result<()> + 'static) -> Class<T> {
        self.with_change(|world, class| world.definitions.classes[class].remove_hooks.push(host_hook(hook)))
    }

    /// Makes the class's objects call the script's `onAdd` and `onRemove`, in every dialect.
    pub fn script_callbacks(self) -> Class<T> {
        self.with_change(|world, class| world.definitions.classes[class].has_callbacks = true)
    }

    /// Makes each object's name, `class` and `superClass` act as namespaces for its methods, in every dialect.
    pub fn script_namespaces(self) -> Class<T> {
        self.with_change(|world, class| {
            world.link_script_classes(class);
            world.definitions.classes[class].linking = Some(Linking::Live);
        })
    }
}

pub(super) fn host_hook(hook: impl Fn(&mut Interpreter, Object) -> Result<()> + 'static) -> Hook {
    hook_closure(move |vm, id| hook(vm, Object(id)))
}

impl Interpreter {
    /// Registers a class. This fails if the name is taken, if the parent class does not exist, if a method's signature
    /// is invalid, or if there are already 65,536 classes. The [fallback](Self::on_unknown_class) may supply the
    /// parent.
    pub fn register_class<T>(&mut self, class: Class<T>) -> Result<()> {
        class.error.map_or(Ok(()), Err)?;
        if class.is_stub && (self.has_class(&class.name) || self.fallbacks.class.is_some()) {
            return Ok(());
        }
        let parent = self.class_to_build_on(&class.parent)?;
        let parent = parent.ok_or_else(|| {
            Error::of(
                ErrorKind::NotFound,
                format!("there is no class `{}` for `{}` to derive from", class.parent, class.name),
            )
        })?;
        let id = self.world.add_class(&class.name, Some(parent))?;
        class.changes.into_iter().try_for_each(|change| change(self, id))
    }

    /// Adds data, fields, methods and hooks to an existing class, and thus to the classes that derive from it. The
    /// class keeps its parent. An object that exists already gets the new data only when one of the new fields is
    /// written or one of the new methods is called, or from [`set_data`](Self::set_data).
    ///
    /// This fails if the class does not exist and the [fallback](Self::on_unknown_class) does not register it, or if a
    /// method's signature is invalid. In the second case, whatever was listed before that method is still added.
    pub fn extend_class<T>(&mut self, class: Class<T>) -> Result<()> {
        let id = self.class_to_build_on(&class.name)?;
        let id = id.ok_or_else(|| Error::of(ErrorKind::NotFound, format!("there is no class `{}`", class.name)))?;
        let before = self.world.definitions.classes[id].clone();
        let outcome = class.changes.into_iter().try_for_each(|change| change(self, id));
        self.world.definitions.classes.propagate_to_subclasses(id, &before);
        self.world.definitions.classes[id].is_extended = true;
        outcome
    }

    /// Finds a class to derive from or to extend, through the fallback if necessary. The fallback is out of reach while
    /// it runs, so that one which names a missing class itself does not call itself without end.
    fn class_to_build_on(&mut self, name: &str) -> Result<Option<ClassId>> {
        if let Some(fallback) = (!self.has_class(name)).then(|| self.fallbacks.class.take()).flatten() {
            let outcome = catch_panic(|| fallback(self, name));
            self.fallbacks.class.get_or_insert(fallback);
            outcome?;
        }
        Ok(self.world.class_named(name.as_bytes()))
    }

    /// Returns whether [`extend_class`](Self::extend_class) has been called for this very class.
    pub fn is_class_extended(&self, name: &str) -> bool {
        self.world.class_named(name.as_bytes()).is_some_and(|class| self.world.definitions.classes[class].is_extended)
    }

    /// Returns whether a native class exists.
    pub fn has_class(&self, name: &str) -> bool {
        self.world.class_named(name.as_bytes()).is_some()
    }

    /// Sets the fallback that runs when a declaration, [`create`](Self::create), [`extend_class`](Self::extend_class)
    /// or the parent of a new class names a class that does not exist. If the fallback registers that class, it is
    /// used.
    pub fn on_unknown_class(&mut self, fallback: impl Fn(&mut Interpreter, &str) -> Result<()> + 'static) {
        self.fallbacks.class = Some(Rc::new(fallback));
    }
}
