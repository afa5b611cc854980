//! Scheduling calls, and querying and cancelling the scheduled events.

use tscript_sim::{Event, EventId, ObjectId, Text, Value};

use crate::library::Library;
use crate::runtime::{Action, Env, Heap, Parts, Reference, Rest, Scheduler, This, Uses};

/// Converts an event's arguments to text, which fixes their values at the time of scheduling.
fn capture_arguments(env: &Env<impl Parts>, Rest(mut arguments): Rest) -> Box<[Value]> {
    arguments.iter_mut().for_each(|argument| *argument = env.to_lazy_text(argument));
    arguments.into_boxed_slice()
}

fn schedule(env: &mut Env<impl Uses<Scheduler>>, delay: f64, owner: Option<ObjectId>, action: Action) -> i32 {
    env.schedule(delay as i64, owner, action).0 as i32
}

/// Converts an argument to an event id. It is read as an `f64`, because the ids of a long run exceed the precision of
/// an `f32`.
fn event_id(number: f64) -> EventId {
    EventId(number as i64 as u32)
}

/// Declares a function that computes a number from a pending event and the current time, or returns 0 for any other id.
fn query(lib: &mut Library, signature: &'static str, help: &'static str, measure: fn(&Event<Action>, u64) -> u64) {
    lib.function(signature, help, move |env: &mut Env<(Heap, Scheduler)>, id: f64| {
        env.scheduler()
            .events
            .get(event_id(id), &env.heap().objects)
            .map_or(0, |event| measure(event, env.scheduler().time) as i32)
    });
}

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "schedule(delay, object, function, arguments...)",
        "Schedules a function call in `delay` milliseconds, and returns the event's id. Deleting `object` \
         cancels the call; pass 0 for no object.",
        |env: &mut Env<(Heap, Scheduler)>, delay: f64, owner: Value, function: Text, arguments: Rest| {
            let found = env.find(&owner);
            if found.is_none() && !env.text(&owner).starts_with(b"0") {
                let reference = env.text(&owner);
                env.warn_of_missing_object(&reference, "for the event to depend on; give 0 for none");
                return 0;
            }
            let action = Action::Function(function, capture_arguments(env, arguments), env.origin());
            schedule(env, delay, found, action)
        },
    );
    lib.method(
        "SimObject::schedule(delay, method, arguments...)",
        "Schedules a call of the object's method in `delay` milliseconds, and returns the event's id.",
        |env: &mut Env<Scheduler>, This(id): This, delay: f64, method: Text, arguments: Rest| {
            let action = Action::Method(method, capture_arguments(env, arguments), env.origin());
            schedule(env, delay, Some(id), action)
        },
    );
    lib.function(
        "cancel(event)",
        "Cancels a scheduled event, if it is still pending.",
        |env: &mut Env<Scheduler>, id: f64| env.scheduler_mut().events.cancel(event_id(id)),
    );
    lib.function(
        "cancelAll(object)",
        "Cancels all pending events that belong to an object.",
        |env: &mut Env<(Heap, Scheduler)>, object: Reference| {
            object.0.into_iter().for_each(|id| env.cancel_events_of(id));
        },
    );
    query(lib, "isEventPending(event)", "Returns whether an event is scheduled and has not run yet.", |_, _| 1);
    query(
        lib,
        "getEventTimeLeft(event)",
        "Returns the milliseconds until an event runs, or 0 if it is not pending.",
        |event, now| event.due.wrapping_sub(now),
    );
    query(
        lib,
        "getScheduleDuration(event)",
        "Returns the delay with which an event was scheduled, or 0 if it is not pending.",
        |event, _| event.due.wrapping_sub(event.start),
    );
    query(
        lib,
        "getTimeSinceStart(event)",
        "Returns the milliseconds since an event was scheduled, or 0 if it is not pending.",
        |event, now| now - event.start,
    );
    lib.function(
        "getSimTime()",
        "Returns the simulated time that has passed, in milliseconds.",
        |env: &mut Env<Scheduler>| env.scheduler().time as i32,
    );
}
