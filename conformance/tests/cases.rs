//! One test for each recorded case on each of its engines. The case must pass in every mode, whole and in slices.
//! A case expects only what `echo` prints, so the runs are also compared with each other on the rest of their output.

use std::cell::RefCell;
use std::process::ExitCode;
use std::rc::Rc;

use libtest_mimic::{Arguments, Failed, Trial};
use tscript::{Diagnostic, Level, Mode, Output};
use tscript_conformance::{Runner, Suite};

/// The ways to run a case that are compared with the plain mode: a mode, and the steps of a slice. A slice of fewer
/// than 64 steps never enters the fast tier, so the eager modes need longer slices.
const RUNS: [(Mode, Option<u64>); 9] = [
    (Mode::Tiered, None),
    (Mode::Tiered, Some(1)),
    (Mode::Tiered, Some(7)),
    (Mode::Tiered, Some(1000)),
    (Mode::Eager, None),
    (Mode::Eager, Some(97)),
    (Mode::EagerJit, None),
    (Mode::EagerJit, Some(97)),
    (Mode::FailingGuards, None),
];

fn main() -> ExitCode {
    let suite = Suite::find(&[concat!(env!("CARGO_MANIFEST_DIR"), "/cases")]).unwrap();
    let trial = |(name, case)| Trial::test(name, move || in_every_mode(&case));
    let trials: Vec<_> = suite.split().into_iter().map(trial).collect();
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn in_every_mode(case: &Suite) -> Result<(), Failed> {
    let plain = run(case, Runner::new().mode(Mode::Plain))?;
    for (mode, slice) in RUNS {
        let runner = Runner::new().mode(mode);
        let runner = slice.map_or(runner, |steps| runner.slice(steps));
        let other = run(case, runner)?;
        if let Some(at) = (0..plain.len().max(other.len())).find(|&at| plain.get(at) != other.get(at)) {
            let (plain, other) = (plain.get(at), other.get(at));
            return Err(format!("{runner:?} differs at entry {at}:\nplain: {plain:#?}\nthis run: {other:#?}").into());
        }
    }
    Ok(())
}

/// Checks a case against its expected output, and returns everything that the run printed.
fn run(case: &Suite, runner: Runner) -> Result<Vec<Entry>, Failed> {
    let transcript = Transcript::default();
    let report = case.run_observed(&runner, transcript.clone());
    if report.failed() > 0 {
        return Err(format!("{runner:?}:\n{report}").into());
    }
    Ok(transcript.0.take())
}

/// The lines and diagnostics of a run, in order.
#[derive(Clone, Default)]
struct Transcript(Rc<RefCell<Vec<Entry>>>);

#[derive(Debug, PartialEq)]
enum Entry {
    /// A line, escaped so that no byte is lost.
    Line(Level, String),
    /// A warning from the interpreter, with its location and its backtrace.
    Diagnostic(Diagnostic),
}

impl Output for Transcript {
    fn print(&mut self, level: Level, line: &[u8]) {
        self.0.borrow_mut().push(Entry::Line(level, line.escape_ascii().to_string()));
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.0.borrow_mut().push(Entry::Diagnostic(diagnostic.clone()));
    }
}
