//! Which objects listen to which topics, and in what order.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use tscript_sim::{Meter, Name, NativeData, ObjectId, Registry, Text};

/// The memory of a subscription in both maps.
const SUBSCRIPTION_BYTES: usize = 144;
const TOPIC_BYTES: usize = 48;
const FIRST_SWEEP: usize = 16;

/// An event of an EventManager, or a message queue. Topics are ordered by age.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Topic(u64);

/// The position of a subscription among those of its topic.
pub(super) type Place = u64;

#[derive(Clone)]
pub(super) struct Subscription {
    pub(super) listener: ObjectId,
    pub(super) method: Text,
    /// What tells this subscription from another of the same listener.
    pub(super) serial: u64,
}

/// What happens to the place of a subscription that ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    /// The others keep their order.
    Closed,
    FilledByLast,
}

/// Subscriptions to topics. Deleting an object leaves its subscriptions here. They are dropped when their topic is next
/// listed, or when the subscriptions have doubled in number.
#[derive(Default)]
pub(super) struct Subscriptions {
    in_order: BTreeMap<(Topic, Place), Subscription>,
    by_listener: BTreeSet<(ObjectId, Topic, Place)>,
    topics: HashMap<Name, Topic>,
    /// A counter from which topics and serial numbers are taken.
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
        while let Some(place) = self.last_place(topic) {
            meter.charge(1);
            self.take(topic, place);
        }
        if self.topics.capacity() > 8 * self.topics.len().max(FIRST_SWEEP) {
            self.topics.shrink_to_fit();
        }
    }

    /// Returns the place of a listener's first subscription to a topic.
    pub(super) fn place_of(&self, topic: Topic, listener: ObjectId) -> Option<Place> {
        self.by_listener.range((listener, topic, 0)..=(listener, topic, Place::MAX)).next().map(|entry| entry.2)
    }

    fn last_place(&self, topic: Topic) -> Option<Place> {
        self.in_order.range((topic, 0)..=(topic, Place::MAX)).next_back().map(|(&(_, place), _)| place)
    }

    fn put(&mut self, topic: Topic, place: Place, subscription: Subscription) {
        self.by_listener.insert((subscription.listener, topic, place));
        self.in_order.insert((topic, place), subscription);
    }

    fn take(&mut self, topic: Topic, place: Place) -> Option<Subscription> {
        let subscription = self.in_order.remove(&(topic, place))?;
        self.by_listener.remove(&(subscription.listener, topic, place));
        Some(subscription)
    }

    fn end(&mut self, topic: Topic, place: Place, gap: Gap) {
        self.take(topic, place);
        if let Some(last) = self.last_place(topic).filter(|&last| gap == Gap::FilledByLast && last > place)
            && let Some(moved) = self.take(topic, last)
        {
            self.put(topic, place, moved);
        }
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
            self.in_order.retain(|_, entry| objects.get(entry.listener).is_some());
            self.by_listener.retain(|(listener, ..)| objects.get(*listener).is_some());
            self.sweep_at = FIRST_SWEEP.max(2 * self.in_order.len());
        }
        self.clock += 1;
        meter.charge_memory(SUBSCRIPTION_BYTES + method.heap_bytes());
        let place = self.last_place(topic).map_or(0, |last| last + 1);
        self.put(topic, place, Subscription { listener, method, serial: self.clock });
    }

    /// Ends a listener's first subscription to a topic, and returns whether it had one.
    pub(super) fn unsubscribe(&mut self, topic: Topic, listener: ObjectId, gap: Gap) -> bool {
        self.place_of(topic, listener).map(|place| self.end(topic, place, gap)).is_some()
    }

    /// Ends a listener's first subscription to each topic.
    pub(super) fn unsubscribe_from_all(&mut self, listener: ObjectId, gap: Gap, meter: &Meter) {
        let (mut from, to) = (Topic(0), (listener, Topic(u64::MAX), Place::MAX));
        while let Some(&(_, topic, place)) = self.by_listener.range((listener, from, 0)..=to).next() {
            meter.charge(1);
            self.end(topic, place, gap);
            from = Topic(topic.0 + 1);
        }
    }

    /// Returns a topic's first subscription at or after a place, and ends those of deleted listeners on the way.
    pub(super) fn first_from(
        &mut self,
        (topic, from): (Topic, Place),
        gap: Gap,
        objects: &Registry,
        meter: &Meter,
    ) -> Option<(Place, Subscription)> {
        loop {
            let (&(_, place), subscription) = self.in_order.range((topic, from)..=(topic, Place::MAX)).next()?;
            meter.charge(1);
            match objects.get(subscription.listener) {
                Some(_) => return Some((place, subscription.clone())),
                None => self.end(topic, place, gap),
            }
        }
    }
}

impl NativeData for Subscriptions {
    fn heap_bytes(&self) -> usize {
        /// The first nodes of the two trees, which are as large for one entry as for eleven.
        const ROOT_BYTES: usize = 768;
        let methods = self.in_order.values().map(|entry| SUBSCRIPTION_BYTES + entry.method.heap_bytes());
        self.in_order.len().min(1) * ROOT_BYTES + self.topics.len() * TOPIC_BYTES + methods.sum::<usize>()
    }
}
