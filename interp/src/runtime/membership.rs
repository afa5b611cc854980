//! Joining and leaving sets and groups.

use smallvec::{SmallVec, smallvec};
use tscript_sim::{Name, ObjectId, Value};

use super::{Container, World, id_value};
use crate::runtime::{Env, Step, Task};
use crate::{DiagnosticKind, Result};

/// The calls of `onObjectRemoved` and `onObjectAdded` that a change of membership asks for.
#[derive(Default)]
#[must_use]
pub(crate) struct MemberCallbacks(SmallVec<[(ObjectId, Name, ObjectId); 2]>);

impl MemberCallbacks {
    /// The step that delivers them, unless there are none.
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
    fn notice(&self, notices: &mut MemberCallbacks, set: ObjectId, callback: &Name, member: ObjectId) {
        if callback.names_a_function() && self.rules.objects.sets_report_changes && self.method(set, callback).is_some()
        {
            notices.0.push((set, callback.clone(), member));
        }
    }

    /// Adds an object to a set, or moves it to a group.
    #[inline]
    pub(crate) fn add_member(&mut self, set: ObjectId, member: ObjectId) -> MemberCallbacks {
        let mut notices = MemberCallbacks::default();
        let is_added = match self.container(set) {
            Container::None => false,
            Container::Set if set == member && !self.rules.objects.set_can_hold_itself => false,
            Container::Set => self.heap.objects.add_to_set(set, member),
            Container::Group if self.heap.encloses(member, set) => {
                let message = format!("{} cannot go inside itself", self.describe(member));
                self.warn(DiagnosticKind::Object, message);
                false
            }
            Container::Group => {
                let old = self.heap.objects.get(member).and_then(|object| object.group());
                if let Some(old) = old.filter(|&old| old != set) {
                    self.notice(&mut notices, old, &self.definitions.known_names.on_object_removed, member);
                }
                self.heap.objects.add_to_group(set, member)
            }
        };
        if is_added {
            self.budget.charge(48);
            self.notice(&mut notices, set, &self.definitions.known_names.on_object_added, member);
        }
        notices
    }

    pub(crate) fn remove_member(&mut self, set: ObjectId, member: ObjectId) -> MemberCallbacks {
        let mut notices = MemberCallbacks::default();
        if self.heap.objects.remove(set, member) {
            self.notice(&mut notices, set, &self.definitions.known_names.on_object_removed, member);
        }
        notices
    }
}
