//! How the arguments and the result of a host's closure convert.

use tscript_grammar::lossy_text;
use tscript_sim::Value as Raw;
use tscript_sim::number::{is_blank, scan_float};

use crate::runtime::Arity;
use crate::runtime::World;
use crate::{Object, Result, Value};

/// What the public traits are made of. Other crates can neither name nor implement it.
#[allow(unreachable_pub, private_interfaces)]
pub(super) mod sealed {
    use super::{Arity, Raw, World};

    pub trait Read: Sized {
        /// Completes "it needs ...".
        const EXPECTED: &'static str;
        /// What `getFieldType` calls it.
        const TYPE_NAME: &'static str;
        const ARITY: Arity = Arity::REQUIRED;

        fn read(value: &Raw, world: &World) -> Option<Self>;

        /// What it is when the argument is left out.
        fn absent() -> Option<Self> {
            None
        }
    }

    pub trait Parameter: Sized {
        const ARITY: Arity;

        /// Takes its share of the arguments, or says what it expected of the first that is left.
        fn take(arguments: &mut &[Raw], world: &World) -> Result<Self, &'static str>;
    }
}

use sealed::{Parameter, Read};

/// A type that a native can take: `i32`, `u32`, `i64`, `usize`, `f32`, `f64`, `bool`, `String`,
/// `Vec<u8>`, `[f32; N]`, [`Object`], [`Value`], or an `Option` of one of these.
///
/// A number must be at the start of the text, and empty text is 0. An object must exist. An
/// `Option` may be left out, and `Option<Object>` is also `None` for "", 0 and -1. A native can take a
/// [`Rest`] last.
pub trait FromValue: Read {}

impl<T: Read> FromValue for T {}

fn number(value: &Raw, world: &World) -> Option<f64> {
    let is_number = value.spelled().is_none_or(|text| text.is_empty() || scan_float(text).is_some());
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
    // Scripts write masks of 32 bits both with and without a sign.
    i32, "TypeS32", "a number": |value, world| Some(i64::read(value, world)? as i32);
    u32, "TypeS32", "a number": |value, world| Some(i64::read(value, world)? as u32);
    usize, "TypeS32", "a number that is not negative": |value, world| i64::read(value, world)?.try_into().ok();
    String, "TypeString", "text": |value, world| Some(lossy_text(&world.text(value)).into_owned());
    Vec<u8>, "TypeString", "text": |value, world| Some(world.text(value).to_vec());
    Object, "TypeSimObject", "an object": |value, world| world.find(value).map(Object);
    bool, "TypeBool", "true, false or a number": |value, world| match value.spelled() {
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

/// All the remaining arguments of a native.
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
        // These are how scripts say "no object".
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

/// What a native can return: anything that converts to a [`Value`], or a [`Result`] of that.
pub trait IntoResult {
    /// The value for the script, or the error that ends its run.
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

/// The arguments of a call: a tuple of things that convert to a [`Value`], or a list of values.
pub trait IntoArgs {
    /// The values, in order.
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
