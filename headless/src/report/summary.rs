//! The short summary of a boot.

use std::fmt::{self, Display, Formatter};

use super::natives::Entry;
use super::{Ending, Findings, Report, printable};
use crate::emulator::usage::Kind;

/// The most names that one line shows.
const MAX_NAMES: usize = 8;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let lines = lines(&self.0);
        let lines = lines.iter().map(|(label, text)| format!("{label:>12}  {}", printable(text)));
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}

/// Returns the summary as pairs of a label and a text.
pub(super) fn lines(report: &Findings) -> Vec<(&'static str, String)> {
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

    let mut lines = vec![
        ("Game", game.root.clone()),
        ("Dialect", format!("{}: {}", game.dialect, game.dialect_reason)),
        ("Main script", start.to_owned()),
        ("Games inside", names(game.inner_games.iter().cloned())),
        ("Stopped", format!("{ending}, after {seconds} s of simulated time")),
        ("Scripts", format!("{} run, {} never reached", distinct.len(), files.never_reached.len())),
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
