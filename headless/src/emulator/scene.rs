//! Models objects in the world: their datablocks, transforms and spawning, and the scenes that hold them.

use tscript::{Job, NewObject, Object, Result, Value};

use super::call::{count, id_or, ok};
use super::indexed_list::{IndexedList, Key};
use super::{Call, Models};
use crate::paid::{Paid, heap_size};

pub(super) const MODELS: Models = &[
    ("deleteDataBlocks", |c| {
        let datablocks = c.vm.find("DataBlockGroup").map_or(Ok(Paid::default()), |group| c.members(group))?;
        datablocks.iter().rev().try_for_each(|datablock| c.delete(*datablock)).and(ok(()))
    }),
    ("GameBase::getDataBlock", |c| id_or(datablock(c)?, 0)),
    ("GameBase::setDataBlock", set_datablock),
    ("SceneObject::getTransform", |c| {
        let (position, rotation) = (c.field(c.this, "position")?, c.field(c.this, "rotation")?);
        let [x, y, z] = numbers(&position, [0.0; 3]);
        let [a, b, d, degrees] = numbers(&rotation, [1.0, 0.0, 0.0, 0.0]);
        ok(words(&[x, y, z, a, b, d, degrees.to_radians()]))
    }),
    ("SceneObject::setTransform", |c| set_transform(c, &c.text(0)?)),
    ("SceneObject::getWorldBoxCenter", |c| ok(c.vm.field(c.this, "position"))),
    ("ParticleAsset::createEmitter", |c| ok(c.vm.create(NewObject::new("ParticleAssetEmitter"))?)),
    ("sfxCreateSource", |c| ok(c.vm.create(NewObject::new("SFXSound"))?)),
    ("SpawnSphere::spawnObject", |c| id_or(spawn_here(c)?, -1)),
    // Torque3D's scenes are groups, and the engine keeps a list of them.
    ("getScene", |c| id_or(scene(c, c.index(0)), 0)),
    ("getRootScene", |c| id_or(scene(c, Some(0)), 0)),
    ("getSceneCount", |c| count(c.read(c.engine(), |all: &Scenes| all.0.len()))),
    // Torque2D's scenes are not groups, so they have their own methods for members.
    ("Scene::add", |c| match c.object(0) {
        Some(object) => add_to_scene(c, object).and(ok(())),
        None => ok(()),
    }),
    ("Scene::create", |c| {
        let made = super::taml::create_or_warn(c, NewObject::new(&c.text(0)?))?;
        made.map_or(ok(()), |object| add_to_scene(c, object).and(ok(object)))
    }),
    ("Scene::remove", |c| c.object(0).map_or(Ok(()), |object| leave_scene(c, object)).and(ok(()))),
    ("Scene::clear", |c| clear_scene(c, c.flag(0, true)).and(ok(()))),
    ("Scene::getCount", |c| count(c.own(|all: &Contents| all.0.len()))),
    ("Scene::getObject", |c| {
        let at = c.index(0).unwrap_or(usize::MAX);
        id_or(c.own(|all: &Contents| all.0.get(at).copied()), -1)
    }),
    ("Scene::getSceneObjectList", |c| {
        let objects = c.own(|all: &Contents| all.0.copied(c.meter()))?;
        ok(objects.iter().map(Object::to_string).collect::<Vec<_>>().join(" "))
    }),
    ("SceneObject::addToScene", |c| match (c.object(0), c.this) {
        (Some(scene), object) => add_to_scene(&mut c.on(scene), object).and(ok(())),
        (None, _) => ok(()),
    }),
    ("SceneObject::getScene", |c| id_or(c.own(|owner: &OwningScene| owner.0), 0)),
    ("SceneObject::safeDelete", |c| {
        let deletion = Job::method(c.this, "delete", ());
        c.vm.schedule(std::time::Duration::ZERO, deletion);
        ok(())
    }),
];

#[derive(Default)]
struct Scenes(IndexedList<Object>);

/// The objects in a Torque2D scene.
#[derive(Default)]
struct Contents(IndexedList<Object>);

/// The Torque2D scene that an object is in.
#[derive(Default)]
struct OwningScene(Option<Object>);

heap_size!(Scenes(_), Contents(_), OwningScene(_));

pub(super) fn added(call: &mut Call) -> Result<()> {
    let object = call.this;
    if call.vm.is_a(object, "Scene") {
        call.change(call.engine(), |all: &mut Scenes| all.0.push(object, &[Key::of(object)]))?;
    }
    if call.vm.is_a(object, "SpawnSphere") && call.vm.field(object, "autoSpawn").as_bool() {
        spawn_here(call)?;
    }
    notify_datablock(call, "onNewDataBlock")?;
    notify_datablock(call, "onAdd")
}

