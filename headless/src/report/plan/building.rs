//! The steps that build the engine: the game's own natives, each subsystem, and the callbacks.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use tscript_analysis::plural;

use super::{Step, StepKind, first_few};
use crate::emulator::Emulator;
use crate::emulator::usage::{Kind, Provider};
use crate::report::natives::Entry;
use crate::report::progress::{Group, task_key};
use crate::report::subsystem::Subsystem::{self, *};
use crate::report::subsystem::descends_from;
use crate::report::{Findings, ObjectTree};

/// The classes whose objects, and those of their descendants, make up a level.
const LEVEL_CLASSES: [&str; 3] = ["SceneObject", "Scene", "t2dSceneGraph"];

/// Where a boot ended up, which decides what matters most.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::report) enum Setting {
    /// A level, and no canvas.
    Server,
    Level,
    Menu,
    /// Neither a level nor a canvas, as for a mod on its own.
    Bare,
}

impl Setting {
    pub(in crate::report) fn of(emulator: &Emulator, objects: &ObjectTree) -> Self {
        let classes: HashSet<_> = objects.nodes.iter().map(|object| &object.class).collect();
        let has = |ancestor| classes.iter().any(|class| descends_from(emulator, class, ancestor));
        match (has("GuiCanvas"), LEVEL_CLASSES.into_iter().any(has)) {
            (false, true) => Self::Server,
            (true, true) => Self::Level,
            (true, false) => Self::Menu,
            (false, false) => Self::Bare,
        }
    }

    /// Puts the subsystems in the order to build them. Those with natives that the boot needs come first, and among
    /// them what runs the game comes before what shows it.
    pub(in crate::report) fn sort(self, groups: &mut [Group]) {
        let order: &[_] = match self {
            Self::Server => &[World, Network, Platform, Gui, Input, Graphics, Sound],
            Self::Level => &[World, Gui, Input, Graphics, Sound, Network, Platform],
            Self::Menu => &[Gui, Input, World, Graphics, Sound, Network, Platform],
            Self::Bare => &[],
        };
        groups.sort_by_key(|&Group { name, tally, .. }| {
            let place = order.iter().position(|own| *own == name);
            (name == Editor, tally.needed == 0, place, Reverse((tally.needed, tally.left())))
        });
    }

    /// Returns what the boot does that makes the subsystem lead, if it does.
    fn reason(self, subsystem: Subsystem) -> Option<&'static str> {
        match (self, subsystem) {
            (Self::Server, World) => Some("runs a level with no window"),
            (Self::Level, World) => Some("loads a level"),
            (Self::Menu, Gui) => Some("shows a screen with no level"),
            _ => None,
        }
    }
}

/// Fills in a step's first classes and its first other natives. What the boot needs comes first. Then what is in a
/// level or on a screen comes before other classes, and a stand-in before what the model covers.
fn with_natives<'e>(mut step: Step, emulator: &Emulator, entries: impl Iterator<Item = &'e Entry>) -> Step {
    let mut entries: Vec<_> = entries.collect();
    // A class with one object, such as the player's, still matters if the boot calls many of its methods.
    let mut called_methods = HashMap::<_, u64>::new();
    for class in entries.iter().filter(|entry| entry.needed).filter_map(|entry| entry.native.class.as_ref()) {
        *called_methods.entry(class).or_default() += 1;
    }
    entries.sort_by_cached_key(|entry| {
        let is_a = |ancestor| descends_from(emulator, &entry.native.name, ancestor);
        let can_wait = match entry.native.kind {
            Kind::Class => !LEVEL_CLASSES.into_iter().chain(["GuiControl"]).any(is_a),
            Kind::Function | Kind::Method => entry.provider == Provider::Model,
        };
        let uses = entry.calls + called_methods.get(&entry.native.name).unwrap_or(&0);
        (!entry.needed, can_wait, Reverse((uses, entry.mentions)))
    });
    let (classes, others): (Vec<_>, Vec<_>) =
        entries.iter().map(|entry| &entry.native).partition(|native| native.kind == Kind::Class);
    step.classes = first_few(classes.into_iter());
    step.naming(others.into_iter())
}

