//! Choosing the instructions at which a run may reach a breakpoint, and keeping their traps up to date.

use std::cell::RefMut;
use std::rc::Rc;

use super::Breakpoint;
use crate::Interpreter;
use crate::bytecode::Code;
use crate::runtime::CodeBlock;
use crate::runtime::threaded::Traps;

impl Code {
    /// Returns the instructions that may arrive at one of these lines, or at the start of the code if `stops_at_entry`.
    /// A backward jump to such an instruction is included, because the jump decides whether its target is an arrival.
    fn stops(&self, lines: &[u32], stops_at_entry: bool) -> Vec<u32> {
        let is_wanted = |pc: usize| (pc == 0 && stops_at_entry) || lines.contains(&self.line_at(pc));
        let is_stop = |&pc: &usize| {
            (pc == 0 && is_wanted(pc))
                || self.line_started_at(pc).is_some_and(|line| lines.contains(&line))
                || self.loop_head_of(pc).is_some_and(is_wanted)
        };
        (0..self.ops.len()).filter(is_stop).map(|pc| pc as u32).collect()
    }
}

impl CodeBlock {
    fn traps_mut(&self) -> RefMut<'_, Traps> {
        self.traps.get_or_init(Box::default).borrow_mut()
    }

    fn set_return_point(&self, pc: Option<u32>) {
        let traps = &mut *self.traps_mut();
        traps.return_point = pc;
        self.patch(traps);
    }
}

/// A trap at the instruction to which a watched frame's call returns. Dropping it removes the trap.
pub(super) struct ReturnTrap(Rc<CodeBlock>, u32);

impl Drop for ReturnTrap {
    fn drop(&mut self) {
        self.0.set_return_point(None);
    }
}

impl Interpreter {
    /// Brings all traps up to date after a change of the debugger, of its breakpoints or of the profiler.
    pub(crate) fn renew_traps(&mut self) {
        self.traps_version += 1;
        #[cfg(feature = "jit")]
        (self.world.jit.is_suspended = self.is_debugged() || self.world.calls.tracers.profiler.is_some());
        self.world.budget.request_dispatcher();
        self.world.host.threaded_blocks.get_mut().rewind();
        self.trap_new_threaded_code();
    }

    /// Sets the traps of the blocks that have got threaded code since the last call.
    #[inline]
    pub(in crate::vm) fn trap_new_threaded_code(&mut self) {
        while let Some(code) = self.world.host.threaded_blocks.get_mut().take_next() {
            if !self.has_current_traps(&code) {
                self.choose_traps(&code);
            }
            code.patch(&mut code.traps_mut());
        }
    }

    /// Makes threaded code exit when it returns to the last of this many frames, and to no frame that was named
    /// earlier.
    #[inline]
    pub(super) fn trap_return_to(&mut self, frames: usize) {
        let Some(debugging) = &mut self.debugging else { return };
        let frame = frames.checked_sub(1).and_then(|at| self.world.calls.frames.get(at));
        let current = debugging.return_trap.as_ref().map(|ReturnTrap(code, pc)| (Rc::as_ptr(code), *pc));
        if current != frame.map(|frame| (Rc::as_ptr(&frame.code), frame.pc)) {
            debugging.return_trap = None;
            if let Some(frame) = frame {
                frame.code.set_return_point(Some(frame.pc));
                debugging.return_trap = Some(ReturnTrap(frame.code.clone(), frame.pc));
            }
        }
    }

    /// Returns whether the next instruction may reach a breakpoint.
    #[inline]
    pub(super) fn is_at_trap(&mut self) -> bool {
        let Some(frame) = self.world.calls.frames.last() else { return false };
        match frame.code.traps.get().map(|traps| traps.borrow()) {
            Some(traps) if traps.version == self.traps_version => {
                return traps.stops.binary_search(&frame.pc).is_ok();
            }
            _ => {}
        }
        let (code, pc) = (frame.code.clone(), frame.pc);
        self.choose_traps(&code);
        let traps = &mut *code.traps_mut();
        code.patch(traps);
        traps.stops.contains(&pc)
    }

    fn has_current_traps(&self, code: &CodeBlock) -> bool {
        code.traps.get().is_some_and(|traps| traps.borrow().version == self.traps_version)
    }

    #[inline(never)]
    fn choose_traps(&mut self, code: &CodeBlock) {
        let stops = self.stops_in(code);
        let traps = &mut *code.traps_mut();
        (traps.version, traps.stops) = (self.traps_version, stops);
        traps.watches_calls = self.world.calls.tracers.profiler.is_some();
    }

    /// Returns the instructions of a block at which a run may reach a breakpoint.
    fn stops_in(&mut self, code: &CodeBlock) -> Vec<u32> {
        let Some(debugging) = &mut self.debugging else { return Vec::new() };
        let stops_at_entry = debugging.breakpoints.iter().any(|breakpoint| breakpoint.trigger.names_function(code));
        let line_in_code = |breakpoint: &Breakpoint| breakpoint.trigger.line_in(code);
        if !stops_at_entry && debugging.breakpoints.iter().find_map(line_in_code).is_none() {
            return Vec::new();
        }
        let twin = debugging.decompiled.as_mut().and_then(|decompiled| decompiled.twin(&mut self.world, code));
        let shown = twin.as_deref().unwrap_or(code);
        let applying = debugging.breakpoints.iter().filter(|breakpoint| breakpoint.applies_to_text_of(shown));
        shown.stops(&applying.filter_map(line_in_code).collect::<Vec<_>>(), stops_at_entry)
    }
}
