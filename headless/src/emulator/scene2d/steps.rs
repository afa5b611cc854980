//! A scene's clock, and its steps. A step only visits the busy objects, and only runs if there is work for it.

use std::time::Duration;

use tscript::{Object, Result, Value};

use super::body::Body;
use super::callbacks::notify;
use super::timers::later;
use super::{Flavor, animation, body, mounts, scene, targets, transitions, world_limits};
use crate::emulator::call::ok;
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::{Call, Models};
use crate::paid::{Paid, heap_size, owns_nothing, spend};

/// The cost of moving one object through a step, apart from its callbacks and the fields that change.
const OBJECT_STEPS: usize = 6;
/// The callbacks of a `t2dSceneGraph` for each step, which need no field to enable them.
const BUILDER_CALLBACKS: [&str; 2] = ["onUpdateSceneTick", "onUpdateScene"];

pub(super) const MODELS: Models = &[
    ("Scene::setScenePause", set_pause),
    ("Scene::getScenePause", |c| ok(is_paused(c))),
    ("Scene::getSceneTime", |c| ok(time(c, c.this))),
    ("t2dSceneGraph::setScenePause", set_pause),
    ("t2dSceneGraph::getScenePause", |c| ok(is_paused(c))),
    ("t2dSceneGraph::getSceneTime", |c| ok(time(c, c.this))),
];

/// Counts in steps since the start of the game.
#[derive(Clone, Copy, Default)]
struct Clock {
    /// The steps that came before the scene existed, or while it was paused.
    missed: u64,
    paused_at: Option<u64>,
    is_step_pending: bool,
}
owns_nothing!(Clock);

/// The objects of a scene that may have work in its next step.
#[derive(Default)]
struct Busy(IndexedList<Object>);
heap_size!(Busy(_));

fn steps_so_far(call: &Call, scene: Object) -> u64 {
    (call.vm.time().as_millis() / Flavor::of(call, scene).step().as_millis()) as u64
}

/// Starts the clock of the new scene `this`. Its first step finds the work that its declaration has given it.
pub(super) fn start_clock(call: &mut Call) -> Result<()> {
    let missed = steps_so_far(call, call.this);
    call.change_own(|clock: &mut Clock| clock.missed = missed)?;
    request(call, call.this)
}

/// Returns the seconds for which a scene has run.
fn time(call: &Call, scene: Object) -> f64 {
    let clock = call.get::<Clock>(scene);
    let steps = clock.paused_at.unwrap_or(steps_so_far(call, scene)).saturating_sub(clock.missed);
    steps as f64 * Flavor::of(call, scene).step().as_secs_f64()
}

/// Returns the time of the scene that `this` is in. Outside a scene, time stands still.
pub(super) fn object_time(call: &Call) -> f64 {
    scene::of(call, call.this).map_or(0.0, |scene| time(call, scene))
}

fn is_paused(call: &Call) -> bool {
    call.own(|clock: &Clock| clock.paused_at.is_some())
}

fn set_pause(call: &mut Call) -> Result<Value> {
    let (now, pauses) = (steps_so_far(call, call.this), call.flag(0, true));
    call.change_own(|clock: &mut Clock| {
        clock.missed += now - clock.paused_at.unwrap_or(now);
        clock.paused_at = pauses.then_some(now);
    })?;
    request(call, call.this).and(ok(()))
}

/// Makes a scene's next step run.
pub(super) fn request(call: &mut Call, scene: Object) -> Result<()> {
    if !call.change(scene, |clock: &mut Clock| std::mem::replace(&mut clock.is_step_pending, true))? {
        let period = Flavor::of(call, scene).step().as_millis();
        let delay = period - call.vm.time().as_millis() % period;
        later(&mut call.on(scene), Duration::from_millis(delay as u64), step);
    }
    Ok(())
}

/// Gives an object a place in its scene's next step, if it has work there.
pub(super) fn wake(call: &mut Call, object: Object) -> Result<()> {
    let Some(scene) = scene::of(call, object) else { return Ok(()) };
    let key = Key::of(object);
    if call.read(scene, |busy: &Busy| busy.0.find(key).is_none()) && has_work(&call.on(object)) {
        call.change(scene, |busy: &mut Busy| busy.0.push(object, &[key]))?;
        request(call, scene)?;
    }
    Ok(())
}

