//! Describes objects as a tree of elements, for writing.

use std::collections::{HashMap, HashSet};

use tscript::{FieldInfo, Object, Reservation, Result, Value};

use super::build::FIELD_STEPS;
use super::custom::{Children, GROUP_SUFFIX, Kept};
use super::fields::{Fields, attribute_text, is_loose_file, text_of};
use super::format::{ID, NAME, Options, REFERENCE, is_reserved, number};
use super::shapes;
use crate::emulator::{Call, assets, behaviors};
use crate::key;
use crate::paid::{HeapSize, Paid, spend};
use crate::xml::{Element, MAX_DEPTH};

/// The deepest element that reads back from every format. JSON has a level of its own around the root.
const MAX_WRITTEN_DEPTH: usize = MAX_DEPTH - 2;
/// The memory of an element or an attribute, apart from its texts.
const NODE_BYTES: usize = 384;
/// How many bytes a byte of text can take: three as a private-use character, in each of two copies.
const TEXT_GROWTH: usize = 6;

const SAVES_DYNAMIC: &str = "canSaveDynamicFields";
/// The built-in fields that the tree's shape or another field already gives.
const IMPLIED_FIELDS: [&str; 2] = ["parentGroup", "className"];
/// The groups of arrays that are written as one custom node: the class, the start of the arrays' names, the count of
/// their elements, and the group's name. Any other array gets a node of its own, which the engines also read.
const ARRAY_GROUPS: [(&str, &str, u32, &str); 2] =
    [("Material", "", 4, "Stages"), ("ShapeBaseImageData", "state", 31, "States")];

/// Returns the tree for an object and everything in it, or why there is none.
pub(super) fn tree(call: &mut Call, root: Object, options: &Options) -> Result<Result<Paid<Element>, String>> {
    let memory = call.meter().reserve(0)?;
    let mut describer =
        Describer { options, memory, seen: HashSet::new(), numbers: HashMap::new(), is_too_deep: false };
    let mut element = describer.object(call, root, 1)?;
    if describer.is_too_deep {
        return Ok(Err(format!("objects nest more than {MAX_WRITTEN_DEPTH} deep")));
    }
    describer.renumber(&mut element);
    drop(describer);
    Paid::new(call.meter(), element.heap_bytes(), || element).map(Ok)
}

struct Describer<'o> {
    options: &'o Options,
    memory: Reservation,
    seen: HashSet<Object>,
    /// The number in the file of each object that needs one, by its id in the interpreter.
    numbers: HashMap<u32, usize>,
    is_too_deep: bool,
}

