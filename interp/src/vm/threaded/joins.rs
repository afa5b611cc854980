//! Handlers for concatenation.

use tscript_sim::{NumberRules, Value};

use super::decode::CONSTANT;
use super::operands::put_at;
use super::{Handler, Machine, Next, Run, handler, slow_path, step, within_limits};
use crate::bytecode::{Join, Op, Operand, Slot};
use crate::vm::text::{self, MAX_FORMATTED_BYTES};

pub(super) fn select(this: &mut Handler, join: &Join, rules: &NumberRules) -> Run {
    let Some([x, y, z]) = three_words(join, rules) else { return any_join };
    // `%x SPC %y SPC %z` becomes a lazily formatted vector. The handler's constant is a vector of the constant words.
    let constant =
        |word: &Operand| if let Operand::Constant(word) = word { word.as_component(rules.precision) } else { None };
    this.constant = Value::Vector([&x, &y, &z].map(|word| constant(word).unwrap_or_default()));
    [this.left, this.right, this.object] =
        [x, y, z].map(|word| if let Operand::Slot(slot) = word { slot } else { CONSTANT });
    handler!(step(any_join, |this, slots, world| {
        let Value::Vector([x, y, z]) = this.constant else { return None };
        let rules = &world.rules.numbers;
        let vector = [
            component(slots, this.left, x, rules)?,
            component(slots, this.right, y, rules)?,
            component(slots, this.object, z, rules)?,
        ];
        // Whole numbers are quick to format, and three of them are as likely to be a key as a position.
        if vector.iter().all(|&part| part == part as i32 as f32)
            || world.budget.limits.string_bytes < MAX_FORMATTED_BYTES
        {
            return None;
        }
        put_at(slots, this.dst, || Value::Vector(vector))
    }))
}

#[inline(always)]
fn component(slots: &[Value], slot: Slot, constant: f32, rules: &NumberRules) -> Option<f32> {
    match slots.get(slot.index()) {
        Some(word) => word.as_component(rules.precision),
        None => Some(constant),
    }
}

#[inline(never)]
fn any_join(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    step(sequence, slots, machine, slow_path, |this, slots, world| {
        let Op::Join { dst, ref join } = *this.op else { return None };
        text::join_short(join, dst, slots, within_limits(world)?)
    })
}

/// Returns the words of a concatenation that has exactly three, each of them a slot or a constant number.
fn three_words(join: &Join, rules: &NumberRules) -> Option<[Operand; 3]> {
    let mut words = vec![None];
    let fill = |words: &mut Vec<Option<Operand>>, word| words.last_mut()?.replace(word).is_none().then_some(());
    for part in &join.parts {
        match part {
            Operand::Slot(_) => fill(&mut words, part.clone())?,
            Operand::Constant(constant) => {
                for (at, piece) in constant.to_text(rules).splitn(4, |&byte| byte == b' ').enumerate() {
                    if at > 0 {
                        words.push(None);
                    }
                    if !piece.is_empty() {
                        let word =
                            Some(Value::recognize(piece)).filter(|word| word.as_component(rules.precision).is_some());
                        fill(&mut words, Operand::Constant(word?))?;
                    }
                }
            }
        }
    }
    words.into_iter().collect::<Option<Vec<_>>>()?.try_into().ok()
}
