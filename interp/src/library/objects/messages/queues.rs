//! Message queues, to which ScriptMsgListeners listen.

use tscript_sim::{ObjectId, Text, Value};

use super::dispatch::{Content, dispatch};
use super::publisher::Publisher;
use crate::library::Library;
use crate::library::objects::broadcast::broadcast;
use crate::runtime::{Env, Heap, Reference, World};
use crate::{DiagnosticKind, Result};

const ON_REMOVE: &str = "onRemoveFromQueue";

/// Returns whether an object is of a native class.
pub(super) fn is_a(world: &World, object: ObjectId, class: &str) -> bool {
    let pair = world.heap.objects.get(object).zip(world.class_named(class.as_bytes()));
    pair.is_some_and(|(object, class)| world.definitions.classes.is_a(object.class, class))
}

/// Returns the object if it can listen to a queue, and warns if it cannot.
fn as_listener(env: &mut Env<World>, object: Reference) -> Option<ObjectId> {
    let listener = object.0.filter(|&id| is_a(env, id, "ScriptMsgListener"));
    if listener.is_none() {
        env.warn(DiagnosticKind::Arguments, "only a ScriptMsgListener can listen to a message queue");
    }
    listener
}

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "registerMessageQueue(queue)",
        "Creates a message queue with this name, unless one exists.",
        |env: &mut Env<Heap>, queue: Text| _ = Publisher::Queues.open(env, &queue),
    );
    lib.function(
        "unregisterMessageQueue(queue)",
        "Removes a message queue, and calls `onRemoveFromQueue(queue)` on each of its listeners.",
        |env: &mut Env<World>, queue: Text| {
            let topic = Publisher::Queues.topic(env, &queue);
            let (all, method) = (Publisher::Queues.listeners(env, topic)?, Text::from(ON_REMOVE));
            let listeners = all.iter().rev().filter(|&&(id, _)| is_a(env, id, "ScriptMsgListener"));
            let calls = env.collect(listeners.map(|&(id, _)| (id, method.clone())))?;
            Publisher::Queues.close(env, &queue);
            broadcast(env, calls, vec![queue.into()], Value::EMPTY)
        },
    );
    lib.function(
        "isQueueRegistered(queue)",
        "Returns whether a message queue with this name exists.",
        |env: &mut Env<Heap>, queue: Text| Publisher::Queues.topic(env, &queue).is_some(),
    );
    lib.function(
        "registerMessageListener(queue, listener)",
        "Adds a ScriptMsgListener to a queue, which is created if needed, and calls its `onAddToQueue(queue)`. \
         Returns false if the queue has it already.",
        |env: &mut Env<World>, queue: Text, listener: Reference| -> Result<Value> {
            let added = as_listener(env, listener).filter(|&listener| {
                let topic = Publisher::Queues.open(env, &queue);
                topic.is_some_and(|topic| Publisher::Queues.subscribe_once(env, topic, listener))
            });
            let calls = env.collect(added.map(|listener| (listener, "onAddToQueue".into())))?;
            broadcast(env, calls, vec![queue.into()], Value::from_int(added.is_some().into()))
        },
    );
    lib.function(
        "unregisterMessageListener(queue, listener)",
        "Removes a listener from a queue, and calls its `onRemoveFromQueue(queue)`.",
        |env: &mut Env<World>, queue: Text, listener: Reference| -> Result<Value> {
            let topic = Publisher::Queues.topic(env, &queue);
            let removed =
                as_listener(env, listener).filter(|&id| Publisher::Queues.unsubscribe(env, topic, Reference(Some(id))));
            let calls = env.collect(removed.map(|listener| (listener, ON_REMOVE.into())))?;
            broadcast(env, calls, vec![queue.into()], Value::EMPTY)
        },
    );
    lib.function(
        "dispatchMessage(queue, message, data)",
        "Calls `onMessageReceived(queue, message, data)` on each listener of a queue, newest first, until one does \
         not return true. Returns whether all did.",
        |env: &mut Env<World>, queue: Text, message: Text, data: Option<Value>| {
            dispatch(env, queue, Content::Event(message, data.unwrap_or(Value::EMPTY)))
        },
    );
}
