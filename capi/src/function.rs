//! Functions, methods and globals.

use std::ffi::{c_char, c_void};

use tscript::{DiagnosticKind, Interpreter, Object, Rest, Value};
use tscript_grammar::lossy_text;

use crate::handle::enter;
use crate::status::{Failure, Outcome};
use crate::text::{self, to_c};
use crate::{TSCRIPT_ERROR_HOST, TSCRIPT_ERROR_USAGE, TSCRIPT_OK, tscript_object, tscript_status, tscript_vm};

/// As `max_args`: no limit.
pub const TSCRIPT_ANY_ARGS: u32 = u32::MAX;

/// A function or a method that scripts call. `object` is 0 for a function. `argv` and its texts
/// last for the call. It may use `vm` freely. Any status but TSCRIPT_OK ends the script's run:
/// return that of tscript_fail, or pass on that of a call that has just failed.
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
    /// "name(first, second)", or "Class::name(first, second)" for a method. Messages show it.
    pub signature: *const c_char,
    /// One line of help, or NULL.
    pub help: *const c_char,
    /// The fewest arguments, without a method's object. A call with fewer is a warning, and does not run.
    pub min_args: u32,
    /// The most, or TSCRIPT_ANY_ARGS.
    pub max_args: u32,
    /// Its body.
    pub native: tscript_native,
    /// Yours. It is passed to `native` until the interpreter is freed.
    pub user: *mut c_void,
}

/// # Safety
/// The declaration follows the header's rules, and `vm` is the handle of `interpreter`.
unsafe fn register(vm: *mut tscript_vm, interpreter: &mut Interpreter, declared: &tscript_function) -> Outcome<()> {
    // SAFETY: the same contract.
    let (signature, help) = unsafe {
        (
            text::name(declared.signature, "the signature")?,
            text::optional_name(declared.help, "the help")?.unwrap_or_default(),
        )
    };
    let native = declared.native.ok_or_else(|| Failure::usage(format!("the native of `{signature}` is NULL")))?;
    let (counts, user, shown) =
        (declared.min_args as usize..=declared.max_args as usize, declared.user, signature.clone());
    let call = move |interpreter: &mut Interpreter, object: tscript_object, arguments: Vec<Vec<u8>>| {
        if !counts.contains(&arguments.len()) {
            let name = shown.split('(').next().unwrap_or_default();
            interpreter.warn(
                DiagnosticKind::Arguments,
                name,
                &format!("`{shown}` cannot take {} arguments, and was not run", arguments.len()),
            );
            return Ok(Value::default());
        }
        let texts: Vec<_> = arguments.into_iter().map(to_c).collect();
        let argv: Vec<_> = texts.iter().map(|text| text.as_ptr()).collect();
        // SAFETY: the handle outlives its interpreter, and the host keeps `native` and `user` valid.
        unsafe { (*vm).call_out(interpreter, || native(vm, user, object, argv.len(), argv.as_ptr())) }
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
    // SAFETY: the header's rules.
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
/// That of [`enter`].
unsafe fn set_returned(vm: *mut tscript_vm, value: Outcome<Value>) -> tscript_status {
    // SAFETY: the same contract.
    unsafe { enter(vm, |handle, _| value.map(|value| handle.returned.set(value)).map(|()| TSCRIPT_OK)) }
}

/// Sets what the running native gives the script, which is otherwise "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_return(vm: *mut tscript_vm, value: *const c_char) -> tscript_status {
    // SAFETY: the header's rules.
    unsafe { set_returned(vm, text::bytes(value, "the value").map(Value::from)) }
}

/// As tscript_return. A whole number keeps all its digits, so an object can be returned this way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_return_number(vm: *mut tscript_vm, number: f64) -> tscript_status {
    let is_whole = number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX);
    // SAFETY: the header's rules.
    unsafe { set_returned(vm, Ok(if is_whole { (number as i64).into() } else { number.into() })) }
}

/// Gives TSCRIPT_ERROR_HOST. A callback that returns it ends the run with this message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_fail(vm: *mut tscript_vm, message: *const c_char) -> tscript_status {
    // SAFETY: the header's rules.
    let (handle, message) = unsafe { (vm.as_ref(), text::bytes(message, "the message")) };
    let failure =
        message.map_or_else(|failure| failure, |message| Failure::new(TSCRIPT_ERROR_HOST, lossy_text(&message)));
    handle.map_or(TSCRIPT_ERROR_USAGE, |handle| handle.fail(failure))
}

/// Reads a global, named with or without its `$`, into tscript_result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_get_global(vm: *mut tscript_vm, name: *const c_char) -> tscript_status {
    // SAFETY: the header's rules.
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
    // SAFETY: the header's rules.
    unsafe {
        enter(vm, |_, interpreter| {
            interpreter.set_global(&text::name(name, "the name")?, text::bytes(value, "the value")?)?;
            Ok(TSCRIPT_OK)
        })
    }
}
