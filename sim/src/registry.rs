//! The registry of objects, with their ids and their names. `members` adds their membership of sets and groups.

use std::collections::{BTreeMap, BTreeSet};

use crate::members::Removal;
use crate::meter::Meter;
use crate::name::{Name, Names};
use crate::numbering::TakenNumbers;
use crate::object::{ClassId, Object, ObjectId, Stage};
use crate::object_table::ObjectTable;
use crate::text::Short;

/// What may follow the digits of an id in a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdSyntax {
    /// Only a path may follow, as in `12/child`.
    Strict,
    /// Anything may follow, and text before the next `/` is ignored.
    Lenient,
}

/// An engine's rules for ids and membership.
#[derive(Clone, Copy, Debug)]
pub struct RegistryRules {
    /// The lowest id that is not a datablock's.
    pub first_id: u32,
    /// What may follow the digits of an id.
    pub id_syntax: IdSyntax,
    /// What happens to the order when a member leaves.
    pub removal: Removal,
}

/// How many deleted objects are pooled, so that new objects can reuse their allocations.
const MAX_POOLED: usize = 4096;

/// All registered objects. Every method that goes through several of them charges a step for each.
pub struct Registry {
    pub(crate) meter: Meter,
    pub(crate) rules: RegistryRules,
    pub(crate) table: ObjectTable,
    next_id: u32,
    next_datablock_id: u32,
    /// The slot of each member in each set, keyed by member and then set. An object stores the slots in its group and
    /// in one set itself.
    pub(crate) set_slots: BTreeMap<(ObjectId, ObjectId), u32>,
    /// The objects that have an `internalName`, under the hash of that name.
    by_internal_name: BTreeSet<(u64, ObjectId)>,
    taken_numbers: TakenNumbers,
    // The pooled objects stay boxed, because the allocation is what is reused.
    #[allow(clippy::vec_box)]
    pool: Vec<Box<Object>>,
}

impl Registry {
    /// Creates a registry with no objects.
    pub fn new(rules: RegistryRules, meter: Meter) -> Registry {
        Registry {
            meter,
            rules,
            table: ObjectTable::new(),
            next_id: rules.first_id,
            next_datablock_id: 3,
            set_slots: BTreeMap::new(),
            by_internal_name: BTreeSet::new(),
            taken_numbers: TakenNumbers::default(),
            pool: Vec::new(),
        }
    }

    /// Returns a blank object, which is not registered yet.
    #[inline]
    pub fn blank(&mut self, class: ClassId) -> Box<Object> {
        let mut object = self.pool.pop().unwrap_or_else(|| Box::new(Object::blank()));
        object.class = class;
        object
    }

    /// Takes the next id, or returns `None` if the ids have run out.
    #[inline]
    pub fn take_id(&mut self) -> Option<ObjectId> {
        let id = ObjectId::new(self.next_id).filter(|id| id.get() <= i32::MAX as u32)?;
        self.next_id += 1;
        Some(id)
    }

    /// Takes the next id of the datablocks' range, or an ordinary one when that is full.
    pub fn take_datablock_id(&mut self) -> Option<ObjectId> {
        if self.next_datablock_id >= self.rules.first_id {
            return self.take_id();
        }
        self.next_datablock_id += 1;
        ObjectId::new(self.next_datablock_id - 1)
    }

    /// Registers an object under an id that was just taken.
    #[inline]
    pub fn register(&mut self, mut object: Box<Object>, id: ObjectId, name: Option<Name>) {
        object.id = id;
        object.stage = Stage::Alive;
        if let Some(internal_name) = object.internal_name() {
            self.by_internal_name.insert((internal_name.table_hash(), id));
        }
        self.table.insert(object);
        if name.is_some() {
            self.rename(id, name);
        }
    }

    /// Unregisters an object, and removes it from its sets and its group. Its members are released, not deleted.
    pub fn destroy(&mut self, id: ObjectId) {
        let Some(object) = self.get(id) else { return };
        let (is_named, is_internally_named) = (object.name.is_some(), object.internal_name().is_some());
        if is_named {
            self.rename(id, None);
        }
        if is_internally_named {
            self.set_internal_name(id, None);
        }
        self.end_memberships(id);
        if let Some(mut object) = self.table.remove(id).filter(|_| self.pool.len() < MAX_POOLED) {
            object.reset();
            self.pool.push(object);
        }
    }

