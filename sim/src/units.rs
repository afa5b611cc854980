//! Lists that are stored as text. A *unit* is one word, field, record or token. Every separator ends a unit, so two in
//! a row enclose an empty unit.
//!
//! Scripts go through a list by index, in any order, and count it on each iteration. A long list therefore gets an
//! index, so that neither has to scan it from the start.

use std::ops::Range;

use crate::long_text::LongText;
use crate::meter::{Exceeded, Meter};
use crate::metered::TextBuf;
use crate::text::{Text, word};

/// The bytes that end a unit.
pub trait Separators: Copy + 'static {
    /// Returns whether a byte is a separator.
    fn contains(self, byte: u8) -> bool;
    /// Returns the separators as a set.
    fn set(self) -> ByteSet;
    /// Returns the high bit of each byte of a word that is a separator.
    fn marks(self, word: u64) -> u64;
}

/// A word in which each byte is 1.
const EACH: u64 = 0x0101_0101_0101_0101;
/// The high bit of each byte of a word.
const HIGH: u64 = 0x80 * EACH;

/// Returns the high bit of each byte of a word that equals `byte`.
#[inline(always)]
fn marks_of(byte: u8, word: u64) -> u64 {
    let differences = word ^ (u64::from(byte) * EACH);
    !(((differences & !HIGH) + !HIGH) | differences) & HIGH
}

/// Separators that are known at compile time, so that searches compile to SIMD instructions.
#[derive(Clone, Copy)]
pub struct Fixed<const A: u8, const B: u8, const C: u8>;

/// The separators of words.
pub const WORDS: Fixed<b' ', b'\t', b'\n'> = Fixed;
/// The separators of fields.
pub const FIELDS: Fixed<b'\t', b'\n', b'\n'> = Fixed;
/// The separators of records.
pub const RECORDS: Fixed<b'\n', b'\n', b'\n'> = Fixed;

impl<const A: u8, const B: u8, const C: u8> Separators for Fixed<A, B, C> {
    #[inline(always)]
    fn contains(self, byte: u8) -> bool {
        (byte == A) | (byte == B) | (byte == C)
    }

    #[inline(always)]
    fn set(self) -> ByteSet {
        const { ByteSet::new(&[A, B, C]) }
    }

    #[inline(always)]
    fn marks(self, word: u64) -> u64 {
        marks_of(A, word) | marks_of(B, word) | marks_of(C, word)
    }
}

/// A set of bytes with constant-time membership tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ByteSet {
    bits: [u64; 4],
    /// The byte that was given first, with which a list is padded to make it longer.
    first: Option<u8>,
    /// Whether `first` was the only byte given.
    is_single: bool,
}

impl ByteSet {
    /// Creates the set of the bytes in a text.
    pub const fn new(bytes: &[u8]) -> ByteSet {
        let (mut bits, mut rest) = ([0; 4], bytes);
        while let [byte, others @ ..] = rest {
            bits[*byte as usize / 64] |= 1 << (*byte % 64);
            rest = others;
        }
        ByteSet { bits, first: bytes.first().copied(), is_single: bytes.len() == 1 }
    }
}

