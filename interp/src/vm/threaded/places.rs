//! Handlers for variables and fields. The quickest are for indices that are small whole numbers.

use std::cell::Cell;
use std::rc::Rc;

use tscript_sim::{Index, Name, Number, Precision, Table, Value};

use super::window::{AsFloat, Conversion, Keep, Reg, Source, Window, copy, put, with_conversion};
use super::{Handler, Rules};
use crate::bytecode::{Arithmetic, Convert, Op, Operand, Owner, Place, Shape, component_index};
use crate::runtime::{Feedback, World, plain_id};
use crate::vm::cached_slot::{self, Site};
use crate::vm::reader::Reader;

/// What has a place's table.
trait Holder: Clone + 'static {
    /// Empty text removes a field, and a built-in field hides a dynamic one.
    const IS_OBJECT: bool;

    fn table<'w>(&self, slots: &Window, world: &'w World) -> Option<&'w Table>;
    fn table_mut<'w>(&self, slots: &Window, world: &'w mut World) -> Option<&'w mut Table>;
}

#[derive(Clone)]
struct Globals;

impl Holder for Globals {
    const IS_OBJECT: bool = false;

    #[inline(always)]
    fn table<'w>(&self, _: &Window, world: &'w World) -> Option<&'w Table> {
        Some(&world.heap.globals)
    }

    #[inline(always)]
    fn table_mut<'w>(&self, _: &Window, world: &'w mut World) -> Option<&'w mut Table> {
        Some(&mut world.heap.globals)
    }
}

#[derive(Clone)]
struct Locals;

impl Holder for Locals {
    const IS_OBJECT: bool = false;

    #[inline(always)]
    fn table<'w>(&self, _: &Window, world: &'w World) -> Option<&'w Table> {
        world.calls.tables.get(world.calls.frames.last()?.table.index())
    }

    #[inline(always)]
    fn table_mut<'w>(&self, _: &Window, world: &'w mut World) -> Option<&'w mut Table> {
        world.calls.tables.get_mut(world.calls.frames.last()?.table.index())
    }
}

/// What refers to an object: a slot with its id, or its name.
trait Reference: Clone + 'static {
    fn id(&self, slots: &Window) -> Option<u32>;
}

impl Reference for Reg {
    #[inline(always)]
    fn id(&self, slots: &Window) -> Option<u32> {
        plain_id(&slots[*self])
    }
}

impl Reference for Name {
    #[inline(always)]
    fn id(&self, _: &Window) -> Option<u32> {
        Some(Name::object(self)?.get())
    }
}

impl<R: Reference> Holder for R {
    const IS_OBJECT: bool = true;

    #[inline(always)]
    fn table<'w>(&self, slots: &Window, world: &'w World) -> Option<&'w Table> {
        Some(&world.heap.objects.probe(self.id(slots)?)?.fields)
    }

    #[inline(always)]
    fn table_mut<'w>(&self, slots: &Window, world: &'w mut World) -> Option<&'w mut Table> {
        Some(&mut world.heap.objects.probe_mut(self.id(slots)?)?.fields)
    }
}

/// What gives a place's index.
trait Indexing: Copy + 'static {
    fn index(self, slots: &Window, rules: Rules) -> Option<Index>;
}

impl Indexing for () {
    #[inline(always)]
    fn index(self, _: &Window, _: Rules) -> Option<Index> {
        Some(Index::None)
    }
}

impl Indexing for u32 {
    #[inline(always)]
    fn index(self, _: &Window, _: Rules) -> Option<Index> {
        Some(Index::One(self))
    }
}

impl Indexing for [Reg; 1] {
    #[inline(always)]
    fn index(self, slots: &Window, rules: Rules) -> Option<Index> {
        Some(Index::One(slots[self[0]].small_whole(rules.precision)?))
    }
}

impl Indexing for [Reg; 2] {
    #[inline(always)]
    fn index(self, slots: &Window, rules: Rules) -> Option<Index> {
        Some(Index::Two(slots[self[0]].small_whole(rules.precision)?, slots[self[1]].small_whole(rules.precision)?))
    }
}

/// A place with its inline cache, which all the handlers of one instruction share.
struct CachedPlace {
    place: Place,
    /// The position in a table at which the place was found last.
    hint: Cell<u32>,
}

