//! The requests that help with reading and typing: completion, signatures, hover and colours.

use lsp_types::{self as lsp, ParameterLabel};
use tscript_analysis::ide::{Category, Prototype};

use super::Answer;
use super::convert::{self, TOKEN_TYPES};
use super::state::State;

pub(super) fn complete(state: &mut State, params: lsp::CompletionParams) -> Answer<lsp::CompletionList> {
    let (subject, offset) = state.cursor(&params.text_document_position)?;
    let before = subject.file.text().and_then(|text| text.get(..offset as usize)).unwrap_or_default();
    let is_triggered = params.context.is_some_and(|context| context.trigger_character.is_some());
    let mut found = subject.workspace.ide().complete(subject.file, offset);
    // Most of the characters that can start a completion also end an operator or a literal.
    let is_operator = match before {
        [.., b'-', b'>'] | [.., b':', b':'] => false,
        [.., b'>' | b':' | b'/' | b'"' | b'\''] => !found.is_quoted,
        _ => false,
    };
    if is_triggered && is_operator {
        found.best.clear();
    }
    let range = subject.positions.range(found.span);
    let items = found.best.into_iter().enumerate().map(|(rank, candidate)| lsp::CompletionItem {
        label: candidate.name,
        kind: Some(convert::kinds(candidate.category).1),
        detail: Some(candidate.detail).filter(|detail| !detail.is_empty()),
        documentation: convert::documentation(candidate.docs),
        sort_text: Some(format!("{rank:04}")),
        text_edit: Some(lsp::TextEdit::new(range, candidate.text).into()),
        ..Default::default()
    });
    Ok(lsp::CompletionList { is_incomplete: !found.is_complete, items: items.collect() })
}

pub(super) fn signature_help(
    state: &mut State,
    params: lsp::SignatureHelpParams,
) -> Answer<Option<lsp::SignatureHelp>> {
    let (subject, offset) = state.cursor(&params.text_document_position_params)?;
    let Some(help) = subject.workspace.ide().call_help(subject.file, offset) else { return Ok(None) };
    let fitting = help.prototypes.iter().position(|own| own.parameter_for(help.argument).is_some()).unwrap_or_default();
    let signatures: Vec<_> = help.prototypes.into_iter().map(|own| signature(own, help.argument)).collect();
    let active_parameter = signatures.get(fitting).and_then(|signature| signature.active_parameter);
    Ok(Some(lsp::SignatureHelp { signatures, active_signature: Some(fitting as u32), active_parameter }))
}

fn signature(prototype: Prototype, argument: usize) -> lsp::SignatureInformation {
    let width = |text: &str| text.encode_utf16().count() as u32;
    let mut start = width(&prototype.name) + width("(");
    let parameters = prototype.parameters.iter().map(|parameter| {
        let label = ParameterLabel::LabelOffsets([start, start + width(parameter)]);
        start += width(parameter) + width(", ");
        lsp::ParameterInformation { label, documentation: None }
    });
    lsp::SignatureInformation {
        parameters: Some(parameters.collect()),
        active_parameter: Some(prototype.parameter_for(argument).unwrap_or(argument) as u32),
        label: prototype.to_string(),
        documentation: convert::documentation(prototype.docs),
    }
}

pub(super) fn hover(state: &mut State, params: lsp::HoverParams) -> Answer<Option<lsp::Hover>> {
    let (subject, offset) = state.cursor(&params.text_document_position_params)?;
    Ok(subject.workspace.ide().hover(subject.file, offset).map(|hover| lsp::Hover {
        contents: lsp::HoverContents::Markup(convert::markdown(&hover.code, &hover.text)),
        range: Some(subject.positions.range(hover.span)),
    }))
}

pub(super) fn semantic_tokens(state: &mut State, params: lsp::SemanticTokensParams) -> Answer<lsp::SemanticTokens> {
    let subject = state.subject(&params.text_document.uri)?;
    let mut last = lsp::Position::default();
    let tokens = subject.workspace.ide().highlights(subject.file).into_iter().filter_map(|name| {
        let token_type = TOKEN_TYPES.iter().position(|own| *own == convert::kinds(name.category).0)? as u32;
        let is_object = matches!(name.category, Category::Object | Category::Datablock);
        let modifiers = [name.is_declaration, name.is_native, name.category == Category::Global, is_object];
        let lsp::Range { start, end } = subject.positions.range(name.span);
        let previous = std::mem::replace(&mut last, start);
        Some(lsp::SemanticToken {
            delta_line: start.line - previous.line,
            delta_start: start.character - if start.line == previous.line { previous.character } else { 0 },
            length: end.character.saturating_sub(start.character),
            token_type,
            token_modifiers_bitset: modifiers.into_iter().rev().fold(0, |bits, is_set| bits << 1 | u32::from(is_set)),
        })
    });
    Ok(lsp::SemanticTokens { result_id: None, data: tokens.collect() })
}
