//! What machine code asks of the interpreter.

use tscript_jit::{Function as MachineFunction, Runtime, View};
use tscript_sim::{Name, NamespaceId, ObjectId, Value};

use super::super::scripts::pass_result;
use super::super::trampoline::{handlers_of, run_rest_of_frame};
use super::super::{Machine, Next};
use super::{policy, record};
use crate::Mode;
use crate::bytecode::{Callee, Op};
use crate::runtime::jit::{Compiled, Expectation, FrameState, Stretch};
use crate::runtime::{Frame, Function, World};

impl World {
    /// Returns a number that changes with anything that machine code has assumed about calls.
    #[inline(always)]
    fn version_of_calls(&self) -> u64 {
        self.definitions.namespaces.edits() + self.jit.epoch
    }

    /// Returns a number that changes whenever running machine code must not continue.
    #[inline(always)]
    fn disturbances(&self) -> u64 {
        self.version_of_calls() + self.jit.named_writes
    }
}

impl Stretch {
    /// Runs the handlers from the one at this position, until one of them returns.
    #[inline(always)]
    fn run_from(&self, position: usize, slots: &mut [Value], machine: &mut Machine) -> Next {
        let sequence = self.handlers.get(position..).unwrap_or_default();
        sequence.first().map_or(Next::baseline(self.start), |first| first.run.get()(sequence, slots, machine))
    }

    /// Returns the next instruction, if the stretch has run to its end.
    #[inline(always)]
    fn successor(&self, next: Next) -> Option<u32> {
        next.target().filter(|&pc| pc == self.end || pc == self.target)
    }
}

impl Runtime for Compiled {
    type Machine<'m> = Machine<'m>;
    type Exit = Next;
    type Stretch = Stretch;

    #[inline(always)]
    fn view<'v>(machine: &'v mut Machine<'_>) -> View<'v> {
        let (version, World { heap, calls, definitions, budget, .. }) =
            (machine.world.version_of_calls(), &mut *machine.world);
        View {
            globals: &mut heap.globals,
            tables: &mut calls.tables,
            objects: &mut heap.objects,
            names: &heap.names,
            link_versions: definitions.namespaces.link_versions(),
            version,
            frames_left: budget.limits.frames.saturating_sub(calls.frames.len()),
        }
    }

    #[inline(always)]
    fn fuel<'v>(machine: &'v mut Machine<'_>) -> &'v mut isize {
        &mut machine.world.budget.fuel
    }

    #[inline(always)]
    fn frame_table(machine: &Machine<'_>) -> u32 {
        machine.world.calls.frames.last().map_or(0, |frame| frame.table.index() as u32)
    }

    #[inline(always)]
    fn push_frame(&self, machine: &mut Machine<'_>, pc: u32, callee: &Compiled, this: Option<ObjectId>) {
        let (call, frames) = (&self.stretches[pc as usize].handlers[0], &mut machine.world.calls.frames);
        // Only the interpreter can drop a function, and it does not run before this frame exists.
        let code = callee.code.upgrade().expect("a running function exists");
        let caller = frames.last_mut().expect("the entered function has a frame");
        caller.pc = pc + 1;
        let (base, result) = (caller.base + call.left.index(), caller.base + call.dst.index());
        frames.extend(std::iter::once_with(|| Frame::new(code, base, result, call.convert, this)));
    }

    #[inline(always)]
    fn pop_frame(machine: &mut Machine<'_>) {
        machine.world.pop_frame();
    }

    fn stretch(&self, pc: u32) -> &Stretch {
        &self.stretches[pc as usize]
    }

    #[inline(always)]
    fn interpret_without_frame(stretch: &Stretch, machine: &mut Machine<'_>, slots: &mut [Value]) -> Result<u32, Next> {
        machine.world.jit.frame = FrameState::Missing;
        let next = stretch.run_from(0, slots, machine);
        machine.world.jit.frame = FrameState::Present;
        stretch.successor(next).ok_or(next)
    }

    #[inline(always)]
    fn interpret(
        &self,
        stretch: &Stretch,
        progress: Option<Next>,
        machine: &mut Machine<'_>,
        stack: &mut [Value],
        base: usize,
    ) -> Result<u32, Next> {
        let mut from =
            progress.map_or(Ok(stretch.start), |next| next.baseline_instruction().or(next.target()).ok_or(next))?;
        let (world, (below, slots)) = (&mut *machine.world, stack.split_at_mut(base));
        if world.mode == Mode::EagerJit && from == stretch.start {
            self.learn_from_fallback(stretch, slots, world);
        }
        let (before, lower_stack) = (world.disturbances(), machine.lower_stack.with(below));
        let inner = &mut Machine { world, lower_stack, builtins: machine.builtins };
        loop {
            let next = stretch.run_from((from - stretch.start) as usize, slots, inner);
            match (stretch.successor(next), next.target().ok_or(next)?) {
                (Some(pc), _) if inner.world.disturbances() == before => return Ok(pc),
                (Some(pc), _) => {
                    self.disturbances.update(|count| count.saturating_add(1));
                    return Err(Next::dispatcher(pc));
                }
                (None, pc) if pc > from && pc < stretch.end => from = pc,
                (None, pc) => {
                    self.note_miss(pc);
                    return Err(Next::dispatcher(pc));
                }
            }
        }
    }

