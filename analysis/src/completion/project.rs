//! The names that a project's texts supply, without an interpreter.

use tscript_files::{FileEntry, name};

use super::{Members, Names, Operand};
use crate::{Definition, File, Natives, Project, Summary};

/// The names that are visible at one position of a project.
pub struct ProjectNames<'a> {
    /// The project. Paths are completed from those of its files.
    pub project: &'a Project,
    /// The natives that the project can call.
    pub natives: &'a Natives,
    /// The file that contains the cursor.
    pub file: &'a File,
    /// The offset of the cursor in that file's text.
    pub offset: u32,
}

impl ProjectNames<'_> {
    fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.project.files().map(File::summary)
    }

    fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.summaries().flat_map(|summary| &summary.definitions)
    }
}

impl Names for ProjectNames<'_> {
    fn globals(&self) -> Vec<String> {
        self.summaries().flat_map(|summary| &summary.assigned_globals).map(|name| format!("${name}")).collect()
    }

    fn locals(&self) -> Vec<String> {
        // An inner scope is listed before the scope around it, so the first match is the innermost.
        let mut scopes = self.file.summary().scopes.iter();
        let scope = scopes.find(|scope| scope.span.is_none_or(|span| (span.start..=span.end).contains(&self.offset)));
        let assigned = scope.into_iter().flat_map(|scope| scope.all()).filter(|(_, local)| local.is_assigned);
        assigned.map(|(_, local)| format!("%{}", local.spelling)).collect()
    }

    fn functions(&self) -> Vec<String> {
        let natives = self.natives.functions.values().map(|native| native.spelling.clone());
        natives.chain(self.definitions().map(Definition::full_name)).collect()
    }

    fn packages(&self) -> Vec<String> {
        self.definitions().filter_map(|definition| definition.package.clone()).collect()
    }

    fn classes(&self) -> Vec<String> {
        // A damaged mention may be the very name that is being typed.
        let classes = self.project.mentions().filter(|(_, mention)| mention.kind.is_class() && !mention.is_damaged);
        classes.map(|(_, class)| class.name.clone()).collect()
    }

    fn objects(&self) -> Vec<String> {
        self.summaries().flat_map(|summary| summary.object_names.iter().cloned()).collect()
    }

    /// Returns the methods of every namespace, because the owner's class is not inferred.
    fn members(&self, _: Option<&Operand>) -> Members {
        let natives = self.natives.methods.values().map(|native| native.spelling.clone());
        let scripted = self.definitions().filter(|definition| definition.namespace.is_some());
        Members { methods: natives.chain(scripted.map(|method| method.name.clone())).collect(), fields: Vec::new() }
    }

    fn folder(&self, path: &str) -> Vec<FileEntry> {
        let entry = |file: &File| {
            let inside = if path.is_empty() { file.path() } else { name::below(file.path(), path)? };
            Some(inside.split_once('/').map_or_else(|| FileEntry::file(inside), |(first, _)| FileEntry::folder(first)))
        };
        self.project.files().filter_map(entry).collect()
    }
}
