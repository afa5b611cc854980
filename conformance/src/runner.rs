//! Runs one case on one engine.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::time::Duration;

use tscript::{
    Diagnostic, Dialect, Engine, FileSystem, Interpreter, Job, Level, Limits, MemoryFiles, Mode, Output, Progress,
};

use tscript_headless::TestOptions;

use crate::{Case, Failure};

const SIMULATED_TIME: Duration = Duration::from_millis(700);
const DEFAULT_STEPS: u64 = 100_000_000;
const DEFAULT_MEMORY: usize = 1 << 30;
pub(crate) const PANICKED: &str = "the interpreter panicked";
pub(crate) const MAX_WARNINGS: usize = 10;
/// The number of characters that are kept of a warning or an error. A script chooses the text of some messages.
const MAX_MESSAGE_CHARS: usize = 10_000;
/// The number of bytes beyond the length of the expected output that are kept for the diff.
const MAX_EXTRA_BYTES: usize = 64 << 10;
/// The most output that is written into a case.
const MAX_RECORDED_BYTES: usize = 4 << 20;

/// The settings with which cases run. Each run gets a new interpreter and an empty game root in memory.
#[derive(Clone, Copy, Debug)]
pub struct Runner {
    slice: Option<u64>,
    mode: Mode,
    max_steps: u64,
    max_memory: usize,
}

impl Default for Runner {
    fn default() -> Self {
        Self::new()
    }
}

impl Runner {
    /// Creates a runner that never pauses, and limits each run to 100 million steps and 1 GB.
    pub fn new() -> Self {
        Self { slice: None, mode: Mode::default(), max_steps: DEFAULT_STEPS, max_memory: DEFAULT_MEMORY }
    }

    /// Makes each run pause and resume after every `steps` steps.
    #[must_use]
    pub fn slice(self, steps: u64) -> Self {
        Self { slice: Some(steps.max(1)), ..self }
    }

    /// Sets the mode in which the interpreter runs code.
    #[must_use]
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Sets the mode to [`Mode::Plain`] if `plain` is `true`, and otherwise to the default mode.
    #[must_use]
    pub fn plain(self, plain: bool) -> Self {
        self.mode(if plain { Mode::Plain } else { Mode::default() })
    }

    /// Sets the number of steps above which a run fails.
    #[must_use]
    pub fn max_steps(self, max_steps: u64) -> Self {
        Self { max_steps, ..self }
    }

    /// Sets the memory, in bytes, above which a run fails.
    #[must_use]
    pub fn max_memory(self, max_memory: usize) -> Self {
        Self { max_memory, ..self }
    }

    /// Calls [`Runner::check_engine`] with the engine that `dialect` stands for.
    pub fn check(&self, case: &Case, dialect: Dialect) -> Result<(), Failure> {
        self.check_engine(case, dialect.into())
    }

    /// Runs a case, and compares what it prints with its block for `engine`.
    pub fn check_engine(&self, case: &Case, engine: Engine) -> Result<(), Failure> {
        check(case, engine, |max_bytes| self.observe(case, engine, max_bytes, None))
    }

    /// Runs a case, and also sends every line and diagnostic of the run to `observer`.
    pub(crate) fn observe(
        &self,
        case: &Case,
        engine: Engine,
        max_bytes: usize,
        observer: Option<Box<dyn Output>>,
    ) -> Transcript {
        let recorder = Recorder { record: Rc::default(), max_bytes, observer };
        let record = Rc::clone(&recorder.record);
        let error = match panic::catch_unwind(AssertUnwindSafe(|| self.run(case, engine, recorder))) {
            Ok(outcome) => outcome.err().map(|error| shortened(&error)),
            Err(_) => Some(PANICKED.to_owned()),
        };
        Transcript { error, ..record.take() }
    }

    /// Gives tests this runner's mode and limits.
    pub(crate) fn apply_to(&self, options: &mut TestOptions) {
        (options.mode, options.max_steps, options.max_memory) = (self.mode, self.max_steps, self.max_memory);
    }

