//! The data that scripts create: names, globals and objects.

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use tscript_engines::Rules;
use tscript_grammar::ast::Search;
use tscript_sim::number::Buffer;
use tscript_sim::{Form, Key, Names, NumberRules, ObjectId, Registry, Table, Value};

use super::{BoundGlobal, numeric_id};

/// The data that scripts create, and that outlives their calls.
pub(crate) struct Heap {
    pub(crate) names: Names,
    pub(crate) globals: Table,
    pub(super) bound_globals: IndexMap<Key, Rc<BoundGlobal>, RandomState>,
    pub(crate) objects: Registry,
    pub(super) datablock_group: Option<ObjectId>,
    /// The files and lines that have declared objects.
    pub(super) origins: IndexSet<(Arc<str>, u32), RandomState>,
    /// The data that built-ins keep for the whole interpreter, by type.
    states: Vec<(TypeId, Box<dyn Any>)>,
}

impl Heap {
    pub(super) fn new(rules: &Rules) -> Heap {
        Heap {
            names: Names::default(),
            globals: Table::default(),
            bound_globals: IndexMap::default(),
            objects: Registry::new(rules.objects.registry),
            datablock_group: None,
            origins: IndexSet::default(),
            states: Vec::new(),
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
            _ => self.objects.find(reference.bytes(&mut Buffer::default(), rules), &self.names),
        }
    }

    /// Returns the members of a set and of the sets within it, depth first. Each set is entered only once.
    pub(crate) fn descendants(&self, set: ObjectId) -> impl Iterator<Item = ObjectId> {
        let mut entered = foldhash::HashSet::from_iter([set]);
        let mut open = vec![self.objects.members(set)];
        std::iter::from_fn(move || {
            loop {
                let Some(member) = open.last_mut()?.next() else {
                    open.pop();
                    continue;
                };
                if self.objects.members(member).next().is_some() && entered.insert(member) {
                    open.push(self.objects.members(member));
                }
                return Some(member);
            }
        })
    }

    pub(crate) fn find_by_internal_name(&self, set: ObjectId, name: &[u8], search: Search) -> Option<ObjectId> {
        let name = self.names.get(name)?;
        let is_match = |&id: &ObjectId| self.objects.get(id).is_some_and(|object| object.internal_name() == Some(name));
        match search {
            Search::Members => self.objects.members(set).find(is_match),
            Search::Descendants => self.descendants(set).find(is_match),
        }
    }

    /// Returns whether `inner` is `outer`, or is owned by `outer` at any depth.
    #[inline]
    pub(crate) fn encloses(&self, outer: ObjectId, inner: ObjectId) -> bool {
        let mut owners = std::iter::successors(Some(inner), |&id| self.objects.get(id)?.group());
        outer == inner || (self.objects.members(outer).next().is_some() && owners.any(|owner| owner == outer))
    }

    pub(super) fn is_name_taken(&self, name: &[u8]) -> bool {
        self.names.get(name).is_some_and(|name| name.object().is_some())
    }

    /// Returns the file and the line that declared an object.
    pub(crate) fn origin(&self, id: ObjectId) -> Option<&(Arc<str>, u32)> {
        self.origins.get_index(self.objects.get(id)?.origin.checked_sub(1)? as usize)
    }

    /// Returns an object's native data of this type, which is created when it is first used.
    pub(crate) fn data_of<T: Any + Default>(&mut self, id: ObjectId) -> Option<&mut T> {
        let object = self.objects.get_mut(id)?;
        if object.data::<T>().is_none() {
            object.extras_mut().data.push(Box::new(T::default()));
        }
        object.data_mut()
    }

    /// Returns the built-ins' state of this type, which is created when it is first used.
    pub(crate) fn state<T: Any + Default>(&mut self) -> &mut T {
        let known = self.states.iter().position(|(kind, _)| *kind == TypeId::of::<T>());
        let at = known.unwrap_or_else(|| {
            self.states.push((TypeId::of::<T>(), Box::new(T::default())));
            self.states.len() - 1
        });
        self.states[at].1.downcast_mut().expect("a state is stored under its own type")
    }

    /// Returns the built-ins' state of this type, if it has been used.
    pub(crate) fn existing_state<T: Any>(&self) -> Option<&T> {
        self.states.iter().find_map(|(_, state)| state.downcast_ref())
    }
}
