//! The registration and the deletion of objects. Both are tasks, because they call hooks and script callbacks.

use smallvec::{SmallVec, smallvec};
use tscript_engines::Callbacks;
use tscript_sim::{ClassId, FunctionId, Index, Name, Object, ObjectId, Stage, Value};

use super::membership::MEMBER_BYTES;
use super::{Arguments, Callable, Container, Env, MemberCallbacks, Step, Task, World, id_value};
use crate::{DiagnosticKind, Result};

/// Where an object is placed after its `onAdd` has run.
#[derive(Clone, Copy)]
pub(crate) enum Placement {
    /// In the object that encloses its declaration. Unless that parent is a group, the object also joins RootGroup.
    Parent(ObjectId),
    /// In `$instantGroup`, or else in RootGroup, unless the object has a group by then.
    Default,
    /// In DataBlockGroup, unless the object has a group by then.
    Datablocks,
}

/// The task that completes a new object: it runs the native hooks and `onAdd`, and adds the object to its group. The
/// result is the object's id.
pub(crate) struct Registration {
    id: ObjectId,
    placement: Placement,
    next: RegistrationStep,
}

#[derive(Clone, Copy)]
enum RegistrationStep {
    Hook(usize),
    JoinGroup,
    JoinSet,
    End,
}

impl Registration {
    pub(crate) fn new(id: ObjectId, placement: Placement) -> Registration {
        Registration { id, placement, next: RegistrationStep::Hook(0) }
    }

    pub(crate) fn id(&self) -> ObjectId {
        self.id
    }

    /// Creates the task for an object that was declared again, which skips the hooks and `onAdd`.
    pub(crate) fn redeclared(id: ObjectId, placement: Placement) -> Registration {
        Registration { id, placement, next: RegistrationStep::JoinGroup }
    }
}

impl Task for Registration {
    #[inline]
    fn resume(&mut self, env: &mut Env<World>, _: Value) -> Result<Step> {
        let id = self.id;
        while let Some(class) = env.class_of(id) {
            let step = match self.next {
                RegistrationStep::Hook(at) if at < class.add_hooks.len() => {
                    self.next = RegistrationStep::Hook(at + 1);
                    Some(Step::Hook(class.add_hooks[at].clone(), id))
                }
                RegistrationStep::Hook(_) => {
                    self.next = RegistrationStep::JoinGroup;
                    env.lifecycle_callback(id, &env.definitions.known_names.on_add)
                }
                RegistrationStep::JoinGroup => {
                    self.next = RegistrationStep::JoinSet;
                    env.join_group(id, self.placement).into_step()
                }
                RegistrationStep::JoinSet => {
                    self.next = RegistrationStep::End;
                    match self.placement {
                        Placement::Parent(set) if env.container(set) == Container::Set => {
                            env.add_member(set, id).into_step()
                        }
                        _ => None,
                    }
                }
                RegistrationStep::End => break,
            };
            if let Some(step) = step {
                return Ok(step);
            }
        }
        let is_refused = env.calls.refused == Some(id);
        Ok(Step::Done(Value::from_int(if is_refused { 0 } else { id.get() as i32 })))
    }

    /// Adds the object to its group anyway, since an object that nothing owns could never be found and deleted.
    fn abandon(&mut self, world: &mut World) {
        if matches!(self.next, RegistrationStep::Hook(_) | RegistrationStep::JoinGroup) {
            let _ = world.join_group(self.id, self.placement);
        }
    }
}

/// The task that deletes objects and everything that they own. It uses a work list instead of recursion.
pub(crate) struct Deletion {
    /// The work list, which is processed from its end.
    pending: SmallVec<[(ObjectId, DeletionStep); 2]>,
}

#[derive(Clone, Copy, PartialEq)]
enum DeletionStep {
    /// Goes on to `Begin` if the object is still in this set, which it first leaves in this way.
    Leave(ObjectId, Leaving),
    /// Starts the deletion if the object is still alive.
    Begin,
    /// Runs the next native hook. The variant holds how many have run.
    Hook(usize),
    /// Deletes the remaining members of a group, and then the group.
    Members,
}

/// What happens between a set and a member before the member's `onRemove` runs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leaving {
    /// Nothing happens.
    Stays,
    /// The member leaves, and the set's `onObjectRemoved` is called.
    Removed,
    /// The set no longer lists the member, but still owns it.
    Unlisted,
    /// The group no longer owns the member, but still lists it.
    Disowned,
}

impl Deletion {
    #[inline]
    pub(crate) fn of(id: ObjectId) -> Deletion {
        Deletion { pending: smallvec![(id, DeletionStep::Begin)] }
    }

