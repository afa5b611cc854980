//! Shortcuts for the built-ins that call script most often, `call` and `delete`. Their bodies return a task, which
//! costs several times as much as a call. In the common case, threaded code enters the script function directly
//! instead.

use std::rc::Rc;

use tscript_sim::{FunctionId, NamespaceId, ObjectId, Stage, Value};

use super::scripts::Entry;
use super::{Handler, Machine, Next, within_limits};
use crate::runtime::{CodeBlock, Ending, Function, Intrinsic, World, id_value};

/// Tries the shortcut of a built-in. Returns `None`, with nothing changed, if its body must run.
#[inline(always)]
pub(super) fn shortcut(
    intrinsic: Intrinsic,
    this: Option<ObjectId>,
    sequence: &[Handler],
    slots: &mut [Value],
    machine: &mut Machine,
) -> Option<Next> {
    match intrinsic {
        Intrinsic::Call => call_by_name(sequence.first()?, this, slots, machine),
        Intrinsic::Delete => delete(sequence.first()?, this?, slots, machine),
        _ => None,
    }
}

/// Returns the code of a function, if it is a script function that can be entered now.
#[inline(always)]
fn script_to_enter(function: FunctionId, entry: Entry, slots: &[Value], world: &World) -> Option<Rc<CodeBlock>> {
    let Function::Script(code) = &world.definitions.namespaces.definition(function).function else { return None };
    (entry.start + entry.count as usize <= slots.len() && entry.fits(code, slots, world)).then(|| code.clone())
}

#[inline(never)]
fn enter(entry: Entry, callee: Rc<CodeBlock>, call: &Handler, slots: &mut [Value], machine: &mut Machine) -> Next {
    entry.run::<false>(callee, call, slots, machine).err().unwrap_or(Next::go_to(call.pc + 1))
}

/// Runs `call(name, ...)` or `object.call(name, ...)`. The callee's frame starts one slot after the first argument, so
/// that the other arguments are in place already.
#[inline(never)]
fn call_by_name(call: &Handler, this: Option<ObjectId>, slots: &mut [Value], machine: &mut Machine) -> Option<Next> {
    let world = within_limits(&*machine.world)?;
    let arguments = slots.get(call.left.index()..call.left.index() + call.int as usize)?;
    // `call` passes a wide integer on as it is, whereas entering the function would narrow it.
    if call.narrows_ints && arguments.iter().any(|argument| matches!(argument, Value::Wide(_))) {
        return None;
    }
    let name = world.heap.names.get_value(arguments.get(usize::from(this.is_some()))?)?;
    let namespace = this.map_or(Some(NamespaceId::GLOBAL), |id| Some(world.heap.objects.get(id)?.namespace))?;
    let (start, convert) = (call.left.index() + 1, call.convert.for_native());
    let entry = Entry { this, start, count: call.int as u32 - 1, convert, ending: Ending::ResultAsText };
    let callee = script_to_enter(world.definitions.namespaces.find(namespace, name)?, entry, slots, world)?;
    if let Some(id) = this {
        slots[start] = id_value(id);
    }
    Some(enter(entry, callee, call, slots, machine))
}

/// Runs `object.delete()` for an object that needs nothing but its `onRemove`.
#[inline(never)]
fn delete(call: &Handler, id: ObjectId, slots: &mut [Value], machine: &mut Machine) -> Option<Next> {
    let (convert, world) = (call.convert.for_native(), within_limits(&mut *machine.world).filter(|_| call.int == 1)?);
    let Some(on_remove) = world.only_callback_of_deletion(id)? else {
        world.destroy(id);
        convert.store(&Value::EMPTY, &mut slots[call.dst], &world.rules.numbers);
        return Some(Next::go_to(call.pc + 1));
    };
    let (start, count) = (call.left.index(), world.arguments_of_lifecycle_callback());
    let entry = Entry { this: Some(id), start, count: count as u32, convert, ending: Ending::Destroy };
    let callee = script_to_enter(on_remove, entry, slots, world)?;
    world.heap.objects.get_mut(id)?.stage = Stage::Dying;
    for argument in &mut slots[start..start + count] {
        *argument = id_value(id);
    }
    Some(enter(entry, callee, call, slots, machine))
}
