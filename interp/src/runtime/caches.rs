//! The data that an interpreter keeps only for speed. Dropping any of it changes no result.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use tscript_sim::{Key, LongText, Meter, Name, Text};

use super::CodeBlock;
use crate::bytecode::Scope;
use crate::source::Source;

/// The caches that all code shares. An inline cache belongs to its instruction instead.
#[derive(Default)]
pub(crate) struct Caches {
    pub(crate) evals: EvalCache,
    pub(crate) keys: KeyCache,
    /// A reusable buffer for building text.
    pub(crate) scratch: Vec<u8>,
}

impl Caches {
    /// Drops the entries, so that they keep no memory alive.
    pub(super) fn clear(&mut self) {
        const KEPT_SCRATCH_BYTES: usize = 4096;
        self.evals.clear();
        self.keys = KeyCache::default();
        self.scratch.clear();
        self.scratch.shrink_to(KEPT_SCRATCH_BYTES);
    }
}

/// A direct-mapped cache from a name and its indices to a key, for elements such as `$a[%name]` whose key would
/// otherwise have to be built as text. A name and its indices always produce the same key, so a line that has a key
/// never needs to be invalidated. The cache grows while many lookups miss it.
#[derive(Default)]
pub(crate) struct KeyCache {
    lines: Vec<Option<KeyLine>>,
    /// How many new lines have found their place taken since the cache last grew.
    conflicts: usize,
    /// The key of the latest lookup that did not come straight from a line, for the caller to borrow.
    pub(crate) latest: Option<Key>,
}

/// An entry of the [`KeyCache`].
#[derive(Clone)]
#[repr(C)]
pub(crate) struct KeyLine {
    /// The part of the name before the indices.
    pub(crate) start: Name,
    /// The key, or the version of the names that lacked its stem.
    pub(crate) key: Result<Key, u64>,
    /// The position in a table at which the key's stem was found last.
    pub(crate) hint: Cell<u32>,
    /// The number of indices, and how many of them the line is found by. The others are integers.
    pub(crate) counts: [u16; 2],
    /// The [identities](tscript_sim::Value::identity) of the first two indices.
    pub(crate) first: [u128; 2],
    pub(crate) others: Box<[u128]>,
    /// The indices that are shared text, which an identity alone does not tell apart.
    pub(crate) texts: Box<[Rc<LongText>]>,
}

impl KeyCache {
    const FEWEST_LINES: usize = 256;
    const MOST_LINES: usize = 16_384;

    #[inline(always)]
    pub(crate) fn line(&self, hash: u32) -> Option<&KeyLine> {
        self.lines.get(hash as usize & self.lines.len().wrapping_sub(1))?.as_ref()
    }

    /// Stores a line, unless the cache is too small for the keys in use. Replacing a line costs more than a miss does,
    /// so the largest cache keeps most of its lines.
    #[inline]
    pub(crate) fn offer(&mut self, hash: u32, meter: &Meter, line: impl FnOnce() -> KeyLine) {
        const CONFLICTS_PER_REPLACEMENT: usize = 16;
        let size = (4 * self.lines.len()).max(KeyCache::FEWEST_LINES);
        let (bytes, can_grow) = (size * size_of::<KeyLine>(), size <= KeyCache::MOST_LINES);
        if self.lines.is_empty() || can_grow && self.conflicts > size && meter.has_allowance(4 * bytes) {
            meter.charge_memory(bytes);
            meter.charge_bytes(bytes);
            (self.lines, self.conflicts) = (vec![None; size], 0);
        }
        let at = hash as usize & (self.lines.len() - 1);
        self.conflicts += usize::from(self.lines[at].is_some());
        if self.lines[at].is_none() || can_grow || self.conflicts.is_multiple_of(CONFLICTS_PER_REPLACEMENT) {
            self.lines[at] = Some(line());
        }
    }
}

const MAX_CACHED_EVALS: usize = 512;
const MAX_CACHED_EVAL_BYTES: usize = 2048;

/// The compiled code of recent `eval` texts, because games evaluate the same few texts repeatedly.
#[derive(Default)]
pub(crate) struct EvalCache {
    entries: HashMap<Text, (Rc<CodeBlock>, Scope)>,
    /// The source name `<eval>`, which is allocated once and shared.
    name: Option<Arc<str>>,
}

impl EvalCache {
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }

    /// Returns the code of a text, if it was compiled for the same scope and the same calling script.
    pub(crate) fn get(&self, text: &Text, scope: &Scope, script: &Option<Arc<str>>) -> Option<Rc<CodeBlock>> {
        let (code, cached_scope) = self.entries.get(text)?;
        let is_same_scope = match (scope, cached_scope) {
            (Scope::Own, Scope::Own) => true,
            (Scope::Shared(locals, first), Scope::Shared(cached, cached_first)) => {
                Rc::ptr_eq(locals, cached) && first == cached_first
            }
            _ => false,
        };
        (is_same_scope && code.source.script == *script).then(|| code.clone())
    }

    pub(crate) fn insert(&mut self, text: Text, code: &Rc<CodeBlock>, scope: Scope) {
        if self.entries.len() >= MAX_CACHED_EVALS {
            self.clear();
        }
        if text.len() <= MAX_CACHED_EVAL_BYTES {
            self.entries.insert(text, (code.clone(), scope));
        }
    }

    /// Creates the source of an `eval` that `script` has called.
    pub(crate) fn source(&mut self, text: Text, script: Option<Arc<str>>) -> Rc<Source> {
        Source::new(self.name.get_or_insert_with(|| "<eval>".into()).clone(), script, Some(text))
    }
}
