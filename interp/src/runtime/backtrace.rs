//! The source locations and the backtraces of diagnostics, as read from the call stack.

use super::scheduler::Origin;
use super::{CallStack, Frame};
use crate::{Diagnostic, Location, StackFrame};

/// A shortened backtrace keeps this many calls at each end.
const BACKTRACE_ENDS: usize = 16;

impl CallStack {
    /// Fills in the location and the backtrace of a diagnostic, where it lacks them.
    pub(crate) fn locate(&self, diagnostic: &mut Diagnostic) {
        if diagnostic.location.is_none() {
            diagnostic.location = self.location();
        }
        if diagnostic.backtrace.is_empty() {
            diagnostic.backtrace = self.short_backtrace();
        }
    }

    /// Returns the frame that a diagnostic points to. A frame in a file is preferred, because code in an `eval` has no
    /// line that a user can open. An event is never blamed on the script that let time pass.
    pub(super) fn blamed_frame(&self) -> Option<&Frame> {
        let mut scripts = self.script_frames().peekable();
        let innermost = *scripts.peek()?;
        let of_event = self.frames.get(self.frames_below_event..).unwrap_or_default();
        if self.event_origin.is_some() && !of_event.iter().rev().any(Frame::is_script) {
            return None;
        }
        Some(scripts.find(|frame| frame.code.source.is_file()).unwrap_or(innermost))
    }

    /// Returns the location of the running script, or else of the call that scheduled the running event.
    pub(crate) fn location(&self) -> Option<Location> {
        let (source, span) = self.blamed_place().or_else(|| self.event_origin.clone())?;
        Some(source.excerpt(span))
    }

    #[inline]
    pub(crate) fn blamed_place(&self) -> Origin {
        self.blamed_frame().map(|frame| (frame.code.source.clone(), frame.span()))
    }

    /// Returns the script frames, innermost first.
    pub(crate) fn script_frames(&self) -> impl Iterator<Item = &Frame> + Clone {
        self.innermost_first().filter(|frame| frame.is_script())
    }

    /// Returns a backtrace, without its middle if it is long.
    pub(crate) fn short_backtrace(&self) -> Vec<StackFrame> {
        let frames = self.script_frames();
        let left_out = frames.clone().count().saturating_sub(2 * BACKTRACE_ENDS);
        let gap = StackFrame { function: format!("... {left_out} more calls"), location: None };
        let inner = frames.clone().take(BACKTRACE_ENDS).map(Frame::describe);
        let outer = frames.skip(BACKTRACE_ENDS + left_out).map(Frame::describe);
        inner.chain((left_out > 0).then_some(gap)).chain(outer).collect()
    }
}

impl Frame {
    pub(crate) fn describe(&self) -> StackFrame {
        StackFrame { function: self.code.title(), location: Some(self.code.source.place(self.span())) }
    }
}
