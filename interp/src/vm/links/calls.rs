//! Links that call and return.

use std::rc::Rc;

use tscript_sim::{Form, FunctionId, NamespaceId, Number, ObjectId, Value};

use super::window::{Conversion, Reg, WINDOW, copy, copy_within, put, with_conversion};
use super::{Exit, Link, Machine, Rules};
use crate::bytecode::{CallSite, Callee, Code, Convert, Operand, Slot};
use crate::native::Env;
use crate::vm::calls::{charge_arguments, narrow_ints, receiver_by_name};
use crate::world::{Frame, Function, ParentStart, World};

/// A function, and the object if it is called as a method.
type Found = (FunctionId, Option<ObjectId>);

pub(super) fn link(site: &Rc<CallSite>, world: &World) -> Link {
    // What the site has called so far is a good guess, or else what it would call on a group.
    let (stamp, function) = site.cache.get();
    let group = world.class_named(b"SimGroup").filter(|_| matches!(site.callee, Callee::Method(_)));
    let namespace = group.map_or(NamespaceId::GLOBAL, |group| world.classes[group].namespace);
    let guess = if stamp == Default::default() { world.namespaces.find(namespace, &site.name) } else { Some(function) };
    let is_builtin =
        guess.is_some_and(|function| matches!(world.namespaces.definition(function).function, Function::Builtin(_)));
    let call = Call {
        site: site.clone(),
        start: Reg::of(site.arguments),
        dst: Reg::of(site.dst),
        native_convert: site.convert.for_native(),
        converts_result: site.dst != site.arguments || site.convert != Convert::Keep,
    };
    match site.callee {
        Callee::Function => call.link::<Plain>(is_builtin),
        Callee::Namespace(_) | Callee::Parent => call.link::<InSpace>(is_builtin),
        Callee::Method(_) => call.link::<Method>(is_builtin),
    }
}

/// Finds the function of one sort of call, if a cache has it.
trait Finder {
    fn find(site: &CallSite, slots: &mut [Value], world: &World) -> Option<Found>;
}

struct Plain;

impl Finder for Plain {
    #[inline(always)]
    fn find(site: &CallSite, _: &mut [Value], world: &World) -> Option<Found> {
        let (stamp, function) = site.cache.get();
        if world.namespaces.is_current_global(stamp) { Some((function, None)) } else { None }
    }
}

/// `Space::name()` and `Parent::name()`
struct InSpace;

impl Finder for InSpace {
    #[inline(always)]
    fn find(site: &CallSite, _: &mut [Value], world: &World) -> Option<Found> {
        let namespace = match (&site.callee, &world.frames[..]) {
            (Callee::Namespace(name), _) => name.namespace()?,
            (_, [.., frame]) if frame.parent_start != ParentStart::Top => frame.code.layer.get()?.namespace,
            _ => return None,
        };
        let (stamp, function) = site.cache.get();
        if world.namespaces.stamp(namespace) == stamp { Some((function, None)) } else { None }
    }
}

struct Method;

impl Finder for Method {
    #[inline(always)]
    fn find(site: &CallSite, slots: &mut [Value], world: &World) -> Option<Found> {
        let id = match World::plain_id(slots.get(site.arguments.index())?) {
            Some(id) => id,
            None => receiver_by_name(site, slots, world)?.get(),
        };
        let (object, (stamp, function)) = (world.objects.numbered(id)?, site.cache.get());
        let is_current = world.namespaces.stamp(object.namespace) == stamp;
        Some((if is_current { function } else { other_method(site, object.namespace, world)? }, Some(object.id())))
    }
}

#[inline(never)]
fn other_method(site: &CallSite, namespace: NamespaceId, world: &World) -> Option<FunctionId> {
    let function = world.namespaces.find(namespace, &site.name)?;
    site.cache.set((world.namespaces.stamp(namespace), function));
    Some(function)
}

struct Call {
    site: Rc<CallSite>,
    start: Reg,
    dst: Reg,
    native_convert: Convert,
    /// A script function leaves its result where its arguments start, and this one needs more.
    converts_result: bool,
}

impl Call {
    /// The link has the code for the sort of function that it expects, and calls the other.
    fn link<F: Finder>(self, expects_builtin: bool) -> Link {
        if expects_builtin {
            return Link::new(move |pc, slots, machine| {
                let Some(found @ (function, this)) = F::find(&self.site, slots, machine.world) else {
                    return Exit::General(pc as u32);
                };
                match machine.world.namespaces.definition(function).function {
                    Function::Builtin(index) => self.builtin(index, this, pc as u32, slots, machine),
                    _ => self.any(found, pc as u32, slots, machine),
                }
            });
        }
        Link::new(move |pc, slots, machine| {
            let Some(found @ (function, this)) = F::find(&self.site, slots, machine.world) else {
                return Exit::General(pc as u32);
            };
            match machine.world.namespaces.definition(function).function {
                Function::Script(ref callee) => self.script(callee.clone(), this, pc as u32, slots, machine),
                _ => self.any(found, pc as u32, slots, machine),
            }
        })
    }

    #[inline(never)]
    fn any(&self, (function, this): Found, pc: u32, slots: &mut [Value], machine: &mut Machine) -> Exit {
        match machine.world.namespaces.definition(function).function {
            Function::Script(ref callee) => self.script(callee.clone(), this, pc, slots, machine),
            Function::Builtin(index) => self.builtin(index, this, pc, slots, machine),
            Function::Host(_) => Exit::General(pc),
        }
    }

