//! The conversions of the arguments and the result of a host's closure.

use tscript_grammar::lossy_text;
use tscript_sim::Value as Raw;
use tscript_sim::number::{is_blank, scan_float};

use crate::runtime::{Arity, World};
use crate::{Object, Result, Value};

/// The implementation of the public traits. Other crates can neither name nor implement these traits.
#[allow(unreachable_pub, private_interfaces)]
pub(super) mod sealed {
    use super::{Arity, Raw, World};

    pub trait Read: Sized {
        /// The description of the type that completes the message "it needs ...".
        const EXPECTED: &'static str;
        /// The name that `getFieldType` returns for a field of this type.
        const TYPE_NAME: &'static str;
        const ARITY: Arity = Arity::REQUIRED;

        /// Converts a value, or returns `None` if it is not of this type.
        fn read(value: &Raw, world: &World) -> Option<Self>;

        /// Returns the value of an omitted argument, or `None` if the argument is required.
        fn absent() -> Option<Self> {
            None
        }
    }

    pub trait Parameter: Sized {
        const ARITY: Arity;

        /// Removes this parameter's arguments from the front of the list. On failure, the offending argument is first
        /// in the list, and the error describes what was expected.
        fn take(arguments: &mut &[Raw], world: &World) -> Result<Self, &'static str>;
    }
}

use sealed::{Parameter, Read};

/// A type that a native function can take as a parameter: `i32`, `u32`, `i64`, `usize`, `f32`, `f64`, `bool`, `String`,
/// `Vec<u8>`, `[f32; N]`, [`Object`], [`Value`], or an `Option` of one of these. The last parameter can also be a
/// [`Rest`].
///
/// - A number must be at the start of the text, and empty text is 0. A `usize` must not be negative.
/// - A `bool` is `true`, `false` or a number.
/// - A `String` has U+FFFD in place of bytes that are not UTF-8.
/// - An `[f32; N]` takes the first `N` words as numbers, and missing numbers are 0.
/// - An [`Object`] must exist.
/// - An `Option<T>` may be omitted. It is also `None` for `""`, `0` or `-1` if that is not a valid `T`, which is how
///   scripts pass "no object".
pub trait FromValue: Read {}

impl<T: Read> FromValue for T {}

/// Returns the number at the start of a value, or `None` if the value is text that is neither empty nor a number.
fn number(value: &Raw, world: &World) -> Option<f64> {
    let is_number = value.existing_text().is_none_or(|text| text.is_empty() || scan_float(text).is_some());
    is_number.then(|| Value::new(value.clone(), &world.rules.numbers).as_f64())
}

macro_rules! readers {
    ($($kind:ty, $type_name:literal, $expected:literal: $read:expr;)*) => {$(
        #[allow(private_interfaces)]
        impl Read for $kind {
            const EXPECTED: &'static str = $expected;
            const TYPE_NAME: &'static str = $type_name;

            #[inline]
            fn read(value: &Raw, world: &World) -> Option<$kind> {
                let read: fn(&Raw, &World) -> Option<$kind> = $read;
                read(value, world)
            }
        }
    )*};
}

readers! {
    Value, "TypeString", "a value": |value, world| Some(Value::new(value.clone(), &world.rules.numbers));
    f64, "TypeF32", "a number": number;
    f32, "TypeF32", "a number": |value, world| Some(number(value, world)? as f32);
    i64, "TypeS32", "a number": |value, world| Some(number(value, world)? as i64);
    // Scripts write 32-bit masks both as signed and as unsigned numbers, so these two conversions wrap.
    i32, "TypeS32", "a number": |value, world| Some(i64::read(value, world)? as i32);
    u32, "TypeS32", "a number": |value, world| Some(i64::read(value, world)? as u32);
    usize, "TypeS32", "a number that is not negative": |value, world| i64::read(value, world)?.try_into().ok();
    String, "TypeString", "text": |value, world| Some(lossy_text(&world.text(value)).into_owned());
    Vec<u8>, "TypeString", "text": |value, world| Some(world.text(value).to_vec());
    Object, "TypeSimObject", "an object": |value, world| world.find(value).map(Object);
    bool, "TypeBool", "true, false or a number": |value, world| match value.existing_text() {
        Some(text) if text.eq_ignore_ascii_case(b"true") => Some(true),
        Some(text) if text.eq_ignore_ascii_case(b"false") => Some(false),
        _ => Some(number(value, world)? != 0.0),
    };
}

