//! Decides the spaces before each piece: indentation, the spaces between tokens, and the padding of what the author
//! aligned from line to line.

use super::alignment::{self, Alignment};
use super::lines::{Indent, Line};
use super::pieces::{Piece, Pieces};
use super::roles::Role;
use crate::TokenKind;

/// Whether a space separates the piece at `index` from the piece before it, if they are on one line.
pub(super) fn needs_space(pieces: &Pieces<'_>, roles: &[Role], index: usize) -> bool {
    let Some(before) = index.checked_sub(1) else { return false };
    match (pieces[before].text, pieces[index].text) {
        (_, [b'/', b'/', ..]) => true,
        (b"(" | b"[", _) | (b"{", b"}") => false,
        (_, [b'/', b'*', ..]) | (b"-", b"-") => true,
        (b"." | b"::" | b"->" | b"-->", _) => false,
        (_, b"." | b"::" | b"->" | b"-->" | b"++" | b"--" | b"," | b";" | b")" | b"[" | b"]") => false,
        _ => roles[before] != Role::Prefix && roles[index] != Role::Suffix,
    }
}

/// Whether a piece is a symbol that follows an operand, or one of the words that join text.
pub(super) fn is_operator(piece: &Piece<'_>, role: Role) -> bool {
    let is_symbol = piece.kind == TokenKind::Symbol && !piece.is_opener() && !piece.is_closer();
    role == Role::Plain && (is_symbol || matches!(piece.text, b"SPC" | b"TAB" | b"NL"))
}

/// A piece's turn to be placed, which comes after the turns of the pieces that its column depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// The author's column, or more if the piece depends on one that was further right.
    column: usize,
    starts_line: bool,
    /// The first of the pieces that are aligned with this one.
    group: usize,
    index: usize,
}

/// Returns the turn of each piece, in the order of the pieces.
fn turns(pieces: &Pieces<'_>, lines: &[Line], alignments: &[Alignment]) -> Vec<Turn> {
    let mut turns: Vec<Turn> = Vec::with_capacity(pieces.len());
    for (index, (piece, line)) in pieces.iter().zip(lines).enumerate() {
        let least = turns.last().map_or(0, |previous| previous.column + 1);
        let (column, group) = match alignments[index] {
            _ if line.starts_here => (line.indent.anchor.map_or(0, |anchor| turns[anchor].column), index),
            Alignment::With(first) if piece.column >= least => (piece.column, first),
            _ => (piece.column.max(least), index),
        };
        turns.push(Turn { column, starts_line: line.starts_here, group, index });
    }
    turns
}

/// Returns the number of spaces before each piece.
pub(super) fn spaces(pieces: &Pieces<'_>, roles: &[Role], lines: &[Line]) -> Vec<usize> {
    let alignments = alignment::find(pieces, roles, lines);
    let mut turns = turns(pieces, lines, &alignments);
    turns.sort_unstable();
    let mut columns = vec![0_usize; pieces.len()];
    let mut spaces = vec![0; pieces.len()];
    let end_of = |columns: &[usize], index: usize| match &pieces[index] {
        piece if piece.has_several_lines() => piece.end_column,
        piece => columns[index] + (piece.end_column - piece.column),
    };
    for group in turns.chunk_by(|a, b| (a.column, a.group) == (b.column, b.group)) {
        let members = || group.iter().map(|turn| turn.index);
        if let [Turn { starts_line: true, index, .. }] = *group {
            let Indent { anchor, offset } = lines[index].indent;
            columns[index] = anchor.map_or(0, |anchor| columns[anchor]).saturating_add_signed(offset);
            spaces[index] = columns[index];
            continue;
        }
        // An aligned group moves left as far as any of its lines has shrunk, if all of them still fit.
        let aligned = members().all(|index| alignments[index] != Alignment::None).then(|| {
            let written = members().map(|index| end_of(&columns, index - 1) + pieces.gap_width(index)).min();
            members().map(|index| end_of(&columns, index - 1) + 1).chain(written).max().unwrap_or(0)
        });
        for index in members() {
            let end = end_of(&columns, index - 1);
            columns[index] = aligned.unwrap_or_else(|| end + usize::from(needs_space(pieces, roles, index)));
            spaces[index] = columns[index] - end;
        }
    }
    spaces
}
