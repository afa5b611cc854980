//! The fast tier, which compiles hot code to threaded code. Each instruction becomes a *handler*: a closure that runs
//! the instruction and then tail-calls the next handler.
//!
//! A specialised handler is built for its instruction's operator, conversion and kinds of operand, so it tests little
//! more than the tags of values. It calls nothing but the next handler, so it saves no registers, and the Rust compiler
//! turns that call into a jump.
//!
//! A handler checks for its common case before it changes anything. In any other case it falls back, either to a
//! *generic* handler, which takes operands of any type and may make calls, or to the slow path, [`execute_in_frame`].
//! Either tier can therefore take over at any instruction.
//!
//! A handler calls a script function by recursion on the Rust stack, up to a small depth. It still pushes a frame, so
//! that the dispatch loop can resume any of the calls after a pause.

mod calls;
mod counters;
mod joins;
mod jumps;
mod numbers;
mod objects;
mod places;
mod products;
mod window;

use std::ops::Deref;
use std::rc::Rc;

use tscript_sim::{NumberRules, Value};

pub(super) use window::WINDOW;
use window::Window;

use super::execute::{Flow, execute_in_frame};
use super::reader::Reader;
use crate::bytecode::{Op, Owner, Role, Target};
use crate::runtime::threaded::Handler;
pub(super) use crate::runtime::threaded::{Exit, Machine};
use crate::runtime::{Builtin, CodeBlock, Stack, World};

// These limits bound the Rust stack that handlers use, which is far larger without optimisation.
/// How many steps one sequence of handlers may run by jumping backward.
const MAX_LOOP_STEPS: isize = if cfg!(debug_assertions) { 16 } else { 64 };
/// How many instructions past its start one sequence of handlers may reach.
const MAX_SEQUENCE_LENGTH: usize = if cfg!(debug_assertions) { 16 } else { 64 };
/// How many script calls may nest on the Rust stack before the dispatch loop takes over their frames.
pub(super) const MAX_NESTED_CALLS: usize = if cfg!(debug_assertions) { 4 } else { 32 };
/// The Rust stack that handlers need in the worst case, where no tail call has become a jump.
pub(super) const STACK_BYTES: usize = 512 << 10;

type Rules = &'static NumberRules;

impl Handler {
    fn new(run: impl Fn(usize, &mut [Value], &mut Machine) -> Exit + 'static) -> Handler {
        Handler(Box::new(run))
    }

    /// Creates a handler that runs `action` and continues with the next instruction. If `action` returns `None`, the
    /// instruction takes the slow path.
    fn from_action(action: impl Fn(&mut Window, &mut World) -> Option<()> + 'static) -> Handler {
        Handler::new(move |pc, slots, machine| {
            match slots.first_chunk_mut().and_then(|slots| action(slots, machine.world)) {
                Some(()) => machine.go_to(pc + 1, slots),
                None => Exit::SlowPath(pc as u32),
            }
        })
    }

    /// Creates a handler that tries `action` first, and falls back to this handler if `action` returns `None`. The less
    /// `action` does, the fewer registers it needs.
    fn with_fast_path(self, action: impl Fn(&mut Window, &mut World) -> Option<()> + 'static) -> Handler {
        Handler::new(move |pc, slots, machine| {
            match slots.first_chunk_mut().and_then(|slots| action(slots, machine.world)) {
                Some(()) => machine.go_to(pc + 1, slots),
                None => self.0(pc, slots, machine),
            }
        })
    }

    /// Creates a handler that jumps if `test` returns `when`. If `test` returns `None`, the instruction takes the slow
    /// path.
    fn branch(
        when: bool,
        offset: JumpOffset,
        test: impl Fn(&mut Window, &mut World) -> Option<bool> + 'static,
    ) -> Handler {
        Handler::new(move |pc, slots, machine| {
            match slots.first_chunk_mut().and_then(|slots| test(slots, machine.world)) {
                Some(holds) if holds == when => offset.take(pc, slots, machine),
                Some(_) => machine.go_to(pc + 1, slots),
                None => Exit::SlowPath(pc as u32),
            }
        })
    }
}

/// Returns `None` if a limit needs checking. A handler that may charge the meter calls this first, and need not check
/// afterwards: the next such handler then returns to the dispatch loop, which does check.
#[inline(always)]
fn within_limits<W: Deref<Target = World>>(world: W) -> Option<W> {
    if world.budget.needs_dispatcher() { None } else { Some(world) }
}

/// The number of instructions that a jump skips, which is negative for a backward jump.
#[derive(Clone, Copy)]
struct JumpOffset(isize);

impl JumpOffset {
    fn new(from: usize, Target(to): Target) -> JumpOffset {
        JumpOffset(to as isize - from as isize - 1)
    }

    /// Takes the jump, and adjusts the fuel so that skipped instructions cost nothing and repeated ones cost again.
    #[inline(always)]
    fn take(self, pc: usize, slots: &mut [Value], machine: &mut Machine) -> Exit {
        machine.world.budget.fuel += self.0;
        let target = (pc + 1).wrapping_add_signed(self.0);
        // Only a backward jump can keep a sequence running indefinitely, so only a backward jump checks the fuel.
        if self.0 < 0 && machine.world.budget.fuel <= machine.fuel_floor + target as isize {
            Exit::GoTo(target as u32)
        } else {
            machine.go_to(target, slots)
        }
    }
}

