//! Models objects in the world: their datablocks, transforms and spawning, and the scenes that hold them.

use tscript::{NewObject, Object, Result, Value};
use tscript_engines::Dimensions;

use super::call::{count, id_or, ok};
use super::indexed_list::{IndexedList, Key};
use super::{Call, Models, Part};
use crate::paid::{Paid, heap_size};

pub(super) const PART: Part =
    Part { dimensions: Some(Dimensions::Three), models: &[MODELS], added, removed, ..Part::EMPTY };

const MODELS: Models = &[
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
    ("sfxCreateSource", |c| ok(c.vm.create(NewObject::new("SFXSound"))?)),
    ("SpawnSphere::spawnObject", |c| id_or(spawn_here(c)?, -1)),
    // Torque3D's scenes are groups, and the engine keeps a list of them.
    ("getScene", |c| id_or(scene(c, c.index(0)), 0)),
    ("getRootScene", |c| id_or(scene(c, Some(0)), 0)),
    ("getSceneCount", |c| count(c.read(c.engine(), |all: &Scenes| all.0.len()))),
];

#[derive(Default)]
struct Scenes(IndexedList<Object>);

heap_size!(Scenes(_));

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
    if call.vm.is_a(object, "Scene") {
        call.change(call.engine(), |all: &mut Scenes| all.0.remove(call.meter(), Key::of(object)))??;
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
