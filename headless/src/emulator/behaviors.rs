//! Models Torque2D's behaviors: script classes whose instances are attached to an object.

use tscript::{NewObject, Object, Result, UnknownCall, Value};

use super::call::{count, id_or, ok};
use super::indexed_list::IndexedList;
use super::weak_objects::WeakObjects;
use super::{Call, Models};
use crate::paid::{Paid, heap_size};

pub(super) const MODELS: Models = &[
    ("BehaviorTemplate::addBehaviorField", |c| {
        let field = (c.text(0)?.to_string(), c.arg(3));
        c.change_own(|fields: &mut Defaults| fields.0.push(field, &[]))?;
        ok(true)
    }),
    ("BehaviorTemplate::createInstance", |c| {
        let template = c.hold(c.vm.name(c.this).unwrap_or_default())?;
        let mut new = NewObject::new("BehaviorInstance");
        let defaults = c.own(|fields: &Defaults| fields.0.copied(c.meter()))?;
        for (field, default) in defaults.iter() {
            new = new.field(field, default);
        }
        let instance = c.vm.create(new)?;
        c.change(instance, |own: &mut Template| own.0 = template.as_str().into())?;
        ok(instance)
    }),
    ("BehaviorInstance::getTemplateName", |c| ok(template(c, c.this))),
    ("BehaviorComponent::addBehavior", |c| {
        let Some(behavior) = c.object(0) else {
            return ok(false);
        };
        c.change_own(|all: &mut Attached| all.0.push(c, behavior))??;
        c.vm.set_field(behavior, "owner", c.this)?;
        send(c, behavior, "onBehaviorAdd", &[]).and(ok(true))
    }),
    ("BehaviorComponent::removeBehavior", |c| {
        let Some(behavior) = c.object(0) else {
            return ok(false);
        };
        if !c.change_own(|all: &mut Attached| all.0.remove(c.meter(), behavior))?? {
            return ok(false);
        }
        send(c, behavior, "onBehaviorRemove", &[])?;
        if c.flag(1, true) {
            c.delete(behavior)?;
        }
        ok(true)
    }),
    ("BehaviorComponent::getBehaviorCount", |c| count(attached(c)?.len())),
    ("BehaviorComponent::getBehaviorByIndex", |c| {
        id_or(attached(c)?.get(c.index(0).unwrap_or(usize::MAX)).copied(), 0)
    }),
    ("BehaviorComponent::getBehavior", |c| {
        let name = c.text(0)?;
        for &behavior in attached(c)?.iter() {
            if c.string(&template(c, behavior))?.eq_ignore_ascii_case(&name) {
                return ok(behavior);
            }
        }
        ok(0)
    }),
];

/// The fields of a template, with their default values.
#[derive(Default)]
struct Defaults(IndexedList<(String, Value)>);

/// The name of the template that a behavior is an instance of.
#[derive(Default)]
struct Template(Value);

#[derive(Default)]
struct Attached(WeakObjects);

heap_size!(Defaults(_), Template(_), Attached(_));

fn attached(call: &Call) -> Result<Paid<Vec<Object>>> {
    // Every unknown method call comes here, and must not leave state on an object that has no behaviors.
    if call.own(|all: &Attached| all.0.is_empty()) {
        return Ok(Paid::default());
    }
    call.change_own(|all: &mut Attached| all.0.living(call))?
}

fn template(call: &Call, behavior: Object) -> Value {
    call.read(behavior, |own: &Template| own.0.clone())
}

/// Calls the named function of a behavior's template. Returns `None` if there is no such function.
fn send(call: &mut Call, behavior: Object, name: &str, args: &[Value]) -> Result<Option<Value>> {
    let function = call.string(&template(call, behavior))?.map(|template| format!("{template}::{name}"));
    if !call.vm.is_a(behavior, "BehaviorInstance") || !call.vm.has_function(&function) {
        return Ok(None);
    }
    call.vm.call(&function, [&[behavior.into()], args].concat()).map(Some)
}

/// Forwards an unknown method call. A behavior has the methods of its template. Any other object forwards the call to
/// the last of its behaviors that has the method.
pub(super) fn forward(call: &mut Call, object: Object, sent: &UnknownCall) -> Result<Option<Value>> {
    for behavior in attached(&call.on(object))?.iter().copied().chain([object]).rev() {
        if let Some(result) = send(call, behavior, sent.name(), sent.args())? {
            return Ok(Some(result));
        }
    }
    Ok(None)
}
