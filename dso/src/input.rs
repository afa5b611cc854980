//! Reads the numbers and lists that a file is made of. Every number is a little-endian `u32`, and each list starts with
//! its count.

use super::code::Bytes;
use super::error::{Fault, Read};

/// The escape byte in the code. A word is stored as one byte, or as this byte followed by four bytes.
const WIDE: u8 = 0xFF;

/// The unread rest of a file. A method's `part` names the section, for the error if the file ends there.
pub(super) struct Input<'b>(pub(super) &'b [u8]);

impl<'b> Input<'b> {
    fn chunks<const N: usize>(&mut self, count: usize, part: &'static str) -> Read<&'b [[u8; N]]> {
        let taken = self.0.split_off(..count.saturating_mul(N));
        Ok(taken.ok_or(Fault::Truncated(part))?.as_chunks().0)
    }

    pub(super) fn number(&mut self, part: &'static str) -> Read<u32> {
        Ok(u32::from_le_bytes(self.chunks(1, part)?[0]))
    }

    pub(super) fn count(&mut self, part: &'static str) -> Read<usize> {
        Ok(self.number(part)? as usize)
    }

    pub(super) fn counted<const N: usize>(&mut self, part: &'static str) -> Read<&'b [[u8; N]]> {
        let count = self.count(part)?;
        self.chunks(count, part)
    }

    pub(super) fn strings(&mut self, key: &[u8]) -> Read<Bytes<'b>> {
        let stored = self.counted::<1>("strings")?.as_flattened();
        Ok(match key {
            [] => stored.into(),
            _ => stored.iter().zip(key.iter().cycle()).map(|(byte, mask)| byte ^ mask).collect(),
        })
    }

    /// Reads a string that starts with its length as one byte.
    pub(super) fn short_string(&mut self, part: &'static str) -> Read<&'b [u8]> {
        let [length] = self.chunks(1, part)?[0];
        Ok(self.chunks::<1>(length.into(), part)?.as_flattened())
    }

    pub(super) fn word(&mut self) -> Read<u32> {
        match self.chunks(1, "code")?[0] {
            [WIDE] => self.number("code"),
            [byte] => Ok(byte.into()),
        }
    }
}
