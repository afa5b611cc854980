//! Decoding an instruction's operands into the fields of its [`Handler`].

use std::cell::Cell;

use tscript_sim::{Index, NumberRules, Value};

use super::{Handler, slow_path};
use crate::bytecode::{Callee, Convert, Op, Operand, Owner, Place, Shape, Slot, Target, result_int};
use crate::runtime::{CodeBlock, World};

/// Returns the handler of an instruction, with the slow path as its function.
pub(super) fn decode(code: &CodeBlock, pc: usize, world: &World) -> Handler {
    // Any name will do for the fields that the instruction does not use.
    let (unused, rules) = (&world.definitions.known_names.on_add, &world.rules.numbers);
    let mut this = Handler {
        run: Cell::new(slow_path),
        dst: Slot(0),
        left: Slot(0),
        right: Slot(0),
        object: Slot(0),
        float: 0.0,
        int: 0,
        name: unused.clone(),
        stem: unused.clone(),
        hint: code.feedback(pc).hint.clone(),
        distance: 0,
        pc: pc as u32,
        local_count: code.local_count,
        constant: Value::Unset,
        owner: unused.clone(),
        version: Cell::default(),
        function: Cell::default(),
        convert: Convert::Keep,
        narrows_ints: false,
        op: Box::new(code.ops[pc].clone()),
    };
    if let Some(&mut Target(target)) = this.op.target_mut() {
        this.distance = target as i32 - pc as i32 - 1;
    }
    match code.ops[pc] {
        Op::Load { dst, ref value } => (this.dst, this.left, this.constant) = (dst, CONSTANT, value.clone()),
        Op::Move { convert, dst, src } => (this.convert, this.dst, this.left) = (convert, dst, src),
        Op::Arithmetic { convert, dst, ref left, ref right, .. }
        | Op::Bits { convert, dst, ref left, ref right, .. } => {
            (this.convert, this.dst) = (convert, dst);
            (this.left, this.right) = (this.operand(left, rules), this.operand(right, rules));
        }
        Op::Compare { ref left, ref right, .. } => {
            (this.left, this.right) = (this.operand(left, rules), this.operand(right, rules))
        }
        Op::JumpFloat { src, .. }
        | Op::JumpInt { src, .. }
        | Op::JumpBool { src, .. }
        | Op::JumpSet { src, .. }
        | Op::JumpObject { src, .. } => this.left = src,
        Op::NextMember { dst, list, .. } | Op::NextWord { dst, list, .. } => (this.dst, this.left) = (dst, list),
        Op::Get { convert, dst, ref place } => {
            (this.convert, this.dst) = (convert, dst);
            this.place(place);
        }
        Op::Set { convert, ref src, ref place } => {
            (this.convert, this.dst) = (convert, this.converted_operand(src, convert, rules));
            this.place(place);
        }
        Op::Update { convert, ref amount, ref place, .. } => {
            (this.convert, this.dst) = (convert, this.operand(amount, rules));
            this.place(place);
        }
        Op::Join { dst, .. } | Op::Register { dst, .. } => this.dst = dst,
        Op::Call { ref site } => {
            (this.convert, this.dst, this.left, this.int) = (site.convert, site.dst, site.arguments, site.count.into());
            (this.name, this.narrows_ints) = (site.name.clone(), site.narrows_ints);
            if let Callee::Namespace(owner) | Callee::Method(Some(owner)) = &site.callee {
                (this.owner, this.object) = (owner.clone(), CONSTANT);
            }
        }
        Op::Return { convert, ref src } => {
            (this.convert, this.left) = (convert, this.converted_operand(src, convert, rules))
        }
        _ => {}
    }
    this
}

impl Handler {
    /// Returns an operand's slot, or stores its constant and returns [`CONSTANT`].
    pub(super) fn operand(&mut self, operand: &Operand, rules: &NumberRules) -> Slot {
        match operand {
            Operand::Slot(slot) => *slot,
            Operand::Constant(value) => {
                (self.float, self.int, self.constant) =
                    (value.to_float(rules), result_int(value, rules), value.clone());
                CONSTANT
            }
        }
    }

    /// Decodes an operand as [`operand`](Self::operand) does, and converts a constant ahead of time.
    fn converted_operand(&mut self, operand: &Operand, convert: Convert, rules: &NumberRules) -> Slot {
        let slot = self.operand(operand, rules);
        self.constant = convert.apply(&self.constant, rules);
        slot
    }

    fn place(&mut self, place: &Place) {
        (self.name, self.stem) = (place.name.clone(), place.stem.clone());
        match &place.owner {
            Owner::Object(slot) => self.object = *slot,
            Owner::Named(name) => self.owner = name.clone(),
            Owner::Globals | Owner::Locals | Owner::Declared => {}
        }
        match place.shape {
            Shape::Fixed(Index::One(index)) => self.int = index.into(),
            Shape::One(index) => self.left = index,
            Shape::Two(first, second) => (self.left, self.right) = (first, second),
            Shape::Three(first, second, third) => (self.left, self.right, self.int) = (first, second, third.0.into()),
            Shape::Fixed(_) | Shape::Computed => {}
        }
    }

    /// Returns the operand in one of the handler's slot fields, which may stand for its constant.
    #[inline(always)]
    pub(super) fn value<'v>(&'v self, slot: Slot, slots: &'v [Value]) -> &'v Value {
        slots.get(slot.index()).unwrap_or(&self.constant)
    }
}

/// The slot that stands for a constant operand. It is beyond the end of any value stack.
pub(super) const CONSTANT: Slot = Slot(u32::MAX);
