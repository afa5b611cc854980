//! The operands that are too large to store inside an [`Op`](super::Op), which points to them instead.

use smallvec::{SmallVec, smallvec};
use tscript_engines::{Components, Rules};
use tscript_grammar::ast::ObjectKeyword;
use tscript_sim::{Index, Name};

use super::{Convert, Operand, Slot};

/// A variable or a field that is looked up by name at run time: anything but a local that is known to have a slot.
///
/// An index is part of a name, so `$a[1]` is `$a1`. A table's [`Key`](tscript_sim::Key) splits that name into a *stem*
/// (`$a`) and up to three trailing integers, so that a lookup need not build the text.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) owner: Owner,
    pub(crate) shape: Shape,
    /// The stem of the key. If the shape is [`Shape::Computed`], it is only the name.
    pub(crate) stem: Name,
    /// Whether the name may turn out to be that of a local with a slot, as `%a[%i]` may be `%a1`.
    pub(crate) may_have_slot: bool,
    /// The name as written, with a variable's sigil and without the indices.
    pub(crate) name: Name,
    pub(crate) indices: Box<[Operand]>,
}

impl Place {
    /// Returns how many of the last indices are not part of the stem, and must be read at run time.
    #[inline(always)]
    pub(crate) fn open_index_count(&self) -> usize {
        match self.shape {
            Shape::Fixed(_) => 0,
            Shape::One(_) => 1,
            Shape::Two(..) => 2,
            Shape::Three(..) => 3,
            Shape::Computed => self.indices.len(),
        }
    }
}

/// The table or the object in which a [`Place`] is looked up.
#[derive(Clone)]
pub(crate) enum Owner {
    Globals,
    /// The locals of the running call that have no slot.
    Locals,
    /// The object that a slot refers to.
    Object(Slot),
    /// The object that has this name.
    Named(Name),
    /// The object that is being declared.
    Declared,
}

/// How the VM computes the key of a [`Place`], if possible without building its name as text.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// The key is known at compile time.
    Fixed(Index),
    /// The key is the stem and the index in this slot, if that is an integer at run time.
    One(Slot),
    /// The key is the stem and the indices in these slots, if both are integers at run time.
    Two(Slot, Slot),
    /// The same, with three slots.
    Three(Slot, Slot, Slot),
    /// The full name must be built as text.
    Computed,
}

/// A concatenation of any number of parts.
pub(crate) struct Join {
    pub(crate) parts: Box<[Operand]>,
    /// The first dead slot: from here on, no slot is read again before it is written. The VM may clear stale references
    /// to a text from these slots, so that it can append to that text in place.
    pub(crate) first_dead: Slot,
}

/// The operands of a call.
pub(crate) struct CallSite {
    pub(crate) callee: Callee,
    pub(crate) name: Name,
    /// The slot of the first argument. The arguments are the caller's last live slots, and become the callee's first
    /// slots without being copied.
    pub(crate) arguments: Slot,
    /// The number of arguments, including the receiver of a method.
    pub(crate) count: u32,
    pub(crate) dst: Slot,
    pub(crate) convert: Convert,
    /// Whether an argument may be an integer that must be narrowed to 32 bits if the callee is a script function.
    pub(crate) narrows_ints: bool,
}

/// Where the function of a call is looked up.
pub(crate) enum Callee {
    /// `name()`
    Function,
    /// `Space::name()`
    Namespace(Name),
    /// `Parent::name()`
    Parent,
    /// `receiver.name()`. The variant holds the receiver's name if that is a bare word.
    Method(Option<Name>),
}

/// The part of `new`, `singleton` or `datablock` that comes before the fields.
pub(crate) struct Declaration {
    pub(crate) keyword: ObjectKeyword,
    pub(crate) class: Operand,
    /// The name of the class, if it is a bare word.
    pub(crate) class_name: Option<Name>,
    pub(crate) name: Operand,
    pub(crate) name_is_internal: bool,
    /// The object whose fields are copied, as in `new Class(Name : Source)`.
    pub(crate) source: Option<Name>,
    /// Whether constructor arguments follow the name. A group ignores them, and any other class refuses them.
    pub(crate) has_arguments: bool,
    /// The name and the type of each dynamic field that is declared with a type.
    pub(crate) field_types: Box<[(Name, Name)]>,
}

/// Returns the index of the word that a component selects: 0 to 3 for `.x`, `.y`, `.z` and `.w`, or for `.r`, `.g`,
/// `.b` and `.a`, or what another of the engine's [`Components`] says.
pub(crate) fn component_index(name: &[u8], rules: &Rules) -> Option<u8> {
    match (name, rules.language.components) {
        (_, Components::None) => None,
        (&[letter], _) => letter_index(letter, b"xyzwrgba"),
        ([b'_', digits @ ..], Components::LettersAndNames) => str::from_utf8(digits).ok()?.parse().ok(),
        (_, Components::LettersAndNames) => {
            (0..).zip(["width", "height"]).find(|(_, own)| own.as_bytes().eq_ignore_ascii_case(name)).map(|(at, _)| at)
        }
        _ => None,
    }
}

/// Returns the indices of the words that reading a field of a list selects, such as 0 and 2 for the swizzle `.xz`.
pub(crate) fn selected_words(name: &[u8], rules: &Rules) -> Option<SmallVec<[u8; 8]>> {
    match rules.language.components {
        Components::Swizzles => name.iter().map(|&letter| letter_index(letter, b"xyzwrgbauv")).collect(),
        _ => Some(smallvec![component_index(name, rules)?]),
    }
}

fn letter_index(letter: u8, letters: &[u8]) -> Option<u8> {
    Some(letters.iter().position(|known| known.eq_ignore_ascii_case(&letter))? as u8 % 4)
}
