//! Finds text in numeric comparisons, where every word converts to 0 and so all words are equal.

use super::{Finding, Lint};
use crate::File;
use crate::summary::Comparison;

pub(super) fn check(file: &File) -> impl Iterator<Item = Finding> {
    file.summary().text_comparisons.iter().map(|comparison| {
        let (numeric, textual) = match comparison.operator {
            Comparison::Equal => ("==", "$="),
            Comparison::NotEqual => ("!=", "!$="),
            Comparison::Switch => ("switch", "switch$"),
        };
        let message = format!("`{numeric}` compares numbers, and this text is 0, like any other word");
        Finding::new(Lint::TextComparison, comparison.span, message).help(format!("compare text with `{textual}`"))
    })
}
