//! Short cuts for the common cases of instructions.
//!
//! Each stands at the index of its [`Op`](super::Op) and has that one's effect, or gives up before
//! it has changed anything. So any instruction can be run in either form, and a run can pause
//! between any two.

use std::cell::Cell;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use tscript_sim::{Name, Number, Value};

use super::{Arithmetic, BitOperator, CallSite, Convert, Join, Place, Slot, Target};

/// How many of a frame's slots the short cuts can reach.
pub(crate) const WINDOW: usize = 256;

/// The first slots of a frame. No [`Reg`] is out of their bounds, so none is checked.
pub(crate) type Window = [Value; WINDOW];

/// A slot in the [`Window`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reg(pub(super) u8);

impl Reg {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

impl Index<Reg> for [Value] {
    type Output = Value;

    #[inline(always)]
    fn index(&self, reg: Reg) -> &Value {
        &self[reg.index()]
    }
}

impl IndexMut<Reg> for [Value] {
    #[inline(always)]
    fn index_mut(&mut self, reg: Reg) -> &mut Value {
        &mut self[reg.index()]
    }
}

/// `dst = convert(left operator right)`. An operand that is a constant stands beside it, as `k`.
#[derive(Clone, Copy)]
pub(crate) struct Binary {
    pub(crate) convert: Convert,
    pub(crate) dst: Reg,
    pub(crate) left: Reg,
    pub(crate) right: Reg,
}

/// Jumps if a test of `left`, and of `right` or a constant, gives `when`.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub(crate) when: bool,
    pub(crate) left: Reg,
    pub(crate) right: Reg,
    pub(crate) target: Target,
}

/// A name in a table, and where it was found last.
pub(crate) struct Lookup {
    pub(crate) name: Name,
    pub(crate) hint: Cell<u32>,
}

#[rustfmt::skip]
#[repr(u8)]
pub(crate) enum Quick {
    /// The instruction has no short cut.
    General,

    LoadNumber { dst: Reg, number: Number },
    Load { dst: Reg, value: Value },
    Move { convert: Convert, dst: Reg, src: Reg },

    Add(Binary),
    Subtract(Binary),
    Multiply(Binary),
    Divide(Binary),
    AddK(Binary, f64),
    MultiplyK(Binary, f64),
    DivideK(Binary, f64),
    KSubtract(Binary, f64),
    KDivide(Binary, f64),
    Remainder(Binary),
    RemainderK(Binary, u32),
    Bits(Binary, BitOperator),
    BitsK(Binary, BitOperator, i64),
    KBits(Binary, BitOperator, i64),
    /// `counter++`
    Increment { convert: Convert, counter: Reg },
    /// That and the next instruction, which jumps if `counter < limit` (or `<=`).
    Loop { convert: Convert, inclusive: bool, counter: Reg, target: Target, limit: Reg },
    LoopK { convert: Convert, inclusive: bool, counter: Reg, target: Target, limit: f64 },

    Jump(Target),
    JumpFloat(Branch),
    JumpInt(Branch),
    Less(Branch),
    LessEqual(Branch),
    Equal(Branch),
    LessK(Branch, f64),
    LessEqualK(Branch, f64),
    GreaterK(Branch, f64),
    GreaterEqualK(Branch, f64),
    EqualK(Branch, f64),
    Same(Branch),
    SameK { when: bool, left: Reg, target: Target, k: Value },
    Empty(Branch),
    HasFields(Branch),
    NextMember { dst: Slot, list: Slot, target: Target },
    NextWord { dst: Slot, list: Slot, target: Target },

    /// `$name`, `$name[index]`, `object.name`, and any other place.
    GetGlobal { convert: Convert, dst: Reg, global: Lookup },
    GetElement { convert: Convert, dst: Reg, index: Reg, array: Lookup },
    GetField { convert: Convert, dst: Reg, object: Reg, field: Lookup },
    Get { convert: Convert, dst: Reg, place: Rc<Place> },
    SetGlobal { convert: Convert, src: Reg, global: Lookup },
    SetElement { convert: Convert, src: Reg, index: Reg, array: Lookup },
    SetField { convert: Convert, src: Reg, object: Reg, field: Lookup },
    Set { convert: Convert, src: Reg, place: Rc<Place> },
    AddToGlobal { convert: Convert, amount: Reg, global: Lookup },
    AddToField { read: Convert, amount: Reg, object: Reg, field: Lookup },
    Update { operator: Arithmetic, read: Convert, convert: Convert, amount: Reg, place: Rc<Place> },
    Join { dst: Reg, join: Rc<Join> },

    Call { arguments: Reg, count: u8, dst: Reg, site: Rc<CallSite> },
    CallMethod { arguments: Reg, count: u8, dst: Reg, site: Rc<CallSite> },
    Return { convert: Convert, src: Reg },
    ReturnK(Value),
}

const _: () = assert!(size_of::<Quick>() == 24);
