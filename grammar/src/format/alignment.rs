//! Finds the pieces that the author aligned from line to line, such as the `=` of each field of a datablock.

use std::collections::{HashMap, HashSet};

use super::columns::{is_operator, needs_space};
use super::lines::{Indent, Line};
use super::pieces::Pieces;
use super::roles::{Part, Role, Structure};

/// How many lines of code apart the rows of a table may be.
const NEAR_ROWS: usize = 2;
/// The same for rows that both have padding, and so are hardly aligned by chance.
const FAR_ROWS: usize = 8;

/// What authors align. Only pieces of one kind are aligned with each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Comment,
    Assignment(Indent),
    /// What follows a `=` or a label.
    Value(Indent),
    Argument,
    Operator,
}

impl Kind {
    fn at(pieces: &Pieces<'_>, roles: &[Role], index: usize, indent: Indent) -> Option<Self> {
        let piece = &pieces[index];
        let is_statement = matches!(roles[index], Role::Structure(Structure { part: Part::Start, .. }));
        let before = |distance| index.checked_sub(distance).map_or(&b""[..], |at| pieces[at].text);
        match (before(1), piece.text) {
            _ if piece.is_verbatim || piece.starts_line || !needs_space(pieces, roles, index) => None,
            _ if piece.is_comment() => Some(Self::Comment),
            (_, b"=" | b"+=" | b"-=" | b"*=" | b"/=") => (before(2) != b"(").then_some(Self::Assignment(indent)),
            (b"=", _) => (before(3) != b"(").then_some(Self::Value(indent)),
            (b":" | b";", _) if is_statement => Some(Self::Value(indent)),
            (b",", _) => Some(Self::Argument),
            _ => is_operator(piece, roles[index]).then_some(Self::Operator),
        }
    }
}

/// How a piece that does not start a line is spaced.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alignment {
    None,
    /// In one column with other pieces, of which this is the first.
    With(usize),
    /// With the gap that it has, because it is in a table that it does not quite fit.
    AsWritten,
}

/// A piece that may be aligned.
struct Cell {
    index: usize,
    kind: Kind,
    /// The number of lines of code up to the piece.
    row: usize,
}

/// Pieces that the author put in one column.
struct Group {
    members: Vec<usize>,
    latest_row: usize,
    latest_padded_row: Option<usize>,
}

/// Returns the alignment of each piece.
pub(super) fn find(pieces: &Pieces<'_>, roles: &[Role], lines: &[Line]) -> Vec<Alignment> {
    let (mut cells, mut row) = (Vec::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        match line.starts_here {
            true => row += usize::from(!pieces[index].is_comment()),
            false => cells.extend(Kind::at(pieces, roles, index, line.indent).map(|kind| Cell { index, kind, row })),
        }
    }
    let mut alignments = vec![Alignment::None; pieces.len()];
    for_each_group(pieces, &cells, |group| {
        if let [first, _, ..] = group.members[..]
            && group.latest_padded_row.is_some()
        {
            group.members.iter().for_each(|&member| alignments[member] = Alignment::With(first));
        }
    });

    let is_aligned = |cell: &&Cell| alignments[cell.index] != Alignment::None;
    let tables: HashSet<_> = cells.iter().filter(is_aligned).map(|cell| (cell.kind, cell.row)).collect();
    let signs = cells.iter().filter(|cell| roles[cell.index] == Role::Prefix);
    let after_signs: HashSet<_> = signs.map(|cell| (pieces[cell.index].end_column, cell.row)).collect();
    for &Cell { index, kind, row } in cells.iter().filter(|cell| pieces.is_padded(cell.index)) {
        // A number may be padded to line up with the digits of a negative one.
        let is_in_table = |row| tables.contains(&(kind, row)) || after_signs.contains(&(pieces[index].column, row));
        if alignments[index] == Alignment::None && [row.saturating_sub(1), row + 1].into_iter().any(is_in_table) {
            alignments[index] = Alignment::AsWritten;
        }
    }
    alignments
}

fn for_each_group(pieces: &Pieces<'_>, cells: &[Cell], mut visit: impl FnMut(Group)) {
    let mut open = HashMap::new();
    for &Cell { index, kind, row } in cells {
        let new = || Group { members: Vec::new(), latest_row: row, latest_padded_row: None };
        let group = open.entry((kind, pieces[index].column)).or_insert_with(new);
        let padded_row = pieces.is_padded(index).then_some(row);
        let is_within_reach = row - group.latest_row <= NEAR_ROWS
            || padded_row.zip(group.latest_padded_row).is_some_and(|(row, latest)| row - latest <= FAR_ROWS);
        if !is_within_reach {
            visit(std::mem::replace(group, new()));
        }
        group.members.push(index);
        (group.latest_row, group.latest_padded_row) = (row, padded_row.or(group.latest_padded_row));
    }
    open.into_values().for_each(visit);
}
