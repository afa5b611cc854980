//! Scheduling events, and running those that fall due.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use tscript_grammar::ast::Span;
use tscript_sim::{Event, EventId, Events, Meter, ObjectId, Registry, Text, Ties, Value};

use super::{Arguments, Callable, Env, Hook, Step, Task, World, id_value};
use crate::Result;
use crate::source::Source;

/// The location of the call that scheduled an event, if a script scheduled it.
pub(crate) type Origin = Option<(Rc<Source>, Span)>;

/// What an event does. A function or a method is looked up when the event runs.
pub(crate) enum Action {
    Function(Text, Box<[Value]>, Origin),
    /// A method of the event's owner.
    Method(Text, Box<[Value]>, Origin),
    /// An operation of a built-in class on the event's owner.
    Native(fn(&mut World, ObjectId) -> Option<Step>),
    /// A job that the host has scheduled.
    Task(Box<dyn Task>),
}

impl Action {
    /// Returns the memory that the action adds. The text of a script's arguments has been paid for already.
    fn new_bytes(&self) -> usize {
        match self {
            Action::Function(_, arguments, _) | Action::Method(_, arguments, _) => BYTES_PER_ARGUMENT * arguments.len(),
            Action::Native(_) => 0,
            Action::Task(task) => task.heap_bytes(),
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        match self {
            Action::Function(name, arguments, origin) | Action::Method(name, arguments, origin) => {
                let source = origin.as_ref().map_or(0, |(source, _)| source.heap_bytes());
                name.heap_bytes() + source + bytes_of_arguments(arguments)
            }
            Action::Native(_) | Action::Task(_) => self.new_bytes(),
        }
    }
}

const BYTES_PER_ARGUMENT: usize = 32;

/// Estimates the memory of the arguments of a pending call.
pub(crate) fn bytes_of_arguments(arguments: &[Value]) -> usize {
    arguments.iter().map(|argument| BYTES_PER_ARGUMENT + argument.heap_bytes()).sum()
}

/// Simulated time, and the events that wait for it.
pub(crate) struct Scheduler {
    pub(crate) events: Events<Action>,
    /// The host's ticks and when they are due, the earliest first.
    ticks: VecDeque<(u64, Hook)>,
    /// The simulated milliseconds so far.
    pub(crate) time: u64,
    part_of_millisecond: Duration,
}

impl Scheduler {
    pub(super) fn new(ties: Ties, meter: &Meter) -> Scheduler {
        let events = Events::new(ties, meter.clone());
        Scheduler { events, ticks: VecDeque::new(), time: 0, part_of_millisecond: Duration::ZERO }
    }

    pub(crate) fn schedule_tick(&mut self, delay: u64, hook: Hook) {
        let due = self.time.saturating_add(delay);
        self.ticks.insert(self.ticks.partition_point(|(other, _)| *other <= due), (due, hook));
    }

    pub(crate) fn next_tick(&self) -> Option<u64> {
        self.ticks.front().map(|(due, _)| *due)
    }

    /// Takes the next tick and advances to it, if it is due by `time` and no event is due before it.
    fn pop_tick(&mut self, time: u64, objects: &Registry) -> Option<Hook> {
        let due = self.next_tick().filter(|due| *due <= time)?;
        if self.events.next_due(objects).is_some_and(|event| event < due) {
            return None;
        }
        self.time = self.time.max(due);
        self.ticks.pop_front().map(|(_, hook)| hook)
    }

    /// Returns the simulated time after `time` has passed. A fraction of a millisecond carries over to the next call,
    /// so that frames of 1/60 s add up.
    pub(crate) fn time_after(&mut self, time: Duration) -> u64 {
        let total = time.saturating_add(self.part_of_millisecond);
        self.part_of_millisecond = Duration::from_nanos((total.subsec_nanos() % 1_000_000).into());
        self.time.saturating_add(total.as_millis().try_into().unwrap_or(u64::MAX))
    }
}

impl World {
    /// Schedules an event. With a negative delay it is overdue, and so runs before the events that have none.
    pub(crate) fn schedule(&mut self, delay: i64, owner: Option<ObjectId>, action: Action) -> EventId {
        self.meter().charge_memory(160 + action.new_bytes());
        let start = self.scheduler.time;
        let event = Event { start, due: start.saturating_add_signed(delay), owner, action };
        self.scheduler.events.schedule(event, &self.heap.objects)
    }
}

/// The task that advances simulated time to `until` and runs the events that fall due. It stops if a script quits.
pub(crate) struct Advance {
    pub(crate) until: u64,
}

impl Task for Advance {
    fn resume(&mut self, env: &mut Env<World>, _: Value) -> Result<Step> {
        let world = &mut **env;
        world.calls.event_origin = None;
        world.calls.frames_below_event = world.calls.frames.len();
        while world.host.quit_status.is_none() {
            if let Some(tick) = world.scheduler.pop_tick(self.until, &world.heap.objects) {
                return Ok(Step::Hook(tick, ObjectId::ROOT));
            }
            let Some(event) = world.scheduler.events.pop_due(self.until, &world.heap.objects) else {
                world.scheduler.time = world.scheduler.time.max(self.until);
                break;
            };
            world.scheduler.time = world.scheduler.time.max(event.due);
            let step = match (event.action, event.owner) {
                (Action::Function(name, arguments, origin), _) => {
                    world.calls.event_origin = origin;
                    let callable = match world.rules.events.schedules_namespaced_functions {
                        true => Callable::qualified(name),
                        false => Callable::Function(None, name),
                    };
                    Some(Step::Call(callable, Arguments::from_vec(arguments.into())))
                }
                (Action::Method(name, arguments, origin), Some(id)) => {
                    world.calls.event_origin = origin;
                    let arguments = std::iter::once(id_value(id)).chain(arguments).collect();
                    Some(Step::Call(Callable::Method(id, name), arguments))
                }
                (Action::Native(act), Some(id)) => act(world, id),
                (Action::Task(task), _) => Some(Step::Task(task)),
                (_, None) => None,
            };
            if let Some(step) = step {
                return Ok(step);
            }
        }
        Ok(Step::Done(Value::EMPTY))
    }

    fn abandon(&mut self, world: &mut World) {
        world.calls.event_origin = None;
    }
}
