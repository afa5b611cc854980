//! What a mover meets where it stands: triggers, items and corpses. A mover is a player, a vehicle or a marble.

use std::collections::BTreeMap;
use std::time::Duration;

use tscript::{Object, Result, Value};

use super::bodies::{self, Body};
use super::boxes::Bounds;
use super::kinds::Kind;
use super::{datablocks, marbles, mounts, process, projectiles, searches, triggers};
use crate::emulator::call::ok;
use crate::emulator::geometry::Vector;
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::part::ModelPart;
use crate::emulator::{Call, Models};
use crate::paid::{HeapSize, Paid, heap_size, spend, tree_bytes};

pub(super) const MODELS: Models = &[
    ("Item::isStatic", |c| ok(c.vm.field(c.this, "static").as_bool())),
    ("Item::isRotating", |c| ok(c.vm.field(c.this, "rotate").as_bool())),
    ("Item::setCollisionTimeout", |c| {
        // The argument is read as a number, so a name finds nothing.
        let thrower = c.vm.object(c.arg(0).as_i32() as u32).filter(|shape| c.get::<Body>(*shape).kind.is_shape());
        let Some(thrower) = thrower else { return ok(false) };
        process::update(c, c.this, |own| *own = Thrown(Some((thrower, THROW_TICKS)))).and(ok(true))
    }),
];

pub(super) const UNLISTED: Models = &[("Test::touch", touch)];

/// How long an item ignores the shape that threw it.
const THROW_TICKS: u32 = 15;
/// How long a mover ignores what it has collided with.
const COLLISION_PAUSE: Duration = Duration::from_millis(250);
/// How far a marble reaches beyond its box.
const MARBLE_REACH: f32 = 0.2;
/// How many movers a scan looks at for one step.
const MOVERS_PER_STEP: usize = 8;

/// The shape that an item ignores, and for how many more ticks.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Thrown(Option<(Object, u32)>);

/// When a mover next looks around, or `None` if nothing is near it and nothing has moved.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct NextLook(Option<Duration>);

/// What a mover has collided with lately, and until when it ignores each.
#[derive(Default)]
struct Pauses(IndexedList<(Object, Duration)>);
heap_size!(Pauses(_));

/// The reach of each mover in the scene.
#[derive(Default)]
struct Movers(BTreeMap<Object, Bounds>);

impl HeapSize for Movers {
    fn heap_bytes(&self) -> usize {
        tree_bytes::<(Object, Bounds)>(self.0.len())
    }
}

fn reach(body: &Body) -> Bounds {
    let (bounds, margin) = (body.world_box(), Vector([if body.kind == Kind::Marble { MARBLE_REACH } else { 0.0 }; 3]));
    Bounds { min: bounds.min - margin, max: bounds.max + margin }
}

fn can_be_met(call: &Call, kind: Kind, mask: u32) -> bool {
    matches!(kind, Kind::Trigger | Kind::Item) || mask & call.emulator.type_masks.corpse != 0
}

/// Makes the movers look around whom a change to a body concerns.
pub(super) fn moved(call: &mut Call, object: Object, body: &Body) -> Result<()> {
    let look = |call: &mut Call, mover| process::update(call, mover, |next| *next = NextLook(Some(Duration::ZERO)));
    if body.kind.is_mover() {
        call.change(call.engine(), |movers: &mut Movers| match body.is_in_scene() {
            true => movers.0.insert(object, reach(body)),
            false => movers.0.remove(&object),
        })?;
        look(call, object)?;
    }
    if body.is_in_scene() && can_be_met(call, body.kind, body.mask) {
        let bounds = body.world_box();
        let near = call.read(call.engine(), |movers: &Movers| {
            spend(call.meter(), movers.0.len() / MOVERS_PER_STEP, 0)?;
            let near = movers.0.iter().filter(|(_, reach)| reach.overlaps(&bounds));
            Paid::collect(call.meter(), near.map(|(mover, _)| *mover))
        })?;
        spend(call.meter(), near.len(), 0)?;
        near.iter().try_for_each(|mover| look(call, *mover).map(drop))?;
    }
    Ok(())
}

