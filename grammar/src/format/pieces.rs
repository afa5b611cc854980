//! The tokens and comments of a script, with the places that the author gave them.

use std::ops::Deref;

use super::INDENT;
use crate::{TokenKind, tokens};

/// The comments between which the engine's `save()` rewrites a file.
const OBJECT_WRITE: [&[u8]; 2] = [b"//--- OBJECT WRITE BEGIN ---", b"//--- OBJECT WRITE END ---"];

/// The other indentation that scripts commonly have.
const WIDE_INDENT: usize = 4;

/// A token or a comment.
pub(super) struct Piece<'s> {
    pub(super) kind: TokenKind,
    pub(super) text: &'s [u8],
    /// The white space before the piece.
    pub(super) gap: &'s [u8],
    start: u32,
    /// A number that is the same for the pieces of one line.
    pub(super) line: u32,
    pub(super) column: usize,
    /// The column after the piece, which for a comment of several lines is on the last line.
    pub(super) end_column: usize,
    pub(super) starts_line: bool,
    /// Whether `gap` is in a part of the script that is not formatted.
    pub(super) is_verbatim: bool,
    /// Whether a comment silences a lint on the piece's line, which must then stay one line.
    pub(super) is_silenced: bool,
}

impl Piece<'_> {
    pub(super) fn is_comment(&self) -> bool {
        matches!(self.kind, TokenKind::Comment | TokenKind::DocComment)
    }

    pub(super) fn has_several_lines(&self) -> bool {
        self.is_comment() && has_line_end(self.text)
    }

    pub(super) fn is_opener(&self) -> bool {
        matches!(self.text, b"(" | b"[" | b"{")
    }

    pub(super) fn is_closer(&self) -> bool {
        matches!(self.text, b")" | b"]" | b"}")
    }

    /// Returns what a comment says to tscript, such as `fmt off`.
    fn directive(&self) -> Option<&[u8]> {
        let words = self.text.strip_prefix(b"//").or_else(|| self.text.strip_prefix(b"/*")?.strip_suffix(b"*/"))?;
        Some(words.trim_ascii().strip_prefix(b"tscript:")?.trim_ascii())
    }

    /// Whether the piece keeps the white space at the start of its line. The later lines of a comment cannot move with
    /// the first, and the engine recognizes its markers only at the margin.
    pub(super) fn keeps_indentation(&self) -> bool {
        self.has_several_lines() || OBJECT_WRITE.contains(&self.text.trim_ascii_end())
    }
}

pub(super) struct Pieces<'s> {
    list: Vec<Piece<'s>>,
    /// The white space at the end of the script.
    pub(super) last_gap: &'s [u8],
    /// Whether a part that is not formatted reaches the end of the script.
    pub(super) ends_verbatim: bool,
    /// The width of a level of the author's indentation.
    level_width: usize,
}

