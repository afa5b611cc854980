//! Counting, timing and watching the calls of script functions.

use std::cmp::Reverse;

use crate::{FunctionProfile, Interpreter, Location, StackFrame};

impl Interpreter {
    /// Starts counting and timing the calls of script functions, which makes calls slower. Any profile in progress is
    /// discarded. The times include the time during which a job is paused.
    pub fn start_profile(&mut self) {
        self.world.change_tracers(|tracers| tracers.profiler = Some(Box::default()));
        self.renew_traps();
    }

    /// Stops profiling, and returns the functions that were called, in descending order of their own time. The list is
    /// empty if no profile was started.
    pub fn finish_profile(&mut self) -> Vec<FunctionProfile> {
        let profiler = self.world.change_tracers(|tracers| tracers.profiler.take());
        self.renew_traps();
        let mut profiles = profiler.map_or(Vec::new(), |profiler| profiler.finish());
        profiles.sort_by_key(|profile| Reverse(profile.own_time()));
        profiles
    }

    /// Adds a hook that receives each call of a script function, with the location of the function's definition. From
    /// then on, no code runs in the fast tier.
    pub fn on_call(&mut self, hook: impl FnMut(&StackFrame) + 'static) {
        self.world.change_tracers(|tracers| tracers.on_call.push(Box::new(hook)));
    }

    /// Adds a hook that receives each line of a file just before the line runs. From then on, no code runs in the fast
    /// tier. [`breakpoint_lines`](Self::breakpoint_lines) lists the lines of a file that have code.
    pub fn on_line(&mut self, hook: impl FnMut(&Location) + 'static) {
        self.world.change_tracers(|tracers| tracers.on_line.push(Box::new(hook)));
    }
}
