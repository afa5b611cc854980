//! Models `AssetManager`: the assets that modules declare, and the scripts that some assets run.

use std::cell::Cell;
use std::rc::Rc;

use tscript::{Object, Result, Value};
use tscript_files::name::below;

use super::call::{FILE_STEPS, count, id_or, ok};
use super::indexed_list::{IndexedList, Key};
use super::{Call, Models, taml};
use crate::inventory::locate_script;
use crate::paid::{Paid, heap_size, spend};
use crate::xml::Element;
use crate::{MAX_FOLDER_DEPTH, join_path, key, split_path};

pub(super) const MODELS: Models = &[
    ("AssetManager::acquireAsset", |c| id_or(acquire(c, &c.text(0)?)?, "")),
    // Assets stay loaded, as with `IgnoreAutoUnload`.
    ("AssetManager::releaseAsset", |c| ok(asset(c, &c.text(0)?)?.is_some())),
    ("AssetManager::isDeclaredAsset", |c| ok(asset(c, &c.text(0)?)?.is_some())),
    ("AssetManager::isAssetLoaded", |c| asset_property(c, |a| a.object.get().is_some().into())),
    ("AssetManager::isAssetInternal", |c| asset_property(c, |a| a.is("AssetInternal").into())),
    ("AssetManager::getAssetName", |c| asset_property(c, |a| a.get("AssetName").into())),
    ("AssetManager::getAssetCategory", |c| asset_property(c, |a| a.get("AssetCategory").into())),
    ("AssetManager::getAssetDescription", |c| asset_property(c, |a| a.get("AssetDescription").into())),
    ("AssetManager::getAssetType", |c| asset_property(c, |a| a.element.name.as_str().into())),
    ("AssetManager::getAssetFilePath", |c| asset_property(c, |a| a.path.as_str().into())),
    ("AssetManager::getAssetPath", |c| asset_property(c, |a| split_path(&a.path).0.into())),
    ("AssetManager::getAssetModule", |c| asset_property(c, |a| a.module.into())),
    ("AssetManager::getDeclaredAssetCount", |c| count(c.own(|all: &Assets| all.0.len()))),
    ("AssetManager::addDeclaredAsset", |c| match c.object(0) {
        Some(module) => ok(declare(c, module, &c.path(1)?)?),
        None => ok(false),
    }),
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
    ("AssetQuery::getCount", |c| count(c.own(|query: &Query| query.0.len()))),
    ("AssetQuery::getAsset", |c| {
        let at = c.index(0).unwrap_or(usize::MAX);
        ok(c.own(|query: &Query| query.0.get(at).cloned()))
    }),
    ("AssetQuery::clear", |c| {
        c.take::<Query>(c.this);
        update_count(c, c.this).and(ok(()))
    }),
    ("AssetBase::getAssetId", |c| ok(c.own(|own: &Acquired| own.id.clone()))),
    ("LevelAsset::getLevelPath", |c| ok(c.vm.field(c.this, "LevelFile"))),
    ("LevelAsset::getDecalsPath", |c| ok(c.vm.field(c.this, "DecalsFile"))),
    ("LevelAsset::getForestPath", |c| ok(c.vm.field(c.this, "ForestFile"))),
    ("LevelAsset::getNavmeshPath", |c| ok(c.vm.field(c.this, "NavmeshFile"))),
    ("LevelAsset::getPostFXPresetPath", |c| ok(c.vm.field(c.this, "PostFXPresetFile"))),
    ("ImageAsset::getImagePath", |c| ok(c.vm.field(c.this, "imageFile"))),
    ("ShapeAsset::getShapePath", |c| ok(c.vm.field(c.this, "fileName"))),
    ("SoundAsset::getSoundPath", |c| ok(c.vm.field(c.this, "soundFile"))),
    ("PostEffectAsset::getScriptPath", |c| ok(c.vm.field(c.this, "scriptFile"))),
];

/// The fields that name a script, which runs when its asset is first acquired.
const SCRIPT_FIELDS: [&str; 2] = ["scriptFile", "GUIFile"];

/// The declared assets, by their module, and by their id, which is `Module:Name`.
#[derive(Default)]
struct Assets(IndexedList<Rc<Asset>>);

