//! The custom node for the collision shapes of a scene object. A scene keeps only the count of an object's shapes, so
//! those that can be written are those that were read.

use tscript::{Result, Value};

use super::custom::Kept;
use super::format::custom_name;
use crate::emulator::Call;
use crate::paid::spend;
use crate::xml::Element;

/// The elements of the shapes that have points, each with the method that creates its shape from all of them.
const OUTLINES: [(&str, &str); 3] = [
    ("Polygon", "createPolygonCollisionShape"),
    ("Chain", "createChainCollisionShape"),
    ("Edge", "createEdgeCollisionShape"),
];

fn is_shapes(call: &Call, node: &Element) -> bool {
    custom_name(node).is_some_and(|name| name.eq_ignore_ascii_case("CollisionShapes"))
        && call.vm.is_a(call.this, "SceneObject")
}

/// Gives the call's `this` the shapes in a custom node, if the node has any.
pub(super) fn create(call: &mut Call, node: &Element) -> Result<()> {
    for shape in if is_shapes(call, node) { &node.children[..] } else { &[] } {
        spend(call.meter(), 1 + shape.children.len(), 0)?;
        let points: Vec<_> =
            shape.children.iter().filter(|child| child.is("Point")).map(|point| point.text.trim()).collect();
        let (method, args) = match OUTLINES.iter().find(|(name, _)| shape.is(name)) {
            Some(&("Edge", method)) => (method, points.into_iter().map(Value::from).collect()),
            Some(&(_, method)) => (method, vec![points.join(" ").into()]),
            None if shape.is("Circle") => {
                let given =
                    ["Radius", "Offset"].map(|name| shape.get(name)).into_iter().take_while(|text| !text.is_empty());
                ("createCircleCollisionShape", given.map(Value::from).collect())
            }
            None => continue,
        };
        call.callback(call.this, method, &args)?;
    }
    Ok(())
}

/// Warns if a script has added or removed shapes of the call's `this`, since a file will not show that.
pub(super) fn warn_of_changes(call: &mut Call) -> Result<()> {
    if !super::is_original(call) || !call.vm.is_a(call.this, "SceneObject") {
        return Ok(());
    }
    let nodes = call.own(|kept: &Kept| kept.0.copied(call.meter()))?;
    let read: usize = nodes.iter().filter(|node| is_shapes(call, node)).map(|node| node.children.len()).sum();
    if usize::try_from(call.callback(call.this, "getCollisionShapeCount", &[])?.as_i32()) != Ok(read) {
        call.fail("TAML does not show the collision shapes that a script has added or removed")?;
    }
    Ok(())
}
