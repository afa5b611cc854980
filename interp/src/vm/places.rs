//! The slow path for reading and writing a [`Place`]: a variable or a field that is looked up by name. It covers every
//! case, and builds the name as text where necessary.

use tscript_engines::{Components, LocalKind};
use tscript_sim::number::parse_int;
use tscript_sim::units::{List, WORDS};
use tscript_sim::{Index, Key, Table, Text, TextBuf, Value};

use crate::Result;
use crate::bytecode::{Owner, Place, Shape, Slot, selected_words};
use crate::diagnostic::abbreviated;
use crate::runtime::{Storage, Subject, World, numeric_id};

/// Returns the index part of a place's key, if that is known without building the name.
#[inline(always)]
pub(super) fn index(place: &Place, slots: &[Value], world: &World) -> Option<Index> {
    let whole = |slot| Value::whole(&slots[slot], &world.rules.numbers);
    match place.shape {
        Shape::Fixed(index) => Some(index),
        Shape::One(slot) => Some(Index::One(whole(slot)?)),
        Shape::Two(first, second) => Some(Index::Two(whole(first)?, whole(second)?)),
        Shape::Three(first, second, third) => Some(Index::Three(whole(first)?, whole(second)?, whole(third)?)),
        Shape::Computed => None,
    }
}

/// Returns the id that a value refers to in a field access. The object may not exist.
#[inline(always)]
pub(super) fn object_number(reference: &Value, world: &World) -> Option<u32> {
    numeric_id(reference).or_else(|| Some(world.find_for_field(reference)?.get()))
}

/// Returns whether a value refers to an existing object in a field access.
#[inline]
pub(super) fn has_fields(reference: &Value, world: &World) -> bool {
    object_number(reference, world).is_some_and(|id| world.heap.objects.by_number(id).is_some())
}

/// Builds a place's full name in the scratch buffer.
pub(super) fn spell(place: &Place, slots: &[Value], world: &mut World) -> Result<()> {
    let capacity = world.caches.scratch.capacity();
    world.caches.scratch.clear();
    world.caches.scratch.extend_from_slice(place.name.text());
    for (at, index) in place.indices.iter().enumerate() {
        if at > 0 {
            world.caches.scratch.push(b'_');
        }
        let index = index.get(slots);
        if let Value::Shared(text) = index {
            let length = world.caches.scratch.len() + text.len();
            world.meter().check_length(length)?;
            world.check_room_for_name(length)?;
        }
        index.write(&mut world.caches.scratch, &world.rules.numbers);
    }
    world.meter().check_length(world.caches.scratch.len())?;
    world.meter().charge_bytes(world.caches.scratch.len());
    world.meter().charge_memory(world.caches.scratch.capacity() - capacity);
    Ok(())
}

/// Returns a place's key, or `None` if its stem is not interned, so that no table can have it.
#[inline]
fn known_key(place: &Place, slots: &[Value], world: &mut World) -> Result<Option<Key>> {
    if let Some(index) = index(place, slots, world) {
        return Ok(Some(Key { stem: place.stem.clone(), index }));
    }
    spell(place, slots, world)?;
    Ok(Key::find(&world.caches.scratch, &world.heap.names))
}

/// Returns the key under which to write a place. The first write decides the letter case of a new name.
fn key_to_write(place: &Place, slots: &[Value], world: &mut World) -> Result<Key> {
    match known_key(place, slots, world)? {
        Some(key) if !key.stem.is_provisional() => return Ok(key),
        Some(_) => spell(place, slots, world)?,
        // `known_key` has left the name in the scratch buffer.
        None => {}
    }
    Ok(new_key(world))
}

/// Interns the name in the scratch buffer as a key.
pub(super) fn new_key(world: &mut World) -> Key {
    Key::intern(&world.caches.scratch, &mut world.heap.names)
}

/// Returns the text of a place's first index, which selects the element of a built-in field.
fn element(place: &Place, slots: &[Value], world: &World) -> Text {
    let index = place.indices.first().map(|index| world.text(index.get(slots))).unwrap_or_default();
    world.meter().charge_bytes(index.len());
    index
}

/// Returns the number of the element of a built-in field that a place selects.
#[inline(always)]
fn element_number(place: &Place, slots: &[Value], world: &World) -> i32 {
    if place.indices.is_empty() { 0 } else { parse_int(&element(place, slots, world)) }
}

#[inline(always)]
pub(super) fn subject(owner: &Owner, slots: &[Value], world: &World) -> Option<Subject> {
    match owner {
        Owner::Object(slot) => {
            let by_id = numeric_id(&slots[*slot]).and_then(|id| Some(world.heap.objects.probe(id)?.id()));
            by_id.or_else(|| world.find_for_field(&slots[*slot])).map(Subject::Registered)
        }
        Owner::Named(name) => name.object().map(Subject::Registered),
        _ => world.calls.declared.last().map(|declared| declared.subject()),
    }
}

