//! The modules that a manager has registered, and the resolution of their dependencies.

use tscript::Object;

const MAX_DEPENDENCY_DEPTH: usize = 256;

/// A request for a module: its id, and optionally a version.
#[derive(Clone, Debug)]
pub(super) struct Requirement {
    pub(super) id: String,
    pub(super) version: Option<i32>,
}

impl Requirement {
    /// Parses a requirement. Version 0 and `*` mean the latest version.
    pub(super) fn new(id: &str, version: &str) -> Self {
        Self { id: id.trim().to_owned(), version: version.trim().parse().ok().filter(|version| *version > 0) }
    }

    /// Parses a list such as `A=1,B=*`.
    pub(super) fn list(text: &str) -> Vec<Self> {
        let entries = text.split(',').filter(|entry| !entry.trim().is_empty());
        let pairs = entries.map(|entry| entry.split_once('=').unwrap_or((entry, "")));
        pairs.map(|(id, version)| Self::new(id, version)).collect()
    }

    fn matches(&self, module: &Module) -> bool {
        module.is(&self.id) && self.version.is_none_or(|version| version == module.version)
    }
}

impl std::fmt::Display for Requirement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.version {
            Some(version) => write!(f, "version {version} of the module `{}`", self.id),
            None => write!(f, "the module `{}`", self.id),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Module {
    pub(super) definition: Object,
    pub(super) id: String,
    pub(super) version: i32,
    pub(super) group: String,
    pub(super) folder: String,
    pub(super) dependencies: Vec<Requirement>,
}

impl Module {
    pub(super) fn is(&self, id: &str) -> bool {
        self.id.eq_ignore_ascii_case(id)
    }

    pub(super) fn wanted(&self) -> Requirement {
        let (id, version) = (self.id.clone(), Some(self.version));
        Requirement { id, version }
    }
}

#[derive(Default)]
pub(super) struct Catalog {
    /// The registered modules, in the order in which they were found.
    pub(super) known: Vec<Module>,
    /// The loaded modules in load order, each with its reference count.
    pub(super) loaded: Vec<(Module, usize)>,
    pub(super) loaded_groups: Vec<String>,
    pub(super) extension: Option<String>,
}

impl Catalog {
    pub(super) fn find(&self, wanted: &Requirement) -> Option<&Module> {
        let matching = self.known.iter().filter(|module| wanted.matches(module));
        matching.max_by_key(|module| module.version)
    }

    pub(super) fn find_loaded(&self, id: &str) -> Option<&Module> {
        self.loaded.iter().map(|(module, _)| module).find(|module| module.is(id))
    }

    pub(super) fn group(&self, group: &str) -> Vec<Requirement> {
        let members = self.known.iter().filter(|m| m.group.eq_ignore_ascii_case(group));
        members.map(|module| Requirement::new(&module.id, "")).collect()
    }

    /// Appends a module to `order` after all its dependencies, or returns why it cannot be loaded. `dependents` is the
    /// chain of modules whose dependencies are being resolved.
    pub(super) fn resolve<'c>(
        &'c self,
        wanted: &Requirement,
        is_strict: bool,
        dependents: &mut Vec<&'c str>,
        order: &mut Vec<Module>,
    ) -> Result<(), String> {
        let chosen = order.iter().find(|module| module.is(&wanted.id));
        if let Some(other) = chosen.or(self.find_loaded(&wanted.id)).filter(|m| !wanted.matches(m)) {
            return Err(format!("{wanted} is needed, but version {} is in use", other.version));
        }
        if chosen.is_some() {
            return Ok(());
        }
        let Some(module) = self.find_loaded(&wanted.id).or(self.find(wanted)) else {
            return match dependents.last() {
                Some(_) if !is_strict => Ok(()),
                Some(dependent) => Err(format!("`{dependent}` needs {wanted}, which was not found")),
                None => Err(format!("{wanted} was not found")),
            };
        };
        if dependents.iter().any(|id| module.is(id)) {
            let cycle = dependents.join(" -> ");
            return Err(format!("modules depend on each other: {cycle} -> {}", module.id));
        }
        if dependents.len() == MAX_DEPENDENCY_DEPTH {
            return Err(format!("modules depend more than {MAX_DEPENDENCY_DEPTH} deep"));
        }
        dependents.push(&module.id);
        for dependency in &module.dependencies {
            self.resolve(dependency, is_strict, dependents, order)?;
        }
        dependents.pop();
        order.push(module.clone());
        Ok(())
    }
}