    /// Creates the task that deletes members of a set, the last one first.
    pub(crate) fn of_members(set: ObjectId, members: impl Iterator<Item = ObjectId>, leaving: Leaving) -> Deletion {
        Deletion { pending: members.map(|id| (id, DeletionStep::Leave(set, leaving))).collect() }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.pending)
    }

    /// Sorts a group's members and queues them, so that the highest id is deleted first. Returns false if there are
    /// none to delete.
    fn queue_members(&mut self, world: &mut World, group: ObjectId) -> bool {
        if !world.heap.objects.members(group).is_sorted() {
            world.heap.objects.reorder(group, <[ObjectId]>::sort_unstable);
        }
        let leaving = if world.rules.objects.dying_group_empties { Leaving::Removed } else { Leaving::Disowned };
        let start = self.pending.len();
        let is_alive = |&id: &ObjectId| {
            id != ObjectId::ROOT && world.heap.objects.get(id).is_some_and(|member| member.stage == Stage::Alive)
        };
        let members = world.heap.objects.members(group).filter(is_alive);
        self.pending.extend(members.map(|id| (id, DeletionStep::Leave(group, leaving))));
        self.pending.len() > start
    }
}

impl Task for Deletion {
    #[inline]
    fn resume(&mut self, env: &mut Env<World>, _: Value) -> Result<Step> {
        while let Some((id, step)) = self.pending.pop() {
            let Some(class) = env.class_of(id) else { continue };
            match step {
                DeletionStep::Leave(set, _) if !env.heap.objects.contains(set, id) => {}
                DeletionStep::Leave(set, leaving) => {
                    self.pending.push((id, DeletionStep::Begin));
                    match leaving {
                        _ if id == ObjectId::ROOT => {}
                        Leaving::Stays => {}
                        Leaving::Removed => match env.remove_member(set, id).into_step() {
                            Some(callbacks) => return Ok(callbacks),
                            None => continue,
                        },
                        Leaving::Unlisted => env.heap.objects.unlist(set, id),
                        Leaving::Disowned => env.heap.objects.disown(id),
                    }
                }
                DeletionStep::Begin if id == ObjectId::ROOT => {
                    env.warn(DiagnosticKind::Object, "RootGroup cannot be deleted")
                }
                DeletionStep::Begin => {
                    let Some(object) = env.heap.objects.get_mut(id).filter(|object| object.stage == Stage::Alive)
                    else {
                        continue;
                    };
                    object.stage = Stage::Dying;
                    self.pending.push((id, DeletionStep::Hook(0)));
                    if let Some(call) = env.lifecycle_callback(id, &env.definitions.known_names.on_remove) {
                        return Ok(call);
                    }
                }
                DeletionStep::Hook(done) if done < class.remove_hooks.len() => {
                    self.pending.push((id, DeletionStep::Hook(done + 1)));
                    return Ok(Step::Hook(class.remove_hooks[class.remove_hooks.len() - 1 - done].clone(), id));
                }
                DeletionStep::Hook(_) if class.container != Container::Group => env.destroy(id),
                DeletionStep::Hook(_) | DeletionStep::Members => {
                    self.pending.push((id, DeletionStep::Members));
                    if !self.queue_members(env, id) {
                        self.pending.pop();
                        env.destroy(id);
                    }
                }
            }
        }
        Ok(Step::Done(Value::EMPTY))
    }

    /// Destroys the objects whose deletion has begun, without further callbacks, because a deletion cannot begin twice.
    fn abandon(&mut self, world: &mut World) {
        let is_orphan = |object: &Object| object.group().is_none() && object.stage == Stage::Alive;
        self.pending.retain(|&mut (id, step)| match step {
            DeletionStep::Leave(..) => false,
            // A member that has left its group could otherwise never be found again.
            DeletionStep::Begin => id != ObjectId::ROOT && world.heap.objects.get(id).is_some_and(is_orphan),
            DeletionStep::Hook(_) | DeletionStep::Members => true,
        });
        while let Some((id, _)) = self.pending.pop() {
            if world.container(id) == Container::Group {
                self.queue_members(world, id);
            }
            world.destroy(id);
        }
    }
}

impl World {
    /// Creates RootGroup and DataBlockGroup. The classes must have been defined first.
    pub(crate) fn create_root_groups(&mut self, group_class: ClassId) {
        self.heap.datablock_group = self.heap.objects.take_id();
        for (id, name) in [(Some(ObjectId::ROOT), "RootGroup"), (self.heap.datablock_group, "DataBlockGroup")] {
            let Some(id) = id else { continue };
            let (group, name) = (self.instantiate(group_class), self.heap.names.intern(name.as_bytes()));
            self.register_object(group, id, Some(name));
            if id != ObjectId::ROOT {
                self.heap.objects.add_to_group(ObjectId::ROOT, id);
            }
        }
    }

    /// Creates an object that has no id yet. The host's constructors of native data may panic.
    #[inline]
    pub(crate) fn instantiate(&mut self, class: ClassId) -> Box<Object> {
        let mut object = self.heap.objects.blank(class);
        for (_, make) in &self.definitions.classes[class].data_makers {
            object.extras_mut().data.push(make());
        }
        self.meter().charge_memory(if object.extras().is_some() { 400 } else { 160 });
        object
    }

