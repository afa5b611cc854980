//! Registers the engine's classes, and models what happens when their objects are added and removed.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use tscript::{Class, DiagnosticKind, ErrorKind, Interpreter, NewObject, Object, Result, Value};
use tscript_analysis::{MentionKind, Project};

use super::indexed_list::IndexedList;
use super::usage::{Kind, NativeName, Provider};
use super::{Call, Emulator, MAX_NAME_BYTES, modules, typos};
use crate::api::{ClassOrigin, EngineClass, ROOT_CLASS};
use crate::paid::{Paid, heap_size, spend};
use crate::record_budget::{MAX_TEXT_CHARS, shortened};
use crate::{EngineApi, Native, key};

/// The classes whose objects receive the `onAdd` and `onRemove` callbacks.
const WITH_CALLBACKS: [&str; 4] = ["GuiControl", "PostEffect", "ScriptMsgListener", "ScriptTickObject"];

/// The classes for which an object's name is a namespace, even in the oldest engines.
const WITH_NAMESPACES: [&str; 4] = ["AITask", "GameBaseData", "GuiControl", "TCPObject"];

/// The memory of a class that a script makes the emulator register, apart from its name and its members. A class
/// is never freed.
const CLASS_BYTES: usize = 1024;
/// The memory of each field and each method of such a class.
const MEMBER_BYTES: usize = 512;

