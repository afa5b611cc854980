//! Calls of script functions from Lua, and the Lua functions that script can call.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Function, LuaString, MultiValue};
use tscript::{Interpreter, Location, Result, Value};

use crate::convert;
use crate::errors::{Reported, script_error};
use crate::stack::definition;
use crate::state::State;

/// An estimate of the memory that a defined function takes outside of Lua and of the interpreter.
const DEFINITION_BYTES: usize = 384;

/// Lua values that are on their way through the interpreter to other Lua code, with the text that they became. Text
/// cannot tell `false` from 0, or `nil` from `""`, so the receiver takes the original if the text is still the same.
struct Handover {
    /// The name of the function that the values are passed to or returned from, without its namespace.
    function: Rc<str>,
    values: Vec<(mlua::Value, Value)>,
}

impl Handover {
    fn original(&self, function: &str, index: usize, value: &Value) -> Option<mlua::Value> {
        let (original, text) = self.values.get(index).filter(|_| self.function.eq_ignore_ascii_case(function))?;
        let is_ambiguous = original.is_nil() || original.is_boolean() || original.is_string();
        (is_ambiguous && text == value).then(|| original.clone())
    }
}

#[derive(Default)]
pub(crate) struct Handovers {
    /// The arguments of the innermost running call from Lua.
    arguments: RefCell<Option<Handover>>,
    /// The result of the Lua function that returned last.
    result: RefCell<Option<Handover>>,
}

/// Where the lookup of a called function starts.
#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    Function,
    /// At the object that is the first argument.
    Method,
    Parent,
}

fn without_namespace(name: &str) -> &str {
    name.rsplit_once("::").map_or(name, |(_, bare)| bare)
}

/// Returns whether a function is named like a question, as `isObject` and `hasField` are.
fn is_predicate(name: &str) -> bool {
    name.strip_prefix("is").or(name.strip_prefix("has")).is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

impl State {
    /// Creates the Lua function that calls the script function of this name.
    pub(crate) fn caller(&self, lookup: Lookup, name: LuaString) -> Result<Function> {
        self.callback(move |state, vm, arguments| state.call(vm, lookup, &convert::name(state, &name)?, arguments))
    }

    fn call(&self, vm: &mut Interpreter, lookup: Lookup, name: &str, arguments: MultiValue) -> Result<mlua::Value> {
        let mut originals = arguments.into_vec();
        while originals.pop_if(|last| last.is_nil()).is_some() {}
        let (bare, values) = (without_namespace(name), self.all_to_script(vm, originals.iter())?);
        let this = match lookup {
            Lookup::Method => {
                let reference = originals.first().unwrap_or(&mlua::Nil);
                Some(self.object(vm, reference, || format!("to call `{name}` on"))?)
            }
            Lookup::Function | Lookup::Parent => None,
        };
        let handover = Handover { function: bare.into(), values: originals.into_iter().zip(values.clone()).collect() };
        let outer = self.handovers.arguments.replace(Some(handover));
        self.handovers.result.take();
        let result = match (lookup, this) {
            (_, Some(this)) => vm.call_method(this, name, values.get(1..).unwrap_or_default()),
            (Lookup::Parent, _) => vm.call_parent(name, values),
            _ => vm.call(name, values),
        };
        self.handovers.arguments.replace(outer);
        let result = result?;
        if let Some(original) = self.handovers.result.take().and_then(|handover| handover.original(bare, 0, &result)) {
            return Ok(original);
        }
        Ok(match self.to_lua(vm, &result)? {
            mlua::Value::Integer(truth @ (0 | 1)) if is_predicate(bare) => mlua::Value::Boolean(truth == 1),
            other => other,
        })
    }

    /// Defines the script function `name` or `Space::name`, in the package that is being defined if there is one.
    pub(crate) fn define(&self, vm: &mut Interpreter, name: &str, function: Function) -> Result<()> {
        if name.contains('(') {
            return Err(script_error(format!("`{name}` cannot be the name of a function")));
        }
        let package = self.entries.borrow().last().and_then(|entry| entry.package.clone());
        let location = definition(&function).or_else(|| self.location()).unwrap_or_else(|| Location::new("<Lua>", 0));
        self.stack.titles.raw_set(&function, name).reported()?;
        let (state, bare): (_, Rc<str>) = (self.clone(), without_namespace(name).into());
        let reservation = self.budget.meter.reserve(DEFINITION_BYTES + name.len() + location.file().len())?;
        vm.define_foreign_function(name, package.as_deref(), location, move |vm, arguments| {
            let _lasts_as_long_as_the_function = &reservation;
            state.answer(vm, &bare, &function, &arguments)
        })
    }

    /// Runs a Lua function for the interpreter.
    fn answer(&self, vm: &mut Interpreter, name: &Rc<str>, function: &Function, arguments: &[Value]) -> Result<Value> {
        let original = |index, value| self.handovers.arguments.borrow().as_ref()?.original(name, index, value);
        let result = self.enter(vm, function, |vm| {
            let convert = |(index, value)| original(index, value).map_or_else(|| self.to_lua(vm, value), Ok);
            arguments.iter().enumerate().map(convert).collect()
        })?;
        let text = self.to_script(vm, &result).map_err(|error| match definition(function) {
            Some(location) => vm.locate(error.at(location)),
            None => error,
        })?;
        if self.handovers.arguments.borrow().is_some() {
            self.handovers
                .result
                .replace(Some(Handover { function: name.clone(), values: vec![(result, text.clone())] }));
        }
        Ok(text)
    }
}
