//! What the host supplies to an interpreter, and what the interpreter has to tell the host.

use std::cell::RefCell;
use std::time::Duration;

use tscript_files::GameFiles;

use super::report::ReportedWarnings;
use super::threaded::ThreadedBlocks;
use super::{World, catch_panic};
use crate::{Clock, Diagnostic, Level, Location, Output, Policy, Result};

/// The date at which an interpreter with no clock starts: 1 January 2000.
const CLOCKLESS_START: Duration = Duration::from_secs(946_684_800);

/// The steps for one request to the file system, which takes several system calls on a disk.
pub(crate) const FILE_STEPS: u64 = 64;

/// Returns the steps for looking up a path. In the worst case, each of its folders is looked up from the root.
pub(crate) fn lookup_steps(path: &str) -> u64 {
    FILE_STEPS + (path.split('/').count() as u64).pow(2) + path.len() as u64 / 4
}

type ExecHook = Box<dyn FnMut(&str, Option<&Location>)>;

/// The interpreter's only access to the outside world: files, output and the clock, under the host's policy.
pub(crate) struct Host {
    pub(crate) files: GameFiles,
    pub(super) output: Box<dyn Output>,
    /// A second output, which gets a copy of everything for a debugger.
    pub(crate) output_copy: Option<Box<dyn Output>>,
    clock: Option<Box<dyn Clock>>,
    pub(crate) policy: Policy,
    pub(crate) on_exec: Vec<ExecHook>,
    /// The time since the Unix epoch at which the interpreter was created.
    pub(crate) created_at: Duration,
    /// The exit status, once a script has called `quit`.
    pub(crate) quit_status: Option<i32>,
    /// The warnings that have been reported, so that none is repeated.
    pub(crate) warned: ReportedWarnings,
    /// The warning at which a debugger may stop, once the instruction has ended.
    pub(crate) last_warning: Option<Diagnostic>,
    /// Whether a debugger has run code. Only then is `last_warning` kept.
    pub(crate) keeps_last_warning: bool,
    /// The code in which a debugger must set traps before it runs.
    pub(crate) threaded_blocks: RefCell<ThreadedBlocks>,
    /// Whether the note about a `.dso` file from another engine has been reported.
    pub(crate) noted_foreign_dso: bool,
    /// Whether the code of the latest `eval` had an error that was reported.
    pub(crate) last_eval_had_error: bool,
}

impl Host {
    pub(crate) fn new(
        files: GameFiles,
        output: Box<dyn Output>,
        clock: Option<Box<dyn Clock>>,
        policy: Policy,
    ) -> Host {
        Host {
            created_at: clock.as_ref().map_or(CLOCKLESS_START, |clock| clock.now()),
            files,
            output,
            output_copy: None,
            clock,
            policy,
            on_exec: Vec::new(),
            quit_status: None,
            warned: ReportedWarnings::default(),
            last_warning: None,
            keeps_last_warning: false,
            threaded_blocks: RefCell::default(),
            noted_foreign_dso: false,
            last_eval_had_error: false,
        }
    }

    pub(crate) fn print(&mut self, level: Level, line: &[u8]) {
        self.output.print(level, line);
        self.output_copy.iter_mut().for_each(|copy| copy.print(level, line));
    }

    /// Lets every warning be reported again.
    pub(crate) fn forget_warnings(&mut self) {
        self.warned = ReportedWarnings::default();
    }

    pub(crate) fn utc_offset(&self) -> i32 {
        self.clock.as_ref().map_or(0, |clock| clock.utc_offset())
    }
}

impl World {
    /// Tells the host that a file is about to run.
    pub(crate) fn notify_exec(&mut self, path: &str) -> Result<()> {
        let caller = self.calls.location();
        catch_panic(|| {
            self.host.on_exec.iter_mut().for_each(|hook| hook(path, caller.as_ref()));
            Ok(())
        })
    }

    /// Returns the time since the Unix epoch. With no clock, the date follows the simulated time.
    pub(super) fn now(&self) -> Duration {
        match &self.host.clock {
            Some(clock) => clock.now(),
            None => CLOCKLESS_START.saturating_add(Duration::from_millis(self.scheduler.time)),
        }
    }
}
