//! Converts between byte offsets and the protocol's positions, whose columns count UTF-16 code units.

use std::cell::Cell;

use lsp_types::{Position, Range};
use tscript_analysis::File;
use tscript_grammar::LineIndex;
use tscript_grammar::ast::Span;

pub(super) struct Positions<'a> {
    file: &'a File,
    /// The latest result. The next column is counted from there, so that a long line is not counted again and again.
    latest: Cell<(u32, Position)>,
}

impl<'a> Positions<'a> {
    pub(super) fn of(file: &'a File) -> Self {
        Self { file, latest: Cell::default() }
    }

    fn position(&self, offset: u32) -> Position {
        let line = self.file.line(Span { start: offset, end: offset });
        let width = |start, end| self.file.show(Span { start, end }).encode_utf16().count() as u32;
        let column = match self.latest.get() {
            (_, latest) if latest.line + 1 != line => {
                width(self.file.line_span(line).unwrap_or_default().start, offset)
            }
            (from, latest) if from <= offset => latest.character + width(from, offset),
            (from, latest) => latest.character.saturating_sub(width(offset, from)),
        };
        let position = Position::new(line.saturating_sub(1), column);
        self.latest.set((offset, position));
        position
    }

    pub(super) fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// Returns the offset of a position. A position beyond its line or the file stands for the end of that.
    pub(super) fn offset(&self, position: Position) -> u32 {
        let span = self.file.line_span(position.line.saturating_add(1)).unwrap_or_default();
        let line = self.file.show(span);
        let before = before_column(&line, position.character);
        // A line whose text is longer than its bytes is in Windows-1252, which has one byte for each character.
        let is_utf8 = line.len() as u32 == span.end - span.start;
        span.start + if is_utf8 { before.len() } else { before.chars().count() } as u32
    }
}

fn before_column(line: &str, column: u32) -> &str {
    let (line, mut units) = (line.trim_end_matches(['\r', '\n']), 0);
    let beyond = line.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > column as usize
    });
    &line[..beyond.map_or(line.len(), |(at, _)| at)]
}

/// Replaces a range of a document's text.
pub(super) fn replace(text: &mut String, range: Range, new: &str) {
    let lines = LineIndex::new(text.as_bytes());
    let [start, end] = [range.start, range.end].map(|Position { line, character }| {
        let [start, end] = [1, 2].map(|next| lines.line_start(line.saturating_add(next)) as usize);
        start + before_column(text.get(start..end).unwrap_or_default(), character).len()
    });
    text.replace_range(start.min(end)..end.max(start), new);
}
