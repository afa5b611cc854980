//! The built-in functions and classes. Each is declared once, with its help line.

mod aliases;
mod array;
mod io;
mod math;
pub(crate) mod objects;
mod script;
pub(crate) mod sort;
pub(crate) mod tags;
pub(crate) mod text;

use tscript_engines::Rules;
use tscript_sim::{ClassId, Value};

use crate::runtime::{Body, Builtin, Env, Function, Signature, World};

/// Registers the built-in classes and functions in a new world, and creates its initial groups.
pub(crate) fn install(world: &mut World) {
    const EXPECTED_BUILTINS: usize = 900;
    let mut lib = Library { world, builtins: Vec::with_capacity(EXPECTED_BUILTINS), section: "" };
    objects::register(&mut lib);
    script::register(&mut lib);
    text::register(&mut lib);
    tags::register(&mut lib);
    math::register(&mut lib);
    array::register(&mut lib);
    io::register(&mut lib);
    aliases::register(&mut lib);
    let builtins = lib.builtins;
    debug_assert_eq!(
        builtins.len(),
        world.definitions.namespaces.definitions().count(),
        "a built-in is declared twice"
    );
    world.definitions.builtins = builtins.into();
    if let Some(group) = world.class_named(b"SimGroup") {
        world.create_root_groups(group);
    }
}

/// The builder through which each module declares its built-ins.
pub(crate) struct Library<'w> {
    pub(crate) world: &'w mut World,
    builtins: Vec<Builtin>,
    section: &'static str,
}

impl Library<'_> {
    pub(crate) fn rules(&self) -> &'static Rules {
        self.world.rules
    }

    /// Sets the heading under which `docs/library.md` lists the built-ins that are declared next.
    pub(crate) fn section(&mut self, title: &'static str) {
        self.section = title;
    }

    /// Declares a native class. An empty `parent` makes it a root class.
    pub(crate) fn class(&mut self, name: &str, parent: &str) -> ClassId {
        let parent = self.world.class_named(parent.as_bytes());
        self.world.add_class(name, parent).expect("each built-in class is declared once")
    }

    /// Declares a global function. `signature` has the form `name(a, b)`.
    pub(crate) fn function<M>(&mut self, signature: &'static str, help: &'static str, body: impl Body<M>) {
        self.add(Builtin::new(signature, help, self.section, false, body));
    }

    /// Declares a method. `signature` has the form `Class::name(a, b)`, and the body may take a
    /// [`This`](crate::runtime::This).
    pub(crate) fn method<M>(&mut self, signature: &'static str, help: &'static str, body: impl Body<M>) {
        self.add(Builtin::new(signature, help, self.section, true, body));
    }

    /// Declares one method under two signatures.
    pub(crate) fn methods<M>(&mut self, signatures: [&'static str; 2], help: &'static str, body: impl Body<M> + Clone) {
        for signature in signatures {
            self.method(signature, help, body.clone());
        }
    }

    /// Declares another name for the built-in `original`. A policy that removes the original removes both.
    fn alias(&mut self, signature: &'static str, help: &'static str, original: &str) {
        let Signature { namespace, name, .. } = Signature::parse(original);
        let found = self.world.function(namespace.map(str::as_bytes), name.as_bytes());
        let found = found.map(|id| &self.world.definitions.namespaces.definition(id).function);
        let Some(&Function::Builtin(index)) = found else { return };
        let body = Box::new(move |env: &mut Env<World>, arguments: &[Value]| {
            (env.definitions.builtins.clone()[index].body)(env, arguments)
        });
        self.add(Builtin { signature, help, section: self.section, body, ..self.builtins[index] });
    }

    /// Defines a built-in, unless the host's policy removes it.
    fn add(&mut self, builtin: Builtin) {
        let world = &mut *self.world;
        if world.host.policy.removes(builtin.signature) {
            return;
        }
        let (signature, function) = (Signature::parse(builtin.signature), Function::Builtin(self.builtins.len()));
        world.definitions.define(&mut world.heap.names, &signature, function);
        self.builtins.push(builtin);
    }
}
