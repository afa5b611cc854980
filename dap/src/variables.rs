//! The tree of locals, globals and objects that an editor shows.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use tscript::{Interpreter, Object, Value, VariableSet};
use tscript_analysis::plural;
use tscript_inspect::describe::{self, escape_invalid};

use crate::variable_name::{Owner, VariableName};

/// The most children that one node lists. Editors stall on longer lists.
const MAX_CHILDREN: usize = 5000;

/// A node of the tree that the editor can expand.
#[derive(Clone)]
pub(crate) enum Node {
    Locals(Option<usize>),
    /// The globals whose names start with this prefix, such as `$` or `$Pref::`.
    Globals(String),
    Object(Object),
    Members(Object),
}

enum Child {
    Variable(VariableName, Value),
    /// A node that is not a variable, with its summary text.
    Folder(Node, String),
}

/// The nodes that have been sent to the editor since the program stopped. A node's `variablesReference` is its index
/// plus 1.
#[derive(Default)]
pub(crate) struct Variables(Vec<Node>);

/// Returns the text to show for a value, and the object that the value may refer to.
pub(crate) fn shown(vm: &Interpreter, value: &Value) -> (String, Option<Object>) {
    match describe::likely_object(vm, value) {
        Some(object) => (describe::title(vm, object), Some(object)),
        None => (describe::exact_literal(vm, value), describe::referent(vm, value)),
    }
}

impl Variables {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Registers a node and returns its reference. Returns 0 for `None`.
    pub(crate) fn reference(&mut self, node: Option<Node>) -> usize {
        node.map_or(0, |node| {
            self.0.push(node);
            self.0.len()
        })
    }

    pub(crate) fn node(&self, reference: usize) -> Result<Node, String> {
        let node = reference.checked_sub(1).and_then(|index| self.0.get(index));
        node.cloned().ok_or_else(|| format!("there are no variables of the reference {reference}"))
    }

    pub(crate) fn scopes(&mut self, vm: &Interpreter, frame: Option<usize>) -> Json {
        let [locals, globals, objects] = [Node::Locals(frame), Node::Globals("$".into()), Node::Members(vm.root())]
            .map(|node| self.reference(Some(node)));
        json!({"scopes": [
            {"name": "Locals", "presentationHint": "locals", "variablesReference": locals, "expensive": false},
            {"name": "Globals", "variablesReference": globals, "expensive": true},
            {"name": "Objects", "variablesReference": objects, "expensive": true},
        ]})
    }

    pub(crate) fn children(&mut self, vm: &Interpreter, reference: usize) -> Result<Json, String> {
        let node = self.node(reference)?;
        let children = children(vm, &node).map_err(|error| error.to_string())?;
        let (left_out, mut variables) = (children.len().saturating_sub(MAX_CHILDREN), Vec::new());
        for (name, child) in children.into_iter().take(MAX_CHILDREN) {
            let mut variable = json!({"name": name});
            let (text, inner) = match child {
                Child::Variable(name, value) => {
                    if let Some(expression) = name.expression(vm) {
                        variable["evaluateName"] = expression.into();
                    }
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
    pub(crate) fn set(
        &self,
        vm: &mut Interpreter,
        reference: usize,
        name: &str,
        value: Value,
    ) -> Result<Value, String> {
        let node = self.node(reference)?;
        let read = |vm: &Interpreter| {
            let found = children(vm, &node).ok()?.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            if let Some((_, Child::Variable(name, value))) = found { Some((name, value)) } else { None }
        };
        let (variable, _) = read(vm).ok_or_else(|| format!("`{name}` is no variable here"))?;
        variable.set(vm, value).map_err(|error| error.to_string())?;
        Ok(read(vm).map(|(_, value)| value).unwrap_or_default())
    }
}

fn variable(owner: Owner, (name, value): (Vec<u8>, Value)) -> (String, Child) {
    (escape_invalid(&name), Child::Variable(VariableName { owner, name }, value))
}

fn children(vm: &Interpreter, node: &Node) -> tscript::Result<Vec<(String, Child)>> {
    let folder_of = |object| Child::Folder(Node::Object(object), describe::title(vm, object));
    Ok(match *node {
        Node::Locals(frame) => {
            let locals = vm.variables(VariableSet::Locals(frame))?.into_iter();
            locals.map(|local| variable(Owner::Frame(frame), local)).collect()
        }
        Node::Globals(ref prefix) => globals(vm.variables(VariableSet::Globals)?, prefix),
        Node::Members(set) => {
            vm.members(set).into_iter().enumerate().map(|(at, member)| (format!("[{at}]"), folder_of(member))).collect()
        }
        Node::Object(object) => {
            let members = vm.members(object).len();
            let members = (members > 0).then(|| Child::Folder(Node::Members(object), plural(members, "object")));
            let folders = [("[members]", members), ("[group]", vm.group(object).map(folder_of))];
            let folders = folders.into_iter().filter_map(|(name, folder)| Some((name.to_owned(), folder?)));
            let built_in = vm.fields(object).into_iter().filter(|field| !field.is_dynamic());
            let built_in =
                built_in.map(|field| variable(Owner::Class(object), (field.name().into(), field.value().clone())));
            let dynamic = vm.variables(VariableSet::DynamicFields(object))?.into_iter();
            folders.chain(dynamic.map(|field| variable(Owner::Object(object), field))).chain(built_in).collect()
        }
    })
}

/// Lists the globals that start with `prefix`. A game has thousands, so names with a further `::` are grouped under a
/// child node.
fn globals(all: Vec<(Vec<u8>, Value)>, prefix: &str) -> Vec<(String, Child)> {
    let mut groups = BTreeMap::new();
    for global in all {
        let (name, child) = variable(Owner::Globals, global);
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
        groups.entry(order).or_insert((shown.to_owned(), 0, child)).1 += usize::from(group.is_some());
    }
    let child = |(name, count, child): (String, usize, Child)| match count {
        0 => (name, child),
        _ => (name.clone(), Child::Folder(Node::Globals(name), plural(count, "variable"))),
    };
    groups.into_values().map(child).collect()
}
