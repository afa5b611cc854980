//! Byte offsets and line numbers.

/// Where the lines of a source start. A line ends at LF, CRLF or a lone CR.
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

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 + 1
    }

    /// The offset at which `line` starts; past the last line, the length of the source.
    pub fn line_start(&self, line: u32) -> u32 {
        match (line as usize).checked_sub(2) {
            None => 0,
            Some(index) => self.starts.get(index).copied().unwrap_or(self.length),
        }
    }
}

/// A position as a span holds it.
pub(crate) fn offset(position: usize) -> u32 {
    u32::try_from(position).unwrap_or(u32::MAX)
}
