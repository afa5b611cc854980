//! Static analysis of TorqueScript: what a project defines and mentions, lints, and completion.
//!
//! Each layer depends only on those before it:
//!
//! 1. A [`File`] is parsed once, and keeps a [`Summary`] that depends on its own bytes only.
//! 2. A [`Project`] holds files by path, and an index over their summaries. Changing one file parses only that file.
//! 3. [`lint`] and [`ide`] answer questions about a project. [`completion`] answers for a live interpreter.
//!
//! This crate runs no script, prints nothing and opens no file. The caller supplies the texts, the [`Natives`], and
//! a [`ScriptFinder`] if paths are to be checked.
//!
//! ```
//! use tscript_analysis::lint::{Linter, Settings};
//! use tscript_analysis::{Natives, Project};
//!
//! let mut project = Project::default();
//! project.set("main.cs", b"greet();");
//! let (natives, settings) = (Natives::default(), Settings::default());
//! let count = |project: &Project| {
//!     let linter = Linter::new(project, &natives, &settings);
//!     project.files().map(|file| linter.lint(file).len()).sum::<usize>()
//! };
//! assert_eq!(count(&project), 1);
//! project.set("greet.cs", b"function greet() {}");
//! assert_eq!(count(&project), 0);
//! ```
//!
//! This crate is internal to `tscript` and makes no promise of stability, except for what `tscript` re-exports.

pub mod completion;
pub mod ide;
pub mod lint;

mod exec;
mod file;
mod index;
mod natives;
mod outline;
mod project;
mod summary;

pub use exec::{Anchor, ExecPath, FoundScript, Lookup, ScriptFinder, find_script};
pub use file::{File, Purpose};
pub use natives::{Natives, Provider, Signature};
pub use outline::{Symbol, SymbolKind, outline};
pub use project::Project;
pub use summary::{Definition, Exec, Mention, MentionKind, Origin, Summary};

/// Returns `1 file` or `2 files`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns a path as a message shows it. Paths hold bytes that are not UTF-8 as `tscript_files::name` describes.
pub fn display_path(path: &str) -> String {
    tscript_grammar::lossy_text(&tscript_files::name::encode(path)).into_owned()
}
