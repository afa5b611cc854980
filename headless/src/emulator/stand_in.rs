//! Stand-ins: the stubs that handle natives without a model.

use tscript::{Error, Result, Value};

use super::call::ok;
use super::indexed_list::{IndexedList, Key};
use super::usage::{Burst, NativeName, Site};
use super::{Call, Emulator};
use crate::api::Returns;
use crate::key;
use crate::paid::{Paid, heap_size};

/// The last values passed to an object's `setX` methods, which its `getX` and `isX` methods return.
#[derive(Default)]
struct Properties(IndexedList<Value>);
heap_size!(Properties(_));

/// After this many calls to one stand-in with no simulated time passing, the script is assumed to be polling for a
/// different result.
const POLL_THRESHOLD: u64 = 50_000;
/// The results that a polling loop gets in turn, each for [`POLL_THRESHOLD`] calls.
const OTHER_RESULTS: [&str; 4] = ["1", "-1", "0", ""];
/// After this many calls with the same arguments, a loop has accepted none of [`OTHER_RESULTS`] and is stopped with an
/// error.
const MAX_REPEATS: u64 = 300_000;

pub(super) fn answer(call: &mut Call, native: &NativeName, burst: Burst) -> Result<Value> {
    call.emulator.test.add_stand_in(call.vm, native);
    let result = result(call, native, burst)?;
    call.emulator.usage.borrow_mut().add_answer(call.vm, native, &result);
    Ok(result)
}

fn result(call: &mut Call, native: &NativeName, burst: Burst) -> Result<Value> {
    if burst.calls >= POLL_THRESHOLD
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

/// Tries to end a polling loop. Returns the result to try, or `None` for the usual result.
fn end_loop(call: &mut Call, native: &NativeName, burst: Burst) -> Result<Option<&'static str>> {
    let Burst { calls, repeats } = burst;
    let message = || format!("the stand-in for `{native}` was called {calls} times with no time passing");
    if repeats == MAX_REPEATS {
        return Err(Error::new(message() + ": a loop seems to wait for a result that only a shim can give"));
    }
    if call.emulator.api.native(native).is_some_and(|known| known.returns == Returns::Void) {
        return Ok(None);
    }
    let result = OTHER_RESULTS.get((calls / POLL_THRESHOLD - 1) as usize).copied();
    let site = (calls % POLL_THRESHOLD <= 1).then(|| call.vm.location().as_ref().map(Site::from)).flatten();
    match (site, result) {
        (Some(site), Some(result)) if calls.is_multiple_of(POLL_THRESHOLD) => {
            call.emulator.usage.borrow_mut().offer_to_loop(native, site, result);
        }
        (Some(site), _) => call.emulator.usage.borrow_mut().note_next_call(native, &site),
        _ => {}
    }
    if let Some(result) = result.filter(|_| calls.is_multiple_of(POLL_THRESHOLD)) {
        call.fail(&format!("{}, so it now gives \"{result}\", in case a loop waits for that", message()))?;
    }
    Ok(result)
}

/// Returns a stand-in's result when no setter has stored a value for it.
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
    // Several numbers are the components of one point or color. Otherwise the first argument is the value, and the rest
    // are options.
    let is_number = |word: &Value| str::from_utf8(&word.as_bytes()).is_ok_and(|word| word.parse::<f64>().is_ok());
    let value = match call.args {
        [] => return Ok(()),
        [_, _, ..] if call.args.iter().all(is_number) => joined(call)?,
        [first, ..] => first.clone(),
    };
    if is_field(call, property) {
        return call.vm.set_field(call.this, property, value);
    }
    let key = Key::of(property);
    call.change_own(|known: &mut Properties| {
        known.0.swap_remove(key);
        known.0.push(value, &[key]);
    })
}

/// Joins the arguments with spaces.
fn joined(call: &Call) -> Result<Value> {
    let mut words = Paid::<String>::default();
    for index in 0..call.args.len() {
        words.push_str(call.meter(), if index == 0 { "" } else { " " })?;
        words.push_str(call.meter(), &call.text(index)?)?;
    }
    ok(&*words)
}

fn get(call: &Call, property: &str) -> Option<Value> {
    if !call.args.is_empty() {
        None
    } else if is_field(call, property) {
        Some(call.vm.field(call.this, property)).filter(|value| !value.as_bytes().is_empty())
    } else {
        call.own(|known: &Properties| known.0.find(Key::of(property)).cloned())
    }
}
