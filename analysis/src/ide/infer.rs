//! Works out the class of the object that an expression gives.
//!
//! The language has no types, so this follows values back to a declaration, a `%this` or a name. Nothing that is
//! inferred is ever reported as a mistake, and [`Bound`] says how far a result can be trusted.

use super::catalog::{NativeField, ROOT_CLASS};
use super::comments::{Hint, hinted_class};
use super::declarations::{Table, owner_name};
use super::occurrences::naming::CLASS_FIELDS;
use super::occurrences::{Kind, Role, Side, Site, Value};
use super::{Ide, key, strip_prefix};

/// How many values one inference may follow. This also bounds its recursion, and ends it on a cycle.
const FUEL: u32 = 200;
/// How many names the inferences for one question may look at. After that, classes are unknown, which is always a safe
/// answer. A question may infer at every use of a name, so generated code could otherwise take quadratic time.
const MAX_WORK: usize = 2_000_000;
/// The work of following one value, which may read the comment above it.
const FOLLOW_WORK: usize = 8;
/// How many assignments, declarations or copy sources are followed for one name.
const MAX_SOURCES: usize = 24;
const CONNECTION_CLASS: &str = "GameConnection";

/// What is known about an object.
#[derive(Clone)]
pub(super) struct Type<'a> {
    /// The namespaces that a method call searches, in order. There is at least one.
    pub(super) namespaces: Vec<String>,
    /// The declarations that may have made the object or given it fields, each by its class.
    pub(super) objects: Vec<Site<'a>>,
    pub(super) bound: Bound,
}

/// How a [`Type`] relates to the real object, from the most certain to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bound {
    Exact,
    /// The object may have more namespaces before these, as `%this` may.
    OrDerived,
    /// The type rests on a convention, or on only some of the assignments.
    Guess,
}

impl Type<'_> {
    pub(super) fn name(&self) -> &str {
        self.namespaces.first().map_or(ROOT_CLASS, String::as_str)
    }

    pub(super) fn has(&self, namespace: &str) -> bool {
        self.namespaces.iter().any(|own| own.eq_ignore_ascii_case(namespace))
    }

    fn at_best(self, bound: Bound) -> Self {
        Self { bound: self.bound.max(bound), ..self }
    }

    fn extend<N: AsRef<str>>(&mut self, namespaces: impl IntoIterator<Item = N>) {
        for namespace in namespaces {
            if !namespace.as_ref().is_empty() && !self.has(namespace.as_ref()) {
                self.namespaces.push(namespace.as_ref().to_owned());
            }
        }
    }
}

/// Returns the first of several types. It is a guess unless all are known and alike.
fn merge<'a>(types: impl Iterator<Item = Option<Type<'a>>>) -> Option<Type<'a>> {
    let (mut merged, mut bound) = (None::<Type>, Bound::Exact);
    for (count, next) in types.take(MAX_SOURCES + 1).enumerate() {
        match (&mut merged, next) {
            (_, None) => bound = Bound::Guess,
            (None, next) => merged = next,
            (Some(first), Some(next)) if count < MAX_SOURCES && is_alike(first, &next) => {
                bound = bound.max(next.bound);
                first.objects.extend(next.objects.into_iter().take(MAX_SOURCES.saturating_sub(first.objects.len())));
            }
            (Some(_), Some(_)) => bound = Bound::Guess,
        }
    }
    Some(merged?.at_best(bound))
}

fn is_alike(a: &Type, b: &Type) -> bool {
    a.namespaces.len() == b.namespaces.len() && a.namespaces.iter().all(|namespace| b.has(namespace))
}

