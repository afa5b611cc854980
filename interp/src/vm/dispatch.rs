//! The dispatch loop. It runs chains of links for as long as it can, then one general step.

use std::sync::atomic::Ordering;

use tscript_sim::Value;

use super::Interpreter;
use super::links::{DEEPEST_CALLS, Exit, Machine, WINDOW};
use crate::Result;
use crate::bytecode::{Convert, Op};
use crate::world::Stack;

/// Links only stop at a jump or a call, so a budget of fewer steps is spent without them.
const FEW_STEPS: u64 = 64;
/// An interrupt is noticed within about this many steps.
const STEPS_BETWEEN_CHECKS: u64 = 10_000;

/// Why the loop stopped.
pub(crate) enum Stop {
    Finished,
    OutOfSteps,
}

impl Interpreter {
    /// Runs the innermost job, up to about step `stop_at`.
    pub(crate) fn dispatch(&mut self, stop_at: u64) -> Result<Stop> {
        while let Some(frame) = self.world.frames.get(self.world.floor..).and_then(<[_]>::last) {
            let (has_links, task) = (frame.code.links.get().is_some(), (!frame.is_script()).then_some(frame.base));
            if self.interrupt.load(Ordering::Relaxed) {
                return Err(self.interrupted());
            }
            match (stop_at.saturating_sub(self.world.steps), task) {
                (0, _) => return Ok(Stop::OutOfSteps),
                (_, Some(base)) => self.resume_task(base)?,
                (left, _) if has_links && left >= FEW_STEPS && !self.world.tracing => {
                    self.run_links(left.min(STEPS_BETWEEN_CHECKS))?
                }
                _ => self.step()?,
            }
            if self.world.must_measure() {
                self.measure()?;
            }
        }
        Ok(Stop::Finished)
    }

    /// Runs about this many steps, or until something needs more than links.
    #[inline(never)]
    fn run_links(&mut self, steps: u64) -> Result<()> {
        (self.world.checkpoint, self.world.fuel) = (self.world.steps + steps, steps as isize);
        let exit = loop {
            let Interpreter { world, stack, builtins, .. } = self;
            let Some(frame) = world.frames.last() else { return Ok(()) };
            let (code, base, pc) = (frame.code.clone(), frame.base, frame.pc);
            let (beneath, slots) = stack.split_at_mut(base);
            world.fuel += pc as isize;
            if slots.len() < WINDOW {
                break Exit::Attention(pc);
            }
            world.frame_ceiling = world.limits.frames.min(world.frames.len() + DEEPEST_CALLS);
            match Machine::new(world, Stack::of(beneath), builtins).run(&code, pc, slots) {
                Exit::Returned => {
                    let result = std::mem::take(&mut slots[0]);
                    self.leave(result);
                    if self.world.frames.last().is_some_and(|frame| !frame.is_script()) {
                        break Exit::Returned;
                    }
                }
                exit => break exit,
            }
        };
        if let Exit::General(pc) | Exit::Attention(pc) = exit {
            self.world.fuel -= pc as isize;
            self.world.save_pc(pc as usize);
        }
        self.world.steps += (steps as isize - self.world.fuel) as u64;
        match exit {
            Exit::General(_) => self.step(),
            Exit::Returned => Ok(()),
            _ => self.attend(),
        }
    }

    /// Takes up the error or the task that the last instruction has left in the world, or makes
    /// room for a new frame.
    fn attend(&mut self) -> Result<()> {
        if let Some(error) = self.world.failure.take() {
            return Err(error);
        }
        let Some(frame) = self.world.frames.last() else { return Ok(()) };
        if self.world.handed_over.is_none() {
            return self.grow_stack(frame.base + WINDOW.max(frame.code.slot_count as usize));
        }
        let (dst, convert) = match &frame.code.ops[frame.pc as usize - 1] {
            Op::Call { site } => (site.dst, site.convert),
            Op::Register { dst, .. } => (*dst, Convert::Keep),
            _ => return Ok(()),
        };
        self.finish_native(Value::EMPTY, frame.base + dst.index(), convert)
    }
}
