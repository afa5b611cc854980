//! Variables, fields and objects. Machine code finds an entry that exists, and leaves adding and removing one to the
//! interpreter.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use tscript_sim::Table;
use tscript_sim::convert::Convert;
use tscript_sim::layout::{self, Map};
use tscript_sim::operators::Arithmetic;

use super::Translator;
use super::emit::{Address, Jump};
use super::guards::type_for;
use super::known::{Found, Known, TableKey, Type};
use super::values::{Destination, Operand};
use crate::layout::Tag;
use crate::run::{Activation, HintedStem, Registers};
use crate::seen::Classes;
use crate::{Access, Input, Lookup, Owner, PinnedName, Receiver, Seen, Stem};

const SET: Classes = Classes(Classes::ALL.0 & !Classes::UNSET.0);

/// The stem of a key, and the position in a table at which it is expected.
#[derive(Clone, Copy)]
enum StemAt {
    Fixed(PinnedName, u32),
    /// Both are in the [`HintedStem`] at this address.
    Keyed(Address),
}

impl Translator<'_> {
    pub(super) fn get(&mut self, pc: u32, access: &Access, convert: Convert, dst: u32) {
        let entry = self.entry(pc, access);
        self.write(Destination::Slot(dst), Operand::new(entry, access.seen), convert);
    }

    pub(super) fn set(&mut self, pc: u32, access: &Access, src: Input, convert: Convert) {
        let (mut entry, mut operand) = (self.entry(pc, access), self.operand(src));
        let expected = if access.seen.is_number() { Classes::NUMBERS } else { type_for(access.seen).classes() };
        let destination = self.writable(&mut entry, expected.and(SET));
        // Assigning empty text removes a field.
        if let Owner::Object(..) = access.owner {
            if operand.seen.is_natural() {
                self.whole(&mut operand);
            } else if operand.seen.is_number() {
                self.guard_classes(&mut operand.known, Classes::NUMBERS);
            } else if operand.known.classes().meets(Classes::UNSET | Classes::SHORT) {
                let is_empty = self.is_empty(&mut operand.known);
                let is_not_empty = self.code.equals(is_empty, 0);
                self.guard(is_not_empty);
            }
        }
        self.write(destination, operand, convert);
    }

    pub(super) fn update(
        &mut self,
        pc: u32,
        access: &Access,
        change: (Arithmetic, Input),
        converts: [Convert; 2],
        result: Seen,
    ) {
        let ((operator, amount), [read, convert]) = (change, converts);
        let mut old = Operand::new(self.entry(pc, access), access.seen);
        if access.seen.is_natural() {
            self.whole(&mut old);
        }
        let destination = self.writable(&mut old.known, Classes::NUMBERS);
        let number = self.convert(&mut old, read).unwrap_or_else(|| {
            // A number gives a number here, so the scratch space comes to own nothing.
            let (scratch, unset) = (self.scratch(), self.code.int(Tag::Unset as i64));
            self.code.store(scratch, unset);
            self.convert_by_helper(Destination::Entry(scratch, Classes::UNSET), old.known, read);
            let float = self.read_float(&mut Operand::new(Known::at(scratch, Type::ANY), Seen::SMALL));
            Known::of_float(float)
        });
        let operands = [Operand::new(number, access.seen), self.operand(amount)];
        let new = self.arithmetic(operator, operands, result);
        self.write_result(destination, new, convert, result);
    }

    /// Guards that an entry exists and has one of these classes, which must not include `UNSET`.
    fn writable(&mut self, entry: &mut Known, classes: Classes) -> Destination {
        self.guard_classes(entry, classes);
        Destination::Entry(entry.home.expect("an entry is in memory"), entry.classes())
    }

    fn vec_pointer(&mut self, vec: Address) -> Value {
        self.code.load(vec.plus(self.layout.vec_pointer))
    }

    fn vec_length(&mut self, vec: Address) -> Value {
        self.code.load(vec.plus(self.layout.vec_length))
    }

    /// Returns the address of an element of a `Vec` that is known to have it.
    pub(super) fn vec_element(&mut self, vec: Address, index: Value, size: usize) -> Address {
        let elements = self.vec_pointer(vec);
        self.code.element(elements, index, size)
    }

    /// Returns what `find` finds, and calls it only if no earlier instruction has found the same.
    fn find_once(&mut self, key: Found, find: impl FnOnce(&mut Self) -> Address) -> Address {
        self.state.address_of(key).unwrap_or_else(|| {
            let address = find(self);
            self.state.found.push((key, address));
            address
        })
    }

    /// Guards that a reference is to an object, and returns the object.
    pub(super) fn object(&mut self, receiver: Receiver) -> Value {
        match receiver {
            Receiver::Named(name) => {
                let find = |this: &mut Self| {
                    let cell = this.code.int(name.object as i64);
                    let id = this.code.load_u32(Address(cell, 0));
                    Address(this.object_with_id(id), 0)
                };
                self.find_once(Found::Object(name.word), find).0
            }
            Receiver::Value(input) => {
                let mut operand = self.operand(input);
                if let Some(object) = operand.known.object {
                    return object;
                }
                let object = if Self::is_likely_whole(&operand) {
                    let id = self.plain_whole(&mut operand);
                    self.object_with_id(id)
                } else {
                    let [objects, names] = [offset_of!(Registers, objects), offset_of!(Registers, names)]
                        .map(|offset| self.code.load(self.register(offset)));
                    let reference = self.address_of(operand.known);
                    let object = self.code.call(self.helpers.find_named_object, &[objects, names, reference], I64);
                    self.guard(object);
                    object
                };
                operand.known.object = Some(object);
                self.remember(&operand);
                object
            }
        }
    }

    fn object_with_id(&mut self, id: Value) -> Value {
        let registry = self.code.load(self.register(offset_of!(Registers, objects)));
        if !self.plan.has_displaced_objects {
            return self.object_in_first_bucket(registry, id);
        }
        let object = self.with_fallback(
            |this| this.object_in_first_bucket(registry, id),
            |this| this.code.call(this.helpers.find_object, &[registry, id], I64),
        );
        self.guard(object);
        object
    }

    /// Returns the result of `probe`, or that of `search` if one of the guards in `probe` fails.
    fn with_fallback(
        &mut self,
        probe: impl FnOnce(&mut Self) -> Value,
        search: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (found, known_before) = (self.code.new_block(), self.state.found.len());
        let finish = |this: &mut Self, result| this.code.jump(Jump(found, vec![result]));
        self.guarded_by(
            |this| {
                let result = probe(this);
                finish(this, result)
            },
            |this| {
                let result = search(this);
                finish(this, result)
            },
        );
        self.state.found.truncate(known_before);
        self.code.continue_in(found);
        self.code.add_parameter(found, I64)
    }

    /// A negative number has more than 32 bits here, so it matches no id.
    fn object_in_first_bucket(&mut self, registry: Value, id: Value) -> Value {
        let buckets = Address::of(registry, layout::OBJECT_BUCKETS);
        let length = self.vec_length(buckets);
        let mask = self.code.add(length, -1);
        let index = self.code.ins().band(id, mask);
        let bucket = self.vec_element(buckets, index, size_of::<usize>());
        let object = self.code.load(bucket);
        self.guard(object);
        let own_id = self.code.load_u32(Address::of(object, layout::OBJECT_ID));
        let is_same = self.code.ins().icmp(IntCC::Equal, own_id, id);
        self.guard(is_same);
        object
    }

    fn table_key(&mut self, owner: &Owner) -> TableKey {
        let &Owner::Object(receiver, class) = owner else {
            return if let Owner::Globals = owner { TableKey::Globals } else { TableKey::Locals };
        };
        let object = self.object(receiver);
        if let Some(class) = class {
            let own_class = self.code.load_u16(Address::of(object, layout::OBJECT_CLASS));
            let is_same = self.code.equals(own_class, class.0.into());
            self.guard(is_same);
        }
        TableKey::Fields(object)
    }

    fn table(&mut self, key: TableKey) -> Address {
        match key {
            TableKey::Fields(object) => Address::of(object, layout::OBJECT_FIELDS),
            TableKey::Globals => Address(self.code.load(self.register(offset_of!(Registers, globals))), 0),
            TableKey::Locals => {
                let tables = self.code.load(self.register(offset_of!(Registers, tables)));
                let index = self.code.load_u32(Address::of(self.activation, offset_of!(Activation, table)));
                self.vec_element(Address(tables, 0), index, size_of::<Table>())
            }
        }
    }

    /// Returns the value of a place. If there is none, a guard fails or the value is unset.
    fn entry(&mut self, pc: u32, access: &Access) -> Known {
        let table = self.table_key(&access.owner);
        let index = |&input: &Input| {
            let mut operand = self.operand(input);
            self.plain_whole(&mut operand)
        };
        let mut indices: Vec<_> = access.indices.iter().map(index).collect();
        let stem = match (&access.stem, access.lookup) {
            (&Stem::Fixed(name), Lookup::At(position)) => {
                let address = self.probe(table, StemAt::Fixed(name, position), &indices);
                return Known::at(address, if indices.is_empty() { Type::Of(SET) } else { Type::ANY });
            }
            (&Stem::Fixed(name), Lookup::Search(position)) => StemAt::Fixed(name, position),
            (Stem::Keyed(texts, ends_in_number), _) => {
                let stem = self.keyed_stem(pc, texts);
                if *ends_in_number {
                    indices.insert(0, self.code.load_i32(stem.plus(offset_of!(HintedStem, number) as i32)));
                }
                StemAt::Keyed(stem)
            }
        };
        let probe = |this: &mut Self| {
            let address = this.probe(table, stem, &indices);
            this.code.pointer(address)
        };
        let address = self.with_fallback(probe, |this| {
            let table = this.table(table);
            let stem = match stem {
                StemAt::Fixed(name, _) => this.code.int(name.address as i64),
                StemAt::Keyed(address) => this.code.pointer(address),
            };
            let mut arguments = vec![this.code.pointer(table), stem, this.code.int(indices.len() as i64)];
            arguments.extend(indices.iter().copied().chain([arguments[2]; 3]).take(3));
            this.code.call(this.helpers.find_entry, &arguments, I64)
        });
        Known::at(Address(address, 0), Type::ANY)
    }

    /// Guards that a stem is where it is expected, and that an element is in the dense part of its array.
    fn probe(&mut self, key: TableKey, stem: StemAt, indices: &[Value]) -> Address {
        let levels = indices.len().checked_sub(1).map_or(&[][..], |count| layout::LEVELS[count]);
        let find = |this: &mut Self| {
            let table = this.table(key);
            if levels.is_empty() {
                return this.item(table, layout::PLAIN, stem);
            }
            let arrays = this.code.load(table.plus(layout::TABLE_ARRAYS as i32));
            this.guard(arrays);
            this.item(Address(arrays, 0), layout::ARRAYS, stem)
        };
        let mut address = match stem {
            StemAt::Fixed(name, _) if levels.is_empty() => self.find_once(Found::Entry(key, name.word), find),
            StemAt::Fixed(name, _) => self.find_once(Found::Array(key, name.word), find),
            StemAt::Keyed(_) => find(self),
        };
        for (level, &index) in levels.iter().zip(indices) {
            address = self.checked_element(address.plus(level.elements as i32), index, level.element_size);
        }
        address
    }

    /// Guards that a `Vec` has an element at an index, and returns its address.
    fn checked_element(&mut self, vec: Address, index: Value, size: usize) -> Address {
        let length = self.vec_length(vec);
        let is_within = self.code.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.guard(is_within);
        self.vec_element(vec, index, size)
    }

    /// Guards that a map has a stem where it is expected, and returns the address of its item.
    fn item(&mut self, owner: Address, map: Map, stem: StemAt) -> Address {
        let entries = owner.plus(map.entries as i32);
        let (entry, name) = match stem {
            StemAt::Fixed(name, position) => {
                let length = self.vec_length(entries);
                let is_within = self.code.compare(IntCC::UnsignedGreaterThan, length, position.into());
                self.guard(is_within);
                let (start, offset) = (self.vec_pointer(entries), i64::from(position) * map.entry_size as i64);
                let entry = match i16::try_from(offset) {
                    Ok(near) => Address(start, near.into()),
                    Err(_) => Address(self.code.add(start, offset), 0),
                };
                (entry, self.code.int(name.word as i64))
            }
            StemAt::Keyed(stem) => {
                let position = self.code.load_u32(stem.plus(offset_of!(HintedStem, position) as i32));
                let entry = self.checked_element(entries, position, map.entry_size);
                (entry, self.code.load(stem.plus(offset_of!(HintedStem, name) as i32)))
            }
        };
        let own_name = self.code.load(entry.plus(map.name as i32));
        let is_same = self.code.ins().icmp(IntCC::Equal, own_name, name);
        self.guard(is_same);
        entry.plus(map.item as i32)
    }
}
