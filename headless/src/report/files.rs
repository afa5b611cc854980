//! Which files a boot ran, which it never reached, and which paths lead nowhere.

use indexmap::IndexMap;
use serde::Serialize;
use tscript::{DiagnosticKind, FileSystem};

use crate::engine::usage::Site;
use crate::game::Opened;
use crate::journal::Journal;
use crate::key;
use crate::survey::locate_script;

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
    /// The spelling on disk, of a path that is only in the wrong case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) actual: Option<String>,
    /// Whether the boot asked for it. Otherwise only other code does.
    pub(super) needed: bool,
    pub(super) sites: Vec<Site>,
}

impl Files {
    pub(super) fn of(game: &Opened, journal: &Journal) -> Self {
        let files = &*game.files;
        let mut bad: IndexMap<(bool, String), BadPath> = IndexMap::new();
        let mut add = |path: &str, actual: Option<String>, needed, site: Option<Site>| {
            let entry = bad.entry((actual.is_some(), key(path))).or_insert(BadPath {
                path: path.to_owned(),
                actual,
                needed,
                sites: Vec::new(),
            });
            let site = site.filter(|site| !entry.sites.contains(site));
            entry.sites.extend(site);
        };
        for ((_, site), (warning, _)) in &journal.warnings {
            match (warning.kind(), warning.subject()) {
                (DiagnosticKind::MissingFile, Some(path)) => add(path, None, true, site.clone()),
                (DiagnosticKind::WrongCase, Some(path)) => {
                    if let Some(actual) = locate_script(files, path).or(files.locate(path)) {
                        add(path, Some(actual), true, site.clone());
                    }
                }
                _ => {}
            }
        }
        for (script, line, path) in game.survey.execs() {
            let actual = locate_script(files, &path);
            if !actual.as_ref().is_some_and(|actual| actual.starts_with(&path)) {
                add(&path, actual, false, Some(Site::new(script, line)));
            }
        }
        let (wrong_case, missing) = bad.into_values().partition(|bad| bad.actual.is_some());
        let scripts = game.survey.scripts.iter().map(|script| &script.path);
        Self {
            run: journal.runs.clone(),
            never_reached: scripts.filter(|path| !journal.has_run(path)).cloned().collect(),
            missing,
            wrong_case,
        }
    }
}
