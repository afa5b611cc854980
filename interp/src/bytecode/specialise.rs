//! Choosing the short cut for each instruction.

use std::cell::Cell;
use std::rc::Rc;

use tscript_sim::{Index, NumberRules};

use super::{
    Arithmetic, Binary, BitOperator, Branch, Callee, Code, Comparison, Convert, Lookup, Op, Operand, Owner, Place,
    Quick, Reg, Shape, Slot, Target, result_int,
};
use Operand::{Constant, Slot as InSlot};

impl Code {
    #[inline(always)]
    pub(crate) fn quick(&self, rules: &NumberRules) -> &[Quick] {
        self.quick.get_or_init(|| {
            let choose = |(at, op)| counting(op, self.ops.get(at + 1), rules).or_else(|| specialise(op, rules));
            self.ops.iter().enumerate().map(|op| choose(op).unwrap_or(Quick::General)).collect()
        })
    }
}

fn reg(slot: Slot) -> Option<Reg> {
    slot.0.try_into().ok().map(Reg)
}

/// A constant has no register, and its short cut reads none for it.
fn operand(operand: &Operand) -> Option<Reg> {
    if let InSlot(slot) = operand { reg(*slot) } else { Some(Reg(0)) }
}

/// `%i++`, with the test of its loop if that comes next.
fn counting(op: &Op, next: Option<&Op>, rules: &NumberRules) -> Option<Quick> {
    let &Op::Arithmetic { operator: Arithmetic::Add, convert, dst, left: InSlot(left), right: Constant(ref step) } = op
    else {
        return None;
    };
    let counter = reg(dst).filter(|_| dst == left && convert <= Convert::Variable && step.to_float(rules) == 1.0)?;
    let Some(&Op::Compare { comparison, when: true, target, left: InSlot(left), ref right }) = next else {
        return Some(Quick::Increment { convert, counter });
    };
    let inclusive = comparison == Comparison::LessEqual;
    Some(match right {
        _ if left != dst || !(inclusive || comparison == Comparison::Less) => Quick::Increment { convert, counter },
        Constant(limit) => Quick::LoopK { convert, inclusive, counter, target, limit: limit.to_float(rules) },
        InSlot(limit) => {
            Quick::Loop { convert, inclusive, counter, target, limit: reg(*limit).filter(|&limit| limit != counter)? }
        }
    })
}

fn specialise(op: &Op, rules: &NumberRules) -> Option<Quick> {
    let binary = |convert, dst, left, right| {
        Some(Binary { convert, dst: reg(dst)?, left: operand(left)?, right: operand(right)? })
    };
    let test = |when, src, target| Some(Branch { when, left: reg(src)?, right: Reg(0), target });
    Some(match *op {
        Op::Load { dst, ref value } => match value.number() {
            Some(number) => Quick::LoadNumber { dst: reg(dst)?, number },
            None => Quick::Load { dst: reg(dst)?, value: value.clone() },
        },
        Op::Move { convert, dst, src } => Quick::Move { convert, dst: reg(dst)?, src: reg(src)? },
        Op::Arithmetic { operator, convert, dst, ref left, ref right } => {
            arithmetic(operator, binary(convert, dst, left, right)?, left, right, rules)?
        }
        Op::Bits { operator, convert, dst, ref left, ref right } => {
            bits(operator, binary(convert, dst, left, right)?, left, right, rules)?
        }
        Op::Jump { target } => Quick::Jump(target),
        Op::JumpFloat { when, src, target } => Quick::JumpFloat(test(when, src, target)?),
        Op::JumpInt { when, src, target } => Quick::JumpInt(test(when, src, target)?),
        Op::JumpObject { when, src, target } => Quick::HasFields(test(when, src, target)?),
        Op::Compare { comparison, when, target, ref left, ref right } => {
            compare(comparison, when, target, left, right, rules)?
        }
        Op::NextMember { dst, list, target } => {
            Quick::NextMember { dst: reg(dst).and(Some(dst))?, list: reg(list.next()).and(Some(list))?, target }
        }
        Op::NextWord { dst, list, target } => {
            Quick::NextWord { dst: reg(dst).and(Some(dst))?, list: reg(list.next()).and(Some(list))?, target }
        }
        Op::Get { convert, dst, ref place } => get(convert, reg(dst)?, place)?,
        Op::Set { convert, src: InSlot(src), ref place } => set(convert, reg(src)?, place)?,
        Op::Update { operator, read, convert, amount, ref place } => {
            update(operator, read, convert, reg(amount)?, place)?
        }
        Op::Join { dst, ref join } => Quick::Join {
            dst: reg(dst).filter(|_| join.parts.iter().all(|part| operand(part).is_some()))?,
            join: join.clone(),
        },
        Op::Call { ref site } => {
            let (arguments, dst, site) = (reg(site.arguments)?, reg(site.dst)?, site.clone());
            let count = reg(Slot(site.arguments.0 + site.count))?.0 - arguments.0;
            match site.callee {
                Callee::Method(_) => Quick::CallMethod { arguments, count, dst, site },
                _ => Quick::Call { arguments, count, dst, site },
            }
        }
        Op::Return { convert, src: InSlot(src) } => Quick::Return { convert, src: reg(src)? },
        Op::Return { convert, src: Constant(ref value) } => Quick::ReturnK(convert.apply(value, rules)),
        _ => return None,
    })
}

