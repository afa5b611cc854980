//! Handlers for the fields that native classes declare. A handler changes to these functions when it meets such a
//! field, and changes back when it meets an object whose field of that name is dynamic.

use std::rc::Rc;

use tscript_sim::Value;

use super::{Handler, Machine, Next, change_to, places, restart, slow_path, within_limits};
use crate::Result;
use crate::bytecode::{Convert, Op, Owner};
use crate::runtime::{Field, Storage, Subject, World};
use crate::vm::places::subject;
use crate::vm::reader::Reader;

/// The fallback of [`places`], which cover only variables and dynamic fields.
#[cold]
#[inline(never)]
pub(super) fn first_access(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let Some(this) = sequence.first() else { return restart(sequence) };
    match (&*this.op, find(this, slots, machine.world)) {
        (Op::Get { .. }, Some(_)) => change_to(get, sequence, slots, machine),
        (Op::Set { convert: Convert::Text, .. }, Some(_)) => change_to(set, sequence, slots, machine),
        _ => slow_path(sequence, slots, machine),
    }
}

/// Returns the object and the field of a place with no index, if that field is built-in and holds a value.
#[inline(always)]
fn find(this: &Handler, slots: &[Value], world: &World) -> Option<(Subject, Rc<Field>)> {
    let place = this.op.place().filter(|place| place.indices.is_empty())?;
    let (Owner::Object(_) | Owner::Named(_)) = place.owner else { return None };
    let subject = subject(&place.owner, slots, within_limits(world)?)?;
    Some((
        subject,
        world.builtin_field(subject, &this.name).filter(|field| !matches!(field.storage, Storage::Keyed(_)))?,
    ))
}

fn get(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    access(sequence, slots, machine, |this, subject, field, slots, world| {
        let value = world.read_builtin_or_warn(subject, field, 0)?;
        Reader::new(this.local_count, &world.rules.numbers).store(&value, this.convert, this.dst, slots);
        Ok(())
    })
}

fn set(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    access(sequence, slots, machine, |this, subject, field, slots, world| {
        world.write_builtin(subject, field, 0, &Convert::Text.apply(this.value(this.dst, slots), &world.rules.numbers))
    })
}

#[inline(always)]
fn access(
    sequence: &[Handler],
    slots: &mut [Value],
    machine: &mut Machine,
    action: impl FnOnce(&Handler, Subject, &Field, &mut [Value], &mut World) -> Result<()>,
) -> Next {
    let [this, next, ..] = sequence else { return restart(sequence) };
    let Some((subject, field)) = find(this, slots, machine.world) else {
        places::restore(this);
        return places::any_access(sequence, slots, machine);
    };
    // The access may warn, and the warning needs the location of this instruction.
    if machine.world.lacks_frame() {
        return Next::baseline(this.pc);
    }
    machine.world.calls.save_pc(this.pc as usize + 1);
    if let Err(error) = action(this, subject, &field, slots, machine.world) {
        machine.world.fail(error);
    }
    drop(field);
    if machine.world.budget.needs_dispatcher() {
        return Next::dispatcher(this.pc + 1);
    }
    next.run.get()(&sequence[1..], slots, machine)
}
