//! Models objects that listen to another object's events, as Torque2D and the module manager allow.

use tscript::{Object, Result, Value};

use super::call::ok;
use super::weak_objects::WeakObjects;
use super::{Call, Models};
use crate::paid::{Paid, heap_size};

pub(super) const MODELS: Models = &[
    ("SimObject::addListener", |c| listen(c, Some(c.this), c.object(0), true)),
    ("SimObject::removeListener", |c| listen(c, Some(c.this), c.object(0), false)),
    ("SimObject::startListening", |c| listen(c, c.object(0), Some(c.this), true)),
    ("SimObject::stopListening", |c| listen(c, c.object(0), Some(c.this), false)),
    ("SimObject::removeAllListeners", |c| {
        c.take::<Listeners>(c.this);
        ok(())
    }),
    ("SimObject::postEvent", |c| {
        let callback = c.text(0)?.map(|event| format!("on{event}"));
        for &listener in of(c)?.iter() {
            c.callback(listener, &callback, c.args_from(1))?;
        }
        ok(())
    }),
];

#[derive(Default)]
struct Listeners(WeakObjects);
heap_size!(Listeners(_));

/// Returns the objects that listen to `this`.
pub(super) fn of(call: &Call) -> Result<Paid<Vec<Object>>> {
    call.change_own(|listeners: &mut Listeners| listeners.0.living(call))?
}

pub(super) fn listen(call: &Call, source: Option<Object>, listener: Option<Object>, listens: bool) -> Result<Value> {
    if let (Some(source), Some(listener)) = (source, listener) {
        call.change(source, |listeners: &mut Listeners| {
            listeners.0.remove(call.meter(), listener)?;
            if listens { listeners.0.push(call, listener) } else { Ok(()) }
        })??;
    }
    ok(())
}