impl<'a> Ide<'a> {
    /// Returns the type of the value that an occurrence stands for.
    pub(super) fn type_of(&self, site: Site<'a>) -> Option<Type<'a>> {
        self.refuelled(|| self.follow(site))
    }

    /// Starts an inference, which may [`follow`](Self::follow) values.
    pub(super) fn refuelled<T>(&self, infer: impl FnOnce() -> T) -> T {
        self.fuel.set(FUEL);
        infer()
    }

    /// Counts work, and returns `None` once the question has had its share.
    pub(super) fn spend(&self, work: usize) -> Option<()> {
        self.work.set(self.work.get().saturating_add(work));
        (self.work.get() <= MAX_WORK).then_some(())
    }

    /// Passes names on, and counts each as work.
    fn counted(&self, sites: impl Iterator<Item = Site<'a>>) -> impl Iterator<Item = Site<'a>> {
        sites.inspect(|_| _ = self.spend(1))
    }

    pub(super) fn follow(&self, site: Site<'a>) -> Option<Type<'a>> {
        self.spend(FOLLOW_WORK)?;
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        let found = match site.kind {
            Kind::Class => return Some(self.declared_type(site)),
            Kind::Object | Kind::Word => return self.object_type(&site.name()),
            Kind::Namespace | Kind::Package => return None,
            Kind::Child => return self.child_type(site),
            Kind::Function | Kind::Method => return self.result_type(site),
            Kind::Local => self.local_type(site),
            Kind::Global => self.assigned_type(self.counted(self.project.declared(Table::Globals, &site.name()))),
            Kind::Field => self.field_type(site),
        };
        found.or_else(|| self.conventional_type(&site.name()))
    }

    /// Returns the type of the object that a declaration makes, given the declaration's class.
    pub(super) fn declared_type(&self, class: Site<'a>) -> Type<'a> {
        let source = |class: &Site<'a>| {
            let name = class.to(class.object()?.source?)?.name();
            self.project.declared(Table::Objects, &name).find_map(Site::receiver).filter(|source| source != class)
        };
        let objects: Vec<_> = std::iter::successors(Some(class), source).take(MAX_SOURCES).collect();
        let mut found = Type { namespaces: Vec::new(), objects, bound: Bound::Exact };
        found.extend(class.object().and_then(|object| class.to(object.name?)).map(Site::name));
        for field in CLASS_FIELDS {
            let set =
                found.objects.iter().find_map(|object| self.counted(object.fields()).find(|own| own.is_named(field)));
            match set.map(|set| (set.value, set.assigned())) {
                Some((_, Some(value))) if value.kind == Kind::Namespace => found.extend([value.name()]),
                Some(_) => found.bound = Bound::OrDerived,
                None => {}
            }
        }
        match self.catalog.class(&class.name()) {
            Some(known) => found.extend(self.catalog.lineage(known)),
            None => {
                found.extend([&*class.name(), ROOT_CLASS]);
                found.bound = Bound::Guess;
            }
        }
        found
    }

    /// Returns the type of the object that has a name.
    pub(super) fn object_type(&self, name: &str) -> Option<Type<'a>> {
        let declarations = self.project.declared(Table::Objects, name).filter_map(Site::receiver);
        merge(declarations.map(|class| Some(self.declared_type(class)))).or_else(|| {
            // The engine, or a file that is not a script, may make an object that scripts only give methods.
            let class = self.catalog.class_of_object(name).or_else(|| self.engine_class_of(name));
            let has_methods = self.project.declares(Table::MethodsOf, name) && self.catalog.class(name).is_none();
            (class.is_some() || has_methods).then(|| self.undeclared_type(name, class))
        })
    }

    /// Returns the class of an object that every game's scripts expect of the engine.
    fn engine_class_of(&self, name: &str) -> Option<&'a str> {
        self.catalog.class(match &*key(name) {
            "canvas" => "GuiCanvas",
            "rootgroup" | "datablockgroup" => "SimGroup",
            _ => return None,
        })
    }

    fn undeclared_type(&self, name: &str, class: Option<&str>) -> Type<'a> {
        let bound = if class.is_some() { Bound::OrDerived } else { Bound::Guess };
        let mut found = Type { namespaces: vec![name.to_owned()], objects: Vec::new(), bound };
        found.extend(self.catalog.lineage(class.unwrap_or(ROOT_CLASS)));
        found
    }

