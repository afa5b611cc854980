//! Writes the XML form of TAML in the engines' layout, with each attribute on a line of its own.

use std::io::{self, Write};

use crate::record_budget::{MAX_TEXT_CHARS, shortened};
use crate::xml::Element;

const INDENT: usize = 4;

pub(super) fn write(out: &mut impl Write, element: &Element, depth: usize) -> io::Result<()> {
    let (name, indent) = (checked(&element.name)?, INDENT * depth);
    write!(out, "{:indent$}<{name}", "")?;
    for (field, value) in &element.attributes {
        write!(out, "\n{:1$}{2}=\"", "", indent + INDENT, checked(field)?)?;
        escape(out, value)?;
        out.write_all(b"\"")?;
    }
    if element.children.is_empty() && element.text.is_empty() {
        return out.write_all(b" />\n");
    }
    out.write_all(b">")?;
    escape(out, &element.text)?;
    if !element.children.is_empty() {
        out.write_all(b"\n")?;
        element.children.iter().try_for_each(|child| write(out, child, depth + 1))?;
        write!(out, "{:indent$}", "")?;
    }
    writeln!(out, "</{name}>")
}

/// Returns a name if the engines can read it in XML. A script can give a field any name.
fn checked(name: &str) -> io::Result<&str> {
    let is_start = |c: char| c.is_ascii_alphabetic() || c == '_' || !c.is_ascii();
    if name.starts_with(is_start) && name.chars().all(|c| is_start(c) || c.is_ascii_digit() || "-.:".contains(c)) {
        return Ok(name);
    }
    let name = shortened(name, MAX_TEXT_CHARS);
    Err(io::Error::other(format!("`{name}` cannot be a name in XML, although it can in the binary format")))
}

fn escape(out: &mut impl Write, text: &str) -> io::Result<()> {
    text.bytes().try_for_each(|byte| match byte {
        b'&' => out.write_all(b"&amp;"),
        b'<' => out.write_all(b"&lt;"),
        b'>' => out.write_all(b"&gt;"),
        b'"' => out.write_all(b"&quot;"),
        b'\'' => out.write_all(b"&apos;"),
        ..b' ' => write!(out, "&#x{byte:02X};"),
        _ => out.write_all(&[byte]),
    })
}