impl CachedPlace {
    #[inline(always)]
    fn site(&self) -> Site<'_> {
        (&self.place, &self.hint)
    }
}

/// A place of one sort.
#[derive(Clone)]
struct Access<H, I> {
    holder: H,
    indexing: I,
    cached: Rc<CachedPlace>,
    rules: Rules,
}

impl<H: Holder, I: Indexing> Access<H, I> {
    #[inline(always)]
    fn value<'w>(&self, slots: &Window, world: &'w World) -> Option<&'w Value> {
        let (place, hint) = self.cached.site();
        if H::IS_OBJECT && place.name.names_a_builtin_field() {
            return None;
        }
        let value =
            self.holder.table(slots, world)?.probe(&place.stem, self.indexing.index(slots, self.rules)?, hint)?;
        // A variable that is not there may have a slot, or be the host's.
        let may_be_elsewhere = || !H::IS_OBJECT && (place.may_have_slot || place.stem.names_a_builtin_field());
        if !value.is_set() && may_be_elsewhere() { None } else { Some(value) }
    }

    #[inline(always)]
    fn value_mut<'w>(&self, slots: &Window, world: &'w mut World) -> Option<&'w mut Value> {
        let (place, hint) = self.cached.site();
        if H::IS_OBJECT && place.name.names_a_builtin_field() {
            return None;
        }
        self.holder.table_mut(slots, world)?.probe_mut(&place.stem, self.indexing.index(slots, self.rules)?, hint)
    }

    /// `any` is for the cases that this handler gives up.
    fn handler(self, op: &Op, any: Handler) -> Handler {
        let rules = self.rules;
        match *op {
            Op::Get { convert: Convert::Keep, dst, .. } => self.get_as_it_is(Reg::of(dst), Keep, any),
            Op::Get { convert: Convert::VariableFloat, dst, .. } if !H::IS_OBJECT => {
                self.get_as_it_is(Reg::of(dst), AsFloat, any)
            }
            Op::Get { convert, dst, .. } => self.get(Reg::of(dst), convert, any),
            Op::Set { convert, src: Operand::Slot(src), .. } => {
                let src = Reg::of(src);
                with_conversion!(convert => any.after(move |slots, world| {
                    if H::IS_OBJECT && slots[src].is_empty() {
                        return None;
                    }
                    copy(self.value_mut(slots, world)?, &slots[src], convert.get(), rules)
                }))
            }
            Op::Set { convert, src: Operand::Constant(ref value), .. } => match convert.apply(value, rules) {
                value if H::IS_OBJECT && value.is_empty() => any,
                value => {
                    any.after(move |slots, world| copy(self.value_mut(slots, world)?, &value, Convert::Keep, rules))
                }
            },
            Op::Update { operator, read, convert, ref amount, .. } => match (operator, amount) {
                (Arithmetic::Add, Operand::Slot(amount)) => {
                    self.update([read, convert], Reg::of(*amount), any, |a, b| a + b)
                }
                (Arithmetic::Add, Operand::Constant(amount)) => {
                    self.update([read, convert], amount.to_float(rules), any, |a, b| a + b)
                }
                (_, Operand::Slot(amount)) => {
                    self.update([read, convert], Reg::of(*amount), any, move |a, b| operator.apply(a, b))
                }
                (_, Operand::Constant(amount)) => {
                    self.update([read, convert], amount.to_float(rules), any, move |a, b| operator.apply(a, b))
                }
            },
            _ => any,
        }
    }

    /// For a conversion that leaves numbers as they are.
    fn get_as_it_is(self, dst: Reg, convert: impl Conversion, any: Handler) -> Handler {
        self.clone().get(dst, convert, any).after(move |slots, world| {
            let number = self.value_mut(slots, world)?.number()?;
            put(&mut slots[dst], || number.into())
        })
    }

    fn get(self, dst: Reg, convert: impl Conversion, any: Handler) -> Handler {
        any.after(move |slots, world| {
            let value = self.value(slots, world)?;
            copy(&mut slots[dst], value, convert.get(), self.rules)
        })
    }

    fn update(
        self,
        [read, convert]: [Convert; 2],
        amount: impl Source<f64>,
        any: Handler,
        apply: impl Fn(f64, f64) -> f64 + 'static,
    ) -> Handler {
        any.after(move |slots, world| {
            let value = self.value_mut(slots, world)?;
            let old = value.number()?;
            let old = if H::IS_OBJECT && read == Convert::FieldDouble { old.double() } else { old.float };
            let new = apply(old, amount.read(slots)?);
            let new =
                if H::IS_OBJECT { Convert::Text.float(new, self.rules)? } else { Number::float(convert.narrow(new)) };
            put(value, || new.into())
        })
    }
}

