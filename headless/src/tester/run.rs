//! Runs one test: the boot, the top level of its file, `setUp`, the test itself and `tearDown`.

use std::rc::Rc;

use tscript::{Engine, Error, ErrorKind, Folder, Interpreter, Job, Result};

use super::coverage::Tally;
use super::folders::{Folders, belongs_to_tests};
use super::record::{Problem, Recorder};
use super::{TestFile, TestOptions, TestResult, message};
use crate::Boot;
use crate::boot::MountedGame;
use crate::emulator::testing::{self, TestState};
use crate::emulator::{Emulator, HELP};
use crate::game::OpenedGame;

/// What a test runs against.
pub(super) enum Subject {
    Folder(Folder, Engine),
    Game(Rc<OpenedGame>),
}

/// Whether a run keeps the latest calls of the game's functions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Calls {
    Noted,
    Ignored,
}

pub(super) struct Run<'a> {
    options: &'a TestOptions,
    file: &'a TestFile,
    folders: Folders,
    calls: Calls,
    recorder: Recorder,
    tally: Option<Tally>,
    emulator: Option<Rc<Emulator>>,
}

impl<'a> Run<'a> {
    pub(super) fn new(options: &'a TestOptions, file: &'a TestFile, folders: Folders, calls: Calls) -> Self {
        Self { options, file, folders, calls, recorder: Recorder::default(), tally: None, emulator: None }
    }

    pub(super) fn perform(mut self, subject: Subject, test: &str) -> TestResult {
        let engine = match &subject {
            Subject::Folder(_, engine) => *engine,
            Subject::Game(game) => game.engine,
        };
        self.tally = self.options.coverage.as_ref().map(|coverage| coverage.tally(&subject, engine, &self.folders));
        let problems = match self.boot(subject) {
            Ok((mut vm, state)) => self.test(&mut vm, &state, test),
            Err(error) => vec![Problem::of(error.diagnostic(), "the boot failed: ")],
        };
        self.tally.into_iter().for_each(Tally::finish);
        let mut record = self.recorder.0.take();
        record.problems.extend(problems);
        let failure =
            (!record.problems.is_empty()).then(|| message::describe(&record, self.emulator.as_deref(), &self.folders));
        TestResult { engine: Some(engine), failure, printed: record.printed.into() }
    }

    fn boot(&mut self, subject: Subject) -> Result<(Interpreter, Rc<TestState>)> {
        let (builder, output) = (self.options.builder(), self.recorder.clone());
        match subject {
            Subject::Folder(root, engine) => {
                let mut vm = builder.engine(engine).files(self.folders.mount(root)).output(output).build();
                let state = Rc::default();
                vm.define_extras(|vm| testing::install(vm, &state))?;
                self.watch(&mut vm)?;
                Ok((vm, state))
            }
            Subject::Game(opened) => {
                let files = Rc::new(self.folders.mount(Rc::clone(&opened.files)));
                let mut boot = Boot::mounted(MountedGame { opened, files }, builder, output)?;
                self.watch(boot.interpreter())?;
                boot.run_until(self.options.boot_time)?;
                let state = Rc::clone(&self.emulator.insert(Rc::clone(&boot.emulator)).test);
                Ok((boot.into_interpreter(), state))
            }
        }
    }

    /// Prepares an interpreter in which no script of the game has run yet.
    fn watch(&self, vm: &mut Interpreter) -> Result<()> {
        self.tally.iter().for_each(|tally| tally.watch(vm));
        for name in testing::names() {
            if vm.has_function(name) {
                vm.alias_function(name, &own_alias(name))?;
            }
        }
        Ok(())
    }

    fn test(&self, vm: &mut Interpreter, state: &Rc<TestState>, test: &str) -> Vec<Problem> {
        let max_steps = self.options.max_steps;
        let (mut limits, last_step) = (vm.limits(), vm.steps().saturating_add(max_steps));
        limits.total_steps = Some(last_step);
        vm.set_limits(limits);
        vm.forget_warnings();
        if self.calls == Calls::Noted {
            let recorder = self.recorder.clone();
            vm.on_call(move |call| recorder.0.borrow_mut().add_call(call));
        }
        state.start();
        {
            let mut record = self.recorder.0.borrow_mut();
            (record.state, record.has_boot_quit) = (Some(Rc::clone(state)), vm.take_quit_status().is_some());
            record.printed.clear();
        }
        let outcome = self.call_functions(vm, test);
        self.recorder.0.borrow_mut().has_quit = vm.quit_status().is_some();
        match outcome {
            Ok(()) => state.unmet_expectations().into_iter().map(|(at, message)| Problem::new(at, message)).collect(),
            Err(error) if error.kind() == ErrorKind::Limit && vm.steps() >= last_step => {
                let time = vm.time().as_millis();
                let message = format!("`{test}` did not end within the limit of {max_steps} steps (at {time} ms)");
                vec![Problem { message, ..Problem::of(error.diagnostic(), "") }]
            }
            Err(error) => vec![Problem::of(error.diagnostic(), "")],
        }
    }

    fn call_functions(&self, vm: &mut Interpreter, test: &str) -> Result<()> {
        share_test_functions(vm)?;
        vm.run(Job::source(&self.folders.test_path, self.file.script.clone()))?;
        share_test_functions(vm)?;
        for name in ["setUp", test, "tearDown"].into_iter().filter(|&name| name == test || self.file.defines(name)) {
            match defining_line(vm, name) {
                Some((file, _)) if file == self.folders.test_path => vm.call(name, ()).map(drop)?,
                Some(line) => return Err(self.replaced(name, line)),
                None => return Err(Error::new(format!("the top level of the file ended before it defined `{name}`"))),
            }
            // A check that a script has replaced would pass whatever it is given.
            if let Some((name, line)) = testing::names().find_map(|name| Some((name, defining_line(vm, name)?))) {
                return Err(self.replaced(name, line));
            }
        }
        Ok(())
    }

    fn replaced(&self, function: &str, (file, line): (String, u32)) -> Error {
        Error::new(format!("{}:{line}: this function replaces the test's `{function}`", self.folders.shown(&file)))
    }
}

/// Returns the file and the line of a function, unless it is a native or does not exist.
fn defining_line(vm: &Interpreter, function: &str) -> Option<(String, u32)> {
    vm.function(function)?.location().map(|at| (at.file().to_owned(), at.line()))
}

/// Returns the second name of a `Test::` function, which a game's own function does not replace.
fn own_alias(name: &str) -> String {
    name.replace("::", "Natives::")
}

/// Where a game has defined a `Test::` function of its own, makes tests reach tscript's function, and the game its own.
fn share_test_functions(vm: &mut Interpreter) -> Result<()> {
    for name in testing::names() {
        let (own, games) = (own_alias(name), name.replace("::", "::games_"));
        if defining_line(vm, name).is_some() && vm.has_function(&own) {
            vm.alias_function(name, &games)?;
            vm.register_wrapper(&format!("{name}(arguments)"), HELP, move |vm, args| {
                let is_from_test = vm.location().is_some_and(|at| belongs_to_tests(at.file()));
                vm.call(if is_from_test { &own } else { &games }, args)
            })?;
        }
    }
    Ok(())
}
