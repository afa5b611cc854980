//! The description of a failed run: a summary and a diff.

use std::fmt;

use anstyle::{AnsiColor, Style};
use similar::{Algorithm, ChangeTag};

use crate::case;

const CONTEXT_LINES: usize = 2;
/// The number of lines that are compared, starting at the first difference. A diff takes quadratic time.
const MAX_COMPARED_LINES: usize = 2000;
const MAX_SHOWN_LINES: usize = 100;

/// A run that did not print what its case expects.
///
/// A failure displays as a diff, followed by the run's warnings. The `{:#}` format adds terminal colours.
#[derive(Clone, Debug)]
pub struct Failure {
    pub(crate) summary: String,
    pub(crate) expected: Vec<u8>,
    pub(crate) printed: Vec<u8>,
    pub(crate) warnings: Vec<String>,
}

impl Failure {
    /// Creates a failure that has no output to compare.
    pub(crate) fn new(summary: impl ToString) -> Self {
        Self { summary: summary.to_string(), expected: Vec::new(), printed: Vec::new(), warnings: Vec::new() }
    }

    /// Returns the lines of a unified diff, escaped as in a case.
    fn diff(&self) -> Vec<(Style, String)> {
        let (expected, printed) = (lines(&self.expected), lines(&self.printed));
        let same = expected.iter().zip(&printed).take_while(|(a, b)| a == b).count();
        let window = |lines: &[&[u8]]| 0..lines.len().min(same + MAX_COMPARED_LINES);
        let (old, new) = (window(&expected), window(&printed));
        let changes = similar::capture_diff(Algorithm::Myers, &expected, old, &printed, new);
        let mut diff = Vec::new();
        for hunk in similar::group_diff_ops(changes, CONTEXT_LINES) {
            let line = hunk.first().map_or(0, |first| first.old_range().start) + 1;
            diff.push((Style::new().dimmed(), format!("@ line {line} of the output")));
            for change in hunk.iter().flat_map(|step| step.iter_changes(&expected, &printed)) {
                let (style, sign) = match change.tag() {
                    ChangeTag::Equal => (Style::new(), ' '),
                    ChangeTag::Delete => (AnsiColor::Red.on_default(), '-'),
                    ChangeTag::Insert => (AnsiColor::Green.on_default(), '+'),
                };
                diff.push((style, format!("{sign} {}", case::escape(change.value()))));
            }
        }
        if diff.len() > MAX_SHOWN_LINES {
            diff.truncate(MAX_SHOWN_LINES);
            diff.push((Style::new().dimmed(), "@ and more".to_owned()));
        }
        diff
    }
}

fn lines(output: &[u8]) -> Vec<&[u8]> {
    let lines = output.split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line)).collect()
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", printable(&self.summary))?;
        for (style, line) in self.diff() {
            let style = if out.alternate() { style } else { Style::new() };
            writeln!(out, "{style}{line}{style:#}")?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(out, "{}", printable(warning)))
    }
}

impl std::error::Error for Failure {}

/// Replaces the characters that would control a terminal, or that XML forbids, with U+FFFD.
pub(crate) fn printable(text: &str) -> String {
    let is_hidden = |c: char| c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_hidden, "\u{fffd}")
}
