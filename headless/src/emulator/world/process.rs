//! The order in which objects tick, and which of them need to.
//!
//! The engine ticks every object. Here an object sleeps after a tick that has changed nothing, because the next one
//! would change nothing either. Whatever changes an object, or something that its tick depends on, must [`wake`] it.

use std::collections::BTreeSet;

use tscript::{Object, Result};

use super::bodies::Body;
use super::kinds::Kind;
use super::{contacts, control, damage, images, marbles, mounts, players, projectiles, triggers};
use crate::emulator::indexed_list::IndexedList;
use crate::emulator::state::State;
use crate::emulator::{Call, ticks};
use crate::paid::{HeapSize, spend, tree_bytes};

/// The steps for one tick of one object, apart from its callbacks.
const TICK_STEPS: usize = 8;
/// How far a chain of riders is followed when it is put in order.
const MAX_CHAIN: u32 = 64;

/// An object's place in the order of ticks. The greatest goes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    /// The newest object has the greatest serial number, and 0 means that the object does not tick.
    serial: u64,
    /// How far the object has been put ahead of the one whose serial number it shares.
    lead: u32,
}

#[derive(Default)]
struct Schedule {
    awake: BTreeSet<(Turn, Object)>,
    last_serial: u64,
    /// The pairs of an object and another that it must tick after, which are put in order before the next tick.
    followers: IndexedList<(Object, Object)>,
}

impl HeapSize for Schedule {
    fn heap_bytes(&self) -> usize {
        tree_bytes::<(Turn, Object)>(self.awake.len()) + self.followers.heap_bytes()
    }
}

/// Puts an object first in the order of ticks.
pub(super) fn enlist(call: &mut Call, object: Object) -> Result<()> {
    let serial = call.change(call.engine(), |schedule: &mut Schedule| {
        schedule.last_serial += 1;
        schedule.last_serial
    })?;
    set_turn(call, object, Turn { serial, lead: 0 })
}

pub(super) fn delist(call: &mut Call, object: Object) -> Result<()> {
    set_turn(call, object, Turn::default())
}

fn set_turn(call: &mut Call, object: Object, turn: Turn) -> Result<()> {
    let old = call.change(object, |own: &mut Turn| std::mem::replace(own, turn))?;
    call.change(call.engine(), |schedule: &mut Schedule| schedule.awake.remove(&(old, object)))?;
    wake(call, object)
}

/// Makes `follower` tick after `leader` from the next tick on, by moving the leader ahead.
pub(super) fn follow(call: &mut Call, follower: Object, leader: Object) -> Result<()> {
    ticks::request(call);
    call.change(call.engine(), |schedule: &mut Schedule| schedule.followers.push((follower, leader), &[]))
}

pub(super) fn wake(call: &mut Call, object: Object) -> Result<()> {
    let turn = call.get::<Turn>(object);
    if turn != Turn::default() {
        ticks::request(call);
        call.change(call.engine(), |schedule: &mut Schedule| schedule.awake.insert((turn, object)))?;
    }
    Ok(())
}

/// Changes an object's state of type `T`. If that makes a difference, wakes the object and returns true.
pub(super) fn update<T: State + Copy + PartialEq>(
    call: &mut Call,
    object: Object,
    work: impl FnOnce(&mut T),
) -> Result<bool> {
    let old = call.get::<T>(object);
    let mut new = old;
    work(&mut new);
    if new == old {
        return Ok(false);
    }
    call.change(object, |state: &mut T| *state = new)?;
    wake(call, object).and(Ok(true))
}

/// Ticks the objects that are awake. One that is made meanwhile comes first in the order, and so waits for the next tick.
pub(super) fn tick(call: &mut Call) -> Result<()> {
    control::collect_moves(call)?;
    put_in_order(call)?;
    let mut limit = None;
    while let Some(next) = call.change(call.engine(), |schedule: &mut Schedule| schedule.take_before(limit))? {
        limit = Some(next);
        spend(call.meter(), TICK_STEPS, 0)?;
        tick_object(&mut call.on(next.1)).or_else(|error| wake(call, next.1).and(Err(error)))?;
    }
    Ok(())
}

impl Schedule {
    fn take_before(&mut self, limit: Option<(Turn, Object)>) -> Option<(Turn, Object)> {
        let next = *limit.map_or(self.awake.last(), |limit| self.awake.range(..limit).next_back())?;
        self.awake.take(&next)
    }
}

fn put_in_order(call: &mut Call) -> Result<()> {
    if call.read(call.engine(), |schedule: &Schedule| schedule.followers.len()) == 0 {
        return Ok(());
    }
    let followers = call.change(call.engine(), |schedule: &mut Schedule| std::mem::take(&mut schedule.followers))?;
    for &(follower, leader) in followers.scan(call.meter())? {
        let (turn, mut leader) = (call.get::<Turn>(follower), Some(leader));
        for lead in turn.lead + 1..MAX_CHAIN {
            let is_behind = |object: &Object| (Turn { serial: 1, lead: 0 }..=turn).contains(&call.get(*object));
            let Some(object) = leader.filter(is_behind) else { break };
            spend(call.meter(), TICK_STEPS, 0)?;
            set_turn(call, object, Turn { lead, ..turn })?;
            leader = mounts::carrier(call, object);
        }
    }
    Ok(())
}

/// Any callback may delete the object. The later steps then find no state, and do nothing.
fn tick_object(call: &mut Call) -> Result<()> {
    let body = call.get::<Body>(call.this);
    match body.kind {
        Kind::Trigger => triggers::tick(call),
        Kind::Projectile => projectiles::tick(call),
        Kind::Model | Kind::Scenery => mounts::tick(call),
        kind if kind.is_shape() && !body.is_hidden => {
            let input = control::move_for(call, kind);
            damage::tick(call)?;
            images::tick(call, input.is_some_and(|input| input.is_moving))?;
            control::report_triggers(call, input)?;
            mounts::tick(call)?;
            control::pull_triggers(call, kind, input)?;
            contacts::tick(call, kind)?;
            match kind {
                Kind::Player | Kind::Bot => players::tick(call),
                Kind::Marble => marbles::tick(call, input.unwrap_or_default()),
                _ => Ok(()),
            }
        }
        _ => Ok(()),
    }
}
