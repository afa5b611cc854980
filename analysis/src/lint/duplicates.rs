//! Functions that are defined twice, so that the order of loading decides which definition counts.

use tscript_engines::ScriptKind;

use super::fix::code_in;
use super::{Finding, Lint};
use crate::index::package_key;
use crate::{Definition, File, Origin, Project};

pub(super) fn check<'a>(project: &'a Project, file: &'a File) -> impl Iterator<Item = Finding> + 'a {
    let definitions = file.summary().definitions.iter().filter(|definition| definition.origin == Origin::Code);
    definitions.filter_map(|definition| check_definition(project, file, definition))
}

fn check_definition(project: &Project, file: &File, definition: &Definition) -> Option<Finding> {
    let name = definition.full_name();
    let (first_file, first) = project.definition_at(project.index.packaged.get(&package_key(definition)).next()?)?;
    // A level runs each time that it is loaded, so each level gets its own definition.
    let is_level = |file: &File| ScriptKind::of(file.path()) == Some(ScriptKind::Level);
    if std::ptr::eq(first, definition) || !std::ptr::eq(first_file, file) && is_level(first_file) && is_level(file) {
        return None;
    }
    // Identical copies in different files are harmless, whichever runs last. A compiled file has no text to compare, so
    // it is assumed to be a copy.
    if !std::ptr::eq(first_file, file) && code(first_file, first)?.eq(code(file, definition)?) {
        return None;
    }
    let message = format!("`{name}` is defined twice, and only the one that runs last counts");
    let help = format!("the other definition is at {}", first_file.position(first.name_span));
    Some(Finding::new(Lint::DuplicateFunction, definition.name_span, message).help(help))
}

/// Returns the tokens of a definition, without its comments.
fn code<'f>(file: &'f File, definition: &Definition) -> Option<impl Iterator<Item = &'f [u8]>> {
    Some(code_in(file, definition.span)?.into_iter().map(|(_, text)| text))
}
