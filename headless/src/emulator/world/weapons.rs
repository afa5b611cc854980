//! Runs the state machine of the image in one slot of a shape.

use std::rc::Rc;

use tscript::{Object, Result, Value};

use super::image_states::{self, Flag, Flags, Machine, StateId};
use super::{damage, process};
use crate::emulator::Call;
use crate::paid::spend;

/// The most slots that any engine has.
pub(super) const MAX_SLOTS: usize = 8;
/// The most states that an image passes through with no time passing. The engines overflow their stack instead.
const MAX_STATES_AT_ONCE: usize = 200;

/// An image in a slot.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Held {
    pub(super) image: Object,
    pub(super) state: StateId,
    pub(super) flags: Flags,
    /// The seconds until the state's time is up.
    delay: f32,
    /// The seconds of the running tick that the states have not used.
    time_left: f32,
    /// The image that waits for a state that allows a change, and whether it will be loaded.
    pub(super) pending: Option<(Object, bool)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Slots(pub(super) [Option<Held>; MAX_SLOTS]);

/// A slot of the call's `this`. Its index is below [`MAX_SLOTS`].
#[derive(Clone, Copy)]
pub(super) struct Slot(usize);

impl Slot {
    /// Returns the slots that the engine has.
    pub(super) fn all(call: &Call) -> impl Iterator<Item = Self> + use<> {
        (0..call.emulator.rules.game.play.image_slots.min(MAX_SLOTS)).map(Self)
    }

    pub(super) fn numbered(call: &Call, number: usize) -> Option<Self> {
        Self::all(call).nth(number)
    }

    pub(super) fn number(self) -> usize {
        self.0
    }

    pub(super) fn held(self, call: &Call) -> Option<Held> {
        call.read(call.this, |slots: &Slots| slots.0[self.0])
    }

    pub(super) fn with_machine(self, call: &Call) -> Option<(Held, Rc<Machine>)> {
        self.held(call).and_then(|held| Some((held, image_states::of(call, held.image)?)))
    }

    pub(super) fn has(self, call: &Call, flag: Flag) -> bool {
        self.held(call).is_some_and(|held| held.flags.has(flag))
    }

    /// Changes the image in the slot, if there is one, and returns whether that made a difference.
    fn change(self, call: &mut Call, work: impl FnOnce(&mut Held)) -> Result<bool> {
        process::update(call, call.this, |slots: &mut Slots| slots.0[self.0].iter_mut().next().map_or((), work))
    }

    fn put(self, call: &mut Call, held: Option<Held>) -> Result<()> {
        process::update(call, call.this, |slots: &mut Slots| slots.0[self.0] = held).map(drop)
    }

    /// Sets a flag. A change of a trigger moves the machine at once, and any other change at the next tick.
    pub(super) fn set(self, call: &mut Call, flag: Flag, is_on: bool) -> Result<()> {
        if self.has(call, flag) == is_on || !self.change(call, |held| held.flags.set(flag, is_on))? {
            return Ok(());
        }
        if matches!(flag, Flag::Trigger | Flag::AltTrigger) { self.advance(call, 0.0) } else { Ok(()) }
    }

    /// Mounts an image, or leaves it pending if the present state does not allow a change.
    pub(super) fn mount(self, call: &mut Call, image: Object, is_loaded: bool) -> Result<()> {
        if let Some((held, machine)) = self.with_machine(call)
            && (held.image == image || !machine.state(held.state).allows_change)
        {
            let pending = (held.image != image).then_some((image, is_loaded));
            return self.change(call, |held| held.pending = pending).map(drop);
        }
        self.unmount(call)?;
        let mut flags = Flags::default();
        flags.set(Flag::Loaded, is_loaded);
        let state = StateId::default();
        self.put(call, Some(Held { image, state, flags, delay: 0.0, time_left: 0.0, pending: None }))?;
        self.pass_through(call, state, true)?;
        self.notify(call, "onMount", Value::from)
    }

    pub(super) fn unmount(self, call: &mut Call) -> Result<()> {
        self.notify(call, "onUnmount", Value::from)?;
        self.put(call, None)
    }

