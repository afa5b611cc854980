//! Running scripts, either to completion or in slices.

use std::ffi::c_char;
use std::time::Duration;

use tscript::{Interpreter, Job, Progress};

use crate::handle::{Handle, act, enter, get, query};
use crate::invocation::call;
use crate::passed::Passed;
use crate::status::Outcome;
use crate::{TSCRIPT_OK, TSCRIPT_PAUSED, text, tscript_object, tscript_status, tscript_vm};

/// The value of `steps` that runs a job to completion. This value also works inside a native, and while
/// another job is paused. With any other value, the call may return TSCRIPT_PAUSED. Only one job can be
/// paused at a time.
pub const TSCRIPT_TO_END: u64 = u64::MAX;

fn resume(handle: Handle, interpreter: &mut Interpreter, steps: u64) -> Outcome<tscript_status> {
    Ok(match interpreter.resume(steps)? {
        Progress::Paused => TSCRIPT_PAUSED,
        Progress::Done(value) => handle.set_result(value),
    })
}

/// Runs a job to completion, or its first slice.
pub(crate) fn start(handle: Handle, interpreter: &mut Interpreter, job: Job, steps: u64) -> Outcome<tscript_status> {
    if steps == TSCRIPT_TO_END {
        return Ok(handle.set_result(interpreter.run(job)?));
    }
    interpreter.start(job)?;
    resume(handle, interpreter, steps)
}

/// # Safety
/// The contract of [`enter`] applies.
unsafe fn run(vm: *mut tscript_vm, steps: u64, job: impl FnOnce() -> Outcome<Job>) -> tscript_status {
    let body = |handle: Handle, interpreter: &mut Interpreter| start(handle, interpreter, job()?, steps);
    // SAFETY: this function's own safety contract covers the call.
    unsafe { enter(vm, body) }
}

/// Runs statements or an expression. tscript_result then returns the value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_eval(vm: *mut tscript_vm, code: *const c_char, steps: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { run(vm, steps, || Ok(Job::eval(text::bytes(code, "the code")?))) }
}

/// Runs a file under the root. If the file has a syntax error, none of it runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_exec(vm: *mut tscript_vm, path: *const c_char, steps: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { run(vm, steps, || Ok(Job::file(&text::name(path, "the path")?))) }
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
        run(vm, steps, || {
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
    unsafe { call(vm, None, name, Passed::texts(argc, argv), steps) }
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
    unsafe { call(vm, Some(object), name, Passed::texts(argc, argv), steps) }
}

/// Advances simulated time, and runs the scheduled events that become due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_advance(vm: *mut tscript_vm, milliseconds: u64, steps: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { run(vm, steps, || Ok(Job::advance(Duration::from_millis(milliseconds)))) }
}

/// Continues the paused job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_resume(vm: *mut tscript_vm, steps: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter(vm, |handle, interpreter| resume(handle, interpreter, steps)) }
}

/// Returns whether there is a job to resume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_is_paused(vm: *mut tscript_vm) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(Some(interpreter.is_paused()))) }.unwrap_or(false)
}

/// Discards the paused job, if there is one. The job's effects so far are not undone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_abort(vm: *mut tscript_vm) -> tscript_status {
    let body = |_: Handle, interpreter: &mut Interpreter| {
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

/// Returns the status that a script has passed to `quitWithStatus`, and otherwise 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_quit_status(vm: *mut tscript_vm) -> i32 {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { query(vm, |_, interpreter| Ok(interpreter.quit_status())) }.unwrap_or(0)
}

/// Forgets that a script has called `quit`, so that scheduled events run again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_clear_quit(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { act(vm, |_, interpreter| Ok(_ = interpreter.take_quit_status())) }
}

/// Compiles `length` bytes as if they were the file `path`, and runs none of them. Fails with
/// TSCRIPT_ERROR_SYNTAX if they do not compile, or with TSCRIPT_ERROR_FORBIDDEN if they use a forbidden
/// feature.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_check(
    vm: *mut tscript_vm,
    path: *const c_char,
    script: *const c_char,
    length: usize,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |_, interpreter| {
            let script = text::items(script.cast::<u8>(), length, "the script")?;
            // `check` gives diagnostics, and only this method gives the error that C expects.
            Ok(_ = interpreter.disassemble(&text::name(path, "the path")?, script)?)
        })
    }
}

/// Resolves a path as the running script would, such as `./art/sky.png`. tscript_result then returns it
/// relative to the root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_resolve_path(vm: *mut tscript_vm, path: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { get(vm, |interpreter| Ok(interpreter.resolve_path(&text::name(path, "the path")?)?.into())) }
}