    fn run(&self, case: &Case, engine: Engine, output: Recorder) -> tscript::Result<()> {
        let files = MemoryFiles::new();
        let stored = files.write(case.game_path, &case.script);
        stored.map_err(|cause| tscript::Error::new(cause.to_string()))?;
        let mut limits = Limits::default();
        limits.steps = Some(self.max_steps);
        limits.memory = Some(self.max_memory);
        let mut vm =
            Interpreter::builder().engine(engine).files(files).output(output).limits(limits).mode(self.mode).build();
        self.finish(&mut vm, Job::file(case.game_path))?;
        if vm.quit_status().is_none() {
            self.finish(&mut vm, Job::advance(SIMULATED_TIME))?;
        }
        Ok(())
    }

    fn finish(&self, vm: &mut Interpreter, job: Job) -> tscript::Result<()> {
        let Some(steps) = self.slice else {
            return vm.run(job).map(drop);
        };
        vm.start(job)?;
        while let Progress::Paused = vm.resume(steps)? {}
        Ok(())
    }
}

fn shortened(message: &impl ToString) -> String {
    message.to_string().chars().take(MAX_MESSAGE_CHARS).collect()
}

/// What one run of a case printed, and how it ended.
#[derive(Default)]
pub(crate) struct Transcript {
    pub(crate) printed: Vec<u8>,
    pub(crate) warnings: Vec<String>,
    /// Why the run fails, whatever it printed.
    pub(crate) error: Option<String>,
    /// Why the output may be compared, but must not be recorded.
    pub(crate) doubt: Option<String>,
}

/// Compares a run with a case's block. `run` takes the number of bytes of output that are worth keeping.
pub(crate) fn check(case: &Case, engine: Engine, run: impl FnOnce(usize) -> Transcript) -> Result<(), Failure> {
    let Some(expected) = case.expected_for(engine) else {
        return Err(Failure::new(format!("the case has no block for {engine}")));
    };
    let Transcript { printed, mut warnings, error, doubt } = run(expected.len() + MAX_EXTRA_BYTES);
    if error.is_none() && printed == expected {
        return Ok(());
    }
    warnings.extend(doubt.filter(|_| error.is_none()));
    let summary = error.unwrap_or_else(|| "the output differs (- expected, + printed)".to_owned());
    Err(Failure { summary, expected: expected.to_vec(), printed, warnings })
}

/// Returns the output of a run, if it is fit to become a block.
pub(crate) fn record(run: impl FnOnce(usize) -> Transcript) -> Result<Vec<u8>, Failure> {
    let Transcript { printed, warnings, error, doubt } = run(MAX_RECORDED_BYTES);
    let is_too_long = printed.len() >= MAX_RECORDED_BYTES;
    let too_long = is_too_long.then(|| format!("the output reaches the limit of {} MB", MAX_RECORDED_BYTES >> 20));
    match error.or(doubt).or(too_long) {
        Some(cause) => Err(Failure { warnings, ..Failure::new(format!("not blessed: {cause}")) }),
        None => Ok(printed),
    }
}

/// Records a bounded amount of output, so that a case that prints endlessly cannot exhaust memory.
struct Recorder {
    record: Rc<RefCell<Transcript>>,
    max_bytes: usize,
    observer: Option<Box<dyn Output>>,
}

impl Output for Recorder {
    fn print(&mut self, level: Level, line: &[u8]) {
        if let Some(observer) = &mut self.observer {
            observer.print(level, line);
        }
        let printed = &mut self.record.borrow_mut().printed;
        if level == Level::Info && printed.len() < self.max_bytes {
            printed.extend_from_slice(&line[..line.len().min(self.max_bytes)]);
            printed.push(b'\n');
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        if let Some(observer) = &mut self.observer {
            observer.diagnostic(diagnostic);
        }
        let warnings = &mut self.record.borrow_mut().warnings;
        if warnings.len() < MAX_WARNINGS {
            warnings.push(shortened(diagnostic));
        }
    }
}
