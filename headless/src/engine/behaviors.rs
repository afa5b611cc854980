//! Torque2D's behaviors: script classes whose instances are attached to an object.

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
        let mut new = NewObject::new("BehaviorInstance").field("class", template);
        for (field, default) in c.own(|fields: &mut Defaults| fields.0.clone()) {
            new = new.field(&field, default);
        }
        ok(c.vm.create(new)?)
    }),
    ("BehaviorInstance::getTemplateName", |c| ok(c.field(c.this, "class"))),
    ("BehaviorComponent::addBehavior", |c| {
        let Some(behavior) = c.object(0) else {
            return ok(false);
        };
        c.own(|all: &mut Attached| all.0.push(behavior));
        c.vm.set_field(behavior, "owner", c.this)?;
        c.callback(behavior, "onBehaviorAdd", &[]).and(ok(true))
    }),
    ("BehaviorComponent::removeBehavior", |c| {
        let Some(behavior) = c.object(0).filter(|b| attached(c).contains(b)) else {
            return ok(false);
        };
        c.own(|all: &mut Attached| all.0.retain(|other| *other != behavior));
        c.callback(behavior, "onBehaviorRemove", &[])?;
        if c.flag(1, true) {
            c.delete(behavior)?;
        }
        ok(true)
    }),
    ("BehaviorComponent::getBehaviorCount", |c| count(attached(c).len())),
    ("BehaviorComponent::getBehaviorByIndex", |c| id_or(c.index(0).and_then(|at| attached(c).get(at).copied()), 0)),
    ("BehaviorComponent::getBehavior", |c| {
        let is_named = |b: &Object| c.field(*b, "class").eq_ignore_ascii_case(&c.text(0));
        id_or(attached(c).into_iter().find(is_named), 0)
    }),
];

/// The fields of a template, with the values that its instances start with.
#[derive(Default)]
struct Defaults(Vec<(String, Value)>);

#[derive(Default)]
struct Attached(Vec<Object>);

fn attached(call: &Call) -> Vec<Object> {
    call.own(|all: &mut Attached| {
        all.0.retain(|behavior| call.vm.exists(*behavior));
        all.0.clone()
    })
}

/// A method that an object lacks is answered by the last of its behaviors that has it.
pub(super) fn forward(call: &mut Call, owner: Object, sent: &UnknownCall) -> Result<Option<Value>> {
    let mut behaviors = attached(&call.on(owner)).into_iter();
    let behavior = behaviors.rfind(|behavior| call.vm.has_method(*behavior, sent.name()));
    (behavior.map(|behavior| call.vm.call_method(behavior, sent.name(), sent.args()))).transpose()
}
