//! Models `ModuleManager`, which finds module definitions and loads modules with their dependencies.

mod catalog;

use std::rc::Rc;

use catalog::{Catalog, LoadOrder, Module, Modules, Requirement};
use tscript::{NewObject, Object, Result, Value};

use super::call::{count, id_or, ok};
use super::indexed_list::Key;
use super::{Call, Models, assets, listeners, taml};
use crate::paid::{Paid, heap_size};
use crate::{MAX_FOLDER_DEPTH, join_path, key, split_path};

pub(super) const MODELS: Models = &[
    ("ModuleManager::setModuleExtension", |c| {
        let extension = key(&c.text(0)?);
        c.change_own(|catalog: &mut Catalog| catalog.extension = Some(extension))?;
        ok(true)
    }),
    ("ModuleManager::scanModules", scan),
    ("ModuleManager::registerModule", |c| {
        let path = join_path(&c.path(0)?, &c.text(1)?).unwrap_or_default();
        register(c, &path)
    }),
    ("ModuleManager::unregisterModule", |c| unregister(c, find(c)?.as_slice())),
    ("ModuleManager::clearDatabase", |c| unregister(c, &modules(c, false)?)),
    ("ModuleManager::loadExplicit", |c| load_explicit(c, Requirement::new(&c.text(0)?, &c.text(1)?))),
    ("ModuleManager::unloadExplicit", |c| {
        let id = c.text(0)?;
        let version = c.own(|all: &Catalog| Some(all.find_loaded(&id)?.version));
        version.map_or(ok(false), |_| unload_all(c, [Requirement { id: &id, version }]))
    }),
    ("ModuleManager::loadGroup", |c| load_group(c, &c.text(0)?.map(|group| key(&group)))),
    ("ModuleManager::unloadGroup", |c| {
        let group = c.text(0)?.map(|group| key(&group));
        if c.change_own(|all: &mut Catalog| all.loaded_groups.remove(c.meter(), Key::of(group.as_str())))??.is_none() {
            return ok(false);
        }
        let members = c.own(|catalog: &Catalog| catalog.group(c.meter(), &group))?;
        unload_all(c, members.iter().map(|module| module.latest()))
    }),
    ("ModuleManager::isModuleLoaded", |c| c.own(|catalog: &Catalog| ok(catalog.find_loaded(&c.text(0)?).is_some()))),
    ("ModuleManager::findModule", |c| id_or(find(c)?.map(|module| module.definition), "")),
    ("ModuleManager::findModules", |c| ids(c, c.flag(0, true), |_| Ok(true))),
    ("ModuleManager::findModuleTypes", |c| {
        let wanted = c.text(0)?;
        ids(c, c.flag(1, false), |module| Ok(c.field(module.definition, "Type")?.eq_ignore_ascii_case(&wanted)))
    }),
    ("ModuleManager::findModuleByFilePath", |c| {
        let (path, modules) = (key(&c.path(0)?) + "/", modules(c, false)?);
        let holders = modules.iter().filter(|m| path.starts_with(&(key(&m.folder) + "/")));
        id_or(holders.max_by_key(|m| m.folder.len()).map(|m| m.definition), "")
    }),
    ("ModuleDefinition::getModuleManager", |c| id_or(c.own(|m: &Manager| m.0), 0)),
    ("ModuleDefinition::getDependencyCount", |c| count(Requirement::list(&c.field(c.this, "Dependencies")?).count())),
    ("ModuleDefinition::getDependency", |c| {
        let dependencies = c.field(c.this, "Dependencies")?;
        let found = c.index(0).and_then(|at| Requirement::list(&dependencies).nth(at));
        found.map_or(ok(()), |d| ok(format!("{} {}", d.id, d.version.unwrap_or(0))))
    }),
];

const DEFAULT_EXTENSION: &str = "module.taml";
/// The module that Torque2D's own main script loads from a project.
const PROJECT_MODULE: &str = "AppCore";

/// The manager that registered a module definition.
#[derive(Default)]
struct Manager(Option<Object>);
heap_size!(Manager(_));

/// Makes the asset database a listener of the module database, which is how it learns of each module's assets.
pub(super) fn link_databases(call: &Call) -> Result<()> {
    let (modules, assets) = (call.vm.find("ModuleDatabase"), call.vm.find("AssetDatabase"));
    listeners::listen(call, modules, assets, true).map(drop)
}

