//! The mouse or the finger in a scene window, which a test moves and presses.

use glam::Vec2;
use tscript::{Object, Result, Value};

use super::arguments::Arguments;
use super::callbacks::notify;
use super::{Flavor, camera, picking, scene};
use crate::emulator::call::ok;
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::weak_objects::WeakObjects;
use crate::emulator::{Call, Models};
use crate::paid::{Paid, heap_size, owns_nothing, spend};

pub(super) const MODELS: Models = &[
    ("SceneWindow::addInputListener", |c| match c.object(0) {
        Some(listener) => c.change_own(|all: &mut Listeners| {
            all.0.remove(c.meter(), listener)?;
            all.0.push(c, listener).and(ok(()))
        })?,
        None => c.fail("there is no such object to listen to a window").and(ok(())),
    }),
    ("SceneWindow::removeInputListener", |c| match c.object(0) {
        Some(listener) => c.change_own(|all: &mut Listeners| all.0.remove(c.meter(), listener))?.and(ok(())),
        None => ok(()),
    }),
    ("SceneWindow::getMousePosition", get_position),
    ("t2dSceneWindow::getMousePosition", get_position),
    ("t2dSceneObject::setMouseLocked", |c| c.change_own(|lock: &mut MouseLock| lock.0 = c.flag(0, true)).and(ok(()))),
    ("t2dSceneObject::getMouseLocked", |c| ok(c.own(|lock: &MouseLock| lock.0))),
];

pub(super) const TESTING: Models = &[
    ("Test::clickAt", |c| with_window(c, |c, point, _| send(c, point, DOWN).and_then(|()| send(c, point, UP)))),
    ("Test::pointAt", |c| {
        with_window(c, |call, point, mut rest| {
            let name = call.string(rest.value().unwrap_or(&"move".into()))?;
            match ACTIONS.into_iter().find(|action| action.name.eq_ignore_ascii_case(&name)) {
                Some(action) => send(call, point, action),
                None => call.fail("the action must be move, down, drag, up, rightDown or rightUp").map(drop),
            }
        })
    }),
];

/// Something that the pointer does, with the callback for it in each flavor.
#[derive(Clone, Copy)]
struct Action {
    name: &'static str,
    torque2d: &'static str,
    builder: &'static str,
}

const DOWN: Action = Action { name: "down", torque2d: "onTouchDown", builder: "onMouseDown" };
const UP: Action = Action { name: "up", torque2d: "onTouchUp", builder: "onMouseUp" };
const ACTIONS: [Action; 6] = [
    Action { name: "move", torque2d: "onTouchMoved", builder: "onMouseMove" },
    DOWN,
    Action { name: "drag", torque2d: "onTouchDragged", builder: "onMouseDragged" },
    UP,
    Action { name: "rightDown", torque2d: "onRightMouseDown", builder: "onRightMouseDown" },
    Action { name: "rightUp", torque2d: "onRightMouseUp", builder: "onRightMouseUp" },
];

/// The point of the scene at which the pointer was last.
#[derive(Clone, Copy, Default)]
struct Position(Vec2);
owns_nothing!(Position);

#[derive(Default)]
struct Listeners(WeakObjects);

/// The objects that were under the pointer at its last event.
#[derive(Default)]
struct Hovered(IndexedList<Object>);

/// Whether an object gets the pointer's events wherever they happen.
#[derive(Default)]
struct MouseLock(bool);

heap_size!(Listeners(_), Hovered(_), MouseLock(_));

fn get_position(call: &mut Call) -> Result<Value> {
    ok(Flavor::own(call).list_format().point(call.own(|position: &Position| position.0)))
}

/// Runs `work` on the window in the first argument, with the point that follows it.
fn with_window(call: &mut Call, work: impl FnOnce(&mut Call, Vec2, Arguments) -> Result<()>) -> Result<Value> {
    let is_window =
        |window: &Object| call.vm.is_a(*window, Flavor::of(call, *window).pick("SceneWindow", "t2dSceneWindow"));
    let mut rest = Arguments::from(call, 1);
    match call.object(0).filter(is_window).zip(rest.point()) {
        Some((window, point)) => work(&mut call.on(window), point, rest).and(ok(())),
        None => call.fail("the pointer needs a scene window and a point of its scene, \"x y\"").and(ok(())),
    }
}

/// Sends an event to the window `this`, its listeners and the objects at a point, as far as its fields allow.
fn send(call: &mut Call, point: Vec2, action: Action) -> Result<()> {
    let (window, flavor) = (call.this, Flavor::own(call));
    call.change_own(|position: &mut Position| position.0 = point)?;
    let name = flavor.pick(action.torque2d, action.builder);
    // The first argument is the number of the finger or the modifier keys, and the last is the count of clicks.
    let args = [0.into(), flavor.list_format().point(point), 1.into()];
    if call.vm.field(window, flavor.pick("UseWindowInputEvents", "useWindowMouseEvents")).as_bool() {
        notify(call, window, name, &args)?;
        for &listener in call.change_own(|all: &mut Listeners| all.0.living(call))??.iter() {
            notify(call, listener, name, &args)?;
        }
    }
    let reaches_objects = flavor == Flavor::Builder || name.starts_with("onTouch");
    if reaches_objects && call.vm.field(window, flavor.pick("UseObjectInputEvents", "useObjectMouseEvents")).as_bool() {
        send_to_objects(call, point, name, &args)?;
    }
    Ok(())
}

fn send_to_objects(call: &mut Call, point: Vec2, name: &str, args: &[Value]) -> Result<()> {
    let Some(scene) = camera::shown_scene(call) else { return Ok(()) };
    let (flavor, before) = (Flavor::own(call), call.take::<Hovered>(call.this));
    let mut under = Paid::<Vec<_>>::default();
    for &object in picking::visible_at(&mut call.on(scene), point)?.iter() {
        spend(call.meter(), 1, 0)?;
        if call.vm.field(object, flavor.pick("UseInputEvents", "useMouseEvents")).as_bool() {
            call.change_own(|now: &mut Hovered| now.0.push(object, &[Key::of(object)]))?;
            under.push(call.meter(), object)?;
        }
    }
    let is_elsewhere = |object: &Object| call.own(|now: &Hovered| now.0.find(Key::of(object)).is_none());
    let left = Paid::collect(call.meter(), before.0.scan(call.meter())?.copied().filter(is_elsewhere))?;
    let all = scene::contents(&mut call.on(scene))?;
    let is_locked = |object: &Object| call.read(*object, |lock: &MouseLock| lock.0);
    let is_elsewhere = |object: &Object| call.own(|now: &Hovered| now.0.find(Key::of(object)).is_none());
    let locked = Paid::collect(call.meter(), all.iter().copied().filter(is_locked).filter(is_elsewhere))?;
    for &object in under.iter().chain(locked.iter()) {
        notify(call, object, name, args)?;
    }
    for &object in left.iter() {
        notify(call, object, flavor.pick("onTouchLeave", "onMouseLeave"), args)?;
    }
    for &object in under.iter().filter(|object| before.0.find(Key::of(object)).is_none()) {
        notify(call, object, flavor.pick("onTouchEnter", "onMouseEnter"), args)?;
    }
    Ok(())
}
