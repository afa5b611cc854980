//! Emulates a game's engine.
//!
//! Every native in the engine's [`EngineApi`] is registered, and any other native is handled when a script first uses
//! it. Each call is recorded. A [`Model`] then handles the call if the native has one, and otherwise a stand-in (a stub
//! that returns a default result) does. Most submodules model one part of an engine.

mod assets;
mod behaviors;
mod call;
mod classes;
mod computed;
mod delays;
mod fields;
mod geometry;
mod gui;
mod indexed_list;
mod input;
mod listeners;
pub(crate) mod modules;
mod network;
pub(crate) mod part;
#[cfg(test)]
mod reentry;
mod scan;
mod scene2d;
mod settings;
pub(crate) mod shims;
mod stand_in;
mod state;
pub(crate) mod taml;
pub(crate) mod testing;
mod ticks;
mod typos;
pub(crate) mod usage;
mod weak_objects;
mod world;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use tscript::{Interpreter, Meter, Object, Rest, Result, UnknownCall, Value};

pub(crate) use call::Call;
pub(crate) use classes::{is_identifier, lineage_of, parent_of};
use fields::FieldTables;
use part::{Model, ModelPart, Models, PARTS, Part};
pub(crate) use stand_in::default_result;
use state::NewStates;
use usage::{Burst, Kind, NativeKey, NativeName, Provider, Usage};

use crate::api::{rows, unescape};
use crate::boot::MountedGame;
use crate::paid::{Paid, spend};
use crate::{EngineApi, key};
use tscript_engines::Rules;

/// The help text of every native that the emulator registers. It distinguishes them from the host's natives.
pub(crate) const HELP: &str = "Stands in for a native of the engine.";

const GLOBALS: &str = include_str!("../../data/globals.tsv");

/// The longest name of a class or a function that gets a stand-in. Names are copied for each call, and are kept.
const MAX_NAME_BYTES: usize = 256;
/// The steps for finding and recording a native, which take several lookups by name.
const CALL_STEPS: usize = 16;

/// A native, with what each of its calls would otherwise have to work out from its name.
struct FoundNative {
    name: NativeName,
    key: NativeKey,
    model: Option<Model>,
}

/// The stand-ins and models that replace one game's engine.
pub(crate) struct Emulator {
    pub(crate) game: MountedGame,
    /// The natives of the stock (unmodified) engine, and those that the descriptions of the game's own engine add.
    pub(crate) stock: EngineApi,
    /// The natives of the stock engine, plus those of related engines.
    pub(crate) api: EngineApi,
    pub(crate) usage: RefCell<Usage>,
    pub(crate) test: Rc<testing::TestState>,
    pub(crate) typos: typos::Typos,
    rules: &'static Rules,
    /// The parts of the model that this engine has.
    parts: Vec<&'static Part>,
    models: HashMap<String, Model>,
    field_tables: OnceCell<FieldTables>,
    type_masks: world::TypeMasks,
    /// Whether any script calls `connectLocal`.
    mentions_connecting: bool,
    /// The results from `answers.tsv`, by the key of their native.
    answers: HashMap<String, String>,
    /// The spelling of each class that the emulator has registered, by its key.
    classes: RefCell<HashMap<String, Paid<String>>>,
    /// The likely parent of each class that scripts declare and no table has, by its key.
    declared_parents: HashMap<String, &'static str>,
    new_states: NewStates,
    meter: Meter,
    /// The emulator itself, for the hooks that it gives to the interpreter.
    shared: Weak<Emulator>,
    /// Whether the job that starts the game has been handed out.
    pub(crate) has_started: Cell<bool>,
    is_tick_pending: Cell<bool>,
    /// Whether a model is writing a field, so that no part reacts to it.
    is_storing: Cell<bool>,
}

