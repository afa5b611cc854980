//! Finds the engine's classes whose objects a namespace of scripts serves.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use tscript::Interpreter;

use crate::api::{ClassOrigin, ROOT_CLASS};
use crate::emulator::{Emulator, lineage_of};
use crate::key;

/// The class of the objects that name a behavior, whose methods get the callbacks of any object.
const BEHAVIOR_CLASS: &str = "BehaviorTemplate";
/// The fields whose values are namespaces of their object.
const NAMESPACE_FIELDS: [&str; 3] = ["class", "className", "superClass"];

pub(super) struct Namespaces<'e> {
    emulator: &'e Emulator,
    /// The classes of the objects in each namespace that has a function, by the key of the namespace.
    classes: HashMap<String, IndexSet<String>>,
    /// The keys of the classes that the game has objects of, and of their ancestors.
    used: HashSet<String>,
}

impl<'e> Namespaces<'e> {
    /// Looks at the objects that scripts declare, and at those that exist, whose names may have been computed.
    pub(super) fn new(emulator: &'e Emulator, vm: &Interpreter) -> Self {
        let project = &emulator.game.inventory.project;
        let definitions = project.files().flat_map(|file| &file.summary().definitions);
        let spaces = definitions.filter_map(|definition| definition.namespace.as_deref());
        let mut classes: HashMap<_, _> = spaces.map(|space| (key(space), IndexSet::new())).collect();
        let mut used = HashSet::new();
        let mut add = |class: &str, spaces: &mut dyn Iterator<Item = &str>| {
            let class = emulator.api.class(class).map_or(class, |known| &known.name);
            used.insert(class.to_owned());
            // The class is a namespace too, which matters if no table has it.
            for space in spaces.map(key).chain([key(class)]) {
                classes.entry(space).and_modify(|classes| _ = classes.insert(class.to_owned()));
            }
        };
        for (_, object) in project.mentions().filter(|(_, mention)| mention.kind.is_class()) {
            let fields = NAMESPACE_FIELDS.iter().flat_map(|field| object.names_in(field));
            add(&object.name, &mut fields.chain(object.object_name.as_deref()));
        }
        for object in vm.objects() {
            let fields = NAMESPACE_FIELDS.map(|field| vm.field(object, field).to_string());
            let name = vm.name(object).unwrap_or_default();
            add(&vm.class_name(object).unwrap_or_default(), &mut fields.iter().chain([&name]).map(String::as_str));
        }
        let mut namespaces = Self { emulator, classes, used: HashSet::new() };
        namespaces.used = used.iter().flat_map(|class| namespaces.lineage(class)).map(key).collect();
        namespaces
    }

    /// Returns the engine's class that a namespace is, or else the classes of the objects that are in it.
    pub(super) fn classes(&self, namespace: &str) -> impl Iterator<Item = &str> + use<'_, 'e> {
        let own = self.engine_class(namespace);
        let linked = self.classes.get(&key(namespace)).into_iter().flatten().map(String::as_str);
        // A dump shows which class a namespace of scripts was linked to.
        let is_engines = |class: &&str| self.engine_class(class).is_some();
        let dumped = self.emulator.api.lineage(namespace).find(is_engines);
        own.into_iter().chain(linked).chain(dumped).filter(|class| *class != BEHAVIOR_CLASS)
    }

    /// Returns the spelling of a class that the game's engine has.
    fn engine_class(&self, name: &str) -> Option<&'e str> {
        let class = self.emulator.api.class(name).filter(|class| class.origin != ClassOrigin::Namespace)?;
        // A class of a related engine, such as `Item`, may be only a namespace in this game.
        let is_linked = || self.classes.get(&key(name)).is_some_and(|linked| !linked.is_empty());
        (self.emulator.stock.has_class(name) || self.is_used(name) || !is_linked()).then_some(&class.name)
    }

    /// Returns whether objects of `class` may look up methods in a namespace. That is so if the namespace is an ancestor
    /// of the class, or if nothing is known about it.
    pub(super) fn may_serve(&self, namespace: &str, class: &str) -> bool {
        self.classes(namespace).next().is_none() || self.is_a(class, namespace)
    }

    fn is_used(&self, class: &str) -> bool {
        self.used.contains(&key(class))
    }

    pub(super) fn is_a(&self, class: &str, ancestor: &str) -> bool {
        self.lineage(class).any(|own| own.eq_ignore_ascii_case(ancestor))
    }

    /// Returns a class and then its ancestors, including those that are guessed.
    pub(super) fn lineage<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a str> {
        lineage_of(self.emulator, class)
    }

    pub(super) fn common_ancestor<'a>(&'a self, mut classes: impl Iterator<Item = &'a str> + Clone) -> &'a str {
        let mut ancestors = self.lineage(classes.next().unwrap_or(ROOT_CLASS));
        ancestors.find(|ancestor| classes.clone().all(|class| self.is_a(class, ancestor))).unwrap_or(ROOT_CLASS)
    }
}
