//! Calling a method on each of several objects.

use tscript_sim::{MeteredVec, ObjectId, Text, Value};

use crate::Result;
use crate::runtime::{Callable, Env, Step, World, id_value};

/// The objects to call, each with the name of its method.
pub(super) type Calls = MeteredVec<(ObjectId, Text)>;

/// Finishes a built-in by making each call and then returning `result`. Skips an object that lacks the method or has
/// been deleted before its turn.
pub(super) fn broadcast(env: &mut Env<World>, calls: Calls, arguments: Vec<Value>, result: Value) -> Result<Value> {
    // Only the task may be left holding the arguments and the names, so it pays for them.
    let names = calls.iter().map(|(_, method)| method.heap_bytes());
    let bytes = size_of_val(&*arguments) + arguments.iter().map(Value::heap_bytes).chain(names).sum::<usize>();
    let mut calls = calls.into_iter();
    env.finish_holding(bytes, move |env: &mut Env<World>, _| {
        for (id, method) in calls.by_ref() {
            env.meter().spend(0)?;
            if let Some(function) = env.method_named(id, &method) {
                let arguments = std::iter::once(id_value(id)).chain(arguments.iter().cloned());
                return Ok(Step::Call(Callable::Known(function, Some(id)), arguments.collect()));
            }
        }
        Ok(Step::Done(result.clone()))
    })
}
