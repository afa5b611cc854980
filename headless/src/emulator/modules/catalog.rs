//! The modules that a manager knows, and the order in which their dependencies load.

use tscript::Object;

const MAX_DEPENDENCY_DEPTH: usize = 256;

/// A module's id, and its version if that matters.
#[derive(Clone, Debug)]
pub(super) struct Wanted {
    pub(super) id: String,
    pub(super) version: Option<i32>,
}

impl Wanted {
    /// Version 0 and `*` mean the latest.
    pub(super) fn new(id: &str, version: &str) -> Self {
        Self { id: id.trim().to_owned(), version: version.trim().parse().ok().filter(|version| *version > 0) }
    }

    /// Reads `A=1,B=*`.
    pub(super) fn list(text: &str) -> Vec<Self> {
        let entries = text.split(',').filter(|entry| !entry.trim().is_empty());
        let pairs = entries.map(|entry| entry.split_once('=').unwrap_or((entry, "")));
        pairs.map(|(id, version)| Self::new(id, version)).collect()
    }

    fn fits(&self, module: &Module) -> bool {
        module.is(&self.id) && self.version.is_none_or(|version| version == module.version)
    }
}

impl std::fmt::Display for Wanted {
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
    pub(super) dependencies: Vec<Wanted>,
}

impl Module {
    pub(super) fn is(&self, id: &str) -> bool {
        self.id.eq_ignore_ascii_case(id)
    }

    pub(super) fn wanted(&self) -> Wanted {
        let (id, version) = (self.id.clone(), Some(self.version));
        Wanted { id, version }
    }
}

#[derive(Default)]
pub(super) struct Catalog {
    /// In the order in which they were found.
    pub(super) known: Vec<Module>,
    /// In the order in which they were loaded, each with how many loads need it.
    pub(super) loaded: Vec<(Module, usize)>,
    pub(super) loaded_groups: Vec<String>,
    pub(super) extension: Option<String>,
}

impl Catalog {
    pub(super) fn find(&self, wanted: &Wanted) -> Option<&Module> {
        let fitting = self.known.iter().filter(|module| wanted.fits(module));
        fitting.max_by_key(|module| module.version)
    }

    pub(super) fn find_loaded(&self, id: &str) -> Option<&Module> {
        self.loaded.iter().map(|(module, _)| module).find(|module| module.is(id))
    }

    pub(super) fn group(&self, group: &str) -> Vec<Wanted> {
        let members = self.known.iter().filter(|m| m.group.eq_ignore_ascii_case(group));
        members.map(|module| Wanted::new(&module.id, "")).collect()
    }

    /// Adds a module to `order` after all that it depends on, or says why that cannot be done.
    /// `needing` holds the modules that wait for it.
    pub(super) fn resolve<'c>(
        &'c self,
        wanted: &Wanted,
        is_strict: bool,
        needing: &mut Vec<&'c str>,
        order: &mut Vec<Module>,
    ) -> Result<(), String> {
        let chosen = order.iter().find(|module| module.is(&wanted.id));
        if let Some(other) = chosen.or(self.find_loaded(&wanted.id)).filter(|m| !wanted.fits(m)) {
            return Err(format!("{wanted} is needed, but version {} is in use", other.version));
        }
        if chosen.is_some() {
            return Ok(());
        }
        let Some(module) = self.find_loaded(&wanted.id).or(self.find(wanted)) else {
            return match needing.last() {
                Some(_) if !is_strict => Ok(()),
                Some(needer) => Err(format!("`{needer}` needs {wanted}, which was not found")),
                None => Err(format!("{wanted} was not found")),
            };
        };
        if needing.iter().any(|id| module.is(id)) {
            let circle = needing.join(" -> ");
            return Err(format!("modules depend on each other: {circle} -> {}", module.id));
        }
        if needing.len() == MAX_DEPENDENCY_DEPTH {
            return Err(format!("modules depend more than {MAX_DEPENDENCY_DEPTH} deep"));
        }
        needing.push(&module.id);
        for dependency in &module.dependencies {
            self.resolve(dependency, is_strict, needing, order)?;
        }
        needing.pop();
        order.push(module.clone());
        Ok(())
    }
}
