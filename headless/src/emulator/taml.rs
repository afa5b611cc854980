//! Creates objects from TAML files, in which an element is an object and an attribute is a field.

use std::collections::HashMap;

use tscript::{DiagnosticKind, Error, FileSystem, NewObject, Object, Result, Value};

use super::call::{FILE_STEPS, id_or};
use super::{Call, Models, classes, scene2d};
use crate::paid::{Paid, spend};
use crate::xml::{self, Element};
use crate::{join_path, key, split_path};

pub(super) const MODELS: Models = &[("TamlRead", read_file), ("Taml::read", read_file)];

/// Parses a TAML file as a boot does, without creating its objects, and returns the class of the root element. An error
/// names the line and the cause.
///
/// ```
/// let class = tscript_headless::check_taml(b"<Sprite Image='Toy:Ball'/>");
/// assert_eq!(class.unwrap(), "Sprite");
/// ```
pub fn check_taml(bytes: &[u8]) -> Result<String> {
    let root = xml::parse(bytes).map(|root| root.name);
    root.map_err(|error| Error::new(format!("line {}: {}", error.line, error.cause)))
}

fn read_file(call: &mut Call) -> Result<Value> {
    let path = call.path(0)?;
    match parse(call, &path)? {
        Some(root) => id_or(create(call, &root, &path)?, ""),
        None => id_or(None, ""),
    }
}

/// Reads an XML file and returns its root element. On failure, raises a warning and returns `None`.
pub(super) fn parse(call: &mut Call, path: &str) -> Result<Option<Paid<Element>>> {
    spend(call.meter(), FILE_STEPS, path.len())?;
    let files = &call.emulator.game.files;
    let Some(found) = files.locate(path) else {
        let message = format!("there is no file `{path}`");
        call.vm.warn(DiagnosticKind::MissingFile, path, &message);
        return Ok(None);
    };
    if found != path {
        let message = format!("`{path}` is spelled `{found}` on disk");
        call.vm.warn(DiagnosticKind::WrongCase, path, &message);
    }
    let cause = match files.read(&found, xml::MAX_BYTES) {
        Ok(bytes) => match Paid::new(call.meter(), xml::memory_needed(&bytes), || xml::parse(&bytes))?.transpose() {
            Ok(root) => return Ok(Some(root)),
            Err(error) => format!("line {}: {}", error.line, error.cause),
        },
        Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => xml::too_large(),
        Err(error) => error.to_string(),
    };
    let message = format!("cannot read `{found}`: {cause}");
    call.vm.warn(DiagnosticKind::File, &found, &message);
    Ok(None)
}

/// Creates the object for an element of the file at `path`, and the objects for its children.
pub(super) fn create(call: &mut Call, element: &Element, path: &str) -> Result<Option<Object>> {
    let (folder, shared) = (split_path(path).0, HashMap::new());
    TamlReader { folder, shared }.object(call, element)
}

struct TamlReader<'a> {
    folder: &'a str,
    /// The objects by their `TamlId`, so that a later `TamlRefId` refers to the same object.
    shared: HashMap<&'a str, Object>,
}

impl<'a> TamlReader<'a> {
    fn object(&mut self, call: &mut Call, element: &'a Element) -> Result<Option<Object>> {
        spend(call.meter(), 1 + element.attributes.len(), 0)?;
        // An element named `Class.Part` holds data that only the engine reads, such as collision shapes.
        if !classes::is_identifier(&element.name) {
            return Ok(None);
        }
        if let Some(object) = self.shared.get(element.get("TamlRefId")) {
            return Ok(Some(*object));
        }
        let mut new = NewObject::new(&element.name);
        // The object is not measured until it exists, and the folder is added to each path in it.
        let field_bytes = |(field, value): &(String, String)| field.len() + value.len() + self.folder.len();
        let fields = call.meter().reserve(element.attributes.iter().map(field_bytes).sum())?;
        for (field, value) in &element.attributes {
            new = match key(field).as_str() {
                "name" => new.name(value),
                "tamlid" | "tamlrefid" => new,
                _ => new.field(field, self.value(value)),
            };
        }
        let Some(object) = create_or_warn(call, new)? else {
            return Ok(None);
        };
        drop(fields);
        if !element.get("TamlId").is_empty() {
            self.shared.insert(element.get("TamlId"), object);
        }
        for child in &element.children {
            let child = self.object(call, child)?;
            match child.filter(|child| call.vm.exists(*child) && call.vm.exists(object)) {
                Some(child) if call.vm.is_a(object, "SimSet") => call.vm.add(object, child)?,
                Some(child) if call.vm.is_a(object, "Scene") => {
                    scene2d::add_to_scene(&mut call.on(object), child)?;
                }
                _ => {}
            }
        }
        Ok(Some(object))
    }

    /// Resolves an attribute's value. `@asset=` precedes an asset id, and `@assetFile=` precedes a path relative to the
    /// TAML file's folder.
    fn value(&self, written: &str) -> String {
        match written.split_once('=').map(|(mark, rest)| (key(mark), rest)) {
            Some((mark, id)) if mark == "@asset" => id.into(),
            Some((mark, "")) if mark == "@assetfile" => String::new(),
            Some((mark, file)) if mark == "@assetfile" => join_path(self.folder, file).unwrap_or(file.into()),
            _ => written.into(),
        }
    }
}

/// Creates an object as a script's `new` does: a failure, such as a name that is already taken, is only a warning.
pub(super) fn create_or_warn(call: &mut Call, new: NewObject) -> Result<Option<Object>> {
    use tscript::ErrorKind::{Argument, NotFound, Usage};
    match call.vm.create(new) {
        Err(error) if matches!(error.kind(), Argument | NotFound | Usage) => {
            call.fail(error.diagnostic().message()).map(|_| None)
        }
        made => made.map(Some),
    }
}
