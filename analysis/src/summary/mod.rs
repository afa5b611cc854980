//! The facts about one file. This module states the only meaning of "defined" and "mentioned".

mod collect;
mod comparisons;
mod constants;
mod headers;
mod intact;
mod owners;
mod scope;

use tscript_grammar::Parsed;
use tscript_grammar::ast::{Span, Stmt};

use crate::ExecPath;
pub(crate) use collect::of;
pub(crate) use comparisons::{Comparison, Operands, Rewrite, TextComparison};
pub(crate) use scope::{Local, LocalScope};

/// The most bytes that are kept of an argument. An argument may hold other calls, so whole arguments would take
/// quadratic space.
pub(crate) const MAX_ARGUMENT_BYTES: usize = 256;

/// A syntax tree to summarise.
#[derive(Clone, Copy)]
pub(crate) enum Tree<'t> {
    /// The tree of source without errors.
    Valid(&'t [Stmt<'t>]),
    /// The tree of source with errors, and that source.
    Damaged(&'t Parsed<'t>, &'t [u8]),
    /// The tree of a compiled script, whose spans are line numbers.
    Compiled(&'t [Stmt<'t>]),
}

/// What one file defines and mentions. Code with a syntax error counts, as far as it can be read.
#[derive(Debug, Default)]
pub struct Summary {
    /// The functions that the file defines.
    pub definitions: Vec<Definition>,
    /// The calls and object declarations. An outer expression comes before those inside it.
    pub mentions: Vec<Mention>,
    /// The calls of `exec` with a constant path.
    pub execs: Vec<Exec>,
    /// Whether some parameter has a default value.
    pub has_default_arguments: bool,
    /// The lower-case names that start with `on`, and that a literal or a bare word is, or calls in code for `eval`.
    pub event_words: Vec<String>,
    /// The first name from which a declaration copies fields.
    pub(crate) first_copy_source: Option<Span>,
    /// Each [owner](owners) that the file declares, with its class in lower case, sorted and without repeats.
    pub(crate) owner_classes: Vec<(String, String)>,
    /// The lower-case names that the file passes to `isFunction` or `isMethod`, and so knows may be missing, and those
    /// of the methods that it gives to a namespace whose name is computed.
    pub(crate) tested_names: Vec<String>,
    /// The lower-case names of the files that the file tests for or writes, which need not exist yet.
    pub(crate) optional_files: Vec<String>,
    /// Whether the file calls `setModPaths`, which gives `~/` its meaning in every engine.
    pub(crate) sets_mod_paths: bool,
    /// The locals of each function, and last those of the top level.
    pub(crate) scopes: Vec<LocalScope>,
    pub(crate) text_comparisons: Vec<TextComparison>,
}

/// The definition of a function.
#[derive(Debug)]
pub struct Definition {
    /// The package that contains the function.
    pub package: Option<String>,
    /// The `Namespace` of `Namespace::name`.
    pub namespace: Option<String>,
    /// The name without its namespace.
    pub name: String,
    /// The names of the parameters, without `%`. A definition that is not in the tree has none.
    pub parameters: Vec<String>,
    /// How the definition was found.
    pub origin: Origin,
    /// The name with its namespace. For [`Origin::Text`], the literal.
    pub name_span: Span,
    /// The whole definition, if it is in the tree. Otherwise the same as `name_span`.
    pub span: Span,
    /// How many of the summary's mentions come before the definition.
    pub(crate) mentions_before: usize,
}

/// How a [`Definition`] was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A function without syntax errors.
    Code,
    /// A function with a syntax error, or one that a syntax error hides or may have moved out of its package.
    Damaged,
    /// A function header in a string literal, which the script may pass to `eval` or write to a file.
    Text,
}

impl Definition {
    /// Returns `name` or `Namespace::name`.
    pub fn full_name(&self) -> String {
        self.namespace.as_ref().map_or_else(|| self.name.clone(), |namespace| format!("{namespace}::{}", self.name))
    }
}

/// A use of a function, method or class by name.
///
/// Names that are known only at run time are not mentions: `new (%class)()`, and `Parent::name()`, which packages call
/// in case there is a parent.
#[derive(Debug)]
pub struct Mention {
    /// What kind of use this is.
    pub kind: MentionKind,
    /// The name as it is spelled there. A call's name includes its namespace.
    pub name: String,
    /// The name without its namespace.
    pub span: Span,
    /// The fields that an object's declaration sets.
    pub fields: Vec<String>,
    /// The name that a declaration gives to its object, if it is constant.
    pub object_name: Option<String>,
    /// The position in `fields` and the value of each field that is set to a name, as `class` is.
    pub(crate) named_values: Vec<(usize, String)>,
    /// The [owner](owners) on which a method is called, if the code shows it.
    pub(crate) owner: Option<Box<str>>,
    /// Whether the mention is in code that a syntax error makes unreliable.
    pub is_damaged: bool,
    pub(crate) arguments: Vec<Argument>,
}

impl Mention {
    /// Returns the names to which a declaration sets a field, or the elements of that field.
    pub fn names_in<'m>(&'m self, field: &'m str) -> impl Iterator<Item = &'m str> {
        let values = self.named_values.iter().filter(move |(at, _)| self.fields[*at].eq_ignore_ascii_case(field));
        values.map(|(_, value)| value.as_str())
    }
}

/// The kinds of [`Mention`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MentionKind {
    /// `name()` or `Namespace::name()`
    Call,
    /// `object.name()`
    MethodCall,
    /// The class in `new Class()` or `singleton Class()`.
    Object,
    /// The class in `datablock Class()`.
    Datablock,
}

impl MentionKind {
    /// Returns whether a mention of this kind names a class, and not a function.
    pub fn is_class(self) -> bool {
        matches!(self, Self::Object | Self::Datablock)
    }
}

/// The code of an argument.
#[derive(Debug)]
pub(crate) enum Argument {
    Source(Span),
    /// The decompiled code, for a file without source.
    Printed(Box<[u8]>),
}

/// A call of `exec` whose path is a literal, a bare word, or a concatenation of those.
#[derive(Debug)]
pub struct Exec {
    /// The path.
    pub path: ExecPath,
    /// The expression of the path.
    pub span: Span,
    /// The position of the call in [`Summary::mentions`].
    pub(crate) mention: usize,
    /// The literal that names the script, if there is one: `a.cs` in `"a.cs"`, and `a` in `"a." @ $extension`.
    pub(crate) literal: Option<String>,
}

impl Summary {
    /// Returns the mention of `exec` itself, for one of [`Summary::execs`].
    pub fn call_of(&self, exec: &Exec) -> &Mention {
        &self.mentions[exec.mention]
    }
}
