//! Patching the traps of a debugger or the profiler into threaded code. Code between the traps keeps its full speed.

use tscript_sim::Value;

use super::natives::call_native;
use super::{Handler, Machine, Next, Run, calls, pc_of, slow_path};
use crate::bytecode::Op;
use crate::runtime::threaded::Traps;
use crate::runtime::{CodeBlock, Function, Intrinsic};

/// The most instructions that a superinstruction runs after its own.
const MAX_FUSED: usize = 3;

/// The function of a trapped handler. The dispatch loop asks the debugger before it runs the instruction.
fn trap(sequence: &[Handler], _: &mut [Value], _: &mut Machine) -> Next {
    Next::baseline(pc_of(sequence))
}

/// The function of a call under the profiler, which traps unless the callee is a native that enters no script itself.
fn profiled_call(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let definitions = &machine.world.definitions;
    let stays_native = |&(function, _): &calls::Found| match definitions.namespaces.definition(function).function {
        Function::Builtin(index) => {
            !matches!(definitions.builtins[index].intrinsic, Some(Intrinsic::Call | Intrinsic::Delete))
        }
        Function::Host(_) => true,
        Function::Script(_) | Function::Foreign(_) => false,
    };
    let Some(found) = sequence.first().and_then(|this| calls::look_up(this, slots, machine.world)).filter(stays_native)
    else {
        return trap(sequence, slots, machine);
    };
    machine.world.calls.callee = found;
    call_native(sequence, slots, machine)
}

impl Handler {
    /// Returns whether a superinstruction can continue past this handler's instruction. None goes past a jump, a call
    /// or a return.
    fn may_fuse_with_next(&self) -> bool {
        !matches!(*self.op, Op::Call { .. } | Op::Return { .. }) && self.op.clone().target_mut().is_none()
    }
}

impl CodeBlock {
    /// Makes the threaded code, if there is any, have these traps and no others.
    pub(in crate::vm) fn patch(&self, traps: &mut Traps) {
        let Some(handlers) = self.handlers.get() else { return };
        let Traps { stops, watches_calls, return_point, replaced, .. } = traps;
        while let Some((pc, run)) = replaced.pop() {
            handlers[pc as usize].run.set(run);
        }
        let mut replace = |handler: &Handler, run: Run| replaced.push((handler.pc, handler.run.replace(run)));
        if *watches_calls {
            for handler in handlers {
                match *handler.op {
                    Op::Call { .. } => replace(handler, profiled_call),
                    Op::Return { .. } => replace(handler, trap),
                    _ => {}
                }
            }
        }
        // A superinstruction would run a trapped instruction without its handler. The instructions that take the slow
        // path instead lead straight to the trap, so they cost nothing unless the trap is reached.
        for &stop in stops.iter() {
            let before = handlers[..stop as usize].iter().rev().take(MAX_FUSED);
            before.take_while(|handler| handler.may_fuse_with_next()).for_each(|handler| replace(handler, slow_path));
        }
        let trapped = stops.iter().chain(&*return_point).filter_map(|&pc| handlers.get(pc as usize));
        trapped.for_each(|handler| replace(handler, trap));
    }
}
