//! Handlers for the declaration of an object that has no name and copies no other.

use tscript_grammar::ast::ObjectKeyword;
use tscript_sim::{ClassId, Index, Value};

use super::{Handler, Next, Run, handler, slow_path, step, within_limits};
use crate::bytecode::{Declaration, Op, Operand, Place, Shape};
use crate::runtime::{PendingObject, Storage, World};

/// The memory that is charged for a new field.
const FIELD_BYTES: usize = 48;

pub(super) fn select(this: &mut Handler, op: &Op, world: &World) -> Option<Run> {
    match op {
        Op::Declare { declaration, .. } => begin(this, declaration, world),
        Op::Set { src, place, .. } => select_set(this, place, src, world),
        Op::Register { parent: None, .. } => Some(handler!(step(slow_path, |this, slots, world| {
            // Linking the object may warn, and the warning needs the location of this instruction.
            world.calls.save_pc(this.pc as usize + 1);
            slots[this.dst] = Value::from_int(within_limits(world)?.register_without_callbacks()?.get() as i32);
            Some(())
        }))),
        _ => None,
    }
}

fn begin(this: &mut Handler, declaration: &Declaration, world: &World) -> Option<Run> {
    let Declaration {
        keyword: ObjectKeyword::New,
        name: Operand::Constant(name),
        source: None,
        has_arguments: false,
        ..
    } = declaration
    else {
        return None;
    };
    this.int = world.definitions.classes.named(declaration.class_name.as_ref()?)?.0.into();
    (name.is_empty() && declaration.field_types.is_empty()).then_some(handler!(step(slow_path, |this, _, world| {
        let class = ClassId(this.int as u16);
        // A class with native data takes the slow path, because the host's constructor may panic.
        if world.budget.must_measure() || !world.definitions.classes[class].data_makers.is_empty() {
            return None;
        }
        let mut object = world.instantiate(class);
        object.site = world.calls.frames.last()?.code.site(this.pc as usize);
        world.calls.declared.push(PendingObject::New { object, name: None, group: None, keyword: ObjectKeyword::New });
        Some(())
    })))
}

/// Selects the function that sets a field in a declaration: either a dynamic field with no index, or `class` or
/// `superClass` to a constant.
fn select_set(this: &mut Handler, place: &Place, src: &Operand, world: &World) -> Option<Run> {
    let (Shape::Fixed(Index::None), []) = (place.shape, &*place.indices) else { return None };
    let Operand::Constant(constant) = src else { return Some(set_dynamic_field) };
    let text = constant.existing_text().filter(|text| !text.is_empty());
    let Some(class) = text.and_then(|text| world.heap.names.get(text)).filter(|name| !name.is_provisional()) else {
        return Some(set_dynamic_field);
    };
    this.owner = class.clone();
    Some(handler!(step(set_dynamic_field, |this, _, world| {
        let Some(PendingObject::New { object, .. }) = world.calls.declared.last_mut() else { return None };
        match world.definitions.classes.field(object.class, &this.name)?.storage {
            Storage::Class => object.script_class = Some(this.owner.clone()),
            Storage::SuperClass => object.extras_mut().super_class = Some(this.owner.clone()),
            _ => return None,
        }
        Some(())
    })))
}

#[inline(never)]
fn set_dynamic_field(sequence: &[Handler], slots: &mut [Value], world: &mut World) -> Next {
    step(sequence, slots, world, slow_path, |this, slots, world| {
        let value = this.value(this.dst, slots);
        let Some(PendingObject::New { object, .. }) = world.calls.declared.last_mut() else { return None };
        if value.is_empty() || !this.name.is_dynamic_in(object.class) {
            return None;
        }
        object.fields.put(&this.name, Index::None, &this.hint, this.convert.apply(value, &world.rules.numbers));
        world.meter().charge_memory(FIELD_BYTES);
        Some(())
    })
}
