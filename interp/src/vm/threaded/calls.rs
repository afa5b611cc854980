//! Handlers for calls and returns. Each call handler owns an inline cache of its callee.

use std::cell::Cell;
use std::rc::Rc;

use tscript_sim::{Form, FunctionId, Layer, NamespaceId, Number, ObjectId, Value, Version};

use super::window::{Conversion, Reg, WINDOW, copy, copy_within, put, with_conversion};
use super::{Exit, Handler, Machine, Rules, within_limits};
use crate::bytecode::{CallSite, Callee, Code, Convert, Operand, Slot};
use crate::runtime::{
    CalleeKind, CodeBlock, Definitions, Env, Feedback, Frame, Function, ParentStart, World, numeric_id,
};
use crate::vm::calls::{narrow_ints, receiver_by_name};

/// A callee, and the receiver if it is called as a method.
type Found = (FunctionId, Option<ObjectId>);

pub(super) fn handler(site: &Rc<CallSite>, feedback: &Feedback, world: &World) -> Handler {
    let expected = feedback.callee.get().unwrap_or_else(|| likely_callee(site, world));
    let call = Call {
        site: site.clone(),
        cache: Cell::default(),
        start: Reg::of(site.arguments),
        dst: Reg::of(site.dst),
        native_convert: site.convert.for_native(),
        converts_result: site.dst != site.arguments || site.convert != Convert::Keep,
    };
    match site.callee {
        Callee::Function => call.handler::<GlobalLookup>(expected),
        Callee::Namespace(_) | Callee::Parent => call.handler::<NamespaceLookup>(expected),
        Callee::Method(_) => call.handler::<MethodLookup>(expected),
    }
}

/// Predicts the callee of a site that has not run yet. For a method, the prediction is what a SimGroup would call.
fn likely_callee(site: &CallSite, world: &World) -> CalleeKind {
    let Definitions { classes, namespaces, .. } = &world.definitions;
    let group = world.class_named(b"SimGroup").filter(|_| matches!(site.callee, Callee::Method(_)));
    let found = namespaces.find(group.map_or(NamespaceId::GLOBAL, |group| classes[group].namespace), &site.name);
    found.map_or(CalleeKind::Other, |function| CalleeKind::of(&namespaces.definition(function).function))
}

/// Finds the function of one kind of call, through the call's inline cache.
trait CalleeLookup {
    fn find(call: &Call, slots: &mut [Value], world: &World) -> Option<Found>;
}

/// The lookup for `name()`.
struct GlobalLookup;

impl CalleeLookup for GlobalLookup {
    #[inline(always)]
    fn find(call: &Call, _: &mut [Value], world: &World) -> Option<Found> {
        let (version, function) = call.cache.get();
        if world.definitions.namespaces.is_current_global(version) { Some((function, None)) } else { None }
    }
}

/// The lookup for `Space::name()` and `Parent::name()`.
struct NamespaceLookup;

impl CalleeLookup for NamespaceLookup {
    #[inline(always)]
    fn find(call: &Call, _: &mut [Value], world: &World) -> Option<Found> {
        let namespace = match &call.site.callee {
            Callee::Namespace(name) => name.namespace()?,
            _ => own_layer(world)?.namespace,
        };
        let (version, function) = call.cache.get();
        if world.definitions.namespaces.version(namespace) == version { Some((function, None)) } else { None }
    }
}

/// Returns the layer of the running function, unless its `Parent::` calls start somewhere else.
#[inline(always)]
fn own_layer(world: &World) -> Option<Layer> {
    match &world.calls.frames[..] {
        [.., frame] if frame.parent_start != ParentStart::Top => frame.code.layer.get(),
        _ => None,
    }
}

/// The lookup for `object.name()`.
struct MethodLookup;

impl CalleeLookup for MethodLookup {
    #[inline(always)]
    fn find(call: &Call, slots: &mut [Value], world: &World) -> Option<Found> {
        let id = match numeric_id(slots.get(call.start.index())?) {
            Some(id) => id,
            None => receiver_by_name(&call.site, slots, within_limits(world)?)?.get(),
        };
        let (object, (version, function)) = (world.heap.objects.by_number(id)?, call.cache.get());
        // A site that meets several classes misses often, so this lookup refills the cache by itself.
        let is_current = world.definitions.namespaces.version(object.namespace) == version;
        Some((if is_current { function } else { call.refill_cache(object.namespace, world)? }, Some(object.id())))
    }
}

