//! What a booted game can tell: its porting report.

use std::cell::RefCell;
use std::ffi::{c_char, c_void};
use std::rc::Rc;

use tscript::Interpreter;

use crate::game::{OpenGame, enter_game};
use crate::handle::Handle;
use crate::status::Failure;
use crate::{TSCRIPT_OK, text, tscript_action, tscript_status, tscript_vm};

/// The summary of a report, as `tscript port` prints it.
pub const TSCRIPT_REPORT_SUMMARY: u32 = 0;
/// A report as JSON.
pub const TSCRIPT_REPORT_JSON: u32 = 1;
/// A report as an HTML page.
pub const TSCRIPT_REPORT_HTML: u32 = 2;

/// Makes the porting report of the game so far, in one of the formats TSCRIPT_REPORT_*. tscript_result then
/// returns it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_report(vm: *mut tscript_vm, format: u32) -> tscript_status {
    let body = |handle: Handle, game: &mut OpenGame| {
        let text = match format {
            TSCRIPT_REPORT_SUMMARY => game.boot.report().to_string(),
            TSCRIPT_REPORT_JSON => game.boot.report().to_json(),
            TSCRIPT_REPORT_HTML => game.boot.report().to_html(),
            other => return Err(Failure::usage(format!("{other} is no format of a report"))),
        };
        Ok(handle.set_result(text.into()))
    };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter_game(vm, body) }
}

/// Leaves the scripts that a glob matches out of the report, as `--exclude` does. They still run. Call this
/// before the game starts. tscript_result then returns the number of matching files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_exclude(vm: *mut tscript_vm, glob: *const c_char) -> tscript_status {
    let body = |handle: Handle, game: &mut OpenGame| {
        // SAFETY: the caller follows the header's rules for pointers.
        let count = game.boot.exclude(&unsafe { text::name(glob, "the glob") }?);
        Ok(handle.set_result(count.map_err(|error| Failure::usage(error.to_string()))?.into()))
    };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter_game(vm, body) }
}

/// If the last tscript_run_game quit early or stalled, looks for the stand-ins whose results are to blame.
/// The report then names them, with a shim to try.
///
/// This boots the game again up to 40 times, and discards what those boots print and write. `set_up` is NULL,
/// or registers your natives on each of their interpreters, which you must neither keep nor free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_find_blame(
    vm: *mut tscript_vm,
    set_up: tscript_action,
    user: *mut c_void,
) -> tscript_status {
    let body = |_: Handle, game: &mut OpenGame| {
        let (handles, failure) = (RefCell::new(Vec::new()), RefCell::new(None));
        let register = |trial: &mut Interpreter| {
            let Some(set_up) = set_up else { return Ok(()) };
            let empty = Rc::new(tscript_vm::default());
            empty.interrupter.get_or_init(|| trial.interrupter());
            handles.borrow_mut().push(Rc::clone(&empty));
            // SAFETY: `handles` outlives the trial's interpreter, and the caller keeps `set_up` valid.
            let outcome = unsafe { Handle::of(&empty).notify(trial, |vm| set_up(vm, user)) };
            outcome.inspect_err(|error| _ = failure.replace(Some(error.clone())))
        };
        game.boot.find_blame(|| game.sandbox.builder(), register);
        failure.take().map_or(Ok(TSCRIPT_OK), |error| Err(error.into()))
    };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter_game(vm, body) }
}