    /// Calls a method of the image. `format` writes the time that is left of the tick.
    fn notify(self, call: &mut Call, callback: &str, format: fn(f32) -> Value) -> Result<()> {
        let Some(held) = self.held(call) else { return Ok(()) };
        let time_left = if carries_time_over(call, held.image) { held.time_left } else { 0.0 };
        let args = [call.this.into(), self.0.into(), format(time_left)];
        let count = if call.emulator.rules.game.play.images_keep_exact_time { 3 } else { 2 };
        call.callback(held.image, callback, &args[..count]).map(drop)
    }

    fn run_script(self, call: &mut Call, script: &Value) -> Result<()> {
        if script.is_empty() {
            return Ok(());
        }
        // The script may do something in each tick, even if the machine stays as it is.
        process::wake(call, call.this)?;
        self.notify(call, &call.string(script)?, |seconds| format!("{seconds:.6}").into())
    }

    /// Lets time pass.
    pub(super) fn advance(self, call: &mut Call, mut seconds: f32) -> Result<()> {
        let is_exact = call.emulator.rules.game.play.images_keep_exact_time;
        for _ in 0..MAX_STATES_AT_ONCE {
            let Some((held, machine)) = self.with_machine(call) else { break };
            spend(call.meter(), 2, 0)?;
            let state = machine.state(held.state);
            let used = if is_exact { seconds.min(held.delay) } else { seconds };
            self.change(call, |held| (held.delay, held.time_left) = ((held.delay - used).max(0.0), seconds - used))?;
            if uses_energy(call, held.image) {
                let energy = (damage::energy(call)? - state.drain * used).max(0.0);
                damage::set_energy(call, energy)?;
                let has_ammo = energy > call.vm.field(held.image, "minEnergy").as_f32();
                self.set(call, Flag::Ammo, has_ammo)?;
            }
            let Some(held) = self.held(call) else { break };
            let is_over = held.delay <= 0.0;
            let next = state.next(held.flags).filter(|_| is_over || !state.waits);
            if let Some(next) = next.or(state.on_timeout.filter(|_| is_over)) {
                self.pass_through(call, next, false)?;
            }
            match self.held(call) {
                Some(now)
                    if used > 0.0 && now.time_left > 0.0 && now.delay > 0.0 && carries_time_over(call, now.image) =>
                {
                    seconds = now.time_left;
                }
                _ => break,
            }
        }
        Ok(())
    }

    /// Enters a state, and then each state that follows at once. `is_start` says that the image has just been mounted.
    fn pass_through(self, call: &mut Call, mut id: StateId, mut is_start: bool) -> Result<()> {
        for _ in 0..MAX_STATES_AT_ONCE {
            spend(call.meter(), 2, 0)?;
            let Some(next) = self.enter(call, id, std::mem::take(&mut is_start))? else { return Ok(()) };
            id = next;
        }
        self.put(call, None)?;
        call.fail("an image is dropped, because its states lead to each other for ever with no time passing").map(drop)
    }

    /// Enters a state, and returns the one to which it leads at once.
    fn enter(self, call: &mut Call, id: StateId, is_start: bool) -> Result<Option<StateId>> {
        let Some((held, machine)) = self.with_machine(call) else { return Ok(None) };
        let state = machine.state(id);
        self.change(call, |held| (held.state, held.delay) = (id, state.timeout.max(0.0)))?;
        if id == held.state && !is_start {
            return self.run_script(call, &state.script).and(Ok(None));
        }
        if let Some((image, is_loaded)) = held.pending.filter(|_| state.allows_change) {
            return self.mount(call, image, is_loaded).and(Ok(None));
        }
        if let Some(next) = state.next(held.flags).filter(|_| state.timeout <= 0.0 || !state.waits) {
            return Ok(Some(next));
        }
        if let Some(is_loaded) = state.loads {
            self.set(call, Flag::Loaded, is_loaded)?;
        }
        self.run_script(call, &state.script)?;
        let is_over = self.held(call).is_some_and(|now| now.image == held.image && now.delay == 0.0);
        Ok(state.on_timeout.filter(|_| is_over))
    }
}

/// Returns whether an image has ammunition exactly while its holder has energy.
pub(super) fn uses_energy(call: &Call, image: Object) -> bool {
    call.vm.field(image, "usesEnergy").as_bool()
}

fn carries_time_over(call: &Call, image: Object) -> bool {
    call.emulator.rules.game.play.images_keep_exact_time && call.vm.field(image, "useRemainderDT").as_bool()
}
