//! Running a game against the stand-ins.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use tscript::{Builder, Dialect, Interpreter, Job, Output, Result};

use crate::detect::Start;
use crate::engine::{Call, Engine, modules, shims};
use crate::game::Opened;
use crate::journal::{Journal, Recorder};
use crate::report::{Ending, TreeNode};
use crate::survey::{Script, without_dso};
use crate::{Report, key};

/// The native that starts a game which has no main script.
const START_FUNCTION: &str = "startWithoutMainScript";

/// A game in an interpreter, with stand-ins for its engine. Made by
/// [`Game::prepare`](crate::Game::prepare).
pub struct Boot {
    vm: Interpreter,
    engine: Rc<Engine>,
    journal: Rc<RefCell<Journal>>,
    has_started: bool,
    ending: Ending,
    /// The objects as they were at `quit()`, before the game's `onExit` deleted them.
    last_objects: Option<Vec<TreeNode>>,
}

impl Boot {
    pub(crate) fn new(game: Opened, builder: Builder, output: impl Output + 'static) -> Result<Self> {
        let journal = Rc::new(RefCell::new(Journal::default()));
        let output = Recorder::new(output, &journal);
        let builder = builder.dialect(game.dialect).files(Rc::clone(&game.files));
        let mut vm = builder.output(output).build();
        let engine = Rc::new(Engine::new(game));
        engine.install(&mut vm)?;
        for refusal in engine.game.refusals.iter().chain(&engine.game.survey.shortfall()) {
            vm.warn(tscript::DiagnosticKind::File, "", refusal);
        }
        if !matches!(engine.game.start, Start::Script(_)) {
            let (engine, journal) = (Rc::clone(&engine), Rc::clone(&journal));
            let start = move |vm: &mut Interpreter| start_without_main(&engine, &journal, vm);
            vm.register_function(&format!("{START_FUNCTION}()"), "Starts the game.", start)?;
        }
        shims::run_all(&engine, &mut vm)?;
        if engine.game.start == Start::AllScripts {
            // Only the missing game knows their order, so each script may call any other's functions.
            for script in &engine.game.survey.scripts {
                // A faulty script is reported when it runs.
                _ = vm.reload(&script.path);
            }
        }
        let runs = Rc::clone(&journal);
        vm.on_exec(move |path: &str| runs.borrow_mut().add_run(without_dso(path)));
        Ok(Self { vm, engine, journal, has_started: false, ending: Ending::Unfinished, last_objects: None })
    }

    /// The interpreter. A native that is registered on it replaces its stand-in, and leaves the
    /// report.
    pub fn interpreter(&mut self) -> &mut Interpreter {
        &mut self.vm
    }

    /// Gives up the report, and keeps the interpreter with the game and the stand-ins in it.
    pub fn into_interpreter(self) -> Interpreter {
        self.vm
    }

    /// The dialect that was asked for or worked out.
    pub fn dialect(&self) -> Dialect {
        self.engine.game.dialect
    }

    /// The folder or archive from which the game's paths start.
    pub fn root(&self) -> &Path {
        &self.engine.game.root
    }

    /// How many script files the game has.
    pub fn script_count(&self) -> usize {
        self.engine.game.survey.scripts.len()
    }

    /// The job that starts the game, for a host that runs it itself, such as a debugger. After
    /// this, [`run`](Self::run) only runs events.
    pub fn take_main_job(&mut self) -> Job {
        self.has_started = true;
        match &self.engine.game.start {
            Start::Script(main) => Job::file(main),
            Start::Modules | Start::AllScripts => Job::call(START_FUNCTION, ()),
        }
    }

    /// Starts the game if it has not started, and runs its events on the simulated clock: until
    /// `quit()`, until none is pending, or until the clock reads `end`. After `quit()` the game's
    /// `onExit` runs. An error still leaves a [`report`](Self::report) of what came before it.
    pub fn run(&mut self, end: Duration) -> Result<()> {
        let ending = self.run_until(end);
        self.ending = match &ending {
            Ok(ending) => *ending,
            Err(error) => {
                self.journal.borrow_mut().add_warning(error.diagnostic());
                Ending::Error
            }
        };
        ending.map(drop)
    }

    fn run_until(&mut self, end: Duration) -> Result<Ending> {
        if !self.has_started {
            let main = self.take_main_job();
            self.vm.run(main)?;
        }
        while self.vm.quit_status().is_none() {
            let left = end.saturating_sub(self.vm.time());
            match self.vm.next_event() {
                None => return Ok(Ending::Idle),
                Some(delay) if delay > left => return self.vm.advance(left).and(Ok(Ending::Time)),
                Some(delay) => self.vm.advance(delay)?,
            }
        }
        if self.last_objects.is_none() {
            self.last_objects = Some(TreeNode::all(&self.vm));
            for callback in ["onPreExit", "onExit"] {
                if self.vm.has_function(callback) {
                    self.vm.call(callback, ())?;
                }
            }
        }
        Ok(Ending::Quit)
    }

    /// What the game has needed so far, and what its other code mentions.
    pub fn report(&self) -> Report {
        let objects = self.last_objects.clone();
        let objects = objects.unwrap_or_else(|| TreeNode::all(&self.vm));
        Report::new(&self.engine, &self.vm, &self.journal.borrow(), self.ending, objects)
    }
}

fn start_without_main(engine: &Engine, journal: &RefCell<Journal>, vm: &mut Interpreter) -> Result<()> {
    if engine.game.start == Start::Modules {
        return modules::load_project(&mut Call::new(engine, vm));
    }
    // Scripts that others run come last, so that those others get to run them in their own order.
    let survey = &engine.game.survey;
    let called: HashSet<_> = survey.execs().map(|(_, _, path)| key(&path)).collect();
    let mut scripts: Vec<&Script> = survey.scripts.iter().collect();
    scripts.retain(|script| !key(&script.path).ends_with(".mis"));
    scripts.sort_by_key(|script| called.contains(&key(&script.path)));
    for Script { path, .. } in scripts {
        if vm.quit_status().is_none() && !journal.borrow().has_run(path) {
            Call::new(engine, vm).exec(path)?;
        }
    }
    Ok(())
}
