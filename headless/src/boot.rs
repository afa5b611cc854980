//! Runs a game against the stand-ins.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use tscript::{Builder, Dialect, Engine, FileSystem, Interpreter, Job, Output, Overlay, Progress, Result, Value};
use tscript_engines::ScriptKind;

use crate::blame::{self, Blame, Setup};
use crate::detect::Start;
use crate::emulator::{Call, Emulator, modules, shims};
use crate::game::OpenedGame;
use crate::inventory::without_dso;
use crate::journal::{Journal, Recorder};
use crate::report::{Ending, ObjectTree};
use crate::{EngineApi, Report, TestFile, key};

/// The native that starts a game which has no main script.
const START_FUNCTION: &str = "startWithoutMainScript";

/// An opened game, with the files that one boot of it sees. Several boots can share the work of opening a game.
pub(crate) struct MountedGame {
    pub(crate) opened: Rc<OpenedGame>,
    pub(crate) files: Rc<Overlay>,
}

impl Deref for MountedGame {
    type Target = OpenedGame;

    fn deref(&self) -> &OpenedGame {
        &self.opened
    }
}

/// A game in an interpreter, with stand-ins for its engine's natives. [`Game::prepare`](crate::Game::prepare) creates a
/// `Boot`.
pub struct Boot {
    vm: Interpreter,
    pub(crate) emulator: Rc<Emulator>,
    pub(crate) journal: Rc<RefCell<Journal>>,
    ending: Ending,
    /// The objects as they were at `quit()`, before the game's `onExit` deleted them.
    last_objects: Option<ObjectTree>,
    /// How the latest run went, if it may have been held up by a stand-in.
    suspicious_run: Option<blame::Run>,
    blame: Option<Blame>,
}

impl Boot {
    pub(crate) fn new(game: OpenedGame, builder: Builder, output: impl Output + 'static) -> Result<Self> {
        Self::mounted(MountedGame { files: Rc::clone(&game.files), opened: Rc::new(game) }, builder, output)
    }

    pub(crate) fn mounted(game: MountedGame, builder: Builder, output: impl Output + 'static) -> Result<Self> {
        let recorded_in = Rc::new(OnceCell::new());
        let output = Recorder { output, journal: Rc::clone(&recorded_in) };
        let builder = builder.engine(game.engine).files(Rc::clone(&game.files));
        let mut vm = builder.output(output).build();
        let journal = Rc::clone(recorded_in.get_or_init(|| Rc::new(Journal::new(&game.inventory, &vm.meter()).into())));
        let emulator = Emulator::new(game, &vm);
        emulator.install(&mut vm)?;
        for error in emulator.game.archive_errors.iter().chain(&emulator.game.inventory.warnings()) {
            vm.warn(tscript::DiagnosticKind::File, "", error);
        }
        if !matches!(emulator.game.start, Start::Script(_)) {
            let (emulator, journal) = (Rc::clone(&emulator), Rc::clone(&journal));
            let start = move |vm: &mut Interpreter| start_without_main(&emulator, &journal, vm);
            vm.register_function(&format!("{START_FUNCTION}()"), "Starts the game.", start)?;
        }
        shims::run_all(&emulator, &mut vm)?;
        if emulator.game.start == Start::AllScripts {
            // Only the missing game knows the order in which the scripts run, so all their functions are defined first.
            for script in emulator.game.inventory.scripts().filter(|script| !TestFile::is_named(script)) {
                // An error in a script is reported later, when the script runs.
                _ = vm.reload(script);
            }
        }
        let runs = Rc::clone(&journal);
        vm.on_exec_from(move |path, caller| runs.borrow_mut().add_run(without_dso(path), caller));
        Ok(Self {
            vm,
            emulator,
            journal,

            ending: Ending::Unfinished,
            last_objects: None,
            suspicious_run: None,
            blame: None,
        })
    }

    /// Returns the interpreter. A native that the host registers on it replaces the stand-in, and no longer appears in
    /// the report.
    pub fn interpreter(&mut self) -> &mut Interpreter {
        &mut self.vm
    }

