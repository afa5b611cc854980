//! Carries errors between Lua and the interpreter.
//!
//! Every protected call has one of the message handlers here, which run before the stack is unwound. A *fatal* error,
//! such as an exceeded limit, is remembered until the call into Lua ends, and is raised again wherever it is caught.

use std::cell::{Cell, RefCell};

use mlua::{Function, LuaString, Value};
use tscript::{Error, ErrorKind, Interpreter, Location, Result};

use crate::budget::recursion_error;
use crate::stack::{definition, file_location, is_library};
use crate::state::State;

/// How many levels are searched for the position that a message begins with.
const POSITION_LEVELS: usize = 16;
/// The most bytes of a message that are reported.
const MESSAGE_BYTES: usize = 4096;
const HANDLER_STEPS: u64 = 32;

/// What Lua raises when its allocator refuses, without calling a message handler.
const OUT_OF_MEMORY: &str = "not enough memory";

#[derive(Default)]
pub(crate) struct Failures {
    fatal: RefCell<Option<Error>>,
    /// The error that is ending the running coroutine or call into Lua, with its backtrace.
    pub(crate) uncaught: RefCell<Option<Error>>,
    /// Whether the next error is only `uncaught` being passed on by `coroutine.wrap`.
    pub(crate) is_passed_on: Cell<bool>,
}

impl Failures {
    /// Fails if there has been a fatal error.
    pub(crate) fn check(&self) -> Result<()> {
        self.fatal.borrow().clone().map_or(Ok(()), Err)
    }
}

pub(crate) fn script_error(message: impl Into<String>) -> Error {
    Error::with_kind(ErrorKind::Script, message)
}

fn from_mlua(error: &mlua::Error) -> Error {
    if let Some(own) = error.downcast_ref::<Error>() {
        return own.clone();
    }
    match error {
        mlua::Error::CallbackError { cause, .. } => from_mlua(cause),
        mlua::Error::MemoryError(_) => Error::with_kind(ErrorKind::Limit, "Lua needs more than the memory limit"),
        mlua::Error::StackError => lua_stack_error(),
        mlua::Error::RuntimeError(message) if message.starts_with("C stack overflow") => lua_stack_error(),
        _ => script_error(error.to_string()),
    }
}

fn lua_stack_error() -> Error {
    recursion_error("Lua allows")
}

/// Converts the errors of mlua to those of the interpreter.
pub(crate) trait Reported<T> {
    fn reported(self) -> Result<T>;
}

impl<T> Reported<T> for mlua::Result<T> {
    fn reported(self) -> Result<T> {
        self.map_err(|error| from_mlua(&error))
    }
}

fn shown(message: &[u8]) -> String {
    let start = mlua::BString::from(&message[..message.len().min(MESSAGE_BYTES)]);
    format!("{start}{}", if message.len() > MESSAGE_BYTES { "..." } else { "" })
}

impl State {
    /// Remembers an error if no Lua code may catch it.
    pub(crate) fn note_if_fatal(&self, vm: &Interpreter, error: Error) -> Error {
        use ErrorKind::{Forbidden, Interrupted, Limit, Panic};
        match self.failures.check() {
            Ok(()) if matches!(error.kind(), Limit | Interrupted | Forbidden | Panic) => {
                let error = vm.locate(error);
                self.failures.fatal.borrow_mut().insert(error).clone()
            }
            Ok(()) => error,
            Err(first) => first,
        }
    }

    /// Returns the fatal error that Lua means by a value which it has raised without calling a message handler.
    fn unhandled_limit(&self, thrown: &Value) -> Option<Error> {
        match &*thrown.as_string()?.as_bytes() {
            message if message == OUT_OF_MEMORY.as_bytes() => Some(self.budget.memory_error()),
            b"C stack overflow" | b"error in error handling" => Some(lua_stack_error()),
            _ => None,
        }
    }

    /// Checks what a protected call has caught. Fails if it must not be caught, and otherwise returns it for Lua code.
    pub(crate) fn check_caught(&self, thrown: Value) -> Result<Value> {
        self.unhandled_limit(&thrown).map_or(Ok(()), Err)?;
        match thrown {
            Value::Error(error) => self.for_lua(&from_mlua(&error)),
            other => Ok(other),
        }
    }

