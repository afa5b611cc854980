//! Byte strings that are cheap to clone: short ones are stored inline, and longer ones are reference-counted.

use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use crate::long_text::LongText;

/// Text that fits inside a value. The bytes past its length are zero.
///
/// A processor stalls on a load that spans several recent stores. The fast paths therefore load and store the bytes
/// only in three *pieces* of 2, 4 and 8 bytes, which are also where a value keeps the parts of a number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Short {
    len: u8,
    bytes: [u8; Short::CAPACITY],
}

impl Short {
    /// The maximum length in bytes.
    pub const CAPACITY: usize = 14;
    /// The empty string.
    pub const EMPTY: Short = Short { len: 0, bytes: [0; Short::CAPACITY] };

    /// Creates short text, or returns `None` if the text is too long.
    #[inline(always)]
    pub fn new(text: &[u8]) -> Option<Short> {
        let (head, tail) = match text.len() {
            ..=6 => (word(text), 0),
            7..=Short::CAPACITY => (word(&text[..6]), word(&text[6..])),
            _ => return None,
        };
        Some(Short::of_pieces(text.len() as u8, (head as u16, (head >> 16) as u32, tail)))
    }

    #[inline(always)]
    fn of_pieces(len: u8, (first, second, third): (u16, u32, u64)) -> Short {
        let mut bytes = [0; Short::CAPACITY];
        bytes[..2].copy_from_slice(&first.to_le_bytes());
        bytes[2..6].copy_from_slice(&second.to_le_bytes());
        bytes[6..].copy_from_slice(&third.to_le_bytes());
        Short { len, bytes }
    }

    #[inline(always)]
    fn pieces(&self) -> (u16, u32, u64) {
        let [a, b, c, d, e, f, rest @ ..] = &self.bytes;
        (u16::from_le_bytes([*a, *b]), u32::from_le_bytes([*c, *d, *e, *f]), u64::from_le_bytes(*rest))
    }

    /// Returns the first six bytes and the other eight.
    #[inline(always)]
    pub(crate) fn halves(&self) -> (u64, u64) {
        let (first, second, third) = self.pieces();
        (u64::from(first) | u64::from(second) << 16, third)
    }

    /// Returns the text and the zeros after it, unless there are none.
    #[inline(always)]
    pub fn padded(&self) -> Option<&[u8; Short::CAPACITY]> {
        (usize::from(self.len) < Short::CAPACITY).then_some(&self.bytes)
    }

    /// Copies the text piece by piece.
    #[inline(always)]
    pub fn copied(&self) -> Short {
        Short::of_pieces(self.len, self.pieces())
    }

    /// Compares as `$=` does, ignoring ASCII case.
    #[inline(always)]
    pub fn eq_ignore_case(&self, other: &Short) -> bool {
        const CASE_BITS: u64 = 0x2020_2020_2020_2020;
        let ((a, b), (c, d)) = (self.halves(), other.halves());
        let differing = (a ^ c) | (b ^ d);
        self.len == other.len
            && differing & !CASE_BITS == 0
            && (differing == 0 || (fold(a), fold(b)) == (fold(c), fold(d)))
    }
}

/// Short text packed into one integer, so that concatenation takes a shift instead of a copy through memory.
#[derive(Clone, Copy, Default)]
pub struct Packed {
    bits: u128,
    len: usize,
}

impl Packed {
    /// Formats a number below 100,000,000.
    #[inline]
    pub(crate) fn digits(mut number: u32) -> Packed {
        let (mut bits, mut len) = (0u64, 0);
        loop {
            (bits, len) = (bits << 8 | u64::from(b'0' + (number % 10) as u8), len + 1);
            number /= 10;
            if number == 0 {
                return Packed { bits: bits.into(), len };
            }
        }
    }

    /// Concatenates two texts, if the result is still short.
    #[inline(always)]
    pub fn join(self, next: Packed) -> Option<Packed> {
        let len = self.len + next.len;
        (len <= Short::CAPACITY).then(|| Packed { bits: self.bits | next.bits << (8 * self.len), len })
    }

