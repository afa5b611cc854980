//! A document's errors and warnings, which are those of `tscript check`, and their quick fixes.

use std::collections::HashMap;

use lsp_types::{self as lsp, DiagnosticSeverity};
use tscript_analysis::lint::{self, Finding, Fix, Safety};
use tscript_grammar::ast::Span;
use tscript_grammar::lossy_text;

use super::Answer;
use super::state::{State, Subject};

pub(super) fn of(subject: &Subject) -> Vec<lsp::Diagnostic> {
    let Subject { workspace, file, .. } = subject;
    let script = workspace.disk.script(file.path()).filter(|script| script.is_reported);
    let errors = script.into_iter().flat_map(|script| workspace.checker.errors(script, file)).map(|error| {
        let (message, help) = (error.diagnostic.message(), error.diagnostic.help());
        diagnostic(subject, error.span, DiagnosticSeverity::ERROR, message, help)
    });
    errors.chain(findings(subject).iter().map(|finding| warning(subject, finding))).collect()
}

fn findings(Subject { workspace, file, .. }: &Subject) -> Vec<Finding> {
    let is_reported = workspace.disk.script(file.path()).is_some_and(|script| script.is_reported);
    if is_reported { workspace.checker.findings(&workspace.disk, file) } else { Vec::new() }
}

fn diagnostic(
    subject: &Subject,
    span: Span,
    severity: DiagnosticSeverity,
    message: &str,
    help: Option<&str>,
) -> lsp::Diagnostic {
    let message = help.map_or_else(|| message.to_owned(), |help| format!("{message}\n{help}"));
    lsp::Diagnostic::new(
        subject.positions.range(span),
        Some(severity),
        None,
        Some("tscript".into()),
        message,
        None,
        None,
    )
}

fn warning(subject: &Subject, finding: &Finding) -> lsp::Diagnostic {
    let plain =
        diagnostic(subject, finding.span, DiagnosticSeverity::WARNING, &finding.message, finding.help.as_deref());
    lsp::Diagnostic { code: Some(lsp::NumberOrString::String(finding.lint.name().to_owned())), ..plain }
}

pub(super) fn quick_fixes(state: &mut State, params: lsp::CodeActionParams) -> Answer<Vec<lsp::CodeAction>> {
    let uri = params.text_document.uri;
    let subject = state.subject(&uri)?;
    if !tscript_analysis::ide::Files::is_editable(subject.workspace, subject.file.path()) {
        return Ok(Vec::new());
    }
    let [start, end] = [params.range.start, params.range.end].map(|position| subject.positions.offset(position));
    let action = |finding: &Finding, fix: Fix, is_preferred| {
        let edit =
            |edit: lint::Edit| lsp::TextEdit::new(subject.positions.range(edit.span), lossy_text(&edit.text).into());
        lsp::CodeAction {
            title: fix.title,
            kind: Some(lsp::CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![warning(&subject, finding)]),
            edit: Some(lsp::WorkspaceEdit::new(HashMap::from([(
                uri.clone(),
                fix.edits.into_iter().map(edit).collect(),
            )]))),
            is_preferred: Some(is_preferred),
            ..Default::default()
        }
    };
    let mut actions = Vec::new();
    for finding in findings(&subject).iter().filter(|finding| finding.span.start <= end && start <= finding.span.end) {
        actions.extend(finding.fixes.iter().map(|fix| action(finding, fix.clone(), fix.safety != Safety::Guess)));
        actions.extend(lint::silence(subject.file, finding).map(|fix| action(finding, fix, false)));
    }
    Ok(actions)
}
