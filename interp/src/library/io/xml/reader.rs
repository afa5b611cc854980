//! Reading XML as the engines' library, TinyXML, does: a stray `&` is kept, and white space in text is condensed.
//! Torque3D 4 has TinyXML-2, which keeps white space.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use quick_xml::events::attributes::AttrError;
use tscript_engines::FileRules;
use tscript_sim::{Meter, MeteredVec, Text};

use super::document::{Document, Kind, ROOT};
use crate::Result;
use crate::diagnostic::abbreviated;
use crate::library::text::utf8_to_latin1;

/// The most memory that reading takes for each byte of the source, apart from the nodes.
const WORKING_BYTES: usize = 32;
const BYTES_PER_STEP: u64 = 8;

type ToText = fn(&[u8]) -> Text;

/// Why the rest of a source was not read, and on which line.
pub(super) struct Malformed {
    pub(super) line: usize,
    pub(super) cause: String,
}

/// Adds the nodes of `source` to an empty document.
pub(super) fn read(
    meter: &Meter,
    document: &mut Document,
    source: &[u8],
    rules: &FileRules,
) -> Result<Result<(), Malformed>> {
    let _memory = meter.reserve(source.len().saturating_mul(WORKING_BYTES))?;
    meter.spend(source.len() as u64 / BYTES_PER_STEP)?;
    // The parser takes only UTF-8. Any other source passes through it as Latin-1, so that its bytes are kept.
    let (source, to_text): (Cow<str>, ToText) = match str::from_utf8(source) {
        Ok(source) => (source.into(), |text| text.into()),
        Err(_) => (source.iter().copied().map(char::from).collect(), utf8_to_latin1),
    };
    let (source, to_text) = (source.trim_start_matches('\u{feff}'), |text: &str| to_text(text.as_bytes()));
    let fail = |offset: usize, cause: String| {
        let line = 1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Ok(Err(Malformed { line, cause }))
    };
    let mut reader = Reader::from_str(source);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    // The text since the last markup is taken from the source, because the reader splits it at each entity.
    let (mut open, mut text_start) = (MeteredVec::new(meter), 0);
    loop {
        meter.spend(2)?;
        let start = reader.buffer_position() as usize;
        let event = match reader.read_event() {
            Ok(Event::Text(_) | Event::GeneralRef(_)) => continue,
            Ok(event) => event,
            Err(error) => return fail(start, abbreviated(error.to_string().as_bytes())),
        };
        let (parent, end) = (open.last().copied().unwrap_or(ROOT), reader.buffer_position() as usize);
        let text = source.get(text_start..start).unwrap_or_default();
        if parent != ROOT && !text.trim_ascii().is_empty() {
            let text = if rules.xml_keeps_spaces { text.into() } else { condense(text) };
            document.add(meter, parent, Kind::Text, to_text(&expand_entities(&text)))?;
        }
        text_start = end;
        let (kind, value) = match &event {
            Event::Start(tag) => (Kind::Element, tag.name().into_inner()),
            Event::CData(text) => (Kind::Text, &**text),
            Event::Comment(text) => (Kind::Comment, &**text),
            Event::End(_) => {
                open.pop();
                continue;
            }
            Event::Eof if parent != ROOT => {
                return fail(end, format!("<{}> is never closed", abbreviated(&document.nodes[parent].value)));
            }
            Event::Eof if document.nodes[ROOT].first_child.is_none() => return fail(0, "the document is empty".into()),
            Event::Eof => return Ok(Ok(())),
            _ => (Kind::Other, source.get(start..end).unwrap_or_default()),
        };
        let node = document.add(meter, parent, kind, to_text(value))?;
        let Event::Start(tag) = &event else { continue };
        open.push(node)?;
        // HTML's rules accept a value without quotes, as TinyXML does, but also a name without a value.
        for (strict, lenient) in tag.attributes().with_checks(false).zip(tag.html_attributes().with_checks(false)) {
            let Ok(attribute) = (if matches!(strict, Err(AttrError::UnquotedValue(_))) { lenient } else { strict })
            else {
                return fail(start, format!("<{}> has a malformed attribute", abbreviated(value.as_bytes())));
            };
            document.set_attribute(
                meter,
                node,
                to_text(attribute.key.into_inner()),
                to_text(&expand_entities(&attribute.value)),
            )?;
        }
    }
}

/// Trims white space, and replaces each run of it with one space.
fn condense(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn expand_entities(text: &str) -> String {
    let (mut expanded, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_empty() {
        // Each piece has at most one `&`, at its start, so a stray one does not spoil the entities after it.
        let (piece, after) =
            rest.split_at(rest.bytes().skip(1).position(|byte| byte == b'&').map_or(rest.len(), |at| at + 1));
        expanded.push_str(unescape(piece).as_deref().unwrap_or(piece));
        rest = after;
    }
    expanded
}