    /// Returns the bytes in lower case.
    #[inline(always)]
    pub(crate) fn folded(self) -> u128 {
        u128::from(fold((self.bits >> 64) as u64)) << 64 | u128::from(fold(self.bits as u64))
    }

    /// Appends the text.
    #[inline(always)]
    pub fn write(self, out: &mut Vec<u8>) {
        let end = out.len() + self.len;
        out.extend_from_slice(&self.bits.to_le_bytes());
        out.truncate(end);
    }
}

impl From<&Short> for Packed {
    #[inline(always)]
    fn from(short: &Short) -> Packed {
        let (head, tail) = short.halves();
        Packed { bits: u128::from(tail) << 48 | u128::from(head), len: short.len.into() }
    }
}

impl From<Packed> for Short {
    #[inline(always)]
    fn from(packed: Packed) -> Short {
        Short::of_pieces(packed.len as u8, (packed.bits as u16, (packed.bits >> 16) as u32, (packed.bits >> 48) as u64))
    }
}

impl Deref for Short {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len).min(Short::CAPACITY)]
    }
}

impl fmt::Debug for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.escape_ascii())
    }
}

/// Loads up to eight bytes as a little-endian word. Overlapping loads are faster than a call to `memcpy`.
#[inline(always)]
pub(crate) fn word(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    if let Some(all) = bytes.first_chunk() {
        u64::from_le_bytes(*all)
    } else if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_le_bytes(*low)) | u64::from(u32::from_le_bytes(*high)) << (8 * (len - 4))
    } else if len > 0 {
        let at = |index: usize| u64::from(bytes[index]) << (8 * index);
        at(0) | at(len / 2) | at(len - 1)
    } else {
        0
    }
}

/// Converts the ASCII capitals among eight bytes to lower case.
#[inline(always)]
pub(crate) fn fold(word: u64) -> u64 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let ascii = word & (0x7f * EACH);
    let from_a = ascii + (0x80 - b'A' as u64) * EACH;
    let past_z = ascii + (0x7f - b'Z' as u64) * EACH;
    word | (from_a & !past_z & !word & (0x80 * EACH)) >> 2
}

/// An immutable string of bytes.
#[derive(Clone)]
pub enum Text {
    /// Text that is stored inline.
    Short(Short),
    /// Text that is longer than [`Short::CAPACITY`].
    Shared(Rc<LongText>),
}

impl Text {
    /// Returns a range of the text. The whole text is shared instead of copied.
    #[inline(always)]
    pub fn part(&self, range: std::ops::Range<usize>) -> Text {
        if range.len() == self.len() { self.clone() } else { self[range].into() }
    }

    /// Returns the heap memory that the text points to, divided by the number of references to it.
    pub fn heap_bytes(&self) -> usize {
        match self {
            Text::Short(_) => 0,
            Text::Shared(bytes) => bytes.heap_bytes(),
        }
    }
}

impl Default for Text {
    fn default() -> Text {
        Text::Short(Short::EMPTY)
    }
}

impl Deref for Text {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Text::Short(short) => short,
            Text::Shared(bytes) => bytes,
        }
    }
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl From<&[u8]> for Text {
    #[inline]
    fn from(bytes: &[u8]) -> Text {
        Short::new(bytes).map_or_else(|| Text::Shared(LongText::new(bytes.to_vec())), Text::Short)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text::from(text.as_bytes())
    }
}

impl From<Vec<u8>> for Text {
    #[inline]
    fn from(bytes: Vec<u8>) -> Text {
        Short::new(&bytes).map_or_else(|| Text::Shared(LongText::new(bytes)), Text::Short)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        Text::from(text.into_bytes())
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        **self == **other
    }
}

impl Eq for Text {}

impl std::hash::Hash for Text {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl std::borrow::Borrow<[u8]> for Text {
    fn borrow(&self) -> &[u8] {
        self
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.escape_ascii())
    }
}
