//! Tells new mistakes from the aftermath of an earlier one.

use super::{Fault, Problem};
use crate::TokenKind;
use crate::layout::Layout;
use crate::matcher::Rule;

/// How far the structure of the current declaration can be trusted.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Damage {
    #[default]
    None,
    /// Only semicolons at the ends of lines are missing.
    Semicolons,
    /// Brackets may be paired wrongly.
    Structure,
}

/// Sees the faults in source order. Positions are indices into the layout.
#[derive(Default)]
pub(super) struct Filter {
    /// Faults before this item are part of the latest mistake.
    quiet_until: usize,
    damage: Damage,
    latest: usize,
    /// The latest fault that was more than a missing semicolon.
    latest_serious: Option<usize>,
}

impl Filter {
    pub(super) fn admits(&mut self, fault: &Fault, layout: &Layout<'_>) -> bool {
        let at = layout.index_at(fault.noticed_at());
        let mut since_latest = layout.from(self.latest).take(at.saturating_sub(self.latest));
        if since_latest.any(|(_, item)| item.starts_declaration()) {
            self.damage = Damage::None;
        }
        let is_fresh = at >= self.quiet_until;
        let is_new = is_fresh && !self.is_aftermath(fault, at, layout);
        let ends_line = fault.rule() == Some(Rule::no_semicolon) && layout.item(at).starts_line;

        if matches!(fault.problem, Problem::TooDeep(_)) && is_new {
            self.quiet_until = usize::MAX;
        } else if is_new && ends_line {
            self.quiet_until = at + 1;
            if self.damage == Damage::None {
                self.damage = Damage::Semicolons;
            }
        } else if is_fresh || self.damage != Damage::Structure {
            self.quiet_until = self.quiet_until.max(next_fresh_line(at, layout));
            self.damage = Damage::Structure;
            self.latest_serious = Some(at);
        }
        // Nothing is known about the inside of a block or statement that should not be there.
        if let Some(Rule::stray | Rule::not_a_field | Rule::not_a_function) = fault.rule() {
            self.quiet_until = self.quiet_until.max(layout.index_at(fault.span.end));
        }
        self.latest = at;
        is_new
    }

    /// Whether the fault is of a sort that the mistakes so far would cause.
    fn is_aftermath(&self, fault: &Fault, at: usize, layout: &Layout<'_>) -> bool {
        let (found, last) = (layout.item(at), layout.before(at));
        let (any, structure) = (self.damage > Damage::None, self.damage == Damage::Structure);
        match fault.problem {
            // Fields outside their object, or the tail of a broken line.
            Problem::AssignsToWord => any,
            Problem::NoEffect => any && layout.index_at(fault.span.start) <= self.latest,
            Problem::ChildOfDatablock
            | Problem::EmptyPackage
            | Problem::FieldAfterChild
            | Problem::LabelAfterDefault
            | Problem::NoFirstCase => structure,
            Problem::Grammar { rule, parent_start, .. } => {
                let start = layout.index_at(parent_start);
                let holds_a_mistake = self.latest_serious.is_some_and(|serious| start <= serious);
                match rule {
                    Rule::no_close_brace | Rule::no_close_paren | Rule::no_semicolon if holds_a_mistake => true,
                    Rule::no_semicolon => any && last.kind == Some(TokenKind::Word) && found.text == b"[",
                    Rule::not_a_field | Rule::not_a_function => structure || holds_a_mistake,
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

/// The first line after item `at` that can be expected to start a statement.
fn next_fresh_line(at: usize, layout: &Layout<'_>) -> usize {
    let starts = layout.from(at + 1).filter(|(_, item)| item.starts_line && item.kind.is_some());
    for (index, _) in starts {
        let last = layout.before(index);
        let is_text = last.kind == Some(TokenKind::UnclosedText);
        if let [.., b';' | b'{' | b'}'] = last.text.trim_ascii_end() {
            // A statement whose end is inside a string fails once more, where the next one starts.
            return index + usize::from(is_text);
        }
    }
    usize::MAX
}
