//! What the translation knows about values and slots at one point of the code.

use cranelift_codegen::ir::Value;

use super::emit::Address;
use crate::seen::{Classes, MAX_NATURAL, MAX_WHOLE};

/// The bounds of an integer, which are both included.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bounds {
    pub(super) min: i64,
    pub(super) max: i64,
}

impl Bounds {
    pub(super) const ANY: Bounds = Bounds { min: i64::MIN, max: i64::MAX };
    pub(super) const I32: Bounds = Bounds { min: i32::MIN as i64, max: i32::MAX as i64 };
    pub(super) const U32: Bounds = Bounds::up_to(u32::MAX as i64);
    pub(super) const NATURAL: Bounds = Bounds::up_to(MAX_NATURAL);
    pub(super) const WHOLE: Bounds = Bounds { min: -MAX_WHOLE, max: MAX_WHOLE };

    pub(super) const fn up_to(max: i64) -> Bounds {
        Bounds { min: 0, max }
    }

    pub(super) fn exactly(int: i64) -> Bounds {
        Bounds { min: int, max: int }
    }

    pub(super) fn within(self, other: Bounds) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    pub(super) fn constant(self) -> Option<i64> {
        (self.min == self.max).then_some(self.min)
    }

    fn join(self, other: Bounds) -> Bounds {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the bounds of an integer that has also been checked against `other`.
    pub(super) fn limited_to(self, other: Bounds) -> Bounds {
        let limit = |int: i64| int.clamp(other.min, other.max);
        Bounds { min: limit(self.min), max: limit(self.max) }
    }
}

/// The static type of a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    /// Any value of these classes.
    Of(Classes),
    /// A number of these classes that is exactly an integer, and not -0. It prints as plain digits, unless it is a
    /// result of arithmetic that has not been stored yet, whose only class is `FLOAT`.
    Whole(Classes, Bounds),
    /// The result of an integer operator, whose class depends on its size.
    IntResult(Bounds),
}

impl Type {
    pub(super) const ANY: Type = Type::Of(Classes::ALL);
    pub(super) const FLOAT: Type = Type::Of(Classes::FLOAT);

    pub(super) fn unshared() -> Type {
        Type::Of(Classes::ALL.without(Classes::SHARED))
    }

    pub(super) fn classes(self) -> Classes {
        match self {
            Type::Of(classes) | Type::Whole(classes, _) => classes,
            Type::IntResult(_) => Classes::INT | Classes::WIDE,
        }
    }

    fn join(self, other: Type) -> Type {
        match (self, other) {
            (Type::Whole(a, a_bounds), Type::Whole(b, b_bounds)) => Type::Whole(a | b, a_bounds.join(b_bounds)),
            _ => Type::Of(self.classes() | other.classes()),
        }
    }
}

/// A value: its type, where it is in memory, and those of its parts that are in registers.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub(super) kind: Type,
    /// A value with no home has enough parts in registers to build the others from.
    pub(super) home: Option<Address>,
    pub(super) head: Option<Value>,
    pub(super) payload: Option<Value>,
    /// The integer of a whole number or an integer result, or the `int` field of any other number.
    pub(super) int: Option<Value>,
    /// The `float` field of a number.
    pub(super) float: Option<Value>,
    /// The object whose id the value is.
    pub(super) object: Option<Value>,
}

impl Known {
    pub(super) fn new(kind: Type) -> Known {
        Known { kind, home: None, head: None, payload: None, int: None, float: None, object: None }
    }

    pub(super) fn at(home: Address, kind: Type) -> Known {
        Known { home: Some(home), ..Known::new(kind) }
    }

    pub(super) fn of_float(float: Value) -> Known {
        Known { float: Some(float), ..Known::new(Type::FLOAT) }
    }

    pub(super) fn whole(class: Classes, int: Value, bounds: Bounds) -> Known {
        Known { int: Some(int), ..Known::new(Type::Whole(class, bounds)) }
    }

    pub(super) fn int_result(int: Value, bounds: Bounds) -> Known {
        match bounds.within(Bounds::NATURAL) {
            true => Known::whole(Classes::INT, int, bounds),
            false => Known { int: Some(int), ..Known::new(Type::IntResult(bounds)) },
        }
    }

    pub(super) fn classes(&self) -> Classes {
        self.kind.classes()
    }

    /// Returns the bounds of a whole number or an integer result.
    pub(super) fn bounds(&self) -> Bounds {
        match self.kind {
            Type::Whole(_, bounds) | Type::IntResult(bounds) => bounds,
            Type::Of(_) => Bounds::ANY,
        }
    }

    /// Keeps only what also holds on another path. Both values must be at home in the same slot.
    fn join(&mut self, other: &Known) {
        let kind = self.kind.join(other.kind);
        let common = |own: Option<Value>, other: Option<Value>| own.filter(|_| own == other);
        let keeps_int = std::mem::discriminant(&kind) == std::mem::discriminant(&self.kind);
        *self = Known {
            kind,
            home: self.home,
            head: common(self.head, other.head),
            payload: common(self.payload, other.payload),
            int: common(self.int, other.int).filter(|_| keeps_int),
            float: common(self.float, other.float),
            object: common(self.object, other.object),
        };
    }
}

/// A table, as far as the translation can tell one from another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TableKey {
    Globals,
    Locals,
    Fields(Value),
}

/// Something that has been looked up, and that stays where it is until the interpreter runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Found {
    /// The object that has the name with this word.
    Object(usize),
    /// The value, with no index, of the stem with this word.
    Entry(TableKey, usize),
    /// The array of the stem with this word.
    Array(TableKey, usize),
}

/// What is known at one point of the code.
#[derive(Clone)]
pub(super) struct State {
    /// The value of each slot. Only a temporary may have no home, and the slot then holds no shared text.
    pub(super) slots: Vec<Known>,
    pub(super) found: Vec<(Found, Address)>,
    /// The fuel is this register plus `fuel_offset`, so that most jumps need no instruction to adjust it.
    pub(super) fuel: Value,
    pub(super) fuel_offset: i64,
    /// The most instructions that may have run since the fuel was checked.
    pub(super) unchecked: u32,
}

impl State {
    /// Keeps only what also holds on another path.
    pub(super) fn join(&mut self, other: &State) {
        self.slots.iter_mut().zip(&other.slots).for_each(|(own, other)| own.join(other));
        self.found.retain(|found| other.found.contains(found));
        self.unchecked = self.unchecked.max(other.unchecked);
    }

    pub(super) fn address_of(&self, wanted: Found) -> Option<Address> {
        self.found.iter().find(|(found, _)| *found == wanted).map(|&(_, address)| address)
    }
}
