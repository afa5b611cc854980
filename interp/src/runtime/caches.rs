//! The data that an interpreter keeps only for speed. Dropping any of it changes no result.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use tscript_sim::{Key, Name, Text};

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
        self.keys.0.clear();
        self.scratch.clear();
        self.scratch.shrink_to(KEPT_SCRATCH_BYTES);
    }
}

/// A direct-mapped cache from a name and its indices to a key, for elements such as `$a[%name]` whose key would
/// otherwise have to be built as text. A name and its indices always produce the same key, so a line never needs to be
/// invalidated.
#[derive(Default)]
pub(crate) struct KeyCache(Vec<Option<KeyLine>>);

/// An extra line that lookups never hit. It holds the latest key whose indices were too long or too many to cache.
pub(crate) const SPARE_LINE: usize = KeyCache::LINES;

/// An entry of the [`KeyCache`].
#[derive(Clone)]
pub(crate) struct KeyLine {
    pub(crate) name: Name,
    /// The [identity](tscript_sim::Value::identity) of each index, or all ones where there is no index.
    pub(crate) indices: [u128; KeyCache::MAX_INDICES],
    pub(crate) key: Key,
    /// The position in a table at which the key's stem was found last.
    pub(crate) hint: Cell<u32>,
}

impl KeyCache {
    pub(crate) const LINES: usize = 2048;
    pub(crate) const MAX_INDICES: usize = 3;

    #[inline(always)]
    pub(crate) fn line(&self, at: usize) -> Option<&KeyLine> {
        self.0.get(at)?.as_ref()
    }

    #[inline]
    pub(crate) fn set_line(&mut self, at: usize, line: KeyLine) {
        self.0.resize(SPARE_LINE + 1, None);
        self.0[at] = Some(line);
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
