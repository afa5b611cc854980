//! Calling into C, and the ways in which a callback answers: with a value, by declining, or by failing.

use std::ffi::{c_char, c_void};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use tscript::{DiagnosticKind, Error, Interpreter, IntoResult, Value};
use tscript_grammar::lossy_text;

use crate::frame::{Answer, Call, Extras, Frame, Returned};
use crate::handle::{Borrow, Handle, act};
use crate::short_texts::ShortTexts;
use crate::status::Outcome;
use crate::{TSCRIPT_ERROR_USAGE, TSCRIPT_OK, text, tscript_status, tscript_vm};

/// The most messages of `tscript_fail` that wait for the end of one call from C.
const MAX_UNREPORTED: usize = 100;

/// Runs a callback, and aborts the process if a C++ exception leaves it. Unwinding further would leave
/// the handle with a borrow that has ended.
#[allow(improper_ctypes_definitions)]
#[inline(always)]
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
        let short_texts = ShortTexts::new();
        let frame = Frame::new(call, &short_texts);
        let (outcome, answer) = (self.run_in(&frame, interpreter, callback), frame.take_answer());
        outcome?.then(|| answer.into_result()).transpose()
    }

    /// Runs a C callback that may use the interpreter, and that cannot decline. Returns its result for the script.
    #[inline(always)]
    pub(crate) fn call(
        self,
        interpreter: &mut Interpreter,
        call: Call,
        callback: impl FnOnce(*mut tscript_vm) -> tscript_status,
    ) -> Answer {
        let short_texts = ShortTexts::new();
        // The frame owns nothing once its extras and its answer have been taken.
        let frame = ManuallyDrop::new(Frame::new(call, &short_texts));
        let misused = || Error::new("only an on_add hook and the fallback for functions can call tscript_decline");
        match self.run_in(&frame, interpreter, callback) {
            Ok(true) => frame.take_answer(),
            outcome => {
                drop(frame.take_answer());
                Answer::Other(Err(outcome.err().unwrap_or_else(misused)))
            }
        }
    }

    /// Runs a C callback as [`call`](Self::call) does, but one that has neither arguments nor a result.
    pub(crate) fn notify(
        self,
        interpreter: &mut Interpreter,
        callback: impl FnOnce(*mut tscript_vm) -> tscript_status,
    ) -> tscript::Result<()> {
        self.call(interpreter, Call::default(), callback).into_result().map(drop)
    }

    /// Runs a C callback with this frame. Returns false if the callback has declined.
    #[inline(always)]
    fn run_in(
        self,
        frame: &Frame,
        interpreter: &mut Interpreter,
        callback: impl FnOnce(*mut tscript_vm) -> tscript_status,
    ) -> tscript::Result<bool> {
        let outer_frame = self.frame.replace(Some(NonNull::from(frame).cast()));
        // Whatever runs the interpreter has taken its borrow out of the handle.
        self.borrow.set(Some(Borrow::Callback(interpreter.into())));
        self.forget_last_error();
        let status = abort_on_exception(|| callback(self.pointer()));
        self.borrow.set(None);
        self.frame.set(outer_frame);
        // A call that fails is recorded in the extras, so without them there is no last error to forget.
        match frame.extras.take() {
            None if status == TSCRIPT_OK => Ok(true),
            extras => self.conclude(interpreter, status, extras),
        }
    }

    /// Handles the end of a callback that has failed or has used its extras. Returns false if it has declined.
    #[cold]
    #[inline(never)]
    fn conclude(
        self,
        interpreter: &mut Interpreter,
        status: tscript_status,
        extras: Option<Box<Extras>>,
    ) -> tscript::Result<bool> {
        let mut extras = extras.unwrap_or_default();
        self.forget_last_error();
        let outcome = if status == TSCRIPT_OK { Ok(!extras.is_declined) } else { Err(extras.take_error(status)) };
        if let Some(unused) = &extras.message {
            warn(interpreter, unused);
        }
        extras.reset();
        self.spare_extras.set(Some(extras));
        outcome
    }

    /// Runs a C callback that cannot use the interpreter. Returns its result, and what it has last passed
    /// to `tscript_fail`.
    pub(crate) fn call_restricted<T>(self, callback: impl FnOnce() -> T) -> (T, Option<Error>) {
        let earlier = self.unreported.take();
        (callback(), self.unreported.replace(earlier).pop())
    }

    /// Reports the messages of the callbacks that have no way to end a run.
    #[inline(always)]
    pub(crate) fn warn_of_unreported(self, interpreter: &mut Interpreter) {
        #[cold]
        fn warn_of_all(handle: Handle, interpreter: &mut Interpreter) {
            handle.unreported.take().iter().for_each(|error| warn(interpreter, error));
            // A `print` callback that always fails would otherwise be told so after every call.
            handle.unreported.take();
        }

        if !self.unreported.borrow().is_empty() {
            warn_of_all(self, interpreter);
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
#[inline(never)]
unsafe fn set_returned(vm: *mut tscript_vm, value: impl FnOnce() -> Outcome<Value>) -> tscript_status {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { act(vm, |handle, _| value().map(|value| _ = handle.frame().map(|frame| frame.set_returned(value)))) }
}

/// Sets the value that the running native returns to the script. The default is "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_return(vm: *mut tscript_vm, value: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_returned(vm, || text::value(value, "the value")) }
}

/// Sets a number as the value that the running native returns. A whole number keeps all its digits, so
/// this function can return an object's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_return_number(vm: *mut tscript_vm, number: f64) -> tscript_status {
    /// Having the ABI of its caller lets this function be reached by a jump.
    #[cold]
    #[inline(never)]
    unsafe extern "C" fn guarded(vm: *mut tscript_vm, number: f64) -> tscript_status {
        // SAFETY: the caller follows the header's rules for pointers.
        unsafe { set_returned(vm, || Ok(text::number(number))) }
    }

    // SAFETY: the caller follows the header's rules for pointers.
    let handle = unsafe { vm.as_ref() };
    // Storing a number can neither fail nor panic, so a native that may use the interpreter needs no guards.
    match handle.filter(|handle| handle.borrow.get().is_some()).and_then(tscript_vm::frame) {
        Some(frame) if !matches!(frame.returned.get(), Returned::Value) => {
            frame.returned.set(Returned::Number(number));
            TSCRIPT_OK
        }
        // SAFETY: the caller follows the header's rules for pointers.
        _ => unsafe { guarded(vm, number) },
    }
}

/// Sets three floats as the value that the running native returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_return_vector(vm: *mut tscript_vm, vector: *const f32) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_returned(vm, || text::vector(vector)) }
}

/// Sets the value of the last job or getter as the value that the running native returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_return_result(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_returned(vm, || Ok(vm.as_ref().map(|handle| handle.result.with(Value::clone)).unwrap_or_default())) }
}

/// Declines, and returns TSCRIPT_OK. In an on_add hook, this refuses the object: it is destroyed without
/// further hooks, and `new` gives 0. In the fallback for functions, the script gets the usual warning.
/// In any other native or hook, it ends the run with an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_decline(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |handle, _| {
            handle.with_extras(|extras| extras.is_declined = true);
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
        Some(_) => _ = handle.with_extras(|extras| extras.message = Some(error.clone())),
        None => handle.report_later(error.clone()),
    }
    handle.fail(error.into())
}
