//! Finds the stand-ins whose results made a boot quit early or stall.
//!
//! The method is experiment: the game boots again, in a [`Trial`], with a shim that changes the result of one of the
//! last stand-ins. A change is kept if the boot then gets further.

mod lab;
mod standing;
mod trial;
mod values;

use std::collections::VecDeque;
use std::time::Duration;

use serde::Serialize;
use tscript::{Builder, ErrorKind, Interpreter, Limits, Meter, Result, Value};

use crate::boot::MountedGame;
use crate::detect::Start;
use crate::emulator::usage::{Kind, NativeName, Provider, Site, Use};
use crate::emulator::{Emulator, default_result};
use crate::record_budget::shortened;
use crate::report::Ending;
use lab::Lab;
use standing::{Milestone, ResultSource, Standing};
use trial::{Answer, Trial};

/// The most stand-ins that one shim replaces.
const MAX_CHANGES: usize = 6;
/// How many of the last stand-ins are tried after a boot has stopped.
const SUSPECTS_OF_A_STOP: usize = 8;
/// The same after a stall. A game that only waits has no last branch to go by, so fewer are plausible.
const SUSPECTS_OF_A_STALL: usize = 4;

/// Why a boot did not get further.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Blame {
    /// The stand-ins to blame, the likeliest first. There is at least one.
    pub(crate) suspects: Vec<Suspect>,
    /// The source of a shim to try.
    pub(crate) shim: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Suspect {
    /// The native, as `name` or `Class::name`.
    pub(crate) native: String,
    /// Its last call.
    pub(crate) site: Option<Site>,
    /// What the stand-in returned.
    pub(crate) result: String,
    /// The TorqueScript expression that the shim returns instead.
    pub(crate) instead: String,
    /// What the whole shim changes, as the end of a sentence, such as "the boot runs 12 more scripts".
    pub(crate) effect: String,
}

/// A run of the real boot that a stand-in may have held up.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    /// The simulated time at which it was to end.
    end: Duration,
}

impl Run {
    /// Returns `None` for a run that went well, which so costs no trials.
    pub(crate) fn if_suspicious(
        emulator: &Emulator,
        vm: &Interpreter,
        ending: &Result<Ending>,
        end: Duration,
    ) -> Option<Self> {
        let ending = match ending {
            Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::Syntax) => return None,
            ending => *ending.as_ref().unwrap_or(&Ending::Error),
        };
        let standing = Standing { ending, milestone: Milestone::of(vm), time: vm.time() };
        // Loose scripts are not meant to get anywhere.
        let has_goal = emulator.game.start != Start::AllScripts || standing.has_stopped();
        // A host runs the game frame by frame, so the natives are not gone through unless one could be to blame.
        if !has_goal || !standing.may_be_held_up_by(ResultSource::Guess, standing.time) {
            return None;
        }
        let is_suspect = |used: &Use| {
            used.provider == Provider::StandIn
                && ResultSource::of(emulator, &used.native)
                    .is_some_and(|source| standing.may_be_held_up_by(source, used.last_time()))
        };
        emulator.usage.borrow().iter().any(is_suspect).then_some(Self { end })
    }
}

/// How to boot the game as the host has booted it.
pub(crate) struct Setup<'a> {
    pub(crate) game: &'a MountedGame,
    /// The meter of the real boot, which learns of an interruption.
    pub(crate) meter: Meter,
    pub(crate) limits: Limits,
    pub(crate) run: Run,
    pub(crate) builder: &'a dyn Fn() -> Builder,
    pub(crate) register: &'a dyn Fn(&mut Interpreter) -> Result<()>,
}

/// A stand-in, and the TorqueScript expression that a shim returns in its place.
#[derive(Clone)]
struct Change {
    native: NativeName,
    site: Option<Site>,
    result: Value,
    value: String,
}

impl Change {
    fn of(answer: &Answer, value: String) -> Self {
        Self { native: answer.native.clone(), site: answer.site.clone(), result: answer.result.clone(), value }
    }
}

/// Searches for a shim with which the boot gets further.
pub(crate) fn find(setup: &Setup) -> Option<Blame> {
    let mut lab = Lab::new(setup);
    let first = lab.run("")?;
    let (mut changes, mut best) = (Vec::new(), None);
    while let Some((more, trial)) = improve(&mut lab, best.as_ref().unwrap_or(&first), &changes) {
        (changes, best) = (more, Some(trial));
    }
    match best {
        Some(best) => Some(blame(&changes, &best.gain_over(&first))),
        None => {
            let answer = lab.sources.decider_of_stop(&first).filter(|answer| answer.native.is_plain())?;
            let value = lab.sources.values_to_try(answer, &first).into_iter().next()?;
            let effect = "the boot does not get further, although this result decided its last branch: \
                          find out what the script expects";
            Some(blame(&[Change::of(answer, value)], effect))
        }
    }
}

