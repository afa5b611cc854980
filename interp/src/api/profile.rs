//! Counting and timing the calls of script functions.

use std::cmp::Reverse;

use crate::{FunctionProfile, Interpreter};

impl Interpreter {
    /// Starts to count and time the calls of script functions, which makes calls slower.
    /// The time during which a job is paused counts too.
    pub fn start_profile(&mut self) {
        self.world.change_tracers(|tracers| tracers.profiler = Some(Box::default()));
    }

    /// Ends the profile. Gives the functions that were called, with the most own time first.
    pub fn finish_profile(&mut self) -> Vec<FunctionProfile> {
        let profiler = self.world.change_tracers(|tracers| tracers.profiler.take());
        let mut profiles = profiler.map_or(Vec::new(), |profiler| profiler.finish());
        profiles.sort_by_key(|profile| Reverse(profile.own_time()));
        profiles
    }
}
