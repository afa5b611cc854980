//! The names that completion can offer, collected and ranked.

use std::collections::HashMap;

use tscript_grammar::ast::ObjectKeyword;

use super::catalog::{Callback, NativeField, NativeFunction};
use super::complete::Candidate;
use super::declarations::Table;
use super::hover::declaration_header;
use super::infer::Type;
use super::occurrences::{Kind, Site};
use super::signature::Prototype;
use super::{Category, Ide, Match, key};

/// Where a candidate comes from. It is described only if it makes the final list.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Script(Site<'a>),
    Native(&'a NativeFunction),
    Field(&'a NativeField),
    Callback(&'a Callback),
    Other(Category),
}

/// The candidates so far. Of two that match equally well, the one from an earlier tier comes first.
pub(super) struct Offers<'a, 'i> {
    pub(super) ide: &'i Ide<'a>,
    typed: String,
    /// The offset of the cursor in its file, where the name that is being typed must not offer itself.
    cursor: (&'a crate::File, u32),
    tier: u32,
    found: HashMap<(String, bool), (Match, u32, String, Source<'a>)>,
}

impl<'a, 'i> Offers<'a, 'i> {
    pub(super) fn new(ide: &'i Ide<'a>, typed: String, cursor: (&'a crate::File, u32)) -> Self {
        Self { ide, typed, cursor, tier: 0, found: HashMap::new() }
    }

    pub(super) fn next_tier(&mut self) {
        self.tier += 1;
    }

    pub(super) fn add(&mut self, name: &str, source: Source<'a>) {
        let Some(quality) = Match::of(name, &self.typed).filter(|_| !name.is_empty()) else { return };
        if let Source::Script(site) = source
            && std::ptr::eq(site.file, self.cursor.0)
            && super::touches(site.span, self.cursor.1)
        {
            return;
        }
        // An object may have a field and a method of one name.
        let is_callable = matches!(source.category(), Category::Function | Category::Method);
        self.found.entry((key(name), is_callable)).or_insert_with(|| (quality, self.tier, name.to_owned(), source));
    }

    /// Withdraws a name that is not a function's.
    pub(super) fn remove(&mut self, name: &str) {
        self.found.remove(&(key(name), false));
    }

    pub(super) fn add_site(&mut self, site: Site<'a>) {
        self.add(&site.written_name(), Source::Script(site));
    }

    /// Adds each name of a table.
    pub(super) fn add_table(&mut self, table: Table) {
        let typed = self.typed.trim_start_matches('$').to_owned();
        let project = self.ide.project;
        project.firsts(table, |name| Match::of(name, &typed).is_some()).for_each(|(_, site)| self.add_site(site));
    }

    pub(super) fn add_functions(&mut self) {
        self.add_table(Table::Functions);
        self.add_natives("");
    }

    fn add_natives(&mut self, namespace: &str) {
        let natives = self.ide.catalog.members(namespace).into_iter().flat_map(|members| members.functions.values());
        natives.for_each(|native| self.add(&native.name, Source::Native(native)));
    }

    pub(super) fn add_objects(&mut self) {
        self.add_table(Table::Objects);
        self.ide.catalog.objects().for_each(|(name, _)| self.add(name, Source::Other(Category::Object)));
    }

    /// Adds the objects that are of a class.
    pub(super) fn add_objects_of(&mut self, class: &str) {
        let ide = self.ide;
        for (_, name) in ide.project.firsts(Table::Objects, |_| true) {
            if name.receiver().is_some_and(|own| ide.catalog.lineage(&own.name()).any(|own| own == class)) {
                self.add_site(name);
            }
        }
    }

    /// Adds the namespaces that scripts have given methods or named as a class.
    pub(super) fn add_script_namespaces(&mut self) {
        let project = self.ide.project;
        let with_methods = project.firsts(Table::MethodsOf, |_| true).filter_map(|(_, method)| method.namespace());
        let classes = project.firsts(Table::ScriptClasses, |_| true).filter_map(|(_, field)| field.assigned());
        with_methods.chain(classes).for_each(|namespace| self.add_site(namespace));
    }

    /// Adds the classes that `accepts` passes, and then those that only scripts know of.
    pub(super) fn add_classes(&mut self, accepts: impl Fn(&str) -> bool) {
        let (catalog, project) = (self.ide.catalog, self.ide.project);
        catalog
            .classes()
            .filter(|class| accepts(class))
            .for_each(|class| self.add(class, Source::Other(Category::Class)));
        self.next_tier();
        project
            .firsts(Table::Classes, |class| catalog.class(class).is_none())
            .for_each(|(_, site)| self.add_site(site));
    }

    /// Adds the methods of a type, the nearest namespace first.
    pub(super) fn add_methods_of(&mut self, owner: &Type<'a>) {
        for namespace in &owner.namespaces {
            self.ide.project.declared(Table::MethodsOf, namespace).for_each(|method| self.add_site(method));
            self.add_natives(namespace);
            self.next_tier();
        }
    }

    pub(super) fn add_all_methods(&mut self) {
        self.add_table(Table::Methods);
        let natives = self.ide.catalog.all_members().flat_map(|members| members.functions.values());
        natives.for_each(|native| self.add(&native.name, Source::Native(native)));
    }

    /// Adds the fields that scripts assign to an owner, which is named as in [`Table::FieldsOf`].
    pub(super) fn add_assigned_fields(&mut self, owner: &str) {
        self.ide.project.declared(Table::FieldsOf, owner).for_each(|field| self.add_site(field));
    }

    pub(super) fn add_fields_of(&mut self, owner: &Type<'a>) {
        for namespace in &owner.namespaces {
            let fields = self.ide.catalog.members(namespace).into_iter().flat_map(|members| members.fields.values());
            fields.for_each(|field| self.add(&field.name, Source::Field(field)));
        }
        owner.objects.iter().flat_map(|class| class.fields()).for_each(|field| self.add_site(field));
        owner.namespaces.iter().for_each(|namespace| self.add_assigned_fields(namespace));
    }

    pub(super) fn add_callbacks(&mut self, namespace: &str) {
        let callbacks = self.ide.catalog.members(namespace).into_iter().flat_map(|members| members.callbacks.values());
        callbacks.for_each(|callback| self.add(&callback.name, Source::Callback(callback)));
    }

    /// Returns the best `limit` candidates in order, and whether there were no more.
    pub(super) fn finish(self, limit: usize) -> (Vec<Candidate>, bool) {
        let mut all: Vec<_> = self.found.into_iter().collect();
        all.sort_unstable_by(|(a, (a_match, a_tier, ..)), (b, (b_match, b_tier, ..))| {
            (a_match, a_tier, a).cmp(&(b_match, b_tier, b))
        });
        let is_complete = all.len() <= limit;
        (all.into_iter().take(limit).map(|(_, (_, _, name, source))| source.describe(name)).collect(), is_complete)
    }
}

impl Source<'_> {
    fn category(self) -> Category {
        match self {
            Self::Script(site) => category(site),
            Self::Native(NativeFunction { class: None, .. }) | Self::Callback(Callback { class: None, .. }) => {
                Category::Function
            }
            Self::Native(_) | Self::Callback(_) => Category::Method,
            Self::Field(_) => Category::Field,
            Self::Other(category) => category,
        }
    }

    fn describe(self, name: String) -> Candidate {
        let of_function = |prototype: Prototype| (prototype.to_string(), prototype.docs);
        let mut text = name.clone();
        let (detail, docs) = match self {
            Self::Script(site) => match site.kind {
                Kind::Function | Kind::Method => of_function(Prototype::of_script(site)),
                Kind::Object => (declaration_header(site), String::new()),
                _ => Default::default(),
            },
            Self::Native(native) => of_function(Prototype::of_native(native)),
            Self::Field(field) => (format!("{}.{}: {}", field.class, field.name, field.type_name), String::new()),
            Self::Callback(callback) => {
                let this = callback.class.iter().map(|_| "this");
                let names = this.chain(callback.arguments.iter().map(String::as_str));
                text = format!("{name}({})", names.map(|name| format!("%{name}")).collect::<Vec<_>>().join(", "));
                (text.clone(), "The engine calls this function.".to_owned())
            }
            Self::Other(_) => Default::default(),
        };
        Candidate { name, text, category: self.category(), detail, docs }
    }
}

/// Returns the category that an occurrence has by its own form.
pub(super) fn category(site: Site) -> Category {
    let keyword = || Some(site.receiver()?.object()?.keyword);
    match site.kind {
        Kind::Local if site.parameter_index().is_some() => Category::Parameter,
        Kind::Local => Category::Local,
        Kind::Global => Category::Global,
        Kind::Function => Category::Function,
        Kind::Method => Category::Method,
        Kind::Field => Category::Field,
        Kind::Object if keyword() == Some(ObjectKeyword::Datablock) => Category::Datablock,
        Kind::Object | Kind::Child | Kind::Word => Category::Object,
        Kind::Class | Kind::Namespace => Category::Class,
        Kind::Package => Category::Package,
    }
}