impl<'s> Deref for Pieces<'s> {
    type Target = [Piece<'s>];

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl<'s> Pieces<'s> {
    pub(super) fn new(source: &'s [u8]) -> Self {
        let (mut list, mut end, mut line, mut region) = (Vec::new(), 0, 0, None);
        for token in tokens(source) {
            let (kind, text, start) = (token.kind, token.text(source), token.span.start);
            let gap = &source[end..start as usize];
            let (starts_line, is_verbatim) = (end == 0 || has_line_end(gap), region.is_some());
            line += u32::from(starts_line);
            let (column, end_column, is_silenced) = (0, 0, false);
            let piece =
                Piece { kind, text, gap, start, line, column, end_column, starts_line, is_verbatim, is_silenced };
            line += u32::from(piece.has_several_lines());
            region = match (region, Region::delimited_by(&piece)) {
                (None, Some((starting, Edge::Start))) => Some(starting),
                (Some(open), Some((ending, Edge::End))) if open == ending => None,
                _ => region,
            };
            end = token.span.end as usize;
            list.push(piece);
        }
        mark_silenced_lines(&mut list);
        let level_width = level_width(&list);
        let mut pieces = Self { list, last_gap: &source[end..], ends_verbatim: region.is_some(), level_width };
        let is_utf8 = str::from_utf8(source).is_ok();
        // A tab is as wide as a level, unless more lines up at another width. Of equal widths, the last one wins.
        let others: &[usize] = if source.contains(&b'\t') { &[8, INDENT, WIDE_INDENT] } else { &[] };
        let tab = others.iter().chain([&level_width]).max_by_key(|&&tab| {
            pieces.measure(tab, is_utf8);
            pieces.count_aligned()
        });
        pieces.measure(tab.copied().unwrap_or(level_width), is_utf8);
        pieces
    }

    /// Counts the lines that start where the line above does, and likewise the pieces after padding.
    fn count_aligned(&self) -> usize {
        let formatted = || self.iter().filter(|piece| !piece.is_verbatim);
        let starts = formatted().filter(|piece| piece.starts_line).map(|piece| piece.column);
        let is_padded = |piece: &Piece<'_>| !piece.starts_line && !matches!(piece.gap, b"" | b" ");
        let stops = formatted().filter(|piece| is_padded(piece)).map(|piece| piece.column);
        let columns: Vec<_> = starts.chain(stops).collect();
        columns.windows(2).filter(|pair| pair[0] == pair[1]).count()
    }

    fn measure(&mut self, tab: usize, is_utf8: bool) {
        let advance = |column: usize, byte: &u8| match byte {
            b'\n' | b'\r' => 0,
            b'\t' => (column / tab + 1) * tab,
            0x80..0xC0 if is_utf8 => column,
            _ => column + 1,
        };
        let mut column = 0;
        for piece in &mut self.list {
            piece.column = piece.gap.iter().fold(column, advance);
            piece.end_column = piece.text.iter().fold(piece.column, advance);
            column = piece.end_column;
        }
    }

    /// Returns the index of the piece that contains the byte at `offset`.
    pub(super) fn index_at(&self, offset: u32) -> usize {
        self.list.partition_point(|piece| piece.start <= offset).saturating_sub(1)
    }

    /// Returns the width of the white space before a piece that is not the first of its line.
    pub(super) fn gap_width(&self, index: usize) -> usize {
        self[index].column.saturating_sub(self[..index].last().map_or(0, |previous| previous.end_column))
    }

    pub(super) fn is_padded(&self, index: usize) -> bool {
        self.gap_width(index) > 1
    }

    /// Converts a width that is a whole number of the author's levels to as many of the formatter's.
    pub(super) fn rescale(&self, width: usize) -> usize {
        if width.is_multiple_of(self.level_width) { width / self.level_width * INDENT } else { width }
    }
}

/// A kind of region that is not formatted.
#[derive(Clone, Copy, PartialEq)]
enum Region {
    TurnedOff,
    Saved,
}

enum Edge {
    Start,
    End,
}

impl Region {
    fn delimited_by(piece: &Piece<'_>) -> Option<(Self, Edge)> {
        match (piece.directive(), piece.text.trim_ascii_end()) {
            (Some(b"fmt off"), _) => Some((Self::TurnedOff, Edge::Start)),
            (Some(b"fmt on"), _) => Some((Self::TurnedOff, Edge::End)),
            (_, text) if text == OBJECT_WRITE[0] => Some((Self::Saved, Edge::Start)),
            (_, text) if text == OBJECT_WRITE[1] => Some((Self::Saved, Edge::End)),
            _ => None,
        }
    }
}

/// Marks the lines that an `allow` comment covers: its own, or the next line of code if it stands alone.
fn mark_silenced_lines(pieces: &mut [Piece<'_>]) {
    let mut is_silenced = false;
    for line in pieces.chunk_by_mut(|a, b| a.line == b.line) {
        is_silenced |= line.iter().filter_map(Piece::directive).any(|words| words.starts_with(b"allow("));
        line.iter_mut().for_each(|piece| piece.is_silenced = is_silenced);
        is_silenced &= line.iter().all(Piece::is_comment);
    }
}

/// Infers the width of a level from the statements that are indented with spaces. Tabs alone mean wide levels.
fn level_width(pieces: &[Piece<'_>]) -> usize {
    let (mut narrow, mut wide, mut has_tabs) = (0, 0, false);
    for (previous, piece) in pieces.iter().zip(pieces.iter().skip(1)) {
        if !piece.starts_line || piece.is_verbatim || piece.is_comment() {
            continue;
        }
        let indentation = last_line(piece.gap);
        if indentation.contains(&b'\t') {
            has_tabs = true;
        } else if matches!(previous.text, b";" | b"{" | b"}") && !indentation.is_empty() {
            narrow += usize::from(indentation.len().is_multiple_of(INDENT));
            wide += usize::from(indentation.len().is_multiple_of(WIDE_INDENT));
        }
    }
    if wide > narrow || narrow == 0 && has_tabs { WIDE_INDENT } else { INDENT }
}

fn has_line_end(text: &[u8]) -> bool {
    text.iter().any(|byte| matches!(byte, b'\n' | b'\r'))
}

/// Returns what follows the last line end in `text`.
pub(super) fn last_line(text: &[u8]) -> &[u8] {
    &text[memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1)..]
}

/// Returns the line ends in `text`: each LF, CRLF or lone CR.
pub(super) fn line_ends(text: &[u8]) -> impl Iterator<Item = &'static [u8]> {
    (0..text.len()).filter_map(|at| match text.split_at(at) {
        (_, [b'\r', b'\n', ..]) => Some(&b"\r\n"[..]),
        (_, [b'\r', ..]) => Some(b"\r"),
        (before, [b'\n', ..]) if !before.ends_with(b"\r") => Some(b"\n"),
        _ => None,
    })
}
