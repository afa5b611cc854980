//! Listing and counting what scripts have set up: active packages, pending events and global variables.

use tscript_sim::{Key, MeteredVec, Text};

use crate::library::Library;
use crate::library::io::print;
use crate::library::text::int;
use crate::runtime::{Definitions, Env, Heap, Host, Scheduler};
use crate::{Feature, Result, wildcard};

pub(super) fn variables(lib: &mut Library) {
    lib.function(
        "variablesExist(pattern)",
        "Returns whether `deleteVariables` would find any global variable for this pattern.",
        |env: &mut Env<Heap>, pattern: Text| matching_globals(env, &pattern).map(|keys| !keys.is_empty()),
    );
    lib.function(
        "deleteEmptyVariables(pattern)",
        "Deletes global variables like `deleteVariables`, but only those that hold empty text.",
        |env: &mut Env<Heap>, pattern: Text| -> Result<()> {
            env.require(Feature::GlobalWrites)?;
            for key in matching_globals(env, &pattern)? {
                if env.heap().globals.get(&key).is_some_and(|value| value.is_empty()) {
                    env.heap_mut().globals.remove(&key);
                }
            }
            Ok(())
        },
    );
}

/// Returns the globals whose names, including the `$`, match a pattern with wildcards.
pub(super) fn matching_globals(env: &Env<Heap>, pattern: &[u8]) -> Result<MeteredVec<Key>> {
    if !pattern.iter().any(|byte| b"*?".contains(byte)) {
        let key = env.heap().global_key(pattern).filter(|_| pattern.starts_with(b"$"));
        return env.collect(key.filter(|key| env.heap().globals.get(key).is_some()));
    }
    let mut matching = MeteredVec::new(env.meter());
    for (key, _) in env.heap().globals.iter(env.meter()) {
        env.meter().charge_bytes(key.stem.text().len());
        if wildcard::is_match(pattern, &key.to_bytes(), env.meter())? {
            matching.push(key)?;
        }
    }
    Ok(matching)
}

pub(super) fn packages(lib: &mut Library) {
    lib.function("getNumActivePackages()", "Returns the number of active packages.", |env: &mut Env<Definitions>| {
        int(env.definitions().namespaces.active_packages().count())
    });
    lib.function(
        "getActivePackage(index)",
        "Returns the name of the active package at `index`, in order of activation.",
        |env: &mut Env<Definitions>, index: i32| {
            env.definitions().namespaces.active_packages().nth(index as usize).map(|name| name.text().clone())
        },
    );
    lib.function(
        "dumpActivePackages()",
        "Prints the name of each active package, in order of activation.",
        |env: &mut Env<(Definitions, Host)>| {
            let packages = env.collect(env.definitions().namespaces.active_packages().cloned())?;
            packages.into_iter().try_for_each(|name| print(env, &[name.text()]))
        },
    );
}

pub(super) fn events(lib: &mut Library) {
    lib.function("getNumSchedules()", "Returns the number of pending events.", |env: &mut Env<(Heap, Scheduler)>| {
        int(env.scheduler().events.list(&env.heap().objects).len())
    });
}
