//! Shortcuts for the built-ins that call script most often, `call` and `delete`. Their bodies return a task, which costs
//! several times as much as a call. In the common case, threaded code enters the script function directly instead.

use std::rc::Rc;

use tscript_sim::{FunctionId, NamespaceId, ObjectId, Stage, Value};

use super::{Handler, trampoline, within_limits};
use crate::runtime::{Builtin, CodeBlock, Ending, Frame, Function, Intrinsic, World, id_value};

/// The outcome of a shortcut.
pub(super) enum Shortcut {
    /// The call is complete, and its result is stored.
    Done,
    /// The frame of this code has been pushed, at this base.
    Entered(Rc<CodeBlock>, usize),
}

/// Tries the shortcut of a built-in. Returns `None`, with nothing changed, if its body must run.
#[inline(always)]
pub(super) fn shortcut(
    builtin: &Builtin,
    call: &Handler,
    this: Option<ObjectId>,
    base: usize,
    slots: &mut [Value],
    world: &mut World,
) -> Option<Shortcut> {
    match builtin.intrinsic? {
        Intrinsic::Call if builtin.is_method == this.is_some() => call_by_name(call, this, base, slots, world),
        Intrinsic::Delete if call.int == 1 => delete(call, this?, base, slots, world),
        _ => None,
    }
}

/// Returns the code of a script function, if a frame for it fits at slot `start`.
#[inline(always)]
fn script_that_fits(function: FunctionId, start: usize, slots: &[Value], world: &World) -> Option<Rc<CodeBlock>> {
    let Function::Script(code) = &world.definitions.namespaces.definition(function).function else { return None };
    let fits = start + (code.slot_count as usize).max(2) <= slots.len()
        && world.calls.frames.len() + 1 < world.budget.limits.frames;
    fits.then(|| code.clone())
}

/// Runs `call(name, ...)` or `object.call(name, ...)`. The callee's frame starts one slot after the first argument, so
/// that the other arguments are in place already.
#[inline(never)]
fn call_by_name(
    call: &Handler,
    this: Option<ObjectId>,
    base: usize,
    slots: &mut [Value],
    world: &mut World,
) -> Option<Shortcut> {
    let (start, world) = (call.left.index() + 1, within_limits(world)?);
    let name = slots.get(call.left.index()..call.left.index() + call.int as usize)?.get(usize::from(this.is_some()))?;
    let namespace = this.map_or(Some(NamespaceId::GLOBAL), |id| Some(world.heap.objects.get(id)?.namespace))?;
    let function = world.definitions.namespaces.find(namespace, world.heap.names.get_value(name)?)?;
    // A task would pass its arguments as they are.
    let callee = script_that_fits(function, start, slots, world).filter(|_| {
        !call.narrows_ints
            || !slots[start..start + call.int as usize - 1].iter().any(|argument| matches!(argument, Value::Wide(_)))
    })?;
    if let Some(id) = this {
        slots[start] = id_value(id);
    }
    let (result, convert) = (base + call.dst.index(), call.convert.for_native());
    let frame = |code| Frame { ending: Ending::ResultAsText, ..Frame::new(code, base + start, result, convert, this) };
    trampoline::enter(&callee, frame, call, (start, call.int as u32 - 1), slots, world)?;
    Some(Shortcut::Entered(callee, base + start))
}

/// Runs `object.delete()` for an object that needs nothing but its `onRemove`.
#[inline(never)]
fn delete(call: &Handler, id: ObjectId, base: usize, slots: &mut [Value], world: &mut World) -> Option<Shortcut> {
    let (start, convert, world) = (call.left.index(), call.convert.for_native(), within_limits(world)?);
    let Some(on_remove) = world.only_callback_of_deletion(id)? else {
        world.destroy(id);
        convert.store(&Value::EMPTY, &mut slots[call.dst], &world.rules.numbers);
        return Some(Shortcut::Done);
    };
    let (callee, count) = (script_that_fits(on_remove, start, slots, world)?, world.arguments_of_lifecycle_callback());
    slots[start..start + count].fill_with(|| id_value(id));
    let result = base + call.dst.index();
    let frame = |code| Frame { ending: Ending::Destroy, ..Frame::new(code, base + start, result, convert, Some(id)) };
    trampoline::enter(&callee, frame, call, (start, count as u32), slots, world)?;
    world.heap.objects.get_mut(id)?.stage = Stage::Dying;
    Some(Shortcut::Entered(callee, base + start))
}
