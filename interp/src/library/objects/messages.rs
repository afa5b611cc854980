//! Publishing and subscribing: between objects, through an EventManager, or through a message queue.

use tscript_sim::{Meter, MeteredVec, Name, NativeData, ObjectId, Registry, Text, TextBuf, Value};

use super::broadcast::{Calls, broadcast};
use super::subscriptions::{Subscriptions, Topic};
use crate::library::Library;
use crate::runtime::{Env, Heap, Host, Reference, Storage, This, Uses, World};
use crate::{Level, Result};

/// The listeners of an object, who all subscribe to the default topic.
#[derive(Default)]
struct Listeners(Subscriptions);

impl NativeData for Listeners {
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

/// What keeps subscriptions.
#[derive(Clone, Copy)]
pub(super) enum Publisher {
    Speaker(This),
    Manager(This),
    Queues,
}

impl Publisher {
    fn subscriptions<'e>(self, env: &'e mut Env<impl Uses<Heap>>) -> &'e mut Subscriptions {
        match self {
            Publisher::Speaker(this) => &mut env.data::<Listeners>(this).0,
            Publisher::Manager(this) => env.data(this),
            Publisher::Queues => env.heap_mut().state(),
        }
    }

    /// Lends the subscriptions together with the objects, among which they may be stored.
    fn with<T>(
        self,
        env: &mut Env<impl Uses<Heap>>,
        act: impl FnOnce(&mut Subscriptions, &Registry, &Meter) -> T,
    ) -> T {
        let mut subscriptions = std::mem::take(self.subscriptions(env));
        let result = act(&mut subscriptions, &env.heap().objects, env.meter());
        *self.subscriptions(env) = subscriptions;
        result
    }

    pub(super) fn topic(self, env: &mut Env<impl Uses<Heap>>, name: &[u8]) -> Option<Topic> {
        let name = env.heap().names.get(name)?.clone();
        self.subscriptions(env).topic(&name)
    }

    fn open(self, env: &mut Env<Heap>, name: &[u8]) -> Option<Topic> {
        env.optional_name(name).map(|name| self.subscriptions(env).open(name))
    }

    fn close(self, env: &mut Env<Heap>, name: &[u8]) {
        if let Some(name) = env.heap().names.get(name).cloned() {
            self.with(env, |all, _, meter| all.close(&name, meter));
        }
    }

    /// Subscribes a listener to a topic, and returns whether both exist.
    fn subscribe(self, env: &mut Env<Heap>, topic: Option<Topic>, listener: Reference, method: Text) -> bool {
        let Some((topic, listener)) = topic.zip(listener.0) else { return false };
        self.with(env, |all, objects, meter| all.subscribe(topic, listener, method, objects, meter));
        true
    }

    fn unsubscribe(self, env: &mut Env<Heap>, name: &[u8], listener: Reference) {
        if let Some((topic, listener)) = self.topic(env, name).zip(listener.0) {
            self.subscriptions(env).unsubscribe(topic, listener);
        }
    }

    pub(super) fn listeners(self, env: &mut Env<impl Uses<Heap>>, topic: Option<Topic>) -> Result<Calls> {
        let Some(topic) = topic else { return env.collect([]) };
        Ok(self.with(env, |all, objects, meter| MeteredVec::collect(meter, all.listeners(topic, objects, meter)))?)
    }

    /// Returns the topics with their names, oldest first.
    fn topics(self, env: &mut Env<impl Uses<Heap>>) -> Result<MeteredVec<(Topic, Name)>> {
        let mut topics = self.with(env, |all, _, meter| MeteredVec::collect(meter, all.topics(meter)))?;
        topics.sort_unstable_by_key(|&(topic, _)| topic);
        Ok(topics)
    }
}

/// Returns the name of an event's default handler method.
fn handler_name(event: &[u8]) -> Text {
    [b"on", event].concat().into()
}

/// Adds or removes a listener. One that is listening already keeps its place.
fn set_listening(env: &mut Env<Heap>, speaker: Option<ObjectId>, listener: Option<ObjectId>, is_listening: bool) {
    let Some((speaker, listener)) = speaker.zip(listener) else { return };
    let (speaker, topic) = (Publisher::Speaker(This(speaker)), Topic::default());
    if !is_listening {
        speaker.subscriptions(env).unsubscribe(topic, listener);
    } else if !speaker.subscriptions(env).has(topic, listener) {
        speaker.subscribe(env, Some(topic), Reference(Some(listener)), Text::default());
    }
}

