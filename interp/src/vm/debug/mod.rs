//! The core of a debugger, independent of any protocol: breakpoints, stepping and evaluation in a frame.

mod decompiled;
mod evaluate;
mod frame_source;
mod lines;
mod traps;
mod watch;

use std::sync::Arc;

use tscript_sim::Name;

pub use frame_source::FrameSource;
pub(crate) use lines::LineTracker;
pub(crate) use watch::Debugging;

use crate::bytecode::{Code, Role};
use crate::{Diagnostic, Interpreter, Output};

/// The host's side of a debugger. A run stops by calling the debugger, so it can stop anywhere, even in script that a
/// native function has called. Script that the debugger's own methods run never stops.
///
/// ```
/// use tscript::{Breakpoint, Debugger, Interpreter, Job, Proceed, StopReason};
///
/// struct Doubler;
///
/// impl Debugger for Doubler {
///     fn stopped(&mut self, vm: &mut Interpreter, _: StopReason) -> Proceed {
///         assert_eq!(vm.call_stack()[0].to_string(), "heal at main.cs:2");
///         vm.evaluate(Some(0), "%amount *= 2").unwrap();
///         Proceed::Continue
///     }
/// }
///
/// let mut vm = Interpreter::new();
/// vm.attach_debugger(Doubler);
/// vm.set_breakpoints([Breakpoint::line("main.cs", 2).when("%amount > 5")]);
/// vm.run(Job::source("main.cs", "function heal(%amount) {\n $health += %amount;\n} heal(1); heal(10);"))?;
/// assert_eq!(vm.global("health"), "21");
/// # Ok::<(), tscript::Error>(())
/// ```
pub trait Debugger {
    /// Called when the run has stopped. The run continues when this method returns. To end the run instead, use an
    /// [`Interrupter`](crate::Interrupter).
    fn stopped(&mut self, vm: &mut Interpreter, reason: StopReason) -> Proceed;

    /// Called for each line or function breakpoint that the run reaches with a true condition, with the breakpoint's
    /// index. If this returns `false`, the run passes the breakpoint, and a step in progress goes on. A debugger counts
    /// hits and prints log messages here.
    fn should_stop(&mut self, _vm: &mut Interpreter, _breakpoint: usize) -> bool {
        true
    }

    /// Called every few thousand steps of a run, so that the debugger can process its user's requests.
    fn poll(&mut self, _vm: &mut Interpreter) {}
}

/// Why a run has stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// The run has reached the line or the function of the breakpoint with this index.
    Breakpoint(usize),
    /// The run has just reported this warning.
    Warning(Diagnostic),
    /// This error is about to end the run.
    Error(Diagnostic),
    /// A step has finished.
    Step,
    /// [`Interpreter::request_stop`] was called.
    Requested,
}

/// How a stopped run continues. A breakpoint ends a step early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proceed {
    /// Runs to the next breakpoint.
    Continue,
    /// Runs to the next line of a file, entering calls.
    StepIn,
    /// Runs to the next line that is not inside a call.
    StepOver,
    /// Runs until control returns to the caller.
    StepOut,
}

/// A point at which a run stops. Its file or function need not be loaded yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakpoint {
    trigger: Trigger,
    condition: Option<String>,
    text: Option<Arc<[u8]>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Trigger {
    Line { line: u32, file: String },
    Function { namespace: Option<String>, name: String },
    Warnings,
    Errors,
}

impl Trigger {
    /// Returns the line of a trigger that is in the file of this code.
    fn line_in(&self, code: &Code) -> Option<u32> {
        match self {
            Trigger::Line { line, file } if file.eq_ignore_ascii_case(&code.source.name) => Some(*line),
            _ => None,
        }
    }

    /// Returns whether the trigger is the start of the function that has this code.
    fn names_function(&self, code: &Code) -> bool {
        let (Trigger::Function { namespace, name }, Role::Function(header)) = (self, &code.role) else { return false };
        let is = |wanted: &str, name: &Name| name.text().eq_ignore_ascii_case(wanted.as_bytes());
        let is_in = |wanted: &String| header.namespace.as_ref().is_some_and(|space| is(wanted, space));
        is(name, &header.name) && namespace.as_ref().is_none_or(is_in)
    }
}

