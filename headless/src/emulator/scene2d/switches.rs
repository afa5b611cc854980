//! The methods that only set a field on which the model depends. The stand-ins of their getters read the same field.

use tscript::{Result, Value};

use crate::emulator::call::ok;
use crate::emulator::{Call, Models};

pub(super) const MODELS: Models = &[
    ("SceneObject::setActive", |c| switch(c, "Active")),
    ("SceneObject::setBodyType", |c| set(c, "BodyType", c.arg(0))),
    ("SceneObject::setCollisionCallback", |c| switch(c, "CollisionCallback")),
    ("SceneObject::setCollisionSuppress", |c| switch(c, "CollisionSuppress")),
    ("SceneObject::setEnabled", |c| switch(c, "Enabled")),
    ("SceneObject::setPickingAllowed", |c| switch(c, "PickingAllowed")),
    ("SceneObject::setSceneGroup", |c| set_bit_number(c, "SceneGroup")),
    ("SceneObject::setSceneLayer", |c| set_bit_number(c, "SceneLayer")),
    ("SceneObject::setUpdateCallback", |c| switch(c, "UpdateCallback")),
    ("SceneObject::setUseInputEvents", |c| switch(c, "UseInputEvents")),
    ("SceneObject::setVisible", |c| switch(c, "Visible")),
    ("SceneWindow::setUseObjectInputEvents", |c| switch(c, "UseObjectInputEvents")),
    ("SceneWindow::setUseWindowInputEvents", |c| switch(c, "UseWindowInputEvents")),
    ("Trigger::setEnterCallback", |c| switch(c, "EnterCallback")),
    ("t2dSceneObject::disableUpdateCallback", |c| set(c, "UpdateCallback", false)),
    ("t2dSceneObject::enableUpdateCallback", |c| set(c, "UpdateCallback", true)),
    ("t2dSceneObject::setCollisionActiveReceive", |c| switch(c, "CollisionActiveReceive")),
    ("t2dSceneObject::setCollisionActiveSend", |c| switch(c, "CollisionActiveSend")),
    ("t2dSceneObject::setGraphGroup", |c| set_bit_number(c, "GraphGroup")),
    ("t2dSceneObject::setImmovable", |c| switch(c, "Immovable")),
    ("t2dSceneObject::setLayer", |c| set_bit_number(c, "Layer")),
    ("t2dSceneObject::setUseMouseEvents", |c| switch(c, "useMouseEvents")),
    ("t2dSceneObject::setFlip", |c| {
        set(c, "FlipX", c.flag(0, false))?;
        set(c, "FlipY", c.flag(1, false))
    }),
    ("t2dSceneWindow::setUseObjectMouseEvents", |c| switch(c, "useObjectMouseEvents")),
    ("t2dSceneWindow::setUseWindowMouseEvents", |c| switch(c, "useWindowMouseEvents")),
    ("t2dTrigger::setEnterCallback", |c| switch(c, "EnterCallback")),
];

fn set(call: &mut Call, field: &str, value: impl Into<Value>) -> Result<Value> {
    call.vm.set_field(call.this, field, value).and(ok(()))
}

/// Sets a flag, which is turned on if there is no argument.
fn switch(call: &mut Call, field: &str) -> Result<Value> {
    set(call, field, call.flag(0, true))
}

/// Sets a group or a layer, each of which is a bit of a mask.
fn set_bit_number(call: &mut Call, field: &str) -> Result<Value> {
    match call.arg(0).as_i32() {
        number @ 0..32 => set(call, field, number),
        number => call.fail(&format!("a group or a layer must be from 0 to 31, and not {number}")).and(ok(())),
    }
}