impl Describer<'_> {
    fn pay(&mut self, text_bytes: usize) -> Result<()> {
        self.memory.resize(self.memory.bytes() + NODE_BYTES + TEXT_GROWTH * text_bytes)
    }

    fn number(&mut self, object: Object) -> usize {
        let next = self.numbers.len() + 1;
        *self.numbers.entry(object.id()).or_insert(next)
    }

    /// Describes an object, or refers to it if it has been described. Until [`renumber`](Self::renumber), the first
    /// attribute of a description is the object's id in the interpreter.
    fn object(&mut self, call: &mut Call, object: Object, depth: usize) -> Result<Element> {
        let class = call.emulator.class_of(call.vm, object);
        let name = call.vm.name(object).unwrap_or_default();
        self.pay(class.len() + name.len())?;
        self.is_too_deep |= depth > MAX_WRITTEN_DEPTH;
        if self.is_too_deep || !self.seen.insert(object) {
            return Ok(Element::new(&class, vec![(REFERENCE.into(), self.number(object).to_string())]));
        }
        let mut element = Element::new(&class, vec![(ID.into(), object.to_string())]);
        element.attributes.extend((!name.is_empty()).then(|| (NAME.into(), name)));
        let mut customs = self.fields(&mut call.on(object), &mut element)?;
        for &child in children(call, object)?.iter() {
            if call.vm.exists(child) {
                element.children.push(self.object(call, child, depth + 1)?);
            }
        }
        let behaviors = behaviors::nodes(&call.on(object))?;
        if !behaviors.is_empty() {
            behaviors.iter().try_for_each(|node| self.pay(node.heap_bytes()))?;
            let node = Element::new(&format!("{class}.{}", behaviors::NODE), Vec::new());
            customs.push(Element { children: behaviors.into_inner(), ..node });
        }
        self.is_too_deep |= !customs.is_empty() && depth + 2 > MAX_WRITTEN_DEPTH;
        element.children.append(&mut customs);
        shapes::warn_of_changes(&mut call.on(object))?;
        for node in call.read(object, |kept: &Kept| kept.0.copied(call.meter()))?.iter() {
            element.children.push(self.kept_node(call, node, depth + 1)?);
        }
        Ok(element)
    }

    /// Adds the fields of the call's `this` to its element, and returns the custom nodes for its arrays.
    fn fields(&mut self, call: &mut Call, element: &mut Element) -> Result<Vec<Element>> {
        for field in call.vm.dynamic_fields(call.this) {
            self.pay(field.name().len() + field.value().as_bytes().len())?;
        }
        let (mut dynamic, built_in): (Vec<_>, Vec<_>) =
            call.vm.fields(call.this).into_iter().partition(FieldInfo::is_dynamic);
        let (fields, mut arrays) = (Fields::of(call.emulator, &element.name), Vec::new());
        for field in &built_in {
            spend(call.meter(), FIELD_STEPS, field.value().as_bytes().len())?;
            let element_of = field.name().strip_suffix(']').and_then(|name| name.split_once('['));
            let (name, index) = element_of.map_or((field.name(), None), |(name, index)| (name, index.parse().ok()));
            let Some(text) = self.built_in_text(call, &fields, name, field.value())? else { continue };
            match index {
                Some(index) if !super::is_original(call) => {
                    self.pay(NODE_BYTES * index / TEXT_GROWTH)?;
                    array_cell(call, &mut arrays, &element.name, &fields, name, index).push((name.into(), text));
                }
                Some(index) => element.attributes.push((format!("{name}{index}"), text)),
                None => element.attributes.push((name.into(), text)),
            }
        }
        let switch = call.vm.field(call.this, SAVES_DYNAMIC);
        if switch.as_bytes().is_empty() || switch.as_bool() {
            dynamic.retain(|field| !is_reserved(field.name()) && !field.value().as_bytes().is_empty());
            dynamic.sort_by_cached_key(|field| key(field.name()));
            element.attributes.extend(dynamic.iter().map(|field| (field.name().into(), text_of(field.value()))));
        }
        Ok(arrays)
    }

    /// Returns how a built-in field is written, or `None` if it is left out.
    fn built_in_text(&mut self, call: &Call, fields: &Fields, name: &str, value: &Value) -> Result<Option<String>> {
        let known = fields.built_in(name);
        let default = known.map_or("", |known| known.default.as_str());
        // Every new object here saves its dynamic fields, whereas an engine's controls start without doing so.
        let is_default = if name.eq_ignore_ascii_case(SAVES_DYNAMIC) { value.as_bool() } else { *value == default };
        let is_implied = is_reserved(name) || IMPLIED_FIELDS.iter().any(|implied| implied.eq_ignore_ascii_case(name));
        let is_own_scene = known.is_some_and(|known| known.name.eq_ignore_ascii_case("scene"));
        if is_implied || is_own_scene || is_default && (!self.options.writes_defaults || value.as_bytes().is_empty()) {
            return Ok(None);
        }
        self.pay(name.len() + value.as_bytes().len())?;
        Ok(Some(match known {
            Some(known) if is_loose_file(known) => attribute_text(known, assets::relative_path(call, text_of(value))?),
            Some(known) => attribute_text(known, text_of(value)),
            None => text_of(value),
        }))
    }

    /// Copies a custom node that was read. A part that refers to a deleted object, such as a joint, is left out.
    fn kept_node(&mut self, call: &mut Call, node: &Element, depth: usize) -> Result<Element> {
        self.pay(node.name.len() + node.text.len())?;
        node.attributes.iter().try_for_each(|(field, text)| self.pay(field.len() + text.len()))?;
        self.is_too_deep |= depth > MAX_WRITTEN_DEPTH;
        let mut copy = Element { text: node.text.clone(), ..Element::new(&node.name, node.attributes.clone()) };
        for child in &node.children {
            let is_gone = |part: &Element| number(part, REFERENCE).is_some_and(|id| call.vm.object(id).is_none());
            spend(call.meter(), 1 + child.children.len(), 0)?;
            if self.is_too_deep || is_gone(child) || child.children.iter().any(is_gone) {
                continue;
            }
            copy.children.push(match number(child, REFERENCE).and_then(|id| call.vm.object(id)) {
                Some(object) => {
                    // Only its number marks an object inside a custom node.
                    self.number(object);
                    self.object(call, object, depth + 1)?
                }
                None => self.kept_node(call, child, depth + 1)?,
            });
        }
        Ok(copy)
    }

    /// Gives each object its number in the file, or none if nothing refers to it.
    fn renumber(&self, element: &mut Element) {
        if let Some(id) = number(element, ID) {
            element.attributes.retain(|(field, _)| field != ID);
            element.attributes.splice(..0, self.numbers.get(&id).map(|number| (ID.into(), number.to_string())));
        }
        element.children.iter_mut().for_each(|child| self.renumber(child));
    }
}

fn children(call: &mut Call, object: Object) -> Result<Paid<Vec<Object>>> {
    if call.vm.is_a(object, "SimSet") {
        return call.members(object);
    }
    if !call.vm.is_a(object, "Scene") {
        let has_children = call.read(object, |children: &Children| !children.0.is_empty());
        return match has_children {
            true => call.change(object, |children: &mut Children| children.0.living(call))?,
            false => Ok(Paid::default()),
        };
    }
    let mut members = Paid::<Vec<_>>::default();
    for index in 0..call.callback(object, "getCount", &[])?.as_i32() {
        let id = call.callback(object, "getObject", &[index.into()])?.as_i32();
        if let Some(member) = call.vm.object(id.cast_unsigned()) {
            members.push(call.meter(), member)?;
        }
    }
    Ok(members)
}

/// Returns the attributes of the node that holds one element of an array of the call's `this`. The node and those
/// before it are created if necessary, since a node's position is its index.
fn array_cell<'n>(
    call: &Call,
    nodes: &'n mut Vec<Element>,
    class: &str,
    fields: &Fields,
    array: &str,
    index: usize,
) -> &'n mut Vec<(String, String)> {
    let count = fields.array(array).map_or(0, |array| array.count);
    let group =
        ARRAY_GROUPS.iter().find(|row| call.vm.is_a(call.this, row.0) && array.starts_with(row.1) && count == row.2);
    let (name, cell) = match group {
        Some((.., group)) => (format!("{class}.{group}"), format!("{group}{GROUP_SUFFIX}")),
        None => {
            let mut capitalized = array.to_owned();
            capitalized.get_mut(..1).map(str::make_ascii_uppercase);
            (format!("{class}.{capitalized}s"), capitalized)
        }
    };
    let position = nodes.iter().position(|node| node.name == name).unwrap_or_else(|| {
        nodes.push(Element::new(&name, Vec::new()));
        nodes.len() - 1
    });
    let cells = &mut nodes[position].children;
    cells.resize_with(cells.len().max(index + 1), || Element::new(&cell, Vec::new()));
    &mut cells[index].attributes
}
