//! Converts values between scripts and JavaScript.
//!
//! Script text is bytes. It crosses in the form of file names, which converts back to the same bytes.

use std::marker::PhantomData;

use js_sys::{Array, Uint8Array};
use serde::Deserialize;
use tscript::{Error, FromValue, Interpreter, Object, Result, ScriptValue, Value};
use tscript_files::name::{decode, encode};
use wasm_bindgen::prelude::*;

use crate::{Outcome, from_json, vm::Vm};

/// The types in which JavaScript can ask for a value.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Type {
    Text,
    Bytes,
    Int,
    Number,
    Bool,
    Vector,
    Object,
}

/// Evaluates `$body` with `$T` as the Rust type of a [`Type`].
macro_rules! with_type {
    ($T:ident = $type:expr => $body:expr) => {
        crate::value::with_type!($T = $type => $body;
            Text Value, Bytes Vec<u8>, Int i32, Number f64, Bool bool, Vector [f32; 3], Object Option<tscript::Object>)
    };
    ($T:ident = $type:expr => $body:expr; $($Variant:ident $Rust:ty),+) => {
        match $type {
            $(Type::$Variant => {
                type $T = $Rust;
                $body
            })+
        }
    };
}
pub(crate) use with_type;

impl Type {
    pub(crate) fn convert(self, vm: &Interpreter, value: &Value) -> Result<JsValue> {
        with_type!(T = self => vm.convert::<T>(value).map(T::into_js))
    }
}

pub(crate) trait IntoJs: FromValue + 'static {
    fn into_js(self) -> JsValue;
}

macro_rules! into_js {
    ($($Rust:ty: $convert:expr;)*) => {$(
        impl IntoJs for $Rust {
            fn into_js(self) -> JsValue {
                let convert: fn($Rust) -> JsValue = $convert;
                convert(self)
            }
        }
    )*};
}

into_js! {
    Value: |value| text(&value).into();
    Vec<u8>: |bytes| Uint8Array::from(&bytes[..]).into();
    i32: JsValue::from;
    f64: JsValue::from;
    bool: JsValue::from;
    [f32; 3]: |vector| vector.into_iter().map(JsValue::from).collect::<Array>().into();
    Option<Object>: |object| object.map(Object::id).into();
}

/// A value of JavaScript that is read from scripts as a `T`.
pub(crate) struct Js<T>(pub(crate) JsValue, PhantomData<T>);

impl<T> Js<T> {
    pub(crate) fn new(value: JsValue) -> Self {
        Self(value, PhantomData)
    }
}

impl<T: IntoJs> FromValue for Js<T> {
    const EXPECTED: &'static str = T::EXPECTED;
    const TYPE_NAME: &'static str = T::TYPE_NAME;

    fn from_value(value: ScriptValue) -> Option<Self> {
        value.get().map(T::into_js).map(Self::new)
    }
}

impl<T> From<Js<T>> for Value {
    fn from(Js(value, _): Js<T>) -> Value {
        from_js(&value)
    }
}

pub(crate) fn text(value: &Value) -> String {
    decode(&value.as_bytes())
}

/// Converts a number, a string, bytes or an array of numbers. `js/values.ts` has turned everything else into one of them.
pub(crate) fn from_js(value: &JsValue) -> Value {
    if let Some(number) = value.as_f64() {
        // A whole number keeps all its digits, which matters for ids and flags.
        let whole = number as i64;
        return if whole as f64 == number && whole.unsigned_abs() < 1 << 53 { whole.into() } else { number.into() };
    }
    if let Some(text) = value.as_string() {
        return encode(&text).into();
    }
    if let Some(bytes) = value.dyn_ref::<Uint8Array>() {
        return bytes.to_vec().into();
    }
    let items = value.dyn_ref::<Array>().into_iter().flat_map(Array::iter);
    let numbers: Vec<_> = items.map(|item| item.as_f64().unwrap_or_default() as f32).collect();
    match numbers[..] {
        [x, y, z] => [x, y, z].into(),
        _ => numbers.iter().map(|&number| Value::from(number).to_string()).collect::<Vec<_>>().join(" ").into(),
    }
}

pub(crate) fn all_from_js(values: &[JsValue]) -> Vec<Value> {
    values.iter().map(from_js).collect()
}

pub(crate) fn object_of(vm: &Interpreter, id: u32) -> Result<Object> {
    vm.object(id).ok_or_else(|| Error::with_kind(tscript::ErrorKind::NotFound, format!("there is no object {id}")))
}

#[wasm_bindgen]
impl Vm {
    pub fn convert(&self, value: &JsValue, type_json: &str) -> Outcome<JsValue> {
        let (value, to): (_, Type) = (from_js(value), from_json(type_json)?);
        self.try_with(move |vm| to.convert(vm, &value))
    }
}
