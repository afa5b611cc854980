//! Reads the XML of TAML and settings files, as leniently as the engines do.

use std::borrow::Cow;
use std::fmt;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};
use tscript_grammar::Encoding;

use crate::paid::HeapSize;

pub(crate) const MAX_BYTES: usize = 16 << 20;
pub(crate) const MAX_DEPTH: usize = 128;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) children: Vec<Element>,
    pub(crate) text: String,
}

/// Why a file cannot be read, and on which line.
#[derive(Debug, PartialEq)]
pub(crate) struct Malformed {
    pub(crate) line: usize,
    pub(crate) cause: String,
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl Element {
    pub(crate) fn new(name: &str, attributes: Vec<(String, String)>) -> Self {
        Self { name: name.to_owned(), attributes, ..Self::default() }
    }

    /// Returns an attribute's value, or an empty string if it is absent. The name is case-insensitive, like a field's.
    pub(crate) fn get(&self, name: &str) -> &str {
        let mut latest_first = self.attributes.iter().rev();
        latest_first.find(|(own, _)| own.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    }

    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// An element is immutable, so it is measured only when it is stored or shared.
impl HeapSize for Element {
    fn heap_bytes(&self) -> usize {
        let attributes = self.attributes.iter().map(HeapSize::heap_bytes).sum::<usize>();
        let children = self.children.iter().map(Self::heap_bytes).sum::<usize>();
        let lists =
            self.attributes.capacity() * size_of::<(String, String)>() + self.children.capacity() * size_of::<Self>();
        self.name.heap_bytes() + self.text.heap_bytes() + attributes + children + lists
    }
}

/// Returns an upper bound on the memory that parsing XML or JSON allocates, so that it can be paid for first.
pub(crate) fn memory_needed(bytes: &[u8]) -> usize {
    const TEXT_COPIES: usize = 4;
    const NODE_BYTES: usize = 256;
    let cost = |byte: &u8| match byte {
        b'<' | b'=' | b'&' | b':' | b'{' => NODE_BYTES,
        // A byte of Windows-1252 takes up to three bytes in UTF-8.
        0x80.. => 3 * TEXT_COPIES,
        _ => TEXT_COPIES,
    };
    bytes.iter().map(cost).sum()
}

/// Parses a file's first element. As in the engines, anything after that element is ignored.
pub(crate) fn parse(bytes: &[u8]) -> Result<Element, Malformed> {
    let text = text_of_file(bytes)?;
    if !text.trim_start().starts_with('<') {
        return Err(Malformed { line: 1, cause: "it is not XML, which is the format that was asked for".into() });
    }
    let mut reader = Reader::from_str(&text);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    read_root(&mut reader).map_err(|cause| {
        let before = text.bytes().take(reader.buffer_position() as usize);
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        Malformed { line, cause }
    })
}

/// Returns the text of a file that is neither too large nor empty, with line feeds between its lines.
pub(crate) fn text_of_file(bytes: &[u8]) -> Result<String, Malformed> {
    let reject = |cause| Err(Malformed { line: 1, cause });
    if bytes.len() > MAX_BYTES {
        return reject(too_large());
    }
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() { reject("it is empty".into()) } else { Ok(text) }
}

pub(crate) fn too_deep() -> String {
    format!("elements nest more than {MAX_DEPTH} deep")
}

pub(crate) fn too_large() -> String {
    format!("it is larger than {} MB", MAX_BYTES >> 20)
}

/// Returns the text of a file, without its byte order mark.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = match Encoding::of(bytes) {
        Encoding::Utf8 => encoding_rs::UTF_8,
        Encoding::Utf16Le => encoding_rs::UTF_16LE,
        Encoding::Utf16Be => encoding_rs::UTF_16BE,
        Encoding::Windows1252 => encoding_rs::WINDOWS_1252,
    };
    encoding.decode_with_bom_removal(bytes).0
}

fn read_root(reader: &mut Reader<&[u8]>) -> Result<Element, String> {
    let mut open: Vec<Element> = Vec::new();
    loop {
        let text = match reader.read_event().map_err(cause)? {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(too_deep());
            }
            Event::Start(tag) => {
                open.push(element(&tag)?);
                continue;
            }
            Event::End(_) => {
                let closed = open.pop().ok_or("a tag closes that was never opened")?;
                match open.last_mut() {
                    Some(parent) => parent.children.push(closed),
                    None => return Ok(closed),
                }
                continue;
            }
            Event::Eof => {
                return Err(match open.last() {
                    Some(element) => format!("<{}> is never closed", element.name),
                    None => "it holds no element".into(),
                });
            }
            Event::Text(text) => text.to_string(),
            Event::CData(text) => text.to_string(),
            Event::GeneralRef(entity) => expand_entities(&format!("&{};", &*entity)),
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text.push_str(&text);
        }
    }
}

