//! Code inside string literals, such as a button's `command`.
//!
//! The code is rebuilt with the length that it has in the file, so that an offset in it is an offset in the file.

use tscript_grammar::ast::{BinaryOp, Expr, ExprKind, Span};

/// The longest expression that is read as code. Concatenations can nest, so an unlimited size would be quadratic.
const MAX_BYTES: u32 = 8192;

/// Returns the code that a literal or a concatenation holds. Each computed part becomes a run of `_`, which is a
/// name where it stands alone, and part of a name where it touches one.
pub(super) fn code(expression: &Expr, source: &[u8]) -> Option<Vec<u8>> {
    let Span { start, end } = expression.span;
    let written = source.get(start as usize..end as usize).filter(|_| end - start <= MAX_BYTES)?;
    let operands: Vec<_> = match &expression.kind {
        ExprKind::Text(_) => vec![(BinaryOp::Join, expression)],
        ExprKind::Chain(chain) if chain.rest.iter().all(|(operator, _)| is_join(*operator)) => {
            let rest = chain.rest.iter().map(|(operator, operand)| (*operator, operand));
            std::iter::once((BinaryOp::Join, &chain.first)).chain(rest).collect()
        }
        _ => return None,
    };
    if !operands.iter().any(|(_, operand)| matches!(operand.kind, ExprKind::Text(_))) {
        return None;
    }
    let mut code = vec![b' '; written.len()];
    let (mut filled, mut follows_text) = (0, true);
    for (operator, operand) in operands {
        let is_text = matches!(operand.kind, ExprKind::Text(_));
        let quotes = usize::from(is_text);
        let from = operand.span.start.checked_sub(start)? as usize + quotes;
        let to = (operand.span.end.checked_sub(start)? as usize).checked_sub(quotes)?;
        if operator == BinaryOp::Join && !(is_text && follows_text) {
            code.get_mut(filled..from)?.fill(b'_');
        }
        match is_text {
            true => code.get_mut(from..to)?.copy_from_slice(written.get(from..to)?),
            false => code.get_mut(from..to)?.fill(b'_'),
        }
        (filled, follows_text) = (to, is_text);
    }
    unescape(&mut code);
    Some(code)
}

fn is_join(operator: BinaryOp) -> bool {
    matches!(operator, BinaryOp::Join | BinaryOp::JoinSpace | BinaryOp::JoinTab | BinaryOp::JoinNewline)
}

/// Replaces each escape with two bytes that mean the same in code. The space goes outside an escaped quote.
pub(in crate::ide) fn unescape(code: &mut [u8]) {
    let (mut at, mut open_quote) = (0, None);
    while let Some(pair) = code.get_mut(at..at + 2) {
        let new = match (pair[0], pair[1]) {
            (b'\\', quote @ (b'"' | b'\'')) if open_quote.is_none() => [b' ', *open_quote.insert(quote)],
            (b'\\', quote) if open_quote.take_if(|open| *open == quote).is_some() => [quote, b' '],
            (b'\\', b'n' | b't' | b'r') => *b"  ",
            (b'\\', other) => [b'\\', other],
            _ => {
                at += 1;
                continue;
            }
        };
        pair.copy_from_slice(&new);
        at += 2;
    }
}

/// Returns whether text ends as a call statement does. Prose seldom does, and then seldom parses.
pub(super) fn looks_like_statement(expression: &Expr) -> bool {
    let last = match &expression.kind {
        ExprKind::Chain(chain) => chain.rest.last().map_or(expression, |(_, last)| last),
        _ => expression,
    };
    matches!(&last.kind, ExprKind::Text(text) if text.trim_ascii_end().ends_with(b");"))
}
