//! Renaming, which refuses whenever the scripts might behave differently afterwards.
//!
//! This module finds the occurrences and checks the new name. `hazards` looks for what else may hold the old name.

mod hazards;
mod search;

use tscript_grammar::{is_identifier, is_keyword, is_variable_name};

use super::declarations::Table;
use super::infer::Bound;
use super::occurrences::{Form, Kind, Role, Site};
use super::{Ide, Location, key, strip_prefix};
use crate::File;

/// Why a name cannot be renamed, as a sentence for the user.
#[derive(Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

/// A name that can be renamed.
pub struct Rename<'a> {
    /// The name at the cursor, without any `%` or `$`.
    pub at_cursor: Location<'a>,
    site: Site<'a>,
    kind: Kind,
    sites: Vec<Site<'a>>,
}

impl Rename<'_> {
    /// Returns the name, unless it is a local's, which no file but a script can hold.
    pub fn shared_name(&self) -> Option<String> {
        (self.kind != Kind::Local).then(|| self.site.name().into_owned())
    }
}

fn refuse<T>(reason: String) -> Result<T, Refusal> {
    Err(Refusal(reason))
}

impl<'a> Ide<'a> {
    /// Finds everything that renaming the name at an offset would change.
    pub fn prepare_rename(&self, file: &'a File, offset: u32) -> Result<Rename<'a>, Refusal> {
        let named = Site::at(file, offset).and_then(|site| Some((site, self.kind_of(site)?)));
        let Some((site, kind)) = named else { return refuse("There is no name to rename here.".to_owned()) };
        let name = site.written_name();
        if let Some(role) = self.role_in_engine(kind, &site.name()) {
            return refuse(format!("`{name}` is {role}."));
        }
        let sites = match kind {
            Kind::Method => self.method_family(site)?,
            _ => self.same_as(site, self.project.files()),
        };
        let is_defined = sites.iter().any(|own| own.role != Role::Read || own.kind == Kind::Namespace);
        if !is_defined && kind != Kind::Local {
            return refuse(format!("No script defines `{name}`, so it may be the engine's."));
        }
        if let Some(fixed) = sites.iter().find(|own| !self.files.is_editable(own.file.path())) {
            return refuse(format!(
                "`{name}` is used at {}, in a script that is compiled, archived or not the project's own.",
                fixed.position()
            ));
        }
        hazards::check(self, site, kind, &sites)?;
        Ok(Rename { at_cursor: Location { file, span: site.span }, site, kind, sites })
    }

    /// Returns the edits that give the name at the cursor a new spelling, which may start with its `%` or `$`.
    pub fn rename(&self, rename: &Rename<'a>, new: &str) -> Result<Vec<(Location<'a>, String)>, Refusal> {
        let Rename { site, kind, ref sites, .. } = *rename;
        let written = new.strip_prefix(kind.sigil()).unwrap_or(new);
        let is_valid = match kind {
            Kind::Local | Kind::Global => is_variable_name(written.as_bytes()),
            _ => is_identifier(written.as_bytes()) && !is_keyword(written.as_bytes()) && !is_special(written),
        };
        if !is_valid {
            return refuse(format!("`{new}` cannot be used as a name."));
        }
        let prefix = if let Form::Command(side) = site.form { side.prefix() } else { "" };
        let new = format!("{prefix}{written}");
        if !site.is_named(&new) {
            self.check_free(site, kind, sites, &new)?;
        }
        let edit = |own: &Site<'a>| {
            let text = match own.form {
                Form::Command(side) => strip_prefix(&new, side.prefix())
                    .filter(|rest| is_identifier(rest.as_bytes()))
                    .ok_or_else(|| {
                        Refusal(format!(
                            "The name must start with `{}`, as it is a command at {}.",
                            side.prefix(),
                            own.position()
                        ))
                    })?,
                _ => &new,
            };
            Ok((Location { file: own.file, span: own.span }, text.to_owned()))
        };
        sites.iter().map(edit).collect()
    }