impl Separators for ByteSet {
    #[inline]
    fn contains(self, byte: u8) -> bool {
        self.bits[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    #[inline]
    fn set(self) -> ByteSet {
        self
    }

    #[inline]
    fn marks(self, word: u64) -> u64 {
        match self.first {
            Some(only) if self.is_single => marks_of(only, word),
            _ => u64::from_le_bytes(word.to_le_bytes().map(|byte| u8::from(self.contains(byte)) << 7)),
        }
    }
}

/// Returns a word in which each byte counts the separators up to and including that byte of `bytes`, which has from one
/// to eight. Lists have short units, so a loop over single bytes would spend its time on mispredicted branches.
#[inline(always)]
fn running_counts(bytes: &[u8], separators: impl Separators) -> u64 {
    let present = HIGH >> (8 * (8 - bytes.len()));
    ((separators.marks(word(bytes)) & present) >> 7).wrapping_mul(EACH)
}

/// Returns the last of the [`running_counts`].
#[inline(always)]
fn total(counts: u64) -> usize {
    (counts >> 56) as usize
}

#[inline(always)]
fn count_separators(text: &[u8], separators: impl Separators) -> usize {
    let (words, rest) = text.as_chunks::<8>();
    let mut count = if rest.is_empty() { 0 } else { total(running_counts(rest, separators)) };
    for bytes in words {
        count += total(running_counts(bytes, separators));
    }
    count
}

/// Returns the offset after `count` separators. If the text has too few, the error is the number that are missing.
#[inline(always)]
fn skip(text: &[u8], count: usize, separators: impl Separators) -> Result<usize, usize> {
    if count == 0 {
        return Ok(0);
    }
    let (mut rest, mut left) = (text, count);
    let counts = loop {
        let counts = match rest.first_chunk::<8>() {
            Some(bytes) => running_counts(bytes, separators),
            None if rest.is_empty() => return Err(left),
            None => running_counts(rest, separators),
        };
        if total(counts) >= left {
            break counts;
        }
        left -= total(counts);
        rest = rest.get(8..).ok_or(left)?;
    };
    // The sum sets the high bit of each byte whose count has reached `left`.
    let reached = (counts + (0x80 - left as u64) * EACH) & HIGH;
    Ok(text.len() - rest.len() + reached.trailing_zeros() as usize / 8 + 1)
}

/// Returns the units of a list in order. A final separator does not start another unit.
pub fn split(text: &[u8], separators: impl Separators) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(move |&byte| separators.contains(byte)).map(move |unit| match unit {
        [start @ .., last] if separators.contains(*last) => start,
        _ => unit,
    })
}

/// The bytes for which an index has one entry.
const BLOCK: usize = 128;
/// A shorter text is scanned from its start, which is faster than building an index.
const MIN_INDEXED_BYTES: usize = BLOCK;
/// The most indexes that one text keeps, each for different separators.
const MAX_INDEXES: usize = 4;

/// What is known about the positions of the separators in a text. It covers only the blocks that a read has needed.
pub(crate) struct UnitIndex {
    separators: ByteSet,
    /// The number of separators up to the end of each block.
    totals: Vec<usize>,
    /// The unit that was found last and its offset, from which the next one is quick to find.
    cursor: (usize, usize),
    /// The length of the text when its separators were last counted, and their number.
    counted: (usize, usize),
}

impl UnitIndex {
    pub(crate) fn bytes(&self) -> usize {
        size_of::<UnitIndex>() + self.totals.capacity() * size_of::<usize>()
    }

    /// Works as [`skip`] does from the start of the text.
    #[inline(never)]
    fn seek(&mut self, text: &[u8], unit: usize, separators: impl Separators, meter: &Meter) -> Result<usize, usize> {
        let (known, mut total) = (self.totals.len(), self.totals.last().copied().unwrap_or(0));
        for block in &text.as_chunks::<BLOCK>().0[known..] {
            if total >= unit {
                break;
            }
            total += count_separators(block, separators);
            self.totals.push(total);
        }
        meter.charge_bytes((self.totals.len() - known) * BLOCK);
        meter.charge_memory((self.totals.len() - known) * size_of::<usize>());
        let blocks = self.totals.partition_point(|&total| total < unit);
        let passed = self.totals[..blocks].last().copied().unwrap_or(0);
        Ok(blocks * BLOCK + skip(&text[blocks * BLOCK..], unit - passed, separators)?)
    }
}

/// A text that is read as a list. Each method charges for the bytes that it has to scan.
#[derive(Clone, Copy)]
pub struct List<'a, S> {
    text: &'a [u8],
    /// Where the indexes are kept, if the text is shared.
    long: Option<&'a LongText>,
    separators: S,
    meter: &'a Meter,
}

impl<'a, S: Separators> List<'a, S> {
    /// Reads a text as a list.
    #[inline(always)]
    pub fn new(text: &'a Text, separators: S, meter: &'a Meter) -> Self {
        List::borrowed(text, if let Text::Shared(long) = text { Some(long) } else { None }, separators, meter)
    }

    /// Reads bytes as a list. `long` is the shared text that consists of those bytes, if there is one.
    #[inline(always)]
    pub fn borrowed(text: &'a [u8], long: Option<&'a LongText>, separators: S, meter: &'a Meter) -> Self {
        List { text, long, separators, meter }
    }

    /// Applies `read` to the text's index for these separators. Returns `None` if the text is too short to have one.
    #[inline(always)]
    fn with_index<T>(self, read: impl FnOnce(&mut UnitIndex, &[u8]) -> T) -> Option<T> {
        let text = self.long.filter(|_| self.text.len() >= MIN_INDEXED_BYTES)?;
        Some(self.read_index(text, read))
    }

    #[inline(never)]
    fn read_index<T>(self, text: &LongText, read: impl FnOnce(&mut UnitIndex, &[u8]) -> T) -> T {
        let (indexes, separators) = (&mut *LongText::indexes(text).borrow_mut(), self.separators.set());
        let at = indexes.iter().position(|index| index.separators.bits == separators.bits).unwrap_or_else(|| {
            indexes.truncate(MAX_INDEXES - 1);
            indexes.reserve_exact(1);
            indexes.push(UnitIndex { separators, totals: Vec::new(), cursor: (0, 0), counted: (0, 0) });
            self.meter.charge_memory(2 * size_of::<UnitIndex>());
            indexes.len() - 1
        });
        read(&mut indexes[at], text)
    }

