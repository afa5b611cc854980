//! Identifiers, interned without regard to case.
//!
//! A name carries what it currently stands for (an object, a namespace, a function), so code
//! that holds the name needs neither a lookup nor a cache. Scripts compute names without end,
//! so one that nothing holds is freed.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use hashbrown::HashTable;
use string_interner::DefaultSymbol;

use crate::namespace::NamespaceId;
use crate::object::ObjectId;
use crate::text::{Text, fold, word};

/// An identifier. Two are equal if they differ at most in case.
#[derive(Clone)]
pub struct Name(pub(crate) Rc<NameData>);

pub(crate) struct NameData {
    spelling: Text,
    /// The spelling that replaced a provisional one, if the two differ.
    respelling: OnceCell<Box<Text>>,
    is_provisional: Cell<bool>,
    hash: u32,
    hint: Cell<u32>,
    builtin_field: Cell<bool>,
    pub(crate) object: Cell<Option<ObjectId>>,
    pub(crate) namespace: Cell<Option<NamespaceId>>,
    pub(crate) function: Cell<Option<DefaultSymbol>>,
}

impl Name {
    /// Returns the spelling that was interned first, not counting a provisional one.
    #[inline]
    pub fn text(&self) -> &Text {
        self.0.respelling.get().map_or(&self.0.spelling, |spelling| spelling)
    }

    /// Whether only [`Names::intern_provisional`] has seen this name. Call [`Names::intern`] with the real spelling
    /// before storing such a name where a script can read it.
    #[inline(always)]
    pub fn is_provisional(&self) -> bool {
        self.0.is_provisional.get()
    }

    #[cold]
    fn settle_spelling(&self, text: &[u8]) {
        self.0.is_provisional.set(false);
        if *self.0.spelling != *text {
            self.0.respelling.get_or_init(|| Box::new(text.into()));
        }
    }

    /// The object that took this name last.
    #[inline(always)]
    pub fn object(&self) -> Option<ObjectId> {
        self.0.object.get()
    }

    /// The namespace of this name.
    #[inline]
    pub fn namespace(&self) -> Option<NamespaceId> {
        self.0.namespace.get()
    }

    /// Whether any namespace ever had a function of this name.
    #[inline]
    pub fn names_a_function(&self) -> bool {
        self.0.function.get().is_some()
    }

    /// Whether any class has a built-in field of this name.
    #[inline(always)]
    pub fn names_a_builtin_field(&self) -> bool {
        self.0.builtin_field.get()
    }

    /// Records that some class has a built-in field of this name.
    pub fn mark_builtin_field(&self) {
        self.0.builtin_field.set(true);
    }

    /// Where in a table this name was found last, for users that have no hint of their own.
    #[inline]
    pub fn hint(&self) -> &Cell<u32> {
        &self.0.hint
    }

    /// A hash of its text, in any case.
    #[inline]
    pub fn table_hash(&self) -> u64 {
        spread(self.0.hash)
    }
}

/// Up to sixteen bytes in lower case.
#[inline(always)]
fn folded(bytes: &[u8]) -> u128 {
    match bytes.split_at_checked(8) {
        Some((low, high)) => u128::from(fold(word(high))) << 64 | u128::from(fold(word(low))),
        None => fold(word(bytes)).into(),
    }
}

/// A hash table wants good bits at both ends.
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

/// The interner.
pub struct Names {
    table: HashTable<Name>,
    hasher: foldhash::fast::RandomState,
    /// Bytes interned since the last sweep, and how many of those call for the next one.
    fresh_bytes: usize,
    sweep_at: usize,
}

/// Enough for all the names of a large game, so that their first spellings stand.
const FIRST_SWEEP: usize = 4 << 20;
const BYTES_PER_NAME: usize = 80;

impl Default for Names {
    fn default() -> Names {
        let table = HashTable::with_capacity(1024);
        Names { table, hasher: Default::default(), fresh_bytes: 0, sweep_at: FIRST_SWEEP }
    }
}

impl Names {
    #[inline(always)]
    fn hash(&self, text: &[u8]) -> u32 {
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
        // Most names are spelled one way throughout.
        let is_it = |spelling: &[u8]| spelling == text || spelling.eq_ignore_ascii_case(text);
        self.table.find(spread(hash), |name| is_it(&name.0.spelling))
    }

    /// The name with this spelling, if it is known.
    #[inline]
    pub fn get(&self, text: &[u8]) -> Option<&Name> {
        self.find(text, self.hash(text))
    }

    /// The name with this spelling.
    pub fn intern(&mut self, text: &[u8]) -> Name {
        let hash = self.hash(text);
        let Some(name) = self.find(text, hash) else { return self.insert(text, hash) };
        if name.is_provisional() {
            name.settle_spelling(text);
        }
        name.clone()
    }

    /// Returns the name with this spelling, and leaves the choice of its letter case to the next [`intern`](Self::intern).
    /// The compiler uses this for a name that it computes ahead of time, so that doing so changes no result.
    pub fn intern_provisional(&mut self, text: &[u8]) -> Name {
        let hash = self.hash(text);
        self.find(text, hash).cloned().unwrap_or_else(|| {
            let name = self.insert(text, hash);
            name.0.is_provisional.set(true);
            name
        })
    }

    fn insert(&mut self, text: &[u8], hash: u32) -> Name {
        self.fresh_bytes += BYTES_PER_NAME + text.len();
        if self.fresh_bytes > self.sweep_at {
            self.sweep();
        }
        let name = Name(Rc::new(NameData {
            spelling: text.into(),
            respelling: OnceCell::new(),
            is_provisional: Cell::new(false),
            hash,
            hint: Cell::new(0),
            builtin_field: Cell::new(false),
            object: Cell::new(None),
            namespace: Cell::new(None),
            function: Cell::new(None),
        }));
        self.table.insert_unique(spread(hash), name.clone(), Name::table_hash);
        name
    }

    /// Frees the names that nothing holds. Gives the memory that the others take.
    pub fn sweep(&mut self) -> usize {
        self.table.retain(|name| Rc::strong_count(&name.0) > 1 || name.names_a_function());
        let live = self.table.iter().map(|name| BYTES_PER_NAME + name.text().heap_bytes()).sum();
        self.fresh_bytes = 0;
        self.sweep_at = FIRST_SWEEP.max(live);
        live
    }
}