pub(super) fn tick(call: &mut Call, kind: Kind) -> Result<()> {
    let object = call.this;
    if kind == Kind::Item && mounts::carrier(call, object).is_none() {
        let count_down = |(thrower, ticks): (Object, u32)| Some((thrower, ticks - 1)).filter(|_| ticks > 1);
        process::update(call, object, |thrown: &mut Thrown| thrown.0 = thrown.0.and_then(count_down))?;
    }
    match call.get::<NextLook>(object).0.filter(|_| call.emulator.models(ModelPart::Contacts)) {
        Some(time) if time > call.vm.time() => process::wake(call, object),
        Some(_) => {
            call.change_own(|next: &mut NextLook| next.0 = None)?;
            if mounts::carrier(call, object).is_none() { look_around(call) } else { Ok(()) }
        }
        None => Ok(()),
    }
}

fn look_around(call: &mut Call) -> Result<()> {
    let (mover, reach, now) = (call.this, reach(&bodies::own(call)), call.vm.time());
    let near = searches::find(call, |entry| can_be_met(call, entry.kind, entry.mask) && entry.bounds.overlaps(&reach))?;
    spend(call.meter(), 2 * near.len(), 0)?;
    for (trigger, _) in near.iter().filter(|(_, entry)| entry.kind == Kind::Trigger) {
        if triggers::overlaps(&call.on(*trigger), mover) {
            triggers::enter(&mut call.on(*trigger), mover)?;
        }
    }
    call.change_own(|pauses: &mut Pauses| pauses.0.retain(call.meter(), |(_, end)| *end >= now))??;
    for &(other, _) in near.iter().rev().filter(|(other, entry)| entry.kind != Kind::Trigger && *other != mover) {
        let paused = call.own(|pauses: &Pauses| pauses.0.find(Key::of(other)).map(|(_, end)| *end));
        let next = match paused {
            Some(end) => end,
            None if is_ignored(call, mover, other) => now,
            None => {
                let end = now + COLLISION_PAUSE;
                call.change_own(|pauses: &mut Pauses| pauses.0.push((other, end), &[Key::of(other)]))?;
                collide(call, other)?;
                end
            }
        };
        process::update(call, mover, |look: &mut NextLook| look.0 = Some(look.0.map_or(next, |own| own.min(next))))?;
    }
    Ok(())
}

/// Returns whether a mover passes through an object: one of them has left the scene, or the mover has just thrown it.
fn is_ignored(call: &Call, mover: Object, other: Object) -> bool {
    [mover, other].iter().any(|each| !call.get::<Body>(*each).is_in_scene())
        || call.get::<Thrown>(other).0.is_some_and(|(thrower, _)| thrower == mover)
}

/// Tells the datablocks of `this` and then of `other` that they have collided. Nothing moves, so the speed is zero.
fn collide(call: &mut Call, other: Object) -> Result<()> {
    let mover = call.this;
    for (object, met) in [(mover, other), (other, mover)] {
        if call.get::<Body>(object).kind.is_shape() && call.vm.exists(met) {
            datablocks::notify(&mut call.on(object), "onCollision", &[met.into(), Vector::ZERO.into(), 0.into()])?;
        }
    }
    Ok(())
}

/// Makes the callbacks for two objects that meet, wherever they are. Returns false if the engine would make none.
fn touch(call: &mut Call) -> Result<Value> {
    let mut pair = [call.this; 2];
    for (index, object) in pair.iter_mut().enumerate() {
        match call.object(index).filter(|object| call.get::<Body>(*object).is_added) {
            Some(found) => *object = found,
            None => return call.fail(&format!("`Test::touch` finds no object `{}` in the world", call.quoted(index)?)),
        }
    }
    // The one that moves comes first.
    pair.sort_by_key(|object| match call.get::<Body>(*object).kind {
        Kind::Projectile => 0,
        kind if kind.is_mover() => 1,
        Kind::Item => 2,
        _ => 3,
    });
    let [mover, other] = pair;
    if mover == other || is_ignored(call, mover, other) {
        return ok(false);
    }
    let call = &mut call.on(mover);
    match pair.map(|object| call.get::<Body>(object).kind) {
        [Kind::Projectile, Kind::Trigger] => ok(false),
        [Kind::Projectile, _] => ok(projectiles::hit(call, other)?),
        [kind, Kind::Trigger] => ok(kind.is_mover() && triggers::enter(&mut call.on(other), mover)?),
        [kind, _] if kind.is_mover() || kind == Kind::Item => {
            collide(call, other)?;
            marbles::touch(call, other).and(ok(true))
        }
        _ => call.fail(
            "`Test::touch` needs something that can move: a player, a vehicle, a marble, an item or a projectile",
        ),
    }
}
