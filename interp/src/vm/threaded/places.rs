//! Handlers for variables and fields, which are specialised for the owner of the place and the shape of its index.
//!
//! There are three levels. The first covers an entry whose position hint is right. The second searches the table, adds
//! entries, and gets the key of an index that is not an integer from the key cache. The third, [`any_access`], fills
//! that cache, and takes any reference to an object.

use tscript_sim::{Index, Number, NumberRules, Reach, Value};

use super::addressing::{
    Fixed, Globals, Indexing, KeyContext, Keyed, Locals, Object, SeveralFixed, Slots, Sparse, TableOwner,
};
use super::operands::{copy, float, put, put_at, word_of};
use super::{Handler, Machine, Next, Run, builtin_fields, handler, specialise, step, within_limits};
use crate::bytecode::{Arithmetic, Convert, Op, Operand, Owner, Shape, component_index};
use crate::runtime::{World, numeric_id};
use crate::vm::cached_slot::{self, CachedSlot};
use crate::vm::keys::MAX_INDICES;
use crate::vm::reader::Reader;

pub(super) fn select(this: &mut Handler, op: &Op, world: &World) -> Option<Run> {
    let place = op.place()?;
    let word = component_index(place.name.text(), world.rules).filter(|_| place.indices.is_empty());
    match (&place.owner, op, word) {
        (Owner::Globals, ..) => by_shape::<Globals>(op, place.shape),
        (Owner::Locals, ..) if place.may_have_slot => keyed::<Locals>(op),
        (Owner::Locals, ..) => by_shape::<Locals>(op, place.shape),
        (Owner::Object(_), Op::Get { .. }, Some(word)) if matches!(place.shape, Shape::Fixed(Index::None)) => {
            this.int = word.into();
            Some(component)
        }
        (Owner::Object(_), ..) => by_shape::<Object<false>>(op, place.shape),
        (Owner::Named(_), ..) => by_shape::<Object<true>>(op, place.shape),
        (Owner::Declared, ..) => None,
    }
}

/// Gives a handler its first function for a field again.
pub(super) fn restore(this: &Handler) {
    let run = this.op.place().and_then(|place| match place.owner {
        Owner::Named(_) => by_shape::<Object<true>>(&this.op, place.shape),
        _ => by_shape::<Object<false>>(&this.op, place.shape),
    });
    this.run.set(run.unwrap_or(any_access));
}

/// Reads `%vector.x` from a lazily formatted vector. A handler that meets an object instead changes to reading its
/// field.
fn component(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, any_access, |this, slots, world| {
        let Value::Vector(vector) = &slots[this.object] else {
            if numeric_id(&slots[this.object]).is_some() {
                this.run.set(by_op::<Object<false>, Slots<0>>(&this.op)?);
            }
            return None;
        };
        let number = this.convert.number(word_of(vector, this.int as usize)?, &world.rules.numbers)?;
        put_at(slots, this.dst, || number.into())
    })
}

fn by_shape<O: TableOwner>(op: &Op, shape: Shape) -> Option<Run> {
    match shape {
        Shape::Fixed(Index::None) => by_op::<O, Slots<0>>(op),
        Shape::Fixed(Index::One(_)) => by_op::<O, Fixed>(op),
        Shape::One(_) => by_op::<O, Slots<1>>(op),
        Shape::Two(..) => by_op::<O, Slots<2>>(op),
        Shape::Three(..) => by_op::<O, Slots<3>>(op),
        Shape::Fixed(_) => by_op::<O, SeveralFixed>(op),
        Shape::Computed => keyed::<O>(op),
    }
}

/// Selects the second level with the key cache.
fn keyed<O: TableOwner>(op: &Op) -> Option<Run> {
    fn by_op<O: TableOwner, I: Indexing>(op: &Op) -> Run {
        match op {
            Op::Get { .. } => search_and_get::<O, I>,
            Op::Set { .. } => search_and_set::<O, I>,
            _ => search_and_update::<O, I>,
        }
    }

    let place = op.place()?;
    Some(match (place.shape, place.indices.len()) {
        (Shape::Fixed(_), _) => any_access,
        (Shape::One(_), _) => by_op::<O, Keyed<1, true>>(op),
        (Shape::Two(..), _) => by_op::<O, Keyed<2, true>>(op),
        (Shape::Three(..), _) => by_op::<O, Keyed<3, true>>(op),
        (Shape::Computed, 2) => by_op::<O, Keyed<2, false>>(op),
        (Shape::Computed, 3) => by_op::<O, Keyed<3, false>>(op),
        (Shape::Computed, 4) => by_op::<O, Keyed<4, false>>(op),
        (Shape::Computed, _) => by_op::<O, Keyed<MAX_INDICES, false>>(op),
    })
}

