//! Classes whose objects hold a value of JavaScript.

use js_sys::{Array, Function};
use serde::Deserialize;
use tscript::{Class, Error, Interpreter, Object, Value};
use wasm_bindgen::prelude::*;

use crate::natives::{Callback, message};
use crate::value::{Js, Type, with_type};
use crate::vm::Vm;
use crate::{Outcome, from_json};

/// The value that an object holds, or the message with which creating that value has failed.
pub(crate) struct Data(pub(crate) Result<JsValue, String>);

impl Data {
    pub(crate) fn value(&self) -> JsValue {
        self.0.clone().unwrap_or_default()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Declaration {
    name: String,
    parent: Option<String>,
    is_extension: bool,
    fields: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    name: String,
    #[serde(rename = "type")]
    of: Type,
    count: u32,
}

/// The callbacks of a class.
#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Members;

    #[wasm_bindgen(method, getter)]
    fn create(this: &Members) -> Option<Function>;

    #[wasm_bindgen(method, getter, js_name = onAdd)]
    fn on_add(this: &Members) -> Option<Function>;

    #[wasm_bindgen(method, getter, js_name = onRemove)]
    fn on_remove(this: &Members) -> Option<Function>;

    #[wasm_bindgen(method)]
    fn get(this: &Members, data: JsValue, field: usize, index: usize) -> JsValue;

    #[wasm_bindgen(method)]
    fn set(this: &Members, data: JsValue, field: usize, index: usize, value: JsValue);
}

fn with_field(class: Class<Data>, number: usize, field: &Field, members: &Members) -> Class<Data> {
    let (reader, writer) = (members.clone(), members.clone());
    with_type!(T = field.of => class.array_field(
        &field.name,
        field.count,
        move |data, index| Js::<T>::new(reader.get(data.value(), number, index)),
        move |data, index, value| writer.set(data.value(), number, index, value.0),
    ))
}

#[wasm_bindgen]
impl Vm {
    #[wasm_bindgen(js_name = defineClass)]
    pub fn define_class(&self, declaration: &str, members: &Members) -> Outcome {
        let Declaration { name, parent, is_extension, fields } = from_json(declaration)?;
        let mut class = match members.create() {
            Some(create) => Class::new(&name, move || Data(create.call0(&JsValue::UNDEFINED).map_err(|e| message(&e)))),
            None => Class::inheriting(&name),
        };
        class = parent.iter().fold(class, |class, parent| class.parent(parent));
        class = fields.iter().zip(0..).fold(class, |class, (field, number)| with_field(class, number, field, members));

        let arguments = |object: Object| Array::of1(&object.id().into());
        let on_add = members.on_add().map(|hook| Callback::new(hook, self));
        class = class.admit(move |vm: &mut Interpreter, object| match (vm.data(object), &on_add) {
            (Some(Data(Err(message))), _) => Err(Error::new(message)),
            (_, Some(hook)) => Ok(hook.call(vm, &arguments(object))? != JsValue::FALSE),
            (_, None) => Ok(true),
        });
        if let Some(hook) = members.on_remove().map(|hook| Callback::new(hook, self)) {
            class = class.on_remove(move |vm, object| hook.call(vm, &arguments(object)).map(drop));
        }
        self.try_with(move |vm| match is_extension {
            true => vm.extend_class(class),
            false => vm.register_class(class.script_callbacks().script_namespaces()),
        })
    }
}
