//! Jumps between instructions, the fuel, and the ways out of a function.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emit::Jump;
use super::known::State;
use super::{MAX_UNCHECKED, Translator, calls};
use crate::Op;
use crate::run::{Registers, STOPPED};

/// An instruction that has been jumped to, and what holds on every path to it so far.
pub(super) struct Label {
    block: Block,
    state: State,
}

/// What happens when a guard fails.
#[derive(Clone, Copy)]
pub(super) enum Miss {
    /// The interpreter takes over the frame.
    Exit,
    /// The interpreter runs the instruction.
    Interpret,
}

/// The blocks that end the function, each of which is made when it is first needed.
#[derive(Default)]
pub(super) struct Endings {
    /// Takes the fuel, and returns normally.
    returned: Option<Block>,
    /// Takes the fuel and the argument of the helper `leave`.
    left: Option<Block>,
    /// Passes on a request to stop.
    stopped: Option<Block>,
}

/// Returns the number of instructions that a jump skips, which is negative for a backward jump.
pub(super) fn distance(pc: u32, target: u32) -> i64 {
    i64::from(target) - i64::from(pc) - 1
}

impl Translator<'_> {
    /// Returns the fuel plus a constant.
    pub(super) fn fuel_plus(&mut self, amount: i64) -> Value {
        self.code.add(self.state.fuel, self.state.fuel_offset + amount)
    }

    /// Emits `body`, and then the code that its guards go to. That code starts from the state before `body`.
    pub(super) fn guarded<T>(&mut self, pc: u32, miss: Miss, body: impl FnOnce(&mut Self) -> T) -> T {
        self.guarded_by(body, |this| match miss {
            Miss::Exit => this.leave(pc, true),
            Miss::Interpret => {
                if let Some(next) = this.interpret(pc, 1, calls::Registers::Kept) {
                    this.go_to(next, 0);
                }
            }
        })
    }

    /// Emits `body`, and then `on_miss` if it has guards. `on_miss` must end its block.
    pub(super) fn guarded_by<T>(&mut self, body: impl FnOnce(&mut Self) -> T, on_miss: impl FnOnce(&mut Self)) -> T {
        let (before, outer_miss) = (self.state.clone(), self.miss.take());
        let result = body(self);
        if let Some(miss) = std::mem::replace(&mut self.miss, outer_miss) {
            self.aside(before, |this| {
                this.code.switch_to_cold(miss);
                on_miss(this);
            });
        }
        result
    }

    /// Emits other blocks, starting from another state, and then comes back to the current block.
    pub(super) fn aside(&mut self, state: State, body: impl FnOnce(&mut Self)) {
        let (block, own) = (self.code.block(), std::mem::replace(&mut self.state, state));
        body(self);
        self.state = own;
        self.code.switch_to(block);
    }

    /// Continues only if the condition holds.
    pub(super) fn guard(&mut self, condition: Value) {
        let miss = *self.miss.get_or_insert_with(|| self.code.new_block());
        if self.plan.is_unstable {
            // A linear congruential generator, of whose top five bits one value fails the guard.
            let address = self.register(offset_of!(Registers, random));
            let old = self.code.load(address);
            let product = self.code.ins().imul_imm_s(old, 6_364_136_223_846_793_005_i64);
            let new = self.code.add(product, 1_442_695_040_888_963_407);
            self.code.store(address, new);
            let top = self.code.ins().ushr_imm_u(new, 59);
            self.code.jump_if(top, false, miss);
        }
        self.code.jump_if(condition, false, miss);
    }

    /// Prepares a jump to an instruction, which adds `fuel` to the fuel.
    fn edge(&mut self, target: u32, fuel: i64) -> Jump {
        self.flush(self.live[target as usize]);
        if self.plan.graph.is_loop_head(target) {
            return self.edge_to_loop(target, fuel);
        }
        let mut state = self.state.clone();
        self.forget_dead_temporaries(&mut state);
        state.fuel_offset += fuel;
        let offset = state.fuel_offset;
        let label = self.labels.entry(target).and_modify(|label| label.state.join(&state)).or_insert_with(|| {
            let block = self.code.new_block();
            Label { block, state: State { fuel: self.code.add_parameter(block, I64), ..state } }
        });
        Jump(label.block, vec![self.code.add(self.state.fuel, offset - label.state.fuel_offset)])
    }

    /// Ends the block with a jump to an instruction.
    pub(super) fn go_to(&mut self, target: u32, fuel: i64) {
        let edge = self.edge(target, fuel);
        self.code.jump(edge);
    }

    /// Takes the jump of an instruction if the condition equals `when`. `pays` is false if the interpreter has adjusted
    /// the fuel already.
    pub(super) fn branch(&mut self, pc: u32, condition: Value, when: bool, pays: bool) {
        if let Some(target) = self.plan.graph.edges[pc as usize].target {
            let edge = self.edge(target, if pays { distance(pc, target) } else { 0 });
            self.code.jump_if(condition, when, edge);
        }
    }

    /// Switches to the block of an instruction, if anything has jumped to it.
    pub(super) fn start_label(&mut self, pc: u32) -> bool {
        let Some(Label { block, state }) = self.labels.remove(&pc) else { return false };
        self.state = state;
        if let Op::Exit = self.plan.instructions[pc as usize].op {
            self.code.switch_to_cold(block)
        } else {
            self.code.switch_to(block)
        }
        true
    }

    /// Leaves machine code if the fuel is spent, unless the fuel has been checked recently enough.
    pub(super) fn check_fuel_if_due(&mut self, pc: u32) {
        let is_due = match self.plan.instructions[pc as usize].op {
            Op::Exit => false,
            // Otherwise a deep recursion could return through all its frames with no check.
            Op::Return { .. } => self.plan.instructions.iter().any(|instruction| matches!(instruction.op, Op::Call(_))),
            _ => self.state.unchecked >= MAX_UNCHECKED,
        };
        if is_due {
            let (spent, least) = (self.code.new_block(), i64::from(pc) - self.state.fuel_offset);
            let has_fuel = self.code.compare(IntCC::SignedGreaterThan, self.state.fuel, least);
            self.code.jump_if(has_fuel, false, spent);
            self.aside(self.state.clone(), |this| {
                this.code.switch_to_cold(spent);
                this.leave(pc, false);
            });
            self.state.unchecked = 0;
        }
    }

    /// Ends the block by leaving the rest of the function to the interpreter.
    pub(super) fn leave(&mut self, pc: u32, is_miss: bool) {
        self.flush(self.live[pc as usize]);
        let exit = if is_miss { !i64::from(pc) } else { pc.into() };
        let arguments = vec![self.fuel_plus(0), self.code.int(exit)];
        let block = *self.endings.left.get_or_insert_with(|| self.code.new_block());
        self.code.jump(Jump(block, arguments));
    }

    /// Ends the block by returning, with the result in slot 0.
    pub(super) fn return_from(&mut self, pc: u32) {
        let fuel = self.fuel_plus(-i64::from(pc) - 1);
        let block = *self.endings.returned.get_or_insert_with(|| self.code.new_block());
        self.code.jump(Jump(block, vec![fuel]));
    }

    /// Takes the fuel from the result of a call, unless that result says to stop.
    pub(super) fn resume_with(&mut self, result: Value, fuel_offset: i64) {
        let block = *self.endings.stopped.get_or_insert_with(|| self.code.new_block());
        let must_stop = self.code.compare(IntCC::SignedLessThanOrEqual, result, STOPPED);
        self.code.jump_if(must_stop, true, block);
        (self.state.fuel, self.state.fuel_offset) = (result, fuel_offset);
    }

    /// Calls one of the helpers that may use the interpreter.
    pub(super) fn call_runtime(&mut self, helper: usize, fuel: Value, argument: Value) -> Value {
        self.code.call(helper, &[self.registers, self.slots, self.activation, fuel, argument], I64)
    }

    pub(super) fn emit_endings(&mut self) {
        if let Some(block) = self.endings.returned {
            let (fuel, with_frame) = (self.code.add_parameter(block, I64), self.code.new_block());
            self.code.switch_to(block);
            let pushed = self.code.load(self.register(offset_of!(Registers, pushed)));
            let has_frame = self.code.ins().icmp(IntCC::Equal, pushed, self.activation);
            self.code.jump_if(has_frame, true, with_frame);
            self.code.ins().return_(&[fuel]);
            self.code.switch_to_cold(with_frame);
            let result = self.call_runtime(self.helpers.pop_frame, fuel, fuel);
            self.code.ins().return_(&[result]);
        }
        if let Some(block) = self.endings.left {
            let [fuel, exit] = [(); 2].map(|()| self.code.add_parameter(block, I64));
            self.code.switch_to_cold(block);
            let result = self.call_runtime(self.helpers.leave, fuel, exit);
            self.code.ins().return_(&[result]);
        }
        if let Some(block) = self.endings.stopped {
            self.code.switch_to_cold(block);
            let stopped = self.code.int(STOPPED);
            self.code.ins().return_(&[stopped]);
        }
    }
}
