//! Access to global variables by name, including the globals that the host has bound.

use std::rc::Rc;

use tscript_sim::{Key, Value};

use super::{Heap, World, catch_panic};
use crate::Result;

/// A global whose value the host stores. A bound global is never in the table of globals, so a hit in that table needs
/// no check for a binding.
pub(crate) struct BoundGlobal {
    pub(crate) get: Box<dyn Fn(&World) -> Value>,
    pub(crate) set: Setter,
}

type Setter = Box<dyn Fn(&mut World, &Value)>;

/// Returns a global's name with its `$`.
fn with_sigil(name: &[u8]) -> Vec<u8> {
    [b"$", name.strip_prefix(b"$").unwrap_or(name)].concat()
}

impl Heap {
    /// Returns the key of a global, named with or without its `$`. Returns `None` if the stem is not interned, in which
    /// case the global does not exist.
    pub(crate) fn global_key(&self, name: &[u8]) -> Option<Key> {
        Key::find(&with_sigil(name), &self.names)
    }

    /// Returns the host's binding of a global. Bound stems carry a mark, so most globals need no lookup.
    #[inline]
    fn binding(&self, key: &Key) -> Option<Rc<BoundGlobal>> {
        key.stem.is_bound().then(|| self.bound_globals.get(key).cloned())?
    }

    /// Returns the key of every global that has a value. Each key includes the `$`.
    pub(crate) fn global_keys(&self) -> impl Iterator<Item = Key> {
        self.globals.iter(&self.meter).map(|(key, _)| key).chain(self.bound_globals.keys().cloned())
    }
}

impl World {
    pub(crate) fn global(&self, name: &[u8]) -> Result<Option<Value>> {
        self.heap.global_key(name).map_or(Ok(None), |key| self.global_at(&key))
    }

    pub(crate) fn set_global(&mut self, name: &[u8], value: Value) -> Result<()> {
        self.check_room_for_name(name.len())?;
        let key = self.intern_key(&with_sigil(name));
        self.set_global_at(&key, value)
    }

    #[inline]
    pub(crate) fn global_at(&self, key: &Key) -> Result<Option<Value>> {
        match self.heap.binding(key) {
            Some(bound) => catch_panic(|| Ok(Some((bound.get)(self)))),
            None => Ok(self.heap.globals.get(key).cloned()),
        }
    }

    #[inline]
    pub(crate) fn set_global_at(&mut self, key: &Key, value: Value) -> Result<()> {
        match self.heap.binding(key) {
            Some(bound) => catch_panic(|| {
                (bound.set)(self, &value);
                Ok(())
            }),
            None => {
                self.meter().charge_memory(48);
                self.heap.globals.set(key, value);
                Ok(())
            }
        }
    }

    pub(crate) fn bind_global(&mut self, name: &[u8], bound: BoundGlobal) {
        let key = self.intern_key(&with_sigil(name));
        key.stem.mark_bound();
        self.outdate_machine_code();
        self.heap.globals.remove(&key);
        self.heap.bound_globals.insert(key, Rc::new(bound));
    }
}
