//! Concatenating and comparing text.

use std::rc::Rc;

use tscript_sim::units::{List, WORDS};
use tscript_sim::{LongText, Packed, Short, Text, Value};

use super::places;
use crate::Result;
use crate::bytecode::{Join, Operand, Place, Slot};
use crate::runtime::{Stack, World};

/// An upper bound on the length of a formatted number or vector.
pub(super) const MAX_FORMATTED_BYTES: usize = 48;
/// The length from which text is worth the effort to append to in place. Shorter text is cheaper to copy than to search
/// for other references to it.
const LONG_TEXT_BYTES: usize = 512;
/// A concatenation of more parts takes the slow path, which charges for each.
const MAX_UNCHARGED_PARTS: usize = 32;
/// How many dead slots are searched for stale references to a text.
const SEARCHED_SLOTS: usize = 128;

/// The slot that receives a concatenation, and the place to which it is assigned afterwards, if any.
type Destination<'p> = (Slot, Option<&'p Place>);

/// Concatenates the parts into `dst`. If `dst` is the first part, and only `dst` and `place` refer to its text, the
/// other parts are appended in place.
pub(super) fn join(
    join: &Join,
    (dst, place): Destination,
    lower_stack: &Stack,
    slots: &mut [Value],
    world: &mut World,
) -> Result<()> {
    let (kept, parts) = match (&*join.parts, &slots[dst]) {
        ([Operand::Slot(first), rest @ ..], Value::Shared(text)) if *first == dst && !world.is_plain() => {
            (text.len(), rest)
        }
        (all, _) => (0, all),
    };
    let length = |part: &Operand| part.get(slots).existing_text().map_or(0, <[u8]>::len);
    let known = parts.iter().map(length).fold(0, usize::saturating_add);
    world.meter().check_length(kept.saturating_add(known))?;
    let most = known + MAX_FORMATTED_BYTES * parts.len();
    world.make_room(most, &lower_stack.with(slots))?;
    world.meter().charge_memory(LongText::OVERHEAD + most);
    world.meter().charge_bytes(known + size_of_val(parts));

    world.caches.scratch.clear();
    world.caches.scratch.reserve_exact(most);
    for part in parts {
        part.get(slots).write(&mut world.caches.scratch, &world.rules.numbers);
    }
    world.meter().check_length(kept + world.caches.scratch.len())?;
    if kept > 0 {
        return append(join, (dst, place), lower_stack, slots, world);
    }
    slots[dst] = match world.caches.scratch.len() {
        // A large buffer is moved into the value, which avoids both copying it and keeping it.
        0x10000.. => {
            world.caches.scratch.shrink_to_fit();
            Text::from(std::mem::take(&mut world.caches.scratch)).into()
        }
        _ => world.caches.scratch[..].into(),
    };
    Ok(())
}

/// Appends the scratch buffer to the shared text in `dst`.
fn append(
    join: &Join,
    (dst, place): Destination,
    lower_stack: &Stack,
    slots: &mut [Value],
    world: &mut World,
) -> Result<()> {
    let (live, dead) = slots.split_at_mut(join.first_dead.index());
    let Value::Shared(text) = &live[dst] else { return Ok(()) };
    let holders = 1 + usize::from(place.is_some());
    if Rc::strong_count(text) > holders && text.len() >= LONG_TEXT_BYTES {
        for slot in dead.iter_mut().take(SEARCHED_SLOTS) {
            if matches!(slot, Value::Shared(stale) if Rc::ptr_eq(stale, text)) {
                *slot = Value::Unset;
            }
        }
    }
    let added = std::mem::take(&mut world.caches.scratch);
    let length = text.len() + added.len();
    let is_paid = Rc::strong_count(text) > holders || text.capacity() < length;
    if is_paid {
        drop(world.reserve(length, &lower_stack.with(live))?);
    }
    if let Some(place) = place {
        places::release_shared_text(place, &live[dst], live, world);
    }
    if let Value::Shared(text) = &mut live[dst] {
        match Rc::get_mut(text).filter(|text| text.is_appendable()) {
            Some(text) => text.append(&added),
            None if is_paid => live[dst] = Text::from([&text[..], &added].concat()).into(),
            None => live[dst] = world.charged([&text[..], &added].concat().into()),
        }
    }
    world.caches.scratch = added;
    Ok(())
}

/// Returns the list in a slot with one word replaced by the text in `src`.
pub(super) fn with_word(
    (list, word): (Slot, usize),
    src: Slot,
    lower_stack: &Stack,
    slots: &[Value],
    world: &mut World,
) -> Result<Value> {
    let (list, new) = (world.text(&slots[list]), world.text(&slots[src]));
    world.make_room(list.len() + word + new.len(), &lower_stack.with(slots))?;
    let changed = List::new(&list, WORDS, world.meter()).replace(word, &new)?;
    Ok(match changed.len() {
        ..=MAX_FORMATTED_BYTES if !world.is_plain() => Value::recognize(&changed),
        _ => Text::from(changed).into(),
    })
}

/// The fast path of [`join`]. Returns `None` if long text would have to be copied or a limit is near.
#[inline(always)]
pub(super) fn join_short(join: &Join, dst: Slot, slots: &mut [Value], world: &mut World) -> Option<()> {
    if world.is_plain() || join.parts.len() > MAX_UNCHARGED_PARTS {
        return None;
    }
    let rules = &world.rules.numbers;
    let (kept, parts) = match (&*join.parts, &slots[dst]) {
        ([Operand::Slot(first), rest @ ..], Value::Shared(text)) if *first == dst && text.is_editable() => {
            (text.len(), rest)
        }
        (all, _) => (0, all),
    };
    // The text so far is the scratch buffer followed by `tail`.
    let (mut tail, head) = (Packed::default(), &mut world.caches.scratch);
    head.clear();
    for part in parts {
        let value = part.get(slots);
        let packed = value.packed(rules.precision);
        tail = match packed.and_then(|packed| tail.join(packed)) {
            Some(longer) => longer,
            None if head.len() + value.existing_text().map_or(0, <[u8]>::len) >= LONG_TEXT_BYTES => return None,
            None => {
                tail.write(head);
                packed.unwrap_or_else(|| {
                    value.write(head, rules);
                    Packed::default()
                })
            }
        };
    }
    if head.is_empty() && kept == 0 && world.budget.limits.string_bytes >= Short::CAPACITY {
        slots[dst] = Value::Short(tail.into());
        return Some(());
    }
    tail.write(head);
    let added = head.len();
    // If nothing else refers to the buffer in `dst`, it is reused, for its text or only for its capacity.
    let buffer = if let Value::Shared(text) = &mut slots[dst] { Rc::get_mut(text) } else { None };
    match buffer.filter(|buffer| kept > 0 || (added > Short::CAPACITY && buffer.capacity() <= 2 * added)) {
        Some(buffer) => {
            world
                .budget
                .try_charge_text(if buffer.capacity() < kept + added { kept + added } else { 0 }, kept + added)?;
            if kept == 0 {
                buffer.clear();
            }
            buffer.append(&world.caches.scratch);
        }
        None => {
            world.budget.try_charge_text(LongText::OVERHEAD + added, added)?;
            slots[dst] = world.caches.scratch[..].into();
        }
    }
    Some(())
}

/// Evaluates `left $= right`, and charges steps for long text.
#[inline(always)]
pub(super) fn same(left: &Value, right: &Value, world: &mut World) -> bool {
    world.charge_for_reading(left);
    left.text_eq(right, &world.rules.numbers)
}
