//! The Message class, whose objects are sent through message queues.

use tscript_sim::{Text, Value};

use super::dispatch::{Content, dispatch};
use crate::DiagnosticKind;
use crate::library::Library;
use crate::runtime::{Definitions, Env, Heap, Reference, This, World};

pub(super) fn register(lib: &mut Library) {
    let class = lib.class("Message", "SimObject");
    lib.world.definitions.classes[class].has_callbacks = true;
    lib.world.link_script_classes(class);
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
            let message = Content::Object(message.id());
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
