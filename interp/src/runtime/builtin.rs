//! Turns Rust closures into built-ins. A closure's parameter types determine the arity and how each argument is
//! converted, and its return type determines how the result is converted. The conversions also charge for reading each
//! argument once and for a result that is new.

use std::marker::PhantomData;
use std::rc::Rc;

use tscript_sim::{Form, LongText, ObjectId, Text, TextBuf, Value, number};

use super::{Arguments, Arity, Env, Parts, World, id_value};
use crate::Result;

/// A function or a method of the standard library.
pub(crate) struct Builtin {
    /// The signature, in the form `name(a, b)` or `Class::name(a, b)`.
    pub(crate) signature: &'static str,
    pub(crate) help: &'static str,
    /// The section of the reference that lists the built-in.
    pub(crate) section: &'static str,
    pub(crate) arity: Arity,
    pub(crate) is_method: bool,
    /// Whether the body has no effect but to pay and warn.
    pub(crate) is_pure: bool,
    pub(crate) intrinsic: Option<Intrinsic>,
    /// The implementation. The caller must have checked the number of arguments against `arity`.
    pub(crate) body: BuiltinBody,
}

impl Builtin {
    pub(crate) fn new<M, B: Body<M>>(
        signature: &'static str,
        help: &'static str,
        section: &'static str,
        is_method: bool,
        body: B,
    ) -> Builtin {
        let body = Box::new(move |env: &mut Env<World>, arguments: &[Value]| body.call(env, arguments));
        Builtin {
            signature,
            help,
            section,
            arity: B::ARITY,
            is_method,
            is_pure: B::IS_PURE,
            intrinsic: Intrinsic::of(signature),
            body,
        }
    }
}

/// A built-in whose common case threaded code or machine code runs without calling its body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    Call,
    Delete,
    IsObject,
    IsMethod,
    GetId,
    GetCount,
    GetObject,
    Strlen,
    Strasc,
    GetSubStr,
    GetWord,
    GetField,
    GetWordCount,
    GetFieldCount,
    Floor,
    Abs,
    Sqrt,
}

impl Intrinsic {
    fn of(signature: &str) -> Option<Intrinsic> {
        Some(match signature {
            "call(name, arguments...)" | "SimObject::call(method, arguments...)" => Intrinsic::Call,
            "SimObject::delete()" => Intrinsic::Delete,
            "isObject(object)" => Intrinsic::IsObject,
            "SimObject::isMethod(name)" => Intrinsic::IsMethod,
            "SimObject::getId()" => Intrinsic::GetId,
            "SimSet::getCount()" => Intrinsic::GetCount,
            "SimSet::getObject(index)" => Intrinsic::GetObject,
            "strlen(text)" => Intrinsic::Strlen,
            "strasc(text)" => Intrinsic::Strasc,
            "getSubStr(text, start, length)" => Intrinsic::GetSubStr,
            "getWord(text, index)" => Intrinsic::GetWord,
            "getField(text, index)" => Intrinsic::GetField,
            "getWordCount(text)" => Intrinsic::GetWordCount,
            "getFieldCount(text)" => Intrinsic::GetFieldCount,
            "mFloor(x)" => Intrinsic::Floor,
            "mAbs(x)" => Intrinsic::Abs,
            "mSqrt(x)" => Intrinsic::Sqrt,
            _ => return None,
        })
    }
}

type BuiltinBody = Box<dyn Fn(&mut Env<World>, &[Value]) -> Result<Value>>;

/// A parameter that receives the object on which a method is called. It consumes no argument.
#[derive(Clone, Copy)]
pub(crate) struct This(pub(crate) ObjectId);

/// A parameter that receives the object that its argument refers to, if there is one.
#[derive(Clone, Copy)]
pub(crate) struct Reference(pub(crate) Option<ObjectId>);

/// A parameter whose text is not charged for, because the built-in reads only a part of it and charges for that part.
pub(crate) struct Unscanned<T>(pub(crate) T);

/// A parameter that receives all the remaining arguments.
pub(crate) struct Rest(pub(crate) Arguments);

impl World {
    /// Charges the steps for reading a value's text once.
    #[inline(always)]
    pub(crate) fn charge_for_reading(&self, value: &Value) {
        if let Value::Shared(text) = value {
            self.meter().charge_bytes(text.len());
        }
    }

    /// Charges the steps and the memory for a text that has just been made. A text that something else refers to has
    /// been paid for already.
    #[inline]
    pub(crate) fn charge_if_new(&self, text: &Rc<LongText>) {
        if Rc::strong_count(text) == 1 {
            self.meter().charge_bytes(text.len());
            self.meter().charge_memory(LongText::OVERHEAD + text.capacity());
        }
    }

