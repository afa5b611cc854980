//! The queue of scheduled events.
//!
//! The events of each millisecond form a list, so that running one costs the same however many
//! are pending. Deleting an object leaves its events behind. Those are skipped when they come up,
//! and swept out when the queue has doubled.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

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

/// A position in [`Events::seats`].
type Seat = u32;

/// An event, in a ring of those that are due with it.
struct Pending<T> {
    id: EventId,
    event: Option<Event<T>>,
    previous: Seat,
    next: Seat,
}

/// The pending events.
pub struct Events<T> {
    ties: Ties,
    seats: Vec<Pending<T>>,
    free: Vec<Seat>,
    by_id: HashMap<EventId, Seat>,
    /// The first event of each time.
    by_time: BTreeMap<u64, Seat>,
    scheduled: u64,
    sweep_at: usize,
}

const FIRST_SWEEP: usize = 1024;

impl<T> Events<T> {
    /// An empty queue.
    pub fn new(ties: Ties) -> Self {
        let (by_id, by_time) = Default::default();
        Events { ties, seats: Vec::new(), free: Vec::new(), by_id, by_time, scheduled: 0, sweep_at: FIRST_SWEEP }
    }

    /// Adds an event.
    pub fn schedule(&mut self, event: Event<T>, objects: &Registry) -> EventId {
        if self.by_id.len() >= self.sweep_at {
            self.sweep(objects);
        }
        // Ids stay positive for scripts, so on a very old server they start again.
        let id = loop {
            let id = EventId((self.scheduled % i32::MAX as u64) as u32 + 1);
            self.scheduled += 1;
            if self.scheduled <= i32::MAX as u64 || !self.by_id.contains_key(&id) {
                break id;
            }
        };
        let seat = self.free.pop().unwrap_or(self.seats.len() as Seat);
        let (previous, next) = match self.by_time.entry(event.due) {
            Entry::Vacant(time) => (*time.insert(seat), seat),
            Entry::Occupied(mut time) => {
                let first = if self.ties == Ties::NewestFirst { time.insert(seat) } else { *time.get() };
                let last = std::mem::replace(&mut self.seats[first as usize].previous, seat);
                self.seats[last as usize].next = seat;
                (last, first)
            }
        };
        let pending = Pending { id, event: Some(event), previous, next };
        match self.seats.get_mut(seat as usize) {
            Some(vacant) => *vacant = pending,
            None => self.seats.push(pending),
        }
        self.by_id.insert(id, seat);
        id
    }

    fn remove(&mut self, seat: Seat) -> Option<Event<T>> {
        let Pending { id, ref mut event, previous, next } = self.seats[seat as usize];
        let event = event.take()?;
        self.seats[previous as usize].next = next;
        self.seats[next as usize].previous = previous;
        if next == seat {
            self.by_time.remove(&event.due);
        } else if let Some(first) = self.by_time.get_mut(&event.due).filter(|first| **first == seat) {
            *first = next;
        }
        self.by_id.remove(&id);
        self.free.push(seat);
        Some(event)
    }

    fn remove_all(&mut self, is_unwanted: impl Fn(&Event<T>) -> bool) {
        for seat in 0..self.seats.len() {
            if self.seats[seat].event.as_ref().is_some_and(&is_unwanted) {
                self.remove(seat as Seat);
            }
        }
        if self.by_id.is_empty() {
            (self.seats, self.free, self.by_id) = Default::default();
        }
    }

    fn sweep(&mut self, objects: &Registry) {
        self.remove_all(|event| !event.is_live(objects));
        self.sweep_at = FIRST_SWEEP.max(2 * self.by_id.len()).max(self.seats.len());
    }

    fn live(&self, seat: Seat, objects: &Registry) -> Option<&Event<T>> {
        self.seats[seat as usize].event.as_ref().filter(|event| event.is_live(objects))
    }

    /// The event with this id, if it is still to run.
    pub fn get(&self, id: EventId, objects: &Registry) -> Option<&Event<T>> {
        self.live(*self.by_id.get(&id)?, objects)
    }

    /// Drops an event.
    pub fn cancel(&mut self, id: EventId) {
        if let Some(&seat) = self.by_id.get(&id) {
            self.remove(seat);
        }
    }

    /// Drops the events that an object owns.
    pub fn cancel_owned(&mut self, owner: ObjectId) {
        self.remove_all(|event| event.owner == Some(owner));
    }

    fn first(&mut self, objects: &Registry) -> Option<(u64, Seat)> {
        loop {
            let (&due, &seat) = self.by_time.first_key_value()?;
            if self.live(seat, objects).is_some() {
                return Some((due, seat));
            }
            self.remove(seat);
        }
    }

    /// When the next event is due.
    pub fn next_due(&mut self, objects: &Registry) -> Option<u64> {
        Some(self.first(objects)?.0)
    }

    /// Takes the next event, if it is due by `time`.
    pub fn pop_due(&mut self, time: u64, objects: &Registry) -> Option<Event<T>> {
        let (_, seat) = self.first(objects).filter(|&(due, _)| due <= time)?;
        self.remove(seat)
    }

    /// The events that are still to run, in their order.
    pub fn list(&self, objects: &Registry) -> Vec<(EventId, &Event<T>)> {
        let ring = |&first: &Seat| {
            std::iter::successors(Some(first), move |&seat| {
                Some(self.seats[seat as usize].next).filter(|&next| next != first)
            })
        };
        let seats = self.by_time.values().flat_map(ring);
        seats.filter_map(|seat| Some((self.seats[seat as usize].id, self.live(seat, objects)?))).collect()
    }

    /// The memory that the live events take.
    pub fn heap_bytes(&mut self, objects: &Registry, of_action: impl Fn(&T) -> usize) -> usize {
        self.sweep(objects);
        let actions = self.seats.iter().filter_map(|seat| seat.event.as_ref()).map(|event| of_action(&event.action));
        self.seats.len() * size_of::<Pending<T>>()
            + self.by_id.capacity() * 10
            + self.by_time.len() * 24
            + actions.sum::<usize>()
    }
}
