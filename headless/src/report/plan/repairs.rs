//! The steps that come before any building: getting a whole boot, and a report of the right scripts.

use std::collections::HashSet;

use indexmap::IndexMap;
use tscript_analysis::plural;

use super::{Step, StepKind};
use crate::blame::{Blame, Suspect};
use crate::key;
use crate::purpose::words;
use crate::report::subsystem::{Subsystem, editor_part};
use crate::report::{Ending, Findings};

/// The words that end the name of a script which a game writes for itself, and so does without at first.
const SETTINGS_WORDS: [&str; 6] = ["prefs", "preferences", "config", "settings", "banlist", "keybindings"];

pub(in crate::report) fn blame(blame: &Blame) -> Step {
    let reasons = blame.suspects.iter().map(|suspect| {
        let site = suspect.site.as_ref().map(|site| format!(" at {site}")).unwrap_or_default();
        let Suspect { native, result, instead, .. } = suspect;
        format!("The stand-in for {native} returned \"{result}\"{site}, and the shim returns {instead}.")
    });
    let effect = blame.suspects.first().map(|suspect| format!("With the shim, {}.", suspect.effect));
    let reason = reasons.chain(effect).collect::<Vec<_>>().join(" ");
    let step = Step::new(StepKind::Blame, "Unblock the boot with a shim", reason);
    step.naming(blame.suspects.iter().map(|suspect| &suspect.native))
}

pub(super) fn error(report: &Findings) -> Option<Step> {
    let error = report.warnings.iter().rfind(|warning| warning.ends_boot && report.ending == Ending::Error)?;
    let reason = format!("The boot ended early, so the game may need more than this report shows: {}", error.message);
    let reason = reason.trim_end_matches('.').to_owned() + ".";
    Some(Step::new(StepKind::Error, "Get the boot past its error", reason).naming(error.site.iter()))
}

pub(super) fn choose_game(report: &Findings) -> Option<Step> {
    let games = Some(&report.game.inner_games).filter(|games| !games.is_empty())?;
    let reason = "This folder has no main script, but folders inside it do.";
    Some(Step::new(StepKind::ChooseGame, "Port one of the games inside", reason).naming(games.iter()))
}

pub(super) fn syntax(report: &Findings) -> Option<Step> {
    let first = report.syntax_errors.first()?;
    let mut scripts = HashSet::new();
    let errors: Vec<_> = report.syntax_errors.iter().filter(|error| scripts.insert(&error.site.file)).collect();
    let ran = match errors.iter().filter(|error| error.needed).count() {
        0 => "no script".into(),
        count => plural(count, "script"),
    };
    let title = format!("Fix the syntax of {}", plural(errors.len(), "script"));
    let reason =
        format!("The boot runs {ran} with an error. The first error: {}.", first.message.trim_end_matches('.'));
    Some(Step::new(StepKind::Syntax, title, reason).naming(errors.iter().map(|error| &error.site)))
}

pub(super) fn missing_files(report: &Findings) -> Option<Step> {
    let is_settings = |path: &str| {
        let stem = key(crate::split_path(path).1.split('.').next().unwrap_or_default());
        words(&stem).last().is_some_and(|word| SETTINGS_WORDS.iter().any(|own| word.ends_with(own)))
    };
    let missing = report.files.missing.iter().filter(|bad| bad.needed && !is_settings(&bad.path));
    let count = Some(missing.clone().count()).filter(|count| *count > 0)?;
    let reason = match report.game.start {
        "all-scripts" => "A mod takes files from its base game. Port that game, and add this one with --mod.",
        _ => "Restore what the boot asks for, or stop asking if the game runs without it.",
    };
    let step = Step::new(StepKind::MissingFiles, format!("Find {}", plural(count, "missing file")), reason);
    Some(step.naming(missing.map(|bad| &bad.path)))
}

/// Suggests globs for the editors' scripts, if the natives that only they need are more than a trifle.
pub(super) fn exclude(report: &Findings) -> Option<Step> {
    let editors = report.subsystems.iter().find(|group| group.name == Subsystem::Editor);
    let editors = editors.filter(|group| group.tally.left() * 50 > report.progress.total)?;
    let mut seen = HashSet::new();
    let scripts = report.files.run.iter().chain(&report.files.never_reached).filter(|path| seen.insert(*path));
    let (mut parts, mut other_names) = (IndexMap::<_, usize>::new(), HashSet::new());
    for script in scripts {
        match editor_part(script) {
            Some(part) => *parts.entry(part).or_default() += 1,
            None => other_names.extend(script.split('/').map(key)),
        }
    }
    // Any other character would need quotes, and shells differ in those.
    parts.retain(|part, _| part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._/ -".contains(&byte)));
    parts.sort_by(|_, first, _, second| second.cmp(first));
    parts.truncate(super::MAX_NAMES);
    let most = parts.first().map_or(0, |(_, count)| *count);
    parts.retain(|_, count| *count * 10 >= most);
    let count = Some(parts.values().sum()).filter(|count| *count > 0)?;
    let options = parts.keys().map(|part| {
        let root = if other_names.contains(&key(part)) || part.starts_with('-') { "./" } else { "" };
        let quote = if part.contains(' ') { "\"" } else { "" };
        format!("--exclude {quote}{root}{part}{quote}")
    });
    let (natives, total) = (editors.tally.total, report.progress.total);
    let reason = format!("They take {}, and {natives} of the {total} natives.", plural(count, "script"));
    Some(Step::new(StepKind::Exclude, "Leave out the editors", reason).naming(options))
}
