//! Testing the class of a value, and the guards that narrow its type to what the feedback suggests.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8};
use cranelift_codegen::ir::{InstBuilder, Value};
use tscript_sim::Form;

use super::Translator;
use super::known::{Bounds, Known, Type};
use super::values::Operand;
use crate::Seen;
use crate::layout::{FORM, INT, Tag, head_of};
use crate::seen::{Classes, MAX_NATURAL, MAX_WHOLE};

pub(super) const INTEGERS: Classes = Classes(Classes::INT.0 | Classes::DIGITS.0);
const WHOLE_NUMBERS: Classes = Classes(INTEGERS.0 | Classes::FLOAT.0);

/// Returns the most useful type that covers what has been seen.
pub(super) fn type_for(seen: Seen) -> Type {
    match seen {
        _ if seen.is_natural() => Type::Whole(INTEGERS, Bounds::NATURAL),
        _ if seen.is_whole() => Type::Whole(WHOLE_NUMBERS, whole_bounds(seen)),
        _ if seen.is_number() => Type::Of(Classes::NUMBERS),
        _ if seen.classes.meets(Classes::SHARED) => Type::ANY,
        _ => Type::unshared(),
    }
}

pub(super) fn whole_bounds(seen: Seen) -> Bounds {
    if seen.has_negative() { Bounds::WHOLE } else { Bounds::up_to(MAX_WHOLE) }
}