fn arithmetic(operator: Arithmetic, op: Binary, left: &Operand, right: &Operand, rules: &NumberRules) -> Option<Quick> {
    use Arithmetic::*;
    let swapped = Binary { left: op.right, ..op };
    Some(match (left, right) {
        (InSlot(_), InSlot(_)) => match operator {
            Add => Quick::Add(op),
            Subtract => Quick::Subtract(op),
            Multiply => Quick::Multiply(op),
            Divide => Quick::Divide(op),
        },
        (InSlot(_), Constant(k)) => match (operator, k.to_float(rules)) {
            (Add, k) => Quick::AddK(op, k),
            (Subtract, k) => Quick::AddK(op, -k),
            (Multiply, k) => Quick::MultiplyK(op, k),
            (Divide, k) => Quick::DivideK(op, k),
        },
        (Constant(k), InSlot(_)) => match (operator, k.to_float(rules)) {
            (Add, k) => Quick::AddK(swapped, k),
            (Subtract, k) => Quick::KSubtract(op, k),
            (Multiply, k) => Quick::MultiplyK(swapped, k),
            (Divide, k) => Quick::KDivide(op, k),
        },
        (Constant(_), Constant(_)) => return None,
    })
}

fn bits(operator: BitOperator, op: Binary, left: &Operand, right: &Operand, rules: &NumberRules) -> Option<Quick> {
    let is_remainder = operator == BitOperator::Remainder;
    Some(match (left, right) {
        (InSlot(_), InSlot(_)) if is_remainder => Quick::Remainder(op),
        (InSlot(_), InSlot(_)) => Quick::Bits(op, operator),
        (InSlot(_), Constant(k)) => match (result_int(k, rules), u32::try_from(result_int(k, rules))) {
            (_, Ok(divisor)) if is_remainder => Quick::RemainderK(op, divisor),
            (k, _) => Quick::BitsK(op, operator, k),
        },
        (Constant(k), InSlot(_)) => Quick::KBits(op, operator, result_int(k, rules)),
        (Constant(_), Constant(_)) => return None,
    })
}

fn compare(
    comparison: Comparison,
    when: bool,
    target: Target,
    left: &Operand,
    right: &Operand,
    rules: &NumberRules,
) -> Option<Quick> {
    use Comparison::*;
    let (slot, k, is_reversed) = match (left, right) {
        (&InSlot(left), &InSlot(right)) => {
            let branch = Branch { when, left: reg(left)?, right: reg(right)?, target };
            return Some(match comparison {
                Less => Quick::Less(branch),
                LessEqual => Quick::LessEqual(branch),
                Equal => Quick::Equal(branch),
                Same => Quick::Same(branch),
            });
        }
        (&InSlot(slot), Constant(k)) => (slot, k, false),
        (Constant(k), &InSlot(slot)) => (slot, k, true),
        (Constant(_), Constant(_)) => return None,
    };
    let (branch, float) = (Branch { when, left: reg(slot)?, right: Reg(0), target }, k.to_float(rules));
    Some(match comparison {
        Less if is_reversed => Quick::GreaterK(branch, float),
        Less => Quick::LessK(branch, float),
        LessEqual if is_reversed => Quick::GreaterEqualK(branch, float),
        LessEqual => Quick::LessEqualK(branch, float),
        Equal => Quick::EqualK(branch, float),
        Same if k.is_empty() => Quick::Empty(branch),
        Same => Quick::SameK { when, left: branch.left, target, k: k.clone() },
    })
}

/// The sorts of place that have short cuts.
enum Sort {
    Global(Lookup),
    Element(Reg, Lookup),
    Field(Reg, Lookup),
    Other(Rc<Place>),
}

fn sort(place: &Rc<Place>) -> Option<Sort> {
    let lookup = || Lookup { name: place.stem.clone(), hint: Cell::new(0) };
    Some(match (&place.owner, place.shape) {
        (Owner::Globals, Shape::Fixed(Index::None)) => Sort::Global(lookup()),
        (Owner::Globals, Shape::One(index)) => Sort::Element(reg(index)?, lookup()),
        (&Owner::Object(object), Shape::Fixed(Index::None)) if place.indices.is_empty() => {
            Sort::Field(reg(object)?, lookup())
        }
        _ => place.slots().all(|slot| reg(slot).is_some()).then(|| Sort::Other(place.clone()))?,
    })
}

fn get(convert: Convert, dst: Reg, place: &Rc<Place>) -> Option<Quick> {
    Some(match sort(place)? {
        Sort::Global(global) => Quick::GetGlobal { convert, dst, global },
        Sort::Element(index, array) => Quick::GetElement { convert, dst, index, array },
        Sort::Field(object, field) => Quick::GetField { convert, dst, object, field },
        Sort::Other(place) => Quick::Get { convert, dst, place },
    })
}

fn set(convert: Convert, src: Reg, place: &Rc<Place>) -> Option<Quick> {
    Some(match sort(place)? {
        Sort::Global(global) => Quick::SetGlobal { convert, src, global },
        Sort::Element(index, array) => Quick::SetElement { convert, src, index, array },
        Sort::Field(object, field) => Quick::SetField { convert, src, object, field },
        Sort::Other(place) => Quick::Set { convert, src, place },
    })
}

fn update(operator: Arithmetic, read: Convert, convert: Convert, amount: Reg, place: &Rc<Place>) -> Option<Quick> {
    let is_in_reach = place.slots().all(|slot| reg(slot).is_some());
    Some(match (operator, sort(place).filter(|_| is_in_reach)?) {
        (Arithmetic::Add, Sort::Global(global)) => Quick::AddToGlobal { convert, amount, global },
        (Arithmetic::Add, Sort::Field(object, field)) if convert == Convert::Text => {
            Quick::AddToField { read, amount, object, field }
        }
        _ => Quick::Update { operator, read, convert, amount, place: place.clone() },
    })
}
