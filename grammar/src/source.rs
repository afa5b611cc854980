//! Byte offsets and line numbers.

/// The offsets at which the lines of a source start. A line ends at LF, CRLF or a lone CR.
#[derive(Clone, Debug)]
pub struct LineIndex {
    /// The start of each line after the first.
    starts: Vec<u32>,
    length: u32,
}

impl LineIndex {
    /// Finds the lines of `source`.
    pub fn new(source: &[u8]) -> Self {
        let starts = memchr::memchr2_iter(b'\n', b'\r', source)
            .filter(|&at| !source[at..].starts_with(b"\r\n"))
            .map(|at| offset(at + 1))
            .collect();
        let length = offset(source.len());
        Self { starts, length }
    }

    /// Returns the line, counted from 1, that contains the byte at `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 + 1
    }

    /// Returns the offset at which `line` starts, or the length of the source if there is no such line.
    pub fn line_start(&self, line: u32) -> u32 {
        match (line as usize).checked_sub(2) {
            None => 0,
            Some(index) => self.starts.get(index).copied().unwrap_or(self.length),
        }
    }
}

/// Converts a position to the offset type of a span, saturating at the maximum.
pub(crate) fn offset(position: usize) -> u32 {
    u32::try_from(position).unwrap_or(u32::MAX)
}
