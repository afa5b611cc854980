//! Where machine code finds the parts of a [`Value`], a `Vec` and an `Rc`.
//!
//! `Value` is `repr(u8)`, which fixes its layout. Rust promises nothing of the other two, so [`Layout::probe`] looks at
//! samples, and no machine code is made if they are not as expected.

use std::rc::Rc;

use tscript_sim::{Form, Name, Number, Value};

/// The first byte of a [`Value`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tag {
    Number,
    Unset,
    Short,
    Wide,
    Vector,
    Shared,
}

impl Tag {
    pub(crate) fn of(value: &Value) -> Tag {
        match value {
            Value::Number { .. } => Tag::Number,
            Value::Unset => Tag::Unset,
            Value::Short(_) => Tag::Short,
            Value::Wide(_) => Tag::Wide,
            Value::Vector(_) => Tag::Vector,
            Value::Shared(_) => Tag::Shared,
        }
    }
}

// Machine code treats a value as two words. The *head* has the tag, and for a number its form, its exponent and its
// integer. The *payload* has a float, a wide integer or a pointer. Text and vectors fill both.
pub(crate) const VALUE_SIZE: i32 = size_of::<Value>() as i32;
/// The offset of a number's form, and of the length of short text.
pub(crate) const FORM: i32 = 1;
pub(crate) const INT: i32 = 4;
pub(crate) const PAYLOAD: i32 = 8;

/// Returns the head of a number of this form, whose other fields are 0.
pub(crate) const fn head_of(form: Form) -> i64 {
    (form as i64) << (8 * FORM)
}

/// Returns the head and the payload of a value, with zeros for padding.
pub(crate) fn words_of(value: &Value) -> [i64; 2] {
    let bits = match *value {
        Value::Number { form, exponent, int, float } => {
            let head = head_of(form) as u64 | u64::from(exponent as u16) << 16 | u64::from(int as u32) << (8 * INT);
            u128::from(head) | u128::from(float.to_bits()) << 64
        }
        Value::Unset => 0,
        Value::Short(text) => {
            text.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)) << 16 | (text.len() as u128) << 8
        }
        Value::Wide(int) => u128::from(int as u64) << 64,
        Value::Vector(vector) => vector.iter().rev().fold(0, |bits, part| (bits | u128::from(part.to_bits())) << 32),
        Value::Shared(ref text) => (pointer_in(text) as u128) << 64,
    };
    [bits as i64 | Tag::of(value) as i64, (bits >> 64) as i64]
}

/// Returns the word that an `Rc` consists of.
fn pointer_in<T>(counted: &Rc<T>) -> usize {
    // SAFETY: An `Rc` of a sized type is one pointer, so it has no padding.
    unsafe { std::mem::transmute_copy::<Rc<T>, *const u8>(counted) }.expose_provenance()
}

/// Returns the word that a name consists of, by which tables compare it.
pub(crate) fn word_of(name: &Name) -> usize {
    const _: () = assert!(size_of::<Name>() == size_of::<usize>());
    // SAFETY: A name is an `Rc` of a sized type, and nothing else.
    unsafe { std::mem::transmute_copy::<Name, *const u8>(name) }.addr()
}

/// The offsets in a `Vec`. The strong count of an `Rc` is the first word at its pointer.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) vec_pointer: i32,
    pub(crate) vec_length: i32,
}

impl Layout {
    /// Returns the layout, unless machine code cannot work with it.
    pub(crate) fn probe() -> Option<Layout> {
        let layout = Layout::of_vec::<Value>()?;
        let agrees = |other: Option<Layout>| {
            other.is_some_and(|other| (other.vec_pointer, other.vec_length) == (layout.vec_pointer, layout.vec_length))
        };
        let vectors_agree = agrees(Layout::of_vec::<u64>()) && agrees(Layout::of_vec::<[Option<Box<u8>>; 5]>());
        (vectors_agree && counts_come_first() && numbers_are_as_expected()).then_some(layout)
    }

    fn of_vec<T: Default>() -> Option<Layout> {
        const _: () = assert!(size_of::<Vec<u8>>() == size_of::<[usize; 3]>());
        let mut sample = Vec::with_capacity(4);
        sample.push(T::default());
        // SAFETY: A `Vec` is a pointer, a length and a capacity in some order, so it has no padding.
        let words = unsafe { std::mem::transmute_copy::<Vec<T>, [*const u8; 3]>(&sample) };
        let offset = |word: usize| Some(8 * words.iter().position(|own| own.addr() == word)? as i32);
        Some(Layout { vec_pointer: offset(sample.as_ptr().addr())?, vec_length: offset(sample.len())? })
    }
}

fn counts_come_first() -> bool {
    let counted = Rc::new(0_u64);
    let _others = [counted.clone(), counted.clone()];
    let start = pointer_in(&counted);
    // SAFETY: The two words before the contents of an `Rc` are its counts, and `start` has been found to be there.
    start + 16 == Rc::as_ptr(&counted).addr() && unsafe { *std::ptr::with_exposed_provenance::<usize>(start) } == 3
}

fn numbers_are_as_expected() -> bool {
    let value = Value::from(Number { form: Form::Decimal6, exponent: -2, int: -150, float: -1.5 });
    // SAFETY: A number fills all 16 bytes of a value.
    words_of(&value) == unsafe { std::mem::transmute_copy::<Value, [i64; 2]>(&value) }
}
