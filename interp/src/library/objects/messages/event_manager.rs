//! The EventManager class, which listens to a message queue and passes each message on to that event's subscribers.

use tscript_sim::{Text, TextBuf, Value};

use super::dispatch::{Content, dispatch, dispatch_to};
use super::handler_name;
use super::publisher::Publisher;
use crate::library::Library;
use crate::runtime::{Env, Heap, Host, Reference, Storage, Subject, This, World};
use crate::{Level, Result};

fn print(env: &mut Env<(Heap, Host)>, pieces: &[&[u8]]) -> Result<()> {
    let mut line = TextBuf::new(env.meter());
    line.put_all(pieces)?;
    env.print(Level::Info, &line);
    Ok(())
}

/// Makes a manager a listener of the queue that its field names, and returns that name unless it is empty.
fn join_queue(env: &mut Env<World>, This(manager): This) -> Result<Option<Text>> {
    let queue = env.text(&env.field(Subject::Registered(manager), b"queue", b"")?);
    let Some(topic) = Publisher::Queues.open(env, &queue) else { return Ok(None) };
    Publisher::Queues.subscribe_once(env, topic, manager);
    Ok(Some(queue))
}

pub(super) fn register(lib: &mut Library) {
    let class = lib.class("EventManager", "SimObject");
    lib.world.add_field(class, "queue", "TypeString", 1, Storage::Text(Value::EMPTY));
    lib.method(
        "EventManager::registerEvent(event)",
        "Registers an event so that objects can subscribe to it. Returns false if it is already registered.",
        |env: &mut Env<World>, this: This, event: Text| -> Result<bool> {
            join_queue(env, this)?;
            let manager = Publisher::Manager(this);
            Ok(manager.topic(env, &event).is_none() && manager.open(env, &event).is_some())
        },
    );
    lib.method(
        "EventManager::unregisterEvent(event)",
        "Removes an event and all subscriptions to it.",
        |env: &mut Env<Heap>, this: This, event: Text| Publisher::Manager(this).close(env, &event),
    );
    lib.method(
        "EventManager::isRegisteredEvent(event)",
        "Returns whether an event is registered.",
        |env: &mut Env<Heap>, this: This, event: Text| Publisher::Manager(this).topic(env, &event).is_some(),
    );
    lib.method(
        "EventManager::subscribe(listener, event, method)",
        "Subscribes an object to an event, which will call its `method` (by default `on<event>`) once for each \
         subscription. Returns false if the event is not registered or the object does not exist.",
        |env: &mut Env<Heap>, this: This, listener: Reference, event: Text, method: Option<Text>| {
            let method = method.filter(|method| !method.is_empty()).unwrap_or_else(|| handler_name(&event));
            let manager = Publisher::Manager(this);
            let pair = manager.topic(env, &event).zip(listener.0);
            pair.map(|(topic, listener)| manager.subscribe(env, topic, listener, method)).is_some()
        },
    );
    lib.method(
        "EventManager::remove(listener, event)",
        "Ends an object's first subscription to an event. The last subscriber takes its place.",
        |env: &mut Env<Heap>, this: This, listener: Reference, event: Text| {
            let topic = Publisher::Manager(this).topic(env, &event);
            Publisher::Manager(this).unsubscribe(env, topic, listener);
        },
    );
    lib.method(
        "EventManager::removeAll(listener)",
        "Does what `remove` does for each of the manager's events.",
        |env: &mut Env<Heap>, this: This, listener: Reference| {
            if let Reference(Some(listener)) = listener {
                let manager = Publisher::Manager(this);
                manager.with(env, |all, _, meter| all.unsubscribe_from_all(listener, manager.gap(), meter));
            }
        },
    );
    lib.method(
        "EventManager::postEvent(event, data)",
        "Dispatches an event to the manager's `queue`, and so calls each subscriber with `data`.",
        |env: &mut Env<World>, this: This, event: Text, data: Option<Value>| {
            let content = Content::Event(event, data.unwrap_or(Value::EMPTY));
            match join_queue(env, this)? {
                Some(queue) => dispatch(env, queue, content),
                None => {
                    let manager = env.collect([(this.0, Text::default())])?;
                    dispatch_to(env, manager, Text::default(), content)
                }
            }
        },
    );
    lib.method(
        "EventManager::dumpEvents()",
        "Prints the names of the registered events.",
        |env: &mut Env<(Heap, Host)>, this: This| {
            Publisher::Manager(this).topics(env)?.into_iter().try_for_each(|(_, event)| print(env, &[event.text()]))
        },
    );
    lib.method(
        "EventManager::dumpSubscribers(event)",
        "Prints the subscribers of an event, or of all events if none is given.",
        |env: &mut Env<(Heap, Host)>, this: This, wanted: Option<Text>| -> Result<()> {
            let (manager, wanted) = (Publisher::Manager(this), env.optional_name(&wanted.unwrap_or_default()));
            for (topic, event) in manager.topics(env)? {
                let is_wanted = wanted.as_ref().is_none_or(|wanted| *wanted == event);
                for (id, method) in manager.listeners(env, is_wanted.then_some(topic))? {
                    print(env, &[event.text(), format!(": {id}.").as_bytes(), &method])?;
                }
            }
            Ok(())
        },
    );
}