    /// Consumes the boot and returns its interpreter, which keeps the game and the stand-ins. No report can be made
    /// afterwards.
    pub fn into_interpreter(self) -> Interpreter {
        self.vm
    }

    /// Returns the engine that was asked for or detected.
    pub fn engine(&self) -> Engine {
        self.emulator.game.engine
    }

    /// Returns the family of [`engine`](Self::engine).
    pub fn dialect(&self) -> Dialect {
        Dialect::of_engine(self.engine())
    }

    /// Returns the game root: the folder or archive that the game's paths are relative to.
    pub fn root(&self) -> &Path {
        &self.emulator.game.root
    }

    /// Returns the folders on disk in which a path from the game root is looked up, in that order: the folder for
    /// writes, the mods and the game. Archives are left out.
    pub fn folders(&self) -> &[PathBuf] {
        &self.emulator.game.folders
    }

    /// Returns the files that the game's scripts see, including those that they have written.
    pub fn files(&self) -> impl FileSystem + use<> {
        Rc::clone(&self.emulator.game.files)
    }

    /// Returns the natives of the game's engine, with those that its descriptions add.
    pub fn engine_api(&self) -> &EngineApi {
        &self.emulator.stock
    }

    /// Returns a function that turns warnings of typos on or off, even while a script is running.
    ///
    /// A typo is a name that no engine has and that the game's scripts did not use when it was opened. By default, such
    /// a name is taken for a native of the game's own engine and gets a stand-in, which hides the mistakes in code that
    /// a user enters.
    pub fn typo_switch(&self) -> impl Fn(bool) + use<> {
        let emulator = self.emulator.clone();
        move |is_on| emulator.typos.are_reported.set(is_on)
    }

    /// Returns the number of script files in the game.
    pub fn script_count(&self) -> usize {
        self.emulator.game.inventory.scripts().count()
    }

    /// Returns the job that starts the game, for a host that runs the job itself, such as a debugger. After this call,
    /// [`run`](Self::run) runs only events.
    pub fn take_main_job(&mut self) -> Job {
        self.emulator.has_started.set(true);
        match &self.emulator.game.start {
            Start::Script(main) => Job::file(main),
            Start::Modules | Start::AllScripts => Job::call(START_FUNCTION, ()),
        }
    }

    /// Starts the game if it has not started, and runs its events in simulated time.
    ///
    /// The run stops when a script calls `quit()`, when no event is pending, or when simulated time reaches `end`.
    /// After `quit()`, the game's `onPreExit` and `onExit` functions run. If the run fails, [`report`](Self::report)
    /// still describes everything up to the error.
    pub fn run(&mut self, end: Duration) -> Result<()> {
        let ending = self.run_until(end);
        self.finish(ending, end)
    }

    /// Does about `steps` steps of what [`run`](Self::run) does. Call this with the same `end` until the result is
    /// [`Progress::Done`]. The game's exit functions are not paused, nor is code that a stand-in calls.
    pub fn run_slice(&mut self, end: Duration, steps: u64) -> Result<Progress> {
        match self.slice_until(end, steps).transpose() {
            Some(ending) => self.finish(ending, end).map(|()| Progress::Done(Value::default())),
            None => Ok(Progress::Paused),
        }
    }

    /// Records how a run has ended, and shuts the game down if it has quit.
    fn finish(&mut self, ending: Result<Ending>, end: Duration) -> Result<()> {
        self.suspicious_run = blame::Run::if_suspicious(&self.emulator, &self.vm, &ending, end);
        let ending = ending.and_then(|ending| self.shut_down().and(Ok(ending)));
        self.ending = match &ending {
            Ok(ending) => *ending,
            Err(error) => {
                self.journal.borrow_mut().add_error(error.diagnostic());
                Ending::Error
            }
        };
        ending.map(drop)
    }

    pub(crate) fn run_until(&mut self, end: Duration) -> Result<Ending> {
        while let Some(job) = self.next_job(end) {
            self.vm.run(job)?;
        }
        match (self.vm.quit_status(), self.vm.next_event()) {
            (Some(_), _) => Ok(Ending::Quit),
            (None, None) => Ok(Ending::Idle),
            (None, Some(_)) => self.vm.advance(end.saturating_sub(self.vm.time())).and(Ok(Ending::Time)),
        }
    }

