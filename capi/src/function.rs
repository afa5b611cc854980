//! Registering functions and methods.

use std::ffi::{c_char, c_void};

use smallvec::SmallVec;
use tscript::{DiagnosticKind, Interpreter, IntoResult, Object, Value};

use crate::callback::UserData;
use crate::frame::{Answer, Call};
use crate::handle::{Handle, act};
use crate::sized::{self, Growable};
use crate::status::{Failure, Outcome};
use crate::{text, tscript_hook, tscript_object, tscript_status, tscript_vm};

/// The value of `max_args` that allows any number of arguments.
pub const TSCRIPT_ANY_ARGS: u32 = u32::MAX;

/// The C implementation of a function or a method that scripts call. `object` is 0 for a function.
/// `argv` and its strings are valid only during the call. The callback may use `vm` freely.
///
/// Any status other than TSCRIPT_OK ends the script's run. To fail, return the result of tscript_fail,
/// or the status of a call that has just failed.
pub type tscript_native = Option<
    unsafe extern "C-unwind" fn(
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

/// The declaration of a function or a method that reads its arguments with tscript_argument_*. No
/// argument is turned into text unless the native asks for that.
#[repr(C)]
pub struct tscript_definition {
    /// `sizeof(tscript_definition)`.
    pub size: usize,
    /// The signature: "name(first, second)", or "Class::name(first, second)" for a method.
    pub signature: *const c_char,
    /// One line of help, or NULL.
    pub help: *const c_char,
    /// The minimum number of arguments, as in a tscript_function.
    pub min_args: u32,
    /// The maximum number of arguments, or TSCRIPT_ANY_ARGS.
    pub max_args: u32,
    /// The implementation. Its `object` is 0 for a function.
    pub native: tscript_hook,
    /// Your own pointer, which is passed to `native` and `release`.
    pub user: *mut c_void,
    /// Frees `user` once the native can no longer be called, and also if it cannot be registered. It may
    /// be NULL, and cannot use the interpreter.
    pub release: Option<unsafe extern "C-unwind" fn(user: *mut c_void)>,
}

// SAFETY: the struct starts with its size, and any bytes are valid for its members.
unsafe impl Growable for tscript_definition {
    const NAME: &'static str = "tscript_definition";
}

/// What both kinds of declaration say about a native.
struct Prototype {
    signature: String,
    help: String,
    min_args: usize,
    max_args: usize,
}

impl Prototype {
    /// # Safety
    /// The pointers must follow the header's rules.
    unsafe fn read(signature: *const c_char, help: *const c_char, min_args: u32, max_args: u32) -> Outcome<Prototype> {
        // SAFETY: this function's own safety contract covers the calls.
        let (signature, help) =
            unsafe { (text::name(signature, "the signature")?, text::optional_name(help, "the help")?) };
        Ok(Prototype {
            signature,
            help: help.unwrap_or_default(),
            min_args: min_args as usize,
            max_args: max_args as usize,
        })
    }

    /// Returns the name with its namespace.
    fn name(&self) -> &str {
        self.signature.split('(').next().unwrap_or_default()
    }

    fn require<F>(&self, native: Option<F>) -> Outcome<F> {
        native.ok_or_else(|| Failure::usage(format!("the native of `{}` is NULL", self.signature)))
    }

    /// Registers `body`, whose result passes through `finish`.
    fn register<R: IntoResult>(
        self,
        interpreter: &mut Interpreter,
        finish: impl Fn(Answer) -> R + 'static,
        body: impl Fn(&mut Interpreter, Option<Object>, &[Value]) -> Answer + 'static,
    ) -> Outcome<()> {
        let (signature, help) = (self.signature.clone(), self.help.clone());
        if signature.contains("::") {
            interpreter.register_method(
                &signature,
                &help,
                #[inline(always)]
                move |vm: &mut Interpreter, object: Object, arguments: &[Value]| {
                    finish(if self.accepts(vm, arguments) {
                        body(vm, Some(object), arguments)
                    } else {
                        Answer::Other(Ok(Value::default()))
                    })
                },
            )?;
        } else {
            interpreter.register_function(
                &signature,
                &help,
                #[inline(always)]
                move |vm: &mut Interpreter, arguments: &[Value]| {
                    finish(if self.accepts(vm, arguments) {
                        body(vm, None, arguments)
                    } else {
                        Answer::Other(Ok(Value::default()))
                    })
                },
            )?;
        }
        Ok(())
    }

    /// Returns whether the native takes this many arguments, and warns if it does not.
    #[inline(always)]
    fn accepts(&self, interpreter: &mut Interpreter, arguments: &[Value]) -> bool {
        let is_allowed = (self.min_args..=self.max_args).contains(&arguments.len());
        if !is_allowed {
            self.warn_of_count(interpreter, arguments.len());
        }
        is_allowed
    }

    #[cold]
    fn warn_of_count(&self, interpreter: &mut Interpreter, count: usize) {
        let message = format!("`{}` cannot take {count} arguments, and was not run", self.signature);
        interpreter.warn(DiagnosticKind::Arguments, self.name(), &message);
    }
}

/// # Safety
/// The pointers must follow the header's rules, and the natives must stay valid as long as the handle.
unsafe fn register_all<R: IntoResult + 'static>(
    vm: *mut tscript_vm,
    functions: *const tscript_function,
    count: usize,
    finish: impl Fn(Answer) -> R + Copy + 'static,
) -> tscript_status {
    // SAFETY: this function's own safety contract covers the calls.
    unsafe {
        act(vm, |handle, interpreter| {
            for declared in text::items(functions, count, "the list of functions")? {
                let prototype =
                    Prototype::read(declared.signature, declared.help, declared.min_args, declared.max_args)?;
                let (native, user) = (prototype.require(declared.native)?, declared.user);
                prototype.register(interpreter, finish, move |interpreter, object, arguments| {
                    handle.call(interpreter, Call { object, arguments, replaced: None }, |vm| {
                        let argv: SmallVec<[_; 8]> = (0..arguments.len()).map(|at| handle.argument_text(at)).collect();
                        native(vm, user, object.map_or(0, Object::id), argv.len(), argv.as_ptr())
                    })
                })?;
            }
            Ok(())
        })
    }
}