fn print(env: &mut Env<(Heap, Host)>, pieces: &[&[u8]]) -> Result<()> {
    let mut line = TextBuf::new(env.meter());
    line.put_all(pieces)?;
    env.print(Level::Info, &line);
    Ok(())
}

pub(super) fn register(lib: &mut Library) {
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
        |env: &mut Env<Heap>, this: This| *env.data(this) = Listeners::default(),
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

fn event_manager(lib: &mut Library) {
    let class = lib.class("EventManager", "SimObject");
    lib.world.add_field(class, "queue", "TypeString", 1, Storage::Text(Value::EMPTY));
    lib.method(
        "EventManager::registerEvent(event)",
        "Registers an event so that objects can subscribe to it. Returns false if it is already registered.",
        |env: &mut Env<Heap>, this: This, event: Text| {
            let manager = Publisher::Manager(this);
            manager.topic(env, &event).is_none() && manager.open(env, &event).is_some()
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
        "Subscribes an object to an event, which will call its `method` (by default `on<event>`). Returns \
         false if the event is not registered or the object does not exist.",
        |env: &mut Env<Heap>, this: This, listener: Reference, event: Text, method: Option<Text>| {
            let method = method.filter(|method| !method.is_empty()).unwrap_or_else(|| handler_name(&event));
            let topic = Publisher::Manager(this).topic(env, &event);
            Publisher::Manager(this).subscribe(env, topic, listener, method)
        },
    );
    lib.method(
        "EventManager::remove(listener, event)",
        "Unsubscribes an object from an event.",
        |env: &mut Env<Heap>, this: This, listener: Reference, event: Text| {
            Publisher::Manager(this).unsubscribe(env, &event, listener)
        },
    );
    lib.method(
        "EventManager::removeAll(listener)",
        "Unsubscribes an object from all of the manager's events.",
        |env: &mut Env<Heap>, this: This, listener: Reference| {
            if let Reference(Some(listener)) = listener {
                Publisher::Manager(this).with(env, |all, _, meter| all.unsubscribe_from_all(listener, meter));
            }
        },
    );
    lib.method(
        "EventManager::postEvent(event, data)",
        "Calls each subscriber of an event, passing `data`.",
        |env: &mut Env<World>, this: This, event: Text, data: Option<Value>| {
            let topic = Publisher::Manager(this).topic(env, &event);
            let calls = Publisher::Manager(this).listeners(env, topic)?;
            broadcast(env, calls, vec![data.unwrap_or(Value::EMPTY)], Value::from_int(1))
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

fn queues(lib: &mut Library) {
    lib.function(
        "registerMessageQueue(queue)",
        "Creates a message queue with this name, unless one exists.",
        |env: &mut Env<Heap>, queue: Text| _ = Publisher::Queues.open(env, &queue),
    );
    lib.function(
        "unregisterMessageQueue(queue)",
        "Removes a message queue and its list of listeners.",
        |env: &mut Env<Heap>, queue: Text| Publisher::Queues.close(env, &queue),
    );
    lib.function(
        "registerMessageListener(queue, listener)",
        "Adds an object to the listeners of a queue, creating the queue if needed.",
        |env: &mut Env<Heap>, queue: Text, listener: Reference| {
            let topic = Publisher::Queues.open(env, &queue);
            Publisher::Queues.subscribe(env, topic, listener, "onMessageReceived".into())
        },
    );
    lib.function(
        "unregisterMessageListener(queue, listener)",
        "Removes an object from the listeners of a queue.",
        |env: &mut Env<Heap>, queue: Text, listener: Reference| Publisher::Queues.unsubscribe(env, &queue, listener),
    );
    lib.function(
        "dispatchMessage(queue, message, data)",
        "Calls `onMessageReceived(queue, message, data)` on each listener of a queue.",
        |env: &mut Env<World>, queue: Text, message: Value, data: Option<Value>| {
            let topic = Publisher::Queues.topic(env, &queue);
            let calls = Publisher::Queues.listeners(env, topic)?;
            broadcast(env, calls, vec![queue.into(), message, data.unwrap_or(Value::EMPTY)], Value::from_int(1))
        },
    );
}
