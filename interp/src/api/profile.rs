//! Counting and timing the calls of script functions.

use std::cmp::Reverse;
use std::time::Duration;

use crate::{Interpreter, Location};

/// What one script function took while a profile was running.
#[derive(Clone, Debug)]
pub struct FunctionProfile {
    pub(crate) name: String,
    pub(crate) location: Location,
    pub(crate) calls: u64,
    pub(crate) own: Duration,
    pub(crate) total: Duration,
}

impl FunctionProfile {
    /// Its name, with its namespace.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it was defined.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// How often it was called.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// The real time in its own code and in the natives that it called.
    pub fn own_time(&self) -> Duration {
        self.own
    }

    /// Its own time, and that of the script functions that it called.
    pub fn total_time(&self) -> Duration {
        self.total
    }
}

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
        profiles.sort_by_key(|profile| Reverse(profile.own));
        profiles
    }
}
