//! Judges from the state of a game whether its boot is held up.

use std::time::Duration;

use tscript::Interpreter;

use crate::report::Ending;

/// What a game has to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Milestone {
    Nothing,
    Screen,
    Level,
}

impl Milestone {
    pub(super) fn of(vm: &Interpreter) -> Self {
        let is_filled = |name| vm.find(name).is_some_and(|group| !vm.members(group).is_empty());
        if is_filled("MissionGroup") {
            Self::Level
        } else if is_filled("Canvas") {
            Self::Screen
        } else {
            Self::Nothing
        }
    }
}

/// Where a boot stands at its end.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub(super) ending: Ending,
    pub(super) milestone: Milestone,
    pub(super) time: Duration,
}

impl Standing {
    pub(super) fn has_stopped(self) -> bool {
        matches!(self.ending, Ending::Quit | Ending::Error)
    }

    /// Returns whether a stand-in that was last called at `time` may be holding the boot up. Nothing more is asked of a
    /// game that has loaded a level, and one that shows a screen waits only for what it keeps asking about.
    pub(super) fn may_be_held_up_at(self, time: Duration) -> bool {
        match (self.milestone, self.ending) {
            (_, Ending::Error) | (Milestone::Nothing, _) | (Milestone::Screen, Ending::Quit) => true,
            (Milestone::Screen, Ending::Time) => time > self.time / 2,
            _ => false,
        }
    }
}
