//! The instruction set.
//!
//! Instructions name slots of their frame. Most instructions that yield a value pass it through a [`Convert`], which is
//! how an engine's precision rules reach the VM. An instruction converts its own operands to the type that it needs. It
//! reads a local by the rules for variables, and a temporary or a constant by the rules for results.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use tscript_grammar::ast::Search;
use tscript_sim::{Name, Value};

use super::{Arithmetic, BitOperator, CallSite, Code, Comparison, Convert, Declaration, GroupSet, Join, Place};

/// A virtual register: the index of a parameter, a local or a temporary in a frame.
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

/// The index of the instruction that a jump goes to. During compilation, it is the number of a label instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target(pub(crate) u32);

/// An input of an instruction.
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

/// An instruction. A conditional jump is taken if the result of its test equals `when`.
#[rustfmt::skip]
#[derive(Clone)]
#[repr(u8)]
pub(crate) enum Op {
    /// `dst = value`
    Load { dst: Slot, value: Value },
    /// `dst = src`
    Move { convert: Convert, dst: Slot, src: Slot },
    /// `dst = left operator right`, in 64-bit floats.
    Arithmetic { operator: Arithmetic, convert: Convert, dst: Slot, left: Operand, right: Operand },
    /// `dst = left operator right`, in the engine's integer width.
    Bits { operator: BitOperator, convert: Convert, dst: Slot, left: Operand, right: Operand },

    Jump { target: Target },
    /// Tests that `src` is not 0, as a float.
    JumpFloat { when: bool, src: Slot, target: Target },
    /// Tests that `src` is not 0, as an integer.
    JumpInt { when: bool, src: Slot, target: Target },
    /// Tests that `src` is true, as a built-in would read it.
    JumpBool { when: bool, src: Slot, target: Target },
    /// Tests that `src` has been given a value.
    JumpSet { when: bool, src: Slot, target: Target },
    /// Tests `left comparison right`.
    Compare { comparison: Comparison, when: bool, target: Target, left: Operand, right: Operand },
    /// Tests that `src` refers to an object that has fields.
    JumpObject { when: bool, src: Slot, target: Target },

    /// Starts a `foreach`: replaces the reference in `set` with the id of its object, or with 0 if there is none.
    EnterSet { set: Slot },
    /// Advances a `foreach`, whose position is in the slot after `list`. If the set has another member, stores it in
    /// `dst` and jumps.
    NextMember { dst: Slot, list: Slot, target: Target },
    /// Advances a `foreach$`, whose position is in the slot after `list`. If the text has another word, stores it in
    /// `dst` and jumps.
    NextWord { dst: Slot, list: Slot, target: Target },

    /// `dst = place`
    Get { convert: Convert, dst: Slot, place: Rc<Place> },
    /// `place = src`
    Set { convert: Convert, src: Operand, place: Rc<Place> },
    /// `place += amount`, or the same with `-`, `*` or `/`. `read` converts the old value to a float.
    Update { operator: Arithmetic, read: Convert, convert: Convert, amount: Operand, place: Rc<Place> },
    /// `place = join`, which appends in place if the first part is the text that `place` holds. The temporary of the
    /// first part also receives the result.
    Append { place: Rc<Place>, join: Rc<Join> },
    /// `dst = join`, which appends in place if the first part is `dst`.
    Join { dst: Slot, join: Rc<Join> },
    /// Replaces the word at index `word` of `list` with `src`, as in `%v.x = 1`, unless no text would remain.
    SetWord { word: u8, list: Slot, src: Slot },
    /// `dst = 'text'`, a tagged string.
    Tag { dst: Slot, text: Value },

    /// Unsets those of these groups of locals that are not ready yet.
    Prepare { groups: GroupSet },
    /// Calls a function or a method.
    Call { site: Rc<CallSite> },
    Return { convert: Convert, src: Operand },

    /// Defines a function under the name in its [`FunctionHeader`](super::FunctionHeader).
    Define { function: Rc<Code> },
    /// Defines a package, whose functions the next instructions define.
    DefinePackage { name: Name },
    /// Starts to declare an object, whose fields the next instructions set. On failure, sets `dst` to 0 and jumps.
    Declare { dst: Slot, target: Target, declaration: Rc<Declaration> },
    /// Registers the object that is being declared, as a child of `parent` if there is one, and sets `dst` to its id.
    Register { dst: Slot, parent: Option<Slot> },
    /// `dst = set->name` or `dst = set-->name`
    Child { search: Search, dst: Slot, set: Slot, name: Slot },
}

const _: () = assert!(size_of::<Op>() <= 40);

impl Op {
    /// Returns the place of an instruction that reads, writes or updates one.
    #[inline(always)]
    pub(crate) fn place(&self) -> Option<&Place> {
        match self {
            Op::Get { place, .. } | Op::Set { place, .. } | Op::Update { place, .. } => Some(place),
            _ => None,
        }
    }

    /// Returns the jump target, if the instruction has one.
    pub(crate) fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Op::Jump { target }
            | Op::JumpFloat { target, .. }
            | Op::JumpInt { target, .. }
            | Op::JumpBool { target, .. }
            | Op::JumpSet { target, .. }
            | Op::Compare { target, .. }
            | Op::JumpObject { target, .. }
            | Op::NextMember { target, .. }
            | Op::NextWord { target, .. }
            | Op::Declare { target, .. } => Some(target),
            _ => None,
        }
    }
}
