//! Lists that are stored as text. A unit is one word, field, record or token. Every separator ends a unit, so two in a
//! row enclose an empty unit.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};

use tscript_sim::Text;

use super::ByteSet;

/// The bytes that end a unit.
pub(super) trait Separators: Copy + 'static {
    fn contains(self, byte: u8) -> bool;
    /// Returns the separator with which a list is padded to make it longer.
    fn padding(self) -> Option<u8>;
}

/// Separators that are known at compile time, so that searches compile to SIMD instructions.
#[derive(Clone, Copy)]
pub(super) struct Fixed<const A: u8, const B: u8, const C: u8>;

pub(super) const WORDS: Fixed<b' ', b'\t', b'\n'> = Fixed;
pub(super) const FIELDS: Fixed<b'\t', b'\n', b'\n'> = Fixed;
pub(super) const RECORDS: Fixed<b'\n', b'\n', b'\n'> = Fixed;

impl<const A: u8, const B: u8, const C: u8> Separators for Fixed<A, B, C> {
    #[inline(always)]
    fn contains(self, byte: u8) -> bool {
        (byte == A) | (byte == B) | (byte == C)
    }

    fn padding(self) -> Option<u8> {
        Some(A)
    }
}

impl Separators for ByteSet {
    #[inline]
    fn contains(self, byte: u8) -> bool {
        self.has(byte)
    }

    fn padding(self) -> Option<u8> {
        self.first
    }
}

const BLOCK: usize = 16;

#[inline(always)]
fn count_in_block(block: &[u8; BLOCK], separators: impl Separators) -> usize {
    let found = block.iter().map(|&byte| u8::from(separators.contains(byte)));
    usize::from(found.sum::<u8>())
}

/// Returns the offset at which unit `index` starts. If the list is too short, the error is the number of missing
/// separators.
#[inline]
pub(super) fn start(text: &[u8], index: usize, separators: impl Separators) -> Result<usize, usize> {
    let (mut offset, mut left) = (0, index);
    if left == 0 {
        return Ok(0);
    }
    while let Some(block) = text[offset..].first_chunk() {
        let found = count_in_block(block, separators);
        if found >= left {
            break;
        }
        offset += BLOCK;
        left -= found;
    }
    for (step, &byte) in text[offset..].iter().enumerate() {
        left -= usize::from(separators.contains(byte));
        if left == 0 {
            return Ok(offset + step + 1);
        }
    }
    Err(left)
}

/// Returns the range of the `count` units that start at offset `from`, without the separator after them.
#[inline]
pub(super) fn span(text: &[u8], from: usize, count: usize, separators: impl Separators) -> Range<usize> {
    from..start(&text[from..], count, separators).map_or(text.len(), |next| from + next - 1)
}

#[inline]
pub(super) fn find(text: &[u8], index: usize, separators: impl Separators) -> Option<Range<usize>> {
    Some(span(text, start(text, index, separators).ok()?, 1, separators))
}

/// Returns the range of unit `index` and 0. If the list is too short, returns an empty range at its end and the number
/// of missing separators.
pub(super) fn find_or_end(text: &[u8], index: usize, separators: impl Separators) -> (Range<usize>, usize) {
    match start(text, index, separators) {
        Ok(from) => (span(text, from, 1, separators), 0),
        Err(missing) => (text.len()..text.len(), missing),
    }
}

/// Returns the text with `unit` at the position that [`find_or_end`] returned, padded with any missing separators.
pub(super) fn splice(text: &[u8], (span, missing): (Range<usize>, usize), padding: u8, unit: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(text.len() - span.len() + missing + unit.len());
    result.extend_from_slice(&text[..span.start]);
    result.resize(span.start + missing, padding);
    result.extend_from_slice(unit);
    result.extend_from_slice(&text[span.end..]);
    result
}

/// Counts the units of a list. A final separator does not start another unit.
pub(super) fn count(text: &[u8], separators: impl Separators) -> usize {
    let (blocks, rest) = text.as_chunks();
    let in_blocks: usize = blocks.iter().map(|block| count_in_block(block, separators)).sum();
    let in_rest = rest.iter().filter(|&&byte| separators.contains(byte)).count();
    in_blocks + in_rest + usize::from(text.last().is_some_and(|&last| !separators.contains(last)))
}

