//! Text in a numeric comparison, where all words are 0 and so all are equal.

use tscript_grammar::ast::{BinaryOp, Chain, Expr, ExprKind, Switch, SwitchKind};

use super::{Finding, Lint};

pub(super) fn in_chain(chain: &Chain) -> Option<Finding> {
    let mut left = Some(&chain.first);
    chain.rest.iter().find_map(|(operator, right)| {
        let (numeric, textual) = match operator {
            BinaryOp::Eq => ("==", "$="),
            BinaryOp::Ne => ("!=", "!$="),
            _ => return None,
        };
        let text = left.take().into_iter().chain([right]).find(|side| is_words(side))?;
        Some(finding(text, numeric, textual))
    })
}

pub(super) fn in_switch(switch: &Switch) -> Option<Finding> {
    let text = switch.cases.iter().flat_map(|case| &case.labels).find(|label| is_words(label))?;
    (switch.kind == SwitchKind::Number).then(|| finding(text, "switch", "switch$"))
}

fn finding(text: &Expr, numeric: &str, textual: &str) -> Finding {
    let message = format!("`{numeric}` compares numbers, and this text is 0, like any other word");
    Finding::new(Lint::TextComparison, text.span, message).help(format!("compare text with `{textual}`"))
}

/// Whether it is a literal that does not start with a number.
fn is_words(expression: &Expr) -> bool {
    let ExprKind::Text(text) = &expression.kind else { return false };
    let is_number = matches!(
        text.trim_ascii_start(),
        [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9', ..] | [b'-' | b'+', b'.', b'0'..=b'9', ..]
    );
    !is_number && !text.eq_ignore_ascii_case(b"true") && !text.eq_ignore_ascii_case(b"false")
}
