//! Identifiers, interned without regard to case.
//!
//! A name stores what it currently stands for (an object, a namespace, a function), so code that holds the name needs
//! neither a lookup nor a cache. Scripts can compute any number of names, so names are reference-counted, and those
//! that nothing refers to are freed.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use hashbrown::HashTable;
use string_interner::DefaultSymbol;

use crate::meter::Meter;
use crate::namespace::NamespaceId;
use crate::object::{ClassId, ObjectId};
use crate::text::{Packed, Short, Text, fold, word};
use crate::value::Value;

/// An interned identifier. Two names are equal if they differ at most in letter case, and comparing them compares
/// pointers.
#[derive(Clone)]
pub struct Name(pub(crate) Rc<NameData>);

pub(crate) struct NameData {
    spelling: Text,
    /// The spelling that replaced a provisional one, if the two differ.
    respelling: OnceCell<Box<Text>>,
    is_provisional: Cell<bool>,
    hash: u32,
    hint: Cell<u32>,
    /// Present if any class has a built-in field of this name. It holds the classes that are known to have none.
    dynamic_in: OnceCell<Box<ClassSet>>,
    is_bound: Cell<bool>,
    /// Whether the spelling could not be an id or a path.
    pub(crate) is_plain_reference: bool,
    pub(crate) object: Cell<Option<ObjectId>>,
    pub(crate) namespace: Cell<Option<NamespaceId>>,
    /// The symbol under which namespaces store functions of this name, once any has been defined.
    pub(crate) function: Cell<Option<DefaultSymbol>>,
}

/// A bit for each of the first classes. Any later class is never in the set.
type ClassSet = [Cell<u64>; 16];

impl Name {
    /// Returns the spelling that was interned first, not counting a provisional one.
    #[inline]
    pub fn text(&self) -> &Text {
        self.0.respelling.get().map_or(&self.0.spelling, |spelling| spelling)
    }

    /// Returns whether only [`Names::intern_provisional`] has seen this name. Call [`Names::intern`] with the real
    /// spelling before storing such a name where a script can read it.
    #[inline(always)]
    pub fn is_provisional(&self) -> bool {
        self.0.is_provisional.get()
    }

    #[inline(always)]
    fn is_spelled(&self, text: &Short) -> bool {
        matches!(&self.0.spelling, Text::Short(own) if own.eq_ignore_case(text))
    }

    #[cold]
    fn settle_spelling(&self, text: &[u8]) {
        self.0.is_provisional.set(false);
        if *self.0.spelling != *text {
            self.0.respelling.get_or_init(|| Box::new(text.into()));
        }
    }

    /// Returns the object that took this name most recently, among those that still have it.
    #[inline(always)]
    pub fn object(&self) -> Option<ObjectId> {
        self.0.object.get()
    }

    /// Returns the cell that [`object`](Self::object) reads.
    pub fn object_cell(&self) -> &Cell<Option<ObjectId>> {
        &self.0.object
    }

    /// Returns the namespace of this name, if it exists.
    #[inline]
    pub fn namespace(&self) -> Option<NamespaceId> {
        self.0.namespace.get()
    }

    /// Returns whether any namespace has ever had a function of this name.
    #[inline]
    pub fn names_a_function(&self) -> bool {
        self.0.function.get().is_some()
    }

    /// Returns whether a class is known to have no built-in field of this name. False means that a lookup is needed.
    #[inline(always)]
    pub fn is_dynamic_in(&self, ClassId(class): ClassId) -> bool {
        let has_class =
            |set: &ClassSet| set.get(usize::from(class / 64)).is_some_and(|bits| bits.get() >> (class % 64) & 1 == 1);
        self.0.dynamic_in.get().is_none_or(|set| has_class(set))
    }

    /// Returns whether no class has a built-in field of this name.
    pub fn is_dynamic_in_all(&self) -> bool {
        self.0.dynamic_in.get().is_none()
    }

    /// Records that a lookup has found no built-in field of this name in a class.
    pub fn record_dynamic_in(&self, ClassId(class): ClassId) {
        if let Some(bits) = self.0.dynamic_in.get().and_then(|set| set.get(usize::from(class / 64))) {
            bits.set(bits.get() | 1 << (class % 64));
        }
    }

    /// Forgets what lookups have found. Call this method whenever a class gains a built-in field of this name.
    pub fn mark_builtin_field(&self) {
        self.0.dynamic_in.get_or_init(Box::default).iter().for_each(|bits| bits.set(0));
    }

