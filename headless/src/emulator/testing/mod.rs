//! The `Test::` functions. They need only an interpreter, so that they also work without a game. A function that fails
//! returns an error, which ends the test, the boot or the line at the prompt.

mod assertions;
mod state;
mod waiting;

use std::rc::Rc;

use tscript::{Error, Interpreter, Object, Rest, Result, Value};

use super::usage::{Kind, NativeName, Provider, Site};
use super::{Call, Emulator, HELP, Models, PARTS, Part};
use crate::key;
use crate::paid::spend;
use crate::record_budget::shortened_bytes;
pub(crate) use state::TestState;

pub(super) const PART: Part = Part { unlisted: &[MODELS], ..Part::EMPTY };

type Function = fn(&mut TestCall) -> Result<()>;

/// Lists each function once, as a plain function and as a model.
macro_rules! functions {
    ($($name:literal => $function:path,)*) => {
        const FUNCTIONS: &[(&str, Function)] = &[$(($name, $function)),*];
        const MODELS: Models = &[$(($name, |call| as_model(call, $name, $function))),*];
    };
}

functions! {
    "Test::allowWarning" => assertions::allow_warning,
    "Test::check" => assertions::check,
    "Test::contains" => assertions::contains,
    "Test::equal" => assertions::equal,
    "Test::expectWarning" => assertions::expect_warning,
    "Test::fail" => assertions::fail,
    "Test::near" => assertions::near,
    "Test::notEqual" => assertions::not_equal,
    "Test::wait" => waiting::wait,
    "Test::waitUntil" => waiting::wait_until,
}

/// The context that a `Test::` function runs in.
struct TestCall<'a> {
    name: &'static str,
    vm: &'a mut Interpreter,
    state: &'a TestState,
    args: &'a [Value],
}

impl<'a> TestCall<'a> {
    /// Returns the first `N` arguments. Fails unless there are that many, and at most `optional` more.
    fn required<const N: usize>(&self, optional: usize, parameters: &str) -> Result<&'a [Value; N]> {
        let found = self.args.first_chunk().filter(|_| self.args.len() <= N + optional);
        let given = tscript_analysis::plural(self.args.len(), "argument");
        found.ok_or_else(|| Error::new(format!("{} takes ({parameters}), but got {given}", self.name)))
    }

    /// Returns the error of a check that did not hold. The argument at `message` is the tester's own description.
    fn failure(&self, message: usize, details: &str) -> Error {
        let message = self.args.get(message).filter(|message| !message.is_empty());
        let message = message.map_or(String::new(), |message| format!("{}: ", start_of(message)));
        Error::new(format!("{} failed: {message}{details}", self.name))
    }

    /// Reads an argument that must be a number which is not negative.
    fn amount(&self, value: &Value, what: &str) -> Result<f64> {
        let amount = number(&value.as_bytes()).filter(|amount| *amount >= 0.0);
        amount.ok_or_else(|| Error::new(format!("{} needs {what} of 0 or more, but got {}", self.name, quoted(value))))
    }
}

/// Parses a finite number. Unlike a script's conversion, this does not take other text as 0.
fn number(text: &[u8]) -> Option<f64> {
    str::from_utf8(text.trim_ascii()).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Returns as much of a value as a message shows.
fn start_of(value: &Value) -> String {
    shortened_bytes(&value.as_bytes())
}

fn quoted(value: &Value) -> String {
    format!("{:?}", start_of(value))
}

fn as_model(call: &mut Call, name: &'static str, function: Function) -> Result<Value> {
    function(&mut TestCall { name, vm: call.vm, state: &call.emulator.test, args: call.args }).map(Value::from)
}

/// Returns the name of every `Test::` function, including those of other parts.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    let unlisted = PARTS.iter().flat_map(|(part, _)| part.unlisted).copied().flatten();
    unlisted.map(|(name, _)| *name).filter(|name| name.starts_with("Test::"))
}

/// Defines the `Test::` functions in an interpreter that has no game.
pub(crate) fn install(vm: &mut Interpreter, state: &Rc<TestState>) -> Result<()> {
    for name in names() {
        let (state, function) = (Rc::clone(state), FUNCTIONS.iter().find(|(listed, _)| *listed == name));
        vm.register_function(&format!("{name}(arguments)"), HELP, move |vm: &mut Interpreter, args: Rest<Value>| {
            let needs_game = || Error::new(format!("{name} needs the model of an engine: run the test with --game"));
            let (_, function) = function.ok_or_else(needs_game)?;
            spend(&vm.meter(), 1, args.iter().map(|arg| arg.as_bytes().len()).sum())?;
            function(&mut TestCall { name, vm, state: &state, args: &args })
        })?;
    }
    Ok(())
}

/// Returns whether any engine's table or a model has a native.
fn is_known(emulator: &Emulator, native: &NativeName) -> bool {
    let is_listed = match native.kind {
        Kind::Class => emulator.api.has_class(&native.name),
        _ => emulator.api.native(native).is_some() || emulator.answers.contains_key(&key(&native.to_string())),
    };
    is_listed || emulator.model(native).is_some()
}

/// Returns the names that were taken to be natives of the game's own engine, each with the site of its first use.
pub(crate) fn assumed_natives(emulator: &Emulator) -> Vec<(NativeName, Option<Site>)> {
    let usage = emulator.usage.borrow();
    let assumed = usage.iter().filter(|used| used.provider != Provider::Shim && !is_known(emulator, &used.native));
    assumed.map(|used| (used.native.clone(), used.examples.sites.first().cloned())).collect()
}

/// Returns whether no engine's table and no model has this native. Outside a test, such a name is usually taken to be a
/// native of the game's own engine.
pub(super) fn is_unknown(emulator: &Emulator, vm: &Interpreter, native: &NativeName, this: Option<Object>) -> bool {
    let is_known = |native: &NativeName| is_known(emulator, native);
    // The tables lack the ancestors of a class that only this game's engine had.
    let is_inherited = |object| {
        vm.namespaces(object).iter().any(|class| is_known(&NativeName::new(Kind::Method, Some(class), &native.name)))
    };
    !is_known(native) && !this.is_some_and(is_inherited)
}
