//! The record of one boot on trial, and how it compares with another.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use indexmap::IndexMap;
use tscript::{Interpreter, Location, Value};
use tscript_analysis::plural;

use super::standing::{Milestone, ResultSource, Standing};
use crate::emulator::usage::{NativeName, Site};
use crate::report::Ending;

/// How many lines are kept from after a stand-in's call, and from the end of a trial.
const NEARBY_LINES: usize = 8;
/// How many of the latest stand-ins a trial remembers in full.
const MAX_ANSWERS: usize = 64;
/// How many lines the code that reports a failure and quits is taken to have at most.
const FAILURE_LINES: usize = 50;

/// The last call of a stand-in.
pub(super) struct Answer {
    pub(super) native: NativeName,
    pub(super) result: Value,
    pub(super) site: Option<Site>,
    /// The line of the call, and the lines that ran next. They hold the tests of the result.
    pub(super) lines: Vec<Location>,
    source: ResultSource,
    time: Duration,
}

/// What the hooks of a trial record.
#[derive(Default)]
pub(super) struct Trace {
    /// The hash of each line that ran.
    lines: HashSet<u64>,
    functions: HashSet<u64>,
    scripts: HashSet<u64>,
    called: HashSet<u64>,
    /// The latest stand-ins, the oldest first.
    answers: IndexMap<NativeName, Answer>,
    last_lines: VecDeque<Location>,
    /// The hash of the calls that led to `quit`. Once it is set, nothing later can be a cause.
    quit: Option<u64>,
}

fn hash(item: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(item)
}

impl Trace {
    pub(super) fn add_function(&mut self, name: &str) {
        self.functions.insert(hash(name));
    }

    pub(super) fn add_script(&mut self, path: &str) {
        self.scripts.insert(hash(path));
    }

    pub(super) fn add_quit(&mut self, vm: &Interpreter) {
        self.quit.get_or_insert_with(|| hash(vm.backtrace().iter().map(ToString::to_string).collect::<Vec<_>>()));
    }

    pub(super) fn add_line(&mut self, line: &Location) {
        self.lines.insert(hash((line.file(), line.line())));
        if self.quit.is_some() {
            return;
        }
        for answer in self.answers.values_mut().rev().take_while(|answer| answer.lines.len() < NEARBY_LINES) {
            answer.lines.push(line.clone());
        }
        if self.last_lines.len() == NEARBY_LINES {
            self.last_lines.pop_front();
        }
        self.last_lines.push_back(line.clone());
    }

    pub(super) fn add_answer(&mut self, vm: &Interpreter, native: &NativeName, result: &Value, source: ResultSource) {
        self.called.insert(hash(native));
        if self.quit.is_some() {
            return;
        }
        if self.answers.shift_remove(native).is_none() && self.answers.len() == MAX_ANSWERS {
            self.answers.shift_remove_index(0);
        }
        let location = vm.location();
        let site = location.as_ref().map(Site::from);
        // A function may return the result to the line that tests it, which has begun already.
        let callers = vm.backtrace().into_iter().skip(1).take(2).filter_map(|frame| frame.location().cloned());
        let lines = location.into_iter().chain(callers).collect();
        self.answers.insert(
            native.clone(),
            Answer { native: native.clone(), result: result.clone(), site, lines, source, time: vm.time() },
        );
    }
}

/// A finished boot.
pub(super) struct Trial {
    pub(super) standing: Standing,
    pub(super) trace: Trace,
}

impl Trial {
    pub(super) fn has_called(&self, native: &NativeName) -> bool {
        self.trace.called.contains(&hash(native))
    }

    pub(super) fn last_lines(&self) -> impl Iterator<Item = &Location> {
        self.trace.last_lines.iter().rev()
    }

    /// Returns the stand-ins that may have held the boot up, the latest first.
    pub(super) fn suspects(&self) -> impl Iterator<Item = &Answer> {
        self.trace.answers.values().rev().filter(|answer| self.standing.may_be_held_up_by(answer.source, answer.time))
    }

    /// Returns whether this trial got further than `stuck`.
    pub(super) fn is_beyond(&self, stuck: &Trial) -> bool {
        let (new, old) = (&self.trace, &stuck.trace);
        if self.standing.milestone < stuck.standing.milestone || new.scripts.len() < old.scripts.len() {
            return false;
        }
        match (stuck.standing.has_stopped(), self.standing.has_stopped()) {
            (false, true) => false,
            (true, false) => new.lines.len() + FAILURE_LINES > old.lines.len(),
            (true, true) => (new.quit != old.quit || new.quit.is_none()) && new.lines.len() > old.lines.len(),
            (false, false) => {
                let does_more =
                    stuck.standing.milestone == Milestone::Nothing && new.functions.len() > old.functions.len();
                self.standing.milestone > stuck.standing.milestone || new.scripts.len() > old.scripts.len() || does_more
            }
        }
    }

    /// Describes what this trial achieved that `stuck` did not, as the end of a sentence.
    pub(super) fn gain_over(&self, stuck: &Trial) -> String {
        let more = |new: &HashSet<u64>, old: &HashSet<u64>, what| {
            let count = new.len().checked_sub(old.len()).filter(|count| *count > 0)?;
            Some(format!("runs {}", plural(count, &format!("more {what}"))))
        };
        let (new, old) = (&self.trace, &stuck.trace);
        let ending = match (stuck.standing.ending, self.standing.has_stopped()) {
            (Ending::Quit, false) => Some("does not quit"),
            (Ending::Error, _) if self.standing.ending != Ending::Error => Some("ends without the error"),
            _ => None,
        };
        let milestone = match self.standing.milestone {
            Milestone::Screen => Some("shows a screen"),
            Milestone::Menu => Some("shows its menu"),
            Milestone::Level => Some("loads a level"),
            Milestone::Nothing => None,
        };
        let milestone = milestone.filter(|_| self.standing.milestone > stuck.standing.milestone);
        let code = more(&new.scripts, &old.scripts, "script").or_else(|| more(&new.lines, &old.lines, "line"));
        let gains: Vec<_> =
            ending.map(String::from).into_iter().chain(code).chain(milestone.map(String::from)).collect();
        match &gains[..] {
            [] => "the boot calls more of the game's functions".into(),
            [only] => format!("the boot {only}"),
            [first @ .., last] => format!("the boot {} and {last}", first.join(", ")),
        }
    }
}
