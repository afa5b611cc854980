//! Tagged strings, which a game sends over the network once and then refers to by number. A tag is the byte 1 followed
//! by that number.

use foldhash::HashMap;
use tscript_sim::{NativeData, Text, TextBuf, Value, number};

use super::Library;
use crate::Result;
use crate::runtime::{Env, Heap, Rest, World};

const TAG_PREFIX: u8 = 1;
/// The memory that an entry uses in addition to its text.
const ENTRY_BYTES: usize = 112;

/// The table of tags. Numbers start at 1, and the number of a removed tag is reused first.
#[derive(Default)]
struct Tags {
    entries: Vec<Option<Entry>>,
    numbers: HashMap<Text, usize>,
    free: Vec<usize>,
}

struct Entry {
    text: Text,
    /// The number of `addTaggedString` calls that have not been undone.
    references: u64,
    /// Whether compiled code refers to the tag, in which case it is never removed.
    is_literal: bool,
}

impl Tags {
    /// Returns the number and the entry of a text, adding it to the table if needed.
    fn entry(&mut self, text: Text) -> (usize, &mut Entry) {
        let number = self.numbers.get(&text).copied().or_else(|| self.free.pop()).unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len()
        });
        let entry = self.entries[number - 1].get_or_insert_with(|| {
            self.numbers.insert(text.clone(), number);
            Entry { text, references: 0, is_literal: false }
        });
        (number, entry)
    }

    /// Returns the index in `entries` of a tag, which may lack its leading byte.
    fn index(tag: &[u8]) -> usize {
        (number::parse_int(tag.strip_prefix(&[TAG_PREFIX]).unwrap_or(tag)) as usize).wrapping_sub(1)
    }

    fn text(&self, tag: &[u8]) -> Option<Text> {
        Some(self.entries.get(Tags::index(tag))?.as_ref()?.text.clone())
    }

    /// Drops one reference to a tag, and frees the tag when nothing refers to it. Returns the text of a freed tag.
    fn release(&mut self, tag: &[u8]) -> Option<Text> {
        let index = Tags::index(tag);
        let removed = self.entries.get_mut(index)?.take_if(|entry| {
            entry.references = entry.references.saturating_sub(1);
            entry.references == 0 && !entry.is_literal
        })?;
        self.free.push(self.numbers.remove(&removed.text)?);
        Some(removed.text)
    }
}

impl NativeData for Tags {
    fn heap_bytes(&self) -> usize {
        let texts = self.numbers.keys().map(|text| 2 * text.heap_bytes());
        self.entries.len() * ENTRY_BYTES + texts.sum::<usize>()
    }
}

fn format_tag(number: usize) -> Text {
    Text::from(number::Buffer::default().fill(|out| {
        number::Sink::put(out, &[TAG_PREFIX]);
        number::write_int(out, number);
    }))
}

/// Returns the tag for a single-quoted literal, and keeps that tag permanently.
pub(crate) fn tag_literal(world: &mut World, text: Text) -> Value {
    world.meter().charge_bytes(text.len());
    let (number, entry) = world.heap.state::<Tags>().entry(text);
    entry.is_literal = true;
    format_tag(number).into()
}

pub(super) fn register(lib: &mut Library) {
    lib.section("Tagged strings");
    lib.function(
        "addTaggedString(text)",
        "Returns the tag for a text, creating it if needed. The tag lasts until `removeTaggedString` has \
         undone each such call.",
        |env: &mut Env<Heap>, text: Option<Text>| {
            let (number, entry) = env.heap_mut().state::<Tags>().entry(text.unwrap_or_default());
            entry.references += 1;
            format_tag(number)
        },
    );
    lib.function(
        "removeTaggedString(tag)",
        "Undoes one call of `addTaggedString` for a tag.",
        |env: &mut Env<Heap>, tag: Option<Text>| {
            let removed = env.heap_mut().state::<Tags>().release(&tag.unwrap_or_default());
            env.meter().charge_bytes(removed.map_or(0, |text| text.len()));
        },
    );
    lib.function(
        "getTaggedString(tag)",
        "Returns the text that a tag, or a tag's number, stands for.",
        |env: &mut Env<Heap>, tag: Option<Text>| env.heap_mut().state::<Tags>().text(&tag?),
    );
    lib.function(
        "buildTaggedString(tag, arguments)",
        "Returns the text of a tag, with `%1` to `%9` replaced by the arguments. The result ends where an \
         argument is missing.",
        build_tagged_string,
    );
    lib.function(
        "getTag(text)",
        "Returns the number of a tag. Text that is not a tag is returned unchanged.",
        |text: Text| split_received(&text).map_or_else(|| text.clone(), |(number, _)| number.into()),
    );
    lib.function(
        "detag(text)",
        "Returns the text that follows the number in a tag received over the network. Text that is not a \
         tag is returned unchanged.",
        |text: Text| split_received(&text).map_or_else(|| text.clone(), |(_, text)| text.into()),
    );
}

/// Splits a tag into its number and its text. A tag received over the network has a space and its text after the
/// number.
fn split_received(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut parts = text.strip_prefix(&[TAG_PREFIX])?.splitn(2, |&byte| byte == b' ');
    Some((parts.next()?, parts.next().unwrap_or_default()))
}

fn build_tagged_string(env: &mut Env<Heap>, tag: Text, Rest(arguments): Rest) -> Result<TextBuf> {
    let format = env.heap_mut().state::<Tags>().text(&tag).unwrap_or_default();
    let arguments: Vec<Text> = arguments.iter().map(|argument| env.text(argument)).collect();
    let mut result = TextBuf::new(env.meter());
    result.put_all(env.meter().each(pieces(&format, &arguments)))?;
    Ok(result)
}

/// Yields the pieces of `format` with `%1` to `%9` substituted, and stops at the first missing argument.
fn pieces<'a>(mut format: &'a [u8], arguments: &'a [Text]) -> impl Iterator<Item = &'a [u8]> {
    std::iter::from_fn(move || match *format {
        [b'%', digit @ b'1'..=b'9', ref rest @ ..] => {
            format = rest;
            arguments.get(usize::from(digit - b'1')).map(|argument| &**argument)
        }
        [] => None,
        [_, ref rest @ ..] => format.split_off(..1 + memchr::memchr(b'%', rest).unwrap_or(rest.len())),
    })
}