/// The sets that exist at startup, each with the class whose new objects are added to it.
#[derive(Default)]
struct AutoAddSets(IndexedList<(Object, &'static str)>);

/// Whether the startup objects have been created. Any later object was created by the game.
#[derive(Default)]
struct Started(bool);

heap_size!(AutoAddSets(_), Started(_));

pub(super) fn register_all(emulator: &Rc<Emulator>, vm: &mut Interpreter) -> Result<()> {
    for class in ["ScriptObject", "ScriptGroup"].into_iter().filter(|_| emulator.rules.game.gains_namespaces) {
        vm.extend_class(Class::plain(class).script_callbacks().script_namespaces())?;
    }
    // What may be only a namespace becomes a class when a script first uses it as one.
    for class in emulator.stock.classes.values().filter(|class| class.origin != ClassOrigin::Namespace) {
        register(emulator, vm, &class.name)?;
    }
    let emulator = Rc::clone(emulator);
    vm.on_unknown_class(move |vm, name| {
        let is_used = emulator.api.has_class(name) || emulator.declared_parents.contains_key(&key(name));
        if !is_used && typos::is_misspelled_class(&emulator, vm) {
            return Ok(());
        }
        // Any name gets a stand-in, so a host that misspells the class that it extends would not notice.
        if !is_used && !emulator.has_started.get() && vm.location().is_none() {
            let message = format!("the host uses the class `{name}`, which neither the engine nor a script declares");
            vm.warn(DiagnosticKind::UnknownClass, name, &message);
        }
        register(&emulator, vm, name)
    });
    Ok(())
}

fn register(emulator: &Rc<Emulator>, vm: &mut Interpreter, name: &str) -> Result<()> {
    if vm.has_class(name) || name.len() > MAX_NAME_BYTES || !is_identifier(name) {
        return Ok(());
    }
    let name = emulator.api.class(name).map_or(name, |class| &class.name);
    let parent = parent_of(emulator, name);
    register(emulator, vm, parent)?;
    let is_stock = emulator.stock.has_class(name);
    let is_in_table = emulator.stock.is_in_table(name);
    let fields = emulator.api.class(name).map_or(&[][..], |class| &class.fields);
    let is_own = |class: Option<&str>| class.is_some_and(|class| class.eq_ignore_ascii_case(name));
    let (mut methods, mut bytes): (Vec<&Native>, _) = (Vec::new(), 0);
    if !is_stock {
        spend(&emulator.meter, 0, emulator.api.methods().count() * size_of::<usize>())?;
        methods.extend(emulator.api.methods().filter(|method| is_own(method.class())));
        bytes = CLASS_BYTES + 6 * name.len() + MEMBER_BYTES * (fields.len() + methods.len());
    }
    let spelling = Paid::new(&emulator.meter, bytes, || name.into())?;
    emulator.classes.borrow_mut().insert(key(name), spelling);
    let mut class = Class::plain(name).parent(parent);
    if let Some(tables) = emulator.field_tables.get() {
        class = tables.declare(emulator, name, class);
    }
    for row in emulator.engine_rows(include_str!("../../data/removed.tsv")) {
        if row[1].eq_ignore_ascii_case(name) {
            class = row[2].split(' ').fold(class, Class::without_field);
        }
    }
    if WITH_CALLBACKS.contains(&name) {
        class = class.script_callbacks();
    }
    if WITH_NAMESPACES.contains(&name) || !is_in_table {
        class = class.script_namespaces();
    }
    for &(_, field, react) in
        emulator.parts.iter().flat_map(|part| part.field_reactions).filter(|row| row.0.eq_ignore_ascii_case(name))
    {
        let emulator = Rc::clone(emulator);
        class = class.on_field_set(field, move |vm, object| match emulator.is_storing.get() {
            true => Ok(()),
            false => react(&mut Call::new(&emulator, vm).on(object)),
        });
    }
    // Subclasses inherit the hooks, also those that the host registers.
    if !emulator.stands_in_for_class(parent) {
        let (adding, removing) = (Rc::clone(emulator), Rc::clone(emulator));
        class = class.admit(move |vm, object| added(&mut Call::new(&adding, vm).on(object)));
        class = class.on_remove(move |vm, object| removed(&mut Call::new(&removing, vm).on(object)));
    }
    let outcome = match emulator.stock.is_optional(name) || is_stock && !is_in_table {
        true => vm.define_extras(|vm| vm.register_class(class)),
        false => vm.register_class(class),
    };
    match outcome {
        // A script can name more classes than there are ids, or a class after an object. That class stays unknown.
        Err(error) if !is_in_table && error.kind() == ErrorKind::Usage => {
            emulator.classes.borrow_mut().remove(&key(name));
            return Ok(());
        }
        Ok(()) if !is_stock => {}
        outcome => return outcome,
    }
    // A class from a related engine gets its methods at once, because they may override a parent's. Methods that
    // scripts or the host have already defined are kept.
    if !methods.is_empty() {
        let defined = vm.functions().into_iter().filter(|f| is_own(f.namespace()) && f.package().is_none());
        let defined: HashSet<_> = defined.map(|function| key(function.name())).collect();
        methods.retain(|method| !defined.contains(&key(method.name())));
    }
    methods.into_iter().try_for_each(|method| emulator.stand_in_for(vm, method.into()))
}

pub(crate) fn is_identifier(name: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_letter)
}

/// Returns the parent of a class. For a class that only this game's engine had, the parent is inferred from the class's
/// name and from how scripts declare its objects.
pub(crate) fn parent_of<'e>(emulator: &'e Emulator, name: &str) -> &'e str {
    if let Some(known) = emulator.api.class(name).filter(|known| !known.lacks_parent()) {
        return known.parent.as_deref().unwrap_or(ROOT_CLASS);
    }
    let name = key(name);
    let declared = emulator.declared_parents.get(&name).copied();
    let guess = declared.unwrap_or_else(|| guess_parent(&emulator.stock, &name, &Declarations::default()));
    // A guess that leads to another guess could close a cycle.
    let root = emulator.api.lineage(guess).last().and_then(|root| emulator.api.class(root));
    if root.is_some_and(EngineClass::lacks_parent) { ROOT_CLASS } else { guess }
}

/// Returns a class and then its known or inferred ancestors, of which the last is [`ROOT_CLASS`].
pub(crate) fn lineage_of<'a>(emulator: &'a Emulator, class: &'a str) -> impl Iterator<Item = &'a str> {
    let parent = |class: &&'a str| (!class.eq_ignore_ascii_case(ROOT_CLASS)).then(|| parent_of(emulator, class));
    std::iter::successors(Some(class), parent)
}

/// How the scripts declare the objects of one class.
#[derive(Default)]
struct Declarations<'p> {
    is_datablock: bool,
    fields: Vec<&'p str>,
}

