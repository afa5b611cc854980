//! The short cuts for calls and returns. Each gives `None` if it must give up.

use std::rc::Rc;

use tscript_sim::{FunctionId, NamespaceId, ObjectId, Value};

use super::calls::{clear_locals, narrow_ints, receiver_by_name};
use super::operands::{copy, copy_within, put};
use crate::bytecode::{CallSite, Callee, Code, Convert, Reg, WINDOW, Window};
use crate::native::Builtin;
use crate::world::{Frame, ParentStart, World};

/// The function of a call that is not a method's, if its cache has it.
#[inline(always)]
pub(super) fn function(site: &CallSite, code: &Code, world: &World) -> Option<FunctionId> {
    let ((stamp, function), namespaces) = (site.cache.get(), &world.namespaces);
    let is_current = match &site.callee {
        Callee::Function => namespaces.is_current_global(stamp),
        Callee::Namespace(name) => namespaces.stamp(name.namespace()?) == stamp,
        _ => {
            world.frames.last()?.parent_start != ParentStart::Top
                && namespaces.stamp(code.layer.get()?.namespace) == stamp
        }
    };
    is_current.then_some(function)
}

/// The function and the object of a method's call.
#[inline(always)]
pub(super) fn method(
    site: &CallSite,
    receiver: Reg,
    slots: &mut Window,
    world: &World,
) -> Option<(FunctionId, Option<ObjectId>)> {
    let object = match World::plain_id(&slots[receiver]) {
        Some(id) => world.objects.numbered(id)?,
        None => world.objects.get(receiver_by_name(site, slots, world)?)?,
    };
    let (stamp, function) = site.cache.get();
    let is_current = world.namespaces.stamp(object.namespace) == stamp;
    Some((if is_current { function } else { other_method(site, object.namespace, world)? }, Some(object.id())))
}

#[inline(never)]
fn other_method(site: &CallSite, namespace: NamespaceId, world: &World) -> Option<FunctionId> {
    let function = world.namespaces.find(namespace, &site.name)?;
    site.cache.set((world.namespaces.stamp(namespace), function));
    Some(function)
}

/// The frame of a call of script, with its locals ready. The caller's starts at `base`.
#[inline(always)]
pub(super) fn enter(
    callee: &Rc<Code>,
    site: &CallSite,
    this: Option<ObjectId>,
    base: usize,
    stack: &mut [Value],
    world: &World,
) -> Option<Frame> {
    let start = base + site.arguments.index();
    let slots = stack.get_mut(start..start + WINDOW)?;
    if callee.slot_count as usize > WINDOW || world.frames.len() >= world.limits.frames {
        return None;
    }
    if site.narrows_ints {
        narrow_ints(slots, site.count);
    }
    clear_locals(slots, callee, site.count as usize);
    Some(Frame::new(callee.clone(), start, base + site.dst.index(), site.convert, this))
}

/// A built-in's own arguments, if it can be called with them as they are.
#[inline(always)]
pub(super) fn accepted<'a>(builtin: &Builtin, this: Option<ObjectId>, arguments: &'a [Value]) -> Option<&'a [Value]> {
    let own = match (builtin.is_method, this) {
        (true, None) => return None,
        (_, Some(_)) => arguments.get(1..)?,
        (false, None) => arguments,
    };
    builtin.arity.allows(own.len()).then_some(own)
}

/// Ends the innermost frame with what a slot of the stack holds.
#[inline(always)]
pub(super) fn leave_with_slot(src: usize, convert: Convert, stack: &mut [Value], world: &mut World) {
    let rules = &world.rules.numbers;
    let Some((result, outer)) = world.frames.last().map(|frame| (frame.result, frame.convert)) else { return };
    match stack[src].number().and_then(|number| outer.number(convert.number(number, rules)?, rules)) {
        Some(number) => put(&mut stack[result], number.into()),
        None => {
            copy_within(stack, result, src, convert, rules);
            if outer != Convert::Keep {
                copy_within(stack, result, result, outer, rules);
            }
        }
    }
    world.pop_frame();
}

/// Ends the innermost frame with a constant.
#[inline(always)]
pub(super) fn leave_with(value: &Value, stack: &mut [Value], world: &mut World) {
    if let Some(frame) = world.frames.last() {
        copy(&mut stack[frame.result], value, frame.convert, &world.rules.numbers);
    }
    world.pop_frame();
}
