//! The project-wide index. A file's entries are added when it is set, and removed when it changes.

mod dictionary;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::{Definition, Origin, Summary};
pub(crate) use dictionary::{Dictionary, nearest};

/// Identifies a file for as long as a project holds it. Files that were added later have greater ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileId(pub(crate) u64);

/// A file, and a position in one of the lists of its summary.
pub(crate) type Site = (FileId, usize);

/// The sites of each key, in the order of the project.
#[derive(Debug, Default)]
pub(crate) struct Sites(HashMap<String, BTreeSet<Site>>);

impl Sites {
    pub(crate) fn contains(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub(crate) fn get(&self, key: &str) -> impl Iterator<Item = Site> + use<'_> {
        self.0.get(key).into_iter().flatten().copied()
    }

    fn insert(&mut self, key: String, site: Site) {
        self.0.entry(key).or_default().insert(site);
    }

    fn remove(&mut self, key: String, site: Site) {
        if let Some(sites) = self.0.get_mut(&key) {
            sites.remove(&site);
            if sites.is_empty() {
                self.0.remove(&key);
            }
        }
    }
}

/// Pairs of names, each with the number of times that the project states it.
#[derive(Debug, Default)]
pub(crate) struct Pairs(BTreeMap<(String, String), isize>);

impl Pairs {
    /// Returns the second name of each pair that starts with `first`.
    pub(crate) fn get<'p>(&'p self, first: &'p str) -> impl Iterator<Item = &'p str> {
        let from_first = self.0.range((first.to_owned(), String::new())..).map(|(pair, _)| pair);
        from_first.take_while(move |(own, _)| own == first).map(|(_, second)| second.as_str())
    }

    fn count(&mut self, pair: (String, String), step: isize) {
        match self.0.entry(pair) {
            Entry::Occupied(entry) if entry.get() + step == 0 => drop(entry.remove()),
            entry => *entry.or_default() += step,
        }
    }
}

/// What the files of a project say about each name. Every key is in lower case.
#[derive(Debug, Default)]
pub(crate) struct Index {
    /// The definitions, by `name` or `namespace::name`.
    pub(crate) definitions: Sites,
    /// The definitions that have a namespace, by their name without it.
    pub(crate) methods: Sites,
    /// The definitions in code, by [`package_key`].
    pub(crate) packaged: Sites,
    pub(crate) tested_names: Sites,
    pub(crate) optional_files: Sites,
    /// The locals that scopes assign where other files can see them.
    pub(crate) shared_locals: Sites,
    /// The shared locals that are assigned outside functions, where a caller of `exec` can see them.
    pub(crate) top_level_locals: Sites,
    /// Each owner with its class.
    pub(crate) owner_classes: Pairs,
    /// Each method with an owner on which it is called.
    pub(crate) method_owners: Pairs,
    /// The files that call `setModPaths`, under an empty key.
    mod_path_setters: Sites,
    /// The names of the functions without a namespace, and the keys of `methods`, for suggestions.
    pub(crate) function_names: Dictionary,
    pub(crate) method_names: Dictionary,
}

/// Returns a key that two definitions share if they define the same function in the same package.
pub(crate) fn package_key(definition: &Definition) -> String {
    let package = definition.package.as_ref().map(|package| format!("{package} "));
    (package.unwrap_or_default() + &definition.full_name()).to_ascii_lowercase()
}

impl Index {
    pub(crate) fn add(&mut self, file: FileId, summary: &Summary) {
        self.apply(file, summary, Sites::insert);
        self.count_pairs(summary, 1);
    }

    pub(crate) fn remove(&mut self, file: FileId, summary: &Summary) {
        self.apply(file, summary, Sites::remove);
        self.count_pairs(summary, -1);
    }

    fn count_pairs(&mut self, summary: &Summary, step: isize) {
        summary.owner_classes.iter().for_each(|pair| self.owner_classes.count(pair.clone(), step));
        for call in &summary.mentions {
            if let (Some(owner), Some(method)) = (&call.owner, call.name.rsplit(':').next()) {
                self.method_owners.count((method.to_ascii_lowercase(), owner.to_string()), step);
            }
        }
    }

    /// Returns whether some file calls `setModPaths`.
    pub(crate) fn uses_mods(&self) -> bool {
        self.mod_path_setters.contains("")
    }

    /// Calls `change` for each entry of a file, so that adding and removing cannot disagree.
    fn apply(&mut self, file: FileId, summary: &Summary, change: fn(&mut Sites, String, Site)) {
        for (at, definition @ Definition { namespace, name, .. }) in summary.definitions.iter().enumerate() {
            change(&mut self.definitions, definition.full_name().to_ascii_lowercase(), (file, at));
            if definition.origin == Origin::Code {
                change(&mut self.packaged, package_key(definition), (file, at));
            }
            let key = name.to_ascii_lowercase();
            if namespace.is_some() {
                change(&mut self.methods, key.clone(), (file, at));
                self.method_names.set(&key, self.methods.contains(&key));
            } else {
                self.function_names.set(&key, self.definitions.contains(&key));
            }
        }
        if summary.sets_mod_paths {
            change(&mut self.mod_path_setters, String::new(), (file, 0));
        }
        for (at, name) in summary.tested_names.iter().enumerate() {
            change(&mut self.tested_names, name.clone(), (file, at));
        }
        for (at, name) in summary.optional_files.iter().enumerate() {
            change(&mut self.optional_files, name.clone(), (file, at));
        }
        for (at, scope) in summary.scopes.iter().enumerate() {
            for name in scope.shared_assignments() {
                change(&mut self.shared_locals, name.clone(), (file, at));
                if scope.span.is_none() {
                    change(&mut self.top_level_locals, name.clone(), (file, at));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Project;

    #[test]
    fn a_definition_is_found_without_visiting_those_of_other_packages() {
        let text: String = (0..100).map(|number| format!("package P{number} {{ function f() {{}} }};")).collect();
        let mut project = Project::default();
        let key = package_key(&project.set("a.cs", text.as_bytes()).summary().definitions[99]);
        assert_eq!(project.index.packaged.get(&key).map(|(_, at)| at).collect::<Vec<_>>(), [99]);
    }
}
