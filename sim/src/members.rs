//! The members of sets and groups, and their order.
//!
//! An object can be in any number of *sets*, and in at most one *group*, which owns it. Each membership records its
//! slot in the list of members, so that no operation has to search the list.

use crate::object::{Object, ObjectId};
use crate::ranked_list::RankedList;
use crate::registry::Registry;

/// What happens to the order when a member leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// The remaining members keep their order.
    KeepsOrder,
    /// The last member moves into the gap.
    LastFillsGap,
}

/// The members of a set or a group.
pub(crate) type Members = RankedList<ObjectId>;

/// The slot of an object that its group owns but no longer lists.
const UNLISTED: u32 = u32::MAX;

impl Registry {
    #[inline]
    fn list(&self, set: ObjectId) -> Option<&Members> {
        Some(&self.get(set)?.extras()?.members)
    }

    #[inline]
    fn list_mut(&mut self, set: ObjectId) -> Option<&mut Members> {
        Some(&mut self.get_mut(set)?.extras_mut().members)
    }

    /// Returns the members of a set or a group in order, and charges a step for each.
    pub fn members(&self, set: ObjectId) -> impl DoubleEndedIterator<Item = ObjectId> {
        self.meter.each(self.list(set).into_iter().flat_map(Members::iter).copied())
    }

    /// Returns the number of members of a set or a group.
    #[inline]
    pub fn member_count(&self, set: ObjectId) -> usize {
        self.list(set).map_or(0, Members::len)
    }

    /// Returns the member at this index.
    #[inline(always)]
    pub fn member(&self, set: ObjectId, index: usize) -> Option<ObjectId> {
        let members = self.list(set)?;
        members.at(members.slot_of(index)).copied()
    }

    /// Returns the index of a member.
    pub fn index_of(&self, set: ObjectId, member: ObjectId) -> Option<usize> {
        Some(self.list(set)?.rank_of(self.slot(set, member)?))
    }

    /// Returns whether an object is a direct member of a set or a group.
    pub fn contains(&self, set: ObjectId, member: ObjectId) -> bool {
        self.slot(set, member).is_some()
    }

    /// Returns the groups that own an object, innermost first, and charges a step for each.
    pub fn owners(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.meter.each(std::iter::successors(self.get(id).and_then(Object::group), |&id| self.get(id)?.group()))
    }

    /// Returns whether `inner` is `outer`, or is owned by `outer` at any depth.
    #[inline]
    pub fn encloses(&self, outer: ObjectId, inner: ObjectId) -> bool {
        outer == inner || (self.member_count(outer) > 0 && self.owners(inner).any(|owner| owner == outer))
    }

    /// Returns the members of a set and of the sets within it, depth first. Each set is entered only once.
    pub fn descendants(&self, set: ObjectId) -> impl Iterator<Item = ObjectId> {
        let mut entered = foldhash::HashSet::from_iter([set]);
        // A position takes far less memory than an iterator, and sets may nest to any depth.
        let mut open = vec![(set, 0)];
        self.meter.each(std::iter::from_fn(move || {
            loop {
                let (set, index) = open.last_mut()?;
                let Some(member) = self.member(*set, *index as usize) else {
                    open.pop();
                    continue;
                };
                *index += 1_u32;
                if self.member_count(member) > 0 && entered.insert(member) {
                    open.push((member, 0));
                }
                return Some(member);
            }
        }))
    }

    #[inline]
    fn slot(&self, set: ObjectId, member: ObjectId) -> Option<usize> {
        let slot = match self.get(member) {
            Some(object) if object.group == Some(set) && object.slot != UNLISTED => object.slot,
            Some(&Object { first_set: Some((first, slot)), .. }) if first == set => slot,
            _ => *self.set_slots.get(&(member, set))?,
        };
        Some(slot as usize)
    }

    fn set_slot(&mut self, set: ObjectId, member: ObjectId, slot: usize) {
        match self.get_mut(member) {
            Some(object) if object.group == Some(set) => object.slot = slot as u32,
            Some(Object { first_set: Some((first, own)), .. }) if *first == set => *own = slot as u32,
            _ => drop(self.set_slots.insert((member, set), slot as u32)),
        }
    }

