//! The dispatch loop. It runs threaded code where it can, and otherwise one instruction of the baseline interpreter or
//! one step of a task. In between, it checks for interrupts and limits.

use tscript_sim::{Exceeded, Value};

use super::Interpreter;
use super::threaded::{self, Exit};
use crate::bytecode::{Convert, Op};
use crate::{Mode, Result};

/// Threaded code stops only at a jump or a call, so the baseline interpreter runs any budget smaller than this.
const FEW_STEPS: u64 = 64;
/// An interrupt is noticed within about this many steps.
const STEPS_BETWEEN_CHECKS: u64 = 10_000;

/// The reason that the dispatch loop stopped.
pub(crate) enum Stop {
    Finished,
    OutOfSteps,
}

impl Interpreter {
    /// Runs the innermost job until it ends, or until the step count reaches about `stop_at`.
    pub(crate) fn dispatch(&mut self, stop_at: u64) -> Result<Stop> {
        while let Some(frame) = self.world.calls.frames.get(self.world.calls.first_frame..).and_then(<[_]>::last) {
            let (has_handlers, task) =
                (frame.code.handlers.get().is_some(), (!frame.is_script()).then_some(frame.base));
            if self.world.meter().is_interrupted() {
                return Err(Exceeded::Interrupted.into());
            }
            match (stop_at.saturating_sub(self.world.meter().steps()), task) {
                (0, _) => return Ok(Stop::OutOfSteps),
                (_, Some(base)) => self.resume_task(base)?,
                (left, _) if has_handlers && !self.world.calls.tracing && self.burst(left) >= FEW_STEPS => {
                    self.run_threaded(self.burst(left))?
                }
                _ if self.world.mode == Mode::Eager && frame.code.build_handlers(&self.world) => {}
                _ if self.world.calls.tracing => self.step_traced()?,
                _ => self.step()?,
            }
            self.run_field_hooks()?;
            if self.world.budget.must_measure() {
                self.measure()?;
            }
        }
        Ok(Stop::Finished)
    }

    /// Returns the steps for one run of threaded code, out of those that are left in the slice. Threaded code may use
    /// them once for its instructions and again for their charges, and stops a little late. Near the deadline it
    /// therefore gets only a part of what is left, and the baseline interpreter takes the last steps.
    #[inline]
    fn burst(&self, left: u64) -> u64 {
        let meter = self.world.meter();
        let safe = meter.deadline().map_or(u64::MAX, |(step, _)| step.saturating_sub(meter.steps()) / 4);
        left.min(safe).min(STEPS_BETWEEN_CHECKS)
    }

    /// Runs threaded code for about this many steps, or until it needs the baseline interpreter or the dispatch loop.
    #[inline(never)]
    fn run_threaded(&mut self, steps: u64) -> Result<()> {
        (self.world.budget.checkpoint, self.world.budget.fuel) = (self.world.meter().steps() + steps, steps as isize);
        let exit = loop {
            let exit = threaded::run(&mut self.world, &mut self.stack, &self.builtins);
            let (Exit::Returned, Some(frame)) = (exit, self.world.calls.frames.last()) else { break exit };
            let result = std::mem::take(&mut self.stack[frame.base]);
            self.leave(result);
            if self.world.calls.frames.last().is_none_or(|frame| !frame.is_script()) {
                break exit;
            }
        };
        if let Exit::Baseline(pc) | Exit::Host(pc) | Exit::Dispatcher(pc) = exit {
            self.world.budget.fuel -= pc as isize;
            self.world.calls.save_pc(pc as usize);
        }
        self.world.meter().charge((steps as isize - self.world.budget.fuel) as u64);
        match exit {
            // A charge may have used up the steps, so the dispatch loop checks them before the next instruction.
            Exit::Baseline(_) | Exit::Host(_) if self.world.meter().spend(0).is_err() => Ok(()),
            Exit::Baseline(_) | Exit::Host(_) => self.step(),
            Exit::Returned => Ok(()),
            _ => self.handle_dispatcher_exit(),
        }
    }

    /// Does the work for which threaded code has exited: raises its error, or starts its pending task.
    fn handle_dispatcher_exit(&mut self) -> Result<()> {
        if let Some(error) = self.world.calls.failure.take() {
            return Err(error);
        }
        let Some(frame) = self.world.calls.frames.last() else { return Ok(()) };
        if self.world.calls.pending_task.is_none() {
            return Ok(());
        }
        let (dst, convert) = match &frame.code.ops[frame.pc as usize - 1] {
            Op::Call { site } => (site.dst, site.convert),
            Op::Register { dst, .. } => (*dst, Convert::Keep),
            _ => return Ok(()),
        };
        self.finish_native(Value::EMPTY, frame.base + dst.index(), convert)
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use tscript_engines::Rules;
    use tscript_files::GameFiles;

    use super::*;
    use crate::compiler::Selection;
    use crate::runtime::{CodeBlock, Host, Step, World, call_once};
    use crate::{Engine, Level, Limits, Policy};

    /// Runs a script once, and returns its top level.
    fn run(mode: Mode, script: &str) -> Rc<CodeBlock> {
        let (engine, limits) = (Engine::default(), Limits::default());
        let files = GameFiles::new(None, engine, limits.file_bytes);
        let host = Host::new(files, Box::new(|_: Level, _: &[u8]| {}), None, Policy::default());
        let mut vm = Interpreter::with_world(World::new(Rules::of(engine), mode, limits, host));
        let code = vm.world.compile_file("a.cs", script.as_bytes(), Selection::All).whole().unwrap();
        vm.run_task(Box::new(call_once(Step::Run(code.clone(), None)))).unwrap();
        code
    }

    #[test]
    fn the_eager_mode_runs_even_cold_code_as_threaded_code() {
        let script = "function f(%a) { $b = %a * 2; return $b + 1; } $a = f(3);";
        for (mode, is_threaded) in [(Mode::Eager, true), (Mode::Tiered, false), (Mode::Plain, false)] {
            let top_level = run(mode, script);
            let function = top_level.feedback(0).function.get().unwrap();
            assert_eq!(top_level.handlers.get().is_some(), is_threaded, "{mode:?}");
            assert_eq!(function.hotness.get() == 0, is_threaded, "{mode:?}");
        }
    }

    #[test]
    fn hot_code_becomes_threaded_code_except_in_the_plain_mode() {
        let script = "for ($i = 0; $i < 100; $i++) {}";
        assert!(run(Mode::Tiered, script).handlers.get().is_some());
        assert!(run(Mode::Plain, script).handlers.get().is_none());
    }
}
