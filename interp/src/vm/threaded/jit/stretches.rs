//! The instructions that machine code leaves to threaded code. Each [`Stretch`] has its own copies of their handlers,
//! so that it neither runs past its end nor meets a hook.

use std::rc::Rc;

use tscript_jit::{self as jit, Instruction, OnMiss, Plan};

use super::super::trampoline::handlers_of;
use super::super::{Handler, Next, calls, pc_of};
use super::hook::unfused;
use crate::bytecode::{Callee, Op, Owner};
use crate::runtime::jit::{Callees, Compiled, Expectation, Profile, Stretch, Types};
use crate::runtime::{CodeBlock, Function, Intrinsic, World};

/// The most instructions in a stretch, which bounds the Rust stack as the length of a sequence does.
const MAX_STRETCH: usize = 16;

/// Lets one call of the interpreter run as many instructions as it can. The moves that prepare its operands are left to
/// it too, because compiling them would gain almost nothing.
pub(super) fn join_stretches(code: &CodeBlock, profile: &Profile, instructions: &mut [Instruction]) {
    for pc in (1..instructions.len()).rev() {
        let ([.., before], [this, ..]) = instructions.split_at_mut(pc) else { continue };
        let jit::Op::Interpret { count } = this.op else { continue };
        let can_lead = match (&before.op, &code.ops[pc - 1]) {
            (jit::Op::Interpret { .. }, op) => op.clone().target_mut().is_none() || matches!(op, Op::Declare { .. }),
            (jit::Op::Move { dst, .. }, _) => *dst >= code.local_count,
            _ => false,
        };
        if can_lead && (count as usize) < MAX_STRETCH && profile.graph.only_follows(pc as u32) {
            (before.op, this.op) = (jit::Op::Interpret { count: count + 1 }, jit::Op::Covered);
            before.needs_frame |= this.needs_frame;
        }
    }
}

/// Returns what the interpreter keeps for the machine code of a plan.
pub(super) fn services(code: &Rc<CodeBlock>, profile: &Profile, plan: &Plan, world: &World) -> Compiled {
    let originals = handlers_of(code);
    let stretch = |(pc, instruction): (usize, &Instruction)| {
        let count = match (&instruction.op, instruction.on_miss) {
            (jit::Op::Interpret { count }, _) => *count as usize,
            (jit::Op::Exit | jit::Op::Covered | jit::Op::Return { .. }, _) => return Stretch::default(),
            (jit::Op::Call(_) | jit::Op::Intrinsic { .. }, _) | (_, OnMiss::Interpret) => 1,
            (_, OnMiss::Exit) => return Stretch::default(),
        };
        let (own, last) = (&originals[pc..pc + count], pc + count - 1);
        let copy = |(at, handler): (usize, &Handler)| {
            let run = profile.sites[at].own_function(handler);
            // A move stays fused with the call of an intrinsic only if the stretch has that call.
            let leads_to_call = matches!(*handler.op, Op::Load { .. } | Op::Move { .. })
                && code.ops[at..=last].iter().any(|op| matches!(op, Op::Call { .. }));
            Handler { run: if leads_to_call { run } else { unfused(handler, run) }.into(), ..handler.clone() }
        };
        let end = Handler { pc: last as u32 + 1, ..originals[last].clone() };
        end.run.set(|sequence, _, _| Next::go_to(pc_of(sequence)));
        let types = profile.sites[pc].types.get();
        let expects = match (&instruction.op, callee_of(&code.ops[pc], types, world), types.key_numbers) {
            (jit::Op::Intrinsic { .. }, Callees::Builtin(index), _) => Expectation::Builtin(index),
            (jit::Op::Call(_), ..) => Expectation::Script,
            (.., count) => count.map_or(Expectation::Nothing, Expectation::KeyNumbers),
        };
        Stretch {
            start: pc as u32,
            end: end.pc,
            target: profile.graph.target(last as u32).unwrap_or(end.pc),
            calls_to_skip: 0.into(),
            handlers: (pc..).zip(own).map(copy).chain([end]).collect(),
            key_searches: 0.into(),
            expects,
        }
    };
    Compiled {
        code: Rc::downgrade(code),
        epoch: world.jit.epoch,
        calls_parent: code
            .ops
            .iter()
            .any(|op| matches!(op, Op::Call { site } if matches!(site.callee, Callee::Parent))),
        disturbances: 0.into(),
        stretches: plan.instructions.iter().enumerate().map(stretch).collect(),
    }
}

/// Returns whether a handler is likely to need no frame, and checks [`World::lacks_frame`] wherever it does.
pub(super) fn may_lack_frame(op: &Op, types: Types, world: &World) -> bool {
    match op {
        Op::Get { place, .. } | Op::Set { place, .. } | Op::Update { place, .. } => {
            !matches!(place.owner, Owner::Locals)
        }
        Op::Call { site } => match (&site.callee, callee_of(op, types, world)) {
            (Callee::Function | Callee::Method(_), Callees::Builtin(index)) => {
                let builtin = &world.definitions.builtins[index];
                builtin.is_pure || !matches!(builtin.intrinsic, None | Some(Intrinsic::Call | Intrinsic::Delete))
            }
            _ => false,
        },
        Op::Load { .. } | Op::Move { .. } | Op::Arithmetic { .. } | Op::Bits { .. } | Op::Join { .. } => true,
        Op::Compare { .. }
        | Op::JumpFloat { .. }
        | Op::JumpInt { .. }
        | Op::NextMember { .. }
        | Op::NextWord { .. } => true,
        _ => false,
    }
}

/// Returns what a call has gone to, or else what it is likely to go to.
pub(super) fn callee_of(op: &Op, types: Types, world: &World) -> Callees {
    let (Callees::None, Op::Call { site }) = (types.callee, op) else { return types.callee };
    match calls::likely_callee(site, world) {
        Some(&Function::Builtin(index)) => Callees::Builtin(index),
        _ => Callees::Script,
    }
}
