//! Path expandos (the folders that `^name` stands for) and the list of mods.

use tscript_files::name::{self, decode, encode};
use tscript_files::paths::{Expando, Paths, forward_slashes, full, is_full};
use tscript_sim::{NativeData, Text};

use super::paths::{expand_to_full, reserve_for_expanding};
use super::reserve_for_paths;
use crate::Result;
use crate::library::Library;
use crate::runtime::{Env, Heap, Host};

/// The memory that an expando uses in addition to its text.
const ENTRY_BYTES: usize = 200;

/// The argument of the last `setModPaths` call. It does not restrict file searches, which cover the whole game.
#[derive(Default)]
struct ModPaths(Text);

impl NativeData for ModPaths {
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

/// The memory of all expandos. They are stored with the files, where a measurement does not look for them.
#[derive(Default)]
struct ExpandoBytes(usize);

impl NativeData for ExpandoBytes {
    fn heap_bytes(&self) -> usize {
        self.0
    }
}

pub(super) fn register(lib: &mut Library) {
    const SET_HELP: &str = "Defines a path expando, so that `^name` at the start of a path stands for `folder`.";
    lib.function("addPathExpando(name, folder)", SET_HELP, set);
    lib.function(
        "setScriptPathExpando(name, folder, toolsOnly)",
        SET_HELP,
        |env: &mut Env<(Heap, Host)>, name: Text, folder: Text, _: Option<bool>| set(env, name, folder),
    );
    for signature in ["removePathExpando(name)", "removeScriptPathExpando(name)"] {
        lib.function(signature, "Removes the path expando `^name`.", remove);
    }
    for signature in ["isPathExpando(name)", "isScriptPathExpando(name)"] {
        lib.function(
            signature,
            "Returns whether the path expando `^name` is defined.",
            |env: &mut Env<Host>, name: Text| {
                reserve_for_paths(env, name.len())
                    .map(|_memory| env.host().files.paths.expando(&decode(&name)).is_some())
            },
        );
    }
    lib.function(
        "getPathExpandoCount()",
        "Returns the number of path expandos (`^name` prefixes) that are defined.",
        |env: &mut Env<Host>| env.host().files.paths.expandos().len() as i32,
    );
    lib.function(
        "getPathExpandoKey(index)",
        "Returns the name of the path expando at `index`, where 0 is the oldest.",
        |env: &mut Env<Host>, index: i32| nth(env, index).map(|expando| encode(&expando.name)),
    );
    lib.function(
        "getPathExpandoValue(index)",
        "Returns the folder of the path expando at `index`, where 0 is the oldest.",
        |env: &mut Env<Host>, index: i32| nth(env, index).map(|expando| encode(&expando.folder)),
    );
    lib.function(
        "collapsePath(path)",
        "Shortens a full path by replacing its start with the `^name` expando that covers most of it. If none \
         does, returns the full form of the path.",
        |env: &mut Env<Host>, path: Text| {
            let _memory = reserve_for_expanding(env, &path)?;
            Ok(encode(&collapse(env, &forward_slashes(&path))?))
        },
    );

    lib.function(
        "setModPaths(mods)",
        "Stores the list of mods, and enables `~/` paths in t2d too. File searches cover all of the game's \
         folders, whether listed or not.",
        |env: &mut Env<(Heap, Host)>, mods: Text| {
            env.host_mut().files.paths.use_mods();
            env.heap_mut().state::<ModPaths>().0 = mods;
        },
    );
    lib.function("getModPaths()", "Returns the text that was last passed to `setModPaths`.", |env: &mut Env<Heap>| {
        env.heap_mut().state::<ModPaths>().0.clone()
    });
    const NO_EFFECT_HELP: &str = "Does nothing, because file searches always cover all of the game's folders.";
    lib.function("addResPath(folder, ignoreZips)", NO_EFFECT_HELP, |_: Text, _: Option<bool>| {});
    lib.function("removeResPath(pattern)", NO_EFFECT_HELP, |_: Text| {});
}

fn set(env: &mut Env<(Heap, Host)>, name: Text, folder: Text) -> Result<()> {
    let _memory = (reserve_for_paths(env, name.len())?, reserve_for_expanding(env, &folder)?);
    let (name, folder) = (decode(&name), expand_to_full(env, &folder));
    env.meter().check_length(folder.len())?;
    env.meter().charge_memory(ENTRY_BYTES);
    change(env, &name, |paths| paths.set_expando(&name, &folder));
    Ok(())
}

fn remove(env: &mut Env<(Heap, Host)>, name: Text) -> Result<()> {
    let _memory = reserve_for_paths(env, name.len())?;
    let (name, expandos) = (decode(&name), env.host().files.paths.expandos());
    // Each later expando moves down by one.
    env.meter().spend(expandos.get_index_of(&name::fold(&name)).map_or(0, |at| expandos.len() - at) as u64)?;
    change(env, &name, |paths| paths.remove_expando(&name));
    Ok(())
}

/// Changes one expando, and keeps [`ExpandoBytes`] up to date.
fn change(env: &mut Env<(Heap, Host)>, name: &str, change: impl FnOnce(&mut Paths)) {
    let bytes = |paths: &Paths| paths.expando(name).map_or(0, |folder| ENTRY_BYTES + 2 * name.len() + folder.len());
    let paths = &mut env.host_mut().files.paths;
    let before = bytes(paths);
    change(paths);
    let after = bytes(paths);
    let ExpandoBytes(total) = env.heap_mut().state();
    *total = (*total + after).saturating_sub(before);
}

fn nth<'e>(env: &'e Env<Host>, index: i32) -> Option<&'e Expando> {
    Some(env.host().files.paths.expandos().get_index(usize::try_from(index).ok()?)?.1)
}

/// Replaces the start of a path with the expando that covers most of it.
fn collapse(env: &Env<Host>, path: &str) -> Result<String> {
    let mut best: Option<(&Expando, &str)> = None;
    for expando in env.host().files.paths.expandos().values() {
        env.meter().spend(1 + expando.folder.len().min(path.len()) as u64 / 16)?;
        let covering = name::below(path, &expando.folder).map(|rest| (expando, rest));
        best = best.into_iter().chain(covering).min_by_key(|(_, rest)| rest.len());
    }
    Ok(match best {
        Some((expando, rest)) => format!("^{}/{rest}", expando.name),
        None if is_full(path) => path.to_owned(),
        None => full(&name::join(&env.host().files.paths.current, path)),
    })
}
