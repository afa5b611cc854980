//! The source locations and the backtraces of diagnostics, as read from the call stack.

use super::scheduler::Origin;
use super::{CallStack, Frame};
use crate::{Diagnostic, Location, StackFrame};

/// A shortened backtrace keeps this many calls at each end.
const BACKTRACE_ENDS: usize = 16;

/// A running call in any language. Only the calls that a backtrace keeps are described.
enum Call<'c> {
    Script(&'c Frame),
    Foreign(&'c StackFrame),
}

impl Call<'_> {
    fn describe(self) -> StackFrame {
        match self {
            Call::Script(frame) => frame.describe(),
            Call::Foreign(frame) => frame.clone(),
        }
    }
}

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

    /// Returns the location of the running script, or else of the call that scheduled the running event.
    pub(crate) fn location(&self) -> Option<Location> {
        let (source, span) = self.blamed_place().or_else(|| self.event_origin.clone())?;
        Some(source.excerpt(span))
    }

    /// Returns the code that a diagnostic points to. Code in a file is preferred, because code in an `eval` has no line
    /// that a user can open. An event is never blamed on the script that let time pass.
    #[inline]
    pub(crate) fn blamed_place(&self) -> Origin {
        let of_event = self.frames.get(self.frames_below_event..).unwrap_or_default();
        if self.event_origin.is_some()
            && !of_event.iter().rev().any(Frame::is_script)
            && self.foreign.calls.last().is_none_or(|call| call.frames_below < self.frames_below_event)
        {
            return None;
        }
        let place = |frame: &Frame| (frame.code.source.clone(), frame.span());
        let in_file = self.frames_above_foreign().find(|frame| frame.code.source.is_file()).map(place);
        in_file.or_else(|| self.foreign.running_place()).or_else(|| self.script_frames().next().map(place))
    }

    /// Returns the script frames, innermost first.
    pub(crate) fn script_frames(&self) -> impl Iterator<Item = &Frame> + Clone {
        self.innermost_first().filter(|frame| frame.is_script())
    }

    /// Returns a backtrace through every language, without its middle if it is long.
    pub(crate) fn short_backtrace(&self) -> Vec<StackFrame> {
        let foreign = self.foreign.frames();
        let (mut calls, mut foreign) = (Vec::new(), foreign.iter().peekable());
        for (frame, at) in self.innermost_first().zip((0..self.frames.len()).rev()) {
            while let Some((_, frames)) = foreign.next_if(|(frames_below, _)| *frames_below > at) {
                calls.extend(frames.iter().map(Call::Foreign));
            }
            calls.extend(frame.is_script().then_some(Call::Script(frame)));
        }
        let left_out = calls.len().saturating_sub(2 * BACKTRACE_ENDS);
        let gap = StackFrame { function: format!("... {left_out} more calls"), location: None };
        if left_out > 0 {
            calls.splice(BACKTRACE_ENDS..BACKTRACE_ENDS + left_out, [Call::Foreign(&gap)]);
        }
        calls.into_iter().map(Call::describe).collect()
    }
}

impl Frame {
    pub(crate) fn describe(&self) -> StackFrame {
        StackFrame { function: self.code.title(), location: Some(self.code.source.place(self.span())) }
    }
}
