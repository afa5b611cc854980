//! The host's classes.

use std::marker::PhantomData;
use std::rc::Rc;

use tscript_sim::{ClassId, Value as Raw};

use crate::runtime::{Hook, Receiver};
use crate::runtime::{HostField, Storage, Subject, World};
use crate::vm::{HostFailure, host_closure};
use crate::{Error, ErrorKind, FromValue, Interpreter, NativeMethod, Object, Result, Value};

/// What a method of [`Class`] does to the class once it exists.
type Addition = Box<dyn FnOnce(&mut Interpreter, ClassId) -> Result<()>>;

/// A native class, for [`Interpreter::register_class`]. Each of its objects carries a `T`, beside
/// the data of its base classes. Scripts can add methods to it, and override them in packages.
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
    additions: Vec<Addition>,
    /// Why it cannot be registered, found before anything is changed.
    fault: Option<Error>,
    data: PhantomData<T>,
}

impl Class {
    /// A class whose objects carry no data of their own.
    pub fn plain(name: &str) -> Class {
        Class::inheriting(name)
    }
}

impl<T: 'static> Class<T> {
    /// A class whose objects start with what `make` gives, even if a base class makes a `T` too.
    pub fn new(name: &str, make: impl Fn() -> T + 'static) -> Class<T> {
        Class::inheriting(name).with(|world, class| world.definitions.classes[class].carry(make))
    }

    /// A class whose fields and methods use the `T` that a base class makes, or that the host hands
    /// over with [`NewObject::data`](crate::NewObject::data). On an object with none they do nothing.
    pub fn inheriting(name: &str) -> Class<T> {
        Class {
            name: name.to_owned(),
            parent: "SimObject".into(),
            additions: Vec::new(),
            fault: None,
            data: PhantomData,
        }
    }

    fn with(mut self, change: impl FnOnce(&mut World, ClassId) + 'static) -> Class<T> {
        self.additions.push(Box::new(|vm, class| {
            change(&mut vm.world, class);
            Ok(())
        }));
        self
    }

    /// Derives it from a class other than SimObject, such as SimGroup or SimDataBlock.
    pub fn parent(self, parent: &str) -> Class<T> {
        Class { parent: parent.to_owned(), ..self }
    }

    /// Adds a field that the data keeps.
    pub fn field<V: FromValue + Into<Value>>(
        self,
        name: &str,
        get: impl Fn(&T) -> V + 'static,
        set: impl Fn(&mut T, V) + 'static,
    ) -> Class<T> {
        self.array_field(name, 1, move |data, _| get(data), move |data, _, value| set(data, value))
    }

    /// Adds a field of `count` elements. The index that the closures get is below that.
    pub fn array_field<V: FromValue + Into<Value>>(
        self,
        name: &str,
        count: u32,
        get: impl Fn(&T, usize) -> V + 'static,
        set: impl Fn(&mut T, usize, V) + 'static,
    ) -> Class<T> {
        let field = HostField {
            get: Box::new(move |object, index| {
                object.data().map_or(Raw::EMPTY, |data| get(data, index).into().into_raw())
            }),
            set: Box::new(move |world, subject: Subject, index, value| {
                let value = V::read(value, world).ok_or(V::EXPECTED)?;
                if let Some(data) = world.subject_mut(subject).and_then(|object| object.data_mut()) {
                    set(data, index, value);
                }
                Ok(())
            }),
        };
        let name = name.to_owned();
        self.with(move |world, class| world.add_field(class, &name, V::TYPE_NAME, count, Storage::Host(field)))
    }

    /// Adds a built-in field that the interpreter keeps as text. `type_name` is what
    /// `getFieldType` gives; a `TypeBool` reads as 0 or 1. An inherited field that the interpreter
    /// acts on, such as `name`, stays as it is.
    pub fn stored_field(self, name: &str, type_name: &str, count: u32, default: &str) -> Class<T> {
        let (name, type_name, default) = (name.to_owned(), type_name.to_owned(), Raw::from(default));
        self.with(move |world, class| {
            let inherited =
                world.heap.names.get(name.as_bytes()).and_then(|name| world.definitions.classes.field(class, name));
            if inherited.is_none_or(|field| matches!(field.storage, Storage::Text(_))) {
                world.add_field(class, &name, type_name, count, Storage::Text(default));
            }
        })
    }

    /// Takes away a built-in field that it would inherit. Scripts can still set it, as a dynamic one.
    pub fn without_field(self, name: &str) -> Class<T> {
        let name = name.to_owned();
        self.with(move |world, class| world.add_field(class, &name, "", 0, Storage::Withdrawn))
    }

    /// Adds a method that acts on the data. `signature` is `name(first, second)`. One that needs
    /// the interpreter goes through [`Interpreter::register_method`] instead.
    pub fn method<M, F: NativeMethod<T, M>>(mut self, signature: &str, help: &str, body: F) -> Class<T> {
        let (signature, help) = (format!("{}::{signature}", self.name), help.to_owned());
        self.fault = self.fault.or(super::function::checked(&signature).err());
        let body = host_closure(move |vm, this, arguments| body.call(vm, this, arguments));
        self.additions.push(Box::new(move |vm, class| {
            vm.define_native(&signature, &help, F::ARITY, Receiver::OfClass(class), body)
        }));
        self
    }

    /// Runs when an object has its fields and its id, before the script's `onAdd`.
    pub fn on_add(self, hook: impl Fn(&mut Interpreter, Object) -> Result<()> + 'static) -> Class<T> {
        self.with(|world, class| world.definitions.classes[class].add_hooks.push(host_hook(hook)))
    }

    /// Runs when an object is deleted, after the script's `onRemove`.
    pub fn on_remove(self, hook: impl Fn(&mut Interpreter, Object) -> Result<()> + 'static) -> Class<T> {
        self.with(|world, class| world.definitions.classes[class].remove_hooks.push(host_hook(hook)))
    }

    /// Has its objects call the script's `onAdd` and `onRemove`, in every dialect.
    pub fn script_callbacks(self) -> Class<T> {
        self.with(|world, class| world.definitions.classes[class].has_callbacks = true)
    }

    /// Has an object's name, `class` and `superClass` be its namespaces, in every dialect.
    pub fn script_namespaces(self) -> Class<T> {
        self.with(|world, class| {
            world.link_script_classes(class);
            world.definitions.classes[class].linking = Some(tscript_engines::Linking::Live);
        })
    }
}