impl<'m> Machine<'m> {
    #[inline(always)]
    pub(super) fn new(world: &'m mut World, lower_stack: Stack<'m>, builtins: &'m Rc<[Builtin]>) -> Machine<'m> {
        Machine { world, handlers: &[], fuel_floor: 0, lower_stack, builtins }
    }

    /// Calls the handler at `pc`, or ends the sequence if that handler is beyond its reach.
    #[inline(always)]
    fn go_to(&mut self, pc: usize, slots: &mut [Value]) -> Exit {
        match self.handlers.get(pc) {
            Some(handler) => handler.0(pc, slots, self),
            None => Exit::GoTo(pc as u32),
        }
    }

    /// Runs the innermost frame from instruction `pc`. `slots` must hold at least [`WINDOW`] values.
    #[inline(always)]
    pub(super) fn run(&mut self, code: &'m CodeBlock, mut pc: u32, slots: &mut [Value]) -> Exit {
        let Some(handlers) = code.handlers.get() else { return Exit::Dispatcher(pc) };
        while self.world.budget.fuel > pc as isize {
            self.handlers = &handlers[..handlers.len().min(pc as usize + MAX_SEQUENCE_LENGTH)];
            self.fuel_floor = (self.world.budget.fuel - pc as isize - MAX_LOOP_STEPS).max(0);
            let mut exit = self.go_to(pc as usize, slots);
            pc = loop {
                if let Exit::Next(next) = exit {
                    exit = self.go_to(next as usize, slots);
                    continue;
                }
                match exit {
                    Exit::GoTo(next) => break next,
                    Exit::SlowPath(pc) => exit = self.slow_path(code, pc, slots),
                    _ => return exit,
                }
            };
        }
        Exit::Dispatcher(pc)
    }

    /// Runs an instruction whose handler does not cover the case, with the baseline interpreter's code.
    #[inline(never)]
    fn slow_path(&mut self, code: &CodeBlock, pc: u32, slots: &mut [Value]) -> Exit {
        if self.world.budget.needs_dispatcher() {
            return Exit::Baseline(pc);
        }
        self.world.calls.save_pc(pc as usize + 1);
        let next = match execute_in_frame(code, pc as usize, &self.lower_stack, slots, self.world) {
            Ok(Flow::Next) if !self.world.budget.needs_dispatcher() => return Exit::Next(pc + 1),
            Ok(Flow::Next | Flow::TaskPending(_)) => pc + 1,
            Ok(Flow::Jump(target)) => {
                self.world.budget.fuel += JumpOffset::new(pc as usize, target).0;
                target.0
            }
            Ok(Flow::NeedsInterpreter) => return Exit::Baseline(pc),
            Err(error) => {
                self.world.fail(error);
                pc + 1
            }
        };
        if self.world.budget.needs_dispatcher() { Exit::Dispatcher(next) } else { Exit::GoTo(next) }
    }
}

impl World {
    /// Stores an error for the dispatch loop to raise.
    fn fail(&mut self, error: crate::Error) {
        self.calls.failure = Some(error);
        self.budget.request_dispatcher();
    }
}

impl CodeBlock {
    /// Counts an instruction that has run in the baseline interpreter, and builds the threaded code once the
    /// counted instructions have cost about as much as building it will. Code that runs once never gets any.
    #[inline]
    pub(super) fn count_instruction(&self, world: &World) {
        self.hotness.set(self.hotness.get() + 1);
        if self.hotness.get() == self.ops.len() + 1 && !world.is_plain() {
            self.build_handlers(world);
        }
    }

    /// Builds the threaded code, unless the frame is too large for it. Returns whether any was built.
    pub(super) fn build_handlers(&self, world: &World) -> bool {
        let build = || (0..self.ops.len()).map(|pc| self.handler(pc, world)).collect();
        self.handlers.get().is_none()
            && (self.slot_count as usize) < WINDOW
            && world.meter().reserve(self.bytes_of_handlers()).is_ok()
            && self.handlers.set(build()).is_ok()
    }

    /// Builds the handler of one instruction.
    fn handler(&self, pc: usize, world: &World) -> Handler {
        let (op, rules) = (&self.ops[pc], &world.rules.numbers);
        let reader = Reader::new(self, rules);
        let specialised = match op {
            Op::Load { .. } | Op::Move { .. } | Op::Bits { .. } => numbers::handler(op, reader, rules),
            Op::Arithmetic { .. } => {
                let pair =
                    |next| counters::handler(op, next, pc, rules).or_else(|| products::handler(op, next, self, rules));
                self.ops.get(pc + 1).and_then(pair).or_else(|| numbers::handler(op, reader, rules))
            }
            Op::Declare { .. } | Op::Register { .. } => objects::handler(op, pc, world),
            Op::Set { place, .. } if matches!(place.owner, Owner::Declared) => objects::handler(op, pc, world),
            Op::Get { .. } | Op::Set { .. } | Op::Update { .. } => {
                places::handler(op, self.feedback(pc), reader, world)
            }
            Op::Join { dst, join } => Some(joins::handler(*dst, join, rules)),
            Op::Call { site } => Some(calls::handler(site, self.feedback(pc), world)),
            // A handler returns the result in slot 0, which code other than a function may share with its caller.
            Op::Return { convert, src } => {
                matches!(self.role, Role::Function(_)).then(|| calls::return_handler(*convert, src, rules))
            }
            _ => jumps::handler(op, pc, rules),
        };
        specialised.unwrap_or_else(|| Handler::new(|pc, _, _| Exit::SlowPath(pc as u32)))
    }
}
