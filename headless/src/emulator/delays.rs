//! Work that an engine finishes later, and that a game waits for: splash screens, films, lighting
//! a scene, reaching a server.

use std::time::Duration;

use tscript::{Job, Result, Value};

use super::call::ok;
use super::{Call, Models};

pub(super) const MODELS: Models = &[
    ("lightScene", |c| {
        if c.vm.has_function(&c.text(0)) {
            c.vm.schedule(MOMENT, Job::call(&c.text(0), ()));
        }
        ok(true)
    }),
    ("GuiAviBitmapCtrl::play", |c| {
        finish(c, MOMENT);
        ok(())
    }),
    ("TCPObject::connect", find_no_host),
    ("HTTPObject::get", find_no_host),
    ("HTTPObject::post", find_no_host),
];

const MOMENT: Duration = Duration::from_millis(100);
/// Long, since a game may try again at once.
const LOOKUP_TIME: Duration = Duration::from_secs(5);

/// The events that end a splash screen.
#[derive(Default)]
struct Ending(Vec<u32>);

/// A splash screen is done once it has been awake for long enough to fade in and out.
pub(super) fn set_awake(call: &mut Call, awake: bool) -> Result<()> {
    if !call.vm.is_a(call.this, "GuiFadeinBitmapCtrl") {
        return Ok(());
    }
    for event in call.own(std::mem::take::<Ending>).0 {
        call.vm.call("cancel", (event,))?;
    }
    if awake {
        let parts = ["fadeInTime", "waitTime", "fadeOutTime"].map(|part| call.vm.field(call.this, part).as_i32());
        let milliseconds = parts.into_iter().map(|part| u64::try_from(part).unwrap_or(0)).sum();
        finish(call, Duration::from_millis(milliseconds).max(MOMENT));
    }
    Ok(())
}

/// Older games poll the field, and newer ones have the callback.
fn finish(call: &mut Call, delay: Duration) {
    let mut events = vec![call.vm.schedule(delay, Job::method(call.this, "setFieldValue", ("done", true)))];
    events.extend(call.callback_after(delay + Duration::from_millis(1), call.this, "onDone", Vec::new()));
    call.own(|ending: &mut Ending| ending.0 = events);
}

/// As on a machine with no network, which games are written to go on from.
fn find_no_host(call: &mut Call) -> Result<Value> {
    call.callback_after(LOOKUP_TIME, call.this, "onDNSFailed", Vec::new());
    ok(())
}
