//! Lists the natives that a boot called, together with those that scripts only mention.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;
use tscript_analysis::{File, Mention, MentionKind};

use super::progress::{Survey, task_key};
use super::subsystem::Subsystem;
use super::suppliers::{Supplier, Suppliers};
use crate::api::Returns;
use crate::emulator::usage::{Examples, Kind, NativeName, Provider, Site};
use crate::emulator::{self, Emulator};
use crate::key;
use crate::purpose::Purpose;

/// A native in the report.
#[derive(Debug, Serialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub(super) native: NativeName,
    /// Whether the boot used the native. Otherwise only code that did not run mentions it.
    pub(super) needed: bool,
    /// Whether the stock engine has the native.
    pub(super) known: bool,
    pub(super) provider: Provider,
    /// What a function or a method is for, as inferred from its name.
    pub(super) purpose: Option<Purpose>,
    pub(super) subsystem: Subsystem,
    /// How the porter has supplied this very native, if at all.
    #[serde(skip)]
    pub(super) supplier: Option<Supplier>,
    pub(super) calls: u64,
    pub(super) mentions: u64,
    #[serde(flatten)]
    pub(super) examples: Examples,
    #[serde(flatten)]
    pub(super) shape: Shape,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Shape {
    Class {
        parent: String,
    },
    Callable {
        min_args: Option<usize>,
        max_args: Option<usize>,
        returns: Option<Returns>,
        /// The stand-in's result.
        result: String,
    },
}

impl Entry {
    fn new(emulator: &Emulator, suppliers: &Suppliers, survey: &Survey, native: NativeName) -> Self {
        let row = emulator.api.native(&native);
        let (known, shape) = match native.kind {
            Kind::Class => {
                let parent = emulator::parent_of(emulator, &native.name).to_owned();
                (emulator.stock.has_class(&native.name), Shape::Class { parent })
            }
            _ => {
                let shape = Shape::Callable {
                    min_args: row.map(|row| row.min_args()),
                    max_args: row.and_then(|row| row.max_args()),
                    returns: row.map(|row| row.returns),
                    result: emulator::default_result(emulator, &native).to_owned(),
                };
                (emulator.stock.native(&native).is_some(), shape)
            }
        };
        let supplier = suppliers.supplier(&native);
        Self {
            provider: if supplier == Some(Supplier::Shim) { Provider::Shim } else { emulator.provider(&native) },
            subsystem: survey.subsystem(&native),
            supplier,
            purpose: Purpose::of(&native),
            native,
            needed: false,
            known,
            calls: 0,
            mentions: 0,
            examples: Examples::default(),
            shape,
        }
    }

    /// Returns whether the boot called the native for its effect, and only a stand-in answered.
    pub(super) fn had_no_effect(&self) -> bool {
        self.needed && self.provider == Provider::StandIn && self.purpose == Some(Purpose::Effect)
    }

    /// Formats each sample as an argument list. A value from a real call is quoted unless it is a number, and code from
    /// a mention is shown as written.
    pub(super) fn samples(&self) -> impl Iterator<Item = String> {
        self.examples.samples.iter().map(|sample| {
            let shown = sample.iter().map(|argument| {
                let is_bare = !self.needed || argument.parse::<f64>().is_ok();
                if is_bare { argument.clone() } else { format!("\"{argument}\"") }
            });
            shown.collect::<Vec<_>>().join(", ")
        })
    }
}

/// Returns the game's natives, with those of the host that scripts mention. Those that the boot needed come first, and
/// each group is sorted by kind and name.
pub(super) fn list(emulator: &Emulator, scripts: &[&File], suppliers: &Suppliers, survey: &Survey) -> Vec<Entry> {
    let new_entry = |native| Entry::new(emulator, suppliers, survey, native);
    let mut entries = IndexMap::new();
    for used in emulator.usage.borrow().iter().filter(|used| used.calls > 0) {
        let entry = Entry {
            needed: true,
            provider: used.provider,
            calls: used.calls,
            examples: used.examples.clone(),
            ..new_entry(used.native.clone())
        };
        entries.insert(used.native.key(), entry);
    }
    let resolver = MentionResolver::new(emulator, suppliers, scripts);
    // Scripts repeat a few thousand names many times, so each name is resolved only once.
    let mut resolved = HashMap::new();
    for (file, mention) in mentions(scripts) {
        let entry_index = resolved.entry((mention.kind, &mention.name)).or_insert_with(|| {
            let native = resolver.native(mention)?;
            let entry = entries.entry(native.key());
            let index = entry.index();
            entry.or_insert_with(|| new_entry(native));
            Some(index)
        });
        if let Some(entry) = entry_index.map(|index| &mut entries[index]) {
            entry.mentions += 1;
            if !entry.needed {
                let site = || Some(Site::new(file.path(), file.line(mention.span)));
                entry.examples.add(file.arguments(mention), site, |_| true);
            }
        }
    }
    entries.sort_by(|a, first, b, second| (!first.needed, a).cmp(&(!second.needed, b)));
    entries.into_values().collect()
}

