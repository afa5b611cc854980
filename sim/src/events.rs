//! The queue of scheduled events.
//!
//! Cancelling an event, or deleting its object, leaves a dead entry behind. Those are skipped
//! when they come up, and swept out when the queue has doubled.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use crate::object::ObjectId;
use crate::registry::Registry;

/// The number by which scripts know an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId(pub u32);

/// The order of events that fall due together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ties {
    /// As they were scheduled.
    OldestFirst,
    /// The reverse.
    NewestFirst,
}

/// A pending event. Times are simulated milliseconds.
pub struct Event<T> {
    /// When it was scheduled.
    pub start: u64,
    /// When it runs.
    pub due: u64,
    /// Deleting this object cancels it.
    pub owner: Option<ObjectId>,
    /// What it does.
    pub action: T,
}

impl<T> Event<T> {
    fn is_live(&self, objects: &Registry) -> bool {
        self.owner.is_none_or(|owner| objects.get(owner).is_some())
    }
}

/// The pending events.
pub struct Events<T> {
    ties: Ties,
    pending: HashMap<EventId, Event<T>>,
    /// Due time, rank among ties, id.
    order: BinaryHeap<Reverse<(u64, u64, EventId)>>,
    scheduled: u64,
    sweep_at: usize,
}

const FIRST_SWEEP: usize = 1024;

impl<T> Events<T> {
    /// An empty queue.
    pub fn new(ties: Ties) -> Self {
        Events { ties, pending: HashMap::default(), order: BinaryHeap::new(), scheduled: 0, sweep_at: FIRST_SWEEP }
    }

    /// Adds an event.
    pub fn schedule(&mut self, event: Event<T>, objects: &Registry) -> EventId {
        if self.order.len() >= self.sweep_at {
            self.sweep(objects);
        }
        // Ids stay positive for scripts, so on a very old server they start again.
        let id = loop {
            let id = EventId((self.scheduled % i32::MAX as u64) as u32 + 1);
            self.scheduled += 1;
            if self.scheduled <= i32::MAX as u64 || !self.pending.contains_key(&id) {
                break id;
            }
        };
        let rank = match self.ties {
            Ties::OldestFirst => self.scheduled,
            Ties::NewestFirst => !self.scheduled,
        };
        self.order.push(Reverse((event.due, rank, id)));
        self.pending.insert(id, event);
        id
    }

    fn sweep(&mut self, objects: &Registry) {
        self.pending.retain(|_, event| event.is_live(objects));
        if self.pending.len() < self.order.len() {
            self.order.retain(|Reverse((_, _, id))| self.pending.contains_key(id));
        }
        self.sweep_at = FIRST_SWEEP.max(2 * self.order.len());
    }

    /// The event with this id, if it is still to run.
    pub fn get(&self, id: EventId, objects: &Registry) -> Option<&Event<T>> {
        self.pending.get(&id).filter(|event| event.is_live(objects))
    }

    /// Drops an event.
    pub fn cancel(&mut self, id: EventId) {
        self.pending.remove(&id);
    }

    /// Drops the events that an object owns.
    pub fn cancel_owned(&mut self, owner: ObjectId) {
        self.pending.retain(|_, event| event.owner != Some(owner));
    }

    /// When the next event is due.
    pub fn next_due(&mut self, objects: &Registry) -> Option<u64> {
        loop {
            let &Reverse((due, _, id)) = self.order.peek()?;
            if self.get(id, objects).is_some_and(|event| event.due == due) {
                return Some(due);
            }
            self.order.pop();
            if self.get(id, objects).is_none() {
                self.pending.remove(&id);
            }
        }
    }

    /// Takes the next event, if it is due by `time`.
    pub fn pop_due(&mut self, time: u64, objects: &Registry) -> Option<Event<T>> {
        self.next_due(objects).filter(|&due| due <= time)?;
        let Reverse((_, _, id)) = self.order.pop()?;
        self.pending.remove(&id)
    }

    /// The events that are still to run, in their order.
    pub fn list(&self, objects: &Registry) -> Vec<(EventId, &Event<T>)> {
        let mut order: Vec<_> = self.order.iter().map(|entry| entry.0).collect();
        order.sort_unstable();
        order.into_iter().filter_map(|(_, _, id)| Some((id, self.get(id, objects)?))).collect()
    }

    /// The memory that the live events take.
    pub fn heap_bytes(&mut self, objects: &Registry, of_action: impl Fn(&T) -> usize) -> usize {
        self.sweep(objects);
        self.pending.capacity() * size_of::<(EventId, Event<T>)>()
            + self.order.capacity() * 24
            + self.pending.values().map(|event| of_action(&event.action)).sum::<usize>()
    }
}
