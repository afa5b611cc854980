//! The operands that are too large for an instruction.

use tscript_grammar::ast::ObjectKeyword;
use tscript_sim::{Index, Name};

use super::{Convert, Operand, Slot};

/// A variable or a field that is kept by name.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) owner: Owner,
    pub(crate) shape: Shape,
    /// The stem of its key, unless the shape is [`Shape::Spelled`].
    pub(crate) stem: Name,
    /// It may turn out to be a local that has a slot.
    pub(crate) may_have_slot: bool,
    /// The name as written, with a variable's sigil, and the indices after it.
    pub(crate) name: Name,
    pub(crate) indices: Box<[Operand]>,
}

#[derive(Clone)]
pub(crate) enum Owner {
    Globals,
    /// The locals of this call that have no slot.
    Locals,
    /// The object that a slot refers to.
    Object(Slot),
    /// The object of this name.
    Named(Name),
    /// The object that is being declared.
    Declared,
}

/// How to get from a place to its key without building the name.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Fixed(Index),
    /// One or two indices, if they turn out to be small whole numbers.
    One(Slot),
    Two(Slot, Slot),
    /// The name must be built.
    Spelled,
}

pub(crate) struct Join {
    pub(crate) parts: Box<[Operand]>,
    /// No slot from here on will be read again before it is written.
    pub(crate) first_dead: Slot,
}

pub(crate) struct CallSite {
    pub(crate) callee: Callee,
    pub(crate) name: Name,
    /// The arguments are the frame's last live slots, and become the callee's first.
    pub(crate) arguments: Slot,
    pub(crate) count: u32,
    pub(crate) dst: Slot,
    pub(crate) convert: Convert,
    /// An argument may be an integer that a script function receives in 32 bits.
    pub(crate) narrows_ints: bool,
}

pub(crate) enum Callee {
    Function,
    Namespace(Name),
    Parent,
    /// With the receiver's name, if it is written out.
    Method(Option<Name>),
}

/// The head of `new`, `singleton` or `datablock`.
pub(crate) struct Declaration {
    pub(crate) keyword: ObjectKeyword,
    pub(crate) class: Operand,
    /// The class, if it is written out.
    pub(crate) class_name: Option<Name>,
    pub(crate) name: Operand,
    pub(crate) name_is_internal: bool,
    pub(crate) source: Option<Name>,
    pub(crate) has_arguments: bool,
    /// The dynamic fields that are declared with a type, and those types.
    pub(crate) field_types: Box<[(Name, Name)]>,
}

/// The word that `.x` and its kin stand for.
pub(crate) fn component_index(name: &[u8]) -> Option<u8> {
    let [letter] = name else { return None };
    let at = b"xyzwrgba".iter().position(|known| known.eq_ignore_ascii_case(letter))?;
    Some(at as u8 % 4)
}
