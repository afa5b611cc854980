//! The heads of loops. The types there are chosen in advance from the feedback, and every jump to a head checks them,
//! so the loop's body needs no guard for what does not change.

use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, Value};

use super::emit::Jump;
use super::flow::Miss;
use super::known::{Known, State, Type};
use super::{MAX_UNCHECKED, Translator, guards};
use crate::seen::Classes;
use crate::{OnMiss, Op, SlotSet};

pub(super) struct Loop {
    /// The block that takes only the fuel, and checks every slot in memory.
    entrance: Block,
    entrance_fuel: Value,
    /// The block that starts a turn. It takes the fuel, and the numbers that stay in registers.
    head: Block,
    state: State,
    is_started: bool,
}

impl Translator<'_> {
    fn loop_at(&mut self, pc: u32) -> &mut Loop {
        if !self.loops.contains_key(&pc) {
            let new = self.plan_loop(pc);
            self.loops.insert(pc, new);
        }
        self.loops.get_mut(&pc).expect("the loop has just been planned")
    }

    fn plan_loop(&mut self, pc: u32) -> Loop {
        let (mut reads, mut writes, mut makes_calls) = (SlotSet::default(), SlotSet::default(), false);
        let mut may_interpret = false;
        for instruction in self.plan.graph.loop_body(pc).into_iter().map(|pc| &self.plan.instructions[pc as usize]) {
            if !matches!(instruction.op, Op::Exit | Op::Covered | Op::Interpret { .. }) {
                (reads, writes) = (reads | instruction.reads, writes | instruction.overwrites);
            }
            makes_calls |= matches!(instruction.op, Op::Interpret { .. } | Op::Call(_));
            may_interpret |= instruction.on_miss == OnMiss::Interpret;
        }
        let (entrance, head) = (self.code.new_block(), self.code.new_block());
        let [entrance_fuel, fuel] = [entrance, head].map(|block| self.code.add_parameter(block, I64));
        let mut state = State { unchecked: MAX_UNCHECKED, ..self.unknown_state(fuel) };
        let live = self.live[pc as usize];
        for ((slot, known), &seen) in (0..).zip(&mut state.slots).zip(&self.plan.instructions[pc as usize].arrivals) {
            let is_local = slot < self.plan.local_count;
            known.kind = match (live.contains(slot), writes.contains(slot)) {
                (true, _) if reads.contains(slot) => guards::type_for(seen),
                (false, true) if !is_local && !makes_calls && !may_interpret => Type::unshared(),
                (_, true) if is_local && !seen.classes.meets(Classes::SHARED) => Type::unshared(),
                _ => Type::ANY,
            };
            // A call would only spill the registers.
            match known.kind {
                _ if makes_calls => {}
                Type::Whole(..) => known.int = Some(self.code.add_parameter(head, I64)),
                Type::Of(Classes::NUMBERS) if seen.classes.meets(Classes::FLOAT) => {
                    known.float = Some(self.code.add_parameter(head, F64))
                }
                _ => {}
            }
        }
        Loop { entrance, entrance_fuel, head, state, is_started: false }
    }

    /// Prepares a jump into a loop from outside, which adds `fuel` to the fuel.
    pub(super) fn loop_entrance(&mut self, pc: u32, fuel: i64) -> Jump {
        Jump(self.loop_at(pc).entrance, vec![self.fuel_plus(fuel)])
    }

    /// Prepares any jump to the head of a loop. The live slots must be in memory.
    pub(super) fn edge_to_loop(&mut self, pc: u32, fuel: i64) -> Jump {
        if !self.loop_at(pc).is_started {
            return self.loop_entrance(pc, fuel);
        }
        let (block, mut state) = (self.code.new_block(), self.state.clone());
        self.forget_dead_temporaries(&mut state);
        state.fuel_offset += fuel;
        self.aside(state, |this| {
            this.code.continue_in(block);
            this.jump_to_head(pc);
        });
        block.into()
    }

    /// Emits a loop's entrance and switches to its head, if `pc` is the head of a loop.
    pub(super) fn start_loop(&mut self, pc: u32) -> bool {
        if !self.plan.graph.is_loop_head(pc) {
            return false;
        }
        let this = self.loop_at(pc);
        this.is_started = true;
        let (entrance, fuel, head, state) = (this.entrance, this.entrance_fuel, this.head, this.state.clone());
        self.code.switch_to(entrance);
        self.state = self.unknown_state(fuel);
        self.jump_to_head(pc);
        self.code.switch_to(head);
        self.state = state;
        true
    }

    /// Ends the block by checking the types that a loop's head assumes, and jumping there.
    fn jump_to_head(&mut self, pc: u32) {
        let Loop { head, ref state, .. } = *self.loop_at(pc);
        let assumed = state.slots.clone();
        self.guarded(pc, Miss::Exit, |this| {
            let mut arguments = vec![this.fuel_plus(0)];
            for (slot, Known { kind, int, float, .. }) in (0..).zip(assumed) {
                let mut known = this.state.slots[slot as usize];
                if slot >= this.plan.local_count && kind != Type::ANY && !this.live[pc as usize].contains(slot) {
                    this.release(this.slot_address(slot), known.classes());
                    continue;
                }
                this.guard_type(&mut known, kind);
                arguments.extend(int.map(|_| this.int(&mut known)));
                arguments.extend(float.map(|_| this.float(&mut known)));
            }
            this.code.jump(Jump(head, arguments));
        });
    }
}
