//! The conversions that instructions apply to values.
//!
//! [`Convert`] defines what each conversion does. This module asks it, by applying a conversion to samples of a type,
//! and emits only what the answers show: nothing, a change of form, or a rounding to 32 bits. Every other case calls
//! `Convert` at run time.

use cranelift_codegen::ir::InstBuilder;
use tscript_sim::convert::Convert;
use tscript_sim::{Form, Number, Value};

use super::Translator;
use super::guards::{type_for, whole_bounds};
use super::known::{Bounds, Known, Type};
use super::values::{Destination, Operand};
use crate::layout::{Tag, words_of};
use crate::seen::Classes;
use crate::{Input, Seen};

/// A float that 32 bits cannot hold, and that is not whole.
const FRACTION: f64 = 0.1;
/// A wide integer whose low half is negative, and is not held exactly by a 32-bit float.
const WIDE: i64 = 0x1_9234_5679;

/// Returns a value of each class, on which any conversion that can change that class has an effect.
fn samples() -> impl Iterator<Item = Value> {
    let of_form = |form, exponent, int, float| Value::from(Number { form, exponent, int, float });
    let text = ["short", "text that is too long to be short"].map(Value::from);
    let numbers = [
        Value::from_int(-1),
        Number::digits(-1).into(),
        Value::from_float(FRACTION),
        of_form(Form::Unsigned, 0, -1, 4_294_967_296.0),
        Number::digits(i32::MAX).into(),
        of_form(Form::Decimal6, -1, 15, 1.5),
        of_form(Form::Decimal9, -1, 15, 1.5),
    ];
    [Value::Unset, Value::Wide(WIDE), Value::Vector([1.5; 3])].into_iter().chain(text).chain(numbers)
}

