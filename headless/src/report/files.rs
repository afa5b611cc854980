//! The report's file lists: the files that a boot ran, those it never reached, and the paths that are missing or in the
//! wrong case.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Serialize;
use tscript::{DiagnosticKind, FileSystem};
use tscript_analysis::{display_path, find_script};

use super::Exclusions;
use crate::emulator::usage::Site;
use crate::game::OpenedGame;
use crate::inventory::{locate_script, without_dso};
use crate::journal::Journal;
use crate::key;

#[derive(Debug, Serialize)]
pub(super) struct Files {
    pub(super) run: Vec<String>,
    pub(super) never_reached: Vec<String>,
    pub(super) missing: Vec<BadPath>,
    pub(super) wrong_case: Vec<BadPath>,
}

#[derive(Debug, Serialize)]
pub(super) struct BadPath {
    pub(super) path: String,
    /// The spelling on disk, if the path differs from it only in case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) actual: Option<String>,
    /// Whether the boot tried to open the path. Otherwise only code that did not run names it.
    pub(super) needed: bool,
    pub(super) sites: Vec<Site>,
}

impl Files {
    pub(super) fn of(game: &OpenedGame, journal: &Journal, exclusions: &Exclusions) -> Self {
        let files = &*game.files;
        let mut bad: IndexMap<(bool, String), BadPath> = IndexMap::new();
        let mut listed = HashSet::new();
        let mut add = |path: &str, actual: Option<String>, needed, site: Option<Site>| {
            if !exclusions.includes(path) || site.as_ref().is_some_and(|site| !exclusions.includes(&site.file)) {
                return;
            }
            let entry = bad.entry((actual.is_some(), key(path)));
            let index = entry.index();
            let entry = entry.or_insert(BadPath { path: path.to_owned(), actual, needed, sites: Vec::new() });
            let site = site.filter(|site| listed.insert((index, site.clone())));
            entry.sites.extend(site);
        };
        for ((_, site), raised) in &journal.warnings {
            match (raised.kind, &raised.subject) {
                (DiagnosticKind::MissingFile, Some(path)) => add(path, None, true, site.clone()),
                (DiagnosticKind::WrongCase, Some(path)) => {
                    if let Some(actual) = locate_script(files, path).or(files.locate(path)) {
                        add(path, Some(actual), true, site.clone());
                    }
                }
                _ => {}
            }
        }
        for (script, line, path) in game.inventory.execs() {
            let found = find_script(files, &path);
            if found.as_ref().is_none_or(|found| found.is_wrong_case) {
                let actual = found.map(|found| without_dso(&found.path).to_owned());
                add(&display_path(&path), actual, false, Some(Site::new(script, line)));
            }
        }
        let (wrong_case, missing) = bad.into_values().partition(|bad| bad.actual.is_some());
        let scripts = exclusions.scripts(&game.inventory).map(|file| file.path());
        Self {
            run: journal.runs.iter().map(|(path, _)| path).filter(|path| exclusions.includes(path)).cloned().collect(),
            never_reached: scripts.filter(|path| !journal.has_run(path)).map(str::to_owned).collect(),
            missing,
            wrong_case,
        }
    }
}
