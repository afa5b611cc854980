//! Lists the syntax errors of a game's scripts, whether or not the boot ran them.

use std::collections::HashSet;

use serde::Serialize;
use tscript::DiagnosticKind;

use super::Exclusions;
use crate::emulator::usage::Site;
use crate::inventory::Inventory;
use crate::journal::Journal;
use crate::record_budget::{MAX_TEXT_CHARS, shortened};

/// The most errors that are listed of one script, and in all. `tscript check` lists every one.
const MAX_PER_SCRIPT: usize = 5;
const MAX_ERRORS: usize = 1000;

#[derive(Debug, Serialize)]
pub(super) struct SyntaxError {
    pub(super) message: String,
    pub(super) site: Site,
    /// Whether the boot ran the script.
    pub(super) needed: bool,
}

/// Lists the errors, first those of the scripts that ran. The boot's own errors are included, because the analysis
/// accepts the syntax of any engine.
pub(super) fn list(inventory: &Inventory, journal: &Journal, exclusions: &Exclusions) -> Vec<SyntaxError> {
    let raised = journal.warnings.iter().filter(|(_, raised)| raised.kind == DiagnosticKind::Syntax);
    let raised = raised.filter_map(|((message, site), _)| Some((message, site.clone()?)));
    let raised = raised.filter(|(_, site)| inventory.project.file(&site.file).is_some());
    let found = exclusions.scripts(inventory).flat_map(|file| {
        let errors = file.errors().iter().take(MAX_PER_SCRIPT);
        errors.map(|error| (&error.message, Site::new(file.path(), file.line(error.span))))
    });
    let mut seen = HashSet::new();
    let errors = raised.chain(found).filter(|(_, site)| exclusions.includes(&site.file) && seen.insert(site.clone()));
    let errors = errors.take(MAX_ERRORS).map(|(message, site)| SyntaxError {
        message: shortened(message, MAX_TEXT_CHARS),
        needed: journal.has_run(&site.file),
        site,
    });
    let mut errors: Vec<_> = errors.collect();
    errors.sort_by_key(|error| !error.needed);
    errors
}
