//! The objects in a scene: how they join it, leave it and are deleted.

use tscript::{NewObject, Object, Result, Value};

use super::callbacks::notify;
use super::{Flavor, animation, steps};
use crate::emulator::call::{count, id_or, ok};
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::{Call, Models, taml};
use crate::paid::{Paid, heap_size, spend};

pub(super) const MODELS: Models = &[
    ("Scene::add", add),
    ("Scene::create", |c| {
        let made = taml::create_or_warn(c, NewObject::new(&c.text(0)?))?;
        made.map_or(ok(()), |object| add_to_scene(c, object).and(ok(object)))
    }),
    ("Scene::remove", remove),
    ("Scene::clear", clear_model),
    ("Scene::getCount", get_count),
    ("Scene::getObject", get_object),
    ("Scene::getSceneObjectList", list),
    ("t2dSceneGraph::add", add),
    ("t2dSceneGraph::addToScene", add),
    ("t2dSceneGraph::remove", remove),
    ("t2dSceneGraph::removeFromScene", remove),
    ("t2dSceneGraph::clearScene", clear_model),
    ("t2dSceneGraph::getCount", get_count),
    ("t2dSceneGraph::getSceneObjectCount", get_count),
    ("t2dSceneGraph::getObject", get_object),
    ("t2dSceneGraph::getSceneObject", get_object),
    ("t2dSceneGraph::getSceneObjectList", list),
    ("t2dSceneGraph::isMember", |c| {
        adopt_declared(c)?;
        ok(c.object(0).is_some_and(|object| of(c, object) == Some(c.this)))
    }),
    ("SceneObject::addToScene", |c| match (c.object(0).filter(|scene| is_scene(c, *scene)), c.this) {
        (Some(scene), object) => add_to_scene(&mut c.on(scene), object).and(ok(())),
        (None, _) => c.fail("an object can only be added to a scene").and(ok(())),
    }),
    ("SceneObject::removeFromScene", |c| own(c).and_then(|_| leave(c, c.this)).and(ok(()))),
    ("SceneObject::getScene", |c| id_or(own(c)?, 0)),
    ("t2dSceneObject::getSceneGraph", |c| id_or(own(c)?, 0)),
    ("SceneObject::safeDelete", |c| safe_delete(c).and(ok(()))),
];

#[derive(Default)]
struct Contents(IndexedList<Object>);

/// The objects that a scene deletes at the start of its next step.
#[derive(Default)]
struct Doomed(IndexedList<Object>);

#[derive(Default)]
struct Membership {
    scene: Option<Object>,
    is_doomed: bool,
}

heap_size!(Contents(_), Doomed(_), Membership { scene, is_doomed });

/// What becomes of the objects of a scene that is cleared.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leavers {
    Kept,
    Deleted,
}

pub(super) fn is_scene(call: &Call, object: Object) -> bool {
    call.vm.is_a(object, Flavor::of(call, object).pick("Scene", "t2dSceneGraph"))
}

/// Returns the scene that an object is in.
pub(super) fn of(call: &Call, object: Object) -> Option<Object> {
    call.read(object, |membership: &Membership| membership.scene).filter(|scene| call.vm.exists(*scene))
}

/// Returns the scene that `this` is in, even if it has only just been declared inside one.
pub(super) fn own(call: &mut Call) -> Result<Option<Object>> {
    if let Some(group) = call.vm.group(call.this).filter(|group| is_scene(call, *group)) {
        adopt_declared(&mut call.on(group))?;
    }
    Ok(of(call, call.this))
}

pub(super) fn is_doomed(call: &Call, object: Object) -> bool {
    call.read(object, |membership: &Membership| membership.is_doomed)
}

/// Returns the objects in the scene `this`.
pub(super) fn contents(call: &mut Call) -> Result<Paid<Vec<Object>>> {
    adopt_declared(call)?;
    call.own(|all: &Contents| all.0.copied(call.meter()))
}

/// Returns an object's index in the scene `this`.
pub(super) fn index_of(call: &Call, object: Object) -> Option<usize> {
    call.own(|all: &Contents| all.0.position(Key::of(object)))
}

/// Adds the objects that a level file has declared inside the scene `this`. A `t2dSceneGraph` is a group here only so
/// that it receives them, and no hook tells when it has.
pub(super) fn adopt_declared(call: &mut Call) -> Result<()> {
    let declared = call.members(call.this)?;
    // The group is emptied first, because a callback may bring us here again.
    for &object in declared.iter() {
        spend(call.meter(), 2, 0)?;
        if call.vm.exists(object) {
            call.vm.add(call.engine(), object)?;
        }
    }
    declared.iter().try_for_each(|object| add_with_members(call, *object))
}

/// Adds a scene object to the scene `this`, or those that a set holds at any depth.
fn add_with_members(call: &mut Call, object: Object) -> Result<()> {
    let mut pending = Paid::collect(call.meter(), [object])?;
    let mut seen = Paid::<IndexedList<Object>>::default();
    while let Some(object) = pending.pop() {
        spend(call.meter(), 1, 0)?;
        if call.vm.is_a(object, "SceneObject") {
            add_to_scene(call, object)?;
        } else if seen.find(Key::of(object)).is_none() {
            seen.change(call.meter(), |seen| seen.push(object, &[Key::of(object)]))?;
            call.members(object)?.iter().rev().try_for_each(|member| pending.push(call.meter(), *member))?;
        }
    }
    Ok(())
}

