//! Handlers for variables and fields, which are specialised for the owner of the place and the shape of its index.
//!
//! There are three levels. The first covers an entry that needs no hashing to find, and makes no call. The second
//! searches the table and adds entries. The third, [`any_access`], also takes indices that are text.

use tscript_sim::{Index, Number, NumberRules, Precision, Table, Value};

use super::operands::{copy, float, put, put_at};
use super::{Handler, Machine, Next, Run, handler, slow_path, specialise, step, within_limits};
use crate::bytecode::{Arithmetic, Convert, Op, Operand, Owner, Shape, Slot, component_index};
use crate::runtime::{Frame, Heap, KeyCache, TableId, World, numeric_id};
use crate::vm::cached_slot::{self, CachedSlot};
use crate::vm::keys::{HintedKey, MAX_INDICES, Query};
use crate::vm::reader::Reader;

/// The frames, and the tables of their locals.
type FrameTables<'w> = (&'w [Frame], &'w mut [Table]);

/// The owner of a place's table: the globals, the running frame or an object.
trait TableOwner {
    /// Whether the table holds fields. If so, empty text removes an entry.
    const IS_OBJECT: bool;
    const IS_FRAME: bool = false;

    fn table<'w, const MAY_HASH: bool>(
        this: &Handler,
        slots: &[Value],
        heap: &'w mut Heap,
        calls: FrameTables<'w>,
    ) -> Option<&'w mut Table>;
}

struct Globals;

impl TableOwner for Globals {
    const IS_OBJECT: bool = false;

    #[inline(always)]
    fn table<'w, const MAY_HASH: bool>(
        _: &Handler,
        _: &[Value],
        heap: &'w mut Heap,
        _: FrameTables<'w>,
    ) -> Option<&'w mut Table> {
        Some(&mut heap.globals)
    }
}

struct Locals;

impl TableOwner for Locals {
    const IS_OBJECT: bool = false;
    const IS_FRAME: bool = true;

    #[inline(always)]
    fn table<'w, const MAY_HASH: bool>(
        _: &Handler,
        _: &[Value],
        _: &'w mut Heap,
        (frames, tables): FrameTables<'w>,
    ) -> Option<&'w mut Table> {
        tables.get_mut(Some(frames.last()?.table).filter(|&table| table != TableId::NONE)?.index())
    }
}

/// An object that is given by a bare word, or else by its id in a slot.
struct Object<const IS_NAMED: bool>;

impl<const IS_NAMED: bool> TableOwner for Object<IS_NAMED> {
    const IS_OBJECT: bool = true;

    #[inline(always)]
    fn table<'w, const MAY_HASH: bool>(
        this: &Handler,
        slots: &[Value],
        heap: &'w mut Heap,
        _: FrameTables<'w>,
    ) -> Option<&'w mut Table> {
        let id = if IS_NAMED { this.owner.object()?.get() } else { numeric_id(slots.get(this.object.index())?)? };
        let object = if MAY_HASH { heap.objects.by_number_mut(id)? } else { heap.objects.probe_mut(id)? };
        // A built-in field hides a dynamic one.
        this.name.is_dynamic_in(object.class).then_some(&mut object.fields)
    }
}

/// The source of a place's key.
trait Indexing {
    /// Whether the key comes from the key cache.
    const IS_KEYED: bool = false;

    /// Returns the key, or `Some(None)` if no table can have it.
    fn key<'k>(
        this: &'k Handler,
        slots: &[Value],
        cache: &'k KeyCache,
        heap: &Heap,
        rules: &NumberRules,
    ) -> Option<Option<HintedKey<'k>>>;
}

/// An index that is a constant.
struct Fixed;

impl Indexing for Fixed {
    #[inline(always)]
    fn key<'k>(
        this: &'k Handler,
        _: &[Value],
        _: &'k KeyCache,
        _: &Heap,
        _: &NumberRules,
    ) -> Option<Option<HintedKey<'k>>> {
        Some(Some((&this.stem, Index::One(this.int as u32), &this.hint)))
    }
}

/// An index that is made of this many slots with small whole numbers.
struct Slots<const COUNT: usize>;

impl<const COUNT: usize> Indexing for Slots<COUNT> {
    #[inline(always)]
    fn key<'k>(
        this: &'k Handler,
        slots: &[Value],
        _: &'k KeyCache,
        _: &Heap,
        rules: &NumberRules,
    ) -> Option<Option<HintedKey<'k>>> {
        let index = match COUNT {
            0 => Index::None,
            1 => Index::One(small_whole(slots, this.left, rules)?),
            _ => Index::Two(small_whole(slots, this.left, rules)?, small_whole(slots, this.right, rules)?),
        };
        Some(Some((&this.stem, index, &this.hint)))
    }
}

#[inline(always)]
fn small_whole(slots: &[Value], slot: Slot, rules: &NumberRules) -> Option<u32> {
    slots.get(slot.index())?.small_whole(rules.precision)
}

/// Exactly this many indices of any kind, or up to [`MAX_INDICES`].
struct Keyed<const COUNT: usize>;

impl<const COUNT: usize> Indexing for Keyed<COUNT> {
    const IS_KEYED: bool = true;

