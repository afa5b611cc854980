//! Every name in one file, and how it is used. A file's occurrences depend on its own bytes only.
//!
//! An occurrence also stands for the value of the expression that it ends: in `%a.find().name`, the owner of `name`
//! is the occurrence `find`, whose owner is `%a`. Inference follows those links, and needs no tree.

mod collect;
pub(super) mod embedded;
pub(super) mod naming;
mod site;

use std::borrow::Cow;

use tscript_grammar::ast::{ObjectKeyword, Span};

pub(crate) use collect::of;
pub(super) use site::Site;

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
