//! Running the debugger's expressions with the locals of a frame.

use tscript_sim::{Text, Value};

use crate::Result;
use crate::runtime::{Env, Step, World};
use crate::vm::Interpreter;

/// How many frames an evaluation may use beyond the limit, so that it works even when the run has reached that limit.
const SPARE_FRAMES: usize = 64;

impl Interpreter {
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
