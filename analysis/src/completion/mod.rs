//! Completion at a prompt, where the cursor is at the end of the code.
//!
//! Half-typed code has no reliable tree, so a [`Context`] is read from tokens. The candidates come from [`Names`],
//! which is the caller's view of a live interpreter. An editor's completion is in [`crate::ide`].

mod context;
mod operand;

use std::collections::HashSet;

use tscript_files::FileEntry;
use tscript_grammar::ast::Span;
use tscript_grammar::{TokenKind, is_identifier, tokens};

pub use context::{Callee, Context, Expected};
pub use operand::Operand;

pub(crate) const KEYWORDS: &str = "break case continue datablock default else false for foreach function if new package \
    return singleton switch true while";

/// The names that code can see. No method may run script.
pub trait Names {
    /// Returns the globals, each with its `$`.
    fn globals(&self) -> Vec<String>;
    /// Returns the locals at the cursor, each with its `%`.
    fn locals(&self) -> Vec<String>;
    /// Returns the functions, as `name` or `Namespace::name`.
    fn functions(&self) -> Vec<String>;
    /// Returns the packages.
    fn packages(&self) -> Vec<String>;
    /// Returns the classes.
    fn classes(&self) -> Vec<String>;
    /// Returns the names of objects.
    fn objects(&self) -> Vec<String>;
    /// Returns the members of the object before a `.`. The owner is `None` if its value is known only at run time.
    fn members(&self, owner: Option<&Operand>) -> Members;
    /// Returns the contents of a folder, given by its path from the game root.
    fn folder(&self, path: &str) -> Vec<FileEntry>;
}

/// The names that can follow an object and a `.`.
#[derive(Debug, Default)]
pub struct Members {
    /// The methods, without their namespaces.
    pub methods: Vec<String>,
    /// The fields.
    pub fields: Vec<String>,
}

/// The candidates for the end of some code.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The offset at which the text that a candidate replaces starts.
    pub start: usize,
    /// The candidates, sorted. A function ends with `(`, a namespace with `::`, and a folder with `/`.
    pub candidates: Vec<String>,
}

impl Completions {
    /// Keeps the names that start with the code from `start` on, in any letter case.
    pub fn matching(code: &str, start: usize, names: impl IntoIterator<Item = String>) -> Self {
        let typed = code.get(start..).unwrap_or_default().to_lowercase();
        let mut candidates: Vec<_> = names.into_iter().filter(|name| name.to_lowercase().starts_with(&typed)).collect();
        candidates.sort_by_cached_key(|name| name.to_lowercase());
        candidates.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        Self { start, candidates }
    }
}

/// Completes `code`, which ends at the cursor.
pub fn complete(code: &str, names: &dyn Names) -> Completions {
    let Some(Context { start, expected }) = Context::at_end_of(code) else { return Completions::default() };
    let all = match expected {
        Expected::Path => return complete_path(code, start, names),
        Expected::Global => names.globals(),
        Expected::Local => names.locals(),
        Expected::Class => names.classes(),
        Expected::Member(owner) => {
            let Members { methods, fields } = names.members(owner.as_ref());
            methods.into_iter().map(|name| name + "(").chain(fields.into_iter().filter(is_printable)).collect()
        }
        Expected::Word => words(&code[start..], names),
    };
    Completions::matching(code, start, all)
}

/// Completes the last part of the path that runs from `start` to the end of `code`.
pub fn complete_path(code: &str, start: usize, names: &dyn Names) -> Completions {
    let typed = code.get(start..).unwrap_or_default();
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let entries = names.folder(folder.trim_start_matches("./").trim_end_matches('/'));
    let all = entries.iter().map(|entry| format!("{}{}", entry.name(), if entry.is_folder() { "/" } else { "" }));
    Completions::matching(code, start + folder.len(), all.filter(is_printable))
}

fn is_printable(name: &impl AsRef<str>) -> bool {
    !name.as_ref().contains(char::is_control)
}

/// Returns the objects, keywords, packages and functions. A namespace is offered in place of its functions until its
/// name has been typed.
fn words(typed: &str, names: &dyn Names) -> Vec<String> {
    let mut words = names.objects();
    words.retain(|name| is_identifier(name.as_bytes()));
    let objects: HashSet<_> = words.iter().map(|name| name.to_lowercase()).collect();
    words.extend(KEYWORDS.split(' ').map(str::to_owned));
    words.extend(names.packages());
    words.extend(names.functions().iter().filter_map(|function| match function.split_once("::") {
        Some((namespace, _)) if !typed.contains(':') => {
            (!objects.contains(&namespace.to_lowercase())).then(|| format!("{namespace}::"))
        }
        _ => Some(format!("{function}(")),
    }));
    words
}

/// A token and its text.
type Piece<'s> = (TokenKind, &'s str);

fn pieces(code: &str) -> Vec<Piece<'_>> {
    let text = |span: Span| code.get(span.start as usize..span.end as usize).unwrap_or_default();
    tokens(code.as_bytes()).map(|token| (token.kind, text(token.span))).collect()
}
