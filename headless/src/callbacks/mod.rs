//! Finds the callbacks: the functions that a game defines for its engine to call.

mod catalog;
mod namespaces;

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Serialize;
use tscript::Interpreter;

use crate::api::ROOT_CLASS;
use crate::emulator::usage::Site;
use crate::emulator::{Emulator, is_identifier};
use crate::{TestFile, key};
use catalog::Catalog;
pub(crate) use catalog::{EngineCallback, Receiver};
use namespaces::Namespaces;

/// The most definitions that are listed for one callback.
const MAX_EXAMPLES: usize = 5;

/// A callback that the game defines.
#[derive(Debug, Serialize)]
pub(crate) struct Callback {
    /// The engine's class on whose objects the callback is made, or `None` for a function.
    pub(crate) class: Option<String>,
    pub(crate) name: String,
    /// The names of the arguments that the engine passes, without `%this`.
    pub(crate) arguments: Vec<String>,
    /// Whether the engine is known to make the callback. Otherwise that is inferred.
    pub(crate) known: bool,
    /// Whether tscript makes the callback, in its library or in a model.
    pub(crate) modelled: bool,
    /// The number of the game's definitions.
    pub(crate) definitions: usize,
    /// The first few of them, each with its name, such as `Armor::onDamage`.
    pub(crate) examples: Vec<Definition>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Definition {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) site: Site,
}

/// Returns whether a name has the form of most callbacks' names, as `onAdd` has.
pub(crate) fn is_event_name(name: &str) -> bool {
    matches!(name.as_bytes(), [b'o' | b'O', b'n', b'A'..=b'Z', ..]) && is_identifier(name)
}

/// Lists the callbacks that the scripts which `includes` accepts define. The known ones come first, by class and name.
pub(crate) fn list(emulator: &Emulator, vm: &Interpreter, includes: &dyn Fn(&str) -> bool) -> Vec<Callback> {
    let (matcher, mut groups) = (Matcher::new(emulator, vm), IndexMap::new());
    let files = emulator.game.inventory.project.files();
    for file in files.filter(|file| includes(file.path()) && !TestFile::is_named(file.path())) {
        for definition in &file.summary().definitions {
            let Some(found) = matcher.find(definition.namespace.as_deref(), &definition.name) else { continue };
            let order = (!found.is_known, found.class.map(key), key(found.name));
            let group =
                groups.entry(order).or_insert_with(|| Group { found, parameters: &[], count: 0, examples: Vec::new() });
            let parameters = definition.parameters.get(usize::from(found.class.is_some())..).unwrap_or_default();
            if parameters.len() > group.parameters.len() {
                group.parameters = parameters;
            }
            group.count += 1;
            if group.examples.len() < MAX_EXAMPLES {
                let site = Site::new(file.path(), file.line(definition.name_span));
                group.examples.push(Definition { name: definition.full_name(), site });
            }
        }
    }
    groups.sort_keys();
    groups.into_values().map(|group| group.into_callback(&matcher)).collect()
}

/// The callback that a definition answers.
#[derive(Clone, Copy)]
struct Found<'a> {
    class: Option<&'a str>,
    name: &'a str,
    arguments: Option<&'a [Option<String>]>,
    is_known: bool,
}

/// The definitions of one callback.
struct Group<'a> {
    found: Found<'a>,
    /// The longest list of parameters among the definitions, without `%this`.
    parameters: &'a [String],
    count: usize,
    examples: Vec<Definition>,
}

impl Group<'_> {
    fn into_callback(self, matcher: &Matcher) -> Callback {
        let Found { class, name, arguments, is_known } = self.found;
        let name_at = |at: usize| {
            let own = arguments.and_then(|all| all.get(at)?.as_ref()).or(self.parameters.get(at));
            own.cloned().unwrap_or_else(|| format!("argument{}", at + 1))
        };
        Callback {
            class: class.map(Into::into),
            name: name.into(),
            arguments: (0..arguments.map_or(self.parameters.len(), <[_]>::len)).map(name_at).collect(),
            known: is_known,
            modelled: is_known && matcher.catalog.is_modelled(&matcher.namespaces, class, name),
            definitions: self.count,
            examples: self.examples,
        }
    }
}

