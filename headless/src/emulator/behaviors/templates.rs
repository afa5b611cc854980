//! Behavior templates, which declare the fields, the inputs and the outputs of their instances.

use tscript::{NewObject, Object, Result, Value};

use crate::emulator::Call;
use crate::emulator::call::{count, ok};
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::paid::{Paid, heap_size};

#[derive(Clone)]
pub(super) struct Field {
    pub(super) name: String,
    kind: String,
    default: Value,
}

impl Field {
    pub(super) fn is_asset(&self) -> bool {
        self.kind.eq_ignore_ascii_case("asset")
    }
}

#[derive(Clone, Copy)]
pub(super) enum Port {
    Input,
    Output,
}

impl Port {
    fn key(self, name: &str) -> Key {
        Key::text("port", name).and(self as u8)
    }
}

#[derive(Default)]
struct Template {
    fields: IndexedList<Field>,
    /// The inputs and outputs, of which only the keys matter.
    ports: IndexedList<bool>,
}

/// The template that a behavior is an instance of, and the name that it had then.
#[derive(Default)]
struct Origin {
    template: Option<Object>,
    name: Value,
}

heap_size!(Field { name, kind, default }, Template { fields, ports }, Origin { template, name });

fn field_key(name: &str) -> Key {
    Key::text("field", name)
}

pub(super) fn add_field(call: &mut Call) -> Result<Value> {
    let (name, kind) = (call.text(0)?, call.text(2)?);
    let key = field_key(&name);
    if call.own(|template: &Template| template.fields.find(key).is_some()) {
        return ok(false);
    }
    let field = Field { name: name.to_string(), kind: kind.to_string(), default: call.arg(3) };
    call.change_own(|template: &mut Template| template.fields.push(field, &[key])).and(ok(true))
}

pub(super) fn field_count(call: &mut Call) -> Result<Value> {
    count(call.own(|template: &Template| template.fields.len()))
}

pub(super) fn describe_field(call: &mut Call) -> Result<Value> {
    call.own(|template: &Template| {
        let Some(field) = call.index(0).and_then(|index| template.fields.get(index)) else { return ok(()) };
        let mut text = Paid::<String>::default();
        for part in [field.name.as_str(), "\t", &field.kind, "\t", &call.string(&field.default)?] {
            text.push_str(call.meter(), part)?;
        }
        ok(&*text)
    })
}

pub(super) fn add_port(call: &mut Call, port: Port) -> Result<Value> {
    let name = call.text(0)?;
    if declares(call, call.this, port, &name) {
        return ok(false);
    }
    call.change_own(|template: &mut Template| template.ports.push(true, &[port.key(&name)])).and(ok(true))
}

pub(super) fn declares(call: &Call, template: Object, port: Port, name: &str) -> bool {
    call.read(template, |template: &Template| template.ports.find(port.key(name)).is_some())
}

pub(super) fn instantiate(call: &mut Call, template: Object) -> Result<Object> {
    let name = call.hold(call.vm.name(template).unwrap_or_default())?;
    let fields = call.read(template, |template: &Template| template.fields.copied(call.meter()))?;
    let new = NewObject::new("BehaviorInstance").field("template", name.as_str());
    let instance = call.vm.create(fields.iter().fold(new, |new, field| new.field(&field.name, &field.default)))?;
    let origin = Origin { template: Some(template), name: name.as_str().into() };
    call.change(instance, |own: &mut Origin| *own = origin).and(Ok(instance))
}

pub(super) fn template_name(call: &Call, behavior: Object) -> Value {
    call.read(behavior, |origin: &Origin| origin.name.clone())
}

/// Calls `work` with a behavior's template, which is empty if it has been deleted.
fn read_template<R>(call: &Call, behavior: Object, work: impl FnOnce(&Template) -> R) -> R {
    match call.read(behavior, |origin: &Origin| origin.template) {
        Some(template) => call.read(template, work),
        None => work(&Template::default()),
    }
}

pub(super) fn has_port(call: &Call, behavior: Object, port: Port, name: &str) -> bool {
    read_template(call, behavior, |template| template.ports.find(port.key(name)).is_some())
}

pub(super) fn fields(call: &Call, behavior: Object) -> Result<Paid<Vec<Field>>> {
    read_template(call, behavior, |template| template.fields.copied(call.meter()))
}

pub(super) fn is_asset_field(call: &Call, behavior: Object, name: &str) -> bool {
    read_template(call, behavior, |template| template.fields.find(field_key(name)).is_some_and(Field::is_asset))
}
