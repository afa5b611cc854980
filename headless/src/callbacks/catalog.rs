//! The callbacks that one game's engine makes, from the tables in `data/`, its descriptions and its data.

use std::collections::HashMap;

use tscript::Interpreter;
use tscript_engines::{Dimensions, Rules};

use super::namespaces::Namespaces;
use crate::api::rows;
use crate::emulator::{Emulator, is_identifier};
use crate::{ModelPart, key};

/// The prefixes of the functions that `commandToServer` and `commandToClient` call.
const COMMAND_PREFIXES: [&str; 2] = ["serverCmd", "clientCmd"];
const IMAGE_CLASS: &str = "ShapeBaseImageData";
/// The class of the object that has a module's name, and on which the module's own functions are called.
const MODULE_SCOPE_CLASS: &str = "SimSet";

/// A callback that an engine makes.
#[derive(Clone, Debug)]
pub(crate) struct EngineCallback {
    pub(crate) receiver: Receiver,
    pub(crate) name: String,
    /// The arguments without `%this`, if their number is known, each with its name if that is known.
    pub(crate) arguments: Option<Vec<Option<String>>>,
}

/// What an engine makes a callback on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Receiver {
    /// The callback is a function.
    None,
    Class(String),
    /// An object whose class is not known.
    Unknown,
}

impl EngineCallback {
    /// The most arguments that an engine passes.
    pub(crate) const MAX_ARGUMENTS: usize = 20;

    pub(crate) fn of_row(class: &str, name: &str, arguments: &str) -> Self {
        let receiver = match class {
            "" => Receiver::None,
            "?" => Receiver::Unknown,
            _ => Receiver::Class(class.into()),
        };
        let names = arguments.split_whitespace().map(|name| (name != "?").then(|| name.to_owned()));
        Self { receiver, name: name.into(), arguments: (arguments != "*").then(|| names.collect()) }
    }

    pub(super) fn class(&self) -> Option<&str> {
        if let Receiver::Class(class) = &self.receiver { Some(class) } else { None }
    }

    /// Adds the arguments and the names that another call of the same callback has.
    fn complete(&mut self, other: Self) {
        let Some(others) = other.arguments else { return };
        let own = self.arguments.get_or_insert_default();
        own.resize(own.len().max(others.len()), None);
        own.iter_mut().zip(others).for_each(|(own, other)| *own = own.take().or(other));
    }
}

/// Each map is by the key of a callback's name.
#[derive(Default)]
pub(super) struct Catalog {
    callbacks: HashMap<String, Vec<EngineCallback>>,
    /// The classes on whose objects tscript makes each callback. An empty name stands for a function.
    modelled: HashMap<String, Vec<&'static str>>,
    has_commands: bool,
    models_commands: bool,
}

impl Catalog {
    pub(super) fn new(emulator: &Emulator, vm: &Interpreter) -> Self {
        let (game, mut catalog) = (&emulator.game, Self::default());
        // The descriptions come first, so that their names for the arguments apply.
        game.descriptions.iter().flat_map(|own| &own.facts.callbacks).for_each(|own| catalog.add(own.clone()));
        for row in emulator.engine_rows(include_str!("../../data/callbacks.tsv")) {
            catalog.add(EngineCallback::of_row(row[1], row[2], row[3]));
        }
        for row in rows(include_str!("../../data/modelled.tsv")) {
            let is_flat = Rules::of(game.engine).game.dimensions == Dimensions::Two;
            let is_named = |part: &ModelPart| format!("{part:?}") == row[0];
            if !game.left_out.iter().any(is_named) && (is_flat || !is_named(&ModelPart::Scenes2d)) {
                row[2].split(' ').for_each(|name| catalog.add_modelled(row[1], name));
            }
        }
        catalog.has_commands = emulator.stock.function("commandToServer").is_some();
        catalog.models_commands = emulator.models(ModelPart::Network);
        catalog.add_state_scripts(emulator);
        catalog.add_module_functions(vm);
        catalog
    }

    fn add(&mut self, new: EngineCallback) {
        let all = self.callbacks.entry(key(&new.name)).or_default();
        match all.iter_mut().find(|own| own.receiver == new.receiver) {
            Some(own) => own.complete(new),
            None => all.push(new),
        }
    }

    fn add_modelled(&mut self, class: &'static str, name: &str) {
        let classes = self.modelled.entry(key(name)).or_default();
        classes.extend((!classes.contains(&class)).then_some(class));
    }

    /// Adds the methods that the states of weapons and turrets name.
    fn add_state_scripts(&mut self, emulator: &Emulator) {
        let has_time = Rules::of(emulator.game.engine).game.play.images_keep_exact_time;
        let is_modelled = emulator.models(ModelPart::Images);
        for (_, datablock) in emulator.game.inventory.project.mentions() {
            for name in datablock.names_in("stateScript") {
                if emulator.api.lineage(&datablock.name).any(|class| class == IMAGE_CLASS) {
                    self.add(EngineCallback::of_row(
                        IMAGE_CLASS,
                        name,
                        if has_time { "obj slot dt" } else { "obj slot" },
                    ));
                    if is_modelled {
                        self.add_modelled(IMAGE_CLASS, name);
                    }
                } else if emulator.stock.field(&datablock.name, "stateScript").is_some() {
                    self.add(EngineCallback::of_row(&datablock.name, name, "*"));
                }
            }
        }
    }

    /// Adds the methods that the definitions of modules name.
    fn add_module_functions(&mut self, vm: &Interpreter) {
        for module in vm.objects().into_iter().filter(|&object| vm.is_a(object, "ModuleDefinition")) {
            let names = ["CreateFunction", "DestroyFunction"].map(|field| vm.field(module, field).to_string());
            for name in names.iter().filter(|name| is_identifier(name)) {
                self.add(EngineCallback::of_row(MODULE_SCOPE_CLASS, name, ""));
                self.add_modelled(MODULE_SCOPE_CLASS, name);
            }
        }
    }

    pub(super) fn named(&self, name: &str) -> &[EngineCallback] {
        self.callbacks.get(&key(name)).map_or(&[], Vec::as_slice)
    }

    /// Returns whether the other end of a connection can have the engine call a function.
    pub(super) fn is_command(&self, name: &str) -> bool {
        let is_after = |prefix: &&str| {
            name.split_at_checked(prefix.len())
                .is_some_and(|(start, rest)| start.eq_ignore_ascii_case(prefix) && !rest.is_empty())
        };
        self.has_commands && COMMAND_PREFIXES.iter().any(is_after)
    }

    /// Returns whether tscript makes a callback on objects of `class`, or on some of them.
    pub(super) fn is_modelled(&self, namespaces: &Namespaces, class: Option<&str>, name: &str) -> bool {
        let mut modelled = self.modelled.get(&key(name)).into_iter().flatten();
        match class {
            Some(class) => {
                modelled.any(|own| namespaces.is_a(class, own) || !own.is_empty() && namespaces.is_a(own, class))
            }
            None => modelled.any(|own| own.is_empty()) || self.models_commands && self.is_command(name),
        }
    }
}
