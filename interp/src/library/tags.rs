//! Tagged strings: texts that a game sends once over the network and then names by number.
//! A tag is byte 1 followed by that number.

use foldhash::HashMap;
use tscript_sim::{Text, Value, number};

use super::Library;
use crate::Result;
use crate::runtime::{Env, Heap, Rest, World};

const MARK: u8 = 1;
/// What an entry takes beside its text.
const ENTRY_BYTES: usize = 96;

/// The table of tags. Numbers start at 1, and that of a removed tag is the next to be given out.
#[derive(Default)]
struct Tags {
    entries: Vec<Option<Entry>>,
    numbers: HashMap<Text, usize>,
    free: Vec<usize>,
}

struct Entry {
    text: Text,
    /// How often it was added and not yet removed.
    holds: u64,
    /// Compiled code names it, so it stays for good.
    is_literal: bool,
}

impl Tags {
    fn entry(&mut self, text: &[u8]) -> (usize, &mut Entry) {
        let number = self.numbers.get(text).copied().or_else(|| self.free.pop()).unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len()
        });
        let entry = self.entries[number - 1].get_or_insert_with(|| {
            let text = Text::from(text);
            self.numbers.insert(text.clone(), number);
            Entry { text, holds: 0, is_literal: false }
        });
        (number, entry)
    }

    /// The index of a tag, which may be written with or without its mark.
    fn index(tag: &[u8]) -> usize {
        (number::parse_int(tag.strip_prefix(&[MARK]).unwrap_or(tag)) as usize).wrapping_sub(1)
    }

    fn text(&self, tag: &[u8]) -> Option<Text> {
        Some(self.entries.get(Tags::index(tag))?.as_ref()?.text.clone())
    }

    fn release(&mut self, tag: &[u8]) -> Option<()> {
        let index = Tags::index(tag);
        let gone = self.entries.get_mut(index)?.take_if(|entry| {
            entry.holds = entry.holds.saturating_sub(1);
            entry.holds == 0 && !entry.is_literal
        })?;
        self.free.push(self.numbers.remove(&gone.text)?);
        Some(())
    }

    fn heap_bytes(&self) -> usize {
        let texts = self.numbers.keys().map(|text| 2 * text.heap_bytes());
        self.entries.len() * ENTRY_BYTES + texts.sum::<usize>()
    }
}

fn spell(number: usize) -> Text {
    Text::from(number::Buffer::default().fill(|out| {
        number::Sink::put(out, &[MARK]);
        number::write_int(out, number);
    }))
}

/// The value of a literal in single quotes.
pub(crate) fn tag_literal(world: &mut World, text: &[u8]) -> Value {
    let (number, entry) = world.heap.state::<Tags>().entry(text);
    entry.is_literal = true;
    spell(number).into()
}

pub(super) fn register(lib: &mut Library) {
    lib.section("Tagged strings");
    lib.world.budget.memory_gauges.push(|world| world.heap.existing_state().map_or(0, Tags::heap_bytes));
    lib.function(
        "addTaggedString(text)",
        "The tag of a text, which is held until it is removed.",
        |env: &mut Env<Heap>, text: Option<Text>| -> Result<Text> {
            let text = text.unwrap_or_default();
            env.reserve(ENTRY_BYTES + text.len())?;
            let (number, entry) = env.heap_mut().state::<Tags>().entry(&text);
            entry.holds += 1;
            Ok(spell(number))
        },
    );
    lib.function(
        "removeTaggedString(tag)",
        "Undoes one `addTaggedString`.",
        |env: &mut Env<Heap>, tag: Option<Text>| {
            env.heap_mut().state::<Tags>().release(&tag.unwrap_or_default());
        },
    );
    lib.function(
        "getTaggedString(tag)",
        "The text of a tag or of its number.",
        |env: &mut Env<Heap>, tag: Option<Text>| env.heap_mut().state::<Tags>().text(&tag?),
    );
    lib.function(
        "buildTaggedString(tag, arguments)",
        "The text of a tag, with the arguments in place of %1 to %9.",
        build,
    );
    lib.function("getTag(text)", "The number of a tag. Other text is given back.", |text: Text| {
        received(&text).map_or_else(|| text.clone(), |(number, _)| number.into())
    });
    lib.function("detag(text)", "The text that follows a received tag. Other text is given back.", |text: Text| {
        received(&text).map_or_else(|| text.clone(), |(_, text)| text.into())
    });
}

/// A tag that came over the network has a space and its text after the number.
fn received(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut parts = text.strip_prefix(&[MARK])?.splitn(2, |&byte| byte == b' ');
    Some((parts.next()?, parts.next().unwrap_or_default()))
}

fn build(env: &mut Env<Heap>, tag: Text, Rest(arguments): Rest) -> Result<Vec<u8>> {
    let format = env.heap_mut().state::<Tags>().text(&tag).unwrap_or_default();
    let arguments: Vec<Text> = arguments.iter().map(|argument| env.text(argument)).collect();
    env.reserve(pieces(&format, &arguments).map(<[u8]>::len).fold(0, usize::saturating_add))?;
    Ok(pieces(&format, &arguments).flatten().copied().collect())
}

/// The result ends at the first argument that is missing.
fn pieces<'a>(mut format: &'a [u8], arguments: &'a [Text]) -> impl Iterator<Item = &'a [u8]> {
    std::iter::from_fn(move || match *format {
        [b'%', digit @ b'1'..=b'9', ref rest @ ..] => {
            format = rest;
            arguments.get(usize::from(digit - b'1')).map(|argument| &**argument)
        }
        _ => format.split_off(..1),
    })
}
