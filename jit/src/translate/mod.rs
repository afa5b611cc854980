//! Turning a [`Plan`] into Cranelift's instructions, in one pass.
//!
//! The pass tracks the type of each slot, and which of its parts are in registers. A *guard* checks what the feedback
//! suggests, once, and the instructions after it rely on the result. A write to a local also goes to memory, so a guard
//! that fails has nothing to write back but a temporary or two. That keeps the code small, and Cranelift's time is in
//! proportion to its size.

mod branches;
mod calls;
mod convert;
mod emit;
mod flow;
mod guards;
mod keys;
mod known;
mod loops;
mod numbers;
mod places;
mod values;

use std::collections::HashMap;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder, Value};
use cranelift_codegen::isa::CallConv;
use tscript_sim::convert::Convert;

use emit::{Address, Emitter};
use flow::{Endings, Label, Miss};
use known::{Known, State, Type};
use loops::Loop;
use values::Destination;

use crate::backend::Job;
use crate::layout::{Layout, Tag, VALUE_SIZE};
use crate::run::{Helpers, Registers};
use crate::seen::Classes;
use crate::{OnMiss, Op, Plan, SlotSet, Source};

/// The most instructions that run between two checks of the fuel, which is as in threaded code.
const MAX_UNCHECKED: u32 = 64;

struct Translator<'t> {
    code: Emitter<'t>,
    job: &'t Job,
    plan: &'t Plan,
    helpers: &'t Helpers,
    layout: Layout,
    /// The function's first three arguments.
    registers: Value,
    slots: Value,
    activation: Value,
    /// The slots that are live before each instruction.
    live: Vec<SlotSet>,
    state: State,
    /// Where the guards of the current instruction go, once one has been emitted.
    miss: Option<Block>,
    /// The instructions that have been jumped to, but not translated yet.
    labels: HashMap<u32, Label>,
    loops: HashMap<u32, Loop>,
    endings: Endings,
}

pub(crate) fn translate(job: &Job, layout: Layout, convention: CallConv, function: &mut ir::Function) {
    let (plan, (code, [registers, slots, activation, fuel, start])) = (&job.plan, Emitter::new(function, convention));
    let effects = |pc: u32| (plan.instructions[pc as usize].reads, plan.instructions[pc as usize].overwrites);
    let mut translator = Translator {
        code,
        job,
        plan,
        helpers: &job.helpers,
        layout,
        registers,
        slots,
        activation,
        live: plan.graph.liveness(effects),
        state: State { slots: Vec::new(), found: Vec::new(), fuel, fuel_offset: 0, unchecked: 0 },
        miss: None,
        labels: HashMap::new(),
        loops: HashMap::new(),
        endings: Endings::default(),
    };
    translator.state = translator.unknown_state(fuel);
    translator.enter(start);
    translator.translate_all();
    translator.emit_endings();
}

