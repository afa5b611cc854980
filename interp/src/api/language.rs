//! What the code of a second script [`Language`](crate::Language) needs in order to do what TorqueScript does.

use std::rc::Rc;

use tscript_grammar::ast::ObjectKeyword;
use tscript_grammar::lossy_text;
use tscript_sim::{Layer, NamespaceId, Site};

use super::closures::finish;
use super::function::parse_signature;
use crate::runtime::{Callable, ForeignFunction, Function, Registration, Step, Subject, call_once, split_element};
use crate::vm::host_closure;
use crate::{Error, ErrorKind, Feature, Interpreter, Location, Object, Result, Value};

/// An estimate of the memory that a foreign function takes in the interpreter, apart from its name.
const FUNCTION_BYTES: usize = 256;

/// The keyword of a [`Declaration`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeclarationKind {
    /// `new`, which creates an object.
    #[default]
    New,
    /// `singleton`, which changes the object of that name if there is one.
    Singleton,
    /// `datablock`, which is like `singleton` for a class of datablock.
    Datablock,
}

/// The declaration of an object, as in `datablock Class(Name : Source) { field = value; }`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Declaration {
    /// The keyword.
    pub kind: DeclarationKind,
    /// The native class.
    pub class: String,
    /// The object's name, which may be empty.
    pub name: String,
    /// The name of the object whose fields are copied first, which may be empty.
    pub source: String,
    /// The fields, in the order in which they are set. An array element is named as in `slot[2]`.
    pub fields: Vec<(String, Value)>,
}

impl Interpreter {
    /// Declares an object as a script does, at the running script's location. If the engine refuses the object, there
    /// is a warning and the result is `None`. This fails if the class does not exist.
    pub fn declare_object(&mut self, declaration: Declaration) -> Result<Option<Object>> {
        self.require_feature(Feature::Objects)?;
        let Declaration { kind, class, name, source, fields } = declaration;
        let found = self.class_or_fallback(class.as_bytes())?;
        let class = found.ok_or_else(|| Error::of(ErrorKind::NotFound, format!("there is no class `{class}`")))?;
        let keyword = match kind {
            DeclarationKind::New => ObjectKeyword::New,
            DeclarationKind::Singleton => ObjectKeyword::Singleton,
            DeclarationKind::Datablock => ObjectKeyword::Datablock,
        };
        let (name, source) = (self.world.object_name(name.as_bytes())?, self.world.object_name(source.as_bytes())?);
        let outer = self.world.calls.declared.len();
        if !self.begin_declaration(keyword, class, name, source.as_ref())? {
            return Ok(None);
        }
        let registration = self.fill_declaration(fields).inspect_err(|_| self.world.calls.declared.truncate(outer))?;
        let id = registration.id();
        self.run_task(Box::new(registration))?;
        Ok((self.world.calls.refused != Some(id)).then_some(Object(id)))
    }

    /// Sets the site and the fields of the object that is being declared, and registers it.
    fn fill_declaration(&mut self, fields: Vec<(String, Value)>) -> Result<Registration> {
        let subject = self.world.calls.declared.last().map_or(Subject::New, |declared| declared.subject());
        let site = self.world.calls.location().map(|Location { file, line, .. }| Rc::new(Site { file, line }));
        if let Some(object) = self.world.subject_mut(subject) {
            object.site = site;
        }
        for (name, value) in fields {
            let (name, index) = split_element(name.as_bytes());
            self.world.set_field(subject, name, index, &value.into_raw())?;
        }
        self.world.close_declaration(None)
    }

