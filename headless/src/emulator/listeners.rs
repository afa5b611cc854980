//! Models objects that listen to another object's events, as Torque2D and the module manager allow.

use tscript::{Object, Result, Value};

use super::call::ok;
use super::{Call, Models};

pub(super) const MODELS: Models = &[
    ("SimObject::addListener", |c| listen(c, Some(c.this), c.object(0), true)),
    ("SimObject::removeListener", |c| listen(c, Some(c.this), c.object(0), false)),
    ("SimObject::startListening", |c| listen(c, c.object(0), Some(c.this), true)),
    ("SimObject::stopListening", |c| listen(c, c.object(0), Some(c.this), false)),
    ("SimObject::removeAllListeners", |c| {
        c.own(std::mem::take::<Listeners>);
        ok(())
    }),
    ("SimObject::postEvent", |c| {
        let callback = format!("on{}", c.text(0));
        for listener in of(c) {
            c.callback(listener, &callback, c.args_from(1))?;
        }
        ok(())
    }),
];

#[derive(Default)]
struct Listeners(Vec<Object>);

/// Returns the objects that listen to `this`.
pub(super) fn of(call: &Call) -> Vec<Object> {
    call.own(|listeners: &mut Listeners| listeners.0.clone())
}

pub(super) fn listen(call: &Call, source: Option<Object>, listener: Option<Object>, listens: bool) -> Result<Value> {
    if let (Some(source), Some(listener)) = (source, listener) {
        call.state(source, |listeners: &mut Listeners| {
            listeners.0.retain(|other| *other != listener && call.vm.exists(*other));
            listeners.0.extend(listens.then_some(listener));
        });
    }
    ok(())
}