    /// Returns the text of an error with its position, as Lua's own errors have.
    fn for_lua(&self, error: &Error) -> Result<Value> {
        let text = match (error.diagnostic().location(), self.location()) {
            (None, Some(location)) => format!("{location}: {error}"),
            _ => error.to_string(),
        };
        self.lua.create_string(text).map(Value::String).reported()
    }

    /// Returns whether a level is a call of `error` or `assert`, so that Lua code chose the message.
    fn is_raised_by_script(&self, level: usize) -> bool {
        let is_raiser = |function: Function| {
            self.stack.titles.raw_get::<Option<LuaString>>(function).is_ok_and(|title| title.is_some())
        };
        self.lua.inspect_stack(level, |level| level.source().what == "C" && is_raiser(level.function())) == Some(true)
    }

    /// Turns a message into an error, and returns whether the library raised it. The position at its start becomes the
    /// error's location, unless it lies in the library.
    fn read_message(&self, message: &str) -> (Error, bool) {
        let mut library_function = None;
        let mut found: Option<(&str, Option<Location>)> = None;
        for level in 0..POSITION_LEVELS {
            let is_user_code = self.lua.inspect_stack(level, |level| {
                let position = level.source().short_src.zip(level.current_line());
                let rest = position.and_then(|(chunk, line)| message.strip_prefix(&format!("{chunk}:{line}: ")));
                let location = file_location(level);
                if is_library(level) {
                    library_function = level.names().name.map(|name| name.into_owned());
                }
                let is_user_code = location.is_some();
                if found.is_none() && (is_user_code || is_library(level)) {
                    found = rest.map(|rest| (rest, location));
                }
                is_user_code
            });
            if is_user_code.is_none_or(|is_user_code| is_user_code && found.is_some()) {
                break;
            }
        }
        match found {
            Some((rest, Some(location))) => (script_error(rest).at(location), false),
            // The library calls Lua's own function through a table, so Lua has no name for it.
            Some((rest, None)) => (
                script_error(rest.replace("to '?'", &format!("to '{}'", library_function.as_deref().unwrap_or("?")))),
                true,
            ),
            None => (script_error(message), false),
        }
    }

    /// Does the work of a message handler. Returns the value for Lua code, and the error for the interpreter. `text`
    /// is the result of the value's `__tostring`.
    pub(crate) fn handle(&self, vm: &Interpreter, thrown: Value, text: Option<LuaString>) -> Result<(Value, Error)> {
        let (error, is_ours) = match (&thrown, text) {
            (Value::Error(error), _) => (from_mlua(error), true),
            (Value::String(message), _) => {
                let length = message.as_bytes().len();
                let (error, is_ours) = self.read_message(&shown(&message.as_bytes()));
                let is_overflow = error.diagnostic().message().ends_with("stack overflow")
                    && !(1..=2).any(|level| self.is_raised_by_script(level));
                let paid = self.budget.pay_for_string(length).and_then(|()| self.budget.meter.spend(HANDLER_STEPS));
                (if is_overflow { lua_stack_error() } else { paid.err().unwrap_or(error) }, is_ours)
            }
            (_, Some(text)) => (script_error(shown(&text.as_bytes())), false),
            (other, None) => (script_error(format!("an error was raised with a {} value", other.type_name())), false),
        };
        let error = self.note_if_fatal(vm, error);
        Ok((if is_ours { self.for_lua(&error)? } else { thrown }, error))
    }

    /// Returns the result of a call into Lua, from what the protected call returned.
    pub(crate) fn conclude(&self, outcome: mlua::Result<(bool, Value)>, function: &Function) -> Result<Value> {
        let uncaught = self.failures.uncaught.take();
        self.failures.fatal.take().map_or(Ok(()), Err)?;
        let (succeeded, value) = outcome.reported()?;
        if succeeded {
            return Ok(value);
        }
        let error = self.unhandled_limit(&value).or(uncaught).unwrap_or_else(lua_stack_error);
        Err(match (error.diagnostic().location(), definition(function)) {
            (None, Some(location)) => error.at(location),
            _ => error,
        })
    }
}
