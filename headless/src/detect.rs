//! Detects a game's root, and how the game starts.

use std::collections::{HashMap, HashSet};

use tscript::FileSystem;
use tscript_engines::own_extensions;
use tscript_files::name::join;

use crate::inventory::{Inventory, locate_script};
use crate::{key, split_path};

/// How many folders deep the search for a main script goes.
const ROOT_DEPTH: usize = 2;
const ADD_ON_SCRIPTS: [&str; 2] = ["server.cs", "client.cs"];

/// How a game starts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Start {
    /// The game has a main script, at this path.
    Script(String),
    /// The game is a project whose main script ships with the engine, so its modules are loaded.
    Modules,
    /// The game is a mod or an add-on without its base game, so every script is run.
    AllScripts,
}

impl Start {
    pub(crate) fn of(files: &dyn FileSystem, inventory: &Inventory) -> Self {
        let has_modules = inventory.files.iter().any(|file| is_module(file));
        match main_script(files, "") {
            Some(main) => Self::Script(main),
            None if has_modules => Self::Modules,
            None => Self::AllScripts,
        }
    }
}

pub(crate) fn is_module(path: &str) -> bool {
    let path = key(path);
    path.ends_with("module.taml") || path.ends_with(".module")
}

/// Returns whether a script is where the game that an add-on is made for would start it.
pub(crate) fn starts_add_on(path: &str) -> bool {
    ADD_ON_SCRIPTS.contains(&key(split_path(path).1).as_str())
}

fn is_add_on(files: &dyn FileSystem, folder: &str) -> bool {
    let has_script = |name: &&str| locate_script(files, &join(folder, name)).is_some();
    files.locate(&join(folder, "description.txt")).is_some() && ADD_ON_SCRIPTS.iter().any(has_script)
}

/// Returns the script in `folder` that an engine would run first. A `main.cs` in an add-on is only one of its helpers.
pub(crate) fn main_script(files: &dyn FileSystem, folder: &str) -> Option<String> {
    let mut outer = std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| split_path(folder).0));
    if outer.any(|folder| is_add_on(files, folder)) {
        return None;
    }
    let plain = own_extensions().chain(["cs"]).map(|extension| format!("main.{extension}"));
    // The `.in` files are templates, which a build copies to the plain name.
    let templates = plain.clone().map(|name| name + ".in");
    let mut names = plain.chain([crate::search_path::MAIN_SCRIPT.to_owned()]).chain(templates);
    names.find_map(|name| locate_script(files, &crate::join_path(folder, &name)?))
}

/// Returns the folders within [`ROOT_DEPTH`] of the root that hold scripts.
fn upper_folders(inventory: &Inventory) -> Vec<&str> {
    let mut folders = Vec::new();
    for script in inventory.scripts() {
        let ends = script.match_indices('/').take(ROOT_DEPTH);
        folders.extend(ends.map(|(end, _)| &script[..end]));
    }
    folders.sort_unstable();
    folders.dedup();
    folders
}

/// Returns the folders nearest to the root that have a main script and are not modules.
pub(crate) fn inner_games<'s>(files: &dyn FileSystem, inventory: &'s Inventory) -> Vec<&'s str> {
    let modules = inventory.files.iter().filter(|file| is_module(file));
    let modules: HashSet<_> = modules.map(|file| split_path(file).0).collect();
    let mut games = upper_folders(inventory);
    games.retain(|folder| !modules.contains(folder) && main_script(files, folder).is_some());
    let depth = |folder: &&str| folder.matches('/').count();
    let nearest = games.iter().map(depth).min();
    games.retain(|folder| Some(depth(folder)) == nearest);
    games
}

/// Returns the folder from which the most `exec` paths resolve, unless that is the root.
pub(crate) fn root_of_execs(inventory: &Inventory) -> Option<String> {
    let scripts: HashSet<_> = inventory.scripts().map(key).collect();
    let targets: HashSet<_> = inventory.execs().map(|(_, _, path)| key(&path)).collect();
    let (found, lost): (HashSet<_>, HashSet<_>) =
        targets.iter().map(String::as_str).partition(|t| scripts.contains(*t));
    let mut resolved: HashMap<&str, usize> = HashMap::new();
    for script in &scripts {
        for (end, _) in script.match_indices('/').take(ROOT_DEPTH) {
            *resolved.entry(&script[..end]).or_default() += usize::from(lost.contains(&script[end + 1..]));
        }
    }
    let found_from = |folder: &str| resolved.get(key(folder).as_str()).copied().unwrap_or(0);
    let best = upper_folders(inventory).into_iter().rev().max_by_key(|f| found_from(f))?;
    (found_from(best) > found.len()).then(|| best.to_owned())
}
