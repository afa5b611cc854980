//! What a bot aims at, and what it can see. It neither walks nor turns.

use tscript::{Object, Result, Value};
use tscript_sim::math::cosf;

use super::bodies::{self, Body};
use super::{damage, players, searches};
use crate::emulator::call::{id_or, ok};
use crate::emulator::{Call, Models};

pub(super) const MODELS: Models = &[
    ("AIPlayer::getTargetDistance", |c| {
        let distance =
            |target: Object| (c.get::<Body>(target).transform.position - bodies::own(c).transform.position).length();
        ok(target(c, 1).map_or(f32::MAX, distance))
    }),
    ("AIPlayer::checkInFoV", |c| {
        let (own, degrees) = (bodies::own(c).transform, c.args.get(1).map_or(45.0, Value::as_f32));
        let direction = target(c, 2).map(|target| (c.get::<Body>(target).world_box().center() - own.position).unit());
        ok(direction
            .is_some_and(|direction| direction.dot(own.rotation.forward()) > cosf((degrees / 2.0).to_radians())))
    }),
    ("AIPlayer::setAimObject", |c| {
        let object = c.object_of(0, "GameBase");
        c.change_own(|aim: &mut Aim| aim.0 = object).and(ok(()))
    }),
    ("AIPlayer::getAimObject", |c| id_or(aim(c), -1)),
    ("AIPlayer::clearAim", |c| c.change_own(|aim: &mut Aim| aim.0 = None).and(ok(()))),
    ("AIPlayer::checkInLos", sees),
];

#[derive(Clone, Copy, Default)]
pub(super) struct Aim(Option<Object>);

fn aim(call: &Call) -> Option<Object> {
    call.get::<Aim>(call.this).0.filter(|object| call.vm.exists(*object))
}

/// Returns the shape in the first argument, or else the one that a bot aims at. Another argument may ask that it lives.
fn target(call: &Call, must_live: usize) -> Option<Object> {
    call.object(0).or(aim(call)).filter(|target| !call.flag(must_live, false) || damage::is_enabled(call, *target))
}

/// Returns whether nothing static is between a bot's eye and the middle of its target.
fn sees(call: &mut Call) -> Result<Value> {
    let Some(target) = target(call, 2) else { return ok(false) };
    let ray = [players::eye(call).position, call.get::<Body>(target).world_box().center()];
    ok(searches::cast(call, ray, call.emulator.type_masks.fixed, None)?.is_none())
}
