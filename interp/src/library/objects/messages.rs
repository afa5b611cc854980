//! Publishing and subscribing: between objects, through an EventManager, or through a message queue.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use tscript_grammar::lossy_text;
use tscript_sim::{Name, ObjectId, Text, Value};

use super::broadcast::broadcast;
use crate::Level;
use crate::library::Library;
use crate::runtime::{Env, Heap, Host, Reference, Storage, This, World};

/// The listeners of an object, in the order in which they were added.
#[derive(Default)]
struct Listeners(Vec<ObjectId>);

/// The subscribers of each event or queue, with the method to call on each.
#[derive(Default)]
struct Topics(IndexMap<Name, Vec<(ObjectId, Text)>, RandomState>);

impl Topics {
    fn listeners(&mut self, topic: Option<Name>) -> Option<&mut Vec<(ObjectId, Text)>> {
        self.0.get_mut(&topic?)
    }

    /// Adds a topic, and returns whether it is new.
    fn open(&mut self, topic: Option<Name>) -> bool {
        topic.filter(|topic| !self.0.contains_key(topic)).map(|topic| self.0.insert(topic, Vec::new())).is_some()
    }

    fn close(&mut self, topic: Option<Name>) {
        topic.and_then(|topic| self.0.shift_remove(&topic));
    }

    fn subscribe(&mut self, topic: Option<Name>, listener: Option<ObjectId>, method: Text) -> bool {
        let Some((listeners, listener)) = self.listeners(topic).zip(listener) else { return false };
        listeners.retain(|(known, _)| *known != listener);
        listeners.push((listener, method));
        true
    }

    fn unsubscribe(&mut self, topic: Option<Name>, listener: Option<ObjectId>) {
        self.listeners(topic).into_iter().for_each(|listeners| listeners.retain(|(known, _)| Some(*known) != listener));
    }

    fn heap_bytes(&self) -> usize {
        self.0.values().map(|listeners| 64 + 24 * listeners.capacity()).sum()
    }
}

/// Returns the name of an event's default handler method.
fn handler_name(event: &[u8]) -> Text {
    [b"on", event].concat().into()
}

/// Adds or removes a listener, and drops any listeners that have been deleted.
fn set_listening(env: &mut Env<Heap>, speaker: Option<ObjectId>, listener: Option<ObjectId>, is_listening: bool) {
    let Some((speaker, listener)) = speaker.zip(listener) else { return };
    let mut listeners = std::mem::take(&mut env.data::<Listeners>(This(speaker)).0);
    env.budget().charge_steps(16 * listeners.len());
    listeners.retain(|&known| env.heap().objects.get(known).is_some() && (is_listening || known != listener));
    if is_listening && !listeners.contains(&listener) {
        listeners.push(listener);
    }
    env.data::<Listeners>(This(speaker)).0 = listeners;
}

pub(super) fn register(lib: &mut Library) {
    lib.world.budget.memory_gauges.push(|world: &World| {
        let of_managers = world.heap.objects.iter().filter_map(|object| object.data::<Topics>());
        of_managers.chain(world.heap.existing_state()).map(Topics::heap_bytes).sum()
    });
    listeners(lib);
    event_manager(lib);
    queues(lib);
}

fn listeners(lib: &mut Library) {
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
        |env: &mut Env<Heap>, this: This| env.data::<Listeners>(this).0.clear(),
    );
    lib.method(
        "SimObject::postEvent(event, data)",
        "Calls the method `on<event>(data)` on each of the object's listeners that has it.",
        |env: &mut Env<World>, this: This, event: Text, data: Option<Value>| {
            let method = handler_name(&event);
            let calls = env.data::<Listeners>(this).0.iter().map(|&id| (id, method.clone())).collect();
            broadcast(env, calls, vec![data.unwrap_or(Value::EMPTY)], Value::EMPTY)
        },
    );
}