#[allow(private_interfaces)]
impl<const N: usize> Read for [f32; N] {
    const EXPECTED: &'static str = "numbers with spaces between them";
    const TYPE_NAME: &'static str = match N {
        2 => "TypePoint2F",
        3 => "TypePoint3F",
        4 => "TypePoint4F",
        _ => "TypeF32Vector",
    };

    fn read(value: &Raw, world: &World) -> Option<[f32; N]> {
        let (mut numbers, text) = ([0.0; N], world.text(value));
        let words = text.split(|&byte| is_blank(byte)).filter(|word| !word.is_empty());
        for (number, word) in numbers.iter_mut().zip(words) {
            *number = scan_float(word)?.0 as f32;
        }
        Some(numbers)
    }
}

/// A last parameter that collects all the remaining arguments of a native function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rest<T>(pub Vec<T>);

impl<T> std::ops::Deref for Rest<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

#[allow(private_interfaces)]
impl<T: Read> Parameter for T {
    const ARITY: Arity = <T as Read>::ARITY;

    #[inline]
    fn take(arguments: &mut &[Raw], world: &World) -> Result<T, &'static str> {
        let value = arguments.first().map_or_else(T::absent, |value| T::read(value, world)).ok_or(T::EXPECTED)?;
        arguments.split_off_first();
        Ok(value)
    }
}

#[allow(private_interfaces)]
impl<T: Read> Read for Option<T> {
    const EXPECTED: &'static str = T::EXPECTED;
    const TYPE_NAME: &'static str = T::TYPE_NAME;
    const ARITY: Arity = Arity::OPTIONAL;

    fn read(value: &Raw, world: &World) -> Option<Option<T>> {
        // Scripts use these three values to mean "no object".
        T::read(value, world).map(Some).or_else(|| matches!(&*world.text(value), b"" | b"0" | b"-1").then_some(None))
    }

    fn absent() -> Option<Option<T>> {
        Some(None)
    }
}

#[allow(private_interfaces)]
impl<T: Read> Parameter for Rest<T> {
    const ARITY: Arity = Arity::ANY;

    fn take(arguments: &mut &[Raw], world: &World) -> Result<Rest<T>, &'static str> {
        (0..arguments.len()).map(|_| T::take(arguments, world)).collect::<Result<_, _>>().map(Rest)
    }
}

/// A type that a native function can return: anything that converts to a [`Value`], or a [`Result`] of such a type.
pub trait IntoResult {
    /// Returns the value for the script, or the error that ends the job.
    fn into_result(self) -> Result<Value>;
}

impl<T: Into<Value>> IntoResult for T {
    fn into_result(self) -> Result<Value> {
        Ok(self.into())
    }
}

impl<T: Into<Value>> IntoResult for Result<T> {
    fn into_result(self) -> Result<Value> {
        self.map(Into::into)
    }
}

/// The arguments of a call: a tuple of up to eight items that convert to a [`Value`], or a vector or slice of values.
pub trait IntoArgs {
    /// Returns the arguments in order.
    fn into_args(self) -> Vec<Value>;
}

impl IntoArgs for Vec<Value> {
    fn into_args(self) -> Vec<Value> {
        self
    }
}

impl IntoArgs for &[Value] {
    fn into_args(self) -> Vec<Value> {
        self.to_vec()
    }
}

macro_rules! tuples {
    () => { tuples!(@one); };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($item:ident)*) => {
        #[allow(non_snake_case)]
        impl<$($item: Into<Value>),*> IntoArgs for ($($item,)*) {
            fn into_args(self) -> Vec<Value> {
                let ($($item,)*) = self;
                vec![$($item.into()),*]
            }
        }
    };
}

tuples!(A B C D E F G H);
