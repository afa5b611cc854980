//! Shorthands for running the common jobs, and access to the state of the running script.

use std::time::Duration;

use crate::compiler::Selection;
use crate::source::Source;
use crate::{
    Diagnostic, DiagnosticKind, Interpreter, IntoArgs, Job, Level, Location, Object, Result, StackFrame, Value,
};

impl Interpreter {
    /// Runs statements or evaluates an expression, and returns the result. See [`Job::eval`].
    pub fn eval(&mut self, code: impl AsRef<[u8]>) -> Result<Value> {
        self.run(Job::eval(code))
    }

    /// Runs a script file. See [`Job::file`].
    pub fn exec(&mut self, path: &str) -> Result<()> {
        self.run(Job::file(path)).map(drop)
    }

    /// Calls a function, and returns its result. See [`Job::call`].
    pub fn call(&mut self, name: &str, args: impl IntoArgs) -> Result<Value> {
        self.call_found(self.world.qualified_function(name.as_bytes()), None, name, args)
    }

    /// Calls a method of an object, and returns its result. See [`Job::method`].
    pub fn call_method(&mut self, object: Object, name: &str, args: impl IntoArgs) -> Result<Value> {
        self.call_found(self.world.method_named(object.0, name.as_bytes()), Some(object), name, args)
    }

    /// Advances simulated time, and runs the events that become due. See [`Job::advance`].
    pub fn advance(&mut self, time: Duration) -> Result<()> {
        self.run(Job::advance(time)).map(drop)
    }

    /// Redefines a file's functions and packages, and runs none of its other statements.
    ///
    /// Objects, globals and events are kept. A file with a syntax error changes nothing. A function that was deleted
    /// from the file stays defined, unless it was in a package.
    pub fn reload(&mut self, path: &str) -> Result<()> {
        self.run(Job::reload(path)).map(drop)
    }

    /// Does what [`reload`](Self::reload) does, for a script that ran as a [`Job::source`].
    pub fn reload_source(&mut self, name: &str, script: impl Into<Vec<u8>>) -> Result<()> {
        self.run(Job::reload_source(name, script.into())).map(drop)
    }

    /// Compiles a script without running it, and returns its errors.
    ///
    /// If the script has syntax errors, only those are returned. Otherwise the result holds up to 100 other compile
    /// errors, such as uses of forbidden features.
    pub fn check(&mut self, name: &str, script: &[u8]) -> Vec<Diagnostic> {
        if let Some(language) = self.world.calls.foreign.language_of(name) {
            let compiled = self.compile_foreign(language, &Source::file(name, Some(script.into())), false);
            return compiled.err().iter().map(|error| error.diagnostic().clone()).collect();
        }
        self.world.errors_in_file(name, script).iter().map(|error| error.diagnostic().clone()).collect()
    }

    /// Compiles a script without running it, and returns a human-readable listing of its bytecode. The format may
    /// change in any release.
    pub fn disassemble(&mut self, name: &str, script: &[u8]) -> Result<String> {
        Ok(self.world.compile_file(name, script, Selection::All).whole()?.disassemble(&self.world.rules.numbers))
    }

    /// Adds a hook that receives the path of each script file that is read in order to be run or reloaded. Hooks run in
    /// the order in which they were added, before the file is compiled, so they also see a file that then fails to
    /// compile. They do not see a [`Job::source`].
    pub fn on_exec(&mut self, mut hook: impl FnMut(&str) + 'static) {
        self.on_exec_from(move |path, _| hook(path));
    }

    /// Adds a hook as [`on_exec`](Self::on_exec) does, which also receives the location of the call that runs the file.
    /// There is none if the host runs the file while no script is running.
    pub fn on_exec_from(&mut self, hook: impl FnMut(&str, Option<&Location>) + 'static) {
        self.world.host.on_exec.push(Box::new(hook));
    }

    /// Resolves a path as the running script would, and returns it relative to the game root.
    pub fn resolve_path(&self, path: &str) -> Result<String> {
        self.world.resolve_path(path.as_bytes())
    }

    /// Returns the simulated time that has passed, in whole milliseconds.
    pub fn time(&self) -> Duration {
        Duration::from_millis(self.world.scheduler.time)
    }

    /// Returns the simulated time that remains until the next event or [tick](Self::schedule_tick), or `None` if
    /// none is pending.
    pub fn next_event(&mut self) -> Option<Duration> {
        let event = self.world.scheduler.events.next_due(&self.world.heap.objects);
        let due = event.into_iter().chain(self.world.scheduler.next_tick()).min()?;
        Some(Duration::from_millis(due.saturating_sub(self.world.scheduler.time)))
    }

    /// Returns the exit status, if a script has called `quit`. No events run while the status is set.
    pub fn quit_status(&self) -> Option<i32> {
        self.world.host.quit_status
    }

    /// Returns the [`quit_status`](Self::quit_status) and clears it, so that events run again.
    pub fn take_quit_status(&mut self) -> Option<i32> {
        self.world.host.quit_status.take()
    }

    /// Returns the location at which a job is paused, or the location of the script code that is calling a native. In
    /// the second case, code in `eval` is attributed to the innermost running file, if there is one.
    pub fn location(&self) -> Option<Location> {
        match self.world.calls.frames.last().filter(|frame| self.is_paused() && frame.is_script()) {
            Some(frame) => Some(frame.code.source.excerpt(frame.span_at(frame.pc))),
            None => self.world.calls.location(),
        }
    }

    /// Returns the running calls of script code, innermost first. The middle of a stack of more than 32 calls is
    /// replaced by one entry. [`call_stack`](Self::call_stack) returns them all, except those of a foreign
    /// [`Language`](crate::Language).
    pub fn backtrace(&self) -> Vec<StackFrame> {
        self.world.calls.short_backtrace()
    }

    /// Prints a line, as `echo`, `warn` and `error` do.
    pub fn print(&mut self, level: Level, line: impl AsRef<[u8]>) {
        self.world.host.print(level, line.as_ref());
    }

    /// Reports a warning at the running script's location. `subject` is the name or the path that it concerns, or
    /// empty.
    ///
    /// The warning is dropped if that location has already reported the same kind and subject (or message, if the
    /// subject is empty), or has reached its limit on warnings. The kind decides the severity.
    pub fn warn(&mut self, kind: DiagnosticKind, subject: &str, message: &str) {
        match subject {
            "" => self.world.warn(kind, message),
            _ => self.world.warn_about(kind, subject.as_bytes(), |_| (message.to_owned(), None)),
        }
    }

    /// Forgets which warnings have been reported, so that the next repeat of each is reported again.
    pub fn forget_warnings(&mut self) {
        self.world.host.forget_warnings();
    }
}
