//! Calling a method on each of several objects.

use tscript_sim::{ObjectId, Text, Value};

use crate::Result;
use crate::runtime::{Callable, Env, Step, World, id_value};

/// Ends a built-in with these calls and then `result`. It leaves out an object that is gone by
/// its turn, or has no such method.
pub(super) fn broadcast(
    env: &mut Env<World>,
    calls: Vec<(ObjectId, Text)>,
    arguments: Vec<Value>,
    result: Value,
) -> Result<Value> {
    env.budget().charge_steps(64 * calls.len());
    let held =
        size_of_val(&*calls) + arguments.iter().map(|value| size_of::<Value>() + value.heap_bytes()).sum::<usize>();
    let mut calls = calls.into_iter();
    env.finish_holding(held, move |env: &mut Env<World>, _| {
        let next = calls.find_map(|(id, method)| Some((id, env.method_named(id, &method)?)));
        Ok(next.map_or(Step::Done(result.clone()), |(id, function)| {
            let arguments = std::iter::once(id_value(id)).chain(arguments.iter().cloned());
            Step::Call(Callable::Known(function, Some(id)), arguments.collect())
        }))
    })
}
