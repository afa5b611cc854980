//! The handle that C holds, and the way in and out of it.
//!
//! C passes the same handle from inside callbacks, while Rust holds the interpreter mutably. So
//! the handle only lends it: a call takes the pointer out, and a callback that has been given the
//! interpreter puts its own borrow there. In any other callback there is none, and calls fail.

use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{self, NonNull};

use tscript::{Error, Interpreter, Interrupter, Value};

use crate::status::{Failure, Outcome, Report};
use crate::text::GivenText;
use crate::{TSCRIPT_ERROR_INTERNAL, TSCRIPT_ERROR_USAGE, TSCRIPT_OK, tscript_error, tscript_status};

/// An interpreter.
pub struct tscript_vm {
    /// From a box, which this owns.
    owned: NonNull<Interpreter>,
    /// The borrow that the next call may use.
    lent: Cell<Option<NonNull<Interpreter>>>,
    /// How many calls have not returned.
    depth: Cell<usize>,
    interrupter: Interrupter,
    result: RefCell<Value>,
    /// What the running native has given to `tscript_return`.
    pub(crate) returned: Cell<Value>,
    result_text: GivenText,
    pub(crate) file: GivenText,
    report: RefCell<Option<Report>>,
}

impl tscript_vm {
    pub(crate) fn new(interpreter: Interpreter) -> *mut tscript_vm {
        let interrupter = interpreter.interrupter();
        let owned = NonNull::from(Box::leak(Box::new(interpreter)));
        Box::into_raw(Box::new(tscript_vm {
            owned,
            lent: Cell::new(Some(owned)),
            depth: Cell::new(0),
            interrupter,
            result: RefCell::default(),
            returned: Cell::default(),
            result_text: GivenText::default(),
            file: GivenText::default(),
            report: RefCell::default(),
        }))
    }

    pub(crate) fn fail(&self, failure: Failure) -> tscript_status {
        let status = failure.status;
        self.report.replace(Some(failure.into()));
        status
    }

    pub(crate) fn set_result(&self, value: Value) -> tscript_status {
        self.result.replace(value);
        TSCRIPT_OK
    }

    /// Runs a callback that may call back in. Gives what it returned to the script.
    pub(crate) fn call_out(
        &self,
        interpreter: &mut Interpreter,
        callback: impl FnOnce() -> tscript_status,
    ) -> tscript::Result<Value> {
        let outer = (self.lent.replace(Some(interpreter.into())), self.returned.take());
        self.report.take();
        let status = callback();
        self.lent.set(outer.0);
        let returned = self.returned.replace(outer.1);
        match self.report.take() {
            _ if status == TSCRIPT_OK => Ok(returned),
            Some(report) if report.view.status == status => Err(report.error),
            _ => Err(Error::new(format!("a native callback returned the status {status}"))),
        }
    }
}

/// Runs the body of a call, and keeps its failure or its panic for `tscript_last_error`.
///
/// # Safety
/// `vm` is NULL or a live handle of this thread.
pub(crate) unsafe fn enter(
    vm: *mut tscript_vm,
    body: impl FnOnce(&tscript_vm, &mut Interpreter) -> Outcome<tscript_status>,
) -> tscript_status {
    // SAFETY: the caller vouches for it, and it cannot be freed while `depth` is above 0.
    let Some(handle) = (unsafe { vm.as_ref() }) else { return TSCRIPT_ERROR_USAGE };
    let Some(mut lent) = handle.lent.take() else {
        return handle.fail(Failure::usage("the interpreter cannot be used from this callback"));
    };
    handle.depth.set(handle.depth.get() + 1);
    // SAFETY: this is the innermost borrow, and it has been taken out of the handle.
    let outcome = catch_unwind(AssertUnwindSafe(|| body(handle, unsafe { lent.as_mut() })));
    handle.depth.set(handle.depth.get() - 1);
    handle.lent.set(Some(lent));
    let outcome = outcome.unwrap_or_else(|_| Err(Failure::new(TSCRIPT_ERROR_INTERNAL, "tscript panicked")));
    outcome.unwrap_or_else(|failure| handle.fail(failure))
}

/// As [`enter`], for a call that gives something other than a status.
pub(crate) unsafe fn ask<T>(
    vm: *mut tscript_vm,
    body: impl FnOnce(&tscript_vm, &mut Interpreter) -> Outcome<Option<T>>,
) -> Option<T> {
    let mut answer = None;
    let keep = |handle: &tscript_vm, interpreter: &mut Interpreter| {
        answer = body(handle, interpreter)?;
        Ok(TSCRIPT_OK)
    };
    // SAFETY: the same contract.
    unsafe { enter(vm, keep) };
    answer
}

/// Frees an interpreter. Each object's data is destroyed, but no on_remove or script runs.
/// NULL is ignored. From inside a callback it frees nothing, and is TSCRIPT_ERROR_USAGE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_free(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the header's rules.
    let Some(handle) = (unsafe { vm.as_ref() }) else { return TSCRIPT_OK };
    if handle.depth.get() > 0 {
        return handle.fail(Failure::usage("the interpreter cannot be freed while it runs"));
    }
    // Destructors are callbacks too, and must find the handle alive and the interpreter gone.
    handle.depth.set(1);
    handle.lent.set(None);
    // SAFETY: it came from a box, and no call is borrowing it.
    let dropped = catch_unwind(AssertUnwindSafe(|| drop(unsafe { Box::from_raw(handle.owned.as_ptr()) })));
    // SAFETY: it came from a box, and the closures that pointed to it are gone.
    drop(unsafe { Box::from_raw(vm) });
    dropped.map_or(TSCRIPT_ERROR_INTERNAL, |()| TSCRIPT_OK)
}

/// Ends the running job, or else the next one, with TSCRIPT_ERROR_INTERRUPTED. Any thread may
/// call this, until the interpreter is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_interrupt(vm: *mut tscript_vm) {
    if !vm.is_null() {
        // SAFETY: only this field is borrowed, and it is made to be shared between threads.
        unsafe { (*vm).interrupter.interrupt() }
    }
}

/// Why the call that has just failed did so. NULL if none has. The interpreter owns it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_last_error(vm: *mut tscript_vm) -> *const tscript_error {
    // SAFETY: the header's rules.
    let report = unsafe { vm.as_ref() }.map(|handle| handle.report.borrow());
    report.as_deref().and_then(Option::as_ref).map_or(ptr::null(), |report| &report.view)
}

/// The value that the last job or getter gave, as text. Never NULL. The interpreter owns it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_result(vm: *mut tscript_vm) -> *const c_char {
    // SAFETY: the header's rules.
    unsafe { vm.as_ref() }.map_or(c"".as_ptr(), |handle| handle.result_text.give_out(handle.result.borrow().as_bytes()))
}

/// The leading number of that value, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_result_number(vm: *mut tscript_vm) -> f64 {
    // SAFETY: the header's rules.
    unsafe { vm.as_ref() }.map_or(0.0, |handle| handle.result.borrow().as_f64())
}
