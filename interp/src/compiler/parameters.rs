//! The code that runs before a function's body, to finish binding its parameters. A call leaves each argument in the
//! slot of its position, and the slots of missing arguments unset.

use tscript_grammar::ast::{Parameter, Scope};

use super::Compiler;
use super::precision::PassedAs;
use crate::bytecode::{Convert, Op, Slot};

impl Compiler<'_> {
    pub(super) fn bind_parameters(&mut self, parameters: &[Parameter]) {
        let slots = (0..parameters.len() as u32).map(Slot);
        for (slot, parameter) in slots.clone().zip(parameters) {
            if let Some(default) = &parameter.default {
                self.if_set(false, slot, |compiler| {
                    let expected = compiler.expected_for_passing(default, PassedAs::Argument);
                    compiler.expression(default, expected, Some(slot));
                });
            }
            if parameter.variable.scope == Scope::Global {
                self.if_set(true, slot, |compiler| compiler.store(&parameter.variable, slot));
            }
        }
        // A name that several parameters share refers to the last one's slot, but to the last argument that is given.
        for (src, parameter) in slots.zip(parameters).rev() {
            if let Some(dst) = self.slot_of(&parameter.variable).filter(|&dst| dst != src) {
                self.if_set(false, dst, |compiler| {
                    compiler.if_set(true, src, |compiler| compiler.emit(Op::Move { convert: Convert::Keep, dst, src }))
                });
            }
        }
    }

    /// Compiles code that runs only if a slot has a value, or only if it has none.
    fn if_set(&mut self, is_set: bool, src: Slot, compile: impl FnOnce(&mut Self)) {
        let end = self.label();
        self.emit(Op::JumpSet { when: !is_set, src, target: end });
        compile(self);
        self.bind(end);
    }
}