/// Returns the natives that are not done.
fn open_natives(report: &Findings) -> Vec<&Entry> {
    let tasks = report.subsystems.iter().flat_map(|group| &group.natives);
    let open: HashSet<_> = tasks.filter(|task| !task.state.is_done()).map(|task| task_key(&task.native)).collect();
    report.natives.iter().filter(|entry| entry.supplier.is_none() && open.contains(&task_key(&entry.native))).collect()
}

/// Returns the steps for the natives that no known engine has: those that the boot needs, and the others.
pub(super) fn unknown_natives(report: &Findings, emulator: &Emulator) -> (Option<Step>, Option<Step>) {
    let is_related = |entry: &Entry| match entry.native.kind {
        Kind::Class => emulator.api.has_class(&entry.native.name),
        Kind::Function | Kind::Method => emulator.api.native(&entry.native).is_some(),
    };
    let mut unknown = open_natives(report);
    unknown.retain(|entry| !entry.known && !is_related(entry) && entry.subsystem != Editor);
    let (needed, mentioned): (Vec<_>, Vec<_>) = unknown.into_iter().partition(|entry| entry.needed);
    let advice = " If the game has its own engine, pass that with --engine.";
    let advice = if emulator.game.descriptions.is_empty() { advice } else { "" };
    let own = Step::new(
        StepKind::OwnNatives,
        format!("Work out {} that no known engine has", plural(needed.len(), "native")),
        format!("The boot runs on guesses here.{advice}"),
    );
    let other = Step::new(
        StepKind::UnknownNames,
        format!("Check {}", plural(mentioned.len(), "unknown name")),
        "Each is in code that did not run, and is either the game's own native or dead code.",
    );
    let fill = |step, entries: Vec<_>| (!entries.is_empty()).then(|| with_natives(step, emulator, entries.into_iter()));
    (fill(own, needed), fill(other, mentioned))
}

pub(super) fn subsystems(report: &Findings, emulator: &Emulator, setting: Setting) -> impl Iterator<Item = Step> {
    let open = open_natives(report);
    report.subsystems.iter().filter(|group| group.tally.left() > 0).map(move |Group { name, tally, natives }| {
        let title = format!("Build {}{}", name.phrase(), if *name == Editor { ", if you want them" } else { "" });
        let left = format!("{} left", plural(tally.left(), "native"));
        let reason = match (tally.needed, setting.reason(*name)) {
            (0, _) => format!("It has {left}, which this boot does not need."),
            (needed, Some(reason)) => format!("The boot {reason}, and needs {needed} of the {left}."),
            (needed, None) => format!("The boot needs {needed} of the {left}."),
        };
        let step = Step { subsystem: Some(*name), ..Step::new(StepKind::Subsystem, title, reason) };
        let step = with_natives(step, emulator, open.iter().copied().filter(|entry| entry.subsystem == *name));
        match step.classes.is_empty() && step.names.is_empty() {
            // All that is left are names which the boot called on a class of another subsystem.
            true => step.naming(natives.iter().filter(|task| !task.state.is_done()).map(|task| &task.native.name)),
            false => step,
        }
    })
}

pub(super) fn callbacks(report: &Findings) -> Option<Step> {
    let callbacks = report.callbacks_by_use();
    let count = Some(callbacks.len()).filter(|count| *count > 0)?;
    let modelled = callbacks.iter().filter(|callback| callback.modelled).count();
    let reason = format!("The game defines functions for its engine to call. tscript already calls {modelled}.");
    let step = Step::new(StepKind::Callbacks, format!("Make {}", plural(count, "callback")), reason);
    Some(step.naming(callbacks.into_iter().map(crate::report::signature)))
}
