//! What a name refers to: its definitions, and the other places that refer to the same.

use super::catalog::NativeFunction;
use super::declarations::Table;
use super::infer::{Bound, Type};
use super::occurrences::{Form, Kind, Owner, Role, Site, TOP_LEVEL};
use super::{Ide, Location, touches};
use crate::File;

/// A place that refers to a name.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    /// Where the name is.
    pub location: Location<'a>,
    /// Whether the name is defined here.
    pub is_declaration: bool,
    /// Whether a variable or a field is assigned here.
    pub is_write: bool,
}

/// What a call may run.
pub(super) struct Callees<'a> {
    /// The headers of script functions.
    pub(super) scripted: Vec<Site<'a>>,
    pub(super) natives: Vec<&'a NativeFunction>,
    /// Whether the call can run nothing else. Otherwise the object's class is unknown or guessed.
    pub(super) is_sure: bool,
}

/// Where the search for a method goes.
struct Dispatch<'a> {
    receiver: Type<'a>,
    /// The first of the receiver's namespaces that has the method.
    holder: Option<String>,
}

impl<'a> Ide<'a> {
    /// Returns the definitions of the name or the `exec` path at an offset, the likeliest first.
    pub fn definitions(&self, file: &'a File, offset: u32) -> Vec<Location<'a>> {
        if let Some(script) = self.executed_at(file, offset) {
            return vec![Location { file: script, span: Default::default() }];
        }
        let sites = Site::at(file, offset).map(|site| self.definitions_of(site)).unwrap_or_default();
        sites.into_iter().map(Site::location).collect()
    }

    /// Returns the places in the project that may refer to the same as the name or the `exec` path at an offset.
    pub fn references(&self, file: &'a File, offset: u32) -> Vec<Reference<'a>> {
        let Some(script) = self.executed_at(file, offset) else {
            return self.references_among(file, offset, self.project.files());
        };
        let execs = self.project.files().flat_map(|file| file.summary().execs.iter().map(move |exec| (file, exec)));
        let execs = execs.filter(|(file, exec)| self.files.resolve(file.path(), &exec.path) == Some(script.path()));
        let reference = |location| Reference { location, is_declaration: false, is_write: false };
        execs.map(|(file, exec)| reference(Location { file, span: exec.span })).collect()
    }

    /// Returns the places in one file that may refer to the same as the name at an offset.
    pub fn references_in_file(&self, file: &'a File, offset: u32) -> Vec<Reference<'a>> {
        self.references_among(file, offset, std::iter::once(file))
    }

    fn references_among(
        &self,
        file: &'a File,
        offset: u32,
        files: impl Iterator<Item = &'a File>,
    ) -> Vec<Reference<'a>> {
        let sites = Site::at(file, offset).map(|site| self.same_as(site, files)).unwrap_or_default();
        let reference = |site: Site<'a>| Reference {
            location: site.location(),
            is_declaration: site.role == Role::Declaration,
            is_write: site.role == Role::Write,
        };
        sites.into_iter().map(reference).collect()
    }

    pub(super) fn executed_at(&self, file: &File, offset: u32) -> Option<&'a File> {
        let exec = file.summary().execs.iter().find(|exec| touches(exec.span, offset))?;
        self.project.file(self.files.resolve(file.path(), &exec.path)?)
    }

    /// Returns what kind of thing an occurrence names, or `None` for a word that names nothing. Objects, classes and
    /// namespaces share their names, so all three are [`Kind::Namespace`].
    pub(super) fn kind_of(&self, site: Site) -> Option<Kind> {
        let declares = |table| self.project.declares(table, &site.name());
        Some(match site.kind {
            Kind::Object | Kind::Class | Kind::Namespace => Kind::Namespace,
            Kind::Word if self.is_namespace(&site.name()) => Kind::Namespace,
            Kind::Word if declares(Table::Functions) => Kind::Function,
            Kind::Word if declares(Table::Packages) => Kind::Package,
            Kind::Word if declares(Table::Methods) => Kind::Method,
            Kind::Word => return None,
            kind => kind,
        })
    }

