//! Creates the objects that a tree of elements describes.

use std::collections::HashMap;

use tscript::{DiagnosticKind, ErrorKind, NewObject, Object, Result};

use super::custom::{self, Children};
use super::fields::Fields;
use super::format::{ID, NAME, REFERENCE, custom_name, is_reserved, number};
use crate::emulator::{Call, is_identifier, scene2d};
use crate::paid::{HeapSize, spend};
use crate::record_budget::{MAX_TEXT_CHARS, shortened};
use crate::xml::Element;

/// The steps for looking a field up in the tables of a class and its ancestors.
pub(super) const FIELD_STEPS: usize = 8;

/// The classes that have children although they are not sets, and whose children no other model keeps.
const OTHER_CONTAINERS: [&str; 2] = ["ParticleAsset", "SceneObjectSet"];

/// Creates the object for an element of the file at `path`, and the objects for its children.
pub(in crate::emulator) fn create(call: &mut Call, element: &Element, path: &str) -> Result<Option<Object>> {
    // Fields are copied before their object exists, and so before they are measured.
    let _copies = call.meter().reserve(2 * element.heap_bytes())?;
    let object = Builder { path, numbered: HashMap::new() }.object(call, element)?;
    Ok(object.filter(|object| call.vm.exists(*object)))
}

pub(super) struct Builder<'p> {
    path: &'p str,
    /// The objects by their [`ID`].
    numbered: HashMap<u32, Object>,
}

impl Builder<'_> {
    /// Warns of an element that is left out.
    pub(super) fn skip(&self, call: &mut Call, element: &Element, cause: &str) {
        let message = format!("`{}`: <{}> is left out: {cause}", self.path, shortened(&element.name, MAX_TEXT_CHARS));
        call.vm.warn(DiagnosticKind::File, "", &message);
    }

    pub(super) fn object(&mut self, call: &mut Call, element: &Element) -> Result<Option<Object>> {
        spend(call.meter(), FIELD_STEPS * (1 + element.attributes.len()), 0)?;
        if let Some(reference) = number(element, REFERENCE) {
            let object = self.numbered.get(&reference).copied();
            if object.is_none() {
                self.skip(call, element, &format!("no earlier object has the {ID} {reference}"));
            }
            return Ok(object);
        }
        if !is_identifier(&element.name) || is_only_text(element) {
            self.skip(call, element, "it does not describe an object");
            return Ok(None);
        }
        let fields = Fields::of(call.emulator, &element.name);
        let attributes = element.attributes.iter().filter(|(attribute, _)| !is_reserved(attribute));
        let assignments: Vec<_> = attributes.map(|(attribute, text)| fields.assignment(attribute, text)).collect();
        let new =
            || assignments.iter().fold(NewObject::new(&element.name), |new, (field, value)| new.field(field, value));
        let Some(object) = create_with_name_if_free(call, element.get(NAME), new)? else {
            return Ok(None);
        };
        self.numbered.extend(number(element, ID).map(|id| (id, object)));
        for child in element.children.iter().filter(|child| custom_name(child).is_none()) {
            self.child(call, object, child)?;
        }
        for node in element.children.iter().filter(|child| custom_name(child).is_some()) {
            if call.vm.exists(object) {
                custom::read(self, &mut call.on(object), &fields, node)?;
            }
        }
        Ok(Some(object))
    }

    fn child(&mut self, call: &mut Call, parent: Object, element: &Element) -> Result<()> {
        let (is_set, is_scene) = (call.vm.is_a(parent, "SimSet"), call.vm.is_a(parent, "Scene"));
        if !is_set && !is_scene && !OTHER_CONTAINERS.iter().any(|class| call.vm.is_a(parent, class)) {
            self.skip(call, element, "its parent cannot have children");
            return Ok(());
        }
        match self.object(call, element)?.filter(|child| call.vm.exists(*child) && call.vm.exists(parent)) {
            Some(child) if is_set => call.vm.add(parent, child),
            Some(child) if is_scene => scene2d::add_to_scene(&mut call.on(parent), child),
            Some(child) => call.change(parent, |children: &mut Children| children.0.push(call, child))?,
            None => Ok(()),
        }
    }
}

/// Returns whether an element is like `<Size>3</Size>`, or like an array in JSON.
fn is_only_text(element: &Element) -> bool {
    element.attributes.is_empty() && element.children.is_empty() && !element.text.trim().is_empty()
}

/// Creates an object as a script's `new` does: a failure, such as a name that is already taken, is only a warning.
pub(in crate::emulator) fn create_or_warn(call: &mut Call, new: NewObject) -> Result<Option<Object>> {
    match call.vm.create(new) {
        Err(error) if matches!(error.kind(), ErrorKind::Argument | ErrorKind::NotFound | ErrorKind::Usage) => {
            call.fail(error.diagnostic().message()).map(|_| None)
        }
        made => made.map(Some),
    }
}

/// Works like [`create_or_warn`], but creates the object without a name if another object keeps `name`.
pub(in crate::emulator) fn create_with_name_if_free(
    call: &mut Call,
    name: &str,
    new: impl Fn() -> NewObject,
) -> Result<Option<Object>> {
    let is_taken = !name.is_empty() && call.vm.find(name).is_some();
    match create_or_warn(call, new().name(name))? {
        None if is_taken => create_or_warn(call, new()),
        made => Ok(made),
    }
}
