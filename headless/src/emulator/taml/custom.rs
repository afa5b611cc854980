//! Reads custom nodes: the elements named `Class.Part`, which hold what an object has besides fields and children.
//! Arrays and behaviors take effect. Any other node, such as that of a scene's joints, is kept so that it can be written back.

use std::rc::Rc;

use tscript::Result;

use super::build::{Builder, FIELD_STEPS};
use super::fields::{Fields, unmarked};
use super::format::{REFERENCE, custom_name, is_object};
use super::shapes;
use crate::emulator::indexed_list::IndexedList;
use crate::emulator::weak_objects::WeakObjects;
use crate::emulator::{Call, behaviors};
use crate::key;
use crate::paid::{heap_size, spend};
use crate::xml::Element;

/// The end of the name of a node that holds one element of each array in a group, such as `Stages_beginarray`.
pub(super) const GROUP_SUFFIX: &str = "_beginarray";

/// The custom nodes that no model can write. In these, a [`REFERENCE`] is the id of an object in the interpreter.
#[derive(Default)]
pub(super) struct Kept(pub(super) IndexedList<Rc<Element>>);

/// The children of an object that is neither a set nor a scene.
#[derive(Default)]
pub(super) struct Children(pub(super) WeakObjects);

heap_size!(Kept(_), Children(_));

/// Applies a custom node to the call's `this`.
pub(super) fn read(builder: &mut Builder, call: &mut Call, fields: &Fields, node: &Element) -> Result<()> {
    spend(call.meter(), FIELD_STEPS * (1 + node.children.len()), 0)?;
    let name = custom_name(node).unwrap_or_default();
    if name.eq_ignore_ascii_case(behaviors::NODE) && call.vm.is_a(call.this, "BehaviorComponent") {
        for child in &node.children {
            if let Err(cause) = behaviors::read_node(call, child)? {
                builder.skip(call, child, cause);
            }
        }
        return Ok(());
    }
    let is_cell = |cell: &Element| key(&cell.name).ends_with(GROUP_SUFFIX) || fields.array(&cell.name).is_some();
    if node.children.iter().all(is_cell) {
        return read_arrays(call, node);
    }
    shapes::create(call, node)?;
    let kept = with_objects(builder, call, node)?;
    call.change_own(|all: &mut Kept| all.0.push(Rc::new(kept), &[]))
}

/// Sets the elements of arrays. The position of a child is the index for all of its attributes.
fn read_arrays(call: &mut Call, node: &Element) -> Result<()> {
    for (index, cell) in node.children.iter().enumerate() {
        for (field, text) in &cell.attributes {
            spend(call.meter(), FIELD_STEPS, 0)?;
            if call.vm.exists(call.this) {
                call.vm.set_field(call.this, &format!("{field}[{index}]"), unmarked(text))?;
            }
        }
    }
    Ok(())
}

/// Copies a node. Each object in it, such as a body of a joint, is created or found, and replaced by a reference.
fn with_objects(builder: &mut Builder, call: &mut Call, node: &Element) -> Result<Element> {
    let mut children = Vec::new();
    for child in &node.children {
        spend(call.meter(), 1 + child.attributes.len(), 0)?;
        if !is_object(child) {
            children.push(with_objects(builder, call, child)?);
        } else if let Some(object) = builder.object(call, child)? {
            children.push(Element::new(&child.name, vec![(REFERENCE.into(), object.to_string())]));
        }
    }
    Ok(Element { children, text: node.text.trim().into(), ..Element::new(&node.name, node.attributes.clone()) })
}
