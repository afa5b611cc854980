//! The comments `// tscript: allow(LINT)` and `// tscript: allow-file(LINT)`.

use std::collections::HashSet;

use tscript_grammar::ast::Span;
use tscript_grammar::{Token, TokenKind, lossy_text, tokens};

use super::{Edit, Finding, Fix, Lint, Safety};
use crate::File;

const MARKER: &str = "tscript:";

/// The silenced lints, each with its line, or with `None` for the whole file.
pub(super) struct Silenced(HashSet<(Lint, Option<u32>)>);

impl Silenced {
    pub(super) fn of(file: &File) -> Self {
        let mut silenced = HashSet::new();
        for Directive { list, line } in directives(file) {
            let names = lossy_text(file.slice(list).unwrap_or_default());
            silenced.extend(names.split(',').filter_map(|name| Some((Lint::named(name.trim())?, line))));
        }
        Self(silenced)
    }

    pub(super) fn covers(&self, lint: Lint, line: u32) -> bool {
        self.0.contains(&(lint, None)) || self.0.contains(&(lint, Some(line)))
    }
}

/// A comment that silences lints.
struct Directive {
    /// The text between the parentheses.
    list: Span,
    /// The line that the comment covers, or `None` for the whole file.
    line: Option<u32>,
}

fn is_comment(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Comment | TokenKind::DocComment)
}

fn directives(file: &File) -> Vec<Directive> {
    let has_marker = |source: &&[u8]| memchr::memmem::find(source, MARKER.as_bytes()).is_some();
    let Some(source) = file.text().filter(has_marker) else { return Vec::new() };
    let (mut directives, mut waiting) = (Vec::new(), Vec::new());
    let mut last_code_line = 0;
    for token in tokens(source) {
        let line = file.line(token.span);
        if !is_comment(&token) {
            last_code_line = line;
            directives.extend(waiting.drain(..).map(|list| Directive { list, line: Some(line) }));
            continue;
        }
        directives.extend(list_after("allow-file", token, source).map(|list| Directive { list, line: None }));
        // A comment after code covers its own line. A comment that stands alone covers the next line of code.
        match list_after("allow", token, source) {
            Some(list) if line == last_code_line => directives.push(Directive { list, line: Some(line) }),
            list => waiting.extend(list),
        }
    }
    directives
}

/// Returns the list of lints that a comment has after a keyword.
fn list_after(keyword: &str, comment: Token, source: &[u8]) -> Option<Span> {
    let text = comment.text(source);
    let rest = &text[memchr::memmem::find(text, MARKER.as_bytes())? + MARKER.len()..];
    let rest = rest.trim_ascii_start().strip_prefix(keyword.as_bytes())?.strip_prefix(b"(")?;
    let start = comment.span.end - rest.len() as u32;
    Some(Span { start, end: start + memchr::memchr(b')', rest)? as u32 })
}

/// Returns the fix that silences a finding's lint on its line. It extends the comment that covers the line, or adds
/// one. A compiled file has no text to add a comment to.
pub fn silence(file: &File, finding: &Finding) -> Option<Fix> {
    let (name, line) = (finding.lint.name(), file.line(finding.span));
    let edit = match directives(file).into_iter().find(|directive| directive.line == Some(line)) {
        Some(Directive { list, .. }) => match file.slice(list)?.trim_ascii() {
            [] | [.., b','] => Edit::insert(list.end, name),
            _ => Edit::insert(list.end, format!(", {name}")),
        },
        None => new_comment(file, line, &format!("{MARKER} allow({name})"))?,
    };
    Some(Fix { title: format!("Allow `{name}` on this line"), safety: Safety::Guess, edits: vec![edit] })
}

/// Returns the edit that puts a comment before a line of code.
fn new_comment(file: &File, line: u32, comment: &str) -> Option<Edit> {
    let whole = file.line_span(line)?;
    let mut earlier: Vec<_> = tokens(file.text()?).take_while(|token| token.span.start < whole.start).collect();
    if let Some(last) = earlier.last().filter(|last| last.kind == TokenKind::Comment && last.span.end > whole.start) {
        // The line starts inside a block comment, so there is no room above it.
        return Some(Edit::insert(last.span.end, format!(" /* {comment} */")));
    }
    // The new comment goes above a function's `///` comments, which must stay next to the function.
    let mut top = line;
    while let Some(doc) = earlier.pop().filter(|last| last.kind == TokenKind::DocComment)
        && file.line(doc.span) + 1 == top
        && earlier.last().is_none_or(|before| file.line(Span { start: before.span.end - 1, ..before.span }) < top - 1)
    {
        top -= 1;
    }
    let text = file.slice(whole)?;
    let indentation = &text[..text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()];
    let ending = line_ending(file, line).or_else(|| line_ending(file, line - 1)).unwrap_or("\n");
    Some(Edit::insert(file.line_span(top)?.start, [indentation, format!("// {comment}{ending}").as_bytes()].concat()))
}

fn line_ending(file: &File, line: u32) -> Option<&'static str> {
    let text = file.slice(file.line_span(line)?)?;
    ["\r\n", "\n", "\r"].into_iter().find(|ending| text.ends_with(ending.as_bytes()))
}
