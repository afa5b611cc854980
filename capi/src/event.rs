//! Simulated time and scheduled events.

use std::ffi::c_void;
use std::time::Duration;

use crate::handle::{act, query};
use crate::status::Failure;
use crate::{sized, text, tscript_invocation, tscript_status, tscript_vm};

/// An event's id, which is the same as scripts pass to `cancel`.
pub type tscript_event = u32;

/// What tscript_next_event returns if nothing is pending.
pub const TSCRIPT_NEVER: u64 = u64::MAX;

/// A callback that concerns no object. It may use `vm` freely, and fails as a native does.
pub type tscript_action = Option<unsafe extern "C-unwind" fn(vm: *mut tscript_vm, user: *mut c_void) -> tscript_status>;

pub(crate) fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

/// Returns the simulated time that has passed, in milliseconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_time(vm: *mut tscript_vm) -> u64 {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(Some(interpreter.time()))) }.map_or(0, milliseconds)
}

/// Returns the milliseconds of simulated time until the next event or tick, or TSCRIPT_NEVER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_next_event(vm: *mut tscript_vm) -> u64 {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(interpreter.next_event())) }.map_or(TSCRIPT_NEVER, milliseconds)
}

/// Schedules a call after a delay in simulated time, and stores its id in `*event` unless `event` is NULL.
/// The call of a method is cancelled if its object is deleted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_schedule(
    vm: *mut tscript_vm,
    milliseconds: u64,
    invocation: *const tscript_invocation,
    event: *mut tscript_event,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |_, interpreter| {
            let job = sized::read(invocation)?.job(interpreter)?;
            text::store(event, interpreter.schedule(Duration::from_millis(milliseconds), job));
            Ok(())
        })
    }
}

/// Cancels an event of yours or of a script's. Returns whether it was pending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_cancel(vm: *mut tscript_vm, event: tscript_event) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(Some(interpreter.cancel(event)))) }.unwrap_or(false)
}

/// Schedules a step of your own simulation after a delay in simulated time. It runs once, before the events
/// of the same moment, and may schedule itself again. Scripts can neither see nor cancel it. `user` must be
/// valid until it has run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_schedule_tick(
    vm: *mut tscript_vm,
    milliseconds: u64,
    tick: tscript_action,
    user: *mut c_void,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers, and keeps the tick valid.
    unsafe {
        act(vm, |handle, interpreter| {
            let tick = tick.ok_or_else(|| Failure::usage("the tick is NULL"))?;
            interpreter.schedule_tick(Duration::from_millis(milliseconds), move |interpreter| {
                handle.notify(interpreter, |vm| tick(vm, user))
            });
            Ok(())
        })
    }
}