    /// Returns what the engine uses a name for, if anything.
    fn role_in_engine(&self, kind: Kind, name: &str) -> Option<&'static str> {
        let (catalog, name_key) = (self.catalog, key(name));
        let is_callback = |members: &super::catalog::Members| members.callbacks.contains_key(&name_key);
        Some(match kind {
            Kind::Function if catalog.function("", name).is_some() => "a function of the engine",
            Kind::Function if catalog.members("").is_some_and(is_callback) => "a function that the engine calls",
            Kind::Method if !catalog.methods_named(name).is_empty() => "a method of the engine",
            Kind::Method if catalog.all_members().any(is_callback) => "a method that the engine calls",
            Kind::Field if !catalog.fields_named(name).is_empty() => "a field of the engine",
            Kind::Field if super::occurrences::naming::of_field(name).is_some() => "a field with a meaning of its own",
            Kind::Namespace if catalog.class(name).is_some() || self.project.declares(Table::Classes, name) => {
                "a class of the engine"
            }
            Kind::Namespace if catalog.class_of_object(name).is_some() || hazards::is_engine_object(name) => {
                "an object that the engine knows by name"
            }
            Kind::Global if catalog.has_global(name) || hazards::is_engine_global(name) => {
                "named like the variables that the engine uses or saves"
            }
            _ => return None,
        })
    }

    /// Returns the headers and calls of a method and of those that override it or that it overrides.
    fn method_family(&self, site: Site<'a>) -> Result<Vec<Site<'a>>, Refusal> {
        let name = site.name();
        let all: Vec<_> =
            self.project.occurrences_of(&name).filter(|own| self.kind_of(*own) == Some(Kind::Method)).collect();
        let namespace_of = |header: Site| header.namespace().map(|namespace| key(&namespace.name()));
        let mut others: Vec<_> = self.project.declared(Table::Methods, &name).filter_map(namespace_of).collect();
        others.sort();
        others.dedup();
        let first = self.refuelled(|| self.callees(site)).scripted.first().copied().and_then(namespace_of);
        let mut family: Vec<_> = others.extract_if(.., |own| Some(&*own) == first.as_ref()).collect();
        let mut next = 0;
        while let Some(member) = family.get(next).cloned() {
            self.spend(others.len()).ok_or_else(|| Refusal(format!("Too many namespaces define `{name}`.")))?;
            let is_related =
                |other: &mut String| self.namespace_type(other).has(&member) || self.namespace_type(&member).has(other);
            family.extend(others.extract_if(.., is_related).collect::<Vec<_>>());
            next += 1;
        }
        if others.is_empty() {
            return Ok(all);
        }
        // A namespace whose class is unknown may be related to any other.
        if let Some(unknown) =
            family.iter().chain(&others).map(|own| self.namespace_type(own)).find(|own| own.bound == Bound::Guess)
        {
            let unknown = unknown.name();
            return refuse(format!("Several namespaces define `{name}`, and the class of `{unknown}` is not known."));
        }
        let mut found = Vec::new();
        for own in all {
            let callees = self.refuelled(|| self.callees(own));
            let is_in_family = |header: &&Site| namespace_of(**header).is_some_and(|own| family.contains(&own));
            match callees.scripted.iter().filter(is_in_family).count() {
                0 if callees.is_sure => {}
                count if callees.is_sure && count == callees.scripted.len() => found.push(own),
                _ => {
                    let reason = "and it is not certain which of them the call at";
                    return refuse(format!("Unrelated classes define `{name}`, {reason} {} runs.", own.position()));
                }
            }
        }
        Ok(found)
    }

    /// Refuses a new name that already means something.
    fn check_free(&self, site: Site<'a>, kind: Kind, sites: &[Site<'a>], new: &str) -> Result<(), Refusal> {
        let shown = format!("{}{new}", kind.sigil());
        if let Some(role) = self.role_in_engine(kind, new) {
            return refuse(format!("`{shown}` is {role}."));
        }
        let taken = match kind {
            Kind::Local => Site::of_local(site.file, site.scope, new).next(),
            _ => self.project.occurrences_of(new).find(|other| self.kind_of(*other) == Some(kind)),
        };
        match taken {
            Some(other) => refuse(format!("`{shown}` is already used at {}.", other.position())),
            None => hazards::check_new_name(self, site, kind, sites, new),
        }
    }
}

/// Returns whether a word has a meaning of its own before `(` or `::`, though it is not reserved.
fn is_special(word: &str) -> bool {
    ["parent", "assert", "do", "foreach", "singleton", "newmsg"].contains(&&*key(word))
}
