//! Picks the warnings of a boot that mean that data is lost.

use std::collections::{HashMap, HashSet};

use tscript::DiagnosticKind;
use tscript_analysis::{File, MentionKind, display_path};

use super::classes::Role;
use super::gaps::{Warning, declarations};
use super::records::Declared;
use super::{ExportError, is_level_file};
use crate::emulator::Emulator;
use crate::journal::Journal;
use crate::key;

/// Fails if the boot ran the file of a level that does not compile.
pub(super) fn check_levels_compiled(journal: &Journal) -> Result<(), ExportError> {
    let mut raised = journal.located_warnings();
    match raised.find(|(kind, _, site)| *kind == DiagnosticKind::Syntax && is_level_file(&site.file)) {
        Some((_, message, site)) => {
            let place = format!("{}:{}", display_path(&site.file), site.line);
            Err(ExportError::NoLevel(format!("the boot's level does not compile: {place}: {message}")))
        }
        None => Ok(()),
    }
}

/// Warns of each script that did not compile, of each file that the level asked for in vain, and of each declaration
/// of a datablock or a control that went wrong.
pub(super) fn warnings(emulator: &Emulator, journal: &Journal, level_file: Option<&str>) -> Vec<Warning> {
    let (project, mut data_lines) = (&emulator.game.inventory.project, HashMap::new());
    let warnings = journal.located_warnings().filter_map(|(kind, message, site)| {
        let script = project.file(&site.file);
        let lack = match kind {
            DiagnosticKind::Syntax if script.is_some() || is_level_file(&site.file) => "what this script declares",
            DiagnosticKind::MissingFile if level_file.map(key) == Some(key(&site.file)) => "a part of the level",
            DiagnosticKind::Object | DiagnosticKind::MissingObject | DiagnosticKind::UnknownClass => {
                let script = script?;
                let lines = data_lines.entry(script.path()).or_insert_with(|| lines_of_data(emulator, script));
                lines.contains(&site.line).then_some("what this line declares")?
            }
            _ => return None,
        };
        let place = Declared::new(&site.file, site.line);
        Some(Warning::at(Some(place), format!("the export may lack {lack}: {message}")))
    });
    warnings.collect()
}

/// Returns the lines on which a script starts to declare a datablock, or a control outside every function.
fn lines_of_data(emulator: &Emulator, script: &File) -> HashSet<u32> {
    let data = declarations(script).filter(|(mention, is_top_level)| {
        mention.kind == MentionKind::Datablock
            || *is_top_level && Role::of_class(emulator, &mention.name) == Role::Control
    });
    data.map(|(mention, _)| script.line(mention.span)).collect()
}
