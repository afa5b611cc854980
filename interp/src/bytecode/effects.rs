//! Which slots an instruction reads and writes.

use smallvec::{SmallVec, smallvec};

use super::{Code, Convert, Op, Operand, Owner, Place, Shape, Slot};

type Slots = SmallVec<[Slot; 8]>;

fn slots_among<'o>(operands: impl IntoIterator<Item = &'o Operand>) -> Slots {
    operands
        .into_iter()
        .filter_map(|operand| if let Operand::Slot(slot) = operand { Some(*slot) } else { None })
        .collect()
}

/// Returns the slots of an operand and of a place.
fn with_place<'o>(operands: impl IntoIterator<Item = &'o Operand>, place: &'o Place) -> Slots {
    let mut slots = slots_among(operands);
    slots.extend(if let Owner::Object(object) = place.owner { Some(object) } else { None });
    // A shape has a slot even for an index that is a constant.
    slots.extend(match place.shape {
        Shape::One(x) => smallvec![x],
        Shape::Two(x, y) => smallvec![x, y],
        Shape::Three(x, y, z) => smallvec![x, y, z],
        Shape::Fixed(_) | Shape::Computed => slots_among(&place.indices),
    });
    slots
}

impl Op {
    /// Returns the slots that the instruction names as inputs. Code may also read any local by its name.
    pub(crate) fn reads(&self) -> Slots {
        match self {
            Op::Move { src, .. }
            | Op::JumpFloat { src, .. }
            | Op::JumpInt { src, .. }
            | Op::JumpBool { src, .. }
            | Op::JumpSet { src, .. }
            | Op::JumpObject { src, .. }
            | Op::EnterSet { set: src } => Slots::from_slice(&[*src]),
            Op::Arithmetic { left, right, .. } | Op::Bits { left, right, .. } | Op::Compare { left, right, .. } => {
                slots_among([left, right])
            }
            Op::NextMember { list, .. } | Op::NextWord { list, .. } => Slots::from_slice(&[*list, list.next()]),
            Op::Get { place, .. } => with_place([], place),
            Op::Set { src, place, .. } | Op::Update { amount: src, place, .. } => with_place([src], place),
            Op::Append { place, join } => with_place(&join.parts, place),
            Op::Join { join, .. } => slots_among(&join.parts),
            Op::SetWord { list: first, src: second, .. } | Op::Child { set: first, name: second, .. } => {
                Slots::from_slice(&[*first, *second])
            }
            Op::Call { site } => (site.arguments.0..site.arguments.0 + site.count).map(Slot).collect(),
            Op::Return { src, .. } => slots_among([src]),
            Op::Declare { declaration, .. } => slots_among([&declaration.class, &declaration.name]),
            Op::Register { parent, .. } => parent.iter().copied().collect(),
            Op::Load { .. }
            | Op::Jump { .. }
            | Op::Tag { .. }
            | Op::Prepare { .. }
            | Op::Define { .. }
            | Op::DefinePackage { .. } => Slots::new(),
        }
    }
}

impl Code {
    /// Returns the slot whose old value an instruction always makes useless.
    pub(crate) fn overwritten_by(&self, op: &Op) -> Option<Slot> {
        match *op {
            Op::Move { convert: Convert::Existing, dst, .. } | Op::Get { convert: Convert::Existing, dst, .. } => {
                (dst.0 >= self.local_count).then_some(dst)
            }
            Op::Load { dst, .. }
            | Op::Move { dst, .. }
            | Op::Arithmetic { dst, .. }
            | Op::Bits { dst, .. }
            | Op::Get { dst, .. }
            | Op::Join { dst, .. }
            | Op::Tag { dst, .. }
            | Op::Register { dst, .. }
            | Op::Child { dst, .. } => Some(dst),
            Op::Call { ref site } => Some(site.dst),
            _ => None,
        }
    }

    /// Returns the slots that an instruction may change, apart from a local that it sets by its name.
    pub(crate) fn written_by(&self, op: &Op) -> Vec<Slot> {
        match *op {
            Op::Move { dst, .. } | Op::Get { dst, .. } | Op::Declare { dst, .. } => vec![dst],
            Op::EnterSet { set: list } | Op::SetWord { list, .. } => vec![list],
            Op::NextMember { dst, list, .. } | Op::NextWord { dst, list, .. } => vec![dst, list.next()],
            Op::Append { ref join, .. } => slots_among(join.parts.first()).to_vec(),
            Op::Prepare { groups } => self.groups.slots(groups).flatten().map(|slot| Slot(slot as u32)).collect(),
            Op::Call { ref site } => (site.arguments.0..self.slot_count).map(Slot).chain([site.dst]).collect(),
            _ => self.overwritten_by(op).into_iter().collect(),
        }
    }
}
