//! Indents the later lines of a statement, so that each keeps its relation to the lines above it.

use std::collections::BTreeMap;

use super::INDENT;
use super::columns::{is_operator, needs_space};
use super::lines::{Indent, Line};
use super::pieces::Pieces;
use super::roles::Role;

/// What has been seen of a statement. The columns are the author's.
pub(super) struct Statement {
    first_column: usize,
    first_indent: Indent,
    /// The columns and indentations of later lines, each further right than the one before.
    steps: Vec<(usize, Indent)>,
    /// For each column, the latest token there that a line can be aligned with.
    anchors: BTreeMap<usize, usize>,
    open_brackets: Vec<usize>,
}

impl Statement {
    pub(super) fn new(first_column: usize, first_indent: Indent) -> Self {
        Self { first_column, first_indent, steps: Vec::new(), anchors: BTreeMap::new(), open_brackets: Vec::new() }
    }

    /// Adds a token other than the first.
    pub(super) fn add(&mut self, pieces: &Pieces<'_>, roles: &[Role], index: usize) {
        let piece = &pieces[index];
        if piece.is_opener() {
            self.open_brackets.push(index);
        } else if piece.is_closer() {
            self.open_brackets.pop();
        }
        let is_anchor = || follows_opener(pieces, index) || needs_space(pieces, roles, index) || piece.text == b".";
        if !piece.is_verbatim && !piece.starts_line && is_anchor() {
            self.anchors.insert(piece.column, index);
        }
    }

    /// Returns the indentation of a line that starts with the piece `head`, and whose first token is `index`.
    pub(super) fn continue_line(
        &mut self,
        pieces: &Pieces<'_>,
        roles: &[Role],
        lines: &[Line],
        head: usize,
        index: usize,
    ) -> Indent {
        let (piece, column) = (&pieces[index], pieces[head].column);
        if piece.is_closer()
            && let Some(&opener) = self.open_brackets.last()
        {
            let is_aligned_inside = lines.last().is_some_and(|line| line.indent.anchor > Some(opener));
            let is_below = is_aligned_inside && column == pieces[opener].column;
            return if is_below { Indent::under(opener) } else { lines[opener].indent };
        }
        // The brackets of a call or a list may be on lines of their own, like braces.
        if column <= self.first_column && piece.is_opener() && (roles[index] == Role::Suffix || piece.text == b"{") {
            return self.first_indent;
        }
        self.steps.truncate(self.steps.partition_point(|&(step, _)| step <= column));
        let step = self.steps.last().copied();
        if let Some((_, indent)) = step.filter(|&(step, _)| step == column) {
            return indent;
        }
        let indent = self.aligned(pieces, roles, column, index).unwrap_or_else(|| match step {
            Some((step, indent)) if step > self.first_column => indent.plus(pieces.rescale(column - step)),
            _ => self.first_indent.plus(pieces.rescale(column.saturating_sub(self.first_column)).max(INDENT)),
        });
        self.steps.push((column, indent));
        indent
    }

    /// Returns the indentation of a line that the author aligned with a token above it.
    fn aligned(&self, pieces: &Pieces<'_>, roles: &[Role], column: usize, index: usize) -> Option<Indent> {
        if column <= self.first_column || follows_opener(pieces, index) {
            return None;
        }
        let is_operator_at = |index: usize| is_operator(&pieces[index], roles[index]);
        let operand_at = |column| self.anchors.get(&column).copied().filter(|&anchor| !is_operator_at(anchor));
        if !is_operator_at(index) {
            let exact = operand_at(column).filter(|anchor| Some(anchor) != self.open_brackets.last());
            return exact.or_else(|| self.nearly_aligned(pieces, roles, column)).map(Indent::under);
        }
        // An operator may hang to the left, so that the operands are aligned.
        let hanging = || {
            let operand =
                pieces.get(index + 1).filter(|next| !next.starts_line && needs_space(pieces, roles, index + 1))?;
            let anchor = Some(operand_at(operand.column)?);
            Some(Indent { anchor, offset: -1 - pieces[index].text.len() as isize })
        };
        self.anchors.get(&column).copied().map(Indent::under).or_else(hanging)
    }

    /// Returns the first token inside the innermost bracket, if a line at `column` just misses being aligned with it.
    fn nearly_aligned(&self, pieces: &Pieces<'_>, roles: &[Role], column: usize) -> Option<usize> {
        let opener = *self.open_brackets.last()?;
        let first = pieces.get(opener + 1).filter(|first| !first.starts_line && !first.is_verbatim)?;
        // Arguments that are indented by one level are meant so, however short the function's name is.
        let is_hanging = roles[opener] == Role::Suffix && pieces.rescale(column - self.first_column) <= INDENT;
        (first.column.abs_diff(column) <= 2 && !is_hanging).then_some(opener + 1)
    }
}

fn follows_opener(pieces: &Pieces<'_>, index: usize) -> bool {
    pieces[..index].last().is_some_and(|previous| previous.is_opener())
}
