//! Models Torque2D's behaviors: script classes whose instances are attached to an object.

use tscript::{NewObject, Object, Result, UnknownCall, Value};

use super::call::{count, id_or, ok};
use super::{Call, Models};

pub(super) const MODELS: Models = &[
    ("BehaviorTemplate::addBehaviorField", |c| {
        c.own(|fields: &mut Defaults| fields.0.push((c.text(0), c.arg(3))));
        ok(true)
    }),
    ("BehaviorTemplate::createInstance", |c| {
        let template = c.vm.name(c.this).unwrap_or_default();
        let mut new = NewObject::new("BehaviorInstance");
        for (field, default) in c.own(|fields: &mut Defaults| fields.0.clone()) {
            new = new.field(&field, default);
        }
        let instance = c.vm.create(new)?;
        c.state(instance, |own: &mut Template| own.0 = template);
        ok(instance)
    }),
    ("BehaviorInstance::getTemplateName", |c| ok(template(c, c.this))),
    ("BehaviorComponent::addBehavior", |c| {
        let Some(behavior) = c.object(0) else {
            return ok(false);
        };
        c.own(|all: &mut Attached| all.0.push(behavior));
        c.vm.set_field(behavior, "owner", c.this)?;
        send(c, behavior, "onBehaviorAdd", &[]).and(ok(true))
    }),
    ("BehaviorComponent::removeBehavior", |c| {
        let Some(behavior) = c.object(0).filter(|b| attached(c).contains(b)) else {
            return ok(false);
        };
        c.own(|all: &mut Attached| all.0.retain(|other| *other != behavior));
        send(c, behavior, "onBehaviorRemove", &[])?;
        if c.flag(1, true) {
            c.delete(behavior)?;
        }
        ok(true)
    }),
    ("BehaviorComponent::getBehaviorCount", |c| count(attached(c).len())),
    ("BehaviorComponent::getBehaviorByIndex", |c| id_or(c.index(0).and_then(|at| attached(c).get(at).copied()), 0)),
    ("BehaviorComponent::getBehavior", |c| {
        let is_named = |b: &Object| template(c, *b).eq_ignore_ascii_case(&c.text(0));
        id_or(attached(c).into_iter().find(is_named), 0)
    }),
];

/// The fields of a template, with their default values.
#[derive(Default)]
struct Defaults(Vec<(String, Value)>);

/// The name of the template that a behavior is an instance of.
#[derive(Default)]
struct Template(String);

#[derive(Default)]
struct Attached(Vec<Object>);

fn attached(call: &Call) -> Vec<Object> {
    call.own(|all: &mut Attached| {
        all.0.retain(|behavior| call.vm.exists(*behavior));
        all.0.clone()
    })
}

fn template(call: &Call, behavior: Object) -> String {
    call.state(behavior, |own: &mut Template| own.0.clone())
}

/// Calls the named function of a behavior's template. Returns `None` if there is no such function.
fn send(call: &mut Call, behavior: Object, name: &str, args: &[Value]) -> Result<Option<Value>> {
    let function = format!("{}::{name}", template(call, behavior));
    if !call.vm.is_a(behavior, "BehaviorInstance") || !call.vm.has_function(&function) {
        return Ok(None);
    }
    call.vm.call(&function, [&[behavior.into()], args].concat()).map(Some)
}

/// Forwards an unknown method call. A behavior has the methods of its template. Any other object forwards the call to
/// the last of its behaviors that has the method.
pub(super) fn forward(call: &mut Call, object: Object, sent: &UnknownCall) -> Result<Option<Value>> {
    for behavior in attached(&call.on(object)).into_iter().chain([object]).rev() {
        if let Some(result) = send(call, behavior, sent.name(), sent.args())? {
            return Ok(Some(result));
        }
    }
    Ok(None)
}
