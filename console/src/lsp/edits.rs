//! The requests that change code: renaming and formatting.

use std::collections::HashMap;
use std::path::Path;

use lsp_types::{self as lsp, TextEdit, Url};
use path_slash::PathExt;
use tscript_analysis::ide::{Refusal, Rename};
use tscript_grammar::ast::Span;
use tscript_grammar::{lossy_text, tokens};
use walkdir::WalkDir;

use super::state::State;
use super::workspace::Workspace;
use super::{Answer, Failure, convert};
use crate::commands::format_code;

/// The extensions of the files that are not TorqueScript, but can name a script's functions and objects.
const NAMING_EXTENSIONS: [&str; 4] = ["taml", "module", "xml", "lua"];

impl From<Refusal> for Failure {
    fn from(Refusal(reason): Refusal) -> Self {
        Self::new(reason)
    }
}

pub(super) fn prepare_rename(state: &mut State, params: lsp::TextDocumentPositionParams) -> Answer<lsp::Range> {
    let (subject, offset) = state.cursor(&params)?;
    Ok(subject.positions.range(subject.workspace.ide().prepare_rename(subject.file, offset)?.at_cursor.span))
}

pub(super) fn rename(state: &mut State, params: lsp::RenameParams) -> Answer<lsp::WorkspaceEdit> {
    let (subject, offset) = state.cursor(&params.text_document_position)?;
    let ide = subject.workspace.ide();
    let rename = ide.prepare_rename(subject.file, offset)?;
    let (places, texts): (Vec<_>, Vec<_>) = ide.rename(&rename, params.new_name.trim())?.into_iter().unzip();
    check_other_files(subject.workspace, &rename)?;
    let places = convert::locations(subject.workspace, places);
    if places.len() != texts.len() {
        return Err(Failure::new("A file that uses the name has no address in the editor."));
    }
    let mut changes: HashMap<Url, Vec<TextEdit>> = HashMap::new();
    for (place, text) in places.into_iter().zip(texts) {
        changes.entry(place.uri).or_default().push(TextEdit::new(place.range, text));
    }
    Ok(lsp::WorkspaceEdit::new(changes))
}

/// Refuses a name that the analysis cannot see all uses of: one in a file of another language or in an excluded script,
/// or any but a local's if there is no project.
fn check_other_files(workspace: &Workspace, rename: &Rename) -> Answer<()> {
    let Some(name) = rename.shared_name() else { return Ok(()) };
    if workspace.folder.is_none() {
        return Err(Failure::new(format!(
            "Other scripts may use `{name}`. Open the game's folder, and rename it there."
        )));
    }
    let is_unread = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        NAMING_EXTENSIONS.iter().any(|own| extension.eq_ignore_ascii_case(own))
            || workspace.config.as_ref().is_some_and(|config| config.excludes(path))
                && tscript_engines::is_script_name(&path.to_string_lossy())
    };
    let has_name = |path: &Path| {
        let bytes = crate::options::read_script(path).unwrap_or_default();
        let text = tscript_grammar::decode(&bytes);
        text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')
            .any(|word| word.eq_ignore_ascii_case(name.as_bytes()))
    };
    let mut files = workspace.parts().flat_map(WalkDir::new).flatten().filter(|entry| entry.file_type().is_file());
    match files.find(|entry| is_unread(entry.path()) && has_name(entry.path())) {
        Some(entry) => Err(Failure::new(format!(
            "`{name}` is in {}, which renaming cannot change.",
            entry.path().to_slash_lossy()
        ))),
        None => Ok(()),
    }
}

pub(super) fn format(state: &mut State, params: lsp::DocumentFormattingParams) -> Answer<Vec<TextEdit>> {
    formatting_edits(state, &params.text_document.uri)
}

pub(super) fn format_range(state: &mut State, params: lsp::DocumentRangeFormattingParams) -> Answer<Vec<TextEdit>> {
    let mut edits = formatting_edits(state, &params.text_document.uri)?;
    edits.retain(|edit| params.range.start <= edit.range.end && edit.range.end <= params.range.end);
    Ok(edits)
}

/// Returns an edit for each token that formatting moves, so that the editor keeps its cursor and its marks. A file
/// that cannot be formatted gets none: its diagnostics say why, and an editor may format on every save.
fn formatting_edits(state: &mut State, uri: &Url) -> Answer<Vec<TextEdit>> {
    let starts_with_mark = state.starts_with_mark(uri);
    let subject = state.subject(uri)?;
    let (old, config) = (subject.file.text().unwrap_or_default(), subject.workspace.config.as_ref());
    let Ok(new) = format_code(old, Path::new(subject.file.path()), config) else { return Ok(Vec::new()) };
    let (old_pieces, new_pieces) = (pieces(old), pieces(&new));
    if old_pieces.len() != new_pieces.len() {
        return Err(Failure::new("formatting would change the file's tokens"));
    }
    let changed = old_pieces.into_iter().zip(new_pieces).filter_map(|((span, old), (_, new))| {
        let span = Span { start: span.start.max(u32::from(starts_with_mark)), ..span };
        (old != new).then(|| TextEdit::new(subject.positions.range(span), lossy_text(new).into()))
    });
    Ok(changed.collect())
}

/// Cuts code into its tokens and the gaps around them.
fn pieces(code: &[u8]) -> Vec<(Span, &[u8])> {
    let cuts = tokens(code).flat_map(|token| [token.span.start, token.span.end]).chain([code.len() as u32]);
    let piece = |start: &mut u32, end| {
        let start = std::mem::replace(start, end);
        Some((Span { start, end }, code.get(start as usize..end as usize)?))
    };
    cuts.scan(0, piece).collect()
}
