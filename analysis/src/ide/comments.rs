//! The comment above a definition, and the hints about classes that it may hold.

use tscript_grammar::ast::Span;
use tscript_grammar::is_identifier;

use crate::File;

/// The most lines of a comment that are read.
const MAX_LINES: u32 = 100;
/// The longest line that is shown or searched for a hint.
const MAX_LINE_BYTES: u32 = 500;

/// Returns a line without the white space around it.
pub(super) fn line_text(file: &File, line: u32) -> String {
    let Span { start, end } = file.line_span(line).unwrap_or_default();
    file.show(Span { start, end: end.min(start.saturating_add(MAX_LINE_BYTES)) }).trim().to_owned()
}

/// Returns the text of the comment that ends on the line above a span. If some of its lines start with `///`, the
/// others are left out. Rules of dashes and the like are dropped.
pub(super) fn above(file: &File, span: Span) -> String {
    let last = file.line(span);
    let mut lines = (last.saturating_sub(MAX_LINES).max(1)..last).rev().map(|line| line_text(file, line)).peekable();
    let mut comment = Vec::new();
    if lines.peek().is_some_and(|line| line.ends_with("*/") && !line.starts_with("//")) {
        while comment.last().is_none_or(|line: &String| !line.contains("/*")) {
            let Some(line) = lines.next() else { return String::new() };
            comment.push(line);
        }
        if comment.last().is_some_and(|first| !first.starts_with("/*")) {
            return String::new();
        }
    } else {
        comment.extend(lines.take_while(|line| line.starts_with("//")));
        if comment.iter().any(|line| is_doc(line)) {
            comment.retain(|line| is_doc(line));
        }
    }
    let content = comment.iter().rev().map(|line| line.trim_end_matches("*/").trim_start_matches(['/', '*']).trim());
    let is_rule = |line: &&str| line.len() > 2 && !line.contains(char::is_alphanumeric);
    content.filter(|line| !is_rule(line)).collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn is_doc(line: &str) -> bool {
    line.starts_with("///") && !line.starts_with("////")
}

/// A hint about a class, as JSDoc writes it.
#[derive(Clone, Copy)]
pub(super) enum Hint<'n> {
    /// `@type {Class}`, above an assignment.
    Type,
    /// `@param {Class} %name`, above a function.
    Parameter(&'n str),
    /// `@returns {Class}`, above a function.
    Returns,
}

/// Returns the class that the comment above a span gives in a hint.
pub(super) fn hinted_class(file: &File, span: Span, hint: Hint) -> Option<String> {
    above(file, span).split('@').skip(1).find_map(|tagged| {
        let (tag, rest) = tagged.split_once('{')?;
        let (class, rest) = rest.split_once('}')?;
        let is_wanted = match (tag.trim(), hint) {
            ("type", Hint::Type) | ("return" | "returns", Hint::Returns) => true,
            ("param", Hint::Parameter(name)) => {
                rest.split_whitespace().next()?.trim_start_matches('%').eq_ignore_ascii_case(name)
            }
            _ => false,
        };
        (is_wanted && is_identifier(class.trim().as_bytes())).then(|| class.trim().to_owned())
    })
}
