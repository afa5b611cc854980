//! Functions, methods and globals.

use std::ffi::{c_char, c_void};

use tscript::{DiagnosticKind, Interpreter, Object, Rest, Value};
use tscript_grammar::lossy_text;

use crate::handle::enter;
use crate::status::{Failure, Outcome};
use crate::text::{self, to_c};
use crate::{TSCRIPT_ERROR_HOST, TSCRIPT_ERROR_USAGE, TSCRIPT_OK, tscript_object, tscript_status, tscript_vm};

/// The value of `max_args` that allows any number of arguments.
pub const TSCRIPT_ANY_ARGS: u32 = u32::MAX;

/// The C implementation of a function or a method that scripts call. `object` is 0 for a function.
/// `argv` and its strings are valid only during the call. The callback may use `vm` freely.
///
/// Any status other than TSCRIPT_OK ends the script's run. To fail, return the result of tscript_fail,
/// or the status of a call that has just failed.
pub type tscript_native = Option<
    unsafe extern "C" fn(
        vm: *mut tscript_vm,
        user: *mut c_void,
        object: tscript_object,
        argc: usize,
        argv: *const *const c_char,
    ) -> tscript_status,
>;

/// The declaration of a function or a method.
#[repr(C)]
pub struct tscript_function {
    /// The signature: "name(first, second)", or "Class::name(first, second)" for a method. Error
    /// messages show the signature.
    pub signature: *const c_char,
    /// One line of help, or NULL.
    pub help: *const c_char,
    /// The minimum number of arguments, not counting a method's object. A call with too few or too many
    /// arguments prints a warning and does not run.
    pub min_args: u32,
    /// The maximum number of arguments, or TSCRIPT_ANY_ARGS.
    pub max_args: u32,
    /// The implementation.
    pub native: tscript_native,
    /// Your own pointer, which is passed to `native` until the interpreter is freed.
    pub user: *mut c_void,
}

/// # Safety
/// `declared` must follow the header's rules, and `vm` must be the handle of `interpreter`.
unsafe fn register(vm: *mut tscript_vm, interpreter: &mut Interpreter, declared: &tscript_function) -> Outcome<()> {
    // SAFETY: this function's own safety contract covers the call.
    let (signature, help) = unsafe {
        (
            text::name(declared.signature, "the signature")?,
            text::optional_name(declared.help, "the help")?.unwrap_or_default(),
        )
    };
    let native = declared.native.ok_or_else(|| Failure::usage(format!("the native of `{signature}` is NULL")))?;
    let (counts, user, display_signature) =
        (declared.min_args as usize..=declared.max_args as usize, declared.user, signature.clone());
    let call = move |interpreter: &mut Interpreter, object: tscript_object, arguments: Vec<Vec<u8>>| {
        if !counts.contains(&arguments.len()) {
            let name = display_signature.split('(').next().unwrap_or_default();
            interpreter.warn(
                DiagnosticKind::Arguments,
                name,
                &format!("`{display_signature}` cannot take {} arguments, and was not run", arguments.len()),
            );
            return Ok(Value::default());
        }
        let texts: Vec<_> = arguments.into_iter().map(to_c).collect();
        let argv: Vec<_> = texts.iter().map(|text| text.as_ptr()).collect();
        // SAFETY: the handle outlives its interpreter, and the host keeps `native` and `user` valid.
        unsafe { (*vm).run_callback(interpreter, || native(vm, user, object, argv.len(), argv.as_ptr())) }
    };
    if signature.contains("::") {
        interpreter.register_method(
            &signature,
            &help,
            move |interpreter: &mut Interpreter, object: Object, Rest(arguments): Rest<Vec<u8>>| {
                call(interpreter, object.id(), arguments)
            },
        )?;
    } else {
        interpreter.register_function(
            &signature,
            &help,
            move |interpreter: &mut Interpreter, Rest(arguments): Rest<Vec<u8>>| call(interpreter, 0, arguments),
        )?;
    }
    Ok(())
}

/// Adds or replaces `count` functions and methods. Register a class before its methods.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_register_functions(
    vm: *mut tscript_vm,
    functions: *const tscript_function,
    count: usize,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(vm, |_, interpreter| {
            for declared in text::items(functions, count, "the list of functions")? {
                register(vm, interpreter, declared)?;
            }
            Ok(TSCRIPT_OK)
        })
    }
}

/// # Safety
/// The contract of [`enter`] applies.
unsafe fn set_returned(vm: *mut tscript_vm, value: Outcome<Value>) -> tscript_status {
    // SAFETY: this function's own safety contract covers the call.
    unsafe { enter(vm, |handle, _| value.map(|value| handle.returned.set(value)).map(|()| TSCRIPT_OK)) }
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
    let is_whole = number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX);
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { set_returned(vm, Ok(if is_whole { (number as i64).into() } else { number.into() })) }
}

/// Records `message` and returns TSCRIPT_ERROR_HOST. A callback that returns this status ends the run
/// with the message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_fail(vm: *mut tscript_vm, message: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    let (handle, message) = unsafe { (vm.as_ref(), text::bytes(message, "the message")) };
    let failure =
        message.map_or_else(|failure| failure, |message| Failure::new(TSCRIPT_ERROR_HOST, lossy_text(&message)));
    handle.map_or(TSCRIPT_ERROR_USAGE, |handle| handle.fail(failure))
}

/// Reads a global, whose value tscript_result then returns. The `$` in `name` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_get_global(vm: *mut tscript_vm, name: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(vm, |handle, interpreter| Ok(handle.set_result(interpreter.global(&text::name(name, "the name")?))))
    }
}

/// Sets a global.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_set_global(
    vm: *mut tscript_vm,
    name: *const c_char,
    value: *const c_char,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        enter(vm, |_, interpreter| {
            interpreter.set_global(&text::name(name, "the name")?, text::bytes(value, "the value")?)?;
            Ok(TSCRIPT_OK)
        })
    }
}
