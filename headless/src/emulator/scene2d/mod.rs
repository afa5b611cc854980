//! Models the scenes of Torque2D and Torque Game Builder.

use tscript::{Job, NewObject, Object, Result};
use tscript_engines::Dimensions;

use super::call::{count, id_or, ok};
use super::indexed_list::{IndexedList, Key};
use super::{Call, Models, Part};
use crate::paid::heap_size;

pub(super) const PART: Part = Part { dimensions: Some(Dimensions::Two), models: &[MODELS], removed, ..Part::EMPTY };

const MODELS: Models = &[
    ("ParticleAsset::createEmitter", |c| ok(c.vm.create(NewObject::new("ParticleAssetEmitter"))?)),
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

/// The objects in a Torque2D scene.
#[derive(Default)]
struct Contents(IndexedList<Object>);

/// The Torque2D scene that an object is in.
#[derive(Default)]
struct OwningScene(Option<Object>);

heap_size!(Contents(_), OwningScene(_));

fn removed(call: &mut Call) -> Result<()> {
    leave_scene(call, call.this)?;
    if call.vm.is_a(call.this, "Scene") { clear_scene(call, true) } else { Ok(()) }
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
