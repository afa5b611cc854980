//! The fast form of hot code: a closure for each instruction, which ends by calling the next.
//!
//! Each closure is made for its instruction's operator, conversion and sort of operands, so it
//! tests little but the tags of values. It calls nothing else, so that it saves no registers, and
//! the compiler turns its last call into a jump. For any case but the common one it gives up
//! before it has changed anything. A second link for operands of any type, which may make calls, or
//! else [`perform`] then does the instruction. So either form can take over at any instruction.
//!
//! A link calls a script function as Rust would, to a small depth. It pushes the frame all the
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
use crate::bytecode::{Code, Op, Owner, Role, Target};
use crate::native::Builtin;
use crate::world::{Stack, World};

// These bound the Rust stack that links take, which is far more without optimisation.
/// How many steps a chain may take by jumping back.
const LOOPED_STEPS: isize = if cfg!(debug_assertions) { 16 } else { 64 };
/// How far ahead of its start a chain may go.
const LONGEST_CHAIN: usize = if cfg!(debug_assertions) { 16 } else { 64 };
/// How many calls of script nest before the dispatch loop takes over their frames.
pub(super) const DEEPEST_CALLS: usize = if cfg!(debug_assertions) { 4 } else { 32 };
/// What they may take at worst, where no last call has become a jump.
pub(super) const STACK_BYTES: usize = 512 << 10;

type Rules = &'static NumberRules;

/// It gets its own index, the stack from its frame on, and all else. The index is an argument
/// because finding each link through the one before would keep the processor waiting.
type Run = dyn Fn(usize, &mut [Value], &mut Machine) -> Exit;

pub(crate) struct Link(Box<Run>);

/// What a link can reach beside its slots.
pub(super) struct Machine<'m> {
    world: &'m mut World,
    /// The frame's links, as far as this chain may go.
    links: &'m [Link],
    /// The chain ends when no more steps than these are left.
    reserve: isize,
    beneath: Stack<'m>,
    builtins: &'m Rc<[Builtin]>,
}

/// How a chain ended, and the instruction of the innermost frame that comes next.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(super) enum Exit {
    /// The chain goes on there. A link that cannot jump to the next returns this instead.
    Next(u32),
    /// A new chain starts there, if steps are left.
    GoTo(u32),
    /// The function has ended, and left its result in its first slot.
    Returned,
    /// That instruction is not in its common case.
    GiveUp(u32),
    /// That instruction needs the whole interpreter.
    General(u32),
    /// There is an error, a task to start, a limit to look at, or a frame that links cannot run.
    Attention(u32),
}

impl Link {
    fn new(run: impl Fn(usize, &mut [Value], &mut Machine) -> Exit + 'static) -> Link {
        Link(Box::new(run))
    }

    /// The link that does `action` and goes on, unless that gives up.
    fn doing(action: impl Fn(&mut Window, &mut World) -> Option<()> + 'static) -> Link {
        Link::new(move |pc, slots, machine| {
            match slots.first_chunk_mut().and_then(|slots| action(slots, machine.world)) {
                Some(()) => machine.go_to(pc + 1, slots),
                None => Exit::GiveUp(pc as u32),
            }
        })
    }

    /// The link that tries `action` before this one. The less that does, the fewer registers it needs.
    fn after(self, action: impl Fn(&mut Window, &mut World) -> Option<()> + 'static) -> Link {
        Link::new(move |pc, slots, machine| {
            match slots.first_chunk_mut().and_then(|slots| action(slots, machine.world)) {
                Some(()) => machine.go_to(pc + 1, slots),
                None => self.0(pc, slots, machine),
            }
        })
    }

    /// The link that jumps if `test` gives `when`, unless that gives up.
    fn branch(when: bool, leap: Leap, test: impl Fn(&mut Window, &mut World) -> Option<bool> + 'static) -> Link {
        Link::new(move |pc, slots, machine| {
            match slots.first_chunk_mut().and_then(|slots| test(slots, machine.world)) {
                Some(holds) if holds == when => leap.take(pc, slots, machine),
                Some(_) => machine.go_to(pc + 1, slots),
                None => Exit::GiveUp(pc as u32),
            }
        })
    }
}

/// How many instructions a jump skips; negative if it goes back.
#[derive(Clone, Copy)]
struct Leap(isize);

impl Leap {
    fn new(from: usize, Target(to): Target) -> Leap {
        Leap(to as isize - from as isize - 1)
    }

    #[inline(always)]
    fn take(self, pc: usize, slots: &mut [Value], machine: &mut Machine) -> Exit {
        machine.world.fuel += self.0;
        let target = (pc + 1).wrapping_add_signed(self.0);
        // Only a jump back can keep a chain going, so only that looks at the steps.
        if self.0 < 0 && machine.world.fuel <= machine.reserve + target as isize {
            Exit::GoTo(target as u32)
        } else {
            machine.go_to(target, slots)
        }
    }
}

