//! The data that scripts create: names, globals and objects.

use std::any::{Any, TypeId};
use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use tscript_engines::Rules;
use tscript_grammar::ast::Search;
use tscript_sim::number::Buffer;
use tscript_sim::{Extras, Form, Key, Meter, Names, NativeData, NumberRules, ObjectId, Registry, Table, Value};

use super::{BoundGlobal, numeric_id};

/// The data that scripts create, and that outlives their calls.
pub(crate) struct Heap {
    pub(crate) names: Names,
    pub(crate) globals: Table,
    pub(super) bound_globals: IndexMap<Key, Rc<BoundGlobal>, RandomState>,
    pub(crate) objects: Registry,
    pub(crate) datablock_group: Option<ObjectId>,
    /// The data that built-ins keep for the whole interpreter, by type.
    states: Vec<(TypeId, Box<dyn NativeData>)>,
    pub(super) meter: Meter,
}

/// The memory that is charged each time that native data is lent for writing, so that no built-in can add to it without
/// bringing the next measurement nearer.
const BYTES_PER_WRITE: usize = 64;

impl Heap {
    pub(super) fn new(rules: &Rules, meter: &Meter) -> Heap {
        Heap {
            names: Names::new(meter.clone()),
            globals: Table::default(),
            bound_globals: IndexMap::default(),
            objects: Registry::new(rules.objects.registry, meter.clone()),
            datablock_group: None,
            states: Vec::new(),
            meter: meter.clone(),
        }
    }

    /// Returns the object that a value refers to by id, name or path.
    #[inline]
    pub(crate) fn find(&self, reference: &Value, rules: &NumberRules) -> Option<ObjectId> {
        match numeric_id(reference) {
            Some(id) => Some(self.objects.by_number(id)?.id()),
            None => self.find_by_text(reference, rules),
        }
    }

    #[inline(never)]
    fn find_by_text(&self, reference: &Value, rules: &NumberRules) -> Option<ObjectId> {
        match *reference {
            // The text of a negative number is a name.
            Value::Number { form: Form::LongDigits, int: id @ 0.., .. } => {
                Some(self.objects.by_number(id as u32)?.id())
            }
            Value::Short(ref text) => self.objects.find_short(text, &self.names),
            Value::Unset => None,
            _ => self.objects.find(reference.bytes(&mut Buffer::default(), rules), &self.names),
        }
    }

    pub(crate) fn find_by_internal_name(&self, set: ObjectId, name: &[u8], search: Search) -> Option<ObjectId> {
        let name = self.names.get(name)?;
        match search {
            Search::Members => self.objects.child_named(set, name),
            Search::Descendants => self.objects.descendant_named(set, name),
        }
    }

    pub(super) fn is_name_taken(&self, name: &[u8]) -> bool {
        self.names.get(name).is_some_and(|name| name.object().is_some())
    }

    /// Returns an object's native data of this type, which is created when it is first used.
    pub(crate) fn data_of<T: NativeData + Default>(&mut self, id: ObjectId) -> Option<&mut T> {
        let object = self.objects.get_mut(id)?;
        self.meter.charge_memory(BYTES_PER_WRITE);
        if object.data::<T>().is_none() {
            self.meter.charge_memory(size_of::<Extras>() + size_of::<T>() + BYTES_PER_WRITE);
            object.extras_mut().data.push(Box::new(T::default()));
        }
        object.data_mut()
    }

    /// Returns the built-ins' state of this type, which is created when it is first used.
    pub(crate) fn state<T: NativeData + Default>(&mut self) -> &mut T {
        self.meter.charge_memory(BYTES_PER_WRITE);
        let known = self.states.iter().position(|(kind, _)| *kind == TypeId::of::<T>());
        let at = known.unwrap_or_else(|| {
            self.states.push((TypeId::of::<T>(), Box::new(T::default())));
            self.states.len() - 1
        });
        <dyn Any>::downcast_mut(&mut *self.states[at].1).expect("a state is stored under its own type")
    }

    /// Estimates the memory of the built-ins' state.
    pub(super) fn bytes_of_states(&self) -> usize {
        self.states.iter().map(|(_, state)| state.heap_bytes()).sum()
    }
}
