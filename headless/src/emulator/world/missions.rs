//! What a mission is built from: scenes, spawn points and the markers of paths.

use tscript::{Object, Result};

use super::bodies::{self, Body};
use crate::emulator::call::{count, id_or};
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::part::FieldReactions;
use crate::emulator::{Call, Models};
use crate::paid::heap_size;

pub(super) const MODELS: Models = &[
    ("SpawnSphere::spawnObject", |c| id_or(spawn_here(c)?, -1)),
    // Torque3D's scenes are groups, and the engine keeps a list of them.
    ("getScene", |c| id_or(scene(c, c.index(0)), 0)),
    ("getRootScene", |c| id_or(scene(c, Some(0)), 0)),
    ("getSceneCount", |c| count(c.read(c.engine(), |all: &Scenes| all.0.len()))),
];

pub(super) const FIELD_REACTIONS: FieldReactions = &[
    ("Marker", "parentGroup", number_marker),
    ("MissionArea", "area", super::players::area_set),
    ("TSStatic", "shapeName", super::read_model),
];

#[derive(Default)]
struct Scenes(IndexedList<Object>);
heap_size!(Scenes(_));

fn scene(call: &Call, index: Option<usize>) -> Option<Object> {
    call.read(call.engine(), |all: &Scenes| all.0.get(index?).copied())
}

pub(super) fn added(call: &mut Call) -> Result<()> {
    let object = call.this;
    if call.vm.is_a(object, "Scene") {
        call.change(call.engine(), |all: &mut Scenes| all.0.push(object, &[Key::of(object)]))?;
    }
    if call.vm.is_a(object, "SpawnSphere") {
        call.callback(object, "onAdd", &[object.into()])?;
        if call.vm.field(object, "autoSpawn").as_bool() {
            spawn_here(call)?;
        }
    }
    Ok(())
}

pub(super) fn removed(call: &mut Call) -> Result<()> {
    if call.vm.is_a(call.this, "Scene") {
        call.change(call.engine(), |all: &mut Scenes| all.0.remove(call.meter(), Key::of(call.this)))??;
    }
    Ok(())
}

/// A marker that joins a group gets the next number, whatever it was declared with.
fn number_marker(call: &mut Call) -> Result<()> {
    let Some(group) = call.vm.group(call.this) else { return Ok(()) };
    let members = call.vm.call("SimSet::getCount", (group,))?.as_i32();
    call.store(call.this, "seqNum", members - 1)
}

fn spawn_here(call: &mut Call) -> Result<Option<Object>> {
    let parts = ["Class", "Datablock", "Name", "Properties", "Script"];
    let [class, datablock, name, properties, script] = parts.map(|part| call.field(call.this, &format!("spawn{part}")));
    let properties = call.hold(format!("{} {}", properties?, call.text(0)?))?;
    let made = call.vm.call("spawnObject", (&**class?, &**datablock?, &**name?, &**properties, &**script?))?;
    let Some(made) = call.vm.find(&call.string(&made)?) else {
        return Ok(None);
    };
    if call.vm.field(call.this, "spawnTransform").as_bool() && call.get::<Body>(made).is_added {
        bodies::place(call, made, bodies::own(call).transform)?;
    }
    if let Some(cleanup) = call.vm.find("MissionCleanup") {
        call.vm.add(cleanup, made)?;
    }
    Ok(Some(made))
}