impl<'m> Machine<'m> {
    #[inline(always)]
    pub(super) fn new(world: &'m mut World, beneath: Stack<'m>, builtins: &'m Rc<[Builtin]>) -> Machine<'m> {
        Machine { world, links: &[], reserve: 0, beneath, builtins }
    }

    #[inline(always)]
    fn go_to(&mut self, pc: usize, slots: &mut [Value]) -> Exit {
        match self.links.get(pc) {
            Some(link) => link.0(pc, slots, self),
            None => Exit::GoTo(pc as u32),
        }
    }

    /// Runs the innermost frame, from an instruction on. It must have a window of slots.
    #[inline(always)]
    pub(super) fn run(&mut self, code: &'m Code, mut pc: u32, slots: &mut [Value]) -> Exit {
        let Some(links) = code.links.get() else { return Exit::Attention(pc) };
        while self.world.fuel > pc as isize {
            self.links = &links[..links.len().min(pc as usize + LONGEST_CHAIN)];
            self.reserve = (self.world.fuel - pc as isize - LOOPED_STEPS).max(0);
            let mut exit = self.go_to(pc as usize, slots);
            pc = loop {
                if let Exit::Next(next) = exit {
                    exit = self.go_to(next as usize, slots);
                    continue;
                }
                match exit {
                    Exit::GoTo(next) => break next,
                    Exit::GiveUp(pc) => exit = self.perform(code, pc, slots),
                    _ => return exit,
                }
            };
        }
        Exit::Attention(pc)
    }

    /// Does an instruction in its general form.
    #[inline(never)]
    fn perform(&mut self, code: &Code, pc: u32, slots: &mut [Value]) -> Exit {
        self.world.save_pc(pc as usize + 1);
        let next = match perform(&code.ops[pc as usize], code, &self.beneath, slots, self.world) {
            Ok(Flow::Next) if !self.world.needs_attention() => return Exit::Next(pc + 1),
            Ok(Flow::Next | Flow::HandedOver(_)) => pc + 1,
            Ok(Flow::Jump(target)) => {
                self.world.fuel += Leap::new(pc as usize, target).0;
                target.0
            }
            Ok(Flow::Unfinished) => return Exit::General(pc),
            Err(error) => {
                self.world.fail(error);
                pc + 1
            }
        };
        if self.world.needs_attention() { Exit::Attention(next) } else { Exit::GoTo(next) }
    }
}

impl World {
    #[inline(always)]
    fn needs_attention(&self) -> bool {
        self.must_measure() || self.steps >= self.checkpoint
    }

    fn fail(&mut self, error: crate::Error) {
        (self.failure, self.checkpoint) = (Some(error), 0);
    }
}

impl Code {
    /// Notes that an instruction has run without links, and makes them once that has cost about
    /// as much as making them will. Code that runs once never gets any.
    #[inline]
    pub(super) fn warm(&self, world: &World) {
        self.heat.set(self.heat.get() + 1);
        if self.heat.get() == self.ops.len() + 1 && (self.slot_count as usize) < WINDOW && !world.plain {
            self.links.get_or_init(|| (0..self.ops.len()).map(|pc| self.link(pc, world)).collect());
        }
    }

    fn link(&self, pc: usize, world: &World) -> Link {
        let (op, rules) = (&self.ops[pc], &world.rules.numbers);
        let reader = Reader::new(self, rules);
        let special = match op {
            Op::Load { .. } | Op::Move { .. } | Op::Bits { .. } => numbers::link(op, reader, rules),
            Op::Arithmetic { .. } => {
                let pair = |next| counters::link(op, next, pc, rules).or_else(|| products::link(op, next, self, rules));
                self.ops.get(pc + 1).and_then(pair).or_else(|| numbers::link(op, reader, rules))
            }
            Op::Declare { .. } | Op::Register { .. } => objects::link(op, world),
            Op::Set { place, .. } if matches!(place.owner, Owner::Declared) => objects::link(op, world),
            Op::Get { .. } | Op::Set { .. } | Op::Update { .. } => places::link(op, reader, world),
            Op::Join { dst, join } => Some(joins::link(*dst, join, rules)),
            Op::Call { site } => Some(calls::link(site, world)),
            // Other code may share its first slot with its caller.
            Op::Return { convert, src } => {
                matches!(self.role, Role::Function(_)).then(|| calls::leave(*convert, src, rules))
            }
            _ => jumps::link(op, pc, rules),
        };
        special.unwrap_or_else(|| Link::new(|pc, _, _| Exit::GiveUp(pc as u32)))
    }
}
