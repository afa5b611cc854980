//! An interpreter with small limits and files in memory, which records what scripts print.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use tscript::{Dialect, ErrorKind, Interpreter, Job, Level, Limits, MemoryFiles, Output, Progress};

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

/// The length of an input picks its dialect, so that a script is a seed as it stands.
pub fn dialect_of(input: &[u8]) -> Dialect {
    Dialect::ALL[input.len() % Dialect::ALL.len()]
}

impl Sandbox {
    pub fn new(dialect: Dialect) -> Self {
        Self::with_mode(dialect, false)
    }

    /// One in the fast mode and one in the plain mode.
    pub fn both_modes(dialect: Dialect) -> [Self; 2] {
        [false, true].map(|plain| Self::with_mode(dialect, plain))
    }

    fn with_mode(dialect: Dialect, plain: bool) -> Self {
        let mut limits = Limits::default();
        limits.steps = Some(30_000);
        limits.memory = Some(8 << 20);
        limits.frames = 300;
        limits.string_bytes = 100_000;
        limits.file_bytes = 100_000;
        let printed = Printed::default();
        let builder = Interpreter::builder().dialect(dialect).plain(plain).limits(limits);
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

/// Checks that both printed the same since the last check, unless one was cut short.
pub fn assert_same([a, b]: &[Sandbox; 2]) {
    if a.reached_limit || b.reached_limit {
        return;
    }
    let [a, b] = [a, b].map(|sandbox| sandbox.printed.0.take().escape_ascii().to_string());
    for (a, b) in a.split("\\n").zip(b.split("\\n")) {
        assert_eq!(a, b);
    }
    assert_eq!(a.len(), b.len());
}