    /// Adds a member to a set. Returns false if it was a member already.
    pub fn add_to_set(&mut self, set: ObjectId, member: ObjectId) -> bool {
        if self.contains(set, member) || self.get(member).is_none() {
            return false;
        }
        let Some(slot) = self.list_mut(set).map(|members| members.push(member) as u32) else { return false };
        match self.get_mut(member) {
            Some(Object { first_set: first @ None, .. }) => *first = Some((set, slot)),
            _ => drop(self.set_slots.insert((member, set), slot)),
        }
        true
    }

    /// Moves an object to a group. Returns false if it was there already, or if the group would come to own itself.
    #[inline]
    pub fn add_to_group(&mut self, group: ObjectId, member: ObjectId) -> bool {
        match self.get(member).map(Object::group) {
            None => return false,
            Some(old) if old == Some(group) || self.encloses(member, group) => return false,
            Some(Some(_)) => self.leave_group(member),
            Some(None) => {}
        }
        self.append_to_group(group, member)
    }

    /// Adds an object to a group, with no check. The object must have no group, and must not enclose this one.
    #[inline]
    pub fn append_to_group(&mut self, group: ObjectId, member: ObjectId) -> bool {
        let slot = self.list_mut(group).map(|members| members.push(member));
        let (Some(slot), Some(object)) = (slot, self.get_mut(member)) else { return false };
        (object.group, object.slot) = (Some(group), slot as u32);
        true
    }

    /// Removes a member from a set or a group. Returns false if it was not a member.
    pub fn remove(&mut self, set: ObjectId, member: ObjectId) -> bool {
        let first = self.get_mut(member).and_then(|object| object.first_set.take_if(|(first, _)| *first == set));
        if let Some(slot) = first.map(|(_, slot)| slot).or_else(|| self.set_slots.remove(&(member, set))) {
            self.vacate(set, slot as usize);
        } else if self.contains(set, member) {
            self.leave_group(member);
        } else {
            return false;
        }
        true
    }

    /// Takes a member that is about to be destroyed out of a list. If the list is its group's, it keeps that owner.
    pub fn unlist(&mut self, set: ObjectId, member: ObjectId) {
        let is_owned = self.get(member).is_some_and(|object| object.group == Some(set));
        if self.remove(set, member)
            && let Some(object) = self.get_mut(member).filter(|_| is_owned)
        {
            (object.group, object.slot) = (Some(set), UNLISTED);
        }
    }

    /// Takes an object's owner away, but leaves its id in the list of that group, which is about to be destroyed.
    pub fn disown(&mut self, member: ObjectId) {
        if let Some(object) = self.get_mut(member) {
            object.group = None;
        }
    }

    /// Removes an object from its group and from every set, and releases its own members.
    #[inline]
    pub(crate) fn end_memberships(&mut self, id: ObjectId) {
        while let Some(last) = self.list(id).and_then(|members| members.iter().next_back().copied()) {
            self.meter.charge(1);
            if !self.remove(id, last) {
                // The member has been disowned.
                self.list_mut(id).and_then(Members::pop);
            }
        }
        if let Some((set, _)) = self.get(id).and_then(|object| object.first_set) {
            self.remove(set, id);
        }
        while !self.set_slots.is_empty()
            && let Some((&(_, set), _)) = self.set_slots.range((id, ObjectId::LOWEST)..=(id, ObjectId::ROOT)).next()
        {
            self.meter.charge(1);
            self.remove(set, id);
        }
        self.leave_group(id);
    }

    #[inline]
    fn leave_group(&mut self, member: ObjectId) {
        if let Some(object) = self.get_mut(member)
            && let (Some(group), slot) = (object.group.take(), object.slot)
            && slot != UNLISTED
        {
            self.vacate(group, slot as usize);
        }
    }

    /// Takes the member in this slot out of a list, by the engine's rule for the order of the rest.
    #[inline]
    fn vacate(&mut self, set: ObjectId, slot: usize) {
        let removal = self.rules.removal;
        let Some(members) = self.list_mut(set) else { return };
        let last = if removal == Removal::LastFillsGap { members.pop() } else { members.remove(slot).and(None) };
        let is_sparse = members.is_sparse();
        if let (Some(last), Some(gap)) = (last, members.at_mut(slot)) {
            *gap = last;
            self.set_slot(set, last, slot);
        }
        if is_sparse {
            self.reorder(set, |_| {});
        }
    }

    /// Moves a member to the end of its set.
    pub fn move_to_back(&mut self, set: ObjectId, member: ObjectId) {
        self.relocate(set, member, Members::push);
    }

