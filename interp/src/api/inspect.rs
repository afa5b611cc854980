//! Lists of what an interpreter holds, for consoles and tools.

use std::time::Duration;

use tscript_grammar::lossy_text;
use tscript_sim::Definition;

use crate::runtime::{Action, Function, Subject};
use crate::runtime::{Arity, Callable};
use crate::{Interpreter, Location, Object, Value};

/// A function or a method.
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
    /// Its name, without the namespace.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its namespace or class.
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// The package that defines it.
    pub fn package(&self) -> Option<&str> {
        self.package.as_deref()
    }

    /// Its full name and its parameters.
    pub fn signature(&self) -> &str {
        &self.signature
    }

    /// A native's line of help.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// A built-in's heading in the library reference.
    pub fn section(&self) -> Option<&str> {
        self.section
    }

    /// Whether it is a built-in or the host's.
    pub fn is_native(&self) -> bool {
        self.location.is_none()
    }

    /// The fewest arguments that it takes, without a native method's object.
    pub fn min_args(&self) -> usize {
        self.arity.least
    }

    /// The most arguments that it takes, if there is a limit.
    pub fn max_args(&self) -> Option<usize> {
        self.arity.most
    }

    /// Where a script defined it.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}

/// A field of an object, or one element of it.
#[derive(Clone, Debug)]
pub struct FieldInfo {
    name: String,
    value: Value,
    is_dynamic: bool,
}

impl FieldInfo {
    /// Its name, as [`Interpreter::field`] takes it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Whether a script added it; otherwise its class has it.
    pub fn is_dynamic(&self) -> bool {
        self.is_dynamic
    }
}

/// A package that is defined.
#[derive(Clone, Debug)]
pub struct PackageInfo {
    name: String,
    is_active: bool,
}

impl PackageInfo {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its functions are in effect.
    pub fn is_active(&self) -> bool {
        self.is_active
    }
}

/// An event that is pending.
#[derive(Clone, Debug)]
pub struct EventInfo {
    id: u32,
    delay: Duration,
    object: Option<Object>,
    description: String,
}

impl EventInfo {
    /// The number that `cancel` takes.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// How long it is until it runs.
    pub fn delay(&self) -> Duration {
        self.delay
    }

    /// The object whose deletion would cancel it.
    pub fn object(&self) -> Option<Object> {
        self.object
    }

    /// The call that it will make, for people to read.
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

    /// Every function and method, those of packages that are not active included.
    pub fn functions(&self) -> Vec<FunctionInfo> {
        self.world.definitions.namespaces.definitions().map(|definition| self.describe_function(definition)).collect()
    }

    fn definition_named(&self, name: &str) -> Option<&Definition<Function>> {
        let Callable::Function(namespace, name) = Callable::qualified(name.into()) else { return None };
        Some(self.world.definitions.namespaces.definition(self.world.function(namespace.as_deref(), &name)?))
    }

    /// What a call of `name` or `Space::name` would run.
    pub fn function(&self, name: &str) -> Option<FunctionInfo> {
        self.definition_named(name).map(|definition| self.describe_function(definition))
    }

    /// The bytecode of the script function `name` or `Space::name`, as
    /// [`disassemble`](Self::disassemble) gives it.
    pub fn disassemble_function(&self, name: &str) -> Option<String> {
        let Function::Script(code) = &self.definition_named(name)?.function else { return None };
        Some(code.disassemble(&self.world.rules.numbers))
    }

    /// Whether `name` or `Space::name` can be called.
    pub fn has_function(&self, name: &str) -> bool {
        self.definition_named(name).is_some()
    }

    /// Whether an object has a method.
    pub fn has_method(&self, object: Object, name: &str) -> bool {
        self.world.method_named(object.0, name.as_bytes()).is_some()
    }

    /// The namespaces in which an object's methods are looked for, in that order.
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

    /// An object's built-in fields, and then its dynamic ones.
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
                fields.push(FieldInfo { name, value: self.export(value.unwrap_or_default()), is_dynamic: false });
            }
        }
        fields.extend(found.fields.iter().map(|(key, value)| FieldInfo {
            name: lossy_text(&key.spell()).into_owned(),
            value: self.export(value.clone()),
            is_dynamic: true,
        }));
        fields
    }

    /// The name of every native class.
    pub fn classes(&self) -> Vec<String> {
        self.world.definitions.classes.iter().map(|class| lossy_text(class.name.text()).into_owned()).collect()
    }

    /// Every object, by id.
    pub fn objects(&self) -> Vec<Object> {
        let mut objects: Vec<_> = self.world.heap.objects.iter().map(|object| Object(object.id())).collect();
        objects.sort_unstable();
        objects
    }

    /// The name, with its `$`, of every global that is set.
    pub fn globals(&self) -> Vec<String> {
        self.world.heap.global_keys().map(|key| lossy_text(&key.spell()).into_owned()).collect()
    }

    /// The active packages in the order of their activation, and then the others.
    pub fn packages(&self) -> Vec<PackageInfo> {
        let namespaces = &self.world.definitions.namespaces;
        let inactive = namespaces.defined_packages().filter(|name| !namespaces.is_active(name)).cloned();
        let all = namespaces.active_packages().into_iter().chain(inactive);
        all.map(|name| PackageInfo {
            name: lossy_text(name.text()).into_owned(),
            is_active: namespaces.is_active(&name),
        })
        .collect()
    }

    /// The pending events, in the order in which they will run.
    pub fn events(&self) -> Vec<EventInfo> {
        let world = &self.world;
        let describe = |(id, event): (tscript_sim::EventId, &tscript_sim::Event<Action>)| {
            let description = match &event.action {
                Action::Function(name, arguments, _) | Action::Method(name, arguments, _) => {
                    let arguments: Vec<_> =
                        arguments.iter().map(|argument| format!("{:?}", self.export(argument.clone()))).collect();
                    let owner = event.owner.filter(|_| matches!(event.action, Action::Method(..)));
                    format!(
                        "{}{}({})",
                        owner.map_or(String::new(), |id| format!("{id}.")),
                        lossy_text(name),
                        arguments.join(", ")
                    )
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
        world.scheduler.events.list(&world.heap.objects).into_iter().map(describe).collect()
    }
}
