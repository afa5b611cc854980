//! Loading the parts of values, and storing values in slots and tables.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{InstBuilder, Value};
use tscript_sim::Form;
use tscript_sim::number::INTEGER_SHIFT;

use super::Translator;
use super::emit::Address;
use super::known::{Bounds, Known, State, Type};
use crate::layout::{INT, PAYLOAD, Tag, VALUE_SIZE, head_of};
use crate::seen::{Classes, MAX_NATURAL, MAX_WHOLE};
use crate::{Constant, Input, Seen, SlotSet, Source};

/// A value that an instruction reads.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub(super) known: Known,
    pub(super) seen: Seen,
    /// The slot that holds the value, to which whatever guards find out applies.
    pub(super) slot: Option<u32>,
}

impl Operand {
    /// Creates an operand that is in no slot.
    pub(super) fn new(known: Known, seen: Seen) -> Operand {
        Operand { known, seen, slot: None }
    }
}

/// Where a value is stored.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    Slot(u32),
    /// An entry of a table, which holds a value of these classes.
    Entry(Address, Classes),
}

impl Translator<'_> {
    pub(super) fn operand(&mut self, Input { source, seen }: Input) -> Operand {
        match source {
            Source::Slot(slot) => Operand { known: self.state.slots[slot as usize], seen, slot: Some(slot) },
            Source::Constant(constant) => Operand::new(self.constant(constant), constant.seen),
        }
    }

    /// Keeps what has been learned about an operand for the later readers of its slot.
    pub(super) fn remember(&mut self, operand: &Operand) {
        if let Some(slot) = operand.slot {
            self.state.slots[slot as usize] = operand.known;
        }
    }

    /// Returns whether an operand is read by the engine's rules for variables.
    pub(super) fn is_variable(&self, operand: &Operand) -> bool {
        operand.slot.is_some_and(|slot| slot < self.plan.local_count)
    }

    fn constant(&mut self, Constant { words: [head, payload], number, seen }: Constant) -> Known {
        match number {
            Some(number) if seen.is_whole() => {
                let (int, float) = (number.float as i64, Some(self.code.ins().f64const(number.float)));
                Known { float, ..Known::whole(Classes::of_form(number.form), self.code.int(int), Bounds::exactly(int)) }
            }
            Some(number) if number.form == Form::Float => Known::of_float(self.code.ins().f64const(number.float)),
            // The position of a `foreach` is wide whatever its size.
            None if seen.classes == Classes::WIDE && !Bounds::exactly(payload).within(Bounds::NATURAL) => {
                Known::int_result(self.code.int(payload), Bounds::exactly(payload))
            }
            _ => {
                let [head, payload] = [head, payload].map(|word| Some(self.code.int(word)));
                Known { head, payload, ..Known::new(Type::Of(seen.classes)) }
            }
        }
    }

    fn home_of(known: &Known) -> Address {
        known.home.expect("a value with no home has the parts that it needs")
    }

    /// Returns whether the head follows from the type and the integer.
    fn can_build_head(known: &Known) -> bool {
        match known.kind {
            Type::Whole(classes, _) => [Classes::INT, Classes::DIGITS, Classes::FLOAT].contains(&classes),
            Type::IntResult(_) => known.int.is_some(),
            Type::Of(classes) => classes == Classes::FLOAT,
        }
    }

    pub(super) fn head(&mut self, known: &mut Known) -> Value {
        let head = match (known.head, known.kind) {
            (Some(head), _) => head,
            _ if known.classes() == Classes::FLOAT => self.code.int(head_of(Form::Float)),
            _ if !Self::can_build_head(known) => self.code.load(Self::home_of(known)),
            (_, Type::IntResult(_)) => {
                let int = self.int(known);
                let (is_wide, small) = (self.is_wide(int), self.head_of_int(int, Form::Int));
                self.code.select_ints(is_wide, Tag::Wide as i64, small)
            }
            (_, kind) => {
                let form = if kind.classes() == Classes::INT { Form::Int } else { Form::Digits };
                match known.bounds().constant() {
                    Some(int) => self.code.int(int << (8 * INT) | head_of(form)),
                    None => {
                        let int = self.int(known);
                        self.head_of_int(int, form)
                    }
                }
            }
        };
        *known.head.insert(head)
    }

    pub(super) fn head_of_int(&mut self, int: Value, form: Form) -> Value {
        let shifted = self.code.ins().ishl_imm_u(int, i64::from(8 * INT));
        self.code.add(shifted, head_of(form))
    }

    pub(super) fn is_wide(&mut self, int: Value) -> Value {
        self.code.compare(IntCC::UnsignedGreaterThan, int, MAX_NATURAL)
    }

    pub(super) fn payload(&mut self, known: &mut Known) -> Value {
        let payload = match (known.payload, known.home, known.kind) {
            (Some(payload), ..) => payload,
            (_, Some(home), _) if known.float.is_none() => self.code.load(home.plus(PAYLOAD)),
            (.., Type::IntResult(_)) => {
                let int = self.int(known);
                let (is_wide, float) = (self.is_wide(int), self.code.ins().fcvt_from_sint(F64, int));
                let bits = self.code.bits_of(float);
                self.code.ins().select(is_wide, int, bits)
            }
            _ => {
                let float = self.float(known);
                self.code.bits_of(float)
            }
        };
        *known.payload.insert(payload)
    }

    /// Returns the float of a number.
    pub(super) fn float(&mut self, known: &mut Known) -> Value {
        let float = match *known {
            Known { float: Some(float), .. } => float,
            Known { int: Some(int), kind: Type::Whole(..), .. } => self.code.ins().fcvt_from_sint(F64, int),
            Known { payload: Some(bits), .. } => self.code.float_with_bits(bits),
            _ => self.code.load_float(Self::home_of(known).plus(PAYLOAD)),
        };
        *known.float.insert(float)
    }

    /// Returns the integer of a whole number or an integer result, or the `int` field of another number.
    pub(super) fn int(&mut self, known: &mut Known) -> Value {
        let int = match *known {
            Known { int: Some(int), .. } => int,
            Known { kind: Type::Whole(classes, _), .. } if classes.meets(Classes::FLOAT) => {
                let float = self.float(known);
                self.nearest_int(float)
            }
            Known { head: Some(head), .. } => self.code.ins().sshr_imm_u(head, i64::from(8 * INT)),
            _ => self.code.load_i32(Self::home_of(known).plus(INT)),
        };
        *known.int.insert(int)
    }

    /// Rounds a float as [`exact_int`](tscript_sim::number::exact_int) does. A huge float gives a huge integer.
    pub(super) fn nearest_int(&mut self, float: Value) -> Value {
        let shift = self.code.ins().f64const(INTEGER_SHIFT);
        let sum = self.code.ins().fadd(float, shift);
        let bits = self.code.bits_of(sum);
        self.code.add(bits, (INTEGER_SHIFT.to_bits() as i64).wrapping_neg())
    }

    /// Loads the parts of a value that could not be built again, so that its home may change.
    fn detach(&mut self, mut known: Known) -> Known {
        if !Self::can_build_head(&known) {
            self.head(&mut known);
        }
        match known.kind {
            Type::Whole(..) | Type::IntResult(_) => self.int(&mut known),
            Type::Of(classes) if classes.within(Classes::NUMBERS) => self.float(&mut known),
            Type::Of(_) => self.payload(&mut known),
        };
        Known { home: None, ..known }
    }

    /// Chooses the form in which a whole float is stored. From 0 on that is an integer, which is faster to read.
    fn settle_form(&mut self, mut known: Known) -> Known {
        let Type::Whole(Classes::FLOAT, bounds) = known.kind else { return known };
        if !bounds.within(Bounds::WHOLE) {
            return Known::of_float(self.float(&mut known));
        }
        if bounds.within(Bounds::up_to(MAX_WHOLE)) {
            return Known { kind: Type::Whole(Classes::INT, bounds), head: None, ..known };
        }
        let int = self.int(&mut known);
        let (is_negative, head) = (self.code.compare(IntCC::SignedLessThan, int, 0), self.head_of_int(int, Form::Int));
        let head = Some(self.code.select_ints(is_negative, head_of(Form::Float), head));
        Known { kind: Type::Whole(Classes::INT | Classes::FLOAT, bounds), head, ..known }
    }

    /// Writes the two words of a value over those of one that owns nothing. Returns the value in its new home.
    fn write_words(&mut self, address: Address, known: Known) -> Known {
        let mut known = self.settle_form(known);
        let head = self.head(&mut known);
        let is_float = known.payload.is_none() && known.classes().within(Classes::NUMBERS);
        let payload = if is_float { self.float(&mut known) } else { self.payload(&mut known) };
        self.code.store(address, head);
        self.code.store(address.plus(PAYLOAD), payload);
        Known { home: Some(address), ..known }
    }

    /// Returns the address of a value, which is copied to the scratch space if it has no home.
    pub(super) fn address_of(&mut self, known: Known) -> Value {
        let home = known.home.or_else(|| self.write_words(self.scratch(), known).home);
        self.code.pointer(home.unwrap_or(self.scratch()))
    }

    /// Unsets the value at an address if it is shared text.
    pub(super) fn release(&mut self, address: Address, classes: Classes) {
        if classes.meets(Classes::SHARED) {
            let (tag, helper) = (self.code.load_u8(address), self.helpers.unset);
            let is_shared = self.code.equals(tag, Tag::Shared as i64);
            self.code.rarely(is_shared, |code| {
                let range = [code.pointer(address), code.pointer(address.plus(VALUE_SIZE))];
                code.call_for_effect(helper, &range);
            });
        }
    }

    /// Counts one more reference to a value if it is shared text.
    fn retain(&mut self, known: &mut Known) {
        if known.classes().meets(Classes::SHARED) {
            // Any other value counts in the scratch space, which takes no branch.
            let (is_shared, text) = (self.is_among(known, Classes::SHARED), self.payload(known));
            let scratch = self.code.pointer(self.scratch());
            let count = Address(self.code.ins().select(is_shared, text, scratch), 0);
            let old = self.code.load(count);
            let new = self.code.add(old, 1);
            self.code.store(count, new);
        }
    }

    /// Returns the address of a destination, and the classes of the value that is in memory there.
    pub(super) fn locate(&self, destination: Destination) -> (Address, Classes) {
        match destination {
            Destination::Entry(address, classes) => (address, classes),
            Destination::Slot(slot) => {
                let old = &self.state.slots[slot as usize];
                (self.slot_address(slot), if old.home.is_some() { old.classes() } else { Type::unshared().classes() })
            }
        }
    }

    /// Stores a copy of a value. No guard of the instruction may follow.
    pub(super) fn store(&mut self, destination: Destination, known: Known) {
        let (mut known, (address, old)) = (self.detach(known), self.locate(destination));
        self.retain(&mut known);
        self.release(address, old);
        let is_temporary = matches!(destination, Destination::Slot(slot) if slot >= self.plan.local_count);
        if !is_temporary || known.classes().meets(Classes::SHARED) {
            known = self.write_words(address, known);
        }
        if let Destination::Slot(slot) = destination {
            self.state.slots[slot as usize] = known;
        }
    }

    /// Writes those of these slots to memory that are only in registers.
    pub(super) fn flush(&mut self, slots: SlotSet) {
        for slot in slots.iter() {
            if let known @ Known { home: None, .. } = self.state.slots[slot as usize] {
                self.state.slots[slot as usize] = self.write_words(self.slot_address(slot), known);
            }
        }
    }

    /// Gives every slot of a state a home and a type that needs no register. The live slots must have been flushed.
    pub(super) fn forget_dead_temporaries(&self, state: &mut State) {
        for (slot, known) in (0..).zip(&mut state.slots).filter(|(_, known)| known.home.is_none()) {
            *known = Known::at(self.slot_address(slot), Type::unshared());
        }
    }
}
