//! Adding objects to sets and groups, and removing them.

use smallvec::{SmallVec, smallvec};
use tscript_sim::{Name, ObjectId, Value};

use super::{Container, Env, Step, Subject, Task, World, id_value};
use crate::{DiagnosticKind, Result};

/// The memory that is charged for a new membership.
pub(super) const MEMBER_BYTES: usize = 64;

/// The calls of `onObjectRemoved` and `onObjectAdded` that are due after a change of membership. Each entry holds the
/// set, the name of the callback and the member.
#[derive(Default)]
#[must_use]
pub(crate) struct MemberCallbacks(SmallVec<[(ObjectId, Name, ObjectId); 2]>);

impl MemberCallbacks {
    /// Returns the step that makes the calls, or `None` if there are none.
    #[inline]
    pub(crate) fn into_step(self) -> Option<Step> {
        (!self.0.is_empty()).then(|| Step::Task(Box::new(self)))
    }
}

impl Task for MemberCallbacks {
    fn resume(&mut self, env: &mut Env<World>, _: Value) -> Result<Step> {
        while !self.0.is_empty() {
            let (set, callback, member) = self.0.remove(0);
            if let Some(call) = env.callback(set, &callback, smallvec![id_value(member)]) {
                return Ok(call);
            }
        }
        Ok(Step::Done(Value::EMPTY))
    }
}

impl World {
    #[inline]
    fn queue_member_callback(&self, callbacks: &mut MemberCallbacks, set: ObjectId, callback: &Name, member: ObjectId) {
        if callback.names_a_function() && self.rules.objects.sets_report_changes && self.method(set, callback).is_some()
        {
            callbacks.0.push((set, callback.clone(), member));
        }
    }

    /// Adds an object to a set, or moves it to a group.
    #[inline]
    pub(crate) fn add_member(&mut self, set: ObjectId, member: ObjectId) -> MemberCallbacks {
        let mut callbacks = MemberCallbacks::default();
        let is_added = match self.container(set) {
            Container::None => false,
            Container::Set if set == member && !self.rules.objects.set_can_hold_itself => false,
            Container::Set => self.heap.objects.add_to_set(set, member),
            Container::Group if self.heap.objects.encloses(member, set) => {
                let message = format!("{} cannot go inside itself", self.describe(member));
                self.warn(DiagnosticKind::Object, message);
                false
            }
            Container::Group => {
                let old = self.heap.objects.get(member).and_then(|object| object.group());
                if let Some(old) = old.filter(|&old| old != set) {
                    self.queue_member_callback(
                        &mut callbacks,
                        old,
                        &self.definitions.known_names.on_object_removed,
                        member,
                    );
                }
                let has_moved = self.heap.objects.add_to_group(set, member);
                if has_moved && self.class_of(member).is_some_and(|class| !class.field_hooks.is_empty()) {
                    self.queue_field_hooks(Subject::Registered(member), |name| {
                        name.text().eq_ignore_ascii_case(b"parentGroup")
                    });
                }
                has_moved
            }
        };
        if is_added {
            self.meter().charge_memory(MEMBER_BYTES);
            self.queue_member_callback(&mut callbacks, set, &self.definitions.known_names.on_object_added, member);
        }
        callbacks
    }

    pub(crate) fn remove_member(&mut self, set: ObjectId, member: ObjectId) -> MemberCallbacks {
        let mut callbacks = MemberCallbacks::default();
        if self.heap.objects.remove(set, member) {
            self.queue_member_callback(&mut callbacks, set, &self.definitions.known_names.on_object_removed, member);
        }
        callbacks
    }
}
