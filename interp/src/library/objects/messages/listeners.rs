//! The listeners that any object can have.

use tscript_sim::{ObjectId, Text, Value};

use super::handler_name;
use super::publisher::Publisher;
use super::subscriptions::{Subscriptions, Topic};
use crate::library::Library;
use crate::library::objects::broadcast::broadcast;
use crate::runtime::{Env, Heap, Reference, This, World};

/// Adds or removes a listener. One that is listening already keeps its place.
fn set_listening(env: &mut Env<Heap>, speaker: Option<ObjectId>, listener: Option<ObjectId>, is_listening: bool) {
    let Some((speaker, listener)) = speaker.zip(listener) else { return };
    let (speaker, topic) = (Publisher::Speaker(This(speaker)), Topic::default());
    if is_listening {
        speaker.subscribe_once(env, topic, listener);
    } else {
        speaker.unsubscribe(env, Some(topic), Reference(Some(listener)));
    }
}

pub(super) fn register(lib: &mut Library) {
    for (signature, help, is_listening) in [
        (
            "SimObject::startListening(speaker)",
            "Makes the object a listener of the events that `speaker` posts with `postEvent`.",
            true,
        ),
        (
            "SimObject::stopListening(speaker)",
            "Stops the object from receiving the events that `speaker` posts.",
            false,
        ),
    ] {
        lib.method(signature, help, move |env: &mut Env<Heap>, This(id): This, other: Reference| {
            set_listening(env, other.0, Some(id), is_listening)
        });
    }
    for (signature, help, is_listening) in [
        (
            "SimObject::addListener(listener)",
            "Adds a listener for the events that the object posts with `postEvent`.",
            true,
        ),
        ("SimObject::removeListener(listener)", "Removes one of the object's listeners.", false),
    ] {
        lib.method(signature, help, move |env: &mut Env<Heap>, This(id): This, other: Reference| {
            set_listening(env, Some(id), other.0, is_listening)
        });
    }
    lib.method(
        "SimObject::removeAllListeners()",
        "Removes all of the object's listeners.",
        |env: &mut Env<Heap>, this: This| *Publisher::Speaker(this).subscriptions(env) = Subscriptions::default(),
    );
    lib.method(
        "SimObject::postEvent(event, data)",
        "Calls the method `on<event>(data)` on each of the object's listeners that has it.",
        |env: &mut Env<World>, this: This, event: Text, data: Option<Value>| {
            let method = handler_name(&event);
            let mut calls = Publisher::Speaker(this).listeners(env, Some(Topic::default()))?;
            calls.iter_mut().for_each(|(_, name)| *name = method.clone());
            broadcast(env, calls, vec![data.unwrap_or(Value::EMPTY)], Value::EMPTY)
        },
    );
}