pub(crate) fn word(text: &[u8], index: usize) -> &[u8] {
    &text[find_or_end(text, index, WORDS).0]
}

pub(crate) fn with_word(text: &[u8], index: usize, new: &[u8]) -> Vec<u8> {
    splice(text, find_or_end(text, index, WORDS), b' ', new)
}

pub(in crate::library) fn word_count(text: &[u8]) -> usize {
    count(text, WORDS)
}

pub(in crate::library) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| WORDS.contains(byte)).take(word_count(text))
}

/// A cache of the length of the last list that was read, and of the last position in it. Scripts iterate over a list by
/// index and count it on each iteration, which would otherwise take quadratic time.
#[derive(Default)]
pub(super) struct PositionCache(RefCell<CacheEntry>);

#[derive(Default)]
struct CacheEntry {
    /// The cached text. While this reference exists, the text cannot be appended to in place and its address cannot be
    /// reused.
    text: Weak<Vec<u8>>,
    count: Option<usize>,
    index: usize,
    offset: usize,
}

impl CacheEntry {
    fn is_for(&self, text: &Rc<Vec<u8>>) -> bool {
        self.text.as_ptr() == Rc::as_ptr(text)
    }

    fn switch_to(&mut self, text: &Rc<Vec<u8>>) {
        if !self.is_for(text) {
            *self = CacheEntry { text: Rc::downgrade(text), ..CacheEntry::default() };
        }
    }
}

impl PositionCache {
    /// The minimum length of a cached text. Shorter texts are searched from the start, so that they do not evict the
    /// list of an outer loop.
    const MIN_LENGTH: usize = 64;
    /// Caching a text forces the next append to copy it, so a position is cached only if it skips at least
    /// `len / MIN_SKIP_DIVISOR` bytes.
    const MIN_SKIP_DIVISOR: usize = 64;

    #[inline]
    fn cacheable(text: &Text) -> Option<&Rc<Vec<u8>>> {
        match text {
            Text::Shared(bytes) if bytes.len() >= PositionCache::MIN_LENGTH => Some(bytes),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn find(&self, text: &Text, index: usize, separators: impl Separators) -> Option<Range<usize>> {
        let Some(text) = PositionCache::cacheable(text) else {
            return find(text, index, separators);
        };
        let entry = &mut *self.0.borrow_mut();
        let (passed, from) = match entry.is_for(text) && entry.index <= index {
            true => (entry.index, entry.offset),
            false => (0, 0),
        };
        let offset = from + start(&text[from..], index - passed, separators).ok()?;
        if offset >= text.len() / PositionCache::MIN_SKIP_DIVISOR {
            entry.switch_to(text);
            (entry.index, entry.offset) = (index, offset);
        }
        Some(span(text, offset, 1, separators))
    }

    #[inline]
    pub(super) fn count(&self, text: &Text, separators: impl Separators) -> usize {
        let Some(text) = PositionCache::cacheable(text) else {
            return count(text, separators);
        };
        let entry = &mut *self.0.borrow_mut();
        entry.switch_to(text);
        *entry.count.get_or_insert_with(|| count(text, separators))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn cached_lookups_agree_with_splitting(
            lists in prop::array::uniform2("[ab \t\n]{0,200}"),
            reads in prop::collection::vec((0..2_usize, 0..130_usize), 1..40),
        ) {
            let lists = lists.map(Text::from);
            let cache = PositionCache::default();
            for (which, index) in reads {
                let list = &lists[which];
                let all: Vec<_> = list.split(u8::is_ascii_whitespace).collect();
                let found = cache.find(list, index, WORDS).map(|span| &list[span]);
                prop_assert_eq!(found, all.get(index).copied());
                let last_is_empty = all.last().is_some_and(|last| last.is_empty());
                prop_assert_eq!(cache.count(list, WORDS), all.len() - usize::from(last_is_empty));
            }
        }
    }
}
