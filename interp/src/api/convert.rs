//! The conversions of script values to the host's types.

use std::any::Any;
use std::fmt;

use tscript_grammar::lossy_text;
use tscript_sim::Value as Raw;
use tscript_sim::number::{is_blank, scan_float};

use super::value::to_f64;
use crate::diagnostic::abbreviated;
use crate::runtime::{Arity, HostData, World};
use crate::{Error, ErrorKind, Interpreter, Object, Result, Value};

/// The implementation of the public traits. Other crates can neither name nor implement these traits.
#[allow(unreachable_pub, private_interfaces)]
pub(super) mod sealed {
    use super::{Arity, Raw, World};

    pub trait Parameter: Sized {
        const ARITY: Arity;

        /// Removes this parameter's arguments from the front of the list. On failure, the offending argument is first
        /// in the list, and the error describes what was expected.
        fn take(arguments: &mut &[Raw], world: &World) -> Result<Self, &'static str>;
    }
}

use sealed::Parameter;

/// A type that a native function can take as a parameter: `i32`, `u32`, `i64`, `usize`, `f32`, `f64`, `bool`, `String`,
/// `Vec<u8>`, `[f32; N]`, [`Object`], [`Value`], a type of your own, or an `Option` of one of these. The last parameter
/// can also be a [`Rest`].
///
/// - A number must be at the start of the text, and empty text is 0. A `usize` must not be negative.
/// - A `bool` is `true`, `false` or a number.
/// - A `String` has U+FFFD in place of bytes that are not UTF-8.
/// - An `[f32; N]` takes the first `N` words as numbers, and missing numbers are 0.
/// - An [`Object`] must exist.
/// - An `Option<T>` may be omitted. It is also `None` for `""`, `0` or `-1` if that is not a valid `T`, which is how
///   scripts pass "no object".
///
/// Implement this trait to take a type of your own as an argument. Implement `From<YourType>` for [`Value`] to return
/// it. A type with both can also be a [field](crate::Class::field) or a [bound
/// global](crate::Interpreter::bind_global).
///
/// ```
/// use tscript::{FromValue, Interpreter, ScriptValue, Value};
///
/// struct Point {
///     x: f32,
///     y: f32,
/// }
///
/// impl FromValue for Point {
///     const EXPECTED: &'static str = "a point";
///
///     fn from_value(value: ScriptValue) -> Option<Point> {
///         value.get().map(|[x, y]: [f32; 2]| Point { x, y })
///     }
/// }
///
/// impl From<Point> for Value {
///     fn from(point: Point) -> Value {
///         [point.x, point.y].into()
///     }
/// }
///
/// let mut vm = Interpreter::new();
/// vm.register_function("flip(point)", "Swaps x and y.", |point: Point| Point { x: point.y, y: point.x })?;
/// assert_eq!(vm.eval("flip(\"1 2\")")?, "2 1");
/// # Ok::<(), tscript::Error>(())
/// ```
pub trait FromValue: Sized {
    /// The description of the type that completes the warning "`f` needs ...", such as `a number`.
    const EXPECTED: &'static str;
    /// The name that `getFieldType` returns for a field of this type.
    const TYPE_NAME: &'static str = "TypeString";
    /// The value of an omitted argument, or `None` if the argument is required.
    #[doc(hidden)]
    const OMITTED: Option<fn() -> Self> = None;

    /// Converts a value, or returns `None` if it is not of this type.
    fn from_value(value: ScriptValue<'_>) -> Option<Self>;
}

/// A value that [`FromValue`] is converting. It can look up the object that it refers to.
#[derive(Clone, Copy)]
pub struct ScriptValue<'w> {
    value: &'w Raw,
    world: &'w World,
}

impl<'w> ScriptValue<'w> {
    /// Converts the value to another type, such as `f32`, `String` or [`Value`].
    pub fn get<T: FromValue>(self) -> Option<T> {
        T::from_value(self)
    }

    /// Returns the [data](crate::Interpreter::data) of the object that the value refers to, if it has a `T`.
    pub fn data<T: Any>(self) -> Option<&'w T> {
        self.world.heap.objects.get(self.world.find(self.value)?)?.data().map(|HostData(data)| data)
    }
}

impl fmt::Debug for ScriptValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::new(self.value.clone(), &self.world.rules.numbers).fmt(f)
    }
}

/// Converts a value, or returns `None` if it is not of this type.
#[inline(always)]
pub(super) fn read<T: FromValue>(value: &Raw, world: &World) -> Option<T> {
    T::from_value(ScriptValue { value, world })
}

