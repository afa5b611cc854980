//! What clients would show of a shape, as far as scripts can read it back.

use tscript::{Result, Value};

use super::datablocks;
use crate::emulator::call::ok;
use crate::emulator::network::untagged;
use crate::emulator::{Call, Models};
use crate::paid::heap_size;

pub(super) const MODELS: Models = &[
    ("ShapeBase::setShapeName", |c| {
        let name = untagged(c, &c.arg(0))?;
        c.change_own(|looks: &mut Looks| looks.name = name).and(ok(()))
    }),
    ("ShapeBase::getShapeName", |c| ok(c.own(|looks: &Looks| looks.name.clone()))),
    ("ShapeBase::setSkinName", |c| match untagged(c, &c.arg(0))? {
        skin if has_skin_field(c) => c.store(c.this, "skin", skin).and(ok(())),
        skin => c.change_own(|looks: &mut Looks| looks.skin = skin).and(ok(())),
    }),
    ("ShapeBase::getSkinName", |c| match has_skin_field(c) {
        true => untagged(c, &c.vm.field(c.this, "skin")),
        false => ok(c.own(|looks: &Looks| looks.skin.clone())),
    }),
    ("ShapeBase::getDefaultCameraFov", |c| ok(fov_setting(c, "Default"))),
    ("ShapeBase::getCameraFov", |c| {
        ok(c.own(|looks: &Looks| looks.fov.clone()).unwrap_or(fov_setting(c, "Default").into()))
    }),
    ("ShapeBase::setCameraFov", set_fov),
    ("ShapeBase::canCloak", |_| ok(true)),
    // There are no ghosts.
    ("NetObject::isServerObject", |_| ok(true)),
    ("NetObject::isClientObject", |_| ok(false)),
];

#[derive(Default)]
struct Looks {
    name: Value,
    skin: Value,
    fov: Option<Value>,
}
heap_size!(Looks { name, skin, fov });

fn has_skin_field(call: &Call) -> bool {
    call.emulator.stock.field("ShapeBase", "skin").is_some()
}

fn fov_setting(call: &Call, which: &str) -> f32 {
    datablocks::field(call, call.this, &format!("camera{which}Fov")).as_f32()
}

fn set_fov(call: &mut Call) -> Result<Value> {
    let wanted = match call.vm.has_method(call.this, "validateCameraFov") {
        true => call.callback(call.this, "validateCameraFov", &[call.arg(0)])?,
        false => call.arg(0),
    };
    let fov = wanted.as_f32().min(fov_setting(call, "Max")).max(fov_setting(call, "Min"));
    call.change_own(|looks: &mut Looks| looks.fov = Some(fov.into())).and(ok(()))
}