    /// Converts a text that may have just been made to a value, and charges for it if so.
    #[inline]
    pub(crate) fn charged(&self, text: Text) -> Value {
        if let Text::Shared(long) = &text {
            self.charge_if_new(long);
        }
        text.into()
    }
}

/// A type to which any value can be converted, in the way that the engines' built-ins convert their arguments.
pub(crate) trait Argument: Sized {
    fn read(value: &Value, env: &Env<World>) -> Self;
}

impl Argument for Value {
    #[inline(always)]
    fn read(value: &Value, env: &Env<World>) -> Value {
        env.charge_for_reading(value);
        value.clone()
    }
}

impl Argument for Unscanned<Value> {
    #[inline(always)]
    fn read(value: &Value, _: &Env<World>) -> Self {
        Unscanned(value.clone())
    }
}

impl Argument for Unscanned<Text> {
    #[inline(always)]
    fn read(value: &Value, env: &Env<World>) -> Self {
        Unscanned(env.text(value))
    }
}

impl Argument for Text {
    #[inline(always)]
    fn read(value: &Value, env: &Env<World>) -> Text {
        env.charge_for_reading(value);
        env.text(value)
    }
}

impl Argument for i32 {
    #[inline(always)]
    fn read(value: &Value, env: &Env<World>) -> i32 {
        match *value {
            Value::Number { form: Form::Int | Form::Digits, int, .. } => int,
            _ => read_any_int(value, env),
        }
    }
}

/// The slow path of reading an integer argument.
fn read_any_int(value: &Value, env: &Env<World>) -> i32 {
    let rules = &env.rules.numbers;
    match *value {
        Value::Wide(int) if env.rules.language.calls_convert_through_float => {
            number::truncate((int as i32 as f32).into()) as i32
        }
        Value::Wide(int) => int as i32,
        Value::Number { form: Form::Unsigned, int, .. } => int,
        _ if value.is_text() && !env.rules.language.calls_convert_through_float => value.prefix_int(rules),
        _ => number::truncate(value.to_float(rules)) as i32,
    }
}

impl Argument for f32 {
    #[inline(always)]
    fn read(value: &Value, env: &Env<World>) -> f32 {
        env.float_argument(value)
    }
}

impl Argument for f64 {
    #[inline(always)]
    fn read(value: &Value, env: &Env<World>) -> f64 {
        value.to_double(&env.rules.numbers)
    }
}

impl Argument for bool {
    #[inline]
    fn read(value: &Value, env: &Env<World>) -> bool {
        value.is_true(&env.rules.numbers)
    }
}

impl Argument for [f32; 3] {
    #[inline(always)]
    fn read(value: &Value, env: &Env<World>) -> [f32; 3] {
        env.charge_for_reading(value);
        value.to_vector(&env.rules.numbers)
    }
}

impl Argument for Reference {
    #[inline(always)]
    fn read(value: &Value, env: &Env<World>) -> Reference {
        Reference(env.find(value))
    }
}

/// The type of a built-in's parameter. `take` consumes the parameter's arguments from the front of the list.
pub(crate) trait Parameter: Sized {
    const ARITY: Arity;

    fn take(arguments: &mut &[Value], env: &Env<World>) -> Self;
}

impl<T: Argument> Parameter for T {
    const ARITY: Arity = Arity::REQUIRED;

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn take(arguments: &mut &[Value], env: &Env<World>) -> T {
        const MISSING: &Value = &Value::EMPTY;
        T::read(arguments.split_off_first().unwrap_or(MISSING), env)
    }
}

impl<T: Argument> Parameter for Option<T> {
    const ARITY: Arity = Arity::OPTIONAL;

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn take(arguments: &mut &[Value], env: &Env<World>) -> Option<T> {
        arguments.split_off_first().map(|value| T::read(value, env))
    }
}

impl Parameter for Rest {
    const ARITY: Arity = Arity::ANY;

    #[inline]
    fn take(arguments: &mut &[Value], env: &Env<World>) -> Rest {
        arguments.iter().for_each(|argument| env.charge_for_reading(argument));
        Rest(std::mem::take(arguments).into())
    }
}

impl Parameter for This {
    const ARITY: Arity = Arity::NONE;

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn take(_: &mut &[Value], env: &Env<World>) -> This {
        // The VM calls no method without an object.
        This(env.this.unwrap_or(ObjectId::ROOT))
    }
}

/// A type that a built-in can return. Converting long text checks its length and charges for it, so a text
/// that is no longer than the arguments needs no more than that. Any other text must be built in a [`TextBuf`].
pub(crate) trait ReturnValue {
    fn into_value(self, env: &mut Env<World>) -> Result<Value>;
}

