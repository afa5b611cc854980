//! Lists kept as text. Every separator ends one unit, so two in a row enclose an empty one.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};

use tscript_sim::Text;

use super::ByteSet;

/// The bytes that end a unit.
pub(super) trait Separators: Copy + 'static {
    fn contains(self, byte: u8) -> bool;
    /// The one with which a list is made longer.
    fn padding(self) -> Option<u8>;
}

/// Separators known at compile time, for which the searches become vector instructions.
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
fn in_block(block: &[u8; BLOCK], separators: impl Separators) -> usize {
    let found = block.iter().map(|&byte| u8::from(separators.contains(byte)));
    usize::from(found.sum::<u8>())
}

/// The offset at which unit `index` starts, or else how many separators are lacking.
#[inline]
pub(super) fn start(text: &[u8], index: usize, separators: impl Separators) -> Result<usize, usize> {
    let (mut offset, mut left) = (0, index);
    if left == 0 {
        return Ok(0);
    }
    while let Some(block) = text[offset..].first_chunk() {
        let found = in_block(block, separators);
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

/// Where `count` units lie that begin at offset `from`, without the separator after them.
#[inline]
pub(super) fn span(text: &[u8], from: usize, count: usize, separators: impl Separators) -> Range<usize> {
    from..start(&text[from..], count, separators).map_or(text.len(), |next| from + next - 1)
}

#[inline]
pub(super) fn find(text: &[u8], index: usize, separators: impl Separators) -> Option<Range<usize>> {
    Some(span(text, start(text, index, separators).ok()?, 1, separators))
}

/// Where unit `index` lies, or else the end of the text and how many separators are lacking.
pub(super) fn room(text: &[u8], index: usize, separators: impl Separators) -> (Range<usize>, usize) {
    match start(text, index, separators) {
        Ok(from) => (span(text, from, 1, separators), 0),
        Err(lacking) => (text.len()..text.len(), lacking),
    }
}

/// The text with `unit` in the [`room`] that was found for it.
pub(super) fn filled(text: &[u8], (span, lacking): (Range<usize>, usize), padding: u8, unit: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(text.len() - span.len() + lacking + unit.len());
    result.extend_from_slice(&text[..span.start]);
    result.resize(span.start + lacking, padding);
    result.extend_from_slice(unit);
    result.extend_from_slice(&text[span.end..]);
    result
}

/// A final separator does not start another unit.
pub(super) fn count(text: &[u8], separators: impl Separators) -> usize {
    let (blocks, rest) = text.as_chunks();
    let in_blocks: usize = blocks.iter().map(|block| in_block(block, separators)).sum();
    let in_rest = rest.iter().filter(|&&byte| separators.contains(byte)).count();
    in_blocks + in_rest + usize::from(text.last().is_some_and(|&last| !separators.contains(last)))
}

pub(crate) fn word(text: &[u8], index: usize) -> &[u8] {
    &text[room(text, index, WORDS).0]
}

pub(crate) fn with_word(text: &[u8], index: usize, new: &[u8]) -> Vec<u8> {
    filled(text, room(text, index, WORDS), b' ', new)
}

pub(in crate::library) fn word_count(text: &[u8]) -> usize {
    count(text, WORDS)
}

pub(in crate::library) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| WORDS.contains(byte)).take(word_count(text))
}

/// What is known of the list that was read last. Scripts walk a list by index, counting it at
/// each turn, which would otherwise take quadratic time.
#[derive(Default)]
pub(super) struct Bookmark(RefCell<Known>);

#[derive(Default)]
struct Known {
    /// While this is held, the text cannot be appended to in place nor its address be reused.
    text: Weak<Vec<u8>>,
    count: Option<usize>,
    index: usize,
    offset: usize,
}

impl Known {
    fn is_about(&self, text: &Rc<Vec<u8>>) -> bool {
        self.text.as_ptr() == Rc::as_ptr(text)
    }

    fn turn_to(&mut self, text: &Rc<Vec<u8>>) {
        if !self.is_about(text) {
            *self = Known { text: Rc::downgrade(text), ..Known::default() };
        }
    }
}

impl Bookmark {
    /// Shorter texts are searched afresh, and so do not displace the list of an outer loop.
    const SHORTEST: usize = 64;
    /// A bookmark costs the next append a copy, so it must have saved reading this share.
    const SHARE: usize = 64;

    #[inline]
    fn long(text: &Text) -> Option<&Rc<Vec<u8>>> {
        match text {
            Text::Shared(bytes) if bytes.len() >= Bookmark::SHORTEST => Some(bytes),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn find(&self, text: &Text, index: usize, separators: impl Separators) -> Option<Range<usize>> {
        let Some(text) = Bookmark::long(text) else {
            return find(text, index, separators);
        };
        let known = &mut *self.0.borrow_mut();
        let (passed, from) = match known.is_about(text) && known.index <= index {
            true => (known.index, known.offset),
            false => (0, 0),
        };
        let offset = from + start(&text[from..], index - passed, separators).ok()?;
        if offset >= text.len() / Bookmark::SHARE {
            known.turn_to(text);
            (known.index, known.offset) = (index, offset);
        }
        Some(span(text, offset, 1, separators))
    }

    #[inline]
    pub(super) fn count(&self, text: &Text, separators: impl Separators) -> usize {
        let Some(text) = Bookmark::long(text) else {
            return count(text, separators);
        };
        let known = &mut *self.0.borrow_mut();
        known.turn_to(text);
        *known.count.get_or_insert_with(|| count(text, separators))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_bookmark_gives_what_splitting_does(
            lists in prop::array::uniform2("[ab \t\n]{0,200}"),
            reads in prop::collection::vec((0..2_usize, 0..130_usize), 1..40),
        ) {
            let lists = lists.map(Text::from);
            let bookmark = Bookmark::default();
            for (which, index) in reads {
                let list = &lists[which];
                let all: Vec<_> = list.split(u8::is_ascii_whitespace).collect();
                let found = bookmark.find(list, index, WORDS).map(|span| &list[span]);
                prop_assert_eq!(found, all.get(index).copied());
                let last_is_empty = all.last().is_some_and(|last| last.is_empty());
                prop_assert_eq!(bookmark.count(list, WORDS), all.len() - usize::from(last_is_empty));
            }
        }
    }
}
