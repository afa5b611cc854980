//! Lays a description over the table of an engine. Nothing is removed, because a description may be partial.

use std::collections::HashSet;

use tscript_analysis::{MentionKind, Project};

use super::EngineDescription;
use super::facts::{ClassFacts, Counts, Facts, FieldFacts, MAX_ANCESTORS, NativeFacts};
use crate::api::{ClassOrigin, EngineClass, EngineField, ROOT_CLASS, UNKNOWN_COUNT};
use crate::{EngineApi, Native, key};

impl EngineApi {
    /// Adds the natives of a game's own engine. Where both have a native, the description's argument counts apply.
    #[must_use]
    pub fn with_description(self, description: &EngineDescription) -> Self {
        self.with_facts(&description.facts, &HashSet::new())
    }

    /// Adds the descriptions of a game's engine. Its scripts show which of a dump's methods are static.
    pub(crate) fn with_descriptions(self, descriptions: &[EngineDescription], scripts: &Project) -> Self {
        if descriptions.is_empty() {
            return self;
        }
        let names =
            |kind| scripts.mentions().filter(move |(_, call)| call.kind == kind).map(|(_, call)| key(&call.name));
        let on_objects: HashSet<_> = names(MentionKind::MethodCall).collect();
        let is_static = |name: &String| name.split_once("::").is_some_and(|(_, name)| !on_objects.contains(name));
        let statics = names(MentionKind::Call).filter(is_static).collect();
        descriptions.iter().fold(self, |api, description| api.with_facts(&description.facts, &statics))
    }

    /// `statics` has the key of each `Class::name` that scripts call, and never call on an object.
    fn with_facts(mut self, facts: &Facts, statics: &HashSet<String>) -> Self {
        facts.classes.values().for_each(|class| self.add_class(class));
        facts.classes.values().for_each(|class| self.set_parent(class));
        self.cut_long_lineages();
        self.add_fields(facts);
        facts.natives.values().for_each(|native| self.add_native(*native, statics));
        self
    }

    fn add_class(&mut self, class: &ClassFacts) {
        let origin = if class.is_native { ClassOrigin::Description } else { ClassOrigin::Namespace };
        let new = || EngineClass { name: class.name.clone().into(), parent: None, fields: Vec::new(), origin };
        let known = self.classes.entry(key(&class.name)).or_insert_with(new);
        if known.origin == ClassOrigin::Namespace {
            known.origin = origin;
        }
    }

    /// Sets a class's parent, unless the table makes that parent a descendant of the class.
    fn set_parent(&mut self, class: &ClassFacts) {
        let Some(parent) = class.bases.iter().find_map(|base| self.class(base)) else { return };
        let is_own = |name: &str| name.eq_ignore_ascii_case(&class.name);
        if !is_own(ROOT_CLASS) && !self.lineage(&parent.name).take(MAX_ANCESTORS).any(is_own) {
            let parent = Some(parent.name.clone());
            self.classes.entry(key(&class.name)).and_modify(|class| class.parent = parent);
        }
    }

    /// Each description has short lineages, but several together need not.
    fn cut_long_lineages(&mut self) {
        for index in 0..self.classes.len() {
            if self.lineage(&self.classes[index].name).nth(MAX_ANCESTORS + 1).is_some() {
                self.classes[index].parent = None;
            }
        }
    }

    /// Adds the fields that are lacking. Ancestors come first, because old dumps repeat inherited fields.
    fn add_fields(&mut self, facts: &Facts) {
        let own = self.classes.iter().flat_map(|(class, own)| own.fields.iter().map(move |field| (class, field)));
        let mut known: HashSet<_> = own.map(|(class, field)| (class.clone(), key(&field.name))).collect();
        let mut fields: Vec<_> = facts.fields.values().collect();
        fields.sort_by_cached_key(|field| self.lineage(&field.class).count());
        for FieldFacts { class, name, type_name, count } in fields {
            if !self.lineage(class).any(|base| known.contains(&(key(base), key(name))))
                && let Some(owner) = self.classes.get_mut(&key(class))
            {
                known.insert((key(class), key(name)));
                owner.fields.push(EngineField {
                    name: name.clone().into(),
                    type_name: type_name.clone().into(),
                    count: count.unwrap_or(UNKNOWN_COUNT),
                    default: String::new(),
                    is_recorded: false,
                });
            }
        }
    }

    fn add_native(&mut self, new: NativeFacts, statics: &HashSet<String>) {
        let native = self.as_static(&new, statics).unwrap_or(new.native);
        let known = match native.class() {
            None => self.functions.entry(key(native.name())).or_insert(native),
            Some(class) => {
                let methods = self.methods.entry(key(native.name())).or_default();
                let is_same = |own: &Native| own.class().is_some_and(|own| own.eq_ignore_ascii_case(class));
                let Some(index) = methods.iter().position(is_same) else { return methods.push(native) };
                &mut methods[index]
            }
        };
        match new.counts {
            Counts::Exact => *known = native,
            Counts::Documented => known.widen(&native),
            Counts::Unknown => {}
        }
    }

    /// Returns a dumped method as a static one, if the table or the scripts say so, or its namespace is no class.
    fn as_static(
        &self,
        NativeFacts { native, may_be_static, .. }: &NativeFacts,
        statics: &HashSet<String>,
    ) -> Option<Native> {
        let class = native.class().filter(|_| *may_be_static)?;
        let name = format!("{class}::{}", native.name());
        let seems_static = || statics.contains(&key(&name)) || !self.has_class(class);
        let is_static = self.function(&name).is_some() || self.method(class, native.name()).is_none() && seems_static();
        let mut function = Native::new(None, &name, native.returns).filter(|_| is_static)?;
        (function.min_args, function.max_args) = (native.min_args, native.max_args);
        Some(function)
    }
}
