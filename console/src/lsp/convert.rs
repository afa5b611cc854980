//! Turns the analysis's results into the protocol's types.

use lsp_types::{self as lsp, CompletionItemKind, MarkupContent, MarkupKind, SymbolKind};
use tscript_analysis::ide::{Category, Location};

use super::positions::Positions;
use super::workspace::Workspace;

pub(super) const TOKEN_TYPES: [&str; 7] =
    ["namespace", "class", "function", "method", "property", "variable", "parameter"];
/// The modifiers, in the order of their bits.
pub(super) const TOKEN_MODIFIERS: [&str; 4] = ["declaration", "defaultLibrary", "static", "readonly"];

/// Returns how a category is shown: its semantic token's type, its icon in a completion, and its icon in an outline.
pub(super) fn kinds(category: Category) -> (&'static str, CompletionItemKind, SymbolKind) {
    use {CompletionItemKind as Item, SymbolKind as Symbol};
    match category {
        Category::Parameter => ("parameter", Item::VARIABLE, Symbol::VARIABLE),
        Category::Local | Category::Global => ("variable", Item::VARIABLE, Symbol::VARIABLE),
        Category::Function => ("function", Item::FUNCTION, Symbol::FUNCTION),
        Category::Method => ("method", Item::METHOD, Symbol::METHOD),
        Category::Field => ("property", Item::FIELD, Symbol::FIELD),
        Category::Object => ("variable", Item::CONSTANT, Symbol::OBJECT),
        Category::Datablock => ("variable", Item::STRUCT, Symbol::STRUCT),
        Category::Class => ("class", Item::CLASS, Symbol::CLASS),
        Category::Package => ("namespace", Item::MODULE, Symbol::PACKAGE),
        Category::Keyword => ("keyword", Item::KEYWORD, Symbol::KEY),
        Category::File => ("string", Item::FILE, Symbol::FILE),
        Category::Folder => ("string", Item::FOLDER, Symbol::FILE),
    }
}

pub(super) fn locations<'a>(workspace: &Workspace, all: impl IntoIterator<Item = Location<'a>>) -> Vec<lsp::Location> {
    let all: Vec<_> = all.into_iter().collect();
    let in_file = |same: &[Location<'a>]| {
        let file = same.first()?.file;
        let (address, positions) = (workspace.address(file)?, Positions::of(file));
        Some(same.iter().map(|own| lsp::Location::new(address.clone(), positions.range(own.span))).collect::<Vec<_>>())
    };
    all.chunk_by(|a, b| std::ptr::eq(a.file, b.file)).filter_map(in_file).flatten().collect()
}

/// Returns Markdown with a block of code and paragraphs of text. Both come from scripts, so neither can add markup.
pub(super) fn markdown(code: &[String], paragraphs: &[String]) -> MarkupContent {
    let code = code.join("\n");
    let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or_default().max(2) + 1);
    let block = (!code.is_empty()).then(|| format!("{fence}torquescript\n{code}\n{fence}"));
    let escape = |text: &String| {
        let is_markup = |c: char| r"\`*_[]<>#|~&".contains(c);
        let escaped = text.chars().flat_map(|c| is_markup(c).then_some('\\').into_iter().chain([c]));
        escaped.collect::<String>().replace('\n', "  \n")
    };
    let value = block.into_iter().chain(paragraphs.iter().map(escape)).collect::<Vec<_>>().join("\n\n");
    MarkupContent { kind: MarkupKind::Markdown, value }
}

pub(super) fn documentation(docs: String) -> Option<lsp::Documentation> {
    (!docs.is_empty()).then_some(lsp::Documentation::String(docs))
}