    /// Returns the offset at which a unit starts. If the list is too short, the error is the number of missing
    /// separators.
    #[inline(always)]
    pub fn start(self, unit: usize) -> Result<usize, usize> {
        let indexed = self.with_index(|index, text| {
            let (passed, from) = index.cursor;
            let near = &text[from..text.len().min(from + BLOCK)];
            let offset = match unit.checked_sub(passed).map(|count| skip(near, count, self.separators)) {
                Some(Ok(offset)) => from + offset,
                _ => index.seek(text, unit, self.separators, self.meter)?,
            };
            index.cursor = (unit, offset);
            Ok(offset)
        });
        match indexed {
            Some(start) => start,
            None => skip(self.text, unit, self.separators),
        }
    }

    /// Returns the range of the `count` units that start at offset `from`, without the separator after them.
    #[inline(always)]
    pub fn span(self, from: usize, count: usize) -> Range<usize> {
        let end = skip(&self.text[from..], count, self.separators).map_or(self.text.len(), |next| from + next - 1);
        self.meter.charge_bytes(end - from);
        from..end
    }

    /// Returns the range of a unit, if the list has it.
    #[inline(always)]
    pub fn find(self, unit: usize) -> Option<Range<usize>> {
        Some(self.span(self.start(unit).ok()?, 1))
    }

    /// Counts the units. A final separator does not start another unit.
    #[inline(always)]
    pub fn count(self) -> usize {
        let indexed = self.with_index(|index, text| {
            let (length, count) = index.counted;
            self.meter.charge_bytes(text.len() - length);
            index.counted = (text.len(), count + count_separators(&text[length..], self.separators));
            index.counted.1
        });
        let separators = indexed.unwrap_or_else(|| count_separators(self.text, self.separators));
        separators + usize::from(self.text.last().is_some_and(|&last| !self.separators.contains(last)))
    }

    /// Returns the text with one unit replaced. A list that is too short is padded with its first separator, and stays
    /// unchanged if it has no separators.
    #[inline]
    pub fn replace(self, unit: usize, new: &[u8]) -> Result<TextBuf, Exceeded> {
        let (text, padding) = (self.text, self.separators.set().first);
        let (span, missing, new) = match self.start(unit) {
            Ok(from) => (self.span(from, 1), 0, new),
            Err(missing) if padding.is_some() => (text.len()..text.len(), missing, new),
            Err(_) => (0..0, 0, &[][..]),
        };
        let mut result = TextBuf::new(self.meter);
        result.make_room(text.len() - span.len() + missing + new.len())?;
        result.put(&text[..span.start])?;
        result.repeat(padding.as_slice(), missing)?;
        result.put_all([new, &text[span.end..]])?;
        Ok(result)
    }

    /// Returns the units in order.
    pub fn iter(self) -> impl Iterator<Item = &'a [u8]> {
        self.meter.charge_bytes(self.text.len());
        self.meter.each(split(self.text, self.separators))
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use proptest::prelude::*;

    use super::*;

    fn check(text: &Text, unit: usize, separators: impl Separators) -> Result<(), TestCaseError> {
        let meter = Meter::default();
        let list = List::new(text, separators, &meter);
        let all: Vec<_> = text.split(|&byte| separators.contains(byte)).collect();
        for unit in [unit, unit + 1] {
            prop_assert_eq!(list.find(unit).map(|span| &text[span]), all.get(unit).copied());
            prop_assert_eq!(list.start(unit).err(), (unit + 1).checked_sub(all.len()).filter(|&missing| missing > 0));
        }
        let last_is_empty = all.last().is_some_and(|last| last.is_empty());
        prop_assert_eq!(list.count(), all.len() - usize::from(last_is_empty));
        Ok(())
    }

    proptest! {
        #[test]
        fn short_lists_agree_with_splitting(
            bytes in prop::collection::vec(prop::sample::select(&b"a \t\n\0\x01\x7f\x80\xa0\xff"[..]), 0..30),
            unit in 0..12_usize,
        ) {
            let text = Text::from(bytes);
            check(&text, unit, WORDS)?;
            for separators in [&b""[..], b"\0", b"\xff", b"\0\x80 "] {
                check(&text, unit, ByteSet::new(separators))?;
            }
        }

        #[test]
        fn indexed_reads_agree_with_splitting_while_the_text_grows(
            start in "[ab \t\n]{15,400}",
            reads in prop::collection::vec((0..6_u8, 0..500_usize, "[ab \t\n]{0,30}|a{200}"), 1..30),
        ) {
            let mut text = Text::from(start);
            for (kind, unit, added) in reads {
                match kind {
                    0 | 1 => check(&text, unit, WORDS)?,
                    2 => check(&text, unit, FIELDS)?,
                    _ => check(&text, unit / 4, ByteSet::new(&b"ab\n"[usize::from(kind - 3)..]))?,
                }
                if let Text::Shared(long) = &mut text {
                    Rc::get_mut(long).unwrap().append(added.as_bytes());
                }
            }
        }
    }
}
