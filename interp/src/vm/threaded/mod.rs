//! The fast tier, which compiles hot code to threaded code. Each instruction becomes a [`Handler`], whose function runs
//! the instruction and then tail-calls the next handler.
//!
//! A specialised function is compiled for one operator, conversion and kind of operand, so it tests little more than
//! the tags of values. It calls nothing but the next handler, so it saves few registers, and the Rust compiler turns
//! that call into a jump.
//!
//! A function checks for its common case before it changes anything. In any other case it falls back, either to a
//! *generic* function, which takes operands of any type and may make calls, or to the slow path, which is the baseline
//! interpreter's code. Either tier can therefore take over at any instruction.
//!
//! A handler calls a script function by recursion on the Rust stack, up to a small depth. It still pushes a frame, so
//! that the [`trampoline`] can resume any of the calls after an exit.

mod addressing;
mod builtin_fields;
mod calls;
mod counters;
mod decode;
mod integers;
mod intrinsics;
#[cfg(feature = "jit")]
mod jit;
mod joins;
mod jumps;
mod natives;
mod numbers;
mod objects;
mod operands;
mod places;
mod products;
mod scripts;
mod shortcuts;
mod slow_path;
mod trampoline;
mod traps;

use std::ops::Deref;
use std::rc::Rc;

use tscript_sim::Value;

#[cfg(feature = "jit")]
pub(super) use jit::sample;
use slow_path::slow_path;
pub(super) use trampoline::run;

use crate::bytecode::{Op, Owner, Role};
pub(super) use crate::runtime::threaded::Exit;
use crate::runtime::threaded::{Handler, Machine, Next, Run};
use crate::runtime::{CodeBlock, World};

/// The Rust stack that handlers need in the worst case, where no tail call has become a jump.
pub(super) const STACK_BYTES: usize = 512 << 10;

/// Evaluates `$body` with the constant `$NAME` equal to `$value`. Rust compiles a copy of the body for each of the
/// listed values, so that the function in it need not test the value. Any other value gives `$other`.
macro_rules! specialise {
    ($NAME:ident: $Type:ident = $value:expr, [$($Variant:ident),+] => $body:expr $(, else $other:expr)?) => {
        match $value {
            $($Type::$Variant => {
                const $NAME: $Type = $Type::$Variant;
                $body
            })+
            $(_ => $other,)?
        }
    };
    ($NAME:ident = $value:expr => $body:expr) => {
        if $value {
            const $NAME: bool = true;
            $body
        } else {
            const $NAME: bool = false;
            $body
        }
    };
}
use specialise;

/// Creates the function of a handler from [`step`] or [`branch`] and their last arguments.
macro_rules! handler {
    ($shape:ident($($argument:expr),+ $(,)?)) => {{
        let run: $crate::runtime::threaded::Run =
            |sequence, slots, machine| $shape(sequence, slots, machine, $($argument),+);
        run
    }};
}
use handler;

/// Runs `action`, and continues with the next instruction. If `action` returns `None`, `fallback` runs instead.
#[inline(always)]
fn step(
    sequence: &[Handler],
    slots: &mut [Value],
    machine: &mut Machine,
    fallback: Run,
    action: impl FnOnce(&Handler, &mut [Value], &mut World) -> Option<()>,
) -> Next {
    let [this, next, ..] = sequence else { return restart(sequence) };
    match action(this, slots, machine.world) {
        Some(()) => next.run.get()(&sequence[1..], slots, machine),
        None => fallback(sequence, slots, machine),
    }
}

/// Jumps if `test` returns true, and otherwise continues. If `test` returns `None`, `fallback` runs instead.
#[inline(always)]
fn branch(
    sequence: &[Handler],
    slots: &mut [Value],
    machine: &mut Machine,
    fallback: Run,
    test: impl FnOnce(&Handler, &mut [Value], &mut World) -> Option<bool>,
) -> Next {
    let [this, next, ..] = sequence else { return restart(sequence) };
    match test(this, slots, machine.world) {
        Some(true) => jump(this, &sequence[1..], slots, machine),
        Some(false) => next.run.get()(&sequence[1..], slots, machine),
        None => fallback(sequence, slots, machine),
    }
}

