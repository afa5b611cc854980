//! Joining and leaving sets and groups.

use smallvec::{SmallVec, smallvec};
use tscript_sim::{Name, ObjectId, Value};

use super::{Container, World, id_value};
use crate::native::{Env, Step, Task};
use crate::{DiagnosticKind, Result};

/// The calls of `onObjectRemoved` and `onObjectAdded` that a change of membership asks for.
#[derive(Default)]
#[must_use]
pub(crate) struct Notices(SmallVec<[(ObjectId, Name, ObjectId); 2]>);

impl Notices {
    /// The step that delivers them, unless there are none.
    #[inline]
    pub(crate) fn into_step(self) -> Option<Step> {
        (!self.0.is_empty()).then(|| Step::Task(Box::new(self)))
    }
}

impl Task for Notices {
    fn resume(&mut self, env: &mut Env, _: Value) -> Result<Step> {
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
    fn notice(&self, notices: &mut Notices, set: ObjectId, callback: &Name, member: ObjectId) {
        if callback.names_a_function() && self.rules.objects.sets_report_changes && self.method(set, callback).is_some()
        {
            notices.0.push((set, callback.clone(), member));
        }
    }

    /// Adds an object to a set, or moves it to a group.
    #[inline]
    pub(crate) fn add_member(&mut self, set: ObjectId, member: ObjectId) -> Notices {
        let mut notices = Notices::default();
        let is_added = match self.container(set) {
            Container::None => false,
            Container::Set if set == member && !self.rules.objects.set_can_hold_itself => false,
            Container::Set => self.objects.add_to_set(set, member),
            Container::Group if self.encloses(member, set) => {
                let message = format!("{} cannot go inside itself", self.describe(member));
                self.warn(DiagnosticKind::Object, message);
                false
            }
            Container::Group => {
                let old = self.objects.get(member).and_then(|object| object.group());
                if let Some(old) = old.filter(|&old| old != set) {
                    self.notice(&mut notices, old, &self.words.on_object_removed, member);
                }
                self.objects.add_to_group(set, member)
            }
        };
        if is_added {
            self.charge(48);
            self.notice(&mut notices, set, &self.words.on_object_added, member);
        }
        notices
    }

    pub(crate) fn remove_member(&mut self, set: ObjectId, member: ObjectId) -> Notices {
        let mut notices = Notices::default();
        if self.objects.remove(set, member) {
            self.notice(&mut notices, set, &self.words.on_object_removed, member);
        }
        notices
    }

    /// Whether `inner` is `outer`, or is owned by it at any depth.
    #[inline]
    pub(crate) fn encloses(&self, outer: ObjectId, inner: ObjectId) -> bool {
        let mut owners = std::iter::successors(Some(inner), |&id| self.objects.get(id)?.group());
        outer == inner || (self.objects.members(outer).next().is_some() && owners.any(|owner| owner == outer))
    }
}
