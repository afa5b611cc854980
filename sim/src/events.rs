//! The queue of scheduled events.
//!
//! The events of each millisecond form a circular linked list, so running an event costs the same however many share
//! its time. Deleting an object, or cancelling all of its events, leaves those events in the queue. Such dead events
//! are skipped when they fall due, and are swept out when the queue has doubled in size.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use foldhash::HashMap;

use crate::meter::Meter;
use crate::object::ObjectId;
use crate::registry::Registry;

/// The number by which scripts refer to an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId(pub u32);

/// The order of events that fall due together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ties {
    /// Events run in the order in which they were scheduled.
    OldestFirst,
    /// The event that was scheduled last runs first.
    NewestFirst,
}

/// A pending event. Times are simulated milliseconds.
pub struct Event<T> {
    /// The time at which the event was scheduled.
    pub start: u64,
    /// The time at which the event runs.
    pub due: u64,
    /// The object whose deletion cancels the event.
    pub owner: Option<ObjectId>,
    /// What the event does.
    pub action: T,
}

/// An index into [`Events::nodes`].
type NodeIndex = u32;

/// A node in the circular list of the events that are due at one time. A free node has no event.
struct Node<T> {
    /// How many ids had been issued before the event's.
    sequence: u64,
    event: Option<Event<T>>,
    previous: NodeIndex,
    next: NodeIndex,
}

/// The pending events.
pub struct Events<T> {
    meter: Meter,
    ties: Ties,
    nodes: Vec<Node<T>>,
    free: Vec<NodeIndex>,
    by_id: HashMap<EventId, NodeIndex>,
    /// The first event of each due time.
    by_time: BTreeMap<u64, NodeIndex>,
    /// For each object whose events have all been cancelled since the last sweep, the first sequence number after that.
    cancelled_before: HashMap<ObjectId, u64>,
    /// How many ids have been issued.
    scheduled: u64,
    /// The number of queued events that triggers the next sweep.
    sweep_at: usize,
}

const FIRST_SWEEP: usize = 1024;

/// Returns the id for a sequence number. Scripts need positive 32-bit ids, so the ids of a long run wrap around.
fn id_of(sequence: u64) -> EventId {
    EventId((sequence % i32::MAX as u64) as u32 + 1)
}

impl<T> Events<T> {
    /// Creates an empty queue.
    pub fn new(ties: Ties, meter: Meter) -> Self {
        let (nodes, free, by_id, by_time, cancelled_before) = Default::default();
        Events { meter, ties, nodes, free, by_id, by_time, cancelled_before, scheduled: 0, sweep_at: FIRST_SWEEP }
    }

    /// Adds an event.
    pub fn schedule(&mut self, event: Event<T>, objects: &Registry) -> EventId {
        self.sweep_if_due(objects);
        let id = loop {
            let id = id_of(self.scheduled);
            self.scheduled += 1;
            if self.scheduled <= i32::MAX as u64 || !self.by_id.contains_key(&id) {
                break id;
            }
        };
        let node = self.free.pop().unwrap_or(self.nodes.len() as NodeIndex);
        let (previous, next) = match self.by_time.entry(event.due) {
            Entry::Vacant(time) => (*time.insert(node), node),
            Entry::Occupied(mut time) => {
                let first = if self.ties == Ties::NewestFirst { time.insert(node) } else { *time.get() };
                let last = std::mem::replace(&mut self.nodes[first as usize].previous, node);
                self.nodes[last as usize].next = node;
                (last, first)
            }
        };
        let pending = Node { sequence: self.scheduled - 1, event: Some(event), previous, next };
        match self.nodes.get_mut(node as usize) {
            Some(vacant) => *vacant = pending,
            None => self.nodes.push(pending),
        }
        self.by_id.insert(id, node);
        id
    }

    fn remove(&mut self, node: NodeIndex) -> Option<Event<T>> {
        let Node { sequence, ref mut event, previous, next } = self.nodes[node as usize];
        let event = event.take()?;
        self.nodes[previous as usize].next = next;
        self.nodes[next as usize].previous = previous;
        if next == node {
            self.by_time.remove(&event.due);
        } else if let Some(first) = self.by_time.get_mut(&event.due).filter(|first| **first == node) {
            *first = next;
        }
        self.by_id.remove(&id_of(sequence));
        self.free.push(node);
        Some(event)
    }

