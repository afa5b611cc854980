//! Counting and timing the calls of script functions.

use std::cmp::Reverse;

use crate::{FunctionProfile, Interpreter};

impl Interpreter {
    /// Starts counting and timing the calls of script functions, which makes calls slower. Any profile in progress is
    /// discarded. The times include the time during which a job is paused.
    pub fn start_profile(&mut self) {
        self.world.change_tracers(|tracers| tracers.profiler = Some(Box::default()));
    }

    /// Stops profiling, and returns the functions that were called, in descending order of their own time. The list is
    /// empty if no profile was started.
    pub fn finish_profile(&mut self) -> Vec<FunctionProfile> {
        let profiler = self.world.change_tracers(|tracers| tracers.profiler.take());
        let mut profiles = profiler.map_or(Vec::new(), |profiler| profiler.finish());
        profiles.sort_by_key(|profile| Reverse(profile.own_time()));
        profiles
    }
}
