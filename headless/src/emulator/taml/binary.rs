//! The binary form of TAML: a header, and then the root object, which may be deflated.
//!
//! Numbers have 32 bits and are little-endian. A name starts with its length in one byte, and a text with its length as
//! a number. A list starts with its count.
//!
//! | Record | Contents |
//! |---|---|
//! | header | the name `Taml`, the version, and a byte that is 1 if the rest is deflated |
//! | object | class, name, id and reference. Unless it is a reference: a list each of fields, objects and custom nodes |
//! | field | a name and a text |
//! | custom node | a name, and one node |
//! | node | the byte 1 and an object, or the byte 0, a name, a text, a list of nodes and a list of fields |

use std::borrow::Cow;
use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use tscript_files::name::{decode, encode};

use super::format::{ID, NAME, REFERENCE, custom_name, is_object, is_reserved, number};
use crate::record_budget::{MAX_TEXT_CHARS, shortened};
use crate::xml::{self, Element, MAX_BYTES, MAX_DEPTH};

pub(super) const SIGNATURE: &[u8] = b"\x04Taml";
const VERSION: u32 = 2;
const HEADER_BYTES: usize = SIGNATURE.len() + size_of::<u32>() + 1;
/// The memory of the compressor's tables. The decompressor's are smaller.
pub(super) const WORKING_BYTES: usize = 512 << 10;
/// The most bytes that one deflated byte can stand for.
const MAX_INFLATION: usize = 1032;

pub(super) fn memory_to_unpack(file: &[u8]) -> usize {
    WORKING_BYTES + 2 * (MAX_INFLATION * file.len()).min(MAX_BYTES)
}

pub(super) fn memory_to_parse(body: &[u8]) -> usize {
    // The most costly input is a list of custom nodes, each of which repeats its object's class in its name.
    64 * body.len()
}

/// Checks a file's header, and returns the rest, inflated.
pub(super) fn unpack(file: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    let header = file.split_at_checked(HEADER_BYTES).filter(|(header, _)| header.starts_with(SIGNATURE));
    let (header, rest) = header.ok_or("offset 0: it does not start with the header of binary TAML")?;
    if header.ends_with(&[0]) {
        return Ok(rest.into());
    }
    let (mut decoder, mut body) = (DeflateDecoder::new(rest), Vec::new());
    let cause = match decoder.by_ref().take(MAX_BYTES as u64 + 1).read_to_end(&mut body) {
        Ok(0..=MAX_BYTES) => return Ok(body.into()),
        Ok(_) => xml::too_large(),
        Err(error) => format!("it cannot be decompressed: {error}"),
    };
    Err(format!("offset {}: {cause}", HEADER_BYTES as u64 + decoder.total_in()))
}

/// Parses what [`unpack`] returned. The offset in an error is that which the file would have without compression.
pub(super) fn parse(body: &[u8]) -> Result<Element, String> {
    let mut reader = Reader(body);
    reader.object(1).map_err(|cause| format!("offset {}: {cause}", HEADER_BYTES + body.len() - reader.0.len()))
}

/// The bytes that have not been read yet.
struct Reader<'b>(&'b [u8]);

