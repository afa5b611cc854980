//! Handlers for the declaration of an object with `new` that copies no other.

use tscript_grammar::ast::ObjectKeyword;
use tscript_sim::{ClassId, Index, Name, Value};

use super::{Handler, Machine, Next, Run, handler, slow_path, step, within_limits};
use crate::bytecode::{Declaration, Op, Operand, Place, Shape};
use crate::runtime::{Env, PendingObject, Storage, World};

/// The memory that is charged for a new field.
const FIELD_BYTES: usize = 48;

pub(super) fn select(this: &mut Handler, op: &Op, world: &World) -> Option<Run> {
    match op {
        Op::Declare { declaration, .. } => select_begin(this, declaration, world),
        Op::Set { src, place, .. } => select_set(this, place, src, world),
        Op::Register { parent: None, .. } => Some(register),
        _ => None,
    }
}

fn select_begin(this: &mut Handler, declaration: &Declaration, world: &World) -> Option<Run> {
    let Declaration {
        keyword: ObjectKeyword::New, source: None, has_arguments: false, name_is_internal: false, ..
    } = declaration
    else {
        return None;
    };
    this.left = this.operand(&declaration.name, &world.rules.numbers);
    this.int = world.definitions.classes.named(declaration.class_name.as_ref()?)?.0.into();
    declaration.field_types.is_empty().then_some(begin)
}

fn begin(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, slow_path, |this, slots, world| {
        let (class, world) = (ClassId(this.int as u16), within_limits(world)?);
        // The host's constructors of native data may panic.
        if !world.definitions.classes[class].data_makers.is_empty() {
            return None;
        }
        let name = match this.value(this.left, slots) {
            name if name.is_empty() => None,
            name => Some(unused_name(name, world)?),
        };
        let mut object = world.instantiate(class);
        object.site = world.calls.frames.last()?.code.site(this.pc as usize);
        world.calls.declared.push(PendingObject::New { object, name, group: None, keyword: ObjectKeyword::New });
        Some(())
    })
}

/// Interns the name of a new object. Returns `None` if an object or a class has that name.
#[inline(never)]
fn unused_name(name: &Value, world: &mut World) -> Option<Name> {
    let name = world.object_name(&world.text(name)).ok()??;
    (name.object().is_none() && world.definitions.classes.named(&name).is_none()).then_some(name)
}

fn register(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let (Some(this), Some(world)) = (sequence.first(), within_limits(&mut *machine.world)) else {
        return slow_path(sequence, slots, machine);
    };
    // Linking the object may warn, and the warning needs the location of this instruction.
    world.calls.save_pc(this.pc as usize + 1);
    let id =
        world.close_declaration(None).and_then(|registration| match world.complete_without_callbacks(&registration) {
            true => Ok(Value::from_int(registration.id().get() as i32)),
            false => Env::new(world, slots, &machine.lower_stack, None).finish_with(registration),
        });
    match id {
        Ok(id) => slots[this.dst] = id,
        Err(error) => world.fail(error),
    }
    if world.budget.needs_dispatcher() { Next::dispatcher(this.pc + 1) } else { Next::go_to(this.pc + 1) }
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
fn set_dynamic_field(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, slow_path, |this, slots, world| {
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
