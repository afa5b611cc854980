//! The skeleton: generated code that declares a game's natives, each as a stub for the porter to fill in.
//!
//! Text from the game appears in the code only if it is a plain identifier. All other text is escaped, and stands in a
//! string or a comment.

mod c;
mod parameters;
mod rust;

use indexmap::IndexMap;
use tscript::Interpreter;

use super::natives::Entry;
use super::{Report, printable};
use crate::api::{ROOT_CLASS, Returns};
use crate::emulator::usage::{Kind, NativeName, Provider};
use crate::emulator::{Emulator, default_result, is_identifier, lineage_of, parent_of};
use crate::key;
use parameters::{Calls, Parameters, Type};

/// What the generated code declares, in any language.
#[derive(Debug)]
pub(super) struct Skeleton {
    /// Each class with its parent, parents first.
    classes: Vec<(String, String)>,
    stubs: Vec<Stub>,
    /// The natives that no code can name, because their names are not identifiers.
    left_out: Vec<String>,
}

/// A function or a method to declare.
#[derive(Debug)]
struct Stub {
    native: NativeName,
    /// Whether the boot called it.
    is_needed: bool,
    /// The lines of its comment.
    notes: Vec<String>,
    parameters: Parameters,
    result: Answer,
}

/// What a stub returns.
#[derive(Debug)]
enum Answer {
    Nothing,
    Bool(bool),
    Int(i32),
    Float(i32),
    Text(String),
}

impl Skeleton {
    pub(super) fn new(emulator: &Emulator, vm: &Interpreter, natives: &[Entry]) -> Self {
        let mut classes = IndexMap::new();
        for Entry { native, .. } in natives {
            let own = (native.kind == Kind::Class).then_some(&native.name);
            own.or(native.class.as_ref()).inspect(|class| add_class(&mut classes, emulator, class));
        }
        let calls = Calls::new(&emulator.game.inventory.project);
        let (mut stubs, mut left_out) = (IndexMap::new(), Vec::new());
        for entry in natives.iter().filter(|entry| entry.native.kind != Kind::Class) {
            if !entry.native.is_plain() {
                left_out.push(printable(&entry.native.to_string()));
                continue;
            }
            for native in owners(emulator, &entry.native, &classes) {
                stubs.entry(native.key()).or_insert_with(|| Stub::new(emulator, vm, &calls, entry, native));
            }
        }
        Self { classes: classes.into_values().collect(), stubs: stubs.into_values().collect(), left_out }
    }
}

/// Adds a class after its ancestors.
fn add_class(classes: &mut IndexMap<String, (String, String)>, emulator: &Emulator, class: &str) {
    let is_new = |class: &&str| is_identifier(class) && *class != ROOT_CLASS && !classes.contains_key(&key(class));
    for class in lineage_of(emulator, class).take_while(is_new).collect::<Vec<_>>().into_iter().rev() {
        classes.insert(key(class), (class.to_owned(), parent_of(emulator, class).to_owned()));
    }
}

/// Returns the natives to declare for an entry of the report. A method of an unknown class is declared for each of the
/// game's classes that has one of that name, because their stand-ins would hide a method of the root class.
fn owners(emulator: &Emulator, native: &NativeName, classes: &IndexMap<String, (String, String)>) -> Vec<NativeName> {
    if native.kind != Kind::Method || native.class.is_some() {
        return vec![native.clone()];
    }
    let declared = emulator.stock.methods_named(&native.name).iter().map(NativeName::from);
    let used = declared.filter(|method| method.class.as_ref().is_some_and(|class| classes.contains_key(&key(class))));
    let used: Vec<_> = used.collect();
    if used.is_empty() { vec![NativeName::new(Kind::Method, Some(ROOT_CLASS), &native.name)] } else { used }
}

impl Stub {
    fn new(emulator: &Emulator, vm: &Interpreter, calls: &Calls, entry: &Entry, native: NativeName) -> Self {
        let sample = entry.samples().next().unwrap_or_default();
        let example = entry.examples.sites.first().map(|site| printable(&format!("{site}: {}({sample})", native.name)));
        let provider = match emulator.provider(&native) {
            _ if entry.provider == Provider::Shim => Some("A shim answers this call, until it is written here."),
            Provider::Model => Some("The model of an engine answers this call, until it is written here."),
            _ => None,
        };
        let known = emulator.api.native(&native);
        let text = default_result(emulator, &native);
        let result = match (known.map(|known| known.returns), text.parse::<i32>()) {
            (None | Some(Returns::Void), _) if text.is_empty() => Answer::Nothing,
            (Some(Returns::Bool), Ok(number)) => Answer::Bool(number != 0),
            (Some(Returns::Int), Ok(number)) => Answer::Int(number),
            (Some(Returns::Float), Ok(number)) => Answer::Float(number),
            _ => Answer::Text(text.to_owned()),
        };
        let values = if entry.needed { &entry.examples.samples[..] } else { &[] };
        let mut parameters = Parameters::infer(vm, known, values, calls.of(&native));
        if let [only] = &mut parameters.named[..]
            && matches!(only.kind, Type::Int | Type::Any)
            && sets_a_float(emulator, &native)
        {
            only.kind = Type::Float;
        }
        Self {
            is_needed: entry.needed,
            notes: example.into_iter().chain(provider.map(Into::into)).collect(),
            parameters,
            result,
            native,
        }
    }

    /// Returns the signature that the native is registered with.
    fn signature(&self) -> String {
        let names = self.parameters.named.iter().map(|parameter| &*parameter.name);
        let names: Vec<_> = names.chain(self.parameters.takes_more.then_some(parameters::REST)).collect();
        format!("{}({})", self.native, names.join(", "))
    }
}

/// Returns whether a native is a `setX` whose `getX` returns a float, although the game may pass only whole numbers.
fn sets_a_float(emulator: &Emulator, native: &NativeName) -> bool {
    let getter =
        native.name.strip_prefix("set").map(|rest| NativeName { name: format!("get{rest}"), ..native.clone() });
    getter.and_then(|getter| emulator.api.native(&getter)).is_some_and(|getter| getter.returns == Returns::Float)
}

impl Report {
    /// Returns the source of a Rust module that registers the game's natives, with bodies to fill in.
    pub fn to_rust(&self) -> String {
        rust::module(&self.0.skeleton)
    }

    /// Returns the same as [`to_rust`](Self::to_rust) for the C API, as a file that compiles as C99 and as C++.
    pub fn to_c(&self) -> String {
        c::file(&self.0.skeleton)
    }
}
