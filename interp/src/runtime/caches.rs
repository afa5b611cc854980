//! What an interpreter keeps only to be faster. Dropping any of it changes no result.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use tscript_sim::{Key, Name, Text};

use super::CodeBlock;
use crate::bytecode::Scope;
use crate::source::Source;

#[derive(Default)]
pub(crate) struct Caches {
    pub(crate) evals: EvalCache,
    pub(crate) keys: KeyCache,
    /// A buffer in which text is built.
    pub(crate) scratch: Vec<u8>,
}

/// The keys of elements that have text in their indices. A name and its indices always spell the same key, so a
/// line never needs to be invalidated.
#[derive(Default)]
pub(crate) struct KeyCache(Vec<Option<KeyLine>>);

/// The line after the last real one. It holds a key whose indices are too long or too many to be recognised again.
pub(crate) const SPARE_LINE: usize = KeyCache::LINES;

#[derive(Clone)]
pub(crate) struct KeyLine {
    pub(crate) name: Name,
    /// The [identity](tscript_sim::Value::identity) of each index, or all ones where there is no index.
    pub(crate) indices: [u128; KeyCache::MOST_INDICES],
    pub(crate) key: Key,
    /// The position in a table at which the key's stem was found last.
    pub(crate) hint: Cell<u32>,
}

impl KeyCache {
    pub(crate) const LINES: usize = 2048;
    pub(crate) const MOST_INDICES: usize = 3;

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

const MOST_CACHED: usize = 512;
const LONGEST_CACHED: usize = 2048;

/// The code of recent texts, since games evaluate the same few again and again.
#[derive(Default)]
pub(crate) struct EvalCache {
    entries: HashMap<Text, (Rc<CodeBlock>, Scope)>,
    name: Option<Arc<str>>,
}

impl EvalCache {
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }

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
        if self.entries.len() >= MOST_CACHED {
            self.clear();
        }
        if text.len() <= LONGEST_CACHED {
            self.entries.insert(text, (code.clone(), scope));
        }
    }

    pub(crate) fn source(&mut self, text: Text, script: Option<Arc<str>>) -> Rc<Source> {
        Source::new(self.name.get_or_insert_with(|| "<eval>".into()).clone(), script, Some(text))
    }
}