pub(super) fn forget(call: &Call, scene: Object, object: Object) -> Result<()> {
    call.change(scene, |busy: &mut Busy| busy.0.swap_remove(Key::of(object)))
}

pub(super) fn is_enabled(call: &Call, object: Object) -> bool {
    call.vm.field(object, "Enabled").as_bool()
}

/// Returns whether an object's body takes part in the simulation.
pub(super) fn is_active(call: &Call, object: Object) -> bool {
    Flavor::of(call, object) == Flavor::Builder || call.vm.field(object, "Active").as_bool()
}

fn is_moving(call: &Call) -> bool {
    body::own(call).is_moving() && is_active(call, call.this) && mounts::parent(call, call.this).is_none()
}

fn wants_updates(call: &Call) -> bool {
    call.vm.field(call.this, "UpdateCallback").as_bool()
}

fn has_work(call: &Call) -> bool {
    let is_changing = is_moving(call) || body::own(call).lifetime > 0.0 || transitions::are_running(call);
    let has_callbacks = wants_updates(call) || targets::need_check(call) || animation::has_callbacks_to_come(call);
    (is_changing || has_callbacks) && is_enabled(call, call.this)
}

/// Returns the names of the callbacks that the scene `this` gets in each step.
fn scene_callbacks(call: &Call) -> Vec<&'static str> {
    match Flavor::own(call) {
        Flavor::Torque2d => wants_updates(call).then_some("onSceneUpdate").into_iter().collect(),
        Flavor::Builder => BUILDER_CALLBACKS.into_iter().filter(|name| call.vm.has_method(call.this, name)).collect(),
    }
}

fn step(call: &mut Call) -> Result<()> {
    // An error ends the step early, and the next one takes up the work that is left.
    let outcome = run_step(call);
    call.change_own(|clock: &mut Clock| clock.is_step_pending = false)?;
    let is_busy = call.own(|busy: &Busy| busy.0.len() > 0) || !scene_callbacks(call).is_empty();
    if scene::has_doomed(call) || is_busy && !is_paused(call) {
        request(call, call.this)?;
    }
    outcome
}

fn run_step(call: &mut Call) -> Result<()> {
    let scene = call.this;
    spend(call.meter(), 4, 0)?;
    scene::adopt_declared(call)?;
    scene::delete_doomed(call)?;
    if is_paused(call) {
        return Ok(());
    }
    let objects = busy_objects(call)?;
    for phase in [advance, report] {
        for &object in objects.iter() {
            if scene::of(call, object) == Some(scene) && !scene::is_doomed(call, object) && is_enabled(call, object) {
                phase(&mut call.on(object))?;
            }
        }
    }
    for name in scene_callbacks(call) {
        notify(call, scene, name, &[])?;
    }
    for &object in objects.iter() {
        if !has_work(&call.on(object)) {
            forget(call, scene, object)?;
        }
    }
    Ok(())
}

/// Returns the busy objects of the scene `this`, in the scene's order.
fn busy_objects(call: &Call) -> Result<Paid<Vec<Object>>> {
    let objects = call.own(|busy: &Busy| busy.0.copied(call.meter()))?;
    spend(call.meter(), OBJECT_STEPS * objects.len(), 0)?;
    Ok(objects.map(|mut objects| {
        objects.sort_by_cached_key(|object| scene::index_of(call, *object));
        objects
    }))
}

/// Moves `this` through one step.
fn advance(call: &mut Call) -> Result<()> {
    let (before, seconds) = (body::own(call), Flavor::own(call).step().as_secs_f32());
    let moves = is_moving(call);
    if moves || before.lifetime > 0.0 {
        body::change(call, |body: &mut Body| {
            body.lifetime -= seconds;
            if moves {
                body.position += body.velocity * seconds;
                body.angle += body.angular_velocity * seconds;
            }
        })?;
    }
    targets::check(call, before, seconds)?;
    transitions::advance(call, seconds)?;
    if before.lifetime > 0.0 && body::own(call).lifetime == 0.0 {
        scene::safe_delete(call)?;
    }
    if moves {
        world_limits::enforce(call)?;
    }
    animation::report(call)
}

/// Makes the callbacks of `this` that come once every object has moved.
fn report(call: &mut Call) -> Result<()> {
    if wants_updates(call) {
        notify(call, call.this, "onUpdate", &[])?;
    }
    targets::report(call)?;
    transitions::report(call)
}
