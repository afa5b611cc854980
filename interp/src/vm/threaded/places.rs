//! Handlers for variables and fields. A handler is specialised for the owner of its place and the shape of its index.
//! The fastest handlers cover indices that are small whole numbers.

use std::cell::Cell;
use std::rc::Rc;

use tscript_sim::{Index, Name, Number, Precision, Table, Value};

use super::window::{AsFloat, Conversion, Existing, Keep, Reg, Source, Window, copy, put, with_conversion};
use super::{Handler, Rules, within_limits};
use crate::bytecode::{Arithmetic, Convert, Op, Operand, Owner, Place, Shape, component_index};
use crate::runtime::{Feedback, World, numeric_id};
use crate::vm::cached_slot::{self, Site};
use crate::vm::reader::Reader;

/// The owner of a place's table: the globals, the running frame or an object.
trait TableOwner: Clone + 'static {
    /// Whether the table holds fields. If so, empty text removes an entry, and a built-in field hides a dynamic one.
    const IS_OBJECT: bool;

    fn table<'w>(&self, slots: &Window, world: &'w World) -> Option<&'w Table>;
    fn table_mut<'w>(&self, slots: &Window, world: &'w mut World) -> Option<&'w mut Table>;
}

#[derive(Clone)]
struct Globals;

impl TableOwner for Globals {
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

impl TableOwner for Locals {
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

/// A reference to an object: a slot that holds its id, or its name.
trait Reference: Clone + 'static {
    fn id(&self, slots: &Window) -> Option<u32>;
}

impl Reference for Reg {
    #[inline(always)]
    fn id(&self, slots: &Window) -> Option<u32> {
        numeric_id(&slots[*self])
    }
}

impl Reference for Name {
    #[inline(always)]
    fn id(&self, _: &Window) -> Option<u32> {
        Some(Name::object(self)?.get())
    }
}

impl<R: Reference> TableOwner for R {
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

/// The source of a place's index: nothing, a constant, or one or two slots.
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

/// An access to a place, specialised for one kind of owner and one kind of index.
#[derive(Clone)]
struct Access<H, I> {
    owner: H,
    indexing: I,
    cached: Rc<CachedPlace>,
    rules: Rules,
}

impl<H: TableOwner, I: Indexing> Access<H, I> {
    #[inline(always)]
    fn value<'w>(&self, slots: &Window, world: &'w World) -> Option<&'w Value> {
        let (place, hint) = self.cached.site();
        if H::IS_OBJECT && place.name.names_a_builtin_field() {
            return None;
        }
        let value =
            self.owner.table(slots, world)?.probe(&place.stem, self.indexing.index(slots, self.rules)?, hint)?;
        // A variable that the table lacks may have a slot, or be bound by the host.
        let may_be_elsewhere = || !H::IS_OBJECT && (place.may_have_slot || place.stem.names_a_builtin_field());
        if !value.is_set() && may_be_elsewhere() { None } else { Some(value) }
    }