    pub(super) fn definitions_of(&self, site: Site<'a>) -> Vec<Site<'a>> {
        let name = site.name();
        let declared = |table| self.project.declared(table, &name).collect::<Vec<_>>();
        let or = |first: Vec<Site<'a>>, table| if first.is_empty() { declared(table) } else { first };
        let mut found = match self.kind_of(site) {
            Some(Kind::Local) => {
                let uses: Vec<_> = Site::of_local(site.file, site.scope, &name).collect();
                uses.iter().find(|own| own.role != Role::Read).copied().into_iter().collect()
            }
            Some(Kind::Global) => {
                let at_top_level = declared(Table::Globals).into_iter().filter(|write| write.scope == TOP_LEVEL);
                or(at_top_level.collect(), Table::Globals)
            }
            Some(Kind::Function | Kind::Method) => self.refuelled(|| self.callees(site)).scripted,
            Some(Kind::Field) => {
                let owner = site.receiver().and_then(|owner| self.type_of(owner));
                or(self.field_writes(site, owner.as_ref()), Table::Fields)
            }
            // A native class is defined by no script.
            Some(Kind::Namespace) if site.kind == Kind::Class => Vec::new(),
            Some(Kind::Namespace) => {
                let classes = || declared(Table::ScriptClasses).into_iter().filter_map(Site::assigned).collect();
                let methods = || declared(Table::MethodsOf).into_iter().filter_map(Site::namespace).take(1).collect();
                let found = Some(declared(Table::Objects)).filter(|found| !found.is_empty());
                found.or_else(|| Some(classes()).filter(|found: &Vec<_>| !found.is_empty())).unwrap_or_else(methods)
            }
            Some(Kind::Package) => declared(Table::Packages),
            Some(Kind::Child) => self.refuelled(|| self.children_named(site)),
            _ => Vec::new(),
        };
        found.sort_by_key(|own| !std::ptr::eq(own.file, site.file));
        found
    }

    /// Returns what the name of a function or a method stands for. For a header, that is every definition of that
    /// function, in any package.
    pub(super) fn callees(&self, call: Site<'a>) -> Callees<'a> {
        let name = call.name();
        if self.kind_of(call) == Some(Kind::Function) {
            let mut scripted: Vec<_> = self.project.declared(Table::Functions, &name).collect();
            scripted.retain(|function| !is_hidden_from(call, *function));
            return Callees {
                scripted,
                natives: self.catalog.function("", &name).into_iter().collect(),
                is_sure: true,
            };
        }
        let mut scripted: Vec<_> = self.project.declared(Table::Methods, &name).collect();
        scripted.retain(|method| !is_hidden_from(call, *method));
        if let Some(dispatch) = self.spend(scripted.len()).and_then(|()| self.dispatch(call)) {
            let is_holder = |method: &Site| {
                method.namespace().zip(dispatch.holder.as_ref()).is_some_and(|(own, holder)| own.is_named(holder))
            };
            let mut reached: Vec<_> = scripted.iter().copied().filter(is_holder).collect();
            reached.extend(scripted.iter().filter(|method| !is_holder(method) && self.overrides(**method, &dispatch)));
            let native = dispatch.holder.as_ref().and_then(|holder| self.catalog.function(holder, &name));
            if !reached.is_empty() || native.is_some() {
                let is_sure = dispatch.receiver.bound != Bound::Guess || call.role == Role::Declaration;
                return Callees { scripted: reached, natives: native.into_iter().collect(), is_sure };
            }
        }
        self.spend(self.catalog.all_members().len());
        Callees { scripted, natives: self.catalog.methods_named(&name), is_sure: false }
    }

    fn dispatch(&self, call: Site<'a>) -> Option<Dispatch<'a>> {
        // A call through a namespace starts there, whatever the object is.
        let fixed = |namespace: Site| Type { bound: Bound::Exact, ..self.namespace_type(&namespace.name()) };
        let receiver = match call.owner {
            Owner::Unknown => return None,
            Owner::Value(_) => self.follow(call.receiver()?)?,
            Owner::Namespace(_) => fixed(call.namespace()?),
            Owner::Parent => {
                let namespace = call.function()?.namespace()?;
                let mut above = fixed(namespace);
                if call.package().is_none() {
                    above.namespaces.retain(|own| !namespace.is_named(own));
                }
                above
            }
        };
        let name = call.name();
        let has_method = |namespace: &&String| {
            let mut methods = self.project.declared(Table::QualifiedMethods, &format!("{namespace}::{name}"));
            self.catalog.function(namespace, &name).is_some() || methods.any(|method| !is_hidden_from(call, method))
        };
        Some(Dispatch { holder: receiver.namespaces.iter().find(has_method).cloned(), receiver })
    }

    /// Returns whether a method belongs to something that derives from the receiver, which the object may really be.
    fn overrides(&self, method: Site<'a>, dispatch: &Dispatch) -> bool {
        let derives = |namespace: Site| self.namespace_type(&namespace.name()).has(dispatch.receiver.name());
        dispatch.receiver.bound != Bound::Exact && method.namespace().is_some_and(derives)
    }

    /// Returns the occurrences in some files that may refer to the same as `site`.
    pub(super) fn same_as(&self, site: Site<'a>, files: impl Iterator<Item = &'a File>) -> Vec<Site<'a>> {
        let (name, Some(kind)) = (site.name(), self.kind_of(site)) else { return Vec::new() };
        if kind == Kind::Local {
            return Site::of_local(site.file, site.scope, &name).collect();
        }
        let all = files.flat_map(|file| Site::named(file, &name));
        // A bare word may name several things at once, but a literal is more often plain text.
        let is_bare_name = |other: &Site| {
            other.kind == Kind::Word && other.form == Form::Plain && matches!(kind, Kind::Function | Kind::Package)
        };
        let mut found: Vec<_> = all.filter(|other| self.kind_of(*other) == Some(kind) || is_bare_name(other)).collect();
        if kind == Kind::Method {
            let namespaces = self.holders(site);
            found.retain(|other| *other == site || self.may_reach(*other, &namespaces));
        }
        found
    }

    /// Returns the namespaces whose method a call or a header stands for.
    fn holders(&self, call: Site<'a>) -> Vec<String> {
        let Callees { scripted, natives, .. } = self.refuelled(|| self.callees(call));
        let scripted = scripted.into_iter().filter_map(|method| Some(method.namespace()?.name().into_owned()));
        let mut all: Vec<_> = scripted.chain(natives.into_iter().filter_map(|native| native.class.clone())).collect();
        all.sort();
        all.dedup();
        all
    }

    /// Returns whether a call or a header may stand for the method of one of some namespaces.
    fn may_reach(&self, call: Site<'a>, namespaces: &[String]) -> bool {
        let Some(Dispatch { receiver, holder: Some(holder) }) =
            self.spend(namespaces.len()).and_then(|()| self.refuelled(|| self.dispatch(call)))
        else {
            return true;
        };
        namespaces.iter().any(|namespace| {
            namespace.eq_ignore_ascii_case(&holder)
                || receiver.bound != Bound::Exact && self.namespace_type(namespace).has(receiver.name())
        })
    }
}

/// Returns whether `call` is a `Parent::` call that cannot run a function, because it passes over its own package.
fn is_hidden_from(call: Site, function: Site) -> bool {
    let package = |site: Site| site.package().map(|package| package.name().to_ascii_lowercase());
    let namespace = |site: Site| site.namespace().map(|namespace| namespace.name().to_ascii_lowercase());
    call.owner == Owner::Parent
        && package(call) == package(function)
        && call.function().is_some_and(|caller| namespace(caller) == namespace(function))
}
