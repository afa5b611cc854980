//! Torque Game Builder's `config` datablocks, whose fields are copied to the objects that name them.

use tscript::{Result, Value};

use super::Flavor;
use crate::emulator::call::ok;
use crate::emulator::{Call, Models};
use crate::paid::{Paid, spend};

pub(super) const MODELS: Models = &[
    ("t2dSceneObject::setConfigDatablock", |c| c.vm.set_field(c.this, "config", c.arg(0)).and(ok(()))),
    ("t2dSceneObject::getConfigDatablock", |c| ok(c.vm.field(c.this, "config"))),
];

/// The name and the value of a field.
type Field = (Paid<String>, Value);

/// Copies the fields of the datablock that `this` names.
pub(super) fn load(call: &mut Call) -> Result<()> {
    for (name, value) in fields(call)?.iter() {
        if call.vm.exists(call.this) {
            call.vm.set_field(call.this, name, value)?;
        }
    }
    Ok(())
}

/// Copies the datablock's fields to a new object, except those to which its declaration has given other values.
pub(super) fn load_declared(call: &mut Call) -> Result<()> {
    if Flavor::own(call) != Flavor::Builder {
        return Ok(());
    }
    let class = call.emulator.class_of(call.vm, call.this);
    for (name, value) in fields(call)?.iter() {
        let default = call.emulator.api.field(&class, name).map_or("", |field| &field.default);
        if call.vm.field(call.this, name) == default {
            call.store(call.this, name, value)?;
        }
    }
    Ok(())
}

fn fields(call: &mut Call) -> Result<Paid<Vec<Field>>> {
    let (name, mut fields) = (call.field(call.this, "config")?, Paid::<Vec<_>>::default());
    let Some(datablock) = call.vm.find(&name) else {
        if !name.is_empty() {
            call.fail(&format!("there is no config datablock `{name}`"))?;
        }
        return Ok(fields);
    };
    // The datablock's class has no built-in `class` or `superClass`, so those are among its dynamic fields.
    for field in call.vm.dynamic_fields(datablock) {
        spend(call.meter(), 4, 0)?;
        if !field.name().eq_ignore_ascii_case("config") {
            fields.push(call.meter(), (call.hold(field.name().to_owned())?, field.value().clone()))?;
        }
    }
    Ok(fields)
}
