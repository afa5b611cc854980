//! Describes the library and a game's engine to the editor's analysis.

use tscript::Interpreter;
use tscript_analysis::Project;
use tscript_analysis::ide::Catalog;
use tscript_headless::editor;
use tscript_inspect::library;

use crate::lint::Checker;

/// Returns the catalog of the project's engine, which is detected from the scripts unless the project names it.
pub(super) fn of(checker: &Checker, project: &Project) -> Catalog {
    let engine = checker.named_engine().unwrap_or_else(|| editor::engine_of(project));
    let mut catalog = Catalog::default();
    // The library comes first, because it knows the names of its parameters.
    library::add_to_catalog(&Interpreter::builder().engine(engine).build(), &mut catalog);
    editor::describe(engine, checker.descriptions(), project, &mut catalog);
    catalog
}
