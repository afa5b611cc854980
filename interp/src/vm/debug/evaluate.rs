//! Running the debugger's expressions with the locals of a frame.

use tscript_sim::{Text, Value};

use crate::Result;
use crate::runtime::{Env, Frame, Step, World};
use crate::vm::Interpreter;

/// How many frames an evaluation may use beyond the limit, so that it works even when the run has reached that limit.
const SPARE_FRAMES: usize = 64;

impl Interpreter {
    /// Evaluates an expression in the innermost frame of script, as the condition of a [`Breakpoint`](crate::Breakpoint)
    /// is evaluated. Unlike [`evaluate`](Self::evaluate), this does not repeat a warning that it has reported before.
    pub fn evaluate_condition(&mut self, condition: &str) -> Result<bool> {
        let frame = self.world.calls.frames.iter().rposition(Frame::is_script);
        let value = self.without_debugger(|vm, _| vm.run_in_frame(frame, condition.as_bytes()))?;
        Ok(value.is_true(&self.world.rules.numbers))
    }

    /// Evaluates code for the debugger, with the locals of the frame at this index if one is given.
    pub(crate) fn run_in_frame(&mut self, frame: Option<usize>, code: &[u8]) -> Result<Value> {
        let mut code = Some(Text::from(code));
        let task = move |env: &mut Env<World>, result| match code.take() {
            Some(code) => env.host_eval_step(code, frame),
            None => Ok(Step::Done(result)),
        };
        let limit = self.world.budget.limits.frames;
        self.world.budget.limits.frames = limit.saturating_add(SPARE_FRAMES);
        let result = self.run_task(Box::new(task));
        self.world.budget.limits.frames = limit;
        result
    }
}
