//! What each name in a file stands for, so that an editor can colour what a grammar cannot tell apart.

use std::collections::HashMap;

use tscript_grammar::ast::Span;

use super::declarations::Table;
use super::occurrences::{Form, Kind, Role, Site};
use super::{Category, Ide, key, offers};
use crate::File;

/// A name and what it stands for.
#[derive(Clone, Copy, Debug)]
pub struct Highlight {
    /// The name, with any `%` or `$`.
    pub span: Span,
    /// What the name stands for.
    pub category: Category,
    /// Whether the name is defined here.
    pub is_declaration: bool,
    /// Whether the engine or the library supplies what the name stands for.
    pub is_native: bool,
}

impl<'a> Ide<'a> {
    /// Returns the names of a file in order. They do not overlap.
    pub fn highlights(&self, file: &'a File) -> Vec<Highlight> {
        let mut known = HashMap::new();
        // A literal that only happens to spell a name stays a literal.
        let sites = Site::all(file).filter(|site| site.span.start < site.span.end);
        let sites = sites.filter(|site| site.kind != Kind::Word || site.form != Form::Quoted);
        let mut all: Vec<_> = sites
            .filter_map(|site| {
                let (category, is_native) = match site.kind {
                    Kind::Local | Kind::Field => (offers::category(site), false),
                    kind => (*known.entry((kind, key(&site.name()))).or_insert_with(|| self.classify(site)))?,
                };
                Some(Highlight {
                    span: site.written_span(),
                    category,
                    is_declaration: site.role == Role::Declaration,
                    is_native,
                })
            })
            .collect();
        all.sort_by_key(|highlight| highlight.span.start);
        all.dedup_by(|next, last| next.span.start < last.span.end);
        all
    }

    /// Returns the category of a name, and whether it is native.
    fn classify(&self, site: Site<'a>) -> Option<(Category, bool)> {
        let (name, catalog) = (site.name(), self.catalog);
        let is_scripted = |table| self.project.declares(table, &name);
        Some(match self.kind_of(site)? {
            Kind::Function => {
                (Category::Function, !is_scripted(Table::Functions) && catalog.function("", &name).is_some())
            }
            Kind::Method => {
                (Category::Method, !is_scripted(Table::Methods) && !catalog.methods_named(&name).is_empty())
            }
            Kind::Package => (Category::Package, false),
            Kind::Namespace if catalog.class(&name).is_some() => (Category::Class, true),
            Kind::Namespace => match self.project.declared(Table::Objects, &name).next() {
                Some(declared) => (offers::category(declared), false),
                None if catalog.class_of_object(&name).is_some() => (Category::Object, true),
                None => (offers::category(site), false),
            },
            _ => (offers::category(site), site.kind == Kind::Global && catalog.has_global(&name)),
        })
    }
}