/// Starts a project that consists of modules and has no main script.
pub(crate) fn load_project(call: &mut Call) -> Result<()> {
    let Some(database) = call.vm.find("ModuleDatabase") else {
        return call.fail("this dialect's engine has no modules").map(drop);
    };
    let files = call.emulator.game.inventory.files.iter();
    let call = &mut call.on(database);
    for file in files.filter(|file| crate::detect::is_module(file)) {
        register(call, file)?;
    }
    let modules = modules(call, false)?;
    let has_project = modules.iter().any(|module| module.is(PROJECT_MODULE));
    for module in modules.iter().filter(|module| !has_project || module.is(PROJECT_MODULE)) {
        load_explicit(call, module.latest())?;
    }
    Ok(())
}

/// Returns the module whose id and version are the first two arguments.
fn find(call: &Call) -> Result<Option<Paid<Rc<Module>>>> {
    let (id, version) = (call.text(0)?, call.text(1)?);
    call.own(|catalog: &Catalog| {
        let found = catalog.find(call.meter(), Requirement::new(&id, &version))?;
        found.map(|module| Paid::share(call.meter(), module)).transpose()
    })
}

fn modules(call: &Call, loaded_only: bool) -> Result<Modules> {
    call.own(|catalog: &Catalog| catalog.modules(call.meter(), loaded_only))
}

/// Returns the ids of the definitions of the modules that match. Each id is followed by a space, as in the engines.
fn ids(call: &Call, loaded_only: bool, matches: impl Fn(&Module) -> Result<bool>) -> Result<Value> {
    let mut ids = String::new();
    for module in modules(call, loaded_only)?.iter() {
        if matches(module)? {
            ids += &format!("{} ", module.definition);
        }
    }
    ok(ids)
}

fn scan(call: &mut Call) -> Result<Value> {
    let (folder, depth) = (call.path(0)?, if call.flag(1, false) { 0 } else { MAX_FOLDER_DEPTH });
    let files = |all: &Catalog| call.files(&folder, depth, all.extension.as_deref().unwrap_or(DEFAULT_EXTENSION));
    for file in call.own(files)?.iter() {
        register(call, file)?;
    }
    ok(true)
}

fn register(call: &mut Call, path: &str) -> Result<Value> {
    let Some(element) = taml::parse(call, path)? else {
        return ok(false);
    };
    let (id, version) = (element.get("ModuleId"), element.get("VersionId"));
    let wanted = Requirement::new(id, version);
    let Some(version) = wanted.version.filter(|_| !id.is_empty()) else {
        return call.fail(&format!("`{path}` needs a ModuleId and a VersionId above 0"));
    };
    let is_known = call.own(|catalog: &Catalog| catalog.find(call.meter(), wanted).map(|found| found.is_some()))?;
    let enabled = element.get("Enabled");
    if is_known || enabled == "0" || enabled.eq_ignore_ascii_case("false") {
        return ok(false);
    }
    let Some(definition) = taml::create(call, &element, path)? else {
        return ok(false);
    };
    let (folder, file) = split_path(path);
    let script = Some(element.get("ScriptFile")).filter(|script| !script.is_empty());
    let script = script.and_then(|script| join_path(folder, script));
    let build = call.vm.field(definition, "BuildId").as_i32();
    for (field, value) in [
        ("ModulePath", folder),
        ("ModuleFile", file),
        ("ModuleFilePath", path),
        ("ModuleScriptFilePath", &script.unwrap_or_default()),
        ("Signature", &format!("{id}_{version}_{build}")),
    ] {
        call.vm.set_field(definition, field, value)?;
    }
    let module = Module {
        definition,
        id: wanted.id.to_owned(),
        version,
        group: element.get("Group").to_owned(),
        folder: folder.to_owned(),
        dependencies: element.get("Dependencies").to_owned(),
    };
    call.change_own(|catalog: &mut Catalog| catalog.register(module))?;
    call.change(definition, |manager: &mut Manager| manager.0 = Some(call.this))?;
    notify(call, "onModuleRegister", definition).and(ok(true))
}

/// Unregisters the modules that are not loaded.
fn unregister(call: &mut Call, modules: &[Paid<Rc<Module>>]) -> Result<Value> {
    let mut forgotten = Vec::new();
    for module in modules {
        if call.change_own(|catalog: &mut Catalog| catalog.unregister(call.meter(), module))?? {
            forgotten.push(module.definition);
        }
    }
    forgotten.iter().try_for_each(|definition| call.delete(*definition))?;
    ok(!forgotten.is_empty())
}

