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

/// One instruction. `k` is a constant. A conditional jump is taken if its test gives `when`.
#[rustfmt::skip]
#[repr(u8)]
pub(crate) enum Op {
    /// `dst = value`
    Load { dst: Slot, value: Value },
    /// `dst = src`
    Move { convert: Convert, dst: Slot, src: Slot },

    /// `dst = left + right`, and its kin, in 64-bit floats.
    Add { convert: Convert, dst: Slot, left: Slot, right: Slot },
    Subtract { convert: Convert, dst: Slot, left: Slot, right: Slot },
    Multiply { convert: Convert, dst: Slot, left: Slot, right: Slot },
    Divide { convert: Convert, dst: Slot, left: Slot, right: Slot },
    AddK { convert: Convert, dst: Slot, left: Slot, k: f64 },
    MultiplyK { convert: Convert, dst: Slot, left: Slot, k: f64 },
    DivideK { convert: Convert, dst: Slot, left: Slot, k: f64 },
    KSubtract { convert: Convert, dst: Slot, right: Slot, k: f64 },
    KDivide { convert: Convert, dst: Slot, right: Slot, k: f64 },
    /// `dst = left operator right`, in the dialect's integers.
    Bits { operator: BitOperator, convert: Convert, dst: Slot, left: Slot, right: Slot },
    BitsK { operator: BitOperator, convert: Convert, dst: Slot, left: Slot, k: i64 },

    Jump { target: Target },
    /// Tests that `src` is not 0, as a float.
    JumpFloat { when: bool, src: Slot, target: Target },
    /// Tests that `src` is not 0, as an integer.
    JumpInt { when: bool, src: Slot, target: Target },
    /// Tests `left < right`, and its kin, as floats.
    JumpLess { when: bool, left: Slot, right: Slot, target: Target },
    JumpLessEqual { when: bool, left: Slot, right: Slot, target: Target },
    JumpEqual { when: bool, left: Slot, right: Slot, target: Target },
    JumpLessK { when: bool, left: Slot, target: Target, k: f64 },
    JumpLessEqualK { when: bool, left: Slot, target: Target, k: f64 },
    JumpGreaterK { when: bool, left: Slot, target: Target, k: f64 },
    JumpGreaterEqualK { when: bool, left: Slot, target: Target, k: f64 },
    JumpEqualK { when: bool, left: Slot, target: Target, k: f64 },
    /// Tests `left $= right`.
    JumpSame { when: bool, left: Slot, right: Slot, target: Target },
    JumpSameK { when: bool, left: Slot, target: Target, k: Box<Value> },
    /// Tests `src $= ""`.
    JumpEmpty { when: bool, src: Slot, target: Target },
    /// Tests that `src` refers to an object that has fields.
    JumpObject { when: bool, src: Slot, target: Target },

    /// A short cut for the two instructions after it, which are `counter++` and a jump if
    /// `counter < limit` (or `<=`). It does nothing unless both are numbers.
    Step { convert: Convert, inclusive: bool, counter: Slot, limit: Slot, target: Target },
    StepK { convert: Convert, inclusive: bool, counter: Slot, target: Target, k: f64 },
    /// Turns `set` into the id of the set that it refers to, or into 0.
    EnterSet { set: Slot },
    /// If `list` has an item at the position in the slot after it: `dst = item`, and jump.
    NextMember { dst: Slot, list: Slot, target: Target },
    NextWord { dst: Slot, list: Slot, target: Target },

    /// `dst = place`
    Get { convert: Convert, dst: Slot, place: Box<Place> },
    /// `place = src`
    Set { convert: Convert, src: Slot, place: Box<Place> },
    SetK { place: Box<Place>, k: Box<Value> },
    /// `place += amount` and its kin. `read` is how the place becomes a float.
    Update { operator: Arithmetic, read: Convert, convert: Convert, place: Box<Place>, amount: Box<Operand> },
    /// `place = join`, in place if the first part is what the place holds. That part's
    /// temporary gets the result too.
    Append { place: Box<Place>, join: Box<Join> },
    /// `dst = join`, in place if the first part is `dst`.
    Join { dst: Slot, join: Box<Join> },
    /// Replaces one word of `list`.
    SetWord { word: u8, list: Slot, src: Slot },
    /// `dst = 'text'`
    Tag { dst: Slot, text: Box<Value> },

    /// Calls a function, also one with a namespace or `Parent::`.
    Call { site: Box<CallSite> },
    /// Calls a method of the first argument.
    CallMethod { site: Box<CallSite> },
    Return { convert: Convert, src: Slot },
    ReturnK { value: Value },
    /// Goes on with the task of this frame, giving it slot 0.
    Resume,

    /// Defines a function under its own heading.
    Define { function: Rc<Code> },
    /// Makes a package known, which may have no functions.
    DefinePackage { name: Name },
    /// Begins an object, whose fields the next instructions set. If that fails: `dst = 0`, and jump.
    Declare { dst: Slot, target: Target, declaration: Box<Declaration> },
    /// Registers that object as a child of `parent`, or at the top level: `dst = id`.
    Register { dst: Slot, parent: Option<Slot> },
    /// `dst = set->name`
    Child { search: Search, dst: Slot, set: Slot, name: Slot },
}

const _: () = assert!(size_of::<Op>() <= 24);

impl Op {
    pub(crate) fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Op::Jump { target }
            | Op::JumpFloat { target, .. }
            | Op::JumpInt { target, .. }
            | Op::JumpLess { target, .. }
            | Op::JumpLessEqual { target, .. }
            | Op::JumpEqual { target, .. }
            | Op::JumpLessK { target, .. }
            | Op::JumpLessEqualK { target, .. }
            | Op::JumpGreaterK { target, .. }
            | Op::JumpGreaterEqualK { target, .. }
            | Op::JumpEqualK { target, .. }
            | Op::JumpSame { target, .. }
            | Op::JumpSameK { target, .. }
            | Op::JumpEmpty { target, .. }
            | Op::JumpObject { target, .. }
            | Op::Step { target, .. }
            | Op::StepK { target, .. }
            | Op::NextMember { target, .. }
            | Op::NextWord { target, .. }
            | Op::Declare { target, .. } => Some(target),
            _ => None,
        }
    }
}