    /// Returns whether this is the stem of a global that the host has bound, whose value is not in a table.
    #[inline(always)]
    pub fn is_bound(&self) -> bool {
        self.0.is_bound.get()
    }

    /// Sets the mark that [`is_bound`](Self::is_bound) reads. The mark is never cleared.
    pub fn mark_bound(&self) {
        self.0.is_bound.set(true);
    }

    /// Returns the position in a table at which this name was found last, for callers that have no hint of their own.
    #[inline]
    pub fn hint(&self) -> &Cell<u32> {
        &self.0.hint
    }

    /// Returns a hash of the name that ignores letter case.
    #[inline]
    pub fn table_hash(&self) -> u64 {
        spread(self.0.hash)
    }
}

/// Packs up to sixteen bytes into an integer, in lower case.
#[inline(always)]
fn folded(bytes: &[u8]) -> u128 {
    match bytes.split_at_checked(8) {
        Some((low, high)) => u128::from(fold(word(high))) << 64 | u128::from(fold(word(low))),
        None => fold(word(bytes)).into(),
    }
}

/// Widens a hash by repeating it, because the hash table uses both its high and its low bits.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl PartialEq for Name {
    #[inline(always)]
    fn eq(&self, other: &Name) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Name {}

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.hash);
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.text(), f)
    }
}

/// The table of interned names. It charges for the text that it hashes and for the names that it stores.
pub struct Names {
    meter: Meter,
    table: HashTable<Name>,
    hasher: foldhash::fast::RandomState,
    /// The bytes that have been interned since the last sweep.
    fresh_bytes: usize,
    /// The value of `fresh_bytes` that triggers the next sweep.
    sweep_at: usize,
    /// No name is longer than this, so a longer text need not be read to know that it is none.
    longest: usize,
    version: u64,
    /// The buckets in which short texts were found last. A bucket is checked on each use, so it may be stale.
    recent: Box<[Cell<u32>; 256]>,
}

/// The first sweep waits for more bytes than the names of a large game take, so that they keep their first spellings.
const FIRST_SWEEP: usize = 4 << 20;
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
const BYTES_PER_NAME: usize = 96;

impl Names {
    /// Creates a table with no names.
    pub fn new(meter: Meter) -> Names {
        let table = HashTable::with_capacity(1024);
        Names {
            meter,
            table,
            hasher: Default::default(),
            fresh_bytes: 0,
            sweep_at: FIRST_SWEEP,
            longest: 0,
            version: 0,
            recent: Box::new(std::array::from_fn(|_| Cell::new(0))),
        }
    }

    #[inline(always)]
    fn hash(&self, text: &[u8]) -> u32 {
        self.meter.charge_bytes(text.len());
        let mut hasher = self.hasher.build_hasher();
        let (blocks, rest) = text.as_chunks::<16>();
        for block in blocks {
            hasher.write_u128(folded(block));
        }
        hasher.write_u128(folded(rest));
        hasher.finish() as u32
    }

    #[inline(always)]
    fn find(&self, text: &[u8], hash: u32) -> Option<&Name> {
        // Most names are always spelled the same way, so the exact comparison comes first.
        let is_match = |spelling: &[u8]| spelling == text || spelling.eq_ignore_ascii_case(text);
        self.table.find(spread(hash), |name| is_match(&name.0.spelling))
    }

    /// Returns the name with this spelling, if it is interned.
    pub fn get(&self, text: &[u8]) -> Option<&Name> {
        if let Some(short) = Short::new(text) {
            return self.get_short(&short);
        }
        if text.len() > self.longest { None } else { self.find(text, self.hash(text)) }
    }

    /// Returns the name with this spelling, as [`get`](Self::get) does, with no loop over its bytes.
    #[inline(always)]
    pub fn get_short(&self, text: &Short) -> Option<&Name> {
        let (head, tail) = text.halves();
        let recent = &self.recent[((head ^ tail.rotate_left(48)).wrapping_mul(SPREAD) >> 56) as usize];
        match self.table.get_bucket(recent.get() as usize) {
            Some(name) if name.is_spelled(text) => Some(name),
            _ => self.search_short(text, recent),
        }
    }

