//! The handle that C holds, and the guards for calls from C and callbacks into C.
//!
//! C passes the same handle from inside callbacks, while Rust holds a mutable borrow of the
//! interpreter. The handle therefore only lends the interpreter out: each call takes the pointer out of
//! the handle, and a callback that receives the interpreter stores its own reborrow there. During any
//! other callback the handle has no pointer, so calls fail.

use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{self, NonNull};

use tscript::{Error, Interpreter, Interrupter, Value};

use crate::status::{Failure, LastError, Outcome};
use crate::text::TextBuffer;
use crate::{TSCRIPT_ERROR_INTERNAL, TSCRIPT_ERROR_USAGE, TSCRIPT_OK, tscript_error, tscript_status};

/// An opaque handle to an interpreter.
pub struct tscript_vm {
    /// The interpreter, from a `Box` that this handle owns.
    owned: NonNull<Interpreter>,
    /// The borrow that the next call may use.
    borrow: Cell<Option<NonNull<Interpreter>>>,
    /// The number of calls from C that are in progress.
    depth: Cell<usize>,
    interrupter: Interrupter,
    result: RefCell<Value>,
    /// The value that the running native has passed to `tscript_return`.
    pub(crate) returned: Cell<Value>,
    result_text: TextBuffer,
    pub(crate) file: TextBuffer,
    last_error: RefCell<Option<LastError>>,
}

impl tscript_vm {
    pub(crate) fn new(interpreter: Interpreter) -> *mut tscript_vm {
        let interrupter = interpreter.interrupter();
        let owned = NonNull::from(Box::leak(Box::new(interpreter)));
        Box::into_raw(Box::new(tscript_vm {
            owned,
            borrow: Cell::new(Some(owned)),
            depth: Cell::new(0),
            interrupter,
            result: RefCell::default(),
            returned: Cell::default(),
            result_text: TextBuffer::default(),
            file: TextBuffer::default(),
            last_error: RefCell::default(),
        }))
    }

    pub(crate) fn fail(&self, failure: Failure) -> tscript_status {
        let status = failure.status;
        self.last_error.replace(Some(failure.into()));
        status
    }

    pub(crate) fn set_result(&self, value: Value) -> tscript_status {
        self.result.replace(value);
        TSCRIPT_OK
    }

    /// Runs a C callback that may re-enter the interpreter. Returns the callback's result for the
    /// script.
    pub(crate) fn run_callback(
        &self,
        interpreter: &mut Interpreter,
        callback: impl FnOnce() -> tscript_status,
    ) -> tscript::Result<Value> {
        let outer = (self.borrow.replace(Some(interpreter.into())), self.returned.take());
        self.last_error.take();
        let status = callback();
        self.borrow.set(outer.0);
        let returned = self.returned.replace(outer.1);
        match self.last_error.take() {
            _ if status == TSCRIPT_OK => Ok(returned),
            Some(last_error) if last_error.view.status == status => Err(last_error.error),
            _ => Err(Error::new(format!("a native callback returned the status {status}"))),
        }
    }
}

/// Runs the body of a call from C, and records any failure or panic for `tscript_last_error`.
///
/// # Safety
/// `vm` must be NULL, or a live handle that belongs to this thread.
pub(crate) unsafe fn enter(
    vm: *mut tscript_vm,
    body: impl FnOnce(&tscript_vm, &mut Interpreter) -> Outcome<tscript_status>,
) -> tscript_status {
    // SAFETY: the caller guarantees that `vm` is valid, and it cannot be freed while `depth` is above
    // 0.
    let Some(handle) = (unsafe { vm.as_ref() }) else { return TSCRIPT_ERROR_USAGE };
    let Some(mut borrow) = handle.borrow.take() else {
        return handle.fail(Failure::usage("the interpreter cannot be used from this callback"));
    };
    handle.depth.set(handle.depth.get() + 1);
    // SAFETY: this is the innermost borrow, and it has been taken out of the handle.
    let outcome = catch_unwind(AssertUnwindSafe(|| body(handle, unsafe { borrow.as_mut() })));
    handle.depth.set(handle.depth.get() - 1);
    handle.borrow.set(Some(borrow));
    let outcome = outcome.unwrap_or_else(|_| Err(Failure::new(TSCRIPT_ERROR_INTERNAL, "tscript panicked")));
    outcome.unwrap_or_else(|failure| handle.fail(failure))
}

/// Calls [`enter`] for a function that returns a value and not a status. The safety contract is the
/// same.
pub(crate) unsafe fn query<T>(
    vm: *mut tscript_vm,
    body: impl FnOnce(&tscript_vm, &mut Interpreter) -> Outcome<Option<T>>,
) -> Option<T> {
    let mut answer = None;
    let keep = |handle: &tscript_vm, interpreter: &mut Interpreter| {
        answer = body(handle, interpreter)?;
        Ok(TSCRIPT_OK)
    };
    // SAFETY: this function's own safety contract covers the call.
    unsafe { enter(vm, keep) };
    answer
}

/// Frees an interpreter. Each object's data is destroyed, but no on_remove hook or script runs. NULL is
/// ignored. Inside a callback, this function frees nothing and returns TSCRIPT_ERROR_USAGE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_free(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    let Some(handle) = (unsafe { vm.as_ref() }) else { return TSCRIPT_OK };
    if handle.depth.get() > 0 {
        return handle.fail(Failure::usage("the interpreter cannot be freed while it runs"));
    }
    // The `destroy` callbacks run next. They must find the handle alive and the interpreter
    // unavailable.
    handle.depth.set(1);
    handle.borrow.set(None);
    // SAFETY: the interpreter came from a `Box`, and no call is borrowing it.
    let dropped = catch_unwind(AssertUnwindSafe(|| drop(unsafe { Box::from_raw(handle.owned.as_ptr()) })));
    // SAFETY: the handle came from a `Box`, and the closures that pointed to it have been dropped.
    drop(unsafe { Box::from_raw(vm) });
    dropped.map_or(TSCRIPT_ERROR_INTERNAL, |()| TSCRIPT_OK)
}

/// Stops the running job with TSCRIPT_ERROR_INTERRUPTED, or the next job if none is running. Any thread
/// may call this function until the interpreter is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_interrupt(vm: *mut tscript_vm) {
    if !vm.is_null() {
        // SAFETY: only `interrupter` is borrowed, and it can be shared between threads.
        unsafe { (*vm).interrupter.interrupt() }
    }
}

/// Returns the details of the call that has just failed, or NULL if no call has failed. The interpreter
/// owns the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_last_error(vm: *mut tscript_vm) -> *const tscript_error {
    // SAFETY: the caller follows the header's rules for pointers.
    let last_error = unsafe { vm.as_ref() }.map(|handle| handle.last_error.borrow());
    last_error.as_deref().and_then(Option::as_ref).map_or(ptr::null(), |last_error| &last_error.view)
}

/// Returns the value of the last job or getter as text, which is never NULL. The interpreter owns the
/// text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_result(vm: *mut tscript_vm) -> *const c_char {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { vm.as_ref() }.map_or(c"".as_ptr(), |handle| handle.result_text.store(handle.result.borrow().as_bytes()))
}

/// Returns the number that the value of the last job or getter starts with, or 0 if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_result_number(vm: *mut tscript_vm) -> f64 {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { vm.as_ref() }.map_or(0.0, |handle| handle.result.borrow().as_f64())
}
