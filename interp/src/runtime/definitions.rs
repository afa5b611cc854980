//! The classes, namespaces and functions that exist.

use std::rc::Rc;

use tscript_sim::{Layer, Meter, Name, Names, NamespaceId, Namespaces};

use super::{Builtin, Classes, CodeBlock, ForeignFunction, HostFunction, Signature, World};
use crate::DiagnosticKind;
use crate::diagnostic::abbreviated;

/// A function of any kind, as a namespace stores it.
#[derive(Clone)]
pub(crate) enum Function {
    Script(Rc<CodeBlock>),
    /// An index into [`Definitions::builtins`].
    Builtin(usize),
    Host(Rc<HostFunction>),
    Foreign(Rc<ForeignFunction>),
}

/// The names that the interpreter itself looks up, interned once.
pub(crate) struct KnownNames {
    pub(crate) on_add: Name,
    pub(crate) on_remove: Name,
    pub(crate) on_object_added: Name,
    pub(crate) on_object_removed: Name,
    pub(crate) instant_group: Name,
}

/// The classes, namespaces, packages and functions that the library, the host and scripts have defined.
pub(crate) struct Definitions {
    pub(crate) classes: Classes,
    pub(crate) namespaces: Namespaces<Function>,
    pub(crate) builtins: Rc<[Builtin]>,
    pub(crate) known_names: KnownNames,
    /// How many anonymous functions have been compiled. Each is named after its number.
    pub(crate) lambda_count: u32,
    /// Whether new functions and fields leave the letter case of their names to the first script that uses them.
    pub(crate) names_are_provisional: bool,
}

impl Definitions {
    pub(super) fn new(names: &mut Names, meter: &Meter) -> Definitions {
        let mut name = |text: &str| names.intern(text.as_bytes());
        let known_names = KnownNames {
            on_add: name("onAdd"),
            on_remove: name("onRemove"),
            on_object_added: name("onObjectAdded"),
            on_object_removed: name("onObjectRemoved"),
            instant_group: name("$instantGroup"),
        };
        let (classes, namespaces) = (Classes::default(), Namespaces::new(meter.clone()));
        Definitions {
            classes,
            namespaces,
            builtins: Rc::new([]),
            known_names,
            lambda_count: 0,
            names_are_provisional: false,
        }
    }

    /// Interns the name of a function or a field that is being defined.
    pub(crate) fn intern(&self, names: &mut Names, name: &str) -> Name {
        if self.names_are_provisional {
            names.intern_provisional(name.as_bytes())
        } else {
            names.intern(name.as_bytes())
        }
    }

    /// Defines or replaces a function outside of any package.
    pub(crate) fn define(&mut self, names: &mut Names, signature: &Signature, function: Function) {
        let namespace = signature.namespace.map(|namespace| self.intern(names, namespace));
        let namespace = namespace.map_or(NamespaceId::GLOBAL, |name| self.namespaces.open(&name));
        let name = self.intern(names, signature.name);
        self.namespaces.define(Layer { namespace, package: None }, &name, function);
    }
}

impl World {
    /// Returns whether the engine ignores a script's definition of a function, and warns if so.
    pub(crate) fn refuses_definition(&mut self, layer: Layer, name: &Name, title: impl FnOnce() -> String) -> bool {
        let is_refused = layer.package.is_none() && self.is_final_builtin(layer.namespace, name);
        if is_refused {
            let message = format!("`{}` is built into this engine, so only a package can replace it", title());
            self.warn(DiagnosticKind::Other, message);
        }
        is_refused
    }

    /// Returns whether the engine ignores a script's plain definition of this function.
    pub(crate) fn is_final_builtin(&self, namespace: NamespaceId, name: &Name) -> bool {
        let (list, namespaces) = (self.rules.language.final_builtins, &self.definitions.namespaces);
        let is_named = |word: &str, name: &Name| word.as_bytes().eq_ignore_ascii_case(name.text());
        let is_listed = |entry: &str| match (entry.split_once("::"), namespaces.name(namespace)) {
            (Some((class, method)), Some(own)) => is_named(class, own) && is_named(method, name),
            (None, None) => is_named(entry, name),
            _ => false,
        };
        // The list is searched only for a name that has a function already, which few definitions do.
        !list.is_empty() && namespaces.find(namespace, name).is_some() && list.split_ascii_whitespace().any(is_listed)
    }

    /// Returns help for an unknown function: the inactive package that has it, or a similar name that a lookup from
    /// `start` would find.
    pub(crate) fn suggest_function(&self, start: Option<NamespaceId>, name: &[u8]) -> Option<String> {
        let namespaces = &self.definitions.namespaces;
        if !self.may_suggest() {
            return None;
        }
        let chain: foldhash::HashSet<_> = namespaces.chain(start?).collect();
        let nearby = namespaces.definitions().filter(|definition| chain.contains(&definition.layer.namespace));
        let mut inactive = nearby.clone().filter(|definition| definition.name.text().eq_ignore_ascii_case(name));
        if let Some(package) = inactive.find_map(|definition| namespaces.package_name(definition.layer.package?)) {
            return Some(format!("it is in the package `{}`, which is not active", abbreviated(package.text())));
        }
        self.suggest(name, || nearby.map(|definition| definition.name.text()))
    }
}
