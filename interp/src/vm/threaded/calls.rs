//! Handlers for calls and returns. A call's handler only finds the callee, and the trampoline then calls it.

use tscript_sim::{FunctionId, Layer, NamespaceId, ObjectId, Value};

use super::operands::{copy, copy_within, move_within};
use super::{Handler, Next, Run, handler, pc_of, specialise, within_limits};
use crate::bytecode::{CallSite, Callee, Convert, Op, Operand, Slot};
use crate::runtime::{ParentStart, World, id_value, numeric_id};
use crate::vm::calls::receiver_by_name;

/// A callee, and the receiver if it is called as a method.
pub(super) type Found = (FunctionId, Option<ObjectId>);

pub(super) fn select(site: &CallSite) -> Run {
    match site.callee {
        Callee::Function => handler!(call(|this, _, world| Some((cached_function(this, world)?, None)))),
        Callee::Namespace(_) => handler!(call(|this, _, world| cached_in(this.owner.namespace()?, this, world))),
        Callee::Parent => handler!(call(|this, _, world| cached_in(own_layer(world)?.namespace, this, world))),
        Callee::Method(None) => {
            handler!(call(|this, slots, world| cached_method(numeric_id(slots.get(this.left.index())?)?, this, world)))
        }
        Callee::Method(Some(_)) => handler!(call(|this, slots, world| {
            let id = this.owner.object()?;
            let found = cached_method(id.get(), this, world)?;
            if world.rules.language.this_is_id {
                *slots.get_mut(this.left.index())? = id_value(id);
            }
            Some(found)
        })),
    }
}

/// Has the trampoline call the function that `find` gets from a cache.
#[inline(always)]
fn call(
    sequence: &[Handler],
    slots: &mut [Value],
    world: &mut World,
    find: impl FnOnce(&Handler, &mut [Value], &World) -> Option<Found>,
) -> Next {
    let Some((this, found)) = sequence.first().and_then(|this| Some((this, find(this, slots, world)?))) else {
        return any_call(sequence, slots, world);
    };
    world.calls.host_callee = found;
    Next::call(this.pc)
}

#[inline(always)]
pub(super) fn cached_function(this: &Handler, world: &World) -> Option<FunctionId> {
    world.definitions.namespaces.is_current_global(this.version.get()).then(|| this.function.get())
}

#[inline(always)]
fn cached_in(namespace: NamespaceId, this: &Handler, world: &World) -> Option<Found> {
    (world.definitions.namespaces.version(namespace) == this.version.get()).then(|| (this.function.get(), None))
}

/// Finds a method in the global method cache. An inline cache would be little faster, and many sites meet several classes.
#[inline(always)]
pub(super) fn cached_method(id: u32, this: &Handler, world: &World) -> Option<Found> {
    let object = world.heap.objects.probe(id)?;
    Some((world.definitions.namespaces.probe(object.namespace, &this.name)??, Some(object.id())))
}

/// Returns the layer of the running function, unless its `Parent::` calls start somewhere else.
#[inline(always)]
fn own_layer(world: &World) -> Option<Layer> {
    world.calls.frames.last().filter(|frame| frame.parent_start != ParentStart::Top)?.code.layer.get()
}

/// Finds the callee with a full lookup. If there is no function to call, the baseline interpreter reports that.
#[inline(never)]
pub(super) fn any_call(sequence: &[Handler], slots: &mut [Value], world: &mut World) -> Next {
    match sequence.first().and_then(|this| look_up(this, slots, within_limits(&*world)?)) {
        Some(found) => {
            world.calls.host_callee = found;
            Next::call(pc_of(sequence))
        }
        None => Next::baseline(pc_of(sequence)),
    }
}

#[inline(always)]
fn look_up(this: &Handler, slots: &mut [Value], world: &World) -> Option<Found> {
    let (Op::Call { site }, namespaces) = (&*this.op, &world.definitions.namespaces) else { return None };
    let (start, function) = match &site.callee {
        Callee::Function => (NamespaceId::GLOBAL, namespaces.find(NamespaceId::GLOBAL, &site.name)?),
        Callee::Namespace(name) => (name.namespace()?, namespaces.find(name.namespace()?, &site.name)?),
        Callee::Parent => (own_layer(world)?.namespace, namespaces.find_below(own_layer(world)?, &site.name)?),
        Callee::Method(_) => {
            let id = receiver_by_name(site, slots, world)?;
            return Some((namespaces.find(world.heap.objects.get(id)?.namespace, &site.name)?, Some(id)));
        }
    };
    this.version.set(namespaces.version(start));
    this.function.set(function);
    Some((function, None))
}

/// Selects the function for a `return`, which leaves the result in slot 0.
pub(super) fn select_return(convert: Convert, src: &Operand) -> Run {
    match *src {
        Operand::Slot(Slot(0)) if convert == Convert::Keep => handler!(leave(|_, _, _| Some(()))),
        Operand::Slot(_) => specialise!(
            CONVERT: Convert = convert, [Keep, Narrow, Text] =>
            handler!(leave(|this, slots, world| copy_within(slots, 0, this.left.index(), CONVERT, &world.rules.numbers))),
            else any_return
        ),
        Operand::Constant(_) => {
            handler!(leave(|this, slots, world| copy(
                slots.first_mut()?,
                &this.constant,
                Convert::Keep,
                &world.rules.numbers
            )))
        }
    }
}

#[inline(always)]
fn leave(
    sequence: &[Handler],
    slots: &mut [Value],
    world: &mut World,
    store: impl FnOnce(&Handler, &mut [Value], &World) -> Option<()>,
) -> Next {
    if sequence.first().and_then(|this| store(this, slots, world)).is_none() {
        return any_return(sequence, slots, world);
    }
    world.budget.fuel -= pc_of(sequence) as isize + 1;
    Next::RETURN
}

#[inline(never)]
fn any_return(sequence: &[Handler], slots: &mut [Value], world: &mut World) -> Next {
    match sequence.first() {
        Some(this) if this.left.index() < slots.len() => {
            move_within(slots, 0, this.left.index(), this.convert, &world.rules.numbers)
        }
        Some(this) => slots[0] = this.constant.clone(),
        None => {}
    }
    world.budget.fuel -= pc_of(sequence) as isize + 1;
    Next::RETURN
}
