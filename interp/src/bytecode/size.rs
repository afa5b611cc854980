//! Estimating the memory of bytecode, for the memory limit.

use tscript_grammar::ast::Span;
use tscript_sim::Name;

use super::{CallSite, Code, Declaration, Join, Locals, Op, Operand, Place};

/// The reference counts and the allocator's header of one allocation.
const BYTES_PER_BLOCK: usize = 32;
/// A local's key, and its entries in the tables of [`Locals`].
const BYTES_PER_LOCAL: usize = 96;

/// Estimates the memory of a [`Code`] that has these instructions and this many locals of its own.
pub(crate) fn estimate_bytes(ops: &[Op], locals: usize) -> usize {
    let of_ops = ops.iter().map(|op| size_of::<Op>() + size_of::<Span>() + of_operands(op));
    block::<Code>() + block::<Locals>() + locals * BYTES_PER_LOCAL + of_ops.sum::<usize>()
}

fn block<T>() -> usize {
    BYTES_PER_BLOCK + size_of::<T>()
}

fn of_operands(op: &Op) -> usize {
    match op {
        Op::Load { value, .. } | Op::Tag { text: value, .. } => value.heap_bytes(),
        Op::Arithmetic { left, right, .. } | Op::Bits { left, right, .. } | Op::Compare { left, right, .. } => {
            of_operand(left) + of_operand(right)
        }
        Op::Get { place, .. } => of_place(place),
        Op::Set { src: operand, place, .. } | Op::Update { amount: operand, place, .. } => {
            of_operand(operand) + of_place(place)
        }
        Op::Append { place, join } => of_place(place) + of_join(join),
        Op::Join { join, .. } => of_join(join),
        Op::Call { .. } => block::<CallSite>(),
        Op::Return { src, .. } => of_operand(src),
        Op::Define { function } => function.bytes,
        Op::Declare { declaration, .. } => {
            let types = declaration.field_types.len() * size_of::<(Name, Name)>();
            block::<Declaration>() + of_operand(&declaration.class) + of_operand(&declaration.name) + types
        }
        Op::Move { .. }
        | Op::Jump { .. }
        | Op::JumpFloat { .. }
        | Op::JumpInt { .. }
        | Op::JumpBool { .. }
        | Op::JumpSet { .. }
        | Op::JumpObject { .. }
        | Op::EnterSet { .. }
        | Op::NextMember { .. }
        | Op::NextWord { .. }
        | Op::SetWord { .. }
        | Op::Prepare { .. }
        | Op::DefinePackage { .. }
        | Op::Register { .. }
        | Op::Child { .. } => 0,
    }
}

fn of_operand(operand: &Operand) -> usize {
    match operand {
        Operand::Slot(_) => 0,
        Operand::Constant(value) => value.heap_bytes(),
    }
}

fn of_list(operands: &[Operand]) -> usize {
    size_of_val(operands) + operands.iter().map(of_operand).sum::<usize>()
}

fn of_place(place: &Place) -> usize {
    block::<Place>() + of_list(&place.indices)
}

fn of_join(join: &Join) -> usize {
    block::<Join>() + of_list(&join.parts)
}