/// Returns the slot of a local whose name was computed, as `%a[1]` is `%a1`, in engines that look locals up by name.
fn alias(key: &Key, world: &World) -> Option<Slot> {
    let frame = world.calls.frames.last().filter(|_| world.rules.language.locals == LocalKind::Named)?;
    frame.code.locals.slot(key)
}

/// Reads a place. A variable or a dynamic field that does not exist is unset.
pub(super) fn get(place: &Place, slots: &[Value], world: &mut World) -> Result<Value> {
    let from = |table: &Table, key| table.get(&key).cloned();
    let value = match &place.owner {
        Owner::Globals => known_key(place, slots, world)?.map(|key| world.global_at(&key)).transpose()?.flatten(),
        Owner::Locals => known_key(place, slots, world)?.and_then(|key| match alias(&key, world) {
            Some(slot) => Some(world.calls.frames.last()?.local(slot, slots).clone()),
            None => from(&world.calls.tables[world.calls.frames.last()?.table.index()], key),
        }),
        owner => match subject(owner, slots, world) {
            Some(subject) => match world.builtin_field(subject, &place.name) {
                Some(field) => return world.read_builtin_or_warn(subject, &field, element_number(place, slots, world)),
                None => known_key(place, slots, world)?.and_then(|key| from(&world.subject(subject)?.fields, key)),
            },
            None => components(place, slots, world)?,
        },
    };
    Ok(value.unwrap_or_default())
}

/// Reads a component or a swizzle, such as `list.x` or `list.xy`, where `list` is not an object.
fn components(place: &Place, slots: &[Value], world: &World) -> Result<Option<Value>> {
    let (Owner::Object(list), []) = (&place.owner, &*place.indices) else { return Ok(None) };
    let list = &slots[*list];
    if world.rules.language.components == Components::LettersAndNames
        && place.name.text().eq_ignore_ascii_case(b"count")
        && !list.is_empty()
    {
        return Ok(Some(Value::from_int(List::new(&world.text(list), WORDS, world.meter()).count() as i32)));
    }
    let word = |index: u8| {
        list.component(index.into(), world.rules.numbers.notation).or_else(|| {
            let text = world.text(list);
            Some(world.charged(text.part(List::new(&text, WORDS, world.meter()).find(index.into())?)))
        })
    };
    match selected_words(place.name.text(), world.rules).filter(|_| !list.is_empty()).as_deref() {
        None => Ok(None),
        Some(&[only]) => Ok(word(only)),
        Some(indices) => {
            let mut joined = TextBuf::new(world.meter());
            let words = world.meter().each(indices.iter()).map(|&index| world.text(&word(index).unwrap_or_default()));
            joined.join(words, b' ')?;
            Ok(Some(world.charged(joined.into())))
        }
    }
}

pub(super) fn set(place: &Place, value: Value, slots: &mut [Value], world: &mut World) -> Result<()> {
    match &place.owner {
        Owner::Globals => {
            let key = key_to_write(place, slots, world)?;
            world.set_global_at(&key, value)?;
        }
        Owner::Locals => {
            let key = key_to_write(place, slots, world)?;
            match (alias(&key, world), world.calls.frames.len().checked_sub(1)) {
                (Some(slot), Some(frame)) => world.set_named_local(frame, slot, value, slots),
                _ => {
                    let table = world.calls.own_table(world.calls.frames.len() - 1);
                    world.meter().charge_memory(48);
                    world.calls.tables[table.index()].set(&key, value);
                }
            }
        }
        owner => match subject(owner, slots, world) {
            Some(subject) => match world.builtin_field(subject, &place.name) {
                Some(field) if matches!(field.storage, Storage::Keyed(_)) => {
                    world.write_element(subject, &field, &element(place, slots, world), &value)?
                }
                Some(field) => world.write_builtin(subject, &field, element_number(place, slots, world), &value)?,
                None => {
                    let key = key_to_write(place, slots, world)?;
                    world.set_dynamic_field(subject, &key, value);
                }
            },
            None => {
                let reference = match owner {
                    Owner::Object(slot) => world.text(&slots[*slot]),
                    Owner::Named(name) => name.text().clone(),
                    _ => return Ok(()),
                };
                world.warn_of_missing_object(
                    &reference,
                    format_args!("to set the field `{}` of", abbreviated(place.name.text())),
                );
            }
        },
    }
    Ok(())
}

/// Empties a place that is about to be overwritten, if it shares this text. Dropping that reference may let the caller
/// append to the text in place.
pub(super) fn release_shared_text(place: &Place, text: &Value, slots: &[Value], world: &mut World) {
    if let (Some(old), Value::Shared(text)) = (super::cached_slot::value_mut(place, slots, world), text)
        && matches!(old, Value::Shared(held) if std::rc::Rc::ptr_eq(held, text))
    {
        *old = Value::EMPTY;
    }
}
