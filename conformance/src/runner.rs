//! Runs one case on one engine.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::time::Duration;

use tscript::{
    Diagnostic, Dialect, Engine, FileSystem, Interpreter, Job, Level, Limits, MemoryFiles, Mode, Output, Progress,
};

use crate::{Case, Failure};

const SIMULATED_TIME: Duration = Duration::from_millis(700);
const DEFAULT_STEPS: u64 = 100_000_000;
const DEFAULT_MEMORY: usize = 1 << 30;
const MAX_WARNINGS: usize = 10;
/// The number of characters that are kept of a warning or an error. A script chooses the text of some messages.
const MAX_MESSAGE_CHARS: usize = 10_000;
/// The number of bytes beyond the length of the expected output that are kept for the diff.
const MAX_EXTRA_BYTES: usize = 64 << 10;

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
        self.check_observed(case, engine, None)
    }

    /// Checks a case, and also sends every line and diagnostic of the run to `observer`.
    pub(crate) fn check_observed(
        &self,
        case: &Case,
        engine: Engine,
        observer: Option<Box<dyn Output>>,
    ) -> Result<(), Failure> {
        let Some(expected) = case.expected_for(engine) else {
            return Err(Failure::new(format!("the case has no block for {engine}")));
        };
        let recorder = Recorder { record: Rc::default(), max_bytes: expected.len() + MAX_EXTRA_BYTES, observer };
        let record = Rc::clone(&recorder.record);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.run(case, engine, recorder)));
        let Record { printed, warnings } = record.take();
        let summary = match outcome {
            Ok(Ok(())) if printed == expected => return Ok(()),
            Ok(Ok(())) => "the output differs (- expected, + printed)".to_owned(),
            Ok(Err(error)) => shortened(&error),
            Err(_) => "the interpreter panicked".to_owned(),
        };
        Err(Failure { summary, expected: expected.to_vec(), printed, warnings })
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

#[derive(Default)]
struct Record {
    printed: Vec<u8>,
    warnings: Vec<String>,
}

/// Records a bounded amount of output, so that a case that prints endlessly cannot exhaust memory.
struct Recorder {
    record: Rc<RefCell<Record>>,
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