    /// Returns the type of `%this` in a namespace's methods.
    pub(super) fn namespace_type(&self, name: &str) -> Type<'a> {
        if let Some(known) = self.namespace_types.borrow().get(&key(name)) {
            return known.clone();
        }
        let as_script_class = || {
            let users = self.project.declared(Table::ScriptClasses, name).filter_map(Site::receiver);
            merge(users.map(|class| {
                let mut own = self.declared_type(class);
                own.namespaces.drain(..own.namespaces.iter().position(|own| own.eq_ignore_ascii_case(name))?);
                Some(own.at_best(Bound::OrDerived))
            }))
        };
        let found = match self.catalog.class(name) {
            Some(class) => self.undeclared_type(class, Some(class)),
            None => {
                as_script_class().or_else(|| self.object_type(name)).unwrap_or_else(|| self.undeclared_type(name, None))
            }
        };
        self.namespace_types.borrow_mut().insert(key(name), found.clone());
        found
    }

    fn class_type(&self, class: &str) -> Option<Type<'a>> {
        Some(self.namespace_type(self.catalog.class(class)?))
    }

    /// Returns the type that a hint in the comment above `site` gives. A hint may also name a type such as `Float`.
    fn hinted_type(&self, site: Site<'a>, hint: Hint) -> Option<Type<'a>> {
        let class = hinted_class(site.file, site.span, hint)?;
        self.is_namespace(&class).then(|| self.namespace_type(&class).at_best(Bound::OrDerived))
    }

    /// Returns whether a name is a class, an object, or a namespace of scripts.
    pub(super) fn is_namespace(&self, name: &str) -> bool {
        let tables = [Table::Objects, Table::MethodsOf, Table::ScriptClasses, Table::Classes];
        tables.into_iter().any(|table| self.project.declares(table, name))
            || self.catalog.class(name).or(self.catalog.class_of_object(name)).is_some()
    }

    fn conventional_type(&self, name: &str) -> Option<Type<'a>> {
        let is_client = ["client", "cl"].iter().any(|usual| usual.eq_ignore_ascii_case(name));
        Some(self.class_type(if is_client { CONNECTION_CLASS } else { name })?.at_best(Bound::Guess))
    }

    fn assigned_type(&self, writes: impl Iterator<Item = Site<'a>>) -> Option<Type<'a>> {
        merge(writes.filter_map(|write| match write.role {
            Role::Declaration => Some(self.parameter_type(write)),
            _ => match self.hinted_type(write, Hint::Type) {
                None if write.value == Value::Constant => None,
                hinted => Some(hinted.or_else(|| self.follow(write.assigned()?))),
            },
        }))
    }

    /// Returns the type of a local. The nearest assignment above it comes first, and so decides if they differ.
    fn local_type(&self, local: Site<'a>) -> Option<Type<'a>> {
        let name = local.name();
        let writes =
            self.counted(Site::of_local(local.file, local.scope, &name)).filter(|site| site.role != Role::Read);
        let (mut above, below): (Vec<_>, Vec<_>) = writes.partition(|write| write.id <= local.id);
        // In `%a = %a.next()`, the assignment has not happened yet when `%a` is read.
        above.retain(|write| *write == local || write.assigned().is_none_or(|value| value.id < local.id));
        let found = self.assigned_type(above.into_iter().rev())?;
        // A loop can bring a later assignment round.
        let is_reassigned = below.iter().any(|write| write.value != Value::Constant);
        Some(found.at_best(if is_reassigned { Bound::Guess } else { Bound::Exact }))
    }

    fn parameter_type(&self, parameter: Site<'a>) -> Option<Type<'a>> {
        let function = parameter.function()?;
        if let Some(hinted) = self.hinted_type(function, Hint::Parameter(&parameter.name())) {
            return Some(hinted);
        }
        match (function.namespace(), parameter.parameter_index()?) {
            (Some(namespace), 0) => Some(self.namespace_type(&namespace.name())),
            // A datablock's methods get the object that uses the datablock next.
            (Some(namespace), 1) if parameter.is_named("obj") => {
                let datablock = self.namespace_type(&namespace.name());
                let user = datablock.namespaces.iter().find_map(|class| {
                    let class = class.strip_suffix("Data").filter(|_| self.catalog.class(class).is_some())?;
                    self.class_type(class.strip_suffix("Image").unwrap_or(class))
                });
                Some(user?.at_best(Bound::Guess))
            }
            (None, 0) => strip_prefix(&function.name(), Side::Server.prefix()).and(self.class_type(CONNECTION_CLASS)),
            _ => None,
        }
    }

    /// Returns the native field of a type that has a name.
    pub(super) fn native_field(&self, owner: &Type, name: &str) -> Option<&'a NativeField> {
        let name = key(name);
        owner.namespaces.iter().find_map(|class| self.catalog.members(class)?.fields.get(&name))
    }

    /// Returns where a field of an object is set: in the object's declarations, and then by assignments.
    pub(super) fn field_writes(&self, field: Site<'a>, owner: Option<&Type<'a>>) -> Vec<Site<'a>> {
        let name = field.name();
        let declared = owner.iter().flat_map(|owner| &owner.objects).flat_map(|class| class.fields());
        let written_owner = field.receiver().map(owner_name);
        let is_related = |write: &Site| {
            let Some(other) = write.receiver().map(owner_name) else { return false };
            owner.is_some_and(|owner| owner.has(&other))
                || written_owner.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&other))
        };
        let assigned = self.counted(self.project.declared(Table::Fields, &name)).filter(is_related);
        self.counted(declared).filter(|own| own.is_named(&name)).chain(assigned).collect()
    }

    fn field_type(&self, field: Site<'a>) -> Option<Type<'a>> {
        let owner = field.receiver().and_then(|owner| self.follow(owner));
        // Any code may assign a field, so what one declaration says is only a guess.
        let assigned = self.assigned_type(self.field_writes(field, owner.as_ref()).into_iter());
        assigned.map(|found| found.at_best(Bound::Guess)).or_else(|| {
            let owner = owner?;
            let class = self.catalog.class_held_by(self.native_field(&owner, &field.name())?)?;
            Some(self.class_type(class)?.at_best(owner.bound))
        })
    }

    /// Returns the declarations that an internal name may stand for: those inside its owner's, or else all.
    pub(super) fn children_named(&self, child: Site<'a>) -> Vec<Site<'a>> {
        let all: Vec<_> = self.counted(self.project.declared(Table::InternalNames, &child.name())).collect();
        let owner = child.receiver().and_then(|owner| self.follow(owner));
        let inside = all.iter().filter(|name| owner.as_ref().is_some_and(|owner| is_inside(**name, owner)));
        Some(inside.copied().collect::<Vec<_>>()).filter(|inside| !inside.is_empty()).unwrap_or(all)
    }

    fn child_type(&self, child: Site<'a>) -> Option<Type<'a>> {
        let types = self.children_named(child).into_iter().map(|name| Some(self.declared_type(name.receiver()?)));
        Some(merge(types)?.at_best(Bound::Guess))
    }

    fn result_type(&self, call: Site<'a>) -> Option<Type<'a>> {
        let receiver = || self.follow(call.receiver()?);
        match (call.kind, &*key(&call.name())) {
            (Kind::Function, "nametoid") => return self.follow(call.assigned()?),
            (Kind::Method, "getid" | "getname") => return receiver(),
            (Kind::Method, "clone" | "deepclone") => return Some(receiver()?.at_best(Bound::Guess)),
            (Kind::Method, "findobjectbyinternalname") => return self.follow(call.assigned()?),
            (Kind::Method, "getgroup") => return self.class_type("SimGroup"),
            (Kind::Method, "getdatablock") => return Some(self.datablock_type(&receiver()?)?.at_best(Bound::Guess)),
            _ => {}
        }
        let callees = self.callees(call);
        self.spend(callees.scripted.len())?;
        let scripted = callees.scripted.iter().flat_map(|function| match self.hinted_type(*function, Hint::Returns) {
            Some(hinted) => vec![Some(hinted)],
            None => {
                let results = function.enclosing().into_iter().flat_map(|scope| &scope.returns).take(MAX_SOURCES + 1);
                let results = results.filter(|result| **result != Value::Constant);
                results
                    .map(|result| if let Value::Of(id) = result { self.follow(function.to(*id)?) } else { None })
                    .collect()
            }
        });
        let native = callees.natives.iter().map(|native| self.class_type(native.returns.as_ref()?));
        Some(merge(scripted.chain(native))?.at_best(if callees.is_sure { Bound::Exact } else { Bound::Guess }))
    }

    fn datablock_type(&self, user: &Type<'a>) -> Option<Type<'a>> {
        let set = user.objects.iter().flat_map(|class| class.fields()).find(|field| field.is_named("dataBlock"));
        set.and_then(|set| self.follow(set.assigned()?))
            .or_else(|| user.namespaces.iter().find_map(|class| self.class_type(&format!("{class}Data"))))
    }
}

/// Returns whether an occurrence is inside a declaration that may have made an object.
pub(super) fn is_inside(site: Site, owner: &Type) -> bool {
    owner.objects.iter().any(|class| {
        std::ptr::eq(class.file, site.file)
            && class.object().is_some_and(|own| super::touches(own.span, site.span.start))
    })
}
