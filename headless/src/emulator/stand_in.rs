//! Answers for the natives that have no model.

use std::collections::HashMap;

use tscript::{Error, Result, Value};

use super::call::ok;
use super::usage::{Burst, NativeName};
use super::{Call, Emulator};
use crate::api::Returns;
use crate::key;

/// What an object's `setX` methods were last given, for its `getX` and `isX` methods.
#[derive(Default)]
struct Properties(HashMap<String, Value>);

/// A script that calls one stand-in this often while no time passes seems to wait for another result.
const PATIENCE: u64 = 50_000;
/// What such a loop is offered, each for as many calls again.
const OTHER_RESULTS: [&str; 4] = ["1", "-1", "0", ""];
/// A loop that asks the same thing this often, and took none of those, will not end.
const MAX_REPEATS: u64 = 300_000;

pub(super) fn answer(call: &mut Call, native: &NativeName, burst: Burst) -> Result<Value> {
    if burst.calls >= PATIENCE
        && let Some(result) = end_loop(call, native, burst)?
    {
        return ok(result);
    }
    if native.class.is_some() {
        let name = key(&native.name);
        let getter = name.strip_prefix("get").or(name.strip_prefix("is"));
        if let Some(property) = name.strip_prefix("set") {
            set(call, property)?;
        } else if let Some(value) = getter.and_then(|property| get(call, property)) {
            return Ok(value);
        }
    }
    ok(default_result(call.emulator, native))
}

fn end_loop(call: &mut Call, native: &NativeName, burst: Burst) -> Result<Option<&'static str>> {
    let Burst { calls, repeats } = burst;
    let complaint = || format!("the stand-in for `{native}` was called {calls} times with no time passing");
    if repeats == MAX_REPEATS {
        return Err(Error::new(complaint() + ": a loop seems to wait for a result that only a shim can give"));
    }
    if call.emulator.api.native(native).is_some_and(|known| known.returns == Returns::Void) {
        return Ok(None);
    }
    let result = OTHER_RESULTS.get((calls / PATIENCE - 1) as usize).copied();
    if let Some(result) = result.filter(|_| calls.is_multiple_of(PATIENCE)) {
        call.fail(&format!("{}, so it now gives \"{result}\", in case a loop waits for that", complaint()))?;
    }
    Ok(result)
}

/// What a stand-in gives when it has nothing to remember.
pub(crate) fn default_result<'e>(emulator: &'e Emulator, native: &NativeName) -> &'e str {
    if let Some(answer) = emulator.inherited(&emulator.answers, native) {
        return answer;
    }
    match emulator.api.native(native).map(|known| known.returns) {
        Some(Returns::Bool | Returns::Int | Returns::Float) => "0",
        _ => "",
    }
}

fn is_field(call: &Call, property: &str) -> bool {
    let class = call.vm.class_name(call.this).unwrap_or_default();
    call.emulator.api.field(&class, property).is_some()
}

fn set(call: &mut Call, property: &str) -> Result<()> {
    // Numbers are the parts of one point or color. After anything else come options.
    let words: Vec<_> = call.args.iter().map(Value::to_string).collect();
    let value = match call.args {
        [] => return Ok(()),
        [_, _, ..] if words.iter().all(|word| word.parse::<f64>().is_ok()) => words.join(" ").into(),
        [first, ..] => first.clone(),
    };
    if is_field(call, property) {
        return call.vm.set_field(call.this, property, value);
    }
    call.own(|known: &mut Properties| known.0.insert(property.into(), value));
    Ok(())
}

fn get(call: &Call, property: &str) -> Option<Value> {
    if !call.args.is_empty() {
        None
    } else if is_field(call, property) {
        Some(call.vm.field(call.this, property)).filter(|value| !value.as_bytes().is_empty())
    } else {
        call.own(|known: &mut Properties| known.0.get(property).cloned())
    }
}