impl Translator<'_> {
    pub(super) fn truth(&mut self, truth: bool) -> Value {
        self.code.ins().iconst(I8, i64::from(truth))
    }

    fn tag(&mut self, known: &mut Known) -> Value {
        if let (None, Some(home)) = (known.head, known.home) {
            return self.code.load_u8(home);
        }
        let head = self.head(known);
        self.code.and(head, 0xff)
    }

    /// Returns the first two bytes of a value: its tag, and the form of a number or the length of short text.
    fn tag_and_form(&mut self, known: &mut Known) -> Value {
        if let (None, Some(home)) = (known.head, known.home) {
            return self.code.load_u16(home);
        }
        let head = self.head(known);
        self.code.and(head, 0xffff)
    }

    /// Tests whether a value has one of these classes.
    pub(super) fn is_among(&mut self, known: &mut Known, classes: Classes) -> Value {
        let (wanted, unwanted) = (known.classes().and(classes), known.classes().without(classes));
        if wanted == Classes::NONE || unwanted == Classes::NONE {
            return self.truth(unwanted == Classes::NONE);
        }
        // The set of tags of each side, in which bit 0 stands for the numbers.
        let tags = |classes: Classes| classes.0 & 0xff | u16::from(classes.meets(Classes::NUMBERS));
        if tags(wanted) & tags(unwanted) == 0 {
            let tag = self.tag(known);
            return match (tags(wanted), tags(unwanted)) {
                (only, _) if only.is_power_of_two() => self.code.equals(tag, only.ilog2().into()),
                (_, only) if only.is_power_of_two() => self.code.compare(IntCC::NotEqual, tag, only.ilog2().into()),
                (several, _) => self.has_bit(several, tag),
            };
        }
        let start = self.tag_and_form(known);
        if wanted.within(Classes::NUMBERS) && wanted.0.is_power_of_two() {
            return self.code.equals(start, i64::from(wanted.0.ilog2() as u16 - Classes::FIRST_FORM) << (8 * FORM));
        }
        let (tag, form) = (self.code.and(start, 0xff), self.code.ins().ushr_imm_u(start, i64::from(8 * FORM)));
        let of_number = self.code.add(form, Classes::FIRST_FORM.into());
        let class = self.code.ins().select(tag, tag, of_number);
        self.has_bit(wanted.0, class)
    }

    fn has_bit(&mut self, bits: u16, position: Value) -> Value {
        let bits = self.code.int(bits.into());
        let shifted = self.code.ins().ushr(bits, position);
        let bit = self.code.and(shifted, 1);
        self.code.compare(IntCC::NotEqual, bit, 0)
    }

    /// Tests whether a value is unset or empty text.
    pub(super) fn is_empty(&mut self, known: &mut Known) -> Value {
        let is_unset = self.is_among(known, Classes::UNSET);
        if !known.classes().meets(Classes::SHORT) {
            return is_unset;
        }
        let start = self.tag_and_form(known);
        let has_no_bytes = self.code.equals(start, Tag::Short as i64);
        self.code.ins().bor(is_unset, has_no_bytes)
    }

    /// Guards that a value has one of these classes.
    pub(super) fn guard_classes(&mut self, known: &mut Known, classes: Classes) {
        if known.classes().within(classes) {
            return;
        }
        let is_among = self.is_among(known, classes);
        self.guard(is_among);
        // Nothing passes a guard for other classes, but the code after it must still have the parts that it expects.
        let left = Some(known.classes().and(classes)).filter(|&left| left != Classes::NONE).unwrap_or(classes);
        if known.home.is_none() {
            self.head(known);
            self.payload(known);
        }
        *known = Known { kind: Type::Of(left), int: None, ..*known };
    }

    /// Guards that a whole number or an integer result is within bounds.
    pub(super) fn guard_bounds(&mut self, known: &mut Known, bounds: Bounds) {
        let (int, own) = (self.int(known), known.bounds());
        if !own.within(bounds) {
            let is_within = self.code.is_between(int, bounds.min, bounds.max);
            self.guard(is_within);
        }
        known.kind = match known.kind {
            Type::Whole(classes, _) => Type::Whole(classes, own.limited_to(bounds)),
            _ => Known::int_result(int, own.limited_to(bounds)).kind,
        };
    }

    /// Guards that a value has a type that [`type_for`] has returned.
    pub(super) fn guard_type(&mut self, known: &mut Known, kind: Type) {
        match (kind, known.kind) {
            (Type::Whole(classes, bounds), Type::Whole(own, _)) if own.within(classes) => {
                self.guard_bounds(known, bounds)
            }
            (Type::Whole(_, bounds), Type::IntResult(_)) => self.guard_bounds(known, Bounds::up_to(bounds.max)),
            (Type::Whole(INTEGERS, _), _) => self.guard_natural(known),
            (Type::Whole(_, bounds), _) => self.guard_whole(known, bounds),
            (kind, _) => self.guard_classes(known, kind.classes()),
        }
    }

    fn guard_natural(&mut self, known: &mut Known) {
        // Without the bit that tells text from an integer, only the integer remains of such a head. Anything else in
        // the head is rotated above it.
        let head = self.head(known);
        let masked = self.code.and(head, !head_of(Form::Digits));
        let int = self.code.ins().rotl_imm_u(masked, i64::from(8 * INT));
        let is_natural = self.code.is_between(int, 0, MAX_NATURAL);
        self.guard(is_natural);
        let classes = Some(known.classes().and(INTEGERS)).filter(|&left| left != Classes::NONE).unwrap_or(INTEGERS);
        *known = Known { kind: Type::Whole(classes, Bounds::NATURAL), int: Some(int), ..*known };
    }

    fn guard_whole(&mut self, known: &mut Known, bounds: Bounds) {
        if !known.classes().meets(WHOLE_NUMBERS) || known.classes().within(Classes::NUMBERS.without(Classes::UNSIGNED))
        {
            self.guard_classes(known, WHOLE_NUMBERS);
        } else {
            // This quicker test lets an unsigned integer through, which acts as a signed one if it is within bounds.
            let start = self.tag_and_form(known);
            let others = self.code.and(start, !head_of(Form::Unsigned));
            let is_whole_form = self.code.equals(others, 0);
            self.guard(is_whole_form);
            known.kind = Type::Of(WHOLE_NUMBERS);
        }
        let float = self.float(known);
        let int = self.nearest_int(float);
        let back = self.code.ins().fcvt_from_sint(F64, int);
        // Comparing the bits also rules out -0.
        let [bits, bits_back] = [float, back].map(|float| self.code.bits_of(float));
        let is_exact = self.code.ins().icmp(IntCC::Equal, bits, bits_back);
        self.guard(is_exact);
        let is_within = self.code.is_between(int, bounds.min, bounds.max);
        self.guard(is_within);
        *known = Known { kind: Type::Whole(known.classes(), bounds), int: Some(int), ..*known };
    }

    /// Returns whether an operand is known or expected to be a whole number.
    pub(super) fn is_likely_whole(operand: &Operand) -> bool {
        matches!(operand.known.kind, Type::Whole(..)) || operand.seen.is_whole()
    }

    /// Guards that an operand is a whole number, and returns that.
    pub(super) fn whole(&mut self, operand: &mut Operand) -> Value {
        let Operand { known, seen, .. } = operand;
        match known.kind {
            Type::Whole(..) => {}
            Type::IntResult(_) => self.guard_bounds(known, Bounds::NATURAL),
            Type::Of(classes) if seen.is_natural() && classes.meets(INTEGERS) => self.guard_natural(known),
            Type::Of(_) => self.guard_whole(known, whole_bounds(*seen)),
        }
        let int = self.int(known);
        self.remember(operand);
        int
    }

    /// Guards that an operand is a whole number whose text is its plain digits, and returns that number.
    pub(super) fn plain_whole(&mut self, operand: &mut Operand) -> Value {
        let int = self.whole(operand);
        if operand.known.classes() == Classes::FLOAT && !operand.known.bounds().within(Bounds::WHOLE) {
            self.guard_bounds(&mut operand.known, whole_bounds(operand.seen));
            self.remember(operand);
        }
        int
    }
}
