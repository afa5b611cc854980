//! Type feedback: the kinds of value that an operand has had.

use std::ops::{BitOr, BitOrAssign};

use tscript_sim::{Form, Number, Precision, Value, number};

use crate::layout::Tag;

/// The largest whole float that every engine prints as plain digits. From 0 up to here, a script cannot tell a float
/// from the integer.
pub(crate) const MAX_WHOLE: i64 = Precision::Six.whole_limit() as i64 - 1;
/// The largest integer that every engine reads alike.
pub(crate) const MAX_NATURAL: i64 = Number::SMALL as i64;

/// A set of representations: the forms of a number, and the other variants of [`Value`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Classes(pub(crate) u16);

impl Classes {
    /// The bit of a number is this much above its form. That of any other value is its tag.
    pub(crate) const FIRST_FORM: u16 = 8;

    pub(crate) const NONE: Classes = Classes(0);
    pub(crate) const INT: Classes = Classes::of_form(Form::Int);
    pub(crate) const DIGITS: Classes = Classes::of_form(Form::Digits);
    pub(crate) const FLOAT: Classes = Classes::of_form(Form::Float);
    pub(crate) const UNSIGNED: Classes = Classes::of_form(Form::Unsigned);
    pub(crate) const NUMBERS: Classes = Classes(0x7f << Classes::FIRST_FORM);
    pub(crate) const UNSET: Classes = Classes::of_tag(Tag::Unset);
    pub(crate) const SHORT: Classes = Classes::of_tag(Tag::Short);
    pub(crate) const WIDE: Classes = Classes::of_tag(Tag::Wide);
    pub(crate) const VECTOR: Classes = Classes::of_tag(Tag::Vector);
    pub(crate) const SHARED: Classes = Classes::of_tag(Tag::Shared);
    pub(crate) const ALL: Classes = Classes(Classes::NUMBERS.0 | 0b11_1110);

    pub(crate) const fn of_form(form: Form) -> Classes {
        Classes(1 << (Classes::FIRST_FORM + form as u16))
    }

    const fn of_tag(tag: Tag) -> Classes {
        Classes(1 << tag as u16)
    }

    pub(crate) fn of(value: &Value) -> Classes {
        value.number().map_or(Classes::of_tag(Tag::of(value)), |number| Classes::of_form(number.form))
    }

    pub(crate) fn within(self, other: Classes) -> bool {
        self.0 & !other.0 == 0
    }

    pub(crate) fn meets(self, other: Classes) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn and(self, other: Classes) -> Classes {
        Classes(self.0 & other.0)
    }

    pub(crate) fn without(self, other: Classes) -> Classes {
        Classes(self.0 & !other.0)
    }
}

impl BitOr for Classes {
    type Output = Classes;

    fn bitor(self, other: Classes) -> Classes {
        Classes(self.0 | other.0)
    }
}

/// The values that have been seen somewhere. Machine code is specialised for them, and is correct for any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seen {
    pub(crate) classes: Classes,
    traits: u8,
}

// What a value is apart from its class. A whole number from 0 to `MAX_WHOLE` has none of these traits.
/// An integer or its text, above `MAX_WHOLE` and up to `MAX_NATURAL`.
const LARGE: u8 = 1;
/// A whole number from `-MAX_WHOLE` to -1.
const NEGATIVE: u8 = 2;
/// Any other number.
const OTHER_NUMBER: u8 = 4;
const EMPTY: u8 = 8;
/// Any other value.
const OTHER: u8 = 16;

impl Seen {
    /// Every value, for which nothing is specialised.
    pub const ANYTHING: Seen = Seen { classes: Classes::ALL, traits: u8::MAX };
    /// The integers from 0 that are small enough for every purpose, and their text.
    pub const SMALL: Seen = Seen { classes: Classes(Classes::INT.0 | Classes::DIGITS.0), traits: 0 };

