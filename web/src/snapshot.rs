//! The objects and events that the playground shows. Every list and text is cut short, whatever a script has made.

use serde::Serialize;
use tscript::{Interpreter, Object};
use tscript_files::name::decode;
use wasm_bindgen::prelude::*;

use crate::host::milliseconds;
use crate::vm::Vm;
use crate::{Outcome, to_json};

const MAX_OBJECTS: usize = 500;
const MAX_DEPTH: usize = 20;
const MAX_LISTED: usize = 50;
const MAX_TEXT_BYTES: usize = 200;
/// The built-in fields that are shown. The others are the same on nearly every object, or are shown by the tree itself.
const BUILT_IN_FIELDS: [&str; 3] = ["class", "superClass", "internalName"];

/// The first items of a list, and the number of the others.
#[derive(Serialize)]
struct Shortened<T> {
    items: Vec<T>,
    omitted: usize,
}

impl<T> Shortened<T> {
    fn of<U>(mut all: impl Iterator<Item = U>, convert: impl FnMut(U) -> T) -> Self {
        let items = all.by_ref().take(MAX_LISTED).map(convert).collect();
        let (least, most) = all.size_hint();
        Self { items, omitted: if most == Some(least) { least } else { all.count() } }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    id: u32,
    class_name: String,
    name: String,
    fields: Shortened<[String; 2]>,
    members: Shortened<Node>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Snapshot {
    time: f64,
    /// The delay and the description of each event.
    events: Shortened<(f64, String)>,
    root: Node,
    has_quit: bool,
}

fn short(text: impl AsRef<[u8]>) -> String {
    match text.as_ref().get(..=MAX_TEXT_BYTES) {
        Some(start) => decode(start) + "…",
        None => decode(text.as_ref()),
    }
}

/// Describes an object, and as many of the objects below it as there is `room` for.
fn node(vm: &Interpreter, object: Object, depth: usize, room: &mut usize) -> Node {
    let built_in = BUILT_IN_FIELDS.iter().map(|&name| (name.to_owned(), vm.field(object, name)));
    let dynamic = vm.dynamic_fields(object).filter(|field| !BUILT_IN_FIELDS.contains(&field.name()));
    let fields = built_in.chain(dynamic.map(|field| (field.name().to_owned(), field.value().clone())));

    // A set does not own its members, and may even hold itself, so what they hold is listed only under their group.
    let below = if vm.is_a(object, "SimGroup") { depth + 1 } else { MAX_DEPTH };
    let (all, mut items) = (vm.members(object), Vec::new());
    for &member in all.iter().take_while(|_| depth < MAX_DEPTH) {
        let Some(left) = room.checked_sub(1) else { break };
        *room = left;
        items.push(node(vm, member, below, room));
    }
    Node {
        id: object.id(),
        class_name: short(vm.class_name(object).unwrap_or_default()),
        name: short(vm.name(object).unwrap_or_default()),
        fields: Shortened::of(fields.filter(|(_, value)| !value.is_empty()), |(name, value)| {
            [short(name), short(value.as_bytes())]
        }),
        members: Shortened { omitted: all.len() - items.len(), items },
    }
}

#[wasm_bindgen]
impl Vm {
    pub fn snapshot(&self) -> Outcome<String> {
        self.try_with(|vm| {
            Ok(to_json(&Snapshot {
                time: milliseconds(vm.time()),
                events: Shortened::of(vm.pending_events(), |event| {
                    (milliseconds(event.delay()), short(event.description()))
                }),
                root: node(vm, vm.root(), 0, &mut { MAX_OBJECTS }),
                has_quit: vm.quit_status().is_some(),
            }))
        })
    }
}
