//! The steps that build the engine: the game's own natives, each subsystem, and the callbacks.

use std::cmp::Reverse;

use super::{Step, StepKind, counted, first_few};
use crate::emulator::Emulator;
use crate::emulator::usage::{Kind, Provider};
use crate::report::natives::Entry;
use crate::report::progress::Group;
use crate::report::subsystem::Subsystem::{self, *};
use crate::report::subsystem::descends_from;
use crate::report::{Findings, ObjectTree};

/// Where a boot ended up, which decides what matters most.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::report) enum Setting {
    /// There is no canvas, as in a dedicated server.
    NoScreen,
    Level,
    Menu,
}

impl Setting {
    pub(in crate::report) fn of(emulator: &Emulator, objects: &ObjectTree) -> Self {
        let classes: std::collections::HashSet<_> = objects.nodes.iter().map(|object| &object.class).collect();
        let has = |ancestor| classes.iter().any(|class| descends_from(emulator, class, ancestor));
        if !has("GuiCanvas") {
            Self::NoScreen
        } else if ["SceneObject", "Scene", "t2dSceneGraph"].into_iter().any(has) {
            Self::Level
        } else {
            Self::Menu
        }
    }

    /// Puts the subsystems in the order to build them. Those with natives that the boot needs come first, and among
    /// them what runs the game comes before what shows it.
    pub(in crate::report) fn sort(self, groups: &mut [Group]) {
        let order = match self {
            Self::NoScreen => [World, Network, Platform, Gui, Input, Graphics, Sound],
            Self::Level => [World, Gui, Input, Graphics, Sound, Network, Platform],
            Self::Menu => [Gui, Input, World, Graphics, Sound, Network, Platform],
        };
        let place = |group: &Group| order.iter().position(|own| *own == group.name);
        groups.sort_by_key(|group| (group.name == Editor, group.tally.needed == 0, place(group)));
    }

    /// Returns what the boot does that makes the subsystem lead, if it does.
    fn reason(self, subsystem: Subsystem) -> Option<&'static str> {
        match (self, subsystem) {
            (Self::NoScreen, World) => Some("runs without a window"),
            (Self::Level, World) => Some("loads a level"),
            (Self::Menu, Gui) => Some("shows a screen with no level"),
            _ => None,
        }
    }
}

/// Fills in a step's first classes and its first other natives. What the boot needs comes first, an object before its
/// datablock, and a stand-in before what the model covers.
fn with_natives<'e>(mut step: Step, emulator: &Emulator, entries: impl Iterator<Item = &'e Entry>) -> Step {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_cached_key(|entry| {
        let is_datablock =
            entry.native.kind == Kind::Class && descends_from(emulator, &entry.native.name, "SimDataBlock");
        let can_wait = is_datablock || entry.provider == Provider::Model;
        (!entry.needed, can_wait, Reverse((entry.calls, entry.mentions)))
    });
    let (classes, others): (Vec<_>, Vec<_>) =
        entries.iter().map(|entry| &entry.native).partition(|native| native.kind == Kind::Class);
    step.classes = first_few(classes.into_iter());
    step.naming(others.into_iter())
}

fn open_natives(report: &Findings) -> impl Iterator<Item = &Entry> + Clone {
    report.natives.iter().filter(|entry| entry.supplier.is_none())
}

/// Returns the steps for the natives that no known engine has: those that the boot needs, and the others.
pub(super) fn unknown_natives(report: &Findings, emulator: &Emulator) -> (Option<Step>, Option<Step>) {
    let is_related = |entry: &Entry| match entry.native.kind {
        Kind::Class => emulator.api.has_class(&entry.native.name),
        Kind::Function | Kind::Method => emulator.api.native(&entry.native).is_some(),
    };
    let unknown = open_natives(report).filter(|entry| !entry.known && !is_related(entry) && entry.subsystem != Editor);
    let step = |needed, kind, (verb, noun), reason| {
        let entries = unknown.clone().filter(|entry| entry.needed == needed);
        let count = Some(entries.clone().count()).filter(|count| *count > 0)?;
        Some(with_natives(Step::new(kind, format!("{verb} {}", counted(count, noun)), reason), emulator, entries))
    };
    let own = "The boot needs them, and no engine that tscript knows has them, so their stand-ins are guesses.";
    let other = "Only code that did not run mentions them. Each is the game's own native, or dead code.";
    (
        step(true, StepKind::OwnNatives, ("Work out the game's", "own native"), own),
        step(false, StepKind::UnknownNames, ("Check", "unknown name"), other),
    )
}

pub(super) fn subsystems(report: &Findings, emulator: &Emulator, setting: Setting) -> impl Iterator<Item = Step> {
    report.subsystems.iter().filter(|group| group.tally.left() > 0).map(move |Group { name, tally, .. }| {
        let title = format!("Build {}{}", name.phrase(), if *name == Editor { ", if you want them" } else { "" });
        let left = format!("{} left", counted(tally.left(), "native"));
        let reason = match (tally.needed, setting.reason(*name)) {
            (0, _) => format!("It has {left}, which this boot does not need."),
            (needed, Some(reason)) => format!("The boot {reason}, and needs {needed} of the {left}."),
            (needed, None) => format!("The boot needs {needed} of the {left}."),
        };
        let step = Step { subsystem: Some(*name), ..Step::new(StepKind::Subsystem, title, reason) };
        with_natives(step, emulator, open_natives(report).filter(|entry| entry.subsystem == *name))
    })
}

pub(super) fn callbacks(report: &Findings) -> Option<Step> {
    let mut callbacks: Vec<_> = report.callbacks.iter().collect();
    callbacks.sort_by_key(|callback| (!callback.known, callback.modelled, Reverse(callback.definitions)));
    let count = Some(callbacks.len()).filter(|count| *count > 0)?;
    let modelled = callbacks.iter().filter(|callback| callback.modelled).count();
    let reason = format!("The game defines them for its engine to call. tscript already makes {modelled} of them.");
    let step = Step::new(StepKind::Callbacks, format!("Make {}", counted(count, "callback")), reason);
    Some(step.naming(callbacks.into_iter().map(crate::report::signature)))
}