    /// Defines the function `name` or `Space::name` for the foreign code that is running, inside a package if one is
    /// named. It counts as a script function that was defined at `location`. `body` receives the arguments as a script
    /// function does, so the object of a method comes first.
    pub fn define_foreign_function(
        &mut self,
        name: &str,
        package: Option<&str>,
        location: Location,
        body: impl Fn(&mut Interpreter, Vec<Value>) -> Result<Value> + 'static,
    ) -> Result<()> {
        self.require_feature(Feature::Functions)?;
        let running = self.world.calls.foreign.calls.last();
        let language = running.ok_or_else(|| Error::of(ErrorKind::Usage, "no foreign code is running"))?.language;
        let (parts, signature) = (parse_signature(name)?, format!("{name}(...)"));
        let world = &mut self.world;
        world.check_room_for_name(name.len() + package.map_or(0, str::len))?;
        world.meter().charge_memory(FUNCTION_BYTES + 2 * name.len() + package.map_or(0, str::len));
        let (names, namespaces) = (&mut world.heap.names, &mut world.definitions.namespaces);
        let layer = Layer {
            namespace: parts
                .namespace
                .map_or(NamespaceId::GLOBAL, |own| namespaces.open(&names.intern(own.as_bytes()))),
            package: package.map(|package| namespaces.define_package(&names.intern(package.as_bytes()))),
        };
        let bare = names.intern(parts.name.as_bytes());
        if world.refuses_definition(layer, &bare, || name.to_owned()) {
            return Ok(());
        }
        let body = host_closure(move |vm, call| {
            let arguments = call.arguments(vm).iter().map(|argument| vm.read_argument(argument)).collect();
            finish(body(vm, arguments), vm, call)
        });
        let function = ForeignFunction { language, layer, name: bare.clone(), signature, location, body };
        world.definitions.namespaces.define(layer, &bare, Function::Foreign(Rc::new(function)));
        Ok(())
    }

    /// Calls a function as `Parent::name` does, from the innermost foreign function that is running.
    pub fn call_parent(&mut self, name: &str, args: Vec<Value>) -> Result<Value> {
        let world = &self.world;
        let running = world.calls.foreign.calls.last().and_then(|call| Some((call.function.as_ref()?, call.this)));
        let (function, this) = running.ok_or_else(|| {
            Error::of(ErrorKind::Usage, format!("`Parent::{name}` is called outside of a script function"))
        })?;
        let below = |name| world.definitions.namespaces.find_below(function.layer, name);
        let parent = world.heap.names.get(name.as_bytes()).and_then(below).ok_or_else(|| {
            let message = format!("there is no function `Parent::{name}` for `{}`", lossy_text(function.name.text()));
            Error::of(ErrorKind::NotFound, message)
        })?;
        let step = Step::Call(Callable::Known(parent, this), args.into_iter().map(Value::into_raw).collect());
        self.run_task(Box::new(call_once(step))).map(|result| self.host_value(result))
    }

    /// Fails with [`ErrorKind::Forbidden`] if the policy forbids a feature.
    pub fn require_feature(&self, feature: Feature) -> Result<()> {
        self.world.host.policy.require(feature)
    }

    /// Returns whether a class, or a namespace that has functions or links, has this name.
    pub fn has_namespace(&self, name: &str) -> bool {
        self.world.heap.names.get(name.as_bytes()).is_some_and(|name| name.namespace().is_some())
    }

    /// Returns the type that an object's class declares for a field, such as `TypeBool`, or `None` for a dynamic field.
    pub fn field_type(&self, object: Object, name: &str) -> Option<&str> {
        let (world, (name, _)) = (&self.world, split_element(name.as_bytes()));
        let field =
            world.definitions.classes.field(world.heap.objects.get(object.0)?.class, world.heap.names.get(name)?)?;
        Some(&field.type_name)
    }

    /// Returns a value as this interpreter's scripts see it, so that a number has the precision of its engine.
    pub fn value(&self, value: impl Into<Value>) -> Value {
        self.host_value(value.into().into_raw())
    }

    /// Gives an error the running script's location and backtrace, where it lacks them. Foreign code calls this before
    /// its own frames are unwound.
    pub fn locate(&self, mut error: Error) -> Error {
        let (calls, diagnostic) = (&self.world.calls, error.diagnostic_mut());
        if let Some((source, span)) = diagnostic.location.as_ref().and_then(|location| calls.foreign.place_of(location))
        {
            diagnostic.location = Some(source.excerpt(span));
        }
        calls.locate(diagnostic);
        error
    }
}
