//! The Lua state of an interpreter, and the two ways across the border: entering Lua, and a callback out of it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use mlua::{AnyUserData, FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, MultiValue, StdLib, Table, Value};
use tscript::{Error, ErrorKind, Interpreter, Result};

use crate::budget::Budget;
use crate::calls::Handovers;
use crate::errors::{Failures, Reported};
use crate::objects::Booleans;
use crate::stack::Stack;

/// How deeply calls into Lua may nest. Each takes two of the 200 levels that Lua allows its C code.
const MAX_ENTRIES: usize = 90;

/// The native stack that is enough for those 200 levels, and for the rewriter or the matcher on top of them.
const STACK_BYTES: usize = 1 << 20;

/// A handle to the Lua state. Lua's callbacks hold only the [`Shared`] part, which does not own the state, so the state
/// is freed with the interpreter.
#[derive(Clone)]
pub(crate) struct State {
    pub(crate) lua: Lua,
    shared: Rc<Shared>,
}

pub(crate) struct Shared {
    /// The running calls into Lua, innermost last.
    pub(crate) entries: RefCell<Vec<Entry>>,
    pub(crate) budget: Budget,
    pub(crate) failures: Failures,
    pub(crate) stack: Stack,
    pub(crate) handovers: Handovers,
    pub(crate) booleans: RefCell<Booleans>,
    /// What `scripts/support.lua` has returned.
    pub(crate) support: OnceCell<Support>,
    /// The names of the library's functions that are written in Lua.
    pub(crate) library_names: RefCell<HashSet<String>>,
    /// For each file, the table from which a reload restores its locals.
    pub(crate) file_locals: Table,
}

pub(crate) struct Support {
    /// Calls a function under the message handler, and returns whether it succeeded and its first result.
    pub(crate) enter: Function,
    /// The values that every rewritten chunk takes.
    pub(crate) upvalues: Vec<Value>,
}

/// A running call into Lua.
pub(crate) struct Entry {
    /// The interpreter, which is lent to Lua for the time of the call.
    vm: AnyUserData,
    pub(crate) function: Function,
    /// The package that functions are being defined in.
    pub(crate) package: Option<String>,
}

impl Deref for State {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}

pub(crate) fn with_enough_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES, 4 * STACK_BYTES, work)
}

impl State {
    pub(crate) fn new(vm: &mut Interpreter) -> Result<State> {
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::new()).reported()?;
        let shared = Shared {
            entries: RefCell::default(),
            budget: Budget::new(&lua, vm)?,
            failures: Failures::default(),
            stack: Stack::new(&lua).reported()?,
            handovers: Handovers::default(),
            booleans: RefCell::new(Booleans::new(vm)?),
            support: OnceCell::new(),
            library_names: RefCell::default(),
            file_locals: lua.create_table().reported()?,
        };
        let state = State { lua, shared: Rc::new(shared) };
        with_enough_stack(|| state.install_library(vm))?;
        state.start_counting_memory()?;
        Ok(state)
    }

    pub(crate) fn support(&self) -> Result<&Support> {
        self.support.get().ok_or_else(|| Error::with_kind(ErrorKind::Usage, "Lua has not started"))
    }

    /// Calls a Lua function, and returns its first result.
    pub(crate) fn enter(
        &self,
        vm: &mut Interpreter,
        function: &Function,
        arguments: impl FnOnce(&mut Interpreter) -> Result<MultiValue>,
    ) -> Result<Value> {
        if self.entries.borrow().len() >= MAX_ENTRIES {
            let message = format!("Lua and script call each other deeper than the limit of {MAX_ENTRIES}");
            return Err(Error::with_kind(ErrorKind::Limit, message));
        }
        self.follow_limits(vm)?;
        let enter = &self.support()?.enter;
        let outcome = arguments(vm).and_then(|arguments| {
            let suspended = self.stack.suspended_count();
            let outcome = with_enough_stack(|| {
                self.lua.scope(|scope| {
                    let vm = scope.create_any_userdata_ref_mut(&mut *vm)?;
                    self.entries.borrow_mut().push(Entry { vm, function: function.clone(), package: None });
                    let outcome = enter.call::<(bool, Value)>((function, arguments));
                    self.entries.borrow_mut().pop();
                    outcome
                })
            });
            self.stack.resume_to(suspended);
            self.conclude(outcome, function)
        });
        self.settle_memory(vm, outcome)
    }

    /// Creates a Lua function from a closure that cannot run after a limit has been exceeded.
    pub(crate) fn callback<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        body: impl Fn(&State, &mut Interpreter, A) -> Result<R> + 'static,
    ) -> Result<Function> {
        self.handler(move |state, vm, arguments| {
            state.failures.check()?;
            state.pay_for_callback(vm)?;
            body(state, vm, arguments)
        })
    }

    /// Creates a Lua function from a closure that also runs while an exceeded limit unwinds the stack.
    pub(crate) fn handler<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        body: impl Fn(&State, &mut Interpreter, A) -> Result<R> + 'static,
    ) -> Result<Function> {
        let shared = self.shared.clone();
        let function = self.lua.create_function(move |lua, arguments: A| {
            let state = State { lua: lua.clone(), shared: shared.clone() };
            let lent = state.entries.borrow().last().map(|entry| entry.vm.clone());
            let run = |vm: &mut Interpreter| {
                // Lua would treat a panic as an error that can be caught.
                let outcome = catch_unwind(AssertUnwindSafe(|| body(&state, vm, arguments)));
                let outcome =
                    outcome.unwrap_or_else(|_| Err(Error::with_kind(ErrorKind::Panic, "native code panicked")));
                outcome.map_err(|error| mlua::Error::external(state.note_if_fatal(vm, error)))
            };
            lent.ok_or(mlua::Error::CallbackDestructed)?.borrow_mut_scoped(run)?
        });
        function.reported()
    }
}