/// The state of a call handler.
struct Call {
    site: Rc<CallSite>,
    /// The inline cache: the version of the namespace where the last lookup began, and the function that it found.
    cache: Cell<(Version, FunctionId)>,
    /// The slot of the first argument, where the callee's frame starts.
    start: Reg,
    dst: Reg,
    /// The conversion of the result if the callee is a built-in.
    native_convert: Convert,
    /// Whether the result of a script function must be moved or converted. The function leaves it in `start`.
    converts_result: bool,
}

impl Call {
    #[inline(never)]
    fn refill_cache(&self, namespace: NamespaceId, world: &World) -> Option<FunctionId> {
        let namespaces = &within_limits(world)?.definitions.namespaces;
        let function = namespaces.find(namespace, &self.site.name)?;
        self.cache.set((namespaces.version(namespace), function));
        Some(function)
    }

    /// Refills the cache of a `Parent::` call that a function in `layer` makes.
    fn refill_parent_cache(&self, layer: Layer, world: &World) -> Option<FunctionId> {
        let namespaces = &within_limits(world)?.definitions.namespaces;
        let function = namespaces.find_below(layer, &self.site.name)?;
        self.cache.set((namespaces.version(layer.namespace), function));
        Some(function)
    }

    /// Refills the cache and makes the call. If there is no function to call, the baseline interpreter reports that.
    #[cold]
    #[inline(never)]
    fn call_after_miss(&self, pc: u32, slots: &mut [Value], machine: &mut Machine) -> Exit {
        let world = &*machine.world;
        let function = match &self.site.callee {
            Callee::Function => self.refill_cache(NamespaceId::GLOBAL, world),
            Callee::Namespace(name) => name.namespace().and_then(|namespace| self.refill_cache(namespace, world)),
            Callee::Parent => own_layer(world).and_then(|layer| self.refill_parent_cache(layer, world)),
            Callee::Method(_) => None,
        };
        function.map_or(Exit::Baseline(pc), |function| self.call_any((function, None), pc, slots, machine))
    }

    /// Builds the handler. The code for the expected kind of callee is inlined, and any other kind is handled out of
    /// line.
    fn handler<F: CalleeLookup>(self, expected: CalleeKind) -> Handler {
        if expected == CalleeKind::Builtin {
            return Handler::new(move |pc, slots, machine| {
                let Some(found @ (function, this)) = F::find(&self, slots, machine.world) else {
                    return self.call_after_miss(pc as u32, slots, machine);
                };
                match machine.world.definitions.namespaces.definition(function).function {
                    Function::Builtin(index) => self.call_builtin(index, this, pc as u32, slots, machine),
                    _ => self.call_any(found, pc as u32, slots, machine),
                }
            });
        }
        Handler::new(move |pc, slots, machine| {
            let Some(found @ (function, this)) = F::find(&self, slots, machine.world) else {
                return self.call_after_miss(pc as u32, slots, machine);
            };
            match machine.world.definitions.namespaces.definition(function).function {
                Function::Script(ref callee) => self.call_script(callee.clone(), this, pc as u32, slots, machine),
                _ => self.call_any(found, pc as u32, slots, machine),
            }
        })
    }

    #[inline(never)]
    fn call_any(&self, (function, this): Found, pc: u32, slots: &mut [Value], machine: &mut Machine) -> Exit {
        match machine.world.definitions.namespaces.definition(function).function {
            Function::Script(ref callee) => self.call_script(callee.clone(), this, pc, slots, machine),
            Function::Builtin(index) => self.call_builtin(index, this, pc, slots, machine),
            Function::Host(_) => {
                machine.world.calls.host_callee = (function, this);
                Exit::Host(pc)
            }
            Function::Foreign(_) => Exit::Baseline(pc),
        }
    }

