//! Describes an interpreter's library and its compiler's errors in the terms of `analysis`.

use tscript::{Diagnostic, FunctionInfo, Interpreter};
use tscript_analysis::ide::{Catalog, NativeFunction};
use tscript_analysis::{File, Natives, Provider, Signature};
use tscript_grammar::ast::Span;

/// Adds an interpreter's functions to an editor's catalog.
pub fn add_to_catalog(vm: &Interpreter, catalog: &mut Catalog) {
    vm.functions().iter().for_each(|function| catalog.add_function(built_in(function)));
}

/// Adds an interpreter's functions to the natives that the linter knows.
pub fn add_to_natives(vm: &Interpreter, natives: &mut Natives) {
    for function in vm.functions() {
        let (namespace, name) = (function.namespace(), function.name());
        let (min_args, max_args) = (function.min_args(), function.max_args());
        natives.add(Provider::Library, Signature { namespace, name, min_args, max_args });
    }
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

/// Returns where an error is in a file. A diagnostic has no columns very far into a line, where the parser's own error
/// on that line stands in.
pub fn span_of(diagnostic: &Diagnostic, file: &File) -> Span {
    let (location, length) = (diagnostic.location(), file.text().map_or(0, <[u8]>::len));
    let line = location.map_or(1, |location| location.line().max(1));
    let start = file.line_span(line).map_or(0, |line| line.start);
    let Some(columns) = location.and_then(|location| location.columns()) else {
        let errors = file.errors();
        let same_line = errors.get(errors.partition_point(|error| error.span.start < start));
        return same_line
            .map(|error| error.span)
            .filter(|span| file.line(*span) == line)
            .unwrap_or(Span { start, end: start });
    };
    let [start, end] = [columns.start, columns.end].map(|column| (start as usize + column).min(length) as u32);
    Span { start, end }
}
