//! Publishing and subscribing: between objects, through an EventManager, or through a message queue.

mod dispatch;
mod event_manager;
mod listeners;
mod message_objects;
mod publisher;
mod queues;
mod subscriptions;

use tscript_sim::Text;

use crate::library::Library;

pub(super) fn register(lib: &mut Library) {
    listeners::register(lib);
    event_manager::register(lib);
    queues::register(lib);
    message_objects::register(lib);
}

/// Returns the name of an event's default handler method.
fn handler_name(event: &[u8]) -> Text {
    [b"on", event].concat().into()
}
