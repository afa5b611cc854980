//! What the server can do, and the function that does each thing.

use lsp_server::ErrorCode;
use lsp_types::notification::{self as n, Notification};
use lsp_types::request::{self as r, Request};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::state::State;
use super::{Answer, Failure, convert, diagnostics, edits, navigation, typing};

pub(super) fn capabilities() -> Json {
    let legend = json!({ "tokenTypes": convert::TOKEN_TYPES, "tokenModifiers": convert::TOKEN_MODIFIERS });
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true },
        "completionProvider": { "triggerCharacters": [".", "%", "$", ":", ">", "/", "\"", "'"] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "foldingRangeProvider": true,
        "semanticTokensProvider": { "legend": legend, "full": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "renameProvider": { "prepareProvider": true },
        "documentFormattingProvider": true,
        "documentRangeFormattingProvider": true,
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

pub(super) fn answer(state: &mut State, method: &str, params: Json) -> Answer<Json> {
    let route = match method {
        r::Completion::METHOD => call(typing::complete),
        r::SignatureHelpRequest::METHOD => call(typing::signature_help),
        r::HoverRequest::METHOD => call(typing::hover),
        r::SemanticTokensFullRequest::METHOD => call(typing::semantic_tokens),
        r::GotoDefinition::METHOD => call(navigation::definition),
        r::References::METHOD => call(navigation::references),
        r::DocumentHighlightRequest::METHOD => call(navigation::highlights),
        r::DocumentSymbolRequest::METHOD => call(navigation::document_symbols),
        r::WorkspaceSymbolRequest::METHOD => call(navigation::workspace_symbols),
        r::FoldingRangeRequest::METHOD => call(navigation::folds),
        r::CodeActionRequest::METHOD => call(diagnostics::quick_fixes),
        r::PrepareRenameRequest::METHOD => call(edits::prepare_rename),
        r::Rename::METHOD => call(edits::rename),
        r::Formatting::METHOD => call(edits::format),
        r::RangeFormatting::METHOD => call(edits::format_range),
        _ => return Err(Failure(ErrorCode::MethodNotFound, format!("tscript does not answer `{method}`"))),
    };
    route(state, method, params)
}

type Route = Box<dyn Fn(&mut State, &str, Json) -> Answer<Json>>;

fn call<P: DeserializeOwned + 'static, R: serde::Serialize + 'static>(
    handler: fn(&mut State, P) -> Answer<R>,
) -> Route {
    Box::new(move |state, method, params| {
        serde_json::to_value(handler(state, parse(method, params)?)?).map_err(|cause| Failure::new(cause.to_string()))
    })
}

pub(super) fn notify(state: &mut State, method: &str, params: Json) -> Answer<()> {
    match method {
        n::Initialized::METHOD => state.start(),
        n::DidOpenTextDocument::METHOD => state.open(parse(method, params)?),
        n::DidChangeTextDocument::METHOD => state.change(parse(method, params)?)?,
        n::DidCloseTextDocument::METHOD => state.close(parse(method, params)?),
        n::DidChangeWorkspaceFolders::METHOD => state.change_folders(parse(method, params)?),
        n::DidChangeWatchedFiles::METHOD => {
            let lsp_types::DidChangeWatchedFilesParams { changes } = parse(method, params)?;
            state.changed_on_disk(changes.iter().filter_map(|change| change.uri.to_file_path().ok()));
        }
        n::DidSaveTextDocument::METHOD => {
            let lsp_types::DidSaveTextDocumentParams { text_document, .. } = parse(method, params)?;
            state.changed_on_disk(text_document.uri.to_file_path().ok());
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn parse<P: DeserializeOwned>(method: &str, params: Json) -> Answer<P> {
    let wrong = |cause| Failure(ErrorCode::InvalidParams, format!("wrong parameters for `{method}`: {cause}"));
    serde_json::from_value(params).map_err(wrong)
}
