//! Works out where a game's root is, how it starts and which engine it was written for.

use std::collections::HashSet;

use tscript::{Dialect, FileSystem, SymbolKind};

use crate::survey::{MAX_SCRIPT_BYTES, Survey, locate_script};
use crate::{EngineApi, key, split_path};

/// What engines run first. The `.in` files are templates, which a build copies to the plain name.
const MAIN_SCRIPTS: [&str; 5] =
    ["main.tscript", "main.cs", crate::search_path::MAIN_SCRIPT, "main.tscript.in", "main.cs.in"];

/// How many folders below the one given a main script is looked for.
const ROOT_DEPTH: usize = 2;

/// How a game starts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Start {
    Script(String),
    /// A project whose main script came with the engine: its modules are loaded.
    Modules,
    /// A mod or add-on without its game: every script is run.
    AllScripts,
}

impl Start {
    pub(crate) fn of(files: &dyn FileSystem, survey: &Survey) -> Self {
        let has_modules = survey.files.iter().any(|file| is_module(file));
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

fn main_script(files: &dyn FileSystem, folder: &str) -> Option<String> {
    let path = |name| crate::join_path(folder, name);
    MAIN_SCRIPTS.iter().find_map(|name| locate_script(files, &path(name)?))
}

/// The folders near the root that hold scripts.
fn upper_folders(survey: &Survey) -> Vec<&str> {
    let mut folders = Vec::new();
    for script in &survey.scripts {
        let ends = script.path.match_indices('/').take(ROOT_DEPTH);
        folders.extend(ends.map(|(end, _)| &script.path[..end]));
    }
    folders.sort_unstable();
    folders.dedup();
    folders
}

/// The folders nearest to the root that have a main script which is not a module's.
pub(crate) fn inner_games<'s>(files: &dyn FileSystem, survey: &'s Survey) -> Vec<&'s str> {
    let modules = survey.files.iter().filter(|file| is_module(file));
    let modules: HashSet<_> = modules.map(|file| split_path(file).0).collect();
    let mut games = upper_folders(survey);
    games.retain(|folder| !modules.contains(folder) && main_script(files, folder).is_some());
    let depth = |folder: &&str| folder.matches('/').count();
    let nearest = games.iter().map(depth).min();
    games.retain(|folder| Some(depth(folder)) == nearest);
    games
}

/// The folder that is the game's real root, where that is below the one given: the only one with
/// a main script, or else the one from which most of the paths given to `exec` lead to a file.
pub(crate) fn inner_root(files: &dyn FileSystem, survey: &Survey) -> Option<String> {
    if main_script(files, "").is_some() {
        return None;
    }
    if let [only] = inner_games(files, survey)[..] {
        return Some(only.to_owned());
    }
    let scripts: HashSet<_> = survey.scripts.iter().map(|s| key(&s.path)).collect();
    let targets: HashSet<_> = survey.execs().map(|(_, _, path)| key(&path)).collect();
    let (found, lost): (Vec<_>, Vec<_>) = targets.iter().partition(|t| scripts.contains(*t));
    let found_from = |folder: &str| {
        let folder = key(folder);
        let is_there = |target: &&&String| scripts.contains(&format!("{folder}/{target}"));
        lost.iter().filter(is_there).count()
    };
    let best = upper_folders(survey).into_iter().rev().max_by_key(|f| found_from(f))?;
    (found_from(best) > found.len()).then(|| best.to_owned())
}

/// The dialect, and the evidence for it in words.
pub(crate) fn dialect(files: &dyn FileSystem, survey: &Survey, start: &Start) -> (Dialect, String) {
    let is_tscript = |path: &str| key(path).contains(".tscript");
    let count = survey.scripts.iter().filter(|s| is_tscript(&s.path)).count();
    if matches!(start, Start::Script(main) if is_tscript(main)) || count * 2 > survey.scripts.len() {
        return (Dialect::T3d4, "its scripts are .tscript files".into());
    }
    // Compiled copies beside their sources may be left over from another engine.
    let sources: HashSet<_> = survey.files.iter().map(|file| key(file)).collect();
    let is_shipped = survey.scripts.iter().filter(|script| !sources.contains(&key(&script.path))).count() * 2
        >= survey.scripts.len();
    let by_format = by_compiled_scripts(files, survey);
    (by_format.clone().filter(|_| is_shipped))
        .or_else(|| by_natives(survey))
        .or(by_format)
        .unwrap_or_else(|| (Dialect::default(), "nothing points to another".into()))
}

/// The engine that has the most of the functions and classes which the scripts use.
fn by_natives(survey: &Survey) -> Option<(Dialect, String)> {
    let (mut functions, mut classes) = (HashSet::new(), HashSet::new());
    for (_, symbol) in survey.symbols() {
        match symbol.kind() {
            SymbolKind::Call => functions.insert(symbol.name()),
            SymbolKind::Object | SymbolKind::Datablock => classes.insert(symbol.name()),
            _ => false,
        };
    }
    functions.retain(|name| !survey.defines(name));
    if classes.iter().any(|class| key(class).starts_with("t2d")) {
        return Some((Dialect::T2d, "it uses the classes of Torque Game Builder".into()));
    }
    // The engines between TGE and Torque3D have most natives of the later one, but the objects of
    // the earlier. They still have this function.
    let is_before_torque3d = functions.iter().any(|name| name.eq_ignore_ascii_case("setModPaths"));
    // Torque3D 4 is nearly a superset of 3, and is told by its files' extension. Of equals, the
    // last wins.
    let scores = [Dialect::T2d, Dialect::Tge, Dialect::T3d3].map(|dialect| {
        let api = EngineApi::of(dialect);
        let functions = functions.iter().filter(|name| api.function(name).is_some());
        let classes = classes.iter().filter(|name| api.has_class(name));
        // A class is the stronger evidence: later releases of each engine gained many functions.
        (functions.count() + CLASS_WEIGHT * classes.count(), dialect)
    });
    let candidates = scores.into_iter().filter(|(_, dialect)| !is_before_torque3d || *dialect != Dialect::T3d3);
    let (best, dialect) = candidates.max_by_key(|(score, _)| *score)?;
    let evidence = "its engine has the most of the natives that the scripts use";
    let is_telling = is_before_torque3d || scores.iter().any(|(score, _)| *score < best);
    is_telling.then(|| (dialect, evidence.into()))
}

const CLASS_WEIGHT: usize = 4;

fn by_compiled_scripts(files: &dyn FileSystem, survey: &Survey) -> Option<(Dialect, String)> {
    let file = survey.files.iter().find(|file| key(file).ends_with(".dso"))?;
    let bytes = files.read(file, MAX_SCRIPT_BYTES).ok()?;
    Some((Dialect::of_dso(&bytes)?, format!("that is the format of `{file}`")))
}
