//! Calls in the baseline interpreter: looking up the callee, entering it and returning from it.

use std::ops::Range;
use std::rc::Rc;

use tscript_engines::Rules;
use tscript_sim::{FunctionId, NamespaceId, Number, ObjectId, Value, unlikely};

use super::unknown::Missing;
use super::{Interpreter, overwrite};
use crate::bytecode::{CallSite, Callee, Code, Convert};
use crate::diagnostic::abbreviated;
use crate::runtime::threaded::Handler;
use crate::runtime::{
    Arity, CodeBlock, Env, Frame, Function, ParentStart, Receiver, Stack, World, id_value, unset_all,
};
use crate::{DiagnosticKind, Error, ErrorKind, Result};

/// Unsetting this many locals costs one step.
pub(super) const LOCALS_PER_STEP: u32 = 32;

/// A call whose arguments are on the stack.
#[derive(Clone, Copy)]
pub(super) struct Invocation {
    pub(super) this: Option<ObjectId>,
    /// The position of the first argument on the value stack. For a method, that argument is `%this`.
    pub(super) base: usize,
    pub(super) count: usize,
    /// The position on the value stack that receives the result, after `convert` is applied to it.
    pub(super) result: usize,
    pub(super) convert: Convert,
    /// Which receiver a native method tries first when it is called without an object: the object of the running method
    /// if true, and its first argument if false.
    pub(super) prefers_running_object: bool,
    /// Whether the host made this call directly. Wrong arguments are then an error instead of a warning.
    pub(super) is_from_host: bool,
}

impl Invocation {
    /// Describes the call at a site of the frame that starts at `base`, as yet with no receiver.
    #[inline(always)]
    pub(super) fn of_site(site: &CallSite, base: usize, rules: &Rules) -> Invocation {
        Invocation {
            this: None,
            base: base + site.arguments.index(),
            count: site.count as usize,
            result: base + site.dst.index(),
            convert: site.convert,
            prefers_running_object: !rules.language.parent_uses_argument,
            is_from_host: false,
        }
    }

    /// Describes the call that a handler makes in the frame that starts at `base`.
    #[inline(always)]
    pub(super) fn of_handler(call: &Handler, base: usize, this: Option<ObjectId>, rules: &Rules) -> Invocation {
        Invocation {
            this,
            base: base + call.left.index(),
            count: call.int as usize,
            result: base + call.dst.index(),
            convert: call.convert,
            prefers_running_object: !rules.language.parent_uses_argument,
            is_from_host: false,
        }
    }
}

/// Resolves the receiver of a method call. In engines where `%this` is always an id, the argument is replaced by the
/// id.
#[inline(never)]
pub(super) fn receiver_by_name(site: &CallSite, slots: &mut [Value], world: &World) -> Option<ObjectId> {
    let id = match &site.callee {
        Callee::Method(Some(name)) => name.object()?,
        _ => world.find(&slots[site.arguments])?,
    };
    if world.rules.language.this_is_id {
        slots[site.arguments] = id_value(id);
    }
    Some(id)
}

/// Unsets the first locals of a new frame, apart from those that arguments have filled.
#[inline(always)]
pub(super) fn clear_locals(slots: &mut [Value], code: &Code, arguments: usize) {
    let given = arguments.min(code.parameter_count as usize);
    unset_all(slots.get_mut(given..code.groups.first as usize).unwrap_or_default());
}

/// Rounds wide integer arguments through a 32-bit float, as Torque3D 3 does. That engine also garbles a negative
/// integer, but here a negative integer stays negative.
#[inline(always)]
pub(super) fn narrow_ints(slots: &mut [Value], count: u32) {
    for argument in slots.iter_mut().take(count as usize) {
        if let Value::Wide(wide) = *argument {
            unlikely();
            let float = wide as i32 as f32;
            overwrite(argument, Number { float: float.into(), ..Number::int(float as i32) }.into());
        }
    }
}

#[cold]
#[inline(never)]
fn push_and_grow(frames: &mut Vec<Frame>, frame: Frame) {
    frames.push(frame);
}

#[cold]
fn too_many_frames(limit: usize) -> Error {
    let mut error = Error::of(ErrorKind::Limit, format!("calls are nested deeper than the limit of {limit} frames"));
    error.diagnostic_mut().help = Some("is there a recursion that never ends?".into());
    error
}

impl World {
    /// Charges for the result of a host function, which may be a new text.
    pub(super) fn charged_for_host(&self, result: Value) -> Value {
        if let Value::Shared(text) = &result {
            self.charge_if_new(text);
        }
        result
    }

    /// Returns whether an object exists, and is of a class that a native function accepts as its receiver.
    #[inline(always)]
    fn suits(&self, receiver: Receiver, id: ObjectId) -> bool {
        match (self.heap.objects.get(id), receiver) {
            (Some(object), Receiver::OfClass(class)) => self.definitions.classes.is_a(object.class, class),
            (object, _) => object.is_some(),
        }
    }

