//! Handlers for concatenation.

use std::rc::Rc;

use tscript_sim::Value;

use super::window::{Reg, put};
use super::{Handler, Rules, within_limits};
use crate::bytecode::{Join, Operand, Slot};
use crate::vm::text::{self, MAX_FORMATTED_BYTES};

pub(super) fn handler(dst: Slot, join: &Rc<Join>, rules: Rules) -> Handler {
    let (words, join) = (three_words(join, rules), join.clone());
    let generic = Handler::from_action(move |slots, world| text::join_short(&join, dst, slots, within_limits(world)?));
    let Some(words) = words else { return generic };
    // `%x SPC %y SPC %z` becomes a lazily formatted vector.
    let dst = Reg::of(dst);
    generic.with_fast_path(move |slots, world| {
        let component = |word| match word {
            Word::Slot(slot) => slots[slot].as_component(rules.precision),
            Word::Constant(component) => Some(component),
        };
        let vector = [component(words[0])?, component(words[1])?, component(words[2])?];
        // Whole numbers are quick to format, and three of them are as likely to be a key as a position.
        if vector.iter().all(|&part| part == part as i32 as f32)
            || world.budget.limits.string_bytes < MAX_FORMATTED_BYTES
        {
            return None;
        }
        put(&mut slots[dst], || Value::Vector(vector))
    })
}

/// One of the three words of a concatenation that may be a vector.
#[derive(Clone, Copy)]
enum Word {
    Slot(Reg),
    Constant(f32),
}

/// Returns the words of a concatenation that has exactly three, each of them a slot or a constant number.
fn three_words(join: &Join, rules: Rules) -> Option<[Word; 3]> {
    let mut words = vec![None];
    let fill = |words: &mut Vec<Option<Word>>, word| words.last_mut()?.replace(word).is_none().then_some(());
    for part in &join.parts {
        match part {
            Operand::Slot(slot) => fill(&mut words, Word::Slot(Reg::of(*slot)))?,
            Operand::Constant(constant) => {
                for (at, piece) in constant.to_text(rules).splitn(4, |&byte| byte == b' ').enumerate() {
                    if at > 0 {
                        words.push(None);
                    }
                    if !piece.is_empty() {
                        fill(&mut words, Word::Constant(Value::recognize(piece).as_component(rules.precision)?))?;
                    }
                }
            }
        }
    }
    words.into_iter().collect::<Option<Vec<_>>>()?.try_into().ok()
}
