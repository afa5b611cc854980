//! Warnings about data that `save` and `export` cannot write so that it reads back.

use std::collections::BTreeMap;

use crate::DiagnosticKind;
use crate::runtime::{Env, Parts};

/// The most variables, fields or objects that one warning names.
const MAX_NAMED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    Digits,
    Tag,
    Variable,
    NativeState,
    LongText,
}

impl Loss {
    fn description(self) -> &'static str {
        match self {
            Loss::Digits => "the digits after the sixth",
            Loss::Tag => "the text behind the tagged string",
            Loss::Variable => "the value, because no script can spell the name",
            Loss::NativeState => "native state, such as listeners and subscriptions",
            Loss::LongText => "the bytes after the first 255",
        }
    }
}

/// For each kind of loss, the first places that it affects and the number of all.
#[derive(Default)]
pub(super) struct Losses(BTreeMap<Loss, (Vec<String>, usize)>);

impl Losses {
    pub(super) fn add(&mut self, loss: Loss, place: impl FnOnce() -> String) {
        let (named, count) = self.0.entry(loss).or_default();
        *count += 1;
        if named.len() < MAX_NAMED {
            named.push(place());
        }
    }

    /// Records a loss if a value is a tagged string, because the number of a tag is valid only in this interpreter.
    pub(super) fn add_if_tag(&mut self, value: &[u8], place: impl FnOnce() -> String) {
        if matches!(value, [1, b'1'..=b'9', digits @ ..] if digits.iter().all(u8::is_ascii_digit)) {
            self.add(Loss::Tag, place);
        }
    }

    /// Reports one warning for each kind of loss.
    pub(super) fn warn(self, env: &mut Env<impl Parts>) {
        for (loss, (named, count)) in self.0 {
            let others = if count > named.len() { format!(" and {} more", count - named.len()) } else { String::new() };
            let message = format!("for {}{others}, the file leaves out {}", named.join(", "), loss.description());
            env.warn(DiagnosticKind::File, message);
        }
    }
}
