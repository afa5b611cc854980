//! Access to a frame's slots from specialised handlers. Everything here is inlined and makes no call.

use std::ops::{Index, IndexMut};

use tscript_sim::{Form, Number, NumberRules, Value, number};

use crate::bytecode::{Convert, Slot};

/// The number of slots that a handler can address. Only code with fewer slots than this gets threaded code.
pub(in crate::vm) const WINDOW: usize = 256;

/// The slots of a frame, as an array that no [`Reg`] can overrun, so that indexing needs no bounds check.
pub(super) type Window = [Value; WINDOW];

/// A register: the index of a slot in the [`Window`].
#[derive(Clone, Copy)]
pub(super) struct Reg(u8);

impl Reg {
    pub(super) fn of(slot: Slot) -> Reg {
        Reg(slot.0 as u8)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

impl Index<Reg> for [Value] {
    type Output = Value;

    #[inline(always)]
    fn index(&self, reg: Reg) -> &Value {
        &self[reg.index()]
    }
}

impl IndexMut<Reg> for [Value] {
    #[inline(always)]
    fn index_mut(&mut self, reg: Reg) -> &mut Value {
        &mut self[reg.index()]
    }
}

/// An operand that is read as a `T`: either a slot or a constant. `read` returns `None` if the value needs a slower
/// conversion.
pub(super) trait Source<T>: Copy + 'static {
    fn read(self, slots: &Window) -> Option<T>;
}

impl Source<f64> for Reg {
    #[inline(always)]
    fn read(self, slots: &Window) -> Option<f64> {
        if let Value::Number { float, .. } = slots[self] { Some(float) } else { None }
    }
}

/// Reads only integers from 0 to 2^31 - 1, which every engine reads alike, whether or not they are in a local.
impl Source<i64> for Reg {
    #[inline(always)]
    fn read(self, slots: &Window) -> Option<i64> {
        let int = match slots[self] {
            Value::Number { form: Form::Int | Form::Digits, int, .. } => int,
            Value::Number { form: Form::Float, float, .. } => match number::exact_int(float) {
                Some(int) => int,
                None if (0.0..2e9).contains(&float) => float as i32,
                None => return None,
            },
            Value::Wide(wide) => wide.try_into().ok()?,
            _ => return None,
        };
        if int >= 0 { Some(int.into()) } else { None }
    }
}

impl Source<f64> for f64 {
    #[inline(always)]
    fn read(self, _: &Window) -> Option<f64> {
        Some(self)
    }
}

impl Source<i64> for i64 {
    #[inline(always)]
    fn read(self, _: &Window) -> Option<i64> {
        Some(self)
    }
}

/// Marks a branch as unlikely, which keeps the compiler from merging the test for the likely case into a jump table.
#[cold]
#[inline(always)]
fn unlikely() {}

/// Stores a value in `dst`. Returns `None` if `dst` holds shared text, because dropping that would need a call.
#[inline(always)]
pub(super) fn put(dst: &mut Value, value: impl FnOnce() -> Value) -> Option<()> {
    if let Value::Shared(_) = dst {
        return None;
    }
    std::mem::forget(std::mem::replace(dst, value()));
    Some(())
}

/// A conversion in a handler: either a marker type, for which Rust compiles a specialised handler, or a [`Convert`]
/// that is tested at run time.
pub(super) trait Conversion: Copy + 'static {
    fn get(self) -> Convert;
}

#[derive(Clone, Copy)]
pub(super) struct Keep;
#[derive(Clone, Copy)]
pub(super) struct Existing;
/// Stands for both `Variable` and `Narrow`, which agree on every case that a specialised handler covers.
#[derive(Clone, Copy)]
pub(super) struct Single;
#[derive(Clone, Copy)]
pub(super) struct AsText;
#[derive(Clone, Copy)]
pub(super) struct AsFloat;

impl Conversion for Keep {
    fn get(self) -> Convert {
        Convert::Keep
    }
}

impl Conversion for Existing {
    fn get(self) -> Convert {
        Convert::Existing
    }
}

impl Conversion for Single {
    fn get(self) -> Convert {
        Convert::Variable
    }
}

impl Conversion for AsText {
    fn get(self) -> Convert {
        Convert::Text
    }
}

impl Conversion for AsFloat {
    fn get(self) -> Convert {
        Convert::VariableFloat
    }
}

impl Conversion for Convert {
    fn get(self) -> Convert {
        self
    }
}

/// Evaluates an expression with the [`Convert`] in `$name` rebound to its marker type, if it has one.
macro_rules! with_conversion {
    ($name:ident => $make:expr) => {{
        use $crate::vm::threaded::window::{AsText, Keep, Single};
        match $name {
            Convert::Keep => {
                let $name = Keep;
                $make
            }
            Convert::Variable | Convert::Narrow => {
                let $name = Single;
                $make
            }
            Convert::Text => {
                let $name = AsText;
                $make
            }
            _ => $make,
        }
    }};
}
pub(super) use with_conversion;

/// Performs `*dst = convert(src)`. Returns `None`, with nothing changed, if that would need a call.
#[inline(always)]
pub(super) fn copy(dst: &mut Value, src: &Value, convert: Convert, rules: &NumberRules) -> Option<()> {
    if let Some(number) = src.number() {
        let number = convert.number(number, rules)?;
        return put(dst, || number.into());
    }
    unlikely();
    if !convert.keeps_text() {
        // Every conversion to a number turns empty text into 0.
        let is_zero = src.is_empty() && convert != Convert::Low32 && convert < Convert::Float;
        return if is_zero { put(dst, || Value::from_int(0)) } else { None };
    }
    if let Value::Short(text) = *src {
        put(dst, || Value::Short(text))
    } else if let Value::Vector(vector) = *src {
        put(dst, || Value::Vector(vector))
    } else if let Value::Shared(text) = src {
        if matches!(dst, Value::Shared(old) if std::rc::Rc::ptr_eq(old, text)) {
            Some(())
        } else {
            put(dst, || Value::Shared(text.clone()))
        }
    } else {
        if src.is_set() || convert == Convert::Existing { None } else { put(dst, || Value::EMPTY) }
    }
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
        let number: Number = convert.number(number, rules)?;
        return put(slots.get_mut(dst)?, || number.into());
    }
    unlikely();
    if dst == src {
        return (convert.keeps_text() && matches!(slots[src], Value::Short(_) | Value::Vector(_) | Value::Shared(_)))
            .then_some(());
    }
    let [dst, src] = slots.get_disjoint_mut([dst, src]).ok()?;
    copy(dst, src, convert, rules)
}
