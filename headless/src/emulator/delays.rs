//! Models asynchronous work that a game waits for: splash screens, videos, scene lighting and connections to servers.

use std::time::Duration;

use tscript::{Job, Result, Value};

use super::call::ok;
use super::{Call, Models};
use crate::paid::heap_size;

pub(super) const MODELS: Models = &[
    ("lightScene", |c| {
        let callback = c.text(0)?;
        if c.vm.has_function(&callback) {
            c.vm.schedule(SHORT_DELAY, Job::call(&callback, ()));
        }
        ok(true)
    }),
    ("GuiAviBitmapCtrl::play", |c| finish(c, SHORT_DELAY).and(ok(()))),
    ("TCPObject::connect", fail_lookup),
    ("HTTPObject::get", fail_lookup),
    ("HTTPObject::post", fail_lookup),
];

/// How long work takes that has no duration of its own.
const SHORT_DELAY: Duration = Duration::from_millis(100);
/// How long a DNS lookup takes to fail. The time is long because a game may retry at once.
const LOOKUP_TIME: Duration = Duration::from_secs(5);

/// The ids of the pending events that end a splash screen or a video.
#[derive(Default)]
struct DoneEvents {
    field: Option<u32>,
    callback: Option<u32>,
}
heap_size!(DoneEvents { field, callback });

/// Starts or cancels a splash screen's timer. The screen is done once it has been awake long enough to fade in, wait
/// and fade out.
pub(super) fn set_awake(call: &mut Call, awake: bool) -> Result<()> {
    if !call.vm.is_a(call.this, "GuiFadeinBitmapCtrl") {
        return Ok(());
    }
    let pending = call.take::<DoneEvents>(call.this);
    for event in pending.field.into_iter().chain(pending.callback) {
        call.vm.call("cancel", (event,))?;
    }
    if awake {
        let parts = ["fadeInTime", "waitTime", "fadeOutTime"].map(|part| call.vm.field(call.this, part).as_i32());
        let milliseconds = parts.into_iter().map(|part| u64::try_from(part).unwrap_or(0)).sum();
        finish(call, Duration::from_millis(milliseconds).max(SHORT_DELAY))?;
    }
    Ok(())
}

/// Schedules both signals of completion: older games poll the `done` field, and newer games use `onDone`.
fn finish(call: &mut Call, delay: Duration) -> Result<()> {
    let field = Some(call.vm.schedule(delay, Job::method(call.this, "setFieldValue", ("done", true))));
    let callback = call.callback_after(delay + Duration::from_millis(1), call.this, "onDone", Vec::new());
    call.change_own(|done: &mut DoneEvents| *done = DoneEvents { field, callback })
}

/// Fails the lookup as on a machine with no network, which games are written to handle.
fn fail_lookup(call: &mut Call) -> Result<Value> {
    call.callback_after(LOOKUP_TIME, call.this, "onDNSFailed", Vec::new());
    ok(())
}
