//! The places that call a function, for a console that has no cursor to ask about.

use tscript_grammar::ast::Span;

use super::occurrences::{Kind, Owner, Role, Site};
use super::touches;
use crate::{File, Project};

/// A call, or a name that is handed to something that will call it.
#[derive(Debug)]
pub struct Caller<'a> {
    /// The file.
    pub file: &'a File,
    /// The name of the function that is called.
    pub span: Span,
    /// The function that contains the call, as `name` or `Namespace::name`.
    pub function: Option<String>,
}

/// Returns the calls of `name` or `Namespace::name` in source files, including those by name in `schedule` and its
/// kin, and in code in strings. A name without a namespace matches methods too. Classes are not inferred, so only a
/// call that spells out another namespace is left out.
pub fn callers<'a>(project: &'a Project, name: &str) -> Vec<Caller<'a>> {
    let (namespace, name) = name.rsplit_once("::").map_or((None, name), |(namespace, name)| (Some(namespace), name));
    let is_call = |site: &Site| match (site.kind, namespace) {
        (Kind::Function | Kind::Method, None) => true,
        (Kind::Method, Some(wanted)) => {
            !matches!(site.owner, Owner::Namespace(_)) || site.namespace().is_some_and(|own| own.is_named(wanted))
        }
        _ => false,
    };
    let calls = project.occurrences_of(name).filter(|site| site.role == Role::Read && is_call(site));
    calls.map(|site| Caller { file: site.file, span: site.span, function: enclosing(site) }).collect()
}

/// Returns the named function around a site, which may be in a lambda or in embedded code.
fn enclosing(site: Site) -> Option<String> {
    let earlier = site.file.occurrences().scopes.get(..=site.scope as usize)?;
    let scope = earlier.iter().rev().find(|scope| scope.name.is_some())?;
    Some(site.to(scope.name.filter(|_| touches(scope.span, site.span.start))?)?.full_name())
}
