//! The project-wide index of what declares or assigns a name. Uses are not indexed: each file finds its own quickly.

use std::collections::{BTreeSet, HashMap};

use super::key;
use super::occurrences::{Id, Kind, Role, Site};
use crate::index::FileId;
use crate::{File, Project};

/// The lists of the index. Each is keyed by a name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Table {
    /// The headers of functions without a namespace.
    Functions,
    /// The headers of methods, by their name alone.
    Methods,
    /// The headers of methods, by their namespace.
    MethodsOf,
    /// The headers of methods, by `Namespace::name`.
    QualifiedMethods,
    /// The names in the declarations of objects.
    Objects,
    /// The values of `class` fields and their kin in declarations. The site is the field.
    ScriptClasses,
    /// The classes in declarations. The site is the first in each file.
    Classes,
    Packages,
    InternalNames,
    /// The assignments to globals.
    Globals,
    /// The assignments to fields outside declarations, by the field.
    Fields,
    /// The same assignments by their owner: a namespace, an object, or a variable with its `%` or `$`.
    FieldsOf,
}

#[derive(Debug, Default)]
pub(crate) struct Declarations(HashMap<Table, HashMap<String, BTreeSet<(FileId, Id)>>>);

impl Declarations {
    pub(crate) fn add(&mut self, id: FileId, file: &File) {
        for (table, name, site) in entries(file) {
            self.0.entry(table).or_default().entry(name).or_default().insert((id, site));
        }
    }

    pub(crate) fn remove(&mut self, id: FileId, file: &File) {
        for (table, name, site) in entries(file) {
            let names = self.0.entry(table).or_default();
            if names.get_mut(&name).is_some_and(|sites| sites.remove(&(id, site)) && sites.is_empty()) {
                names.remove(&name);
            }
        }
    }
}

/// Returns a file's entries. Adding and removing both use this, so that they cannot disagree.
fn entries(file: &File) -> Vec<(Table, String, Id)> {
    let (mut entries, mut classes) = (Vec::new(), HashMap::new());
    for site in Site::all(file) {
        let mut add = |table, name: &str| entries.push((table, key(name), site.id));
        match (site.kind, site.role) {
            (Kind::Function, Role::Declaration) => add(Table::Functions, &site.name()),
            (Kind::Method, Role::Declaration) => {
                add(Table::Methods, &site.name());
                add(Table::QualifiedMethods, &site.full_name());
                site.namespace().into_iter().for_each(|namespace| add(Table::MethodsOf, &namespace.name()));
            }
            (Kind::Object, Role::Declaration) => add(Table::Objects, &site.name()),
            (Kind::Package, Role::Declaration) => add(Table::Packages, &site.name()),
            (Kind::Child, Role::Declaration) => add(Table::InternalNames, &site.name()),
            (Kind::Global, Role::Write) => add(Table::Globals, &site.name()),
            (Kind::Class, _) if !site.name().is_empty() => _ = classes.entry(key(&site.name())).or_insert(site.id),
            (Kind::Field, Role::Write) => match site.receiver() {
                Some(owner) if owner.kind == Kind::Class => {
                    let class = site.assigned().filter(|value| value.kind == Kind::Namespace);
                    class.into_iter().for_each(|class| add(Table::ScriptClasses, &class.name()));
                }
                owner => {
                    add(Table::Fields, &site.name());
                    owner.into_iter().for_each(|owner| add(Table::FieldsOf, &owner_name(owner)));
                }
            },
            _ => {}
        }
    }
    entries.extend(classes.into_iter().map(|(name, id)| (Table::Classes, name, id)));
    entries
}

/// Returns the name under which [`Table::FieldsOf`] lists the fields of an owner. Scripts call one kind of object by one
/// name throughout, so the fields of `%client` in one function are a good guess for `%client` in another.
pub(super) fn owner_name(owner: Site) -> String {
    match owner.kind {
        Kind::Local => owner.namespace_if_this().unwrap_or(owner).written_name(),
        Kind::Global | Kind::Object => owner.written_name(),
        _ => format!("%{}", owner.name()),
    }
}

impl Project {
    /// Returns the entries for a name, in the order of the project.
    pub(super) fn declared(&self, table: Table, name: &str) -> impl Iterator<Item = Site<'_>> + use<'_> {
        let sites = self.declarations().0.get(&table).and_then(|names| names.get(&key(name)));
        sites.into_iter().flatten().filter_map(|(file, id)| Site::new(self.file_by_id(*file)?, *id))
    }

    pub(super) fn declares(&self, table: Table, name: &str) -> bool {
        self.declared(table, name).next().is_some()
    }

    /// Returns each key that `accepts` passes with its first entry, in no particular order.
    pub(super) fn firsts(
        &self,
        table: Table,
        accepts: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = (&str, Site<'_>)> {
        let names = self.declarations().0.get(&table).into_iter().flatten().filter(move |(name, _)| accepts(name));
        names.filter_map(|(name, sites)| {
            let (file, id) = sites.first()?;
            Some((&**name, Site::new(self.file_by_id(*file)?, *id)?))
        })
    }

    /// Returns every occurrence of a name, of every kind.
    pub(super) fn occurrences_of(&self, name: &str) -> impl Iterator<Item = Site<'_>> {
        self.files().flat_map(move |file| Site::named(file, name))
    }
}