impl Translator<'_> {
    fn apply(&self, convert: Convert, value: &Value) -> Value {
        convert.apply(value, self.plan.rules)
    }

    /// Returns the classes whose values a conversion leaves as they are.
    fn kept_classes(&self, convert: Convert) -> Classes {
        let kept = samples().filter(|sample| words_of(&self.apply(convert, sample)) == words_of(sample));
        kept.fold(Classes::NONE, |classes, sample| classes | Classes::of(&sample))
    }

    /// Performs `destination = convert(src)`.
    pub(super) fn copy(&mut self, src: Input, convert: Convert, destination: Destination) {
        let operand = self.operand(src);
        self.write(destination, operand, convert);
    }

    /// Stores the result of an operator. `seen` describes the results after their conversion.
    pub(super) fn write_result(&mut self, destination: Destination, mut known: Known, convert: Convert, seen: Seen) {
        let stays_in_register = matches!(destination, Destination::Slot(slot) if slot >= self.plan.local_count);
        let is_plain_whole = seen.is_whole() && !seen.has_large();
        match known.kind {
            Type::IntResult(_) if seen.is_natural() => self.guard_bounds(&mut known, Bounds::NATURAL),
            Type::Whole(Classes::FLOAT, _) if stays_in_register && convert == Convert::Keep => {}
            Type::Whole(Classes::FLOAT, _) if is_plain_whole => self.guard_bounds(&mut known, whole_bounds(seen)),
            _ => {}
        }
        // A float becomes text without a call if it is whole.
        let is_worth_a_guard = known.kind == Type::FLOAT && convert == Convert::Text && is_plain_whole;
        self.write(destination, Operand::new(known, if is_worth_a_guard { seen } else { Seen::ANYTHING }), convert);
    }

    /// Performs `destination = convert(operand)`. No guard of the instruction may follow.
    pub(super) fn write(&mut self, destination: Destination, mut operand: Operand, convert: Convert) {
        if let Some(known) = self.convert(&mut operand, convert) {
            return self.store(destination, known);
        }
        // Copying a variable that does not exist has rules of its own.
        if convert == Convert::Existing {
            self.guard_classes(&mut operand.known, Classes::ALL.without(Classes::UNSET));
        }
        self.convert_by_helper(destination, operand.known, convert);
    }

    pub(super) fn convert_by_helper(&mut self, destination: Destination, known: Known, convert: Convert) {
        let (address, rules) = (self.locate(destination).0, self.rules());
        let arguments = [self.code.pointer(address), self.address_of(known), self.code.int(convert as i64), rules];
        self.code.call_for_effect(self.helpers.convert, &arguments);
        if let Destination::Slot(slot) = destination {
            let classes = match convert {
                _ if convert.keeps_text() || matches!(convert, Convert::Spell | Convert::Low32) => Classes::ALL,
                _ => Classes::NUMBERS | Classes::WIDE,
            };
            self.state.slots[slot as usize] = Known::at(address, Type::Of(classes));
        }
    }

    /// Returns the address of the engine's rules.
    pub(super) fn rules(&mut self) -> cranelift_codegen::ir::Value {
        self.code.int(std::ptr::from_ref(self.plan.rules).expose_provenance() as i64)
    }

    /// Converts a value with guards and no other effect. Returns `None` if that needs the helper.
    pub(super) fn convert(&mut self, operand: &mut Operand, convert: Convert) -> Option<Known> {
        let (kept, seen) = (self.kept_classes(convert), operand.seen);
        let is_unknown = matches!(operand.known.kind, Type::Of(_));
        // A copy needs no more than the test for an integer, which is as quick as any other.
        if is_unknown && (seen.is_natural() || seen.is_whole() && !seen.classes.within(kept)) {
            self.whole(operand);
        }
        match operand.known.kind {
            Type::Whole(Classes::FLOAT, bounds) if !bounds.within(Bounds::WHOLE) && !kept.meets(Classes::FLOAT) => {
                let float = Known::of_float(self.float(&mut operand.known));
                self.convert(&mut Operand::new(float, Seen::ANYTHING), convert)
            }
            kind if kind.classes().within(kept) => Some(operand.known),
            Type::Whole(classes, bounds) => self.convert_whole(operand.known, classes, bounds, convert),
            _ if matches!(convert, Convert::VariableInt | Convert::Int) => {
                let (int, bounds) = self.read_int_as(operand, convert == Convert::VariableInt);
                Some(Known::int_result(int, bounds))
            }
            Type::IntResult(_) => self.convert_int_result(operand.known, convert),
            Type::Of(own) => {
                let likely = Some(own.and(seen.classes)).filter(|&likely| likely != Classes::NONE).unwrap_or(own);
                let narrowed = Value::from_float((FRACTION as f32).into());
                if likely == Classes::FLOAT
                    && words_of(&self.apply(convert, &Value::from_float(FRACTION))) == words_of(&narrowed)
                {
                    self.guard_classes(&mut operand.known, Classes::FLOAT);
                    let float = self.float(&mut operand.known);
                    return Some(Known::of_float(self.code.as_single(float, |_, single| single)));
                }
                let empties = convert != Convert::Existing && self.apply(convert, &Value::Unset).is_empty();
                let allowed = if empties && likely.meets(Classes::UNSET) { kept | Classes::UNSET } else { kept };
                likely.within(allowed).then(|| self.copy_classes(operand, allowed))
            }
        }
    }

    /// Guards that a value has one of these classes, and returns it unchanged, except that an unset one becomes empty.
    fn copy_classes(&mut self, operand: &mut Operand, allowed: Classes) -> Known {
        let expected = if operand.seen.is_number() { Classes::NUMBERS } else { type_for(operand.seen).classes() };
        let allowed = Some(allowed.and(expected)).filter(|&both| both != Classes::NONE).unwrap_or(allowed);
        self.guard_classes(&mut operand.known, allowed);
        self.remember(operand);
        let known = &mut operand.known;
        if !known.classes().meets(Classes::UNSET) {
            return *known;
        }
        let (head, payload, is_unset) = (self.head(known), self.payload(known), self.is_among(known, Classes::UNSET));
        let head = Some(self.code.select_ints(is_unset, Tag::Short as i64, head));
        let payload = Some(self.code.select_ints(is_unset, 0, payload));
        Known { head, payload, ..Known::new(Type::Of(known.classes().without(Classes::UNSET) | Classes::SHORT)) }
    }

    /// Converts a whole number, if the conversion changes only its form at both ends of its range.
    fn convert_whole(&mut self, mut known: Known, classes: Classes, bounds: Bounds, convert: Convert) -> Option<Known> {
        let mut samples = Vec::new();
        for form in
            [Form::Int, Form::Digits, Form::Float].into_iter().filter(|&form| classes.meets(Classes::of_form(form)))
        {
            let bounds = if form == Form::Float { bounds.limited_to(Bounds::WHOLE) } else { bounds };
            samples.extend([bounds.min, bounds.max].map(|int| (int, whole_number(form, int))));
        }
        let gives = |expected: &dyn Fn(i64, &Value) -> Value| {
            samples
                .iter()
                .all(|(int, sample)| words_of(&self.apply(convert, sample)) == words_of(&expected(*int, sample)))
        };
        if gives(&|_, sample| sample.clone()) {
            return Some(known);
        }
        let form =
            [Form::Digits, Form::Int, Form::Float].into_iter().find(|&form| gives(&|int, _| whole_number(form, int)));
        if let Some(form) = form {
            let converted = Known::whole(Classes::of_form(form), self.int(&mut known), bounds);
            return Some(Known { float: known.float, object: known.object, ..converted });
        }
        gives(&|int, _| Value::from_int_result(int, self.plan.rules)).then(|| {
            let int = self.int(&mut known);
            let (int, bounds) = self.truncate(int, bounds);
            Known::int_result(int, bounds)
        })
    }

    /// Converts an integer result, if the conversion keeps the low half of a wide one and rounds that for its float.
    fn convert_int_result(&mut self, mut known: Known, convert: Convert) -> Option<Known> {
        let number = self.apply(convert, &Value::Wide(WIDE)).number().filter(|number| number.int == WIDE as i32)?;
        let is_signed = [true, false].into_iter().find(|&is_signed| {
            number.float == f64::from(if is_signed { WIDE as i32 as f32 } else { WIDE as u32 as f32 })
        })?;
        if !matches!(number.form, Form::Int | Form::Unsigned) || !self.kept_classes(convert).meets(Classes::INT) {
            return None;
        }
        let int = self.int(&mut known);
        let (low, mut head) = (self.code.low_half(int, is_signed), self.head_of_int(int, Form::Int));
        if number.form != Form::Int {
            let (is_wide, of_wide) = (self.is_wide(int), self.head_of_int(int, number.form));
            head = self.code.ins().select(is_wide, of_wide, head);
        }
        let (float, int) = (Some(self.code.single_of_int(low)), Some(self.code.low_half(int, true)));
        let kind = Type::Of(Classes::INT | Classes::of_form(number.form));
        Some(Known { head: Some(head), float, int, ..Known::new(kind) })
    }
}

fn whole_number(form: Form, int: i64) -> Value {
    let float = int as f64;
    if form == Form::Float { Value::from_float(float) } else { Number { form, ..Number::int(int as i32) }.into() }
}