impl Reader<'_> {
    const TRUNCATED: &'static str = "it ends in the middle of an object";

    fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let (array, rest) = self.0.split_first_chunk().ok_or(Self::TRUNCATED)?;
        self.0 = rest;
        Ok(*array)
    }

    fn number(&mut self) -> Result<u32, String> {
        self.array().map(u32::from_le_bytes)
    }

    fn string(&mut self, length: usize) -> Result<String, String> {
        Ok(decode(self.0.split_off(..length).ok_or(Self::TRUNCATED)?))
    }

    fn name(&mut self) -> Result<String, String> {
        let [length] = self.array()?;
        self.string(length.into())
    }

    fn text(&mut self) -> Result<String, String> {
        let length = self.number()?;
        self.string(length as usize)
    }

    fn fields(&mut self, element: &mut Element) -> Result<(), String> {
        for _ in 0..self.number()? {
            element.attributes.push((self.name()?, self.text()?));
        }
        Ok(())
    }

    fn start_element(&mut self, depth: usize) -> Result<Element, String> {
        if depth > MAX_DEPTH {
            return Err(xml::too_deep());
        }
        Ok(Element { name: self.name()?, ..Element::default() })
    }

    fn object(&mut self, depth: usize) -> Result<Element, String> {
        let mut element = self.start_element(depth)?;
        let (name, id, reference) = (self.name()?, self.number()?, self.number()?);
        if reference != 0 {
            element.attributes.push((REFERENCE.into(), reference.to_string()));
            return Ok(element);
        }
        element.attributes.extend((id != 0).then(|| (ID.into(), id.to_string())));
        element.attributes.extend((!name.is_empty()).then(|| (NAME.into(), name)));
        self.fields(&mut element)?;
        for _ in 0..self.number()? {
            element.children.push(self.object(depth + 1)?);
        }
        for _ in 0..self.number()? {
            let (name, node) = (format!("{}.{}", element.name, self.name()?), self.node(depth + 2)?);
            match element.children.last_mut().filter(|last| last.name == name) {
                Some(last) => last.children.push(node),
                None => element.children.push(Element { name, children: vec![node], ..Element::default() }),
            }
        }
        Ok(element)
    }

    fn node(&mut self, depth: usize) -> Result<Element, String> {
        if self.array()? != [0] {
            return self.object(depth);
        }
        let mut element = self.start_element(depth)?;
        element.text = self.text()?;
        for _ in 0..self.number()? {
            element.children.push(self.node(depth + 1)?);
        }
        self.fields(&mut element)?;
        Ok(element)
    }
}

/// Returns the file for the bytes that [`write`] made.
pub(super) fn pack(body: &[u8], is_compressed: bool) -> io::Result<Vec<u8>> {
    let header = [SIGNATURE, &VERSION.to_le_bytes(), &[is_compressed.into()]].concat();
    if !is_compressed {
        return Ok([&header, body].concat());
    }
    let mut encoder = DeflateEncoder::new(header, Compression::default());
    encoder.write_all(body)?;
    encoder.finish()
}

pub(super) fn write(out: &mut impl Write, object: &Element) -> io::Result<()> {
    write_name(out, &object.name)?;
    write_name(out, object.get(NAME))?;
    for attribute in [ID, REFERENCE] {
        out.write_all(&number(object, attribute).unwrap_or(0).to_le_bytes())?;
    }
    if number(object, REFERENCE).is_some() {
        return Ok(());
    }
    write_list(out, object.attributes.iter().filter(|(field, _)| !is_reserved(field)), write_field)?;
    write_list(out, object.children.iter().filter(|child| custom_name(child).is_none()), write)?;
    // The engines read one node after each name, so a custom node with several is written as several custom nodes.
    let customs = object.children.iter().filter_map(|child| Some((custom_name(child)?, &child.children)));
    let nodes = customs.flat_map(|(name, nodes)| nodes.iter().map(move |node| (name, node)));
    write_list(out, nodes, |out, (name, node)| write_name(out, name).and_then(|()| write_node(out, node)))
}

fn write_node(out: &mut impl Write, node: &Element) -> io::Result<()> {
    out.write_all(&[is_object(node).into()])?;
    if is_object(node) {
        return write(out, node);
    }
    write_name(out, &node.name)?;
    write_text(out, &node.text)?;
    write_list(out, node.children.iter(), write_node)?;
    write_list(out, node.attributes.iter(), write_field)
}

fn write_list<W: Write, T>(
    out: &mut W,
    mut items: impl Iterator<Item = T> + Clone,
    write_item: impl Fn(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    write_count(out, items.clone().count())?;
    items.try_for_each(|item| write_item(out, item))
}

fn write_field(out: &mut impl Write, (field, value): &(String, String)) -> io::Result<()> {
    write_name(out, field)?;
    write_text(out, value)
}

fn write_name(out: &mut impl Write, name: &str) -> io::Result<()> {
    let bytes = encode(name);
    let too_long = |_| io::Error::other(format!("the name `{}` is over 255 bytes", shortened(name, MAX_TEXT_CHARS)));
    out.write_all(&[u8::try_from(bytes.len()).map_err(too_long)?])?;
    out.write_all(&bytes)
}

fn write_text(out: &mut impl Write, text: &str) -> io::Result<()> {
    let bytes = encode(text);
    write_count(out, bytes.len())?;
    out.write_all(&bytes)
}

fn write_count(out: &mut impl Write, count: usize) -> io::Result<()> {
    out.write_all(&u32::try_from(count).map_err(io::Error::other)?.to_le_bytes())
}
