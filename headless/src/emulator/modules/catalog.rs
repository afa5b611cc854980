//! The modules that a manager has registered, and the resolution of their dependencies.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::rc::Rc;

use tscript::{Meter, Object, Result, Value};

use crate::emulator::indexed_list::{IndexedList, Key};
use crate::paid::{Paid, heap_size, spend};
use crate::record_budget::{MAX_TEXT_CHARS, shortened};

const MAX_DEPENDENCY_DEPTH: usize = 256;

/// A request for a module: its id, and optionally a version.
#[derive(Clone, Copy, Debug)]
pub(super) struct Requirement<'t> {
    pub(super) id: &'t str,
    pub(super) version: Option<i32>,
}

impl<'t> Requirement<'t> {
    /// Parses a requirement. Version 0 and `*` mean the latest version.
    pub(super) fn new(id: &'t str, version: &str) -> Self {
        Self { id: id.trim(), version: Some(Value::from(version.trim()).as_i32()).filter(|version| *version > 0) }
    }

    /// Parses a list such as `A=1,B=*`.
    pub(super) fn list(text: &'t str) -> impl Iterator<Item = Self> {
        let entries = text.split(',').filter(|entry| !entry.trim().is_empty());
        let pairs = entries.map(|entry| entry.split_once('=').unwrap_or((entry, "")));
        pairs.map(|(id, version)| Self::new(id, version))
    }
}

impl std::fmt::Display for Requirement<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.version {
            Some(version) => write!(f, "version {version} of the module `{}`", self.id),
            None => write!(f, "the module `{}`", self.id),
        }
    }
}

#[derive(Debug)]
pub(super) struct Module {
    pub(super) definition: Object,
    pub(super) id: String,
    pub(super) version: i32,
    pub(super) group: String,
    /// The field `Type`.
    pub(super) kind: String,
    pub(super) folder: String,
    /// The text that [`Requirement::list`] parses.
    pub(super) dependencies: String,
}

impl Module {
    pub(super) fn is(&self, id: &str) -> bool {
        self.id.eq_ignore_ascii_case(id)
    }

    pub(super) fn latest(&self) -> Requirement<'_> {
        Requirement { id: &self.id, version: None }
    }
}

/// A module that is about to be loaded or unloaded.
pub(super) struct Choice {
    pub(super) module: Rc<Module>,
    /// Whether this version has replaced another, after which no third one can replace it.
    is_final: bool,
}

/// Modules in the order in which they load, keyed by id.
pub(super) type LoadOrder = IndexedList<Choice>;
pub(super) type Modules = Paid<Vec<Paid<Rc<Module>>>>;

#[derive(Default)]
pub(super) struct Catalog {
    /// The registered modules, in the order in which they were found.
    known: IndexedList<Rc<Module>>,
    /// The loaded modules in load order, each with its reference count. The last takes the place of one that unloads.
    loaded: IndexedList<(Rc<Module>, usize)>,
    pub(super) loaded_groups: IndexedList<String>,
    pub(super) extension: Option<String>,
    /// Whether a module can join a group that has been loaded.
    pub(super) ignores_loaded_groups: bool,
}

heap_size!(
    Module { definition, id, version, group, kind, folder, dependencies },
    Choice { module, is_final },
    Catalog { known, loaded, loaded_groups, extension, ignores_loaded_groups }
);

fn id_key(id: &str) -> Key {
    Key::text("id", id)
}

pub(super) fn group_key(group: &str) -> Key {
    Key::text("group", group)
}

impl Catalog {
    pub(super) fn register(&mut self, module: Module) {
        let id = id_key(&module.id);
        let keys = [id, id.and(module.version), group_key(&module.group), Key::of(module.definition)];
        self.known.push(Rc::new(module), &keys);
    }

    /// Forgets a module unless it is loaded, and returns whether it did.
    pub(super) fn unregister(&mut self, meter: &Meter, module: &Module) -> Result<bool> {
        Ok(!self.is_loaded(module) && self.known.remove(meter, Key::of(module.definition))?.is_some())
    }

    /// Counts a load of a module, and returns whether it is the first.
    pub(super) fn retain(&mut self, module: &Rc<Module>) -> bool {
        let key = id_key(&module.id);
        let is_new = self.loaded.update(key, |(_, loads)| *loads += 1).is_none();
        if is_new {
            self.loaded.push((Rc::clone(module), 1), &[key]);
        }
        is_new
    }

    /// Counts an unload of a module, and returns whether it was the last. A module that is being unloaded has no load
    /// left to count.
    pub(super) fn release(&mut self, module: &Module) -> bool {
        let key = id_key(&module.id);
        self.loaded.update(key, |(_, loads)| std::mem::replace(loads, loads.saturating_sub(1))) == Some(1)
    }

    /// Forgets that a module is loaded.
    pub(super) fn mark_unloaded(&mut self, module: &Module) {
        self.loaded.swap_remove(id_key(&module.id));
    }

    pub(super) fn is_group_loaded(&self, group: &str) -> bool {
        self.loaded_groups.find(group_key(group)).is_some()
    }

    pub(super) fn find(&self, meter: &Meter, wanted: Requirement) -> Result<Option<&Rc<Module>>> {
        Ok(match wanted.version {
            Some(version) => self.known.find(id_key(wanted.id).and(version)),
            None => self.known.scan_key(meter, id_key(wanted.id))?.max_by_key(|module| module.version),
        })
    }

