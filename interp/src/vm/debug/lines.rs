//! Mapping instructions to lines for the debugger and the host's hooks: which instructions start a line, and when a
//! frame arrives at one.

use std::collections::BTreeSet;

use crate::bytecode::{Code, Op, Role, Scope};
use crate::compiler::Selection;
use crate::runtime::Frame;
use crate::{Error, ErrorKind, Interpreter, Location, Result};

fn is_definition(op: &Op) -> bool {
    matches!(op, Op::Define { .. } | Op::DefinePackage { .. })
}

impl Code {
    pub(super) fn line_at(&self, pc: usize) -> u32 {
        self.spans.get(pc).map_or(0, |&span| self.source.line(span))
    }

    /// Returns the line that an instruction starts, if any. The order in the code decides, not the order of execution,
    /// because the jump that ends a block has the preceding line, which may have been skipped. A definition starts no
    /// line, so that a breakpoint on a function's header moves into its body.
    pub(super) fn line_started_at(&self, pc: usize) -> Option<u32> {
        if is_definition(self.ops.get(pc)?) {
            return None;
        }
        let Some(before) = pc.checked_sub(1) else { return Some(self.line_at(pc)) };
        if is_definition(&self.ops[before]) {
            return (pc + 1 < self.ops.len()).then(|| self.line_at(pc));
        }
        if self.spans.get(before) == self.spans.get(pc) {
            return None;
        }
        Some(self.line_at(pc)).filter(|&line| line != self.line_at(before))
    }

    /// Returns the target of an instruction that may jump backward.
    pub(super) fn loop_head_of(&self, pc: usize) -> Option<usize> {
        Some(self.ops.get(pc)?.clone().target_mut()?.0 as usize).filter(|&target| target <= pc)
    }

    /// Returns whether a line starts on the way to an instruction, after the last loop that starts or ends before it.
    fn has_line_before(&self, line: u32, pc: usize) -> bool {
        let boundary = |jump| self.loop_head_of(jump).map(|head| if jump < pc { jump + 1 } else { head });
        let start = (0..self.ops.len()).filter_map(boundary).filter(|&start| start <= pc).max().unwrap_or(0);
        (start..pc).any(|earlier| self.line_started_at(earlier) == Some(line))
    }
}

/// Tracks the lines that each frame reaches. A frame arrives at a line once in each iteration of a loop, even if a
/// statement of several lines returns to its first line.
#[derive(Default)]
pub(crate) struct LineTracker {
    frames: Vec<Visits>,
    /// The lines that each frame has arrived at since it last jumped back.
    lines: Vec<u32>,
    /// The indices of the *watched* frames, innermost last. Each of their instructions must be recorded until they jump
    /// back, because they may return to the line of a breakpoint, which is then no new arrival.
    watched: Vec<usize>,
}

/// The tracker's state for one frame.
struct Visits {
    last_pc: Option<u32>,
    /// The instruction at which recording began, until the frame jumps back.
    first_pc: u32,
    /// The index at which this frame's part of `lines` starts.
    first_line: usize,
    /// The highest line in that part, which saves searching it for a line that is higher still.
    greatest_line: u32,
}

/// A frame's arrival at a line.
pub(super) struct Arrival {
    pub(super) line: u32,
    /// Whether a function call starts here.
    pub(super) is_entry: bool,
}

impl LineTracker {
    /// Forgets the frame that has this index, and those above it.
    #[inline]
    pub(crate) fn forget_from(&mut self, frame: usize) {
        if let Some(ended) = self.frames.get(frame) {
            self.lines.truncate(ended.first_line);
            self.frames.truncate(frame);
            while self.watched.pop_if(|watched| *watched >= frame).is_some() {}
        }
    }

    /// Watches the frame whose instruction was recorded last.
    pub(super) fn watch_innermost(&mut self) {
        if self.watched_frames() < self.frames.len() {
            self.watched.push(self.frames.len() - 1);
        }
    }

    /// Returns the number of frames up to the innermost watched one.
    #[inline]
    pub(super) fn watched_frames(&self) -> usize {
        self.watched.last().map_or(0, |frame| frame + 1)
    }

    /// Returns whether the innermost frame has probably been at a line before its recording began, as it has if the
    /// line starts a statement that is still running.
    pub(super) fn has_missed(&self, line: u32, code: &Code) -> bool {
        self.frames
            .last()
            .is_some_and(|visits| visits.first_pc > 0 && code.has_line_before(line, visits.first_pc as usize))
    }

    /// Records the instruction that is about to run, and returns the arrival if it starts a new line. The lines are
    /// those of `twin` if there is one, and otherwise those of the innermost frame's code.
    pub(super) fn record(&mut self, frames: &[Frame], twin: Option<&Code>) -> Option<Arrival> {
        self.forget_from(frames.len());
        while self.frames.len() < frames.len() {
            self.frames.push(Visits { last_pc: None, first_pc: 0, first_line: self.lines.len(), greatest_line: 0 });
        }
        let (frame, visits) = (frames.last().filter(|frame| frame.is_script())?, self.frames.last_mut()?);
        let (code, pc, last_pc) = (twin.unwrap_or(&frame.code), frame.pc as usize, visits.last_pc.replace(frame.pc));
        let is_entry = last_pc.is_none() && pc == 0 && matches!(code.role, Role::Function(_));
        let has_jumped_back = last_pc.is_some_and(|last| frame.pc <= last);
        if last_pc.is_none() {
            visits.first_pc = frame.pc;
        } else if has_jumped_back {
            self.lines.truncate(visits.first_line);
            (visits.greatest_line, visits.first_pc) = (0, 0);
            self.watched.pop_if(|watched| *watched == frames.len() - 1);
        }
        let line = if has_jumped_back || is_entry { code.line_at(pc) } else { code.line_started_at(pc)? };
        if line <= visits.greatest_line && self.lines[visits.first_line..].iter().rev().any(|&seen| seen == line) {
            return None;
        }
        self.lines.push(line);
        visits.greatest_line = visits.greatest_line.max(line);
        Some(Arrival { line, is_entry })
    }
}

impl Interpreter {
    /// Runs one instruction. If it starts a line of a file, the host's hooks are told first.
    #[inline(never)]
    pub(crate) fn step_traced(&mut self) -> Result<()> {
        let calls = &mut self.world.calls;
        if !calls.tracers.on_line.is_empty()
            && let Some(Arrival { line, .. }) = self.traced_lines.record(&calls.frames, None)
            && let Some(frame) = calls.frames.last().filter(|frame| frame.code.source.is_file())
        {
            let location = Location { file: frame.code.source.name.clone(), line, excerpt: None };
            calls.tracers.on_line.iter_mut().for_each(|hook| hook(&location));
        }
        self.step()
    }

    /// Returns the lines of a script at which a run can stop, in order. The script does not run. A run cannot
    /// stop in the file of a foreign [`Language`](crate::Language), so that is an error.
    pub fn breakpoint_lines(&mut self, name: &str, script: &[u8]) -> Result<Vec<u32>> {
        if self.world.calls.foreign.language_of(name).is_some() {
            return Err(Error::of(
                ErrorKind::Usage,
                format!("a run can stop only in TorqueScript, and not in `{name}`"),
            ));
        }
        let top_level = self.world.compile_aside(name, script, Selection::All, Scope::Own)?;
        let mut lines = BTreeSet::new();
        let mut pending = vec![&**top_level];
        while let Some(code) = pending.pop() {
            lines.extend((0..code.ops.len()).filter_map(|pc| code.line_started_at(pc)));
            pending.extend(code.functions());
        }
        Ok(lines.into_iter().collect())
    }
}
