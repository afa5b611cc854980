//! Renders the plan, the share done, and the natives of each subsystem.

use std::fmt::Write;

use super::{Section, text};
use crate::emulator::usage::Kind;
use crate::report::plan::{Step, StepKind};
use crate::report::progress::{Group, State, Tally, Task};
use crate::report::{Findings, printable_lines};

pub(super) fn write_steps(page: &mut String, report: &Findings) {
    let first_build = report.plan.iter().position(|step| step.kind == StepKind::Subsystem);
    _ = writeln!(page, "<main>\n<p class=\"lead\">{}</p>\n<h2>What to do next</h2>\n<ol>", lead(report, first_build));
    for (index, step) in report.plan.iter().enumerate() {
        let class = match step.blocks() {
            true => " class=\"blocker\"",
            false if Some(index) == first_build => " class=\"first\"",
            false => "",
        };
        let title = text(&step.title);
        let title = target(step).map_or(title.clone(), |id| format!("<a href=\"#{id}\">{title}</a>"));
        _ = write!(page, "<li{class}><h3>{title}</h3> <p>{}</p>", text(&step.reason));
        match &report.blame {
            Some(blame) if step.kind == StepKind::Blame => {
                let shim = printable_lines(&blame.shim);
                *page += " <p>Put it in a file, and run again with <code>--shim FILE</code>.</p>";
                _ = write!(page, "<pre>{}</pre>", quick_xml::escape::escape(shim));
            }
            _ => {
                let classes = step.classes.iter().map(|class| format!("<code class=\"class\">{}</code>", text(class)));
                let names = step.names.iter().map(|name| format!("<code>{}</code>", text(name)));
                _ = write!(page, "<div class=\"chips\">{}</div>", classes.chain(names).collect::<Vec<_>>().join(" "));
            }
        }
        *page += "</li>\n";
    }
    *page += "</ol>\n</main>\n";
}

/// Returns the sentence that says what to build first.
fn lead(report: &Findings, first_build: Option<usize>) -> String {
    let step = first_build.and_then(|index| report.plan.get(index));
    let build = step.and_then(|step| {
        let names = step.classes.iter().chain(&step.names).take(3);
        let names: Vec<_> = names.map(|name| format!("<code>{}</code>", text(name))).collect();
        let start = if names.is_empty() { String::new() } else { format!(", starting with {}", names.join(", ")) };
        Some((step.subsystem?.phrase(), start))
    });
    match (report.plan.first().filter(|step| step.blocks()), build) {
        (Some(blocker), Some((part, _))) => format!("<b>{} first.</b> Then build {part}.", text(&blocker.title)),
        (Some(blocker), None) => format!("<b>{} first.</b>", text(&blocker.title)),
        (None, Some((part, start))) => format!("<b>Build {part} first</b>{start}."),
        (None, None) => "<b>No native is left to build.</b>".into(),
    }
}

/// Returns the id of the part of the page that has a step's details.
fn target(step: &Step) -> Option<&'static str> {
    match step.kind {
        StepKind::Blame | StepKind::ChooseGame => None,
        StepKind::Error => Some("warnings"),
        StepKind::Syntax => Some("syntax"),
        StepKind::MissingFiles => Some("missing"),
        StepKind::Exclude => Some("scripts"),
        StepKind::OwnNatives => Some("needed"),
        StepKind::Subsystem => step.subsystem.map(|subsystem| subsystem.label()),
        StepKind::Callbacks => Some("callbacks"),
        StepKind::UnknownNames => Some("mentioned"),
    }
}

pub(super) fn write_progress(page: &mut String, report: &Findings) {
    let all = report.progress;
    _ = writeln!(page, "<h2>Progress: {}% done</h2>\n<div class=\"progress\">", all.percent());
    for Group { name, tally, .. } in &report.subsystems {
        _ = writeln!(page, "<a href=\"#{0}\">{0}</a>{1}", name.label(), bar(*tally));
    }
    _ = writeln!(page, "<b>All</b>{}\n</div>", bar(all));
    _ = writeln!(
        page,
        "<p class=\"legend\"><span><i class=\"done\"></i>{} done by you</span> \
         <span><i class=\"model\"></i>{} in tscript's model</span> <span><i></i>{} only stand-ins</span></p>",
        all.done,
        all.modelled,
        all.left() - all.modelled,
    );
}

fn bar(tally: Tally) -> String {
    let Tally { total, done, modelled, .. } = tally;
    let rest = tally.left() - modelled;
    format!(
        "<span class=\"bar\" title=\"{done} done, {modelled} in the model, {rest} only stand-ins\">\
         <i class=\"done\" style=\"flex:{done}\"></i><i class=\"model\" style=\"flex:{modelled}\"></i>\
         <i style=\"flex:{rest}\"></i></span><span>{done} of {total}</span><span>{}%</span>",
        tally.percent()
    )
}

pub(super) fn subsystems(report: &Findings) -> Section<'_> {
    Section {
        id: "subsystems",
        title: "Subsystems",
        note: "Each native is counted once by its name, in the subsystem that its class, its name or its callers \
               suggest. Classes are bold, and what tscript's model covers is blue.",
        count: report.progress.total,
        write: Box::new(|page| report.subsystems.iter().for_each(|group| write_group(page, group))),
    }
}

fn write_group(page: &mut String, group: &Group) {
    let (label, Tally { total, done, modelled, .. }) = (group.name.label(), group.tally);
    _ = writeln!(page, "<div class=\"group\" id=\"{label}\">");
    _ = writeln!(page, "<h3>{label} <small>{done} of {total} done, {modelled} more in the model</small></h3>");
    let heading = |task: &Task| match task.state {
        State::Host => "Done in your host",
        State::Shim => "Done in a shim",
        _ if task.needed => "The boot needs",
        _ => "Only mentioned",
    };
    let mut rows = indexmap::IndexMap::<_, Vec<_>>::new();
    group.natives.iter().for_each(|task| rows.entry(heading(task)).or_default().push(task));
    rows.sort_by_cached_key(|_, tasks| tasks.first().map(|task| (task.state.is_done(), !task.needed)));
    for (heading, tasks) in rows {
        _ = write!(page, "<div class=\"group row\"><h4>{heading}</h4><div class=\"chips\">");
        for task in tasks {
            let kind = if task.native.kind == Kind::Class { " class" } else { "" };
            let state = match task.state {
                State::StandIn => "",
                State::Model => " model",
                State::Shim | State::Host => " done",
            };
            _ = writeln!(page, "<code class=\"item{kind}{state}\">{}</code>", text(&task.native));
        }
        *page += "</div></div>\n";
    }
    *page += "</div>\n";
}
