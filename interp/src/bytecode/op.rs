//! The instruction set.
//!
//! Instructions name slots of their frame. One that yields a value passes it through its
//! [`Convert`], which is how a dialect's precision rules reach the VM. An operand is read as what
//! the instruction needs: a local by the rules for variables, a temporary as it stands.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use tscript_grammar::ast::Search;
use tscript_sim::{IntWidth, Name, Value};

use super::{CallSite, Code, Convert, Declaration, Join, Place};

/// A place in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(pub(crate) u32);

impl Slot {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) fn next(self) -> Slot {
        Slot(self.0 + 1)
    }
}

impl Index<Slot> for [Value] {
    type Output = Value;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Value {
        &self[slot.index()]
    }
}

impl IndexMut<Slot> for [Value] {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut Value {
        &mut self[slot.index()]
    }
}

/// The instruction that a jump goes to. While compiling, the number of a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target(pub(crate) u32);

#[derive(Clone, Debug)]
pub(crate) enum Operand {
    Slot(Slot),
    Constant(Value),
}

impl Operand {
    #[inline(always)]
    pub(crate) fn get<'v>(&'v self, slots: &'v [Value]) -> &'v Value {
        match self {
            Operand::Slot(slot) => &slots[*slot],
            Operand::Constant(value) => value,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Arithmetic {
    #[inline(always)]
    pub(crate) fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
        }
    }
}

/// The operators that work on integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BitOperator {
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl BitOperator {
    /// The operands are in the dialect's width; the result is yet to be cut to it.
    #[inline(always)]
    pub(crate) fn apply(self, left: i64, right: i64, width: IntWidth) -> i64 {
        let count = || match width {
            IntWidth::Unsigned32 => right as u32 % 32,
            IntWidth::Signed64 => right as u32 % 64,
        };
        match self {
            BitOperator::Remainder => left.checked_rem(right).unwrap_or(0),
            BitOperator::And => left & right,
            BitOperator::Or => left | right,
            BitOperator::Xor => left ^ right,
            BitOperator::ShiftLeft => left << count(),
            BitOperator::ShiftRight => left >> count(),
        }
    }
}

/// What a conditional jump tests of two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    LessEqual,
    Equal,
    /// `$=`. The others compare floats.
    Same,
}

impl Comparison {
    #[inline(always)]
    pub(crate) fn of_floats(self, left: f64, right: f64) -> bool {
        match self {
            Comparison::Less => left < right,
            Comparison::LessEqual => left <= right,
            Comparison::Equal | Comparison::Same => left == right,
        }
    }
}

/// One instruction. A conditional jump is taken if its test gives `when`.
#[rustfmt::skip]
#[repr(u8)]
pub(crate) enum Op {
    /// `dst = value`
    Load { dst: Slot, value: Value },
    /// `dst = src`
    Move { convert: Convert, dst: Slot, src: Slot },
    /// `dst = left operator right`, in 64-bit floats.
    Arithmetic { operator: Arithmetic, convert: Convert, dst: Slot, left: Operand, right: Operand },
    /// `dst = left operator right`, in the dialect's integers.
    Bits { operator: BitOperator, convert: Convert, dst: Slot, left: Operand, right: Operand },

    Jump { target: Target },
    /// Tests that `src` is not 0, as a float.
    JumpFloat { when: bool, src: Slot, target: Target },
    /// Tests that `src` is not 0, as an integer.
    JumpInt { when: bool, src: Slot, target: Target },
    /// Tests `left comparison right`.
    Compare { comparison: Comparison, when: bool, target: Target, left: Operand, right: Operand },
    /// Tests that `src` refers to an object that has fields.
    JumpObject { when: bool, src: Slot, target: Target },

    /// Turns `set` into the id of the set that it refers to, or into 0.
    EnterSet { set: Slot },
    /// If `list` has an item at the position in the slot after it: `dst = item`, and jump.
    NextMember { dst: Slot, list: Slot, target: Target },
    NextWord { dst: Slot, list: Slot, target: Target },

    /// `dst = place`
    Get { convert: Convert, dst: Slot, place: Rc<Place> },
    /// `place = src`
    Set { convert: Convert, src: Operand, place: Rc<Place> },
    /// `place += amount` and its kin. `read` is how the place becomes a float.
    Update { operator: Arithmetic, read: Convert, convert: Convert, amount: Operand, place: Rc<Place> },
    /// `place = join`, in place if the first part is what the place holds. That part's
    /// temporary gets the result too.
    Append { place: Rc<Place>, join: Rc<Join> },
    /// `dst = join`, in place if the first part is `dst`.
    Join { dst: Slot, join: Rc<Join> },
    /// Replaces one word of `list`.
    SetWord { word: u8, list: Slot, src: Slot },
    /// `dst = 'text'`
    Tag { dst: Slot, text: Value },

    /// Calls a function or a method.
    Call { site: Rc<CallSite> },
    Return { convert: Convert, src: Operand },

    /// Defines a function under its own header.
    Define { function: Rc<Code> },
    /// Makes a package known, which may have no functions.
    DefinePackage { name: Name },
    /// Begins an object, whose fields the next instructions set. If that fails: `dst = 0`, and jump.
    Declare { dst: Slot, target: Target, declaration: Rc<Declaration> },
    /// Registers that object as a child of `parent`, or at the top level: `dst = id`.
    Register { dst: Slot, parent: Option<Slot> },
    /// `dst = set->name`
    Child { search: Search, dst: Slot, set: Slot, name: Slot },
}

const _: () = assert!(size_of::<Op>() <= 40);

impl Op {
    pub(crate) fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Op::Jump { target }
            | Op::JumpFloat { target, .. }
            | Op::JumpInt { target, .. }
            | Op::Compare { target, .. }
            | Op::JumpObject { target, .. }
            | Op::NextMember { target, .. }
            | Op::NextWord { target, .. }
            | Op::Declare { target, .. } => Some(target),
            _ => None,
        }
    }
}