impl Interpreter {
    /// Converts a value, such as the result of a call, by the rules for the arguments of a native. This fails with
    /// [`ErrorKind::Argument`] if the value is not of this type.
    pub fn convert<T: FromValue>(&self, value: &Value) -> Result<T> {
        let value = value.clone().into_raw();
        read(&value, &self.world).ok_or_else(|| {
            let given = abbreviated(&self.world.text(&value));
            Error::of(ErrorKind::Argument, format!("expected {}, but got \"{given}\"", T::EXPECTED))
        })
    }
}

/// Returns the number at the start of a value, or `None` if the value is text that is neither empty nor a number.
#[inline(always)]
fn number(value: &Raw, world: &World) -> Option<f64> {
    match value.existing_text() {
        Some(text) if !text.is_empty() && scan_float(text).is_none() => None,
        _ => Some(to_f64(value, &world.rules.numbers)),
    }
}

macro_rules! readers {
    ($($kind:ty, $type_name:literal, $expected:literal: $read:expr;)*) => {$(
        impl FromValue for $kind {
            const EXPECTED: &'static str = $expected;
            const TYPE_NAME: &'static str = $type_name;

            #[inline(always)]
            fn from_value(ScriptValue { value, world }: ScriptValue) -> Option<$kind> {
                let convert: fn(&Raw, &World) -> Option<$kind> = $read;
                convert(value, world)
            }
        }
    )*};
}

readers! {
    Value, "TypeString", "a value": |value, world| {
        let mut copy = Value::blank(&world.rules.numbers);
        copy.fill(value, || ());
        Some(copy)
    };
    f64, "TypeF32", "a number": number;
    f32, "TypeF32", "a number": |value, world| Some(number(value, world)? as f32);
    i64, "TypeS32", "a number": |value, world| Some(number(value, world)? as i64);
    // Scripts write 32-bit masks both as signed and as unsigned numbers, so these two conversions wrap.
    i32, "TypeS32", "a number": |value, world| Some(read::<i64>(value, world)? as i32);
    u32, "TypeS32", "a number": |value, world| Some(read::<i64>(value, world)? as u32);
    usize, "TypeS32", "a number that is not negative": |value, world| read::<i64>(value, world)?.try_into().ok();
    String, "TypeString", "text": |value, world| {
        let utf8 = String::from_utf8(read(value, world)?);
        Some(utf8.unwrap_or_else(|invalid| lossy_text(invalid.as_bytes()).into_owned()))
    };
    Vec<u8>, "TypeString", "text": |value, world| {
        Some(value.existing_text().map_or_else(|| world.text(value).to_vec(), <[u8]>::to_vec))
    };
    Object, "TypeSimObject", "an object": |value, world| world.find(value).map(Object);
    bool, "TypeBool", "true, false or a number": |value, world| match value.existing_text() {
        Some(text) if text.eq_ignore_ascii_case(b"true") => Some(true),
        Some(text) if text.eq_ignore_ascii_case(b"false") => Some(false),
        _ => Some(number(value, world)? != 0.0),
    };
}

impl<const N: usize> FromValue for [f32; N] {
    const EXPECTED: &'static str = "numbers with spaces between them";
    const TYPE_NAME: &'static str = match N {
        2 => "TypePoint2F",
        3 => "TypePoint3F",
        4 => "TypePoint4F",
        _ => "TypeF32Vector",
    };

    fn from_value(ScriptValue { value, world }: ScriptValue) -> Option<[f32; N]> {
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
impl<T: FromValue> Parameter for T {
    const ARITY: Arity = if T::OMITTED.is_some() { Arity::OPTIONAL } else { Arity::REQUIRED };

    #[inline(always)]
    fn take(arguments: &mut &[Raw], world: &World) -> Result<T, &'static str> {
        let value = match arguments.first() {
            Some(value) => {
                world.charge_for_reading(value);
                read(value, world)
            }
            None => T::OMITTED.map(|make| make()),
        };
        let value = value.ok_or(T::EXPECTED)?;
        arguments.split_off_first();
        Ok(value)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    const EXPECTED: &'static str = T::EXPECTED;
    const TYPE_NAME: &'static str = T::TYPE_NAME;
    const OMITTED: Option<fn() -> Self> = Some(|| None);

    fn from_value(ScriptValue { value, world }: ScriptValue) -> Option<Option<T>> {
        // Scripts use these three values to mean "no object".
        read(value, world).map(Some).or_else(|| matches!(&*world.text(value), b"" | b"0" | b"-1").then_some(None))
    }
}

#[allow(private_interfaces)]
impl<T: FromValue> Parameter for Rest<T> {
    const ARITY: Arity = Arity::ANY;

    fn take(arguments: &mut &[Raw], world: &World) -> Result<Rest<T>, &'static str> {
        (0..arguments.len()).map(|_| T::take(arguments, world)).collect::<Result<_, _>>().map(Rest)
    }
}
