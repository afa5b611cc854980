//! Tagged strings: texts that a game sends once over the network and then names by number.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use tscript_sim::{Text, Value};

use crate::world::World;

#[derive(Default)]
struct Tags(IndexSet<Text, RandomState>);

/// The value of `'text'`: byte 1, and the text's number.
pub(crate) fn tag_literal(world: &mut World, text: &[u8]) -> Value {
    let (index, _) = world.state::<Tags>().0.insert_full(text.into());
    format!("\x01{}", index + 1).as_str().into()
}
