//! The sets of parts that a built-in can name, and what each part allows.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tscript_sim::{ClassId, EventId, FunctionId, Key, Name, NativeData, ObjectId, Value};

use super::Env;
use crate::runtime::classes::Class;
use crate::runtime::scheduler::Origin;
use crate::runtime::{Action, Budget, Definitions, Field, Heap, Host, Scheduler, Subject, This, World};
use crate::{Level, Result};

/// A set of parts of the [`World`], as the parameter of an [`Env`].
pub(crate) trait Parts: 'static {
    /// Whether the set has no part, so that a built-in can only pay and warn.
    const IS_EMPTY: bool = false;
}

/// Says that a set of parts includes `Part`.
pub(crate) trait Uses<Part>: Parts {}

impl Parts for World {}

impl Parts for Budget {
    const IS_EMPTY: bool = true;
}

impl<Part> Uses<Part> for World {}

/// Declares the sets of parts that built-ins may name.
macro_rules! sets {
    ($($set:ty: $($part:ty),*;)*) => {$(
        impl Parts for $set {}
        $(impl Uses<$part> for $set {})*
    )*};
}

sets! {
    Definitions: Definitions;
    Heap: Heap;
    Host: Host;
    Scheduler: Scheduler;
    (Definitions, Host): Definitions, Host;
    (Heap, Definitions): Heap, Definitions;
    (Heap, Host): Heap, Host;
    (Heap, Scheduler): Heap, Scheduler;
    (Heap, Definitions, Host): Heap, Definitions, Host;
    (Heap, Definitions, Scheduler): Heap, Definitions, Scheduler;
}

/// Defines the methods that lend a part of the world to the sets that include the part.
macro_rules! accessors {
    ($($part:ty: $field:ident, $field_mut:ident;)*) => {$(
        impl<P: Uses<$part>> Env<'_, P> {
            #[inline(always)]
            pub(crate) fn $field(&self) -> &$part {
                &self.world.$field
            }

            #[inline(always)]
            pub(crate) fn $field_mut(&mut self) -> &mut $part {
                &mut self.world.$field
            }
        }
    )*};
}

accessors! {
    Heap: heap, heap_mut;
    Definitions: definitions, definitions_mut;
    Scheduler: scheduler, scheduler_mut;
    Host: host, host_mut;
}

/// The temporary native data that a method gets if its object has been deleted. Each use resets it.
#[derive(Default)]
struct OrphanedData<T>(T);

impl<T: NativeData> NativeData for OrphanedData<T> {
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

impl<P: Uses<Heap>> Env<'_, P> {
    /// Returns an object's native data of this type, which is created when it is first used.
    pub(crate) fn data<T: NativeData + Default>(&mut self, This(id): This) -> &mut T {
        let heap = self.heap_mut();
        if heap.objects.get(id).is_none() {
            let orphaned = heap.state::<OrphanedData<T>>();
            orphaned.0 = T::default();
            return &mut orphaned.0;
        }
        heap.data_of(id).expect("the object exists")
    }

    /// Returns the object that a value refers to.
    #[inline(always)]
    pub(crate) fn find(&self, reference: &Value) -> Option<ObjectId> {
        self.world.find(reference)
    }

    /// Returns the value of a global, named with or without its `$`.
    pub(crate) fn global(&self, name: &[u8]) -> Result<Option<Value>> {
        self.world.global(name)
    }

    pub(crate) fn global_at(&self, key: &Key) -> Result<Option<Value>> {
        self.world.global_at(key)
    }

    /// Interns a name. Returns `None` for empty text.
    pub(crate) fn optional_name(&mut self, text: &[u8]) -> Option<Name> {
        self.world.optional_name(text)
    }
}

impl<P: Uses<Definitions>> Env<'_, P> {
    pub(crate) fn class_named(&self, name: &[u8]) -> Option<ClassId> {
        self.world.class_named(name)
    }

    /// Finds a function by its name, and by its namespace if it has one.
    pub(crate) fn function(&self, namespace: Option<&[u8]>, name: &[u8]) -> Option<FunctionId> {
        self.world.function(namespace, name)
    }
}

impl<P: Uses<Heap> + Uses<Definitions>> Env<'_, P> {
    #[inline]
    pub(crate) fn class_of(&self, id: ObjectId) -> Option<&Class> {
        self.world.class_of(id)
    }

    pub(crate) fn method_named(&self, id: ObjectId, name: &[u8]) -> Option<FunctionId> {
        self.world.method_named(id, name)
    }

    /// Reads `object.name[index]`.
    pub(crate) fn field(&self, subject: Subject, name: &[u8], index: &[u8]) -> Result<Value> {
        self.world.field(subject, name, index)
    }

    pub(crate) fn builtin_field(&self, subject: Subject, name: &Name) -> Option<Rc<Field>> {
        self.world.builtin_field(subject, name)
    }

    pub(crate) fn read_builtin(&self, subject: Subject, field: &Field, index: i32) -> Result<Value> {
        self.world.read_builtin(subject, field, index)
    }
}

impl<P: Uses<Scheduler>> Env<'_, P> {
    #[inline]
    pub(crate) fn schedule(&mut self, delay: i64, owner: Option<ObjectId>, action: Action) -> EventId {
        self.world.schedule(delay, owner, action)
    }

    /// Returns the location of the call, which an event keeps for its warnings.
    #[inline]
    pub(crate) fn origin(&self) -> Origin {
        self.world.calls.blamed_place()
    }
}

impl<P: Uses<Heap> + Uses<Scheduler>> Env<'_, P> {
    pub(crate) fn cancel_events_of(&mut self, owner: ObjectId) {
        self.world.scheduler.events.cancel_owned(owner, &self.world.heap.objects);
    }
}

impl<P: Uses<Host>> Env<'_, P> {
    pub(crate) fn print(&mut self, level: Level, line: &[u8]) {
        self.world.host.print(level, line);
    }

    /// Prints values as one line.
    pub(crate) fn print_values<'a>(&mut self, level: Level, values: impl Iterator<Item = &'a Value>) {
        let World { rules, caches, host, .. } = self.world;
        caches.scratch.clear();
        values.for_each(|value| value.write(&mut caches.scratch, &rules.numbers));
        host.print(level, &caches.scratch);
    }

    /// Returns the time since the Unix epoch.
    pub(crate) fn now(&self) -> Duration {
        self.world.now()
    }

    /// Returns the file of the calling script, which is where its relative paths start.
    pub(crate) fn script_path(&self) -> Option<Arc<str>> {
        self.world.calls.script_path()
    }
}
