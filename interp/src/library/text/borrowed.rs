//! Built-ins that read their text arguments in place.
//!
//! A [`Text`] parameter is a copy of its argument, and a `Text` result is copied again to become a value. For a
//! function such as `getSubStr`, those copies take longer than the work. A closure whose first two parameters are an
//! `Env<Budget>` and a [`TextRef`] borrows its arguments instead, and can build its result with [`TextRef::part`].

use std::ops::{Deref, Range};

use tscript_sim::number::{Buffer, scan_int};
use tscript_sim::units::{List, Separators};
use tscript_sim::{LongText, Meter, Number, Packed, Short, Text, Value};

use crate::Result;
use crate::runtime::{Argument, Arity, Body, Budget, Env, Parts, ReturnValue, Unscanned, World};

/// The text of an argument.
#[derive(Clone, Copy)]
pub(super) struct TextRef<'a> {
    bytes: &'a [u8],
    value: &'a Value,
}

impl<'a> TextRef<'a> {
    /// Borrows a value's text, and formats it into `buffer` if necessary.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn new(value: &'a Value, buffer: &'a mut Option<Buffer>, env: &Env<impl Parts>) -> Self {
        #[inline(never)]
        fn format<'a>(value: &'a Value, buffer: &'a mut Option<Buffer>, env: &Env<impl Parts>) -> &'a [u8] {
            value.bytes(buffer.insert(Buffer::default()), &env.rules().numbers)
        }

        let bytes = match value.existing_text() {
            Some(bytes) => bytes,
            None => format(value, buffer, env),
        };
        TextRef { bytes, value }
    }

    /// Reads the text as a list.
    #[inline(always)]
    pub(super) fn list<S: Separators>(self, separators: S, meter: &'a Meter) -> List<'a, S> {
        let long: Option<&LongText> = if let Value::Shared(long) = self.value { Some(long) } else { None };
        List::borrowed(self.bytes, long, separators, meter)
    }

    /// Returns a range of the text as the built-in's result.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn part(self, range: Range<usize>, env: &mut Env<Budget>) -> Finished {
        let piece = &self.bytes[range];
        match Short::new(piece) {
            Some(short) => Finished(Ok(Value::Short(short))),
            None => long_part(self.value, piece, env),
        }
    }

    /// Works as [`part`](Self::part) does, for a unit of a list. A unit that spells an integer is nearly always used
    /// as one, so it becomes lazily formatted text, which needs no parsing.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn unit(self, range: Range<usize>, env: &mut Env<Budget>) -> Finished {
        match scan_int(&self.bytes[range.clone()]) {
            Some(int) if !env.is_plain() => Finished(Ok(Number::digits(int).into())),
            _ => self.part(range, env),
        }
    }
}

/// Copies a piece of a value's text, unless the piece is all of a text that can be shared.
#[inline(never)]
fn long_part(whole: &Value, piece: &[u8], env: &mut Env<Budget>) -> Finished {
    match whole {
        Value::Shared(long) if long.len() == piece.len() => Finished::of(whole.clone(), env),
        _ => Finished::of(Text::from(piece), env),
    }
}

impl Deref for TextRef<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.bytes
    }
}

/// A result that has been converted and charged for.
pub(super) struct Finished(Result<Value>);

impl Finished {
    #[inline(always)]
    pub(super) fn of(result: impl ReturnValue, env: &mut Env<Budget>) -> Finished {
        Finished(env.convert_result(result))
    }

    /// Concatenates pieces of the arguments, without allocating if the result is short.
    #[inline]
    pub(super) fn joined<const N: usize>(pieces: [&[u8]; N], env: &mut Env<Budget>) -> Finished {
        let join = |joined: Packed, piece: &&[u8]| joined.join((&Short::new(piece)?).into());
        match pieces.iter().try_fold(Packed::default(), join) {
            Some(short) => Finished(Ok(Value::Short(short.into()))),
            None => Finished::of(pieces.concat(), env),
        }
    }
}

impl ReturnValue for Finished {
    #[inline(always)]
    fn into_value(self, _: &mut Env<World>) -> Result<Value> {
        self.0
    }
}

/// The type of a parameter that may borrow from its argument, or from a buffer for the argument's text.
pub(super) trait Parameter {
    /// This type with the lifetime of one call.
    type During<'a>;
    const ARITY: Arity = Arity::REQUIRED;