/// Returns the modules and all their dependencies in load order, and whether all could be resolved. A module that
/// cannot be loaded is left out with a warning.
fn resolve<'t>(call: &mut Call, modules: impl IntoIterator<Item = Requirement<'t>>) -> Result<(Paid<LoadOrder>, bool)> {
    let is_strict = call.vm.field(call.this, "EnforceDependencies").as_bool();
    let (mut order, mut is_complete, meter) = (Paid::<LoadOrder>::default(), true, call.meter());
    for wanted in modules {
        let resolve =
            |all: &Catalog| order.change(meter, |order| all.resolve(meter, wanted, is_strict, &mut vec![], order));
        if let Err(cause) = call.own(resolve)?? {
            call.fail(&call.hold(format!("cannot load `{}`: {cause}", wanted.id))?)?;
            is_complete = false;
        }
    }
    Ok((order, is_complete))
}

fn load_explicit(call: &mut Call, wanted: Requirement) -> Result<Value> {
    match resolve(call, [wanted])? {
        (order, true) => load_all(call, &order),
        _ => ok(false),
    }
}

fn load_group(call: &mut Call, group: &str) -> Result<Value> {
    if call.own(|all: &Catalog| all.loaded_groups.find(Key::of(group)).is_some()) {
        return call.fail(&format!("the module group `{group}` is already loaded"));
    }
    let members = call.own(|catalog: &Catalog| catalog.group(call.meter(), group))?;
    let (order, is_complete) = resolve(call, members.iter().map(|module| module.latest()))?;
    // Only an engine that has this field can load part of a group.
    let switch = call.vm.field(call.this, "FailGroupIfModuleFail");
    if !is_complete && (switch.as_bytes().is_empty() || switch.as_bool()) {
        return ok(false);
    }
    if !members.is_empty() {
        call.change_own(|catalog: &mut Catalog| catalog.loaded_groups.push(group.to_owned(), &[Key::of(group)]))?;
    }
    load_all(call, &order)
}

fn load_all(call: &mut Call, order: &LoadOrder) -> Result<Value> {
    for module in order.scan(call.meter())? {
        if call.change_own(|catalog: &mut Catalog| catalog.retain(module))? && call.vm.exists(module.definition) {
            load(call, module)?;
        }
    }
    ok(true)
}

/// Loads a module. The module gets a `SimSet` named after it, on which its create and destroy functions are called.
fn load(call: &mut Call, module: &Module) -> Result<()> {
    let (definition, rules) = (module.definition, call.emulator.rules.game);
    call.vm.call("addPathExpando", (module.id.as_str(), module.folder.as_str()))?;
    let scope = NewObject::new("SimSet").name(&module.id);
    let scope = scope.field("class", rules.module_class.unwrap_or_default());
    let Some(scope) = taml::create_or_warn(call, scope)? else {
        return Ok(());
    };
    call.vm.set_field(definition, "ScopeSet", scope)?;
    notify(call, "onModulePreLoad", definition)?;
    let script = call.field(definition, "ModuleScriptFilePath")?;
    let has_run = !script.is_empty() && call.exec(&script)?;
    if has_run || !rules.module_needs_script {
        call.callback(scope, &call.field(definition, "CreateFunction")?, &[])?;
    }
    notify(call, "onModulePostLoad", definition)
}

fn unload_all<'t>(call: &mut Call, modules: impl IntoIterator<Item = Requirement<'t>>) -> Result<Value> {
    for module in resolve(call, modules)?.0.scan(call.meter())?.rev() {
        if call.change_own(|catalog: &mut Catalog| catalog.release(call.meter(), module))?? {
            unload(call, module)?;
        }
    }
    ok(true)
}

fn unload(call: &mut Call, module: &Module) -> Result<()> {
    let definition = module.definition;
    notify(call, "onModulePreUnload", definition)?;
    if let Some(scope) = call.vm.find(&call.field(definition, "ScopeSet")?) {
        call.callback(scope, &call.field(definition, "DestroyFunction")?, &[])?;
        for member in call.members(scope)?.iter().copied().rev().chain([scope]) {
            call.delete(member)?;
        }
    }
    if call.vm.exists(definition) {
        call.vm.set_field(definition, "ScopeSet", 0)?;
    }
    call.vm.call("removePathExpando", (module.id.as_str(),))?;
    notify(call, "onModulePostUnload", definition)
}

fn notify(call: &mut Call, event: &str, definition: Object) -> Result<()> {
    for &listener in listeners::of(call)?.iter() {
        if call.vm.is_a(listener, "AssetManager") {
            match event {
                "onModulePreLoad" => assets::declare_module(&mut call.on(listener), definition)?,
                "onModulePostUnload" => assets::forget_module(&mut call.on(listener), definition)?,
                _ => {}
            }
        }
        call.callback(listener, event, &[definition.into()])?;
    }
    Ok(())
}
