//! Every name in one file, and how it is used. A file's occurrences depend on its own bytes only.
//!
//! An occurrence also stands for the value of the expression that it ends: in `%a.find().name`, the owner of `name`
//! is the occurrence `find`, whose owner is `%a`. Inference follows those links, and needs no tree.

mod collect;
pub(super) mod embedded;
pub(super) mod naming;

use std::borrow::Cow;

use tscript_grammar::ast::{ObjectKeyword, Span};

use super::{Location, touches};
use crate::File;
pub(crate) use collect::of;

/// The position of an occurrence in its file's list. An expression's occurrences come after those of its owner.
pub(crate) type Id = u32;
/// The position of a scope in its file's list.
pub(super) type ScopeId = u32;
pub(super) const TOP_LEVEL: ScopeId = 0;

#[derive(Debug, Default)]
pub(crate) struct Occurrences {
    all: Vec<Occurrence>,
    /// The hash of each occurrence's name with its id, sorted.
    by_name: Vec<(u32, Id)>,
    pub(super) scopes: Vec<Scope>,
    /// The declarations of objects, each before those inside it.
    pub(super) objects: Vec<Object>,
    /// The name and the whole span of each package.
    pub(super) packages: Vec<(Id, Span)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Occurrence {
    /// The name, without a `%`, a `$` or quotes. It is empty for a class that is computed.
    pub(super) span: Span,
    pub(super) kind: Kind,
    pub(super) role: Role,
    pub(super) form: Form,
    /// The enclosing function. For the name in a function's header, this is that function.
    pub(super) scope: ScopeId,
    pub(super) owner: Owner,
    /// What is assigned, if the role is [`Role::Write`].
    pub(super) value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Local,
    Global,
    Function,
    Method,
    Field,
    /// A name that can only be an object's.
    Object,
    /// The class in an object's declaration. The occurrence stands for the declared object.
    Class,
    /// The name before `::`, or the value of a `class` field.
    Namespace,
    Package,
    /// An internal name, by which `->` finds an object.
    Child,
    /// A bare word or a literal that has the shape of a name. It may name anything, or be plain text.
    Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A function's header, a parameter, or the name in the declaration of an object or a package.
    Declaration,
    Write,
    Read,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    /// A variable or a field with indices, which are part of its name when it runs.
    Indexed,
    /// The whole of a string literal.
    Quoted,
    /// A command that is sent over the network. The function's name is a prefix and then the command.
    Command(Side),
}

/// Where a command runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Server,
    Client,
}

impl Side {
    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::Server => "serverCmd",
            Self::Client => "clientCmd",
        }
    }
}

/// What a method, a field or an internal name belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Unknown,
    /// The value of an occurrence.
    Value(Id),
    /// The namespace that is written before `::`.
    Namespace(Id),
    /// `Parent::`
    Parent,
}

/// What an expression gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Unknown,
    /// A number or other text that names no object, such as the `0` or `""` that clears a variable.
    Constant,
    Of(Id),
}

impl From<Value> for Owner {
    fn from(value: Value) -> Self {
        if let Value::Of(id) = value { Self::Value(id) } else { Self::Unknown }
    }
}

/// A function, a lambda, or the top level of the file.
#[derive(Debug, Default)]
pub(super) struct Scope {
    pub(super) span: Span,
    pub(super) name: Option<Id>,
    pub(super) package: Option<Id>,
    /// Each parameter, and its span with any default value.
    pub(super) parameters: Vec<(Id, Span)>,
    pub(super) returns: Vec<Value>,
    /// The occurrences of the scope and of the lambdas in it.
    pub(super) ids: std::ops::Range<Id>,
}

#[derive(Debug)]
pub(super) struct Object {
    pub(super) keyword: ObjectKeyword,
    pub(super) span: Span,
    pub(super) class: Id,
    pub(super) name: Option<Id>,
    pub(super) internal_name: Option<Id>,
    /// The object whose fields are copied.
    pub(super) source: Option<Id>,
    pub(super) fields: Vec<Id>,
}