    /// Returns `None` if the steps are used up before the run has ended.
    fn slice_until(&mut self, end: Duration, steps: u64) -> Result<Option<Ending>> {
        let mut left = steps;
        while left > 0 {
            if !self.vm.is_paused() {
                let Some(job) = self.next_job(end) else { return self.run_until(end).map(Some) };
                self.vm.start(job)?;
            }
            let before = self.vm.steps();
            self.vm.resume(left)?;
            left = left.saturating_sub((self.vm.steps() - before).max(1));
        }
        Ok(None)
    }

    /// Returns the job that starts the game or that runs its next events, unless no script is left to run before `end`.
    fn next_job(&mut self, end: Duration) -> Option<Job> {
        if !self.emulator.has_started.get() {
            return Some(self.take_main_job());
        }
        let left = end.saturating_sub(self.vm.time());
        self.vm.next_event().filter(|delay| *delay <= left && self.vm.quit_status().is_none()).map(Job::advance)
    }

    /// Runs the game's exit functions, once, if a script has called `quit()`.
    fn shut_down(&mut self) -> Result<()> {
        if self.vm.quit_status().is_some() && self.last_objects.is_none() {
            self.last_objects = Some(ObjectTree::of(&self.vm));
            for callback in ["onPreExit", "onExit"] {
                if self.vm.has_function(callback) {
                    self.vm.call(callback, ())?;
                }
            }
        }
        Ok(())
    }

    /// If the latest [`run`](Self::run) quit early or stalled, looks for the stand-ins whose results are to blame. The
    /// [`report`](Self::report) then names them, with a shim to try.
    ///
    /// This boots the game again up to 40 times, each time with other results, and discards what those boots print and
    /// write. Each of them starts from `builder` and has the limits of this boot, less the memory that this one holds.
    /// `register` must add the natives that the host has added to this boot.
    pub fn find_blame(&mut self, builder: impl Fn() -> Builder, register: impl Fn(&mut Interpreter) -> Result<()>) {
        let found = self.suspicious_run.and_then(|run| {
            let (game, meter, mut limits) = (&self.emulator.game, self.vm.meter(), self.vm.limits());
            limits.memory = limits.memory.map(|limit| limit.saturating_sub(self.vm.memory_used()));
            blame::find(&Setup { game, meter, limits, run, builder: &builder, register: &register })
        });
        self.blame = found.or_else(|| blame::of_loops(&self.emulator));
    }

    /// Returns a report of the natives that the game has used so far, and of those that its other code mentions.
    pub fn report(&self) -> Report {
        let objects = self.last_objects.clone();
        let objects = objects.unwrap_or_else(|| ObjectTree::of(&self.vm));
        Report::new(&self.emulator, &self.vm, &self.journal.borrow(), self.ending, objects)
            .with_blame(self.blame.clone())
    }
}

/// Starts a game that has no main script, by loading its modules or else by running each of its scripts.
fn start_without_main(emulator: &Emulator, journal: &RefCell<Journal>, vm: &mut Interpreter) -> Result<()> {
    if emulator.game.start == Start::Modules {
        return modules::load_project(&mut Call::new(emulator, vm));
    }
    // Scripts that another script executes come last, so that their callers can run them in the intended order. Of
    // the others, those that start an add-on come first.
    let inventory = &emulator.game.inventory;
    let called: HashSet<_> = inventory.execs().map(|(_, _, path)| key(&path)).collect();
    let mut scripts: Vec<_> = inventory.scripts().collect();
    scripts.retain(|script| ScriptKind::of(script) == Some(ScriptKind::Code) && !TestFile::is_named(script));
    scripts.sort_by_key(|script| (called.contains(&key(script)), !crate::detect::starts_add_on(script)));
    for path in scripts {
        if vm.quit_status().is_none() && !journal.borrow().has_run(path) {
            Call::new(emulator, vm).exec(path)?;
        }
    }
    Ok(())
}
