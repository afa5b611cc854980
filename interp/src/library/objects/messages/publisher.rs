//! The three things that keep subscriptions, behind one interface.

use tscript_sim::{Meter, MeteredVec, Name, NativeData, ObjectId, Registry, Text};

use super::subscriptions::{Gap, Subscriptions, Topic};
use crate::Result;
use crate::library::objects::broadcast::Calls;
use crate::runtime::{Env, Heap, Reference, This, Uses};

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
    pub(super) fn subscriptions<'e>(self, env: &'e mut Env<impl Uses<Heap>>) -> &'e mut Subscriptions {
        match self {
            Publisher::Speaker(this) => &mut env.data::<Listeners>(this).0,
            Publisher::Manager(this) => env.data(this),
            Publisher::Queues => env.heap_mut().state(),
        }
    }

    /// Lends the subscriptions together with the objects, among which they may be stored.
    pub(super) fn with<T>(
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

    pub(super) fn open(self, env: &mut Env<impl Uses<Heap>>, name: &[u8]) -> Option<Topic> {
        env.optional_name(name).map(|name| self.subscriptions(env).open(name))
    }

    pub(super) fn close(self, env: &mut Env<impl Uses<Heap>>, name: &[u8]) {
        if let Some(name) = env.heap().names.get(name).cloned() {
            self.with(env, |all, _, meter| all.close(&name, meter));
        }
    }

    pub(super) fn gap(self) -> Gap {
        if matches!(self, Publisher::Manager(_)) { Gap::FilledByLast } else { Gap::Closed }
    }

    pub(super) fn subscribe(self, env: &mut Env<impl Uses<Heap>>, topic: Topic, listener: ObjectId, method: Text) {
        self.with(env, |all, objects, meter| all.subscribe(topic, listener, method, objects, meter));
    }

    /// Subscribes a listener that is not subscribed yet, and returns whether it was not.
    pub(super) fn subscribe_once(self, env: &mut Env<impl Uses<Heap>>, topic: Topic, listener: ObjectId) -> bool {
        let is_new = self.subscriptions(env).place_of(topic, listener).is_none();
        if is_new {
            self.subscribe(env, topic, listener, Text::default());
        }
        is_new
    }

    /// Ends a listener's first subscription to a topic, and returns whether it had one.
    pub(super) fn unsubscribe(self, env: &mut Env<impl Uses<Heap>>, topic: Option<Topic>, listener: Reference) -> bool {
        let pair = topic.zip(listener.0);
        pair.is_some_and(|(topic, listener)| self.subscriptions(env).unsubscribe(topic, listener, self.gap()))
    }

    /// Returns a topic's listeners and their methods, in order.
    pub(super) fn listeners(self, env: &mut Env<impl Uses<Heap>>, topic: Option<Topic>) -> Result<Calls> {
        let Some(topic) = topic else { return env.collect([]) };
        Ok(self.with(env, |all, objects, meter| {
            let mut from = 0;
            let calls = std::iter::from_fn(|| {
                let (place, subscription) = all.first_from((topic, from), self.gap(), objects, meter)?;
                from = place + 1;
                Some((subscription.listener, subscription.method))
            });
            MeteredVec::collect(meter, calls)
        })?)
    }

    /// Returns the topics with their names, oldest first.
    pub(super) fn topics(self, env: &mut Env<impl Uses<Heap>>) -> Result<MeteredVec<(Topic, Name)>> {
        let mut topics = self.with(env, |all, _, meter| MeteredVec::collect(meter, all.topics(meter)))?;
        topics.sort_unstable_by_key(|&(topic, _)| topic);
        Ok(topics)
    }
}