/// An occurrence and its file.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) file: &'a File,
    pub(super) id: Id,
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
    pub(super) fn new(file: &'a File, id: Id) -> Option<Self> {
        Some(Self { file, id, own: file.occurrences().all.get(id as usize)? })
    }

    pub(super) fn all(file: &'a File) -> impl Iterator<Item = Self> {
        (0..).zip(&file.occurrences().all).map(move |(id, own)| Self { file, id, own })
    }

    /// Returns the name at a cursor. Between two names, the one that starts at the cursor wins.
    pub(super) fn at(file: &'a File, offset: u32) -> Option<Self> {
        let named = Self::all(file).filter(|site| site.span.start < site.span.end);
        named.filter(|site| touches(site.written_span(), offset)).max_by_key(|site| site.span.start)
    }

    /// Returns the occurrences of a name, of every kind.
    pub(super) fn named(file: &'a File, name: &str) -> impl Iterator<Item = Self> {
        Self::named_among(file, name, 0..Id::MAX)
    }

    /// Returns the occurrences of a local in one scope.
    pub(super) fn of_local(file: &'a File, scope: ScopeId, name: &str) -> impl Iterator<Item = Self> {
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
    pub(super) fn to(self, id: Id) -> Option<Self> {
        Self::new(self.file, id)
    }

    pub(super) fn name(self) -> Cow<'a, str> {
        self.own.name(self.file.text().unwrap_or_default())
    }

    pub(super) fn is_named(self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    /// Returns the name with its `%` or `$`.
    pub(super) fn written_name(self) -> String {
        format!("{}{}", self.kind.sigil(), self.name())
    }

    /// Returns the span with its `%` or `$`.
    pub(super) fn written_span(self) -> Span {
        Span { start: self.span.start.saturating_sub(self.kind.sigil().len() as u32), ..self.span }
    }

    pub(super) fn location(self) -> Location<'a> {
        Location { file: self.file, span: self.written_span() }
    }

    /// Returns `path:line`, for a message.
    pub(super) fn position(self) -> String {
        self.file.position(self.span)
    }

    pub(super) fn enclosing(self) -> Option<&'a Scope> {
        self.file.occurrences().scopes.get(self.scope as usize)
    }

    /// Returns the name in the header of the enclosing function.
    pub(super) fn function(self) -> Option<Self> {
        self.to(self.enclosing()?.name?)
    }

    pub(super) fn package(self) -> Option<Self> {
        self.to(self.enclosing()?.package?)
    }

    /// Returns the name before this one's `::`.
    pub(super) fn namespace(self) -> Option<Self> {
        if let Owner::Namespace(id) = self.owner { self.to(id) } else { None }
    }

    /// Returns `name` or `Namespace::name`.
    pub(super) fn full_name(self) -> String {
        let namespace = self.namespace().map(|namespace| format!("{}::", namespace.name()));
        namespace.unwrap_or_default() + &self.name()
    }

    /// Returns the object before this name's `.` or `->`, or the class of the declaration that this name is in.
    pub(super) fn receiver(self) -> Option<Self> {
        if let Owner::Value(id) = self.owner { self.to(id) } else { None }
    }

    pub(super) fn assigned(self) -> Option<Self> {
        if let Value::Of(id) = self.value { self.to(id) } else { None }
    }

    /// Returns the declaration of which this is the class.
    pub(super) fn object(self) -> Option<&'a Object> {
        let objects = &self.file.occurrences().objects;
        objects.get(objects.binary_search_by_key(&self.id, |object| object.class).ok()?)
    }

    /// Returns the fields that the declaration of which this is the class sets.
    pub(super) fn fields(self) -> impl Iterator<Item = Self> {
        self.object().into_iter().flat_map(|object| &object.fields).filter_map(move |id| self.to(*id))
    }

    /// Returns this local's position among the parameters of its function.
    pub(super) fn parameter_index(self) -> Option<usize> {
        let name = self.name();
        let first = Self::of_local(self.file, self.scope, &name).next().filter(|_| self.kind == Kind::Local)?;
        self.enclosing()?.parameters.binary_search_by_key(&first.id, |(id, _)| *id).ok()
    }

    /// Returns the namespace of the enclosing method, if this local is that method's `%this`.
    pub(super) fn namespace_if_this(self) -> Option<Self> {
        self.function()?.namespace().filter(|_| self.parameter_index() == Some(0))
    }
}

impl Occurrence {
    fn name<'t>(&self, text: &'t [u8]) -> Cow<'t, str> {
        let written = text.get(self.span.start as usize..self.span.end as usize).unwrap_or_default();
        let written = str::from_utf8(written).unwrap_or_default();
        match self.form {
            Form::Command(side) => format!("{}{written}", side.prefix()).into(),
            _ => written.into(),
        }
    }
}

impl Kind {
    pub(super) fn sigil(self) -> &'static str {
        match self {
            Self::Local => "%",
            Self::Global => "$",
            _ => "",
        }
    }
}

/// Hashes a name in any letter case, with FNV-1a.
fn hash(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193))
}
