//! The connections from an output of one behavior to an input of another behavior of the same object.

use std::time::Duration;

use tscript::{Object, Result, Value};

use super::templates::{Port, has_port};
use super::{attachment, callback, send};
use crate::emulator::Call;
use crate::emulator::call::ok;
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::paid::{Paid, heap_size};

/// An output or an input of a behavior.
#[derive(Clone)]
pub(super) struct End {
    pub(super) behavior: Object,
    pub(super) name: String,
}

/// The connections that start at a behavior, each as its output and its input.
#[derive(Default)]
struct Outgoing(IndexedList<(End, End)>);

heap_size!(End { behavior, name }, Outgoing(_));

const NO_SUCH_PORTS: &str = "the object has no behaviors with such an output and such an input";

impl End {
    fn key(&self) -> Key {
        Key::text("port", &self.name).and(self.behavior)
    }

    /// Returns whether a behavior of the call's `this` has this port.
    fn exists(&self, call: &Call, port: Port) -> bool {
        attachment(call, self.behavior).owner == Some(call.this) && has_port(call, self.behavior, port, &self.name)
    }
}

/// Returns the key of the connection between two ends.
fn pair_key(output: &End, input: &End) -> Key {
    output.key().and(input.behavior).and(input.name.to_ascii_lowercase())
}

/// Returns the end whose behavior and name are two of the arguments.
fn end(call: &Call, behavior_at: usize, name_at: usize) -> Result<Option<Paid<End>>> {
    let name = call.text(name_at)?;
    Ok(call.object(behavior_at).map(|behavior| name.map(|name| End { behavior, name })))
}

/// Connects two behaviors of the call's `this`, or returns why they cannot be.
pub(super) fn join(call: &Call, output: &End, input: &End) -> Result<Result<(), &'static str>> {
    if !output.exists(call, Port::Output) || !input.exists(call, Port::Input) {
        return Ok(Err(NO_SUCH_PORTS));
    }
    let key = pair_key(output, input);
    call.change(output.behavior, |all: &mut Outgoing| match all.0.find(key) {
        Some(_) => Err("the behaviors are already connected"),
        None => {
            all.0.push((output.clone(), input.clone()), &[key]);
            Ok(())
        }
    })
}

pub(super) fn connect(call: &mut Call) -> Result<Value> {
    let joined = match (end(call, 0, 2)?, end(call, 1, 3)?) {
        (Some(output), Some(input)) => join(call, &output, &input)?,
        _ => Err(NO_SUCH_PORTS),
    };
    joined.map_or_else(|cause| call.fail(&format!("cannot connect: {cause}")), |()| ok(true))
}

pub(super) fn disconnect(call: &mut Call) -> Result<Value> {
    if let (Some(output), Some(input)) = (end(call, 0, 2)?, end(call, 1, 3)?)
        && output.exists(call, Port::Output)
    {
        let key = pair_key(&output, &input);
        if call.change(output.behavior, |all: &mut Outgoing| all.0.remove(call.meter(), key))??.is_some() {
            return ok(true);
        }
    }
    call.fail("cannot disconnect: the behaviors are not connected")
}

/// Drops the connections that start at a behavior.
pub(super) fn forget(call: &Call, behavior: Object) {
    call.take::<Outgoing>(behavior);
}

/// Returns the connections that start at a behavior, and whose other behavior still exists.
pub(super) fn starting_at(call: &Call, behavior: Object) -> Result<Paid<Vec<(End, End)>>> {
    let all = call.read(behavior, |all: &Outgoing| all.0.copied(call.meter()))?;
    Ok(all.map(|all| all.into_iter().filter(|(_, input)| call.vm.exists(input.behavior)).collect()))
}

/// Returns the connections of the output that the first two arguments name.
pub(super) fn of_arguments(call: &Call) -> Result<Paid<Vec<(End, End)>>> {
    let Some(output) = end(call, 0, 1)?.filter(|output| output.exists(call, Port::Output)) else {
        return Ok(Paid::default());
    };
    let is_wanted = |(own, _): &(End, End)| own.name.eq_ignore_ascii_case(&output.name);
    Ok(starting_at(call, output.behavior)?.map(|all| all.into_iter().filter(is_wanted).collect()))
}

pub(super) fn describe(call: &mut Call) -> Result<Value> {
    let all = of_arguments(call)?;
    let found = call.index(2).and_then(|index| all.get(index));
    ok(found.map(|(output, input)| format!("{},{},{},{}", output.behavior, input.behavior, output.name, input.name)))
}

/// Calls the method that is named after an output on the object, and then each connected input on its behavior.
pub(super) fn raise(call: &mut Call) -> Result<Value> {
    let Some(output) = end(call, 0, 1)?.filter(|output| output.exists(call, Port::Output)) else {
        return call.fail("cannot raise: the object has no behavior with such an output");
    };
    let args = [output.behavior.into(), call.arg(1)];
    if call.args.len() > 2 {
        let delay = Duration::from_millis(call.index(2).unwrap_or(0) as u64);
        return ok(call.callback_after(delay, call.this, "raise", args.into()).is_some());
    }
    callback(call, call.this, &output.name, &args[..1])?;
    for (_, input) in of_arguments(call)?.iter() {
        send(call, input.behavior, &input.name, &args)?;
    }
    ok(true)
}
