//! What stands in for the engine.
//!
//! Every native in the engine's [`EngineApi`] is registered, and so is any other that a script
//! turns out to use. A call is recorded, then answered by a [`Model`] if there is one, or else by
//! a stand-in. Each file beside this one models one part of an engine.

mod assets;
mod behaviors;
mod call;
mod canvas;
mod classes;
mod delays;
mod listeners;
mod lists;
pub(crate) mod modules;
mod network;
mod scene;
mod settings;
pub(crate) mod shims;
mod stand_in;
pub(crate) mod taml;
pub(crate) mod usage;

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use tscript::{Interpreter, Object, Rest, Result, UnknownCall, Value};

pub(crate) use call::Call;
pub(crate) use classes::{is_identifier, parent_of};
pub(crate) use stand_in::default_result;
use usage::{Burst, Kind, NativeName, Provider, Usage};

use crate::api::{rows, unescape};
use crate::game::Opened;
use crate::{EngineApi, key};
use tscript_engines::Rules;

/// The help text of every native registered here, by which a host's own are told from them.
pub(crate) const HELP: &str = "Stands in for a native of the engine.";

/// The behaviour of a native that a game cannot do without.
type Model = fn(&mut Call) -> Result<Value>;
/// Models by the name of their native. That of a method also serves the classes below its own.
type Models = &'static [(&'static str, Model)];

const MODELS: &[Models] = &[
    assets::MODELS,
    delays::MODELS,
    behaviors::MODELS,
    canvas::MODELS,
    listeners::MODELS,
    lists::MODELS,
    modules::MODELS,
    network::MODELS,
    scene::MODELS,
    settings::MODELS,
    taml::MODELS,
];

/// What the models keep for one object, by its type.
type States = HashMap<TypeId, Box<dyn Any>>;

/// The stand-ins and models that play the part of one game's engine.
pub(crate) struct Emulator {
    pub(crate) game: Opened,
    /// The natives of the stock engine.
    pub(crate) stock: EngineApi,
    /// The natives of the stock engine and of its relatives.
    pub(crate) api: EngineApi,
    pub(crate) usage: RefCell<Usage>,
    rules: &'static Rules,
    models: HashMap<String, Model>,
    answers: HashMap<String, String>,
    /// The spelling of each class that was registered here, by its key.
    classes: RefCell<HashMap<String, String>>,
    /// By the id of their object.
    state: RefCell<HashMap<u32, States>>,
}

impl Emulator {
    pub(crate) fn new(game: Opened) -> Self {
        let models = MODELS.iter().copied().flatten();
        let answers = rows(include_str!("../../data/answers.tsv"));
        Self {
            stock: EngineApi::of_engine(game.engine),
            api: EngineApi::widened(game.engine),
            rules: Rules::of(game.engine),
            models: models.map(|(name, model)| (key(name), *model)).collect(),
            answers: answers.map(|row| (key(row[0]), unescape(row[1]))).collect(),
            classes: RefCell::default(),
            usage: RefCell::default(),
            state: RefCell::default(),
            game,
        }
    }

    /// Gives `vm` all that the engine has when its main script starts.
    pub(crate) fn install(self: &Rc<Self>, vm: &mut Interpreter) -> Result<()> {
        // The library has the natives that need no engine. Its classes are asked before the engine's
        // are there, so that a menu's `add` is not taken for that of a set.
        let natives = self.stock.functions().chain(self.stock.methods()).map(NativeName::from);
        let lacking: Vec<_> = natives.filter(|native| !vm.has_function(&native.to_string())).collect();
        classes::register_all(self, vm)?;
        for native in lacking {
            self.stand_in_for(vm, native)?;
        }
        let emulator = Rc::clone(self);
        vm.on_unknown_function(move |vm, call| emulator.unknown_call(vm, call));
        self.set_globals(vm)?;
        classes::create_objects(&mut Call::new(self, vm))
    }

    fn stand_in_for(self: &Rc<Self>, vm: &mut Interpreter, native: NativeName) -> Result<()> {
        let emulator = Rc::clone(self);
        register(vm, native, move |vm, native, this, args| emulator.answer(vm, native, this, args))
    }

    fn set_globals(&self, vm: &mut Interpreter) -> Result<()> {
        for row in self.own_rows(include_str!("../../data/globals.tsv")) {
            vm.set_global(row[1], row[2])?;
        }
        let program = std::iter::once("tscript");
        let words: Vec<_> = program.chain(self.game.args.iter().map(|a| &**a)).collect();
        for prefix in self.rules.game.command_line {
            vm.set_global(&format!("{prefix}::argc"), words.len())?;
            for (index, word) in words.iter().enumerate() {
                vm.set_global(&format!("{prefix}::argv{index}"), *word)?;
            }
        }
        Ok(())
    }