    /// The fast path of [`by_number`](Self::by_number), with no hashing. It misses the few objects whose ids collide.
    #[inline(always)]
    pub fn probe(&self, id: u32) -> Option<&Object> {
        self.table.probe(id)
    }

    /// The mutable form of [`probe`](Self::probe).
    #[inline(always)]
    pub fn probe_mut(&mut self, id: u32) -> Option<&mut Object> {
        self.table.probe_mut(id)
    }

    /// Returns the object with this id.
    #[inline(always)]
    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        self.table.get(id.get())
    }

    /// Returns the object with this id, for writing.
    #[inline(always)]
    pub fn get_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.table.get_mut(id.get())
    }

    /// Returns the object whose id is this number.
    #[inline(always)]
    pub fn by_number(&self, id: u32) -> Option<&Object> {
        self.table.get(id)
    }

    /// Returns the object whose id is this number, for writing.
    #[inline(always)]
    pub fn by_number_mut(&mut self, id: u32) -> Option<&mut Object> {
        self.table.get_mut(id)
    }

    /// Returns the number of objects.
    pub fn count(&self) -> usize {
        self.table.count()
    }

    /// Returns every object, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Object> {
        self.meter.charge_bytes(self.table.capacity() * size_of::<usize>());
        self.meter.each(self.table.iter())
    }

    /// Resolves a reference: an id, a name or `/`, optionally followed by a path of members' names.
    pub fn find(&self, reference: &[u8], names: &Names) -> Option<ObjectId> {
        const MAX_UNCHECKED_BYTES: usize = 64;
        if reference.len() > MAX_UNCHECKED_BYTES && !self.may_start_path(reference, names) {
            return None;
        }
        self.meter.charge_bytes(reference.len());
        let mut steps = reference.split(|&byte| byte == b'/');
        let start = match steps.next()? {
            [] if reference.is_empty() => return None,
            [] => ObjectId::ROOT,
            id @ [b'0'..=b'9', ..] => {
                if self.rules.id_syntax == IdSyntax::Strict && !id.iter().all(u8::is_ascii_digit) {
                    return None;
                }
                self.by_number(crate::number::parse_int(id) as u32)?.id
            }
            name => names.get(name)?.object()?,
        };
        steps.try_fold(start, |set, step| self.member_named(set, names.get(step)?))
    }

    /// Resolves a short reference as [`find`](Self::find) does. Most are a name alone.
    #[inline]
    pub fn find_short(&self, reference: &Short, names: &Names) -> Option<ObjectId> {
        if reference.first()?.is_ascii_digit() {
            return self.find(reference, names);
        }
        match names.get_short(reference) {
            Some(name) if name.0.is_plain_reference => name.object(),
            None if !reference.contains(&b'/') => None,
            _ => self.find(reference, names),
        }
    }

    /// Tells from the start of a long reference whether it may find an object. `%list.x` first asks whether the list is
    /// an object, which must not take time in proportion to the list.
    #[cold]
    fn may_start_path(&self, reference: &[u8], names: &Names) -> bool {
        let start = &reference[..reference.len().min(names.longest() + 1)];
        self.meter.charge_bytes(start.len());
        start.first().is_some_and(u8::is_ascii_digit) || reference.len() <= names.longest() || start.contains(&b'/')
    }

    /// Returns the member of a set that took this name last.
    fn member_named(&self, set: ObjectId, name: &Name) -> Option<ObjectId> {
        // Either list can be long, so the two are searched side by side.
        let mut members = self.members(set).map(|id| self.get(id).filter(|member| member.name() == Some(name)));
        let (mut found, mut count) = (None, 0);
        for holder in self.meter.each(self.holders(name)) {
            match members.next() {
                _ if self.contains(set, holder) => return Some(holder),
                Some(Some(member)) => (found, count) = (Some(member.id), count + 1),
                None if count <= 1 => break,
                _ => {}
            }
        }
        found
    }

    /// Returns the objects with this name, newest first.
    fn holders(&self, name: &Name) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(name.object(), |&id| self.get(id)?.extras()?.older_namesake)
    }

    /// Sets or removes an object's name. While the object has the name, it shadows earlier objects of that name.
    pub fn rename(&mut self, id: ObjectId, name: Option<Name>) {
        let Some(object) = self.get_mut(id) else {
            return;
        };
        if let Some(old) = std::mem::replace(&mut object.name, name.clone()) {
            let (older, newer) = match object.extras() {
                Some(extras) => (extras.older_namesake, extras.newer_namesake),
                None => (None, None),
            };
            if older.is_some() || newer.is_some() {
                let extras = object.extras_mut();
                (extras.older_namesake, extras.newer_namesake) = (None, None);
            }
            self.link_namesakes(&old, older, newer);
            if old.object().is_none() {
                self.meter.charge_bytes(old.text().len());
                self.taken_numbers.release(old.text());
            }
        }
        if let Some(name) = name {
            if name.object().is_some() {
                self.link_namesakes(&name, name.object(), Some(id));
            }
            name.0.object.set(Some(id));
        }
    }

    /// Makes two objects neighbours in the list of a name. With no `newer`, the name resolves to `older`.
    fn link_namesakes(&mut self, name: &Name, older: Option<ObjectId>, newer: Option<ObjectId>) {
        if let Some(object) = older.and_then(|id| self.get_mut(id)) {
            object.extras_mut().newer_namesake = newer;
        }
        match newer.and_then(|id| self.get_mut(id)) {
            Some(object) => object.extras_mut().older_namesake = older,
            None => name.0.object.set(older),
        }
    }

    /// Returns the first name that consists of `stem` and a number from `first` on, and that no object has.
    pub fn free_name(&mut self, stem: &[u8], first: u32, names: &Names) -> Option<Vec<u8>> {
        let name = |number: u32| [stem, itoa::Buffer::new().format(number).as_bytes()].concat();
        let is_taken = |number| {
            self.meter.charge(1);
            names.get(&name(number)).is_some_and(|name| name.object().is_some())
        };
        self.taken_numbers.first_free(stem, first, is_taken).map(name)
    }

    /// Sets or removes an object's `internalName`.
    pub fn set_internal_name(&mut self, id: ObjectId, name: Option<Name>) {
        let Some(object) = self.get_mut(id) else { return };
        if let Some(old) = std::mem::replace(&mut object.extras_mut().internal_name, name.clone()) {
            self.by_internal_name.remove(&(old.table_hash(), id));
        }
        self.by_internal_name.extend(name.map(|name| (name.table_hash(), id)));
    }

    /// Returns the first member of a set that has this `internalName`.
    pub fn child_named(&self, set: ObjectId, name: &Name) -> Option<ObjectId> {
        match self.internally_named(name) {
            [only, None] => only.filter(|&only| self.contains(set, only)),
            _ => self.members(set).find(|&id| self.has_internal_name(id, name)),
        }
    }

    /// Returns the first of a set's [`descendants`](Self::descendants) that has this `internalName`.
    pub fn descendant_named(&self, set: ObjectId, name: &Name) -> Option<ObjectId> {
        match self.internally_named(name) {
            [None, _] => None,
            [Some(only), None] if self.contains(set, only) || (only != set && self.encloses(set, only)) => Some(only),
            _ => self.descendants(set).find(|&id| self.has_internal_name(id, name)),
        }
    }

    fn has_internal_name(&self, id: ObjectId, name: &Name) -> bool {
        self.get(id).and_then(Object::internal_name) == Some(name)
    }

    /// Returns two of the objects that have this `internalName`. A name that only one object has needs no search.
    fn internally_named(&self, name: &Name) -> [Option<ObjectId>; 2] {
        let hash = name.table_hash();
        let ids = self.by_internal_name.range((hash, ObjectId::LOWEST)..=(hash, ObjectId::ROOT)).map(|&(_, id)| id);
        let mut ids = self.meter.each(ids).filter(|&id| self.has_internal_name(id, name));
        [ids.next(), ids.next()]
    }

    /// Estimates the memory that the objects take.
    pub fn heap_bytes(&self) -> usize {
        self.table.heap_bytes()
            + self.set_slots.len() * 28
            + self.by_internal_name.len() * 36
            + self.taken_numbers.heap_bytes()
    }
}
