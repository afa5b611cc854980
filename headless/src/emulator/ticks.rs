//! The engine's tick. It comes every 32 ms from the start, but only runs when some part has work for it, so that an idle
//! game costs nothing and comes to an end.

use std::time::Duration;

use tscript::Result;

use super::Call;

pub(super) const TICK_MS: u32 = 32;
pub(super) const TICK_SECONDS: f32 = TICK_MS as f32 / 1000.0;

/// Returns how many ticks have come, whether they ran or not.
pub(super) fn count(call: &Call) -> u64 {
    (call.vm.time().as_millis() / u128::from(TICK_MS)) as u64
}

/// Makes the next tick run. A part that has more work asks again in each tick.
pub(super) fn request(call: &mut Call) {
    if call.emulator.is_tick_pending.replace(true) {
        return;
    }
    let delay = Duration::from_millis(count(call).saturating_add(1).saturating_mul(TICK_MS.into()))
        .saturating_sub(call.vm.time());
    schedule(call, delay, |call| {
        call.emulator.is_tick_pending.set(false);
        // An error ends the tick early, and the next one takes up the work that is left.
        call.emulator.parts.iter().try_for_each(|part| (part.tick)(call)).inspect_err(|_| request(call))
    });
}

/// Runs a model's work after a delay, out of the sight of scripts.
pub(super) fn schedule(call: &mut Call, delay: Duration, work: impl Fn(&mut Call) -> Result<()> + 'static) {
    let emulator = call.emulator.shared.clone();
    call.vm.schedule_tick(delay, move |vm| match emulator.upgrade() {
        Some(emulator) => work(&mut Call::new(&emulator, vm)),
        None => Ok(()),
    });
}
