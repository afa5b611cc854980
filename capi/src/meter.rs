//! Charging the host's work and memory to scripts, and changing the sandbox.

use crate::handle::{act, query};
use crate::options::{features, nonzero};
use crate::{tscript_status, tscript_vm};

/// Charges steps for the work of the running native. A step stands for one item, or for 64 bytes of text.
/// This fails if the job has no steps left or has been interrupted, and the native should then return the
/// status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_spend(vm: *mut tscript_vm, steps: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { act(vm, |_, interpreter| Ok(interpreter.meter().spend(steps)?)) }
}

/// Returns the total number of steps that all jobs have taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_steps(vm: *mut tscript_vm) -> u64 {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(Some(interpreter.steps()))) }.unwrap_or(0)
}

/// Sets the total number of bytes that you hold on behalf of scripts, which count toward `max_memory`.
/// Lowering it never fails. Raising it fails, without effect, if it is clearly too much or the job has no
/// steps left. A smaller excess ends the job once the native has returned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_set_host_memory(vm: *mut tscript_vm, bytes: usize) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |handle, interpreter| {
            match &mut *handle.host_memory.borrow_mut() {
                Some(reservation) => reservation.resize(bytes)?,
                none => *none = Some(interpreter.meter().reserve(bytes)?),
            }
            Ok(())
        })
    }
}

/// Estimates the bytes that count toward `max_memory`. This takes time in proportion to them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_memory_used(vm: *mut tscript_vm) -> usize {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(Some(interpreter.memory_used()))) }.unwrap_or(0)
}

/// Changes `max_steps`, from the next job on. 0 removes the limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_set_max_steps(vm: *mut tscript_vm, steps: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |_, interpreter| {
            let mut limits = interpreter.limits();
            limits.steps = nonzero(steps);
            interpreter.set_limits(limits);
            Ok(())
        })
    }
}

/// Forbids any of TSCRIPT_FORBID_*, combined with `|`, from now on. Functions that are already defined keep
/// their statements, so a game can load its own scripts and then restrict a player's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_forbid(vm: *mut tscript_vm, forbidden: u32) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |_, interpreter| {
            features(forbidden)?.into_iter().for_each(|feature| interpreter.forbid(feature));
            Ok(())
        })
    }
}
