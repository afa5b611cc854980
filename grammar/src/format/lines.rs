//! Decides which pieces start a line, and what the indentation of each line follows.

use super::INDENT;
use super::comment_lines::{self, Neighbor};
use super::pieces::{Pieces, line_ends};
use super::roles::{Break, Part, Role, Structure};
use super::statement::Statement;

/// Nesting indents no further than this, so that the size of the result stays proportional to that of the script.
const MAX_NESTING_WIDTH: isize = 40 * INDENT as isize;

/// The indentation of a line. It may depend on a piece whose column is not known yet.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Indent {
    /// The earlier piece from whose column the offset counts. Without one, the offset counts from the margin.
    pub(super) anchor: Option<usize>,
    pub(super) offset: isize,
}

impl Indent {
    pub(super) const MARGIN: Self = Self { anchor: None, offset: 0 };

    pub(super) fn under(anchor: usize) -> Self {
        Self { anchor: Some(anchor), offset: 0 }
    }

    pub(super) fn plus(self, width: usize) -> Self {
        Self { offset: self.offset.saturating_add_unsigned(width), ..self }
    }

    pub(super) fn nested(self, levels: u8) -> Self {
        Self { offset: self.plus(usize::from(levels) * INDENT).offset.min(MAX_NESTING_WIDTH), ..self }
    }

    pub(super) fn is_deeper_than(self, other: Self) -> bool {
        self.anchor == other.anchor && self.offset > other.offset
    }
}

/// The line of the result that a piece is on.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    pub(super) indent: Indent,
    /// Whether the piece is the first of the line.
    pub(super) starts_here: bool,
}

/// Returns the line of each piece.
pub(super) fn plan(pieces: &Pieces<'_>, roles: &[Role]) -> Vec<Line> {
    let mut planner = Planner {
        pieces,
        roles,
        lines: Vec::with_capacity(pieces.len()),
        statement: Statement::new(0, Indent::MARGIN),
        enclosing: Vec::new(),
        previous: Neighbor { column: 0, indent: Indent::MARGIN },
        written_indent: 0,
    };
    (0..pieces.len()).filter(|&index| !pieces[index].is_comment()).for_each(|index| planner.add(index));
    planner.add_comments(pieces.len(), Indent::MARGIN, None);
    planner.lines
}

struct Planner<'p, 's> {
    pieces: &'p Pieces<'s>,
    roles: &'p [Role],
    lines: Vec<Line>,
    statement: Statement,
    /// The statements whose braces are open.
    enclosing: Vec<Statement>,
    /// The latest line that the structure of the script indented.
    previous: Neighbor,
    /// The indentation that the author gave to the latest line of code.
    written_indent: usize,
}

impl Planner<'_, '_> {
    /// Adds a token, and the comments before it.
    fn add(&mut self, index: usize) {
        let (pieces, piece) = (self.pieces, &self.pieces[index]);
        let first_comment = self.lines.len();
        // Comments such as `/* this */` may come first on the token's line, and then the line starts with them.
        let leader = (first_comment..=index).rev().take_while(|&at| pieces[at].line == piece.line).last();
        let leader = leader.filter(|&at| pieces[at].starts_line);
        self.written_indent = leader.map_or(self.written_indent, |at| pieces[at].column);

        let structure = match self.roles[index] {
            Role::Structure(structure) => Some(structure),
            _ => None,
        };
        let unstructured = if piece.text == b";" { Break::Avoided } else { Break::AsWritten };
        let head = match structure.map_or(unstructured, |structure| structure.line_break) {
            _ if piece.is_verbatim => leader,
            Break::Always if !piece.is_silenced => leader.or(Some(index)),
            Break::Avoided if first_comment == index && line_ends(piece.gap).count() < 2 => None,
            _ => leader,
        };
        let indent = match (structure, head) {
            (_, Some(head)) if pieces[head].is_verbatim => Indent::MARGIN.plus(pieces[head].column),
            (Some(Structure { owner, levels, .. }), _) => {
                owner.map_or(Indent::MARGIN, |owner| self.lines[owner].indent).nested(levels)
            }
            (None, Some(head)) => self.statement.continue_line(pieces, self.roles, &self.lines, head, index),
            (None, None) => self.current_indent(),
        };

        let next = head.map(|head| Neighbor { column: pieces[head].column, indent });
        let inside = if piece.is_closer() { indent.nested(1) } else { indent };
        self.add_comments(head.unwrap_or(index), inside, next.filter(|_| !piece.is_closer()));
        let indent = if head.is_some() { indent } else { self.current_indent() };
        self.lines.extend((self.lines.len()..=index).map(|at| Line { indent, starts_here: head == Some(at) }));

        let Some(structure) = structure else { return self.statement.add(pieces, self.roles, index) };
        self.previous = next.unwrap_or(self.previous);
        let new = Statement::new(self.written_indent, indent);
        match structure.part {
            Part::Start => self.statement = new,
            Part::OpenBrace => self.enclosing.push(std::mem::replace(&mut self.statement, new)),
            Part::CloseBrace => self.statement = self.enclosing.pop().unwrap_or(new),
        }
    }

    fn current_indent(&self) -> Indent {
        self.lines.last().map_or(Indent::MARGIN, |line| line.indent)
    }

    /// Adds the comments up to `end`. Those that start a line belong at `indent`, above the `next` line of their block.
    fn add_comments(&mut self, end: usize, indent: Indent, next: Option<Neighbor>) {
        let is_label = |last: usize| self.pieces[last].text == b":" && self.roles[last] == Role::Suffix;
        let follows_label = self.lines.len().checked_sub(1).is_some_and(is_label);
        let surroundings = comment_lines::Surroundings { indent, previous: self.previous, follows_label, next };
        comment_lines::add(self.pieces, end, surroundings, &mut self.lines);
    }
}