    #[inline(never)]
    fn note_miss(&self, pc: u32) {
        let Some(code) = self.code.upgrade() else { return };
        let (Some(profile), Some(handler)) = (code.profile.get(), handlers_of(&code).get(pc as usize)) else { return };
        let site = &profile.sites[pc as usize];
        site.hook(handler);
        site.records_left.update(|left| left.max(1));
        site.misses.update(|misses| misses.saturating_add(1));
        profile.misses.update(|misses| misses.saturating_add(1));
    }

    #[inline(always)]
    fn continue_at(pc: u32) -> Next {
        Next::go_to(pc)
    }

    fn finish_frame(machine: &mut Machine<'_>, pc: u32, stack: &mut [Value], base: usize) -> Result<(), Next> {
        let (world, (below, slots)) = (&mut *machine.world, stack.split_at_mut(base));
        let Some(code) = world.calls.frames.last().map(|frame| frame.code.clone()) else {
            return Err(Next::dispatcher(pc));
        };
        let (before, lower_stack) = (world.disturbances(), machine.lower_stack.with(below));
        let next = run_rest_of_frame(
            handlers_of(&code),
            pc,
            slots,
            &mut Machine { world, lower_stack, builtins: machine.builtins },
        );
        let world = &mut *machine.world;
        match &world.calls.frames[..] {
            _ if next != Next::RETURN => Err(next),
            [.., caller, frame] if world.disturbances() != before => {
                let (pc, dst) = (caller.pc, base + frame.result - frame.base);
                pass_result(stack, [dst, base], frame.ending, frame.convert, &world.rules.numbers);
                world.pop_frame();
                world.budget.fuel += pc as isize;
                Err(Next::dispatcher(pc))
            }
            _ => Ok(()),
        }
    }

    fn find_key(stretch: &Stretch, machine: &Machine<'_>, slots: &[Value]) -> Option<(Name, i32)> {
        stretch.key_searches.update(|searches| searches.saturating_add(1));
        let (stem, index) = record::cached_key(stretch.handlers.first()?.op.place()?, slots, machine.world)?;
        let numbers = record::numbers_of(index);
        let is_expected = stretch.expects == Expectation::KeyNumbers(numbers.len()) && !stem.is_bound();
        is_expected.then(|| (stem.clone(), numbers.first().copied().unwrap_or(0)))
    }

    #[inline(always)]
    fn find_callee(
        &self,
        stretch: &Stretch,
        machine: &Machine<'_>,
        slots: &[Value],
        remember: impl FnOnce(u32, NamespaceId, Option<&MachineFunction<Compiled>>),
    ) {
        /// After a callee with no machine code, this many calls are made without looking.
        const SKIPPED_CALLS: u8 = 15;
        if let Some(left) = stretch.calls_to_skip.get().checked_sub(1) {
            return stretch.calls_to_skip.set(left);
        }
        let world = &*machine.world;
        let found = stretch.handlers.first().and_then(|call| match &*call.op {
            // The running function may have no frame yet.
            Op::Call { site } if matches!(site.callee, Callee::Parent) => {
                record::cached_parent(call, self.code.upgrade()?.layer.get()?.namespace, world)
            }
            _ => record::cached_callee(call, slots, world),
        });
        let Some((namespace, function)) = found else { return };
        match (&world.definitions.namespaces.definition(function).function, stretch.expects) {
            (&Function::Builtin(index), Expectation::Builtin(expected)) if index == expected => {
                return remember(stretch.start, namespace, None);
            }
            (Function::Script(code), Expectation::Script) => {
                let function = code.profile.get().map(|profile| profile.function.borrow());
                let valid = function.as_deref().and_then(Option::as_deref);
                match valid.filter(|function| function.runtime().epoch == world.jit.epoch) {
                    Some(function) => return remember(stretch.start, namespace, Some(function)),
                    None => policy::credit_calls(code, u64::from(SKIPPED_CALLS) + 1, world),
                }
            }
            _ => {}
        }
        stretch.calls_to_skip.set(if world.mode.is_eager() { 0 } else { SKIPPED_CALLS });
    }
}

impl Compiled {
    /// Records an instruction whose guessed types were wrong, so that it is compiled again with its real ones.
    #[cold]
    fn learn_from_fallback(&self, stretch: &Stretch, slots: &[Value], world: &World) {
        if let Some(code) = self.code.upgrade()
            && let Some(profile) = code.profile.get()
        {
            record::record(&code, profile, &stretch.handlers[0], slots, world);
            profile.misses.update(|misses| misses.saturating_add(1));
        }
    }
}
