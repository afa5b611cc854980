//! The ways in which a handler finds the table and the key of a place. Each is a type, so that a handler can be
//! specialised for it. `MAY_HASH` is true in a handler that may make calls, and so can afford a full lookup.

use tscript_engines::Rules;
use tscript_sim::{Form, Index, Names, NumberRules, Reach, Table, Value};

use super::Handler;
use crate::bytecode::{Shape, Slot};
use crate::runtime::{Caches, Frame, Heap, KeyCache, TableId, numeric_id};
use crate::vm::keys::{HintedKey, MAX_INDICES, NO_INDEX, Query, open_indices};

/// The frames, and the tables of their locals.
pub(super) type FrameTables<'w> = (&'w [Frame], &'w mut [Table]);

/// The owner of a place's table: the globals, the running frame or an object.
pub(super) trait TableOwner {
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

pub(super) struct Globals;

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

pub(super) struct Locals;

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
pub(super) struct Object<const IS_NAMED: bool>;

impl<const IS_NAMED: bool> TableOwner for Object<IS_NAMED> {
    const IS_OBJECT: bool = true;

    #[inline(always)]
    fn table<'w, const MAY_HASH: bool>(
        this: &Handler,
        slots: &[Value],
        heap: &'w mut Heap,
        _: FrameTables<'w>,
    ) -> Option<&'w mut Table> {
        let id = match slots.get(this.object.index()) {
            _ if IS_NAMED => this.owner.object()?.get(),
            // Text that starts with a digit may be a list, for which the engines have rules of their own.
            Some(Value::Short(name)) if MAY_HASH && !name.first()?.is_ascii_digit() => {
                heap.objects.find_short(name, &heap.names)?.get()
            }
            reference => numeric_id(reference?)?,
        };
        let object = if MAY_HASH { heap.objects.by_number_mut(id)? } else { heap.objects.probe_mut(id)? };
        // A built-in field hides a dynamic one.
        this.name.is_dynamic_in(object.class).then_some(&mut object.fields)
    }
}

/// The parts of the world in which a key is found. The key borrows only from the cache.
#[derive(Clone, Copy)]
pub(super) struct KeyContext<'k, 'n> {
    cache: &'k KeyCache,
    names: &'n Names,
    rules: &'static NumberRules,
}

impl<'k, 'n> KeyContext<'k, 'n> {
    #[inline(always)]
    pub(super) fn new(caches: &'k Caches, heap: &'n Heap, rules: &'static Rules) -> Self {
        KeyContext { cache: &caches.keys, names: &heap.names, rules: &rules.numbers }
    }
}

/// The source of a place's key.
pub(super) trait Indexing {
    /// Whether the key comes from the key cache.
    const IS_KEYED: bool = false;
    const REACH: Reach = Reach::Dense;

    /// Returns the key, or `Some(None)` if no table can have it.
    fn key<'k, const MAY_HASH: bool>(
        this: &'k Handler,
        slots: &[Value],
        context: KeyContext<'k, '_>,
    ) -> Option<Option<HintedKey<'k>>>;
}

/// An index that is a constant.
pub(super) struct Fixed;

impl Indexing for Fixed {
    #[inline(always)]
    fn key<'k, const MAY_HASH: bool>(
        this: &'k Handler,
        _: &[Value],
        _: KeyContext<'k, '_>,
    ) -> Option<Option<HintedKey<'k>>> {
        Some(Some((&this.stem, Index::One(this.int as i32), &this.hint)))
    }
}

/// Several indices that are constants.
pub(super) struct SeveralFixed;

impl Indexing for SeveralFixed {
    const REACH: Reach = Reach::Sparse;

    #[inline(always)]
    fn key<'k, const MAY_HASH: bool>(
        this: &'k Handler,
        _: &[Value],
        _: KeyContext<'k, '_>,
    ) -> Option<Option<HintedKey<'k>>> {
        let Shape::Fixed(index @ (Index::Two(..) | Index::Three(..))) = this.op.place()?.shape else { return None };
        Some(Some((&this.stem, index, &this.hint)))
    }
}

