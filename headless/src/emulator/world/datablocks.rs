//! What ties an object to its datablock: the need for one, the callbacks that it gets, and changing it.

use tscript::{DiagnosticKind, FieldInfo, Object, Result, Value};

use super::boxes::Bounds;
use super::kinds::{self, Kind};
use super::{bodies, damage, process, shape_files};
use crate::emulator::call::{QUOTED_CHARS, id_or, ok};
use crate::emulator::fields::NO_DATABLOCK;
use crate::emulator::geometry::Vector;
use crate::emulator::part::FieldReactions;
use crate::emulator::{Call, Models};
use crate::paid::spend;
use crate::record_budget::shortened;

pub(super) const MODELS: Models = &[
    ("GameBase::getDataBlock", |c| id_or(of(c, c.this), 0)),
    ("GameBase::setDataBlock", |c| ok(replace(c, &c.arg(0))?)),
    ("ShapeBase::getModelFile", |c| ok(field(c, c.this, "shapeFile"))),
];

pub(super) const FIELD_REACTIONS: FieldReactions =
    &[("GameBase", "dataBlock", |c| replace(c, &c.vm.field(c.this, "dataBlock")).map(drop))];

#[derive(Clone, Copy, Default)]
pub(super) struct Datablock(Option<Object>);

pub(super) fn of(call: &Call, object: Object) -> Option<Object> {
    call.get::<Datablock>(object).0.filter(|datablock| call.vm.exists(*datablock))
}

/// Reads a field of an object's datablock, as it is now.
pub(super) fn field(call: &Call, object: Object, name: &str) -> Value {
    of(call, object).map(|datablock| call.vm.field(datablock, name)).into()
}

/// Calls a method of the datablock of `this`, with the object before the other arguments.
pub(super) fn notify(call: &mut Call, callback: &str, args: &[Value]) -> Result<()> {
    match of(call, call.this) {
        Some(datablock) => call.callback(datablock, callback, &[&[call.this.into()], args].concat()).map(drop),
        None => Ok(()),
    }
}

/// Links a new object to its datablock. Returns false, with a warning, if the engine would not make the object.
pub(super) fn admit(call: &mut Call, kind: Kind) -> Result<bool> {
    if !call.vm.is_a(call.this, "GameBase") {
        return Ok(true);
    }
    let named = call.vm.field(call.this, "dataBlock");
    let cause = match fitting(call, kind, &named)? {
        Ok(datablock) => return link(call, datablock).and(Ok(true)),
        Err(cause) => cause,
    };
    if named == NO_DATABLOCK {
        mirror(call)?;
    }
    let is_optional = kind == Kind::Trigger && !call.emulator.rules.game.play.triggers_need_datablocks;
    // Only the engine that has a class knows what the class needs.
    if is_optional || kinds::datablock_class(call, call.this).is_none() || !is_stock(call, call.this) {
        return Ok(true);
    }
    // A declaration that does not mention a datablock is a placeholder, such as a host's test of its own natives.
    let is_kept = named.is_empty() || call.emulator.is_placed_for_export(call.vm, call.this);
    let class = call.emulator.class_of(call.vm, call.this);
    let outcome =
        if is_kept { format!("the engine would not make this {class}") } else { format!("the {class} is not made") };
    call.vm.warn(DiagnosticKind::Object, "", &format!("{outcome}, because {cause}"));
    Ok(is_kept)
}

/// Returns the datablock that `named` refers to, or why `this` cannot have it.
fn fitting(call: &Call, kind: Kind, named: &Value) -> Result<Result<Object, String>> {
    let text = call.string(named)?;
    let quoted = shortened(&text, QUOTED_CHARS);
    let Some(datablock) = call.find(&text, "SimDataBlock") else {
        return Ok(Err(if text.is_empty() || *named == NO_DATABLOCK {
            "it has no datablock".into()
        } else {
            format!("there is no datablock `{quoted}`")
        }));
    };
    let class =
        kinds::datablock_class(call, call.this).filter(|_| is_stock(call, call.this) && is_stock(call, datablock));
    if let Some(class) = class.filter(|class| !call.vm.is_a(datablock, class)) {
        return Ok(Err(format!("its datablock `{quoted}` is no {class}")));
    }
    let needs_shape = kind.is_player() && call.emulator.rules.game.play.players_need_shapes;
    if needs_shape && shape_name(call, datablock).is_empty() && !call.get::<Placeholder>(datablock).0 {
        return Ok(Err(format!("its datablock `{quoted}` has no shapeFile")));
    }
    Ok(Ok(datablock))
}

