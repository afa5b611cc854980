//! Models `ModuleManager`, which finds module definitions and loads modules with their dependencies.

mod catalog;

use catalog::{Catalog, Module, Requirement};
use tscript::{NewObject, Object, Result, Value};

use super::call::{id_or, ok};
use super::{Call, Models, assets, listeners, taml};
use crate::{MAX_FOLDER_DEPTH, join_path, key, split_path, walk};

pub(super) const MODELS: Models = &[
    ("ModuleManager::setModuleExtension", |c| {
        c.own(|catalog: &mut Catalog| catalog.extension = Some(key(&c.text(0))));
        ok(true)
    }),
    ("ModuleManager::scanModules", scan),
    ("ModuleManager::registerModule", |c| {
        let path = join_path(&c.path(0), &c.text(1)).unwrap_or_default();
        register(c, &path)
    }),
    ("ModuleManager::unregisterModule", |c| unregister(c, Some(&wanted(c)))),
    ("ModuleManager::clearDatabase", |c| unregister(c, None)),
    ("ModuleManager::loadExplicit", |c| load_explicit(c, &wanted(c))),
    ("ModuleManager::unloadExplicit", |c| {
        let loaded = c.own(|all: &mut Catalog| all.find_loaded(&c.text(0)).map(Module::wanted));
        loaded.map_or(ok(false), |module| unload_all(c, &[module]))
    }),
    ("ModuleManager::loadGroup", |c| load_group(c, &key(&c.text(0)))),
    ("ModuleManager::unloadGroup", |c| {
        let group = key(&c.text(0));
        let members = c.own(|catalog: &mut Catalog| {
            let at = catalog.loaded_groups.iter().position(|loaded| *loaded == group)?;
            catalog.loaded_groups.remove(at);
            Some(catalog.group(&group))
        });
        members.map_or(ok(false), |members| unload_all(c, &members))
    }),
    ("ModuleManager::isModuleLoaded", |c| ok(c.own(|catalog: &mut Catalog| catalog.find_loaded(&c.text(0)).is_some()))),
    ("ModuleManager::findModule", |c| id_or(c.own(|all: &mut Catalog| Some(all.find(&wanted(c))?.definition)), "")),
    ("ModuleManager::findModules", |c| ids(modules(c, c.flag(0, true)))),
    ("ModuleManager::findModuleTypes", |c| {
        let mut modules = modules(c, c.flag(1, false));
        modules.retain(|m| c.field(m.definition, "Type").eq_ignore_ascii_case(&c.text(0)));
        ids(modules)
    }),
    ("ModuleManager::findModuleByFilePath", |c| {
        let (path, modules) = (key(&c.path(0)) + "/", modules(c, false));
        let holders = modules.iter().filter(|m| path.starts_with(&(key(&m.folder) + "/")));
        id_or(holders.max_by_key(|m| m.folder.len()).map(|m| m.definition), "")
    }),
    ("ModuleDefinition::getModuleManager", |c| id_or(c.own(|m: &mut Manager| m.0), 0)),
    ("ModuleDefinition::getDependencyCount", |c| super::call::count(dependencies(c).len())),
    ("ModuleDefinition::getDependency", |c| {
        let found = c.index(0).and_then(|at| dependencies(c).into_iter().nth(at));
        found.map_or(ok(()), |d| ok(format!("{} {}", d.id, d.version.unwrap_or(0))))
    }),
];

const DEFAULT_EXTENSION: &str = "module.taml";
/// The module that Torque2D's own main script loads from a project.
const PROJECT_MODULE: &str = "AppCore";

/// The manager that registered a module definition.
#[derive(Default)]
struct Manager(Option<Object>);

/// Makes the asset database a listener of the module database, which is how it learns of each module's assets.
pub(super) fn link_databases(call: &Call) {
    let (modules, assets) = (call.vm.find("ModuleDatabase"), call.vm.find("AssetDatabase"));
    _ = listeners::listen(call, modules, assets, true);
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
    let mut modules = modules(call, false);
    if modules.iter().any(|module| module.is(PROJECT_MODULE)) {
        modules.retain(|module| module.is(PROJECT_MODULE));
    }
    for module in modules {
        load_explicit(call, &Requirement::new(&module.id, ""))?;
    }
    Ok(())
}

fn wanted(call: &Call) -> Requirement {
    Requirement::new(&call.text(0), &call.text(1))
}

fn dependencies(call: &Call) -> Vec<Requirement> {
    Requirement::list(&call.field(call.this, "Dependencies"))
}

fn modules(call: &Call, loaded_only: bool) -> Vec<Module> {
    call.own(|catalog: &mut Catalog| match loaded_only {
        true => catalog.loaded.iter().map(|(module, _)| module.clone()).collect(),
        false => catalog.known.clone(),
    })
}

/// Returns the ids of the modules' definitions. Each id is followed by a space, as in the engines.
fn ids(modules: Vec<Module>) -> Result<Value> {
    let ids = modules.iter().map(|module| format!("{} ", module.definition.id()));
    ok(ids.collect::<String>())
}

fn scan(call: &mut Call) -> Result<Value> {
    let extension = call.own(|catalog: &mut Catalog| catalog.extension.clone());
    let extension = extension.as_deref().unwrap_or(DEFAULT_EXTENSION);
    let depth = if call.flag(1, false) { 0 } else { MAX_FOLDER_DEPTH };
    for file in walk(&*call.emulator.game.files, &call.path(0), depth) {
        if key(&file).ends_with(extension) {
            register(call, &file)?;
        }
    }
    ok(true)
}