    pub(super) fn find_loaded(&self, id: &str) -> Option<&Rc<Module>> {
        self.loaded.find(id_key(id)).map(|(module, _)| module)
    }

    pub(super) fn is_loaded(&self, module: &Module) -> bool {
        self.find_loaded(&module.id).is_some_and(|loaded| loaded.definition == module.definition)
    }

    pub(super) fn loaded_modules(&self, meter: &Meter) -> Result<Modules> {
        shared(meter, self.loaded.scan(meter)?.map(|(module, _)| module))
    }

    /// Returns all modules in the order in which their ids were found, with the latest version of each id first.
    pub(super) fn modules(&self, meter: &Meter) -> Result<Modules> {
        let all = shared(meter, self.known.scan(meter)?)?;
        spend(meter, 4 * all.len(), 0)?;
        Ok(all.map(|mut all| {
            all.sort_by_cached_key(|module| (self.known.position(id_key(&module.id)), Reverse(module.version)));
            all
        }))
    }

    /// Returns all modules with those of fewer dependencies first, and each after the exact versions that it names.
    pub(super) fn modules_by_dependency(&self, meter: &Meter) -> Result<Modules> {
        let mut all = self.modules(meter)?.map(|mut all| {
            all.sort_by_cached_key(|module| Requirement::list(&module.dependencies).count());
            all.reverse();
            all
        });
        let (mut sorted, mut seen) = (Modules::default(), HashSet::new());
        // A module is visited twice: first to queue its dependencies, and then to take its place after them.
        let mut pending = Paid::<Vec<_>>::default();
        while let Some((module, is_ready)) = pending.pop().or_else(|| Some((all.pop()?, false))) {
            spend(meter, 4, module.dependencies.len())?;
            if is_ready {
                sorted.push(meter, module)?;
            } else if seen.insert(module.definition) {
                pending.push(meter, (Paid::share(meter, &module)?, true))?;
                for wanted in Requirement::list(&module.dependencies).filter(|wanted| wanted.version.is_some()) {
                    spend(meter, 1, 0)?;
                    if let Some(dependency) = self.find(meter, wanted)? {
                        pending.push(meter, (Paid::share(meter, dependency)?, false))?;
                    }
                }
            }
        }
        Ok(sorted)
    }

    pub(super) fn group(&self, meter: &Meter, group: &str) -> Result<Modules> {
        shared(meter, self.known.scan_key(meter, group_key(group))?)
    }

    /// Appends a module to `order` after all its dependencies, or returns why it cannot be loaded. `dependents` is the
    /// chain of modules whose dependencies are being resolved.
    pub(super) fn resolve<'c>(
        &'c self,
        meter: &Meter,
        wanted: Requirement,
        is_strict: bool,
        dependents: &mut Vec<&'c Module>,
        order: &mut LoadOrder,
    ) -> Result<Result<(), String>> {
        spend(meter, 1, wanted.id.len() + size_of_val(&dependents[..]))?;
        let chosen = order.find(id_key(wanted.id));
        if let Some(Choice { module, is_final }) = chosen {
            if wanted.version.is_none_or(|version| version == module.version) {
                return Ok(Ok(()));
            }
            if *is_final {
                return Ok(Err(format!("{wanted} is needed, but so is version {}", module.version)));
            }
        }
        let Some(module) = self.find(meter, wanted)? else {
            return Ok(match dependents.last() {
                Some(_) if !is_strict => Ok(()),
                Some(dependent) => Err(format!("`{}` needs {wanted}, which was not found", dependent.id)),
                None => Err(format!("{wanted} was not found")),
            });
        };
        // An exact version takes the place of the one that was chosen. As in the engines, the dependencies stay those
        // of the first choice.
        if chosen.is_some() {
            order.update(id_key(wanted.id), |choice| *choice = Choice { module: Rc::clone(module), is_final: true });
            return Ok(Ok(()));
        }
        if dependents.iter().any(|dependent| dependent.is(&module.id)) {
            let cycle = dependents.iter().copied().chain([&**module]);
            let cycle: Vec<_> = cycle.map(|module| shortened(&module.id, MAX_TEXT_CHARS)).collect();
            return Ok(Err(format!("modules depend on each other: {}", cycle.join(" -> "))));
        }
        if dependents.len() == MAX_DEPENDENCY_DEPTH {
            return Ok(Err(format!("modules depend more than {MAX_DEPENDENCY_DEPTH} deep")));
        }
        spend(meter, 0, module.dependencies.len())?;
        dependents.push(module);
        for dependency in Requirement::list(&module.dependencies) {
            if let Err(cause) = self.resolve(meter, dependency, is_strict, dependents, order)? {
                return Ok(Err(cause));
            }
        }
        dependents.pop();
        order.push(Choice { module: Rc::clone(module), is_final: false }, &[id_key(&module.id)]);
        Ok(Ok(()))
    }
}

/// Returns handles to modules. Each is paid for, because a script may unregister its module while the handle lives.
fn shared<'m>(meter: &Meter, modules: impl Iterator<Item = &'m Rc<Module>>) -> Result<Modules> {
    let mut all = Modules::default();
    for module in modules {
        all.push(meter, Paid::share(meter, module)?)?;
    }
    Ok(all)
}