    /// Moves a member to the start of its set.
    pub fn move_to_front(&mut self, set: ObjectId, member: ObjectId) {
        if self.index_of(set, member).is_none_or(|index| index == 0) {
            return;
        }
        if !self.list(set).is_some_and(Members::has_room_in_front) {
            // The room lasts for so many moves that rebuilding costs little for each.
            self.rebuild(set, 1 + self.member_count(set) / 2, |_| {});
        }
        self.relocate(set, member, Members::push_front);
    }

    fn relocate(&mut self, set: ObjectId, member: ObjectId, insert: fn(&mut Members, ObjectId) -> usize) {
        let (Some(old), Some(members)) = (self.slot(set, member), self.list_mut(set)) else { return };
        members.remove(old);
        let (new, is_sparse) = (insert(members, member), members.is_sparse());
        self.set_slot(set, member, new);
        if is_sparse {
            self.reorder(set, |_| {});
        }
    }

    /// Moves a member to just before another.
    pub fn move_before(&mut self, set: ObjectId, member: ObjectId, next: ObjectId) {
        let slots = self.slot(set, member).zip(self.slot(set, next)).filter(|_| member != next);
        let (Some((old, next)), Some(members)) = (slots, self.list_mut(set)) else { return };
        members.remove(old);
        let (moved, is_sparse) = (members.insert(next, member), members.is_sparse());
        self.meter.charge(moved.len() as u64);
        for slot in moved {
            if let Some(&member) = self.list(set).and_then(|members| members.at(slot)) {
                self.set_slot(set, member, slot);
            }
        }
        if is_sparse {
            self.reorder(set, |_| {});
        }
    }

    /// Lets `permute` change the order of the members.
    #[inline(never)]
    pub fn reorder(&mut self, set: ObjectId, permute: impl FnOnce(&mut [ObjectId])) {
        self.rebuild(set, 0, permute);
    }

    /// Builds a list without holes between its members, and with `room` holes before them.
    fn rebuild(&mut self, set: ObjectId, room: usize, permute: impl FnOnce(&mut [ObjectId])) {
        let mut order: Vec<_> = self.members(set).collect();
        permute(&mut order);
        (room..).zip(&order).for_each(|(slot, &member)| self.set_slot(set, member, slot));
        if let Some(members) = self.list_mut(set) {
            *members = Members::new(room, order);
        }
        self.meter.charge_memory(room * size_of::<ObjectId>());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{ClassId, IdSyntax, Meter, RegistryRules};

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(48))]

        #[test]
        fn members_behave_as_a_vector(
            removal in prop::sample::select(vec![Removal::KeepsOrder, Removal::LastFillsGap]),
            is_group: bool,
            steps in prop::collection::vec((0..7_u8, any::<usize>(), any::<usize>()), 0..600),
        ) {
            let rules = RegistryRules { first_id: 10, id_syntax: IdSyntax::Strict, removal };
            let mut objects = Registry::new(rules, Meter::default());
            let create = |objects: &mut Registry| {
                let (object, id) = (objects.blank(ClassId(0)), objects.take_id().unwrap());
                objects.register(object, id, None);
                id
            };
            let (set, mut model) = (create(&mut objects), Vec::new());
            for (action, a, b) in steps {
                if action < 2 || model.is_empty() {
                    let id = create(&mut objects);
                    let is_added = if is_group { objects.add_to_group(set, id) } else { objects.add_to_set(set, id) };
                    prop_assert!(is_added);
                    model.push(id);
                    continue;
                }
                let (at, other) = (a % model.len(), model[b % model.len()]);
                let member = model[at];
                prop_assert_eq!((objects.index_of(set, member), objects.member(set, at)), (Some(at), Some(member)));
                match action {
                    2 => {
                        objects.destroy(member);
                        if removal == Removal::KeepsOrder { model.remove(at) } else { model.swap_remove(at) };
                    }
                    3 => {
                        objects.move_to_front(set, member);
                        model[..=at].rotate_right(1);
                    }
                    4 | 5 => {
                        objects.move_to_back(set, member);
                        model[at..].rotate_left(1);
                    }
                    _ => {
                        objects.move_before(set, member, other);
                        model.remove(at);
                        model.insert(model.iter().position(|&id| id == other).unwrap_or(at), member);
                    }
                }
                prop_assert!(objects.members(set).eq(model.iter().copied()));
            }
        }
    }
}
