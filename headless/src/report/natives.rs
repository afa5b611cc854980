//! The natives that a boot called, joined with those that scripts only mention.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;
use tscript::{Interpreter, Symbol, SymbolKind};

use crate::api::Returns;
use crate::engine::usage::{Examples, Kind, NativeName, Provider, Site};
use crate::engine::{self, Engine};
use crate::key;

#[derive(Debug, Serialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub(super) native: NativeName,
    /// Whether the boot used it. Otherwise only other code mentions it.
    pub(super) needed: bool,
    /// Whether the dialect's stock engine has it.
    pub(super) known: bool,
    pub(super) provider: Provider,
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
        parent: &'static str,
    },
    Callable {
        min_args: Option<usize>,
        max_args: Option<usize>,
        returns: Option<Returns>,
        /// What the stand-in gives.
        result: String,
    },
}

impl Entry {
    fn new(engine: &Engine, native: NativeName) -> Self {
        let row = engine.api.native(&native);
        let (known, shape) = match native.kind {
            Kind::Class => {
                let parent = engine::parent_of(engine, &native.name);
                (engine.stock.has_class(&native.name), Shape::Class { parent })
            }
            _ => {
                let shape = Shape::Callable {
                    min_args: row.map(|row| row.min_args()),
                    max_args: row.and_then(|row| row.max_args()),
                    returns: row.map(|row| row.returns),
                    result: engine::default_result(engine, &native).to_owned(),
                };
                (engine.stock.native(&native).is_some(), shape)
            }
        };
        Self {
            provider: engine.provider(&native),
            native,
            needed: false,
            known,
            calls: 0,
            mentions: 0,
            examples: Examples::default(),
            shape,
        }
    }

    /// Each sample as a list of arguments: values in quotes, or else code as it was written.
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

/// Those that the boot needs come first, then each kind by name.
pub(super) fn list(engine: &Engine, vm: &Interpreter) -> Vec<Entry> {
    let mut entries = IndexMap::new();
    for used in engine.usage.borrow().iter() {
        let entry = Entry {
            needed: true,
            provider: used.provider,
            calls: used.calls,
            examples: used.examples.clone(),
            ..Entry::new(engine, used.native.clone())
        };
        entries.insert(used.native.key(), entry);
    }
    let reader = MentionReader::new(engine, vm);
    // Scripts repeat a few thousand names many times over.
    let mut meanings = HashMap::new();
    for (script, symbol) in engine.game.survey.symbols() {
        let meaning = meanings.entry((symbol.kind(), symbol.name())).or_insert_with(|| {
            let native = reader.native(symbol)?;
            let entry = entries.entry(native.key());
            let index = entry.index();
            entry.or_insert_with(|| Entry::new(engine, native));
            Some(index)
        });
        if let Some(entry) = meaning.map(|index| &mut entries[index]) {
            entry.mentions += 1;
            if !entry.needed {
                let site = || Some(Site::new(script, symbol.line()));
                entry.examples.add(symbol.arguments().iter().cloned(), site);
            }
        }
    }
    entries.sort_by(|a, first, b, second| (!first.needed, a).cmp(&(!second.needed, b)));
    entries.into_values().collect()
}

/// Tells which native, if any, a name in a script stands for.
struct MentionReader<'a> {
    engine: &'a Engine,
    vm: &'a Interpreter,
    /// The keys of functions that the interpreter's library or the host has, as `f` and `::f`.
    supplied: HashSet<String>,
    /// The keys of the classes that the game uses, and of those above them.
    classes: HashSet<String>,
}

impl<'a> MentionReader<'a> {
    fn new(engine: &'a Engine, vm: &'a Interpreter) -> Self {
        let mut supplied = HashSet::new();
        for function in vm.functions() {
            if function.is_native() && function.help() != engine::HELP {
                let separator = function.namespace().map_or("", |_| "::");
                supplied.insert(key(&format!("{separator}{}", function.name())));
            }
        }
        let symbols = engine.game.survey.symbols().map(|(_, symbol)| symbol);
        let declared = symbols.filter(|s| matches!(s.kind(), SymbolKind::Object | SymbolKind::Datablock));
        let declared: HashSet<_> = declared.map(Symbol::name).collect();
        let classes = declared.into_iter().flat_map(|class| engine.api.lineage(class));
        let classes = classes.map(key).collect();
        Self { engine, vm, supplied, classes }
    }

    fn native(&self, symbol: &Symbol) -> Option<NativeName> {
        let (api, survey, name) = (&self.engine.stock, &self.engine.game.survey, symbol.name());
        match (symbol.kind(), name.split_once("::")) {
            (SymbolKind::Object | SymbolKind::Datablock, _) => {
                let is_supplied = self.vm.has_class(name) && !self.engine.stands_in_for_class(name);
                let name = api.class(name).map_or(name, |class| class.name);
                (!is_supplied).then(|| NativeName::new(Kind::Class, None, name))
            }
            (SymbolKind::Call, _) if survey.defines(name) => None,
            (SymbolKind::Call, Some((class, method))) if api.function(name).is_none() => {
                match api.method(class, method) {
                    Some(known) if !self.has_method(method) => {
                        Some(NativeName::new(Kind::Method, known.class(), known.name()))
                    }
                    _ if survey.defines_method(method) || self.has_method(method) => None,
                    _ => Some(NativeName::new(Kind::Function, None, name)),
                }
            }
            (SymbolKind::Call, _) if !self.supplied.contains(&key(name)) => {
                let name = api.function(name).map_or(name, |known| known.name());
                Some(NativeName::new(Kind::Function, None, name))
            }
            (SymbolKind::MethodCall, _) if !self.has_method(name) => self.method(name),
            _ => None,
        }
    }

    fn has_method(&self, name: &str) -> bool {
        self.supplied.contains(&key(&format!("::{name}")))
    }

    /// Scripts do not say what class an object has. A method is taken for the one of its name that
    /// the boot called most, or else for that of the only class that can be meant.
    fn method(&self, name: &str) -> Option<NativeName> {
        let usage = self.engine.usage.borrow();
        let called =
            usage.iter().filter(|used| used.native.kind == Kind::Method && used.native.name.eq_ignore_ascii_case(name));
        if let Some(used) = called.max_by_key(|used| used.calls) {
            return Some(used.native.clone());
        }
        let all = self.engine.stock.methods_named(name);
        let is_used = |class: &str| self.classes.contains(&key(class));
        let used: Vec<_> = all.iter().filter(|m| m.class().is_some_and(is_used)).collect();
        let (class, name) = match (&used[..], all) {
            ([], _) if self.engine.game.survey.defines_method(name) => return None,
            (&[only], _) | ([], [only]) => (only.class(), only.name()),
            (_, [first, ..]) => (None, first.name()),
            (_, []) => (None, name),
        };
        Some(NativeName::new(Kind::Method, class, name))
    }
}