    #[inline(never)]
    fn search_short(&self, text: &Short, recent: &Cell<u32>) -> Option<&Name> {
        let mut hasher = self.hasher.build_hasher();
        hasher.write_u128(Packed::from(text).folded());
        let bucket = self.table.find_bucket_index(spread(hasher.finish() as u32), |name| name.is_spelled(text))?;
        recent.set(bucket as u32);
        self.table.get_bucket(bucket)
    }

    /// Returns the name that a value spells, if it is interned. Lazily formatted text is not looked up.
    #[inline]
    pub fn get_value(&self, value: &Value) -> Option<&Name> {
        match value {
            Value::Short(text) => self.get_short(text),
            _ => self.get(value.existing_text()?),
        }
    }

    /// Returns a number that changes whenever a name is added.
    #[inline(always)]
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Returns a length that no name exceeds.
    pub(crate) fn longest(&self) -> usize {
        self.longest
    }

    /// Interns a name. The first spelling decides its letter case.
    pub fn intern(&mut self, text: &[u8]) -> Name {
        let hash = self.hash(text);
        let Some(name) = self.find(text, hash) else { return self.insert(text, hash) };
        if name.is_provisional() {
            name.settle_spelling(text);
        }
        name.clone()
    }

    /// Interns a name, but leaves the choice of its letter case to the next [`intern`](Self::intern). The compiler uses
    /// this method for a name that it computes ahead of time, so that doing so changes no result.
    pub fn intern_provisional(&mut self, text: &[u8]) -> Name {
        let hash = self.hash(text);
        self.find(text, hash).cloned().unwrap_or_else(|| {
            let name = self.insert(text, hash);
            name.0.is_provisional.set(true);
            name
        })
    }

    fn insert(&mut self, text: &[u8], hash: u32) -> Name {
        self.meter.charge_memory(2 * BYTES_PER_NAME + text.len());
        self.fresh_bytes += BYTES_PER_NAME + text.len();
        if self.fresh_bytes > self.sweep_at {
            self.sweep();
        }
        self.longest = self.longest.max(text.len());
        self.version += 1;
        let name = Name(Rc::new(NameData {
            spelling: text.into(),
            respelling: OnceCell::new(),
            is_provisional: Cell::new(false),
            hash,
            hint: Cell::new(0),
            dynamic_in: OnceCell::new(),
            is_bound: Cell::new(false),
            is_plain_reference: !text.first().is_none_or(u8::is_ascii_digit) && !text.contains(&b'/'),
            object: Cell::new(None),
            namespace: Cell::new(None),
            function: Cell::new(None),
        }));
        self.table.insert_unique(spread(hash), name.clone(), Name::table_hash);
        name
    }

    /// Frees the names that nothing refers to, and returns the memory that the rest take.
    pub fn sweep(&mut self) -> usize {
        self.meter.charge(self.table.len() as u64);
        self.table.retain(|name| Rc::strong_count(&name.0) > 1 || name.names_a_function());
        if self.table.capacity() > 8 * self.table.len().max(FIRST_SWEEP / BYTES_PER_NAME) {
            self.table.shrink_to_fit(Name::table_hash);
        }
        let live = self.table.iter().map(|name| BYTES_PER_NAME + name.text().heap_bytes()).sum();
        self.longest = self.table.iter().map(|name| name.text().len()).max().unwrap_or(0);
        self.fresh_bytes = 0;
        self.sweep_at = FIRST_SWEEP.max(live);
        live
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_intern_decides_the_case_of_a_provisional_name() {
        let mut names = Names::new(Meter::default());
        let name = names.intern_provisional(b"health");
        assert_eq!(names.intern_provisional(b"HEALTH"), name);
        assert_eq!(names.get(b"hEALTH"), Some(&name));
        assert!(name.is_provisional());
        assert_eq!(&name.text()[..], b"health");

        assert_eq!(names.intern(b"Health"), name);
        assert!(!name.is_provisional());
        assert_eq!(&name.text()[..], b"Health");
    }

    #[test]
    fn a_settled_name_is_never_respelled() {
        // The name is settled directly, from the same provisional spelling, and from a different one.
        for provisional in [None, Some(b"Health"), Some(b"health")] {
            let mut names = Names::new(Meter::default());
            if let Some(spelling) = provisional {
                names.intern_provisional(spelling);
            }
            let name = names.intern(b"Health");

            assert_eq!(names.intern_provisional(b"HEALTH"), name);
            assert!(!name.is_provisional());
            assert_eq!(names.intern(b"hEALTH"), name);
            assert_eq!(&name.text()[..], b"Health");
        }
    }
}
