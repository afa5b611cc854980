//! Handlers for calls and returns: finding the callee through the caches, and leaving a result.

use tscript_sim::{FunctionId, Layer, NamespaceId, Number, ObjectId, Value};

use super::natives::call_native;
use super::operands::{copy, copy_within, move_within, put_at, unlikely};
use super::scripts::call_script;
use super::{Handler, Machine, Next, Run, handler, pc_of, restart, slow_path, specialise, step, within_limits};
use crate::bytecode::{CallSite, Callee, Convert, Op, Operand, Slot};
use crate::runtime::{Function, ParentStart, World, numeric_id};
use crate::vm::calls::receiver_by_name;

/// A callee, and the receiver if it is called as a method.
pub(super) type Found = (FunctionId, Option<ObjectId>);

pub(super) fn select(site: &CallSite, world: &World) -> Run {
    let likely = likely_callee(site, world);
    if let (Callee::Function, Some(Function::Host(_))) = (&site.callee, likely) {
        return call_host_function;
    }
    specialise!(IS_NATIVE = matches!(likely, Some(Function::Builtin(_) | Function::Host(_))) => match site.callee {
        Callee::Function => handler!(call(IS_NATIVE, |this, _, world| Some((cached_function(this, world)?, None)))),
        Callee::Namespace(_) => handler!(call(false, |this, _, world| cached_in(this.owner.namespace()?, this, world))),
        Callee::Parent => handler!(call(false, |this, _, world| cached_in(own_layer(world)?.namespace, this, world))),
        Callee::Method(None) => handler!(call(IS_NATIVE, |this, slots, world| {
            cached_method(numeric_id(slots.get(this.left.index())?)?, this, world)
        })),
        Callee::Method(Some(_)) => handler!(call(IS_NATIVE, |this, slots, world| {
            let id = this.owner.object().filter(|&id| id != ObjectId::ROOT)?;
            let found = cached_method(id.get(), this, world)?;
            if world.rules.language.this_is_id {
                put_at(slots, this.left, || Number::digits(id.get() as i32).into())?;
            }
            Some(found)
        })),
    })
}

/// Returns the function that a site would call now, or for a method the one that it would call on a SimSet.
pub(super) fn likely_callee<'w>(site: &CallSite, world: &'w World) -> Option<&'w Function> {
    let start = match site.callee {
        Callee::Function => NamespaceId::GLOBAL,
        Callee::Method(_) => world.definitions.classes[world.class_named(b"SimSet")?].namespace,
        Callee::Namespace(_) | Callee::Parent => return None,
    };
    let namespaces = &world.definitions.namespaces;
    Some(&namespaces.definition(namespaces.find(start, &site.name)?).function)
}

/// Calls the function that `find` gets from a cache. The likely kind of function is tried first.
#[inline(always)]
fn call(
    sequence: &[Handler],
    slots: &mut [Value],
    machine: &mut Machine,
    is_native_likely: bool,
    find: impl FnOnce(&Handler, &mut [Value], &World) -> Option<Found>,
) -> Next {
    let [this, ..] = sequence else { return restart(sequence) };
    let Some(found) = find(this, slots, machine.world) else { return any_call(sequence, slots, machine) };
    machine.world.calls.callee = found;
    if is_native_likely { call_native(sequence, slots, machine) } else { call_script(sequence, slots, machine) }
}

/// Calls a function that is likely to be the host's, for which threaded code exits.
fn call_host_function(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let [this, ..] = sequence else { return restart(sequence) };
    let Some(function) = cached_function(this, machine.world) else { return any_call(sequence, slots, machine) };
    machine.world.calls.callee = (function, None);
    match machine.world.definitions.namespaces.definition(function).function {
        Function::Host(_) => Next::host(this.pc),
        _ => call_script(sequence, slots, machine),
    }
}

#[inline(always)]
pub(super) fn cached_function(this: &Handler, world: &World) -> Option<FunctionId> {
    world.definitions.namespaces.is_current_global(this.version.get()).then(|| this.function.get())
}

