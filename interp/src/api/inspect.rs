//! Listing what an interpreter holds, for consoles and other tools.

use std::borrow::Cow;
use std::time::Duration;

use tscript_grammar::lossy_text;
use tscript_sim::{Definition, Meter};

use crate::runtime::{Action, Arity, Callable, Function, Subject};
use crate::{Interpreter, Location, Object, Value, wildcard};

/// A description of a function or a method.
#[derive(Clone, Debug)]
pub struct FunctionInfo {
    name: String,
    namespace: Option<String>,
    package: Option<String>,
    signature: String,
    help: String,
    section: Option<&'static str>,
    arity: Arity,
    location: Option<Location>,
}

impl FunctionInfo {
    /// Returns the function's name, without its namespace.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the function's namespace or class, if it has one.
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// Returns the package that defines the function, if there is one.
    pub fn package(&self) -> Option<&str> {
        self.package.as_deref()
    }

    /// Returns the function's full name and its parameters.
    pub fn signature(&self) -> &str {
        &self.signature
    }

    /// Returns a native function's line of help. For a script function, the text is empty.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// Returns the heading under which the library reference lists a built-in, or `None` for any other function.
    pub fn section(&self) -> Option<&str> {
        self.section
    }

    /// Returns whether the function is a built-in or was registered by the host.
    pub fn is_native(&self) -> bool {
        self.location.is_none()
    }

    /// Returns the fewest arguments that the function accepts, not counting a native method's object. For a script
    /// function, this is 0.
    pub fn min_args(&self) -> usize {
        self.arity.least
    }

    /// Returns the most arguments that the function accepts, not counting a native method's object. The result is
    /// `None` if there is no limit, as for every script function.
    pub fn max_args(&self) -> Option<usize> {
        self.arity.most
    }

    /// Returns the location of a script function's definition, or `None` for a native function.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}

/// A field of an object, or one element of an array field.
#[derive(Clone, Debug)]
pub struct FieldInfo {
    name: String,
    value: Value,
    /// The type of a built-in field.
    type_name: Option<Cow<'static, str>>,
    is_assigned: bool,
}

impl FieldInfo {
    /// Returns the field's name, in the form that [`Interpreter::field`] accepts.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the field's value.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Returns whether the field was added to this object, as opposed to being built into its class.
    pub fn is_dynamic(&self) -> bool {
        self.type_name.is_none()
    }

    /// Returns the type that the class declares for a built-in field, such as `TypeF32`, or `None` for a dynamic field.
    pub fn type_name(&self) -> Option<&str> {
        self.type_name.as_deref()
    }

    /// Returns whether the field has been written or copied, as opposed to holding its class's default. A field that
    /// the interpreter does not store as text counts as assigned unless it is empty, or is a flag that is unchanged.
    pub fn is_assigned(&self) -> bool {
        self.is_assigned
    }
}

/// A description of a package that has been defined.
#[derive(Clone, Debug)]
pub struct PackageInfo {
    name: String,
    is_active: bool,
}

impl PackageInfo {
    /// Returns the package's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns whether the package is active, so that its functions are in effect.
    pub fn is_active(&self) -> bool {
        self.is_active
    }
}

/// A description of a pending event.
#[derive(Clone, Debug)]
pub struct EventInfo {
    id: u32,
    delay: Duration,
    object: Option<Object>,
    description: String,
}

impl EventInfo {
    /// Returns the event's id, which scripts pass to `cancel`.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Returns the simulated time that remains until the event runs.
    pub fn delay(&self) -> Duration {
        self.delay
    }

    /// Returns the object whose deletion would cancel the event, if there is one.
    pub fn object(&self) -> Option<Object> {
        self.object
    }

    /// Returns a human-readable description of what the event will do.
    pub fn description(&self) -> &str {
        &self.description
    }
}

impl Interpreter {
    pub(crate) fn describe_function(&self, definition: &Definition<Function>) -> FunctionInfo {
        let namespaces = &self.world.definitions.namespaces;
        let (signature, help, section, arity, location) = match &definition.function {
            Function::Builtin(index) => {
                let builtin = &self.world.definitions.builtins[*index];
                (builtin.signature.to_owned(), builtin.help, Some(builtin.section), builtin.arity, None)
            }
            Function::Host(host) => (host.signature.clone(), &*host.help, None, host.arity, None),
            Function::Foreign(foreign) => {
                (foreign.signature.clone(), "", None, Arity::ANY, Some(foreign.location.clone()))
            }
            Function::Script(code) => (code.signature(), "", None, Arity::ANY, code.place_of_definition()),
        };
        FunctionInfo {
            name: lossy_text(definition.name.text()).into_owned(),
            namespace: namespaces.name(definition.layer.namespace).map(|name| lossy_text(name.text()).into_owned()),
            package: definition
                .layer
                .package
                .and_then(|package| namespaces.package_name(package))
                .map(|name| lossy_text(name.text()).into_owned()),
            signature,
            help: help.to_owned(),
            section,
            arity,
            location,
        }
    }

