//! Objects, which JavaScript names by their ids.

use js_sys::Array;
use tscript::{FieldInfo, Interpreter, NewObject, Object, Result};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::classes::Data;
use crate::value::{from_js, object_of, text};
use crate::vm::Vm;

fn ids(objects: Vec<Object>) -> Vec<u32> {
    objects.into_iter().map(Object::id).collect()
}

impl Vm {
    fn with_object<T: 'static>(
        &self,
        id: u32,
        work: impl FnOnce(&mut Interpreter, Object) -> Result<T> + 'static,
    ) -> Outcome<T> {
        self.try_with(move |vm| work(vm, object_of(vm, id)?))
    }
}

#[wasm_bindgen]
impl Vm {
    pub fn create(
        &self,
        class: &str,
        name: Option<String>,
        fields: Vec<String>,
        values: Vec<JsValue>,
        group: Option<u32>,
        data: JsValue,
    ) -> Outcome<u32> {
        let mut new = name.iter().fold(NewObject::new(class), |new, name| new.name(name));
        new = fields.iter().zip(&values).fold(new, |new, (field, value)| new.field(field, from_js(value)));
        if !data.is_undefined() {
            new = new.data(Data(Ok(data)));
        }
        self.try_with(move |vm| {
            let group = group.map(|id| object_of(vm, id)).transpose()?;
            Ok(vm.create(group.into_iter().fold(new, NewObject::group))?.id())
        })
    }

    pub fn find(&self, reference: String) -> Outcome<Option<u32>> {
        self.with(move |vm| vm.find(&reference).map(Object::id))
    }

    pub fn objects(&self) -> Outcome<Vec<u32>> {
        self.with(|vm| ids(vm.objects()))
    }

    pub fn root(&self) -> Outcome<u32> {
        self.with(|vm| vm.root().id())
    }

    pub fn exists(&self, id: u32) -> Outcome<bool> {
        self.with(move |vm| vm.object(id).is_some())
    }

    pub fn delete(&self, id: u32) -> Outcome {
        self.with_object(id, Interpreter::delete)
    }

    pub fn name(&self, id: u32) -> Outcome<Option<String>> {
        self.with_object(id, |vm, object| Ok(vm.name(object)))
    }

    #[wasm_bindgen(js_name = className)]
    pub fn class_name(&self, id: u32) -> Outcome<String> {
        self.with_object(id, |vm, object| Ok(vm.class_name(object).unwrap_or_default()))
    }

    #[wasm_bindgen(js_name = isA)]
    pub fn is_a(&self, id: u32, class: String) -> Outcome<bool> {
        self.with_object(id, move |vm, object| Ok(vm.is_a(object, &class)))
    }

    #[wasm_bindgen(js_name = hasMethod)]
    pub fn has_method(&self, id: u32, name: String) -> Outcome<bool> {
        self.with_object(id, move |vm, object| Ok(vm.has_method(object, &name)))
    }

    pub fn field(&self, id: u32, name: String) -> Outcome<String> {
        self.with_object(id, move |vm, object| Ok(text(&vm.field(object, &name))))
    }

    #[wasm_bindgen(js_name = setField)]
    pub fn set_field(&self, id: u32, name: String, value: &JsValue) -> Outcome {
        let value = from_js(value);
        self.with_object(id, move |vm, object| vm.set_field(object, &name, value))
    }

    /// Returns the name and the value of each field, and whether it is dynamic. Many fields can share one long text, so
    /// they cross one by one.
    pub fn fields(&self, id: u32) -> Outcome<Array> {
        let row = |own: &FieldInfo| Array::of3(&own.name().into(), &text(own.value()).into(), &own.is_dynamic().into());
        self.with_object(id, move |vm, object| Ok(vm.fields(object).iter().map(row).collect()))
    }

    pub fn group(&self, id: u32) -> Outcome<Option<u32>> {
        self.with_object(id, |vm, object| Ok(vm.group(object).map(Object::id)))
    }

    pub fn members(&self, id: u32) -> Outcome<Vec<u32>> {
        self.with_object(id, |vm, object| Ok(ids(vm.members(object))))
    }

    pub fn add(&self, id: u32, member: u32) -> Outcome {
        self.with_object(id, move |vm, set| vm.add(set, object_of(vm, member)?))
    }

    pub fn data(&self, id: u32) -> Outcome<JsValue> {
        self.with_object(id, |vm, object| Ok(vm.data(object).map(Data::value).unwrap_or_default()))
    }
}
