//! The built-in functions and classes. Each is declared once, with its help line.

mod array;
mod io;
mod math;
pub(crate) mod objects;
mod script;
pub(crate) mod sort;
pub(crate) mod tags;
pub(crate) mod text;

use tscript_engines::Rules;
use tscript_sim::ClassId;

use crate::runtime::{Body, Builtin, Function, Signature, World};

/// Gives a new world its classes, its functions and its first objects.
pub(crate) fn install(world: &mut World) {
    const ROOM: usize = 700;
    let mut lib = Library { world, builtins: Vec::with_capacity(ROOM), section: "" };
    objects::register(&mut lib);
    script::register(&mut lib);
    text::register(&mut lib);
    tags::register(&mut lib);
    math::register(&mut lib);
    array::register(&mut lib);
    io::register(&mut lib);
    let builtins = lib.builtins;
    world.definitions.builtins = builtins.into();
    if let Some(group) = world.class_named(b"SimGroup") {
        world.make_first_groups(group);
    }
}

/// Takes the declarations.
pub(crate) struct Library<'w> {
    pub(crate) world: &'w mut World,
    builtins: Vec<Builtin>,
    section: &'static str,
}

impl Library<'_> {
    pub(crate) fn rules(&self) -> &'static Rules {
        self.world.rules
    }

    /// The heading in the reference of what is declared next.
    pub(crate) fn section(&mut self, title: &'static str) {
        self.section = title;
    }

    pub(crate) fn class(&mut self, name: &str, parent: &str) -> ClassId {
        let parent = self.world.class_named(parent.as_bytes());
        self.world.add_class(name, parent).expect("each built-in class is declared once")
    }

    /// `signature` is `name(a, b)`.
    pub(crate) fn function<M>(&mut self, signature: &'static str, help: &'static str, body: impl Body<M>) {
        self.add(Builtin::new(signature, help, self.section, false, body));
    }

    /// `signature` is `Class::name(a, b)`. The body may take a [`This`].
    pub(crate) fn method<M>(&mut self, signature: &'static str, help: &'static str, body: impl Body<M>) {
        self.add(Builtin::new(signature, help, self.section, true, body));
    }

    /// Declares one method under two signatures.
    pub(crate) fn methods<M>(&mut self, signatures: [&'static str; 2], help: &'static str, body: impl Body<M> + Clone) {
        for signature in signatures {
            self.method(signature, help, body.clone());
        }
    }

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
