//! The common ways to run script, and the state of a run.

use std::time::Duration;

use crate::compiler::Selection;
use crate::{
    Diagnostic, DiagnosticKind, Interpreter, IntoArgs, Job, Level, Location, Object, Result, StackFrame, Value,
};

impl Interpreter {
    /// Runs [`Job::eval`].
    pub fn eval(&mut self, code: impl AsRef<[u8]>) -> Result<Value> {
        self.run(Job::eval(code))
    }

    /// Runs [`Job::file`].
    pub fn exec(&mut self, path: &str) -> Result<()> {
        self.run(Job::file(path)).map(drop)
    }

    /// Runs [`Job::call`].
    pub fn call(&mut self, name: &str, args: impl IntoArgs) -> Result<Value> {
        self.run(Job::call(name, args))
    }

    /// Runs [`Job::method`].
    pub fn call_method(&mut self, object: Object, name: &str, args: impl IntoArgs) -> Result<Value> {
        self.run(Job::method(object, name, args))
    }

    /// Runs [`Job::advance`].
    pub fn advance(&mut self, time: Duration) -> Result<()> {
        self.run(Job::advance(time)).map(drop)
    }

    /// Defines a file's functions and packages anew, and runs none of its other statements.
    /// Objects, globals and events stay. A file with a syntax error changes nothing. A function that
    /// was deleted from the file stays defined, unless it was in a package.
    pub fn reload(&mut self, path: &str) -> Result<()> {
        self.run(Job::reload(path)).map(drop)
    }

    /// Compiles a script without running it, and gives every error in it.
    pub fn check(&mut self, name: &str, script: &[u8]) -> Vec<Diagnostic> {
        self.world.errors_in_file(name, script).iter().map(|error| error.diagnostic().clone()).collect()
    }

    /// The bytecode of a script, for people to read. Its form may change in any release.
    pub fn disassemble(&mut self, name: &str, script: &[u8]) -> Result<String> {
        Ok(self.world.compile_file(name, script, Selection::All).whole()?.disassemble(&self.world.rules.numbers))
    }

    /// Hears the path of each file that is about to run, after the hooks so far.
    pub fn on_exec(&mut self, hook: impl FnMut(&str) + 'static) {
        self.world.host.on_exec.push(Box::new(hook));
    }

    /// A path as the running script means it, from the game's root.
    pub fn resolve_path(&self, path: &str) -> Result<String> {
        Ok(self.world.host.files.expand(path.as_bytes(), self.world.calls.script_path().as_deref())?)
    }

    /// The simulated time so far.
    pub fn time(&self) -> Duration {
        Duration::from_millis(self.world.scheduler.time)
    }

    /// How long it is until the next event, if one is pending.
    pub fn next_event(&mut self) -> Option<Duration> {
        let due = self.world.scheduler.events.next_due(&self.world.heap.objects)?;
        Some(Duration::from_millis(due.saturating_sub(self.world.scheduler.time)))
    }

    /// The exit status, once a script has called `quit`. No more events run after that.
    pub fn quit_status(&self) -> Option<i32> {
        self.world.host.quit_status
    }

    /// As [`quit_status`](Self::quit_status), but takes the `quit` back, so that events run again.
    pub fn take_quit_status(&mut self) -> Option<i32> {
        self.world.host.quit_status.take()
    }

    /// The line that is calling a native, or at which a job is paused.
    pub fn location(&self) -> Option<Location> {
        match self.world.calls.frames.last().filter(|frame| self.is_paused() && frame.is_script()) {
            Some(frame) => Some(frame.code.source.excerpt(frame.span_at(frame.pc))),
            None => self.world.calls.location(),
        }
    }

    /// The calls that are running, innermost first.
    pub fn backtrace(&self) -> Vec<StackFrame> {
        self.world.calls.short_backtrace()
    }

    /// Prints a line, as `echo`, `warn` and `error` do.
    pub fn print(&mut self, level: Level, line: impl AsRef<[u8]>) {
        self.world.host.print(level, line.as_ref());
    }

    /// Reports a warning at the running line, unless that has given it before. `subject` is the
    /// name or the path concerned, or empty.
    pub fn warn(&mut self, kind: DiagnosticKind, subject: &str, message: &str) {
        match subject {
            "" => self.world.warn(kind, message),
            _ => self.world.warn_about(kind, subject.as_bytes(), |_| (message.to_owned(), None)),
        }
    }
}
