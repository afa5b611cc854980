//! Tells new mistakes from the aftermath of an earlier one.

use super::layout::Layout;
use super::{Fault, Problem};
use crate::TokenKind;
use crate::matcher::Rule;

/// How far the structure of the current declaration can be trusted.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Damage {
    #[default]
    None,
    /// Only semicolons at the ends of lines are missing.
    Semicolons,
    /// Braces may be paired wrongly.
    Structure,
}

/// Sees the faults in source order. Positions are indices into the layout.
#[derive(Default)]
pub(super) struct Filter {
    /// Faults before this item are part of the latest mistake.
    quiet_until: usize,
    damage: Damage,
    /// Where the latest fault was.
    latest: usize,
}

impl Filter {
    pub(super) fn admits(&mut self, fault: &Fault, layout: &Layout<'_>) -> bool {
        let at = layout.index_at(fault.noticed_at());
        if self.declaration_before(at, layout) {
            self.damage = Damage::None;
        }
        let follows_a_gap = fault.problem == Problem::NoEffect
            && self.damage != Damage::None
            && layout.index_at(fault.span.start) <= self.latest;
        self.latest = at;

        let is_new = at >= self.quiet_until
            && !follows_a_gap
            && self.damage <= tolerated(fault, layout.item(at).text);
        let ends_line = fault.rule() == Some(Rule::no_semicolon) && layout.item(at).starts_line;
        if is_new && ends_line {
            self.quiet_until = at + 1;
            if self.damage == Damage::None {
                self.damage = Damage::Semicolons;
            }
        } else if matches!(fault.problem, Problem::TooDeep(_)) {
            self.quiet_until = usize::MAX;
        } else if at >= self.quiet_until || !ends_line {
            if at >= self.quiet_until
                || at + 1 == self.quiet_until && self.damage != Damage::Structure
            {
                self.quiet_until = next_fresh_line(at, layout);
            }
            self.damage = Damage::Structure;
        }
        // Nothing is known about the inside of a block or statement that should not be there.
        if matches!(
            fault.rule(),
            Some(Rule::stray | Rule::not_a_field | Rule::not_a_function)
        ) {
            self.quiet_until = self.quiet_until.max(layout.index_at(fault.span.end));
        }
        is_new
    }

    /// Whether a declaration starts at the left margin between the latest fault and `at`.
    fn declaration_before(&self, at: usize, layout: &Layout<'_>) -> bool {
        let mut between = layout
            .from(self.latest)
            .take(at.saturating_sub(self.latest));
        between.any(|(_, item)| {
            item.starts_line
                && item.indent.is_empty()
                && matches!(
                    item.text,
                    b"function" | b"package" | b"datablock" | b"singleton"
                )
        })
    }
}

/// The most damage under which a fault is still likely to be a mistake of its own.
fn tolerated(fault: &Fault, found: &[u8]) -> Damage {
    match (fault.problem, fault.rule()) {
        (Problem::AssignsToWord, _) => Damage::None,
        (Problem::FieldAfterChild | Problem::LabelAfterDefault | Problem::NoFirstCase, _)
        | (Problem::ChildOfDatablock | Problem::EmptyPackage, _)
        | (_, Some(Rule::no_close_brace | Rule::stray_brace))
        | (_, Some(Rule::not_a_field | Rule::not_a_function)) => Damage::Semicolons,
        (_, Some(Rule::stray)) if matches!(found, b"else" | b"case" | b"default" | b";") => {
            Damage::Semicolons
        }
        _ => Damage::Structure,
    }
}

/// The first line after item `at` that can be expected to start a statement.
fn next_fresh_line(at: usize, layout: &Layout<'_>) -> usize {
    let fresh = layout.from(at + 1).find(|&(index, item)| {
        let last = layout.before(index);
        item.starts_line
            && item.kind.is_some()
            && (matches!(last.text, b";" | b"{" | b"}")
                || last.kind == Some(TokenKind::UnclosedText))
    });
    match fresh {
        // The statement that the string swallowed the end of fails at the next line's start.
        Some((index, _)) if layout.before(index).kind == Some(TokenKind::UnclosedText) => index + 1,
        Some((index, _)) => index,
        None => usize::MAX,
    }
}