/// Implements [`ReturnValue`] for types whose conversion cannot fail and needs no charge.
macro_rules! return_values {
    ($($kind:ty: $convert:expr;)*) => {$(
        impl ReturnValue for $kind {
            #[inline(always)]
            fn into_value(self, _: &mut Env<World>) -> Result<Value> {
                let convert: fn($kind) -> Value = $convert;
                Ok(convert(self))
            }
        }
    )*};
}

return_values! {
    (): |()| Value::EMPTY;
    bool: |truth| Value::from_int(truth.into());
    i32: Value::from_int;
    f32: |float| Value::from_float(float.into());
    f64: Value::from_float;
    ObjectId: id_value;
    &'static str: Value::from;
}

impl ReturnValue for [f32; 3] {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn into_value(self, env: &mut Env<World>) -> Result<Value> {
        #[cold]
        #[inline(never)]
        fn format(vector: [f32; 3], env: &Env<World>) -> Result<Value> {
            Ok(Value::from_vector(vector, env.rules.numbers.notation))
        }

        // Two returns let the compiler build the common one in place.
        let Some([x, y, z]) = Value::lazy_vector(self, env.rules.numbers.notation) else { return format(self, env) };
        Ok(Value::Vector([x, y, z]))
    }
}

impl ReturnValue for Value {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn into_value(self, env: &mut Env<World>) -> Result<Value> {
        if let Value::Shared(text) = &self {
            env.meter().check_length(text.len())?;
            env.charge_if_new(text);
        }
        Ok(self)
    }
}

impl ReturnValue for Text {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn into_value(self, env: &mut Env<World>) -> Result<Value> {
        Value::from(self).into_value(env)
    }
}

impl ReturnValue for TextBuf {
    #[inline]
    fn into_value(self, env: &mut Env<World>) -> Result<Value> {
        // The bytes were charged as the buffer grew.
        env.meter().charge_memory(LongText::OVERHEAD);
        Ok(Text::from(self).into())
    }
}

impl ReturnValue for Vec<u8> {
    #[inline]
    fn into_value(self, env: &mut Env<World>) -> Result<Value> {
        Text::from(self).into_value(env)
    }
}

impl ReturnValue for String {
    fn into_value(self, env: &mut Env<World>) -> Result<Value> {
        Text::from(self).into_value(env)
    }
}

impl<T: ReturnValue> ReturnValue for Option<T> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn into_value(self, env: &mut Env<World>) -> Result<Value> {
        self.map_or(Ok(Value::EMPTY), |value| value.into_value(env))
    }
}

impl<T: ReturnValue> ReturnValue for Result<T> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn into_value(self, env: &mut Env<World>) -> Result<Value> {
        self?.into_value(env)
    }
}

/// A closure that can be a built-in. `Marker` exists only to keep the blanket implementations from overlapping.
pub(crate) trait Body<Marker>: 'static {
    const ARITY: Arity;
    const IS_PURE: bool;

    fn call(&self, env: &mut Env<World>, arguments: &[Value]) -> Result<Value>;
}

/// Marks a closure whose first parameter is an `Env<P>`.
pub(crate) struct WithEnv<P>(PhantomData<P>);

/// Implements [`Body`] for closures with these parameters, and with each shorter list of them.
macro_rules! bodies {
    () => { bodies!(@one); };
    ($first:ident $($rest:ident)*) => {
        bodies!(@one $first $($rest)*);
        bodies!($($rest)*);
    };
    (@one $($parameter:ident)*) => {
        #[allow(non_snake_case, unused_mut, unused_variables)]
        impl<Func, R, $($parameter),*> Body<($($parameter,)*)> for Func
        where
            Func: Fn($($parameter),*) -> R + 'static,
            R: ReturnValue,
            $($parameter: Parameter,)*
        {
            const ARITY: Arity = Arity::NONE$(.plus($parameter::ARITY))*;
            const IS_PURE: bool = true;

            #[inline(always)]
            fn call(&self, env: &mut Env<World>, mut arguments: &[Value]) -> Result<Value> {
                self($($parameter::take(&mut arguments, env)),*).into_value(env)
            }
        }

        #[allow(non_snake_case, unused_mut, unused_variables)]
        impl<Func, P: Parts, R, $($parameter),*> Body<(WithEnv<P>, $($parameter,)*)> for Func
        where
            Func: Fn(&mut Env<P>, $($parameter),*) -> R + 'static,
            R: ReturnValue,
            $($parameter: Parameter,)*
        {
            const ARITY: Arity = Arity::NONE$(.plus($parameter::ARITY))*;
            const IS_PURE: bool = P::IS_EMPTY;

            #[inline(always)]
            fn call(&self, env: &mut Env<World>, mut arguments: &[Value]) -> Result<Value> {
                $(let $parameter = $parameter::take(&mut arguments, env);)*
                let result = self(&mut env.restrict(), $($parameter),*);
                result.into_value(env)
            }
        }
    };
}

bodies!(A B C D E F G);
