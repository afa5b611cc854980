//! Global variables by name, and those that the host keeps.

use std::rc::Rc;

use tscript_sim::{Key, Value};

use super::{Heap, World};
use crate::Result;
use crate::runtime::guarded;

/// A global that the host keeps. It is never in the table, so a hit there needs no check.
pub(crate) struct BoundGlobal {
    pub(crate) get: Box<dyn Fn(&World) -> Value>,
    pub(crate) set: Setter,
}

type Setter = Box<dyn Fn(&mut World, &Value)>;

/// A global's name with its `$`.
fn with_sigil(name: &[u8]) -> Vec<u8> {
    [b"$", name.strip_prefix(b"$").unwrap_or(name)].concat()
}

impl Heap {
    /// The key of a global, with or without its `$`, if there can be one.
    pub(crate) fn global_key(&self, name: &[u8]) -> Option<Key> {
        Key::find(&with_sigil(name), &self.names)
    }

    #[inline]
    fn binding(&self, key: &Key) -> Option<Rc<BoundGlobal>> {
        key.stem.names_a_builtin_field().then(|| self.bound_globals.get(key).cloned())?
    }

    /// The key of every global that has a value. Each spells with its `$`.
    pub(crate) fn global_keys(&self) -> impl Iterator<Item = Key> {
        self.globals.iter().map(|(key, _)| key).chain(self.bound_globals.keys().cloned())
    }
}

impl World {
    pub(crate) fn global(&self, name: &[u8]) -> Result<Option<Value>> {
        self.heap.global_key(name).map_or(Ok(None), |key| self.global_at(&key))
    }

    pub(crate) fn set_global(&mut self, name: &[u8], value: Value) -> Result<()> {
        let key = self.intern_key(&with_sigil(name));
        self.set_global_at(&key, value)
    }

    #[inline]
    pub(crate) fn global_at(&self, key: &Key) -> Result<Option<Value>> {
        match self.heap.binding(key) {
            Some(bound) => guarded(|| Ok(Some((bound.get)(self)))),
            None => Ok(self.heap.globals.get(key).cloned()),
        }
    }

    #[inline]
    pub(crate) fn set_global_at(&mut self, key: &Key, value: Value) -> Result<()> {
        match self.heap.binding(key) {
            Some(bound) => guarded(|| {
                (bound.set)(self, &value);
                Ok(())
            }),
            None => {
                self.budget.charge(48);
                self.heap.globals.set(key, value);
                Ok(())
            }
        }
    }

    pub(crate) fn bind_global(&mut self, name: &[u8], bound: BoundGlobal) {
        let key = self.intern_key(&with_sigil(name));
        key.stem.mark_builtin_field();
        self.heap.globals.remove(&key);
        self.heap.bound_globals.insert(key, Rc::new(bound));
    }
}
