//! Loads and unloads modules, each with its dependencies.

use tscript::{NewObject, Object, Result, Value};

use super::catalog::{Catalog, LoadOrder, Module, Requirement, group_key};
use crate::emulator::call::ok;
use crate::emulator::{Call, assets, listeners, taml};
use crate::paid::Paid;

/// The field that only the latest engines' managers have.
const FAIL_GROUP: &str = "FailGroupIfModuleFail";
/// The global that says what `new` does with a name that is taken.
const REDEFINITION: &str = "$Con::redefineBehavior";

/// Whether a module is loaded by its own id or as part of a group.
#[derive(Clone, Copy, PartialEq)]
enum Request {
    Explicit,
    Group,
}

/// Returns whether the manager is that of Torque3D 4, which loads what it can of a group, sorts its list of modules,
/// and accepts a missing folder.
pub(super) fn is_latest_manager(call: &Call) -> bool {
    call.emulator.stock.field("ModuleManager", FAIL_GROUP).is_some()
}

/// Returns the modules and all their dependencies in load order. Each module that cannot be loaded gets a warning, and
/// is left out if the engine allows that. Otherwise there is no result.
fn resolve<'t>(
    call: &mut Call,
    request: Request,
    modules: impl IntoIterator<Item = Requirement<'t>>,
) -> Result<Option<Paid<LoadOrder>>> {
    let is_strict = call.vm.field(call.this, "EnforceDependencies").as_bool();
    let accepts_part = request == Request::Group && is_latest_manager(call);
    let accepts_part = accepts_part && !call.vm.field(call.this, FAIL_GROUP).as_bool();
    let (mut order, mut is_accepted, meter) = (Paid::<LoadOrder>::default(), true, call.meter());
    for wanted in modules {
        let resolve =
            |all: &Catalog| order.change(meter, |order| all.resolve(meter, wanted, is_strict, &mut vec![], order));
        if let Err(cause) = call.own(resolve)?? {
            call.fail(&call.hold(format!("cannot load `{}`: {cause}", wanted.id))?)?;
            is_accepted &= accepts_part;
        }
    }
    for module in order.scan(meter)?.map(|choice| &choice.module) {
        let loaded = call.own(|catalog: &Catalog| Some(catalog.find_loaded(&module.id)?.version));
        if let Some(loaded) = loaded.filter(|loaded| *loaded != module.version) {
            let needed = Requirement { id: &module.id, version: Some(module.version) };
            call.fail(&call.hold(format!("{needed} is needed, but version {loaded} is loaded"))?)?;
            is_accepted = false;
        }
    }
    Ok(is_accepted.then_some(order))
}

fn resolve_group(call: &mut Call, group: &str) -> Result<Option<Paid<LoadOrder>>> {
    let members = call.own(|catalog: &Catalog| catalog.group(call.meter(), group))?;
    resolve(call, Request::Group, members.iter().map(|module| module.latest()))
}

pub(super) fn load_explicit(call: &mut Call, wanted: Requirement) -> Result<Value> {
    resolve(call, Request::Explicit, [wanted])?.map_or(ok(false), |order| load_all(call, Request::Explicit, &order))
}

pub(super) fn load_group(call: &mut Call, group: &str) -> Result<Value> {
    if call.own(|catalog: &Catalog| catalog.is_group_loaded(group)) {
        return call.fail(&format!("the module group `{group}` is already loaded"));
    }
    let Some(order) = resolve_group(call, group)? else {
        return ok(false);
    };
    if order.len() > 0 {
        call.change_own(|catalog: &mut Catalog| catalog.loaded_groups.push(group.to_owned(), &[group_key(group)]))?;
    }
    load_all(call, Request::Group, &order)
}

fn load_all(call: &mut Call, request: Request, order: &LoadOrder) -> Result<Value> {
    for module in order.scan(call.meter())?.map(|choice| &choice.module) {
        if call.change_own(|catalog: &mut Catalog| catalog.retain(module))? && call.vm.exists(module.definition) {
            load(call, request, module)?;
        }
    }
    ok(true)
}

