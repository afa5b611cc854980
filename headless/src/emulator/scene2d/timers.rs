//! Work for a later moment, and Torque Game Builder's timers. Torque2D's `startTimer` is in the library.

use std::time::Duration;

use tscript::Result;

use super::callbacks::notify;
use crate::emulator::call::ok;
use crate::emulator::part::Reaction;
use crate::emulator::{Call, Models, ticks};
use crate::paid::owns_nothing;

pub(super) const MODELS: Models = &[
    ("t2dSceneObject::setTimerOn", |c| match c.arg(0).as_i32() {
        period @ 1.. => start(c, Duration::from_millis(period.unsigned_abs().into())).and(ok(())),
        _ => c.fail("the period of a timer must be at least 1 ms").and(ok(())),
    }),
    ("t2dSceneObject::setTimerOff", |c| {
        c.take::<Timer>(c.this);
        ok(())
    }),
];

#[derive(Clone, Copy, Default)]
struct Timer {
    period: Duration,
    due: Option<Duration>,
}
owns_nothing!(Timer);

/// Runs `work` on `this` after a delay, unless it has been deleted. Nothing can cancel the work, so it must check that
/// it is still wanted.
pub(super) fn later(call: &mut Call, delay: Duration, work: Reaction) {
    let object = call.this;
    ticks::schedule(call, delay, move |call| if call.vm.exists(object) { work(&mut call.on(object)) } else { Ok(()) });
}

fn start(call: &mut Call, period: Duration) -> Result<()> {
    let due = Some(call.vm.time() + period);
    call.change_own(|timer: &mut Timer| *timer = Timer { period, due })?;
    later(call, period, |call| {
        let timer = call.get::<Timer>(call.this);
        if timer.due.is_none_or(|due| due > call.vm.time()) {
            return Ok(());
        }
        start(call, timer.period)?;
        notify(call, call.this, "onTimer", &[])
    });
    Ok(())
}
