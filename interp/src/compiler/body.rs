//! The code of one function while it is being made: instructions, labels and temporaries.

use std::rc::Rc;

use tscript_grammar::ast::Span;

use super::Compiler;
use super::locals::LocalType;
use crate::ErrorKind;
use crate::bytecode::{Code, Locals, Op, Operand, Role, Slot, Target};
use crate::source::Source;

#[derive(Default)]
pub(super) struct Body {
    ops: Vec<Op>,
    spans: Vec<Span>,
    /// The instruction that each label stands before.
    labels: Vec<u32>,
    pub(super) locals: Rc<Locals>,
    pub(super) local_types: Vec<LocalType>,
    pub(super) parameter_count: u32,
    /// Temporaries are taken and released like a stack.
    next_temporary: u32,
    slot_count: u32,
    pub(super) loops: Vec<LoopLabels>,
    /// The source of the instructions that are being made.
    pub(super) span: Span,
    pub(super) yields_last_text: bool,
}

#[derive(Clone, Copy)]
pub(super) struct LoopLabels {
    pub(super) next_turn: Target,
    pub(super) end: Target,
}

impl Body {
    pub(super) fn sharing(locals: Rc<Locals>, first_temporary: u32) -> Body {
        Body { locals, next_temporary: first_temporary, slot_count: first_temporary, ..Body::default() }
    }

    pub(super) fn finish(mut self, role: Role, source: Rc<Source>) -> Rc<Code> {
        for target in self.ops.iter_mut().filter_map(Op::target_mut) {
            target.0 = self.labels[target.0 as usize];
        }
        Rc::new(Code {
            ops: self.ops.into(),
            spans: self.spans.into(),
            parameter_count: self.parameter_count,
            local_count: self.locals.keys.len() as u32,
            slot_count: self.slot_count,
            locals: self.locals,
            role,
            source,
        })
    }
}

impl Compiler<'_> {
    pub(super) fn emit(&mut self, op: Op) {
        self.emit_at(self.body.span, op);
    }

    pub(super) fn emit_at(&mut self, span: Span, op: Op) {
        self.body.ops.push(op);
        self.body.spans.push(span);
        self.spend(1);
    }

    /// Counts work against the allowance.
    pub(super) fn spend(&mut self, instructions: usize) {
        if self.allowance > 0 && instructions >= self.allowance {
            let message = "this compiles to too much code; keep the subject of a `switch` in a variable";
            self.fail(ErrorKind::Limit, message.into(), self.body.span);
        }
        self.allowance = self.allowance.saturating_sub(instructions);
    }

    pub(super) fn label(&mut self) -> Target {
        self.body.labels.push(0);
        Target(self.body.labels.len() as u32 - 1)
    }

    pub(super) fn bind(&mut self, label: Target) {
        self.body.labels[label.0 as usize] = self.body.ops.len() as u32;
    }

    pub(super) fn jump(&mut self, target: Target) {
        self.emit(Op::Jump { target });
    }

    /// The slot that the next temporary will have.
    pub(super) fn mark(&self) -> Slot {
        Slot(self.body.next_temporary)
    }

    /// Gives back the temporaries taken since a mark.
    pub(super) fn release(&mut self, mark: Slot) {
        self.body.next_temporary = mark.0;
    }

    pub(super) fn temporary(&mut self) -> Slot {
        let slot = self.mark();
        self.body.next_temporary += 1;
        self.body.slot_count = self.body.slot_count.max(self.body.next_temporary);
        slot
    }

    pub(super) fn or_temporary(&mut self, dst: Option<Slot>) -> Slot {
        dst.unwrap_or_else(|| self.temporary())
    }

    pub(super) fn is_local(&self, slot: Slot) -> bool {
        slot.index() < self.body.locals.keys.len()
    }

    /// Puts a constant into a temporary.
    pub(super) fn in_slot(&mut self, operand: Operand) -> Slot {
        match operand {
            Operand::Slot(slot) => slot,
            Operand::Constant(value) => {
                let dst = self.temporary();
                self.emit(Op::Load { dst, value });
                dst
            }
        }
    }
}
