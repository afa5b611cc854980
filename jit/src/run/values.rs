//! The helpers for the cases of values, tables and objects that machine code does not cover. Each calls the
//! interpreter's own definition. None of them panics, charges, or needs a frame.

use std::ptr;

use tscript_sim::convert::{Convert, result_int, variable_float, variable_int};
use tscript_sim::{Index, Names, Number, NumberRules, Object, ObjectId, Registry, Table, Value};

use super::HintedStem;

/// Unsets the values from `start` up to `end`.
pub(super) unsafe extern "C" fn unset(start: *mut Value, end: *mut Value) {
    // SAFETY: Machine code passes a range of its slots, or one entry of a table, and holds no reference to either.
    unsafe { std::slice::from_raw_parts_mut(start, end.offset_from_unsigned(start)) }.fill_with(|| Value::Unset);
}

/// Performs `*dst = convert(*src)`. The two may be the same.
pub(super) unsafe extern "C" fn convert(dst: *mut Value, src: *const Value, convert: Convert, rules: &NumberRules) {
    // SAFETY: Both point to values, and a reference to each is made only if they differ.
    unsafe {
        if ptr::eq(dst, src) { *dst = convert.apply(&*src, rules) } else { convert.store(&*src, &mut *dst, rules) }
    }
}

pub(super) extern "C" fn read_float(value: &Value, is_variable: bool, rules: &NumberRules) -> f64 {
    if is_variable { variable_float(value, rules) } else { value.to_float(rules) }
}

pub(super) extern "C" fn read_int(value: &Value, is_variable: bool, rules: &NumberRules) -> i64 {
    if is_variable { variable_int(value, rules) } else { result_int(value, rules) }
}

/// Returns the entry of a key with `count` indices. If there is none, returns an unset value, which must not be
/// written.
pub(super) extern "C" fn find_entry(
    table: &mut Table,
    stem: &HintedStem,
    count: u32,
    x: i32,
    y: i32,
    z: i32,
) -> *const Value {
    const UNSET: &Value = &Value::Unset;
    let index = match count {
        0 => Index::None,
        1 => Index::One(x),
        2 => Index::Two(x, y),
        _ => Index::Three(x, y, z),
    };
    let name = stem.name.take();
    let entry = name.as_ref().and_then(|name| table.at_mut(name, index, &stem.position));
    stem.name.set(name);
    entry.map_or(UNSET, |entry| ptr::from_mut(entry).cast_const())
}

pub(super) extern "C" fn find_object(objects: &mut Registry, id: i64) -> Option<&mut Object> {
    objects.by_number_mut(id.try_into().ok()?)
}

/// Returns the object that an id or a short name refers to. Text that starts with a digit is left to the interpreter.
pub(super) extern "C" fn find_named_object<'o>(
    objects: &'o mut Registry,
    names: &Names,
    reference: &Value,
) -> Option<&'o mut Object> {
    let id = match reference {
        Value::Short(name) if !name.first()?.is_ascii_digit() => objects.find_short(name, names)?.get(),
        _ => reference.number().filter(|number| number.is_small())?.int as u32,
    };
    objects.by_number_mut(id).filter(|_| id <= Number::SMALL)
}

pub(super) extern "C" fn member_count(objects: &Registry, set: ObjectId) -> usize {
    objects.member_count(set)
}

/// Returns the id of a set's member, or 0 if there is none at that index.
pub(super) extern "C" fn member(objects: &Registry, set: ObjectId, index: usize) -> u64 {
    objects.member(set, index).map_or(0, |id| id.get().into())
}
