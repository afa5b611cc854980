//! Finds text in numeric comparisons, where every word converts to 0 and so all words are equal.

use tscript_grammar::ast::{BinaryOp, Span};

use super::fix::code_in;
use super::{Edit, Finding, Fix, Lint, Safety};
use crate::File;
use crate::summary::{Comparison, Operands, Rewrite};

pub(super) fn check(file: &File) -> impl Iterator<Item = Finding> {
    file.summary().text_comparisons.iter().map(|comparison| {
        let (numeric, textual) = match comparison.operator {
            Comparison::Equal => ("==", "$="),
            Comparison::NotEqual => ("!=", "!$="),
            Comparison::Switch => ("switch", "switch$"),
        };
        let edits = comparison.rewrite.as_ref().and_then(|rewrite| match rewrite {
            Rewrite::Operator(operands) => replace_operator(file, operands, numeric, textual),
            &Rewrite::Keyword(start) => {
                let keyword = Span { start, end: start + numeric.len() as u32 };
                (file.slice(keyword)? == numeric.as_bytes()).then(|| vec![Edit::replace(keyword, textual)])
            }
        });
        let title = format!("Compare as text, with `{textual}`");
        let message = format!("`{numeric}` compares numbers, and this text is 0, like any other word");
        Finding::new(Lint::TextComparison, comparison.span, message)
            .help(format!("compare text with `{textual}`"))
            .fix(edits.map(|edits| Fix { title, safety: Safety::OnRequest, edits }))
    })
}

/// Replaces the operator between two operands. `$=` binds more tightly than `==` and `<`, and as tightly as `@`, so an
/// operand may need parentheses to stay whole.
fn replace_operator(file: &File, operands: &Operands, numeric: &str, textual: &str) -> Option<Vec<Edit>> {
    let Operands { left, right, chain_start, .. } = *operands;
    // Between the operands are the left one's `)`, the operator, and the right one's `(`.
    let between = code_in(file, Span { start: left.span.end, end: right.span.start })?;
    let at = between.iter().position(|(_, text)| *text == numeric.as_bytes())?;
    let (closing, operator, opening) = (&between[..at], between[at].0.span, &between[at + 1..]);
    let level = BinaryOp::TextEq.level();
    let mut edits = Vec::new();
    if operands.follows_comparison || closing.is_empty() && left.level.is_some_and(|own| own < level) {
        let end = closing.last().map_or(left.span.end, |(token, _)| token.span.end);
        edits.extend([Edit::insert(chain_start, "("), Edit::insert(end, ")")]);
    }
    edits.push(Edit::replace(operator, textual));
    if opening.is_empty() && right.level.is_some_and(|own| own <= level) {
        edits.extend([Edit::insert(right.span.start, "("), Edit::insert(right.span.end, ")")]);
    }
    Some(edits)
}
