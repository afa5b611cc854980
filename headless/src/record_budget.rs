//! Bounds the records that a boot keeps for its report, and counts them as memory.

use tscript::{Meter, Reservation};

/// The most file runs, distinct warnings or natives that are recorded. A game may run for weeks.
pub(crate) const MAX_ENTRIES: usize = 20_000;
/// The most characters that are recorded of a message, a path or a name.
pub(crate) const MAX_TEXT_CHARS: usize = 1000;
/// The most bytes of one table of records.
const MAX_BYTES: usize = 16 << 20;
/// A record exists three times when the report is written: in its table, in the report and in the rendered text.
const COPIES: usize = 3;
/// The memory of a string in addition to its text.
const STRING_BYTES: usize = 56;

/// The bytes that one table of records has used.
pub(crate) struct RecordBudget {
    meter: Meter,
    used: usize,
    reservation: Option<Reservation>,
}

impl RecordBudget {
    pub(crate) fn new(meter: Meter) -> Self {
        Self { meter, used: 0, reservation: None }
    }

    /// Pays for a record of `bytes` and of these texts. Returns false if the record must be left out.
    pub(crate) fn admit<'t>(&mut self, bytes: usize, texts: impl IntoIterator<Item = &'t str>) -> bool {
        let used = self.used + bytes + texts.into_iter().map(|text| STRING_BYTES + escaped_len(text)).sum::<usize>();
        let is_paid =
            used <= MAX_BYTES && crate::paid::reserve(&self.meter, &mut self.reservation, COPIES * used).is_ok();
        if is_paid {
            self.used = used;
        }
        is_paid
    }
}

/// Returns the most bytes that a text takes in any form of the report.
pub(crate) fn escaped_len(text: &str) -> usize {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && !b"\"'&<>\\".contains(&byte);
    text.bytes().map(|byte| if is_plain(byte) { 1 } else { 6 }).sum()
}

/// Returns at most `max_chars` characters of a text, followed by an ellipsis if there are more.
pub(crate) fn shortened(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Returns the first [`MAX_TEXT_CHARS`] characters of some bytes as [`shortened`] does, without decoding the rest.
pub(crate) fn shortened_bytes(bytes: &[u8]) -> String {
    shortened(&tscript_grammar::lossy_text(&bytes[..bytes.len().min(4 * MAX_TEXT_CHARS + 4)]), MAX_TEXT_CHARS)
}