    #[inline(always)]
    fn script(
        &self,
        callee: Rc<Code>,
        this: Option<ObjectId>,
        pc: u32,
        slots: &mut [Value],
        machine: &mut Machine,
    ) -> Exit {
        let (site, world, start, dst) = (&*self.site, &mut *machine.world, self.start.index(), self.dst.index());
        if slots.len() < start + WINDOW || world.frames.len() >= world.frame_ceiling {
            return Exit::General(pc);
        }
        let [.., caller] = &mut world.frames[..] else { return Exit::General(pc) };
        caller.pc = pc + 1;
        let base = caller.base;
        let (below, above) = slots.split_at_mut(start);
        if (site.narrows_ints || callee.local_count > site.count.min(callee.parameter_count))
            && prepare(&callee, site, above).is_none()
        {
            return Exit::General(pc);
        }
        // Unlike `push`, this writes the frame in its place.
        world
            .frames
            .extend(std::iter::once_with(|| Frame::new(callee.clone(), base + start, base + dst, site.convert, this)));
        world.fuel -= pc as isize + 1;
        let exit = Machine::new(world, machine.beneath.with(below), machine.builtins).run(&callee, 0, above);
        if !matches!(exit, Exit::Returned) {
            return exit;
        }
        let world = &mut *machine.world;
        world.pop_frame();
        world.fuel += pc as isize + 1;
        if self.converts_result && self.keep_whole(slots, &world.rules.numbers).is_none() {
            convert_slot(slots, self.dst.index(), self.start.index(), self.site.convert, &world.rules.numbers);
        }
        Exit::Next(pc + 1)
    }

    /// Stores a result that is a small whole number and is wanted as text, as most are.
    #[inline(always)]
    fn keep_whole(&self, slots: &mut [Value], rules: Rules) -> Option<()> {
        let float = slots.get(self.start.index())?.number().filter(|result| result.form <= Form::Float)?.float;
        let digits = Number::print_whole(float, rules.precision).filter(|_| self.site.convert == Convert::Text)?;
        put(slots.get_mut(self.dst.index())?, || digits.into())
    }

    #[inline(always)]
    fn builtin(
        &self,
        index: usize,
        this: Option<ObjectId>,
        pc: u32,
        slots: &mut [Value],
        machine: &mut Machine,
    ) -> Exit {
        let (site, builtin, world) = (&*self.site, &machine.builtins[index], &mut *machine.world);
        let (below, above) = slots.split_at_mut(self.start.index());
        let arguments = match above.get(usize::from(this.is_some())..site.count as usize) {
            Some(own) if builtin.arity.allows(own.len()) && (this.is_some() || !builtin.is_method) => own,
            _ => return Exit::General(pc),
        };
        world.save_pc(pc as usize + 1);
        charge_arguments(world, arguments);
        let result = (builtin.body)(&mut Env { world, slots: below, beneath: &machine.beneath, this }, arguments);
        let (dst, rules) = (&mut slots[self.dst], &world.rules.numbers);
        let is_stored = match result {
            Ok(Value::Shared(_)) | Err(_) => None,
            Ok(ref value) => copy(dst, value, self.native_convert, rules),
        };
        match is_stored {
            // It owns nothing.
            Some(()) => std::mem::forget(result),
            None => deliver(result, dst, self.native_convert, world),
        }
        if world.needs_attention() { Exit::Attention(pc + 1) } else { Exit::Next(pc + 1) }
    }
}

#[inline(never)]
fn deliver(result: crate::Result<Value>, dst: &mut Value, convert: Convert, world: &mut World) {
    match result {
        Ok(value) => *dst = convert.apply_owned(value, &world.rules.numbers),
        Err(error) => world.fail(error),
    }
}

/// Narrows the arguments, and clears the other locals.
#[inline(never)]
fn prepare(callee: &Code, site: &CallSite, slots: &mut [Value]) -> Option<()> {
    let given = callee.parameter_count.min(site.count);
    slots.get_mut(given as usize..callee.local_count as usize)?.iter_mut().for_each(|local| *local = Value::Unset);
    if site.narrows_ints {
        narrow_ints(slots, given);
    }
    Some(())
}

#[inline(never)]
fn convert_slot(slots: &mut [Value], dst: usize, src: usize, convert: Convert, rules: Rules) {
    if copy_within(slots, dst, src, convert, rules).is_none() {
        slots[dst] = convert.apply_owned(std::mem::take(&mut slots[src]), rules);
    }
}

/// The link that ends a function.
pub(super) fn leave(convert: Convert, src: &Operand, rules: Rules) -> Link {
    fn ending(store: impl Fn(&mut [Value]) + 'static) -> Link {
        Link::new(move |pc, slots, machine| {
            machine.world.fuel -= pc as isize + 1;
            store(slots);
            Exit::Returned
        })
    }

    match *src {
        Operand::Slot(Slot(0)) if convert == Convert::Keep => ending(|_| {}),
        Operand::Slot(src) => with_conversion!(convert => ending(move |slots| {
            if copy_within(slots, 0, src.index(), convert.get(), rules).is_none() {
                convert_slot(slots, 0, src.index(), convert.get(), rules);
            }
        })),
        Operand::Constant(ref value) => match convert.apply(value, rules) {
            value if value.is_empty() => ending(|slots| match &mut slots[0] {
                Value::Shared(_) => slots[0] = Value::EMPTY,
                result => _ = put(result, || Value::EMPTY),
            }),
            value => ending(move |slots| {
                if copy(&mut slots[0], &value, Convert::Keep, rules).is_none() {
                    Convert::Keep.store(&value, &mut slots[0], rules);
                }
            }),
        },
    }
}