fn event_manager(lib: &mut Library) {
    let class = lib.class("EventManager", "SimObject");
    lib.world.add_field(class, "queue", "TypeString", 1, Storage::Text(Value::EMPTY));
    lib.method(
        "EventManager::registerEvent(event)",
        "Registers an event so that objects can subscribe to it. Returns false if it is already registered.",
        |env: &mut Env<Heap>, this: This, event: Text| {
            let event = env.optional_name(&event);
            env.data::<Topics>(this).open(event)
        },
    );
    lib.method(
        "EventManager::unregisterEvent(event)",
        "Removes an event and all subscriptions to it.",
        |env: &mut Env<Heap>, this: This, event: Text| {
            let event = env.optional_name(&event);
            env.data::<Topics>(this).close(event);
        },
    );
    lib.method(
        "EventManager::isRegisteredEvent(event)",
        "Returns whether an event is registered.",
        |env: &mut Env<Heap>, this: This, event: Text| {
            let event = env.optional_name(&event);
            env.data::<Topics>(this).listeners(event).is_some()
        },
    );
    lib.method(
        "EventManager::subscribe(listener, event, method)",
        "Subscribes an object to an event, which will call its `method` (by default `on<event>`). Returns \
         false if the event is not registered or the object does not exist.",
        |env: &mut Env<Heap>, this: This, listener: Reference, event: Text, method: Option<Text>| {
            let method = method.filter(|method| !method.is_empty()).unwrap_or_else(|| handler_name(&event));
            let event = env.optional_name(&event);
            env.data::<Topics>(this).subscribe(event, listener.0, method)
        },
    );
    lib.method(
        "EventManager::remove(listener, event)",
        "Unsubscribes an object from an event.",
        |env: &mut Env<Heap>, this: This, listener: Reference, event: Text| {
            let event = env.optional_name(&event);
            env.data::<Topics>(this).unsubscribe(event, listener.0);
        },
    );
    lib.method(
        "EventManager::removeAll(listener)",
        "Unsubscribes an object from all of the manager's events.",
        |env: &mut Env<Heap>, this: This, listener: Reference| {
            env.data::<Topics>(this)
                .0
                .values_mut()
                .for_each(|listeners| listeners.retain(|(known, _)| Some(*known) != listener.0));
        },
    );
    lib.method(
        "EventManager::postEvent(event, data)",
        "Calls each subscriber of an event, passing `data`.",
        |env: &mut Env<World>, this: This, event: Text, data: Option<Value>| {
            let event = env.optional_name(&event);
            let calls = env.data::<Topics>(this).listeners(event).cloned().unwrap_or_default();
            broadcast(env, calls, vec![data.unwrap_or(Value::EMPTY)], Value::from_int(1))
        },
    );
    lib.method(
        "EventManager::dumpEvents()",
        "Prints the names of the registered events.",
        |env: &mut Env<(Heap, Host)>, this: This| {
            for event in env.data::<Topics>(this).0.keys().cloned().collect::<Vec<_>>() {
                env.print(Level::Info, event.text());
            }
        },
    );
    lib.method(
        "EventManager::dumpSubscribers(event)",
        "Prints the subscribers of an event, or of all events if none is given.",
        |env: &mut Env<(Heap, Host)>, this: This, wanted: Option<Text>| {
            let wanted = env.optional_name(&wanted.unwrap_or_default());
            for (event, listeners) in env.data::<Topics>(this).0.clone() {
                for (id, method) in
                    listeners.into_iter().filter(|_| wanted.as_ref().is_none_or(|wanted| *wanted == event))
                {
                    env.print(
                        Level::Info,
                        format!("{}: {id}.{}", lossy_text(event.text()), lossy_text(&method)).as_bytes(),
                    );
                }
            }
        },
    );
}

fn queues(lib: &mut Library) {
    lib.function(
        "registerMessageQueue(queue)",
        "Creates a message queue with this name, unless one exists.",
        |env: &mut Env<Heap>, queue: Text| {
            let queue = env.optional_name(&queue);
            env.heap_mut().state::<Topics>().open(queue);
        },
    );
    lib.function(
        "unregisterMessageQueue(queue)",
        "Removes a message queue and its list of listeners.",
        |env: &mut Env<Heap>, queue: Text| {
            let queue = env.optional_name(&queue);
            env.heap_mut().state::<Topics>().close(queue);
        },
    );
    lib.function(
        "registerMessageListener(queue, listener)",
        "Adds an object to the listeners of a queue, creating the queue if needed.",
        |env: &mut Env<Heap>, queue: Text, listener: Reference| {
            let queue = env.optional_name(&queue);
            env.heap_mut().state::<Topics>().open(queue.clone());
            env.heap_mut().state::<Topics>().subscribe(queue, listener.0, "onMessageReceived".into())
        },
    );
    lib.function(
        "unregisterMessageListener(queue, listener)",
        "Removes an object from the listeners of a queue.",
        |env: &mut Env<Heap>, queue: Text, listener: Reference| {
            let queue = env.optional_name(&queue);
            env.heap_mut().state::<Topics>().unsubscribe(queue, listener.0);
        },
    );
    lib.function(
        "dispatchMessage(queue, message, data)",
        "Calls `onMessageReceived(queue, message, data)` on each listener of a queue.",
        |env: &mut Env<World>, queue: Text, message: Value, data: Option<Value>| {
            let name = env.optional_name(&queue);
            let calls = env.heap_mut().state::<Topics>().listeners(name).cloned().unwrap_or_default();
            broadcast(env, calls, vec![queue.into(), message, data.unwrap_or(Value::EMPTY)], Value::from_int(1))
        },
    );
}