/// Decides which callback, if any, a script's function is.
struct Matcher<'e> {
    catalog: Catalog,
    namespaces: Namespaces<'e>,
    /// The keys of the names that scripts call, or that they name in a text, without their namespaces.
    used_by_scripts: HashSet<String>,
}

impl<'e> Matcher<'e> {
    fn new(emulator: &'e Emulator, vm: &Interpreter) -> Self {
        let project = &emulator.game.inventory.project;
        let calls: HashSet<_> =
            project.mentions().filter(|(_, call)| !call.kind.is_class()).map(|(_, call)| call.name.as_str()).collect();
        let calls = calls.into_iter().filter_map(|name| name.rsplit("::").next()).map(key);
        let words = project.files().flat_map(|file| &file.summary().event_words).cloned();
        let namespaces = Namespaces::new(emulator, vm);
        Self { catalog: Catalog::new(emulator, vm), namespaces, used_by_scripts: calls.chain(words).collect() }
    }

    fn find<'a>(&'a self, namespace: Option<&str>, name: &'a str) -> Option<Found<'a>> {
        let known = match namespace {
            Some(namespace) => self.method(namespace, name),
            None => self.function(name),
        };
        known.or_else(|| {
            let is_unused = is_event_name(name) && !self.used_by_scripts.contains(&key(name));
            let class = namespace.map(|namespace| self.namespaces.classes(namespace).next().unwrap_or(ROOT_CLASS));
            is_unused.then_some(Found { class, name, arguments: None, is_known: false })
        })
    }

    fn function<'a>(&'a self, name: &'a str) -> Option<Found<'a>> {
        let listed = self.catalog.named(name).iter().find(|callback| callback.receiver == Receiver::None);
        let command = || Found { class: None, name, arguments: None, is_known: true };
        listed.map(|callback| callback.on(None)).or_else(|| self.catalog.is_command(name).then(command))
    }

    fn method(&self, namespace: &str, name: &str) -> Option<Found<'_>> {
        let candidates = Some(self.catalog.named(name)).filter(|all| !all.is_empty())?;
        let on =
            |class: &str| candidates.iter().find(|own| own.class().is_some_and(|own| own.eq_ignore_ascii_case(class)));
        let mut ancestors = self.namespaces.classes(namespace).flat_map(|class| self.namespaces.lineage(class));
        if let Some(callback) = ancestors.find_map(on) {
            return Some(callback.on(callback.class()));
        }
        // Only the name is left to go by, which is too little for a name such as `update`.
        if !is_event_name(name) && self.used_by_scripts.contains(&key(name)) {
            return None;
        }
        let class = self.namespaces.classes(namespace).next();
        if let Some(callback) = candidates.iter().find(|own| own.receiver == Receiver::Unknown) {
            return Some(callback.on(Some(class.unwrap_or(ROOT_CLASS))));
        }
        let may_receive = |receiver: &str| self.namespaces.may_serve(namespace, receiver);
        let possible: Vec<_> = candidates.iter().filter(|own| own.class().is_some_and(may_receive)).collect();
        match possible[..] {
            [] => None,
            [only] => Some(only.on(only.class())),
            [first, ..] => {
                let shared = self.namespaces.common_ancestor(possible.iter().filter_map(|own| own.class()));
                Some(on(shared).map_or(Found { arguments: None, ..first.on(Some(shared)) }, |own| own.on(own.class())))
            }
        }
    }
}

impl EngineCallback {
    fn on<'a>(&'a self, class: Option<&'a str>) -> Found<'a> {
        Found { class, name: &self.name, arguments: self.arguments.as_deref(), is_known: true }
    }
}
