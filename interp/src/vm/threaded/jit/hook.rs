//! The function that takes the place of a handler's own, to record its types or to enter machine code.

use std::rc::Rc;

use tscript_jit::{Edges, Graph, SlotSet};
use tscript_sim::Value;

use super::super::{Handler, Machine, Next, Run, counters, intrinsics, numbers, restart, slow_path};
use super::{policy, record};
use crate::Mode;
use crate::bytecode::{Code, Op};
use crate::runtime::jit::{Profile, Site, Stage};
use crate::runtime::{CodeBlock, ParentStart, World};

/// How many runs of an instruction are recorded at a time.
const RECORDS: u8 = 24;
/// A larger block is mostly code that runs once, and is not worth a profile.
const MAX_INSTRUCTIONS: usize = 4_000;

/// Returns the function of a handler that runs no instruction but its own.
pub(super) fn unfused(handler: &Handler, own: Run) -> Run {
    match *handler.op {
        Op::Arithmetic { .. } => counters::select(handler, None).or_else(|| numbers::select(&handler.op)),
        Op::Load { .. } | Op::Move { .. } => intrinsics::select_argument(&handler.op),
        _ => Some(own),
    }
    .unwrap_or(slow_path)
}

fn graph_of(code: &Code) -> Graph {
    let edges = |(pc, op): (u32, &Op)| Edges {
        next: (!matches!(op, Op::Jump { .. } | Op::Return { .. }))
            .then_some(pc + 1)
            .filter(|&next| next < code.ops.len() as u32),
        // Only the baseline interpreter refuses a declaration.
        target: op.clone().target_mut().map(|target| target.0).filter(|_| !matches!(op, Op::Declare { .. })),
    };
    Graph::new((0..).zip(&code.ops).map(edges).collect())
}

impl Site {
    /// Returns the handler's own function, whether or not the hook has replaced it.
    pub(super) fn own_function(&self, handler: &Handler) -> Run {
        if std::ptr::fn_addr_eq(handler.run.get(), hook as Run) { self.original.get() } else { handler.run.get() }
    }

    /// Puts the hook in place. A handler that changes its own function removes the hook again.
    pub(super) fn hook(&self, handler: &Handler) {
        self.original.set(self.own_function(handler));
        handler.run.set(hook);
    }
}

impl CodeBlock {
    /// Returns the profile, and creates it if the code can be compiled and there is memory to spare.
    pub(super) fn profile_or_new(&self, world: &World) -> Option<&Profile> {
        let (handlers, bytes) = (self.handlers.get()?, self.ops.len() * size_of::<Site>());
        let is_compilable = (1..=MAX_INSTRUCTIONS).contains(&handlers.len()) && self.slot_count < SlotSet::CAPACITY;
        if self.profile.get().is_none() && is_compilable && policy::has_memory_for(bytes, world) {
            self.profile.get_or_init(|| Box::new(Profile::new(graph_of(self), handlers)));
            world.meter().charge_memory(bytes);
        }
        self.profile.get().map(|profile| &**profile)
    }

    fn sites<'c>(&'c self, profile: &'c Profile) -> impl Iterator<Item = (&'c Handler, &'c Site)> {
        self.handlers.get().into_iter().flatten().zip(&profile.sites)
    }

    /// Has the next few runs of every instruction recorded.
    pub(super) fn start_recording(&self, profile: &Profile) {
        profile.is_weighing.set(true);
        profile.outside_calls.update(|calls| calls / 2);
        profile.compiled_calls.update(|calls| calls / 2);
        for (handler, site) in self.sites(profile) {
            site.hook(handler);
            site.records_left.set(RECORDS);
            site.runs.update(|runs| runs.div_ceil(2));
            site.fallbacks.update(|fallbacks| fallbacks / 2);
            site.weight.update(|weight| weight / 2);
        }
    }

    /// Makes threaded code enter the machine code wherever it can.
    pub(super) fn hook_entries(&self, profile: &Profile) {
        profile.entry_credit.set(policy::FIRST_ENTRY_CREDIT);
        let mut before = None::<(&Handler, &Site)>;
        for (handler, site) in self.sites(profile) {
            if profile.is_entry(handler.pc) {
                site.hook(handler);
                site.records_left.set(0);
                // A counter that is fused with the test of its loop would run past the hook.
                if let Some((counter, site)) =
                    before.filter(|(counter, _)| matches!(*counter.op, Op::Arithmetic { .. }))
                {
                    site.hook(counter);
                    site.original.set(unfused(counter, slow_path));
                }
            }
            before = Some((handler, site));
        }
    }
}

impl Profile {
    fn is_entry(&self, pc: u32) -> bool {
        pc == 0 || self.graph.is_loop_head(pc)
    }
}

/// Makes new threaded code compile itself when it first runs, in the modes that test the JIT.
pub(in crate::vm::threaded) fn prepare_if_eager(code: &CodeBlock, world: &World) {
    if matches!(world.mode, Mode::EagerJit | Mode::FailingGuards)
        && let Some(profile) = code.profile_or_new(world)
    {
        code.start_recording(profile);
        code.hook_entries(profile);
    }
}

#[inline(never)]
fn hook(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let (Some(this), Some(frame)) = (sequence.first(), machine.world.calls.frames.last()) else {
        return restart(sequence);
    };
    let code = frame.code.clone();
    let Some(profile) = code.profile.get() else { return slow_path(sequence, slots, machine) };
    let (site, is_entry) = (&profile.sites[this.pc as usize], profile.is_entry(this.pc));
    let mut run = site.original.get();
    if let Some(left) = site.records_left.get().checked_sub(1) {
        site.records_left.set(left);
        record::record(&code, profile, this, slots, machine.world);
        run = unfused(this, run);
    } else if !is_entry
        || profile.stage.get() == Stage::Refused
        || !policy::is_worth_entering(profile) && !machine.world.mode.is_eager()
    {
        this.run.set(run);
    } else if let Some(next) = enter(&code, profile, this.pc, slots, machine) {
        return next;
    }
    drop(code);
    run(sequence, slots, machine)
}

/// Runs the innermost frame as machine code, if it has any that is valid.
#[inline(always)]
fn enter(code: &Rc<CodeBlock>, profile: &Profile, pc: u32, slots: &mut [Value], machine: &mut Machine) -> Option<Next> {
    let world = &mut *machine.world;
    if world.jit.is_suspended {
        return None;
    }
    if world.mode.is_eager() {
        policy::compile_eagerly(code, profile, world);
    }
    let function = profile.function.borrow().clone().filter(|function| function.runtime().epoch == world.jit.epoch)?;
    if function.runtime().calls_parent && world.calls.frames.last()?.parent_start == ParentStart::Top {
        return None;
    }
    let fuel = world.budget.fuel - pc as isize;
    let exit = function.enter(pc, slots, machine)?.err();
    match exit {
        None => policy::note_return(profile, fuel - machine.world.budget.fuel),
        Some(_) => policy::note_exit(code, profile, machine.world),
    }
    Some(exit.unwrap_or(Next::RETURN))
}
