//! The custom node in which TAML keeps an object's behaviors and their connections.

use tscript::{Result, Value};

use super::connections::{self, End};
use super::templates::{self, Port};
use super::{attach, attached, attachment};
use crate::emulator::{Call, taml};
use crate::paid::{HeapSize, Paid, spend};
use crate::xml::Element;

pub(in crate::emulator) const NODE: &str = "Behaviors";
const CONNECTION: &str = "Connection";
const ID: &str = "Id";

/// Adds the behavior or the connection in one child of the node to `this`, or returns why it cannot be added.
pub(in crate::emulator) fn read_node(call: &mut Call, node: &Element) -> Result<Result<(), &'static str>> {
    if node.is(CONNECTION) {
        return read_connection(call, node);
    }
    let Some(template) = call.find(&node.name, "BehaviorTemplate") else {
        call.callback(call.this, "onBehaviorMissing", &[node.name.as_str().into()])?;
        return Ok(Err("there is no behavior template of that name"));
    };
    let behavior = templates::instantiate(call, template)?;
    for (field, text) in node.attributes.iter().filter(|(field, _)| !field.eq_ignore_ascii_case(ID)) {
        spend(call.meter(), 2, 0)?;
        let text = if templates::is_asset_field(call, behavior, field) { taml::strip_asset_mark(text) } else { text };
        call.store(behavior, field, taml::value_of(text))?;
    }
    let id = Some(Value::from(node.get(ID)).as_i32()).filter(|id| *id > 0);
    attach(call, behavior, id).map(Ok)
}

/// Reads a connection, whose two attributes each have a port as the name and a behavior's id as the value.
fn read_connection(call: &Call, node: &Element) -> Result<Result<(), &'static str>> {
    let behaviors = attached(call)?;
    spend(call.meter(), behaviors.len(), 0)?;
    let end = |(name, id): &(String, String)| {
        let id = Value::from(id.as_str()).as_i32();
        let behavior = *behaviors.iter().find(|behavior| attachment(call, **behavior).id == id)?;
        Some(End { behavior, name: name.clone() })
    };
    let [first, second] = &node.attributes[..] else {
        return Ok(Err("a connection needs exactly two attributes"));
    };
    match (end(first), end(second)) {
        (Some(first), Some(second)) if templates::has_port(call, first.behavior, Port::Output, &first.name) => {
            connections::join(call, &first, &second)
        }
        (Some(first), Some(second)) => connections::join(call, &second, &first),
        _ => Ok(Err("no earlier behavior has the id that it names")),
    }
}

/// Returns the children of the node for `this`. Only the fields that a template declares are saved.
pub(in crate::emulator) fn nodes(call: &Call) -> Result<Paid<Vec<Element>>> {
    let (mut nodes, mut bytes) = (Paid::<Vec<_>>::default(), 0);
    let mut push = |node: Element| {
        bytes += 2 * size_of::<Element>() + node.heap_bytes();
        nodes.grow_to(call.meter(), bytes).map(|nodes| nodes.push(node))
    };
    let behaviors = attached(call)?;
    for &behavior in behaviors.iter() {
        let mut attributes = vec![(ID.to_owned(), attachment(call, behavior).id.to_string())];
        let mut texts = call.meter().reserve(0)?;
        for field in templates::fields(call, behavior)?.iter() {
            let value = call.vm.field(behavior, &field.name);
            texts.resize(texts.bytes() + 6 * value.as_bytes().len())?;
            let text = taml::text_of(&value);
            attributes.push((field.name.clone(), if field.is_asset() { taml::asset_id_text(&text) } else { text }));
        }
        push(Element::new(&call.string(&templates::template_name(call, behavior))?, attributes))?;
    }
    for &behavior in behaviors.iter() {
        for (output, input) in connections::starting_at(call, behavior)?.iter() {
            let attribute = |end: &End| (end.name.clone(), attachment(call, end.behavior).id.to_string());
            if attachment(call, input.behavior).owner == Some(call.this) {
                push(Element::new(CONNECTION, vec![attribute(output), attribute(input)]))?;
            }
        }
    }
    Ok(nodes)
}
