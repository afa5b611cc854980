//! Indents the comments that are on lines of their own.

use super::INDENT;
use super::lines::{Indent, Line};
use super::pieces::{Piece, Pieces, line_ends};

/// A line of code near a comment.
#[derive(Clone, Copy)]
pub(super) struct Neighbor {
    /// Where the author started the line.
    pub(super) column: usize,
    pub(super) indent: Indent,
}

/// The code around the comments that lie between two tokens.
#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    /// The indentation of code in this place.
    pub(super) indent: Indent,
    pub(super) previous: Neighbor,
    /// Whether `previous` is a label that has no statement so far.
    pub(super) follows_label: bool,
    /// `None` at the end of a block.
    pub(super) next: Option<Neighbor>,
}

impl Surroundings {
    /// Whether the author meant a comment at the margin to stand out, rather than indenting nothing at all.
    fn keeps_margin(self) -> bool {
        let code = self.next.unwrap_or(self.previous);
        self.indent != Indent::MARGIN && (code.column > 0 || code.indent == Indent::MARGIN)
    }

    /// Returns the indentation of a comment that was at `column`. A comment that is in line with the deeper code above
    /// it, such as the last statement of a `case`, stays with that code.
    fn indent_from(self, column: usize) -> Indent {
        if self.follows_label && column > self.previous.column {
            return self.previous.indent.nested(1);
        }
        let is_with_previous = column == self.previous.column
            && self.previous.indent.is_deeper_than(self.indent)
            && self.next.is_none_or(|next| next.column < column);
        if is_with_previous { self.previous.indent } else { self.indent }
    }

    /// Whether `comment` continues the comment at the end of the code above it.
    fn continues(self, trailing: &Piece<'_>, comment: &Piece<'_>) -> bool {
        let code = self.next.map_or(0, |next| next.column).max(self.previous.column);
        let is_far_right = comment.column > code + 2 * INDENT && !looks_like_code(comment);
        let is_next_line = line_ends(comment.gap).count() == 1;
        is_next_line && (comment.column == trailing.column && comment.column > code || is_far_right)
    }
}

/// Adds a line to `lines` for each piece up to `end`, all of which are comments.
pub(super) fn add(pieces: &Pieces<'_>, end: usize, around: Surroundings, lines: &mut Vec<Line>) {
    let add_to_line = |lines: &mut Vec<Line>| {
        lines.push(Line { indent: lines.last().map_or(Indent::MARGIN, |line| line.indent), starts_here: false })
    };
    while lines.len() < end && !pieces[lines.len()].starts_line {
        add_to_line(lines);
    }
    if let Some(trailing) = lines.len().checked_sub(1).filter(|&last| pieces[last].is_comment()) {
        while lines.len() < end && around.continues(&pieces[trailing], &pieces[lines.len()]) {
            lines.push(Line { indent: Indent::under(trailing), starts_here: true });
        }
    }

    let comments = &pieces[lines.len()..end];
    let stays_at_margin = |comment: &Piece<'_>| comment.column == 0 && around.keeps_margin();
    let movable = || comments.iter().filter(|comment| comment.starts_line && !stays_at_margin(comment));
    // Editors comment code out line by line, each at its own indentation, so such lines move together.
    let leftmost = movable().map(|comment| comment.column).min().filter(|_| movable().any(looks_like_code));
    for comment in comments {
        if !comment.starts_line {
            add_to_line(lines);
            continue;
        }
        let indent = match leftmost {
            _ if stays_at_margin(comment) => Indent::MARGIN,
            // One column is a slip, or a tab of another width.
            Some(leftmost) if comment.column == leftmost + 1 => around.indent_from(leftmost),
            Some(leftmost) => around.indent_from(leftmost).plus(pieces.rescale(comment.column - leftmost)),
            None => around.indent_from(comment.column),
        };
        lines.push(Line { indent, starts_here: true });
    }
}

fn looks_like_code(comment: &Piece<'_>) -> bool {
    comment.text.starts_with(b"//") && matches!(comment.text.trim_ascii_end().last(), Some(b';' | b'{' | b'}'))
}
