//! Watching calls: `trace(true)` prints them, and a profile counts and times them.

use std::rc::Rc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use tscript_grammar::lossy_text;
use tscript_sim::Value;

use super::{CodeBlock, World};
use crate::bytecode::Role;
use crate::diagnostic::abbreviated;
use crate::{Level, Location};

/// What one script function took while a profile was running.
#[derive(Clone, Debug)]
pub struct FunctionProfile {
    name: String,
    location: Location,
    calls: u64,
    own: Duration,
    total: Duration,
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

/// Who watches calls.
#[derive(Default)]
pub(crate) struct Tracers {
    pub(crate) prints: bool,
    pub(crate) profiler: Option<Box<Profiler>>,
}

#[derive(Default)]
pub(crate) struct Profiler {
    /// The index in `tallies` of each function, which its tally keeps alive.
    indices: HashMap<*const CodeBlock, usize>,
    tallies: Vec<Tally>,
    open: Vec<OpenCall>,
}

struct Tally {
    code: Rc<CodeBlock>,
    calls: u64,
    own: Duration,
    total: Duration,
    /// Of recursive calls, only the outermost counts toward the total.
    running: usize,
}

struct OpenCall {
    tally: usize,
    /// The index of its frame.
    frame: usize,
    start: Instant,
    in_callees: Duration,
}

impl Profiler {
    fn enter(&mut self, code: &Rc<CodeBlock>, frame: usize) {
        let tally = *self.indices.entry(Rc::as_ptr(code)).or_insert_with(|| {
            let (own, total) = Default::default();
            self.tallies.push(Tally { code: code.clone(), calls: 0, own, total, running: 0 });
            self.tallies.len() - 1
        });
        self.tallies[tally].calls += 1;
        self.tallies[tally].running += 1;
        self.open.push(OpenCall { tally, frame, start: Instant::now(), in_callees: Duration::ZERO });
    }

    /// Ends the calls of this frame and of those above it.
    pub(crate) fn leave(&mut self, frame: usize) {
        while let Some(call) = self.open.pop_if(|call| call.frame >= frame) {
            let (time, tally) = (call.start.elapsed(), &mut self.tallies[call.tally]);
            tally.own += time.saturating_sub(call.in_callees);
            tally.running -= 1;
            if tally.running == 0 {
                tally.total += time;
            }
            if let Some(caller) = self.open.last_mut() {
                caller.in_callees += time;
            }
        }
    }

    /// A file that runs twice defines its functions twice. Those count as one.
    pub(crate) fn finish(mut self) -> Vec<FunctionProfile> {
        self.leave(0);
        let mut profiles = indexmap::IndexMap::new();
        for Tally { code, calls, own, total, .. } in self.tallies {
            let Role::Function(header) = &code.role else { continue };
            let (name, location) = (code.title(), code.source.place(header.span));
            let profile = profiles
                .entry((name.clone(), location.file.clone(), location.line))
                .or_insert(FunctionProfile { name, location, calls: 0, own: Duration::ZERO, total: Duration::ZERO });
            profile.calls += calls;
            profile.own += own;
            profile.total += total;
        }
        profiles.into_values().collect()
    }
}

impl World {
    pub(crate) fn change_tracers<T>(&mut self, change: impl FnOnce(&mut Tracers) -> T) -> T {
        let result = change(&mut self.calls.tracers);
        self.calls.tracing = self.calls.tracers.prints || self.calls.tracers.profiler.is_some();
        self.budget.request_dispatcher();
        result
    }

    /// The innermost frame has just been entered.
    #[cold]
    pub(crate) fn trace_entry(&mut self, arguments: &[Value]) {
        if self.calls.tracers.prints {
            let arguments: Vec<_> = arguments.iter().map(|argument| abbreviated(&self.text(argument))).collect();
            self.print_trace(|name| format!("Entering {name}({})", arguments.join(", ")));
        }
        if let (Some(profiler), Some(frame)) = (&mut self.calls.tracers.profiler, self.calls.frames.last()) {
            profiler.enter(&frame.code, self.calls.frames.len() - 1);
        }
    }

    /// The innermost frame is about to be left.
    #[cold]
    pub(crate) fn trace_return(&mut self, result: &Value) {
        if let Some(profiler) = &mut self.calls.tracers.profiler {
            profiler.leave(self.calls.frames.len().saturating_sub(1));
        }
        if self.calls.tracers.prints {
            let result = abbreviated(&self.text(result));
            self.print_trace(|name| format!("Leaving {name}() - return {result}"));
        }
    }

    fn print_trace(&mut self, line: impl FnOnce(&str) -> String) {
        const MOST_LEVELS: usize = 40;
        let Some(code) = self.calls.frames.last().map(|frame| &frame.code) else { return };
        let Role::Function(header) = &code.role else { return };
        let package =
            header.package.as_ref().map_or(String::new(), |package| format!("[{}]", lossy_text(package.text())));
        let line = line(&format!("{package}{}", code.title()));
        let indent = self.calls.script_frames().take(MOST_LEVELS).count().saturating_sub(1) * 3;
        self.host.print(Level::Info, format!("{:indent$}{line}", "").as_bytes());
    }
}