    /// Returns this engine's rows of a table whose first column lists native tables.
    fn own_rows(&self, table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
        let own = self.rules.game.natives.name();
        rows(table).filter(move |row| row[0].split(' ').any(|name| name == own))
    }

    /// Takes a call that nothing answers for a native of the game's own engine. One that a script
    /// was meant to answer is left to the interpreter's warning.
    fn unknown_call(&self, vm: &mut Interpreter, call: &UnknownCall) -> Result<Option<Value>> {
        let (project, name) = (&self.game.inventory.project, call.name());
        let native = match (call.object(), call.namespace()) {
            (Some(object), _) => {
                if let Some(result) = behaviors::forward(&mut Call::new(self, vm), object, call)? {
                    return Ok(Some(result));
                }
                let class = self.class_of(vm, object);
                let known = self.api.method(&class, name).and_then(|m| m.class());
                let namespaces = vm.namespaces(object);
                let is_scripted = |namespace| project.defines(&format!("{namespace}::{name}"));
                if self.stock.method(&class, name).is_none() && namespaces.iter().any(is_scripted) {
                    return Ok(None);
                }
                NativeName::new(Kind::Method, Some(known.unwrap_or(&class)), name)
            }
            (None, Some(space)) if space.eq_ignore_ascii_case("Parent") => return Ok(None),
            (None, Some(space)) => NativeName::new(Kind::Function, None, &format!("{space}::{name}")),
            (None, None) => NativeName::new(Kind::Function, None, name),
        };
        let is_scripted = project.defines(&native.name) || network::is_command(name);
        if native.kind == Kind::Function && is_scripted {
            return Ok(None);
        }
        self.answer(vm, &native, call.object(), call.args()).map(Some)
    }

    fn answer(&self, vm: &mut Interpreter, native: &NativeName, this: Option<Object>, args: &[Value]) -> Result<Value> {
        let model = self.model(native);
        let provider = model.map_or(Provider::StandIn, |_| Provider::Model);
        let burst = self.record(vm, native, provider, args);
        let this = this.unwrap_or(vm.root());
        let mut call = Call { emulator: self, vm, this, args };
        match model {
            Some(model) => model(&mut call),
            None => stand_in::answer(&mut call, native, burst),
        }
    }

    fn record(&self, vm: &Interpreter, native: &NativeName, provider: Provider, args: &[Value]) -> Burst {
        let mut usage = self.usage.borrow_mut();
        let Some(used) = usage.entry(native, provider) else { return Burst::default() };
        used.count(vm.time(), args);
        let site = || vm.location().as_ref().map(Into::into);
        used.examples.add(args.iter().map(Value::to_string), site);
        used.burst
    }

    /// Whether a class is one of ours, and not the library's or the host's.
    pub(crate) fn stands_in_for_class(&self, name: &str) -> bool {
        self.classes.borrow().contains_key(&key(name))
    }

    /// An object's class. The interpreter spells a name as it first met it, perhaps as a field's.
    fn class_of(&self, vm: &Interpreter, object: Object) -> String {
        let class = vm.class_name(object).unwrap_or_default();
        self.classes.borrow().get(&key(&class)).cloned().unwrap_or(class)
    }

    fn model(&self, native: &NativeName) -> Option<Model> {
        self.inherited(&self.models, native).copied()
    }

    /// What would play the part of a native that has not been called.
    pub(crate) fn provider(&self, native: &NativeName) -> Provider {
        self.model(native).map_or(Provider::StandIn, |_| Provider::Model)
    }

    /// The entry for a native, or for the same method of the nearest class above.
    fn inherited<'t, T>(&self, table: &'t HashMap<String, T>, native: &NativeName) -> Option<&'t T> {
        let Some(class) = &native.class else {
            return table.get(&key(&native.name)).filter(|_| native.kind == Kind::Function);
        };
        let mut lineage = std::iter::once(class.as_str()).chain(self.api.lineage(class).skip(1));
        lineage.find_map(|class| table.get(&key(&format!("{class}::{}", native.name))))
    }
}

/// Registers a native that takes any arguments.
fn register(
    vm: &mut Interpreter,
    native: NativeName,
    body: impl Fn(&mut Interpreter, &NativeName, Option<Object>, &[Value]) -> Result<Value> + 'static,
) -> Result<()> {
    let signature = format!("{native}(arguments)");
    if native.kind == Kind::Method {
        let method = move |vm: &mut Interpreter, this: Object, args: Rest<Value>| body(vm, &native, Some(this), &args);
        vm.register_method(&signature, HELP, method)
    } else {
        let function = move |vm: &mut Interpreter, args: Rest<Value>| body(vm, &native, None, &args);
        vm.register_function(&signature, HELP, function)
    }
}