fn by_op<O: TableOwner, I: Indexing>(op: &Op) -> Option<Run> {
    Some(match *op {
        Op::Get { convert, .. } => specialise!(
            CONVERT: Convert = convert, [VariableFloat, Existing, Keep, Text, FieldDouble, VariableInt, Int, Long] =>
            handler!(step(search_and_get::<O, I>, |this, slots, world| {
                let rules = &world.rules.numbers;
                let context = KeyContext::new(&world.caches, &world.heap, world.rules);
                let (stem, index, hint) = I::key::<false>(this, slots, context)??;
                let tables = (&world.calls.frames[..], &mut world.calls.tables[..]);
                let table = O::table::<false>(this, slots, &mut world.heap, tables)?;
                let value = table.probe(stem, index, hint, I::REACH)?;
                if !O::IS_OBJECT && !value.is_set() && this.stem.is_bound() {
                    return None;
                }
                copy(slots.get_mut(this.dst.index())?, value, CONVERT, rules)
            })),
            else search_and_get::<O, I>
        ),
        Op::Set { src: Operand::Constant(ref value), .. } if O::IS_OBJECT && value.is_empty() => search_and_set::<O, I>,
        Op::Set { src: Operand::Constant(_), .. } => handler!(step(search_and_set::<O, I>, |this, slots, world| {
            let rules = &world.rules.numbers;
            copy(entry::<O, I>(this, slots, world)?, &this.constant, Convert::Keep, rules)
        })),
        Op::Set { convert, .. } => specialise!(
            CONVERT: Convert = convert, [Existing, Keep, Variable, Text] =>
            handler!(step(search_and_set::<O, I>, |this, slots, world| {
                let (value, rules) = (slots.get(this.dst.index())?, &world.rules.numbers);
                if O::IS_OBJECT && value.is_empty() {
                    return None;
                }
                copy(entry::<O, I>(this, slots, world)?, value, CONVERT, rules)
            })),
            else search_and_set::<O, I>
        ),
        Op::Update { operator, read, ref amount, .. } => specialise!(
            OPERATOR: Arithmetic = operator, [Add, Subtract, Multiply] => specialise!(
            IS_CONSTANT = matches!(amount, Operand::Constant(_)) => specialise!(
            IS_DOUBLE = O::IS_OBJECT && read == Convert::FieldDouble =>
            handler!(step(search_and_update::<O, I>, |this, slots, world| {
                let amount = if IS_CONSTANT { this.float } else { float(slots, this.dst)? };
                let rules = &world.rules.numbers;
                let value = entry::<O, I>(this, slots, world)?;
                let old = value.number()?;
                let new = OPERATOR.apply(if IS_DOUBLE { old.double() } else { old.float }, amount);
                let new = match O::IS_OBJECT {
                    true => Convert::Text.float(new, rules)?,
                    false => Number::float(this.convert.narrow(new)),
                };
                put(value, || new.into())
            })))),
            else search_and_update::<O, I>
        ),
        _ => return None,
    })
}

/// Returns the entry of a place, if it exists and its hint is right.
#[inline(always)]
fn entry<'w, O: TableOwner, I: Indexing>(
    this: &Handler,
    slots: &[Value],
    world: &'w mut World,
) -> Option<&'w mut Value> {
    let (stem, index, hint) = I::key::<false>(this, slots, KeyContext::new(&world.caches, &world.heap, world.rules))??;
    O::table::<false>(this, slots, &mut world.heap, (&world.calls.frames, &mut world.calls.tables))?.probe_mut(
        stem,
        index,
        hint,
        I::REACH,
    )
}

/// Resolves a place for the second level. Returns `Some(None)` if no table can have its key.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn resolve<'w, O: TableOwner, I: Indexing>(
    this: &'w Handler,
    slots: &[Value],
    world: &'w mut World,
) -> Option<Option<CachedSlot<'w>>> {
    let Some(key) = I::key::<true>(this, slots, KeyContext::new(&world.caches, &world.heap, world.rules)) else {
        if !I::IS_KEYED {
            change_to_keyed::<O>(this, slots, &world.rules.numbers);
        }
        return None;
    };
    let frame = if I::IS_KEYED && O::IS_FRAME { world.calls.frames.last() } else { None };
    let table = O::table::<true>(this, slots, &mut world.heap, (&world.calls.frames, &mut world.calls.tables))?;
    let Some((stem, index, hint)) = key else { return Some(None) };
    if !I::IS_KEYED && I::REACH == Reach::Dense && index != Index::None && table.is_sparse(stem, index, hint) {
        change_to_sparse::<O>(this);
    }
    Some(Some(CachedSlot { table, stem, index, hint, frame, meter: &world.budget.meter }))
}

