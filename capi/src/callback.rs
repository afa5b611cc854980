//! Calling into C, and the ways in which a callback answers: with a value, by declining, or by failing.

use std::ffi::{CString, c_char, c_void};
use std::rc::Rc;

use tscript::{DiagnosticKind, Error, Interpreter, Object, Value};
use tscript_grammar::lossy_text;

use crate::handle::{Borrow, Handle, act};
use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_ERROR_HOST, TSCRIPT_ERROR_USAGE, TSCRIPT_OK, text, tscript_status, tscript_vm};

/// The most messages of `tscript_fail` that wait for the end of one call from C.
const MAX_UNREPORTED: usize = 100;

/// What a callback was called with.
#[derive(Default)]
pub(crate) struct Call {
    pub(crate) object: Option<Object>,
    pub(crate) arguments: Vec<Value>,
    /// The alias of the function that the native has wrapped.
    pub(crate) replaced: Option<Rc<str>>,
}

/// The state of a running callback that has received the interpreter.
#[derive(Default)]
pub(crate) struct Frame {
    pub(crate) call: Call,
    /// The text of each argument that the callback has asked for as text.
    pub(crate) texts: Vec<Option<CString>>,
    pub(crate) returned: Value,
    is_declined: bool,
    /// What the callback has last passed to `tscript_fail`.
    message: Option<Error>,
    /// The last of the callback's failed calls with each status, oldest first.
    failures: Vec<Failure>,
}

impl Frame {
    pub(crate) fn remember(&mut self, failure: Failure) {
        self.failures.retain(|earlier| earlier.status != failure.status);
        self.failures.push(failure);
    }

    pub(crate) fn forget_failures(&mut self) {
        (self.message, self.failures) = (None, Vec::new());
    }

    /// Returns the error that the callback means by a status, and takes `message` if that is the one.
    fn take_error(&mut self, status: tscript_status) -> Error {
        let failed_call = self.failures.iter().find(|failure| failure.status == status);
        let message = self.message.take_if(|_| status == TSCRIPT_ERROR_HOST || failed_call.is_none());
        message.or_else(|| failed_call.map(|failure| failure.error.clone())).unwrap_or_else(|| {
            let cause = self.failures.last().map(|last| format!(", after this error: {}", last.error));
            Error::new(format!("a native callback returned the status {status}{}", cause.unwrap_or_default()))
        })
    }
}

/// Runs a callback, and aborts the process if a C++ exception leaves it. Unwinding further would leave
/// the handle with a borrow that has ended.
#[allow(improper_ctypes_definitions)]
extern "C" fn abort_on_exception(callback: impl FnOnce() -> tscript_status) -> tscript_status {
    callback()
}

impl Handle {
    /// Runs a C callback that may use the interpreter. Returns its result for the script, or `None` if it
    /// has declined.
    pub(crate) fn offer(
        self,
        interpreter: &mut Interpreter,
        call: Call,
        callback: impl FnOnce(*mut tscript_vm) -> tscript_status,
    ) -> tscript::Result<Option<Value>> {
        let outer_frame = self.frame.replace(Frame { call, ..Frame::default() });
        let outer_borrow = self.borrow.replace(Some(Borrow::Callback(interpreter.into())));
        self.last_error.take();
        let status = abort_on_exception(|| callback(self.pointer()));
        self.last_error.take();
        self.borrow.set(outer_borrow);
        let mut frame = self.frame.replace(outer_frame);
        let error = (status != TSCRIPT_OK).then(|| frame.take_error(status));
        if let Some(unused) = frame.message {
            warn(interpreter, &unused);
        }
        error.map_or(Ok((!frame.is_declined).then_some(frame.returned)), Err)
    }

    /// Calls [`offer`](Self::offer) for a callback that cannot decline.
    pub(crate) fn call(
        self,
        interpreter: &mut Interpreter,
        call: Call,
        callback: impl FnOnce(*mut tscript_vm) -> tscript_status,
    ) -> tscript::Result<Value> {
        let misused = || Error::new("only an on_add hook and the fallback for functions can call tscript_decline");
        self.offer(interpreter, call, callback)?.ok_or_else(misused)
    }

