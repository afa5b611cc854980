//! Globals.

use std::ffi::{c_char, c_void};

use tscript::{FromValue, Interpreter, Value};

use crate::handle::{act, get};
use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_FIELD_BOOL, TSCRIPT_FIELD_FLOAT, TSCRIPT_FIELD_INT, TSCRIPT_FIELD_VECTOR};
use crate::{text, tscript_status, tscript_vm};

/// Reads a global, whose value tscript_result then returns. The `$` in `name` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_get_global(vm: *mut tscript_vm, name: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { get(vm, |interpreter| Ok(interpreter.global(&text::name(name, "the name")?))) }
}

/// # Safety
/// The pointers must follow the header's rules.
unsafe fn set_global(vm: *mut tscript_vm, name: *const c_char, value: Outcome<Value>) -> tscript_status {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { act(vm, |_, interpreter| Ok(interpreter.set_global(&text::name(name, "the name")?, value?)?)) }
}

/// Sets a global.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_set_global(
    vm: *mut tscript_vm,
    name: *const c_char,
    value: *const c_char,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_global(vm, name, text::value(value, "the value")) }
}

/// Sets a global to a number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_set_global_number(
    vm: *mut tscript_vm,
    name: *const c_char,
    number: f64,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_global(vm, name, Ok(text::number(number))) }
}

/// # Safety
/// `address` must point to a `T` as long as the interpreter lives.
unsafe fn bind<T: FromValue + Into<Value> + 'static>(interpreter: &mut Interpreter, name: &str, address: *mut c_void) {
    let address = address.cast::<T>();
    // SAFETY: this function's own safety contract covers both accesses.
    unsafe {
        interpreter.bind_global(name, move || address.read_unaligned(), move |value| address.write_unaligned(value))
    }
}

/// Binds a global to a variable of yours, whose type is one of TSCRIPT_FIELD_*. Scripts then read and write
/// the variable, which must live until the interpreter is freed. Assigning a value of another type prints a
/// warning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_bind_global(
    vm: *mut tscript_vm,
    name: *const c_char,
    kind: u32,
    address: *mut c_void,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers, and keeps the variable alive.
    unsafe {
        act(vm, |_, interpreter| {
            let name = text::name(name, "the name")?;
            match kind {
                _ if address.is_null() => return Err(Failure::usage(format!("the address of `{name}` is NULL"))),
                TSCRIPT_FIELD_INT => bind::<i32>(interpreter, &name, address),
                TSCRIPT_FIELD_FLOAT => bind::<f32>(interpreter, &name, address),
                TSCRIPT_FIELD_BOOL => bind::<bool>(interpreter, &name, address),
                TSCRIPT_FIELD_VECTOR => bind::<[f32; 3]>(interpreter, &name, address),
                other => return Err(Failure::usage(format!("the global `{name}` has the unknown kind {other}"))),
            }
            Ok(())
        })
    }
}