/// Makes a handler search the sparse part of arrays at its first level from now on.
#[cold]
#[inline(never)]
fn change_to_sparse<O: TableOwner>(this: &Handler) {
    let run = match this.op.place().map(|place| place.shape) {
        Some(Shape::One(_)) => by_op::<O, Sparse<Slots<1>>>(&this.op),
        Some(Shape::Two(..)) => by_op::<O, Sparse<Slots<2>>>(&this.op),
        Some(Shape::Three(..)) => by_op::<O, Sparse<Slots<3>>>(&this.op),
        _ => None,
    };
    this.run.set(run.unwrap_or(this.run.get()));
}

/// Makes a handler use the key cache from now on, if it has met an index that the table cannot take as a number.
#[cold]
#[inline(never)]
fn change_to_keyed<O: TableOwner>(this: &Handler, slots: &[Value], rules: &NumberRules) {
    // An index that is empty is most likely a counter that has not been set yet.
    let needs_key = |index: &Operand| !index.get(slots).is_empty() && index.get(slots).whole(rules).is_none();
    let is_needed = this.op.place().is_some_and(|place| place.indices.iter().any(needs_key));
    if let Some(run) = keyed::<O>(&this.op).filter(|_| is_needed) {
        this.run.set(run);
    }
}

#[inline(never)]
fn search_and_get<O: TableOwner, I: Indexing>(
    sequence: &[Handler],
    slots: &mut [Value],
    machine: &mut Machine,
) -> Next {
    step(sequence, slots, machine, any_access, |this, slots, world| {
        let rules = &world.rules.numbers;
        let value = CachedSlot::read(resolve::<O, I>(this, slots, world)?)?;
        let is_kept = this.convert == Convert::Keep || this.convert < Convert::Keep && value.number().is_some();
        if !is_kept || copy(slots.get_mut(this.dst.index())?, value, Convert::Keep, rules).is_none() {
            Reader::new(this.local_count, rules).store(value, this.convert, this.dst, slots);
        }
        Some(())
    })
}

#[inline(never)]
fn search_and_set<O: TableOwner, I: Indexing>(
    sequence: &[Handler],
    slots: &mut [Value],
    machine: &mut Machine,
) -> Next {
    step(sequence, slots, machine, any_access, |this, slots, world| {
        let (value, rules) = (Some(this.value(this.dst, slots)).filter(|value| value.is_set())?, &world.rules.numbers);
        let cached = resolve::<O, I>(this, slots, within_limits(world)?)??;
        if O::IS_OBJECT && value.is_empty() {
            return cached.remove();
        }
        cached.change(assignment(value, this.convert, O::IS_OBJECT && this.convert == Convert::Text, rules))
    })
}

/// Returns what an assignment does to the value of its place.
#[inline(always)]
fn assignment(value: &Value, convert: Convert, is_text: bool, rules: &NumberRules) -> impl Fn(&mut Value) {
    #[inline(always)]
    move |old: &mut Value| {
        if !is_text || copy(old, value, Convert::Text, rules).is_none() {
            convert.store(value, old, rules)
        }
    }
}

#[inline(never)]
fn search_and_update<O: TableOwner, I: Indexing>(
    sequence: &[Handler],
    slots: &mut [Value],
    machine: &mut Machine,
) -> Next {
    step(sequence, slots, machine, any_access, |this, slots, world| {
        let update = update(this, slots, &world.rules.numbers)?;
        resolve::<O, I>(this, slots, within_limits(world)?)??.change(update)
    })
}

/// Returns what a compound assignment does to the value of its place.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn update(this: &Handler, slots: &[Value], rules: &'static NumberRules) -> Option<impl Fn(&mut Value) + use<>> {
    let Op::Update { operator, read, convert, ref amount, .. } = *this.op else { return None };
    let reader = Reader::new(this.local_count, rules);
    let amount = reader.float(amount, slots);
    Some(
        #[inline(always)]
        move |value: &mut Value| *value = reader.updated(value, [read, convert], operator, amount),
    )
}

/// The generic function, which takes any index and any reference to an object.
#[inline(never)]
pub(super) fn any_access(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, builtin_fields::first_access, |this, slots, world| {
        let world = within_limits(world)?;
        match *this.op {
            Op::Get { convert, dst, ref place } => {
                let reader = Reader::new(this.local_count, &world.rules.numbers);
                cached_slot::get((place, &this.hint), slots, world)
                    .map(|value| reader.store(value, convert, dst, slots))
            }
            Op::Set { convert, ref src, ref place } => {
                cached_slot::set((place, &this.hint), src.get(slots), convert, slots, world)
            }
            Op::Update { ref place, .. } => {
                let update = update(this, slots, &world.rules.numbers)?;
                cached_slot::change((place, &this.hint), slots, world, update)
            }
            _ => None,
        }
    })
}
