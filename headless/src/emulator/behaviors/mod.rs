//! Models Torque2D's behaviors: script classes whose instances are attached to an object, and can signal each other.

mod connections;
mod nodes;
mod templates;

use tscript::{Object, Result, UnknownCall, Value};

pub(super) use nodes::{NODE, nodes, read_node};

use super::call::{QUOTED_CHARS, count, id_or, ok};
use super::weak_objects::WeakObjects;
use super::{Call, Models};
use crate::paid::{Paid, heap_size, spend};
use crate::record_budget::shortened;
use templates::{Port, template_name};

pub(super) const MODELS: Models = &[
    ("BehaviorTemplate::addBehaviorField", templates::add_field),
    ("BehaviorTemplate::getBehaviorFieldCount", templates::field_count),
    ("BehaviorTemplate::getBehaviorField", templates::describe_field),
    ("BehaviorTemplate::addBehaviorInput", |c| templates::add_port(c, Port::Input)),
    ("BehaviorTemplate::addBehaviorOutput", |c| templates::add_port(c, Port::Output)),
    ("BehaviorTemplate::hasBehaviorInput", |c| ok(templates::declares(c, c.this, Port::Input, &c.text(0)?))),
    ("BehaviorTemplate::hasBehaviorOutput", |c| ok(templates::declares(c, c.this, Port::Output, &c.text(0)?))),
    ("BehaviorTemplate::createInstance", |c| ok(templates::instantiate(c, c.this)?)),
    ("BehaviorInstance::getTemplateName", |c| ok(template_name(c, c.this))),
    ("BehaviorComponent::addBehavior", |c| match c.object_of(0, "BehaviorInstance") {
        Some(behavior) => attach(c, behavior, None).and(ok(true)),
        None => c.fail("there is no such behavior to add"),
    }),
    ("BehaviorComponent::removeBehavior", |c| match c.object(0) {
        Some(behavior) => ok(detach(c, behavior, c.flag(1, true))?),
        None => ok(false),
    }),
    ("BehaviorComponent::clearBehaviors", |c| clear(c).and(ok(()))),
    ("BehaviorComponent::getBehaviorCount", |c| count(attached(c)?.len())),
    ("BehaviorComponent::getBehaviorByIndex", |c| {
        id_or(attached(c)?.get(c.index(0).unwrap_or(usize::MAX)).copied(), 0)
    }),
    ("BehaviorComponent::getBehavior", |c| {
        let name = c.text(0)?;
        for &behavior in attached(c)?.iter() {
            if c.string(&template_name(c, behavior))?.eq_ignore_ascii_case(&name) {
                return ok(behavior);
            }
        }
        ok(0)
    }),
    ("BehaviorComponent::connect", connections::connect),
    ("BehaviorComponent::disconnect", connections::disconnect),
    ("BehaviorComponent::raise", connections::raise),
    ("BehaviorComponent::getBehaviorConnectionCount", |c| count(connections::of_arguments(c)?.len())),
    ("BehaviorComponent::getBehaviorConnection", connections::describe),
];

#[derive(Default)]
struct Attached {
    behaviors: WeakObjects,
    /// The highest [`Attachment::id`] so far.
    last_id: i32,
}

/// What a behavior knows of the object that has it.
#[derive(Clone, Copy, Default)]
struct Attachment {
    owner: Option<Object>,
    /// The number by which a file's connections refer to the behavior.
    id: i32,
}

heap_size!(Attached { behaviors, last_id }, Attachment { owner, id });

fn attachment(call: &Call, behavior: Object) -> Attachment {
    call.get(behavior)
}

fn attached(call: &Call) -> Result<Paid<Vec<Object>>> {
    // Every unknown method call comes here, and must not leave state on an object that has no behaviors.
    if call.own(|all: &Attached| all.behaviors.is_empty()) {
        return Ok(Paid::default());
    }
    call.change_own(|all: &mut Attached| all.behaviors.living(call))?
}

/// Adds a behavior to `this`, with the next id unless a file gives one.
fn attach(call: &mut Call, behavior: Object, id: Option<i32>) -> Result<()> {
    let id = call.change_own(|all: &mut Attached| {
        let id = id.unwrap_or(all.last_id.saturating_add(1));
        all.last_id = all.last_id.max(id);
        all.behaviors.push(call, behavior).map(|()| id)
    })??;
    call.change(behavior, |attachment: &mut Attachment| *attachment = Attachment { owner: Some(call.this), id })?;
    call.store(behavior, "owner", call.this)?;
    send(call, behavior, "onBehaviorAdd", &[]).map(drop)
}

/// Attaches the behaviors that a level of Torque Game Builder lists in the fields `_behavior0`, `_behavior1` and so on.
/// Each holds a template's name, and then the names and values of fields, separated by tabs.
pub(super) fn attach_declared(call: &mut Call) -> Result<()> {
    if !call.vm.is_a(call.this, "BehaviorComponent") {
        return Ok(());
    }
    for index in 0.. {
        let declared = call.field(call.this, &format!("_behavior{index}"))?;
        let mut parts = declared.split('\t');
        let Some(name) = parts.next().filter(|name| !name.is_empty()) else { break };
        let Some(template) = call.find(name, "BehaviorTemplate") else {
            call.fail(&format!("there is no behavior template `{}`", shortened(name, QUOTED_CHARS)))?;
            continue;
        };
        let behavior = templates::instantiate(call, template)?;
        while let (Some(field), Some(value)) = (parts.next(), parts.next()) {
            spend(call.meter(), 2, 0)?;
            call.store(behavior, field, value)?;
        }
        attach(call, behavior, None)?;
    }
    Ok(())
}

/// Removes a behavior from `this`, and returns whether it was there.
fn detach(call: &mut Call, behavior: Object, deletes: bool) -> Result<bool> {
    if !call.change_own(|all: &mut Attached| all.behaviors.remove(call.meter(), behavior))?? {
        return Ok(false);
    }
    send(call, behavior, "onBehaviorRemove", &[])?;
    connections::forget(call, behavior);
    call.take::<Attachment>(behavior);
    if deletes { call.delete(behavior) } else { call.store(behavior, "owner", ()) }.and(Ok(true))
}

/// Removes and deletes the behaviors of `this`.
pub(super) fn clear(call: &mut Call) -> Result<()> {
    attached(call)?.iter().try_for_each(|behavior| detach(call, *behavior, true).map(drop))
}

/// Calls the named function of a behavior's template. Returns `None` if there is no such function.
fn send(call: &mut Call, behavior: Object, name: &str, args: &[Value]) -> Result<Option<Value>> {
    let function = call.string(&template_name(call, behavior))?.map(|template| format!("{template}::{name}"));
    if !call.vm.is_a(behavior, "BehaviorInstance") || !call.vm.has_function(&function) {
        return Ok(None);
    }
    call.vm.call(&function, [&[behavior.into()], args].concat()).map(Some)
}

/// Makes a callback as Torque2D does: on each behavior of an object that has the method, and then on the object.
pub(super) fn callback(call: &mut Call, object: Object, name: &str, args: &[Value]) -> Result<Value> {
    for &behavior in attached(&call.on(object))?.iter() {
        send(call, behavior, name, args)?;
    }
    call.callback(object, name, args)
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
