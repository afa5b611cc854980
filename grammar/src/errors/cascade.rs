//! Suppresses cascading errors, which are only the result of an earlier error.

use super::{Fault, Problem};
use crate::TokenKind;
use crate::layout::Layout;
use crate::matcher::Rule;

/// How badly the errors so far have broken the current declaration.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Severity {
    #[default]
    None,
    /// Only semicolons at the ends of lines are missing.
    Semicolons,
    /// Brackets may be paired wrongly.
    Structure,
}

/// Decides which faults to report, given them in source order. Positions are indices into the layout.
#[derive(Default)]
pub(super) struct Filter {
    /// Faults before this item are part of the latest error.
    suppress_until: usize,
    severity: Severity,
    /// The latest fault.
    latest: usize,
    /// The latest fault that was more than a missing semicolon.
    latest_serious: Option<usize>,
}

impl Filter {
    pub(super) fn should_report(&mut self, fault: &Fault, layout: &Layout<'_>) -> bool {
        let at = layout.index_at(fault.detected_at());
        let mut since_latest = layout.from(self.latest).take(at.saturating_sub(self.latest));
        if since_latest.any(|(_, item)| item.starts_declaration()) {
            self.severity = Severity::None;
        }
        let is_past_suppressed = at >= self.suppress_until;
        let is_new = is_past_suppressed && !self.is_cascade(fault, at, layout);
        let ends_line = fault.rule() == Some(Rule::no_semicolon) && layout.item(at).starts_line;

        if matches!(fault.problem, Problem::TooDeep(_)) && is_new {
            self.suppress_until = usize::MAX;
        } else if is_new && ends_line {
            self.suppress_until = at + 1;
            if self.severity == Severity::None {
                self.severity = Severity::Semicolons;
            }
        } else if is_past_suppressed || self.severity != Severity::Structure {
            self.suppress_until = self.suppress_until.max(next_statement_line(at, layout));
            self.severity = Severity::Structure;
            self.latest_serious = Some(at);
        }
        // Faults inside a misplaced block or statement are not reliable.
        if let Some(Rule::stray | Rule::not_a_field | Rule::not_a_function) = fault.rule() {
            self.suppress_until = self.suppress_until.max(layout.index_at(fault.span.end));
        }
        self.latest = at;
        is_new
    }

    /// Whether the fault is of a kind that the errors so far would cause.
    fn is_cascade(&self, fault: &Fault, at: usize, layout: &Layout<'_>) -> bool {
        let (found, last) = (layout.item(at), layout.before(at));
        let (any, structure) = (self.severity > Severity::None, self.severity == Severity::Structure);
        match fault.problem {
            // These faults come from fields outside their object, or from the rest of a broken line.
            Problem::AssignsToWord => any,
            Problem::NoEffect => any && layout.index_at(fault.span.start) <= self.latest,
            Problem::ChildOfDatablock
            | Problem::EmptyPackage
            | Problem::FieldAfterChild
            | Problem::LabelAfterDefault
            | Problem::NoFirstCase => structure,
            Problem::Grammar { rule, parent_start, .. } => {
                let start = layout.index_at(parent_start);
                let contains_error = self.latest_serious.is_some_and(|serious| start <= serious);
                match rule {
                    Rule::no_close_brace | Rule::no_close_paren | Rule::no_semicolon if contains_error => true,
                    Rule::no_semicolon => any && last.kind == Some(TokenKind::Word) && found.text == b"[",
                    Rule::not_a_field | Rule::not_a_function => structure || contains_error,
                    Rule::no_equals => structure || any && start <= self.latest,
                    Rule::stray_brace => structure,
                    Rule::stray => structure && matches!(found.text, b"else" | b"case" | b"default" | b";" | b")"),
                    _ => false,
                }
            }
            _ => false,
        }
    }
}

/// Returns the start of the first line after item `at` that can be expected to start a statement.
fn next_statement_line(at: usize, layout: &Layout<'_>) -> usize {
    let starts = layout.from(at + 1).filter(|(_, item)| item.starts_line && item.kind.is_some());
    for (index, _) in starts {
        let last = layout.before(index);
        let is_text = last.kind == Some(TokenKind::UnclosedText);
        if let [.., b';' | b'{' | b'}'] = last.text.trim_ascii_end() {
            // A statement whose end is inside a string causes one more fault, where the next statement starts.
            return index + usize::from(is_text);
        }
    }
    usize::MAX
}
