//! Runs tests that are written in TorqueScript, each in a new interpreter. `docs/testing.md` gives the rules.

mod coverage;
mod file;
mod folders;
mod message;
mod record;
mod run;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use path_slash::PathExt;
use tscript::{Builder, Engine, Error, FileAccess, Folder, Interpreter, Level, Limits, Mode, Policy, Result};

use crate::Game;
use crate::game::OpenedGame;
pub use coverage::Coverage;
pub use file::{InvalidTestFile, TestFile};
use folders::Folders;
use run::{Calls, Run, Subject};

/// The settings with which tests run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestOptions {
    /// The game that boots before each test.
    pub game: Option<Game>,
    /// The simulated time at which a boot ends if events are still pending. The default is 60 seconds.
    pub boot_time: Duration,
    /// The game root of tests that have no game. The default is the folder of the test file.
    pub root: Option<PathBuf>,
    /// The engine of tests that have no game, unless [`Tester::run`] is given one. The default is the one that the
    /// file's extension implies.
    pub engine: Option<Engine>,
    /// The mode in which the interpreter runs code.
    pub mode: Mode,
    /// The most steps of a test, and the most steps of its boot. The default is 100 million.
    pub max_steps: u64,
    /// The most memory of a test, in bytes. The default is 1 GB.
    pub max_memory: usize,
    /// The record to which each test adds the lines that it runs.
    pub coverage: Option<Coverage>,
    /// Changes the settings of each test's interpreter, for example to add a language. The default changes nothing.
    pub configure: fn(Builder) -> Builder,
}

impl Default for TestOptions {
    fn default() -> Self {
        Self {
            game: None,
            boot_time: Duration::from_secs(60),
            root: None,
            engine: None,
            mode: Mode::default(),
            max_steps: 100_000_000,
            max_memory: 1 << 30,
            coverage: None,
            configure: |builder| builder,
        }
    }
}

impl TestOptions {
    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.total_steps, limits.memory) = (Some(self.max_steps), Some(self.max_memory));
        limits
    }

    fn builder(&self) -> Builder {
        (self.configure)(Interpreter::builder().limits(self.limits()).mode(self.mode))
    }
}

/// The outcome of one test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestResult {
    /// The engine that the test ran on, or `None` if its game could not be opened.
    pub engine: Option<Engine>,
    /// Why the test failed, if it did. The first line is a summary.
    pub failure: Option<String>,
    /// The last thousand lines that were printed after the boot.
    pub printed: Vec<String>,
}

/// A runner of tests on one thread. It opens a game once, and boots it anew for each test. Whatever a test writes stays
/// in memory, and no other test sees it.
pub struct Tester {
    options: TestOptions,
    /// The opened game, by the engine that was asked for.
    games: HashMap<Option<Engine>, Result<Rc<OpenedGame>>>,
}

impl Tester {
    /// Creates a runner. No file is read until a test runs.
    pub fn new(options: TestOptions) -> Self {
        Self { options, games: HashMap::new() }
    }

    /// Returns the full name of every `Test::` function.
    pub fn functions() -> impl Iterator<Item = &'static str> {
        crate::emulator::testing::names()
    }

    /// Runs one of the [`tests`](TestFile::tests) of a file. The default engine is the game's, or else the one that the
    /// file's extension implies. A test that fails runs a second time, to gather the clues for its message.
    pub fn run(&mut self, file: &TestFile, test: &str, engine: Option<Engine>) -> TestResult {
        // Noting each call keeps code out of the fast tier, and only the message of a failure needs the calls. So a
        // test that fails runs again to note them. Coverage slows the code as much, and must count each test once.
        if self.options.coverage.is_some() {
            return self.run_once(file, test, engine, Calls::Noted);
        }
        let result = self.run_once(file, test, engine, Calls::Ignored);
        let repeated = result.failure.is_some().then(|| self.run_once(file, test, engine, Calls::Noted));
        repeated.filter(|repeated| repeated.failure.is_some()).unwrap_or(result)
    }

    fn run_once(&mut self, file: &TestFile, test: &str, engine: Option<Engine>, calls: Calls) -> TestResult {
        match self.prepare(file, engine) {
            Ok((subject, folders)) => Run::new(&self.options, file, folders, calls).perform(subject, test),
            Err(error) => TestResult { engine, failure: Some(error.to_string()), printed: Vec::new() },
        }
    }

    fn prepare(&mut self, file: &TestFile, engine: Option<Engine>) -> Result<(Subject, Folders)> {
        let (options, own_folder) = (&self.options, file.folder());
        let Some(game) = &options.game else {
            let root = options.root.as_deref().unwrap_or(own_folder);
            let subject =
                Subject::Folder(open_folder(root)?, engine.or(options.engine).unwrap_or_else(|| file.engine()));
            return Ok((subject, Folders::new(root, &[], file)?));
        };
        let opened = self.games.entry(engine).or_insert_with(|| {
            let game = engine.into_iter().fold(game.clone(), Game::engine);
            // Preparing runs the shims, whose writes must not reach the files that all tests share.
            let builder = options.builder().policy(Policy::default().files(FileAccess::WriteToMemory));
            game.prepare(builder, |_: Level, _: &[u8]| {}).map(|boot| Rc::clone(&boot.emulator.game.opened))
        });
        let opened = opened.clone()?;
        let folders = Folders::new(&opened.root, options.game.as_ref().map_or(&[], |game| &game.mods), file)?;
        Ok((Subject::Game(opened), folders))
    }
}

/// Opens a folder for reading. An empty path is the working directory.
fn open_folder(path: &Path) -> Result<Folder> {
    let folder = Folder::new(Path::new(".").join(path)).map(Folder::read_only);
    folder.map_err(|cause| Error::new(format!("cannot use `{}`: {cause}", path.to_slash_lossy())))
}
