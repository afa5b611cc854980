//! Judges from the state of a game whether its boot is held up.

use std::time::Duration;

use tscript::Interpreter;

use crate::api::Returns;
use crate::emulator::Emulator;
use crate::emulator::usage::{Kind, NativeName};
use crate::export::LEVEL_GROUP;
use crate::key;
use crate::report::Ending;

const MENU_WORDS: [&str; 4] = ["menu", "main", "launch", "play"];

/// What a game has to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Milestone {
    Nothing,
    /// A screen that may be a splash, a login or a notice.
    Screen,
    /// A screen whose name has one of [`MENU_WORDS`].
    Menu,
    Level,
}

impl Milestone {
    pub(super) fn of(vm: &Interpreter) -> Self {
        let first_member = |name| vm.members(vm.find(name)?).first().copied();
        let is_menu = |name: String| MENU_WORDS.iter().any(|word| key(&name).contains(word));
        match first_member("Canvas") {
            _ if first_member(LEVEL_GROUP).is_some() => Self::Level,
            Some(content) if vm.name(content).is_some_and(is_menu) => Self::Menu,
            Some(_) => Self::Screen,
            None => Self::Nothing,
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
    /// game that has loaded a level. One that shows a screen waits only for what it keeps asking about, unless a mere
    /// guess has kept it from its menu.
    pub(super) fn may_be_held_up_by(self, result: ResultSource, time: Duration) -> bool {
        match (self.milestone, self.ending) {
            (_, Ending::Error) | (Milestone::Nothing, _) | (Milestone::Screen | Milestone::Menu, Ending::Quit) => true,
            (Milestone::Screen, _) if result == ResultSource::Guess => true,
            (Milestone::Screen | Milestone::Menu, Ending::Time) => time > self.time / 2,
            _ => false,
        }
    }
}

/// Where the result of a stand-in comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ResultSource {
    /// The type that an engine's table gives it.
    Table,
    /// No table has the native.
    Guess,
}

impl ResultSource {
    /// Returns `None` for a native that returns nothing.
    pub(super) fn of(emulator: &Emulator, native: &NativeName) -> Option<Self> {
        match emulator.api.native(native) {
            Some(known) => (known.returns != Returns::Void).then_some(Self::Table),
            None => (native.kind != Kind::Class).then_some(Self::Guess),
        }
    }
}
