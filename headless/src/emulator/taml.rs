//! Makes objects from TAML files, in which an element is an object and an attribute a field.

use std::collections::HashMap;

use tscript::{DiagnosticKind, Error, FileSystem, NewObject, Object, Result, Value};

use super::call::id_or;
use super::{Call, Models, classes, scene};
use crate::xml::{self, Element};
use crate::{join_path, key, split_path};

pub(super) const MODELS: Models = &[("TamlRead", read_file), ("Taml::read", read_file)];

/// Reads the bytes of a TAML file as a boot does, without making its objects, and gives the class
/// of the outermost one. The error names the line and the cause.
///
/// ```
/// let class = tscript_headless::check_taml(b"<Sprite Image='Toy:Ball'/>");
/// assert_eq!(class.unwrap(), "Sprite");
/// ```
pub fn check_taml(bytes: &[u8]) -> Result<String> {
    let root = xml::parse(bytes).map(|root| root.name);
    root.map_err(|fault| Error::new(format!("line {}: {}", fault.line, fault.cause)))
}

fn read_file(call: &mut Call) -> Result<Value> {
    let path = call.path(0);
    match parse(call, &path) {
        Some(root) => id_or(create(call, &root, &path)?, ""),
        None => id_or(None, ""),
    }
}

/// The outermost element of an XML file. If there is none, a warning says why.
pub(super) fn parse(call: &mut Call, path: &str) -> Option<Element> {
    let files = &call.emulator.game.files;
    let Some(found) = files.locate(path) else {
        let message = format!("there is no file `{path}`");
        call.vm.warn(DiagnosticKind::MissingFile, path, &message);
        return None;
    };
    if found != path {
        let message = format!("`{path}` is spelled `{found}` on disk");
        call.vm.warn(DiagnosticKind::WrongCase, path, &message);
    }
    let cause = match files.read(&found, xml::MAX_BYTES).map(|bytes| xml::parse(&bytes)) {
        Ok(Ok(root)) => return Some(root),
        Ok(Err(fault)) => format!("line {}: {}", fault.line, fault.cause),
        Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => xml::too_large(),
        Err(error) => error.to_string(),
    };
    let message = format!("cannot read `{found}`: {cause}");
    call.vm.warn(DiagnosticKind::File, &found, &message);
    None
}

/// Makes the object of an element of the file at `path`, and those inside it.
pub(super) fn create(call: &mut Call, element: &Element, path: &str) -> Result<Option<Object>> {
    let (folder, shared) = (split_path(path).0, HashMap::new());
    Reading { folder, shared }.object(call, element)
}

struct Reading<'a> {
    folder: &'a str,
    /// The objects that have a `TamlId`, by which a later `TamlRefId` stands for the same one.
    shared: HashMap<&'a str, Object>,
}

impl<'a> Reading<'a> {
    fn object(&mut self, call: &mut Call, element: &'a Element) -> Result<Option<Object>> {
        // `Class.Part` holds data that only the engine reads, such as collision shapes.
        if !classes::is_identifier(&element.name) {
            return Ok(None);
        }
        if let Some(object) = self.shared.get(element.get("TamlRefId")) {
            return Ok(Some(*object));
        }
        let mut new = NewObject::new(&element.name);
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
        if !element.get("TamlId").is_empty() {
            self.shared.insert(element.get("TamlId"), object);
        }
        for child in &element.children {
            let child = self.object(call, child)?;
            match child.filter(|child| call.vm.exists(*child) && call.vm.exists(object)) {
                Some(child) if call.vm.is_a(object, "SimSet") => call.vm.add(object, child)?,
                Some(child) if call.vm.is_a(object, "Scene") => {
                    scene::add_to_scene(&mut call.on(object), child)?;
                }
                _ => {}
            }
        }
        Ok(Some(object))
    }

    /// `@asset=` marks an asset's id, and `@assetFile=` a path from the file's own folder.
    fn value(&self, written: &str) -> String {
        match written.split_once('=').map(|(mark, rest)| (key(mark), rest)) {
            Some((mark, id)) if mark == "@asset" => id.into(),
            Some((mark, "")) if mark == "@assetfile" => String::new(),
            Some((mark, file)) if mark == "@assetfile" => join_path(self.folder, file).unwrap_or(file.into()),
            _ => written.into(),
        }
    }
}

/// Like a script's `new`: an object that is refused, as for a taken name, does not stop the run.
pub(super) fn create_or_warn(call: &mut Call, new: NewObject) -> Result<Option<Object>> {
    use tscript::ErrorKind::{Argument, NotFound, Usage};
    match call.vm.create(new) {
        Err(error) if matches!(error.kind(), Argument | NotFound | Usage) => {
            call.fail(error.diagnostic().message()).map(|_| None)
        }
        made => made.map(Some),
    }
}
