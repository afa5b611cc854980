//! Models `AssetManager`: the assets that modules declare, and the scripts that some assets run.

use std::rc::Rc;

use indexmap::IndexMap;
use tscript::{Object, Result, Value};

use super::call::{count, id_or, ok};
use super::{Call, Models, taml};
use crate::inventory::locate_script;
use crate::xml::Element;
use crate::{MAX_FOLDER_DEPTH, join_path, key, split_path, walk};

pub(super) const MODELS: Models = &[
    ("AssetManager::acquireAsset", |c| id_or(acquire(c, &c.text(0))?, "")),
    // Assets stay loaded, as with `IgnoreAutoUnload`.
    ("AssetManager::releaseAsset", |c| ok(asset(c, &c.text(0)).is_some())),
    ("AssetManager::isDeclaredAsset", |c| ok(asset(c, &c.text(0)).is_some())),
    ("AssetManager::isAssetLoaded", |c| asset_property(c, |a| a.object.is_some().into())),
    ("AssetManager::isAssetInternal", |c| asset_property(c, |a| a.is("AssetInternal").into())),
    ("AssetManager::getAssetName", |c| asset_property(c, |a| a.get("AssetName").into())),
    ("AssetManager::getAssetCategory", |c| asset_property(c, |a| a.get("AssetCategory").into())),
    ("AssetManager::getAssetDescription", |c| asset_property(c, |a| a.get("AssetDescription").into())),
    ("AssetManager::getAssetType", |c| asset_property(c, |a| a.element.name.as_str().into())),
    ("AssetManager::getAssetFilePath", |c| asset_property(c, |a| a.path.as_str().into())),
    ("AssetManager::getAssetPath", |c| asset_property(c, |a| split_path(&a.path).0.into())),
    ("AssetManager::getAssetModule", |c| asset_property(c, |a| a.module.into())),
    ("AssetManager::getDeclaredAssetCount", |c| count(c.own(|all: &mut Assets| all.0.len()))),
    ("AssetManager::addDeclaredAsset", |c| ok(c.object(0).is_some_and(|module| declare(c, module, &c.path(1))))),
    ("AssetManager::addModuleDeclaredAssets", |c| match c.object(0) {
        Some(module) => declare_module(c, module).and(ok(true)),
        None => ok(false),
    }),
    ("AssetManager::findAllAssets", |c| {
        let skips_internal = c.flag(1, true);
        find(c, false, |a, _| !(skips_internal && a.is("AssetInternal")))
    }),
    ("AssetManager::findAssetType", |c| find(c, c.flag(2, false), |a, t| a.element.is(t))),
    ("AssetManager::findAssetCategory", |c| {
        find(c, c.flag(2, false), |a, category| key(a.get("AssetCategory")) == category)
    }),
    ("AssetManager::findAssetInternal", |c| {
        let is_internal = c.flag(1, false);
        find(c, c.flag(2, false), |a, _| a.is("AssetInternal") == is_internal)
    }),
    ("AssetManager::findAssetName", |c| {
        let is_partial = c.flag(2, false);
        find(c, false, |asset, name| {
            let own = key(asset.get("AssetName"));
            own == name || is_partial && own.starts_with(name)
        })
    }),
    ("AssetQuery::getCount", |c| count(c.own(|query: &mut Query| query.0.len()))),
    ("AssetQuery::getAsset", |c| {
        let at = c.index(0).unwrap_or(usize::MAX);
        ok(c.own(|query: &mut Query| query.0.get(at).cloned().unwrap_or_default()))
    }),
    ("AssetQuery::clear", |c| set_results(c, c.this, Vec::new())),
    ("AssetBase::getAssetId", |c| ok(c.own(|id: &mut AssetId| id.0.clone()))),
    ("LevelAsset::getLevelPath", |c| ok(c.field(c.this, "LevelFile"))),
    ("LevelAsset::getDecalsPath", |c| ok(c.field(c.this, "DecalsFile"))),
    ("LevelAsset::getForestPath", |c| ok(c.field(c.this, "ForestFile"))),
    ("LevelAsset::getNavmeshPath", |c| ok(c.field(c.this, "NavmeshFile"))),
    ("LevelAsset::getPostFXPresetPath", |c| ok(c.field(c.this, "PostFXPresetFile"))),
    ("ImageAsset::getImagePath", |c| ok(c.field(c.this, "imageFile"))),
    ("ShapeAsset::getShapePath", |c| ok(c.field(c.this, "fileName"))),
    ("SoundAsset::getSoundPath", |c| ok(c.field(c.this, "soundFile"))),
    ("PostEffectAsset::getScriptPath", |c| ok(c.field(c.this, "scriptFile"))),
];

/// The fields that name a script, which runs when its asset is first acquired.
const SCRIPT_FIELDS: [&str; 2] = ["scriptFile", "GUIFile"];

/// The declared assets, by the key of their id, which is `Module:Name`.
#[derive(Default)]
struct Assets(IndexMap<String, Asset>);

#[derive(Clone)]
struct Asset {
    id: String,
    path: String,
    module: Object,
    element: Rc<Element>,
    object: Option<Object>,
}

impl Asset {
    fn get(&self, field: &str) -> &str {
        self.element.get(field)
    }

    fn is(&self, flag: &str) -> bool {
        Value::from(self.get(flag)).as_bool()
    }
}

