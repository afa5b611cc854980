//! Boots a game again with a shim on trial.

use std::cell::RefCell;
use std::rc::Rc;

use tscript::{ErrorKind, Job, Level, MemoryFiles, Meter, Overlay, Result};

use super::Setup;
use super::standing::{Milestone, ResultSource, Standing};
use super::trial::{Trace, Trial};
use super::values::Sources;
use crate::Boot;
use crate::boot::MountedGame;
use crate::report::Ending;

/// The name of the shim on trial, whose lines and functions do not count as progress.
const SHIM: &str = "<trial>";
const MAX_TRIALS: usize = 40;
/// The steps that a trial may take. A real boot takes a few million.
const TRIAL_STEPS: u64 = 20_000_000;
/// The steps after which no further trial starts.
const TOTAL_STEPS: u64 = 100_000_000;

/// Runs trials, within a budget for all of them.
pub(super) struct Lab<'a> {
    setup: &'a Setup<'a>,
    pub(super) sources: Sources<'a>,
    trials: usize,
    steps: u64,
}

impl<'a> Lab<'a> {
    pub(super) fn new(setup: &'a Setup<'a>) -> Self {
        Self { setup, sources: Sources::new(&*setup.game.files), trials: 0, steps: 0 }
    }

    /// Boots the game with a shim. Returns `None` if the budget is spent or the user has interrupted the search.
    pub(super) fn run(&mut self, shim: &str) -> Option<Trial> {
        if self.trials == MAX_TRIALS || self.steps >= TOTAL_STEPS {
            return None;
        }
        let trace = Rc::new(RefCell::new(Trace::default()));
        let mut boot = self.prepare(&trace).ok()?;
        let ending = boot.interpreter().run(Job::source(SHIM, shim)).and_then(|_| boot.run_until(self.setup.run.end));
        let vm = boot.interpreter();
        (self.trials, self.steps) = (self.trials + 1, self.steps + vm.steps());
        let standing =
            Standing { ending: ending.unwrap_or(Ending::Error), milestone: Milestone::of(vm), time: vm.time() };
        (!is_interrupted(&self.setup.meter)).then(|| Trial { standing, trace: trace.take() })
    }

    fn prepare(&self, trace: &Rc<RefCell<Trace>>) -> Result<Boot> {
        // What a trial writes is thrown away.
        let files = Rc::new(Overlay::new(Rc::clone(&self.setup.game.files)).layer(MemoryFiles::new()));
        let game = MountedGame { opened: Rc::clone(&self.setup.game.opened), files };
        let mut limits = self.setup.limits;
        limits.total_steps = Some(limits.total_steps.map_or(TRIAL_STEPS, |own| own.min(TRIAL_STEPS)));
        let mut boot = Boot::mounted(game, (self.setup.builder)().limits(limits), |_: Level, _: &[u8]| {})?;
        let [on_answer, on_line, on_call, on_exec, on_quit] = std::array::from_fn(|_| Rc::clone(trace));
        let emulator = Rc::downgrade(&boot.emulator);
        boot.emulator.usage.borrow_mut().watch(move |vm, native, result| {
            if let Some(source) = emulator.upgrade().and_then(|emulator| ResultSource::of(&emulator, native)) {
                on_answer.borrow_mut().add_answer(vm, native, result, source);
            }
        });
        let vm = boot.interpreter();
        (self.setup.register)(vm)?;
        let (real_meter, interrupter) = (self.setup.meter.clone(), vm.interrupter());
        vm.on_line(move |line| {
            if is_interrupted(&real_meter) {
                interrupter.interrupt();
            }
            if line.file() != SHIM {
                on_line.borrow_mut().add_line(line);
            }
        });
        vm.on_call(move |call| {
            if call.location().is_some_and(|at| at.file() != SHIM) {
                on_call.borrow_mut().add_function(call.function());
            }
        });
        vm.on_exec(move |path| on_exec.borrow_mut().add_script(path));
        for name in ["quit", "realQuit", "quitWithStatus", "quitWithErrorMessage"] {
            let (alias, trace) = (format!("trial_{name}"), Rc::clone(&on_quit));
            if vm.alias_function(name, &alias).is_ok() {
                vm.register_wrapper(&format!("{name}()"), "", move |vm, args| {
                    trace.borrow_mut().add_quit(vm);
                    vm.call(&alias, args)
                })?;
            }
        }
        Ok(boot)
    }
}

fn is_interrupted(meter: &Meter) -> bool {
    meter.spend(0).is_err_and(|error| error.kind() == ErrorKind::Interrupted)
}