/// Returns the message of the underlying error, since quick-xml's own message only names the kind of error.
fn cause(error: quick_xml::Error) -> String {
    std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string)
}

fn element(tag: &BytesStart) -> Result<Element, String> {
    let name: &str = tag.name().into_inner();
    let mut attributes = Vec::new();
    // HTML's rules accept a value without quotes, as the engines do, but also a name without a value.
    for (strict, lenient) in tag.attributes().with_checks(false).zip(tag.html_attributes().with_checks(false)) {
        let attribute = if matches!(strict, Err(AttrError::UnquotedValue(_))) { lenient } else { strict };
        let attribute = attribute.map_err(|error| format!("in <{name}>, {error}"))?;
        let field = attribute.key.into_inner().to_owned();
        attributes.push((field, expand_entities(&attribute.value)));
    }
    Ok(Element::new(name, attributes))
}

/// Expands entities. An `&` that starts no entity is kept, because games write `Command="a && b"`.
fn expand_entities(raw: &str) -> String {
    let mut pieces = raw.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let piece = format!("&{piece}");
        text.push_str(unescape(&piece).as_deref().unwrap_or(&piece));
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use quick_xml::escape::escape;

    use super::*;

    const SAMPLE: &str = "<Sign\n  Text=\"Caf\u{e9} \u{20ac}5\nopen\">\n  <Lamp/>\n</Sign>\n";

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let utf16 = |unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            let text = format!("\u{feff}{SAMPLE}");
            text.encode_utf16().flat_map(unit).collect()
        };
        let clean = parse(SAMPLE.as_bytes()).unwrap();
        assert_eq!(clean.get("text"), "Caf\u{e9} \u{20ac}5\nopen");
        for saved in [
            SAMPLE.replace('\n', "\r\n").into_bytes(),
            SAMPLE.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{SAMPLE}").into_bytes(),
            format!("{SAMPLE}\x1a").into_bytes(),
            format!("{SAMPLE}\0\0\0").into_bytes(),
            encoding_rs::WINDOWS_1252.encode(SAMPLE).0.into_owned(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] {
            assert_eq!(parse(&saved).as_ref(), Ok(&clean));
        }
    }

    #[test]
    fn entities_are_expanded_and_bare_ampersands_kept() {
        let root = parse(b"<A b='x && y &lt; &#65; &own;'>1 &amp; 2 & <![CDATA[<3>]]></A>");
        let root = root.unwrap();
        assert_eq!(root.get("b"), "x && y < A &own;");
        assert_eq!(root.text, "1 & 2 & <3>");
    }

    #[test]
    fn values_need_no_quotes_and_no_space_after_them() {
        let root = parse(b"<A a=1 b = two c='3'd=\"4\" e=5/>").unwrap();
        assert_eq!(["a", "b", "c", "d", "e"].map(|name| root.get(name)), ["1", "two", "3", "4", "5"]);
    }

    #[test]
    fn an_error_names_the_line_and_the_cause() {
        let deep = "<A>".repeat(1_000_000);
        let large = " ".repeat(MAX_BYTES + 1);
        for (file, line, cause) in [
            ("<A>\n<B>\n</A>", 3, "</B>"),
            ("<A>\n", 2, "<A> is never closed"),
            ("\n<A b></A>", 2, "in <A>"),
            ("{\"A\": {}}", 1, "not XML"),
            ("", 1, "it is empty"),
            (&deep, 1, "more than 128 deep"),
            (&large, 1, "larger than 16 MB"),
        ] {
            let error = parse(file.as_bytes()).unwrap_err();
            assert!(error.cause.contains(cause), "{error:?}");
            assert_eq!(error.line, line, "{error:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_value_reads_back(value in "[^\r]*") {
            let file = format!("<A b=\"{}\"/>", escape(&value));
            let root = parse(file.as_bytes()).unwrap();
            prop_assert_eq!(root.get("b"), value);
        }

        #[test]
        fn a_damaged_file_is_read_or_refused_on_one_of_its_lines(
            edits in prop::collection::vec((0..SAMPLE.len(), any::<u8>()), 1..6),
            length in 0..=SAMPLE.len(),
        ) {
            let mut file = SAMPLE.as_bytes().to_vec();
            for (at, byte) in edits {
                file[at] = byte;
            }
            file.truncate(length);
            if let Err(error) = parse(&file) {
                let breaks = file.iter().filter(|byte| b"\r\n".contains(byte)).count();
                prop_assert!((1..=breaks + 1).contains(&error.line));
            }
        }
    }
}
