//! Finds which script runs which, by matching the files that a boot ran to the `exec` calls in the scripts.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use tscript_analysis::File;
use tscript_grammar::{TokenKind, lossy_text, tokens};

use super::Exclusions;
use crate::emulator::usage::Site;
use crate::game::OpenedGame;
use crate::inventory::{locate_script, without_dso};
use crate::purpose::words;
use crate::record_budget::MAX_ENTRIES;
use crate::{join_path, key, split_path};

/// The most calls with a computed path that each script which ran is compared with.
const MAX_PATTERNS: usize = 1000;
/// The words in the names of the functions that run scripts or look for them, such as `queueExec` and `findFirstFile`.
const LOADING_WORDS: [&str; 3] = ["exec", "load", "first"];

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

/// A call that runs or finds scripts by a path that is no constant, and the keys of the constant parts of that path.
struct Pattern {
    site: Site,
    parts: Vec<String>,
    /// Whether the call is of `exec` itself. For any other call, the last part must be the script's name.
    is_exec: bool,
}

impl Pattern {
    /// Returns how many bytes of a path the pattern explains, if all its parts occur there in order.
    fn fit(&self, path: &str) -> Option<usize> {
        let rest = self.parts.iter().try_fold(path, |rest, part| Some(rest.split_once(part)?.1))?;
        let is_whole = rest.is_empty() || rest.starts_with('.') && !rest.contains('/');
        (self.is_exec || is_whole).then(|| self.parts.iter().map(String::len).sum())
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
        let script = listed.or_else(|| locate_script(&*game.files, &path))?;
        let site = Some(Site::new(caller, line));
        exclusions.includes(&script).then_some(Some(Exec { script, site, ran: false, literal: true }))
    });
    calls.take(MAX_ENTRIES).collect()
}

fn patterns(file: &File) -> Vec<Pattern> {
    let summary = file.summary();
    let resolved = summary.execs.iter().filter(|exec| exec.path.resolve(file.path()).is_some());
    let resolved: HashSet<_> = resolved.map(|exec| std::ptr::from_ref(summary.call_of(exec))).collect();
    let is_loading = |word: &str| LOADING_WORDS.iter().any(|own| own.eq_ignore_ascii_case(word));
    let calls = summary.mentions.iter().filter(|call| !call.kind.is_class() && words(&call.name).any(is_loading));
    let patterns = calls.filter(|call| !resolved.contains(&std::ptr::from_ref(*call))).filter_map(|call| {
        let parts = constant_parts(file.path(), file.arguments(call).next()?.as_bytes());
        let is_exec = call.name.eq_ignore_ascii_case("exec");
        // An extension or a slash alone fits any script, and a bare word need not be a path.
        let has_stem = |part: &String| part.split('.').next().is_some_and(|stem| stem.len() > 1);
        let is_telling = parts.iter().any(|part| has_stem(part) && (is_exec || part.contains(['/', '.'])));
        is_telling.then(|| Pattern { site: Site::new(file.path(), file.line(call.span)), parts, is_exec })
    });
    patterns.collect()
}

/// Returns the keys of the strings in the code of a path, split at wildcards.
fn constant_parts(script: &str, code: &[u8]) -> Vec<String> {
    let mut parts = Vec::new();
    for token in tokens(code).filter(|token| token.kind == TokenKind::Text) {
        let text = lossy_text(token.text(code));
        let text = text.trim_matches(['"', '\'']);
        let path = match text.split_once('/') {
            Some(("." | "..", _)) => join_path(split_path(script).0, text).unwrap_or_default(),
            Some((start, rest)) if start == "~" || start.starts_with('^') => rest.to_owned(),
            _ => text.to_owned(),
        };
        parts.extend(without_dso(&path).split('*').filter(|part| !part.is_empty()).map(key));
    }
    parts
}
