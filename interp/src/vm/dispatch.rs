//! The dispatch loop. It runs threaded code where it can, and otherwise one instruction of the baseline interpreter or
//! one step of a task. In between, it checks for interrupts and limits.

use tscript_sim::{Exceeded, Value};

use super::Interpreter;
use super::threaded::{self, Exit};
use crate::Result;
use crate::bytecode::{Convert, Op};
use crate::runtime::{CallStack, Ending, Frame, World};

/// Threaded code stops only at a jump or a call, so the baseline interpreter runs any budget smaller than this.
const FEW_STEPS: u64 = 64;
/// An interrupt is noticed within about this many steps.
const STEPS_BETWEEN_CHECKS: u64 = 10_000;

/// The reason that the dispatch loop stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    Finished,
    OutOfSteps,
}

/// What follows a run of threaded code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sequel {
    /// The dispatch loop decides.
    Dispatch,
    /// The baseline interpreter must run the next instruction.
    Baseline,
}

impl CallStack {
    /// Returns the innermost frame, unless the innermost job has no frames left.
    #[inline(always)]
    fn innermost_of_job(&self) -> Option<&Frame> {
        self.frames.last().filter(|_| self.frames.len() > self.first_frame)
    }
}

impl Interpreter {
    /// Runs the innermost job until it ends, or until the step count reaches about `stop_at`.
    #[inline(never)]
    pub(crate) fn dispatch(&mut self, stop_at: u64) -> Result<Stop> {
        self.dispatch_until(stop_at, |_| false)
    }

    /// Runs as [`dispatch`](Self::dispatch) does, but also stops if `must_pause` returns true. It is asked before each
    /// step of a task, each instruction of the baseline interpreter and each run of threaded code.
    #[inline(always)]
    pub(super) fn dispatch_until(&mut self, stop_at: u64, must_pause: impl Fn(&mut Self) -> bool) -> Result<Stop> {
        while let Some(frame) = self.world.calls.innermost_of_job() {
            let (has_handlers, task) =
                (frame.code.handlers.get().is_some(), (!frame.is_script()).then_some(frame.base));
            if self.world.meter().is_interrupted() {
                return Err(Exceeded::Interrupted.into());
            }
            match (stop_at.saturating_sub(self.world.meter().steps()), task) {
                (left, _) if left == 0 || must_pause(self) => return Ok(Stop::OutOfSteps),
                (_, Some(base)) => self.resume_task(base)?,
                (left, _) if has_handlers && self.tracers_allow_threaded_code() && self.burst(left) >= FEW_STEPS => {
                    let (exit, steps) = self.start_threaded(self.burst(left));
                    if self.end_call_from_host(exit, steps) {
                        break;
                    }
                    if self.continue_threaded(exit, steps)? == Sequel::Baseline && !must_pause(self) {
                        self.step()?;
                    }
                }
                (FEW_STEPS.., _) if self.world.mode.is_eager() && self.build_innermost_handlers() => {}
                _ if self.world.calls.tracing => self.step_traced()?,
                _ => self.step()?,
            }
            self.run_deferred_work()?;
        }
        Ok(Stop::Finished)
    }

    /// Runs the frame that a job has just started with as threaded code, if that is possible. Returns whether the job
    /// has ended. For a short function, the dispatch loop would cost more than the function does.
    #[inline(always)]
    pub(super) fn run_first_frame(&mut self) -> Result<bool> {
        let steps = self.burst(u64::MAX);
        let has_handlers = self.world.calls.frames.last().is_some_and(|frame| frame.code.handlers.get().is_some());
        if steps < FEW_STEPS || !has_handlers || self.world.calls.tracing {
            return Ok(false);
        }
        let (exit, steps) = self.start_threaded(steps);
        if self.end_call_from_host(exit, steps) {
            return Ok(true);
        }
        if self.continue_threaded(exit, steps)? == Sequel::Baseline {
            self.step()?;
        }
        self.run_deferred_work().map(|()| false)
    }

    /// Ends the job if threaded code has returned from the job's first frame, and nothing else is left to do. The
    /// result is in that frame's first slot, which is where the host expects it.
    #[inline(always)]
    fn end_call_from_host(&mut self, exit: Exit, steps: u64) -> bool {
        let World { calls, budget, .. } = &self.world;
        let has_ended =
            matches!(exit, Exit::Returned) && calls.frames.len() == calls.first_frame + 1 && !budget.needs_dispatcher();
        if has_ended {
            budget.meter.charge((steps as isize - budget.fuel) as u64);
            self.world.pop_frame();
        }
        has_ended
    }