/// Loads a module. The module gets a `SimSet` named after it, on which its create and destroy functions are called.
fn load(call: &mut Call, request: Request, module: &Module) -> Result<()> {
    let (definition, rules) = (module.definition, call.emulator.rules.game);
    call.vm.call("addPathExpando", (module.id.as_str(), module.folder.as_str()))?;
    let scope = || NewObject::new("SimSet").field("class", rules.module_class.unwrap_or_default());
    let Some(scope) = taml::create_with_name_if_free(call, &module.id, scope)? else {
        return Ok(());
    };
    call.store(definition, "ScopeSet", scope)?;
    notify(call, "onModulePreLoad", definition)?;
    let script = call.field(definition, "ModuleScriptFilePath")?;
    let has_run = !script.is_empty() && call.exec(&script)?;
    // Even the engines that need no script skip the create function of a group's module whose script has failed.
    if has_run || !rules.module_needs_script && (script.is_empty() || request == Request::Explicit) {
        let overrides = call.vm.field(definition, "OverrideExistingObjects").as_bool();
        let usual = (overrides && has_run && request == Request::Group).then(|| call.vm.global(REDEFINITION));
        if usual.is_some() {
            call.vm.set_global(REDEFINITION, "replaceExisting")?;
        }
        call.callback(scope, &call.field(definition, "CreateFunction")?, &[])?;
        usual.map_or(Ok(()), |usual| call.vm.set_global(REDEFINITION, usual))?;
    }
    notify(call, "onModulePostLoad", definition)
}

pub(super) fn unload_explicit(call: &mut Call, id: &str) -> Result<bool> {
    let version = call.own(|catalog: &Catalog| Some(catalog.find_loaded(id)?.version));
    match version.map(|_| resolve(call, Request::Explicit, [Requirement { id, version }])).transpose()?.flatten() {
        Some(order) => unload_all(call, &order).and(Ok(true)),
        None => Ok(false),
    }
}

pub(super) fn unload_group(call: &mut Call, group: &str) -> Result<Value> {
    let is_loaded = call.own(|catalog: &Catalog| catalog.is_group_loaded(group));
    let Some(order) = is_loaded.then(|| resolve_group(call, group)).transpose()?.flatten() else {
        return ok(false);
    };
    call.change_own(|catalog: &mut Catalog| catalog.loaded_groups.swap_remove(group_key(group)))?;
    unload_all(call, &order).and(ok(true))
}

/// Unloads every group, and then every other module, however often it was loaded.
pub(super) fn unload_everything(call: &mut Call) -> Result<()> {
    for group in call.own(|catalog: &Catalog| catalog.loaded_groups.copied(call.meter()))?.iter() {
        unload_group(call, group)?;
    }
    for module in call.own(|catalog: &Catalog| catalog.loaded_modules(call.meter()))?.iter() {
        while unload_explicit(call, &module.id)? {}
    }
    Ok(())
}

fn unload_all(call: &mut Call, order: &LoadOrder) -> Result<()> {
    for module in order.scan(call.meter())?.rev().map(|choice| &choice.module) {
        if call.change_own(|catalog: &mut Catalog| catalog.release(module))? {
            unload(call, module)?;
        }
    }
    Ok(())
}

fn unload(call: &mut Call, module: &Module) -> Result<()> {
    let definition = module.definition;
    notify(call, "onModulePreUnload", definition)?;
    call.change_own(|catalog: &mut Catalog| catalog.mark_unloaded(module))?;
    if let Some(scope) = call.vm.find(&call.field(definition, "ScopeSet")?) {
        call.callback(scope, &call.field(definition, "DestroyFunction")?, &[])?;
        for member in call.members(scope)?.iter().copied().rev().chain([scope]) {
            call.delete(member)?;
        }
    }
    call.store(definition, "ScopeSet", 0)?;
    call.vm.call("removePathExpando", (module.id.as_str(),))?;
    notify(call, "onModulePostUnload", definition)
}

pub(super) fn notify(call: &mut Call, event: &str, definition: Object) -> Result<()> {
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