fn register(call: &mut Call, path: &str) -> Result<Value> {
    let Some(element) = taml::parse(call, path) else {
        return ok(false);
    };
    let (id, version) = (element.get("ModuleId"), element.get("VersionId"));
    let wanted = Requirement::new(id, version);
    let Some(version) = wanted.version.filter(|_| !id.is_empty()) else {
        return call.fail(&format!("`{path}` needs a ModuleId and a VersionId above 0"));
    };
    let is_known = call.own(|catalog: &mut Catalog| catalog.find(&wanted).is_some());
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
        id: wanted.id,
        version,
        group: element.get("Group").to_owned(),
        folder: folder.to_owned(),
        dependencies: Requirement::list(element.get("Dependencies")),
    };
    call.own(|catalog: &mut Catalog| catalog.known.push(module));
    call.state(definition, |manager: &mut Manager| manager.0 = Some(call.this));
    notify(call, "onModuleRegister", definition).and(ok(true))
}

/// Unregisters one module, or all modules. Loaded modules stay registered.
fn unregister(call: &mut Call, only: Option<&Requirement>) -> Result<Value> {
    let forgotten: Vec<_> = call.own(|catalog: &mut Catalog| {
        let only = only.map(|wanted| catalog.find(wanted).map(|module| module.definition));
        let loaded: Vec<_> = catalog.loaded.iter().map(|(m, _)| m.definition).collect();
        let is_removed = |module: &mut Module| {
            let definition = module.definition;
            !loaded.contains(&definition) && only.is_none_or(|only| only == Some(definition))
        };
        catalog.known.extract_if(.., is_removed).collect()
    });
    for module in &forgotten {
        call.delete(module.definition)?;
    }
    ok(!forgotten.is_empty())
}

/// Returns the modules and all their dependencies in load order, and whether all could be resolved. A module that
/// cannot be loaded is left out with a warning.
fn resolve(call: &mut Call, modules: &[Requirement]) -> Result<(Vec<Module>, bool)> {
    let is_strict = call.vm.field(call.this, "EnforceDependencies").as_bool();
    let (mut order, mut is_complete) = (Vec::new(), true);
    for wanted in modules {
        let resolve = |all: &mut Catalog| all.resolve(wanted, is_strict, &mut vec![], &mut order);
        if let Err(cause) = call.own(resolve) {
            call.fail(&format!("cannot load `{}`: {cause}", wanted.id))?;
            is_complete = false;
        }
    }
    Ok((order, is_complete))
}

fn load_explicit(call: &mut Call, wanted: &Requirement) -> Result<Value> {
    match resolve(call, std::slice::from_ref(wanted))? {
        (order, true) => load_all(call, &order),
        _ => ok(false),
    }
}

fn load_group(call: &mut Call, group: &str) -> Result<Value> {
    if call.own(|all: &mut Catalog| all.loaded_groups.iter().any(|loaded| loaded == group)) {
        return call.fail(&format!("the module group `{group}` is already loaded"));
    }
    let members = call.own(|catalog: &mut Catalog| catalog.group(group));
    let (order, is_complete) = resolve(call, &members)?;
    // Only an engine that has this field can load part of a group.
    let switch = call.vm.field(call.this, "FailGroupIfModuleFail");
    if !is_complete && (switch.as_bytes().is_empty() || switch.as_bool()) {
        return ok(false);
    }
    if !members.is_empty() {
        call.own(|catalog: &mut Catalog| catalog.loaded_groups.push(group.to_owned()));
    }
    load_all(call, &order)
}

fn load_all(call: &mut Call, order: &[Module]) -> Result<Value> {
    for module in order {
        let is_new = call.own(|catalog: &mut Catalog| {
            let loaded = catalog.loaded.iter_mut().find(|(m, _)| m.is(&module.id));
            let is_new = loaded.map(|(_, loads)| *loads += 1).is_none();
            catalog.loaded.extend(is_new.then(|| (module.clone(), 1)));
            is_new
        });
        if is_new && call.vm.exists(module.definition) {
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
    let script = call.field(definition, "ModuleScriptFilePath");
    let has_run = !script.is_empty() && call.exec(&script)?;
    if has_run || !rules.module_needs_script {
        call.callback(scope, &call.field(definition, "CreateFunction"), &[])?;
    }
    notify(call, "onModulePostLoad", definition)
}

fn unload_all(call: &mut Call, modules: &[Requirement]) -> Result<Value> {
    for module in resolve(call, modules)?.0.iter().rev() {
        let is_unneeded = call.own(|catalog: &mut Catalog| {
            let at = catalog.loaded.iter().position(|(m, _)| m.is(&module.id))?;
            catalog.loaded[at].1 -= 1;
            (catalog.loaded[at].1 == 0).then(|| catalog.loaded.remove(at))
        });
        if is_unneeded.is_some() {
            unload(call, module)?;
        }
    }
    ok(true)
}

fn unload(call: &mut Call, module: &Module) -> Result<()> {
    let definition = module.definition;
    notify(call, "onModulePreUnload", definition)?;
    if let Some(scope) = call.vm.find(&call.field(definition, "ScopeSet")) {
        call.callback(scope, &call.field(definition, "DestroyFunction"), &[])?;
        for member in call.vm.members(scope).into_iter().rev().chain([scope]) {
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
    for listener in listeners::of(call) {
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
