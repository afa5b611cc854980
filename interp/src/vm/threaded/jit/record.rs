//! Recording what an instruction is about to work on. Nothing here changes the state of a script or costs it a step.

use std::cell::Cell;

use smallvec::{SmallVec, smallvec};
use tscript_jit::Seen;
use tscript_sim::{FunctionId, Index, Name, NamespaceId, Object, Reach, Table, Value};

use super::super::Handler;
use crate::bytecode::{Callee, Convert, Op, Operand, Owner, Place};
use crate::runtime::jit::{Callees, Profile, Stage, Types};
use crate::runtime::{CodeBlock, Ending, Function, Intrinsic, World, numeric_id};
use crate::vm::keys::{MAX_INDICES, NO_INDEX, Query, open_indices};
use crate::vm::places;
use crate::vm::reader::Reader;

#[inline(never)]
pub(super) fn record(code: &CodeBlock, profile: &Profile, handler: &Handler, slots: &[Value], world: &World) {
    let (pc, op) = (handler.pc as usize, &*handler.op);
    let site = &profile.sites[pc];
    let (mut types, had_displaced_objects) = (site.types.get(), world.jit.has_displaced_objects.get());
    types.inputs.iter_mut().zip(op.reads()).for_each(|(seen, slot)| *seen |= Seen::of(&slots[slot]));
    let falls_back = observe(handler, &mut types, slots, world).is_none();
    types.has_fallen_back |= falls_back;
    site.runs.update(|runs| runs.saturating_add(1));
    site.fallbacks.update(|fallbacks| fallbacks.saturating_add(falls_back.into()));
    if profile.is_weighing.get() {
        profile.is_weighing.set(site.records_left.get() > 0);
        site.weight.update(|weight| weight.saturating_add(1));
        if pc == 0 {
            count_call(profile, world);
        }
    }
    let mut is_news =
        site.types.replace(types) != types || world.jit.has_displaced_objects.get() != had_displaced_objects;
    if profile.graph.is_loop_head(handler.pc) {
        let mut arrivals = site.arrivals.borrow_mut();
        if arrivals.is_empty() {
            *arrivals = vec![Seen::default(); code.slot_count as usize].into();
        }
        for (seen, value) in arrivals.iter_mut().zip(slots) {
            let old = std::mem::replace(seen, *seen | Seen::of(value));
            is_news |= old != *seen;
        }
    }
    site.has_news.update(|has_news| has_news || is_news);
    // The result of a call exists only once the next instruction starts.
    if profile.graph.only_follows(handler.pc)
        && let Op::Call { site: call } = &code.ops[pc - 1]
    {
        profile.sites[pc - 1]
            .types
            .update(|types| Types { result: types.result | Seen::of(&slots[call.dst]), ..types });
    }
}