    /// Describes one value.
    pub fn of(value: &Value) -> Seen {
        let classes = Classes::of(value);
        let Some(number) = value.number() else {
            return Seen { classes, traits: if value.is_empty() { EMPTY } else { OTHER } };
        };
        let whole = number::exact_int(number.float).filter(|_| number.form <= Form::Float).map(i64::from);
        match whole {
            // Machine code stores such a float as an integer.
            Some(0..=MAX_WHOLE) if number.form == Form::Float => Seen { classes: classes | Classes::INT, traits: 0 },
            Some(0..=MAX_WHOLE) => Seen { classes, traits: 0 },
            Some(whole) if (-MAX_WHOLE..0).contains(&whole) => Seen { classes, traits: NEGATIVE },
            _ => Seen { classes, traits: if number.is_small() { LARGE } else { OTHER_NUMBER } },
        }
    }

    /// Invents feedback from a random number. Tests compile code that has never run with such feedback.
    pub fn guess(random: u32) -> Seen {
        let numbers = Classes::INT | Classes::DIGITS | Classes::FLOAT;
        let text = Classes::SHORT | Classes::VECTOR | Classes::UNSET | Classes::DIGITS;
        let (classes, traits) = match random % 12 {
            0..3 => return Seen::SMALL,
            3 => (numbers, 0),
            4 | 5 => (numbers, NEGATIVE),
            6 => (Classes::FLOAT, OTHER_NUMBER),
            7 => (Classes::NUMBERS, OTHER_NUMBER),
            8 => (Classes::INT | Classes::DIGITS | Classes::UNSIGNED | Classes::WIDE, OTHER_NUMBER | OTHER),
            9 => (Classes::NUMBERS | Classes::UNSET | Classes::SHORT, OTHER_NUMBER | EMPTY),
            10 => (text | Classes::SHARED, EMPTY | OTHER),
            _ => return Seen::ANYTHING,
        };
        Seen { classes, traits }
    }

    /// Returns whether every value was an integer from 0 to [`Number::SMALL`], or the text of one.
    pub fn is_natural(self) -> bool {
        self.classes.within(Classes::INT | Classes::DIGITS) && self.traits & !LARGE == 0
    }

    /// Returns whether every value was a whole number that prints as plain digits in every engine.
    pub fn is_whole(self) -> bool {
        self.is_natural() || self.traits & !NEGATIVE == 0
    }

    /// Returns whether every value was a number, or lazily formatted text of one.
    pub fn is_number(self) -> bool {
        self.classes.within(Classes::NUMBERS)
    }

    /// Returns whether every value was empty or [natural](Self::is_natural).
    pub fn is_id_or_empty(self) -> bool {
        let filled = self.classes.without(Classes::UNSET | Classes::SHORT);
        Seen { classes: filled, traits: self.traits & !EMPTY }.is_natural()
    }

    pub(crate) fn is_number_or_empty(self) -> bool {
        self.traits & OTHER == 0
    }

    pub(crate) fn has_negative(self) -> bool {
        self.traits & NEGATIVE != 0
    }

    pub(crate) fn has_large(self) -> bool {
        self.traits & LARGE != 0
    }

    /// Adds the numbers that have the same text as those seen, for a value that was seen only after it became text.
    pub fn before_text(self) -> Seen {
        let floats = if self.is_whole() && !self.has_large() { Classes::FLOAT } else { Classes::NONE };
        let numbers = if self.classes.meets(Classes::DIGITS) { Classes::INT | floats } else { Classes::NONE };
        Seen { classes: self.classes | numbers, ..self }
    }
}

impl BitOr for Seen {
    type Output = Seen;

    fn bitor(self, other: Seen) -> Seen {
        Seen { classes: self.classes | other.classes, traits: self.traits | other.traits }
    }
}

impl BitOrAssign for Seen {
    fn bitor_assign(&mut self, other: Seen) {
        *self = *self | other;
    }
}