/// Takes a handler's jump, and adjusts the fuel so that skipped instructions cost nothing and repeated ones cost again.
#[inline(always)]
fn jump(this: &Handler, after: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    machine.world.budget.fuel += this.distance as isize;
    let distance = this.distance as usize;
    match after.get(distance) {
        Some(target) => target.run.get()(&after[distance..], slots, machine),
        None => Next::go_to((this.pc + 1).wrapping_add_signed(this.distance)),
    }
}

/// Gives the first handler of a sequence another function, and runs that.
#[inline(always)]
fn change_to(run: Run, sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    sequence.first().inspect(|this| this.run.set(run));
    run(sequence, slots, machine)
}

/// Returns the index of the instruction at which a sequence stands.
#[inline(always)]
fn pc_of(sequence: &[Handler]) -> u32 {
    sequence.first().map_or(0, |this| this.pc)
}

/// Ends a sequence that has reached its length, before its last handler has run.
#[inline(always)]
fn restart(sequence: &[Handler]) -> Next {
    operands::unlikely();
    Next::go_to(pc_of(sequence))
}

/// Returns `None` if a limit needs checking. A handler that may charge the meter calls this first, and need not check
/// afterwards: the next such handler then returns to the dispatch loop, which does check.
#[inline(always)]
fn within_limits<W: Deref<Target = World>>(world: W) -> Option<W> {
    if world.budget.needs_dispatcher() { None } else { Some(world) }
}

impl CodeBlock {
    /// Counts an instruction that has run in the baseline interpreter, and builds the threaded code once the
    /// counted instructions have cost about as much as building it will. Code that runs once never gets any.
    #[inline]
    pub(super) fn count_instruction(self: &Rc<Self>, world: &World) {
        self.hotness.set(self.hotness.get() + 1);
        if self.hotness.get() == self.ops.len() + 1 && !world.is_plain() {
            self.build_handlers(world);
        }
    }

    /// Builds the threaded code, if it fits in memory. Returns whether any was built.
    pub(super) fn build_handlers(self: &Rc<Self>, world: &World) -> bool {
        let build = |pc| {
            let mut handler = decode::decode(self, pc, world);
            let run = self.select(&mut handler, world);
            handler.run.set(run.unwrap_or(slow_path));
            handler
        };
        let is_built = self.handlers.get().is_none()
            && world.meter().reserve(self.bytes_of_handlers()).is_ok()
            && self.handlers.set((0..self.ops.len()).map(build).collect()).is_ok();
        if is_built {
            world.host.threaded_blocks.borrow_mut().add(self);
            #[cfg(feature = "jit")]
            jit::prepare_if_eager(self, world);
        }
        is_built
    }

    /// Selects the function for an instruction, and may prepare its operands for that function.
    fn select(&self, handler: &mut Handler, world: &World) -> Option<Run> {
        let (op, next) = (&self.ops[handler.pc as usize], self.ops.get(handler.pc as usize + 1));
        if let Some(run) = intrinsics::select(self, handler, world) {
            return Some(run);
        }
        match op {
            Op::Load { .. } | Op::Move { .. } => numbers::select(op),
            Op::Arithmetic { .. } => counters::select(handler, next)
                .or_else(|| products::select(handler, next?))
                .or_else(|| numbers::select(op)),
            Op::Bits { .. } => integers::select(handler, op),
            Op::Declare { .. } | Op::Register { .. } => objects::select(handler, op, world),
            Op::Set { place, .. } if matches!(place.owner, Owner::Declared) => objects::select(handler, op, world),
            Op::Get { .. } | Op::Set { .. } | Op::Update { .. } => places::select(handler, op, world),
            Op::Join { join, .. } => Some(joins::select(handler, join, &world.rules.numbers)),
            Op::Prepare { .. } => Some(calls::prepare),
            Op::Call { site } => Some(calls::select(site, world)),
            // A handler returns the result in slot 0, which code other than a function may share with its caller.
            Op::Return { convert, src } => {
                matches!(self.role, Role::Function(_)).then(|| calls::select_return(*convert, src))
            }
            _ => jumps::select(op),
        }
    }
}