#[inline(always)]
fn cached_in(namespace: NamespaceId, this: &Handler, world: &World) -> Option<Found> {
    world.definitions.namespaces.is_current(namespace, this.version.get()).then(|| (this.function.get(), None))
}

/// Finds a method in the inline cache, or else in the global method cache. A site that meets several classes leaves its
/// inline cache as it is, since refilling it would cost more than it saves.
#[inline(always)]
pub(super) fn cached_method(id: u32, this: &Handler, world: &World) -> Option<Found> {
    let (object, namespaces) = (world.heap.objects.probe(id)?, &world.definitions.namespaces);
    let inline = cached_function(this, world)?;
    if namespaces.is_current(object.namespace, this.version.get()) {
        return Some((inline, Some(object.id())));
    }
    unlikely();
    Some((namespaces.probe(object.namespace, &this.name)??, Some(object.id())))
}

/// Returns the layer of the running function, unless its `Parent::` calls start somewhere else.
#[inline(always)]
fn own_layer(world: &World) -> Option<Layer> {
    world.calls.frames.last().filter(|frame| frame.parent_start != ParentStart::Top)?.code.layer.get()
}

/// Finds the callee with a full lookup. If there is no function to call, the baseline interpreter reports that.
#[inline(never)]
pub(super) fn any_call(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let Some(found) = sequence.first().and_then(|this| look_up(this, slots, machine.world)) else {
        return Next::baseline(pc_of(sequence));
    };
    machine.world.calls.callee = found;
    call_script(sequence, slots, machine)
}

#[inline(always)]
pub(super) fn look_up(this: &Handler, slots: &mut [Value], world: &World) -> Option<Found> {
    let world = within_limits(world)?;
    let (Op::Call { site }, namespaces) = (&*this.op, &world.definitions.namespaces) else { return None };
    let (start, receiver) = match &site.callee {
        Callee::Function => (NamespaceId::GLOBAL, None),
        Callee::Namespace(name) => (name.namespace()?, None),
        Callee::Parent => (own_layer(world)?.namespace, None),
        Callee::Method(_) => {
            let id = receiver_by_name(site, slots, world)?;
            (world.heap.objects.get(id)?.namespace, Some(id))
        }
    };
    let function = match site.callee {
        Callee::Parent => namespaces.find_below(own_layer(world)?, &site.name)?,
        _ => namespaces.find(start, &site.name)?,
    };
    this.version.set(namespaces.version(start));
    this.function.set(function);
    Some((function, receiver))
}

/// Unsets the groups of locals that the next instructions use.
pub(super) fn prepare(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, slow_path, |this, slots, world| {
        let Op::Prepare { groups } = *this.op else { return None };
        world.calls.frames.last_mut().map(|frame| frame.prepare(groups, slots))
    })
}

/// Selects the function for a `return`, which leaves the result in slot 0.
pub(super) fn select_return(convert: Convert, src: &Operand) -> Run {
    match *src {
        Operand::Slot(Slot(0)) if convert == Convert::Keep => handler!(leave(|_, _, _| Some(()))),
        Operand::Slot(_) => specialise!(
            CONVERT: Convert = convert, [Keep, Narrow, Text] =>
            handler!(leave(|this, slots, world| {
                copy_within(slots, 0, this.left.index(), CONVERT, &world.rules.numbers)
            })),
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
    machine: &mut Machine,
    store: impl FnOnce(&Handler, &mut [Value], &World) -> Option<()>,
) -> Next {
    if sequence.first().and_then(|this| store(this, slots, machine.world)).is_none() {
        return any_return(sequence, slots, machine);
    }
    machine.world.budget.fuel -= pc_of(sequence) as isize + 1;
    Next::RETURN
}

#[inline(never)]
fn any_return(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    match sequence.first() {
        Some(this) if this.left.index() < slots.len() => {
            move_within(slots, 0, this.left.index(), this.convert, &machine.world.rules.numbers)
        }
        Some(this) => slots[0] = this.constant.clone(),
        None => {}
    }
    machine.world.budget.fuel -= pc_of(sequence) as isize + 1;
    Next::RETURN
}
