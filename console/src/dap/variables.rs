//! The tree of locals, globals and objects that an editor shows.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use tscript::{Interpreter, Object, Value};

use crate::describe;
use crate::notice::plural;

/// The most children that one node lists. Editors stall on longer lists.
const MAX_CHILDREN: usize = 5000;

/// A node of the tree that the editor can expand.
#[derive(Clone)]
pub(super) enum Node {
    Locals(Option<usize>),
    /// The globals whose names start with this prefix, such as `$` or `$Pref::`.
    Globals(String),
    Object(Object),
    Members(Object),
}

enum Child {
    Value(Value),
    /// A node that is not a variable, with its summary text.
    Folder(Node, String),
}

/// The nodes that have been sent to the editor since the program stopped. A node's `variablesReference` is its index
/// plus 1.
#[derive(Default)]
pub(super) struct Variables(Vec<Node>);

/// Returns the text to show for a value, and the object that the value may refer to.
pub(super) fn shown(vm: &Interpreter, value: &Value) -> (String, Option<Object>) {
    match describe::likely_object(vm, value) {
        Some(object) => (describe::title(vm, object), Some(object)),
        None => (describe::literal(value), describe::referent(vm, value)),
    }
}

impl Variables {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Registers a node and returns its reference. Returns 0 for `None`.
    pub(super) fn reference(&mut self, node: Option<Node>) -> usize {
        node.map_or(0, |node| {
            self.0.push(node);
            self.0.len()
        })
    }

    pub(super) fn node(&self, reference: usize) -> Result<Node, String> {
        let node = reference.checked_sub(1).and_then(|index| self.0.get(index));
        node.cloned().ok_or_else(|| format!("there are no variables of the reference {reference}"))
    }

    pub(super) fn scopes(&mut self, vm: &Interpreter, frame: Option<usize>) -> Json {
        let [locals, globals, objects] = [Node::Locals(frame), Node::Globals("$".into()), Node::Members(vm.root())]
            .map(|node| self.reference(Some(node)));
        json!({"scopes": [
            {"name": "Locals", "presentationHint": "locals", "variablesReference": locals, "expensive": false},
            {"name": "Globals", "variablesReference": globals, "expensive": true},
            {"name": "Objects", "variablesReference": objects, "expensive": true},
        ]})
    }

    pub(super) fn children(&mut self, vm: &Interpreter, reference: usize) -> Result<Json, String> {
        let node = self.node(reference)?;
        let children = children(vm, &node).map_err(|error| error.to_string())?;
        let (left_out, mut variables) = (children.len().saturating_sub(MAX_CHILDREN), Vec::new());
        for (name, child) in children.into_iter().take(MAX_CHILDREN) {
            let mut variable = json!({"name": name});
            let (text, inner) = match child {
                Child::Value(value) => {
                    variable["evaluateName"] = match &node {
                        Node::Object(object) => format!("{object}.{name}").into(),
                        _ => name.into(),
                    };
                    let (text, object) = shown(vm, &value);
                    (text, object.map(Node::Object))
                }
                Child::Folder(node, summary) => {
                    variable["presentationHint"] = json!({"kind": "virtual", "attributes": ["readOnly"]});
                    (summary, Some(node))
                }
            };
            variable["value"] = text.into();
            variable["variablesReference"] = self.reference(inner).into();
            variables.push(variable);
        }
        let more = json!({"name": "...", "value": format!("{left_out} more"), "variablesReference": 0});
        variables.extend((left_out > 0).then_some(more));
        Ok(json!({"variables": variables}))
    }

    /// Sets a child of a node, and returns the value that the child holds afterwards.
    pub(super) fn set(
        &self,
        vm: &mut Interpreter,
        reference: usize,
        name: &str,
        value: Value,
    ) -> Result<Value, String> {
        let node = self.node(reference)?;
        let read = |vm: &Interpreter| {
            let found = children(vm, &node).ok()?.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            if let Some((_, Child::Value(value))) = found { Some(value) } else { None }
        };
        let set = match (&node, read(vm)) {
            (&Node::Locals(frame), Some(_)) => vm.set_local(frame, name, value),
            (Node::Globals(_), Some(_)) => vm.set_global(name, value),
            (&Node::Object(object), Some(_)) => vm.set_field(object, name, value),
            _ => return Err(format!("`{name}` is no variable here")),
        };
        set.map(|()| read(vm).unwrap_or_default()).map_err(|error| error.to_string())
    }
}

fn children(vm: &Interpreter, node: &Node) -> tscript::Result<Vec<(String, Child)>> {
    let folder_of = |object| Child::Folder(Node::Object(object), describe::title(vm, object));
    Ok(match *node {
        Node::Locals(frame) => vm.locals(frame)?.into_iter().map(|(name, value)| (name, Child::Value(value))).collect(),
        Node::Globals(ref prefix) => globals(vm, prefix),
        Node::Members(set) => {
            vm.members(set).into_iter().enumerate().map(|(at, member)| (format!("[{at}]"), folder_of(member))).collect()
        }
        Node::Object(object) => {
            let (mut fields, members) = (vm.fields(object), vm.members(object).len());
            fields.sort_by_key(|field| !field.is_dynamic());
            let members = (members > 0).then(|| Child::Folder(Node::Members(object), plural(members, "object")));
            let folders = [("[members]", members), ("[group]", vm.group(object).map(folder_of))];
            let folders = folders.into_iter().filter_map(|(name, folder)| Some((name.to_owned(), folder?)));
            let fields = fields.iter().map(|field| (field.name().to_owned(), Child::Value(field.value().clone())));
            folders.chain(fields).collect()
        }
    })
}

/// Lists the globals that start with `prefix`. A game has thousands, so names with a further `::` are grouped under a
/// child node.
fn globals(vm: &Interpreter, prefix: &str) -> Vec<(String, Child)> {
    let mut groups = BTreeMap::new();
    for name in vm.globals() {
        let Some((_, rest)) =
            name.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        else {
            continue;
        };
        let group = rest.find("::").map(|at| &name[..prefix.len() + at + 2]);
        let shown = group.unwrap_or(&name);
        // Array elements are sorted by number, so that 10 follows 9.
        let stem = shown.trim_end_matches(|c: char| c.is_ascii_digit());
        let order = (stem.to_ascii_lowercase(), shown.len(), shown[stem.len()..].to_owned());
        groups.entry(order).or_insert((shown.to_owned(), 0)).1 += usize::from(group.is_some());
    }
    let child = |(name, count): (String, usize)| match count {
        0 => (name.clone(), Child::Value(vm.global(&name))),
        _ => (name.clone(), Child::Folder(Node::Globals(name), plural(count, "variable"))),
    };
    groups.into_values().map(child).collect()
}
