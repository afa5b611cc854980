//! Calling a method on each of several objects.

use tscript_sim::{ObjectId, Text, Value};

use crate::Result;
use crate::runtime::{Callable, Env, Step, World, id_value};

/// Finishes a built-in by making each call and then returning `result`. Skips an object that lacks the method or has
/// been deleted before its turn.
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
    env.finish_with_memory(held, move |env: &mut Env<World>, _| {
        let next = calls.find_map(|(id, method)| Some((id, env.method_named(id, &method)?)));
        Ok(next.map_or(Step::Done(result.clone()), |(id, function)| {
            let arguments = std::iter::once(id_value(id)).chain(arguments.iter().cloned());
            Step::Call(Callable::Known(function, Some(id)), arguments.collect())
        }))
    })
}