/// Returns `kept` with further changes that get the boot beyond `stuck`, and the trial that shows it.
fn improve(lab: &mut Lab, stuck: &Trial, kept: &[Change]) -> Option<(Vec<Change>, Trial)> {
    // In `a() && b()`, a change to `a` only leads to `b`. Each change that reveals a new stand-in is followed up.
    let mut leads = VecDeque::from([(kept.to_vec(), options(lab, stuck, kept))]);
    while let Some((base, options_of_base)) = leads.pop_front() {
        for change in options_of_base.into_iter().flatten().filter(|_| base.len() < MAX_CHANGES) {
            let changes = [base.clone(), vec![change]].concat();
            let trial = lab.run(&shim(&changes))?;
            if trial.is_beyond(stuck) {
                return Some((changes, trial));
            }
            let mut revealed = options(lab, &trial, &changes);
            revealed.retain(|values| values.iter().all(|change| !stuck.has_called(&change.native)));
            leads.push_back((changes, revealed));
        }
    }
    change_together(lab, stuck, kept)
}

/// Changes all suspects at once, for a script that asks several before it tests any. Then drops the needless changes.
fn change_together(lab: &mut Lab, stuck: &Trial, kept: &[Change]) -> Option<(Vec<Change>, Trial)> {
    let failures = options(lab, stuck, kept).into_iter().filter_map(|values| values.into_iter().next());
    let mut changes = kept.to_vec();
    changes.extend(failures.filter(|change| !change.result.as_bool()));
    changes.truncate(MAX_CHANGES);
    let mut best = (changes.len() > kept.len() + 1).then(|| lab.run(&shim(&changes)))??;
    if !best.is_beyond(stuck) {
        return None;
    }
    for index in (kept.len()..changes.len()).rev() {
        let mut fewer = changes.clone();
        fewer.remove(index);
        if let Some(trial) = lab.run(&shim(&fewer)).filter(|trial| trial.is_beyond(stuck)) {
            (changes, best) = (fewer, trial);
        }
    }
    Some((changes, best))
}

/// Returns the changes to try for each of a trial's last stand-ins, the latest first.
fn options(lab: &Lab, trial: &Trial, made: &[Change]) -> Vec<Vec<Change>> {
    let is_open =
        |answer: &&Answer| answer.native.is_plain() && made.iter().all(|change| change.native != answer.native);
    let count = if trial.standing.has_stopped() { SUSPECTS_OF_A_STOP } else { SUSPECTS_OF_A_STALL };
    let changes = |answer: &Answer| {
        lab.sources.values_to_try(answer, trial).into_iter().map(|value| Change::of(answer, value)).collect()
    };
    trial.suspects().filter(is_open).filter(|answer| !lab.sources.discards(answer)).take(count).map(changes).collect()
}

/// Blames the stand-ins that a loop has waited for until they gave another result by themselves.
pub(crate) fn of_loops(emulator: &Emulator) -> Option<Blame> {
    let change = |used: &Use| {
        let (site, value) = used.ended_loop.clone().filter(|_| used.native.is_plain())?;
        let result = default_result(emulator, &used.native).into();
        Some(Change { native: used.native.clone(), site: Some(site), result, value: format!("\"{value}\"") })
    };
    let changes: Vec<_> = emulator.usage.borrow().iter().filter_map(change).take(MAX_CHANGES).collect();
    (!changes.is_empty()).then(|| blame(&changes, "the boot no longer waits in a loop"))
}

fn shim(changes: &[Change]) -> String {
    let define = |change: &Change| {
        let this = if change.native.kind == Kind::Method { "%this" } else { "" };
        format!("function {}({this}) {{ return {}; }}\n", change.native, change.value)
    };
    changes.iter().map(define).collect()
}

fn blame(changes: &[Change], effect: &str) -> Blame {
    let suspect = |change: &Change| Suspect {
        native: change.native.to_string(),
        site: change.site.clone(),
        result: shortened(&change.result.to_string(), values::MAX_VALUE_BYTES),
        instead: change.value.clone(),
        effect: effect.to_owned(),
    };
    Blame { suspects: changes.iter().map(suspect).collect(), shim: shim(changes) }
}