pub(super) fn handler(op: &Op, feedback: &Feedback, reader: Reader, world: &World) -> Option<Handler> {
    let (Op::Get { place, .. } | Op::Set { place, .. } | Op::Update { place, .. }) = op else { return None };
    let cached = Rc::new(CachedPlace { place: Place::clone(place), hint: feedback.hint.clone() });
    let field = by_owner(&cached, op, any_index(op, cached.clone(), reader)?, &world.rules.numbers)?;
    let &Op::Get { convert, dst, .. } = op else { return Some(field) };
    let word =
        component_index(place.name.text()).filter(|_| world.rules.language.components && place.indices.is_empty());
    let (&Owner::Object(list), Some(word)) = (&place.owner, word) else { return Some(field) };
    // `%vector.x`
    let (list, dst, rules) = (Reg::of(list), Reg::of(dst), &world.rules.numbers);
    Some(field.after(move |slots, _| {
        let Value::Vector(vector) = &slots[list] else { return None };
        let text = Number::print_quickly((*vector.get(usize::from(word))?).into(), Precision::Six)?;
        let number = convert.number(text, rules)?;
        put(&mut slots[dst], || number.into())
    }))
}

/// The handler for a place with any index, be it sparse or text.
fn any_index(op: &Op, cached: Rc<CachedPlace>, reader: Reader) -> Option<Handler> {
    /// These handlers may be charged. The next one leaves it to the general form to look at the limits.
    #[inline(always)]
    fn within_limits(world: &mut World) -> Option<&mut World> {
        if world.budget.needs_dispatcher() { None } else { Some(world) }
    }

    Some(match *op {
        Op::Get { convert, dst, .. } => Handler::doing(move |slots, world| {
            cached_slot::get(cached.site(), dst, convert, slots, within_limits(world)?)
        }),
        Op::Set { convert, ref src, .. } => {
            let src = src.clone();
            Handler::doing(move |slots, world| {
                cached_slot::set(cached.site(), src.get(slots), convert, slots, within_limits(world)?)
            })
        }
        Op::Update { operator, read, convert, ref amount, .. } => {
            let amount = amount.clone();
            Handler::doing(move |slots, world| {
                let amount = reader.float(&amount, slots);
                let update = |value: &mut Value| *value = reader.updated(value, [read, convert], operator, amount);
                cached_slot::change(cached.site(), slots, within_limits(world)?, update)
            })
        }
        _ => return None,
    })
}

fn by_owner(cached: &Rc<CachedPlace>, op: &Op, any: Handler, rules: Rules) -> Option<Handler> {
    Some(match &cached.place.owner {
        Owner::Globals => by_shape(Globals, cached.clone(), op, any, rules),
        Owner::Locals => by_shape(Locals, cached.clone(), op, any, rules),
        Owner::Object(slot) => by_shape(Reg::of(*slot), cached.clone(), op, any, rules),
        Owner::Named(name) => by_shape(name.clone(), cached.clone(), op, any, rules),
        Owner::Declared => return None,
    })
}

fn by_shape(holder: impl Holder, cached: Rc<CachedPlace>, op: &Op, any: Handler, rules: Rules) -> Handler {
    match cached.place.shape {
        Shape::Fixed(Index::None) => Access { holder, indexing: (), cached, rules }.handler(op, any),
        Shape::Fixed(Index::One(indexing)) => Access { holder, indexing, cached, rules }.handler(op, any),
        Shape::One(index) => Access { holder, indexing: [Reg::of(index)], cached, rules }.handler(op, any),
        Shape::Two(first, second) => {
            Access { holder, indexing: [first, second].map(Reg::of), cached, rules }.handler(op, any)
        }
        Shape::Fixed(Index::Two(..)) | Shape::Spelled => any,
    }
}
