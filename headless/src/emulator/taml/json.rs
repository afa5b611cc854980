//! The JSON form of TAML. A member that is an object is a child element, one that is an array of one value is a child
//! that holds only text, and any other is an attribute. Keys may repeat, and their order matters.

use std::fmt;
use std::io::{self, Write};

use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::ser::PrettyFormatter;

use super::format::{ID, REFERENCE, custom_name, number};
use crate::xml::{self, Element, Malformed};

/// The characters at which a key ends, so that a suffix such as `[0]` can make the key unique.
const SUFFIX_STARTS: &str = " !$%^&*()-+{}[]@:~#|\\/?<>,\n\r\t";

pub(super) fn parse(bytes: &[u8]) -> Result<Element, Malformed> {
    let text = xml::text_of_file(bytes)?;
    // Only the first value is read, as only the first element of XML is.
    let cause = match Member::deserialize(&mut serde_json::Deserializer::from_str(&text)) {
        Ok(Member::Child(document)) if !document.children.is_empty() => {
            return Ok(document.children.into_iter().next().unwrap_or_default());
        }
        Ok(_) => "it holds no object of the form {\"Class\": {...}}".to_owned(),
        Err(error) => {
            let (message, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
            let cause = format!("it is not valid JSON TAML: {}", message.trim_end_matches(&place));
            return Err(Malformed { line: error.line(), cause });
        }
    };
    Err(Malformed { line: 1, cause })
}

/// The value of a member. A child does not have its name yet.
enum Member {
    Attribute(String),
    Child(Element),
    Null,
}

impl<'de> Deserialize<'de> for Member {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(MemberVisitor)
    }
}

struct MemberVisitor;

impl<'de> Visitor<'de> for MemberVisitor {
    type Value = Member;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field or an object")
    }

    fn visit_str<E>(self, text: &str) -> Result<Member, E> {
        Ok(Member::Attribute(text.into()))
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Member, E> {
        Ok(Member::Attribute(u8::from(truth).to_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Member, E> {
        Ok(Member::Attribute(number.to_string()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Member, E> {
        Ok(Member::Attribute(number.to_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Member, E> {
        Ok(Member::Attribute(format!("{number:.6}")))
    }

    fn visit_unit<E>(self) -> Result<Member, E> {
        Ok(Member::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Member, A::Error> {
        if let Some(Member::Attribute(text)) = items.next_element()?
            && items.next_element::<IgnoredAny>()?.is_none()
        {
            return Ok(Member::Child(Element { text, ..Element::default() }));
        }
        Err(de::Error::custom("an array must hold exactly one text or number"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Member, A::Error> {
        let mut element = Element::default();
        while let Some((mut name, member)) = members.next_entry::<String, Member>()? {
            match member {
                Member::Attribute(value) => element.attributes.push((name, value)),
                Member::Child(child) => {
                    name.truncate(name.find(|c| SUFFIX_STARTS.contains(c)).unwrap_or(name.len()));
                    element.children.push(Element { name, ..child });
                }
                Member::Null => {}
            }
        }
        Ok(Member::Child(element))
    }
}

pub(super) fn write(out: &mut impl Write, root: &Element, is_strict: bool) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(out, PrettyFormatter::with_indent(b"    "));
    Ok(serializer.collect_map([(&root.name, Contents { element: root, is_strict })])?)
}

/// An element without its name.
struct Contents<'e> {
    element: &'e Element,
    is_strict: bool,
}

impl Serialize for Contents<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { element, is_strict } = *self;
        if !element.text.is_empty() {
            if !element.attributes.is_empty() || !element.children.is_empty() {
                return Err(ser::Error::custom("JSON cannot hold a custom node that has both text and other contents"));
            }
            return serializer.collect_seq([&element.text]);
        }
        let mut members = serializer.serialize_map(None)?;
        for (field, value) in &element.attributes {
            match [ID, REFERENCE].contains(&field.as_str()).then(|| number(element, field)).flatten() {
                Some(number) => members.serialize_entry(field, &number)?,
                None => members.serialize_entry(field, value)?,
            }
        }
        for (index, child) in element.children.iter().enumerate() {
            let contents = Contents { element: child, is_strict };
            match is_strict && custom_name(child).is_none() {
                true => members.serialize_entry(&format!("{}[{index}]", child.name), &contents)?,
                false => members.serialize_entry(&child.name, &contents)?,
            }
        }
        members.end()
    }
}
