//! The Message class, whose objects are sent through message queues.

use tscript_sim::{Text, Value};

use super::messages::Publisher;
use crate::diagnostic::abbreviated;
use crate::library::Library;
use crate::runtime::{Callable, Definitions, Env, Heap, Reference, Step, This, World, id_value};
use crate::{DiagnosticKind, Result};

pub(super) fn register(lib: &mut Library) {
    let class = lib.class("Message", "SimObject");
    lib.world.definitions.classes[class].has_callbacks = true;
    lib.world.link_script_classes(class);
    lib.function(
        "isQueueRegistered(queue)",
        "Returns whether a message queue with this name exists.",
        |env: &mut Env<Heap>, queue: Text| Publisher::Queues.topic(env, &queue).is_some(),
    );
    lib.function(
        "dispatchMessageObject(queue, message)",
        "Calls `onMessageObjectReceived(queue, message)` on each listener of a queue until one does not return \
         true, and returns whether all did.",
        move |env: &mut Env<World>, queue: Option<Text>, message: Option<Reference>| {
            let message = message.and_then(|message| env.heap.objects.get(message.0?));
            let Some(message) = message.filter(|message| env.definitions.classes.is_a(message.class, class)) else {
                env.warn(DiagnosticKind::Arguments, "dispatchMessageObject needs an object of the class Message");
                return Ok(Value::from_int(0));
            };
            let message = id_value(message.id());
            dispatch(env, queue.unwrap_or_default(), message)
        },
    );
    lib.method(
        "Message::getType()",
        "Returns the name of the message's script class, or else of its native class.",
        |env: &mut Env<(Heap, Definitions)>, This(id): This| {
            let message = env.heap().objects.get(id)?;
            Some(message.script_class.as_ref().unwrap_or(&env.definitions().classes[message.class].name).text().clone())
        },
    );
    lib.methods(
        ["Message::addReference()", "Message::freeReference()"],
        "Does nothing, because a message lasts until it is deleted, as it does in Torque3D.",
        || {},
    );
}

fn dispatch(env: &mut Env<World>, queue: Text, message: Value) -> Result<Value> {
    let topic = Publisher::Queues.topic(env, &queue);
    if topic.is_none() {
        env.warn(DiagnosticKind::Arguments, format!("there is no message queue `{}`", abbreviated(&queue)));
    }
    let (mut listeners, mut has_called) = (Publisher::Queues.listeners(env, topic)?.into_iter(), false);
    env.finish_holding(queue.heap_bytes(), move |env: &mut Env<World>, answer: Value| {
        if std::mem::replace(&mut has_called, true) && !answer.is_true(&env.rules.numbers) {
            return Ok(Step::Done(Value::from_int(0)));
        }
        let Some((listener, _)) = listeners.find(|&(id, _)| env.heap.objects.get(id).is_some()) else {
            return Ok(Step::Done(Value::from_int(1)));
        };
        let arguments = [id_value(listener), queue.clone().into(), message.clone()];
        Ok(match env.method_named(listener, b"onMessageObjectReceived") {
            Some(method) => Step::Call(Callable::Known(method, Some(listener)), arguments.into()),
            None => Step::Done(Value::from_int(0)),
        })
    })
}