pub(super) fn removed(call: &mut Call) -> Result<()> {
    let object = call.this;
    notify_datablock(call, "onRemove")?;
    leave_scene(call, object)?;
    if call.vm.is_a(object, "Scene") {
        call.change(call.engine(), |all: &mut Scenes| all.0.remove(call.meter(), Key::of(object)))??;
        clear_scene(call, true)?;
    }
    Ok(())
}

fn datablock(call: &Call) -> Result<Option<Object>> {
    Ok(call.vm.find(&call.field(call.this, "dataBlock")?))
}

fn set_datablock(call: &mut Call) -> Result<Value> {
    if call.object(0).is_none() {
        return ok(false);
    }
    call.vm.set_field(call.this, "dataBlock", call.arg(0))?;
    notify_datablock(call, "onNewDataBlock").and(ok(true))
}

/// Calls a callback on the object's datablock. Shapes, triggers and the game's own classes do this, but markers and
/// effects do not.
fn notify_datablock(call: &mut Call, callback: &str) -> Result<()> {
    let is = |class| call.vm.is_a(call.this, class);
    if !is("GameBase") || is("MissionMarker") {
        return Ok(());
    }
    let class = call.vm.class_name(call.this).unwrap_or_default();
    let is_games_own = !call.emulator.stock.has_class(&class);
    let calls = is("ShapeBase") || is("Trigger") || is("CollisionTrigger") || is_games_own;
    if let Some(datablock) = datablock(call)?.filter(|_| calls) {
        call.callback(datablock, callback, &[call.this.into()])?;
    }
    Ok(())
}

/// Parses the first `N` words of `text` as numbers. A missing word keeps its value from `defaults`.
fn numbers<const N: usize>(text: &str, mut defaults: [f32; N]) -> [f32; N] {
    for (number, word) in defaults.iter_mut().zip(text.split_whitespace()) {
        *number = Value::from(word).as_f64() as f32;
    }
    defaults
}

fn words(numbers: &[f32]) -> String {
    let words: Vec<_> = numbers.iter().map(|n| Value::from(*n).to_string()).collect();
    words.join(" ")
}

/// Sets `position` and `rotation` from a transform. A transform's angle is in radians, but the field's is in degrees.
fn set_transform(call: &mut Call, transform: &str) -> Result<Value> {
    let [x, y, z, a, b, c, angle] = numbers(transform, [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    call.vm.set_field(call.this, "position", words(&[x, y, z]))?;
    if transform.split_whitespace().nth(3).is_some() {
        let rotation = words(&[a, b, c, angle.to_degrees()]);
        call.vm.set_field(call.this, "rotation", rotation)?;
    }
    ok(())
}

fn spawn_here(call: &mut Call) -> Result<Option<Object>> {
    let parts = ["Class", "Datablock", "Name", "Properties", "Script"];
    let [class, datablock, name, properties, script] = parts.map(|part| call.field(call.this, &format!("spawn{part}")));
    let properties = call.hold(format!("{}{}", properties?, call.text(0)?))?;
    let made = call.vm.call("spawnObject", (&**class?, &**datablock?, &**name?, &**properties, &**script?))?;
    let Some(made) = call.vm.find(&call.string(&made)?) else {
        return Ok(None);
    };
    if call.vm.field(call.this, "spawnTransform").as_bool() {
        for field in ["position", "rotation"] {
            call.vm.set_field(made, field, call.vm.field(call.this, field))?;
        }
    }
    if let Some(cleanup) = call.vm.find("MissionCleanup") {
        call.vm.add(cleanup, made)?;
    }
    Ok(Some(made))
}

fn scene(call: &Call, index: Option<usize>) -> Option<Object> {
    call.read(call.engine(), |all: &Scenes| all.0.get(index?).copied())
}

pub(super) fn add_to_scene(call: &mut Call, object: Object) -> Result<()> {
    let scene = call.this;
    leave_scene(call, object)?;
    call.change(object, |owner: &mut OwningScene| owner.0 = Some(scene))?;
    call.change_own(|all: &mut Contents| all.0.push(object, &[Key::of(object)]))?;
    call.callback(object, "onAddToScene", &[scene.into()]).map(drop)
}

fn leave_scene(call: &Call, object: Object) -> Result<()> {
    match call.take::<OwningScene>(object).0 {
        Some(scene) => call.change(scene, |all: &mut Contents| all.0.swap_remove(Key::of(object))),
        None => Ok(()),
    }
}

fn clear_scene(call: &mut Call, delete: bool) -> Result<()> {
    for &object in call.take::<Contents>(call.this).0.scan(call.meter())? {
        leave_scene(call, object)?;
        if delete {
            call.delete(object)?;
        }
    }
    Ok(())
}