/// Adds an object to the scene `this`, and takes it out of any other.
pub(in crate::emulator) fn add_to_scene(call: &mut Call, object: Object) -> Result<()> {
    let scene = call.this;
    if of(call, object) == Some(scene) {
        return Ok(());
    }
    leave(call, object)?;
    // The callback of leaving may have deleted either object, or chosen another scene.
    if !call.vm.exists(object) || !call.vm.exists(scene) || of(call, object).is_some() {
        return Ok(());
    }
    call.change_own(|all: &mut Contents| all.0.push(object, &[Key::of(object)]))?;
    set_scene(&mut call.on(object), Some(scene))?;
    steps::wake(call, object)?;
    notify(call, object, "onAddToScene", &[scene.into()])
}

/// Takes an object out of its scene, if it is in one.
pub(super) fn leave(call: &mut Call, object: Object) -> Result<()> {
    let Some(scene) = of(call, object) else { return Ok(()) };
    call.change(scene, |all: &mut Contents| all.0.swap_remove(Key::of(object)))?;
    steps::forget(call, scene, object)?;
    set_scene(&mut call.on(object), None)?;
    notify(call, object, "onRemoveFromScene", &[scene.into()])
}

fn scene_field(call: &Call) -> &'static str {
    Flavor::own(call).pick("Scene", "sceneGraph")
}

fn set_scene(call: &mut Call, scene: Option<Object>) -> Result<()> {
    spend(call.meter(), 4, 0)?;
    let time_before = steps::object_time(call);
    call.change_own(|membership: &mut Membership| membership.scene = scene)?;
    animation::shift_clock(call, steps::object_time(call) - time_before)?;
    call.store(call.this, scene_field(call), id_or(scene, ())?)
}

/// Moves `this` to the scene that its field names.
pub(super) fn load_scene(call: &mut Call) -> Result<()> {
    let (object, named) = (call.this, call.field(call.this, scene_field(call))?);
    match call.vm.find(&named).filter(|scene| is_scene(call, *scene)) {
        Some(scene) => add_to_scene(&mut call.on(scene), object),
        None => leave(call, object),
    }
}

pub(super) fn clear(call: &mut Call, leavers: Leavers) -> Result<()> {
    for &object in contents(call)?.iter() {
        if of(call, object) == Some(call.this) {
            leave(call, object)?;
            if leavers == Leavers::Deleted {
                call.delete(object)?;
            }
        }
    }
    Ok(())
}

/// Deletes `this` at the start of its scene's next step, or at once if it is in no scene.
pub(super) fn safe_delete(call: &mut Call) -> Result<()> {
    let object = call.this;
    let Some(scene) = own(call)? else { return call.delete(object) };
    if !call.change_own(|membership: &mut Membership| std::mem::replace(&mut membership.is_doomed, true))? {
        call.change(scene, |doomed: &mut Doomed| doomed.0.push(object, &[]))?;
    }
    steps::request(call, scene)
}

pub(super) fn has_doomed(call: &Call) -> bool {
    call.own(|doomed: &Doomed| doomed.0.len() > 0)
}

/// Deletes the objects that `safeDelete` has left to the scene `this`.
pub(super) fn delete_doomed(call: &mut Call) -> Result<()> {
    for _ in 0..call.own(|doomed: &Doomed| doomed.0.len()) {
        let next = call.change_own(|doomed: &mut Doomed| doomed.0.remove_at(call.meter(), 0))??;
        if let Some(object) = next.filter(|object| call.vm.exists(*object)) {
            notify(call, call.this, "onSafeDelete", &[object.into()])?;
            call.delete(object)?;
        }
    }
    Ok(())
}

/// Writes the ids of objects as the engines do, with a space after each.
pub(super) fn id_list(call: &Call, objects: impl IntoIterator<Item = Object>) -> Result<Value> {
    let mut list = Paid::<String>::default();
    for object in objects {
        list.push_str(call.meter(), &format!("{object} "))?;
    }
    ok(&*list)
}

fn add(call: &mut Call) -> Result<Value> {
    adopt_declared(call)?;
    for index in 0..call.args.len() {
        match call
            .object(index)
            .filter(|object| call.vm.is_a(*object, "SceneObject") || call.vm.is_a(*object, "SimSet"))
        {
            Some(object) => add_with_members(call, object)?,
            None => _ = call.fail("a scene can only hold scene objects")?,
        }
    }
    ok(())
}

fn remove(call: &mut Call) -> Result<Value> {
    adopt_declared(call)?;
    for index in 0..call.args.len() {
        if let Some(object) = call.object(index).filter(|object| of(call, *object) == Some(call.this)) {
            leave(call, object)?;
        }
    }
    ok(())
}

fn clear_model(call: &mut Call) -> Result<Value> {
    clear(call, if call.flag(0, true) { Leavers::Deleted } else { Leavers::Kept }).and(ok(()))
}

fn get_count(call: &mut Call) -> Result<Value> {
    adopt_declared(call)?;
    count(call.own(|all: &Contents| all.0.len()))
}

fn get_object(call: &mut Call) -> Result<Value> {
    adopt_declared(call)?;
    match call.own(|all: &Contents| all.0.get(call.index(0)?).copied()) {
        Some(object) => ok(object),
        None => call.fail(&format!("the scene has no object at index {}", call.arg(0).as_i32())),
    }
}

fn list(call: &mut Call) -> Result<Value> {
    let objects = contents(call)?;
    id_list(call, objects.iter().copied())
}
