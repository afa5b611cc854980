//! Models `ModuleManager`, which finds module definitions and loads modules with their dependencies.

mod catalog;
mod loading;

use std::rc::Rc;

use catalog::{Catalog, Module, Modules, Requirement};
use loading::{is_latest_manager, load_explicit, load_group, notify};
use loading::{unload_everything, unload_explicit, unload_group};
use tscript::{FileSystem, Object, Result, Value};

use super::call::{count, id_or, ok};
use super::{Call, Models, listeners, taml};
use crate::paid::{Paid, heap_size};
use crate::{MAX_FOLDER_DEPTH, join_path, key, split_path};

pub(super) const MODELS: Models = &[
    ("ModuleManager::setModuleExtension", |c| {
        let extension = key(&c.text(0)?);
        if extension.starts_with('.') {
            return c.fail("the extension of modules cannot start with a period");
        }
        c.change_own(|catalog: &mut Catalog| catalog.extension = Some(extension)).and(ok(true))
    }),
    ("ModuleManager::ignoreLoadedGroups", |c| {
        c.change_own(|catalog: &mut Catalog| catalog.ignores_loaded_groups = c.flag(0, false)).and(ok(()))
    }),
    ("ModuleManager::scanModules", scan),
    ("ModuleManager::registerModule", |c| {
        let path = join_path(&c.path(0)?, &c.text(1)?).unwrap_or_default();
        register(c, &path)
    }),
    ("ModuleManager::unregisterModule", |c| unregister(c, find(c)?.as_slice())),
    ("ModuleManager::clearDatabase", |c| unload_everything(c).and_then(|()| unregister(c, &modules(c)?)).and(ok(()))),
    ("ModuleManager::loadExplicit", |c| load_explicit(c, Requirement::new(&c.text(0)?, &c.text(1)?))),
    ("ModuleManager::unloadExplicit", |c| ok(unload_explicit(c, &c.text(0)?)?)),
    ("ModuleManager::loadGroup", |c| load_group(c, &c.text(0)?)),
    ("ModuleManager::unloadGroup", |c| unload_group(c, &c.text(0)?)),
    ("ModuleManager::isModuleLoaded", |c| c.own(|catalog: &Catalog| ok(catalog.find_loaded(&c.text(0)?).is_some()))),
    ("ModuleManager::findModule", |c| id_or(find(c)?.map(|module| module.definition), "")),
    ("ModuleManager::findModules", |c| {
        // The engines that do not sort list their modules in no defined order.
        let is_sorted = is_latest_manager(c);
        let found = c.own(|catalog: &Catalog| match c.flag(0, true) {
            true => catalog.loaded_modules(c.meter()),
            false if is_sorted => catalog.modules_by_dependency(c.meter()),
            false => catalog.modules(c.meter()),
        })?;
        ids(&found, |_| true)
    }),
    ("ModuleManager::findModuleTypes", |c| {
        let (kind, loaded_only) = (c.text(0)?, c.flag(1, false));
        let is_listed = |module: &Module| !loaded_only || c.own(|catalog: &Catalog| catalog.is_loaded(module));
        ids(&modules(c)?, |module| module.kind.eq_ignore_ascii_case(&kind) && is_listed(module))
    }),
    ("ModuleManager::findModuleByFilePath", |c| {
        let (path, modules) = (key(&c.path(0)?) + "/", modules(c)?);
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
    let modules = modules(call)?;
    let has_project = modules.iter().any(|module| module.is(PROJECT_MODULE));
    for module in modules.iter().filter(|module| !has_project || module.is(PROJECT_MODULE)) {
        if call.own(|catalog: &Catalog| catalog.find_loaded(&module.id).is_none()) {
            load_explicit(call, module.latest())?;
        }
    }
    Ok(())
}

/// Returns the module whose id and exact version are the first two arguments.
fn find(call: &Call) -> Result<Option<Paid<Rc<Module>>>> {
    let (id, version) = (call.text(0)?, call.args.get(1).map_or(1, Value::as_i32));
    call.own(|catalog: &Catalog| {
        let found = catalog.find(call.meter(), Requirement { id: &id, version: Some(version) })?;
        found.map(|module| Paid::share(call.meter(), module)).transpose()
    })
}

fn modules(call: &Call) -> Result<Modules> {
    call.own(|catalog: &Catalog| catalog.modules(call.meter()))
}

/// Returns the ids of the definitions of the modules that match. Each id is followed by a space, as in the engines.
fn ids(modules: &Modules, matches: impl Fn(&Module) -> bool) -> Result<Value> {
    let matching = modules.iter().filter(|module| matches(module));
    ok(matching.map(|module| format!("{} ", module.definition)).collect::<String>())
}

fn scan(call: &mut Call) -> Result<Value> {
    let (folder, depth) = (call.path(0)?, if call.flag(1, false) { 0 } else { MAX_FOLDER_DEPTH });
    if call.emulator.game.files.locate(&folder).is_none() && !is_latest_manager(call) {
        return ok(false);
    }
    let files = |all: &Catalog| call.files(&folder, depth, all.extension.as_deref().unwrap_or(DEFAULT_EXTENSION));
    for file in call.own(files)?.iter() {
        register(call, file)?;
    }
    ok(true)
}

/// Why a module is not registered.
enum Refusal {
    /// A folder is being scanned again.
    AlreadyRegistered,
    Conflict(String),
}

fn register(call: &mut Call, path: &str) -> Result<Value> {
    let Some(element) = taml::parse(call, path)? else {
        return ok(false);
    };
    let enabled = element.get("Enabled");
    if !enabled.is_empty() && !Value::from(enabled).as_bool() {
        return ok(false);
    }
    let wanted = Requirement::new(element.get("ModuleId"), element.get("VersionId"));
    let (id, (folder, file)) = (wanted.id, split_path(path));
    let Some(version) = wanted.version.filter(|_| !id.is_empty()) else {
        return call.fail(&format!("`{path}` needs a ModuleId and a VersionId above 0"));
    };
    let (group, kind) = (element.get("Group"), element.get("Type"));
    let refusal = call.own(|catalog: &Catalog| -> Result<_> {
        let differs =
            |other: &&Rc<Module>| !other.group.eq_ignore_ascii_case(group) || !other.kind.eq_ignore_ascii_case(kind);
        let latest = catalog.find(call.meter(), Requirement { id, version: None })?;
        Ok(match (catalog.find(call.meter(), wanted)?, latest.filter(differs)) {
            (Some(same), _) if same.folder == folder => Some(Refusal::AlreadyRegistered),
            (Some(same), _) => Some(Refusal::Conflict(format!("{wanted} is also in `{}`", same.folder))),
            (_, Some(other)) => Some(Refusal::Conflict(format!("version {} has another Group or Type", other.version))),
            _ if catalog.is_group_loaded(group) && !catalog.ignores_loaded_groups => {
                Some(Refusal::Conflict("its group is already loaded".into()))
            }
            _ => None,
        })
    })?;
    match refusal {
        Some(Refusal::Conflict(cause)) => return call.fail(&format!("cannot register `{path}`: {cause}")),
        Some(Refusal::AlreadyRegistered) => return ok(false),
        None => {}
    }
    let Some(definition) = taml::create(call, &element, path)? else {
        return ok(false);
    };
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
        call.store(definition, field, value)?;
    }
    let module = Module {
        definition,
        id: wanted.id.to_owned(),
        version,
        group: group.to_owned(),
        kind: kind.to_owned(),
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