    /// Finds the function that the running function's `Parent::` call reaches.
    fn parent_function(&self, site: &CallSite, code: &CodeBlock) -> Option<FunctionId> {
        let own = code.layer.get()?;
        let layer = match self.calls.frames.last()?.parent_start {
            ParentStart::Top => self.definitions.namespaces.top_layer(own.namespace),
            ParentStart::Unchanged | ParentStart::Own => own,
        };
        self.definitions.namespaces.find_below(layer, &site.name)
    }
}

impl Interpreter {
    /// Runs a call, with a full lookup.
    pub(super) fn call_site(&mut self, site: &CallSite, code: &CodeBlock, base: usize) -> Result<()> {
        let world = &mut self.world;
        let mut call = Invocation::of_site(site, base, world.rules);
        let start_at = |world: &World, namespace| world.function_in(namespace, &site.name);
        let (found, missing) = match &site.callee {
            Callee::Function => (start_at(world, NamespaceId::GLOBAL), Missing::Function(None)),
            Callee::Namespace(name) => {
                (name.namespace().and_then(|id| start_at(world, id)), Missing::Function(Some(name.text().clone())))
            }
            Callee::Parent => (world.parent_function(site, code), Missing::Parent),
            Callee::Method(_) => {
                let Some(id) = receiver_by_name(site, &mut self.stack[base..], world) else {
                    world.warn_of_missing_object(
                        &world.text(&self.stack[call.base]),
                        format_args!("to call `{}` on", abbreviated(site.name.text())),
                    );
                    return self.finish_native(Value::EMPTY, call.result, call.convert);
                };
                call.this = Some(id);
                (world.heap.objects.get(id).and_then(|object| start_at(world, object.namespace)), Missing::Method(id))
            }
        };
        let Some(function) = found else { return self.call_missing(missing, site.name.text(), call) };
        let callee = &world.definitions.namespaces.definition(function).function;
        if site.narrows_ints && matches!(callee, Function::Script(_)) {
            narrow_ints(&mut self.stack[call.base..], site.count);
        }
        self.invoke(function, call)
    }

    /// Calls a function. A script function only gets its frame here, and the dispatch loop then runs it.
    pub(super) fn invoke(&mut self, function: FunctionId, call: Invocation) -> Result<()> {
        match self.world.definitions.namespaces.definition(function).function.clone() {
            Function::Script(code) => self.enter_function(code, &call),
            Function::Builtin(index) => {
                let result = self.call_builtin(index, &call)?;
                self.finish_native(result, call.result, call.convert)
            }
            Function::Host(host) => self.call_host(&host, &call),
            Function::Foreign(foreign) => self.call_foreign(foreign, &call),
        }
    }

    /// Pushes the frame of a script function.
    #[inline(always)]
    pub(super) fn enter_function(&mut self, code: Rc<CodeBlock>, call: &Invocation) -> Result<()> {
        self.make_room_for_frame(call.base + code.slot_count as usize)?;
        if self.world.calls.tracing {
            self.enter_traced(code, *call);
            return Ok(());
        }
        self.prepare_locals(&code, call);
        let (frames, Invocation { base, result, convert, this, .. }) = (&mut self.world.calls.frames, *call);
        // `push` constructs the frame in place only if the compiler knows that it fits.
        if frames.len() != frames.capacity() {
            frames.push(Frame::new(code, base, result, convert, this));
        } else {
            push_and_grow(frames, Frame::new(code, base, result, convert, this));
        }
        Ok(())
    }

    #[inline(never)]
    fn enter_traced(&mut self, code: Rc<CodeBlock>, call: Invocation) {
        self.traced_lines.forget_from(self.world.calls.frames.len());
        self.world.calls.frames.push(Frame::new(code.clone(), call.base, call.result, call.convert, call.this));
        self.world.trace_entry(&self.stack[call.base..call.base + call.count]);
        self.prepare_locals(&code, &call);
    }

    /// Unsets the locals that have no argument, if there are any, and charges for that.
    #[inline(always)]
    fn prepare_locals(&mut self, code: &Code, call: &Invocation) {
        if code.groups.first as usize > call.count.min(code.parameter_count as usize) {
            self.world.meter().charge((code.local_count / LOCALS_PER_STEP).into());
            clear_locals(&mut self.stack[call.base..], code, call.count);
        }
    }

    #[inline(always)]
    pub(super) fn push_frame(&mut self, frame: Frame) -> Result<()> {
        self.make_room_for_frame(frame.base + frame.code.slot_count as usize)?;
        self.world.calls.frames.extend(std::iter::once(frame));
        Ok(())
    }

    /// Checks the limit on frames, and grows the value stack, for a new frame whose slots end at `top`.
    #[inline(always)]
    fn make_room_for_frame(&mut self, top: usize) -> Result<()> {
        let limit = self.world.budget.limits.frames;
        if self.world.calls.frames.len() >= limit { Err(too_many_frames(limit)) } else { self.grow_stack(top) }
    }

