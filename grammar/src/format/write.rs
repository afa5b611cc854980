//! Writes the pieces with their new white space, and with the line ends that the author gave them.

use super::lines::Line;
use super::pieces::{Pieces, last_line, line_ends};

pub(super) fn write(pieces: &Pieces<'_>, lines: &[Line], spaces: &[usize]) -> Vec<u8> {
    let all = pieces.iter().flat_map(|piece| [piece.gap, piece.text]).chain([pieces.last_gap]);
    let mut out = Output { text: Vec::new(), line_end: all.flat_map(line_ends).next().unwrap_or(b"\n") };
    for ((piece, line), &spaces) in pieces.iter().zip(lines).zip(spaces) {
        if piece.is_verbatim {
            out.text.extend(piece.gap);
        } else {
            if line.starts_here {
                out.end_line(piece.gap);
            }
            match piece.starts_line && piece.keeps_indentation() {
                true => out.text.extend(last_line(piece.gap)),
                false => out.text.extend(std::iter::repeat_n(b' ', spaces)),
            }
        }
        out.text.extend(piece.text);
    }
    match pieces.ends_verbatim {
        true => out.text.extend(pieces.last_gap),
        false => out.end_line(pieces.last_gap),
    }
    out.text
}

struct Output {
    text: Vec<u8>,
    /// The latest line end, which a new line gets too.
    line_end: &'static [u8],
}

impl Output {
    /// Writes the line ends that are in `gap`, or a new one if it has none.
    fn end_line(&mut self, gap: &[u8]) {
        let length = self.text.len();
        for line_end in line_ends(gap) {
            // Without a space between them, a CR and an LF would become one line end.
            if line_end == b"\n" && self.text.ends_with(b"\r") {
                self.text.push(b' ');
            }
            self.text.extend(line_end);
            self.line_end = line_end;
        }
        if length > 0 && self.text.len() == length {
            self.text.extend(self.line_end);
        }
    }
}
