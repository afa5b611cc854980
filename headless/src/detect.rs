//! Detects a game's root, how the game starts, and which engine it was written for.

use std::collections::{HashMap, HashSet};

use tscript::{Engine, FileSystem};
use tscript_analysis::{MentionKind, Project};
use tscript_engines::{Rules, own_extensions};

use crate::inventory::{Inventory, MAX_SCRIPT_BYTES, locate_script};
use crate::{EngineApi, key, split_path};

/// How many folders deep the search for a main script goes.
const ROOT_DEPTH: usize = 2;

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

/// Returns the script in `folder` that an engine would run first.
fn main_script(files: &dyn FileSystem, folder: &str) -> Option<String> {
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

/// Returns the game's real root, if it is below the folder that the user named. The root is the only folder with a main
/// script, or else the folder from which the most `exec` paths resolve.
pub(crate) fn inner_root(files: &dyn FileSystem, inventory: &Inventory) -> Option<String> {
    if main_script(files, "").is_some() {
        return None;
    }
    if let [only] = inner_games(files, inventory)[..] {
        return Some(only.to_owned());
    }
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

/// Returns the game's engine, and a description of the evidence for it.
pub(crate) fn engine(files: &dyn FileSystem, inventory: &Inventory, start: &Start) -> (Engine, String) {
    if let Some(found) = by_extension(inventory, start) {
        return found;
    }
    // A `.dso` file beside its source may be left over from another engine, so the DSO format comes first only if at
    // least half of the scripts have no source.
    let sources: HashSet<_> = inventory.files.iter().map(|file| key(file)).collect();
    let only_compiled = inventory.scripts().filter(|script| !sources.contains(&key(script))).count();
    let is_shipped = only_compiled * 2 >= inventory.scripts().count();
    let by_format = by_compiled_scripts(files, inventory);
    (by_format.clone().filter(|_| is_shipped))
        .or_else(|| by_natives(&inventory.project))
        .or(by_format)
        .unwrap_or_else(|| (Engine::default(), "nothing points to another".into()))
}

/// Returns the engine whose own script extension is used by the main script or by most scripts.
fn by_extension(inventory: &Inventory, start: &Start) -> Option<(Engine, String)> {
    Engine::all().find_map(|engine| {
        let ending = format!(".{}", Rules::of(engine).scripts.own_extension?);
        let is_own = |path: &str| key(path).contains(&ending);
        let is_majority = inventory.scripts().filter(|script| is_own(script)).count() * 2 > inventory.scripts().count();
        let fits = is_majority || matches!(start, Start::Script(main) if is_own(main));
        fits.then(|| (engine, format!("its scripts are {ending} files")))
    })
}

/// Returns the engine that provides the most of the functions and classes that the scripts use.
fn by_natives(project: &Project) -> Option<(Engine, String)> {
    let (mut functions, mut classes) = (HashSet::new(), HashSet::new());
    for (_, mention) in project.mentions() {
        match mention.kind {
            MentionKind::Call => functions.insert(mention.name.as_str()),
            MentionKind::Object | MentionKind::Datablock => classes.insert(mention.name.as_str()),
            MentionKind::MethodCall => false,
        };
    }
    functions.retain(|name| !project.defines(name));
    let detection = |engine| Rules::of(engine).game.detection;
    for engine in Engine::all() {
        if let Some(own) = detection(engine).class_prefix
            && classes.iter().any(|class| key(class).starts_with(own.prefix))
        {
            return Some((engine, format!("it uses the classes of {}", own.product)));
        }
    }
    let score = |engine| {
        let api = EngineApi::of_engine(engine);
        let functions = functions.iter().filter(|name| api.function(name).is_some());
        let classes = classes.iter().filter(|name| api.has_class(name));
        functions.count() + CLASS_WEIGHT * classes.count()
    };
    let is_used = |function: &&str| functions.iter().any(|name| name.eq_ignore_ascii_case(function));
    let ranked = Engine::all().filter(|engine| detection(*engine).rank_by_natives.is_some());
    let (ruled_out, candidates): (Vec<_>, Vec<_>) =
        ranked.partition(|engine| detection(*engine).ruled_out_by.iter().any(is_used));
    let scores: Vec<_> = candidates.into_iter().map(|engine| (score(engine), engine)).collect();
    // `max_by_key` returns the last of equal elements, but the first engine must win a tie.
    let &(best, engine) =
        scores.iter().rev().max_by_key(|(score, engine)| (*score, detection(*engine).rank_by_natives))?;
    let is_conclusive = !ruled_out.is_empty() || scores.iter().any(|(score, _)| *score < best);
    is_conclusive.then(|| (engine, "its engine has the most of the natives that the scripts use".into()))
}

/// The score of a class, where a function scores 1. A class is stronger evidence, because later releases of each engine
/// gained many functions.
const CLASS_WEIGHT: usize = 4;

fn by_compiled_scripts(files: &dyn FileSystem, inventory: &Inventory) -> Option<(Engine, String)> {
    let file = inventory.files.iter().find(|file| key(file).ends_with(".dso"))?;
    let bytes = files.read(file, MAX_SCRIPT_BYTES).ok()?;
    Some((Engine::of_dso(&bytes)?, format!("that is the format of `{file}`")))
}
