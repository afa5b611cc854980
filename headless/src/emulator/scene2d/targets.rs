//! The position and the angle that an object is heading for, and what happens when it arrives.

use std::time::Duration;

use glam::Vec2;
use tscript::{Result, Value};

use super::arguments::{Arguments, with_point};
use super::body::Body;
use super::callbacks::notify;
use super::timers::later;
use super::{Flavor, body, scene, steps};
use crate::emulator::call::ok;
use crate::emulator::{Call, Models};
use crate::paid::owns_nothing;

const DEFAULT_MARGIN: f32 = 0.1;

pub(super) const MODELS: Models = &[
    ("SceneObject::moveTo", move_to),
    ("SceneObject::cancelMoveTo", |c| {
        if c.change_own(|targets: &mut Targets| targets.position.take())?.is_some() && c.flag(0, true) {
            body::change(c, |body| body.velocity = Vec2::ZERO)?;
        }
        ok(())
    }),
    ("SceneObject::isMoveToComplete", |c| ok(own(c).position.is_none())),
    ("SceneObject::rotateTo", rotate_to),
    ("SceneObject::cancelRotateTo", |c| {
        if c.change_own(|targets: &mut Targets| targets.angle.take())?.is_some() && c.flag(0, true) {
            body::change(c, |body| body.angular_velocity = 0.0)?;
        }
        ok(())
    }),
    ("SceneObject::isRotateToComplete", |c| ok(own(c).angle.is_none())),
    ("t2dSceneObject::setPositionTarget", |c| with_point(c, aim_at_position)),
    ("t2dSceneObject::setPositionTargetOff", |c| c.change_own(|all: &mut Targets| all.position = None).and(ok(()))),
    ("t2dSceneObject::setRotationTarget", |c| aim_at_angle(c, Arguments::from(c, 1)).and(ok(()))),
    ("t2dSceneObject::setRotationTargetOff", |c| c.change_own(|all: &mut Targets| all.angle = None).and(ok(()))),
];

#[derive(Clone, Copy, Default)]
struct Targets {
    position: Option<Target<Vec2>>,
    angle: Option<Target<f32>>,
    /// When Torque2D ends a turn. It works that out in advance, and does not watch the angle.
    end_of_turn: Option<Duration>,
}
owns_nothing!(Targets);

#[derive(Clone, Copy)]
struct Target<T> {
    value: T,
    stops: bool,
    calls_back: bool,
    snaps: bool,
    margin: f32,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    /// No step has seen the target, and the object may be there already.
    New,
    UnderWay,
    /// The object has arrived, and the callback is still to come.
    Reached,
}

impl<T> Target<T> {
    fn new(call: &Call, value: T, mut options: Arguments) -> Self {
        let flavor = Flavor::own(call);
        let stops = options.flag(true);
        let calls_back = flavor == Flavor::Torque2d || options.flag(false);
        let (snaps, margin) = (options.flag(true), options.number(DEFAULT_MARGIN));
        // Torque2D only looks for a target once the object moves.
        Self { value, stops, calls_back, snaps, margin, progress: flavor.pick(Progress::UnderWay, Progress::New) }
    }
}

fn own(call: &Call) -> Targets {
    call.get(call.this)
}

/// Returns whether `this` can set off at a speed, and warns if it cannot.
fn can_set_off(call: &mut Call, speed: f32) -> Result<bool> {
    let obstacle = if Flavor::own(call) == Flavor::Builder {
        return Ok(true);
    } else if scene::own(call)?.is_none() {
        "the object is in no scene"
    } else if body::is_static(call, call.this) {
        "the object's body is static"
    } else if speed <= 0.0 {
        "the speed must be above zero"
    } else {
        return Ok(true);
    };
    call.fail(&format!("cannot head for a target: {obstacle}")).and(Ok(false))
}

fn move_to(call: &mut Call) -> Result<Value> {
    with_point(call, |call, point, mut rest| {
        let speed = rest.number(0.0);
        if !can_set_off(call, speed)? {
            return Ok(false);
        }
        body::change(call, |body| body.velocity = (point - body.position).normalize_or_zero() * speed)?;
        aim_at_position(call, point, rest).and(Ok(true))
    })
}

fn aim_at_position(call: &mut Call, point: Vec2, options: Arguments) -> Result<()> {
    let target = Target::new(call, point, options);
    call.change_own(|targets: &mut Targets| targets.position = Some(target))?;
    steps::wake(call, call.this)
}

