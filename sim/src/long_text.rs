//! Text on the heap, together with what has been learned from reading it.
//!
//! A script can read the same long text any number of times for one step each, so no read may scan the whole text
//! again. The results of such scans are kept with the text, and are freed with it.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::hash::{BuildHasher, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use crate::number::{is_blank, is_numeric_byte, parse_long};
use crate::number_rules::NumberRules;
use crate::units::UnitIndex;

/// A number with more bytes than this, or after more blanks than this, is parsed only once.
const MAX_REPARSED_BYTES: usize = 40;

/// Text that is too long to be stored in a value.
pub struct LongText {
    bytes: Vec<u8>,
    /// The hash of the bytes, once it has been needed.
    hash: Cell<Option<u32>>,
    cache: OnceCell<Box<Cache>>,
}

#[derive(Default)]
struct Cache {
    /// What the text reads as, as a float and as an integer of each width.
    number: OnceCell<(f64, i32, i64)>,
    /// An index for each set of separators with which the text has recently been read as a list.
    indexes: RefCell<Vec<UnitIndex>>,
}

impl LongText {
    /// The memory that a text takes in addition to its bytes.
    pub const OVERHEAD: usize = 80;

    #[inline]
    pub(crate) fn new(bytes: Vec<u8>) -> Rc<LongText> {
        Rc::new(LongText { bytes, hash: Cell::new(None), cache: OnceCell::new() })
    }

    /// Returns the length to which the text can grow without moving.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.bytes.capacity()
    }

    /// Returns whether the caller's reference is the only one, and the text can be changed in place.
    #[inline]
    pub fn is_editable(self: &Rc<LongText>) -> bool {
        Rc::strong_count(self) == 1 && self.is_appendable()
    }

    /// Returns false for a long number. Changing it in place would make the next read parse all of it again for one
    /// step, whereas a copy is paid for.
    #[inline]
    pub fn is_appendable(&self) -> bool {
        self.cache.get().is_none_or(|cache| cache.number.get().is_none())
    }

    /// Appends bytes. Indexes stay valid, since they describe only the bytes that they have seen.
    #[inline]
    pub fn append(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        self.hash.set(None);
        if let Some(cache) = self.cache.get_mut() {
            cache.number.take();
        }
    }

    /// Empties the text, and keeps its capacity.
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.hash.set(None);
        self.cache.take();
    }

    /// Returns a hash of the bytes, for a cache in which a collision is only a miss.
    #[inline(always)]
    pub(crate) fn hash(&self) -> u32 {
        self.hash.get().unwrap_or_else(|| self.compute_hash())
    }

    #[inline(never)]
    fn compute_hash(&self) -> u32 {
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        hasher.write(self);
        let hash = hasher.finish() as u32;
        self.hash.set(Some(hash));
        hash
    }

    #[inline]
    pub(crate) fn indexes(&self) -> &RefCell<Vec<UnitIndex>> {
        &self.cache.get_or_init(Box::default).indexes
    }

    /// Returns the cached number if reading it might take a long scan.
    #[inline]
    fn long_number(&self, rules: &NumberRules) -> Option<(f64, i32, i64)> {
        let is_long = |text: &[u8], belongs: fn(u8) -> bool| {
            text.get(..MAX_REPARSED_BYTES).is_some_and(|start| start.iter().all(|&byte| belongs(byte)))
        };
        let may_be_numeral = |byte: u8| byte.is_ascii_hexdigit() || b"+-.xXpP".contains(&byte);
        let blanks = || self.iter().take_while(|&&byte| is_blank(byte)).count();
        let is_scanned_whole = rules.other_text_is_zero && is_long(self, is_numeric_byte);
        (is_scanned_whole || is_long(self, is_blank) || is_long(&self[blanks()..], may_be_numeral)).then(|| {
            let parse = || (rules.parse_float(self), rules.parse_int(self), parse_long(self));
            *self.cache.get_or_init(Box::default).number.get_or_init(parse)
        })
    }

    #[inline(never)]
    pub(crate) fn to_float(&self, rules: &NumberRules) -> f64 {
        self.long_number(rules).map_or_else(|| rules.parse_float(self), |(float, ..)| float)
    }

    #[inline(never)]
    pub(crate) fn to_int(&self, rules: &NumberRules) -> i32 {
        self.long_number(rules).map_or_else(|| rules.parse_int(self), |(_, int, _)| int)
    }

    pub(crate) fn to_long(&self, rules: &NumberRules) -> i64 {
        self.long_number(rules).map_or_else(|| parse_long(self), |(.., long)| long)
    }

    /// Returns the text's memory, divided by the number of references to it.
    pub(crate) fn heap_bytes(self: &Rc<LongText>) -> usize {
        let of_cache =
            |cache: &Cache| Self::OVERHEAD + cache.indexes.borrow().iter().map(UnitIndex::bytes).sum::<usize>();
        (self.capacity() + Self::OVERHEAD + self.cache.get().map_or(0, |cache| of_cache(cache)))
            .div_ceil(Rc::strong_count(self))
    }
}

impl Deref for LongText {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for LongText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.escape_ascii())
    }
}