/// An index that is made of this many slots with whole numbers.
pub(super) struct Slots<const COUNT: usize>;

impl<const COUNT: usize> Indexing for Slots<COUNT> {
    #[inline(always)]
    fn key<'k, const MAY_HASH: bool>(
        this: &'k Handler,
        slots: &[Value],
        context: KeyContext<'k, '_>,
    ) -> Option<Option<HintedKey<'k>>> {
        let ([first, second, third], rules) = (index_slots(this), context.rules);
        let index = match COUNT {
            0 => Index::None,
            1 => Index::One(index::<MAY_HASH>(slots, first, rules)?),
            2 => Index::Two(index::<MAY_HASH>(slots, first, rules)?, index::<MAY_HASH>(slots, second, rules)?),
            _ => Index::Three(
                index::<MAY_HASH>(slots, first, rules)?,
                index::<MAY_HASH>(slots, second, rules)?,
                index::<MAY_HASH>(slots, third, rules)?,
            ),
        };
        Some(Some((&this.stem, index, &this.hint)))
    }
}

#[inline(always)]
fn index_slots(this: &Handler) -> [Slot; 3] {
    [this.left, this.right, Slot(this.int as u32)]
}

#[inline(always)]
fn index<const MAY_HASH: bool>(slots: &[Value], slot: Slot, rules: &NumberRules) -> Option<i32> {
    let value = slots.get(slot.index())?;
    match *value {
        Value::Number { form: Form::Int | Form::Digits, int, .. } => Some(int),
        _ if MAY_HASH => value.whole(rules),
        _ => Some(value.small_whole(rules.precision)? as i32),
    }
}

/// An index of another kind, at a site that has met a negative one or one that is far from the others.
pub(super) struct Sparse<I>(I);

impl<I: Indexing> Indexing for Sparse<I> {
    const REACH: Reach = Reach::Sparse;

    #[inline(always)]
    fn key<'k, const MAY_HASH: bool>(
        this: &'k Handler,
        slots: &[Value],
        context: KeyContext<'k, '_>,
    ) -> Option<Option<HintedKey<'k>>> {
        I::key::<true>(this, slots, context)
    }
}

/// This many indices of any kind, whose key is cached. If `ARE_SLOTS`, there are up to three, and they are the
/// handler's operands. Otherwise there may be fewer.
pub(super) struct Keyed<const COUNT: usize, const ARE_SLOTS: bool>;

impl<const COUNT: usize, const ARE_SLOTS: bool> Indexing for Keyed<COUNT, ARE_SLOTS> {
    const IS_KEYED: bool = true;

    #[inline(always)]
    fn key<'k, const MAY_HASH: bool>(
        this: &'k Handler,
        slots: &[Value],
        context: KeyContext<'k, '_>,
    ) -> Option<Option<HintedKey<'k>>> {
        let (mut values, mut count) = ([NO_INDEX; COUNT], COUNT);
        if ARE_SLOTS {
            for (value, slot) in values.iter_mut().zip(index_slots(this)) {
                *value = slots.get(slot.index())?;
            }
            // A site that has met other indices may still meet numbers that the table takes as they are.
            if !matches!(values[0], Value::Short(_))
                && let Some(key) = Slots::<COUNT>::key::<true>(this, slots, context)
            {
                return Some(key);
            }
        } else if COUNT < MAX_INDICES {
            for (value, index) in values.iter_mut().zip(this.op.place()?.indices.get(..COUNT)?) {
                *value = index.get(slots);
            }
        } else {
            count = open_indices(this.op.place()?, slots, &mut values)?;
        }
        Query::<COUNT>::new(&this.stem, values.get(..count)?, context.rules)?.probe(context.cache, context.names)
    }
}
