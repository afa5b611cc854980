//! Running scripts, either to completion or in slices.

use std::ffi::c_char;
use std::time::Duration;

use tscript::{Interpreter, Job, Progress};

use crate::handle::{enter, query};
use crate::object::require;
use crate::status::Outcome;
use crate::{TSCRIPT_OK, TSCRIPT_PAUSED, text, tscript_object, tscript_status, tscript_vm};

/// The value of `steps` that runs a job to completion. This value also works inside a native, and while
/// another job is paused. With any other value, the call may return TSCRIPT_PAUSED. Only one job can be
/// paused at a time.
pub const TSCRIPT_TO_END: u64 = u64::MAX;

fn resume(handle: &tscript_vm, interpreter: &mut Interpreter, steps: u64) -> Outcome<tscript_status> {
    Ok(match interpreter.resume(steps)? {
        Progress::Paused => TSCRIPT_PAUSED,
        Progress::Done(value) => handle.set_result(value),
    })
}

/// # Safety
/// The contract of [`enter`] applies.
unsafe fn run(vm: *mut tscript_vm, steps: u64, job: impl FnOnce(&Interpreter) -> Outcome<Job>) -> tscript_status {
    let body = |handle: &tscript_vm, interpreter: &mut Interpreter| {
        let job = job(interpreter)?;
        if steps == TSCRIPT_TO_END {
            return Ok(handle.set_result(interpreter.run(job)?));
        }
        interpreter.start(job)?;
        resume(handle, interpreter, steps)
    };
    // SAFETY: this function's own safety contract covers the call.
    unsafe { enter(vm, body) }
}

/// Runs statements or an expression. tscript_result then returns the value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_eval(vm: *mut tscript_vm, code: *const c_char, steps: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { run(vm, steps, |_| Ok(Job::eval(text::bytes(code, "the code")?))) }
}

/// Runs a file under the root. If the file has a syntax error, none of it runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_exec(vm: *mut tscript_vm, path: *const c_char, steps: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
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
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        run(vm, steps, |_| {
            Ok(Job::source(&text::name(path, "the path")?, text::items(script.cast::<u8>(), length, "the script")?))
        })
    }
}

/// Calls a function, which is named as `name` or `Namespace::name`. tscript_result then returns its
/// result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_call(
    vm: *mut tscript_vm,
    name: *const c_char,
    argc: usize,
    argv: *const *const c_char,
    steps: u64,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { run(vm, steps, |_| Ok(Job::call(&text::name(name, "the name")?, text::values(argv, argc)?))) }
}

/// Calls a method. tscript_result then returns its result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_call_method(
    vm: *mut tscript_vm,
    object: tscript_object,
    name: *const c_char,
    argc: usize,
    argv: *const *const c_char,
    steps: u64,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        run(vm, steps, |interpreter| {
            Ok(Job::method(require(interpreter, object)?, &text::name(name, "the name")?, text::values(argv, argc)?))
        })
    }
}

/// Advances simulated time, and runs the scheduled events that become due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_advance(vm: *mut tscript_vm, milliseconds: u64, steps: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { run(vm, steps, |_| Ok(Job::advance(Duration::from_millis(milliseconds)))) }
}

/// Continues the paused job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_resume(vm: *mut tscript_vm, steps: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter(vm, |handle, interpreter| resume(handle, interpreter, steps)) }
}

/// Discards the paused job, if there is one. The job's effects so far are not undone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_abort(vm: *mut tscript_vm) -> tscript_status {
    let body = |_: &tscript_vm, interpreter: &mut Interpreter| {
        interpreter.abort();
        Ok(TSCRIPT_OK)
    };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter(vm, body) }
}

/// Redefines a file's functions and packages, without running its other statements. A file with a
/// syntax error changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_reload(vm: *mut tscript_vm, path: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter(vm, |_, interpreter| Ok(interpreter.reload(&text::name(path, "the path")?).map(|()| TSCRIPT_OK)?)) }
}

/// Returns the file in which a job is paused or is calling a native, or NULL if there is none. The
/// interpreter owns the text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_current_file(vm: *mut tscript_vm) -> *const c_char {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |handle, interpreter| Ok(interpreter.location().map(|place| handle.file.store(place.file())))) }
        .unwrap_or_default()
}

/// Returns the line, counted from 1, at which a job is paused or is calling a native, or 0 if there is
/// none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_current_line(vm: *mut tscript_vm) -> u32 {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(interpreter.location().map(|place| place.line()))) }.unwrap_or(0)
}

/// Returns whether a script has called `quit`. No scheduled events run after that call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_has_quit(vm: *mut tscript_vm) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(interpreter.quit_status())) }.is_some()
}
