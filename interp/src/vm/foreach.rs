//! Advancing `foreach` over the members of a set, and `foreach$` over the words of a list. Both tiers use this code.

use tscript_sim::number::{is_blank, scan_int};
use tscript_sim::{Number, Value};

use super::execute::id_in;
use crate::bytecode::Slot;
use crate::runtime::World;

/// Returns the position of a loop, which is stored in the slot after its list.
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

/// Stores the next member of a set in `dst`, or returns false at the end. The loop goes by index, so its body may add
/// and remove members.
#[inline(always)]
pub(super) fn next_member(slots: &mut [Value], list: Slot, dst: Slot, world: &World) -> bool {
    let at = position(slots, list);
    let Some(member) = id_in(&slots[list]).and_then(|set| world.heap.objects.member(set, at)) else {
        return false;
    };
    advance(slots, list, at + 1);
    slots[dst] = Number::digits(member.get() as i32).into();
    true
}

/// Stores the next word of a list in `dst`, or returns false at the end.
pub(super) fn next_word(slots: &mut [Value], list: Slot, dst: Slot, world: &World) -> bool {
    let at = position(slots, list);
    let rest = slots[list].existing_text().and_then(|text| text.get(at..)).unwrap_or_default();
    if rest.is_empty() {
        return false;
    }
    let length = rest.iter().position(|&byte| is_blank(byte)).unwrap_or(rest.len());
    let word = &rest[..length];
    match scan_int(word).filter(|_| !world.is_plain()) {
        Some(int) => slots[dst] = Number::digits(int).into(),
        None => slots[dst] = world.charged(word.into()),
    }
    advance(slots, list, at + length + 1);
    true
}
