//! The lines of a text file.

pub(super) const LINE_END: &[u8] = b"\r\n";

/// Splits a text into its first line and whatever follows that line's CRLF, LF or CR.
pub(super) fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    (line, rest.strip_prefix(LINE_END).or(rest.get(1..)).unwrap_or_default())
}

/// Returns the lines of a text, without their endings.
pub(super) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (line, rest) = split_line(Some(text).filter(|text| !text.is_empty())?);
        text = rest;
        Some(line)
    })
}
