//! The fast form of hot code: a closure for each instruction, which ends by calling the next.
//!
//! Each closure is made for its instruction's operator, conversion and sort of operands, so it
//! tests little but the tags of values. It calls nothing else, so that it saves no registers, and
//! the compiler turns its last call into a jump. For any case but the common one it gives up
//! before it has changed anything. A second handler for operands of any type, which may make calls, or
//! else [`perform`] then does the instruction. So either form can take over at any instruction.
//!
//! A handler calls a script function as Rust would, to a small depth. It pushes the frame all the
//! same, so that the dispatch loop can go on with any of them after a pause.

mod calls;
mod counters;
mod joins;
mod jumps;
mod numbers;
mod objects;
mod places;
mod products;
mod window;

use std::rc::Rc;

use tscript_sim::{NumberRules, Value};

pub(super) use window::WINDOW;
use window::Window;

use super::execute::{Flow, perform};
use super::reader::Reader;
use crate::bytecode::{Op, Owner, Role, Target};
use crate::runtime::Builtin;
use crate::runtime::threaded::Handler;
pub(super) use crate::runtime::threaded::{Exit, Machine};
use crate::runtime::{CodeBlock, Stack, World};

// These bound the Rust stack that handlers take, which is far more without optimisation.
/// How many steps a chain may take by jumping back.
const LOOPED_STEPS: isize = if cfg!(debug_assertions) { 16 } else { 64 };
/// How far ahead of its start a chain may go.
const LONGEST_CHAIN: usize = if cfg!(debug_assertions) { 16 } else { 64 };
/// How many calls of script nest before the dispatch loop takes over their frames.
pub(super) const DEEPEST_CALLS: usize = if cfg!(debug_assertions) { 4 } else { 32 };
/// What they may take at worst, where no last call has become a jump.
pub(super) const STACK_BYTES: usize = 512 << 10;

type Rules = &'static NumberRules;

impl Handler {
    fn new(run: impl Fn(usize, &mut [Value], &mut Machine) -> Exit + 'static) -> Handler {
        Handler(Box::new(run))
    }

    /// The handler that does `action` and goes on, unless that gives up.
    fn doing(action: impl Fn(&mut Window, &mut World) -> Option<()> + 'static) -> Handler {
        Handler::new(move |pc, slots, machine| {
            match slots.first_chunk_mut().and_then(|slots| action(slots, machine.world)) {
                Some(()) => machine.go_to(pc + 1, slots),
                None => Exit::SlowPath(pc as u32),
            }
        })
    }

    /// The handler that tries `action` before this one. The less that does, the fewer registers it needs.
    fn after(self, action: impl Fn(&mut Window, &mut World) -> Option<()> + 'static) -> Handler {
        Handler::new(move |pc, slots, machine| {
            match slots.first_chunk_mut().and_then(|slots| action(slots, machine.world)) {
                Some(()) => machine.go_to(pc + 1, slots),
                None => self.0(pc, slots, machine),
            }
        })
    }

    /// The handler that jumps if `test` gives `when`, unless that gives up.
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

/// How many instructions a jump skips; negative if it goes back.
#[derive(Clone, Copy)]
struct JumpOffset(isize);

impl JumpOffset {
    fn new(from: usize, Target(to): Target) -> JumpOffset {
        JumpOffset(to as isize - from as isize - 1)
    }

    #[inline(always)]
    fn take(self, pc: usize, slots: &mut [Value], machine: &mut Machine) -> Exit {
        machine.world.budget.fuel += self.0;
        let target = (pc + 1).wrapping_add_signed(self.0);
        // Only a jump back can keep a chain going, so only that looks at the steps.
        if self.0 < 0 && machine.world.budget.fuel <= machine.reserve + target as isize {
            Exit::GoTo(target as u32)
        } else {
            machine.go_to(target, slots)
        }
    }
}

impl<'m> Machine<'m> {
    #[inline(always)]
    pub(super) fn new(world: &'m mut World, beneath: Stack<'m>, builtins: &'m Rc<[Builtin]>) -> Machine<'m> {
        Machine { world, handlers: &[], reserve: 0, beneath, builtins }
    }

    #[inline(always)]
    fn go_to(&mut self, pc: usize, slots: &mut [Value]) -> Exit {
        match self.handlers.get(pc) {
            Some(handler) => handler.0(pc, slots, self),
            None => Exit::GoTo(pc as u32),
        }
    }

    /// Runs the innermost frame, from an instruction on. It must have a window of slots.
    #[inline(always)]
    pub(super) fn run(&mut self, code: &'m CodeBlock, mut pc: u32, slots: &mut [Value]) -> Exit {
        let Some(handlers) = code.handlers.get() else { return Exit::Dispatcher(pc) };
        while self.world.budget.fuel > pc as isize {
            self.handlers = &handlers[..handlers.len().min(pc as usize + LONGEST_CHAIN)];
            self.reserve = (self.world.budget.fuel - pc as isize - LOOPED_STEPS).max(0);
            let mut exit = self.go_to(pc as usize, slots);
            pc = loop {
                if let Exit::Next(next) = exit {
                    exit = self.go_to(next as usize, slots);
                    continue;
                }
                match exit {
                    Exit::GoTo(next) => break next,
                    Exit::SlowPath(pc) => exit = self.perform(code, pc, slots),
                    _ => return exit,
                }
            };
        }
        Exit::Dispatcher(pc)
    }

    /// Does an instruction in its general form.
    #[inline(never)]
    fn perform(&mut self, code: &CodeBlock, pc: u32, slots: &mut [Value]) -> Exit {
        self.world.calls.save_pc(pc as usize + 1);
        let next = match perform(code, pc as usize, &self.beneath, slots, self.world) {
            Ok(Flow::Next) if !self.world.budget.needs_dispatcher() => return Exit::Next(pc + 1),
            Ok(Flow::Next | Flow::TaskPending(_)) => pc + 1,
            Ok(Flow::Jump(target)) => {
                self.world.budget.fuel += JumpOffset::new(pc as usize, target).0;
                target.0
            }
            Ok(Flow::Unfinished) => return Exit::Baseline(pc),
            Err(error) => {
                self.world.fail(error);
                pc + 1
            }
        };
        if self.world.budget.needs_dispatcher() { Exit::Dispatcher(next) } else { Exit::GoTo(next) }
    }
}

impl World {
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
        self.handlers.get().is_none() && (self.slot_count as usize) < WINDOW && self.handlers.set(build()).is_ok()
    }

    fn handler(&self, pc: usize, world: &World) -> Handler {
        let (op, rules) = (&self.ops[pc], &world.rules.numbers);
        let reader = Reader::new(self, rules);
        let special = match op {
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
            // Other code may share its first slot with its caller.
            Op::Return { convert, src } => {
                matches!(self.role, Role::Function(_)).then(|| calls::leave(*convert, src, rules))
            }
            _ => jumps::handler(op, pc, rules),
        };
        special.unwrap_or_else(|| Handler::new(|pc, _, _| Exit::SlowPath(pc as u32)))
    }
}
