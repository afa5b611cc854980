//! Events that repeat: an object's timer, and the ticks of a ScriptTickObject.

use smallvec::smallvec;
use tscript_sim::{EventId, NativeData, ObjectId, Text, Value};

use crate::library::Library;
use crate::runtime::{
    Action, Callable, Definitions, Env, Heap, Hook, Scheduler, Step, Storage, Subject, This, Uses, World, id_value,
};

const TICK_MILLISECONDS: i64 = 32;

#[derive(Default)]
struct Timer {
    event: Option<EventId>,
    method: Text,
    period: i64,
    /// The number of calls that remain, or `None` if there is no limit.
    calls_left: Option<u32>,
}

impl NativeData for Timer {
    fn heap_bytes(&self) -> usize {
        self.method.heap_bytes()
    }
}

/// The pending event for an object's next tick, if it is ticking.
#[derive(Default)]
struct Ticks(Option<EventId>);

impl NativeData for Ticks {
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// Schedules a timer's next event if calls remain, and returns the call of its method.
fn fire_timer(world: &mut World, id: ObjectId) -> Option<Step> {
    let timer = world.heap.data_of::<Timer>(id)?;
    timer.calls_left = timer.calls_left.map(|left| left.saturating_sub(1));
    let (method, period, repeats) = (timer.method.clone(), timer.period, timer.calls_left != Some(0));
    if repeats {
        let event = world.schedule(period, Some(id), Action::Native(fire_timer));
        world.heap.data_of::<Timer>(id)?.event = Some(event);
    }
    Some(Step::Call(Callable::Method(id, method), smallvec![id_value(id)]))
}

fn stop_timer(env: &mut Env<impl Uses<Heap> + Uses<Scheduler>>, this: This) {
    env.data::<Timer>(this).event.take().into_iter().for_each(|event| env.scheduler_mut().events.cancel(event));
}

fn set_ticking(world: &mut World, id: ObjectId, on: bool) -> Option<()> {
    let event = match (world.heap.data_of::<Ticks>(id)?.0, on) {
        (Some(event), false) => {
            world.scheduler.events.cancel(event);
            None
        }
        (None, true) => Some(world.schedule(TICK_MILLISECONDS, Some(id), Action::Native(tick))),
        (unchanged, _) => unchanged,
    };
    world.heap.data_of::<Ticks>(id)?.0 = event;
    Some(())
}

/// Schedules the next tick, and returns a task that calls `onProcessTick` and, if enabled, `onAdvanceTime`.
fn tick(world: &mut World, id: ObjectId) -> Option<Step> {
    world.heap.data_of::<Ticks>(id)?.0 = None;
    set_ticking(world, id, true);
    let wants_time =
        world.field(Subject::Registered(id), b"callOnAdvanceTime", b"").ok()?.to_float(&world.rules.numbers) != 0.0;
    let seconds = Value::from_float(TICK_MILLISECONDS as f64 / 1000.0);
    let mut calls = [("onProcessTick", None)].into_iter().chain(wants_time.then_some(("onAdvanceTime", Some(seconds))));
    Some(Step::Task(Box::new(move |env: &mut Env<World>, _| {
        let next = calls.find_map(|(name, argument)| {
            env.callback(id, env.heap().names.get(name.as_bytes())?, argument.into_iter().collect())
        });
        Ok(next.unwrap_or(Step::Done(Value::EMPTY)))
    })))
}

pub(super) fn register(lib: &mut Library) {
    lib.method(
        "SimObject::startTimer(method, period, count)",
        "Calls a method of the object every `period` milliseconds, either `count` times or until stopped. \
         Returns false if the method is missing or `period` is below 1.",
        |env: &mut Env<(Heap, Definitions, Scheduler)>, this: This, method: Text, period: i32, count: Option<i32>| {
            if period < 1 || env.method_named(this.0, &method).is_none() {
                return false;
            }
            stop_timer(env, this);
            let event = Some(env.schedule(period.into(), Some(this.0), Action::Native(fire_timer)));
            let calls_left = count.filter(|&count| count > 0).map(|count| count as u32);
            *env.data(this) = Timer { event, method, period: period.into(), calls_left };
            true
        },
    );
    lib.method(
        "SimObject::stopTimer()",
        "Stops the timer that `startTimer` started on the object.",
        |env: &mut Env<(Heap, Scheduler)>, this: This| stop_timer(env, this),
    );
    lib.method(
        "SimObject::isTimerActive()",
        "Returns whether `startTimer` has been called since `stopTimer`, even if no calls remain.",
        |env: &mut Env<Heap>, this: This| env.data::<Timer>(this).event.is_some(),
    );

    let class = lib.class("ScriptTickObject", "ScriptObject");
    lib.world.add_field(class, "callOnAdvanceTime", "TypeBool", 1, Storage::Text("0".into()));
    lib.world.definitions.classes[class].add_hooks.push(Hook::Builtin(|world, id| _ = set_ticking(world, id, true)));
    lib.method(
        "ScriptTickObject::setProcessTicks(on)",
        "Starts or stops calling the object's `onProcessTick` method every 32 milliseconds.",
        |env: &mut Env<World>, This(id): This, on: bool| {
            set_ticking(env, id, on);
        },
    );
    lib.method(
        "ScriptTickObject::isProcessingTicks()",
        "Returns whether the object's `onProcessTick` method is being called on each tick.",
        |env: &mut Env<Heap>, this: This| env.data::<Ticks>(this).0.is_some(),
    );
}
