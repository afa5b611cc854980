//! Tracing calls: `trace(true)` prints them, the profiler counts and times them, and the host may watch them.

use std::rc::Rc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use tscript_grammar::lossy_text;
use tscript_sim::Value;

use super::{CodeBlock, Frame, World};
use crate::bytecode::Role;
use crate::diagnostic::abbreviated;
use crate::{Level, Location, StackFrame};

/// The calls and the time of one script function while a profile was running.
#[derive(Clone, Debug)]
pub struct FunctionProfile {
    name: String,
    location: Location,
    calls: u64,
    own: Duration,
    total: Duration,
}

impl FunctionProfile {
    /// Returns the function's name, with its namespace.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns where the function was defined.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Returns how often the function was called.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// Returns the wall-clock time spent in the function's own code and in the native functions that it called.
    pub fn own_time(&self) -> Duration {
        self.own
    }

    /// Returns the function's own time plus the time of the script functions that it called.
    pub fn total_time(&self) -> Duration {
        self.total
    }
}

/// The observers of calls.
#[derive(Default)]
pub(crate) struct Tracers {
    /// Whether `trace(true)` is in effect.
    pub(crate) prints: bool,
    pub(crate) profiler: Option<Box<Profiler>>,
    pub(crate) on_call: Vec<TraceHook<StackFrame>>,
    pub(crate) on_line: Vec<TraceHook<Location>>,
}

type TraceHook<T> = Box<dyn FnMut(&T)>;

#[derive(Default)]
pub(crate) struct Profiler {
    /// The index of each function in `tallies`. The tally keeps the code alive, so its address is not reused.
    indices: HashMap<*const CodeBlock, usize>,
    tallies: Vec<Tally>,
    open: Vec<OpenCall>,
}

/// The totals of one function.
struct Tally {
    code: Rc<CodeBlock>,
    calls: u64,
    own: Duration,
    total: Duration,
    /// How many calls of the function are running. Only the outermost of them counts toward the total.
    running: usize,
}

/// A call that has not returned yet.
struct OpenCall {
    tally: usize,
    /// The index of the call's frame.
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

    /// Ends the profile and returns its results. A file that runs twice defines its functions twice, and such
    /// definitions are merged.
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
    /// Changes the tracers, and makes threaded code return to the dispatch loop so that the change takes effect.
    pub(crate) fn change_tracers<T>(&mut self, change: impl FnOnce(&mut Tracers) -> T) -> T {
        let result = change(&mut self.calls.tracers);
        let Tracers { prints, profiler, on_call, on_line } = &self.calls.tracers;
        self.calls.tracing = *prints || profiler.is_some() || !on_call.is_empty() || !on_line.is_empty();
        self.budget.request_dispatcher();
        result
    }

    /// Tells the tracers that the innermost frame has just been entered.
    #[cold]
    pub(crate) fn trace_entry(&mut self, arguments: &[Value]) {
        if self.calls.tracers.prints {
            let arguments: Vec<_> = arguments.iter().map(|argument| abbreviated(&self.text(argument))).collect();
            self.print_trace(|name| format!("Entering {name}({})", arguments.join(", ")));
        }
        if let (Some(profiler), Some(frame)) = (&mut self.calls.tracers.profiler, self.calls.frames.last()) {
            profiler.enter(&frame.code, self.calls.frames.len() - 1);
        }
        if let Some(Frame { code, .. }) = self.calls.frames.last().filter(|_| !self.calls.tracers.on_call.is_empty()) {
            let called = StackFrame { function: code.title(), location: code.place_of_definition() };
            self.calls.tracers.on_call.iter_mut().for_each(|hook| hook(&called));
        }
    }

    /// Tells the tracers that the innermost frame is about to return.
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
        const MAX_INDENT_LEVELS: usize = 40;
        let Some(code) = self.calls.frames.last().map(|frame| &frame.code) else { return };
        let Role::Function(header) = &code.role else { return };
        let package =
            header.package.as_ref().map_or(String::new(), |package| format!("[{}]", lossy_text(package.text())));
        let line = line(&format!("{package}{}", code.title()));
        let indent = self.calls.script_frames().take(MAX_INDENT_LEVELS).count().saturating_sub(1) * 3;
        self.host.print(Level::Info, format!("{:indent$}{line}", "").as_bytes());
    }
}