/// Records what is particular to an instruction. Returns `None` if machine code would leave this run to the
/// interpreter.
fn observe(handler: &Handler, types: &mut Types, slots: &[Value], world: &World) -> Option<()> {
    let reader = Reader::new(handler.local_count, &world.rules.numbers);
    let is_copyable = |convert, value: &Value| (convert != Convert::Existing || value.is_set()).then_some(());
    match *handler.op {
        Op::Move { convert, src, .. } => is_copyable(convert, &slots[src])?,
        Op::Arithmetic { operator, convert, ref left, ref right, .. } => {
            types.result |= Seen::of(&reader.arithmetic(operator, convert, [left, right], slots))
        }
        Op::Bits { operator, convert, ref left, ref right, .. } => {
            types.result |= Seen::of(&reader.bits(operator, convert, [left, right], slots))
        }
        Op::JumpObject { src, .. } => _ = object(&slots[src], world)?,
        Op::Get { convert, ref place, .. } => {
            let value = find(place, types, slots, world)?;
            is_copyable(convert, value)?;
            types.entry |= Seen::of(value);
        }
        Op::Set { convert, ref src, ref place } => {
            let (old, new) = (find(place, types, slots, world).filter(|old| old.is_set())?, src.get(slots));
            types.entry |= Seen::of(old);
            let removes_field = new.is_empty() && !matches!(place.owner, Owner::Globals | Owner::Locals);
            is_copyable(convert, new).filter(|()| !removes_field)?;
        }
        Op::Update { operator, read, convert, ref amount, ref place } => {
            let old = find(place, types, slots, world).filter(|old| old.number().is_some())?;
            types.entry |= Seen::of(old);
            types.result |= Seen::of(&reader.updated(old, [read, convert], operator, reader.float(amount, slots)));
        }
        Op::Call { .. } => {
            // A callee that is in no cache yet says nothing about the next.
            let Some((_, function)) = cached_callee(handler, slots, world) else {
                return has_receiver(handler, slots, world);
            };
            types.callee = match (types.callee, &world.definitions.namespaces.definition(function).function) {
                (Callees::Script, _) | (_, Function::Script(_)) => Callees::Script,
                (Callees::None, &Function::Builtin(index)) => Callees::Builtin(index),
                (Callees::Builtin(known), &Function::Builtin(index)) if known == index => types.callee,
                (Callees::Builtin(_) | Callees::Builtins, Function::Builtin(_)) => Callees::Builtins,
                _ => Callees::Host,
            };
            // Machine code can tell that an id has no object, but not that a name has none.
            if let Callees::Builtin(index) = types.callee
                && world.definitions.builtins[index].intrinsic == Some(Intrinsic::IsObject)
                && let Some(name) = slots
                    .get(handler.left.index())
                    .filter(|name| !Seen::of(name).is_id_or_empty() || !types.inputs[0].is_id_or_empty())
            {
                object(name, world)?;
            }
        }
        _ => {}
    }
    Some(())
}

/// Returns `None` for a method call whose receiver machine code cannot find.
fn has_receiver(call: &Handler, slots: &[Value], world: &World) -> Option<()> {
    let is_in_slot = matches!(&*call.op, Op::Call { site } if matches!(site.callee, Callee::Method(None)));
    (!is_in_slot || object(&slots[call.left], world).is_some()).then_some(())
}

/// Counts the call of the innermost frame, according to whether its caller can run as machine code.
fn count_call(profile: &Profile, world: &World) {
    let calls = match stage_of_caller(world) {
        None | Some(Stage::Refused) => &profile.outside_calls,
        Some(Stage::Compiling | Stage::Compiled) => &profile.compiled_calls,
        Some(Stage::Recording) => return,
    };
    calls.update(|calls| calls.saturating_add(1));
}

/// Returns the stage of the code that has called the innermost frame, if it is warm and has called it directly.
fn stage_of_caller(world: &World) -> Option<Stage> {
    let [.., caller, own] = world.calls.frames.get(world.calls.first_frame..)? else { return None };
    caller.code.profile.get().filter(|_| own.ending == Ending::Plain).map(|profile| profile.stage.get())
}

/// Returns the object that an id or a plain, short name refers to.
#[inline]
fn object<'w>(reference: &Value, world: &'w World) -> Option<&'w Object> {
    match reference {
        Value::Short(name) if !name.first()?.is_ascii_digit() => {
            world.heap.objects.get(world.heap.names.get_short(name)?.object()?)
        }
        _ => object_with_id(numeric_id(reference)?, world),
    }
}

#[inline]
fn object_with_id(id: u32, world: &World) -> Option<&Object> {
    let objects = &world.heap.objects;
    objects.probe(id).or_else(|| objects.by_number(id).inspect(|_| world.jit.has_displaced_objects.set(true)))
}

