//! The three forms of a TAML file, and what they share.

use std::io::{self, Write};

use tscript::{Meter, Result};

use super::{binary, json, markup};
use crate::key;
use crate::paid::{HeapSize, Paid, spend};
use crate::xml::{self, Element, MAX_BYTES};

/// The attribute that numbers an object, and the one that refers to a numbered object instead of describing another.
pub(super) const ID: &str = "TamlId";
pub(super) const REFERENCE: &str = "TamlRefId";
pub(super) const NAME: &str = "Name";

/// The bytes that are parsed or printed for one step.
const BYTES_PER_STEP: usize = 8;
/// The most bytes of a file for each byte of the tree's memory. An escape takes six.
const EXPANSION: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::emulator) enum Format {
    Xml,
    Binary,
    Json,
}

impl Format {
    /// The formats, in the order in which their extensions are tried.
    pub(super) const ALL: [Self; 3] = [Self::Xml, Self::Binary, Self::Json];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Xml => "xml",
            Self::Binary => "binary",
            Self::Json => "json",
        }
    }

    /// Returns the field of a `Taml` object that holds the format's extension.
    pub(super) fn extension_field(self) -> &'static str {
        match self {
            Self::Xml => "AutoFormatXmlExtension",
            Self::Binary => "AutoFormatBinaryExtension",
            Self::Json => "AutoFormatJSONExtension",
        }
    }

    /// Returns the format for a path, by the default extensions.
    pub(super) fn of_path(path: &str) -> Self {
        match key(path) {
            path if path.ends_with("baml") => Self::Binary,
            path if path.ends_with("json") => Self::Json,
            _ => Self::Xml,
        }
    }

    pub(super) fn of_contents(bytes: &[u8]) -> Self {
        match bytes {
            _ if bytes.starts_with(binary::SIGNATURE) => Self::Binary,
            _ if xml::decode(bytes).trim_start().starts_with('{') => Self::Json,
            _ => Self::Xml,
        }
    }

    /// Returns a file's root element, or else the place and the cause of its first fault.
    pub(super) fn parse(self, bytes: &[u8]) -> Result<Element, String> {
        match self {
            Self::Xml => xml::parse(bytes).map_err(|error| error.to_string()),
            Self::Json => json::parse(bytes).map_err(|error| error.to_string()),
            Self::Binary => binary::parse(&binary::unpack(bytes)?),
        }
    }

    /// Works like [`parse`](Self::parse), and pays first.
    pub(super) fn parse_paid(self, meter: &Meter, bytes: &[u8]) -> Result<Result<Paid<Element>, String>> {
        spend(meter, bytes.len() / BYTES_PER_STEP, 0)?;
        if self != Self::Binary {
            return Ok(Paid::new(meter, xml::memory_needed(bytes), || self.parse(bytes))?.transpose());
        }
        match Paid::new(meter, binary::memory_to_unpack(bytes), || binary::unpack(bytes))?.transpose() {
            Ok(body) => Ok(Paid::new(meter, binary::memory_to_parse(&body), || binary::parse(&body))?.transpose()),
            Err(cause) => Ok(Err(cause)),
        }
    }
}

/// How a file is read or written.
pub(super) struct Options {
    pub(super) format: Format,
    pub(super) is_compressed: bool,
    /// Children are numbered, as in `Sprite[0]`, so that no JSON object has a key twice.
    pub(super) is_strict_json: bool,
    pub(super) writes_defaults: bool,
}

impl Options {
    /// Returns the bytes of a file, or why the tree does not fit the format.
    pub(super) fn print(&self, meter: &Meter, root: &Element) -> Result<Result<Paid<Vec<u8>>, String>> {
        let most = (EXPANSION * root.heap_bytes()).min(MAX_BYTES);
        let packing = if self.format == Format::Binary { binary::WORKING_BYTES } else { 0 };
        spend(meter, most / EXPANSION / BYTES_PER_STEP, 0)?;
        let print = || {
            let mut file = LimitedFile(Vec::new());
            match self.format {
                Format::Xml => markup::write(&mut file, root, 0)?,
                Format::Json => json::write(&mut file, root, self.is_strict_json)?,
                Format::Binary => {
                    binary::write(&mut file, root)?;
                    return binary::pack(&file.0, self.is_compressed);
                }
            }
            Ok(file.0)
        };
        let printed = Paid::new(meter, 3 * most + packing, print)?;
        Ok(printed.transpose().map_err(|cause| cause.to_string()))
    }
}

/// A file in memory that refuses to grow beyond what can be read again.
struct LimitedFile(Vec<u8>);

impl Write for LimitedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A binary file gains a header, and compression can add a little.
        if self.0.len() + bytes.len() > MAX_BYTES - MAX_BYTES / 1024 {
            return Err(io::Error::other(xml::too_large()));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns whether an attribute belongs to the format, rather than being a field.
pub(super) fn is_reserved(attribute: &str) -> bool {
    [ID, REFERENCE, NAME].iter().any(|reserved| reserved.eq_ignore_ascii_case(attribute))
}

/// Returns the number in an attribute such as [`ID`], unless that is absent or 0.
pub(super) fn number(element: &Element, attribute: &str) -> Option<u32> {
    element.get(attribute).trim().parse().ok().filter(|number| *number != 0)
}

/// Returns whether an element inside a custom node is an object, rather than data.
pub(super) fn is_object(element: &Element) -> bool {
    number(element, ID).or(number(element, REFERENCE)).is_some()
}

/// Returns the part of an element's name after `Class.`, if the element is a custom node of its parent.
pub(super) fn custom_name(element: &Element) -> Option<&str> {
    element.name.split_once('.').map(|(_, name)| name)
}
