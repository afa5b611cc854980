//! Reading and writing slots in specialised handlers. Everything here is inlined and makes no call, not even to panic.

use std::rc::Rc;

pub(super) use tscript_sim::unlikely;
use tscript_sim::{Number, NumberRules, Precision, Value};

use super::Handler;
use crate::bytecode::{Convert, Operand, Slot, quick_result_int, quick_variable_int};
use crate::vm::overwrite;

/// Which of an instruction's two operands is a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Constant {
    Neither,
    Left,
    Right,
}

impl Constant {
    /// Returns `None` if both are constants, since a handler has room for only one.
    pub(super) fn among(left: &Operand, right: &Operand) -> Option<Constant> {
        match (left, right) {
            (Operand::Slot(_), Operand::Slot(_)) => Some(Constant::Neither),
            (Operand::Constant(_), Operand::Slot(_)) => Some(Constant::Left),
            (Operand::Slot(_), Operand::Constant(_)) => Some(Constant::Right),
            (Operand::Constant(_), Operand::Constant(_)) => None,
        }
    }

    /// Returns both operands, given the constant and a way to read a slot.
    #[inline(always)]
    pub(super) fn operands<T>(self, this: &Handler, constant: T, read: impl Fn(Slot) -> Option<T>) -> Option<(T, T)> {
        Some(match self {
            Constant::Neither => (read(this.left)?, read(this.right)?),
            Constant::Left => (constant, read(this.right)?),
            Constant::Right => (read(this.left)?, constant),
        })
    }

    #[inline(always)]
    pub(super) fn floats(self, this: &Handler, slots: &[Value]) -> Option<(f64, f64)> {
        self.operands(
            this,
            this.float,
            #[inline(always)]
            |slot| float(slots, slot),
        )
    }
}

/// Reads a slot that holds a number or empty text as a float.
#[inline(always)]
pub(super) fn float(slots: &[Value], slot: Slot) -> Option<f64> {
    let value = slots.get(slot.index())?;
    if let Value::Number { float, .. } = *value {
        return Some(float);
    }
    unlikely();
    value.is_empty().then_some(0.0)
}

/// Returns a word of a lazily formatted vector.
#[inline(always)]
pub(super) fn word_of(vector: &[f32; 3], index: usize) -> Option<Number> {
    Number::lazy_float_fast((*vector.get(index)?).into(), Precision::Six)
}

/// Stores a value in `dst`. Returns `None` if `dst` holds the last reference to a text, because freeing needs a call.
#[inline(always)]
pub(super) fn put(dst: &mut Value, value: impl FnOnce() -> Value) -> Option<()> {
    if let Value::Shared(_) = dst {
        unlikely();
        release(dst)?;
    }
    overwrite(dst, value());
    Some(())
}

/// Unsets a value, unless it holds the last reference to a text. The compiler sees that this drop cannot free.
#[inline(always)]
fn release(value: &mut Value) -> Option<()> {
    match std::mem::replace(value, Value::Unset) {
        Value::Shared(text) if Rc::strong_count(&text) > 1 => drop(text),
        Value::Shared(text) => {
            overwrite(value, Value::Shared(text));
            return None;
        }
        other => std::mem::forget(other),
    }
    Some(())
}

/// Stores a value in a slot, as [`put`] does.
#[inline(always)]
pub(super) fn put_at(slots: &mut [Value], dst: Slot, value: impl FnOnce() -> Value) -> Option<()> {
    put(slots.get_mut(dst.index())?, value)
}

/// Performs `*dst = convert(src)`. Returns `None`, with nothing changed, if that would need a call.
#[inline(always)]
pub(super) fn copy(dst: &mut Value, src: &Value, convert: Convert, rules: &NumberRules) -> Option<()> {
    if let Some(number) = src.number() {
        return match convert.number(number, rules) {
            Some(number) => put(dst, || number.into()),
            None => copy_as_wide(dst, src, convert, rules),
        };
    }
    unlikely();
    if !convert.keeps_text() {
        // Every conversion to a number turns empty text into 0.
        let is_zero = src.is_empty() && convert != Convert::Low32 && convert < Convert::Float;
        return if is_zero { put(dst, || Value::from_int(0)) } else { None };
    }
    if let Value::Short(text) = src {
        return put(dst, || Value::Short(text.copied()));
    }
    unlikely();
    if let Value::Shared(text) = src {
        if matches!(dst, Value::Shared(old) if Rc::ptr_eq(old, text)) {
            Some(())
        } else {
            put(dst, || Value::Shared(text.clone()))
        }
    } else if let Value::Vector([x, y, z]) = *src {
        put(dst, || Value::Vector([x, y, z]))
    } else {
        if src.is_set() || convert == Convert::Existing { None } else { put(dst, || Value::EMPTY) }
    }
}

/// The part of [`copy`] that reads a negative or a large number as an integer.
#[inline(always)]
fn copy_as_wide(dst: &mut Value, src: &Value, convert: Convert, rules: &NumberRules) -> Option<()> {
    let int = match convert {
        Convert::VariableInt => quick_variable_int(src, rules)?,
        Convert::Int => quick_result_int(src, rules)?,
        _ => return None,
    };
    put(dst, || Value::from_int_result(int, rules))
}

/// Performs `slots[dst] = convert(slots[src])`. Returns `None`, with nothing changed, if that would need a call.
#[inline(always)]
pub(super) fn copy_within(
    slots: &mut [Value],
    dst: usize,
    src: usize,
    convert: Convert,
    rules: &NumberRules,
) -> Option<()> {
    if let Some(number) = slots.get(src)?.number() {
        let number = convert.number(number, rules)?;
        return put(slots.get_mut(dst)?, || number.into());
    }
    unlikely();
    if let (Value::Short(text), true) = (&slots[src], convert.keeps_text()) {
        let text = text.copied();
        return put(slots.get_mut(dst)?, || Value::Short(text));
    }
    unlikely();
    if dst == src {
        return (convert.keeps_text() && matches!(slots[src], Value::Vector(_) | Value::Shared(_))).then_some(());
    }
    let [dst, src] = slots.get_disjoint_mut([dst, src]).ok()?;
    copy(dst, src, convert, rules)
}

/// Performs `slots[dst] = convert(slots[src])` in every case. Text in `src` is moved, so `src` must be dead.
#[inline(never)]
pub(super) fn move_within(slots: &mut [Value], dst: usize, src: usize, convert: Convert, rules: &NumberRules) {
    // A number that has just been written is moved by its fields.
    if let Some(number) = slots[src].number() {
        return match convert.apply_to_any(&number.into(), rules) {
            Value::Number { form, exponent, int, float } => slots[dst] = Value::Number { form, exponent, int, float },
            Value::Wide(int) => slots[dst] = Value::Wide(int),
            text => slots[dst] = text,
        };
    }
    slots[dst] = convert.apply_owned(std::mem::take(&mut slots[src]), rules);
}
