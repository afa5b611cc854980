//! The data that the host keeps on objects.

use std::any::{Any, TypeId};

use tscript_grammar::lossy_text;
use tscript_sim::NativeData;

use crate::runtime::{HostData, Subject, World};
use crate::{DiagnosticKind, Interpreter, Object, Result};

impl Interpreter {
    /// Returns the object's data of type `T`, or `None` if it has no such data or has been deleted.
    pub fn data<T: Any>(&self, object: Object) -> Option<&T> {
        self.world.heap.objects.get(object.0)?.data().map(|HostData(data)| data)
    }

    /// Returns a mutable reference to the object's data of type `T`, or `None` if it has no such data or has been
    /// deleted.
    pub fn data_mut<T: Any>(&mut self, object: Object) -> Option<&mut T> {
        self.world.heap.objects.get_mut(object.0)?.data_mut().map(|HostData(data)| data)
    }

    /// Gives an object data, which replaces any of the same type. This fails if the object has been deleted.
    pub fn set_data(&mut self, object: Object, data: impl Any) -> Result<()> {
        let subject = Subject::Registered(self.require_object(object)?);
        attach(&mut self.world, subject, Box::new(HostData(data)));
        Ok(())
    }
}

/// Gives an object data, which replaces any of the same type.
pub(super) fn attach(world: &mut World, subject: Subject, data: Box<dyn NativeData>) {
    if let Some(all_data) = world.subject_mut(subject).map(|object| &mut object.extras_mut().data) {
        all_data.retain(|existing| <dyn Any>::type_id(&**existing) != <dyn Any>::type_id(&*data));
        all_data.push(data);
    }
}

/// Makes the `T` that a new object of the same class would get. An object lacks it if it is older than the extension of
/// its class. Every object can have `()`, the data of a plain class.
fn make<T: Any>(world: &World, subject: Subject) -> Option<Box<dyn NativeData>> {
    if TypeId::of::<T>() == TypeId::of::<()>() {
        return Some(Box::new(HostData(())));
    }
    let makers = &world.definitions.classes[world.subject(subject)?.class].data_makers;
    makers.iter().find(|(kind, _)| *kind == TypeId::of::<HostData<T>>()).map(|(_, make)| make())
}

/// Calls the getter of a field with the object's data. Returns `None` if the object can have no `T`.
#[inline(always)]
pub(super) fn read_data<T: Any, R>(world: &World, subject: Subject, get: impl FnOnce(&T) -> R) -> Option<R> {
    let made;
    let HostData(data) = match world.subject(subject)?.data() {
        Some(data) => data,
        None => {
            made = make::<T>(world, subject)?;
            <dyn Any>::downcast_ref(&*made)?
        }
    };
    Some(get(data))
}

/// Returns the object's data for a method, or for the setter of a field. If the object can have no `T`, warns that this
/// `member` does nothing, and returns `None`.
#[inline(always)]
pub(super) fn data_to_change<'w, T: Any>(world: &'w mut World, subject: Subject, member: &str) -> Option<&'w mut T> {
    if world.subject(subject)?.data::<HostData<T>>().is_none() {
        supply::<T>(world, subject, member);
    }
    world.subject_mut(subject)?.data_mut().map(|HostData(data)| data)
}

#[cold]
fn supply<T: Any>(world: &mut World, subject: Subject, member: &str) {
    if let Some(data) = make::<T>(world, subject) {
        attach(world, subject, data);
    } else {
        world.warn(DiagnosticKind::Object, lacks_data::<T>(world, subject, member));
    }
}

/// Returns the warning that a field or a method of the host has no data to work on.
#[cold]
pub(super) fn lacks_data<T>(world: &World, subject: Subject, member: &str) -> String {
    let class = world.subject(subject).map(|object| lossy_text(world.definitions.classes[object.class].name.text()));
    let (class, kind) = (class.unwrap_or("object".into()), std::any::type_name::<T>());
    format!("the host's {member} does nothing on this {class}, which has no data of type `{kind}`")
}