    /// Returns whether threaded code may run. Most tracers must see every instruction or every call. The profiler needs
    /// only the calls of script functions, for which it has traps.
    #[inline(always)]
    fn tracers_allow_threaded_code(&mut self) -> bool {
        if !self.world.calls.tracing {
            return true;
        }
        self.trap_new_threaded_code();
        let tracers = &self.world.calls.tracers;
        !tracers.prints && tracers.on_call.is_empty() && tracers.on_line.is_empty()
    }

    fn build_innermost_handlers(&self) -> bool {
        self.world.calls.frames.last().is_some_and(|frame| frame.code.build_handlers(&self.world))
    }

    /// Does what has to wait until an instruction has ended: runs the hooks of fields, and measures memory.
    #[inline(always)]
    fn run_deferred_work(&mut self) -> Result<()> {
        self.run_field_hooks()?;
        if self.world.budget.must_measure() { self.measure() } else { Ok(()) }
    }

    /// Returns the steps for one run of threaded code, out of those that are left in the slice. Threaded code may use
    /// them once for its instructions and again for their charges, and stops a little late. Near the deadline it
    /// therefore gets only a part of what is left, and the baseline interpreter takes the last steps.
    #[inline(always)]
    fn burst(&self, left: u64) -> u64 {
        let meter = self.world.meter();
        let safe = meter.deadline().map_or(u64::MAX, |(step, _)| step.saturating_sub(meter.steps()) / 4);
        left.min(safe).min(STEPS_BETWEEN_CHECKS)
    }

    /// Starts a run of threaded code that may take about this many steps. Returns its exit, and the fuel that it got.
    #[inline(always)]
    fn start_threaded(&mut self, steps: u64) -> (Exit, u64) {
        let now = self.world.meter().steps();
        self.world.budget.checkpoint = now + steps;
        // The run must stop where the next sample is due, which may be in the middle of a short job.
        #[cfg(feature = "jit")]
        let steps = steps.min(self.world.jit.next_sample.saturating_sub(now).max(FEW_STEPS));
        self.world.budget.fuel = steps as isize;
        (threaded::run(&mut self.world, &mut self.stack, &self.builtins), steps)
    }

    /// Handles the first exit of a run that started with this many steps. After a call of a host function or a return,
    /// the run continues.
    #[inline(never)]
    fn continue_threaded(&mut self, mut exit: Exit, steps: u64) -> Result<Sequel> {
        // The fuel that was left when the instructions were last charged to the meter.
        let mut charged_fuel = steps as isize;
        loop {
            exit = match exit {
                Exit::Host(pc) if !self.world.budget.needs_dispatcher() => {
                    match self.run_host_calls(pc, &mut charged_fuel)? {
                        Some(exit) => exit,
                        None => return Ok(Sequel::Dispatch),
                    }
                }
                Exit::Returned if self.return_to_script() => {
                    threaded::run(&mut self.world, &mut self.stack, &self.builtins)
                }
                _ => return self.end_threaded(exit, charged_fuel),
            };
        }
    }

    /// Leaves the frame whose threaded code has returned. Returns whether its caller is script of the same job.
    #[inline(never)]
    fn return_to_script(&mut self) -> bool {
        match self.world.calls.frames.last() {
            Some(frame)
                if (frame.result, frame.convert, frame.ending) != (frame.base, Convert::Keep, Ending::Plain) =>
            {
                let result = self.take_slot(frame.base);
                self.leave(result);
            }
            _ => self.world.pop_frame(),
        }
        self.world.calls.innermost_of_job().is_some_and(Frame::is_script)
    }

    /// Charges for the instructions that threaded code has run since it had this much fuel, and handles its last exit.
    #[inline(never)]
    fn end_threaded(&mut self, exit: Exit, charged_fuel: isize) -> Result<Sequel> {
        if let Exit::Baseline(pc) | Exit::Host(pc) | Exit::Dispatcher(pc) = exit {
            self.world.budget.fuel -= pc as isize;
            self.world.calls.save_pc(pc as usize);
        }
        self.world.meter().charge((charged_fuel - self.world.budget.fuel) as u64);
        #[cfg(feature = "jit")]
        if self.world.meter().steps() >= self.world.jit.next_sample {
            threaded::sample(&mut self.world);
        }
        match exit {
            // A charge may have used up the steps, so the dispatch loop checks them before the next instruction.
            Exit::Baseline(_) | Exit::Host(_) if self.world.meter().spend(0).is_ok() => Ok(Sequel::Baseline),
            Exit::Dispatcher(_) => self.handle_dispatcher_exit().map(|()| Sequel::Dispatch),
            _ => Ok(Sequel::Dispatch),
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
    use crate::Mode;
    use std::rc::Rc;

    use tscript_engines::Rules;
    use tscript_files::GameFiles;

    use super::*;
    use crate::compiler::Selection;
    use crate::runtime::{CodeBlock, Host, Step, call_once};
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
