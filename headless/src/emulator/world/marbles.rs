//! Marble Blast's marble: its finish pad, its clock and its power-up. All of it is read from OpenMBU's source.

use tscript::{Object, Result, Value};

use super::bodies::{self, Body};
use super::control::Move;
use super::{datablocks, process};
use crate::emulator::call::{id_or, ok};
use crate::emulator::geometry::Vector;
use crate::emulator::ticks::TICK_MS;
use crate::emulator::{Call, Models};

pub(super) const MODELS: Models = &[
    ("Marble::setPosition", bodies::set_transform),
    ("Marble::setPad", |c| set(c, c.object(0), |marble, pad| marble.pad = pad)),
    ("Marble::getPad", |c| id_or(pad(c), 0)),
    ("Marble::setMode", set_mode),
    ("Marble::isFrozen", |c| ok(own(c).is_frozen)),
    ("Marble::setMarbleTime", |c| {
        set(c, c.arg(0).as_i32(), |marble, time| (marble.time, marble.full_time) = (time, time))
    }),
    ("Marble::getMarbleTime", |c| ok(own(c).time)),
    ("Marble::getFullMarbleTime", |c| ok(own(c).full_time)),
    ("Marble::setMarbleBonusTime", |c| set(c, c.arg(0).as_i32(), |marble, time| marble.bonus = time)),
    ("Marble::getMarbleBonusTime", |c| ok(own(c).bonus)),
    ("Marble::setPowerUpId", |c| set(c, c.arg(0).as_i32(), |marble, id| marble.power_up = id)),
    ("Marble::getPowerUpId", |c| ok(own(c).power_up)),
    ("Marble::setOOB", |c| set(c, c.flag(0, false), |marble, is_out| marble.is_out_of_bounds = is_out)),
];

/// How far above its pad a marble still counts as on it.
const PAD_HEIGHT: f32 = 5.0;
/// The ticks that a change of mode takes.
const MODE_TICKS: u32 = 10;
const POWER_UP_TRIGGER: usize = 0;
const JUMP_TRIGGER: usize = 2;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Marble {
    pad: Option<Object>,
    is_on_pad: bool,
    is_frozen: bool,
    is_timed: bool,
    /// The change of mode that is under way, and its remaining ticks.
    change: Option<(ModeChange, u32)>,
    /// The milliseconds on the clock, which stands still while there is a bonus.
    time: i32,
    full_time: i32,
    bonus: i32,
    power_up: i32,
    is_out_of_bounds: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum ModeChange {
    Starting,
    Stopping,
}

fn own(call: &Call) -> Marble {
    call.get(call.this)
}

fn pad(call: &Call) -> Option<Object> {
    own(call).pad.filter(|pad| call.vm.exists(*pad))
}

fn set<T>(call: &mut Call, value: T, work: fn(&mut Marble, T)) -> Result<Value> {
    process::update(call, call.this, |marble| work(marble, value)).and(ok(()))
}

fn set_mode(call: &mut Call) -> Result<Value> {
    let name = call.text(0)?;
    let (is_timed, change) = match name.to_ascii_lowercase().as_str() {
        "start" => (false, None),
        "normal" => (false, Some(ModeChange::Starting)),
        "victory" | "lost" => (false, Some(ModeChange::Stopping)),
        "freeze" => (true, Some(ModeChange::Stopping)),
        _ => return call.fail(&format!("a marble has no mode `{}`", call.quoted(0)?)),
    };
    process::update(call, call.this, |marble: &mut Marble| {
        (marble.is_timed, marble.change) = (is_timed, change.map(|change| (change, MODE_TICKS)));
        marble.is_frozen &= change.is_some();
    })
    .and(ok(()))
}

impl Marble {
    fn run_clock(&mut self) {
        if self.is_timed {
            let paid = self.bonus.clamp(0, TICK_MS as i32);
            self.bonus -= paid;
            self.time = self.time.saturating_add(TICK_MS as i32 - paid);
            self.full_time = self.full_time.saturating_add(TICK_MS as i32);
        }
        self.change = match self.change {
            Some((change, ticks @ 2..)) => Some((change, ticks - 1)),
            Some((change, _)) => {
                self.is_frozen = change == ModeChange::Stopping;
                self.is_timed |= change == ModeChange::Starting;
                None
            }
            // A marble that is frozen while its clock has a bonus starts again when the bonus is spent.
            None => (self.is_timed && self.is_frozen && self.bonus == 0).then_some((ModeChange::Starting, MODE_TICKS)),
        };
    }
}

pub(super) fn tick(call: &mut Call, input: Move) -> Result<()> {
    let marble = call.this;
    process::update(call, marble, Marble::run_clock)?;
    if input.triggers[POWER_UP_TRIGGER] && process::update(call, marble, |own: &mut Marble| own.power_up = 0)? {
        call.callback(marble, "onPowerUpUsed", &[])?;
    }
    if let Some(pad) = pad(call) {
        let pad = call.get::<Body>(pad);
        let center = bodies::own(call).world_box().center();
        let Vector([x, y, z]) = pad.bounds.gap_to(pad.local(center)) * pad.scale;
        set_on_pad(call, x == 0.0 && y == 0.0 && (0.0..PAD_HEIGHT).contains(&z))?;
    }
    if own(call).is_out_of_bounds && input.triggers[JUMP_TRIGGER] {
        call.callback(marble, "onOOBClick", &[])?;
    }
    Ok(())
}

/// Puts `this` on an object that it has touched, if it is a marble and the object is its pad.
pub(super) fn touch(call: &mut Call, other: Object) -> Result<()> {
    if pad(call) == Some(other) { set_on_pad(call, true) } else { Ok(()) }
}

fn set_on_pad(call: &mut Call, is_on: bool) -> Result<()> {
    if process::update(call, call.this, |own: &mut Marble| own.is_on_pad = is_on)? {
        datablocks::notify(call, if is_on { "onEnterPad" } else { "onLeavePad" }, &[])?;
    }
    Ok(())
}
