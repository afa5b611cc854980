//! Lua 5.4 as a second script language of [`tscript`], on the same objects, functions and globals.
//!
//! ```
//! use tscript::{Interpreter, Job};
//!
//! let mut vm = Interpreter::new();
//! tscript_lua::install(&mut vm);
//! vm.run(Job::source("door.lua", r#"
//!     ScriptObject{ name = "Gate", class = "Door", width = 3 }
//!     function Door:area(height) return self.width * height end
//! "#))?;
//! assert_eq!(vm.eval("Gate.area(2)")?, "6");
//! # Ok::<(), tscript::Error>(())
//! ```
//!
//! The interpreter's [`Limits`](tscript::Limits) and [`Policy`](tscript::Policy) bind Lua too. `docs/lua.md` is the
//! manual.

mod budget;
mod calls;
mod compile;
mod convert;
mod errors;
mod library;
mod objects;
mod pattern;
mod rewrite;
mod stack;
mod state;

use std::cell::OnceCell;

use tscript::{ForeignCode, ForeignFile, ForeignStack, Interpreter, Language, Location, Result, StackFrame};

use state::State;

/// Lets an interpreter run `.lua` files.
pub fn install(vm: &mut Interpreter) {
    vm.add_language(Lua::default());
}

/// The Lua language, for [`Builder::language`](tscript::Builder::language). It costs nothing until a Lua file runs.
#[derive(Default)]
pub struct Lua {
    state: OnceCell<State>,
}

impl Language for Lua {
    fn extension(&self) -> &str {
        "lua"
    }

    fn compile(&self, vm: &mut Interpreter, file: &ForeignFile) -> Result<ForeignCode> {
        let state = match self.state.get() {
            Some(state) => state.clone(),
            None => State::new(vm).map(|state| self.state.get_or_init(|| state).clone())?,
        };
        let top_level = state.compile_file(vm, file)?;
        Ok(Box::new(move |vm| state.enter(vm, &top_level, |_| Ok(mlua::MultiValue::new())).map(drop)))
    }
}

impl ForeignStack for Lua {
    fn location(&self) -> Option<Location> {
        self.state.get()?.location()
    }

    fn frames(&self) -> Vec<Vec<StackFrame>> {
        self.state.get().map(State::frames).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use tscript::Job;

    use super::*;

    #[test]
    fn the_state_is_freed_with_the_interpreter() {
        let mut vm = Interpreter::new();
        let state = State::new(&mut vm).unwrap();
        let lua = state.lua.weak();
        vm.add_language(Lua { state: state.into() });
        let code =
            "function Torque.f() end Kept = coroutine.wrap(function() coroutine.yield(Torque.f) end) Kept() error()";
        vm.run(Job::source("a.lua", code)).unwrap_err();
        assert!(lua.try_upgrade().is_some());
        drop(vm);
        assert!(lua.try_upgrade().is_none());
    }
}
