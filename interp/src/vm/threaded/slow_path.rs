//! The handler that runs an instruction with the baseline interpreter's code, without leaving the fast tier.

use tscript_sim::Value;

use super::{Handler, Machine, Next, pc_of};
use crate::runtime::World;
use crate::vm::execute::{Flow, execute_in_frame};

/// The function of an instruction that has no other, and the last fallback of every other.
#[cold]
#[inline(never)]
pub(super) fn slow_path(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let (pc, world) = (pc_of(sequence), &mut *machine.world);
    let may_run = !world.budget.needs_dispatcher() && !world.lacks_frame();
    let Some(frame) = world.calls.frames.last_mut().filter(|_| may_run) else {
        return Next::baseline(pc);
    };
    frame.pc = pc + 1;
    let next = match execute_in_frame(&frame.code.clone(), pc as usize, &machine.lower_stack, slots, world) {
        Ok(Flow::Next | Flow::TaskPending(_)) => pc + 1,
        Ok(Flow::Jump(target)) => {
            world.budget.fuel += target.0 as isize - pc as isize - 1;
            target.0
        }
        Ok(Flow::NeedsInterpreter) => return Next::baseline(pc),
        Err(error) => {
            world.fail(error);
            pc + 1
        }
    };
    if world.budget.needs_dispatcher() { Next::dispatcher(next) } else { Next::go_to(next) }
}

impl World {
    /// Stores an error for the dispatch loop to raise.
    pub(super) fn fail(&mut self, error: crate::Error) {
        self.calls.failure = Some(error);
        self.budget.request_dispatcher();
    }
}