/// Whether a datablock was declared with no field at all. A test declares such a one to stand for any body.
#[derive(Clone, Copy, Default)]
pub(super) struct Placeholder(bool);

/// Notes whether the new datablock `this` is a placeholder.
pub(super) fn note_placeholder(call: &mut Call) -> Result<()> {
    if !shape_name(call, call.this).is_empty() {
        return Ok(());
    }
    let (stock, class) = (&call.emulator.stock, call.vm.class_name(call.this).unwrap_or_default());
    let fields = call.vm.fields(call.this);
    spend(call.meter(), 4 * fields.len(), 0)?;
    let is_unset = |field: &FieldInfo| match stock.field(&class, field.name()) {
        _ if stock.field("SimObject", field.name()).is_some() => true,
        Some(known) => *field.value() == &*known.default || known.default.is_empty() && *field.value() == "0",
        None => false,
    };
    let is_placeholder = fields.iter().all(|field| field.value().is_empty() || is_unset(field));
    call.change_own(|own: &mut Placeholder| own.0 = is_placeholder)
}

fn is_stock(call: &Call, object: Object) -> bool {
    call.emulator.stock.is_in_table(&call.vm.class_name(object).unwrap_or_default())
}

fn shape_name(call: &Call, owner: Object) -> Value {
    let names = ["shapeFile", "shapeName", "shapeAsset"].map(|name| call.vm.field(owner, name));
    names.into_iter().find(|name| !name.is_empty()).into()
}

/// Returns the box of the shape that a datablock or a `TSStatic` names, if it names one.
pub(super) fn shape_bounds(call: &Call, owner: Object) -> Result<Option<Bounds>> {
    let name = shape_name(call, owner);
    (!name.is_empty()).then(|| shape_files::bounds(call, &name)).transpose()
}

fn link(call: &mut Call, datablock: Object) -> Result<()> {
    call.change_own(|own: &mut Datablock| own.0 = Some(datablock))?;
    mirror(call)
}

/// Makes the field `dataBlock` name the datablock that the object has.
fn mirror(call: &mut Call) -> Result<()> {
    let name = of(call, call.this).map(|datablock| call.vm.name(datablock).map_or(datablock.into(), Value::from));
    call.store(call.this, "dataBlock", name)
}

fn replace(call: &mut Call, named: &Value) -> Result<bool> {
    match fitting(call, bodies::own(call).kind, named)? {
        Ok(datablock) if Some(datablock) == of(call, call.this) => mirror(call).and(Ok(true)),
        Ok(datablock) => {
            link(call, datablock)?;
            apply(call).and(Ok(true))
        }
        Err(cause) => {
            mirror(call)?;
            call.fail(&format!("the object keeps its datablock, because {cause}")).and(Ok(false))
        }
    }
}

/// Resets `this` to what its new datablock says, and tells the datablock.
pub(super) fn apply(call: &mut Call) -> Result<()> {
    let (object, body) = (call.this, bodies::own(call));
    let Some(datablock) = of(call, object) else { return Ok(()) };
    if body.kind.is_shape() {
        let bounds = match body.kind {
            Kind::Player | Kind::Bot => {
                let size = Vector::of(&call.vm.field(datablock, "boundingBox"));
                Some(Bounds { min: size * Vector([-0.5, -0.5, 0.0]), max: size * Vector([0.5, 0.5, 1.0]) })
            }
            Kind::Camera => Some(Bounds::around(Vector::ZERO, body.scale)),
            _ => shape_bounds(call, datablock)?,
        };
        let added_types = if body.kind == Kind::StaticShape { field(call, object, "dynamicType").as_i32() } else { 0 };
        bodies::change(call, object, |body| {
            body.bounds = bounds.unwrap_or(body.bounds);
            body.mask |= added_types as u32;
        })?;
        damage::reset(call)?;
    }
    process::wake(call, object)?;
    if is_told(call, body.kind, Change::Datablock) { notify(call, "onNewDataBlock", &[]) } else { Ok(()) }
}

/// What has happened to an object.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Datablock,
    Added,
    Removed,
}

/// Returns whether the datablock of `this` gets the callback for a change.
pub(super) fn is_told(call: &Call, kind: Kind, change: Change) -> bool {
    let tells_helpers = call.emulator.rules.game.play.helpers_notify_datablocks;
    match kind {
        Kind::MissionMarker => change == Change::Datablock,
        Kind::Trigger => change == Change::Datablock || change == Change::Added && tells_helpers,
        Kind::Camera => tells_helpers,
        Kind::Marble | Kind::Projectile => false,
        _ => kind.is_shape() || call.vm.is_a(call.this, "CollisionTrigger") || !is_stock(call, call.this),
    }
}