/// The asset ids in an `AssetQuery`.
#[derive(Default)]
struct Query(Vec<String>);

#[derive(Default)]
struct AssetId(String);

fn asset(call: &Call, id: &str) -> Option<Asset> {
    call.own(|all: &mut Assets| all.0.get(&key(id)).cloned())
}

/// Returns a property of the asset that the first argument names, or an empty value if there is no such asset.
fn asset_property(call: &Call, property: fn(&Asset) -> Value) -> Result<Value> {
    asset(call, &call.text(0)).map_or(ok(()), |asset| ok(property(&asset)))
}

/// Declares the assets that a module's `DeclaredAssets` point to, and loads its `AutoloadAssets`.
pub(super) fn declare_module(call: &mut Call, module: Object) -> Result<()> {
    let parts = call.vm.members(module);
    let folder =
        |call: &Call, part| join_path(&call.field(module, "ModulePath"), &call.field(part, "Path")).unwrap_or_default();
    for &part in &parts {
        if call.vm.is_a(part, "DeclaredAssets") {
            let extension = key(&call.field(part, "Extension"));
            let recurses = call.vm.field(part, "Recurse").as_bool();
            let depth = if recurses { MAX_FOLDER_DEPTH } else { 0 };
            for file in walk(&*call.emulator.game.files, &folder(call, part), depth) {
                if key(&file).ends_with(&extension) {
                    declare(call, module, &file);
                }
            }
        }
    }
    for part in parts {
        if call.vm.is_a(part, "AutoloadAssets") {
            let (class, folder) = (call.field(part, "AssetType"), key(&folder(call, part)));
            let matches = |a: &Asset| a.module == module && a.element.is(&class) && key(&a.path).starts_with(&folder);
            for id in ids(call, matches) {
                acquire(call, &id)?;
            }
        }
    }
    Ok(())
}

fn declare(call: &mut Call, module: Object, path: &str) -> bool {
    let Some(element) = taml::parse(call, path) else {
        return false;
    };
    let asset = Asset {
        id: format!("{}:{}", call.field(module, "ModuleId"), element.get("AssetName")),
        path: path.to_owned(),
        module,
        element: Rc::new(element),
        object: None,
    };
    call.own(|all: &mut Assets| _ = all.0.entry(key(&asset.id)).or_insert(asset));
    true
}

pub(super) fn forget_module(call: &mut Call, module: Object) -> Result<()> {
    let gone: Vec<_> = call.own(|all: &mut Assets| {
        let gone = all.0.extract_if(.., |_, asset| asset.module == module);
        gone.filter_map(|(_, asset)| asset.object).collect()
    });
    gone.into_iter().try_for_each(|object| call.delete(object))
}

/// Returns an asset's object. The first call creates the object and runs the asset's scripts.
fn acquire(call: &mut Call, id: &str) -> Result<Option<Object>> {
    let Some(asset) = asset(call, id) else {
        return call.fail(&format!("no loaded module declares the asset `{id}`")).map(|_| None);
    };
    if let Some(object) = asset.object.filter(|object| call.vm.exists(*object)) {
        return Ok(Some(object));
    }
    let Some(object) = taml::create(call, &asset.element, &asset.path)? else {
        return Ok(None);
    };
    call.own(|all: &mut Assets| _ = all.0.entry(key(id)).and_modify(|a| a.object = Some(object)));
    call.state(object, |id: &mut AssetId| id.0.clone_from(&asset.id));
    for (field, value) in &asset.element.attributes {
        // The `@assetFile=` prefix is optional on a field that can only name a file.
        let known = call.emulator.api.field(&asset.element.name, field);
        if known.is_some_and(|known| known.type_name == "TypeAssetLooseFilePath")
            && value.starts_with(|first| first != '@')
            && let Some(path) = join_path(split_path(&asset.path).0, value)
        {
            call.vm.set_field(object, field, path)?;
        }
    }
    for field in SCRIPT_FIELDS {
        let path = call.field(object, field);
        if let Some(script) = locate_script(&*call.emulator.game.files, &path) {
            call.exec(&script)?;
        }
    }
    Ok(Some(object))
}

fn ids(call: &Call, matches: impl Fn(&Asset) -> bool) -> Vec<String> {
    call.own(|all: &mut Assets| {
        let matching = all.0.values().filter(|asset| matches(asset));
        matching.map(|asset| asset.id.clone()).collect()
    })
}

/// Finds the assets that match the second argument, and adds them to the query in the first. If `narrows` is set, the
/// query is filtered to those assets instead.
fn find(call: &mut Call, narrows: bool, matches: impl Fn(&Asset, &str) -> bool) -> Result<Value> {
    let Some(query) = call.object(0) else {
        return ok(-1);
    };
    let sought = key(&call.text(1));
    let mut found = ids(call, |asset| matches(asset, &sought));
    let mut held = call.state(query, std::mem::take::<Query>).0;
    if narrows {
        found.retain(|id| held.contains(id));
        held.clear();
    }
    let added = found.len();
    held.append(&mut found);
    set_results(call, query, held).and(count(added))
}

fn set_results(call: &mut Call, query: Object, ids: Vec<String>) -> Result<Value> {
    call.vm.set_field(query, "count", count(ids.len())?)?;
    call.state(query, |query: &mut Query| query.0 = ids);
    ok(())
}