/// Guesses the parent of each class that scripts declare and whose parent is not known.
pub(super) fn declared_parents(stock: &EngineApi, project: &Project) -> HashMap<String, &'static str> {
    let mut classes: HashMap<_, Declarations> = HashMap::new();
    for (_, mention) in project.mentions() {
        if mention.kind.is_class() && stock.class(&mention.name).is_none_or(EngineClass::lacks_parent) {
            let declarations = classes.entry(key(&mention.name)).or_default();
            declarations.is_datablock |= mention.kind == MentionKind::Datablock;
            declarations.fields.extend(mention.fields.iter().map(|field| field.as_str()));
        }
    }
    classes.iter().map(|(name, declarations)| (name.clone(), guess_parent(stock, name, declarations))).collect()
}

/// Guesses the parent of the class whose key is `name`.
fn guess_parent(stock: &EngineApi, name: &str, declarations: &Declarations) -> &'static str {
    let is_datablock = declarations.is_datablock;
    let has = |field| declarations.fields.iter().any(|own| own.eq_ignore_ascii_case(field));
    let guesses = [
        ("GameBaseData", is_datablock && has("className")),
        ("SimDataBlock", is_datablock || name.ends_with("datablock")),
        ("GuiControlProfile", name.starts_with("gui") && name.ends_with("profile")),
        ("GuiControl", name.starts_with("gui") || name.ends_with("ctrl") || has("extent")),
        ("GameBase", has("dataBlock")),
        ("SceneObject", has("position")),
        ("GameConnection", name.ends_with("connection")),
    ];
    let mut guesses = guesses.into_iter();
    let guess = guesses.find(|(parent, fits)| *fits && stock.has_class(parent));
    // `SimGroup` is the safe default: it works as a plain object, and keeps any children that it is given.
    guess.map_or("SimGroup", |(parent, _)| parent)
}

/// Creates the objects that exist before the main script runs.
pub(super) fn create_objects(call: &mut Call) -> Result<()> {
    let emulator = call.emulator;
    for row in emulator.engine_rows(include_str!("../../data/objects.tsv")) {
        let object = match call.vm.find(row[2]) {
            Some(object) => object,
            None => call.vm.create(NewObject::new(row[1]).name(row[2]))?,
        };
        if !row[3].is_empty() {
            call.change(call.engine(), |sets: &mut AutoAddSets| sets.0.push((object, row[3]), &[]))?;
        }
    }
    modules::link_databases(call)?;
    call.change(call.engine(), |started: &mut Started| started.0 = true)
}

/// Returns false if the engine would not make the object.
fn added(call: &mut Call) -> Result<bool> {
    let (object, class) = (call.this, call.emulator.class_of(call.vm, call.this));
    if call.read(call.engine(), |started: &Started| started.0) && call.emulator.stands_in_for_class(&class) {
        let name = call.vm.name(object).filter(|name| !name.is_empty());
        spend(call.meter(), 0, name.as_ref().map_or(0, String::len))?;
        let name = name.map(|name| Value::from(shortened(&name, MAX_TEXT_CHARS)));
        let native = NativeName::new(Kind::Class, None, &class);
        (call.emulator).record(call.vm, &native, &native.key(), Provider::StandIn, name.as_slice())?;
    }
    for part in &call.emulator.parts {
        if !(part.admit)(call)? {
            return Ok(false);
        }
    }
    if call.emulator.rules.game.gains_namespaces && call.vm.is_a(object, "GameBaseData") {
        call.vm.set_field(object, "class", call.vm.field(object, "className"))?;
    }
    for &(set, class) in call.read(call.engine(), |sets: &AutoAddSets| sets.0.copied(call.meter()))?.iter() {
        let is_placed = call.vm.is_a(set, "SimGroup") && call.vm.group(object).is_some();
        if call.vm.is_a(object, class) && call.vm.exists(set) && !is_placed {
            call.vm.add(set, object)?;
        }
    }
    call.emulator.parts.iter().try_for_each(|part| (part.added)(call)).and(Ok(true))
}

fn removed(call: &mut Call) -> Result<()> {
    call.emulator.parts.iter().rev().try_for_each(|part| (part.removed)(call))
}