    /// Returns every function and method, including those of inactive packages.
    pub fn functions(&self) -> Vec<FunctionInfo> {
        self.world.definitions.namespaces.definitions().map(|definition| self.describe_function(definition)).collect()
    }

    /// Returns each function that was compiled from TorqueScript source, with the whole text of the file or the `eval`
    /// that defined it, as it was then. A function from a `.dso` file has no text, and is left out.
    pub fn function_scripts(&self) -> impl Iterator<Item = (FunctionInfo, &[u8])> {
        self.world.definitions.namespaces.definitions().filter_map(|definition| {
            let Function::Script(code) = &definition.function else { return None };
            Some((self.describe_function(definition), &**code.source.text()?))
        })
    }

    fn definition_named(&self, name: &str) -> Option<&Definition<Function>> {
        let Callable::Function(namespace, name) = Callable::qualified(name.into()) else { return None };
        Some(self.world.definitions.namespaces.definition(self.world.function(namespace.as_deref(), &name)?))
    }

    /// Returns the function that a call of `name` or `Space::name` would run.
    pub fn function(&self, name: &str) -> Option<FunctionInfo> {
        self.definition_named(name).map(|definition| self.describe_function(definition))
    }

    /// Returns the bytecode of the script function `name` or `Space::name`, in the format of
    /// [`disassemble`](Self::disassemble). The result is `None` if the function is native or does not exist.
    pub fn disassemble_function(&self, name: &str) -> Option<String> {
        let Function::Script(code) = &self.definition_named(name)?.function else { return None };
        Some(code.disassemble(&self.world.rules.numbers))
    }

    /// Returns whether a call of `name` or `Space::name` would find a function, without the help of a fallback.
    pub fn has_function(&self, name: &str) -> bool {
        self.definition_named(name).is_some()
    }

    /// Returns whether an object has a method of this name.
    pub fn has_method(&self, object: Object, name: &str) -> bool {
        self.world.method_named(object.0, name.as_bytes()).is_some()
    }

    /// Returns the namespaces that are searched for an object's methods, in search order.
    pub fn namespaces(&self, object: Object) -> Vec<String> {
        let chain = self
            .world
            .heap
            .objects
            .get(object.0)
            .into_iter()
            .flat_map(|object| self.world.definitions.namespaces.chain(object.namespace));
        chain
            .filter_map(|namespace| self.world.definitions.namespaces.name(namespace))
            .map(|name| lossy_text(name.text()).into_owned())
            .collect()
    }

    /// Returns an object's built-in fields, followed by its dynamic fields. The list is empty for a deleted object.
    pub fn fields(&self, object: Object) -> Vec<FieldInfo> {
        let Some(found) = self.world.heap.objects.get(object.0) else { return Vec::new() };
        let mut fields = Vec::new();
        for field in self.world.definitions.classes.fields(found.class) {
            for index in 0..field.count {
                let name = if field.count == 1 {
                    lossy_text(field.name.text()).into_owned()
                } else {
                    format!("{}[{index}]", lossy_text(field.name.text()))
                };
                let value = self.world.read_builtin(Subject::Registered(object.0), &field, index as i32);
                let value = self.host_value(value.unwrap_or_default());
                let is_assigned = field.is_written(found, index as i32).unwrap_or(!value.is_empty());
                fields.push(FieldInfo { name, value, type_name: Some(field.type_name.clone()), is_assigned });
            }
        }
        fields.extend(self.dynamic_fields(object));
        fields
    }

    /// Returns an object's dynamic fields one at a time, so that the caller can stop before their names outgrow its
    /// memory. A deleted object has none.
    pub fn dynamic_fields(&self, object: Object) -> impl Iterator<Item = FieldInfo> {
        let fields = self.world.heap.objects.get(object.0).into_iter();
        fields.flat_map(|object| object.fields.iter(self.world.meter())).map(|(key, value)| FieldInfo {
            name: lossy_text(&key.to_bytes()).into_owned(),
            value: self.host_value(value.clone()),
            type_name: None,
            is_assigned: true,
        })
    }