/// Returns the value of a place, which is unset if it has none. Returns `None` if machine code cannot find the place.
fn find<'w>(place: &Place, types: &mut Types, slots: &[Value], world: &'w World) -> Option<&'w Value> {
    const UNSET: &Value = &Value::Unset;
    let mut fields = |object: Option<&'w Object>| {
        let object = object.filter(|object| place.name.is_dynamic_in(object.class))?;
        let is_usual_class = *types.class.get_or_insert(object.class) == object.class;
        (is_usual_class || place.name.is_dynamic_in_all()).then_some(&object.fields)
    };
    let table: &Table = match &place.owner {
        Owner::Globals => &world.heap.globals,
        Owner::Locals => &world.calls.tables[world.calls.frames.last()?.table.index()],
        Owner::Object(slot) => fields(object(&slots[*slot], world))?,
        Owner::Named(name) => fields(object_with_id(name.object()?.get(), world))?,
        Owner::Declared => return None,
    };
    let Some(index) = places::index(place, slots, world) else {
        // Such a local may have a slot, and is usually new in each call anyway.
        let (stem, index) = cached_key(place, slots, world).filter(|_| !matches!(place.owner, Owner::Locals))?;
        let count = numbers_of(index).len();
        let is_usual = *types.key_numbers.get_or_insert(count) == count
            && place
                .indices
                .iter()
                .all(|index| matches!(index, Operand::Constant(_)) || !matches!(index.get(slots), Value::Shared(_)));
        return is_usual.then(|| table.at(stem, index, &Cell::new(0)).unwrap_or(UNSET));
    };
    let hint = Cell::new(types.position.unwrap_or(0));
    let value = table.at(&place.stem, index, &hint);
    let is_dense = value.is_some() && table.probe(&place.stem, index, &hint, Reach::Dense).is_some();
    types.is_irregular |= !is_dense || *types.position.get_or_insert(hint.get()) != hint.get();
    Some(value.unwrap_or(UNSET))
}

/// Returns the key of a place, if the cache of keys has it.
#[inline]
pub(super) fn cached_key<'w>(place: &Place, slots: &[Value], world: &'w World) -> Option<(&'w Name, Index)> {
    let mut values = [NO_INDEX; MAX_INDICES];
    let count = open_indices(place, slots, &mut values)?;
    let query = Query::<MAX_INDICES>::new(&place.stem, &values[..count], &world.rules.numbers)?;
    query.probe(&world.caches.keys, &world.heap.names)?.map(|(stem, index, _)| (stem, index))
}

pub(super) fn numbers_of(index: Index) -> SmallVec<[i32; 3]> {
    match index {
        Index::None => smallvec![],
        Index::One(x) => smallvec![x],
        Index::Two(x, y) => smallvec![x, y],
        Index::Three(x, y, z) => smallvec![x, y, z],
    }
}

/// Returns the namespace where the lookup of a call begins, and the function that a cache has for that call.
#[inline]
pub(super) fn cached_callee(call: &Handler, slots: &[Value], world: &World) -> Option<(NamespaceId, FunctionId)> {
    let (Op::Call { site }, namespaces) = (&*call.op, &world.definitions.namespaces) else { return None };
    let start = match &site.callee {
        Callee::Function => NamespaceId::GLOBAL,
        Callee::Namespace(name) => name.namespace()?,
        Callee::Parent => return cached_parent(call, world.calls.frames.last()?.code.layer.get()?.namespace, world),
        Callee::Method(Some(name)) => object_with_id(name.object()?.get(), world)?.namespace,
        Callee::Method(None) => object(&slots[call.left], world)?.namespace,
    };
    let is_cached = namespaces.is_current(start, call.version.get());
    Some((start, if is_cached { call.function.get() } else { namespaces.probe(start, &site.name)?? }))
}

/// Returns what [`cached_callee`] does, for a `Parent::` call in a function of this namespace.
pub(super) fn cached_parent(call: &Handler, own: NamespaceId, world: &World) -> Option<(NamespaceId, FunctionId)> {
    world.definitions.namespaces.is_current(own, call.version.get()).then(|| (own, call.function.get()))
}