    #[inline]
    pub(super) fn register_object(&mut self, object: Box<Object>, id: ObjectId, name: Option<Name>) {
        self.heap.objects.register(object, id, name);
        self.link(id);
    }

    #[inline(never)]
    pub(crate) fn destroy(&mut self, id: ObjectId) {
        if let Some(object) = self.heap.objects.get(id) {
            self.definitions.namespaces.release(object.namespace);
            self.heap.objects.destroy(id);
        }
    }

    /// Returns the `onRemove` of an object, or `Some(None)` if it has none. Returns `None` if deleting the object takes
    /// more than to call that method and to [destroy](Self::destroy) the object.
    #[inline]
    pub(crate) fn only_callback_of_deletion(&self, id: ObjectId) -> Option<Option<FunctionId>> {
        let object = self.heap.objects.get(id).filter(|object| object.stage == Stage::Alive)?;
        let class = &self.definitions.classes[object.class];
        (class.remove_hooks.is_empty() && class.container != Container::Group)
            .then(|| self.lifecycle_method(id, &self.definitions.known_names.on_remove))
    }

    /// Returns the number of arguments of `onAdd` and `onRemove`, each of which is the id. Torque3D passes it twice.
    #[inline]
    pub(crate) fn arguments_of_lifecycle_callback(&self) -> usize {
        if self.rules.objects.callbacks == Callbacks::ScriptClasses { 2 } else { 1 }
    }

    /// Destroys a new object that a hook does not admit, without callbacks. Its declaration then gives 0.
    pub(crate) fn refuse_object(&mut self, id: ObjectId) {
        self.calls.refused = Some(id);
        Deletion { pending: smallvec![(id, DeletionStep::Members)] }.abandon(self);
    }

    /// The fast path of a [`Registration`]: adds a new object to the default group. Returns false, and does nothing, if
    /// a hook or a callback could observe the object.
    #[inline]
    pub(crate) fn complete_without_callbacks(&mut self, registration: &Registration) -> bool {
        let (id, names) = (registration.id, &self.definitions.known_names);
        let Some(object) = self.heap.objects.get(id) else { return false };
        let (class, group) =
            (&self.definitions.classes[object.class], self.instant_group(id).unwrap_or(ObjectId::ROOT));
        let is_unobserved =
            matches!((registration.placement, registration.next), (Placement::Default, RegistrationStep::Hook(0)))
                && object.group().is_none()
                && class.add_hooks.is_empty()
                && class.field_hooks.is_empty()
                && self.lifecycle_method(id, &names.on_add).is_none()
                && !(names.on_object_added.names_a_function() && self.method(group, &names.on_object_added).is_some());
        if is_unobserved {
            self.heap.objects.append_to_group(group, id);
            self.meter().charge_memory(MEMBER_BYTES);
        }
        is_unobserved
    }

    /// Returns the step that calls a method, if the object has it. `%this` is inserted before the arguments.
    #[inline]
    pub(crate) fn callback(&self, id: ObjectId, name: &Name, mut arguments: Arguments) -> Option<Step> {
        let function = self.method(id, name)?;
        arguments.insert(0, id_value(id));
        Some(Step::Call(Callable::Known(function, Some(id)), arguments))
    }

    /// Returns the step that calls `onAdd` or `onRemove`, if the object's class has callbacks and the method exists.
    #[inline(always)]
    fn lifecycle_callback(&self, id: ObjectId, name: &Name) -> Option<Step> {
        Some(Step::Notify(self.lifecycle_method(id, name)?, id))
    }

    #[inline(always)]
    fn lifecycle_method(&self, id: ObjectId, name: &Name) -> Option<FunctionId> {
        if name.names_a_function() && self.class_of(id)?.has_callbacks { self.method(id, name) } else { None }
    }

    #[inline]
    fn join_group(&mut self, id: ObjectId, placement: Placement) -> MemberCallbacks {
        let is_group = |&group: &ObjectId| self.container(group) == Container::Group && group != id;
        let group = match placement {
            Placement::Parent(parent) if is_group(&parent) => Some(parent),
            _ if self.heap.objects.get(id).is_none_or(|object| object.group().is_some()) => {
                return MemberCallbacks::default();
            }
            Placement::Datablocks => self.heap.datablock_group.filter(is_group),
            Placement::Parent(_) => None,
            Placement::Default => self.instant_group(id),
        };
        self.add_member(group.unwrap_or(ObjectId::ROOT), id)
    }

    /// Returns the group that `$instantGroup` refers to, unless that is the new object itself.
    #[inline]
    fn instant_group(&self, new: ObjectId) -> Option<ObjectId> {
        let name = &self.definitions.known_names.instant_group;
        let group = self.find(self.heap.globals.at(name, Index::None, name.hint())?)?;
        (self.container(group) == Container::Group && group != new).then_some(group)
    }
}