    /// Returns where a script last declared an object. The line is 0 for a declaration in an `eval`. The result is
    /// `None` if no file declared the object, or if the object has been deleted.
    pub fn declaration(&self, object: Object) -> Option<Location> {
        let site = self.world.heap.objects.get(object.0)?.site.as_ref()?;
        Some(Location { file: site.file.clone(), line: site.line, excerpt: None })
    }

    /// Returns the name of every native class.
    pub fn classes(&self) -> Vec<String> {
        self.world.definitions.classes.iter().map(|class| lossy_text(class.name.text()).into_owned()).collect()
    }

    /// Returns the class from which a native class derives, unless that class is the root or does not exist.
    pub fn parent_class(&self, class: &str) -> Option<String> {
        let classes = &self.world.definitions.classes;
        let parent = classes[self.world.class_named(class.as_bytes())?].parent?;
        Some(lossy_text(classes[parent].name.text()).into_owned())
    }

    /// Returns every object, sorted by id.
    pub fn objects(&self) -> Vec<Object> {
        let mut objects: Vec<_> = self.world.heap.objects.iter().map(|object| Object(object.id())).collect();
        objects.sort_unstable();
        objects
    }

    /// Returns the name of every global that is set or bound. Each name includes its `$`.
    pub fn globals(&self) -> Vec<String> {
        self.world.heap.global_keys().map(|key| lossy_text(&key.to_bytes()).into_owned()).collect()
    }

    /// Returns the name and the value of each global whose name, with the `$`, matches a pattern as in
    /// `deleteVariables`: `*` matches any text, `?` matches one byte, and letter case is ignored.
    pub fn globals_matching(&self, pattern: &str) -> Vec<(String, Value)> {
        // The host's own query is not charged to the scripts.
        let meter = Meter::default();
        let names = self.world.heap.global_keys().map(|key| key.to_bytes());
        let matching = names.filter(|name| wildcard::is_match(pattern.as_bytes(), name, &meter).unwrap_or(false));
        let value = |name: &[u8]| self.host_value(self.world.global(name).ok().flatten().unwrap_or_default());
        matching.map(|name| (lossy_text(&name).into_owned(), value(&name))).collect()
    }

    /// Returns the active packages in the order of their activation, followed by the inactive ones.
    pub fn packages(&self) -> Vec<PackageInfo> {
        let namespaces = &self.world.definitions.namespaces;
        let inactive = namespaces.defined_packages().filter(|name| !namespaces.is_active(name));
        let all = namespaces.active_packages().chain(inactive);
        all.map(|name| PackageInfo {
            name: lossy_text(name.text()).into_owned(),
            is_active: namespaces.is_active(name),
        })
        .collect()
    }

    /// Returns the pending events, in the order in which they will run.
    pub fn events(&self) -> Vec<EventInfo> {
        self.pending_events().collect()
    }

    /// Returns the same events one at a time, so that the caller need not hold the descriptions of all.
    pub fn pending_events(&self) -> impl ExactSizeIterator<Item = EventInfo> {
        let world = &self.world;
        let describe = move |(id, event): (tscript_sim::EventId, &tscript_sim::Event<Action>)| {
            let description = match &event.action {
                Action::Function(name, arguments, _) | Action::Method(name, arguments, _) => {
                    let owner = event.owner.filter(|_| matches!(event.action, Action::Method(..)));
                    self.describe_call(owner.map(Object), name, arguments)
                }
                Action::Native(_) => "a timer".into(),
                Action::Task(_) => "a job of the host's".into(),
            };
            EventInfo {
                id: id.0,
                delay: Duration::from_millis(event.due.saturating_sub(world.scheduler.time)),
                object: event.owner.map(Object),
                description,
            }
        };
        world.scheduler.events.list(&world.heap.objects).into_iter().map(describe)
    }

    /// Spells a call as a script would. Any number of events can share a long text, so a long call is cut short.
    fn describe_call(&self, object: Option<Object>, name: &[u8], arguments: &[tscript_sim::Value]) -> String {
        const MAX_BYTES: usize = 10_000;
        let mut call = object.map_or(String::new(), |object| format!("{object}."));
        call += &lossy_text(&name[..name.len().min(MAX_BYTES)]);
        call.push('(');
        for (at, argument) in arguments.iter().enumerate() {
            let argument = self.host_value(argument.clone());
            call += if at == 0 { "" } else { ", " };
            if call.len() + argument.as_bytes().len() > MAX_BYTES {
                return call + "...)";
            }
            call += &format!("{argument:?}");
        }
        call + ")"
    }
}