    /// Runs a C callback that cannot use the interpreter. Returns its result, and what it has last passed
    /// to `tscript_fail`.
    pub(crate) fn call_restricted<T>(self, callback: impl FnOnce() -> T) -> (T, Option<Error>) {
        let earlier = self.unreported.take();
        (callback(), self.unreported.replace(earlier).pop())
    }

    /// Reports the messages of the callbacks that have no way to end a run.
    pub(crate) fn warn_of_unreported(self, interpreter: &mut Interpreter) {
        if !self.unreported.borrow().is_empty() {
            self.unreported.take().iter().for_each(|error| warn(interpreter, error));
            // A `print` callback that always fails would otherwise be told so after every call.
            self.unreported.take();
        }
    }
}

impl tscript_vm {
    /// Keeps a message for a warning at the end of the call from C.
    pub(crate) fn report_later(&self, error: Error) {
        let mut unreported = self.unreported.borrow_mut();
        let is_repeat = unreported.iter().any(|earlier| earlier.diagnostic() == error.diagnostic());
        if !is_repeat && unreported.len() < MAX_UNREPORTED {
            unreported.push(error);
        }
    }
}

fn warn(interpreter: &mut Interpreter, error: &Error) {
    interpreter.warn(DiagnosticKind::Other, "", error.diagnostic().message());
}

/// A pointer of the host's, which is released when this value is dropped.
pub(crate) struct UserData {
    pointer: *mut c_void,
    release: Option<unsafe extern "C-unwind" fn(*mut c_void)>,
}

impl UserData {
    /// # Safety
    /// It must be valid to call `release` with `pointer`, once.
    pub(crate) unsafe fn new(pointer: *mut c_void, release: Option<unsafe extern "C-unwind" fn(*mut c_void)>) -> Self {
        UserData { pointer, release }
    }

    pub(crate) fn pointer(&self) -> *mut c_void {
        self.pointer
    }
}

impl Drop for UserData {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: the contract of `new` covers the call.
            unsafe { release(self.pointer) }
        }
    }
}

/// # Safety
/// The contract of [`act`] applies.
unsafe fn set_returned(vm: *mut tscript_vm, value: Outcome<Value>) -> tscript_status {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { act(vm, |handle, _| value.map(|value| handle.frame.borrow_mut().returned = value)) }
}

/// Sets the value that the running native returns to the script. The default is "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_return(vm: *mut tscript_vm, value: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_returned(vm, text::bytes(value, "the value").map(Value::from)) }
}

/// Sets a number as the value that the running native returns. A whole number keeps all its digits, so
/// this function can return an object's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_return_number(vm: *mut tscript_vm, number: f64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_returned(vm, Ok(text::number(number))) }
}

/// Sets three floats as the value that the running native returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_return_vector(vm: *mut tscript_vm, vector: *const f32) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_returned(vm, text::vector(vector)) }
}

/// Sets the value of the last job or getter as the value that the running native returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_return_result(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_returned(vm, Ok(vm.as_ref().map(|handle| handle.result.borrow().clone()).unwrap_or_default())) }
}

/// Declines, and returns TSCRIPT_OK. In an on_add hook, this refuses the object: it is destroyed without
/// further hooks, and `new` gives 0. In the fallback for functions, the script gets the usual warning.
/// In any other native or hook, it ends the run with an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_decline(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |handle, _| {
            handle.frame.borrow_mut().is_declined = true;
            Ok(())
        })
    }
}

/// Records `message` and returns TSCRIPT_ERROR_HOST. A callback that returns this status ends the run
/// with the message, whatever else it has called in between. A message that ends no run becomes a
/// warning. Every callback may call this function, even one that cannot use the interpreter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_fail(vm: *mut tscript_vm, message: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    let (handle, message) = unsafe { (vm.as_ref(), text::bytes(message, "the message")) };
    let Some(handle) = handle else { return TSCRIPT_ERROR_USAGE };
    let error = match message {
        Ok(message) => Error::new(lossy_text(&message)),
        Err(failure) => return handle.fail(failure),
    };
    match handle.borrow.get() {
        Some(_) => handle.frame.borrow_mut().message = Some(error.clone()),
        None => handle.report_later(error.clone()),
    }
    handle.fail(error.into())
}