    fn read<'a>(value: Option<&'a Value>, buffer: &'a mut Option<Buffer>, env: &Env<World>) -> Self::During<'a>;
}

/// Marks the parameters that do borrow. One must come first, so that no closure is a [`Body`] in two ways.
trait Borrows: Parameter {}

impl Borrows for TextRef<'_> {}
impl Borrows for Unscanned<TextRef<'_>> {}
impl Borrows for Unscanned<&Value> {}

/// Stands in for a required argument. The VM has checked that none is missing.
const MISSING: &Value = &Value::EMPTY;

impl Parameter for Unscanned<&Value> {
    type During<'a> = Unscanned<&'a Value>;

    #[inline(always)]
    fn read<'a>(value: Option<&'a Value>, _: &'a mut Option<Buffer>, _: &Env<World>) -> Self::During<'a> {
        Unscanned(value.unwrap_or(MISSING))
    }
}

impl Parameter for Unscanned<TextRef<'_>> {
    type During<'a> = Unscanned<TextRef<'a>>;

    #[inline(always)]
    fn read<'a>(value: Option<&'a Value>, buffer: &'a mut Option<Buffer>, env: &Env<World>) -> Self::During<'a> {
        Unscanned(TextRef::new(value.unwrap_or(MISSING), buffer, env))
    }
}

impl Parameter for TextRef<'_> {
    type During<'a> = TextRef<'a>;

    #[inline(always)]
    fn read<'a>(value: Option<&'a Value>, buffer: &'a mut Option<Buffer>, env: &Env<World>) -> TextRef<'a> {
        let text = TextRef::new(value.unwrap_or(MISSING), buffer, env);
        env.meter().charge_bytes(text.len());
        text
    }
}

impl<T: Argument> Parameter for T {
    type During<'a> = T;

    #[inline(always)]
    fn read(value: Option<&Value>, _: &mut Option<Buffer>, env: &Env<World>) -> T {
        Argument::read(value.unwrap_or(MISSING), env)
    }
}

impl<T: Argument> Parameter for Option<T> {
    type During<'a> = Option<T>;
    const ARITY: Arity = Arity::OPTIONAL;

    #[inline(always)]
    fn read(value: Option<&Value>, _: &mut Option<Buffer>, env: &Env<World>) -> Option<T> {
        value.map(|value| Argument::read(value, env))
    }
}

/// Marks a closure that borrows its arguments.
pub(super) struct Borrowing;

/// Implements [`Body`] for closures with these parameters. The first bound on `Func` finds the types of the parameters,
/// and the second allows a call with any lifetime.
macro_rules! bodies {
    ($first:ident $($rest:ident)*) => { bodies!(@with $first; $first $($rest)*); };
    (@with $first:ident; $($parameter:ident)*) => {
        #[allow(non_snake_case)]
        impl<Func, R, $($parameter),*> Body<(Borrowing, ($($parameter,)*))> for Func
        where
            Func: Fn(&mut Env<Budget>, $($parameter),*) -> R + 'static,
            Func: for<'a> Fn(&mut Env<Budget>, $($parameter::During<'a>),*) -> R,
            R: ReturnValue,
            $first: Borrows,
            $($parameter: Parameter,)*
        {
            const ARITY: Arity = Arity::NONE$(.plus($parameter::ARITY))*;
            const IS_PURE: bool = true;

            #[inline(always)]
            fn call(&self, env: &mut Env<World>, arguments: &[Value]) -> Result<Value> {
                /// Picks the second bound.
                #[inline(always)]
                fn call<R, $($parameter),*>(
                    body: impl Fn(&mut Env<Budget>, $($parameter),*) -> R,
                    env: &mut Env<Budget>,
                    $($parameter: $parameter),*
                ) -> R {
                    body(env, $($parameter),*)
                }

                let mut arguments = arguments.iter();
                $(
                    let mut buffer = None;
                    let $parameter = $parameter::read(arguments.next(), &mut buffer, env);
                )*
                call::<R, $($parameter::During<'_>),*>(self, &mut env.restrict(), $($parameter),*).into_value(env)
            }
        }
    };
}

bodies!(A);
bodies!(A B);
bodies!(A B C);
bodies!(A B C D);