impl Emulator {
    pub(crate) fn new(game: MountedGame, vm: &Interpreter) -> Rc<Self> {
        let rules = Rules::of(game.engine);
        let fits = |part: &&Part| part.dimensions.is_none_or(|dimensions| dimensions == rules.game.dimensions);
        let kept = PARTS.iter().filter(|(_, name)| name.is_none_or(|name| !game.left_out.contains(&name)));
        let parts: Vec<_> = kept.map(|(part, _)| *part).filter(fits).collect();
        let models = parts.iter().flat_map(|part| part.models).copied().flatten();
        let models = models.map(|(name, model)| (key(name), *model)).collect();
        let answers = rows(include_str!("../../data/answers.tsv"));
        let described = |api: EngineApi| api.with_descriptions(&game.descriptions, &game.inventory.project);
        let stock = described(EngineApi::of_engine(game.engine));
        let api = described(EngineApi::with_related_engines(game.engine));
        let mentions_connecting =
            game.inventory.project.mentions().any(|(_, call)| call.name.eq_ignore_ascii_case("connectLocal"));
        Rc::new_cyclic(|shared| Self {
            declared_parents: classes::declared_parents(&stock, &game.inventory.project),
            stock,
            api,
            rules,
            parts,
            models,
            field_tables: OnceCell::new(),
            mentions_connecting,
            type_masks: world::TypeMasks::new(rows_of(rules, GLOBALS)),
            answers: answers.map(|row| (key(row[0]), unescape(row[1]))).collect(),
            classes: RefCell::default(),
            usage: RefCell::new(Usage::new(vm.meter())),
            test: Rc::default(),
            typos: typos::Typos::default(),
            new_states: NewStates::default(),
            meter: vm.meter(),
            shared: shared.clone(),
            has_started: Cell::default(),
            is_tick_pending: Cell::default(),
            is_storing: Cell::default(),
            game,
        })
    }

    /// Adds the classes, natives, globals and objects that the engine has when its main script starts.
    pub(crate) fn install(self: &Rc<Self>, vm: &mut Interpreter) -> Result<()> {
        // The library already has the natives that need no engine. Find the others before registering the engine's
        // classes, so that a menu's `add` is not mistaken for the `add` that it inherits from `SimSet`.
        let natives = self.stock.functions().chain(self.stock.methods()).map(NativeName::from);
        let lacking: Vec<_> = natives.filter(|native| !vm.has_function(&native.to_string())).collect();
        let field_tables = FieldTables::new(self, vm)?;
        self.field_tables.get_or_init(|| field_tables);
        classes::register_all(self, vm)?;
        for native in lacking {
            self.stand_in_for(vm, native)?;
        }
        for &(name, model) in self.parts.iter().flat_map(|part| part.unlisted).copied().flatten() {
            vm.define_extras(|vm| self.define_unlisted(vm, name, model))?;
        }
        let emulator = Rc::clone(self);
        vm.on_unknown_function(move |vm, call| emulator.unknown_call(vm, call));
        self.set_globals(vm)?;
        classes::create_objects(&mut Call::new(self, vm))
    }

    fn stand_in_for(self: &Rc<Self>, vm: &mut Interpreter, native: NativeName) -> Result<()> {
        let emulator = Rc::clone(self);
        // Most natives are never called, so each is looked up on its first call.
        let found = OnceCell::new();
        register(vm, native, move |vm, native, this, args| {
            emulator.answer(vm, found.get_or_init(|| emulator.look_up(native.clone())), this, args)
        })
    }

    /// Defines a model that is no native. `Space::name` is a method if `Space` is a class of this engine.
    fn define_unlisted(self: &Rc<Self>, vm: &mut Interpreter, name: &str, model: Model) -> Result<()> {
        let native = match name.split_once("::") {
            // The engine has this native after all, and so the report must list it.
            Some((class, method))
                if self.models.contains_key(&key(name))
                    && self.stock.method(class, method).is_some_and(|own| own.class() == Some(class)) =>
            {
                return Ok(());
            }
            Some((class, method)) if vm.has_class(class) => NativeName::new(Kind::Method, Some(class), method),
            Some((class, _)) if self.api.has_class(class) => return Ok(()),
            _ => NativeName::new(Kind::Function, None, name),
        };
        let emulator = Rc::clone(self);
        register(vm, native, move |vm, _, this, args| {
            let this = this.unwrap_or(vm.root());
            spend(&emulator.meter, CALL_STEPS, args.iter().map(|arg| arg.as_bytes().len()).sum())?;
            let result = model(&mut Call { emulator: &emulator, vm, this, args });
            emulator.new_states.hand_over(vm);
            result
        })
    }

