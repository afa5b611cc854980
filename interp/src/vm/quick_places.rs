//! The short cuts for variables and fields. Each gives `None` if it must give up.

use tscript_sim::{Index, Value};

use super::operands::{copy, float, put_float};
use super::places::{self, NOTHING, object_number};
use crate::bytecode::{Arithmetic, Convert, Lookup, Owner, Place, Reg, Window};
use crate::world::World;

/// `$name` or `$name[index]`. One that is missing may be the host's.
#[inline(always)]
pub(super) fn global<'w>(world: &'w World, Lookup { name, hint }: &Lookup, index: Index) -> Option<&'w Value> {
    world.globals.at(name, index, hint).or_else(|| (!name.names_a_builtin_field()).then_some(NOTHING))
}

#[inline(always)]
pub(super) fn global_mut<'w>(
    world: &'w mut World,
    Lookup { name, hint }: &Lookup,
    index: Index,
) -> Option<&'w mut Value> {
    world.globals.at_mut(name, index, hint)
}

#[inline(always)]
pub(super) fn element(index: &Value, world: &World) -> Option<Index> {
    Some(Index::One(index.small_whole(world.rules.numbers.precision)?))
}

#[inline(always)]
pub(super) fn field<'w>(world: &'w World, object: &Value, Lookup { name, hint }: &Lookup) -> Option<&'w Value> {
    let object = world.objects.numbered(object_number(object, world)?).filter(|_| !name.names_a_builtin_field())?;
    Some(object.fields.at(name, Index::None, hint).unwrap_or(NOTHING))
}

#[inline(always)]
pub(super) fn field_mut<'w>(
    world: &'w mut World,
    object: &Value,
    Lookup { name, hint }: &Lookup,
) -> Option<&'w mut Value> {
    let id = object_number(object, world).filter(|_| !name.names_a_builtin_field())?;
    world.objects.numbered_mut(id)?.fields.at_mut(name, Index::None, hint)
}

/// `*value = convert(read(*value) operator amount)`
#[inline(always)]
pub(super) fn combine(
    value: &mut Value,
    operator: Arithmetic,
    amount: &Value,
    [read, convert]: [Convert; 2],
    rules: &tscript_sim::NumberRules,
) -> Option<()> {
    let old =
        if read == Convert::FieldDouble { value.number().map(|_| value.to_double(rules))? } else { float(value)? };
    put_float(value, operator.apply(old, float(amount)?), convert, rules);
    Some(())
}

#[inline(never)]
pub(super) fn get(place: &Place, dst: Reg, convert: Convert, slots: &mut Window, world: &World) -> Option<()> {
    let value = places::peek(place, slots, world)?;
    copy(&mut slots[dst], value, convert, &world.rules.numbers);
    Some(())
}

#[inline(never)]
pub(super) fn set(place: &Place, src: Reg, convert: Convert, slots: &Window, world: &mut World) -> Option<()> {
    // Empty text removes a field.
    if slots[src].is_empty() && !matches!(place.owner, Owner::Globals | Owner::Locals) {
        return None;
    }
    let rules = &world.rules.numbers;
    copy(places::peek_mut(place, slots, world)?, &slots[src], convert, rules);
    Some(())
}

#[inline(never)]
pub(super) fn update(
    place: &Place,
    operator: Arithmetic,
    amount: Reg,
    converts: [Convert; 2],
    slots: &Window,
    world: &mut World,
) -> Option<()> {
    let rules = &world.rules.numbers;
    combine(places::peek_mut(place, slots, world)?, operator, &slots[amount], converts, rules)
}
