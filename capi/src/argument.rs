//! Reading the arguments of the running native, and passing them on to the function that it wraps.

use std::ffi::c_char;

use tscript::{Interpreter, IntoArgs, Object, Value};

use crate::frame::Frame;
use crate::handle::{Handle, enter, query};
use crate::passed::Passed;
use crate::status::{Failure, Outcome};
use crate::{text, tscript_object, tscript_status, tscript_vm};

/// Converts an argument, or returns the default if there is none.
///
/// # Safety
/// `vm` must follow the header's rules.
#[inline(always)]
unsafe fn argument<T: Default>(vm: *mut tscript_vm, index: usize, convert: impl FnOnce(&Value) -> T) -> T {
    // SAFETY: this function's own safety contract covers the call.
    let handle = unsafe { vm.as_ref() };
    match handle.and_then(|handle| handle.frame()?.call.arguments.get(index)) {
        Some(argument) => convert(argument),
        None => absent(),
    }
}

#[cold]
#[inline(never)]
fn absent<T: Default>() -> T {
    T::default()
}

/// Returns the number of the running native's arguments, not counting a method's object. Outside a native,
/// there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_argument_count(vm: *mut tscript_vm) -> usize {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { vm.as_ref() }.and_then(tscript_vm::frame).map_or(0, |frame| frame.call.arguments.len())
}

/// Returns an argument of the running native, counted from 0, as a script would read it as a number. The
/// result is 0 if the argument is absent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_argument_number(vm: *mut tscript_vm, index: usize) -> f64 {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { argument(vm, index, Value::as_f64) }
}

/// Returns whether an argument is `true` or a number other than 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_argument_bool(vm: *mut tscript_vm, index: usize) -> bool {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { argument(vm, index, Value::as_bool) }
}

/// Stores the first three numbers of an argument in three floats. Missing numbers are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_argument_vector(vm: *mut tscript_vm, index: usize, vector: *mut f32) {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { text::store(vector.cast(), argument(vm, index, Value::as_vector)) }
}

/// Returns the object that an argument refers to by id, name or path, or 0 if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_argument_object(vm: *mut tscript_vm, index: usize) -> tscript_object {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        let reference = argument(vm, index, Value::to_string);
        query(vm, |_, interpreter| Ok(interpreter.find(&reference))).map_or(0, Object::id)
    }
}

/// Returns an argument as text, or "" if it is absent. The text is valid until the native returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_argument_text(vm: *mut tscript_vm, index: usize) -> *const c_char {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { vm.as_ref() }.map_or(c"".as_ptr(), |handle| handle.argument_text(index))
}

/// Calls the function that the running native has replaced, with these arguments or else with the native's own.
fn call_replaced(handle: Handle, interpreter: &mut Interpreter, arguments: Option<Passed>) -> Outcome<tscript_status> {
    let result = handle.frame().and_then(|frame @ Frame { call, .. }| {
        let arguments = arguments.map_or_else(|| call.arguments.to_vec(), Passed::into_args);
        let arguments: Vec<_> = call.object.map(Value::from).into_iter().chain(arguments).collect();
        Some(interpreter.call(call.replaced?, arguments).inspect(|result| frame.set_returned(result.clone())))
    });
    let misused = || Failure::usage("only a native from tscript_wrap can call what it replaced");
    Ok(handle.set_result(result.ok_or_else(misused)??))
}

/// Calls the function that the running native has replaced through tscript_wrap, with the same object and
/// arguments. tscript_result then returns its result, and so does the native unless it sets another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_call_replaced(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter(vm, |handle, interpreter| call_replaced(handle, interpreter, None)) }
}

/// Does the same as tscript_call_replaced, with other arguments. They are given as in a
/// tscript_invocation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_call_replaced_with(
    vm: *mut tscript_vm,
    argc: usize,
    texts: *const *const c_char,
    numbers: *const f64,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(vm, |handle, interpreter| call_replaced(handle, interpreter, Some(Passed::mixed(argc, texts, numbers)?)))
    }
}
