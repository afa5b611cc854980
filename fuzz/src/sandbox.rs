//! An interpreter with small limits and files in memory, which records what scripts print.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use tscript::{Engine, ErrorKind, Interpreter, Job, Level, Limits, MemoryFiles, Mode, Output, Progress};

const SCRIPT_NAME: &str = "base/case.cs";
const MAX_PRINTED_BYTES: usize = 1 << 20;

pub struct Sandbox {
    pub vm: Interpreter,
    printed: Printed,
    /// Whether a job reached a limit. Equivalent runs can reach a limit at different points, so their output may then
    /// differ.
    reached_limit: bool,
}

#[derive(Clone, Default)]
struct Printed(Rc<RefCell<Vec<u8>>>);

impl Output for Printed {
    fn print(&mut self, level: Level, line: &[u8]) {
        let mut printed = self.0.borrow_mut();
        if level == Level::Info && printed.len() < MAX_PRINTED_BYTES {
            printed.extend(line.iter().chain(b"\n"));
        }
    }
}

/// Picks an engine by the length of an input, so that any script can be a seed unchanged.
pub fn engine_of(input: &[u8]) -> Engine {
    Engine::all().nth(input.len() % Engine::all().count()).unwrap_or_default()
}

impl Sandbox {
    pub fn new(engine: Engine) -> Self {
        Self::with_mode(engine, Mode::default())
    }

    /// Creates a sandbox for each mode. The plain mode comes first, because it is the reference.
    pub fn every_mode(engine: Engine) -> [Self; 3] {
        [Mode::Plain, Mode::Tiered, Mode::Eager].map(|mode| Self::with_mode(engine, mode))
    }

    fn with_mode(engine: Engine, mode: Mode) -> Self {
        let mut limits = Limits::default();
        limits.steps = Some(30_000);
        limits.memory = Some(8 << 20);
        limits.frames = 300;
        limits.string_bytes = 100_000;
        limits.file_bytes = 100_000;
        let printed = Printed::default();
        let builder = Interpreter::builder().engine(engine).mode(mode).limits(limits);
        let vm = builder.files(MemoryFiles::new()).output(printed.clone()).build();
        Self { vm, printed, reached_limit: false }
    }

    /// Runs a script and then its first second of events, pausing after every `slice` steps.
    pub fn play(&mut self, script: &[u8], slice: u64) {
        self.run(Job::source(SCRIPT_NAME, script), slice);
        self.run(Job::advance(Duration::from_secs(1)), slice);
    }

    pub fn run(&mut self, job: Job, slice: u64) {
        let outcome = self.vm.start(job).and_then(|()| {
            while self.vm.resume(slice)? == Progress::Paused {}
            Ok(())
        });
        match outcome.map_err(|error| (error.kind(), error)) {
            Ok(()) | Err((ErrorKind::Syntax, _)) => {}
            Err((ErrorKind::Limit, _)) => self.reached_limit = true,
            Err((_, error)) => panic!("a script cannot cause this error: {error}"),
        }
    }
}

/// Asserts that the sandboxes printed the same output since the last check, ignoring any that has reached a limit.
pub fn assert_same(sandboxes: &[Sandbox]) {
    let complete = sandboxes.iter().filter(|sandbox| !sandbox.reached_limit);
    let mut outputs = complete.map(|sandbox| sandbox.printed.0.take().escape_ascii().to_string());
    let Some(first) = outputs.next() else { return };
    for other in outputs {
        for (a, b) in first.split("\\n").zip(other.split("\\n")) {
            assert_eq!(a, b);
        }
        assert_eq!(first.len(), other.len());
    }
}