    /// Calls a script function, and runs its threaded code on the Rust stack.
    #[inline(always)]
    fn call_script(
        &self,
        callee: Rc<CodeBlock>,
        this: Option<ObjectId>,
        pc: u32,
        slots: &mut [Value],
        machine: &mut Machine,
    ) -> Exit {
        let (site, world, start, dst) = (&*self.site, &mut *machine.world, self.start.index(), self.dst.index());
        if slots.len() < start + WINDOW || world.calls.frames.len() >= world.budget.frame_ceiling {
            return Exit::Baseline(pc);
        }
        let [.., caller] = &mut world.calls.frames[..] else { return Exit::Baseline(pc) };
        caller.pc = pc + 1;
        let base = caller.base;
        let (below, above) = slots.split_at_mut(start);
        if (site.narrows_ints || callee.local_count > site.count.min(callee.parameter_count))
            && prepare_locals(&callee, site, above).is_none()
        {
            return Exit::Baseline(pc);
        }
        // Unlike `push`, `extend` constructs the frame in place.
        world
            .calls
            .frames
            .extend(std::iter::once_with(|| Frame::new(callee.clone(), base + start, base + dst, site.convert, this)));
        world.budget.fuel -= pc as isize + 1;
        let exit = Machine::new(world, machine.lower_stack.with(below), machine.builtins).run(&callee, 0, above);
        if !matches!(exit, Exit::Returned) {
            return exit;
        }
        let world = &mut *machine.world;
        world.calls.pop_frame();
        world.budget.fuel += pc as isize + 1;
        if self.converts_result && self.store_whole_as_text(slots, &world.rules.numbers).is_none() {
            convert_slot(slots, self.dst.index(), self.start.index(), self.site.convert, &world.rules.numbers);
        }
        Exit::Next(pc + 1)
    }

    /// The fast path for the most common result: a small whole number that the caller wants as text.
    #[inline(always)]
    fn store_whole_as_text(&self, slots: &mut [Value], rules: Rules) -> Option<()> {
        let float = slots.get(self.start.index())?.number().filter(|result| result.form <= Form::Float)?.float;
        let digits = Number::lazy_whole(float, rules.precision).filter(|_| self.site.convert == Convert::Text)?;
        put(slots.get_mut(self.dst.index())?, || digits.into())
    }

    /// Calls a built-in. A call with wrong arguments is left to the baseline interpreter, which reports it.
    #[inline(always)]
    fn call_builtin(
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
            _ => return Exit::Baseline(pc),
        };
        world.calls.save_pc(pc as usize + 1);
        let result = (builtin.body)(&mut Env::new(world, below, &machine.lower_stack, this), arguments);
        let (dst, rules) = (&mut slots[self.dst], &world.rules.numbers);
        let is_stored = match result {
            Ok(Value::Shared(_)) | Err(_) => None,
            Ok(ref value) => copy(dst, value, self.native_convert, rules),
        };
        match is_stored {
            // The result owns no memory, so its drop code can be skipped.
            Some(()) => std::mem::forget(result),
            None => store_result(result, dst, self.native_convert, world),
        }
        if world.budget.needs_dispatcher() { Exit::Dispatcher(pc + 1) } else { Exit::Next(pc + 1) }
    }
}

/// The slow path for a built-in's result: stores any value, or records the error.
#[inline(never)]
fn store_result(result: crate::Result<Value>, dst: &mut Value, convert: Convert, world: &mut World) {
    match result {
        Ok(value) => *dst = convert.apply_owned(value, &world.rules.numbers),
        Err(error) => world.fail(error),
    }
}

/// Narrows the integer arguments if the site needs it, and unsets the callee's other locals.
#[inline(never)]
fn prepare_locals(callee: &Code, site: &CallSite, slots: &mut [Value]) -> Option<()> {
    // The baseline interpreter charges for unsetting so many locals.
    if callee.local_count as usize >= WINDOW {
        return None;
    }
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

/// Builds the handler for a function's `return`, which leaves the result in slot 0.
pub(super) fn return_handler(convert: Convert, src: &Operand, rules: Rules) -> Handler {
    fn returning(store: impl Fn(&mut [Value]) + 'static) -> Handler {
        Handler::new(move |pc, slots, machine| {
            machine.world.budget.fuel -= pc as isize + 1;
            store(slots);
            Exit::Returned
        })
    }

    match *src {
        Operand::Slot(Slot(0)) if convert == Convert::Keep => returning(|_| {}),
        Operand::Slot(src) => with_conversion!(convert => returning(move |slots| {
            if copy_within(slots, 0, src.index(), convert.get(), rules).is_none() {
                convert_slot(slots, 0, src.index(), convert.get(), rules);
            }
        })),
        Operand::Constant(ref value) => match convert.apply(value, rules) {
            value if value.is_empty() => returning(|slots| match &mut slots[0] {
                Value::Shared(_) => slots[0] = Value::EMPTY,
                result => _ = put(result, || Value::EMPTY),
            }),
            value => returning(move |slots| {
                if copy(&mut slots[0], &value, Convert::Keep, rules).is_none() {
                    Convert::Keep.store(&value, &mut slots[0], rules);
                }
            }),
        },
    }
}
