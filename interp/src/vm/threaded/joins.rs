//! Handlers that join text.

use std::rc::Rc;

use tscript_sim::Value;

use super::window::{Reg, put};
use super::{Handler, Rules};
use crate::bytecode::{Join, Operand, Slot};
use crate::vm::text::{self, PRINTED_BYTES};

pub(super) fn handler(dst: Slot, join: &Rc<Join>, rules: Rules) -> Handler {
    let (words, join) = (three_words(join, rules), join.clone());
    let any = Handler::doing(move |slots, world| text::join_short(&join, dst, slots, world));
    let Some(words) = words else { return any };
    // `%x SPC %y SPC %z` stays unprinted.
    let dst = Reg::of(dst);
    any.after(move |slots, world| {
        let component = |word| match word {
            Word::Slot(slot) => slots[slot].as_component(rules.precision),
            Word::Constant(component) => Some(component),
        };
        let vector = [component(words[0])?, component(words[1])?, component(words[2])?];
        // Whole numbers print quickly, and are as likely to be a key as a position.
        if vector.iter().all(|&part| part == part as i32 as f32) || world.budget.limits.string_bytes < PRINTED_BYTES {
            return None;
        }
        put(&mut slots[dst], || Value::Vector(vector))
    })
}

#[derive(Clone, Copy)]
enum Word {
    Slot(Reg),
    Constant(f32),
}

/// The words of a join that has three, each of them a slot or a number.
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