impl Breakpoint {
    fn on(trigger: Trigger) -> Breakpoint {
        Breakpoint { trigger, condition: None, text: None }
    }

    fn applies_to_text_of(&self, code: &Code) -> bool {
        self.text.as_deref().is_none_or(|wanted| code.source.text().is_some_and(|text| text[..] == *wanted))
    }

    /// Stops before a line, which must be one of [`Interpreter::breakpoint_lines`]. `file` is a path from the game
    /// root, in any letter case.
    pub fn line(file: &str, line: u32) -> Breakpoint {
        Breakpoint::on(Trigger::Line { line, file: file.to_owned() })
    }

    /// Stops at the start of the script function `Space::name`, or of `name` in any namespace.
    pub fn function(name: &str) -> Breakpoint {
        let (namespace, name) = name.split_once("::").map_or((None, name), |(space, name)| (Some(space), name));
        Breakpoint::on(Trigger::Function { namespace: namespace.map(str::to_owned), name: name.to_owned() })
    }

    /// Stops after each warning that the interpreter reports.
    pub fn warnings() -> Breakpoint {
        Breakpoint::on(Trigger::Warnings)
    }

    /// Stops before an error, such as an exceeded limit, ends a run.
    pub fn errors() -> Breakpoint {
        Breakpoint::on(Trigger::Errors)
    }

    /// Stops only if this expression is true in the innermost frame, or if evaluating it fails.
    #[must_use]
    pub fn when(self, condition: &str) -> Breakpoint {
        Breakpoint { condition: Some(condition.to_owned()), ..self }
    }

    /// Stops only in code whose [text](FrameSource::text) is this one. The text tells apart sources that have the same
    /// name, such as those of `eval`.
    #[must_use]
    pub fn in_text(self, text: impl Into<Arc<[u8]>>) -> Breakpoint {
        Breakpoint { text: Some(text.into()), ..self }
    }
}

impl Interpreter {
    /// Attaches a debugger, which starts with no breakpoints and takes effect from the next job. Without a debugger, a
    /// run makes no debugging checks.
    pub fn attach_debugger(&mut self, debugger: impl Debugger + 'static) {
        self.debugging = Some(Box::new(Debugging::new(Box::new(debugger))));
        self.renew_traps();
    }

    /// Drops the debugger and its breakpoints.
    pub fn detach_debugger(&mut self) {
        self.debugging = None;
        self.renew_traps();
    }

    /// Replaces the breakpoints of the attached debugger. Code that reaches none of them keeps nearly
    /// its full speed.
    pub fn set_breakpoints(&mut self, breakpoints: impl IntoIterator<Item = Breakpoint>) {
        if let Some(debugging) = &mut self.debugging {
            debugging.breakpoints = breakpoints.into_iter().collect();
            self.renew_traps();
        }
    }

    /// Makes the attached debugger see each `.dso` file as its [decompiled](crate::decompile) text. Breakpoints, steps
    /// and [`frame_sources`](Self::frame_sources) then go by the lines of that text. A [`Location`](crate::Location)
    /// still has the line that the file records.
    pub fn use_decompiled_lines(&mut self) {
        if let Some(debugging) = &mut self.debugging {
            debugging.decompiled.get_or_insert_default();
            self.renew_traps();
        }
    }

    /// Sends a copy of all printed lines and diagnostics to a second output, such as a debugger's console. This
    /// replaces the previous copy, and `None` ends it.
    pub fn copy_output(&mut self, copy: Option<Box<dyn Output>>) {
        self.world.host.output_copy = copy;
    }

    /// Asks the attached debugger to stop at the next line that runs, or cancels that request.
    pub fn request_stop(&mut self, is_wanted: bool) {
        if let Some(debugging) = &mut self.debugging {
            debugging.is_stop_requested = is_wanted;
            self.world.budget.request_dispatcher();
        }
    }
}
