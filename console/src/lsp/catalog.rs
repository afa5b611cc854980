//! Describes the library and a game's engine to the editor's analysis.

use tscript::{FunctionInfo, Interpreter};
use tscript_analysis::Project;
use tscript_analysis::ide::{Catalog, NativeFunction};
use tscript_headless::editor;

use crate::lint::Checker;

/// Returns the catalog of the project's engine, which is detected from the scripts unless the project names it.
pub(super) fn of(checker: &Checker, project: &Project) -> Catalog {
    let engine = checker.named_engine().unwrap_or_else(|| editor::engine_of(project));
    let mut catalog = Catalog::default();
    // The library comes first, because it knows the names of its parameters.
    Interpreter::builder()
        .engine(engine)
        .build()
        .functions()
        .iter()
        .for_each(|own| catalog.add_function(built_in(own)));
    editor::describe(engine, checker.descriptions(), project, &mut catalog);
    catalog
}

fn built_in(function: &FunctionInfo) -> NativeFunction {
    let list = function.signature().split_once('(').map_or("", |(_, list)| list.trim_end_matches(')'));
    NativeFunction {
        class: function.namespace().map(str::to_owned),
        name: function.name().to_owned(),
        parameters: list.split(',').map(str::trim).filter(|own| !own.is_empty()).map(str::to_owned).collect(),
        returns: None,
        help: function.help().to_owned(),
    }
}