    #[inline(always)]
    fn value_mut<'w>(&self, slots: &Window, world: &'w mut World) -> Option<&'w mut Value> {
        let (place, hint) = self.cached.site();
        if H::IS_OBJECT && place.name.names_a_builtin_field() {
            return None;
        }
        self.owner.table_mut(slots, world)?.probe_mut(&place.stem, self.indexing.index(slots, self.rules)?, hint)
    }

    /// Builds the specialised handler, which falls back to `generic`.
    fn handler(self, op: &Op, generic: Handler) -> Handler {
        let rules = self.rules;
        match *op {
            Op::Get { convert: Convert::Keep, dst, .. } => self.get_unconverted(Reg::of(dst), Keep, generic),
            Op::Get { convert: Convert::VariableFloat, dst, .. } if !H::IS_OBJECT => {
                self.get_unconverted(Reg::of(dst), AsFloat, generic)
            }
            Op::Get { convert: Convert::Existing, dst, .. } if !H::IS_OBJECT => {
                self.get_unconverted(Reg::of(dst), Existing, generic)
            }
            Op::Get { convert, dst, .. } => self.get(Reg::of(dst), convert, generic),
            Op::Set { convert: Convert::Existing, src: Operand::Slot(src), .. } if !H::IS_OBJECT => {
                self.set(Reg::of(src), Existing, generic)
            }
            Op::Set { convert, src: Operand::Slot(src), .. } => {
                with_conversion!(convert => self.set(Reg::of(src), convert, generic))
            }
            Op::Set { convert, src: Operand::Constant(ref value), .. } => match convert.apply(value, rules) {
                value if H::IS_OBJECT && value.is_empty() => generic,
                value => generic.with_fast_path(move |slots, world| {
                    copy(self.value_mut(slots, world)?, &value, Convert::Keep, rules)
                }),
            },
            Op::Update { operator, read, convert, ref amount, .. } => match (operator, amount) {
                (Arithmetic::Add, Operand::Slot(amount)) => {
                    self.update([read, convert], Reg::of(*amount), generic, |a, b| a + b)
                }
                (Arithmetic::Add, Operand::Constant(amount)) => {
                    self.update([read, convert], amount.to_float(rules), generic, |a, b| a + b)
                }
                (_, Operand::Slot(amount)) => {
                    self.update([read, convert], Reg::of(*amount), generic, move |a, b| operator.apply(a, b))
                }
                (_, Operand::Constant(amount)) => {
                    self.update([read, convert], amount.to_float(rules), generic, move |a, b| operator.apply(a, b))
                }
            },
            _ => generic,
        }
    }

    /// Builds a read for a conversion that leaves numbers unchanged, with an extra fast path for numbers.
    fn get_unconverted(self, dst: Reg, convert: impl Conversion, generic: Handler) -> Handler {
        self.clone().get(dst, convert, generic).with_fast_path(move |slots, world| {
            let number = self.value_mut(slots, world)?.number()?;
            put(&mut slots[dst], || number.into())
        })
    }

    fn get(self, dst: Reg, convert: impl Conversion, generic: Handler) -> Handler {
        generic.with_fast_path(move |slots, world| {
            let value = self.value(slots, world)?;
            copy(&mut slots[dst], value, convert.get(), self.rules)
        })
    }

    fn set(self, src: Reg, convert: impl Conversion, generic: Handler) -> Handler {
        generic.with_fast_path(move |slots, world| {
            if H::IS_OBJECT && slots[src].is_empty() {
                return None;
            }
            copy(self.value_mut(slots, world)?, &slots[src], convert.get(), self.rules)
        })
    }

    fn update(
        self,
        [read, convert]: [Convert; 2],
        amount: impl Source<f64>,
        generic: Handler,
        apply: impl Fn(f64, f64) -> f64 + 'static,
    ) -> Handler {
        generic.with_fast_path(move |slots, world| {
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
    let field = by_owner(&cached, op, generic_handler(op, cached.clone(), reader)?, &world.rules.numbers)?;
    let &Op::Get { convert, dst, .. } = op else { return Some(field) };
    let word = component_index(place.name.text(), world.rules).filter(|_| place.indices.is_empty());
    let (&Owner::Object(list), Some(word)) = (&place.owner, word) else { return Some(field) };
    // A name such as `x` may also select a component of a lazily formatted vector, as in `%vector.x`.
    let (list, dst, rules) = (Reg::of(list), Reg::of(dst), &world.rules.numbers);
    Some(field.with_fast_path(move |slots, _| {
        let Value::Vector(vector) = &slots[list] else { return None };
        let text = Number::lazy_float_fast((*vector.get(usize::from(word))?).into(), Precision::Six)?;
        let number = convert.number(text, rules)?;
        put(&mut slots[dst], || number.into())
    }))
}

/// Builds the generic handler, which takes any index, including a sparse one or text.
fn generic_handler(op: &Op, cached: Rc<CachedPlace>, reader: Reader) -> Option<Handler> {
    Some(match *op {
        Op::Get { convert, dst, .. } => Handler::from_action(move |slots, world| {
            cached_slot::get(cached.site(), dst, convert, slots, within_limits(world)?)
        }),
        Op::Set { convert, ref src, .. } => {
            let src = src.clone();
            Handler::from_action(move |slots, world| {
                cached_slot::set(cached.site(), src.get(slots), convert, slots, within_limits(world)?)
            })
        }
        Op::Update { operator, read, convert, ref amount, .. } => {
            let amount = amount.clone();
            Handler::from_action(move |slots, world| {
                let amount = reader.float(&amount, slots);
                let update = |value: &mut Value| *value = reader.updated(value, [read, convert], operator, amount);
                cached_slot::change(cached.site(), slots, within_limits(world)?, update)
            })
        }
        _ => return None,
    })
}

fn by_owner(cached: &Rc<CachedPlace>, op: &Op, generic: Handler, rules: Rules) -> Option<Handler> {
    Some(match &cached.place.owner {
        Owner::Globals => by_shape(Globals, cached.clone(), op, generic, rules),
        Owner::Locals => by_shape(Locals, cached.clone(), op, generic, rules),
        Owner::Object(slot) => by_shape(Reg::of(*slot), cached.clone(), op, generic, rules),
        Owner::Named(name) => by_shape(name.clone(), cached.clone(), op, generic, rules),
        Owner::Declared => return None,
    })
}

fn by_shape(owner: impl TableOwner, cached: Rc<CachedPlace>, op: &Op, generic: Handler, rules: Rules) -> Handler {
    match cached.place.shape {
        Shape::Fixed(Index::None) => Access { owner, indexing: (), cached, rules }.handler(op, generic),
        Shape::Fixed(Index::One(indexing)) => Access { owner, indexing, cached, rules }.handler(op, generic),
        Shape::One(index) => Access { owner, indexing: [Reg::of(index)], cached, rules }.handler(op, generic),
        Shape::Two(first, second) => {
            Access { owner, indexing: [first, second].map(Reg::of), cached, rules }.handler(op, generic)
        }
        Shape::Fixed(Index::Two(..)) | Shape::Computed => generic,
    }
}
