//! Works out what a porter should do next, in order, from the other findings.

mod building;
mod repairs;

use serde::Serialize;

use super::Findings;
use super::subsystem::Subsystem;
use crate::emulator::Emulator;
pub(super) use building::Setting;

/// The most classes, and the most other names, that a step shows.
const MAX_NAMES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum StepKind {
    Blame,
    Error,
    ChooseGame,
    Syntax,
    MissingFiles,
    Exclude,
    OwnNatives,
    Subsystem,
    Callbacks,
    UnknownNames,
}

#[derive(Debug, Serialize)]
pub(super) struct Step {
    pub(super) kind: StepKind,
    /// What to do, as an order without a full stop.
    pub(super) title: String,
    /// Why, in whole sentences.
    pub(super) reason: String,
    pub(super) subsystem: Option<Subsystem>,
    /// The first classes to write.
    pub(super) classes: Vec<String>,
    /// The first functions, methods, files or options that the step concerns.
    pub(super) names: Vec<String>,
}

impl Step {
    fn new(kind: StepKind, title: impl Into<String>, reason: impl Into<String>) -> Self {
        let (title, reason) = (title.into(), reason.into());
        Self { kind, title, reason, subsystem: None, classes: Vec::new(), names: Vec::new() }
    }

    fn naming(self, names: impl Iterator<Item = impl ToString>) -> Self {
        Self { names: first_few(names), ..self }
    }

    /// Returns whether the rest of the plan is unreliable until this step is done.
    pub(super) fn blocks(&self) -> bool {
        matches!(self.kind, StepKind::Blame | StepKind::Error | StepKind::ChooseGame)
    }
}

pub(super) fn steps(report: &Findings, emulator: &Emulator, setting: Setting) -> Vec<Step> {
    let (own_natives, unknown_names) = building::unknown_natives(report, emulator);
    let before = [
        repairs::error(report),
        repairs::choose_game(report),
        repairs::syntax(report),
        repairs::missing_files(report),
        repairs::exclude(report),
        own_natives,
    ];
    let subsystems = building::subsystems(report, emulator, setting);
    let (editors, game): (Vec<_>, _) = subsystems.partition(|step| step.subsystem == Some(Subsystem::Editor));
    let after = [building::callbacks(report), unknown_names];
    before.into_iter().flatten().chain(game).chain(after.into_iter().flatten()).chain(editors).collect()
}

pub(super) use repairs::blame as blame_step;

fn first_few(names: impl Iterator<Item = impl ToString>) -> Vec<String> {
    names.take(MAX_NAMES).map(|name| name.to_string()).collect()
}
