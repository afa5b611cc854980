//! Joining text, and going through lists.

use std::rc::Rc;

use tscript_sim::number::is_blank;
use tscript_sim::{Number, Packed, Short, Value};

use super::execute::id_in;
use super::places;
use crate::Result;
use crate::bytecode::{Join, Operand, Place, Slot};
use crate::runtime::{Stack, World};

/// The most that a number or a vector prints as.
pub(super) const PRINTED_BYTES: usize = 48;
/// Shorter text is cheaper to copy than to look for other holders of.
const WORTH_UNSHARING: usize = 512;
/// How many dead slots are searched for them.
const SEARCHED_SLOTS: usize = 128;

/// A slot, and the place that gets the same text afterwards.
type Destination<'p> = (Slot, Option<&'p Place>);

/// `dst = join`. If `dst` is the first part, and the only holder of its text apart from `place`,
/// the rest is appended to it.
pub(super) fn join(
    join: &Join,
    (dst, place): Destination,
    beneath: &Stack,
    slots: &mut [Value],
    world: &mut World,
) -> Result<()> {
    let (kept, parts) = match (&*join.parts, &slots[dst]) {
        ([Operand::Slot(first), rest @ ..], Value::Shared(text)) if *first == dst && !world.is_plain() => {
            (text.len(), rest)
        }
        (all, _) => (0, all),
    };
    let spelled = |part: &Operand| part.get(slots).spelled().map_or(0, <[u8]>::len);
    let known = parts.iter().map(spelled).fold(0, usize::saturating_add);
    world.budget.check_length(kept.saturating_add(known))?;
    world.budget.charge_steps(known);
    world.admit(known + PRINTED_BYTES * parts.len(), &beneath.with(slots))?;

    world.caches.scratch.clear();
    for part in parts {
        part.get(slots).write(&mut world.caches.scratch, &world.rules.numbers);
    }
    world.budget.check_length(kept + world.caches.scratch.len())?;
    if kept > 0 {
        return append(join, (dst, place), beneath, slots, world);
    }
    slots[dst] = match world.caches.scratch.len() {
        // A large buffer is better given away than copied and kept.
        0x10000.. => Value::Shared(Rc::new(std::mem::take(&mut world.caches.scratch))),
        _ => world.caches.scratch[..].into(),
    };
    Ok(())
}

/// Appends the scratch buffer to the shared text in `dst`.
fn append(
    join: &Join,
    (dst, place): Destination,
    beneath: &Stack,
    slots: &mut [Value],
    world: &mut World,
) -> Result<()> {
    let (live, dead) = slots.split_at_mut(join.first_dead.index());
    let Value::Shared(text) = &live[dst] else { return Ok(()) };
    let holders = 1 + usize::from(place.is_some());
    if Rc::strong_count(text) > holders && text.len() >= WORTH_UNSHARING {
        for slot in dead.iter_mut().take(SEARCHED_SLOTS) {
            if matches!(slot, Value::Shared(stale) if Rc::ptr_eq(stale, text)) {
                *slot = Value::Unset;
            }
        }
    }
    let added = std::mem::take(&mut world.caches.scratch);
    if Rc::strong_count(text) > holders || text.capacity() < text.len() + added.len() {
        world.budget.charge_steps(text.len());
        world.admit(text.len() + added.len(), &beneath.with(live))?;
    }
    if let Some(place) = place {
        places::let_go(place, &live[dst], live, world);
    }
    if let Value::Shared(text) = &mut live[dst] {
        match Rc::get_mut(text) {
            Some(text) => text.extend_from_slice(&added),
            None => *text = Rc::new([&text[..], &added].concat()),
        }
    }
    world.caches.scratch = added;
    Ok(())
}

/// The same, unless long text has to be copied or a limit is near.
#[inline(always)]
pub(super) fn join_short(join: &Join, dst: Slot, slots: &mut [Value], world: &mut World) -> Option<()> {
    if world.is_plain() {
        return None;
    }
    let rules = &world.rules.numbers;
    let (kept, parts) = match (&*join.parts, &slots[dst]) {
        ([Operand::Slot(first), rest @ ..], Value::Shared(text)) if *first == dst && Rc::strong_count(text) == 1 => {
            (text.len(), rest)
        }
        (all, _) => (0, all),
    };
    // The text so far is what the scratch buffer holds, and then `tail`.
    let (mut tail, head) = (Packed::default(), &mut world.caches.scratch);
    head.clear();
    for part in parts {
        let value = part.get(slots);
        let packed = value.packed(rules.precision);
        tail = match packed.and_then(|packed| tail.join(packed)) {
            Some(longer) => longer,
            None if head.len() + value.spelled().map_or(0, <[u8]>::len) >= WORTH_UNSHARING => return None,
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
    // A buffer that nothing else holds is kept, for its text or just for its room.
    let buffer = if let Value::Shared(text) = &mut slots[dst] { Rc::get_mut(text) } else { None };
    match buffer.filter(|buffer| kept > 0 || (added > Short::CAPACITY && buffer.capacity() <= 2 * added)) {
        Some(buffer) => {
            world.budget.afford(if buffer.capacity() < kept + added { kept + added } else { 0 }, kept + added)?;
            buffer.truncate(kept);
            buffer.extend_from_slice(&world.caches.scratch);
        }
        None => {
            world.budget.afford(PRINTED_BYTES + added, added)?;
            slots[dst] = world.caches.scratch[..].into();
        }
    }
    Some(())
}

/// `left $= right`, paid for.
#[inline(always)]
pub(super) fn same(left: &Value, right: &Value, world: &mut World) -> bool {
    if let Value::Shared(text) = left {
        world.budget.charge_steps(text.len());
    }
    left.text_eq(right, &world.rules.numbers)
}

fn position(slots: &[Value], list: Slot) -> usize {
    match slots[list.next()] {
        Value::Wide(position) => position as usize,
        _ => 0,
    }
}

fn advance(slots: &mut [Value], list: Slot, to: usize) {
    if let Value::Wide(position) = &mut slots[list.next()] {
        *position = to as i64;
    }
}

/// Sets are walked by index, so that members may come and go.
#[inline(always)]
pub(super) fn next_member(slots: &mut [Value], list: Slot, dst: Slot, world: &World) -> bool {
    let at = position(slots, list);
    let Some(member) = id_in(&slots[list]).and_then(|set| world.heap.objects.get(set)?.members()?.get(at)) else {
        return false;
    };
    advance(slots, list, at + 1);
    slots[dst] = Number::digits(member.get() as i32).into();
    true
}

pub(super) fn next_word(slots: &mut [Value], list: Slot, dst: Slot) -> bool {
    let at = position(slots, list);
    let rest = slots[list].spelled().and_then(|text| text.get(at..)).unwrap_or_default();
    if rest.is_empty() {
        return false;
    }
    let length = rest.iter().position(|&byte| is_blank(byte)).unwrap_or(rest.len());
    slots[dst] = rest[..length].into();
    advance(slots, list, at + length + 1);
    true
}
