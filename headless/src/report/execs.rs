//! Finds which script runs which, by matching the files that a boot ran to the `exec` calls in the scripts.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use tscript_analysis::{File, MentionKind};
use tscript_grammar::{TokenKind, lossy_text, tokens};

use super::Exclusions;
use crate::emulator::usage::Site;
use crate::game::OpenedGame;
use crate::key;
use crate::record_budget::MAX_ENTRIES;

/// The most calls with a computed path that each script which ran is compared with.
const MAX_PATTERNS: usize = 500;

/// A call of `exec`, and the script that it runs.
#[derive(Debug, Serialize)]
pub(super) struct Exec {
    pub(super) script: String,
    /// The call, or `None` if the engine ran the script, or if no call could be matched to it.
    pub(super) site: Option<Site>,
    /// Whether this is the call by which the boot first ran the script.
    pub(super) ran: bool,
    /// Whether the path is a constant. Otherwise the site is inferred from the constant parts of the path.
    pub(super) literal: bool,
}

/// A call of `exec` whose path is computed, and the keys of the strings in its expression.
struct Pattern {
    site: Site,
    parts: Vec<String>,
}

impl Pattern {
    /// Returns how many bytes of a path the pattern explains, if all its parts occur there in order.
    fn fit(&self, path: &str) -> Option<usize> {
        self.parts.iter().try_fold(path, |rest, part| Some(rest.split_once(part)?.1))?;
        Some(self.parts.iter().map(String::len).sum())
    }
}

/// Lists the first run of each of the scripts in `runs`, in order, and then the other calls with a constant path.
pub(super) fn list(game: &OpenedGame, runs: &[String], exclusions: &Exclusions) -> Vec<Exec> {
    let mut order = HashMap::new();
    let first_runs: Vec<_> = runs.iter().filter(|path| is_first(&mut order, path)).collect();
    let mut literals = literals(game, exclusions);
    let mut by_script: HashMap<_, Vec<_>> = HashMap::new();
    for (index, exec) in literals.iter().flatten().enumerate() {
        by_script.entry(key(&exec.script)).or_default().push(index);
    }
    let scripts = first_runs.iter().filter_map(|path| game.inventory.project.file(path));
    let patterns: Vec<_> = scripts.flat_map(patterns).take(MAX_PATTERNS).collect();

    let mut execs = Vec::new();
    for (position, script) in first_runs.into_iter().enumerate() {
        let path = key(script);
        // Of the scripts that have run, the latest is the likeliest to be running still.
        let rank = |site: &Site| order.get(&key(&site.file)).copied().filter(|earlier| *earlier < position);
        let calls = by_script.get(&path).into_iter().flatten().rev();
        let calls = calls.filter_map(|&index| Some((rank(literals[index].as_ref()?.site.as_ref()?)?, index)));
        let literal = calls.max_by_key(|(rank, _)| *rank).and_then(|(_, index)| literals[index].take());
        let computed = || {
            let fits = patterns.iter().filter_map(|own| Some(((own.fit(&path)?, rank(&own.site)?), &own.site)));
            let site = fits.max_by_key(|(score, _)| *score).map(|(_, site)| site.clone());
            Exec { script: script.clone(), site, ran: true, literal: false }
        };
        execs.push(literal.map_or_else(computed, |exec| Exec { ran: true, ..exec }));
    }
    execs.extend(literals.into_iter().flatten());
    execs
}

fn is_first(order: &mut HashMap<String, usize>, path: &str) -> bool {
    let position = order.len();
    *order.entry(key(path)).or_insert(position) == position
}

/// Returns the calls with a constant path that leads to a script.
fn literals(game: &OpenedGame, exclusions: &Exclusions) -> Vec<Option<Exec>> {
    let covered: HashSet<_> = exclusions.scripts(&game.inventory).map(File::path).collect();
    let spellings: HashMap<_, _> = game.inventory.scripts().map(|path| (key(path), path)).collect();
    let calls = game.inventory.execs().filter(|(caller, ..)| covered.contains(caller));
    let calls = calls.filter_map(|(caller, line, path)| {
        let listed = spellings.get(&key(&path)).map(|path| (*path).to_owned());
        let script = listed.or_else(|| crate::inventory::locate_script(&*game.files, &path))?;
        let site = Some(Site::new(caller, line));
        exclusions.includes(&script).then_some(Some(Exec { script, site, ran: false, literal: true }))
    });
    calls.take(MAX_ENTRIES).collect()
}

fn patterns(file: &File) -> Vec<Pattern> {
    let summary = file.summary();
    let resolved = summary.execs.iter().filter(|exec| exec.path.resolve(file.path()).is_some());
    let resolved: Vec<_> = resolved.map(|exec| summary.call_of(exec)).collect();
    let resolved: HashSet<_> = resolved.into_iter().map(std::ptr::from_ref).collect();
    let calls = summary.mentions.iter().filter(|call| call.kind == MentionKind::Call);
    let calls = calls.filter(|call| call.name.eq_ignore_ascii_case("exec"));
    let patterns = calls.filter(|call| !resolved.contains(&std::ptr::from_ref(*call))).filter_map(|call| {
        let code = file.arguments(call).next()?.into_bytes();
        let strings = tokens(&code).filter(|token| token.kind == TokenKind::Text);
        let parts = strings.map(|token| own_part(&key(lossy_text(token.text(&code)).trim_matches(['"', '\'']))));
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        // An extension or a slash alone fits any script.
        let is_telling = parts.iter().any(|part| part.split('.').next().is_some_and(|stem| stem.len() > 1));
        is_telling.then(|| Pattern { site: Site::new(file.path(), file.line(call.span)), parts })
    });
    patterns.collect()
}

/// Drops the start of a path, such as `./`, `~/` or `^module/`, that stands for some folder.
fn own_part(path: &str) -> String {
    match path.split_once('/') {
        Some((start, rest)) if matches!(start, "." | ".." | "~") || start.starts_with('^') => rest.to_owned(),
        _ => path.to_owned(),
    }
}
