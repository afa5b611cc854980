//! Runs one case or one test of a suite, on each of its engines.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use path_slash::PathExt;
use tscript::Engine;
use tscript_headless::{TestFile, Tester};

use crate::case::no_blocks;
use crate::departures::Departure;
use crate::report::{Outcome, Run};
use crate::runner::{self, PANICKED, Transcript};
use crate::{Case, Error, Failure, Program, bless};

/// What a suite does with its entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// The engines that were asked for, if any were.
    pub(crate) engines: Option<Vec<Engine>>,
    pub(crate) program: Option<Program>,
    pub(crate) blesses: bool,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    pub(crate) full_path: PathBuf,
    /// Whether the user named the file itself, and not only a folder above it.
    pub(crate) was_named: bool,
    pub(crate) area: String,
    /// The area, the file's name without its extension, and the name of a test.
    pub(crate) name: String,
    pub(crate) content: Content,
    pub(crate) departures: Vec<Departure>,
}

#[derive(Debug)]
pub(crate) enum Content {
    /// A case, which may have no block yet.
    Case(Case),
    Test(Arc<TestFile>, String),
    Unusable(Error),
}

/// Runs a case in tscript, and keeps about this many bytes of its output.
type Interpret<'a> = &'a dyn Fn(&Case, Engine, usize) -> Transcript;

impl Entry {
    /// Returns whether this is a script with no block that was only found in or below `folder`.
    pub(crate) fn is_plain_script_in(&self, folder: &Path) -> bool {
        let is_plain = matches!(&self.content, Content::Case(case) if case.blocks.is_empty());
        is_plain && !self.was_named && self.full_path.starts_with(folder)
    }

    /// Returns the engine of each run. `None` is a test's default engine, or the one run of a file that cannot run.
    pub(crate) fn engines(&self, plan: &Plan) -> Vec<Option<Engine>> {
        let is_asked = |engine: &Engine| plan.engines.as_ref().is_none_or(|asked| asked.contains(engine));
        let engines = match (&self.content, &plan.engines) {
            (Content::Test(..), Some(asked)) => asked.clone(),
            (Content::Case(_), Some(asked)) if plan.blesses => asked.clone(),
            (Content::Case(case), _) if !case.blocks.is_empty() => case.engines().filter(is_asked).collect(),
            (Content::Case(_), None) if plan.blesses => vec![Engine::of_path(&self.path.to_string_lossy())],
            _ => return vec![None],
        };
        engines.into_iter().map(Some).collect()
    }

    pub(crate) fn run(&self, plan: &Plan, interpret: Interpret, tester: &mut Tester) -> Vec<Run> {
        let mut recorded = Vec::new();
        let run = |engine| {
            let start = Instant::now();
            let run = match (&self.content, engine) {
                (Content::Test(file, test), _) => self.run_test(tester, file, test, engine),
                (Content::Case(case), Some(engine)) => {
                    self.result(Some(engine), self.run_case(case, engine, plan, interpret, &mut recorded))
                }
                (Content::Case(_), None) => self.result(None, failed(no_blocks(&self.path))),
                (Content::Unusable(error), _) => self.result(None, failed(error)),
            };
            Run { time: start.elapsed(), ..run }
        };
        let mut runs: Vec<_> = self.engines(plan).into_iter().map(run).collect();
        if let Content::Case(case) = &self.content
            && !recorded.is_empty()
            && let Err(cause) = bless::save(&self.full_path, case, &recorded)
        {
            for run in runs.iter_mut().filter(|run| matches!(run.outcome, Outcome::Blessed)) {
                run.outcome = failed(format!("not blessed: cannot write `{}`: {cause}", self.path.to_slash_lossy()));
            }
        }
        runs
    }

    fn result(&self, engine: Option<Engine>, outcome: Outcome) -> Run {
        let (path, area, name) = (self.path.clone(), self.area.clone(), self.name.clone());
        Run { path, area, name, test: None, printed: Vec::new(), engine, outcome, time: Duration::ZERO }
    }

    fn run_test(&self, tester: &mut Tester, file: &TestFile, test: &str, engine: Option<Engine>) -> Run {
        let run = match panic::catch_unwind(AssertUnwindSafe(|| tester.run(file, test, engine))) {
            Ok(result) => {
                let outcome = result.failure.map_or(Outcome::Passed, failed);
                Run { printed: result.printed, ..self.result(result.engine, outcome) }
            }
            Err(_) => self.result(engine, failed(PANICKED)),
        };
        Run { test: Some(test.to_owned()), ..run }
    }

    /// Checks a case, or else adds its output to `recorded` if that differs from its block.
    fn run_case(
        &self,
        case: &Case,
        engine: Engine,
        plan: &Plan,
        interpret: Interpret,
        recorded: &mut Vec<(Engine, Vec<u8>)>,
    ) -> Outcome {
        let run = |max_bytes| match &plan.program {
            Some(program) => program.run(&self.path, case, engine, max_bytes),
            None => interpret(case, engine, max_bytes),
        };
        // A departure is tscript's own, and its block holds what a real engine printed.
        let departure = self.departures.iter().find(|listed| listed.engine == engine && plan.program.is_none());
        if !plan.blesses || departure.is_some() {
            return match (runner::check(case, engine, run), departure) {
                (Ok(()), None) => Outcome::Passed,
                (Ok(()), Some(_)) => failed("it passes, but is listed as a known departure: take it off the list"),
                (Err(failure), None) => Outcome::Failed(failure),
                (Err(_), Some(departure)) => Outcome::Departed(departure.reason.clone()),
            };
        }
        if plan.engines.is_none() && case.blocks.len() > 1 && plan.program.as_ref().is_some_and(Program::is_one_engine)
        {
            return failed("not blessed: the case has several blocks, so name the dialect that the program stands for");
        }
        match runner::record(run) {
            Ok(output) if case.expected_for(engine) == Some(&output) => Outcome::Passed,
            Ok(output) => {
                recorded.push((engine, output));
                Outcome::Blessed
            }
            Err(failure) => Outcome::Failed(failure),
        }
    }
}

fn failed(cause: impl ToString) -> Outcome {
    Outcome::Failed(Failure::new(cause))
}
