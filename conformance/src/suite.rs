//! Filters cases and tests, and runs them in parallel.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;

use tscript::{Dialect, Engine, Output};
use tscript_headless::{TestOptions, Tester};

use crate::entry::{Content, Entry, Plan};
use crate::{Case, Error, Program, Report, Runner, find};

/// The stack size of a worker thread, which matches that of a main thread.
const STACK_BYTES: usize = 8 << 20;

/// A collection of cases and tests, read from files and folders.
#[derive(Debug)]
pub struct Suite {
    entries: Vec<Arc<Entry>>,
    plan: Plan,
    test_options: TestOptions,
}

impl Suite {
    /// Reads each file in `paths`, and each `.cs` and `.tscript` file at any depth in each folder in `paths`. A
    /// malformed case is not an error here, but counts as a failure when the suite runs.
    ///
    /// A file named `*.test.cs` or `*.test.tscript` that has no block holds tests. In and below its folder, any other
    /// script that has no block is left out, unless `paths` names it.
    pub fn find(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let entries = find::entries(paths)?.into_iter().map(Arc::new).collect();
        Ok(Self { entries, plan: Plan::default(), test_options: TestOptions::default() })
    }

    /// Keeps only the cases and tests for whose name `wanted` returns `true`. A case's name is its area, a slash, and
    /// its file name without the extension. A test's name continues with `::` and its function.
    pub fn retain(&mut self, wanted: impl Fn(&str) -> bool) {
        self.entries.retain(|entry| wanted(&entry.name));
    }

    /// Keeps only the runs on these engines. Each test then runs on each of them, instead of on its default engine.
    pub fn retain_engines(&mut self, engines: &[Engine]) {
        self.plan.engines.get_or_insert_with(|| Engine::all().collect()).retain(|engine| engines.contains(engine));
    }

    /// Keeps only the runs on the engines that these dialects stand for.
    pub fn retain_dialects(&mut self, dialects: &[Dialect]) {
        self.retain_engines(&dialects.iter().copied().map(Engine::from).collect::<Vec<_>>());
    }

    /// Leaves out the scripts in a game's folder that have no block, unless [`find`](Self::find) was given their paths.
    pub fn skip_scripts_of(&mut self, game: &Path) {
        if let Ok(game) = dunce::canonicalize(game) {
            self.entries.retain(|entry| !entry.is_plain_script_in(&game));
        }
    }

    /// Returns the number of tests, which does not count cases.
    pub fn test_count(&self) -> usize {
        self.entries.iter().filter(|entry| matches!(entry.content, Content::Test(..))).count()
    }

    /// Sets the game, the root and the coverage of tests. Their mode and limits are those of the [`Runner`].
    pub fn set_test_options(&mut self, options: TestOptions) {
        self.test_options = options;
    }

    /// Makes another program run the cases. Tests, which only tscript can run, are left out.
    pub fn set_program(&mut self, program: Program) {
        self.entries.retain(|entry| !matches!(entry.content, Content::Test(..)));
        self.plan.program = Some(program);
    }

    /// Makes [`run`](Self::run) write what each case prints into its file. A case is recorded on the engines given to
    /// [`retain_engines`](Self::retain_engines), or else on those that it has blocks for, or else on the engine that
    /// its extension implies.
    pub fn bless_when_run(&mut self) {
        self.plan.blesses = true;
    }

    /// Returns a separate suite for each run, with a name such as `library/strlen::t2d`.
    pub fn split(&self) -> Vec<(String, Suite)> {
        let mut runs = Vec::new();
        for entry in &self.entries {
            runs.extend(entry.engines(&self.plan).into_iter().map(|engine| {
                let plan = Plan { engines: engine.map(|engine| vec![engine]), ..self.plan.clone() };
                let name = engine.map_or(entry.name.clone(), |engine| format!("{}::{engine}", entry.name));
                (name, Self { entries: vec![Arc::clone(entry)], plan, test_options: self.test_options.clone() })
            }));
        }
        runs
    }

    /// Runs every case on each engine that it tests, and every test. The report does not depend on `threads`.
    pub fn run(&self, runner: &Runner, threads: NonZeroUsize) -> Report {
        let results: Vec<_> = self.entries.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let interpret = |case: &Case, engine, max_bytes| runner.observe(case, engine, max_bytes, None);
        let work = || {
            let mut tester = self.tester(runner);
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(entry) = self.entries.get(index) else { break };
                results[index].get_or_init(|| entry.run(&self.plan, &interpret, &mut tester));
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads.get().min(self.entries.len()) {
                // If a thread cannot be started, the other threads do its share of the work.
                let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            }
            work();
        });
        Report { runs: results.into_iter().filter_map(OnceLock::into_inner).flatten().collect() }
    }

    /// Runs the suite on this thread, and also sends every line and diagnostic of each case to a clone of `observer`.
    /// This method exists for the project's own tests, and is not part of the stable API.
    #[doc(hidden)]
    pub fn run_observed(&self, runner: &Runner, observer: impl Output + Clone + 'static) -> Report {
        let interpret =
            |case: &Case, engine, max_bytes| runner.observe(case, engine, max_bytes, Some(Box::new(observer.clone())));
        let mut tester = self.tester(runner);
        Report { runs: self.entries.iter().flat_map(|entry| entry.run(&self.plan, &interpret, &mut tester)).collect() }
    }

    fn tester(&self, runner: &Runner) -> Tester {
        let mut options = self.test_options.clone();
        runner.apply_to(&mut options);
        Tester::new(options)
    }
}
