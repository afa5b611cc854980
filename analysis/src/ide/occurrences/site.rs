//! The way from one occurrence to those around it.

use std::borrow::Cow;

use tscript_grammar::ast::Span;

use super::{Id, Kind, Object, Occurrence, Owner, Scope, ScopeId, Value, hash};
use crate::File;
use crate::ide::{Location, touches};

/// An occurrence and its file.
#[derive(Clone, Copy)]
pub(in crate::ide) struct Site<'a> {
    pub(in crate::ide) file: &'a File,
    pub(in crate::ide) id: Id,
    own: &'a Occurrence,
}

impl std::ops::Deref for Site<'_> {
    type Target = Occurrence;

    fn deref(&self) -> &Occurrence {
        self.own
    }
}

impl PartialEq for Site<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.own, other.own)
    }
}

impl<'a> Site<'a> {
    pub(in crate::ide) fn new(file: &'a File, id: Id) -> Option<Self> {
        Some(Self { file, id, own: file.occurrences().all.get(id as usize)? })
    }

    pub(in crate::ide) fn all(file: &'a File) -> impl Iterator<Item = Self> {
        (0..).zip(&file.occurrences().all).map(move |(id, own)| Self { file, id, own })
    }

    /// Returns the name at a cursor. Between two names, the one that starts at the cursor wins.
    pub(in crate::ide) fn at(file: &'a File, offset: u32) -> Option<Self> {
        let named = Self::all(file).filter(|site| site.span.start < site.span.end);
        named.filter(|site| touches(site.written_span(), offset)).max_by_key(|site| site.span.start)
    }

    /// Returns the occurrences of a name, of every kind.
    pub(in crate::ide) fn named(file: &'a File, name: &str) -> impl Iterator<Item = Self> {
        Self::named_among(file, name, 0..Id::MAX)
    }

    /// Returns the occurrences of a local in one scope.
    pub(in crate::ide) fn of_local(file: &'a File, scope: ScopeId, name: &str) -> impl Iterator<Item = Self> {
        let ids = file.occurrences().scopes.get(scope as usize).map_or(0..0, |scope| scope.ids.clone());
        Self::named_among(file, name, ids).filter(move |site| site.kind == Kind::Local && site.scope == scope)
    }

    fn named_among(file: &'a File, name: &str, ids: std::ops::Range<Id>) -> impl Iterator<Item = Self> {
        let (list, hash) = (&file.occurrences().by_name, hash(name));
        let [start, end] = [ids.start, ids.end].map(|id| list.partition_point(|entry| *entry < (hash, id)));
        let sites = list[start..end].iter().filter_map(move |(_, id)| Self::new(file, *id));
        sites.filter(move |site| site.name().eq_ignore_ascii_case(name))
    }

    /// Returns another occurrence of the same file.
    pub(in crate::ide) fn to(self, id: Id) -> Option<Self> {
        Self::new(self.file, id)
    }

    pub(in crate::ide) fn name(self) -> Cow<'a, str> {
        self.own.name(self.file.text().unwrap_or_default())
    }

    pub(in crate::ide) fn is_named(self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    /// Returns the name with its `%` or `$`.
    pub(in crate::ide) fn written_name(self) -> String {
        format!("{}{}", self.kind.sigil(), self.name())
    }

    /// Returns the span with its `%` or `$`.
    pub(in crate::ide) fn written_span(self) -> Span {
        Span { start: self.span.start.saturating_sub(self.kind.sigil().len() as u32), ..self.span }
    }

    pub(in crate::ide) fn location(self) -> Location<'a> {
        Location { file: self.file, span: self.written_span() }
    }

    /// Returns `path:line`, for a message.
    pub(in crate::ide) fn position(self) -> String {
        self.file.position(self.span)
    }

    pub(in crate::ide) fn enclosing(self) -> Option<&'a Scope> {
        self.file.occurrences().scopes.get(self.scope as usize)
    }

    /// Returns the name in the header of the enclosing function.
    pub(in crate::ide) fn function(self) -> Option<Self> {
        self.to(self.enclosing()?.name?)
    }

    pub(in crate::ide) fn package(self) -> Option<Self> {
        self.to(self.enclosing()?.package?)
    }

    /// Returns the name before this one's `::`.
    pub(in crate::ide) fn namespace(self) -> Option<Self> {
        if let Owner::Namespace(id) = self.owner { self.to(id) } else { None }
    }

    /// Returns `name` or `Namespace::name`.
    pub(in crate::ide) fn full_name(self) -> String {
        let namespace = self.namespace().map(|namespace| format!("{}::", namespace.name()));
        namespace.unwrap_or_default() + &self.name()
    }

    /// Returns the object before this name's `.` or `->`, or the class of the declaration that this name is in.
    pub(in crate::ide) fn receiver(self) -> Option<Self> {
        if let Owner::Value(id) = self.owner { self.to(id) } else { None }
    }

    pub(in crate::ide) fn assigned(self) -> Option<Self> {
        if let Value::Of(id) = self.value { self.to(id) } else { None }
    }

    /// Returns the declaration of which this is the class.
    pub(in crate::ide) fn object(self) -> Option<&'a Object> {
        let objects = &self.file.occurrences().objects;
        objects.get(objects.binary_search_by_key(&self.id, |object| object.class).ok()?)
    }

    /// Returns the fields that the declaration of which this is the class sets.
    pub(in crate::ide) fn fields(self) -> impl Iterator<Item = Self> {
        self.object().into_iter().flat_map(|object| &object.fields).filter_map(move |id| self.to(*id))
    }

    /// Returns this local's position among the parameters of its function.
    pub(in crate::ide) fn parameter_index(self) -> Option<usize> {
        let name = self.name();
        let first = Self::of_local(self.file, self.scope, &name).next().filter(|_| self.kind == Kind::Local)?;
        self.enclosing()?.parameters.binary_search_by_key(&first.id, |(id, _)| *id).ok()
    }

    /// Returns the namespace of the enclosing method, if this local is that method's `%this`.
    pub(in crate::ide) fn namespace_if_this(self) -> Option<Self> {
        self.function()?.namespace().filter(|_| self.parameter_index() == Some(0))
    }
}
