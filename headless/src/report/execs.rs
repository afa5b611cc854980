//! Lists which script runs which: what the boot did, and what the other `exec` calls with a constant path would do.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;
use tscript_analysis::File;

use super::Exclusions;
use crate::emulator::usage::Site;
use crate::game::OpenedGame;
use crate::inventory::locate_script;
use crate::journal::Journal;
use crate::key;
use crate::record_budget::MAX_ENTRIES;

/// A call, and the script that it runs.
#[derive(Debug, Serialize)]
pub(super) struct Exec {
    pub(super) script: String,
    /// The call, or `None` if no script that the report covers made it.
    pub(super) site: Option<Site>,
    /// Whether this is the call by which the boot first ran the script.
    pub(super) ran: bool,
    /// Whether the call is an `exec` with a constant path.
    literal: bool,
}

/// Lists the first run of each script, in order, and then the other calls with a constant path.
pub(super) fn list(game: &OpenedGame, journal: &Journal, exclusions: &Exclusions) -> Vec<Exec> {
    let mut literals: IndexMap<_, _> =
        literals(game, exclusions).map(|exec| ((key(&exec.script), exec.site.clone()), Some(exec))).collect();
    let (mut execs, mut seen) = (Vec::new(), HashSet::new());
    for (script, site) in journal.runs.iter().filter(|(path, _)| exclusions.includes(path) && seen.insert(key(path))) {
        let site = site.clone().filter(|site| exclusions.includes(&site.file));
        let literal = literals.get_mut(&(key(script), site.clone())).and_then(Option::take).is_some();
        execs.push(Exec { script: script.clone(), site, ran: true, literal });
    }
    execs.extend(literals.into_values().flatten());
    execs
}

/// Returns the calls with a constant path that leads to a script.
fn literals(game: &OpenedGame, exclusions: &Exclusions) -> impl Iterator<Item = Exec> {
    let covered: HashSet<_> = exclusions.scripts(&game.inventory).map(File::path).collect();
    let spellings: HashMap<_, _> = game.inventory.scripts().map(|path| (key(path), path)).collect();
    let calls = game.inventory.execs().filter(move |(caller, ..)| covered.contains(caller));
    let calls = calls.filter_map(move |(caller, line, path)| {
        let listed = spellings.get(&key(&path)).map(|path| (*path).to_owned());
        let script = listed.or_else(|| locate_script(&*game.files, &path))?;
        let site = Some(Site::new(caller, line));
        exclusions.includes(&script).then_some(Exec { script, site, ran: false, literal: true })
    });
    calls.take(MAX_ENTRIES)
}
