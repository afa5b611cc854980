//! Functions, methods and globals that JavaScript implements.

use std::rc::Rc;

use js_sys::{Array, Function};
use serde::Deserialize;
use tscript::{DiagnosticKind, Error, Interpreter, Object, Result, Value};
use wasm_bindgen::prelude::*;

use crate::lender::Lender;
use crate::value::{Js, Type, from_js, text, with_type};
use crate::vm::Vm;
use crate::{Outcome, from_json};

/// Returns the message of what a callback has thrown. `js/host.ts` has turned the exception into a string.
pub(crate) fn message(thrown: &JsValue) -> String {
    thrown.as_string().unwrap_or_else(|| "JavaScript has run out of stack".to_owned())
}

/// A function of JavaScript that may use the interpreter.
pub(crate) struct Callback {
    function: Function,
    lender: Rc<Lender>,
}

impl Callback {
    pub(crate) fn new(function: Function, vm: &Vm) -> Self {
        Self { function, lender: Rc::clone(&vm.lender) }
    }

    pub(crate) fn call(&self, vm: &mut Interpreter, arguments: &Array) -> Result<JsValue> {
        let result = self.lender.lend(vm, || self.function.apply(&JsValue::UNDEFINED, arguments));
        result.map_err(|thrown| Error::new(message(&thrown)))
    }
}

#[derive(Deserialize)]
struct Prototype {
    signature: String,
    help: String,
    required: Vec<Type>,
    optional: Vec<Type>,
    rest: Option<Type>,
}

impl Prototype {
    /// Converts the arguments, or returns why they do not fit.
    fn convert(&self, vm: &Interpreter, given: &[Value], converted: &Array) -> std::result::Result<(), String> {
        let listed = self.required.iter().chain(&self.optional);
        if given.len() < self.required.len() || (given.len() > listed.clone().count() && self.rest.is_none()) {
            return Err(format!("cannot take {}", tscript_analysis::plural(given.len(), "argument")));
        }
        for ((value, to), number) in given.iter().zip(listed.chain(self.rest.iter().cycle())).zip(1..) {
            let is_optional = (self.required.len() + 1..=self.required.len() + self.optional.len()).contains(&number);
            let argument = match to {
                Type::Object if !is_optional => vm.convert::<Object>(value).map(|object| object.id().into()),
                _ => to.convert(vm, value),
            };
            let misfit = |cause: Error| format!("{} as argument {number}", cause.diagnostic().message());
            converted.push(&argument.map_err(misfit)?);
        }
        Ok(())
    }

    fn call(&self, body: &Callback, vm: &mut Interpreter, object: Option<Object>, given: &[Value]) -> Result<Value> {
        let arguments = Array::of1(&object.map(Object::id).into());
        match self.convert(vm, given, &arguments) {
            Ok(()) => Ok(from_js(&body.call(vm, &arguments)?)),
            Err(cause) => {
                let name = self.signature.split('(').next().unwrap_or_default();
                vm.warn(DiagnosticKind::Arguments, name, &format!("`{}` {cause}, and was not run", self.signature));
                Ok(Value::default())
            }
        }
    }
}

#[wasm_bindgen]
impl Vm {
    /// Registers `body`, which receives the id of a method's object, and then the arguments.
    pub fn define(&self, prototype: &str, is_method: bool, body: Function) -> Outcome {
        let (prototype, body): (Prototype, _) = (from_json(prototype)?, Callback::new(body, self));
        let (signature, help) = (prototype.signature.clone(), prototype.help.clone());
        self.try_with(move |vm| match is_method {
            true => {
                vm.register_method(&signature, &help, move |vm: &mut Interpreter, this: Object, given: &[Value]| {
                    prototype.call(&body, vm, Some(this), given)
                })
            }
            false => vm.register_function(&signature, &help, move |vm: &mut Interpreter, given: &[Value]| {
                prototype.call(&body, vm, None, given)
            }),
        })
    }

    /// Sets the fallback, which receives the namespace, the name, the object's id and then the arguments. It declines a
    /// call by returning `undefined`.
    #[wasm_bindgen(js_name = onUnknownFunction)]
    pub fn on_unknown_function(&self, fallback: Function) -> Outcome {
        let fallback = Callback::new(fallback, self);
        self.try_with(move |vm| {
            vm.on_unknown_function(move |vm, call| {
                let callee = [call.namespace().into(), call.name().into(), call.object().map(Object::id).into()];
                let arguments = callee.into_iter().chain(call.args().iter().map(|value| JsValue::from(text(value))));
                let result = fallback.call(vm, &arguments.collect())?;
                Ok((!result.is_undefined()).then(|| from_js(&result)))
            });
            Ok(())
        })
    }

    /// Binds a global to two accessors, which do not throw.
    #[wasm_bindgen(js_name = bindGlobal)]
    pub fn bind_global(&self, name: String, type_json: &str, get: Function, set: Function) -> Outcome {
        let of: Type = from_json(type_json)?;
        let get = move || get.call0(&JsValue::UNDEFINED).unwrap_or_default();
        let set = move |value: JsValue| drop(set.call1(&JsValue::UNDEFINED, &value));
        self.try_with(move |vm| {
            with_type!(T = of => vm.bind_global(&name, move || Js::<T>::new(get()), move |value| set(value.0)));
            Ok(())
        })
    }
}