struct Asset {
    id: String,
    path: String,
    module: Object,
    element: Element,
    object: Cell<Option<Object>>,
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
struct Query(IndexedList<String>);

/// What the object of an asset knows of the asset.
#[derive(Default)]
struct Acquired {
    id: String,
    folder: String,
}

heap_size!(Assets(_), Asset { id, path, module, element, object }, Query(_), Acquired { id, folder });

fn id_key(id: &str) -> Key {
    Key::of(key(id))
}

fn asset(call: &Call, id: &str) -> Result<Option<Paid<Rc<Asset>>>> {
    call.own(|all: &Assets| all.0.find(id_key(id)).map(|asset| Paid::share(call.meter(), asset)).transpose())
}

/// Returns a property of the asset that the first argument names, or an empty value if there is no such asset.
fn asset_property(call: &Call, property: fn(&Asset) -> Value) -> Result<Value> {
    asset(call, &call.text(0)?)?.map_or(ok(()), |asset| ok(property(&asset)))
}

/// Declares the assets that a module's `DeclaredAssets` point to, and loads its `AutoloadAssets`.
pub(super) fn declare_module(call: &mut Call, module: Object) -> Result<()> {
    let parts = call.members(module)?;
    let folder = |call: &Call, part| -> Result<String> {
        Ok(join_path(&call.field(module, "ModulePath")?, &call.field(part, "Path")?).unwrap_or_default())
    };
    for &part in parts.iter() {
        if call.vm.is_a(part, "DeclaredAssets") {
            let extension = call.field(part, "Extension")?.map(|extension| key(&extension));
            let recurses = call.vm.field(part, "Recurse").as_bool();
            let depth = if recurses { MAX_FOLDER_DEPTH } else { 0 };
            for file in call.files(&folder(call, part)?, depth, &extension)?.iter() {
                declare(call, module, file)?;
            }
        }
    }
    for &part in parts.iter() {
        if call.vm.is_a(part, "AutoloadAssets") {
            let (class, folder) = (call.field(part, "AssetType")?, key(&folder(call, part)?));
            let matches = |a: &&Rc<Asset>| a.element.is(&class) && key(&a.path).starts_with(&folder);
            let found = |all: &Assets| ids(call, all.0.scan_key(call.meter(), Key::of(module))?.filter(matches));
            for id in call.own(found)?.iter() {
                acquire(call, id)?;
            }
        }
    }
    Ok(())
}

fn declare(call: &mut Call, module: Object, path: &str) -> Result<bool> {
    let Some(element) = taml::parse(call, path)? else {
        return Ok(false);
    };
    if element.get("AssetName").is_empty() {
        return call.fail(&format!("`{path}` declares no asset, because it has no AssetName")).map(|_| false);
    }
    let id = format!("{}:{}", call.field(module, "ModuleId")?, element.get("AssetName"));
    let keys = [id_key(&id), Key::of(module)];
    let asset = Asset { id, path: path.to_owned(), module, element: element.into_inner(), object: Cell::new(None) };
    call.change_own(|all: &mut Assets| {
        if all.0.find(keys[0]).is_none() {
            all.0.push(Rc::new(asset), &keys);
        }
        true
    })
}

pub(super) fn forget_module(call: &mut Call, module: Object) -> Result<()> {
    let mut gone = Paid::<Vec<_>>::default();
    while let Some(asset) = call.change_own(|all: &mut Assets| all.0.remove(call.meter(), Key::of(module)))?? {
        gone.push(call.meter(), asset.object.get())?;
    }
    gone.iter().flatten().try_for_each(|object| call.delete(*object))
}

/// Returns an asset's object. The first call creates the object and runs the asset's scripts.
fn acquire(call: &mut Call, id: &str) -> Result<Option<Object>> {
    let Some(asset) = asset(call, id)? else {
        return call.fail(&format!("no loaded module declares the asset `{id}`")).map(|_| None);
    };
    if let Some(object) = asset.object.get().filter(|object| call.vm.exists(*object)) {
        return Ok(Some(object));
    }
    let Some(object) = taml::create(call, &asset.element, &asset.path)? else {
        return Ok(None);
    };
    asset.object.set(Some(object));
    let folder = split_path(&asset.path).0;
    call.change(object, |own: &mut Acquired| *own = Acquired { id: asset.id.clone(), folder: folder.into() })?;
    for (field, value) in &asset.element.attributes {
        spend(call.meter(), 4, asset.path.len() + value.len())?;
        if let Some(file) = taml::loose_file(call.emulator, &asset.element.name, field, value) {
            call.store(object, field, join_path(folder, file).unwrap_or_else(|| file.into()))?;
        }
    }
    for field in SCRIPT_FIELDS {
        let path = call.field(object, field)?;
        spend(call.meter(), FILE_STEPS, 0)?;
        if let Some(script) = locate_script(&*call.emulator.game.files, &path) {
            call.exec(&script)?;
        }
    }
    Ok(Some(object))
}

/// Returns the path of one of the files of the asset `this` as its TAML file has it: relative to the asset's folder.
pub(super) fn relative_path(call: &Call, path: String) -> Result<String> {
    let folder = call.hold(call.own(|own: &Acquired| own.folder.clone()))?;
    let (mut folder, mut parents) = (folder.as_str(), String::new());
    while !folder.is_empty() && !path.is_empty() {
        if let Some(rest) = below(&path, folder) {
            return Ok(parents + rest);
        }
        (folder, parents) = (split_path(folder).0, parents + "../");
    }
    Ok(parents + &path)
}

fn ids<'a>(call: &Call, assets: impl Iterator<Item = &'a Rc<Asset>>) -> Result<Paid<Vec<Paid<String>>>> {
    let mut ids = Paid::<Vec<_>>::default();
    for asset in assets {
        ids.push(call.meter(), call.hold(asset.id.clone())?)?;
    }
    Ok(ids)
}

/// Finds the assets that match the second argument, and adds them to the query in the first. If `narrows` is set, the
/// query is filtered to those assets instead.
fn find(call: &mut Call, narrows: bool, matches: impl Fn(&Asset, &str) -> bool) -> Result<Value> {
    let Some(query) = call.object(0) else {
        return ok(-1);
    };
    let sought = call.text(1)?.map(|sought| key(&sought));
    let found =
        call.own(|all: &Assets| ids(call, all.0.scan(call.meter())?.filter(|asset| matches(asset, &sought))))?;
    let before = narrows.then(|| call.take::<Query>(query));
    let mut added = 0;
    for id in found.iter() {
        let key = Key::of(id.as_str());
        if before.as_ref().is_none_or(|before| before.0.find(key).is_some()) {
            call.change(query, |query: &mut Query| query.0.push(id.to_string(), &[key]))?;
            added += 1;
        }
    }
    update_count(call, query).and(count(added))
}

fn update_count(call: &mut Call, query: Object) -> Result<()> {
    let held = count(call.read(query, |query: &Query| query.0.len()))?;
    call.vm.set_field(query, "count", held)
}
