//! Handlers for the declaration of an object that has no name and copies no other.

use std::cell::OnceCell;

use tscript_grammar::ast::ObjectKeyword;
use tscript_sim::{Index, Value};

use super::window::Reg;
use super::{Handler, within_limits};
use crate::bytecode::{Declaration, Op, Operand, Place, Shape};
use crate::runtime::{PendingObject, Storage, World};

/// The memory that is charged for a new field.
const FIELD_BYTES: usize = 48;

pub(super) fn handler(op: &Op, pc: usize, world: &World) -> Option<Handler> {
    match op {
        Op::Declare { declaration, .. } => begin(declaration, pc, world),
        Op::Set { src, place, .. } => set_field(place, src.clone(), world),
        &Op::Register { dst, parent: None } => {
            let dst = Reg::of(dst);
            Some(Handler::from_action(move |slots, world| {
                // Linking the object may warn, and the warning needs the location of this instruction.
                world.calls.save_pc(pc + 1);
                slots[dst] = Value::from_int(within_limits(world)?.register_without_callbacks()?.get() as i32);
                Some(())
            }))
        }
        _ => None,
    }
}

fn begin(declaration: &Declaration, pc: usize, world: &World) -> Option<Handler> {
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
    let class = world.definitions.classes.named(declaration.class_name.as_ref()?)?;
    // A class with native data takes the slow path, because the host's constructor may panic.
    let is_simple = name.is_empty()
        && declaration.field_types.is_empty()
        && world.definitions.classes[class].data_makers.is_empty();
    is_simple.then(|| {
        let site = OnceCell::new();
        Handler::from_action(move |_, world| {
            if world.budget.must_measure() {
                return None;
            }
            let site = site.get_or_init(|| world.calls.frames.last()?.code.site(pc));
            let mut object = world.instantiate(class);
            object.site.clone_from(site);
            world.calls.declared.push(PendingObject::New {
                object,
                name: None,
                group: None,
                keyword: ObjectKeyword::New,
            });
            Some(())
        })
    })
}

/// Builds the handler that sets a field in a declaration: either a dynamic field with no index, or `class` to a
/// constant.
fn set_field(place: &Place, src: Operand, world: &World) -> Option<Handler> {
    let (Shape::Fixed(Index::None), []) = (place.shape, &*place.indices) else { return None };
    let (name, rules) = (place.name.clone(), &world.rules.numbers);
    if !name.names_a_builtin_field() {
        return Some(Handler::from_action(move |slots, world| {
            let value = src.get(slots);
            let Some(PendingObject::New { object, .. }) = world.calls.declared.last_mut() else { return None };
            if value.is_empty() || name.names_a_builtin_field() {
                return None;
            }
            object.fields.put(&name, Index::None, name.hint(), value.to_lazy_text(rules));
            world.meter().charge_memory(FIELD_BYTES);
            Some(())
        }));
    }
    let Operand::Constant(constant) = &src else { return None };
    let script_class = world
        .heap
        .names
        .get(constant.existing_text().filter(|text| !text.is_empty())?)
        .filter(|name| !name.is_provisional())?
        .clone();
    Some(Handler::from_action(move |_, world| {
        let Some(PendingObject::New { object, .. }) = world.calls.declared.last_mut() else { return None };
        let is_class = matches!(world.definitions.classes.field(object.class, &name)?.storage, Storage::Class);
        is_class.then(|| object.script_class = Some(script_class.clone()))
    }))
}