    #[inline(always)]
    fn key<'k>(
        this: &'k Handler,
        slots: &[Value],
        cache: &'k KeyCache,
        heap: &Heap,
        rules: &NumberRules,
    ) -> Option<Option<HintedKey<'k>>> {
        let indices = &this.op.place()?.indices;
        let indices = if COUNT < MAX_INDICES { indices.get(..COUNT)? } else { indices };
        Query::<COUNT>::new(&this.name, indices, slots, rules)?.probe(cache, &heap.names)
    }
}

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

/// Reads `%vector.x` from a lazily formatted vector. A handler that meets an object instead changes to reading its field.
fn component(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, any_access, |this, slots, world| {
        let Value::Vector(vector) = &slots[this.object] else {
            if numeric_id(&slots[this.object]).is_some() {
                this.run.set(by_op::<Object<false>, Slots<0>>(&this.op)?);
            }
            return None;
        };
        let text = Number::lazy_float_fast((*vector.get(this.int as usize)?).into(), Precision::Six)?;
        let number = this.convert.number(text, &world.rules.numbers)?;
        put_at(slots, this.dst, || number.into())
    })
}

fn by_shape<O: TableOwner>(op: &Op, shape: Shape) -> Option<Run> {
    match shape {
        Shape::Fixed(Index::None) => by_op::<O, Slots<0>>(op),
        Shape::Fixed(Index::One(_)) => by_op::<O, Fixed>(op),
        Shape::One(_) => by_op::<O, Slots<1>>(op),
        Shape::Two(..) => by_op::<O, Slots<2>>(op),
        Shape::Fixed(Index::Two(..)) | Shape::Computed => keyed::<O>(op),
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

    Some(match op.place()?.indices.len() {
        1 => by_op::<O, Keyed<1>>(op),
        2 => by_op::<O, Keyed<2>>(op),
        3 => by_op::<O, Keyed<3>>(op),
        _ => by_op::<O, Keyed<MAX_INDICES>>(op),
    })
}

fn by_op<O: TableOwner, I: Indexing>(op: &Op) -> Option<Run> {
    Some(match *op {
        Op::Get { convert, .. } => specialise!(
            CONVERT: Convert = convert, [VariableFloat, Existing, Keep, Text, FieldDouble, VariableInt, Int, Long] =>
            handler!(step(search_and_get::<O, I>, |this, slots, world| {
                let rules = &world.rules.numbers;
                let (stem, index, hint) = I::key(this, slots, &world.caches.keys, &world.heap, rules)??;
                let value = O::table::<false>(this, slots, &mut world.heap, (&world.calls.frames, &mut world.calls.tables))?.probe(stem, index, hint)?;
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
                let new = if O::IS_OBJECT { Convert::Text.float(new, rules)? } else { Number::float(this.convert.narrow(new)) };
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
    let (stem, index, hint) = I::key(this, slots, &world.caches.keys, &world.heap, &world.rules.numbers)??;
    O::table::<false>(this, slots, &mut world.heap, (&world.calls.frames, &mut world.calls.tables))?
        .probe_mut(stem, index, hint)
}

/// Resolves a place for the second level. Returns `Some(None)` if no table can have its key.
#[inline(always)]
fn resolve<'w, O: TableOwner, I: Indexing>(
    this: &'w Handler,
    slots: &[Value],
    world: &'w mut World,
) -> Option<Option<CachedSlot<'w>>> {
    let Some(key) = I::key(this, slots, &world.caches.keys, &world.heap, &world.rules.numbers) else {
        if !I::IS_KEYED {
            change_to_keyed::<O>(this, slots, &world.rules.numbers);
        }
        return None;
    };
    let frame = if I::IS_KEYED && O::IS_FRAME { world.calls.frames.last() } else { None };
    let table = O::table::<true>(this, slots, &mut world.heap, (&world.calls.frames, &mut world.calls.tables))?;
    let Some((stem, index, hint)) = key else { return Some(None) };
    Some(Some(CachedSlot { table, stem, index, hint, frame, meter: &world.budget.meter }))
}

/// Makes a handler use the key cache from now on, if it has met an index that the table cannot take as a number.
#[cold]
#[inline(never)]
fn change_to_keyed<O: TableOwner>(this: &Handler, slots: &[Value], rules: &NumberRules) {
    // An index that is empty is most likely a counter that has not been set yet.
    let needs_key = |index: &Operand| !index.get(slots).is_empty() && index.get(slots).as_index(rules).is_none();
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
        let value = CachedSlot::read(resolve::<O, I>(this, slots, world)?, this.convert)?;
        let dst = slots.get_mut(this.dst.index())?;
        if this.convert > Convert::Keep
            || this.convert == Convert::VariableFloat && value.number().is_none()
            || copy(dst, value, Convert::Keep, rules).is_none()
        {
            this.convert.store(value, dst, rules);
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
            cached.remove()
        } else {
            cached.change(|old| this.convert.store(value, old, rules))
        }
    })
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
#[inline(always)]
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
fn any_access(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, slow_path, |this, slots, world| {
        let world = within_limits(world)?;
        match *this.op {
            Op::Get { convert, dst, ref place } => cached_slot::get((place, &this.hint), dst, convert, slots, world),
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
