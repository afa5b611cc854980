//! The requests for finding one's way: definitions, references, symbols and folds.

use lsp_types as lsp;
use tscript_analysis::ide::{self, FoldKind, OutlineItem};

use super::positions::Positions;
use super::state::State;
use super::{Answer, convert};

pub(super) fn definition(state: &mut State, params: lsp::GotoDefinitionParams) -> Answer<Vec<lsp::Location>> {
    let (subject, offset) = state.cursor(&params.text_document_position_params)?;
    Ok(convert::locations(subject.workspace, subject.workspace.ide().definitions(subject.file, offset)))
}

pub(super) fn references(state: &mut State, params: lsp::ReferenceParams) -> Answer<Vec<lsp::Location>> {
    let (subject, offset) = state.cursor(&params.text_document_position)?;
    let found = subject.workspace.ide().references(subject.file, offset).into_iter();
    let wanted = found.filter(|reference| params.context.include_declaration || !reference.is_declaration);
    Ok(convert::locations(subject.workspace, wanted.map(|reference| reference.location)))
}

pub(super) fn highlights(
    state: &mut State,
    params: lsp::DocumentHighlightParams,
) -> Answer<Vec<lsp::DocumentHighlight>> {
    let (subject, offset) = state.cursor(&params.text_document_position_params)?;
    let found = subject.workspace.ide().references_in_file(subject.file, offset).into_iter().map(|reference| {
        let is_write = reference.is_write || reference.is_declaration;
        let kind = if is_write { lsp::DocumentHighlightKind::WRITE } else { lsp::DocumentHighlightKind::READ };
        lsp::DocumentHighlight { range: subject.positions.range(reference.location.span), kind: Some(kind) }
    });
    Ok(found.collect())
}

pub(super) fn document_symbols(
    state: &mut State,
    params: lsp::DocumentSymbolParams,
) -> Answer<Vec<lsp::DocumentSymbol>> {
    let subject = state.subject(&params.text_document.uri)?;
    Ok(symbols(ide::outline(subject.file), &subject.positions))
}

// The protocol's types have a deprecated field, which must still be filled.
#[allow(deprecated)]
fn symbols(items: Vec<OutlineItem>, positions: &Positions) -> Vec<lsp::DocumentSymbol> {
    let symbol = |item: OutlineItem| lsp::DocumentSymbol {
        name: item.name,
        detail: Some(item.detail),
        kind: convert::kinds(item.category).2,
        range: positions.range(item.span),
        selection_range: positions.range(item.name_span),
        children: Some(symbols(item.children, positions)),
        tags: None,
        deprecated: None,
    };
    items.into_iter().map(symbol).collect()
}

pub(super) fn workspace_symbols(
    state: &mut State,
    params: lsp::WorkspaceSymbolParams,
) -> Answer<Vec<lsp::WorkspaceSymbol>> {
    let found = state.workspaces().flat_map(|workspace| {
        workspace.ide().search(&params.query).into_iter().filter_map(move |symbol| {
            Some(lsp::WorkspaceSymbol {
                location: lsp::OneOf::Left(convert::locations(workspace, [symbol.location]).pop()?),
                name: symbol.name,
                kind: convert::kinds(symbol.category).2,
                container_name: symbol.container,
                tags: None,
                data: None,
            })
        })
    });
    Ok(found.collect())
}

pub(super) fn folds(state: &mut State, params: lsp::FoldingRangeParams) -> Answer<Vec<lsp::FoldingRange>> {
    let found = ide::folds(state.subject(&params.text_document.uri)?.file).into_iter().map(|fold| lsp::FoldingRange {
        start_line: fold.first - 1,
        end_line: fold.last - 1,
        kind: (fold.kind == FoldKind::Comment).then_some(lsp::FoldingRangeKind::Comment),
        ..Default::default()
    });
    Ok(found.collect())
}
