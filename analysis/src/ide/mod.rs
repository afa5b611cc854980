//! What an editor asks about a project, in terms of files and byte offsets. Nothing here knows a protocol.
//!
//! 1. `occurrences` lists the names in one file, from that file's bytes alone.
//! 2. `declarations` indexes those occurrences that declare something, over the whole project.
//! 3. `infer` works out an object's class, and `resolve` what a name refers to. Both run on demand, so an edit
//!    invalidates nothing outside its own file.
//! 4. Each other module answers one kind of request.

mod callers;
mod catalog;
mod comments;
mod complete;
mod cursor;
pub(crate) mod declarations;
mod highlight;
mod hover;
mod infer;
pub(crate) mod occurrences;
mod offers;
mod rename;
mod resolve;
mod signature;
mod structure;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use tscript_files::FileEntry;
use tscript_grammar::ast::Span;

use crate::{ExecPath, File, Project};
pub use callers::{Caller, callers};
pub use catalog::{Callback, Catalog, NativeField, NativeFunction};
pub use complete::{Candidate, Candidates};
pub use highlight::Highlight;
pub use hover::Hover;
pub use rename::{Refusal, Rename};
pub use resolve::Reference;
pub use signature::{CallHelp, Prototype};
pub use structure::{Fold, FoldKind, OutlineItem, ProjectSymbol, folds, outline};

/// Answers questions about a project. An `Ide` is cheap to create, so make a new one for each question.
pub struct Ide<'a> {
    project: &'a Project,
    catalog: &'a Catalog,
    files: &'a dyn Files,
    /// The type of `%this` in each namespace so far, by the namespace's key.
    namespace_types: RefCell<HashMap<String, infer::Type<'a>>>,
    /// How many more values the current inference may follow.
    fuel: Cell<u32>,
    /// How many names all inferences together have looked at.
    work: Cell<usize>,
}

/// What only the owner of a project knows about its files.
pub trait Files {
    /// Returns the project's path of the file that `script` runs with `exec(path)`.
    fn resolve(&self, script: &str, path: &ExecPath) -> Option<&str>;
    /// Lists a folder, which is spelled as `script` would spell it in a path.
    fn list(&self, script: &str, folder: &str) -> Vec<FileEntry>;
    /// Returns whether the user can change a script, which is not so if it is compiled, archived or someone else's.
    fn is_editable(&self, script: &str) -> bool;
}

/// A span of a file.
#[derive(Clone, Copy, Debug)]
pub struct Location<'a> {
    /// The file.
    pub file: &'a File,
    /// The span in that file's text.
    pub span: Span,
}

/// What a name stands for, by which an editor picks a colour or an icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Category {
    Parameter,
    Local,
    Global,
    Function,
    Method,
    Field,
    Object,
    Datablock,
    Class,
    Package,
    Keyword,
    File,
    Folder,
}

impl<'a> Ide<'a> {
    /// Prepares to answer questions about a project whose engine `catalog` describes.
    pub fn new(project: &'a Project, catalog: &'a Catalog, files: &'a dyn Files) -> Self {
        Self { project, catalog, files, namespace_types: RefCell::default(), fuel: Cell::new(0), work: Cell::new(0) }
    }
}

/// Returns the form in which names are compared.
fn key(name: &str) -> String {
    name.to_ascii_lowercase()
}

/// Returns whether an offset is in a span or at its end, where the cursor is after typing.
fn touches(span: Span, offset: u32) -> bool {
    (span.start..=span.end).contains(&offset)
}

/// Returns what follows `prefix` in `text`, ignoring letter case.
fn strip_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// How well a name matches what the user has typed, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Whole,
    Prefix,
    Part,
    /// The name has the typed letters in order, with others between them.
    Scattered,
}

impl Match {
    fn of(name: &str, typed: &str) -> Option<Self> {
        let mut letters = name.bytes();
        if !typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted))) {
            return None;
        }
        let is_typed = |part: &[u8]| part.eq_ignore_ascii_case(typed.as_bytes());
        Some(match strip_prefix(name, typed) {
            Some("") => Self::Whole,
            Some(_) => Self::Prefix,
            None if name.as_bytes().windows(typed.len()).any(is_typed) => Self::Part,
            None => Self::Scattered,
        })
    }
}