    /// Makes the value stack at least this long, within the memory limit.
    #[inline(always)]
    pub(super) fn grow_stack(&mut self, slots: usize) -> Result<()> {
        if slots > self.stack.len() { self.reallocate_stack(slots) } else { Ok(()) }
    }

    #[cold]
    fn reallocate_stack(&mut self, slots: usize) -> Result<()> {
        const SPARE_SLOTS: usize = 256;
        let added = slots + SPARE_SLOTS - self.stack.len();
        drop(self.world.reserve(added * size_of::<Value>(), &Stack::of(&self.stack))?);
        self.stack.resize(slots + SPARE_SLOTS, Value::Unset);
        Ok(())
    }

    /// Returns from the innermost frame with this result.
    #[inline(always)]
    pub(super) fn leave(&mut self, result: Value) {
        if self.world.calls.tracing {
            self.world.trace_return(&result);
        }
        if let Some(frame) = self.world.calls.frames.last() {
            self.stack[frame.result] = frame.convert_result(result, &self.world.rules.numbers);
        }
        self.world.pop_frame();
    }

    /// Stores a native function's result, or starts the task that the function has left pending.
    pub(super) fn finish_native(&mut self, value: Value, result: usize, convert: Convert) -> Result<()> {
        if let Some(running) = self.world.calls.pending_task.take() {
            return self.push_task(running.task, running.step, result, convert.for_native());
        }
        let value = if self.world.is_plain() && value.is_text() { self.world.to_lazy_text(&value) } else { value };
        self.stack[result] = convert.for_native().apply_owned(value, &self.world.rules.numbers);
        if self.world.budget.must_measure() { self.measure() } else { Ok(()) }
    }

    /// Checks a call of a native function. Returns the receiver and the stack range of the arguments without `%this`,
    /// or `None` after a warning.
    #[inline(always)]
    pub(super) fn check_native_call(
        &mut self,
        signature: &str,
        arity: Arity,
        receiver: Receiver,
        call: &Invocation,
    ) -> Result<Option<(Option<ObjectId>, Range<usize>)>> {
        let is_method = receiver != Receiver::None;
        let skipped = usize::from(is_method || call.this.is_some()).min(call.count);
        let this = match call.this {
            None if is_method => self.implied_receiver(receiver, *call),
            this => this.filter(|&id| self.world.suits(receiver, id)),
        };
        let (lacks_object, count) = (is_method && this.is_none(), call.count - skipped);
        if lacks_object || !arity.allows(count) {
            return self
                .refuse_native_call(signature, (!lacks_object).then_some((arity, count)), call.is_from_host)
                .map(|()| None);
        }
        Ok(Some((this, call.base + skipped..call.base + call.count)))
    }

    /// Finds the receiver of a native method that is called without an object.
    #[inline(never)]
    fn implied_receiver(&self, receiver: Receiver, call: Invocation) -> Option<ObjectId> {
        let world = &self.world;
        let suits = |&id: &ObjectId| world.suits(receiver, id);
        let running = || world.calls.innermost_first().find_map(|frame| frame.this).filter(suits);
        let first = self.stack[call.base..call.base + call.count].first();
        let argument = || first.and_then(|first| world.find(first)).filter(suits);
        if call.prefers_running_object { running().or_else(argument) } else { argument().or_else(running) }
    }

    /// Reports a call whose number of arguments does not match the arity, or else one that lacks its object.
    #[cold]
    fn refuse_native_call(
        &mut self,
        signature: &str,
        mismatch: Option<(Arity, usize)>,
        is_from_host: bool,
    ) -> Result<()> {
        let problem = mismatch.map(|(arity, count)| format!("takes {arity}, but got {count}"));
        self.refuse_arguments(signature, problem.as_deref().unwrap_or("needs an object of its class"), is_from_host)
    }

    /// Reports wrong arguments: as an error if the host made the call, and otherwise as a warning.
    pub(super) fn refuse_arguments(&mut self, signature: &str, problem: &str, is_from_host: bool) -> Result<()> {
        let name = signature.split('(').next().unwrap_or_default();
        if is_from_host {
            return Err(Error::of(ErrorKind::Argument, format!("`{name}` {problem}")));
        }
        self.world.warn_about(DiagnosticKind::Arguments, name.as_bytes(), |_| {
            (format!("`{name}` {problem}"), Some(format!("it is `{signature}`, and was not run")))
        });
        Ok(())
    }

    fn call_builtin(&mut self, index: usize, call: &Invocation) -> Result<Value> {
        let builtins = self.builtins.clone();
        let builtin = &builtins[index];
        let receiver = if builtin.is_method { Receiver::Any } else { Receiver::None };
        let Some((this, own)) = self.check_native_call(builtin.signature, builtin.arity, receiver, call)? else {
            return Ok(Value::EMPTY);
        };
        let (stack, above) = self.stack.split_at_mut(own.start);
        let arguments = &above[..own.len()];
        (builtin.body)(&mut Env::new(&mut self.world, stack, Stack::EMPTY, this), arguments)
    }
}