fn mentions<'f>(scripts: &[&'f File]) -> impl Iterator<Item = (&'f File, &'f Mention)> {
    scripts.iter().flat_map(|&file| file.summary().mentions.iter().map(move |mention| (file, mention)))
}

/// Removes the natives that only scripts mention and that the host has registered. A method goes by its name alone. A
/// class that the host has only extended stays, since it is still a stand-in class.
pub(super) fn remove_hosted(entries: &mut Vec<Entry>, emulator: &Emulator, suppliers: &Suppliers) {
    let hosted = suppliers.iter().filter(|(_, supplier)| *supplier == Supplier::Host).map(|(native, _)| native);
    let hosted = hosted.filter(|native| native.kind != Kind::Class || !emulator.stands_in_for_class(&native.name));
    let hosted: HashSet<_> = hosted.map(task_key).collect();
    entries.retain(|entry| entry.needed || !hosted.contains(&task_key(&entry.native)));
}

/// Resolves a name in a script to the native that it refers to, if any.
struct MentionResolver<'a> {
    emulator: &'a Emulator,
    suppliers: &'a Suppliers,
    /// The keys of the classes that the game uses, and of their ancestors.
    classes: HashSet<String>,
    /// The method that the boot called most and its calls, by the key of its name without the class.
    most_called: HashMap<String, (u64, NativeName)>,
}

impl<'a> MentionResolver<'a> {
    fn new(emulator: &'a Emulator, suppliers: &'a Suppliers, scripts: &[&File]) -> Self {
        let declared = mentions(scripts).filter(|(_, mention)| mention.kind.is_class());
        let declared: HashSet<_> = declared.map(|(_, class)| class.name.as_str()).collect();
        let classes = declared.into_iter().flat_map(|class| emulator.api.lineage(class));
        let classes = classes.map(key).collect();
        let mut most_called = HashMap::new();
        for used in emulator.usage.borrow().iter().filter(|used| used.native.kind == Kind::Method && used.calls > 0) {
            let name = key(&used.native.name);
            if most_called.get(&name).is_none_or(|(calls, _)| *calls <= used.calls) {
                most_called.insert(name, (used.calls, used.native.clone()));
            }
        }
        Self { emulator, suppliers, classes, most_called }
    }

    fn native(&self, mention: &Mention) -> Option<NativeName> {
        let (api, project, name) = (&self.emulator.stock, &self.emulator.game.inventory.project, mention.name.as_str());
        match (mention.kind, name.split_once("::")) {
            (MentionKind::Object | MentionKind::Datablock, _) => {
                let is_supplied = self.suppliers.is_in_library(Kind::Class, name);
                let name = api.class(name).map_or(name, |class| &class.name);
                (!is_supplied).then(|| NativeName::new(Kind::Class, None, name))
            }
            (MentionKind::Call, _) if project.defines(name) => None,
            (MentionKind::Call, Some((class, method))) if api.function(name).is_none() => {
                match api.method(class, method) {
                    Some(known) if !self.has_method(method) => {
                        Some(NativeName::new(Kind::Method, known.class(), known.name()))
                    }
                    _ if project.defines_method(method) || self.has_method(method) => None,
                    _ => Some(NativeName::new(Kind::Function, None, name)),
                }
            }
            (MentionKind::Call, _) if !self.suppliers.is_in_library(Kind::Function, name) => {
                let name = api.function(name).map_or(name, |known| known.name());
                Some(NativeName::new(Kind::Function, None, name))
            }
            (MentionKind::MethodCall, _) if !self.has_method(name) => self.method(name),
            _ => None,
        }
    }

    fn has_method(&self, name: &str) -> bool {
        self.suppliers.is_in_library(Kind::Method, name)
    }

    /// Resolves a method call, although scripts do not reveal an object's class. The choice is the method of that name
    /// that the boot called most, or else the method of the only class that fits.
    fn method(&self, name: &str) -> Option<NativeName> {
        if let Some((_, native)) = self.most_called.get(&key(name)) {
            return Some(native.clone());
        }
        let all = self.emulator.stock.methods_named(name);
        let is_used = |class: &str| self.classes.contains(&key(class));
        let used: Vec<_> = all.iter().filter(|m| m.class().is_some_and(is_used)).collect();
        let (class, name) = match (&used[..], all) {
            ([], _) if self.emulator.game.inventory.project.defines_method(name) => return None,
            (&[only], _) | ([], [only]) => (only.class(), only.name()),
            (_, [first, ..]) => (None, first.name()),
            (_, []) => (None, name),
        };
        Some(NativeName::new(Kind::Method, class, name))
    }
}
