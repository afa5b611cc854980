//! Path expandos (the folders that `^name` stands for) and the list of mods.

use tscript_files::name::{self, decode, encode};
use tscript_files::paths::{Expando, forward_slashes};
use tscript_sim::Text;

use super::paths::expand_to_full;
use super::reserve_for_paths;
use crate::Result;
use crate::library::Library;
use crate::runtime::{Env, Heap, Host};

/// The memory that an expando uses in addition to its text.
const ENTRY_BYTES: usize = 200;

/// The argument of the last `setModPaths` call. It does not restrict file searches, which cover the whole game.
#[derive(Default)]
struct ModPaths(Text);

pub(super) fn register(lib: &mut Library) {
    lib.world.budget.memory_gauges.push(|world| world.host.files.paths.expandos().values().map(heap_bytes).sum());
    const SET_HELP: &str = "Defines a path expando, so that `^name` at the start of a path stands for `folder`.";
    lib.function("addPathExpando(name, folder)", SET_HELP, set);
    lib.function(
        "setScriptPathExpando(name, folder, toolsOnly)",
        SET_HELP,
        |env: &mut Env<Host>, name: Text, folder: Text, _: Option<bool>| set(env, name, folder),
    );
    for signature in ["removePathExpando(name)", "removeScriptPathExpando(name)"] {
        lib.function(signature, "Removes the path expando `^name`.", |env: &mut Env<Host>, name: Text| {
            reserve_for_paths(env, &[&name]).map(|()| env.host_mut().files.paths.remove_expando(&decode(&name)))
        });
    }
    for signature in ["isPathExpando(name)", "isScriptPathExpando(name)"] {
        lib.function(
            signature,
            "Returns whether the path expando `^name` is defined.",
            |env: &mut Env<Host>, name: Text| {
                reserve_for_paths(env, &[&name]).map(|()| env.host().files.paths.expando(&decode(&name)).is_some())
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
        "Shortens a full path by replacing its start with the `^name` expando that covers most of it.",
        |env: &mut Env<Host>, path: Text| {
            reserve_for_paths(env, &[&path])?;
            Ok(encode(&collapse(env, &forward_slashes(&path))))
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

fn set(env: &mut Env<Host>, name: Text, folder: Text) -> Result<()> {
    reserve_for_paths(env, &[&name, &folder])?;
    let folder = expand_to_full(env, &folder);
    env.reserve(ENTRY_BYTES + folder.len())?;
    env.host_mut().files.paths.set_expando(&decode(&name), &folder);
    Ok(())
}

fn heap_bytes(expando: &Expando) -> usize {
    ENTRY_BYTES + 2 * expando.name.len() + expando.folder.len()
}

fn nth<'e>(env: &'e Env<Host>, index: i32) -> Option<&'e Expando> {
    Some(env.host().files.paths.expandos().get_index(usize::try_from(index).ok()?)?.1)
}

/// Replaces the start of a path with the expando that covers most of it.
fn collapse(env: &Env<Host>, path: &str) -> String {
    let expandos = env.host().files.paths.expandos().values();
    let covering = expandos.filter_map(|expando| Some((expando, name::below(path, &expando.folder)?)));
    match covering.min_by_key(|(_, rest)| rest.len()) {
        Some((expando, "")) => format!("^{}", expando.name),
        Some((expando, rest)) => format!("^{}/{rest}", expando.name),
        None => path.to_owned(),
    }
}

impl tscript_sim::NativeData for ModPaths {
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}