/// Adds or replaces `count` functions and methods. Register a class before its methods.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_register_functions(
    vm: *mut tscript_vm,
    functions: *const tscript_function,
    count: usize,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { register_all(vm, functions, count, |result| result) }
}

/// The result of a placeholder. Unlike a [`tscript::Stub`], it can be an error.
struct StubResult(Answer);

impl IntoResult for StubResult {
    fn into_result(self) -> tscript::Result<Value> {
        self.0.into_result()
    }

    fn is_stub() -> bool {
        true
    }
}

/// Adds `count` placeholders for functions and methods. A placeholder is left out if that very function
/// exists, or if there is a fallback for unknown functions, as in a game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_register_stubs(
    vm: *mut tscript_vm,
    functions: *const tscript_function,
    count: usize,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { register_all(vm, functions, count, StubResult) }
}

/// Registers a definition. `keep` runs first, and may return a name for the function that it replaces.
///
/// # Safety
/// The pointers must follow the header's rules, and the native must stay valid until `release`.
unsafe fn define(
    vm: *mut tscript_vm,
    definition: *const tscript_definition,
    keep: impl FnOnce(Handle, &mut Interpreter, &str) -> Outcome<Option<Box<str>>>,
) -> tscript_status {
    // SAFETY: this function's own safety contract covers the calls.
    unsafe {
        let given = sized::read(definition).map(|given| (UserData::new(given.user, given.release), given));
        act(vm, |handle, interpreter| {
            let (user, given) = given?;
            let prototype = Prototype::read(given.signature, given.help, given.min_args, given.max_args)?;
            let native = prototype.require(given.native)?;
            let replaced = keep(handle, interpreter, prototype.name())?;
            prototype.register(
                interpreter,
                |result| result,
                #[inline(always)]
                move |interpreter, object, arguments| {
                    let call = Call { object, arguments, replaced: replaced.as_deref() };
                    handle.call(interpreter, call, |vm| native(vm, user.pointer(), object.map_or(0, Object::id)))
                },
            )
        })
    }
}

/// Adds or replaces a function or a method.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_define(vm: *mut tscript_vm, definition: *const tscript_definition) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { define(vm, definition, |_, _, _| Ok(None)) }
}

/// Replaces a function or a method, and keeps the old one for tscript_call_replaced. The old one may be a
/// stand-in, a built-in, a native or a script function, and may be inherited. If there is none, this
/// fails with TSCRIPT_ERROR_NOT_FOUND. That includes a game's native that is not stock, which only a fallback
/// answers.
///
/// The old function is kept under another name that scripts can call, so a wrapper is no sandbox.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_wrap(vm: *mut tscript_vm, definition: *const tscript_definition) -> tscript_status {
    let keep = |handle: Handle, interpreter: &mut Interpreter, name: &str| {
        handle.wrappers.update(|count| count + 1);
        let alias = format!("{name}_replaced{}", handle.wrappers.get());
        interpreter.alias_function(name, &alias)?;
        Ok(Some(alias.into()))
    };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { define(vm, definition, keep) }
}