    fn set_globals(&self, vm: &mut Interpreter) -> Result<()> {
        for row in self.engine_rows(GLOBALS) {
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

    pub(crate) fn engine_rows(&self, table: &'static str) -> impl Iterator<Item = Vec<&'static str>> + use<> {
        rows_of(self.rules, table)
    }

    /// Returns whether the host has kept a part of the model.
    pub(crate) fn models(&self, part: ModelPart) -> bool {
        !self.game.left_out.contains(&part)
    }

    /// Handles a call to an undefined function or method by treating it as a native of the game's own engine. If a
    /// script was meant to define it, or a test or a user calls a name that no engine has, returns `None`, so that the
    /// interpreter warns.
    fn unknown_call(&self, vm: &mut Interpreter, call: &UnknownCall) -> Result<Option<Value>> {
        let (project, name) = (&self.game.inventory.project, call.name());
        if name.len().max(call.namespace().map_or(0, str::len)) > MAX_NAME_BYTES {
            return Ok(None);
        }
        let native = match (call.object(), call.namespace()) {
            (Some(object), _) => {
                if let Some(result) = behaviors::forward(&mut Call::new(self, vm), object, call)? {
                    return Ok(Some(result));
                }
                let class = self.class_of(vm, object);
                let known = self.api.method(&class, name).and_then(|m| m.class());
                let namespaces = vm.namespaces(object);
                spend(&self.meter, namespaces.len(), namespaces.iter().map(String::len).sum())?;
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
        let is_rejected = || self.test.is_running() || typos::is_misspelled_call(self, vm, &native);
        if native.kind == Kind::Function && is_scripted
            || is_rejected() && testing::is_unknown(self, vm, &native, call.object())
        {
            return Ok(None);
        }
        self.answer(vm, &self.look_up(native), call.object(), call.args()).map(Some)
    }

    fn look_up(&self, name: NativeName) -> Box<FoundNative> {
        Box::new(FoundNative { key: name.key(), model: self.model(&name), name })
    }

    /// Records a call to a native, and runs its model or its stand-in.
    fn answer(&self, vm: &mut Interpreter, found: &FoundNative, this: Option<Object>, args: &[Value]) -> Result<Value> {
        let FoundNative { name: native, key, model } = found;
        let provider = model.map_or(Provider::StandIn, |_| Provider::Model);
        let burst = self.record(vm, native, key, provider, args)?;
        let this = this.unwrap_or(vm.root());
        let mut call = Call { emulator: self, vm, this, args };
        let result = match model {
            Some(model) => model(&mut call),
            None => stand_in::answer(&mut call, native, burst),
        };
        self.new_states.hand_over(vm);
        result
    }

    /// Records a call to a native, and pays for reading its arguments.
    fn record(
        &self,
        vm: &Interpreter,
        native: &NativeName,
        key: &NativeKey,
        provider: Provider,
        args: &[Value],
    ) -> Result<Burst> {
        spend(&self.meter, CALL_STEPS, 0)?;
        self.usage.borrow_mut().record(vm, native, key, provider, args)
    }

    /// Returns whether the emulator registered a class, rather than the library or the host.
    pub(crate) fn stands_in_for_class(&self, name: &str) -> bool {
        self.classes.borrow().contains_key(&key(name))
    }

    /// Returns an object's class name as it was registered. The interpreter keeps the first spelling of a name that it
    /// sees, which may have been a field's.
    fn class_of(&self, vm: &Interpreter, object: Object) -> String {
        let class = vm.class_name(object).unwrap_or_default();
        self.classes.borrow().get(&key(&class)).map_or(class, |registered| registered.to_string())
    }

    fn model(&self, native: &NativeName) -> Option<Model> {
        self.inherited(&self.models, native).copied()
    }

    /// Returns what would handle a native that has not been called.
    pub(crate) fn provider(&self, native: &NativeName) -> Provider {
        self.model(native).map_or(Provider::StandIn, |_| Provider::Model)
    }

    /// Looks up a native in `table`. A method falls back to the entry of the nearest ancestor class.
    fn inherited<'t, T>(&self, table: &'t HashMap<String, T>, native: &NativeName) -> Option<&'t T> {
        let Some(class) = &native.class else {
            return table.get(&key(&native.name)).filter(|_| native.kind == Kind::Function);
        };
        let mut lineage = std::iter::once(class.as_str()).chain(self.api.lineage(class).skip(1));
        lineage.find_map(|class| table.get(&key(&format!("{class}::{}", native.name))))
    }
}

/// Returns the rows of a data file that apply to an engine. The first column lists the native tables that a row applies
/// to.
pub(crate) fn rows_of(rules: &Rules, table: &'static str) -> impl Iterator<Item = Vec<&'static str>> + use<> {
    let own = rules.game.natives.name();
    rows(table).filter(move |row| row[0].split(' ').any(|name| name == own))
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