fn host_hook(hook: impl Fn(&mut Interpreter, Object) -> Result<()> + 'static) -> Hook {
    Hook::Host(host_closure(move |vm, this, _| {
        this.map_or(Ok(()), |id| hook(vm, Object(id))).map_err(HostFailure::Error)?;
        Ok(Raw::EMPTY)
    }))
}

impl Interpreter {
    /// Adds a class. It fails if the name is taken, the parent does not exist, or a signature is wrong.
    pub fn register_class<T>(&mut self, class: Class<T>) -> Result<()> {
        class.fault.map_or(Ok(()), Err)?;
        let parent = self.world.class_named(class.parent.as_bytes());
        let parent = parent.ok_or_else(|| {
            Error::of(
                ErrorKind::NotFound,
                format!("there is no class `{}` for `{}` to derive from", class.parent, class.name),
            )
        })?;
        let id = self.world.add_class(&class.name, Some(parent))?;
        class.additions.into_iter().try_for_each(|add| add(self, id))
    }

    /// Adds data, fields, methods and hooks to a class that exists, and so to those that derive
    /// from it. Its parent stays, and objects that were made before get no data.
    pub fn extend_class<T>(&mut self, class: Class<T>) -> Result<()> {
        let id = self.world.class_named(class.name.as_bytes());
        let id = id.ok_or_else(|| Error::of(ErrorKind::NotFound, format!("there is no class `{}`", class.name)))?;
        let before = self.world.definitions.classes[id].clone();
        let added = class.additions.into_iter().try_for_each(|add| add(self, id));
        self.world.definitions.classes.hand_down(id, &before);
        added
    }

    /// Whether a native class exists.
    pub fn has_class(&self, name: &str) -> bool {
        self.world.class_named(name.as_bytes()).is_some()
    }

    /// Runs when a declaration names a class that does not exist. It may register one.
    pub fn on_unknown_class(&mut self, fallback: impl Fn(&mut Interpreter, &str) -> Result<()> + 'static) {
        self.fallbacks.class = Some(Rc::new(fallback));
    }
}
