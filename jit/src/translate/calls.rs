//! Calls of compiled functions, of intrinsics, and of the interpreter.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use tscript_sim::convert::Convert;
use tscript_sim::{NamespaceId, layout};

use super::Translator;
use super::emit::Address;
use super::known::{Bounds, Known, Type};
use super::values::{Destination, Operand};
use crate::run::{self, Activation, CallTable, Line};
use crate::seen::{Classes, MAX_NATURAL};
use crate::{Call, Callee, Input, Instruction, Intrinsic, Op, Receiver, Seen, SlotSet};

/// Whether the values in registers are still used after a call. Keeping one costs a spill, as loading it again does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Registers {
    Lost,
    /// The call is a slow path, which must not take the registers from the fast path that it joins.
    Kept,
}

impl Translator<'_> {
    /// Forgets what a call may have changed.
    fn forget(&mut self, writes: SlotSet, registers: Registers) {
        let mut state = self.state.clone();
        self.forget_dead_temporaries(&mut state);
        for (slot, known) in (0..).zip(&mut state.slots) {
            let address = self.slot_address(slot);
            *known = match (known.kind, registers) {
                _ if writes.contains(slot) => Known::at(address, Type::ANY),
                (_, Registers::Kept) => Known { object: None, ..*known },
                (Type::IntResult(_), _) => Known::at(address, Type::Of(known.classes())),
                (kind, _) => Known::at(address, kind),
            };
        }
        state.found.clear();
        self.state = state;
    }

    /// Has the interpreter run `count` instructions. Returns the next instruction if they do not jump.
    pub(super) fn interpret(&mut self, pc: u32, count: u32, registers: Registers) -> Option<u32> {
        self.flush(self.live[pc as usize]);
        let helper = match self.plan.instructions[pc as usize] {
            Instruction { op: Op::Call(_) | Op::Intrinsic { .. }, .. } => self.helpers.call,
            Instruction { needs_frame: true, .. } => self.helpers.interpret,
            _ => self.helpers.attempt,
        };
        let (fuel, stretch) = (self.fuel_plus(0), self.code.int(self.job.stretches[pc as usize] as i64));
        let result = self.call_runtime(helper, fuel, stretch);
        self.resume_with(result, 0);
        let (last, run) = (pc + count - 1, &self.plan.instructions[pc as usize..][..count as usize]);
        self.forget(run.iter().fold(SlotSet::default(), |all, instruction| all | instruction.writes), registers);
        self.state.unchecked += count;
        let edges = self.plan.graph.edges[last as usize];
        if let (Some(target), Some(_)) = (edges.target, edges.next) {
            let next = self.code.load(self.register(offset_of!(run::Registers, next)));
            let has_jumped = self.code.equals(next, target.into());
            self.branch(last, has_jumped, true, false);
        }
        edges.next.or(edges.target)
    }

    /// Guards that the table of calls has a line for this call, and returns the line and the receiver.
    fn line(&mut self, pc: u32, callee: Callee) -> (Address, Option<Value>) {
        let (site, table) = (self.job.first_site + u64::from(pc), self.job.call_table as i64);
        let first = CallTable::first_position(site);
        let (line, namespace, object) = match callee {
            Callee::From(namespace) => {
                let position = (first + namespace.index()) % CallTable::LINES;
                let line = Address(self.code.int(table + (position * size_of::<Line>()) as i64), 0);
                // The global namespace is never linked.
                (line, (namespace != NamespaceId::GLOBAL).then(|| self.code.int(namespace.index() as i64)), None)
            }
            Callee::Method(receiver, _) => {
                let object = self.object(receiver);
                let namespace = self.code.load_u32(Address::of(object, layout::OBJECT_NAMESPACE));
                let sum = self.code.add(namespace, first as i64);
                let (position, table) = (self.code.and(sum, CallTable::LINES as i64 - 1), self.code.int(table));
                (self.code.element(table, position, size_of::<Line>()), Some(namespace), Some(object))
            }
        };
        let own_site = self.code.load(line.plus(offset_of!(Line, site) as i32));
        let is_same = self.code.equals(own_site, site as i64);
        self.guard(is_same);
        if let Some(namespace) = namespace {
            let versions = self.code.load(self.register(offset_of!(run::Registers, link_versions)));
            let version = self.vec_element(Address(versions, 0), namespace, size_of::<u64>());
            let links = [self.code.load(version), self.code.load(line.plus(offset_of!(Line, link) as i32))];
            let is_current = self.code.ins().icmp(IntCC::Equal, links[0], links[1]);
            self.guard(is_current);
        }
        (line, object)
    }

    /// Returns the id of an object, and guards that it is small enough for any use. That of RootGroup is not.
    fn id_of(&mut self, object: Value, callee: Callee) -> Value {
        let id = self.code.load_u32(Address::of(object, layout::OBJECT_ID));
        if let Callee::Method(Receiver::Named(_), _) = callee {
            let is_small = self.code.is_between(id, 0, MAX_NATURAL);
            self.guard(is_small);
        }
        id
    }

    /// Calls a compiled function.
    pub(super) fn call(&mut self, pc: u32, call: &Call) {
        let (line, object) = self.line(pc, call.callee);
        let this = object.map(|object| self.id_of(object, call.callee));
        for slot in (call.arguments..call.arguments + call.count).filter(|_| call.narrows_ints) {
            let mut known = self.state.slots[slot as usize];
            self.guard_classes(&mut known, Classes::ALL.without(Classes::WIDE));
        }
        let last = self.code.load(self.register(offset_of!(run::Registers, last)));
        let may_nest = self.code.ins().icmp(IntCC::UnsignedLessThan, self.activation, last);
        self.guard(may_nest);
        let slots = self.code.pointer(self.slot_address(call.arguments));
        let frame_bytes = self.code.load(line.plus(offset_of!(Line, target.frame_bytes) as i32));
        let top = self.code.ins().iadd(slots, frame_bytes);
        let end = self.code.load(self.register(offset_of!(run::Registers, stack_end)));
        let fits = self.code.ins().icmp(IntCC::UnsignedLessThanOrEqual, top, end);
        self.guard(fits);

        if let (Callee::Method(_, true), Some(id)) = (call.callee, this) {
            self.store(Destination::Slot(call.arguments), Known::whole(Classes::DIGITS, id, Bounds::NATURAL));
        }
        self.flush(self.live[pc as usize]);
        let activation = Address::of(self.activation, size_of::<Activation>());
        let code = self.code.load(line.plus(offset_of!(Line, target.code) as i32));
        let (own_pc, this) = (self.code.int(pc.into()), this.unwrap_or_else(|| self.code.int(0)));
        self.code.store(activation.plus(offset_of!(Activation, code) as i32), code);
        self.code.store_u32(activation.plus(offset_of!(Activation, call) as i32), own_pc);
        self.code.store(activation.plus(offset_of!(Activation, this) as i32), this);
        let entry = self.code.load(line.plus(offset_of!(Line, target.entry) as i32));
        let (next, start) = (i64::from(pc) + 1, self.code.int(!i64::from(call.count)));
        let arguments = [self.registers, slots, self.code.pointer(activation), self.fuel_plus(-next), start];
        let result = self.code.call_pointer(entry, &arguments, I64);
        self.resume_with(result, next);
        self.forget(SlotSet::range(call.arguments..self.plan.slot_count), Registers::Lost);
        self.pass_result(pc, call);
    }

    /// Converts the result of a call, and moves it from the callee's first slot to where the caller wants it.
    fn pass_result(&mut self, pc: u32, call: &Call) {
        if call.convert == Convert::Keep && call.dst == call.arguments {
            return;
        }
        let (result, dst) = (self.state.slots[call.arguments as usize], Destination::Slot(call.dst));
        self.guarded_by(
            |this| this.write(dst, Operand::new(result, call.result), call.convert),
            |this| {
                this.convert_by_helper(dst, result, call.convert);
                this.go_to(pc + 1, 0);
            },
        );
    }

    /// Runs the common case of a built-in.
    pub(super) fn intrinsic(&mut self, pc: u32, intrinsic: Intrinsic, call: &Call, inputs: [Input; 2]) {
        let this = self.line(pc, call.callee).1.map(|object| self.id_of(object, call.callee));
        let [mut first, mut second] = inputs.map(|input| self.operand(input));
        let objects = |this: &mut Self| this.code.load(this.register(offset_of!(run::Registers, objects)));
        let result = match (intrinsic, this) {
            (Intrinsic::GetId, Some(id)) => Known::whole(Classes::INT, id, Bounds::NATURAL),
            (Intrinsic::GetCount, Some(id)) => {
                let arguments = [objects(self), id];
                let count = self.code.call(self.helpers.member_count, &arguments, I64);
                self.natural(count, 0, Classes::INT)
            }
            (Intrinsic::GetObject(is_text), Some(id)) => {
                let arguments = [objects(self), id, self.plain_whole(&mut second)];
                let member = self.code.call(self.helpers.member, &arguments, I64);
                self.natural(member, 1, if is_text { Classes::DIGITS } else { Classes::INT })
            }
            (Intrinsic::Floor, _) => self.floor(&mut first),
            (Intrinsic::Abs | Intrinsic::Sqrt, _) => {
                let float = self.read_float(&mut first);
                Known::of_float(self.code.as_single(float, |code, x| match intrinsic {
                    Intrinsic::Abs => code.ins().fabs(x),
                    _ => code.ins().sqrt(x),
                }))
            }
            _ if !first.seen.is_id_or_empty() => {
                self.object(Receiver::Value(inputs[0]));
                Known::whole(Classes::INT, self.code.int(1), Bounds::exactly(1))
            }
            _ => {
                let arguments = [objects(self), self.id_or_zero(&mut first)];
                let object = self.code.call(self.helpers.find_object, &arguments, I64);
                let exists = self.code.compare(IntCC::NotEqual, object, 0);
                Known::whole(Classes::INT, self.code.ins().uextend(I64, exists), Bounds::up_to(1))
            }
        };
        self.write_result(Destination::Slot(call.dst), result, call.convert.for_native(), call.result);
    }

    /// Guards that an integer is at least `min` and small enough for any use, and returns it as a number.
    fn natural(&mut self, int: Value, min: i64, class: Classes) -> Known {
        let is_natural = self.code.is_between(int, min, MAX_NATURAL);
        self.guard(is_natural);
        Known::whole(class, int, Bounds::NATURAL)
    }

    /// Guards that an operand is an id or empty, and returns that id or 0.
    fn id_or_zero(&mut self, operand: &mut Operand) -> Value {
        if !operand.seen.is_number() && matches!(operand.known.kind, Type::Of(_)) {
            let (head, is_empty) = (self.head(&mut operand.known), self.is_empty(&mut operand.known));
            let head = Some(self.code.select_ints(is_empty, 0, head));
            *operand = Operand::new(Known { head, ..Known::new(Type::ANY) }, Seen::SMALL);
        }
        let id = self.plain_whole(operand);
        self.guard_bounds(&mut operand.known, Bounds::NATURAL);
        id
    }

    fn floor(&mut self, operand: &mut Operand) -> Known {
        let float = self.read_float(operand);
        let x = self.code.as_single(float, |_, single| single);
        let (size, limit) = (self.code.ins().fabs(x), self.code.ins().f64const(MAX_NATURAL as f64));
        let is_small = self.code.ins().fcmp(FloatCC::LessThan, size, limit);
        self.guard(is_small);
        let nearest = self.nearest_int(x);
        let rounded = self.code.ins().fcvt_from_sint(F64, nearest);
        let is_above = self.code.ins().fcmp(FloatCC::GreaterThan, rounded, x);
        let excess = self.code.ins().uextend(I64, is_above);
        let int = self.code.ins().isub(nearest, excess);
        Known::whole(Classes::INT, int, Bounds { min: -MAX_NATURAL, max: MAX_NATURAL })
    }
}