fn rotate_to(call: &mut Call) -> Result<Value> {
    let (turn, speed) = (shortest_turn(body::own(call).angle, call.arg(0).as_f32()), call.arg(1).as_f32());
    if !can_set_off(call, speed)? {
        return ok(false);
    }
    body::change(call, |body| body.angular_velocity = if turn > 0.0 { speed } else { -speed })?;
    aim_at_angle(call, Arguments::from(call, 2))?;
    if Flavor::own(call) == Flavor::Torque2d {
        let delay = Duration::from_millis((((turn / speed).abs() * 1000.0) as u32).into());
        let end = call.vm.time() + delay;
        call.change_own(|targets: &mut Targets| targets.end_of_turn = Some(end))?;
        later(call, delay, end_turn);
    }
    ok(true)
}

fn aim_at_angle(call: &mut Call, options: Arguments) -> Result<()> {
    let target = Target::new(call, call.arg(0).as_f32(), options);
    call.change_own(|targets: &mut Targets| targets.angle = Some(target))?;
    steps::wake(call, call.this)
}

/// Returns the turn from one angle to another that is at most half a circle.
fn shortest_turn(from: f32, to: f32) -> f32 {
    180.0 - (from - to + 180.0).rem_euclid(360.0)
}

fn end_turn(call: &mut Call) -> Result<()> {
    let Targets { angle: Some(target), end_of_turn: Some(end), .. } = own(call) else { return Ok(()) };
    if end > call.vm.time() {
        return Ok(());
    }
    call.change_own(|targets: &mut Targets| targets.angle = None)?;
    arrive_at_angle(call, target)?;
    notify(call, call.this, "onRotateToComplete", &[target.value.into()])
}

fn arrive_at_angle(call: &mut Call, target: Target<f32>) -> Result<()> {
    body::change(call, |body| {
        body.angle = if target.snaps { target.value } else { body.angle };
        body.angular_velocity = if target.stops { 0.0 } else { body.angular_velocity };
    })
}

/// Returns whether `this` needs a step for its targets even if it stands still.
pub(super) fn need_check(call: &Call) -> bool {
    let Targets { position, angle, .. } = own(call);
    let progresses = [position.map(|target| target.progress), angle.map(|target| target.progress)];
    progresses.into_iter().flatten().any(|progress| progress != Progress::UnderWay)
}

/// Finds the targets that `this` has reached or passed in a step that started from `before`.
pub(super) fn check(call: &mut Call, before: Body, seconds: f32) -> Result<()> {
    let (Targets { mut position, mut angle, end_of_turn }, now) = (own(call), body::own(call).position);
    if position.is_none() && angle.is_none() {
        return Ok(());
    }
    if let Some(target) = &mut position
        && (now != before.position || target.progress == Progress::New)
    {
        target.progress = Progress::UnderWay;
        if passes(before.position, now, target) {
            target.progress = Progress::Reached;
            body::change(call, |body| {
                body.position = if target.snaps { target.value } else { body.position };
                body.velocity = if target.stops { Vec2::ZERO } else { body.velocity };
            })?;
        } else if Flavor::own(call) == Flavor::Torque2d
            && now.distance(target.value) > before.position.distance(target.value)
        {
            position = None;
        }
    }
    if let Some(target) = angle.as_mut().filter(|_| end_of_turn.is_none()) {
        let half_sweep = before.angular_velocity * seconds / 2.0;
        target.progress = Progress::UnderWay;
        if shortest_turn(before.angle + half_sweep, target.value).abs() <= half_sweep.abs() + target.margin {
            target.progress = Progress::Reached;
            arrive_at_angle(call, *target)?;
        }
    }
    call.change_own(|targets: &mut Targets| *targets = Targets { position, angle, end_of_turn })
}

/// Returns whether the way from one point to another comes within the margin of a target.
fn passes(from: Vec2, to: Vec2, target: &Target<Vec2>) -> bool {
    let (direction, length) = ((to - from).normalize_or_zero(), from.distance(to));
    let nearest = from + direction * (target.value - from).dot(direction).max(0.0).min(length);
    // The errors of rounding, which add up over many steps, must not make an object miss a margin of zero.
    nearest.distance(target.value) <= target.margin.max(length / 100.0)
}

/// Makes the callbacks for the targets that `this` has reached.
pub(super) fn report(call: &mut Call) -> Result<()> {
    if !need_check(call) {
        return Ok(());
    }
    let position = call.change_own(|all: &mut Targets| all.position.take_if(|it| it.progress == Progress::Reached))?;
    if position.is_some_and(|target| target.calls_back) {
        notify(call, call.this, Flavor::own(call).pick("onMoveToComplete", "onPositionTarget"), &[])?;
    }
    let angle = call.change_own(|all: &mut Targets| all.angle.take_if(|it| it.progress == Progress::Reached))?;
    if angle.is_some_and(|target| target.calls_back) {
        notify(call, call.this, "onRotationTarget", &[])?;
    }
    Ok(())
}
