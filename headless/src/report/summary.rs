//! The short summary of a boot.

use std::fmt::{self, Display, Formatter};
use tscript_analysis::plural;

use super::natives::Entry;
use super::plan::StepKind;
use super::{Ending, Findings, Report, printable, printable_lines};
use crate::emulator::usage::Kind;

/// The most names that one line shows.
const MAX_NAMES: usize = 8;

/// The most steps of the plan that the summary shows, unless more come before the first subsystem.
const MAX_STEPS: usize = 4;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let line = |(label, text): (&str, String)| format!("{label:>12}  {}", printable(&text));
        let report = &self.0;
        let lines = next_steps(report).into_iter().chain([("Done", progress(report))]).chain(facts(report));
        f.write_str(&lines.map(line).collect::<Vec<_>>().join("\n"))?;
        // The shim has lines of its own with no label, so that it can be copied.
        report.blame.iter().try_for_each(|blame| {
            let advice = line(("Shim", "put this in a file, and run again with --shim FILE".into()));
            write!(f, "\n{advice}\n\n{}\n", printable_lines(&blame.shim))
        })
    }
}

fn next_steps(report: &Findings) -> Vec<(&'static str, String)> {
    let first_build = report.plan.iter().position(|step| step.kind == StepKind::Subsystem);
    let shown = MAX_STEPS.max(first_build.map_or(0, |index| index + 1));
    let mut lines = Vec::new();
    for (index, step) in report.plan.iter().enumerate().take(shown) {
        let names: Vec<_> = step.classes.iter().take(2).chain(&step.names).map(String::as_str).collect();
        let separator = if step.kind == StepKind::Exclude { " " } else { ", " };
        let names =
            if names.is_empty() { String::new() } else { format!(": {}", names[..names.len().min(4)].join(separator)) };
        lines.push((if index == 0 { "Next" } else { "" }, format!("{}. {}{names}", index + 1, step.title)));
        lines.extend((step.kind == StepKind::Blame).then(|| ("", format!("   {}", step.reason))));
    }
    let more = report.plan.len().saturating_sub(shown);
    lines.extend((more > 0).then(|| ("", format!("and {} in the report", plural(more, "more step")))));
    lines
}

fn progress(report: &Findings) -> String {
    let all = report.progress;
    let (done, total, percent) = (all.done, plural(all.total, "native"), all.percent());
    let groups =
        report.subsystems.iter().map(|own| format!("{} {}/{}", own.name.label(), own.tally.done, own.tally.total));
    let groups = groups.collect::<Vec<_>>().join(", ");
    format!("{done} of {total} ({percent}%){}{groups}", if groups.is_empty() { "" } else { ": " })
}

/// Returns the facts of the boot as pairs of a label and a text.
pub(super) fn facts(report: &Findings) -> Vec<(&'static str, String)> {
    let (game, files) = (&report.game, &report.files);
    let start = match (&game.main, game.start) {
        (Some(main), _) => main,
        (None, "modules") => "none, so its modules were loaded",
        (None, _) => "none, so all its scripts were run, as for a mod (see --mod and --main)",
    };
    let ending = match report.ending {
        Ending::Quit => "at quit()",
        Ending::Idle => "with no event pending",
        Ending::Time => "at the time limit",
        Ending::Error => "at an error",
        Ending::Unfinished => "not yet",
    };
    let seconds = report.simulated_ms as f64 / 1000.0;
    let natives = |needed| report.natives.iter().filter(move |entry| entry.needed == needed);
    let mut unknown: Vec<_> = report.natives.iter().filter(|entry| !entry.known).collect();
    unknown.sort_by_key(|entry| std::cmp::Reverse((entry.calls, entry.mentions)));
    let warnings: u64 = report.warnings.iter().map(|warning| warning.count).sum();
    let distinct: std::collections::HashSet<_> = files.run.iter().collect();
    let objects = match (report.objects.nodes.len(), report.objects.left_out) {
        (listed, 0) => listed.to_string(),
        (listed, left_out) => format!("{}, of which the report lists {listed}", listed + left_out),
    };
    let excluded = report.excluded.iter().map(|excluded| match excluded.files {
        0 => format!("{} (matches no file)", excluded.glob),
        files => format!("{} ({})", excluded.glob, plural(files, "file")),
    });

    let mut lines = vec![
        ("Game", game.root.clone()),
        ("Dialect", format!("{}: {}", game.dialect, game.dialect_reason)),
        ("Main script", start.to_owned()),
        ("Games inside", names(game.inner_games.iter().cloned())),
        ("Stopped", format!("{ending}, after {seconds} s of simulated time")),
        ("Scripts", format!("{} run, {} never reached", distinct.len(), files.never_reached.len())),
        ("Excluded", names(excluded)),
        ("Objects", objects),
        ("Boot needs", counts(natives(true))),
        ("Mentioned", counts(natives(false))),
        ("Not stock", names(unknown.iter().map(|entry| entry.native.to_string()))),
        ("No effect", names(report.no_effect.iter().cloned())),
        ("Missing", names(files.missing.iter().map(|bad| bad.path.clone()))),
        ("Wrong case", names(files.wrong_case.iter().map(|bad| bad.path.clone()))),
        ("Warnings", warnings.to_string()),
    ];
    lines.retain(|(_, text)| !text.is_empty());
    lines
}

fn counts<'a>(entries: impl Iterator<Item = &'a Entry> + Clone) -> String {
    let kinds = [
        (Kind::Function, "function", "functions"),
        (Kind::Method, "method", "methods"),
        (Kind::Class, "class", "classes"),
    ];
    let counts = kinds.map(|(kind, one, many)| {
        let count = entries.clone().filter(|entry| entry.native.kind == kind).count();
        format!("{count} {}", if count == 1 { one } else { many })
    });
    counts.join(", ")
}

fn names(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(MAX_NAMES);
    let shown = names.take(MAX_NAMES).collect::<Vec<_>>().join(", ");
    match more {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
