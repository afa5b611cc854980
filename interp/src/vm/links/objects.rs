//! Links for the declaration of an object that has no name and copies no other.

use std::rc::Rc;

use tscript_grammar::ast::ObjectKeyword;
use tscript_sim::{Index, Value};

use super::Link;
use super::window::Reg;
use crate::bytecode::{Declaration, Op, Operand, Place, Shape};
use crate::world::{Declared, Storage, World};

/// What a new field is charged.
const FIELD_BYTES: usize = 48;

pub(super) fn link(op: &Op, world: &World) -> Option<Link> {
    match op {
        Op::Declare { declaration, .. } => begin(declaration, world),
        Op::Set { src, place, .. } => set_field(place, src.clone(), world),
        &Op::Register { dst, parent: None } => {
            let dst = Reg::of(dst);
            Some(Link::doing(move |slots, world| {
                slots[dst] = Value::from_int(world.arrive_unheard()?.get() as i32);
                Some(())
            }))
        }
        _ => None,
    }
}

fn begin(declaration: &Rc<Declaration>, world: &World) -> Option<Link> {
    let Declaration {
        keyword: ObjectKeyword::New,
        name: Operand::Constant(name),
        source: None,
        has_arguments: false,
        ..
    } = &**declaration
    else {
        return None;
    };
    let (class, declaration) = (world.classes.named(declaration.class_name.as_ref()?)?, declaration.clone());
    // The host's code, which makes its data, may panic.
    let is_simple =
        name.is_empty() && declaration.field_types.is_empty() && world.classes[class].data_makers.is_empty();
    is_simple.then(|| {
        Link::doing(move |_, world| {
            let origin = declaration.origin.get().filter(|_| !world.must_measure())?;
            let mut object = world.instantiate(class);
            object.origin = origin;
            world.declared.push(Declared::New { object, name: None, group: None, keyword: ObjectKeyword::New });
            Some(())
        })
    })
}

fn set_field(place: &Place, src: Operand, world: &World) -> Option<Link> {
    let (Shape::Fixed(Index::None), []) = (place.shape, &*place.indices) else { return None };
    let (name, rules) = (place.name.clone(), &world.rules.numbers);
    if !name.names_a_builtin_field() {
        return Some(Link::doing(move |slots, world| {
            let value = src.get(slots);
            let Some(Declared::New { object, .. }) = world.declared.last_mut() else { return None };
            if value.is_empty() || name.names_a_builtin_field() {
                return None;
            }
            object.fields.put(&name, Index::None, name.hint(), value.printed(rules));
            world.charge(FIELD_BYTES);
            Some(())
        }));
    }
    let Operand::Constant(constant) = &src else { return None };
    let script_class = world.names.get(constant.spelled().filter(|text| !text.is_empty())?)?.clone();
    Some(Link::doing(move |_, world| {
        let Some(Declared::New { object, .. }) = world.declared.last_mut() else { return None };
        let is_class = matches!(world.classes.field(object.class, &name)?.storage, Storage::Class);
        is_class.then(|| object.script_class = Some(script_class.clone()))
    }))
}
