//! Which objects listen to which topics, and in what order.

use std::collections::BTreeMap;

use foldhash::HashMap;
use tscript_sim::{Meter, Name, NativeData, ObjectId, Registry, Text};

/// The memory of a subscription in both maps.
const SUBSCRIPTION_BYTES: usize = 112;
const TOPIC_BYTES: usize = 48;
const FIRST_SWEEP: usize = 16;

/// An event of an EventManager, or a message queue. Topics are ordered by age.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Topic(u64);

/// Subscriptions to topics. Deleting an object leaves its subscriptions here. They are dropped when their topic is next
/// listed, or when the subscriptions have doubled in number.
#[derive(Default)]
pub(super) struct Subscriptions {
    /// The listener and its method, by topic and then by the time of subscribing.
    in_order: BTreeMap<(Topic, u64), (ObjectId, Text)>,
    /// The time of subscribing, by listener and then by topic.
    by_listener: BTreeMap<(ObjectId, Topic), u64>,
    topics: HashMap<Name, Topic>,
    /// A counter from which topics and times are taken.
    clock: u64,
    sweep_at: usize,
}

impl Subscriptions {
    pub(super) fn topic(&self, name: &Name) -> Option<Topic> {
        self.topics.get(name).copied()
    }

    /// Returns the topics in no particular order.
    pub(super) fn topics<'a>(&'a self, meter: &'a Meter) -> impl Iterator<Item = (Topic, Name)> {
        meter.each(self.topics.iter()).map(|(name, &topic)| (topic, name.clone()))
    }

    /// Returns the topic of this name, and adds it if it is new.
    pub(super) fn open(&mut self, name: Name) -> Topic {
        self.clock += 1;
        *self.topics.entry(name).or_insert(Topic(self.clock))
    }

    /// Removes a topic and its subscriptions.
    pub(super) fn close(&mut self, name: &Name, meter: &Meter) {
        let Some(topic) = self.topics.remove(name) else { return };
        while let Some(listener) = self.in_order.range((topic, 0)..=(topic, u64::MAX)).next().map(|(_, entry)| entry.0)
        {
            meter.charge(1);
            self.unsubscribe(topic, listener);
        }
        if self.topics.capacity() > 8 * self.topics.len().max(FIRST_SWEEP) {
            self.topics.shrink_to_fit();
        }
    }

    pub(super) fn has(&self, topic: Topic, listener: ObjectId) -> bool {
        self.by_listener.contains_key(&(listener, topic))
    }

    /// Makes an object the last listener of a topic.
    pub(super) fn subscribe(
        &mut self,
        topic: Topic,
        listener: ObjectId,
        method: Text,
        objects: &Registry,
        meter: &Meter,
    ) {
        if self.in_order.len() >= self.sweep_at {
            meter.charge(self.in_order.len() as u64);
            self.in_order.retain(|_, (listener, _)| objects.get(*listener).is_some());
            self.by_listener.retain(|(listener, _), _| objects.get(*listener).is_some());
            self.sweep_at = FIRST_SWEEP.max(2 * self.in_order.len());
        }
        self.unsubscribe(topic, listener);
        self.clock += 1;
        meter.charge_memory(SUBSCRIPTION_BYTES + method.heap_bytes());
        self.in_order.insert((topic, self.clock), (listener, method));
        self.by_listener.insert((listener, topic), self.clock);
    }

    pub(super) fn unsubscribe(&mut self, topic: Topic, listener: ObjectId) {
        if let Some(time) = self.by_listener.remove(&(listener, topic)) {
            self.in_order.remove(&(topic, time));
        }
    }

    pub(super) fn unsubscribe_from_all(&mut self, listener: ObjectId, meter: &Meter) {
        let all = (listener, Topic(0))..=(listener, Topic(u64::MAX));
        while let Some((&(_, topic), _)) = self.by_listener.range(all.clone()).next() {
            meter.charge(1);
            self.unsubscribe(topic, listener);
        }
    }

    /// Returns a topic's listeners and their methods, in order, and drops the listeners that have been deleted.
    pub(super) fn listeners(
        &mut self,
        topic: Topic,
        objects: &Registry,
        meter: &Meter,
    ) -> impl Iterator<Item = (ObjectId, Text)> {
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let (&(_, time), (listener, method)) = self.in_order.range((topic, from)..=(topic, u64::MAX)).next()?;
                meter.charge(1);
                from = time + 1;
                match objects.get(*listener) {
                    Some(_) => return Some((*listener, method.clone())),
                    None => self.unsubscribe(topic, *listener),
                }
            }
        })
    }
}

impl NativeData for Subscriptions {
    fn heap_bytes(&self) -> usize {
        /// The first nodes of the two trees, which are as large for one entry as for eleven.
        const ROOT_BYTES: usize = 768;
        let methods = self.in_order.values().map(|(_, method)| SUBSCRIPTION_BYTES + method.heap_bytes());
        self.in_order.len().min(1) * ROOT_BYTES + self.topics.len() * TOPIC_BYTES + methods.sum::<usize>()
    }
}