    #[inline]
    fn sweep_if_due(&mut self, objects: &Registry) {
        if self.by_id.len() + self.cancelled_before.len() >= self.sweep_at {
            self.sweep(objects);
        }
    }

    fn sweep(&mut self, objects: &Registry) {
        self.meter.charge(self.nodes.len() as u64);
        for node in 0..self.nodes.len() as NodeIndex {
            if self.live(node, objects).is_none() {
                self.remove(node);
            }
        }
        if self.by_id.is_empty() {
            (self.nodes, self.free, self.by_id) = Default::default();
        }
        self.cancelled_before = HashMap::default();
        self.sweep_at = FIRST_SWEEP.max(2 * self.by_id.len()).max(self.nodes.len());
    }

    fn live(&self, node: NodeIndex, objects: &Registry) -> Option<&Event<T>> {
        let Node { sequence, event, .. } = &self.nodes[node as usize];
        let is_cancelled = |owner| self.cancelled_before.get(&owner).is_some_and(|first_kept| sequence < first_kept);
        event.as_ref().filter(|event| event.owner.is_none_or(|id| objects.get(id).is_some() && !is_cancelled(id)))
    }

    /// Returns the event with this id, if it is still pending.
    pub fn get(&self, id: EventId, objects: &Registry) -> Option<&Event<T>> {
        self.live(*self.by_id.get(&id)?, objects)
    }

    /// Cancels an event.
    pub fn cancel(&mut self, id: EventId) {
        if let Some(&node) = self.by_id.get(&id) {
            self.remove(node);
        }
    }

    /// Cancels the events that an object owns.
    pub fn cancel_owned(&mut self, owner: ObjectId, objects: &Registry) {
        self.meter.charge_memory(32);
        self.cancelled_before.insert(owner, self.scheduled);
        self.sweep_if_due(objects);
    }

    /// Returns the time and the node of the next live event, and drops the dead events before it.
    fn first(&mut self, objects: &Registry) -> Option<(u64, NodeIndex)> {
        loop {
            let (&due, &node) = self.by_time.first_key_value()?;
            if self.live(node, objects).is_some() {
                return Some((due, node));
            }
            self.meter.charge(1);
            self.remove(node);
        }
    }

    /// Returns the time at which the next event is due.
    pub fn next_due(&mut self, objects: &Registry) -> Option<u64> {
        Some(self.first(objects)?.0)
    }

    /// Takes the next event, if it is due by `time`.
    pub fn pop_due(&mut self, time: u64, objects: &Registry) -> Option<Event<T>> {
        let (_, node) = self.first(objects).filter(|&(due, _)| due <= time)?;
        self.remove(node)
    }

    /// Returns the pending events in the order in which they will run.
    pub fn list(&self, objects: &Registry) -> Vec<(EventId, &Event<T>)> {
        let ring = |&first: &NodeIndex| {
            std::iter::successors(Some(first), move |&node| {
                Some(self.nodes[node as usize].next).filter(|&next| next != first)
            })
        };
        let nodes = self.meter.each(self.by_time.values().flat_map(ring));
        nodes.filter_map(|node| Some((id_of(self.nodes[node as usize].sequence), self.live(node, objects)?))).collect()
    }

    /// Sweeps out the dead events, and estimates the memory that the rest take.
    pub fn heap_bytes(&mut self, objects: &Registry, of_action: impl Fn(&T) -> usize) -> usize {
        self.sweep(objects);
        let actions = self.nodes.iter().filter_map(|node| node.event.as_ref()).map(|event| of_action(&event.action));
        self.nodes.len() * size_of::<Node<T>>()
            + self.free.len() * size_of::<NodeIndex>()
            + self.by_id.capacity() * 16
            + self.by_time.len() * 28
            + actions.sum::<usize>()
    }
}
