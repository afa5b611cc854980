//! Running script, whole or in slices.

use std::ffi::c_char;
use std::time::Duration;

use tscript::{Interpreter, Job, Progress};

use crate::handle::{ask, enter};
use crate::object::require;
use crate::status::Outcome;
use crate::{TSCRIPT_OK, TSCRIPT_PAUSED, text, tscript_object, tscript_status, tscript_vm};

/// As the `steps` of a job: run it to its end. This also works in a native, and while another job
/// is paused. With any other number the job may give TSCRIPT_PAUSED; one job can be paused at a time.
pub const TSCRIPT_TO_END: u64 = u64::MAX;

fn resume(handle: &tscript_vm, interpreter: &mut Interpreter, steps: u64) -> Outcome<tscript_status> {
    Ok(match interpreter.resume(steps)? {
        Progress::Paused => TSCRIPT_PAUSED,
        Progress::Done(value) => handle.set_result(value),
    })
}

/// # Safety
/// That of [`enter`].
unsafe fn run(vm: *mut tscript_vm, steps: u64, job: impl FnOnce(&Interpreter) -> Outcome<Job>) -> tscript_status {
    let body = |handle: &tscript_vm, interpreter: &mut Interpreter| {
        let job = job(interpreter)?;
        if steps == TSCRIPT_TO_END {
            return Ok(handle.set_result(interpreter.run(job)?));
        }
        interpreter.start(job)?;
        resume(handle, interpreter, steps)
    };
    // SAFETY: the same contract.
    unsafe { enter(vm, body) }
}

/// Runs statements or an expression. tscript_result has the value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_eval(vm: *mut tscript_vm, code: *const c_char, steps: u64) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe { run(vm, steps, |_| Ok(Job::eval(text::bytes(code, "the code")?))) }
}

/// Runs a file under the root. If it has a syntax error, none of it runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_exec(vm: *mut tscript_vm, path: *const c_char, steps: u64) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe { run(vm, steps, |_| Ok(Job::file(&text::name(path, "the path")?))) }
}

/// Runs `length` bytes, which need not end in NUL, as if they were the file `path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_exec_bytes(
    vm: *mut tscript_vm,
    path: *const c_char,
    script: *const c_char,
    length: usize,
    steps: u64,
) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe {
        run(vm, steps, |_| {
            Ok(Job::source(&text::name(path, "the path")?, text::items(script.cast::<u8>(), length, "the script")?))
        })
    }
}

/// Calls `name` or `Space::name`. tscript_result has what it returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_call(
    vm: *mut tscript_vm,
    name: *const c_char,
    argc: usize,
    argv: *const *const c_char,
    steps: u64,
) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe { run(vm, steps, |_| Ok(Job::call(&text::name(name, "the name")?, text::values(argv, argc)?))) }
}

/// Calls a method. tscript_result has what it returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_call_method(
    vm: *mut tscript_vm,
    object: tscript_object,
    name: *const c_char,
    argc: usize,
    argv: *const *const c_char,
    steps: u64,
) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe {
        run(vm, steps, |interpreter| {
            Ok(Job::method(require(interpreter, object)?, &text::name(name, "the name")?, text::values(argv, argc)?))
        })
    }
}

/// Lets simulated time pass, and runs the events that fall due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_advance(vm: *mut tscript_vm, milliseconds: u64, steps: u64) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe { run(vm, steps, |_| Ok(Job::advance(Duration::from_millis(milliseconds)))) }
}

/// Goes on with the paused job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_resume(vm: *mut tscript_vm, steps: u64) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe { enter(vm, |handle, interpreter| resume(handle, interpreter, steps)) }
}

/// Drops the paused job, if there is one. What it has done stays done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_abort(vm: *mut tscript_vm) -> tscript_status {
    let body = |_: &tscript_vm, interpreter: &mut Interpreter| {
        interpreter.abort();
        Ok(TSCRIPT_OK)
    };
    // SAFETY: the header's rules.
    unsafe { enter(vm, body) }
}

/// Defines a file's functions and packages anew, and runs none of its other statements. A file
/// with a syntax error changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_reload(vm: *mut tscript_vm, path: *const c_char) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe { enter(vm, |_, interpreter| Ok(interpreter.reload(&text::name(path, "the path")?).map(|()| TSCRIPT_OK)?)) }
}

/// The file in which a job is paused or is calling a native, or NULL. The interpreter owns it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_current_file(vm: *mut tscript_vm) -> *const c_char {
    // SAFETY: the header's rules.
    unsafe { ask(vm, |handle, interpreter| Ok(interpreter.location().map(|place| handle.file.give_out(place.file())))) }
        .unwrap_or_default()
}

/// The line in that file, from 1; or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_current_line(vm: *mut tscript_vm) -> u32 {
    // SAFETY: the header's rules.
    unsafe { ask(vm, |_, interpreter| Ok(interpreter.location().map(|place| place.line()))) }.unwrap_or(0)
}

/// Whether a script has called `quit`. No more events run after that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_has_quit(vm: *mut tscript_vm) -> bool {
    // SAFETY: the header's rules.
    unsafe { ask(vm, |_, interpreter| Ok(interpreter.quit_status())) }.is_some()
}