impl Translator<'_> {
    fn slot_address(&self, slot: u32) -> Address {
        Address(self.slots, slot as i32 * VALUE_SIZE)
    }

    fn register(&self, offset: usize) -> Address {
        Address::of(self.registers, offset)
    }

    fn scratch(&self) -> Address {
        self.register(offset_of!(Registers, scratch))
    }

    fn unknown_state(&self, fuel: Value) -> State {
        let slots = (0..self.plan.slot_count).map(|slot| Known::at(self.slot_address(slot), Type::ANY)).collect();
        State { slots, found: Vec::new(), fuel, fuel_offset: 0, unchecked: 0 }
    }

    /// Emits the start of the function, which goes to the head of a loop or begins a call.
    fn enter(&mut self, start: Value) {
        let (plan, is_call) = (self.plan, self.code.compare(IntCC::SignedLessThan, start, 0));
        let heads: Vec<_> = plan.graph.order.iter().copied().filter(|&pc| plan.graph.is_loop_head(pc)).collect();
        if let Some((&last, others)) = heads.split_last() {
            let (call, resume) = (self.code.new_block(), self.code.new_block());
            self.code.branch(is_call, call, resume);
            self.code.switch_to_cold(resume);
            for &head in others {
                let (is_wanted, entrance) = (self.code.equals(start, head.into()), self.loop_entrance(head, 0));
                self.code.jump_if(is_wanted, true, entrance);
            }
            let entrance = self.loop_entrance(last, 0);
            self.code.jump(entrance);
            self.code.switch_to(call);
        }
        let count = self.code.ins().bnot(start);
        self.unset_locals(count);
        (self.state.fuel_offset, self.state.unchecked) = (-i64::from(plan.entry_steps), MAX_UNCHECKED);
    }

    /// Unsets the locals of a new frame, apart from those that `count` arguments have filled.
    fn unset_locals(&mut self, count: Value) {
        let (parameters, end) = (self.plan.parameter_count, self.plan.unset_count);
        if end == 0 {
            return;
        }
        // The helper is needed for a missing argument or for shared text, either of which makes this number negative.
        let mut spare = self.code.add(count, -i64::from(parameters));
        for slot in parameters..end {
            let (tag, below_shared) =
                (self.code.load_u8(self.slot_address(slot)), self.code.int(Tag::Shared as i64 - 1));
            let margin = self.code.ins().isub(below_shared, tag);
            spare = self.code.ins().bor(spare, margin);
        }
        let (needs_helper, last) = (self.code.compare(IntCC::SignedLessThan, spare, 0), self.slot_address(end));
        let (slots, helper) = (self.slots, self.helpers.unset);
        self.code.rarely(needs_helper, |code| {
            let parameters = code.int(parameters.into());
            let given = code.ins().umin(count, parameters);
            let range = [code.element(slots, given, VALUE_SIZE as usize).0, code.pointer(last)];
            code.call_for_effect(helper, &range);
        });
        for slot in parameters..end {
            let (address, unset) = (self.slot_address(slot), self.code.int(Tag::Unset as i64));
            self.code.store(address, unset);
            self.state.slots[slot as usize].kind = Type::Of(Classes::UNSET);
        }
    }

    fn translate_all(&mut self) {
        // The instruction at which the current block is still open.
        let mut open = Some(0);
        for &pc in &self.plan.graph.order {
            let instruction = &self.plan.instructions[pc as usize];
            if matches!(instruction.op, Op::Covered) {
                continue;
            }
            let continues = open == Some(pc) && !self.labels.contains_key(&pc) && !self.plan.graph.is_loop_head(pc);
            if let Some(next) = open.take().filter(|_| !continues) {
                self.go_to(next, 0);
            }
            if continues || self.start_label(pc) || self.start_loop(pc) {
                self.check_fuel_if_due(pc);
                let miss = match (&instruction.op, instruction.on_miss) {
                    (Op::Call(_), _) => Miss::Interpret,
                    (Op::Return { .. }, _) | (_, OnMiss::Exit) => Miss::Exit,
                    (_, OnMiss::Interpret) => Miss::Interpret,
                };
                open = self.guarded(pc, miss, |this| this.translate_one(pc));
            }
        }
        if let Some(next) = open {
            self.go_to(next, 0);
        }
    }

    /// Translates an instruction. Returns the instruction that follows, unless the block has ended.
    fn translate_one(&mut self, pc: u32) -> Option<u32> {
        self.state.unchecked += 1;
        match self.plan.instructions[pc as usize].op {
            Op::Exit | Op::Covered => {
                self.leave(pc, true);
                return None;
            }
            Op::Interpret { count } => return self.interpret(pc, count, calls::Registers::Lost),
            Op::Move { convert, dst, src } => self.copy(src, convert, Destination::Slot(dst)),
            Op::Arithmetic { operator, convert, dst, left, right, result } => {
                let operands = [self.operand(left), self.operand(right)];
                let value = self.arithmetic(operator, operands, result);
                self.write_result(Destination::Slot(dst), value, convert, result);
            }
            Op::Bits { operator, convert, dst, left, right, result } => {
                let value = self.bits(operator, left, right);
                self.write_result(Destination::Slot(dst), value, convert, result);
            }
            Op::Jump => {
                let target = self.plan.graph.edges[pc as usize].target?;
                self.state.fuel_offset += flow::distance(pc, target);
                return Some(target);
            }
            Op::Branch { ref test, when } => {
                let condition = self.test(test);
                self.branch(pc, condition, when, true);
            }
            Op::Get { convert, dst, ref access } => self.get(pc, access, convert, dst),
            Op::Set { convert, src, ref access } => self.set(pc, access, src, convert),
            Op::Update { operator, read, convert, amount, ref access, result } => {
                self.update(pc, access, (operator, amount), [read, convert], result)
            }
            Op::Call(ref call) => self.call(pc, call),
            Op::Intrinsic { intrinsic, ref call, inputs } => self.intrinsic(pc, intrinsic, call, inputs),
            Op::Return { convert, src } => {
                if !matches!((convert, src.source), (Convert::Keep, Source::Slot(0))) {
                    self.copy(src, convert, Destination::Slot(0));
                }
                self.flush(SlotSet::range(0..1));
                self.return_from(pc);
                return None;
            }
        }
        Some(pc + 1)
    }
}
