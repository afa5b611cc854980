//! The registry of objects: their ids, their names, and their membership of sets and groups.
//!
//! An object can be in any number of *sets*, and in at most one *group*, which owns it.

use std::collections::BTreeMap;

use crate::members::{Members, Removal, Ticket};
use crate::name::{Name, Names};
use crate::object::{ClassId, Object, ObjectId, Stage};
use crate::object_table::ObjectTable;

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

/// All registered objects.
pub struct Registry {
    rules: RegistryRules,
    table: ObjectTable,
    next_id: u32,
    next_datablock_id: u32,
    /// The ticket of each member in each set, keyed by member and then set. An object stores its group's ticket itself.
    set_tickets: BTreeMap<(ObjectId, ObjectId), Ticket>,
    // The pooled objects stay boxed, because the allocation is what is reused.
    #[allow(clippy::vec_box)]
    pool: Vec<Box<Object>>,
}

impl Registry {
    /// Creates a registry with no objects.
    pub fn new(rules: RegistryRules) -> Registry {
        Registry {
            rules,
            table: ObjectTable::new(),
            next_id: rules.first_id,
            next_datablock_id: 3,
            set_tickets: BTreeMap::new(),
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
        self.table.insert(object);
        if name.is_some() {
            self.rename(id, name);
        }
    }

    /// Unregisters an object, and removes it from its sets and its group. Its members are released, not deleted.
    pub fn destroy(&mut self, id: ObjectId) {
        let Some(object) = self.get(id) else { return };
        let (named, has_members) = (object.name.is_some(), object.members().is_some_and(|all| !all.is_empty()));
        if has_members {
            self.clear(id);
        }
        if named {
            self.rename(id, None);
        }
        while let Some((&(_, set), _)) = self.set_tickets.range((id, ObjectId::LOWEST)..=(id, ObjectId::ROOT)).next() {
            self.remove(set, id);
        }
        self.leave_group(id);
        if let Some(mut object) = self.table.remove(id).filter(|_| self.pool.len() < MAX_POOLED) {
            object.reset();
            self.pool.push(object);
        }
    }

    /// The fast path of [`numbered`](Self::by_number), with no hashing. It misses the few objects whose ids collide.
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

    /// Returns every object, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Object> {
        self.table.iter()
    }

    /// Resolves a reference: an id, a name or `/`, optionally followed by a path of members' names.
    pub fn find(&self, reference: &[u8], names: &Names) -> Option<ObjectId> {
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
        steps.try_fold(start, |set, step| self.holders(names.get(step)?).find(|&holder| self.contains(set, holder)))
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

    /// Returns the members of a set or a group, in order.
    pub fn members(&self, set: ObjectId) -> impl DoubleEndedIterator<Item = ObjectId> {
        self.get(set).and_then(Object::members).into_iter().flat_map(Members::iter)
    }

    /// Returns whether an object is a direct member of a set or a group.
    pub fn contains(&self, set: ObjectId, member: ObjectId) -> bool {
        self.get(member).is_some_and(|object| object.group == Some(set))
            || self.set_tickets.contains_key(&(member, set))
    }

    /// Adds a member to a set. Returns false if it was a member already.
    pub fn add_to_set(&mut self, set: ObjectId, member: ObjectId) -> bool {
        if self.contains(set, member) || self.get(member).is_none() {
            return false;
        }
        self.push_member(set, member).map(|ticket| self.set_tickets.insert((member, set), ticket)).is_some()
    }

    /// Moves an object to a group. Returns false if it was there already.
    #[inline]
    pub fn add_to_group(&mut self, group: ObjectId, member: ObjectId) -> bool {
        match self.get(member).map(Object::group) {
            None => return false,
            Some(Some(old)) if old == group => return false,
            Some(Some(_)) => self.leave_group(member),
            Some(None) => {}
        }
        let (Some(ticket), Some(object)) = (self.push_member(group, member), self.get_mut(member)) else {
            return false;
        };
        (object.group, object.ticket) = (Some(group), ticket);
        true
    }

    /// Appends to a member list, and renumbers the list if its tickets have run out.
    #[inline]
    fn push_member(&mut self, set: ObjectId, member: ObjectId) -> Option<Ticket> {
        self.get_mut(set)?.extras_mut().members.push(member).or_else(|| {
            self.reorder(set, |_| {});
            self.get_mut(set)?.extras_mut().members.push(member)
        })
    }

    /// Removes a member from a set or a group. Returns false if it was not a member.
    pub fn remove(&mut self, set: ObjectId, member: ObjectId) -> bool {
        if let Some(ticket) = self.set_tickets.remove(&(member, set)) {
            self.remove_ticket(set, ticket);
        } else if self.contains(set, member) {
            self.leave_group(member);
        } else {
            return false;
        }
        true
    }

    #[inline]
    fn leave_group(&mut self, member: ObjectId) {
        if let Some(object) = self.get_mut(member)
            && let (Some(group), ticket) = (object.group.take(), object.ticket)
        {
            self.remove_ticket(group, ticket);
        }
    }

    #[inline]
    fn remove_ticket(&mut self, set: ObjectId, ticket: Ticket) {
        let removal = self.rules.removal;
        if let Some(moved) = self.get_mut(set).and_then(|set| set.extras_mut().members.remove(ticket, removal)) {
            self.set_ticket(set, moved, ticket);
        }
    }

    fn set_ticket(&mut self, set: ObjectId, member: ObjectId, ticket: Ticket) {
        match self.get_mut(member) {
            Some(object) if object.group == Some(set) => object.ticket = ticket,
            _ => drop(self.set_tickets.insert((member, set), ticket)),
        }
    }

    /// Removes every member from a set or a group.
    pub(crate) fn clear(&mut self, set: ObjectId) {
        loop {
            let Some(last) = self.members(set).next_back() else {
                return;
            };
            self.remove(set, last);
        }
    }

    /// Lets `permute` change the order of the members.
    pub fn reorder(&mut self, set: ObjectId, permute: impl FnOnce(&mut [ObjectId])) {
        let mut order: Vec<_> = self.members(set).collect();
        permute(&mut order);
        let mut members = Members::default();
        for member in order {
            if let Some(ticket) = members.push(member) {
                self.set_ticket(set, member, ticket);
            }
        }
        if let Some(set) = self.get_mut(set) {
            set.extras_mut().members = members;
        }
    }

    /// Estimates the memory that the objects take.
    pub fn heap_bytes(&self) -> usize {
        self.table.heap_bytes() + self.set_tickets.len() * 28
    }
}
